/* `include` and `presets`. */
#include "job/scope.h"

#include "job/overrides.h"
#include "job/template.h"
#include "sys/path.h"

#define RECIPE_VERSION 1
#define REFUSE(s, node, err, ...) REFUSE_NODE((s)->recipe_path, node, err, __VA_ARGS__)

static const char *const shared_keys[] = {"version", "vars", "presets", "include", NULL};

/* The files from the recipe down to the one in hand. */
typedef struct chain {
    const struct chain *outer;
    const char *path, *identity;
    size_t depth;
} chain;

static const doc_node *first_other_key(const doc_node *root) {
    for (size_t i = 0; i < root->count; i++) {
        const char *const *known = shared_keys, *key = doc_key(root, i)->text;
        while (*known && strcmp(*known, key) != 0) known++;
        if (!*known && strncmp(key, "x-", 2) != 0) return doc_key(root, i);
    }
    return NULL;
}

bool scope_is_all(const doc_node *root) {
    return (doc_get(root, "vars") || doc_get(root, "presets") || doc_get(root, "include")) &&
           !first_other_key(root);
}

surf_status scope_read_version(const char *recipe_path, const doc_node *root, surf_error *err) {
    static const surf_option option = {"version", SURF_OPT_UINT, .min = 1, .max = 1e6};
    const doc_node *version = doc_get(root, "version");
    uint32_t number;
    if (!version)
        return REFUSE_NODE(recipe_path, root, err,
                           "a recipe needs its `version`; start it with `version: %d`",
                           RECIPE_VERSION);
    SURF_TRY(bind_plain(recipe_path, &option, version, &number, err));
    if (number <= RECIPE_VERSION) return SURF_OK;
    return REFUSE_NODE(recipe_path, version, err,
                       "this surftool reads recipes of version %d, not %u; use a newer surftool",
                       RECIPE_VERSION, number);
}

static surf_status add_presets(scope *s, const doc_node *presets, surf_error *err) {
    if (!presets || presets->is_empty) return SURF_OK;
    if (presets->kind != DOC_MAP)
        return REFUSE(s, presets, err, "`presets` maps names to keys, as in {old: {amount: 0.8}}");
    for (size_t i = 0; i < presets->count; i++) {
        if (doc_value(presets, i)->kind != DOC_MAP)
            return REFUSE(s, doc_value(presets, i), err,
                          "the preset `%s` takes a mapping; indent its keys beneath it",
                          doc_key(presets, i)->text);
        void **slot = surf_table_slot(&s->presets, doc_key(presets, i)->text);
        if (!slot) return surf_out_of_memory(err);
        *slot = (void *)doc_value(presets, i);
    }
    return SURF_OK;
}

/* A thousand recipes may include one file, which is read once. */
static surf_status load(batch *b, const chain *file, const doc_node **root, surf_error *err) {
    *root = surf_table_get(&b->included, file->identity);
    if (*root) return SURF_OK;
    doc_node *read = SURF_NEW(&b->arena, doc_node, 1);
    void **slot = read ? surf_table_slot(&b->included, file->identity) : NULL;
    if (!slot) return surf_out_of_memory(err);
    SURF_TRY(plan_read_yaml(b, file->path, true, read, err));
    *root = *slot = read;
    return SURF_OK;
}

static surf_status take(scope *s, const doc_node *root, const chain *file, surf_error *err);

static surf_status check_include(scope *s, const doc_node *name, const chain *file,
                                 surf_error *err) {
    for (const chain *outer = file->outer; outer; outer = outer->outer)
        if (strcmp(outer->identity, file->identity) == 0)
            return REFUSE(s, name, err, "%s includes itself; break the cycle", outer->path);
    if (file->depth > SCOPE_DEPTH_LIMIT || ++s->includes > SCOPE_INCLUDE_LIMIT)
        return REFUSE(s, name, err, "a recipe includes at most %d files, %d deep; join some",
                      SCOPE_INCLUDE_LIMIT, SCOPE_DEPTH_LIMIT);
    if (file_look(file->path).kind != FILE_ABSENT) return SURF_OK;
    SURF_TRY(batch_see(s->batch, file->path, err));
    return REFUSE(s, name, err,
                  "there is no file %s; check the path, which is relative to this file",
                  file->path);
}

