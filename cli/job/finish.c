/* After the last job: recipes that go together, the depfile, and last of all the .fnv files. */
#include "job/plan.h"

#include "job/cache_store.h"
#include "sys/path.h"

/* A recipe's jobs follow each other in the batch. */
typedef struct task_span {
    task **first, **end;
} task_span;

static void withdraw(batch *b, recipe *r, task_span span, const char *because) {
    surf_error err;
    surf_error_set(&err, SURF_E_ARGUMENT, 0, 0, "not written, because %s", because);
    r->shown.complete = false;
    stage_discard(&r->held);
    for (task **t = span.first; t < span.end; t++) {
        if (!(*t)->shown.ran || (*t)->shown.error) continue;
        (*t)->shown.error = batch_keep_error(b, &err);
        (*t)->shown.line_count = 0;
    }
}

static surf_status gather_lines(batch *b, batch_recipe *r, task_span span, surf_error *err) {
    size_t count = 0;
    for (task **t = span.first; t < span.end; t++) count += (*t)->shown.line_count;
    r->lines = SURF_NEW(&b->arena, fnv_line, count);
    if (!r->lines) return surf_out_of_memory(err);
    for (task **t = span.first; t < span.end; t++)
        for (size_t i = 0; i < (*t)->shown.line_count; i++)
            r->lines[r->line_count++] = (*t)->shown.lines[i];
    fnv_sort(r->lines, r->line_count);
    return SURF_OK;
}

static void commit_held(batch *b, task *t) {
    surf_error err = {0};
    if (stage_commit(&t->held, &err) == SURF_OK) return;
    task_name_match(t, &err);
    t->shown.error = batch_keep_error(b, &err);
    t->shown.line_count = 0;
    batch_job news = t->shown;
    news.warning_count = 0; /* they have been told */
    const batch_observer *observer = &b->request.observer;
    if (observer->on_job_end) observer->on_job_end(observer->user, &news);
}

static surf_status close_recipe(batch *b, recipe *r, task_span span, surf_error *err) {
    r->shown.complete = !r->shown.left_out;
    for (task **t = span.first; t < span.end; t++) commit_held(b, *t);
    for (task **t = span.first; t < span.end; t++)
        if ((*t)->shown.in_shard && (!(*t)->shown.ran || (*t)->shown.error))
            r->shown.complete = false;
    if (r->together && !r->shown.complete)
        withdraw(b, r, span, "the recipe has `together` and not all of its jobs succeeded");
    surf_status status = stage_commit(&r->held, err);
    if (status == SURF_OK) return gather_lines(b, &r->shown, span, err);
    withdraw(b, r, span, "the recipe's files could not all be put in place");
    return status;
}

static surf_status write_fnv(batch *b, const recipe *r, surf_error *err) {
    surf_buffer text = {0};
    stage staged = {0};
    fnv_list next;
    /* Pruning comes first, so that the old lines last until their files have gone. */
    if (b->settings.prune) SURF_TRY(listing_prune(b, r, err));
    SURF_TRY(batch_next_lines(b, &r->shown, r->last, &b->arena, &next, err));
    fnv_encode(next.lines, next.count, &text);
    surf_status status = text.failed ? surf_out_of_memory(err)
                                     : stage_write(&staged, r->fnv_path, surf_buffer_bytes(&text),
                                                   b->settings.keep_unchanged, err);
    if (status == SURF_OK) status = stage_commit(&staged, err);
    stage_discard(&staged);
    surf_buffer_free(&text);
    return status;
}

static const char *default_target(batch *b) {
    const recipe *r = b->recipes.items[0];
    if (r->fnv_path) return r->fnv_path;
    return r->shown.line_count ? path_join(&b->arena, r->shown.out, r->shown.lines[0].name) : ".";
}

static surf_status write_own_files(batch *b, surf_error *err) {
    const batch_settings *s = &b->settings;
    /* A one-off that falls in another shard has made nothing for a depfile to be about. */
    bool has_target = s->depfile_target || b->recipes.items[0]->fnv_path || b->order_count;
    bool has_depfile = s->depfile && has_target && !batch_exit_status(b);
    if (has_depfile)
        SURF_TRY(depfile_write(b, s->depfile_target ? s->depfile_target : default_target(b), err));
    for (size_t i = 0; i < b->recipes.count; i++)
        if (b->recipes.items[i]->fnv_path && b->recipes.items[i]->shown.complete)
            SURF_TRY(write_fnv(b, b->recipes.items[i], err));
    /* A rename leaves a folder newer than the file, and the depfile may list that folder. */
    if (has_depfile && !s->keep_unchanged) file_touch(default_target(b));
    if (!batch_exit_status(b)) join_remove_parts(b);
    return SURF_OK;
}

void batch_backdate(batch *b) {
    for (size_t i = 0; i < b->tasks.count; i++) {
        const batch_job *job = &b->tasks.items[i]->shown;
        for (size_t n = 0; n < job->line_count; n++) {
            const char *name = job->lines[n].name;
            name = surf_arena_copy(&b->arena, name, fnv_file_length(name));
            if (name) file_backdate(path_join(&b->arena, job->recipe->out, name));
        }
    }
    for (size_t i = 0; i < b->recipes.count; i++)
        if (b->recipes.items[i]->fnv_path) file_backdate(b->recipes.items[i]->fnv_path);
}

surf_status batch_finish(batch *b, surf_error *err) {
    if (b->cache_added) {
        uint64_t mib = b->settings.cache_mib ? b->settings.cache_mib : CACHE_DEFAULT_MIB;
        cache_trim(b->settings.cache, b->cache_added, mib << 20);
    }
    task_span span = {b->tasks.items, b->tasks.items};
    surf_status status = SURF_OK;
    for (size_t i = 0; i < b->recipes.count; i++) {
        recipe *r = b->recipes.items[i];
        span.first = span.end;
        while (span.end < b->tasks.items + b->tasks.count && (*span.end)->recipe == r) span.end++;
        surf_status closed = close_recipe(b, r, span, status == SURF_OK ? err : NULL);
        if (status == SURF_OK) status = closed;
    }
    SURF_TRY(status);
    return b->request.sink || b->settings.list_outputs ? SURF_OK : write_own_files(b, err);
}
