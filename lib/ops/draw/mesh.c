#include "ops/draw/mesh.h"

#include "ops/draw/paint.h"

#include <float.h>
#include <stdlib.h>

const surf_option surf_mesh_options[] = {
    {SURF_TAG(surf_mesh_params)},
    {"mode", SURF_VALUE(surf_mesh_params, mode),
     .choices = SURF_CHOICES("triangles", "strip", "fan"),
     .help = "How the points make triangles. Points that are left over draw nothing."},
    {"positions", SURF_TUPLE_LIST(surf_mesh_params, positions, position_count), .min = -FLT_MAX,
     .max = FLT_MAX, .help = "The points, as `[x, y]` in pixels."},
    {"uvs", SURF_TUPLE_LIST(surf_mesh_params, uvs, uv_count), .min = -FLT_MAX, .max = FLT_MAX,
     .help = "Where each point reads the paint; 0 to 1 spans an image."},
    {"colors", SURF_LIST(surf_mesh_params, colors, color_count), .max = 1,
     .help = "A colour for each point, which multiplies the paint."},
    {"indices", SURF_LIST(surf_mesh_params, indices, index_count), .max = UINT32_MAX,
     .help = "The order of the points, counted from 0. Without it, each is used once."},
    {0},
};

/* Arrays are checked below, where a refusal can name the element. */
static const surf_option fixed_options[] = {{SURF_TAG(surf_mesh_params)}, {0}};

void surf_mesh_params_init(surf_mesh_params *params, size_t size) {
    SURF_PARAMS_INIT(fixed_options, surf_mesh_params, params, size);
}

static surf_status check_array(const char *name, const void *items, size_t count, surf_error *err) {
    if (items || count == 0) return SURF_OK;
    return surf_fail(err, SURF_E_ARGUMENT, "%s is NULL, but its count is %zu", name, count);
}

static surf_status check_one_each(const char *name, const void *items, size_t count,
                                  size_t positions, surf_error *err) {
    SURF_TRY(check_array(name, items, count, err));
    if (!items || count == positions) return SURF_OK;
    return surf_fail(err, SURF_E_ARGUMENT,
                     "%s has %zu items for %zu positions; give one for each position, or none",
                     name, count, positions);
}

static surf_status check_points(const char *name, const float (*points)[2], size_t count,
                                surf_error *err) {
    for (size_t i = 0; i < count; i++)
        if (!surf_all_finite(points[i], 2))
            return surf_fail(err, SURF_E_ARGUMENT, "%s[%zu] is not a finite number", name, i);
    return SURF_OK;
}

#define FAULT(field) ((surf_bytes){(const uint8_t *)&(field), sizeof(__typeof__(field))})

surf_status surf_mesh_check(const surf_mesh_params *p, surf_bytes *fault, surf_error *err) {
    if (p->mode > SURF_MESH_FAN)
        return surf_fail(err, SURF_E_ARGUMENT, "mode is %u; use triangles, strip or fan", p->mode);
    if (p->position_count > UINT32_MAX || p->index_count > UINT32_MAX)
        return surf_fail(err, SURF_E_LIMIT, "a mesh's limit is %u positions or indices; split it",
                         UINT32_MAX);
    SURF_TRY(check_array("positions", p->positions, p->position_count, err));
    SURF_TRY(check_array("indices", p->indices, p->index_count, err));
    *fault = FAULT(p->uvs);
    SURF_TRY(check_one_each("uvs", p->uvs, p->uv_count, p->position_count, err));
    *fault = FAULT(p->colors);
    SURF_TRY(check_one_each("colors", p->colors, p->color_count, p->position_count, err));
    *fault = FAULT(p->positions);
    SURF_TRY(check_points("positions", p->positions, p->position_count, err));
    SURF_TRY(check_points("uvs", p->uvs, p->uv_count, err));
    SURF_TRY(surf_check_colors(p->colors, p->color_count, err));
    for (size_t i = 0; i < p->index_count; i++) {
        if (p->indices[i] < p->position_count) continue;
        *fault = FAULT(p->indices[i]);
        return surf_fail(err, SURF_E_ARGUMENT,
                         "indices[%zu] is %u, but there are %zu positions, counted from 0", i,
                         p->indices[i], p->position_count);
    }
    return SURF_OK;
}

/* Which point of the order is corner k of triangle t. */
static size_t place_in_order(uint32_t mode, size_t t, size_t k) {
    if (mode == SURF_MESH_TRIANGLES) return 3 * t + k;
    if (mode == SURF_MESH_FAN) return k == 0 ? 0 : t + k;
    return t % 2 == 1 && k < 2 ? t + 1 - k : t + k;
}

static const void *copy_of(surf_arena *arena, const void *items, size_t size) {
    return size > 0 ? surf_arena_copy(arena, items, size) : NULL;
}

surf_status surf_mesh_create(const surf_mesh_params *params, surf_mesh **out, surf_error *err) {
    *out = NULL;
    surf_mesh_params p = {0};
    SURF_TRY(surf_params_adopt(fixed_options, params, &p, sizeof p, err));
    SURF_TRY(surf_mesh_check(&p, &(surf_bytes){0}, err));
    surf_mesh *mesh = calloc(1, sizeof *mesh);
    if (!mesh) return surf_out_of_memory(err);
    size_t points = p.indices ? p.index_count : p.position_count;
    mesh->triangle_count = p.mode == SURF_MESH_TRIANGLES ? points / 3 : points < 3 ? 0 : points - 2;
    mesh->indices = SURF_NEW(&mesh->arena, uint32_t, 3 * mesh->triangle_count);
    mesh->positions = copy_of(&mesh->arena, p.positions, p.position_count * sizeof *p.positions);
    mesh->uvs = copy_of(&mesh->arena, p.uvs, p.uv_count * sizeof *p.uvs);
    mesh->colors = copy_of(&mesh->arena, p.colors, p.color_count * sizeof *p.colors);
    if (mesh->arena.failed) {
        surf_mesh_destroy(mesh);
        return surf_out_of_memory(err);
    }
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        size_t place = place_in_order(p.mode, i / 3, i % 3);
        mesh->indices[i] = p.indices ? p.indices[place] : (uint32_t)place;
    }
    *out = mesh;
    return SURF_OK;
}

void surf_mesh_destroy(surf_mesh *mesh) {
    if (!mesh) return;
    surf_arena_free(&mesh->arena);
    free(mesh);
}

size_t surf_mesh_triangle_count(const surf_mesh *mesh) {
    return mesh->triangle_count;
}

const uint32_t *surf_mesh_indices(const surf_mesh *mesh) {
    return mesh->indices;
}
