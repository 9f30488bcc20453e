#include "job/matches.h"

#include "job/overrides.h"
#include "job/pattern.h"
#include "job/running.h"
#include "sys/path.h"

#include <stdlib.h>

#define REFUSE(s, node, err, ...) REFUSE_NODE((s)->recipe_path, node, err, __VA_ARGS__)

static surf_status check_count(const scope *s, const doc_node *node, surf_error *err) {
    if (node->count <= MATCH_RULE_LIMIT) return SURF_OK;
    return REFUSE(s, node, err, "here are %u patterns, and the limit is %d; split the job",
                  node->count, MATCH_RULE_LIMIT);
}

static surf_status read_exclude(scope *s, const doc_node *given, job_rules *rules,
                                surf_error *err) {
    doc_node list;
    SURF_TRY(scope_fill(s, given, &list, err));
    SURF_TRY(check_count(s, &list, err));
    size_t count = list.kind == DOC_LIST ? list.count : 1;
    rules->exclusions = SURF_NEW(&s->batch->arena, match_exclusion, count);
    rules->exclusion_count = count;
    if (!rules->exclusions) return surf_out_of_memory(err);
    for (size_t i = 0; i < count; i++) {
        const doc_node *item = list.kind == DOC_LIST ? &list.items[i] : &list;
        SURF_TRY(bind_expect_text(s->recipe_path, "exclude", item, "a pattern", err));
        const char *deep = surf_arena_printf(&s->batch->arena, "**/%s", item->text);
        if (!deep) return surf_out_of_memory(err);
        rules->exclusions[i] = (match_exclusion){*item, .at_any_depth = deep};
    }
    return SURF_OK;
}

static surf_status read_overrides(scope *s, const doc_node *map, job_rules *rules,
                                  surf_error *err) {
    static const char form[] =
        "`overrides` maps patterns to keys, as in {\"art/caves/*\": {amount: 0.9}}";
    if (map->kind != DOC_MAP) return REFUSE(s, map, err, "%s", form);
    SURF_TRY(check_count(s, map, err));
    rules->overrides = SURF_NEW(&s->batch->arena, match_override, map->count);
    rules->override_count = map->count;
    if (!rules->overrides) return surf_out_of_memory(err);
    for (size_t i = 0; i < map->count; i++) {
        match_override *each = &rules->overrides[i];
        if (doc_value(map, i)->kind != DOC_MAP)
            return REFUSE(s, doc_value(map, i), err, "%s", form);
        SURF_TRY(scope_fill(s, doc_key(map, i), &each->pattern, err));
        SURF_TRY(bind_expect_text(s->recipe_path, "overrides", &each->pattern, "a pattern", err));
        SURF_TRY(scope_keys(s, doc_value(map, i), NULL, &each->keys, err));
    }
    return SURF_OK;
}

surf_status rules_read(scope *s, const doc_node *map, job_rules *rules, surf_error *err) {
    const doc_node *exclude = doc_get(map, "exclude"), *overrides = doc_get(map, "overrides");
    rules->marker = exclude ? exclude : overrides;
    if (exclude) SURF_TRY(read_exclude(s, exclude, rules, err));
    return overrides ? read_overrides(s, overrides, rules, err) : SURF_OK;
}

/* Lays the flags over the keys, and places the whole where the operation is named. */
static surf_status set_keys(batch *b, task *t, const doc_node *own, surf_error *err) {
    doc_node keys = b->flag_keys.count ? override_merge(&b->arena, own, &b->flag_keys) : *own;
    keys.line = t->shown.line;
    keys.column = t->shown.column;
    t->keys = surf_arena_copy(&b->arena, &keys, sizeof keys);
    if (b->arena.failed) return surf_out_of_memory(err);
    t->mode = bind_choose_mode(t->shown.operation, t->keys);
    return SURF_OK;
}

typedef struct matcher {
    batch *batch;
    const task *model;
    const job_rules *rules;
    const doc_node *pattern;
    surf_arena scratch;
    surf_table
        variants; /* from the overrides that fit, as a row of 0 and 1, to a task with their keys */
} matcher;

