/* Curvature is that of the shading normals, in two parts. Gentle bending within triangles is
 * averaged at vertices and interpolated. The rest lies along creases: hard edges, and bevels much
 * tighter than the radius. Those are blurred in space, within each connected part. */
#include "geom/asset/curvature.h"

#include "geom/asset/topology.h"
#include "geom/ray/bvh.h"

#include <stdlib.h>

#define GENTLE 0.25F       /* times 1 / radius: the most curvature that is interpolated */
#define LEAST_BEND 1e-3F   /* radians; less than this is rounding in a file's normals */
#define FACET_COSINE 0.94F /* of the most that a facet of a rounded surface leans: 20 degrees */
#define FIXED_ONE 0x1p28F  /* sums are whole numbers, so that their order does not matter */

typedef struct crease {
    surf_vec3 from, along, normal; /* the last two are unit */
    float length;
    float bend; /* mean curvature summed across it: half of its angle */
    uint32_t part;
} crease;

struct surf_curvature {
    surf_arena arena;
    surf_model shape; /* while it is made: the model's arrays, but with normals of its own */
    float radius;
    float *gentle;     /* for each corner */
    uint32_t *part_of; /* for each triangle */
    SURF_ARRAY(crease) creases;
    surf_bvh *bvh; /* over the creases */
};

static bool is_flat(const surf_vec3 normals[3]) {
    return surf_length(surf_sub(normals[1], normals[0])) < LEAST_BEND &&
           surf_length(surf_sub(normals[2], normals[0])) < LEAST_BEND;
}

/* Half the divergence of the normals, times the triangle's area. */
static float total_bend(const surf_vec3 at[3], const surf_vec3 normals[3]) {
    surf_vec3 first = surf_cross(surf_sub(normals[1], normals[0]), surf_sub(at[2], at[0]));
    surf_vec3 second = surf_cross(surf_sub(at[1], at[0]), surf_sub(normals[2], normals[0]));
    return surf_dot(surf_add(first, second), surf_triangle_normal(at)) / 4;
}

/* Stands for a tight triangle by its longest edge, moved to pass through its middle. */
static bool add_bevel(surf_curvature *curvature, size_t triangle, float total) {
    const surf_vec3 *at = curvature->shape.positions + 3 * triangle;
    size_t longest = 0;
    float length = 0;
    for (size_t k = 0; k < 3; k++) {
        float own = surf_length(surf_sub(at[surf_next_corner(k)], at[k]));
        if (own > length) longest = k;
        length = SURF_MAX(length, own);
    }
    if (!(length > 0)) return true;
    surf_vec3 along = surf_unit(surf_sub(at[surf_next_corner(longest)], at[longest]));
    surf_vec3 aside = surf_sub(at[surf_previous_corner(longest)], at[longest]);
    aside = surf_along(aside, along, -surf_dot(aside, along));
    return SURF_PUSH(curvature->creases, (crease){surf_along(at[longest], aside, 1.0F / 3), along,
                                                  surf_triangle_normal(at), length, total / length,
                                                  curvature->part_of[triangle]});
}

/* Flat triangles stay out of the averages, so that a bevel does not tint the faces beside it. */
static surf_status find_gentle(surf_curvature *curvature, uint32_t *vertex_of, surf_vec2 *sums,
                               surf_error *err) {
    const surf_model *model = &curvature->shape;
    SURF_TRY(surf_weld_shading(model, NULL, vertex_of, err));
    for (size_t t = 0; t < model->triangle_count; t++) {
        if (is_flat(model->normals + 3 * t)) continue;
        float area = surf_triangle_area(model->positions + 3 * t);
        float total = total_bend(model->positions + 3 * t, model->normals + 3 * t);
        float most = area * GENTLE / curvature->radius, gentle = SURF_CLAMP(total, -most, most);
        if (gentle != total && !add_bevel(curvature, t, total - gentle))
            return surf_out_of_memory(err);
        for (size_t i = 3 * t; i < 3 * t + 3; i++) {
            sums[vertex_of[i]].x += gentle;
            sums[vertex_of[i]].y += area;
        }
    }
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        surf_vec2 sum = sums[vertex_of[i]];
        if (sum.y > 0 && !is_flat(model->normals + i / 3 * 3)) curvature->gentle[i] = sum.x / sum.y;
    }
    return SURF_OK;
}

