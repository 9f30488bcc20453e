/* Turns a map's keys into the shading and frames of its export. */
#include "cmd/lightbake/map_steps.h"
#include "job/sink.h"
#include "ops/lightbake/surfaces/export.h"

static surf_status set_up_shading(job *job, const map_keys *map, surf_level *level,
                                  surf_export_params *params, surf_error *err) {
    const surface_keys *keys = &map->surface;
    bool quake = level->format != SURF_BSP30;
    const surf_palette *given;
    SURF_TRY(map_palette(job, map, level, &given, err));
    /* Only a texture's name makes holes, whatever the palette's file says. */
    surf_palette *palette = SURF_NEW(job_arena(job), surf_palette, 1);
    if (!palette) return surf_out_of_memory(err);
    if (given) *palette = *given;
    palette->count = 256;
    for (size_t i = 0; i < 256; i++) palette->rgba[i][3] = 255;
    const surf_style *patterns;
    size_t count;
    surface_setup setup;
    SURF_TRY(surf_level_styles(level, &patterns, &count, err));
    SURF_TRY(surface_keys_set_up(job, keys, palette, quake, patterns, count, &setup, err));
    params->palette = palette;
    params->shading = setup.shading;
    params->frames = setup.frames;
    params->frame_count = setup.frame_count;
    params->first_mip = setup.first_mip;
    params->mip_count = setup.mip_count;
    params->glows = keys->colors.table || palette_keys_glow(&keys->colors, quake);
    if (keys->colors.fullbrights > 0 && !quake && keys->mode == SURF_SURFACE_RGBA)
        surf_warn(job_context(job),
                  "%s: `fullbrights` has no effect, since Half-Life textures have none",
                  job_input_name(map->map));
    return SURF_OK;
}

surf_status map_export(job *job, const map_keys *keys, surf_level *level, surf_error *err) {
    static const job_port ports[] = {MAP_PORTS};
    bool wanted = false;
    for (size_t i = 0; i < SURF_COUNT(ports); i++) wanted |= job_wants(job, ports[i].name);
    if (!wanted) return SURF_OK;
    surf_export_params params = keys->export;
    for (size_t i = 0; i < params.face_count; i++)
        SURF_TRY(
            JOB_AT(job, params.faces[i], surf_level_check_face(level, params.faces[i], err), err));
    SURF_TRY(set_up_shading(job, keys, level, &params, err));
    params.view = &keys->view;
    surf_sink sink = job_sink(job, keys->map);
    return job_blame(keys->map, surf_level_export(job_context(job), level, &params, &sink, err),
                     err);
}
