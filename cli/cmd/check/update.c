/* check --update: the only code that writes a golden. */
#include "cmd/check/check.h"
#include "codec/picture/picture.h"
#include "sys/file.h"

static bool holds(const golden_copy *copy, const batch_output *output) {
    if (!copy->file.data || (output->content ? copy->content : copy->digest) != output->digest)
        return false;
    if (!output->image || output->image->format != SURF_INDEXED8) return true;
    return copy->picture && copy->picture->format == SURF_INDEXED8 &&
           surf_image_index_digest(copy->picture) == output->index_digest;
}

surf_status check_stage_output(void *user, const batch_output *output, surf_error *err) {
    check *c = user;
    if (c->settings->digests_only) return SURF_OK;
    surf_arena arena = {0};
    surf_buffer png = {0};
    golden_copy old;
    const char *path = golden_copy_path(&arena, output->job->recipe, output->name);
    surf_status status = golden_copy_read(&arena, path, &old, err);
    /* Encoders differ, and a copy whose pixels are right should not show up in a commit. */
    if (status == SURF_OK && path && !holds(&old, output)) {
        if (output->image) status = picture_encode(c->ctx, output->image, true, &png, err);
        if (status == SURF_OK)
            status =
                stage_write(&c->goldens[output->job->recipe->index].staged, path,
                            output->image ? surf_buffer_bytes(&png) : output->bytes, false, err);
    }
    surf_image_destroy(old.picture);
    surf_buffer_free(&png);
    surf_arena_free(&arena);
    return status;
}

static bool holds_lines(const golden *g, fnv_list next) {
    bool same = g->present && !g->error && g->listed.count == next.count;
    for (size_t i = 0; same && i < next.count; i++)
        same = g->listed.lines[i].digest == next.lines[i].digest &&
               strcmp(g->listed.lines[i].name, next.lines[i].name) == 0;
    return same;
}

/* A file with the right lines stays as it is, with the line endings that git gave it. */
static surf_status commit(golden *g, fnv_list next, surf_error *err) {
    surf_buffer text = {0};
    fnv_encode(next.lines, next.count, &text);
    surf_status status = text.failed ? surf_out_of_memory(err) : SURF_OK;
    if (status == SURF_OK && !holds_lines(g, next))
        status = stage_write(&g->staged, g->path, surf_buffer_bytes(&text), 0, err);
    surf_buffer_free(&text);
    return status == SURF_OK ? stage_commit(&g->staged, err) : status;
}

static surf_status update_recipe(check *c, const batch_recipe *recipe, surf_buffer *said,
                                 surf_error *err) {
    golden *g = &c->goldens[recipe->index];
    if (g->error && c->settings->batch.only.count) {
        *err = *g->error;
        return err->status;
    }
    fnv_list next;
    SURF_TRY(batch_next_lines(c->batch, recipe, g->listed, c->arena, &next, err));
    SURF_TRY(commit(g, next, err));

    size_t added = 0, changed = 0;
    for (size_t i = 0; i < next.count; i++) {
        const fnv_line *old = fnv_find(g->listed, next.lines[i].name);
        added += !old;
        changed += old && old->digest != next.lines[i].digest;
    }
    /* Beside the recipe nothing is removed, since an old output may now be another recipe's input.
     */
    bool apart = !file_ids_equal(file_look(recipe->out).id, file_look(recipe->folder).id);
    for (size_t i = 0; apart && i < g->listed.count; i++) {
        const fnv_line *old = &g->listed.lines[i];
        if (!fnv_find(next, old->name) && !batch_still_makes(c->batch, recipe, old->name))
            SURF_TRY(listing_remove_file(recipe->out, old, err));
    }
    size_t kept = next.count - added;
    surf_put_format(said, "%s: %zu new, %zu changed, %zu removed, %zu the same\n", g->path, added,
                    changed, g->listed.count - kept, kept - changed);
    return SURF_OK;
}

surf_status check_update(check *c, surf_buffer *said, surf_error *err) {
    for (size_t i = 0; i < batch_recipe_count(c->batch); i++) {
        const batch_recipe *recipe = batch_recipe_at(c->batch, i);
        if (recipe->complete) SURF_TRY(update_recipe(c, recipe, said, err));
    }
    for (size_t i = 0; c->settings->batch.prune && i < c->orphans.count; i++) {
        SURF_TRY(check_remove_orphan(c, c->orphans.items[i], err));
        surf_put_format(said, "%s: removed, as its recipe is gone\n", c->orphans.items[i]);
    }
    return SURF_OK;
}
