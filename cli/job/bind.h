/* Turning a job's keys into its mode's params, by the option tables. */
#ifndef CLI_JOB_BIND_H
#define CLI_JOB_BIND_H

#include "codec/yaml.h"
#include "job/operation.h"
#include "job/spelling.h"

/* Which node set which bytes of the params. */
typedef struct bound_field {
    const char *start;
    size_t size;
    const doc_node *node;
} bound_field;

typedef struct binding {
    /* Set by the caller: */
    const job_operation *operation;
    const job_mode *mode;
    const char *recipe_path;
    surf_arena *arena;
    /* Makes the value of an input's field. `top_key` is the job's key that it stands under. */
    surf_status (*make_input)(void *user, const surf_option *option, const char *top_key,
                              const doc_node *node, const job_input **field, surf_error *err);
    void *user;
    /* Results, of which `fields.items` is the caller's to free: */
    void *params;
    job_shared_keys shared;
    SURF_ARRAY(bound_field) fields; /* by address, and each before those inside it */
} binding;

const job_mode *bind_choose_mode(const job_operation *operation, const doc_node *keys);
/* Defaults, then `keys`, of which `output` is left to the caller. */
surf_status bind_keys(binding *b, const doc_node *keys, surf_error *err);
/* The node that set these bytes, or NULL. With `or_owner`, failing that the nearest around them. */
const doc_node *bind_node_of(const binding *b, const void *field, size_t size, bool or_owner);

/* 1 or 0 for the words that mean true or false, and otherwise -1. */
int bind_truth(const char *text);
/* Gives an error a node's place: in the recipe, or on the command line. */
void bind_locate(const char *recipe_path, const doc_node *node, surf_error *err);
#define REFUSE_NODE(recipe_path, node, err, ...)                                                   \
    (surf_error_set(err, SURF_E_ARGUMENT, 0, 0, __VA_ARGS__), bind_locate(recipe_path, node, err), \
     (surf_status)SURF_E_ARGUMENT)
/* Refuses a key, with advice if it looks like a slip of YAML's syntax. */
surf_status bind_refuse_key(const char *recipe_path, const doc_node *key, const spelling *guess,
                            surf_error *err);
/* Refuses anything but text that is not empty. `what` is such as "a path". */
surf_status bind_expect_text(const char *recipe_path, const char *key, const doc_node *node,
                             const char *what, surf_error *err);
/* Reads one number, word, truth value, colour or tuple. */
surf_status bind_plain(const char *recipe_path, const surf_option *option, const doc_node *node,
                       void *item, surf_error *err);

typedef struct mode_words {
    char text[200];
} mode_words;
/* Such as "drawing (with `draws`)". */
mode_words bind_describe_mode(const job_mode *mode);

#endif