/* A file as the recipe would name it. */
static const char *seen_from_recipe(matcher *m, const char *path, bool is_absolute) {
    surf_arena *arena = &m->scratch;
    const char *folder = m->model->recipe->shown.folder;
    size_t length = strcmp(folder, ".") == 0 ? 0 : strlen(folder);
    bool is_own = !m->pattern->from_flag && !m->pattern->file;
    if (is_own && (is_absolute || !length)) return path;
    if (is_own && strncmp(path, folder, length) == 0) return path + length + (path[length] == '/');
    const char *whole =
        path_join(arena, path_identity(arena, path_folder(arena, path)), path_name(path));
    return path_relative(arena, path_identity(arena, folder), whole);
}

static surf_status lay_overrides(matcher *m, const char *fits, task *t, surf_error *err) {
    surf_arena *arena = &m->batch->arena;
    const char *main_key = m->model->mode->main_input;
    doc_node keys = m->rules->keys;
    for (size_t i = 0; fits[i]; i++) {
        if (fits[i] == '0') continue;
        const doc_node *over = &m->rules->overrides[i].keys;
        const doc_node *had = doc_get(&keys, main_key), *added = doc_get(over, main_key);
        keys = override_lay(arena, &keys, over);
        if (!had || !added || had->kind != DOC_TEXT || added->kind != DOC_MAP) continue;
        /* A normal map for some matches goes beside the pattern, and not in its place. */
        doc_node both = override_at(arena, main_key, override_merge(arena, had, added));
        keys = override_lay(arena, &keys, &both);
    }
    return set_keys(m->batch, t, &keys, err);
}

/* Matches that the same overrides fit share their keys. */
static surf_status choose_keys(matcher *m, const char *name, task *t, surf_error *err) {
    const job_rules *rules = m->rules;
    char fits[MATCH_RULE_LIMIT + 1];
    for (size_t i = 0; i < rules->override_count; i++) {
        fits[i] = pattern_fits(rules->overrides[i].pattern.text, name) ? '1' : '0';
        rules->overrides[i].was_used |= fits[i] == '1';
    }
    fits[rules->override_count] = '\0';
    if (!strchr(fits, '1')) return SURF_OK;
    task *known = surf_table_get(&m->variants, fits);
    if (!known) {
        const char *key = surf_arena_copy(&m->scratch, fits, rules->override_count);
        known = surf_arena_copy(&m->scratch, t, sizeof *t);
        void **slot = key && known ? surf_table_slot(&m->variants, key) : NULL;
        if (!slot) return surf_out_of_memory(err);
        *slot = known;
        SURF_TRY(lay_overrides(m, fits, known, err));
    }
    t->keys = known->keys;
    t->mode = known->mode;
    return SURF_OK;
}

static bool is_same_place(const doc_node *a, const doc_node *b) {
    return a->from_flag == b->from_flag && a->file == b->file && a->line == b->line &&
           a->column == b->column;
}

static surf_status add_task(matcher *m, const task *model, surf_error *err) {
    job job;
    task *t = surf_arena_copy(&m->batch->arena, model, sizeof *model);
    if (!t) return surf_out_of_memory(err);
    surf_status status = job_open(&job, m->batch, t, err);
    const doc_node *main = job.main_input ? job.main_input->node : t->keys;
    if (status == SURF_OK && !is_same_place(main, m->pattern))
        status = REFUSE_NODE(job.recipe_path, main, err,
                             "an override cannot replace the input that it is chosen by; list this "
                             "file under `exclude`, and give it a job");
    if (status == SURF_OK) status = plan_task(&job, err);
    if (status != SURF_OK && t->keys != t->origin) task_name_match(t, err);
    job_close(&job);
    return status;
}

static bool is_excluded(const job_rules *rules, const char *name) {
    match_exclusion *end = rules->exclusions ? rules->exclusions + rules->exclusion_count : NULL;
    bool fits = false;
    for (match_exclusion *each = rules->exclusions; each != end; each++)
        if (pattern_fits(each->pattern.text, name)) fits = each->was_used = true;
    for (match_exclusion *each = rules->exclusions; !fits && each != end; each++)
        if (!each->was_used && !each->missed && pattern_fits(each->at_any_depth, name))
            each->missed = name;
    return fits;
}

