/* Gives a verdict on each digest line, and on each job and .fnv that failed. */
#include "base/text.h"
#include "cmd/check/check.h"

#include <inttypes.h>
#include <stdlib.h>

static void put_flag(surf_buffer *out, const char *flag, const char *value) {
    surf_put_format(out, " --%s", flag);
    verdict_put_word(out, value);
}

const char *check_accepting_command(check *c, const batch_recipe *recipe, const char *name) {
    const batch_settings *s = &c->settings->batch;
    surf_buffer text = {0};
    /* A recipe that is named alone has the golden folder to itself, and knows only its own
     * variables. */
    bool is_alone = recipe && !s->set.count && !batch_needs_others(c->batch, recipe);
    surf_put_text(&text, "surftool check");
    for (size_t i = 0; i < (is_alone ? 1 : c->given->operand_count); i++)
        verdict_put_word(&text, is_alone ? recipe->path : c->given->operands[i]);
    if (s->out) put_flag(&text, "golden", is_alone ? recipe->out : s->out);
    for (size_t i = 0; i < s->set.count; i++) put_flag(&text, "set", s->set.items[i]);
    surf_put_text(&text, " --update");
    if (name) put_flag(&text, "only", is_alone ? name : batch_full_name(c->arena, recipe, name));
    for (size_t i = 0; !recipe && i < s->only.count; i++) put_flag(&text, "only", s->only.items[i]);
    if (!recipe && c->orphans.count && !s->out) surf_put_text(&text, " --prune");
    const char *kept = text.failed ? NULL : surf_arena_copy(c->arena, text.data, text.size);
    c->arena->failed |= !kept;
    surf_buffer_free(&text);
    return kept;
}

static void add(check *c, const batch_recipe *recipe, verdict v) {
    if (recipe) v.suite = recipe->path;
    if (v.kind == VERDICT_DIFFERENT && recipe && !v.accept)
        v.accept = check_accepting_command(c, recipe, NULL);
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
    const fnv_line *expected = fnv_find(g->listed, line->name);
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
    if (v.kind == VERDICT_DIFFERENT)
        v.accept = check_accepting_command(c, made_by->recipe, line->name);
    add(c, made_by->recipe, v);
}

bool check_is_first_part(const check *c) {
    const char *shard = c->settings->batch.shard;
    return !shard || strtoul(shard, NULL, 10) == 1;
}

bool check_minds_orphans(const check *c) {
    return !c->settings->batch.out || c->settings->batch.strict;
}

static void judge_unmade(check *c, const batch_recipe *recipe, const golden *g) {
    for (size_t i = 0; i < g->listed.count; i++) {
        const char *name = g->listed.lines[i].name;
        if (!batch_has_dropped(c->batch, recipe, name)) continue;
        const batch_job *writer = batch_writer_of(c->batch, recipe, name);
        if ((writer && writer->recipe == recipe) || check_is_first_part(c))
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
        for (size_t k = 0; g->listed.count && k < each->line_count; k++)
            judge_line(c, each, &each->lines[k]);
    }
    if (recipe->left_out) return;
    if (g->error)
        add_error(c, recipe, g->path, g->error);
    else if (g->listed.count == 0 && any_made)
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
    for (size_t i = 0; check_minds_orphans(c) && i < c->orphans.count; i++)
        add(c, NULL,
            (verdict){VERDICT_DIFFERENT, "goldens", c->orphans.items[i],
                      "nothing checks this, as its recipe is gone", .severity = VERDICT_WHOLLY});
    return c->arena->failed ? surf_out_of_memory(err) : SURF_OK;
}
