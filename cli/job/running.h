/* The inside of a job, from binding to its end. */
#ifndef CLI_JOB_RUNNING_H
#define CLI_JOB_RUNNING_H

#include "job/outcome.h"
#include "job/plan.h"
#include "job/template.h"
#include "sys/spill.h"

/* A file's content, shared by all of a job's inputs that name it. */
typedef struct job_file {
    bool absent;
    job_file_kind kind;
    surf_bytes bytes;
    content_hash hash; /* only with a cache */
    surf_image *image;
    surf_palette *palette;
} job_file;

struct job_input {
    job *job;
    uint32_t index;
    const char *path;          /* as seen from the working directory */
    const doc_node *node;      /* that names it, or for a side file the input beside it */
    const surf_option *option; /* NULL for a side file */
    job_file *file;            /* NULL until it is read */
};

/* A wanted port. Its paths are templates. */
typedef struct job_output {
    const job_port *port;
    const doc_node *node;
    const char *name; /* relative to the recipe's output folder */
    const char *path; /* as seen from the working directory */
    const char *identity, *home;
    bool is_default, is_from_flag;
    bool
        is_in_place; /* it is the main input's own file of its kind, which --in-place may replace */
    surf_place *places; /* once they are declared */
    size_t place_count;
    surf_encode_params encoding;
    unsigned remarks; /* of its pictures' encoders; under the job's lock */
} job_output;

typedef struct deferred {
    struct deferred *earlier;
    void (*destroy)(void *object);
    void *object;
} deferred;

#define JOB_MAX_PORTS 48

struct job {
    batch *batch;
    task *task;
    const char *recipe_path;
    surf_context ctx;
    surf_arena arena;
    deferred *deferred;
    binding bound;

    SURF_ARRAY(job_input *) inputs; /* those of the params, and then side files */
    size_t named_count;
    job_input *main_input;
    const void *main_field;
    const char *pattern; /* the main input as written, if it is a pattern */
    template_words words;
    surf_table files;

    job_output outputs[JOB_MAX_PORTS]; /* in the recipe's order */
    size_t output_count;
    const char *wanted[JOB_MAX_PORTS + 1]; /* their names, for a sink */
    bool only_lists, uses_cache;
    bool is_read; /* by a later job */
    uint64_t memory_held;
    bool has_origin; /* once it has read a model */
    double origin[3];
    spill spill; /* the files that a model is made of, old and new */

    /* Any thread may reach these, under `lock`. */
    surf_mutex lock;
    surf_arena shared;
    job_outcome outcome;
    stage staged;
    const char *twin; /* as a task's, among the names that were completed while it ran */
    bool names_used, out_of_memory;
};

/* job.c: binds keys and outputs, and has the mode check them. It reads no input. Close the job
 * whether or not this succeeds. */
surf_status job_open(job *job, batch *b, task *t, surf_error *err);
void job_close(job *job);
void job_add_warning(job *job, const char *message);
void job_add_fact(job *job, surf_fact fact);

/* task.c: adds an opened job to the plan. */
surf_status plan_task(job *job, surf_error *err);

/* inputs.c */
surf_status job_add_input(void *user, const surf_option *option, const char *top_key,
                          const doc_node *node, const job_input **field, surf_error *err);
/* The folder that a path is relative to: that of the file in which it is written. */
const char *job_folder_of(const job *job, surf_arena *arena, const doc_node *path);
/* Settles <stem>, <dir> and the inputs' paths, once all are added. */
surf_status job_resolve_inputs(job *job, surf_error *err);
surf_status job_read_inputs(job *job, surf_error *err);
/* source.c: finds an input's bytes: another job's result, a file, or a PAK's entry. */
surf_status job_fetch(job *job, job_input *input, surf_error *err);
/* Yields how the mode ended. A side file that is a Git LFS pointer is named as the cause of a
 * failure, and otherwise warned of. */
surf_status job_name_pointers(job *job, surf_status status, surf_error *err);
/* The PAK that a path leads into, or NULL. */
const char *source_pak_of(surf_arena *arena, const char *path);
/* From a file's first bytes, and failing that its name. */
job_file_kind source_kind(surf_bytes start, const char *path);

/* ports.c */
surf_status job_bind_outputs(job *job, surf_error *err);
/* Fills in `identity` and `home`, once the mode has dropped the outputs that do not apply. */
surf_status job_identify_outputs(job *job, surf_error *err);
job_output *job_find_output(const job *job, const char *port);
surf_status job_extend_output(job *job, job_output *output, unsigned placeholders, surf_error *err);
/* emit.c: stages a result whose digests and file are known, and records it. */
surf_status job_store(job *job, const job_output *output, job_result result,
                      const surf_image *image, surf_error *err);
/* encoding.c: refuses a one-off's `encode` if no output goes by it. A recipe's may be a preset's,
 * or wait for a variable to choose the ending. */
surf_status job_check_encoding(const job *job, surf_error *err);
/* Gives the encoders' remarks as warnings, once the mode has run. */
void job_warn_of_encodings(job *job);

/* origin.c. The first call settles the origin, and measures the keys that are positions from it. */
void job_set_origin(job *job, const double origin[3]);
/* A part of such a key, with all the digits that it was written with. */
double job_position_part(const job *job, const surf_option *option, const float *position,
                         uint32_t part);

/* cache.c */
surf_status job_cache_key(job *job, content_hash *key, surf_error *err);
/* On a hit, the job's outcome is complete. */
surf_status job_cache_replay(job *job, content_hash key, bool *hit, surf_error *err);
/* The first `own_warnings` came before the mode ran, and are not part of its outcome. */
void job_cache_store(job *job, content_hash key, size_t own_warnings);

#endif
