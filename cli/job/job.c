/* A job's lifetime, and what it is told of its keys. */
#include "job/running.h"

#include <stdlib.h>

void job_add_warning(job *job, const char *message) {
    surf_mutex_lock(&job->lock);
    const char *kept = surf_arena_copy(&job->shared, message, strlen(message));
    if (!kept || !SURF_PUSH(job->outcome.warnings, kept)) job->out_of_memory = true;
    surf_mutex_unlock(&job->lock);
}

static void on_warning(void *user, const char *message) {
    job_add_warning(user, message);
}

static void on_progress(void *user, const char *activity, size_t done, size_t total) {
    const job *job = user;
    const batch *b = job->batch;
    double share = ((double)b->ended + (double)done / (double)total) / (double)b->order_count;
    b->request.observer.on_progress(b->request.observer.user, &job->task->shown, activity, share);
}

surf_status job_open(job *job, batch *b, task *t, surf_error *err) {
    *job =
        (struct job){.batch = b, .task = t, .recipe_path = t->recipe->shown.path, .ctx = *b->ctx};
    surf_mutex_init(&job->lock);
    job->ctx.on_warning = on_warning;
    job->ctx.on_progress = b->request.observer.on_progress ? on_progress : NULL;
    job->ctx.user = job;
    job->bound = (binding){.operation = t->shown.operation,
                           .mode = t->mode,
                           .recipe_path = job->recipe_path,
                           .arena = &job->arena,
                           .make_input = job_add_input,
                           .user = job};
    SURF_TRY(bind_keys(&job->bound, t->keys, err));
    SURF_TRY(job_resolve_inputs(job, err));
    SURF_TRY(job_bind_outputs(job, err));
    surf_status status = t->mode->check ? t->mode->check(job, job->bound.params, err) : SURF_OK;
    if (status != SURF_OK && !err->file[0]) bind_locate(job->recipe_path, t->keys, err);
    if (status == SURF_OK) status = job_check_encoding(job, err);
    return status == SURF_OK ? job_identify_outputs(job, err) : status;
}

void job_close(job *job) {
    for (const deferred *d = job->deferred; d; d = d->earlier) d->destroy(d->object);
    stage_discard(&job->staged);
    outcome_free(&job->outcome);
    free(job->bound.fields.items);
    free(job->inputs.items);
    surf_table_free(&job->files);
    spill_free(&job->spill);
    surf_arena_free(&job->shared);
    surf_arena_free(&job->arena);
    surf_mutex_destroy(&job->lock);
}

surf_context *job_context(job *job) {
    return &job->ctx;
}

surf_arena *job_arena(job *job) {
    return &job->arena;
}

surf_status job_defer(job *job, void (*destroy)(void *object), void *object, surf_error *err) {
    surf_mutex_lock(&job->lock);
    deferred *d = SURF_NEW(&job->shared, deferred, 1);
    if (d) {
        *d = (deferred){job->deferred, destroy, object};
        job->deferred = d;
    }
    surf_mutex_unlock(&job->lock);
    if (d) return SURF_OK;
    destroy(object);
    return surf_out_of_memory(err);
}

static void destroy_image(void *image) {
    surf_image_destroy(image);
}

surf_status job_keep_image(job *job, surf_image *image, surf_error *err) {
    return job_defer(job, destroy_image, image, err);
}

bool job_given(const job *job, const void *field, size_t size) {
    return bind_node_of(&job->bound, field, size, false);
}

void job_locate(const job *job, const void *field, size_t size, surf_error *err) {
    const doc_node *node = bind_node_of(&job->bound, field, size, true);
    bind_locate(job->recipe_path, node ? node : job->task->keys, err);
}

void job_locate_key(const job *job, const char *key, surf_error *err) {
    const doc_node *node = doc_get(job->task->keys, key);
    bind_locate(job->recipe_path, node ? node : job->task->keys, err);
}

surf_status job_status_at(const job *job, const void *field, size_t size, surf_status status,
                          surf_error *err) {
    if (status != SURF_OK && err && !err->file[0]) job_locate(job, field, size, err);
    return status;
}

void job_add_fact(job *job, surf_fact fact) {
    surf_mutex_lock(&job->lock);
    fact.name = surf_arena_copy(&job->shared, fact.name, strlen(fact.name));
    fact.text = surf_arena_copy(&job->shared, fact.text, strlen(fact.text));
    if (job->shared.failed || !SURF_PUSH(job->outcome.facts, fact)) job->out_of_memory = true;
    surf_mutex_unlock(&job->lock);
}

void job_fact_int(job *job, const char *name, int64_t value) {
    job_add_fact(job, (surf_fact){name, "", SURF_FACT_INT, .whole = value});
}

void job_fact_real(job *job, const char *name, double value) {
    job_add_fact(job, (surf_fact){name, "", SURF_FACT_REAL, .real = value});
}

void job_fact_text(job *job, const char *name, const char *value) {
    job_add_fact(job, (surf_fact){name, value, .type = SURF_FACT_TEXT});
}
