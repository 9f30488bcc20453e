/* What a bake tells its user. */
#include "ops/mesh/bake.h"

#include "geom/uv/audit.h"

#include <inttypes.h>

static void report_vector(surf_run *run, const char *name, const double origin[3],
                          surf_vec3 vector) {
    for (int axis = 0; axis < 3; axis++)
        surf_fact_real(run, name, origin[axis] + surf_axis(vector, axis));
}

/* Whoever reads a map needs the lengths that it was made with. */
static void report_scales(surf_run *run, const surf_bake_plan *plan, unsigned maps) {
    const surf_bake_params *params = &plan->params;
    if (maps & (SURF_MAP_BIT(AO) | SURF_MAP_BIT(BENT_NORMAL)))
        surf_fact_real(run, "ao_distance", params->ao_distance);
    if (maps & SURF_MAP_BIT(THICKNESS))
        surf_fact_real(run, "thickness_distance", params->thickness_distance);
    if (maps & SURF_MAP_BIT(CURVATURE))
        surf_fact_real(run, "curvature_scale", params->curvature_scale);
    if (maps & SURF_MAP_BIT(HEIGHT)) surf_fact_real(run, "height_range", params->height_range);
    if (maps & SURF_MAP_BIT(EMISSIVE))
        surf_fact_real(run, "emissive_strength", surf_bake_emissive_strength(&plan->models));
    if (surf_bake_adapts(plan)) {
        surf_fact_real(run, "front", params->front);
        surf_fact_real(run, "rear", params->rear);
    }
    if (!(maps & SURF_MAP_BIT(POSITION))) return;
    report_vector(run, "position_bounds.min[]", plan->models.low->origin, plan->bounds.min);
    report_vector(run, "position_bounds.max[]", plan->models.low->origin, plan->bounds.max);
}

static size_t count_unmapped(const surf_bake_plan *plan) {
    size_t count = 0;
    for (size_t t = 0; t < plan->models.low->triangle_count; t++)
        count +=
            plan->texels.chosen[t] && !surf_model_has_uvs(plan->models.low, t, plan->params.uv_set);
    return count;
}

static void warn(surf_run *run, const char *name, const surf_bake_plan *plan,
                 surf_bake_counts counts) {
    surf_context *ctx = run->ctx;
    size_t unmapped = count_unmapped(plan);
    if (unmapped)
        surf_warn(ctx, "%s: %zu of its triangles have no UVs; they block rays, but are not baked",
                  name, unmapped);
    surf_warn_of_collapsed_uvs(ctx, plan->models.low, &plan->texels);
    if (counts.overlapping)
        surf_warn(ctx,
                  "%s: UVs overlap on %" PRIu64 " of %" PRIu64 " texels, where only the first "
                  "triangle is baked; the `layout` output shows where",
                  name, counts.overlapping, counts.covered);
    if (counts.shared)
        surf_warn(ctx,
                  "%s: materials share %" PRIu64 " texels, where only the first is baked; bake one "
                  "at a time with `material`",
                  name, counts.shared);
    if (counts.missed)
        surf_warn(ctx,
                  "%s: rays from %" PRIu64 " of %" PRIu64 " texels missed the high model; line the "
                  "two up, or enlarge `%s` (%.3g) or `rear` (%.3g)",
                  name, counts.missed, counts.covered, plan->models.cage ? "cage" : "front",
                  plan->params.front, plan->params.rear);
    if (!counts.covered) surf_warn(ctx, "%s: its UVs cover no texel; unwrap it within 0..1", name);
}

void surf_bake_report(surf_run *run, const surf_bake_plan *plan, unsigned maps,
                      surf_bake_counts counts) {
    surf_fact_int(run, "covered_texels", (int64_t)counts.covered);
    surf_fact_int(run, "overlapping_texels", (int64_t)counts.overlapping);
    surf_fact_int(run, "shared_texels", (int64_t)counts.shared);
    if (plan->models.high) surf_fact_int(run, "missed_texels", (int64_t)counts.missed);
    report_scales(run, plan, maps);
    warn(run, run->sink.input_name, plan, counts);
}
