/* A recipe's outer keys, down to each job's operation. */
#include "job/plan.h"

#include "job/matches.h"
#include "job/spelling.h"

#define REFUSE(r, node, err, ...) REFUSE_NODE((r)->shown.path, node, err, __VA_ARGS__)

static const job_operation *find_operation(const batch *b, const char *name) {
    const job_operation *const *operation = b->request.operations;
    while (*operation && strcmp((*operation)->name, name) != 0) operation++;
    return *operation;
}

static bool is_among(const char *const *words, const char *word) {
    while (*words && strcmp(*words, word) != 0) words++;
    return *words;
}

/* Finds the one operation among a map's keys, if there is any, and refuses keys that are neither
 * that nor among `others`. Keys that start with x- are the user's own, to hang anchors on. */
static surf_status find_operation_key(const batch *b, const recipe *r, const doc_node *map,
                                      const char *const *others, const doc_node **found,
                                      surf_error *err) {
    *found = NULL;
    for (size_t i = 0; i < map->count; i++) {
        const doc_node *key = doc_key(map, i);
        if (is_among(others, key->text) || strncmp(key->text, "x-", 2) == 0) continue;
        const job_operation *own = *found ? find_operation(b, (*found)->text) : NULL;
        if (find_operation(b, key->text)) {
            if (own)
                return REFUSE(r, key, err,
                              "a job has one operation; list `%s` and `%s` under `jobs`", own->name,
                              key->text);
            *found = key;
            continue;
        }
        if (own && (is_among(SURF_CHOICES("output", "preset"), key->text) ||
                    surf_options_find(job_shared_options, key->text, NULL) ||
                    surf_options_find(bind_choose_mode(own, *found + 1)->options, key->text, NULL)))
            return REFUSE(r, key, err, "`%s` is a key of `%s`; indent it further", key->text,
                          own->name);
        spelling guess = {.typed = key->text};
        spelling_offer_all(&guess, others);
        for (const job_operation *const *each = b->request.operations; *each; each++)
            spelling_offer(&guess, (*each)->name);
        return bind_refuse_key(r->shown.path, key, &guess, err);
    }
    return SURF_OK;
}

/* A recipe that is being read. */
typedef struct reading {
    batch *batch;
    recipe *recipe;
    scope scope;
    surf_table names; /* of its jobs */
} reading;

/* The value of a key beside the operation, with its variables filled in, or NULL. */
static surf_status read_beside(reading *in, const doc_node *map, const char *key,
                               const doc_node **out, surf_error *err) {
    *out = doc_get(map, key);
    if (!*out || !in->scope.has_vars) return SURF_OK;
    doc_node *filled = SURF_NEW(&in->batch->arena, doc_node, 1);
    SURF_TRY(filled ? scope_fill(&in->scope, *out, filled, err) : surf_out_of_memory(err));
    *out = filled;
    return SURF_OK;
}

static surf_status read_name(reading *in, const doc_node *map, task *t, surf_error *err) {
    const doc_node *name;
    SURF_TRY(read_beside(in, map, "name", &name, err));
    if (!name) return SURF_OK;
    SURF_TRY(bind_expect_text(in->recipe->shown.path, "name", name, "text", err));
    void **earlier = surf_table_slot(&in->names, name->text);
    if (!earlier) return surf_out_of_memory(err);
    if (*earlier)
        return REFUSE(in->recipe, name, err, "two jobs are named `%s`; rename one", name->text);
    *earlier = in;
    t->label = name->text;
    return SURF_OK;
}

static surf_status check_operation(const reading *in, const doc_node *map, const doc_node *key,
                                   surf_error *err) {
    const recipe *r = in->recipe;
    const job_operation *only = in->batch->request.only;
    if (!key)
        return REFUSE(
            r, map, err,
            "there is no operation here; add `wear`, `lightbake`, `wetsim`, `mesh` or `convert`");
    if (only && only != find_operation(in->batch, key->text))
        return REFUSE(r, key, err,
                      "this is a `%s` job, not `%s`; run the recipe with `surftool build`",
                      key->text, only->name);
    if (key[1].kind != DOC_MAP)
        return REFUSE(r, key, err, "`%s` takes a mapping; indent its keys beneath it", key->text);
    const doc_node *inside = doc_get(key + 1, "exclude");
    if (!inside) inside = doc_get(key + 1, "overrides");
    if (!inside) return SURF_OK;
    return REFUSE(r, inside - 1, err, "`%s` stands beside `%s`, not in it; indent it less",
                  inside[-1].text, key->text);
}

