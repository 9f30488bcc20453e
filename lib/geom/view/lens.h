/* A camera that has been placed: from points of the world to pixels and back. */
#ifndef SURF_GEOM_VIEW_LENS_H
#define SURF_GEOM_VIEW_LENS_H

#include "geom/asset/model.h"
#include "geom/uv/raster.h"
#include "geom/view/camera.h"

/* Doubles, so that a small model far from the origin keeps its shape. */
typedef struct surf_dvec3 {
    double x, y, z;
} surf_dvec3;

typedef struct surf_lens {
    uint32_t width, height;
    surf_dvec3 eye;
    surf_vec3 right, up, forward;
    double focal; /* pixels */
    double near;  /* nothing nearer than this is seen */
} surf_lens;

/* What a camera does where its keys are not given. */
typedef struct surf_framing {
    float yaw, pitch;
    float fill; /* the share of the picture's width or height that the model takes */
} surf_framing;

surf_lens surf_lens_frame(const surf_camera *camera, surf_framing framing, const surf_model *model,
                          uint32_t width, uint32_t height);
/* A square view of a whole model from far away in a unit direction, as a light has it. */
surf_lens surf_lens_distant(const surf_model *model, surf_vec3 toward_light, uint32_t side);

/* A point in the lens's own space: x right, y up and z ahead. */
static inline surf_dvec3 surf_lens_local(const surf_lens *lens, surf_vec3 point) {
    double x = point.x - lens->eye.x, y = point.y - lens->eye.y, z = point.z - lens->eye.z;
    return (surf_dvec3){x * lens->right.x + y * lens->right.y + z * lens->right.z,
                        x * lens->up.x + y * lens->up.y + z * lens->up.z,
                        x * lens->forward.x + y * lens->forward.y + z * lens->forward.z};
}

/* The pixel of such a point, which lies ahead. */
static inline surf_point surf_lens_project(const surf_lens *lens, surf_dvec3 local) {
    double scale = lens->focal / local.z;
    return (surf_point){lens->width * 0.5 + local.x * scale, lens->height * 0.5 - local.y * scale};
}

/* The world direction in which a pixel looks; not unit. */
static inline surf_vec3 surf_lens_ray(const surf_lens *lens, surf_point pixel) {
    float x = (float)((pixel.x - lens->width * 0.5) / lens->focal);
    float y = (float)((lens->height * 0.5 - pixel.y) / lens->focal);
    return surf_along(surf_along(lens->forward, lens->right, x), lens->up, y);
}

/* A triangle as a lens sees it. At any pixel, the planes of `weights` divided by their sum are the
 * perspective-correct weights of its corners, and that sum divided by `volume` is 1 / z. */
typedef struct surf_seen_triangle {
    surf_dvec3 corners[3];
    surf_gradient weights[3];
    double volume; /* positive when its front is seen */
} surf_seen_triangle;

surf_seen_triangle surf_lens_see(const surf_lens *lens, const surf_vec3 corners[3]);
/* The outline of the part beyond the near plane: 0, 3 or 4 pixels. */
int surf_lens_clip(const surf_lens *lens, const surf_dvec3 corners[3], surf_point outline[4]);
/* The weights of corners 1 and 2 at a pixel; outside the triangle they go on, within bounds. */
surf_vec2 surf_seen_weights(const surf_seen_triangle *seen, surf_point pixel);

#endif
