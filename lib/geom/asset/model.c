#include "geom/asset/model.h"

#include <stdlib.h>
#include <string.h>

surf_material surf_default_material(void) {
    return (surf_material){.struct_size = sizeof(surf_material),
                           .lightmap_scale = 1,
                           .name = "",
                           .base_color = {1, 1, 1, 1},
                           .roughness = 1,
                           .normal_scale = 1,
                           .occlusion_strength = 1,
                           .alpha_cutoff = 0.5F};
}

static void allocate_arrays(surf_model *model, surf_model_shape shape) {
    surf_arena *arena = &model->arena;
    size_t corners = 3 * shape.triangles;
    model->triangle_count = shape.triangles;
    model->material_count = SURF_MAX(shape.materials, 1);
    model->object_count = SURF_MAX(shape.objects, 1);
    model->light_count = shape.lights;
    model->positions = SURF_NEW(arena, surf_vec3, corners);
    model->normals = SURF_NEW(arena, surf_vec3, corners);
    for (uint32_t set = 0; set < SURF_MIN(shape.uv_sets, SURF_MAX_UV_SETS); set++)
        model->uvs[set] = SURF_NEW(arena, surf_vec2, corners);
    if (shape.colors) model->colors = SURF_NEW(arena, surf_color, corners);
    if (shape.tangents) model->tangents = SURF_NEW(arena, surf_tangent, corners);
    model->material_of = SURF_NEW(arena, uint32_t, shape.triangles);
    model->object_of = SURF_NEW(arena, uint32_t, shape.triangles);
    model->lacks_uvs = SURF_NEW(arena, uint8_t, shape.triangles);
    model->new_uvs = SURF_NEW(arena, uint8_t, shape.triangles);
    model->materials = SURF_NEW(arena, surf_material, model->material_count);
    model->objects = SURF_NEW(arena, const char *, model->object_count);
    model->lights = SURF_NEW(arena, surf_model_light, shape.lights);
}

surf_status surf_model_create(surf_model_shape shape, surf_model **out, surf_error *err) {
    *out = NULL;
    if (shape.triangles > SURF_MAX_TRIANGLES)
        return surf_fail(err, SURF_E_LIMIT,
                         "the model has %zu triangles and the limit is %u; split or simplify it",
                         shape.triangles, SURF_MAX_TRIANGLES);
    surf_model *model = calloc(1, sizeof *model);
    if (!model) return surf_out_of_memory(err);
    allocate_arrays(model, shape);
    if (model->arena.failed) {
        surf_model_destroy(model);
        return surf_out_of_memory(err);
    }
    for (size_t i = 0; model->colors && i < 3 * shape.triangles; i++)
        model->colors[i] = (surf_color){1, 1, 1, 1};
    for (size_t i = 0; i < model->material_count; i++)
        model->materials[i] = surf_default_material();
    for (size_t i = 0; i < model->object_count; i++) model->objects[i] = "";
    *out = model;
    return SURF_OK;
}

#define COPY_ARRAY(array, count)                                                                   \
    if (model->array) memcpy(copy->array, model->array, (count) * sizeof *model->array)

surf_status surf_model_copy(const surf_model *model, uint32_t uv_sets, surf_model **out,
                            surf_error *err) {
    surf_model_shape shape = {model->triangle_count,
                              model->material_count,
                              model->object_count,
                              model->light_count,
                              uv_sets,
                              model->colors != NULL,
                              model->tangents != NULL};
    for (uint32_t set = uv_sets; set < SURF_MAX_UV_SETS; set++)
        if (model->uvs[set]) shape.uv_sets = set + 1;
    SURF_TRY(surf_model_create(shape, out, err));
    surf_model *copy = *out;
    size_t corners = 3 * shape.triangles;
    COPY_ARRAY(positions, corners);
    COPY_ARRAY(normals, corners);
    COPY_ARRAY(colors, corners);
    COPY_ARRAY(tangents, corners);
    COPY_ARRAY(material_of, shape.triangles);
    COPY_ARRAY(object_of, shape.triangles);
    COPY_ARRAY(lacks_uvs, shape.triangles);
    COPY_ARRAY(new_uvs, shape.triangles);
    COPY_ARRAY(materials, shape.materials);
    COPY_ARRAY(objects, shape.objects);
    COPY_ARRAY(lights, shape.lights);
    for (uint32_t set = 0; set < shape.uv_sets; set++) {
        COPY_ARRAY(uvs[set], corners);
        for (size_t t = 0; !model->uvs[set] && t < shape.triangles; t++)
            copy->lacks_uvs[t] &= (uint8_t) ~(1U << set);
    }
    copy->bounds = model->bounds;
    memcpy(copy->origin, model->origin, sizeof copy->origin);
    copy->parts = model->parts;
    copy->part_count = model->part_count;
    return SURF_OK;
}

void surf_model_destroy(surf_model *model) {
    if (!model) return;
    surf_asset_destroy(model->owned_asset);
    surf_arena_free(&model->arena);
    free(model);
}

static void destroy_model(void *model) {
    surf_model_destroy(model);
}

