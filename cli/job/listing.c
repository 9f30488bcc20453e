/* A recipe's last .fnv file: the lines that --only keeps, and the files that --prune removes. */
#include "job/plan.h"

#include "base/text.h"
#include "codec/digest.h"
#include "job/pattern.h"
#include "sys/guard.h"
#include "sys/path.h"

surf_status listing_read(const char *path, surf_arena *arena, fnv_list *out, surf_error *err) {
    surf_arena scratch = {0};
    surf_bytes file;
    surf_status status = file_read_own(path, FILE_SIZE_LIMIT, &scratch, &file, err);
    if (status == SURF_OK && file_is_lfs_pointer(file))
        status = surf_fail(err, SURF_E_FORMAT, "this is " FILE_LFS_ADVICE);
    if (status == SURF_OK) status = fnv_decode(file, arena, &out->lines, &out->count, err);
    surf_arena_free(&scratch);
    if (status == SURF_OK) {
        fnv_sort(out->lines, out->count);
        return SURF_OK;
    }
    *out = (fnv_list){0};
    surf_error_in_file(err, path);
    return status;
}

surf_status listing_load(batch *b, recipe *r, surf_error *err) {
    if (r->has_last) return SURF_OK;
    r->has_last = true;
    bool exists = r->fnv_path && file_look(r->fnv_path).kind == FILE_PLAIN;
    return exists ? listing_read(r->fnv_path, &b->arena, &r->last, err) : SURF_OK;
}

/* The buffer and pictures of `prop.gltf` are `prop.bin` and `prop_SOMETHING`. */
static const planned_output *find_model_beside(const batch *b, surf_arena *arena,
                                               const char *path) {
    const char *name = path_name(path);
    for (const char *at = name + strlen(name); at-- > name;) {
        if (!strchr("._", *at)) continue;
        const char *model = surf_arena_printf(arena, "%.*s.gltf", (int)(at - path), path);
        const planned_output *found = model ? plan_find_output(&b->by_identity, model) : NULL;
        if (found) return found;
    }
    return NULL;
}

const batch_job *batch_writer_of(const batch *b, const batch_recipe *recipe, const char *name) {
    surf_arena arena = {0};
    const char *file = surf_arena_copy(&arena, name, fnv_file_length(name));
    const char *path = file ? path_identity(&arena, path_join(&arena, recipe->out, file)) : "";
    const planned_output *output = plan_find_output(&b->by_identity, path);
    if (!output) output = find_model_beside(b, &arena, path);
    surf_arena_free(&arena);
    return output ? &output->task->shown : NULL;
}

bool batch_has_dropped(const batch *b, const batch_recipe *recipe, const char *name) {
    if (fnv_find((fnv_list){recipe->lines, recipe->line_count}, name)) return false;
    const batch_job *writer = batch_writer_of(b, recipe, name);
    if (writer && writer->recipe == recipe) return writer->in_shard;
    if (!b->settings.only.count) return true;
    surf_arena arena = {0};
    const char *file = surf_arena_copy(&arena, name, fnv_file_length(name));
    bool fits = file && patterns_fit(b->settings.only, batch_full_name(&arena, recipe, file));
    surf_arena_free(&arena);
    return fits;
}

surf_status batch_next_lines(const batch *b, const batch_recipe *recipe, fnv_list last,
                             surf_arena *arena, fnv_list *out, surf_error *err) {
    fnv_list made = {recipe->lines, recipe->line_count};
    *out = made;
    if (!b->settings.only.count) return SURF_OK;
    out->lines = SURF_NEW(arena, fnv_line, made.count + last.count);
    if (!out->lines) return surf_out_of_memory(err);
    for (size_t i = 0; i < made.count; i++) out->lines[i] = made.lines[i];
    for (size_t i = 0; i < last.count; i++) {
        const fnv_line *line = &last.lines[i];
        if (!fnv_find(made, line->name) && !batch_has_dropped(b, recipe, line->name))
            out->lines[out->count++] = *line;
    }
    fnv_sort(out->lines, out->count);
    return SURF_OK;
}