static bool add_hard_edge(surf_curvature *curvature, size_t corner, size_t twin) {
    const surf_vec3 *at = curvature->shape.positions, *normals = curvature->shape.normals;
    surf_vec3 here = surf_unit(surf_add(normals[corner], normals[surf_next_corner(corner)]));
    surf_vec3 there = surf_unit(surf_add(normals[twin], normals[surf_next_corner(twin)]));
    if (surf_length(surf_sub(here, there)) < LEAST_BEND) return true;
    surf_vec3 edge = surf_sub(at[twin], at[corner]), along = surf_unit(edge);
    float sine = surf_dot(surf_cross(here, there), along), cosine = surf_dot(here, there);
    /* Two faces back to back make a rim, whatever sign rounding gives the angle. */
    float angle = cosine < -0.9999F ? SURF_PI_F : (float)surf_atan2(sine, cosine);
    return SURF_PUSH(curvature->creases,
                     (crease){at[corner], along, surf_unit(surf_add(here, there)),
                              surf_length(edge), angle / 2, curvature->part_of[corner / 3]});
}

/* Flat facets that stand for a rounded surface, as in a file without normals, are smoothed: at a
 * vertex where three or more edges bend, and all of them slightly. A lone crease stays hard. */
static surf_status round_facets(const surf_model *model, const uint32_t *vertex_of, size_t vertices,
                                const uint32_t *twin_of, surf_vec3 *normals, surf_error *err) {
    size_t corners = 3 * model->triangle_count;
    SURF_TRY(surf_smooth_normals(model, vertex_of, vertices, normals, err));
    int32_t *bends = calloc(vertices + 1, sizeof *bends);
    if (!bends) return surf_out_of_memory(err);
    for (size_t i = 0; i < corners; i++) {
        if (twin_of[i] == SURF_NO_TWIN) continue;
        surf_vec3 own = model->normals[i], other = model->normals[surf_next_corner(twin_of[i])];
        bends[vertex_of[i]] += surf_length(surf_sub(own, other)) >= LEAST_BEND;
        if (surf_dot(own, normals[i]) < FACET_COSINE) bends[vertex_of[i]] = INT32_MIN;
    }
    for (size_t i = 0; i < corners; i++)
        if (bends[vertex_of[i]] < 3) normals[i] = model->normals[i];
    free(bends);
    return SURF_OK;
}

static surf_status index_creases(surf_context *ctx, surf_curvature *curvature, surf_arena *scratch,
                                 surf_error *err) {
    size_t count = curvature->creases.count;
    surf_vec3 *corners = SURF_NEW(scratch, surf_vec3, 3 * count);
    if (!corners) return surf_out_of_memory(err);
    for (size_t i = 0; i < count; i++) {
        const crease *line = &curvature->creases.items[i];
        corners[3 * i] = corners[3 * i + 1] = line->from;
        corners[3 * i + 2] = surf_along(line->from, line->along, line->length);
    }
    return surf_bvh_create(ctx, corners, count, &curvature->bvh, err);
}

