#include "ops/wetsim/model.h"

#include "geom/asset/model.h"
#include "geom/ray/bvh.h"

#include <stdlib.h>

surf_status surf_wet_model_borrow(surf_context *ctx, const surf_model *model, surf_wet_model **out,
                                  surf_error *err) {
    *out = NULL;
    SURF_TRY(surf_model_need_uvs(model, 0, err));
    surf_wet_model *made = calloc(1, sizeof *made);
    if (!made) return surf_out_of_memory(err);
    made->model = model;
    surf_status status =
        surf_bvh_create(ctx, model->positions, model->triangle_count, &made->bvh, err);
    if (status == SURF_OK)
        *out = made;
    else
        free(made);
    return status;
}

static surf_status copy_corners(surf_model *model, const float *positions, const float *uvs,
                                size_t vertex_count, const uint32_t *indices, surf_error *err) {
    for (size_t corner = 0; corner < 3 * model->triangle_count; corner++) {
        size_t vertex = indices ? indices[corner] : corner;
        if (vertex >= vertex_count)
            return surf_fail(err, SURF_E_ARGUMENT, "index %zu is %zu, but there are %zu vertices",
                             corner, vertex, vertex_count);
        model->positions[corner] = surf_vec3_from(positions + 3 * vertex);
        model->uvs[0][corner] = (surf_vec2){uvs[2 * vertex], uvs[2 * vertex + 1]};
    }
    return surf_model_finish(model, err);
}

surf_status surf_wet_model_create(surf_context *ctx, const float *positions, const float *uvs,
                                  size_t vertex_count, const uint32_t *indices, size_t index_count,
                                  surf_wet_model **out, surf_error *err) {
    *out = NULL;
    size_t corners = indices ? index_count : vertex_count;
    if (!ctx || !positions || !uvs)
        return surf_fail(err, SURF_E_ARGUMENT, "a model needs a context, positions and UVs");
    if (corners == 0 || corners % 3 != 0)
        return surf_fail(err, SURF_E_ARGUMENT, "%zu corners do not make whole triangles", corners);
    surf_model *model = NULL;
    surf_model_shape shape = {.triangles = corners / 3, .uv_sets = 1};
    SURF_TRY(surf_model_create(shape, &model, err));
    surf_status status = copy_corners(model, positions, uvs, vertex_count, indices, err);
    if (status == SURF_OK) status = surf_wet_model_borrow(ctx, model, out, err);
    if (status == SURF_OK)
        (*out)->owned = model;
    else
        surf_model_destroy(model);
    return status;
}

void surf_wet_model_destroy(surf_wet_model *model) {
    if (!model) return;
    surf_bvh_destroy(model->bvh);
    surf_model_destroy(model->owned);
    free(model);
}

/* Moller and Trumbore's weights, in the order of operations that games use, so that a ray lands on
 * the same texel here as there. The tracer's own stay where these are ill-conditioned. */
static void reweigh(const surf_vec3 corners[3], surf_vec3 from, surf_vec3 direction,
                    surf_hit *hit) {
    surf_vec3 first = surf_sub(corners[1], corners[0]), second = surf_sub(corners[2], corners[0]);
    surf_vec3 across = surf_cross(direction, second), offset = surf_sub(from, corners[0]);
    float determinant = surf_dot(first, across);
    if (!(fabsf(determinant) >= 1e-8F)) return;
    float inverse = 1 / determinant;
    float u = surf_dot(offset, across) * inverse;
    float v = surf_dot(direction, surf_cross(offset, first)) * inverse;
    if (!(u >= 0 && v >= 0 && u + v <= 1)) return;
    hit->u = u;
    hit->v = v;
}

bool surf_wet_model_hit(const surf_wet_model *model, surf_vec3 from, surf_vec3 direction,
                        surf_wet_spot *spot) {
    surf_vec3 travel = surf_unit(direction);
    if (surf_dot(travel, travel) == 0 || !isfinite(surf_dot(from, from))) return false;
    surf_hit hit = surf_bvh_nearest(model->bvh, (surf_ray){from, travel, INFINITY}, NULL);
    if (hit.triangle == SURF_NO_HIT || !surf_model_has_uvs(model->model, hit.triangle, 0))
        return false;
    const surf_vec3 *corners = model->model->positions + 3 * (size_t)hit.triangle;
    const surf_vec2 *uvs = model->model->uvs[0] + 3 * (size_t)hit.triangle;
    reweigh(corners, from, direction, &hit);
    float rest = 1 - hit.u - hit.v;
    *spot = (surf_wet_spot){
        .u = rest * uvs[0].x + hit.u * uvs[1].x + hit.v * uvs[2].x,
        .v = rest * uvs[0].y + hit.u * uvs[1].y + hit.v * uvs[2].y,
        .by_ray = true,
        .triangle = hit.triangle,
        .weights = {rest, hit.u, hit.v},
        .position = surf_blend3(corners, hit.u, hit.v),
        .normal = surf_scale(surf_triangle_normal(corners), hit.back ? -1 : 1),
        .travel = travel,
    };
    return true;
}
