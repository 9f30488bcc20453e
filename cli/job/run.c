/* One job from start to end: wait, read, look in the cache, run, commit, record. */
#include "job/running.h"

#include "base/maths.h"
#include "base/parallel.h"
#include "codec/picture/picture.h"
#include "job/template.h"
#include "sys/host.h"

#include <stdlib.h>

/* For maps and models, whose needs go roughly with the size of the file. */
#define BYTES_PER_FILE_BYTE 32
/* Bounds the search for a job that is ready, and the results that are kept meanwhile. */
#define LOOK_AHEAD 256

static uint64_t expected_memory(const job *job) {
    const job_mode *mode = job->task->mode;
    uint64_t total = 0, largest = 0;
    for (size_t i = 0; i < job->named_count; i++) {
        surf_bytes bytes = job_bytes(job->inputs.items[i]);
        uint64_t texels = SURF_MIN(picture_texels(bytes), (uint64_t)SURF_MAX_SIDE * SURF_MAX_SIDE);
        total += texels ? 4 * texels : BYTES_PER_FILE_BYTE * (uint64_t)bytes.size;
        largest = SURF_MAX(largest, texels);
    }
    return total + (mode->memory ? mode->memory(job->bound.params) : JOB_BYTES_PER_TEXEL * largest);
}

/* A job that is over the budget by itself runs alone. */
static bool take_memory(void *user) {
    const job *job = user;
    batch *b = job->batch;
    if (b->memory_used && b->memory_used + job->memory_held > b->memory_budget) return false;
    b->memory_used += job->memory_held;
    return true;
}

static surf_status compute(job *job, surf_error *err) {
    job->memory_held = expected_memory(job);
    surf_parallel_wait(&job->ctx, take_memory, job);
    SURF_TRY(job_name_pointers(job, job->task->mode->run(job, job->bound.params, err), err));
    job_warn_of_encodings(job);
    return job->out_of_memory || job->arena.failed ? surf_out_of_memory(err) : SURF_OK;
}

static surf_status bake(job *job, surf_error *err) {
    job->uses_cache = job->batch->settings.cache;
    SURF_TRY(job_read_inputs(job, err));
    if (!job->uses_cache) return compute(job, err);
    content_hash key;
    size_t own_warnings = job->outcome.warnings.count;
    SURF_TRY(job_cache_key(job, &key, err));
    SURF_TRY(job_cache_replay(job, key, &job->task->shown.cached, err));
    if (job->task->shown.cached) return job->out_of_memory ? surf_out_of_memory(err) : SURF_OK;
    SURF_TRY(compute(job, err));
    job_cache_store(job, key, own_warnings);
    return SURF_OK;
}

/* A job that reads another's result cannot count its pictures before that exists, so its names are
 * listed as they are written in the recipe. */
static surf_status list(job *job, surf_error *err) {
    unsigned open = 0;
    for (size_t i = 0; i < job->output_count; i++) {
        const job_output *output = &job->outputs[i];
        open |=
            output->is_default ? output->port->placeholders : template_placeholders(output->name);
    }
    job->only_lists = true;
    if (open && !job->task->need_count) {
        SURF_TRY(job_read_inputs(job, err));
        SURF_TRY(compute(job, err));
    }
    for (size_t i = 0; i < job->output_count; i++) {
        const job_output *output = &job->outputs[i];
        for (size_t n = 0; n < (output->places ? output->place_count : 1); n++) {
            surf_place place = output->places ? output->places[n] : SURF_ONLY;
            job_result result = {.name = job->task->need_count
                                             ? template_show(&job->arena, output->name)
                                             : template_fill(&job->arena, output->name, place)};
            if (!SURF_PUSH(job->outcome.results, result)) return surf_out_of_memory(err);
        }
    }
    return job->arena.failed ? surf_out_of_memory(err) : SURF_OK;
}

static bool comes_before(surf_place a, surf_place b) {
    for (int n = 0; n < NUMBER_PLACEHOLDERS; n++)
        if (place_value(a, n) != place_value(b, n)) return place_value(a, n) < place_value(b, n);
    return a.name && b.name && strcmp(a.name, b.name) < 0;
}

static const job_result *first_result(const job *job) {
    const job_result *first = NULL;
    for (size_t i = 0; i < job->outcome.results.count; i++) {
        const job_result *result = &job->outcome.results.items[i];
        if (job->task->mode->outputs + result->port == job->outputs[0].port && !result->beside &&
            (!first || comes_before(result->place, first->place)))
            first = result;
    }
    return first;
}

