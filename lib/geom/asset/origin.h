/* A float holds 24 bits, so a house at its surveyed place would lie on a grid of half a metre. A
 * model that is far from (0, 0, 0) for its size is therefore measured from an origin near it. */
#ifndef SURF_GEOM_ASSET_ORIGIN_H
#define SURF_GEOM_ASSET_ORIGIN_H

#include "geom/asset/asset.h"

/* Starts as {0}. */
typedef struct surf_extent {
    double min[3], max[3];
    bool any;
} surf_extent;

/* Takes in a point. False once the extent is too large to count as far, whatever may follow. */
bool surf_extent_add(surf_extent *extent, const double point[3]);
/* Round numbers near it, if it is far; and otherwise zeros. */
void surf_extent_origin(const surf_extent *extent, double origin[3]);

#endif
