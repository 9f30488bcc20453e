#include "codec/gltf/write/tree.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

tree *tree_new(surf_arena *arena, tree_kind kind) {
    tree *made = SURF_NEW(arena, tree, 1);
    if (made) *made = (tree){.arena = arena, .kind = kind};
    return made;
}

static tree *new_leaf(surf_arena *arena, tree_kind kind, const char *text) {
    tree *made = text ? tree_new(arena, kind) : NULL;
    if (made) made->text = text;
    return made;
}

tree *tree_text(surf_arena *arena, const char *text) {
    return new_leaf(arena, TREE_TEXT, text);
}

tree *tree_word(surf_arena *arena, const char *word) {
    return new_leaf(arena, TREE_WORD, word);
}

tree *tree_whole(surf_arena *arena, uint64_t number) {
    return tree_word(arena, surf_arena_printf(arena, "%" PRIu64, number));
}

tree *tree_real(surf_arena *arena, double number, bool single) {
    char text[40];
    if (number == 0 || !isfinite(number)) return tree_word(arena, "0");
    for (int digits = single ? 6 : 15; digits <= 17; digits++) {
        const char *end = text + snprintf(text, sizeof text, "%.*g", digits, number);
        double read = 0;
        surf_parse_double(text, end, &read);
        if (single ? fabs(read) < 3e38 && (float)read == (float)number : read == number) break;
    }
    return tree_word(arena, surf_arena_copy(arena, text, strlen(text)));
}

tree *tree_copy(const tree *value) {
    tree *copy = value ? tree_new(value->arena, value->kind) : NULL;
    if (!copy) return NULL;
    copy->key = value->key;
    copy->text = value->text;
    copy->origin = value->origin;
    for (uint32_t i = 0; i < value->count; i++) tree_add(copy, tree_copy(value->items[i]));
    return copy;
}

/* Of two members with one key the later counts, as it does for the reader. */
static tree **find_member(const tree *object, const char *key) {
    for (uint32_t i = tree_count(object); i && object->kind == TREE_OBJECT; i--)
        if (strcmp(object->items[i - 1]->key, key) == 0) return &object->items[i - 1];
    return NULL;
}

tree *tree_get(const tree *object, const char *key) {
    tree **member = find_member(object, key);
    return member ? *member : NULL;
}

uint32_t tree_index(const tree *value) {
    double number;
    if (!value || value->kind != TREE_WORD ||
        !surf_parse_double(value->text, value->text + strlen(value->text), &number))
        return TREE_NONE;
    return number >= 0 && number < TREE_NONE && number == floor(number) ? (uint32_t)number
                                                                        : TREE_NONE;
}

const char *tree_string(const tree *value) {
    return value && value->kind == TREE_TEXT ? value->text : NULL;
}

uint32_t tree_add(tree *list, tree *item) {
    if (!list || !item || (list->kind == TREE_OBJECT && !item->key)) return 0;
    if (list->count == list->capacity) {
        uint32_t capacity = 2 * list->capacity + 4;
        tree **items = SURF_NEW(list->arena, tree *, capacity);
        if (!items) return 0;
        for (uint32_t i = 0; i < list->count; i++) items[i] = list->items[i];
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count] = item;
    return list->count++;
}

tree *tree_set(tree *object, const char *key, tree *value) {
    if (!object || !value || !key || object->kind != TREE_OBJECT) return NULL;
    value->key = key;
    tree **member = find_member(object, key);
    if (member)
        *member = value;
    else
        tree_add(object, value);
    return value;
}

void tree_set_whole(tree *object, const char *key, uint64_t number) {
    if (object) tree_set(object, key, tree_whole(object->arena, number));
}

void tree_set_text(tree *object, const char *key, const char *text) {
    if (object) tree_set(object, key, tree_text(object->arena, text));
}

void tree_set_floats(tree *object, const char *key, const float *values, size_t count) {
    if (!object) return;
    surf_arena *arena = object->arena;
    tree *made = count == 1 ? tree_real(arena, *values, true) : tree_new(arena, TREE_LIST);
    for (size_t i = 0; count > 1 && i < count; i++)
        tree_add(made, tree_real(arena, values[i], true));
    tree_set(object, key, made);
}

tree *tree_open(tree *object, const char *key, tree_kind kind) {
    tree *member = tree_get(object, key);
    if (!object || (member && member->kind == kind)) return member;
    return tree_set(object, key, tree_new(object->arena, kind));
}

void tree_remove_at(tree *list, size_t index) {
    if (index >= tree_count(list)) return;
    for (list->count--; index < list->count; index++) list->items[index] = list->items[index + 1];
}

void tree_remove(tree *object, const char *key) {
    if (!object || object->kind != TREE_OBJECT) return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < object->count; i++)
        if (strcmp(object->items[i]->key, key) != 0) object->items[kept++] = object->items[i];
    object->count = kept;
}

void tree_prune(tree *object, const char *key) {
    if (!tree_count(tree_get(object, key))) tree_remove(object, key);
}
