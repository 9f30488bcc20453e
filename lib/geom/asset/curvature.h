/* Mean curvature at a point of a model, such as a texel's, averaged over a radius so that hard
 * edges have a width. It shows neither UV seams nor the way in which flat faces are cut up. */
#ifndef SURF_GEOM_ASSET_CURVATURE_H
#define SURF_GEOM_ASSET_CURVATURE_H

#include "base/context.h"
#include "geom/asset/model.h"

typedef struct surf_curvature surf_curvature;

/* `radius` is in the model's units, and above 0. */
surf_status surf_curvature_create(surf_context *ctx, const surf_model *model, float radius,
                                  surf_curvature **out, surf_error *err);
void surf_curvature_destroy(surf_curvature *curvature);

/* In 1 / the model's units: 1 / r on a sphere, 0 on a plane, below 0 in a hollow. On a hard convex
 * right-angled edge it is about 1 / radius, and falls to 0 a radius away. Any thread may ask. */
float surf_curvature_at(const surf_curvature *curvature, const surf_model_point *point);

#endif
