/* A hash table from text to pointers. */
#ifndef SURF_BASE_TABLE_H
#define SURF_BASE_TABLE_H

#include <stddef.h>

/* Starts as {0}. Keys are borrowed. */
typedef struct surf_table {
    struct surf_table_entry *entries;
    size_t count, capacity;
} surf_table;

/* NULL if the key is not there. */
void *surf_table_get(const surf_table *table, const char *key);
/* The same, for the first `length` bytes of `key`. */
void *surf_table_get_prefix(const surf_table *table, const char *key, size_t length);
/* Where the key's value is kept, which holds NULL for a new key. NULL when out of memory. */
void **surf_table_slot(surf_table *table, const char *key);
/* For listing the keys, in no useful order: `place` is below `capacity`, and may hold NULL. */
const char *surf_table_key_at(const surf_table *table, size_t place);
void surf_table_free(surf_table *table);

#endif
