/* A model that rays can paint. */
#ifndef SURF_OPS_WETSIM_MODEL_H
#define SURF_OPS_WETSIM_MODEL_H

#include "ops/wetsim/canvas.h"

struct surf_wet_model {
    const struct surf_model *model; /* has UVs in set 0 */
    struct surf_bvh *bvh;
    struct surf_model *owned; /* `model`, where that is a copy of a caller's arrays */
};

/* Where a ray in the model's own space first meets it. False for a miss. */
bool surf_wet_model_hit(const surf_wet_model *model, surf_vec3 from, surf_vec3 direction,
                        surf_wet_spot *spot);

#endif
