/* The inside of a batch: what is known of its jobs before and after they run. It is kept small, as
 * there may be many thousands; a job's params and inputs exist only while it runs (running.h). */
#ifndef CLI_JOB_PLAN_H
#define CLI_JOB_PLAN_H

#include "base/thread.h"
#include "job/batch.h"
#include "job/bind.h"
#include "job/path_index.h"
#include "sys/file.h"
#include "sys/stage.h"

#include <stdatomic.h>

#define BATCH_JOB_LIMIT 1000000
#define BATCH_LINK_LIMIT 10000000

typedef struct recipe {
    batch_recipe shown;
    bool together, has_last, needs_others;
    bool is_shared;       /* it has settings for others to include, and no job */
    fnv_list last;        /* its .fnv file as the run found it, once listing_load has been called */
    stage held;           /* with `together`, its outputs until all are made */
    const char *fnv_path; /* NULL for a one-off */
} recipe;

/* These paths are all results of path_identity, and an output's are templates. */
typedef struct planned_input {
    const char *identity;
    const doc_node *node;
    bool is_main;
} planned_input;

typedef struct planned_output {
    struct task *task;
    const char *name; /* in the output folder; only with --only */
    const char *identity;
    const char *home; /* where it would be with no output folder, which is how other jobs name it */
    const doc_node *node;
    unsigned
        may_gain;     /* the placeholders that a default name gains if there are several pictures */
    bool is_in_place; /* with --in-place, it may replace an input */
} planned_output;

/* A result that another job will read. */
typedef struct kept_file {
    struct kept_file *next;
    surf_bytes bytes;
    char home[];
} kept_file;

/* Something that was looked for on disk. */
typedef struct seen_file {
    const char *path;
    file_stamp stamp;
    uint64_t content; /* a hash, while the stamp is too young to be trusted alone; else 0 */
} seen_file;

/* Among one job's. */
typedef struct seen_link {
    seen_file *file;
    const struct seen_link *next;
} seen_link;

/* One --set. */
typedef struct set_variable {
    spelling guess; /* `typed` is its name */
    doc_node value;
    bool is_declared;
} set_variable;

typedef struct task {
    batch_job shown;
    recipe *recipe;
    const job_mode *mode;
    const doc_node *keys, *after;
    const char *label;      /* its `name`, if it has one */
    const doc_node *origin; /* the keys without `overrides`, which a pattern's matches share */
    const char *twin; /* an earlier output that differs from one of its own only in letter case */
    planned_input *inputs;
    planned_output *outputs;
    struct task **needs;
    size_t input_count, output_count, need_count;
    size_t index, group; /* jobs that must share a shard end at the same `group` */
    uint64_t signature;
    const seen_link *seen;
    stage held; /* its outputs, while a job that is yet to end might read what they replace */
    uint32_t dir_start; /* in its match, past the pattern's fixed part */
    uint8_t visit;
    bool may_read_sides, is_reused;
    /* Under the pool's lock: */
    bool done;
    uint32_t needs_done; /* so many of the first are known to be */
    size_t readers;      /* jobs that need this one and have not ended */
    kept_file *kept;
} task;

struct batch {
    batch_request request;
    batch_settings settings;
    uint32_t shard, shards; /* the first from 0 */
    doc_node flag_keys;     /* the request's, but for `preset` */
    set_variable *sets;
    surf_table included; /* from a file's identity to its root */
    SURF_ARRAY(recipe *) recipes;
    SURF_ARRAY(task *) tasks;
    task **order; /* this shard's, each after those that it needs */
    size_t order_count;
    path_index by_identity, by_home; /* of planned outputs */

    /* The arena and what follows are under `lock` while jobs run. */
    surf_mutex lock;
    surf_arena arena;
    surf_table sources;   /* the identity of each file that is read from disk */
    surf_table claims;    /* the identity of each output whose name was completed while running */
    surf_table spellings; /* from an output's identity in small letters to the first that has it */
    SURF_ARRAY(seen_file *) seen;
    bool a_folder_changed;
    surf_table seen_paths;
    surf_table folders; /* from a folder's path to its identity */

    surf_context *ctx;
    size_t started;                      /* of `order`; under the pool's lock */
    uint64_t memory_budget, memory_used; /* under the pool's lock */
    atomic_size_t ended, side_readers;   /* the second counts jobs that are yet to end */
    atomic_bool stopping, cache_failed;
    _Atomic uint64_t cache_added;
};

