#include "job/path_index.h"

#include "job/template.h"

typedef struct entry {
    const struct entry *next;
    const char *pattern;
    const void *value;
} entry;

bool path_index_add(path_index *index, const char *pattern, const void *value) {
    size_t start = strcspn(pattern, TEMPLATE_MARKS);
    const char *key = pattern[start] ? surf_arena_copy(&index->arena, pattern, start) : pattern;
    entry *added = SURF_NEW(&index->arena, entry, 1);
    surf_table *table = pattern[start] ? &index->by_start : &index->exact;
    void **slot = key && added ? surf_table_slot(table, key) : NULL;
    if (!slot) return false;
    index->has_names |= strpbrk(pattern, NAME_MARKS) != NULL;
    *added = (entry){*slot, pattern, value};
    *slot = added;
    return true;
}

static const void *first_match(const entry *e, const char *path, const void *but) {
    while (e && (e->value == but || !template_matches(e->pattern, path))) e = e->next;
    return e ? e->value : NULL;
}

const void *path_index_find(const path_index *index, const char *path, const void *but) {
    const void *found = first_match(surf_table_get(&index->exact, path), path, but);
    if (!index->by_start.count) return found;
    for (const char *at = path; !found && *at; at++)
        if (index->has_names || strchr("0123456789" TEMPLATE_MARKS, *at))
            found = first_match(surf_table_get_prefix(&index->by_start, path, (size_t)(at - path)),
                                path, but);
    return found;
}

void path_index_free(path_index *index) {
    surf_table_free(&index->exact);
    surf_table_free(&index->by_start);
    surf_arena_free(&index->arena);
}
