/* Mikkelsen, "Simulation of wrinkled surfaces revisited", 2008. Corners that share a vertex, and
 * are joined through edges without the UVs turning over, share the angle-weighted mean of their
 * triangles' directions. */
#include "geom/asset/tangents.h"

#include "geom/asset/topology.h"

#include <string.h>

typedef struct tangent_work {
    const surf_model *model;
    const surf_vec2 *uvs;
    uint32_t *vertex_of, *twin_of, *groups;
    surf_tangent *faces; /* for each triangle; the sign is 0 where its UVs have no area */
    surf_vec3 *sums;     /* for each group */
} tangent_work;

static surf_tangent face_tangent(const surf_vec3 at[3], const surf_vec2 uv[3]) {
    float a1 = uv[1].x - uv[0].x, a2 = uv[2].x - uv[0].x;
    float b1 = uv[0].y - uv[1].y, b2 = uv[0].y - uv[2].y; /* v runs up here */
    float area = a1 * b2 - a2 * b1, scale = fabsf(b1) + fabsf(b2);
    if (area == 0) return (surf_tangent){{0, 0, 0}, 0};
    float sign = area > 0 ? 1.0F : -1.0F;
    surf_vec3 along = surf_sub(surf_scale(surf_sub(at[1], at[0]), b2 / scale),
                               surf_scale(surf_sub(at[2], at[0]), b1 / scale));
    return (surf_tangent){surf_scale(surf_unit(along), sign), sign};
}

static surf_vec3 flatten(surf_vec3 v, surf_vec3 normal) {
    return surf_along(v, normal, -surf_dot(v, normal));
}

/* A triangle without a sign takes that of the first neighbour to reach it. */
static void join_groups(tangent_work *work) {
    size_t corners = 3 * work->model->triangle_count;
    surf_sets_init(work->groups, corners);
    for (size_t i = 0; i < corners; i++) {
        uint32_t twin = work->twin_of[i];
        float sign = work->faces[i / 3].sign;
        if (twin == SURF_NO_TWIN || sign == 0) continue;
        if (work->faces[twin / 3].sign == 0) work->faces[twin / 3].sign = sign;
        if (work->faces[twin / 3].sign != sign) continue;
        surf_sets_join(work->groups, (uint32_t)i, (uint32_t)surf_next_corner(twin));
        surf_sets_join(work->groups, (uint32_t)surf_next_corner(i), twin);
    }
}

static surf_vec3 corner_direction(const tangent_work *work, size_t corner) {
    return surf_unit(flatten(work->faces[corner / 3].direction, work->model->normals[corner]));
}

static void sum_groups(tangent_work *work) {
    const surf_vec3 *at = work->model->positions;
    for (size_t i = 0; i < 3 * work->model->triangle_count; i++) {
        surf_vec3 normal = work->model->normals[i];
        float angle =
            surf_corner_angle(flatten(surf_sub(at[surf_next_corner(i)], at[i]), normal),
                              flatten(surf_sub(at[surf_previous_corner(i)], at[i]), normal));
        surf_vec3 *sum = &work->sums[surf_sets_find(work->groups, (uint32_t)i)];
        *sum = surf_along(*sum, corner_direction(work, i), angle);
    }
}

/* A corner that is left without a direction copies the first of its vertex that has one. */
static void share_out(tangent_work *work, surf_tangent *tangents) {
    size_t corners = 3 * work->model->triangle_count;
    uint32_t *source = work->twin_of; /* for each vertex */
    memset(source, 0xff, corners * sizeof *source);
    for (size_t i = corners; i-- > 0;) {
        surf_vec3 direction = surf_unit(work->sums[surf_sets_find(work->groups, (uint32_t)i)]);
        if (surf_is_zero(direction)) direction = corner_direction(work, i);
        tangents[i] = (surf_tangent){direction, work->faces[i / 3].sign};
        if (!surf_is_zero(direction)) source[work->vertex_of[i]] = (uint32_t)i;
    }
    for (size_t i = 0; i < corners; i++) {
        if (!surf_is_zero(tangents[i].direction)) continue;
        uint32_t from = source[work->vertex_of[i]];
        tangents[i] = from == UINT32_MAX ? (surf_tangent){{1, 0, 0}, -1} : tangents[from];
    }
}

