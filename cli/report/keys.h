/* Option tables in the order that a reader wants, each key once. Help, the manual and the
 * completions are all written from these lists. */
#ifndef CLI_REPORT_KEYS_H
#define CLI_REPORT_KEYS_H

#include "base/bytes.h"
#include "base/memory.h"
#include "job/operation.h"

/* A key of a recipe, or a named output. */
typedef struct key_entry {
    const surf_option *option; /* NULL for an output */
    const job_port *port;
    const char *path; /* "input.normal", "stains[].uv", "output.mask" */
    const char *flag; /* the path as a flag, without its dashes; NULL inside a list */
    unsigned modes;   /* bit i: mode i has it, and describes it in just this way */
    bool main;        /* the main output */
} key_entry;

/* Entries of the same modes stand together: those that most modes
 * share come first, and then those of the default mode. Starts as {0}. */
typedef struct key_list {
    SURF_ARRAY(key_entry) entries;
    surf_arena arena; /* also for text about the entries; `failed` covers the whole list */
} key_list;

void keys_of_operation(key_list *list, const job_operation *operation);
void keys_of_outputs(key_list *list, const job_operation *operation);
/* Frees the list, and marks `out` as failed if memory ran out. */
void keys_finish(key_list *list, surf_buffer *out);

size_t keys_mode_count(const job_operation *operation);
/* Whether entry `index` is the first of its modes. */
bool keys_begin_section(const key_list *list, size_t index);

#endif
