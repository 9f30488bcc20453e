/* What the parts of `diff` share. */
#ifndef CLI_CMD_DIFF_DIFF_H
#define CLI_CMD_DIFF_DIFF_H

#include "base/thread.h"
#include "job/usage.h"
#include "report/difference.h"
#include "sys/stage.h"

typedef struct diff_settings {
    const char *out, *ignore;
    verdict_files files;
    flag_list only;
    double tolerance, max_percent;
    uint32_t max_texels, shift, threads;
    bool quiet, json, update;
} diff_settings;

/* A golden and the picture that is held against it. */
typedef struct diff_pair {
    const char *name;            /* below both folders */
    const char *golden, *actual; /* paths; one may be NULL */
    const char *mask;            /* its own, from a folder of masks, or NULL */
    verdict result;
    const surf_error *error;
    bool is_measured; /* and then: */
    surf_difference found;
    bool in_full; /* the report has room for its pictures */
} diff_pair;

typedef struct diff {
    const diff_settings *settings;
    const char *goldens, *actuals; /* the operands */
    bool of_folders;
    surf_context *ctx;
    surf_image *mask;            /* for every pair */
    SURF_ARRAY(diff_pair) pairs; /* by name */

    surf_mutex lock; /* over what follows, while pairs are compared */
    surf_arena *arena;
    stage staged;
} diff;

/* pairing.c: fills `pairs`, and has the guard protect all that will be read. */
surf_status diff_find_pairs(diff *d, surf_error *err);

/* pair.c. The first two fail only for want of memory or room; a bad picture is its pair's error. */
surf_status diff_compare_pairs(diff *d, surf_error *err);
surf_status diff_illustrate_pairs(diff *d, surf_error *err);
surf_status diff_read_mask(diff *d, surf_error *err);

#endif
