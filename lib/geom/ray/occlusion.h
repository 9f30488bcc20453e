/* How open and how thick a model is at a point, such as a texel's. Any thread may ask. */
#ifndef SURF_GEOM_RAY_OCCLUSION_H
#define SURF_GEOM_RAY_OCCLUSION_H

#include "geom/asset/model.h"
#include "geom/ray/sampling.h"

typedef struct surf_occluder {
    const surf_context *ctx;
    const surf_model *model;
    const surf_bvh *bvh;           /* over model->positions */
    const surf_ray_filter *filter; /* may be NULL */
    uint32_t samples;
    float reach; /* in the model's units */
} surf_occluder;

/* The share of cosine-distributed rays that hit nothing; 1 is open. `shift` comes from
 * surf_sample_shift. `bent`, which may be NULL, gets the unit mean of the open rays, or the normal
 * if none is. */
float surf_occlusion_at(const surf_occluder *occluder, const surf_model_point *point,
                        surf_vec2 shift, surf_vec3 *bent);
/* The mean length of such rays sent inwards, as a share of the reach; 0 is thin. */
float surf_thickness_at(const surf_occluder *occluder, const surf_model_point *point,
                        surf_vec2 shift);

#endif
