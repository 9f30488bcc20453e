#include "base/table.h"

#include "base/hash.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct surf_table_entry {
    const char *key;
    void *value;
} entry;

/* The key's entry, or the empty one where it belongs. */
static entry *find(const surf_table *table, const char *key, size_t length) {
    uint64_t hash = surf_fnv(SURF_FNV_START, key, length);
    for (size_t at = surf_mix((uint32_t)(hash ^ hash >> 32));; at++) {
        entry *e = &table->entries[at & (table->capacity - 1)];
        if (!e->key || (strncmp(e->key, key, length) == 0 && !e->key[length])) return e;
    }
}

static bool grow(surf_table *table) {
    surf_table grown = {.count = table->count,
                        .capacity = table->capacity ? table->capacity * 2 : 8};
    grown.entries = calloc(grown.capacity, sizeof(entry));
    if (!grown.entries) return false;
    for (size_t i = 0; i < table->capacity; i++) {
        entry e = table->entries[i];
        if (e.key) *find(&grown, e.key, strlen(e.key)) = e;
    }
    free(table->entries);
    *table = grown;
    return true;
}

void *surf_table_get_prefix(const surf_table *table, const char *key, size_t length) {
    return table->count ? find(table, key, length)->value : NULL;
}

void *surf_table_get(const surf_table *table, const char *key) {
    return surf_table_get_prefix(table, key, strlen(key));
}

void **surf_table_slot(surf_table *table, const char *key) {
    if (table->count * 4 >= table->capacity * 3 && !grow(table)) return NULL;
    entry *e = find(table, key, strlen(key));
    if (!e->key) {
        e->key = key;
        table->count++;
    }
    return &e->value;
}

const char *surf_table_key_at(const surf_table *table, size_t place) {
    return table->entries[place].key;
}

void surf_table_free(surf_table *table) {
    free(table->entries);
    *table = (surf_table){0};
}
