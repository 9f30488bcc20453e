#include "job/overrides.h"

doc_node override_text(const char *text) {
    return (doc_node){.kind = DOC_TEXT, .is_empty = !*text, .from_flag = true, .text = text};
}

/* A map of one key, which stands where its value does. */
static doc_node single(surf_arena *arena, const char *key, doc_node value) {
    doc_node pair[2] = {value, value}, map = value;
    pair[0].kind = DOC_TEXT;
    pair[0].text = key;
    map.kind = DOC_MAP;
    map.is_empty = false;
    map.items = key ? surf_arena_copy(arena, pair, sizeof pair) : NULL;
    map.count = map.items != NULL;
    return map;
}

doc_node override_at(surf_arena *arena, const char *dotted_key, doc_node value) {
    size_t length = strcspn(dotted_key, ".");
    if (dotted_key[length]) value = override_at(arena, dotted_key + length + 1, value);
    return single(arena, surf_arena_copy(arena, dotted_key, length), value);
}

typedef doc_node merger(surf_arena *arena, const doc_node *under, const doc_node *over);

static doc_node merge_maps(surf_arena *arena, doc_node merged, const doc_node *added,
                           merger *merge) {
    doc_node *items = SURF_NEW(arena, doc_node, 2 * ((size_t)merged.count + added->count));
    if (!items) return merged;
    if (merged.count) memcpy(items, merged.items, 2 * sizeof *items * merged.count);
    merged.items = items;
    const doc_node under = merged;
    for (size_t i = 0; i < added->count; i++) {
        const doc_node *old = doc_get(&under, doc_key(added, i)->text);
        size_t at = old ? (size_t)(old - items) - 1 : 2 * (size_t)merged.count++;
        items[at + 1] = old ? merge(arena, old, doc_value(added, i)) : *doc_value(added, i);
        items[at] = *doc_key(added, i);
    }
    return merged;
}

doc_node override_merge(surf_arena *arena, const doc_node *under, const doc_node *over) {
    if (under->is_empty || (under->kind != DOC_MAP && over->kind != DOC_MAP)) return *over;
    if (over->kind == DOC_LIST || under->kind == DOC_LIST) return *over;
    doc_node merged = under->kind == DOC_MAP ? *under : single(arena, LONE_KEY, *under);
    doc_node added = over->kind == DOC_MAP ? *over : single(arena, LONE_KEY, *over);
    return merge_maps(arena, merged, &added, override_merge);
}

doc_node override_lay(surf_arena *arena, const doc_node *under, const doc_node *over) {
    if (under->kind != DOC_MAP || over->kind != DOC_MAP) return *over;
    return merge_maps(arena, *under, over, override_lay);
}

size_t override_cost(const doc_node *under, const doc_node *over) {
    if (!under || under->kind != DOC_MAP || over->kind != DOC_MAP) return 0;
    /* Comparing two names costs far less than keeping a value. */
    uint64_t cost = (uint64_t)under->count * over->count / 64 + under->count + over->count;
    for (size_t i = 0; cost < DOC_ALIAS_LIMIT && i < over->count; i++)
        cost += override_cost(doc_get(under, doc_key(over, i)->text), doc_value(over, i));
    return cost < DOC_ALIAS_LIMIT ? (size_t)cost : DOC_ALIAS_LIMIT + 1;
}

doc_node override_without(surf_arena *arena, const doc_node *map, const char *key) {
    const doc_node *value = doc_get(map, key);
    doc_node rest = *map;
    doc_node *items =
        value ? surf_arena_copy(arena, map->items, 2 * sizeof *items * map->count) : NULL;
    if (!items) return rest;
    size_t after = (size_t)(value + 1 - map->items);
    memmove(items + after - 2, items + after, (2 * (size_t)rest.count-- - after) * sizeof *items);
    rest.items = items;
    return rest;
}