static void add_line(batch_job *shown, surf_arena *arena, const char *name, const char *mark,
                     uint64_t digest) {
    bool is_own = !*mark && strcmp(name, shown->name) == 0;
    shown->lines[shown->line_count++] =
        (fnv_line){is_own ? shown->name : surf_arena_printf(arena, "%s%s", name, mark), digest, 0};
}

static void keep_lines(const job *job, surf_arena *arena, batch_job *shown) {
    const job_outcome *outcome = &job->outcome;
    size_t count = outcome->results.count + outcome->has_state;
    for (size_t i = 0; i < outcome->results.count; i++) count += outcome->results.items[i].indexed;
    shown->lines = SURF_NEW(arena, fnv_line, count);
    if (!shown->lines) return;
    for (size_t i = 0; i < outcome->results.count; i++) {
        const job_result *result = &outcome->results.items[i];
        add_line(shown, arena, result->name, result->content ? FNV_CONTENT : "", result->digest);
        shown->lines[shown->line_count - 1].psnr = result->psnr;
        if (result->indexed)
            add_line(shown, arena, result->name, FNV_INDICES, result->index_digest);
    }
    const job_result *first = outcome->has_state && !job->only_lists ? first_result(job) : NULL;
    if (first) add_line(shown, arena, first->name, FNV_STATE, outcome->state);
    if (!arena->failed) fnv_sort(shown->lines, shown->line_count);
}

static const char *keep_text(surf_arena *arena, const char *text) {
    return surf_arena_copy(arena, text, strlen(text));
}

void task_keep_remarks(batch *b, task *t, const batch_job *from) {
    surf_arena *arena = &b->arena;
    /* Facts would be most of what a large batch holds, and only these reports show them. */
    size_t fact_count = b->settings.json || b->request.only_looks ? from->fact_count : 0;
    const char **warnings = SURF_NEW(arena, const char *, from->warning_count);
    surf_fact *facts = SURF_NEW(arena, surf_fact, fact_count);
    for (size_t i = 0; !arena->failed && i < from->warning_count; i++)
        warnings[i] = keep_text(arena, from->warnings[i]);
    for (size_t i = 0; !arena->failed && i < fact_count; i++) {
        facts[i] = from->facts[i];
        facts[i].name = keep_text(arena, facts[i].name);
        facts[i].text = keep_text(arena, facts[i].text);
    }
    if (arena->failed) return;
    t->shown.warnings = warnings;
    t->shown.warning_count = from->warning_count;
    t->shown.facts = facts;
    t->shown.fact_count = fact_count;
}

typedef struct replacing {
    batch *batch;
    recipe *recipe;
} replacing;

static bool was_made_before(void *user, const char *path) {
    const replacing *by = user;
    const char *out = by->recipe->shown.out;
    size_t length = strcmp(out, ".") == 0 ? 0 : strlen(out);
    listing_load(by->batch, by->recipe, NULL);
    if (length && (strncmp(path, out, length) != 0 || path[length++] != '/')) return false;
    surf_arena scratch = {0};
    const char *content = surf_arena_printf(&scratch, "%s" FNV_CONTENT, path + length);
    bool is_listed = fnv_find(by->recipe->last, path + length) ||
                     (content && fnv_find(by->recipe->last, content));
    surf_arena_free(&scratch);
    return is_listed;
}

/* The textures of a model are not known until its job runs. While such a job is yet to end, a file
 * that this recipe did not make may be one of them, and the guard must get the chance to say so. */
static bool must_wait(job *job) {
    return job->batch->side_readers > job->task->may_read_sides &&
           stage_replaces(&job->staged, was_made_before,
                          &(replacing){job->batch, job->task->recipe});
}

static void warn_of_twin(job *job) {
    const char *twin = job->task->twin ? job->task->twin : job->twin;
    if (twin)
        surf_warn(&job->ctx,
                  "an output differs from %s only in letter case, so on Windows and macOS they are "
                  "one file; rename one",
                  plan_shown_path(&job->arena, twin));
}

