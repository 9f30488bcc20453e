/* Finds, among many templates, one that can stand for a path. */
#ifndef CLI_JOB_PATH_INDEX_H
#define CLI_JOB_PATH_INDEX_H

#include "base/memory.h"
#include "base/table.h"

/* Starts as {0}. */
typedef struct path_index {
    surf_table exact;
    surf_table by_start; /* templates, under what comes before their first placeholder */
    surf_arena arena;
    bool has_names; /* some pattern has a placeholder that need not be a number */
} path_index;

/* Borrows the template. False when out of memory. */
bool path_index_add(path_index *index, const char *pattern, const void *value);
/* A value other than `but`, or NULL. */
const void *path_index_find(const path_index *index, const char *path, const void *but);
void path_index_free(path_index *index);

#endif
