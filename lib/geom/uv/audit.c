#include "geom/uv/audit.h"

#include "geom/uv/pieces.h"

#include <stdlib.h>

#define TAIL 0.05

typedef struct patch {
    float density, area;
} patch;

/* Patches that compare equal are the same, so their order does not matter. */
static int compare_patches(const void *first, const void *second) {
    const patch *a = first, *b = second;
    if (a->density != b->density) return a->density < b->density ? -1 : 1;
    return (a->area > b->area) - (a->area < b->area);
}

static double density_at(const patch *patches, size_t count, double area_below) {
    size_t i = 0;
    for (; i + 1 < count; i++) {
        area_below -= patches[i].area;
        if (area_below <= 0) break;
    }
    return patches[i].density;
}

double surf_texel_area(const surf_model *model, const surf_texel_params *params, size_t triangle) {
    return -surf_uv_area(model->uvs[params->uv_set] + 3 * triangle) * params->width *
           params->height;
}

surf_status surf_uv_audit_make(const surf_model *model, const surf_texel_params *params,
                               const surf_texel_map *map, surf_uv_audit *out, surf_error *err) {
    *out = (surf_uv_audit){.outside = map->outside_triangles,
                           .coverage = (double)map->inside_texels / map->width / map->height,
                           .overlapping_texels = map->overlapping_texels,
                           .shared_texels = map->shared_texels};
    patch *patches = malloc((model->triangle_count + 1) * sizeof *patches);
    if (!patches) return surf_out_of_memory(err);
    size_t count = 0;
    double all_texels = 0, all_area = 0;
    for (size_t t = 0; t < model->triangle_count; t++) {
        if (params->chosen && !params->chosen[t]) continue;
        out->triangles++;
        if (!surf_model_has_uvs(model, t, params->uv_set)) {
            out->unmapped++;
            continue;
        }
        double texels = surf_texel_area(model, params, t);
        float area = surf_triangle_area(model->positions + 3 * t);
        out->zero_area += texels == 0;
        out->flipped += texels < 0;
        if (texels == 0 || !(area > 0 && area < INFINITY)) continue;
        double density = sqrt(fabs(texels) / area);
        patches[count++] = (patch){(float)SURF_MIN(density, 1e30), area};
        all_texels += fabs(texels);
        all_area += area;
    }
    if (count > 0) {
        qsort(patches, count, sizeof *patches, compare_patches);
        out->density = sqrt(all_texels / all_area);
        out->density_low = density_at(patches, count, all_area * TAIL);
        out->density_high = density_at(patches, count, all_area * (1 - TAIL));
    }
    free(patches);
    return SURF_OK;
}

/* A triangle with less than this share of the square of the model's size is a sliver in space too.
 */
#define SLIVER 1e-7F

void surf_warn_of_collapsed_uvs(surf_context *ctx, const surf_model *model,
                                const surf_texel_params *params) {
    float size = surf_model_size(model);
    size_t count = 0;
    for (size_t t = 0; t < model->triangle_count; t++)
        count += (!params->chosen || params->chosen[t]) &&
                 surf_model_has_uvs(model, t, params->uv_set) &&
                 surf_uv_area(model->uvs[params->uv_set] + 3 * t) == 0 &&
                 surf_triangle_area(model->positions + 3 * t) > SLIVER * size * size;
    if (count)
        surf_warn(ctx,
                  "%zu of the triangles have no area in UV set %u, and so no texels of their own; "
                  "unwrap them, or the whole model with `surftool mesh --unwrap always`",
                  count, params->uv_set);
}
