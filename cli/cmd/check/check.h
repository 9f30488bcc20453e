/* What the parts of `check` share. */
#ifndef CLI_CMD_CHECK_CHECK_H
#define CLI_CMD_CHECK_CHECK_H

#include "base/context.h"
#include "base/table.h"
#include "base/thread.h"
#include "job/arguments.h"
#include "job/batch.h"
#include "report/verdict.h"
#include "sys/stage.h"

#define GOLDEN_FOLDER "golden" /* beside each recipe, by default */

typedef struct check_settings {
    batch_settings batch; /* `out` is the golden folder */
    verdict_files files;
    bool update, digests_only;
} check_settings;

/* A recipe's goldens. */
typedef struct golden {
    const char *path; /* of the .fnv */
    bool present;
    const surf_error *error; /* NULL unless it could not be read */
    fnv_list listed;
    surf_table mismatches; /* a name to the verdict that the sink began */
    stage staged;          /* by --update */
} golden;

typedef struct check {
    const check_settings *settings;
    const arguments *given;
    batch *batch;
    surf_context *ctx;
    golden *goldens; /* by the recipe's index */
    SURF_ARRAY(verdict) verdicts;
    SURF_ARRAY(const char *) orphans; /* .fnv files of no recipe */

    surf_mutex lock; /* over what follows, and `mismatches`, while jobs run */
    surf_arena *arena;
    size_t picture_bytes;
} check;

/* ---- golden.c -------------------------------------------------------------------------------- */

surf_status golden_load(check *c, const batch_recipe *recipe, surf_error *err);
/* Where an output's golden copy belongs. NULL for one that would lie outside the golden folder,
 * which has a digest only. */
const char *golden_copy_path(surf_arena *arena, const batch_recipe *recipe, const char *name);

typedef struct golden_copy {
    surf_bytes file;
    surf_image *picture; /* NULL unless it is a PNG */
    uint64_t digest;
    uint64_t content; /* that of a GLB's `#content` line, and otherwise `digest` again */
} golden_copy;

/* The picture is the caller's to destroy. This fails only for want of memory: `file.data` is NULL
 * if `path` is, or if the copy is absent or damaged. */
surf_status golden_copy_read(surf_arena *arena, const char *path, golden_copy *out,
                             surf_error *err);

/* ---- compare.c, judge.c and update.c. The two sinks take a `check`. -------------------------- */

surf_status check_compare_output(void *user, const batch_output *output, surf_error *err);
/* What belongs to no job is the first shard's to report, so that the parts together are the whole.
 */
bool check_is_first_part(const check *c);
/* Whether a .fnv file of no recipe fails the check. A folder that --golden names may be shared with
 * other checks, so there it is a warning. */
bool check_minds_orphans(const check *c);
/* The command that accepts one output of a recipe, all of the recipe (with no `name`), or with
 * neither, everything. */
const char *check_accepting_command(check *c, const batch_recipe *recipe, const char *name);
/* Fills `verdicts`, once the jobs have run. */
surf_status check_judge(check *c, surf_error *err);

surf_status check_stage_output(void *user, const batch_output *output, surf_error *err);
/* Replaces the goldens of each recipe whose jobs all succeeded, and says what changed. */
surf_status check_update(check *c, surf_buffer *said, surf_error *err);

/* ---- orphans.c ------------------------------------------------------------------------------- */

surf_status check_find_orphans(check *c, surf_error *err);
/* With the pictures that it lists. */
surf_status check_remove_orphan(check *c, const char *path, surf_error *err);

#endif
