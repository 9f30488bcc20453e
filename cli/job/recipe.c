/* A recipe's outer keys, down to each job's operation. */
#include "job/plan.h"

#include "base/text.h"
#include "job/overrides.h"
#include "job/running.h"
#include "job/spelling.h"
#include "sys/path.h"

#define RECIPE_VERSION 1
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
        if (own && (strcmp(key->text, "output") == 0 ||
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

/* The job's keys, with the flags over them, placed where the operation is named. */
static surf_status add_job(batch *b, task *t, const doc_node *key, const doc_node *value,
                           surf_error *err) {
    doc_node keys = b->request.keys ? override_merge(&b->arena, value, b->request.keys) : *value;
    keys.line = t->shown.line = key->line;
    keys.column = t->shown.column = key->column;
    t->keys = surf_arena_copy(&b->arena, &keys, sizeof keys);
    if (b->arena.failed) return surf_out_of_memory(err);
    t->shown.recipe = &t->recipe->shown;
    t->mode = bind_choose_mode(t->shown.operation, t->keys);
    return plan_task(b, t, err);
}

static surf_status read_name(const recipe *r, const doc_node *map, surf_table *names, task *t,
                             surf_error *err) {
    const doc_node *name = doc_get(map, "name");
    if (!name) return SURF_OK;
    SURF_TRY(bind_expect_text(r->shown.path, "name", name, "text", err));
    void **earlier = surf_table_slot(names, name->text);
    if (!earlier) return surf_out_of_memory(err);
    if (*earlier) return REFUSE(r, name, err, "two jobs are named `%s`; rename one", name->text);
    *earlier = names;
    t->label = name->text;
    return SURF_OK;
}

static surf_status read_job(batch *b, recipe *r, const doc_node *map, const doc_node *key,
                            surf_table *names, surf_error *err) {
    if (!key)
        return REFUSE(
            r, map, err,
            "there is no operation here; add `wear`, `lightbake`, `wetsim`, `mesh` or `convert`");
    task t = {.recipe = r, .after = doc_get(map, "after")};
    t.shown.operation = find_operation(b, key->text);
    if (b->request.only && b->request.only != t.shown.operation)
        return REFUSE(r, key, err,
                      "this is a `%s` job, not `%s`; run the recipe with `surftool build`",
                      key->text, b->request.only->name);
    if (key[1].kind != DOC_MAP)
        return REFUSE(r, key, err, "`%s` takes a mapping; indent its keys beneath it", key->text);
    SURF_TRY(read_name(r, map, names, &t, err));
    return add_job(b, &t, key, key + 1, err);
}

static surf_status read_jobs(batch *b, recipe *r, const doc_node *root, surf_table *names,
                             surf_error *err) {
    const doc_node *jobs = doc_get(root, "jobs"), *key;
    const char *const *beside = jobs ? SURF_CHOICES("version", "together", "jobs")
                                     : SURF_CHOICES("version", "together", "jobs", "name");
    SURF_TRY(find_operation_key(b, r, root, beside, &key, err));
    if (!jobs) return read_job(b, r, root, key, names, err);
    if (key)
        return REFUSE(r, key, err, "`%s` stands beside `jobs`; move it into that list", key->text);
    if (jobs->kind != DOC_LIST || !jobs->count)
        return REFUSE(r, jobs, err, "`jobs` takes a list; start each job with `- `");
    for (size_t i = 0; i < jobs->count; i++) {
        const doc_node *map = &jobs->items[i];
        if (map->kind != DOC_MAP)
            return REFUSE(r, map, err, "a job is a mapping, such as `- wear: {input: wall.png}`");
        SURF_TRY(find_operation_key(b, r, map, SURF_CHOICES("name", "after"), &key, err));
        SURF_TRY(read_job(b, r, map, key, names, err));
    }
    return SURF_OK;
}

static surf_status read_settings(recipe *r, const doc_node *root, surf_error *err) {
    const doc_node *version = doc_get(root, "version"), *together = doc_get(root, "together");
    if (!version)
        return REFUSE(r, root, err, "a recipe needs its `version`; start it with `version: %d`",
                      RECIPE_VERSION);
    uint32_t number;
    static const surf_option version_option = {"version", SURF_OPT_UINT, .min = 1, .max = 1e6};
    SURF_TRY(bind_plain(r->shown.path, &version_option, version, &number, err));
    if (number > RECIPE_VERSION)
        return REFUSE(r, version, err,
                      "this surftool reads recipes of version %d, not %u; use a newer surftool",
                      RECIPE_VERSION, number);
    static const surf_option together_option = {"together", .type = SURF_OPT_BOOL};
    return together ? bind_plain(r->shown.path, &together_option, together, &r->together, err)
                    : SURF_OK;
}

surf_status plan_recipe(batch *b, recipe *r, surf_error *err) {
    SURF_TRY(batch_see(b, r->shown.path, err));
    surf_arena scratch = {0};
    surf_bytes file;
    doc_node root;
    surf_status status = file_read(r->shown.path, DOC_SIZE_LIMIT, &scratch, &file, err);
    if (status == SURF_OK) status = doc_decode(file, false, &b->arena, &root, err);
    surf_arena_free(&scratch);
    surf_table names = {0};
    if (status == SURF_OK) status = read_settings(r, &root, err);
    if (status == SURF_OK) status = read_jobs(b, r, &root, &names, err);
    surf_table_free(&names);
    if (status != SURF_OK) surf_error_in_file(err, r->shown.path);
    return status;
}

static surf_status key_for_input(const job_operation *operation, const char *path, const char **key,
                                 surf_error *err) {
    uint8_t start[4096];
    job_file_kind kind = source_kind(file_peek(path, start, sizeof start), path);
    *key = kind == JOB_FILE_MAP ? "map" : kind == JOB_FILE_MODEL ? "model" : "input";
    const job_mode *const *mode = operation->modes;
    for (; *mode && kind == JOB_FILE_MAP; mode++)
        if ((*mode)->when_endings && choice_index((*mode)->when_endings, ".bsp") >= 0)
            *key = (*mode)->when_key;
    mode = operation->modes;
    while (*mode && !surf_options_find((*mode)->options, *key, NULL)) mode++;
    if (*mode && kind != JOB_FILE_PAK) return SURF_OK;
    if (kind == JOB_FILE_PAK)
        surf_error_set(err, SURF_E_ARGUMENT, 0, 0,
                       "name a file inside the PAK, as in %s/maps/start.bsp; `surftool info` lists "
                       "them",
                       path);
    else
        surf_error_set(err, SURF_E_ARGUMENT, 0, 0, "`%s` takes no %s; see `surftool %s --help`",
                       operation->name, *key, operation->name);
    surf_error_in_file(err, path);
    return SURF_E_ARGUMENT;
}

static void add_key(batch *b, doc_node *keys, const char *key, const char *text) {
    doc_node added = override_at(&b->arena, key, override_text(text));
    *keys = override_merge(&b->arena, keys, &added);
}

/* The folder of the main input, or of the PAK that holds it. */
static const char *folder_of_main_input(batch *b, const doc_node *keys) {
    const char *key = bind_choose_mode(b->request.only, keys)->main_input;
    const doc_node *node = key ? doc_get(keys, key) : NULL;
    if (node && node->kind == DOC_MAP && node->count) node = doc_value(node, 0);
    if (!node || node->kind != DOC_TEXT) return ".";
    const char *pak = source_pak_of(&b->arena, node->text);
    const char *folder = path_folder(&b->arena, path_join(&b->arena, ".", pak ? pak : node->text));
    return strpbrk(folder, "*?") ? "." : folder;
}

/* Nobody means a new folder by wall.jpg. */
static surf_status check_out(const char *out, surf_error *err) {
    const char *const *others =
        SURF_CHOICES(".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".ktx", ".obj");
    if (!out || choice_index(others, path_extension(out)) < 0 || file_look(out).kind == FILE_FOLDER)
        return SURF_OK;
    return surf_fail(
        err, SURF_E_ARGUMENT,
        "%s files are not written; end %s in .glb or .gltf, in " PICTURE_WRITTEN_ENDINGS
        ", or in / for a folder",
        path_extension(out), out);
}

surf_status plan_one_off(batch *b, recipe *r, surf_error *err) {
    const char *out = b->settings.out;
    SURF_TRY(check_out(out, err));
    doc_node keys = {.kind = DOC_MAP, .from_flag = true};
    if (b->request.path_count) {
        const char *key;
        SURF_TRY(key_for_input(b->request.only, b->request.paths[0], &key, err));
        const doc_node *again = doc_get(b->request.keys, key);
        if (again && again->kind == DOC_TEXT)
            return surf_fail(err, SURF_E_ARGUMENT,
                             "both %s and --%s %s name the input; leave out one",
                             b->request.paths[0], key, again->text);
        add_key(b, &keys, key, b->request.paths[0]);
    }
    bool is_picture = out && picture_is_written(out) &&
                      (surf_ends_with(out, ".png") || file_look(out).kind != FILE_FOLDER);
    if (is_picture ||
        (out && choice_index(SURF_CHOICES(".bsp", ".lit", ".lux", ".wad", ".glb", ".gltf"),
                             path_extension(out)) >= 0)) {
        add_key(b, &keys, "output", out);
        out = path_folder(&b->arena, out);
    }
    doc_node all = b->request.keys ? override_merge(&b->arena, &keys, b->request.keys) : keys;
    r->shown.stem = b->request.only->name;
    r->shown.folder = r->shown.out =
        path_join(&b->arena, ".", out ? out : folder_of_main_input(b, &all));
    task t = {.recipe = r, .shown.operation = b->request.only};
    return add_job(b, &t, &keys, &keys, err);
}
