/* The steps of a lightbake on a map: check, load, and export. */
#ifndef CLI_CMD_LIGHTBAKE_MAP_STEPS_H
#define CLI_CMD_LIGHTBAKE_MAP_STEPS_H

#include "cmd/lightbake/surface_keys.h"
#include "geom/level/level.h"
#include "geom/view/camera.h"

/* Every key but `lit`. */
typedef struct map_keys {
    const job_input *map;
    const job_input *const *wads;
    size_t wad_count;
    surface_keys surface;
    surf_export_params export;
    surf_view view;
} map_keys;
extern const surf_option map_options[];

/* The first rows of a table of ports. */
// clang-format off
#define MAP_PORTS \
    {"atlas", "The lit faces, padded and packed onto pages.", \
     .placeholders = JOB_PAGE | JOB_MIP | JOB_FRAME}, \
    {"faces", "One lit picture for each face.", \
     .placeholders = JOB_FACE | JOB_MIP | JOB_FRAME, .suffix = "face"}, \
    {"lightmap", "The light alone, on pages; 128 is the texture's own brightness.", \
     .placeholders = JOB_PAGE | JOB_FRAME}, \
    {"textures", "The unlit textures; `<page>` is a texture's number in the map.", \
     .placeholders = JOB_PAGE, .suffix = "texture"}, \
    {"model", "The level as binary glTF. The pictures that it names are made too.", ".glb", \
     .by_default = true}, \
    {"preview", "The model from the player's start.", .by_default = true}
// clang-format on

/* A mode's `memory`. */
uint64_t map_memory(const void *params);
surf_status map_keys_check(job *job, const map_keys *keys, surf_error *err);

/* map_load without the WADs. */
surf_status map_read(job *job, const job_input *map, surf_bytes bytes, bool grey, surf_level **out,
                     surf_error *err);
/* Reads `bytes`, which are the map's own or a relit copy that lasts as long as the job, and finds
 * its textures in WADs. No .lit is read and no warning given. The level lasts as long as the job.
 * `grey` is as for surf_bsp_read. */
surf_status map_load(job *job, const map_keys *keys, surf_bytes bytes, bool grey, surf_level **out,
                     surf_error *err);
/* The `palette`. Refuses to do without one unless every texture has its own; *out is then NULL. */
surf_status map_palette(job *job, const map_keys *keys, const surf_level *level,
                        const surf_palette **out, surf_error *err);
/* Declares and makes those of MAP_PORTS that are wanted, if any, from the level's present light,
 * with their warnings and facts. Only declares them if job_only_lists. */
surf_status map_export(job *job, const map_keys *keys, surf_level *level, surf_error *err);

#endif
