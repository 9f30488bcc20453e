/* What `surftool info` says of maps and WADs. */
#include "cmd/describe.h"
#include "cmd/lightbake/map_steps.h"
#include "format/bsp.h"
#include "format/wad.h"
#include "ops/lightbake/surfaces/level_faces.h"

/* Names are in no encoding that is known, so only ASCII is passed on. */
static surf_status fact_name(job *job, const char *fact, const char *name, surf_error *err) {
    char *plain = surf_arena_copy(job_arena(job), name, strlen(name));
    if (!plain) return surf_out_of_memory(err);
    for (char *at = plain; *at; at++)
        if (*at < ' ' || *at > '~') *at = '?';
    job_fact_text(job, fact, plain);
    return SURF_OK;
}

static surf_status describe_faces(job *job, const surf_level *level, surf_error *err) {
    bool *styles = SURF_NEW(job_arena(job), bool, UINT16_MAX + 1);
    if (!styles) return surf_out_of_memory(err);
    int64_t lit = 0, texels = 0;
    for (size_t i = 0; i < level->face_count; i++) {
        const surf_level_face *face = &level->faces[i];
        lit += face->light.style_count > 0;
        for (uint32_t k = 0; k < face->light.style_count; k++) styles[face->light.styles[k]] = true;
        if (surf_level_face_is_shown(level, face) && texels < INT64_MAX / 2)
            texels += (int64_t)face->extents[0] * face->extents[1];
    }
    job_fact_int(job, "faces", (int64_t)level->face_count);
    job_fact_int(job, "lit_faces", lit);
    job_fact_int(job, "surface_texels", texels);
    job_fact_text(job, "light_source", level->light.source);
    job_fact_int(job, "light_samples", (int64_t)level->light.count);
    for (int style = 0; style <= UINT16_MAX; style++)
        if (styles[style]) job_fact_int(job, "styles[]", style);
    return SURF_OK;
}

static surf_status describe_textures(job *job, const surf_level *level, surf_error *err) {
    int64_t missing = 0;
    for (size_t i = 0; i < level->texture_count; i++) missing += level->textures[i].missing;
    job_fact_int(job, "textures", (int64_t)level->texture_count);
    job_fact_int(job, "textures_not_held", missing);
    for (size_t i = 0; i < level->texture_count; i++)
        if (level->textures[i].name[0])
            SURF_TRY(fact_name(job, "names[]", level->textures[i].name, err));
    const char *list = surf_level_wad_list(level);
    for (char name[SURF_WAD_NAME_SIZE]; surf_wad_next_name(&list, name);)
        SURF_TRY(fact_name(job, "wads[]", name, err));
    return SURF_OK;
}

surf_status describe_map(job *job, const job_input *input, surf_error *err) {
    surf_level *level;
    SURF_TRY(map_read(job, input, job_bytes(input), false, &level, err));
    job_fact_text(job, "format", surf_level_format_name(level->format));
    const char *title = surf_entity_value(level->entities.items, "message");
    if (title) SURF_TRY(fact_name(job, "title", title, err));
    job_fact_int(job, "entities", (int64_t)level->entities.count);
    job_fact_int(job, "brush_models", (int64_t)level->model_count - 1);
    SURF_TRY(describe_faces(job, level, err));
    const job_input *lit;
    SURF_TRY(job_side_input(job, input, "*.lit", &lit, err));
    bool fits = lit && surf_lit_apply(level, job_bytes(lit), NULL) == SURF_OK;
    if (lit) job_fact_text(job, "lit_file", fits ? "matches" : "does not match");
    surf_bsp_file file;
    SURF_TRY(surf_bsp_open(job_bytes(input), &file, err));
    for (size_t i = 0; i < file.bspx_count; i++) {
        surf_bspx_lump lump = surf_bspx_at(&file, i);
        SURF_TRY(fact_name(job, "bspx[]", lump.name, err));
    }
    return describe_textures(job, level, err);
}

surf_status describe_wad(job *job, const job_input *input, surf_error *err) {
    surf_wad wad;
    SURF_TRY(job_blame(input, surf_wad_read(job_bytes(input), job_arena(job), &wad, err), err));
    job_fact_text(job, "format", wad.format);
    job_fact_int(job, "entries", (int64_t)wad.entry_count);
    job_fact_int(job, "textures", (int64_t)wad.texture_count);
    for (size_t i = 0; i < wad.texture_count; i++)
        SURF_TRY(fact_name(job, "names[]", wad.textures[i].name, err));
    return SURF_OK;
}
