/* The names that a recipe's jobs may use: its `vars` and `presets`, and those of its includes. */
#ifndef CLI_JOB_SCOPE_H
#define CLI_JOB_SCOPE_H

#include "job/plan.h"

#define SCOPE_DEPTH_LIMIT                                                                          \
    8 /* of includes in includes, presets in presets, and variables in variables */
#define SCOPE_INCLUDE_LIMIT 256
#define SCOPE_INCLUDE_SIZE_LIMIT ((uint64_t)1 << 20)
#define SCOPE_TEXT_LIMIT 4096      /* bytes of a value with its variables filled in */
#define SCOPE_GROWTH_LIMIT 1000000 /* values that variables and presets add to a recipe */

/* Starts as {batch, recipe_path}. */
typedef struct scope {
    batch *batch;
    const char *recipe_path;
    surf_table vars, presets; /* from a name to its doc_node */
    bool has_vars;            /* without them, `${x}` is plain text */
    size_t includes, growth;
} scope;

/* scope.c: takes what a recipe's root declares and includes, and the values of --set. */
surf_status scope_read(scope *s, const doc_node *root, surf_error *err);
void scope_free(scope *s);
/* Whether a file has shared settings and no job. */
bool scope_is_all(const doc_node *root);
surf_status scope_read_version(const char *recipe_path, const doc_node *root, surf_error *err);
/* An operation's keys with their variables filled in, laid over those of their `preset`. `chosen`,
 * if not NULL, names the preset in place of that key. */
surf_status scope_keys(scope *s, const doc_node *keys, const doc_node *chosen, doc_node *out,
                       surf_error *err);

/* vars.c: a value with its variables filled in. */
surf_status scope_fill(scope *s, const doc_node *node, doc_node *out, surf_error *err);
surf_status scope_add_vars(scope *s, const doc_node *vars, surf_error *err);
surf_status scope_apply_sets(scope *s, surf_error *err);
/* Counts values toward SCOPE_GROWTH_LIMIT. */
surf_status scope_grow(scope *s, const doc_node *at, size_t values, surf_error *err);

#endif
