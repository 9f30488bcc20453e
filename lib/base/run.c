#include "base/run.h"

#include "base/options.h"
#include "base/parallel.h"

#include <string.h>

typedef struct surf_deferred {
    struct surf_deferred *earlier;
    void (*destroy)(void *object);
    void *object;
} surf_deferred;

static const surf_option sink_options[] = {{SURF_TAG(surf_sink)}, {0}};

void surf_sink_init(surf_sink *sink, size_t size) {
    SURF_PARAMS_INIT(sink_options, surf_sink, sink, size);
}

surf_status surf_run_begin(surf_run *run, surf_context *ctx, const surf_sink *sink,
                           surf_error *err) {
    *run = (surf_run){.ctx = ctx};
    if (!ctx) return surf_fail(err, SURF_E_ARGUMENT, "there is no context; create one first");
    SURF_TRY(surf_params_adopt(sink_options, sink, &run->sink, sizeof run->sink, err));
    if (!run->sink.input_name) run->sink.input_name = "the input";
    return SURF_OK;
}

surf_status surf_run_end(surf_run *run, surf_status status) {
    for (const surf_deferred *d = run->deferred; d; d = d->earlier) d->destroy(d->object);
    run->deferred = NULL;
    surf_arena_free(&run->arena);
    return status;
}

surf_status surf_defer(surf_run *run, void (*destroy)(void *object), void *object,
                       surf_error *err) {
    surf_deferred *d = SURF_NEW(&run->arena, surf_deferred, 1);
    if (!d) {
        destroy(object);
        return surf_out_of_memory(err);
    }
    *d = (surf_deferred){run->deferred, destroy, object};
    run->deferred = d;
    return SURF_OK;
}

bool surf_wants(const surf_run *run, const char *output) {
    for (const char *const *name = run->sink.wanted; name && *name; name++)
        if (strcmp(*name, output) == 0) return true;
    return false;
}

surf_status surf_expect(const surf_run *run, const char *output, const surf_place *places,
                        size_t count, surf_error *err) {
    if (!run->sink.expect || !surf_wants(run, output)) return SURF_OK;
    return run->sink.expect(run->sink.user, output, places, count, err);
}

surf_status surf_emit(const surf_run *run, const char *output, surf_place place,
                      const surf_image *image, surf_error *err) {
    if (!run->sink.picture || !surf_wants(run, output)) return SURF_OK;
    return run->sink.picture(run->sink.user, output, &place, image, err);
}

typedef struct result_list {
    const surf_run *run;
    const surf_result *results;
} result_list;

static surf_status emit_one(void *user, surf_chunk chunk, surf_error *err) {
    const result_list *list = user;
    const surf_result *r = &list->results[chunk.index];
    return r->image ? surf_emit(list->run, r->output, r->place, r->image, err) : SURF_OK;
}

surf_status surf_emit_all(const surf_run *run, const surf_result *results, size_t count,
                          surf_error *err) {
    return surf_parallel_try(run->ctx, NULL, count, 1, emit_one, &(result_list){run, results}, err);
}

surf_status surf_emit_model(const surf_run *run, const surf_model *model, surf_error *err) {
    return run->sink.model ? run->sink.model(run->sink.user, model, err) : SURF_OK;
}

surf_status surf_link(const surf_run *run, const char *output, surf_place place, const char **name,
                      surf_error *err) {
    *name = output;
    return run->sink.link ? run->sink.link(run->sink.user, output, &place, name, err) : SURF_OK;
}

static void report(const surf_run *run, surf_fact fact) {
    if (run->sink.fact) run->sink.fact(run->sink.user, &fact);
}

void surf_fact_int(const surf_run *run, const char *name, int64_t value) {
    report(run, (surf_fact){name, "", SURF_FACT_INT, .whole = value});
}

void surf_fact_real(const surf_run *run, const char *name, double value) {
    report(run, (surf_fact){name, "", SURF_FACT_REAL, .real = value});
}

void surf_fact_text(const surf_run *run, const char *name, const char *value) {
    report(run, (surf_fact){name, value, .type = SURF_FACT_TEXT});
}

void surf_fact_list(const surf_run *run, const char *name) {
    report(run, (surf_fact){name, "", .type = SURF_FACT_NONE});
}
