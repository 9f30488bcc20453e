/* Shaded, antialiased pictures, under studio lights that follow the camera. They are opaque RGBA8.
 */
#ifndef SURFTOOL_PREVIEW_H
#define SURFTOOL_PREVIEW_H

#include "asset.h"

SURF_BEGIN_DECLARATIONS

#define SURF_CAMERA_UNSET 0x1p100F /* the value of a field that is left to be worked out */

typedef enum surf_up_axis { SURF_UP_Y = 0, SURF_UP_Z = 1 } surf_up_axis;

/* Without a position it circles the model, at the distance where all of it is in view. */
typedef struct surf_camera {
    float position[3], target[3];
    float yaw, pitch; /* degrees; yaw 0 looks along -Z (+Y if Z is up), pitch 90 straight down */
    float fov;        /* degrees, from top to bottom */
    float zoom;
    uint32_t up; /* a surf_up_axis */
} surf_camera;

typedef struct surf_view {
    uint32_t struct_size;
    uint32_t size[2]; /* 0 for the default */
    surf_camera camera;
} surf_view;

SURF_API void surf_view_init(surf_view *view, size_t size);

/* A model in its own materials. Throughout, a NULL view is the default one. */
SURF_API surf_status surf_preview(surf_context *ctx, const surf_model *model, const surf_view *view,
                                  surf_image **out, surf_error *err);
/* One material, face on and filling the picture, which by default has the shape of its maps. A
 * camera that is turned or moved sees it as a panel of height 1 that faces +Z. */
SURF_API surf_status surf_preview_flat(surf_context *ctx, const surf_material *material,
                                       const surf_view *view, surf_image **out, surf_error *err);

SURF_END_DECLARATIONS

#endif
