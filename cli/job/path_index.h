/* Finds, among many templates, one that can stand for a path. */
#ifndef CLI_JOB_PATH_INDEX_H
#define CLI_JOB_PATH_INDEX_H

#include "base/memory.h"
#include "base/table.h"

/* Templates, each under one of its pieces of plain text. */
typedef struct piece_table {
    surf_table buckets;
    SURF_ARRAY(size_t) lengths; /* that the pieces have */
} piece_table;

enum { PIECE_FIRST, PIECE_LAST, PIECE_INNER, PIECE_KINDS };

/* Starts as {0}. */
typedef struct path_index {
    surf_table exact;
    piece_table pieces[PIECE_KINDS];
    surf_arena arena;
} path_index;

/* Borrows the template. False when out of memory. */
bool path_index_add(path_index *index, const char *pattern, const void *value);
/* A value other than `but`, or NULL. */
const void *path_index_find(const path_index *index, const char *path, const void *but);
void path_index_free(path_index *index);

#endif
