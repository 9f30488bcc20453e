/* Reading goldens. */
#include "base/hash.h"
#include "base/text.h"
#include "cmd/check/check.h"
#include "codec/gltf/write.h"
#include "codec/picture/picture.h"
#include "sys/guard.h"
#include "sys/path.h"

surf_status golden_load(check *c, const batch_recipe *recipe, surf_error *err) {
    golden *g = &c->goldens[recipe->index];
    const char *name = surf_arena_printf(c->arena, "%s.fnv", recipe->stem);
    if (name) g->path = path_join(c->arena, recipe->out, name);
    if (c->arena->failed) return surf_out_of_memory(err);
    file_stamp stamp = file_look(g->path);
    if (!c->settings->update) SURF_TRY(guard_input(g->path, stamp, err));
    g->present = stamp.kind != FILE_ABSENT;
    surf_status status = g->present ? listing_read(g->path, c->arena, &g->listed, err) : SURF_OK;
    if (status == SURF_OK || status == SURF_E_MEMORY) return status;

    /* A damaged file fails its own recipe, and --update replaces it. */
    g->error = surf_arena_copy(c->arena, err, sizeof *err);
    *err = (surf_error){0};
    return g->error ? SURF_OK : surf_out_of_memory(err);
}

const char *golden_copy_path(surf_arena *arena, const batch_recipe *recipe, const char *name) {
    return path_may_leave(name) ? NULL : path_join(arena, recipe->out, name);
}

surf_status golden_copy_read(surf_arena *arena, const char *path, golden_copy *out,
                             surf_error *err) {
    *out = (golden_copy){0};
    if (arena->failed) return surf_out_of_memory(err);
    if (!path) return SURF_OK;
    surf_status status = file_read_own(path, FILE_SIZE_LIMIT, arena, &out->file, NULL);
    const picture_codec *codec = picture_codec_for(path);
    if (status == SURF_OK && codec)
        status = picture_decode_any(out->file, path, &out->picture, NULL);
    if (status == SURF_OK)
        out->digest = codec && codec->digests_pixels
                          ? surf_image_digest(out->picture)
                          : surf_fnv(SURF_FNV_START, out->file.data, out->file.size);
    out->content = out->digest;
    if (status == SURF_OK && surf_ends_with(path, ".glb"))
        status = gltf_content_digest(NULL, out->file, &out->content, NULL);
    if (status != SURF_OK) out->file = (surf_bytes){0};
    return status == SURF_E_MEMORY ? surf_out_of_memory(err) : SURF_OK;
}
