/* check --update: the only code that writes a golden. */
#include "base/text.h"
#include "cmd/check/check.h"
#include "codec/picture/picture.h"
#include "sys/path.h"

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

/* Removes the copy of an output that is no longer made, but only while it is still what its line
 * says. Beside the recipe nothing is removed, since an old output may now be an input. */
static surf_status retire(const batch_recipe *recipe, const fnv_line *line, surf_error *err) {
    surf_arena arena = {0};
    golden_copy old;
    bool apart =
        strcmp(path_identity(&arena, recipe->out), path_identity(&arena, recipe->folder)) != 0;
    bool content = surf_ends_with(line->name, FNV_CONTENT);
    const char *name =
        content ? surf_arena_copy(&arena, line->name, fnv_file_length(line->name)) : line->name;
    const char *path = apart && name ? golden_copy_path(&arena, recipe, name) : NULL;
    surf_status status = golden_copy_read(&arena, path, &old, err);
    if (old.file.data && (content ? old.content : old.digest) == line->digest) file_remove(path);
    surf_image_destroy(old.picture);
    surf_arena_free(&arena);
    return status;
}

static bool is_made(const check *c, const batch_recipe *recipe, const char *name) {
    const batch_job *writer = batch_writer_of(c->batch, recipe, name);
    return writer &&
           (writer->recipe != recipe || golden_find(recipe->lines, recipe->line_count, name));
}

static surf_status update_recipe(check *c, const batch_recipe *recipe, surf_buffer *said,
                                 surf_error *err) {
    golden *g = &c->goldens[recipe->index];
    surf_buffer text = {0};
    fnv_encode(recipe->lines, recipe->line_count, &text);
    surf_status status = text.failed ? surf_out_of_memory(err) : stage_commit(&g->staged, err);
    if (status == SURF_OK)
        status = stage_write(&g->staged, g->path, surf_buffer_bytes(&text), true, err);
    surf_buffer_free(&text);
    SURF_TRY(status);
    SURF_TRY(stage_commit(&g->staged, err));

    size_t added = 0, changed = 0;
    for (size_t i = 0; i < recipe->line_count; i++) {
        const fnv_line *old = golden_find(g->lines, g->line_count, recipe->lines[i].name);
        added += !old;
        changed += old && old->digest != recipe->lines[i].digest;
    }
    for (size_t i = 0; i < g->line_count; i++)
        if (!is_made(c, recipe, g->lines[i].name)) SURF_TRY(retire(recipe, &g->lines[i], err));
    size_t kept = recipe->line_count - added;
    surf_put_format(said, "%s: %zu new, %zu changed, %zu removed, %zu the same\n", g->path, added,
                    changed, g->line_count - kept, kept - changed);
    return SURF_OK;
}

surf_status check_update(check *c, surf_buffer *said, surf_error *err) {
    for (size_t i = 0; i < batch_recipe_count(c->batch); i++) {
        const batch_recipe *recipe = batch_recipe_at(c->batch, i);
        if (recipe->complete) SURF_TRY(update_recipe(c, recipe, said, err));
    }
    return SURF_OK;
}
