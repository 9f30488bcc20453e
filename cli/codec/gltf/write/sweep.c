/* Removes what the patches have left unused, and numbers the rest. An extension that is not known
 * here may hold numbers too, so as few items as possible get a new one. */
#include "codec/gltf/write/draft.h"

#include "base/text.h"

#include <stdlib.h>

/* Where numbers of each list stand. `*` is any one step, `*Texture` any key that ends so, and `**`
 * any number of steps outside `extras`. Extensions are taken to name things as glTF itself does. */
static const char *const *const places[DRAFT_LISTS] = {
    [DRAFT_MESHES] = (const char *const[]){"**/mesh", NULL},
    [DRAFT_MATERIALS] =
        (const char *const[]){"**/material", "materials/*/extensions/MSFT_lod/ids/*", NULL},
    [DRAFT_TEXTURES] =
        (const char *const[]){"**/*Texture/index", "**/texture/index", "**/texture",
                              "materials/*/extensions/*/index", "materials/*/extras/lightmap/index",
                              "extensions/*/propertyTextures/*/properties/*/index", NULL},
    [DRAFT_SAMPLERS] = (const char *const[]){"textures/*/sampler", NULL},
    [DRAFT_IMAGES] = (const char *const[]){"textures/**/source", "**/image",
                                           "extensions/*/lights/*/specularImages/*/*", NULL},
    [DRAFT_ACCESSORS] =
        (const char *const[]){
            "meshes/*/primitives/*/attributes/*", "meshes/*/primitives/*/targets/*/*",
            "meshes/**/*ndices", "nodes/*/extensions/*/attributes/*", "skins/*/inverseBindMatrices",
            "animations/*/samplers/*/input", "animations/*/samplers/*/output", "**/accessor", NULL},
    [DRAFT_VIEWS] =
        (const char *const[]){"**/bufferView", "extensions/*/propertyTables/*/properties/*/values",
                              "extensions/*/propertyTables/*/properties/*/*Offsets", NULL}};

typedef SURF_ARRAY(tree *) references;

static bool step_fits(const char *step, size_t length, const tree *parent, const tree *item) {
    const char *key = parent->kind == TREE_OBJECT ? item->key : "";
    size_t size = strlen(key);
    if (*step != '*') return size == length && memcmp(key, step, length) == 0;
    return size >= length - 1 && memcmp(key + size - (length - 1), step + 1, length - 1) == 0;
}

static void find(tree *value, const char *path, references *found) {
    if (!*path) {
        if (value->marked || tree_index(value) == TREE_NONE) return;
        value->marked = true;
        if (!SURF_PUSH(*found, value)) value->arena->failed = true;
        return;
    }
    if (!value->count) return;
    size_t length = strcspn(path, "/");
    const char *rest = path + length + (path[length] != 0);
    bool deep = path[0] == '*' && path[1] == '*';
    if (deep) find(value, rest, found);
    for (uint32_t i = 0; i < value->count; i++) {
        tree *item = value->items[i];
        if (deep ? !step_fits("extras", 6, value, item) : step_fits(path, length, value, item))
            find(item, deep ? path : rest, found);
    }
}

/* For each of a list's items, whether anything names it. */
static bool *find_uses(draft *d, draft_list list, references *found) {
    uint32_t count = tree_count(d->lists[list]);
    bool *used = SURF_NEW(d->arena, bool, count);
    for (const char *const *path = places[list]; used && *path; path++) find(d->root, *path, found);
    for (size_t i = 0; used && i < found->count; i++) {
        found->items[i]->marked = false;
        uint32_t index = tree_index(found->items[i]);
        if (index < count) used[index] = true;
    }
    return used;
}

void draft_note_spares(draft *d) {
    for (draft_list list = 0; list < DRAFT_LISTS && draft_ok(d); list++) {
        references found = {0};
        bool *spare = d->spare[list] = find_uses(d, list, &found);
        for (uint32_t i = 0; spare && i < d->known[list]; i++) spare[i] = !spare[i];
        free(found.items);
    }
}

/* Fills `order` with the items' numbers, place by place. A new item takes the place of its own
 * forerunner if that is gone, or else any free one. */
static void seat(const draft *d, draft_list list, bool *waiting, uint32_t *order) {
    const tree *items = d->lists[list];
    uint32_t known = d->known[list], free_place = 0;
    for (uint32_t i = 0; i < items->count; i++)
        order[i] = i < known && (waiting[i] || d->spare[list][i]) ? i : TREE_NONE;
    for (uint32_t i = known; i < items->count; i++) {
        uint32_t place = items->items[i]->origin - 1;
        if (!waiting[i] || place >= known || order[place] != TREE_NONE) continue;
        order[place] = i;
        waiting[i] = false;
    }
    for (uint32_t i = known; i < items->count; i++) {
        if (!waiting[i]) continue;
        while (order[free_place] != TREE_NONE) free_place++;
        order[free_place] = i;
    }
}

static void renumber(draft *d, draft_list list, bool *used, const references *found) {
    tree *items = d->lists[list];
    uint32_t count = items->count, kept = 0;
    uint32_t *order = SURF_NEW(d->arena, uint32_t, count);
    uint32_t *number_of = SURF_NEW(d->arena, uint32_t, count);
    tree **seated = SURF_NEW(d->arena, tree *, count);
    if (d->arena->failed) return;
    seat(d, list, used, order);
    for (uint32_t place = 0; place < count; place++) {
        if (order[place] == TREE_NONE) continue;
        number_of[order[place]] = kept;
        seated[kept++] = items->items[order[place]];
    }
    items->items = seated;
    items->count = items->capacity = kept;
    for (size_t i = 0; i < found->count; i++) {
        uint32_t index = tree_index(found->items[i]);
        if (index >= count || number_of[index] == index) continue;
        const tree *number = tree_whole(d->arena, number_of[index]);
        if (number) found->items[i]->text = number->text;
    }
}

void draft_sweep(draft *d, draft_list list) {
    if (!draft_ok(d)) return;
    references found = {0};
    bool *used = find_uses(d, list, &found);
    if (used) renumber(d, list, used, &found);
    free(found.items);
}

static void note_extensions(const tree *value, surf_table *names) {
    for (uint32_t i = 0; i < value->count; i++) {
        tree *item = value->items[i];
        if (step_fits("extras", 6, value, item)) continue;
        note_extensions(item, names);
        if (item->kind != TREE_OBJECT || !step_fits("extensions", 10, value, item)) continue;
        for (uint32_t k = 0; k < item->count; k++) {
            void **slot = surf_table_slot(names, item->items[k]->key);
            if (slot) *slot = item;
            item->arena->failed |= !slot;
        }
    }
}

void draft_sweep_extensions(draft *d) {
    static const char *const keys[] = {"extensionsUsed", "extensionsRequired"};
    if (!draft_ok(d)) return;
    surf_table before = {0}, after = {0};
    note_extensions(d->source, &before);
    note_extensions(d->root, &after);
    for (size_t k = 0; k < SURF_COUNT(keys); k++) {
        tree *names = tree_get(d->root, keys[k]);
        for (uint32_t i = tree_count(names); i--;) {
            const char *name = tree_string(names->items[i]);
            if (name && surf_table_get(&before, name) && !surf_table_get(&after, name))
                tree_remove_at(names, i);
        }
        tree_prune(d->root, keys[k]);
    }
    surf_table_free(&before);
    surf_table_free(&after);
}