static surf_status add_matches(matcher *m, const job *job, path_list *found, surf_error *err) {
    batch *b = m->batch;
    size_t fixed_length, before = b->tasks.count;
    SURF_TRY(plan_glob(b, job_folder_of(job, &m->scratch, m->pattern), job->pattern, found,
                       &fixed_length, err));
    for (size_t i = 0; i < found->count; i++) {
        task t = *m->model;
        t.shown.match = found->items[i];
        t.dir_start = (uint32_t)fixed_length;
        const char *name = m->rules->marker
                               ? seen_from_recipe(m, t.shown.match, path_is_absolute(job->pattern))
                               : "";
        if (is_excluded(m->rules, name)) continue;
        SURF_TRY(choose_keys(m, name, &t, err));
        SURF_TRY(add_task(m, &t, err));
    }
    if (m->scratch.failed) return surf_out_of_memory(err);
    if (b->tasks.count > before) return SURF_OK;
    if (!found->count) return plan_refuse_no_match(m->model, m->pattern, err);
    return REFUSE_NODE(job->recipe_path, m->rules->marker, err,
                       "`exclude` leaves no file that matches `%s`; narrow it", m->pattern->text);
}

/* One that fits nothing may be waiting for its files. But one that would fit further down was
 * written as for .gitignore, and what it was to keep out is being baked. */
static void warn_of_shallow_exclusions(const matcher *m) {
    for (size_t i = 0; !m->pattern->from_flag && i < m->rules->exclusion_count; i++) {
        const match_exclusion *each = &m->rules->exclusions[i];
        if (!each->was_used && each->missed)
            surf_warn(m->batch->ctx,
                      "%s:%u: the exclusion `%s` is relative to the recipe, so it does not fit %s; "
                      "write \"%s\" for any depth",
                      m->model->recipe->shown.path, each->pattern.line, each->pattern.text,
                      each->missed, each->at_any_depth);
    }
}

static void warn_of_idle_overrides(const matcher *m) {
    for (size_t i = 0; !m->pattern->from_flag && i < m->rules->override_count; i++) {
        const doc_node *pattern = &m->rules->overrides[i].pattern;
        if (!m->rules->overrides[i].was_used)
            surf_warn(m->batch->ctx,
                      "%s:%u: the override `%s` fits none of the job's files; it is relative to "
                      "the recipe",
                      m->model->recipe->shown.path, pattern->line, pattern->text);
    }
}

/* A flag may name one file of the tree, which then gets the keys that it would have had. */
static surf_status add_lone(matcher *m, job *job, surf_error *err) {
    if (!m->rules->marker) return plan_task(job, err);
    if (!m->pattern || !m->pattern->from_flag)
        return REFUSE_NODE(job->recipe_path, m->rules->marker, err,
                           "`exclude` and `overrides` choose among matches, and this job's input "
                           "is no pattern; remove them");
    task t = *m->model;
    SURF_TRY(choose_keys(m, seen_from_recipe(m, job->main_input->path, false), &t, err));
    return add_task(m, &t, err);
}

surf_status plan_job(batch *b, task *model, const job_rules *rules, surf_error *err) {
    SURF_TRY(set_keys(b, model, &rules->keys, err));
    model->origin = model->keys;
    task *t = surf_arena_copy(&b->arena, model, sizeof *model);
    if (!t) return surf_out_of_memory(err);
    job job;
    path_list found = {0};
    surf_status status = job_open(&job, b, t, err);
    matcher m = {b, model, rules, .pattern = job.main_input ? job.main_input->node : NULL};
    if (status == SURF_OK)
        status = job.pattern ? add_matches(&m, &job, &found, err) : add_lone(&m, &job, err);
    if (status == SURF_OK && job.pattern) warn_of_shallow_exclusions(&m);
    if (status == SURF_OK && job.pattern) warn_of_idle_overrides(&m);
    free(found.items);
    surf_table_free(&m.variants);
    surf_arena_free(&m.scratch);
    job_close(&job);
    return status;
}
