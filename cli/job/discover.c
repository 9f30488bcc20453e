/* From the paths on the command line to recipes. */
#include "job/plan.h"

#include "base/text.h"
#include "sys/path.h"

bool batch_is_recipe(const char *path) {
    return surf_ends_with(path, ".yaml") || surf_ends_with(path, ".yml");
}

typedef struct search {
    batch *batch;
    const char *root, *skipped; /* the second is the output folder's identity, or NULL */
    size_t found;
    surf_table known; /* recipes that were reached already */
} search;

static recipe *new_recipe(batch *b) {
    recipe *r = SURF_NEW(&b->arena, recipe, 1);
    if (!r || !SURF_PUSH(b->recipes, r)) return NULL;
    r->shown = (batch_recipe){.index = b->recipes.count - 1, .place = "."};
    return r;
}

/* With --keep-going, a recipe that cannot be read stands in the batch as one failed job. */
static surf_status read_or_note(batch *b, recipe *r, surf_error *err) {
    size_t before = b->tasks.count;
    surf_status status = plan_recipe(b, r, err);
    if (status == SURF_OK || status == SURF_E_MEMORY || !b->settings.keep_going) return status;
    b->tasks.count = before;
    task *t = SURF_NEW(&b->arena, task, 1);
    if (!t || !SURF_PUSH(b->tasks, t)) return surf_out_of_memory(err);
    t->recipe = r;
    t->shown =
        (batch_job){.recipe = &r->shown, .name = r->shown.path, .error = batch_keep_error(b, err)};
    return SURF_OK;
}

static surf_status add_recipe(search *s, const char *path, const char *place, surf_error *err) {
    batch *b = s->batch;
    surf_arena *arena = &b->arena;
    const char *folder = path_folder(arena, path);
    /* A build system may show a recipe through a link; it belongs where the link is. */
    const char *identity = path_join(arena, path_identity(arena, folder), path_name(path));
    void **known = surf_table_slot(&s->known, identity);
    const recipe *earlier = known ? *known : NULL;
    s->found += !earlier || !earlier->is_shared;
    if (earlier) return SURF_OK;
    recipe *r = known ? new_recipe(b) : NULL;
    if (!r) return surf_out_of_memory(err);
    *known = r;
    r->shown.path = path;
    r->shown.stem = path_stem(arena, path);
    r->shown.folder = folder;
    r->shown.place = place;
    r->shown.out = b->settings.out ? path_join(arena, b->settings.out, place)
                                   : path_join(arena, folder,
                                               b->request.out_beside ? b->request.out_beside : ".");
    const char *name = surf_arena_printf(arena, "%s.fnv", r->shown.stem);
    r->fnv_path = b->settings.shard ? plan_part_path(arena, &r->shown, b->shard, b->shards)
                                    : path_join(arena, r->shown.out, name ? name : "");
    SURF_TRY(arena->failed ? surf_out_of_memory(err) : read_or_note(b, r, err));
    if (r->is_shared) {
        b->recipes.count--;
        s->found--;
    }
    return SURF_OK;
}

/* Links to folders are not followed, as they may lead in a ring. */
static surf_status search_folder(search *s, const char *place, surf_error *err) {
    surf_arena *arena = &s->batch->arena;
    const char *folder = path_join(arena, s->root, place);
    folder_listing listing;
    SURF_TRY(batch_see(s->batch, folder, err));
    SURF_TRY(folder_list(folder, arena, &listing, err));
    for (size_t i = 0; i < listing.count; i++) {
        const folder_entry *entry = &listing.entries[i];
        if (entry->name[0] == '.') continue;
        if (entry->kind != FILE_FOLDER) {
            if (batch_is_recipe(entry->name))
                SURF_TRY(add_recipe(s, path_join(arena, folder, entry->name), place, err));
            continue;
        }
        const char *identity = path_identity(arena, path_join(arena, folder, entry->name));
        if (!entry->is_link && !(s->skipped && strcmp(identity, s->skipped) == 0))
            SURF_TRY(search_folder(s, path_join(arena, place, entry->name), err));
    }
    return SURF_OK;
}

static surf_status add_path(search *s, const char *given, surf_error *err) {
    batch *b = s->batch;
    const char *path = path_join(&b->arena, ".", given);
    size_t before = s->found;
    if (b->arena.failed) return surf_out_of_memory(err);
    file_kind kind = file_look(path).kind;
    if (kind != FILE_FOLDER && batch_is_recipe(path)) return add_recipe(s, path, ".", err);
    s->root = path;
    if (kind == FILE_FOLDER) SURF_TRY(search_folder(s, ".", err));
    if (kind == FILE_FOLDER && s->found > before) return SURF_OK;
    surf_error_set(err, SURF_E_ARGUMENT, 0, 0, "%s; a recipe's name ends in .yaml or .yml",
                   kind == FILE_FOLDER   ? "this folder holds no recipe"
                   : kind == FILE_ABSENT ? "there is no such folder or recipe"
                                         : "this is not a recipe");
    surf_error_in_file(err, path);
    return SURF_E_ARGUMENT;
}

surf_status plan_discover(batch *b, surf_error *err) {
    if (b->request.one_off) {
        recipe *r = new_recipe(b);
        return r ? plan_one_off(b, r, err) : surf_out_of_memory(err);
    }
    if (!b->request.path_count)
        return surf_fail(err, SURF_E_ARGUMENT, "name a recipe, or a folder of recipes");
    search s = {b, .skipped = b->settings.out ? path_identity(&b->arena, b->settings.out) : NULL};
    surf_status status = SURF_OK;
    for (size_t i = 0; i < b->request.path_count && status == SURF_OK; i++)
        status = add_path(&s, b->request.paths[i], err);
    surf_table_free(&s.known);
    if (status == SURF_OK && !b->recipes.count)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "%s has settings to include, and no job; name a recipe that includes it",
                         b->request.paths[0]);
    return status;
}