/* Everything that can fail comes before the renames. */
static surf_status conclude(job *job, surf_status status, surf_error *err) {
    batch *b = job->batch;
    task *t = job->task;
    warn_of_twin(job);
    if (status == SURF_OK && b->settings.strict && job->outcome.warnings.count)
        status = surf_fail(err, SURF_E_ARGUMENT,
                           "the job has a warning, and --strict is set; mend its cause");
    surf_mutex_lock(&b->lock);
    task_keep_remarks(b, t,
                      &(batch_job){.warnings = job->outcome.warnings.items,
                                   .warning_count = job->outcome.warnings.count,
                                   .facts = job->outcome.facts.items,
                                   .fact_count = job->outcome.facts.count});
    if (status == SURF_OK) keep_lines(job, &b->arena, &t->shown);
    if (status == SURF_OK && b->arena.failed) status = surf_out_of_memory(err);
    if (status == SURF_OK && t->recipe->together) stage_move(&t->recipe->held, &job->staged);
    if (status == SURF_OK && must_wait(job)) stage_move(&t->held, &job->staged);
    surf_mutex_unlock(&b->lock);
    return status == SURF_OK ? stage_commit(&job->staged, err) : status;
}

void task_release(task *t) {
    while (t->kept) {
        kept_file *kept = t->kept;
        t->kept = kept->next;
        free(kept);
    }
}

typedef struct turn {
    batch *batch;
    task *task;
    bool is_read;
    uint64_t memory_held;
} turn;

static bool is_ready(task *t) {
    while (t->needs_done < t->need_count && t->needs[t->needs_done]->done) t->needs_done++;
    return t->needs_done == t->need_count;
}

/* A job that must wait lets later ones go first, so that chains run side by side. */
static bool take_task(void *user) {
    turn *now = user;
    batch *b = now->batch;
    task **waiting = b->order + b->started;
    for (size_t i = 0; i < SURF_MIN(b->order_count - b->started, LOOK_AHEAD); i++) {
        if (!is_ready(waiting[i])) continue;
        now->task = waiting[i];
        now->is_read = now->task->readers;
        memmove(waiting + 1, waiting, i * sizeof(task *));
        b->order[b->started++] = now->task;
        return true;
    }
    return false;
}

static void end_turn(void *user) {
    const turn *now = user;
    now->task->done = true;
    now->batch->memory_used -= now->memory_held;
    if (now->batch->settings.watch) return; /* the next bake may read the same results */
    for (size_t i = 0; i < now->task->need_count; i++)
        if (!--now->task->needs[i]->readers) task_release(now->task->needs[i]);
}

static surf_status run_job(turn *now, surf_error *err) {
    job job;
    surf_status status = job_open(&job, now->batch, now->task, err);
    job.is_read = now->is_read;
    if (status == SURF_OK)
        status = now->batch->settings.list_outputs ? list(&job, err) : bake(&job, err);
    status = conclude(&job, status, err);
    if (status != SURF_OK && !err->file[0]) {
        bind_locate(job.recipe_path, now->task->keys, err);
        bool names_no_file = !job.recipe_path || now->task->shown.match;
        if (names_no_file && job.main_input && job.main_input->path && status != SURF_E_MEMORY &&
            !strstr(err->message, job.main_input->path))
            surf_error_prefix(err, "%s", job.main_input->path);
    }
    if (status != SURF_OK) task_name_match(now->task, err);
    now->memory_held = job.memory_held;
    job_close(&job);
    return status;
}

static surf_status check_needs(const task *t, surf_error *err) {
    for (size_t i = 0; i < t->need_count; i++)
        if (t->needs[i]->shown.error)
            return REFUSE_NODE(t->recipe->shown.path, t->keys, err,
                               "`%s` was not run, because it needs `%s`, which failed",
                               t->shown.name, t->needs[i]->shown.name);
    return SURF_OK;
}

void task_run_next(batch *b) {
    turn now = {.batch = b};
    surf_parallel_wait(b->ctx, take_task, &now);
    task *t = now.task;
    if (!b->stopping && !t->shown.error && !t->is_reused) {
        surf_error err = {0};
        double start = host_seconds();
        surf_status status = check_needs(t, &err);
        t->shown.ran = status == SURF_OK;
        if (status == SURF_OK) status = run_job(&now, &err);
        t->shown.seconds = host_seconds() - start;
        if (status != SURF_OK) {
            err.status = status;
            t->shown.error = batch_keep_error(b, &err);
            t->shown.line_count = 0;
            if (!b->settings.keep_going) b->stopping = true;
        }
    }
    b->side_readers -= t->may_read_sides;
    const batch_observer *observer = &b->request.observer;
    double share = (double)++b->ended / (double)b->order_count;
    if (observer->on_job_end) observer->on_job_end(observer->user, &t->shown);
    if (observer->on_progress) observer->on_progress(observer->user, &t->shown, NULL, share);
    surf_parallel_signal(b->ctx, end_turn, &now);
}
