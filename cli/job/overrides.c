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

doc_node override_merge(surf_arena *arena, const doc_node *under, const doc_node *over) {
    if (under->is_empty || (under->kind != DOC_MAP && over->kind != DOC_MAP)) return *over;
    if (over->kind == DOC_LIST || under->kind == DOC_LIST) return *over;
    doc_node merged = under->kind == DOC_MAP ? *under : single(arena, LONE_KEY, *under);
    doc_node added = over->kind == DOC_MAP ? *over : single(arena, LONE_KEY, *over);
    doc_node *items = SURF_NEW(arena, doc_node, 2 * ((size_t)merged.count + added.count));
    if (!items) return *under;
    if (merged.count) memcpy(items, merged.items, 2 * sizeof *items * merged.count);
    merged.items = items;
    for (size_t i = 0; i < added.count; i++) {
        const doc_node *old = doc_get(&merged, doc_key(&added, i)->text);
        size_t at = old ? (size_t)(old - items) - 1 : 2 * (size_t)merged.count++;
        items[at + 1] =
            old ? override_merge(arena, old, doc_value(&added, i)) : *doc_value(&added, i);
        items[at] = *doc_key(&added, i);
    }
    return merged;
}