/* discover.c: finds the recipes, and has each read. */
surf_status plan_discover(batch *b, surf_error *err);
/* recipe.c and one_off.c: add a recipe's jobs, or the one job of a one-off. */
surf_status plan_recipe(batch *b, recipe *r, surf_error *err);
surf_status plan_one_off(batch *b, recipe *r, surf_error *err);
/* Reads a recipe, or a file that one includes. */
surf_status plan_read_yaml(batch *b, const char *path, bool is_included, doc_node *root,
                           surf_error *err);
/* vars.c: before and after the recipes are read. */
surf_status plan_read_sets(batch *b, surf_error *err);
surf_status plan_check_sets(const batch *b, surf_error *err);
/* task.c */
surf_status plan_refuse_no_match(const task *t, const doc_node *pattern, surf_error *err);
/* Has an error say which match of a pattern it is about. */
void task_name_match(const task *t, surf_error *err);
/* In an index of planned outputs: the one that may be written to `path`, even by gaining numbers.
 */
const planned_output *plan_find_output(const path_index *index, const char *path);
/* Drops the matches that are themselves outputs. */
surf_status plan_drop_own_outputs(batch *b, surf_error *err);
/* graph.c: finds which jobs need which, refuses clashes and cycles, and fills `order`. */
surf_status plan_graph(batch *b, surf_error *err);
/* clashes.c: refuses outputs that meet each other or an input. */
surf_status plan_check_clashes(batch *b, surf_error *err);
/* Notes a file that is read from disk, and has the guard protect it. */
surf_status plan_add_source(batch *b, const char *identity, surf_error *err);
/* An identity as people would type it here. */
const char *plan_shown_path(surf_arena *arena, const char *identity);
/* Notes an output, and gives one that differs from it only in letter case, or NULL. Both strings
 * are the batch's. While jobs run, hold the lock. */
const char *plan_case_twin(batch *b, const char *identity);
/* only.c */
surf_status plan_choose_only(batch *b, surf_error *err);
/* shard.c */
surf_status plan_read_shard(batch *b, surf_error *err);
surf_status plan_choose_shard(batch *b, surf_error *err);

typedef SURF_ARRAY(const char *) path_list;
/* glob.c: the files that match `*`, `?` and `**` in `pattern`, which is relative to `folder`.
 * Each begins with `fixed_length` bytes for the folders before the first wildcard. */
surf_status plan_glob(batch *b, const char *folder, const char *pattern, path_list *matches,
                      size_t *fixed_length, surf_error *err);

/* identity.c: path_identity, but quicker. Takes the lock. */
const char *batch_identity(batch *b, surf_arena *arena, const char *path);
/* seen.c: notes a path for the depfile and for --watch. Call it before reading. */
surf_status batch_see(batch *b, const char *path, surf_error *err);
/* The same for a path that job `t` (or NULL) has looked at. */
surf_status batch_see_as(batch *b, task *t, const char *path, file_stamp stamp, surf_error *err);
/* After reading such a file. */
void batch_see_content(batch *b, const char *path, file_stamp stamp, surf_bytes bytes);
bool seen_has_changed(seen_file *seen);
/* Stamps folders anew, so that the batch's own writes do not count as a change. */
void batch_settle(batch *b);
/* depfile.c */
surf_status depfile_check_name(const char *path, surf_error *err);
surf_status depfile_write(batch *b, const char *target, surf_error *err);
/* run.c: runs the next job that is ready, and records how it went. */
void task_run_next(batch *b);
/* Copies the warnings and facts of `from` into the batch's arena, as the job's own. */
void task_keep_remarks(batch *b, task *t, const batch_job *from);
/* Frees the results that were kept for other jobs. */
void task_release(task *t);
/* A copy held by the batch, or a fixed one if memory has run out. Takes the lock. */
const surf_error *batch_keep_error(batch *b, const surf_error *err);
/* listing.c: fills `last`, once. While jobs run, hold the lock. */
surf_status listing_load(batch *b, recipe *r, surf_error *err);
surf_status listing_prune(batch *b, const recipe *r, surf_error *err);
/* join.c. `part` is from 0. */
const char *plan_part_path(surf_arena *arena, const batch_recipe *r, uint32_t part, uint32_t parts);
surf_status join_take_parts(batch *b, surf_error *err);
void join_remove_parts(batch *b);
/* finish.c: what is written once all jobs have ended. */
surf_status batch_finish(batch *b, surf_error *err);

#endif
