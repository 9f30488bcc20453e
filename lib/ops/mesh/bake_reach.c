/* How far the high model lies from the low one. Some of its triangles are measured, taken evenly by
 * number and not by area, since it is small, fine parts that stand out. */
#include "ops/mesh/bake.h"

#include "geom/ray/nearest.h"

/* Adaptive rays reach this much farther than was measured, within these shares of the size. */
#define SPARE_REACH 1.5F
#define LEAST_REACH 0.025F
#define MOST_REACH 0.25F
#define TOLERANCE 1.02F
enum { ADAPTIVE_PROBES = 65536, WARNING_PROBES = 4096 };

typedef struct survey {
    size_t probes, beyond; /* the rays' reach, on the outside */
    float farthest;        /* of those that are within MOST_REACH */
    float outermost;
} survey;

static surf_status take_survey(surf_context *ctx, const surf_bake_plan *plan, size_t most,
                               survey *out, surf_error *err) {
    const surf_model *low = plan->models.low, *high = plan->models.high;
    surf_bvh *bvh;
    SURF_TRY(surf_bvh_create(ctx, low->positions, low->triangle_count, &bvh, err));
    float size = SURF_MAX(surf_model_size(low), 1e-12F), guess = 0;
    *out = (survey){.probes = SURF_MIN(3 * high->triangle_count, most)};
    for (size_t i = 0; i < out->probes; i++) {
        surf_vec3 at = high->positions[(uint64_t)i * 3 * high->triangle_count / out->probes];
        surf_nearest near =
            surf_bvh_nearest_point(bvh, low->positions, at, SURF_MAX(guess, size / 1024), INFINITY);
        guess = near.distance;
        if (near.triangle == SURF_NO_HIT || !plan->texels.chosen[near.triangle]) continue;
        if (near.distance <= MOST_REACH * size)
            out->farthest = SURF_MAX(out->farthest, near.distance);
        surf_vec3 normal = surf_triangle_normal(low->positions + 3 * (size_t)near.triangle);
        float height = surf_dot(surf_sub(at, near.point), normal);
        out->outermost = SURF_MAX(out->outermost, height);
        out->beyond += height > plan->params.front * TOLERANCE + size * 1e-5F;
    }
    surf_bvh_destroy(bvh);
    return SURF_OK;
}

surf_status surf_bake_find_reach(surf_context *ctx, const surf_bake_plan *plan, float *reach,
                                 surf_error *err) {
    survey found;
    SURF_TRY(take_survey(ctx, plan, ADAPTIVE_PROBES, &found, err));
    float size = SURF_MAX(surf_model_size(plan->models.low), 1e-12F);
    *reach = SURF_CLAMP(found.farthest * SPARE_REACH, LEAST_REACH * size, MOST_REACH * size);
    return SURF_OK;
}

surf_status surf_bake_check_reach(surf_run *run, const surf_bake_plan *plan, surf_error *err) {
    survey found;
    SURF_TRY(take_survey(run->ctx, plan, WARNING_PROBES, &found, err));
    bool can_adapt = plan->params.projection != SURF_AIM_ADAPTIVE && !plan->models.cage;
    if (found.beyond)
        surf_warn(run->ctx,
                  "%s: parts of the high model stand up to %.3g outside it, where rays that start "
                  "at %.3g lose them; enlarge `%s`%s",
                  run->sink.input_name, found.outermost, plan->params.front,
                  plan->models.cage ? "cage" : "front",
                  can_adapt ? ", or use `projection: adaptive`" : "");
    return SURF_OK;
}