static surf_status include(scope *s, const doc_node *name, const chain *outer, surf_error *err) {
    surf_arena *arena = &s->batch->arena;
    SURF_TRY(bind_expect_text(s->recipe_path, "include", name, "a path", err));
    const char *text;
    if (template_parse(arena, name->text, (template_words){0}, 0, &text, err) != SURF_OK)
        return arena->failed ? SURF_E_MEMORY : REFUSE(s, name, err, "`include` takes a plain path");
    chain file = {outer, path_join(arena, path_folder(arena, outer->path), text),
                  .depth = outer->depth + 1};
    file.identity = path_identity(arena, file.path);
    if (arena->failed) return surf_out_of_memory(err);
    const doc_node *root;
    SURF_TRY(check_include(s, name, &file, err));
    SURF_TRY(load(s->batch, &file, &root, err));
    SURF_TRY(scope_read_version(s->recipe_path, root, err));
    const doc_node *other = first_other_key(root);
    if (other)
        return REFUSE(
            s, other, err,
            "an included file holds only `vars`, `presets` and `include`; move `%s` to a recipe",
            other->text);
    return take(s, root, &file, err);
}

/* What comes later wins, and a file's own names come after all that it includes. */
static surf_status take(scope *s, const doc_node *root, const chain *file, surf_error *err) {
    const doc_node *names = doc_get(root, "include");
    bool is_list = names && names->kind == DOC_LIST;
    for (size_t i = 0; names && i < (is_list ? names->count : 1); i++)
        SURF_TRY(include(s, is_list ? &names->items[i] : names, file, err));
    SURF_TRY(scope_add_vars(s, doc_get(root, "vars"), err));
    return add_presets(s, doc_get(root, "presets"), err);
}

surf_status scope_read(scope *s, const doc_node *root, surf_error *err) {
    chain file = {.path = s->recipe_path, .identity = ""};
    if (doc_get(root, "include")) file.identity = path_identity(&s->batch->arena, s->recipe_path);
    SURF_TRY(take(s, root, &file, err));
    return scope_apply_sets(s, err);
}

void scope_free(scope *s) {
    surf_table_free(&s->vars);
    surf_table_free(&s->presets);
}

static surf_status resolve(scope *s, const doc_node *keys, const doc_node *chosen, size_t depth,
                           doc_node *out, surf_error *err);

static surf_status lay_preset(scope *s, const doc_node *name, size_t depth, doc_node *under,
                              surf_error *err) {
    SURF_TRY(bind_expect_text(s->recipe_path, "preset", name, "the name of a preset", err));
    const doc_node *preset = surf_table_get(&s->presets, name->text);
    if (!preset) {
        spelling guess = {.typed = name->text};
        spelling_offer_table(&guess, &s->presets);
        return REFUSE(
            s, name, err, "there is no preset `%s`; %s", name->text,
            spelling_advise(&guess, "declare it under `presets`, or `include` its file").text);
    }
    if (depth == SCOPE_DEPTH_LIMIT)
        return REFUSE(s, name, err,
                      "presets build on each other more than %d deep; see if `%s` names itself",
                      SCOPE_DEPTH_LIMIT, name->text);
    doc_node keys;
    SURF_TRY(resolve(s, preset, NULL, depth + 1, &keys, err));
    SURF_TRY(scope_grow(s, name, 1 + override_cost(under, &keys), err));
    *under = override_lay(&s->batch->arena, under, &keys);
    return SURF_OK;
}

static surf_status resolve(scope *s, const doc_node *keys, const doc_node *chosen, size_t depth,
                           doc_node *out, surf_error *err) {
    surf_arena *arena = &s->batch->arena;
    doc_node own, under = *keys;
    under.count = 0;
    SURF_TRY(scope_fill(s, keys, &own, err));
    const doc_node *names = chosen ? chosen : doc_get(&own, "preset");
    *out = own;
    if (!names) return SURF_OK;
    bool is_list = names->kind == DOC_LIST;
    for (size_t i = 0; i < (is_list ? names->count : 1); i++)
        SURF_TRY(lay_preset(s, is_list ? &names->items[i] : names, depth, &under, err));
    own = override_without(arena, &own, "preset");
    SURF_TRY(scope_grow(s, names, override_cost(&under, &own), err));
    *out = override_lay(arena, &under, &own);
    return arena->failed ? surf_out_of_memory(err) : SURF_OK;
}

surf_status scope_keys(scope *s, const doc_node *keys, const doc_node *chosen, doc_node *out,
                       surf_error *err) {
    return resolve(s, keys, chosen, 0, out, err);
}
