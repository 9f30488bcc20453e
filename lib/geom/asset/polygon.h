/* Cuts a polygon, which may be concave or not quite flat, into triangles. */
#ifndef SURF_GEOM_ASSET_POLYGON_H
#define SURF_GEOM_ASSET_POLYGON_H

#include "base/vec.h"

#include <stdbool.h>

#define SURF_MAX_POLYGON 4096

/* Room to work in, for any number of polygons in turn. Set `steps_left` once. */
typedef struct surf_polygon {
    surf_vec3 corners[SURF_MAX_POLYGON];
    uint32_t triangles[SURF_MAX_POLYGON][3];
    int64_t steps_left; /* tangled outlines take cubic time, so work is rationed */
    double flat[SURF_MAX_POLYGON][2];
    uint32_t next[SURF_MAX_POLYGON], previous[SURF_MAX_POLYGON], dents[SURF_MAX_POLYGON];
} surf_polygon;

/* Turns `count` corners, 3 or more, into count - 2 triangles that wind as the polygon does. A
 * convex quad is cut along its shorter diagonal. False if the steps ran out. */
bool surf_polygon_cut(surf_polygon *polygon, uint32_t count);

#endif