surf_status surf_keep_model(surf_run *run, surf_model *model, surf_error *err) {
    return surf_defer(run, destroy_model, model, err);
}

static bool in_range(float value) {
    return fabsf(value) <= SURF_MAX_COORDINATE;
}

static surf_status check_corner(const surf_model *model, size_t corner, surf_error *err) {
    surf_vec3 at = model->positions[corner];
    const char *fault = in_range(at.x) && in_range(at.y) && in_range(at.z) ? NULL : "position";
    for (uint32_t set = 0; set < SURF_MAX_UV_SETS; set++) {
        const surf_vec2 *uvs = model->uvs[set];
        if (uvs && !(in_range(uvs[corner].x) && in_range(uvs[corner].y))) fault = "UV";
    }
    if (!fault) return SURF_OK;
    return surf_fail(err, SURF_E_FORMAT,
                     "triangle %zu has a %s that is not finite or is past the limit of 1e9; check "
                     "the model's scale and export it again",
                     corner / 3, fault);
}

surf_status surf_model_finish(surf_model *model, surf_error *err) {
    surf_box bounds = {{0, 0, 0}, {0, 0, 0}};
    if (model->triangle_count) bounds.min = bounds.max = model->positions[0];
    for (size_t corner = 0; corner < 3 * model->triangle_count; corner++) {
        SURF_TRY(check_corner(model, corner, err));
        bounds.min = surf_min3(bounds.min, model->positions[corner]);
        bounds.max = surf_max3(bounds.max, model->positions[corner]);
        surf_vec3 normal = surf_unit(model->normals[corner]);
        if (surf_is_zero(normal)) normal = surf_triangle_normal(model->positions + corner / 3 * 3);
        model->normals[corner] = surf_is_zero(normal) ? (surf_vec3){0, 1, 0} : normal;
    }
    model->bounds = bounds;
    return SURF_OK;
}

surf_status surf_model_need_uvs(const surf_model *model, uint32_t uv_set, surf_error *err) {
    if (uv_set < SURF_MAX_UV_SETS && model->uvs[uv_set]) return SURF_OK;
    for (uint32_t set = 0; set < SURF_MAX_UV_SETS; set++)
        if (model->uvs[set])
            return surf_fail(err, SURF_E_ARGUMENT,
                             "the model has no UV set %u; use uv_set %u, or export that set too",
                             uv_set, set);
    return surf_fail(err, SURF_E_ARGUMENT,
                     "the model has no UVs; unwrap it, and export it with its UVs");
}

float surf_model_size(const surf_model *model) {
    return surf_length(surf_sub(model->bounds.max, model->bounds.min));
}

/* Doubles keep the direction of a sliver, and the area of a very small or large triangle. */
static double area_vector(const surf_vec3 corners[3], double out[3]) {
    double a[3], b[3];
    for (int k = 0; k < 3; k++) {
        a[k] = (double)surf_axis(corners[1], k) - surf_axis(corners[0], k);
        b[k] = (double)surf_axis(corners[2], k) - surf_axis(corners[0], k);
    }
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
    return sqrt(out[0] * out[0] + out[1] * out[1] + out[2] * out[2]);
}

surf_vec3 surf_triangle_normal(const surf_vec3 corners[3]) {
    double n[3], length = area_vector(corners, n);
    if (!(length > 0)) return (surf_vec3){0, 0, 0};
    return (surf_vec3){(float)(n[0] / length), (float)(n[1] / length), (float)(n[2] / length)};
}

float surf_triangle_area(const surf_vec3 corners[3]) {
    double n[3];
    return (float)(area_vector(corners, n) / 2);
}

float surf_corner_angle(surf_vec3 to_next, surf_vec3 to_previous) {
    return (float)surf_acos(surf_dot(surf_unit(to_next), surf_unit(to_previous)));
}

surf_model_point surf_model_point_at(const surf_model *model, uint32_t triangle, float u, float v) {
    const surf_vec3 *corners = model->positions + 3 * (size_t)triangle;
    const surf_vec3 *normals = model->normals + 3 * (size_t)triangle;
    surf_vec3 normal = surf_unit(surf_blend3(normals, u, v)), face = surf_triangle_normal(corners);
    if (surf_is_zero(normal)) normal = normals[0];
    if (surf_is_zero(face)) face = normal;
    if (surf_dot(face, normal) < 0) face = surf_scale(face, -1);
    return (surf_model_point){surf_blend3(corners, u, v), normal, face, triangle, u, v};
}

surf_color surf_model_color_at(const surf_model *model, uint32_t triangle, float u, float v) {
    if (!model->colors) return (surf_color){1, 1, 1, 1};
    const surf_color *c = model->colors + 3 * (size_t)triangle;
    surf_vec3 rgb[3];
    for (int k = 0; k < 3; k++) rgb[k] = (surf_vec3){c[k].r, c[k].g, c[k].b};
    surf_vec3 mixed = surf_blend3(rgb, u, v);
    float alpha = c[0].a + ((c[1].a - c[0].a) * u + (c[2].a - c[0].a) * v);
    return (surf_color){mixed.x, mixed.y, mixed.z, alpha};
}
