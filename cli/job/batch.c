#include "job/plan.h"

#include "base/maths.h"
#include "base/parallel.h"
#include "job/overrides.h"
#include "sys/guard.h"
#include "sys/host.h"
#include "sys/path.h"

#include <stdlib.h>

int exit_status_of(surf_status status) {
    return status == SURF_OK ? 0 : status == SURF_E_MEMORY || status == SURF_E_WRITE ? 3 : 2;
}

const surf_error *batch_keep_error(batch *b, const surf_error *err) {
    static const surf_error no_memory = {SURF_E_MEMORY, .message = "out of memory"};
    surf_mutex_lock(&b->lock);
    const surf_error *kept = surf_arena_copy(&b->arena, err, sizeof *err);
    surf_mutex_unlock(&b->lock);
    return kept ? kept : &no_memory;
}

static void on_warning(void *user, const char *message) {
    const batch_observer *observer = &((batch *)user)->request.observer;
    if (observer->on_warning) observer->on_warning(observer->user, message);
}

static surf_status make_context(batch *b, surf_error *err) {
    const char *simd = host_variable("SURFTOOL_SIMD");
    if (simd && bind_truth(simd) < 0)
        return surf_fail(err, SURF_E_ARGUMENT, "SURFTOOL_SIMD takes on or off, not `%s`", simd);
    surf_context_params params;
    surf_context_params_init(&params, sizeof params);
    params.threads = b->settings.threads ? b->settings.threads : host_cpus();
    params.plain_kernels = simd && !bind_truth(simd);
    params.on_warning = on_warning;
    params.user = b;
    return surf_context_create(&params, &b->ctx, err);
}

/* Flags that cannot go together. */
static const char *conflict_in(const batch_settings *s) {
    if (s->depfile_for && !s->depfile) return "--depfile-for needs --depfile FILE";
    if (s->only.count && s->depfile && !s->depfile_target)
        return "with --only, the depfile would lack the other jobs' inputs; leave out one, or give "
               "--depfile-target";
    if (s->join && (s->shard || s->only.count || s->depfile || s->watch || s->list_outputs))
        return "--join bakes nothing and takes all of the parts; leave out --shard, --only, "
               "--depfile, --watch and --list-outputs";
    return NULL;
}

static surf_status settle_settings(batch *b, surf_error *err) {
    batch_settings *s = &b->settings;
    if (conflict_in(s)) return surf_fail(err, SURF_E_ARGUMENT, "%s", conflict_in(s));
    if (b->request.keys) b->flag_keys = override_without(&b->arena, b->request.keys, "preset");
    SURF_TRY(plan_read_sets(b, err));
    if (s->depfile_target && !s->depfile)
        return surf_fail(err, SURF_E_ARGUMENT, "--depfile-target needs --depfile FILE");
    if (s->depfile_target) SURF_TRY(depfile_check_name(s->depfile_target, err));
    if (s->in_place && s->watch)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "--watch would bake again each time --in-place replaces an input; leave "
                         "out one");
    if (!s->cache) s->cache = host_variable("SURFTOOL_CACHE");
    if (s->cache_mib && !s->cache)
        return surf_fail(err, SURF_E_ARGUMENT, "--cache-size needs --cache DIR");
    if (b->request.sink || b->request.only_looks) s->cache = NULL;
    b->memory_budget = s->memory_mib ? (uint64_t)s->memory_mib << 20 : host_memory() / 2;
    return plan_read_shard(b, err);
}

surf_status batch_plan(const batch_request *request, batch **out, surf_error *err) {
    batch *b = *out = calloc(1, sizeof *b);
    if (!b) return surf_out_of_memory(err);
    guard_forget();
    b->request = *request;
    b->settings = *request->settings;
    surf_mutex_init(&b->lock);
    SURF_TRY(settle_settings(b, err));
    SURF_TRY(make_context(b, err));
    SURF_TRY(plan_discover(b, err));
    SURF_TRY(plan_check_sets(b, err));
    SURF_TRY(plan_drop_own_outputs(b, err));
    return plan_graph(b, err);
}

static void run_one(void *user, surf_chunk chunk) {
    (void)chunk;
    task_run_next(user);
}

/* A damaged file stops only a run that must keep some of its lines. */
static surf_status load_listings(batch *b, surf_error *err) {
    const batch_settings *s = &b->settings;
    if (b->request.sink || s->list_outputs || !(s->prune || s->only.count)) return SURF_OK;
    for (size_t i = 0; i < b->recipes.count; i++) {
        recipe *r = b->recipes.items[i];
        surf_status status = r->shown.left_out ? SURF_OK : listing_load(b, r, err);
        if (status == SURF_E_MEMORY || s->only.count) SURF_TRY(status);
        if (status != SURF_OK)
            surf_warn(b->ctx, "%s is damaged, so nothing is pruned by it", r->fnv_path);
    }
    return SURF_OK;
}

surf_status batch_run(batch *b, surf_error *err) {
    SURF_TRY(load_listings(b, err));
    if (b->settings.join)
        SURF_TRY(join_take_parts(b, err));
    else
        surf_parallel_tasks(b->ctx, b->order_count, run_one, b);
    surf_status status = batch_finish(b, err);
    for (size_t i = 0; i < b->recipes.count; i++) stage_discard(&b->recipes.items[i]->held);
    stage_tidy();
    batch_settle(b);
    return status;
}

void batch_destroy(batch *b) {
    if (!b) return;
    for (size_t i = 0; i < b->tasks.count; i++) task_release(b->tasks.items[i]);
    surf_context_destroy(b->ctx);
    path_index_free(&b->by_identity);
    path_index_free(&b->by_home);
    surf_table_free(&b->sources);
    surf_table_free(&b->claims);
    surf_table_free(&b->spellings);
    surf_table_free(&b->included);
    surf_table_free(&b->seen_paths);
    surf_table_free(&b->folders);
    free(b->seen.items);
    free(b->recipes.items);
    free(b->tasks.items);
    surf_arena_free(&b->arena);
    surf_mutex_destroy(&b->lock);
    free(b);
}

size_t batch_recipe_count(const batch *b) {
    return b->recipes.count;
}

const batch_recipe *batch_recipe_at(const batch *b, size_t index) {
    return &b->recipes.items[index]->shown;
}

size_t batch_job_count(const batch *b) {
    return b->tasks.count;
}

const batch_job *batch_job_at(const batch *b, size_t index) {
    return &b->tasks.items[index]->shown;
}

bool batch_needs_others(const batch *b, const batch_recipe *recipe) {
    return b->recipes.items[recipe->index]->needs_others;
}

int batch_exit_status(const batch *b) {
    int highest = 0;
    for (size_t i = 0; i < b->tasks.count; i++) {
        const batch_job *shown = &b->tasks.items[i]->shown;
        if (shown->in_shard && shown->error)
            highest = SURF_MAX(highest, exit_status_of(shown->error->status));
    }
    return highest;
}

const char *batch_full_name(surf_arena *arena, const batch_recipe *recipe, const char *name) {
    return path_join(arena, recipe->place, name);
}
