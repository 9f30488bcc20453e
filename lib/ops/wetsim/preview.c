/* A canvas under the studio's lights. */
#include "geom/view/preview.h"
#include "ops/wetsim/film/liquids.h"
#include "ops/wetsim/model.h"

surf_status surf_wet_preview(surf_wet *canvas, const surf_wet_target *targets, size_t count,
                             const surf_view *view, surf_image **out, surf_error *err) {
    *out = NULL;
    const surf_wet_ground *ground = &canvas->ground;
    surf_pbr_set set = {.maps[SURF_PBR_NORMAL] = ground->normal};
    for (size_t i = 0; i < count; i++) {
        if (targets[i].layer == SURF_WET_ALBEDO) set.maps[SURF_PBR_ALBEDO] = targets[i].image;
        if (targets[i].layer == SURF_WET_ORM) set.maps[SURF_PBR_ORM] = targets[i].image;
        if (targets[i].layer == SURF_WET_NORMAL) set.maps[SURF_PBR_NORMAL] = targets[i].image;
    }
    surf_material material = surf_preview_plain_material();
    surf_material_use_set(&material, &set, 0);
    surf_preview_scene scene = {.materials = &material,
                                .material_count = 1,
                                .windows = surf_is_photo(canvas),
                                .floor = surf_is_photo(canvas) && surf_film_is_floor(canvas)};
    scene.outdoors = scene.floor && surf_film_has_rain(canvas);
    if (!ground->model) return surf_preview_panel(canvas->ctx, scene, view, out, err);
    surf_view whole;
    SURF_TRY(surf_view_adopt(view, &whole, err));
    scene.model = ground->model->model;
    return surf_preview_model(canvas->ctx, &scene, &whole, out, err);
}
