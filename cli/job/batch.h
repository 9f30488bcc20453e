/* The job runner: recipes in, and results into files or to a sink. */
#ifndef CLI_JOB_BATCH_H
#define CLI_JOB_BATCH_H

#include "codec/fnv.h"
#include "codec/yaml.h"
#include "image/image.h"
#include "job/usage.h"

#define BATCH_SHARD_LIMIT 65536

typedef enum depfile_reader {
    DEPFILE_ANY,
    DEPFILE_MAKE,
    DEPFILE_NINJA,
    DEPFILE_CMAKE
} depfile_reader;

/* Starts as {0}. A subcommand with flags of its own puts this first in its settings. */
typedef struct batch_settings {
    const char *out, *depfile, *depfile_target, *cache, *shard;
    flag_list set, only;
    uint32_t threads, compression, memory_mib, cache_mib, join;
    uint32_t depfile_for; /* a depfile_reader */
    bool quiet, json, strict, keep_going, list_outputs, keep_unchanged, watch, in_place, prune;
} batch_settings;

/* Flags of any run (-j, -q, --json, --strict, --keep-going, --shard, --only and so on), and those
 * of a run that writes its outputs. */
extern const usage_flag batch_run_flags[], batch_bake_flags[];

typedef struct batch_recipe {
    size_t index;
    const char *path; /* NULL for a one-off */
    const char *stem, *folder;
    const char *place; /* of its folder within the FOLDER that was searched, or "." */
    const char *out;   /* its own output folder */
    bool left_out;     /* --only has chosen none of its jobs */
    /* After the run: */
    bool complete;   /* it was read, and all of its jobs in this shard succeeded */
    fnv_line *lines; /* of the jobs that succeeded, sorted, with names relative to `out` */
    size_t line_count;
} batch_recipe;

typedef struct batch_job {
    const batch_recipe *recipe;
    const char *name;
    const job_operation *operation; /* NULL where this stands for a recipe that could not be read */
    const char *match;              /* the file that stands for its pattern, or NULL */
    uint32_t line, column;
    bool in_shard; /* neither --shard nor --only leaves it out */
    /* After the run: */
    bool ran, cached; /* a job that did not run may still have an error, which says why */
    bool reused;      /* from the last bake of --watch, so its files were left as they were */
    const surf_error *error; /* NULL unless it failed */
    double seconds;
    fnv_line *lines;
    const char **warnings;
    surf_fact *facts;
    size_t line_count, warning_count, fact_count;
} batch_job;

/* One result, lent to a sink. */
typedef struct batch_output {
    const batch_job *job;
    const char *name;        /* relative to its recipe's output folder */
    const surf_image *image; /* or NULL, and then `bytes` is the file */
    surf_bytes bytes;
    uint64_t digest, index_digest; /* the second is of an indexed picture */
    bool content;                  /* the digest is that of its `#content` line */
} batch_output;

/* All are optional, and any thread may call them. */
typedef struct batch_observer {
    void (*on_job_end)(void *user, const batch_job *job);
    /* `share` of the whole batch is done, and `stage` (or NULL) is what `job` is at. */
    void (*on_progress)(void *user, const batch_job *job, const char *stage, double share);
    void (*on_warning)(void *user, const char *message); /* one that concerns no job */
    void *user;
} batch_observer;

typedef struct batch_request {
    const batch_settings *settings;
    const job_operation *const *operations; /* all that there are; ends with NULL */
    const job_operation *only;              /* if set, every job must be of this kind */
    const char *const *paths;               /* recipes and folders; a one-off has its INPUT here */
    size_t path_count;
    bool one_off;
    bool only_looks;      /* its jobs have no outputs, so they use no cache */
    const doc_node *keys; /* optional: a map that overrides every job's keys */
    /* Optional: with no `out`, outputs go to a folder of this name beside each recipe. */
    const char *out_beside;
    /* Optional: takes each result, from any thread. Then no file is written, and no cache used. */
    surf_status (*sink)(void *user, const batch_output *output, surf_error *err);
    void *sink_user;
    batch_observer observer;
} batch_request;

typedef struct batch batch;

/* *out is set even on failure, unless memory ran out, and is the caller's to destroy. It borrows
 * what the request points to. Every recipe is read and checked, and nothing runs. */
surf_status batch_plan(const batch_request *request, batch **out, surf_error *err);
/* Between planning and running: jobs that are as they were in `earlier`, which has run,
 * take over their results and will not run. */
surf_status batch_reuse(batch *b, batch *earlier, surf_error *err);
/* Runs the jobs, and then writes the depfile and the .fnv files. A job's failure is recorded in the
 * job; the status here is of those last files. */
surf_status batch_run(batch *b, surf_error *err);
void batch_destroy(batch *b);

size_t batch_recipe_count(const batch *b);
const batch_recipe *batch_recipe_at(const batch *b, size_t index);
/* In the recipes' order. */
size_t batch_job_count(const batch *b);
const batch_job *batch_job_at(const batch *b, size_t index);
/* The job that would write the file of a recipe's digest line, in any shard, or NULL. */
const batch_job *batch_writer_of(const batch *b, const batch_recipe *recipe, const char *name);
/* After the run, of a line from an earlier one: whether this run would have made it, and did not.
 */
bool batch_has_dropped(const batch *b, const batch_recipe *recipe, const char *name);
/* Whether such a line's file is an output even so: under another line, or of another recipe. */
bool batch_still_makes(const batch *b, const batch_recipe *recipe, const char *name);
/* A recipe's lines, with those of `last` that --only has left alone. */
surf_status batch_next_lines(const batch *b, const batch_recipe *recipe, fnv_list last,
                             surf_arena *arena, fnv_list *out, surf_error *err);
/* Whether any of its jobs reads what another recipe makes. */
bool batch_needs_others(const batch *b, const batch_recipe *recipe);
/* The highest exit status among the jobs. */
int batch_exit_status(const batch *b);
/* A line's name as it is printed: relative to the whole batch's output folder. */
const char *batch_full_name(surf_arena *arena, const batch_recipe *recipe, const char *name);
/* Whether any file or folder that the batch looked for has changed since. */
bool batch_is_stale(batch *b);
/* After the run: an input that was saved, came or went while it ran, or NULL. */
const char *batch_saved_meanwhile(batch *b);
/* After the run: makes its targets look out of date to a build tool. */
void batch_backdate(batch *b);
/* Whether planning again gives other jobs. A file that came while the batch was writing to the same
 * folder shows in no other way. */
bool batch_has_other_jobs_now(batch *b);
/* False if it failed before it looked at any. */
bool batch_can_go_stale(const batch *b);

/* Reads a .fnv file that surftool may replace. */
surf_status listing_read(const char *path, surf_arena *arena, fnv_list *out, surf_error *err);
/* Removes a line's file, but only if it is inside the folder, no input, and what the line says. */
surf_status listing_remove_file(const char *folder, const fnv_line *line, surf_error *err);

/* Whether a path ends in .yaml or .yml. */
bool batch_is_recipe(const char *path);
/* 0, 2 or 3. */
int exit_status_of(surf_status status);

#endif