static surf_status remove_if_listed(const char *folder, const fnv_line *line, surf_arena *arena,
                                    surf_error *err) {
    size_t length = fnv_file_length(line->name);
    bool of_content = strcmp(line->name + length, FNV_CONTENT) == 0;
    if (line->name[length] && !of_content) return SURF_OK;
    const char *name = surf_arena_copy(arena, line->name, length);
    const char *path = name ? path_join(arena, folder, name) : "";
    bool is_inside = path_is_within(path_identity(arena, folder), path_identity(arena, path));
    if (arena->failed) return surf_out_of_memory(err);
    if (!is_inside || file_is_link(path)) return SURF_OK;
    surf_bytes file;
    file_digests found;
    surf_status status = file_read_own(path, FILE_SIZE_LIMIT, arena, &file, NULL);
    if (status == SURF_OK) status = digests_of_file(path, file, of_content, &found, NULL);
    if (status == SURF_E_MEMORY) return surf_out_of_memory(err);
    if (status != SURF_OK || found.plain != line->digest || guard_check(path, NULL) != SURF_OK)
        return SURF_OK;
    if (!file_remove(path))
        return surf_fail(err, SURF_E_WRITE, "%s cannot be removed; check its folder's permissions",
                         path);
    folder_remove_empty(folder, path);
    return SURF_OK;
}

surf_status listing_remove_file(const char *folder, const fnv_line *line, surf_error *err) {
    surf_arena arena = {0};
    surf_status status = remove_if_listed(folder, line, &arena, err);
    surf_arena_free(&arena);
    return status;
}

bool batch_still_makes(const batch *b, const batch_recipe *recipe, const char *name) {
    surf_arena arena = {0};
    const char *file = surf_arena_copy(&arena, name, fnv_file_length(name));
    const char *content = file ? surf_arena_printf(&arena, "%s" FNV_CONTENT, file) : NULL;
    const char *path = path_identity(&arena, path_join(&arena, recipe->out, file ? file : ""));
    /* Where letter case does not count, an output that was renamed only so is the same file. */
    const char *twin = surf_table_get(&b->spellings, path_folded(&arena, path));
    fnv_list made = {recipe->lines, recipe->line_count};
    const batch_job *writer = batch_writer_of(b, recipe, name);
    bool is_made =
        arena.failed || fnv_find(made, file) || fnv_find(made, content) ||
        (writer && writer->recipe != recipe) ||
        (twin && strcmp(twin, path) != 0 && file_ids_equal(file_look(twin).id, file_look(path).id));
    surf_arena_free(&arena);
    return is_made;
}

/* A job may have moved to a recipe that is baked into the same folder by another run. */
static surf_status list_neighbours(const recipe *r, surf_arena *arena, surf_table *names,
                                   surf_error *err) {
    folder_listing listing;
    size_t stem_length = strlen(r->shown.stem);
    SURF_TRY(folder_list(r->shown.out, arena, &listing, err));
    for (const folder_entry *e = listing.entries; e < listing.entries + listing.count; e++) {
        const char *rest =
            strncmp(e->name, r->shown.stem, stem_length) == 0 ? e->name + stem_length : "";
        bool is_own = strcmp(rest, ".fnv") == 0 || (*rest == '.' && strstr(rest, "-of-"));
        if (is_own || !surf_ends_with(e->name, ".fnv")) continue;
        fnv_list other;
        if (listing_read(path_join(arena, r->shown.out, e->name), arena, &other, NULL) ==
            SURF_E_MEMORY)
            return surf_out_of_memory(err);
        for (size_t i = 0; i < other.count; i++) {
            void **slot = surf_table_slot(names, other.lines[i].name);
            if (!slot) return surf_out_of_memory(err);
            *slot = &other.lines[i];
        }
    }
    return SURF_OK;
}

surf_status listing_prune(batch *b, const recipe *r, surf_error *err) {
    surf_arena arena = {0};
    surf_table others = {0};
    surf_status status = SURF_OK;
    bool knows_others = false;
    for (size_t i = 0; i < r->last.count && status == SURF_OK; i++) {
        const fnv_line *line = &r->last.lines[i];
        if (!batch_has_dropped(b, &r->shown, line->name) ||
            batch_still_makes(b, &r->shown, line->name))
            continue;
        if (!knows_others) status = list_neighbours(r, &arena, &others, err);
        knows_others = true;
        if (status == SURF_OK && !surf_table_get(&others, line->name))
            status = listing_remove_file(r->shown.out, line, err);
    }
    surf_table_free(&others);
    surf_arena_free(&arena);
    return status;
}
