/* One call of an operation that has a sink: what it is asked for, where its results go, and the
 * memory that lasts until it returns. */
#ifndef SURF_BASE_RUN_H
#define SURF_BASE_RUN_H

#include "base/context.h"
#include "base/memory.h"

#define SURF_ONLY ((surf_place){0})

/* Belongs to the calling thread, but any may emit. */
typedef struct surf_run {
    surf_context *ctx;
    surf_sink sink;
    surf_arena arena;
    struct surf_deferred *deferred;
} surf_run;

/* A NULL sink wants nothing. Nothing is held until the arena is used or something is deferred. */
surf_status surf_run_begin(surf_run *run, surf_context *ctx, const surf_sink *sink,
                           surf_error *err);
/* Frees what the run holds, and yields `status`. */
surf_status surf_run_end(surf_run *run, surf_status status);
/* Calls destroy(object) when the run ends, last in first out, or at once if this fails. */
surf_status surf_defer(surf_run *run, void (*destroy)(void *object), void *object, surf_error *err);

bool surf_wants(const surf_run *run, const char *output);
/* These do nothing for an output that is not wanted. */
surf_status surf_expect(const surf_run *run, const char *output, const surf_place *places,
                        size_t count, surf_error *err);
surf_status surf_emit(const surf_run *run, const char *output, surf_place place,
                      const surf_image *image, surf_error *err);
typedef struct surf_result {
    const char *output;
    surf_place place;
    const surf_image *image; /* NULL ones are passed over */
} surf_result;
/* Several at once, in parallel. */
surf_status surf_emit_all(const surf_run *run, const surf_result *results, size_t count,
                          surf_error *err);
surf_status surf_emit_model(const surf_run *run, const surf_model *model, surf_error *err);
/* The output's own name where the sink has no other for the picture. */
surf_status surf_link(const surf_run *run, const char *output, surf_place place, const char **name,
                      surf_error *err);

/* Starts a list, so that it is there even if nothing is added. */
void surf_fact_list(const surf_run *run, const char *name);
void surf_fact_int(const surf_run *run, const char *name, int64_t value);
void surf_fact_real(const surf_run *run, const char *name, double value);
void surf_fact_text(const surf_run *run, const char *name, const char *value);

#endif
