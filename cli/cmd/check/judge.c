/* Gives a verdict on each digest line, and on each job and .fnv that failed. */
#include "base/text.h"
#include "cmd/check/check.h"

#include <inttypes.h>
#include <stdlib.h>

static void add(check *c, const batch_recipe *recipe, verdict v) {
    v.suite = recipe->path;
    if (!SURF_PUSH(c->verdicts, v)) c->arena->failed = true;
}

static void add_difference(check *c, const batch_recipe *recipe, const char *name,
                           const char *message) {
    add(c, recipe,
        (verdict){VERDICT_DIFFERENT, .name = name, .message = message, .severity = VERDICT_WHOLLY});
}

static void add_error(check *c, const batch_recipe *recipe, const char *name, const surf_error *e) {
    const char *message = verdict_error_text(c->arena, e);
    add(c, recipe, (verdict){VERDICT_ERROR, .name = name, .message = message});
}

static void judge_line(check *c, const batch_job *made_by, const fnv_line *line) {
    const golden *g = &c->goldens[made_by->recipe->index];
    const fnv_line *expected = golden_find(g->lines, g->line_count, line->name);
    const verdict *begun = surf_table_get(&g->mismatches, line->name);
    verdict v = begun ? *begun : (verdict){.name = line->name, .severity = VERDICT_WHOLLY};
    v.seconds = made_by->seconds / (double)made_by->line_count;
    v.kind = expected && expected->digest == line->digest ? VERDICT_SAME : VERDICT_DIFFERENT;
    if (!expected)
        v.message = surf_arena_printf(c->arena, "this is new: %s has no line for it", g->path);
    else if (v.kind == VERDICT_DIFFERENT && !begun)
        v.message = surf_arena_printf(c->arena, "%s: the digest is %016" PRIx64 ", not %016" PRIx64,
                                      surf_ends_with(line->name, FNV_STATE)
                                          ? "the simulation's state differs"
                                          : "the palette indices differ",
                                      line->digest, expected->digest);
    add(c, made_by->recipe, v);
}

/* What belongs to no job is the first part's to report, so that the parts together are the whole.
 */
static bool is_first_part(const check *c) {
    const char *shard = c->settings->batch.shard;
    return !shard || strtoul(shard, NULL, 10) == 1;
}

static void judge_unmade(check *c, const batch_recipe *recipe, const golden *g) {
    for (size_t i = 0; i < g->line_count; i++) {
        const char *name = g->lines[i].name;
        if (golden_find(recipe->lines, recipe->line_count, name)) continue;
        const batch_job *writer = batch_writer_of(c->batch, recipe, name);
        bool ours = writer && writer->recipe == recipe ? writer->in_shard : is_first_part(c);
        if (ours)
            add_difference(c, recipe, name,
                           surf_arena_printf(c->arena,
                                             "this is no longer made, but %s has a line for it",
                                             g->path));
    }
}

/* The recipe's jobs are those from `first` to `end`. */
static void judge_recipe(check *c, const batch_recipe *recipe, size_t first, size_t end) {
    const golden *g = &c->goldens[recipe->index];
    bool any_made = false;
    for (size_t i = first; i < end; i++) {
        const batch_job *each = batch_job_at(c->batch, i);
        if (each->error) add_error(c, recipe, each->name, each->error);
        if (each->error || !each->ran) continue;
        any_made = true;
        for (size_t k = 0; g->line_count && k < each->line_count; k++)
            judge_line(c, each, &each->lines[k]);
    }
    if (g->error)
        add_error(c, recipe, g->path, g->error);
    else if (g->line_count == 0 && any_made)
        add_difference(c, recipe, g->path,
                       g->present ? "the golden digests are empty"
                                  : "the golden digests are missing");
    else if (recipe->complete)
        judge_unmade(c, recipe, g);
}

surf_status check_judge(check *c, surf_error *err) {
    size_t count = batch_job_count(c->batch);
    for (size_t first = 0, end = 0; first < count; first = end) {
        const batch_recipe *recipe = batch_job_at(c->batch, first)->recipe;
        while (end < count && batch_job_at(c->batch, end)->recipe == recipe) end++;
        judge_recipe(c, recipe, first, end);
    }
    return c->arena->failed ? surf_out_of_memory(err) : SURF_OK;
}