static surf_status generate(const surf_model *model, const surf_vec2 *uvs, surf_arena *scratch,
                            surf_tangent *tangents, surf_error *err) {
    size_t corners = 3 * model->triangle_count;
    tangent_work work = {.model = model, .uvs = uvs};
    work.vertex_of = SURF_NEW(scratch, uint32_t, corners);
    work.twin_of = SURF_NEW(scratch, uint32_t, corners);
    work.groups = SURF_NEW(scratch, uint32_t, corners);
    work.faces = SURF_NEW(scratch, surf_tangent, model->triangle_count);
    work.sums = SURF_NEW(scratch, surf_vec3, corners);
    if (scratch->failed) return surf_out_of_memory(err);
    SURF_TRY(surf_weld_shading(model, uvs, work.vertex_of, err));
    SURF_TRY(surf_edge_twins(work.vertex_of, corners, work.twin_of, err));
    for (size_t t = 0; t < model->triangle_count; t++) {
        const surf_vec3 *at = model->positions + 3 * t;
        if (!surf_same3(at[0], at[1]) && !surf_same3(at[1], at[2]) && !surf_same3(at[2], at[0]))
            work.faces[t] = face_tangent(at, uvs + 3 * t);
    }
    join_groups(&work);
    sum_groups(&work);
    share_out(&work, tangents);
    return SURF_OK;
}

/* A file's tangents belong to the UV set of the material's normal map. */
static bool is_stored(const surf_model *model, uint32_t uv_set, size_t corner) {
    const surf_material *material = &model->materials[model->material_of[corner / 3]];
    return model->tangents && model->tangents[corner].sign != 0 &&
           material->textures[SURF_TEXTURE_NORMAL].uv_set == uv_set;
}

surf_status surf_model_tangents(const surf_model *model, uint32_t uv_set, surf_tangent *tangents,
                                surf_error *err) {
    size_t corners = 3 * model->triangle_count, stored = 0;
    while (stored < corners && is_stored(model, uv_set, stored)) stored++;
    if (stored < corners) {
        surf_arena scratch = {0};
        surf_status status = generate(model, model->uvs[uv_set], &scratch, tangents, err);
        surf_arena_free(&scratch);
        SURF_TRY(status);
    }
    for (size_t i = 0; i < corners; i++)
        if (is_stored(model, uv_set, i)) tangents[i] = model->tangents[i];
    return SURF_OK;
}

surf_tangent_frame surf_tangent_frame_at(const surf_model *model, const surf_tangent *tangents,
                                         uint32_t triangle, float u, float v) {
    const surf_tangent *own = tangents + 3 * (size_t)triangle;
    surf_vec3 directions[3] = {own[0].direction, own[1].direction, own[2].direction};
    surf_vec3 tangent = surf_blend3(directions, u, v);
    surf_vec3 normal = surf_blend3(model->normals + 3 * (size_t)triangle, u, v);
    float sign = own[0].sign * (1 - u - v) + own[1].sign * u + own[2].sign * v < 0 ? -1.0F : 1.0F;
    return (surf_tangent_frame){tangent, surf_scale(surf_cross(normal, tangent), sign), normal};
}

surf_vec3 surf_tangent_to_world(const surf_tangent_frame *frame, surf_vec3 local) {
    surf_vec3 aside = surf_along(surf_scale(frame->tangent, local.x), frame->bitangent, local.y);
    return surf_unit(surf_along(aside, frame->normal, local.z));
}

/* Cramer's rule. Only the determinant's sign matters, since the result is made unit. */
surf_vec3 surf_world_to_tangent(const surf_tangent_frame *frame, surf_vec3 world) {
    surf_vec3 x = surf_cross(frame->bitangent, frame->normal);
    surf_vec3 y = surf_cross(frame->normal, frame->tangent);
    surf_vec3 z = surf_cross(frame->tangent, frame->bitangent);
    surf_vec3 local =
        surf_unit((surf_vec3){surf_dot(x, world), surf_dot(y, world), surf_dot(z, world)});
    if (surf_is_zero(local)) return (surf_vec3){0, 0, 1};
    return surf_dot(x, frame->tangent) < 0 ? surf_scale(local, -1) : local;
}
