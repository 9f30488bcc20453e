/* What a user should know about the map that is being exported. */
#include "ops/lightbake/surfaces/export.h"

enum { NAMES_SHOWN = 5 };

/* Names come from the map, and may hold bytes that a terminal would act on. */
static void put_name(surf_buffer *out, size_t place, const char *name) {
    if (place > NAMES_SHOWN) return;
    if (place) surf_put_text(out, ", ");
    if (place == NAMES_SHOWN) name = "...";
    for (; *name; name++) surf_put_u8(out, *name >= ' ' && *name <= '~' ? (uint8_t)*name : '?');
}

static surf_status warn_of_missing(const map_work *work, const surf_place *textures, size_t count,
                                   surf_error *err) {
    const surf_level *level = work->set.level;
    size_t missing = 0, named = 0;
    for (size_t i = 0; i < count; i++) missing += level->textures[textures[i].page].missing;
    if (missing == 0) return SURF_OK;
    surf_buffer text = {0};
    surf_put_format(&text, "%zu %s missing and drawn as grey squares; ", missing,
                    missing == 1 ? "texture is" : "textures are");
    for (size_t i = 0; i < count; i++) {
        const surf_level_texture *texture = &level->textures[textures[i].page];
        if (!texture->missing || !texture->name[0]) continue;
        if (named == 0) surf_put_text(&text, "give `wads` the files or folders that hold ");
        put_name(&text, named++, texture->name);
    }
    if (named == 0) surf_put_text(&text, "compile the map again with its WADs at hand");
    const char *list = surf_level_wad_list(level);
    char name[SURF_WAD_NAME_SIZE];
    size_t listed = 0;
    for (; named && surf_wad_next_name(&list, name); listed++) {
        if (listed == 0) surf_put_text(&text, " (the map lists ");
        put_name(&text, listed, name);
    }
    if (listed) surf_put_u8(&text, ')');
    bool failed = text.failed;
    if (!failed)
        surf_warn(work->run->ctx, "%s: %s", work->run->sink.input_name, (const char *)text.data);
    surf_buffer_free(&text);
    return failed ? surf_out_of_memory(err) : SURF_OK;
}

surf_status surf_export_warn(const map_work *work, const surf_place *textures, size_t count,
                             surf_error *err) {
    surf_context *ctx = work->run->ctx;
    const surf_level *level = work->set.level;
    const char *map = work->run->sink.input_name;
    if (level->light.stale_lump)
        surf_warn(ctx, "%s: its %s lump does not match its light and is left out; light it again",
                  map, level->light.stale_lump);
    if (level->light.cut_faces)
        surf_warn(ctx,
                  "%s: the light of %zu faces runs past the end of the light data and is left out; "
                  "light the map again",
                  map, level->light.cut_faces);
    return warn_of_missing(work, textures, count, err);
}
