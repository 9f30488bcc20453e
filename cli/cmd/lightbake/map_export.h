/* What the parts of map_export share. */
#ifndef CLI_CMD_LIGHTBAKE_MAP_EXPORT_H
#define CLI_CMD_LIGHTBAKE_MAP_EXPORT_H

#include "cmd/lightbake/map_steps.h"
#include "ops/lightbake/level_mesh.h"
#include "ops/lightbake/sky.h"

typedef struct map_work {
    job *job;
    const map_keys *keys;
    const surf_palette *palette;
    surface_setup setup;
    surf_face_set set;
    surf_layout surfaces, light; /* each has no pages unless it is needed */
    surf_level_mesh mesh;        /* its model is NULL unless it is needed */
    /* For the preview, of the first frame and mip; NULL without one. Whole atlases are too large
     * to keep, so only the faces in view are cut out of each page as it goes by. */
    bool *in_view;         /* for each face of the set */
    surf_image **cuttings; /* likewise */
    surf_image **light_pages, **textures;
    surf_sky sky; /* stands in for the sky's faces, which the model leaves out */
} map_work;

static inline bool map_work_is_tiling(const map_work *work) {
    return work->keys->texturing == MAP_TEXTURING_TILING;
}

/* The `page` of each place is the number of a texture that is in use. */
surf_status map_warn(const map_work *work, const job_place *textures, size_t count,
                     surf_error *err);

/* Emits `faces` and `atlas`, and fills `cuttings`. */
surf_status map_make_surfaces(map_work *work, surf_error *err);
/* Emits `lightmap`, and fills `light_pages`. */
surf_status map_make_lightmap(map_work *work, surf_error *err);

/* Emits `textures`, and fills those of the work. */
surf_status map_make_textures(map_work *work, const job_place *places, size_t count,
                              surf_error *err);

/* Before those: sets up what they are to keep. */
surf_status map_plan_preview(map_work *work, surf_error *err);
surf_status map_make_preview(map_work *work, surf_error *err);

#endif
