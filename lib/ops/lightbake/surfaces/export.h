/* What the parts of surf_level_export share. */
#ifndef SURF_OPS_LIGHTBAKE_SURFACES_EXPORT_H
#define SURF_OPS_LIGHTBAKE_SURFACES_EXPORT_H

#include "base/run.h"
#include "geom/view/camera.h"
#include "ops/lightbake/surfaces/level_mesh.h"
#include "ops/lightbake/surfaces/sky.h"

typedef struct map_work {
    surf_run *run;
    surf_export_params params;
    surf_view view;
    surf_lighting still; /* the one frame of a caller who gives none */
    surf_face_set set;
    surf_layout surfaces, light; /* each has no pages unless it is needed */
    surf_level_mesh mesh;        /* its model is NULL unless it is needed */
    /* For the preview, of the first frame and mip; NULL without one. Whole atlases are too large
     * to keep, so only the faces in view are cut out of each page as it goes by. */
    bool *in_view;      /* for each face of the set */
    surf_image **crops; /* likewise */
    surf_image **light_pages, **textures;
    surf_sky sky; /* stands in for the sky's faces, which the model leaves out */
} map_work;

extern const surf_option surf_export_options[];

surf_status surf_level_check_face(const surf_level *level, uint32_t face, surf_error *err);

static inline bool map_work_is_tiling(const map_work *work) {
    return work->params.texturing == SURF_TEXTURING_TILING;
}

/* The `page` of each place is the number of a texture that is in use. */
surf_status surf_export_warn(const map_work *work, const surf_place *textures, size_t count,
                             surf_error *err);

/* Emits `faces` and `atlas`, and fills `crops`. */
surf_status surf_export_surfaces(map_work *work, surf_error *err);
/* Emits `lightmap`, and fills `light_pages`. */
surf_status surf_export_lightmap(map_work *work, surf_error *err);

/* Emits `textures`, and fills those of the work. */
surf_status surf_export_textures(map_work *work, const surf_place *places, size_t count,
                                 surf_error *err);

/* Before those: sets up what they are to keep. */
surf_status surf_export_plan_preview(map_work *work, surf_error *err);
surf_status surf_export_preview(map_work *work, surf_error *err);

#endif