static surf_status read_job(reading *in, const doc_node *map, const doc_node *key,
                            surf_error *err) {
    SURF_TRY(check_operation(in, map, key, err));
    batch *b = in->batch;
    task t = {.recipe = in->recipe,
              .shown = {&in->recipe->shown, .operation = find_operation(b, key->text),
                        .line = key->line, .column = key->column}};
    job_rules rules = {0};
    SURF_TRY(read_name(in, map, &t, err));
    SURF_TRY(read_beside(in, map, "after", &t.after, err));
    SURF_TRY(scope_keys(&in->scope, key + 1, doc_get(b->request.keys, "preset"), &rules.keys, err));
    SURF_TRY(rules_read(&in->scope, map, &rules, err));
    return plan_job(b, &t, &rules, err);
}

#define TOP_KEYS "version", "together", "jobs", "vars", "presets", "include"
#define JOB_KEYS "name", "exclude", "overrides"

static surf_status read_jobs(reading *in, const doc_node *root, surf_error *err) {
    const recipe *r = in->recipe;
    const doc_node *jobs = doc_get(root, "jobs"), *key;
    const char *const *beside = jobs ? SURF_CHOICES(TOP_KEYS) : SURF_CHOICES(TOP_KEYS, JOB_KEYS);
    SURF_TRY(find_operation_key(in->batch, r, root, beside, &key, err));
    if (!jobs) return read_job(in, root, key, err);
    if (key)
        return REFUSE(r, key, err, "`%s` stands beside `jobs`; move it into that list", key->text);
    if (jobs->kind != DOC_LIST || !jobs->count)
        return REFUSE(r, jobs, err, "`jobs` takes a list; start each job with `- `");
    for (size_t i = 0; i < jobs->count; i++) {
        const doc_node *map = &jobs->items[i];
        if (map->kind != DOC_MAP)
            return REFUSE(r, map, err, "a job is a mapping, such as `- wear: {input: wall.png}`");
        SURF_TRY(find_operation_key(in->batch, r, map, SURF_CHOICES("after", JOB_KEYS), &key, err));
        SURF_TRY(read_job(in, map, key, err));
    }
    return SURF_OK;
}

surf_status plan_read_yaml(batch *b, const char *path, bool is_included, doc_node *root,
                           surf_error *err) {
    file_stamp stamp = file_look(path);
    SURF_TRY(batch_see_as(b, NULL, path, stamp, err));
    surf_arena scratch = {0};
    surf_bytes file;
    surf_status status = file_read(path, is_included ? SCOPE_INCLUDE_SIZE_LIMIT : DOC_SIZE_LIMIT,
                                   &scratch, &file, err);
    if (status == SURF_OK) {
        batch_see_content(b, path, stamp, file);
        status = is_included ? doc_decode_included(file, path, &b->arena, root, err)
                             : doc_decode(file, false, &b->arena, root, err);
    }
    surf_arena_free(&scratch);
    if (status != SURF_OK) surf_error_in_file(err, path);
    return status;
}

static surf_status read_recipe(reading *in, surf_error *err) {
    static const surf_option together_option = {"together", .type = SURF_OPT_BOOL};
    recipe *r = in->recipe;
    const doc_node *together;
    doc_node root;
    SURF_TRY(plan_read_yaml(in->batch, r->shown.path, false, &root, err));
    SURF_TRY(scope_read_version(r->shown.path, &root, err));
    r->is_shared = scope_is_all(&root);
    if (r->is_shared) return SURF_OK;
    SURF_TRY(scope_read(&in->scope, &root, err));
    SURF_TRY(read_beside(in, &root, "together", &together, err));
    if (together)
        SURF_TRY(bind_plain(r->shown.path, &together_option, together, &r->together, err));
    return read_jobs(in, &root, err);
}

surf_status plan_recipe(batch *b, recipe *r, surf_error *err) {
    reading in = {b, r, .scope = {b, .recipe_path = r->shown.path}};
    surf_status status = read_recipe(&in, err);
    scope_free(&in.scope);
    surf_table_free(&in.names);
    if (status != SURF_OK) surf_error_in_file(err, r->shown.path);
    return status;
}
