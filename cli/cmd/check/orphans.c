/* Goldens that nothing checks, because their recipe is gone. They can be known only where a whole
 * folder was named. */
#include "cmd/check/check.h"

#include "base/text.h"
#include "sys/file.h"
#include "sys/path.h"

typedef struct search {
    check *check;
    surf_table owned; /* the identities of the recipes' own, and of those found already */
} search;

static surf_status own(search *s, const char *path, bool *is_new, surf_error *err) {
    const char *identity = path_identity(s->check->arena, path);
    void **slot = s->check->arena->failed ? NULL : surf_table_slot(&s->owned, identity);
    if (!slot) return surf_out_of_memory(err);
    *is_new = !*slot;
    *slot = s;
    return SURF_OK;
}

static surf_status search_folder(search *s, const char *folder, surf_error *err) {
    check *c = s->check;
    bool holds_goldens = c->settings->batch.out || strcmp(path_name(folder), GOLDEN_FOLDER) == 0;
    folder_listing listing;
    SURF_TRY(folder_list(folder, c->arena, &listing, err));
    for (const folder_entry *e = listing.entries; e < listing.entries + listing.count; e++) {
        bool is_digests = holds_goldens && e->kind == FILE_PLAIN && surf_ends_with(e->name, ".fnv");
        if (e->name[0] == '.' || !(is_digests || (e->kind == FILE_FOLDER && !e->is_link))) continue;
        const char *path = path_join(c->arena, folder, e->name);
        bool is_orphan = false;
        SURF_TRY(is_digests ? own(s, path, &is_orphan, err) : search_folder(s, path, err));
        if (is_orphan && !SURF_PUSH(c->orphans, path)) return surf_out_of_memory(err);
    }
    return SURF_OK;
}

static surf_status search_operands(search *s, surf_error *err) {
    const check *c = s->check;
    const char *goldens = c->settings->batch.out;
    bool is_new;
    for (size_t i = 0; i < batch_recipe_count(c->batch); i++)
        SURF_TRY(own(s, c->goldens[i].path, &is_new, err));
    for (size_t i = 0; i < c->given->operand_count; i++) {
        if (file_look(c->given->operands[i]).kind != FILE_FOLDER) continue;
        if (goldens)
            return file_look(goldens).kind == FILE_FOLDER ? search_folder(s, goldens, err)
                                                          : SURF_OK;
        SURF_TRY(search_folder(s, c->given->operands[i], err));
    }
    return SURF_OK;
}

surf_status check_find_orphans(check *c, surf_error *err) {
    if (c->settings->batch.only.count || !check_is_first_part(c)) return SURF_OK;
    search s = {.check = c};
    surf_status status = search_operands(&s, err);
    surf_table_free(&s.owned);
    return status;
}

surf_status check_remove_orphan(check *c, const char *path, surf_error *err) {
    fnv_list listed;
    if (listing_read(path, c->arena, &listed, NULL) == SURF_E_MEMORY)
        return surf_out_of_memory(err);
    const char *folder = path_folder(c->arena, path);
    for (size_t i = 0; i < listed.count; i++) {
        /* A job that has moved to another recipe keeps its picture. */
        const char *file =
            path_identity(c->arena, path_join(c->arena, folder, listed.lines[i].name));
        if (!batch_writer_of(c->batch, batch_recipe_at(c->batch, 0), file))
            SURF_TRY(listing_remove_file(folder, &listed.lines[i], err));
    }
    if (file_remove(path)) return SURF_OK;
    return surf_fail(err, SURF_E_WRITE, "%s cannot be removed; check its folder's permissions",
                     path);
}
