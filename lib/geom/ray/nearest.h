/* The point of a surface that is nearest to a point in space. */
#ifndef SURF_GEOM_RAY_NEAREST_H
#define SURF_GEOM_RAY_NEAREST_H

#include "geom/ray/bvh.h"

surf_vec3 surf_nearest_on_segment(surf_vec3 from, surf_vec3 to, surf_vec3 point);

typedef struct surf_nearest {
    uint32_t triangle; /* SURF_NO_HIT if none is within reach */
    float distance;
    surf_vec3 point;
} surf_nearest;

/* `corners` are those that the tree was made from. Ties go to the lower triangle. The search starts
 * at `guess`, which is above 0, and widens up to `reach`; the result does not depend on it. */
surf_nearest surf_bvh_nearest_point(const surf_bvh *bvh, const surf_vec3 *corners, surf_vec3 point,
                                    float guess, float reach);

#endif
