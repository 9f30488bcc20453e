/* The keys of a lightbake on a map, and the files that they name. */
#include "cmd/lightbake/map_steps.h"
#include "job/sink.h"
#include "ops/lightbake/surfaces/export.h"

enum { MAX_LISTED_WADS = 256 };

const surf_option map_options[] = {
    {"map", SURF_VALUE(map_keys, map), .flags = SURF_REQUIRED,
     .help = "A compiled Quake or Half-Life map. A path may lead into a PAK."},
    {"wads", SURF_LIST(map_keys, wads, wad_count), .flags = SURF_MAY_BE_FOLDER,
     .help =
         "WADs with the textures that the map lacks, or folders that hold those that it lists."},
    {SURF_SPLICE(map_keys, surface, surface_options)},
    {SURF_SPLICE(map_keys, export, surf_export_options)},
    {SURF_SPLICE(map_keys, view, surf_view_options)},
    {0}};

uint64_t map_memory(const void *params) {
    (void)params;
    return (uint64_t)400 << 20;
}

surf_status map_keys_check(job *job, const map_keys *keys, surf_error *err) {
    SURF_TRY(job_check_flat_model(job, err));
    SURF_TRY(surface_keys_check(job, &keys->surface, err));
    SURF_TRY(JOB_AT(job, keys->view.camera, surf_camera_check(&keys->view.camera, err), err));
    if (keys->export.faces && keys->export.face_count == 0)
        return JOB_REFUSE(job, keys->export.faces, err,
                          "`faces` is empty; list some, or remove it");
    if (keys->export.texturing == SURF_TEXTURING_ATLAS)
        return job_imply(job, "atlas", "model", err);
    if (!job_names(job, "atlas")) job_drop(job, "atlas");
    SURF_TRY(job_imply(job, "textures", "model", err));
    return job_imply(job, "lightmap", "model", err);
}

static bool lacks_textures(const surf_level *level) {
    for (size_t i = 0; i < level->texture_count; i++)
        if (level->textures[i].missing && level->textures[i].name[0]) return true;
    return false;
}

static surf_status supply_from(const job_input *input, surf_level *level, surf_error *err) {
    surf_bytes wad = job_bytes(input);
    return job_blame(input, surf_level_use_wad(level, wad.data, wad.size, err), err);
}

/* Looks in the given folders, beside the map, and where games keep WADs: above `maps`. */
static surf_status find_wad(job *job, const map_keys *keys, const char *name, const job_input **out,
                            surf_error *err) {
    static const char *const folders[] = {"", "../", "../gfx/"};
    *out = NULL;
    for (size_t i = 0; i < keys->wad_count && !*out; i++)
        if (job_input_kind(keys->wads[i]) == JOB_FILE_FOLDER)
            SURF_TRY(job_side_input(job, keys->wads[i], name, out, err));
    for (size_t i = 0; i < SURF_COUNT(folders) && !*out; i++) {
        const char *path = surf_arena_printf(job_arena(job), "%s%s", folders[i], name);
        if (!path) return surf_out_of_memory(err);
        SURF_TRY(job_side_input(job, keys->map, path, out, err));
    }
    return SURF_OK;
}

static surf_status supply_textures(job *job, const map_keys *keys, surf_level *level,
                                   surf_error *err) {
    for (size_t i = 0; i < keys->wad_count; i++)
        if (job_input_kind(keys->wads[i]) != JOB_FILE_FOLDER)
            SURF_TRY(supply_from(keys->wads[i], level, err));
    const char *list = surf_level_wad_list(level);
    char name[SURF_WAD_NAME_SIZE];
    for (int i = 0; i < MAX_LISTED_WADS && lacks_textures(level) && surf_wad_next_name(&list, name);
         i++) {
        const job_input *found;
        SURF_TRY(find_wad(job, keys, name, &found, err));
        if (found) SURF_TRY(supply_from(found, level, err));
    }
    return SURF_OK;
}

static void destroy_level(void *level) {
    surf_level_destroy(level);
}

surf_status map_read(job *job, const job_input *map, surf_bytes bytes, bool grey, surf_level **out,
                     surf_error *err) {
    SURF_TRY(job_blame(map, surf_level_read(bytes.data, bytes.size, grey, out, err), err));
    return job_defer(job, destroy_level, *out, err);
}

surf_status map_load(job *job, const map_keys *keys, surf_bytes bytes, bool grey, surf_level **out,
                     surf_error *err) {
    SURF_TRY(map_read(job, keys->map, bytes, grey, out, err));
    return supply_textures(job, keys, *out, err);
}

surf_status map_palette(job *job, const map_keys *keys, const surf_level *level,
                        const surf_palette **out, surf_error *err) {
    const job_input *input = keys->surface.colors.palette;
    SURF_TRY(job_palette(job, input, out, err));
    if (*out && (*out)->count != 256)
        return job_blame(input,
                         surf_fail(err, SURF_E_FORMAT,
                                   "this palette has %u colours, and a map needs the game's 256",
                                   (*out)->count),
                         err);
    bool needed = keys->surface.mode == SURF_SURFACE_INDEXED;
    for (size_t i = 0; i < level->texture_count; i++) needed |= !level->textures[i].palette;
    if (*out || !needed) return SURF_OK;
    const char *reason = level->format == SURF_BSP30
                             ? "`mode: indexed` needs one palette for all"
                             : "a Quake map does not hold the colours of its";
    return job_blame(keys->map,
                     surf_fail(err, SURF_E_ARGUMENT,
                               "%s textures; give a `palette`, as in --palette gfx/palette.lmp or "
                               "--palette id1/pak0.pak/gfx/palette.lmp",
                               reason),
                     err);
}
