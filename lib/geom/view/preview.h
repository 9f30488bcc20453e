/* Previews of a model in other materials than its own. The public calls are in surftool.h. */
#ifndef SURF_GEOM_VIEW_PREVIEW_H
#define SURF_GEOM_VIEW_PREVIEW_H

#include "base/context.h"
#include "geom/asset/model.h"
#include "geom/view/camera.h"
#include "image/image.h"

/* White, with the factors that stand for "not given": a preview shows those as a satin dielectric
 * wherever no map says otherwise. */
surf_material surf_preview_plain_material(void);

/* Zero is the default of every field. */
typedef struct surf_preview_scene {
    const surf_model *model;
    /* Indexed by each triangle's material. The last also serves all later ones, so one will do for
     * a whole model. With none, the model's own are used. */
    const surf_material *materials;
    size_t material_count;
    const uint32_t *triangle_materials; /* in place of the model's own, as for UDIM tiles */
    bool cull_back_faces, spare_double_sided;
    bool windows;  /* in the studio, for liquid to reflect */
    bool floor;    /* the model is a panel that lies level, and they stand where it mirrors them */
    bool outdoors; /* that floor lies under the sky */
    bool translucent;      /* glass and blended materials show what is behind them */
    surf_color background; /* where alpha is 0: the studio's, with the model's shadow on it */
    /* Optional: the sRGB colour that is seen in a direction, in place of the background. */
    surf_vec3 (*sky)(const void *user, surf_vec3 direction);
    const void *sky_user;
} surf_preview_scene;

/* A NULL view is the default one. */
surf_status surf_preview_model(surf_context *ctx, const surf_preview_scene *scene,
                               const surf_view *view, surf_image **out, surf_error *err);
/* surf_preview_flat, of a scene that has no model and one material. */
surf_status surf_preview_panel(surf_context *ctx, surf_preview_scene scene, const surf_view *view,
                               surf_image **out, surf_error *err);
/* Flags each triangle that the same call would show, so that only their pictures need be made. A
 * material with an alpha cut-off is taken to hide nothing. */
surf_status surf_preview_visible(surf_context *ctx, const surf_preview_scene *scene,
                                 const surf_view *view, bool *seen, surf_error *err);

#endif