static surf_status measure(surf_context *ctx, surf_curvature *curvature, surf_arena *scratch,
                           surf_error *err) {
    const surf_model *model = &curvature->shape;
    size_t corners = 3 * model->triangle_count, vertices;
    curvature->gentle = SURF_NEW(&curvature->arena, float, corners);
    curvature->part_of = SURF_NEW(&curvature->arena, uint32_t, model->triangle_count);
    uint32_t *vertex_of = SURF_NEW(scratch, uint32_t, corners);
    uint32_t *twin_of = SURF_NEW(scratch, uint32_t, corners);
    surf_vec3 *normals = SURF_NEW(scratch, surf_vec3, corners);
    surf_vec2 *sums = SURF_NEW(scratch, surf_vec2, corners);
    if (curvature->arena.failed || scratch->failed) return surf_out_of_memory(err);
    SURF_TRY(surf_model_parts(model, NULL, curvature->part_of, err));
    SURF_TRY(surf_weld(model->positions, corners, vertex_of, &vertices, err));
    SURF_TRY(surf_edge_twins(vertex_of, corners, twin_of, err));
    SURF_TRY(round_facets(model, vertex_of, vertices, twin_of, normals, err));
    curvature->shape.normals = normals;
    SURF_TRY(find_gentle(curvature, vertex_of, sums, err));
    for (size_t i = 0; i < corners; i++)
        if (twin_of[i] < i && !add_hard_edge(curvature, i, twin_of[i]))
            return surf_out_of_memory(err);
    surf_arena_free(scratch);
    return index_creases(ctx, curvature, scratch, err);
}

surf_status surf_curvature_create(surf_context *ctx, const surf_model *model, float radius,
                                  surf_curvature **out, surf_error *err) {
    *out = NULL;
    surf_curvature *curvature = calloc(1, sizeof *curvature);
    if (!curvature) return surf_out_of_memory(err);
    curvature->shape = *model;
    curvature->radius = SURF_MAX(radius, 1e-15F);
    surf_arena scratch = {0};
    surf_status status = measure(ctx, curvature, &scratch, err);
    surf_arena_free(&scratch);
    if (status == SURF_OK)
        *out = curvature;
    else
        surf_curvature_destroy(curvature);
    return status;
}

void surf_curvature_destroy(surf_curvature *curvature) {
    if (!curvature) return;
    surf_bvh_destroy(curvature->bvh);
    free(curvature->creases.items);
    surf_arena_free(&curvature->arena);
    free(curvature);
}

typedef struct crease_sum {
    const crease *creases;
    const surf_model_point *point;
    uint32_t part;
    float per_radius;
    int64_t total;
} crease_sum;

/* The integral of (room - s * s)^2 from 0 to s. */
static float kernel_integral(float room, float s) {
    return s * (room * room + s * s * (s * s / 5 - room * (2.0F / 3)));
}

/* The blur's kernel is (1 - d * d)^2, with distances in radii. */
static void add_crease(void *user, uint32_t index) {
    crease_sum *sum = user;
    const crease *line = &sum->creases[index];
    if (line->part != sum->part) return;
    surf_vec3 to_start = surf_scale(surf_sub(line->from, sum->point->position), sum->per_radius);
    float start = surf_dot(to_start, line->along);
    surf_vec3 across = surf_along(to_start, line->along, -start);
    float room = 1 - surf_dot(across, across);
    if (!(room > 0)) return;
    float half = sqrtf(room), from = SURF_MAX(start, -half);
    float to = SURF_MIN(start + line->length * sum->per_radius, half);
    if (!(to > from)) return;
    /* A crease on the far side of a thin wall faces away, and does not show through. */
    float facing = surf_smoothstep(-0.6F, -0.1F, surf_dot(line->normal, sum->point->normal));
    float share = (kernel_integral(room, to) - kernel_integral(room, from)) * facing;
    sum->total += surf_floor_to_int(share * line->bend * FIXED_ONE + 0.5F);
}

float surf_curvature_at(const surf_curvature *curvature, const surf_model_point *point) {
    crease_sum sum = {curvature->creases.items, point, curvature->part_of[point->triangle],
                      1 / curvature->radius, 0};
    surf_bvh_near(curvature->bvh, point->position, curvature->radius * 1.05F, add_crease, &sum);
    const float *own = curvature->gentle + 3 * (size_t)point->triangle;
    float gentle = own[0] + (own[1] - own[0]) * point->u + (own[2] - own[0]) * point->v;
    return gentle + (float)sum.total / FIXED_ONE * (3 / SURF_PI_F) * sum.per_radius;
}
