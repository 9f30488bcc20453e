/* --only: the jobs that fit, and those that they need. */
#include "job/plan.h"

#include "job/pattern.h"
#include "job/template.h"
#include "sys/path.h"

/* Names are as the digest lines print them. `wall_2.png` picks the job of `wall_<variant>.png`. */
static bool job_fits(const task *t, const char *pattern, surf_arena *scratch) {
    const batch_recipe *r = &t->recipe->shown;
    if (pattern_fits(pattern, t->shown.name)) return true;
    for (size_t i = 0; i < t->output_count; i++) {
        const char *name = batch_full_name(scratch, r, t->outputs[i].name);
        if (pattern_fits(pattern, template_show(scratch, name)) ||
            pattern_fits(pattern, template_fill(scratch, name, SURF_ONLY)))
            return true;
    }
    return false;
}

/* The job that writes the file of just this name, which may have a number or lie beside a model. */
static bool choose_writers(batch *b, const char *name, bool *chosen) {
    bool any = false;
    for (size_t i = 0; i < b->recipes.count; i++) {
        const batch_recipe *r = &b->recipes.items[i]->shown;
        size_t length = strcmp(r->place, ".") == 0 ? 0 : strlen(r->place);
        if (length && !(strncmp(name, r->place, length) == 0 && name[length++] == '/')) continue;
        const task *writer = (const task *)batch_writer_of(b, r, name + length);
        if (writer) any = chosen[writer->index] = true;
    }
    return any;
}

static surf_status choose_fitting(batch *b, const char *pattern, bool *chosen, surf_error *err) {
    bool any = choose_writers(b, pattern, chosen);
    for (size_t i = 0; i < b->tasks.count; i++) {
        const task *t = b->tasks.items[i];
        surf_arena scratch = {0};
        /* A recipe that could not be read may hold the job that was meant. */
        if (t->shown.error || job_fits(t, pattern, &scratch)) any = chosen[i] = true;
        bool failed = scratch.failed;
        surf_arena_free(&scratch);
        if (failed) return surf_out_of_memory(err);
    }
    if (any) return SURF_OK;
    return surf_fail(err, SURF_E_ARGUMENT,
                     "no job's name or output fits --only %s; --list-outputs shows them, and `**/` "
                     "reaches into folders",
                     pattern);
}

surf_status plan_choose_only(batch *b, surf_error *err) {
    flag_list only = b->settings.only;
    if (!only.count) return SURF_OK;
    bool *chosen = SURF_NEW(&b->arena, bool, b->tasks.count);
    const task **open = SURF_NEW(&b->arena, const task *, b->tasks.count);
    if (b->arena.failed) return surf_out_of_memory(err);
    for (size_t i = 0; i < only.count; i++) SURF_TRY(choose_fitting(b, only.items[i], chosen, err));
    size_t count = 0;
    for (size_t i = 0; i < b->tasks.count; i++)
        if (chosen[i]) open[count++] = b->tasks.items[i];
    while (count) {
        const task *t = open[--count];
        for (size_t i = 0; i < t->need_count; i++) {
            if (!chosen[t->needs[i]->index]) open[count++] = t->needs[i];
            chosen[t->needs[i]->index] = true;
        }
    }
    for (size_t i = 0; i < b->recipes.count; i++) b->recipes.items[i]->shown.left_out = true;
    for (size_t i = 0; i < b->tasks.count; i++) {
        task *t = b->tasks.items[i];
        t->shown.in_shard &= chosen[i];
        t->recipe->shown.left_out &= !chosen[i];
    }
    return SURF_OK;
}
