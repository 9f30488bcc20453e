/* `projection: adaptive`.
 *
 * Rays along the shading normals leave a wedge unseen at each hard edge, and rays along averaged
 * normals lean all over a face. These lean only in a band beside the edge, a few times as wide as
 * the high model is far from that edge, and meet the other side's rays on it.
 *
 * They start beyond all of the high model, and so may pass through parts of it that belong to other
 * places. A hit is passed over if the low model comes much nearer to it than the ray's own point.
 */
#include "ops/mesh/baker.h"

#include "base/vec4.h"
#include "geom/asset/material.h"
#include "geom/asset/topology.h"
#include "geom/ray/nearest.h"

#define HARD_COSINE 0.996F /* 5 degrees */
#define FOLD_COSINE (-0.98F)
#define SAME_SIDE_COSINE 0.9F
#define SAME_LEAN_COSINE 0.85F
#define BAND_PER_OFFSET 3
/* A point is on an edge's side if it is off that plane by less than this share of its distance. */
#define MAX_RISE 0.4F
/* Below the 0.71 of a right-angled valley, and the 0.58 of a corner's. */
#define FOREIGN_SHARE 0.55F
enum { MAX_EDGES = 16, MAX_HITS = 12 };

/* One side of a hard edge. */
typedef struct surf_hard_edge {
    uint32_t corner, twin;
    float band;
} hard_edge;

static surf_vec3 normal_on(const surf_model *low, size_t from, size_t to, float along) {
    return surf_unit(surf_mix3(low->normals[from], low->normals[to], along));
}

static bool is_hard(const surf_model *low, size_t edge, size_t twin) {
    float start = surf_dot(low->normals[edge], low->normals[surf_next_corner(twin)]);
    float end = surf_dot(low->normals[surf_next_corner(edge)], low->normals[twin]);
    return SURF_MIN(start, end) < HARD_COSINE && SURF_MIN(start, end) > FOLD_COSINE;
}

/* How far the high model is from an edge, along the mean of its normals. */
static float offset_at(const surf_baker *baker, size_t edge, size_t twin) {
    const surf_model *low = baker->plan->models.low;
    size_t end = surf_next_corner(edge);
    float offsets[3];
    for (int i = 0; i < 3; i++) {
        float along = (float)(2 * i + 1) / 6;
        surf_vec3 out = surf_unit(surf_add(normal_on(low, edge, end, along),
                                           normal_on(low, surf_next_corner(twin), twin, along)));
        surf_vec3 at = surf_mix3(low->positions[edge], low->positions[end], along);
        bake_spot spot = {low, {.position = at}, 0};
        if (!surf_is_zero(out)) surf_adaptive_search(baker, (uint32_t)(edge / 3), out, &spot);
        offsets[i] = fabsf(spot.height);
    }
    /* The median, so that one bolt on the edge does not widen all of its band. */
    float low_one = SURF_MIN(offsets[0], offsets[1]), high_one = SURF_MAX(offsets[0], offsets[1]);
    return SURF_CLAMP(offsets[2], low_one, high_one);
}

/* A band ends where its own triangle does, so that the two edges of a thin plate stay apart. */
static hard_edge side_of(const surf_model *low, uint32_t edge, uint32_t twin, float offset) {
    const surf_vec3 *p = low->positions;
    float length = surf_length(surf_sub(p[surf_next_corner(edge)], p[edge]));
    float depth = 2 * surf_triangle_area(p + edge / 3 * 3) / length;
    return (hard_edge){edge, twin, SURF_MIN(BAND_PER_OFFSET * offset, depth)};
}

static surf_status find_hard_edges(surf_baker *baker, surf_arena *scratch, surf_error *err) {
    const surf_model *low = baker->plan->models.low;
    size_t corners = 3 * low->triangle_count, count = 0;
    uint32_t *vertex_of = SURF_NEW(scratch, uint32_t, corners);
    uint32_t *twin_of = SURF_NEW(scratch, uint32_t, corners);
    if (scratch->failed) return surf_out_of_memory(err);
    SURF_TRY(surf_weld(low->positions, corners, vertex_of, NULL, err));
    SURF_TRY(surf_edge_twins(vertex_of, corners, twin_of, err));
    for (size_t edge = 0; edge < corners; edge++)
        count += twin_of[edge] != SURF_NO_TWIN && is_hard(low, edge, twin_of[edge]);
    hard_edge *edges = SURF_NEW(&baker->arena, hard_edge, count);
    surf_vec3 *boxes = SURF_NEW(scratch, surf_vec3, 3 * count);
    if (!edges || !boxes) return surf_out_of_memory(err);
    count = 0;
    for (uint32_t edge = 0; edge < corners; edge++) {
        uint32_t twin = twin_of[edge];
        if (twin == SURF_NO_TWIN || twin < edge || !is_hard(low, edge, twin)) continue;
        float offset = offset_at(baker, edge, twin);
        edges[count++] = side_of(low, edge, twin, offset);
        edges[count++] = side_of(low, twin, edge, offset);
    }
    /* The tree is only asked which boxes hold a point, so a triangle across each band's will do. */
    for (size_t i = 0; i < count; i++) {
        surf_vec3 a = low->positions[edges[i].corner], b = low->positions[edges[i].twin];
        boxes[3 * i] = surf_along(surf_min3(a, b), (surf_vec3){-1, -1, -1}, edges[i].band);
        boxes[3 * i + 1] = surf_along(surf_max3(a, b), (surf_vec3){1, 1, 1}, edges[i].band);
        boxes[3 * i + 2] = a;
    }
    baker->hard_edges = edges;
    return surf_bvh_create(baker->ctx, boxes, count, &baker->bands, err);
}

surf_status surf_adaptive_prepare(surf_baker *baker, surf_error *err) {
    const surf_model *low = baker->plan->models.low;
    SURF_TRY(
        surf_bvh_create(baker->ctx, low->positions, low->triangle_count, &baker->low_bvh, err));
    surf_arena scratch = {0};
    surf_status status = find_hard_edges(baker, &scratch, err);
    surf_arena_free(&scratch);
    return status;
}

/* The pulls of the edges nearby, strongest first, in whatever order they were found. */
typedef struct leaning {
    const surf_baker *baker;
    const surf_model_point *point;
    struct pull {
        surf_vec3 towards;
        float weight;
        uint32_t edge;
    } pulls[MAX_EDGES];
    size_t count;
} leaning;

static void add_pull(leaning *l, struct pull pull) {
    size_t at = l->count;
    if (l->count < MAX_EDGES) l->count++;
    for (; at > 0; at--) {
        const struct pull *before = &l->pulls[at - 1];
        if (before->weight > pull.weight ||
            (before->weight == pull.weight && before->edge < pull.edge))
            break;
        if (at < MAX_EDGES) l->pulls[at] = *before;
    }
    if (at < MAX_EDGES) l->pulls[at] = pull;
}

static void visit_edge(void *user, uint32_t number) {
    leaning *l = user;
    const surf_model *low = l->baker->plan->models.low;
    hard_edge edge = l->baker->hard_edges[number];
    if (low->object_of[edge.corner / 3] != low->object_of[l->point->triangle]) return;
    surf_vec3 a = low->positions[edge.corner], b = low->positions[edge.twin];
    surf_vec3 near = surf_nearest_on_segment(a, b, l->point->position);
    surf_vec3 off = surf_sub(l->point->position, near);
    float distance = surf_length(off);
    if (!(distance < edge.band)) return;
    float along = surf_saturate(surf_length(surf_sub(near, a)) / surf_length(surf_sub(b, a)));
    surf_vec3 own = normal_on(low, edge.corner, surf_next_corner(edge.corner), along);
    surf_vec3 other = normal_on(low, surf_next_corner(edge.twin), edge.twin, along);
    float facing = surf_dot(own, l->point->normal);
    if (facing < SAME_SIDE_COSINE || facing < surf_dot(other, l->point->normal)) return;
    if (fabsf(surf_dot(off, own)) > MAX_RISE * distance + edge.band / 64) return;
    add_pull(l, (struct pull){other, 1 - distance / edge.band, number});
}

surf_vec3 surf_adaptive_aim(const surf_baker *baker, const surf_model_point *point) {
    leaning l = {.baker = baker, .point = point};
    surf_bvh_near(baker->bands, point->position, 0, visit_edge, &l);
    surf_vec3 aim = point->normal;
    for (size_t i = 0; i < l.count; i++) {
        size_t twin = 0; /* an edge in several pieces pulls once */
        while (twin < i && surf_dot(l.pulls[twin].towards, l.pulls[i].towards) < SAME_LEAN_COSINE)
            twin++;
        if (twin == i) aim = surf_along(aim, l.pulls[i].towards, l.pulls[i].weight);
    }
    return surf_unit(aim);
}

static bool is_foreign(const surf_baker *baker, const bake_spot *spot, float hair) {
    float reach = FOREIGN_SHARE * fabsf(spot->height) - hair;
    return reach > 0 && surf_bvh_nearest_point(baker->low_bvh, baker->plan->models.low->positions,
                                               spot->point.position, reach, reach)
                                .triangle != SURF_NO_HIT;
}

/* Of hits that are not wholly right, the lesser fault wins, and then the nearer. */
enum { BEHIND = 4, HOLE = 2, FOREIGN = 1 };

void surf_adaptive_search(const surf_baker *baker, uint32_t triangle, surf_vec3 out,
                          bake_spot *spot) {
    const surf_model *high = baker->source;
    surf_vec3 at = spot->point.position;
    float hair = surf_ray_step(baker->plan->models.low->positions + 3 * (size_t)triangle);
    float start = baker->plan->params.front + hair, end = -baker->plan->params.rear - hair;
    int least = 2 * BEHIND;
    for (int i = 0; i < MAX_HITS && least && start > end; i++) {
        surf_ray ray = {surf_along(at, out, start), surf_scale(out, -1), start - end};
        surf_hit hit = surf_first_high(baker, triangle, ray);
        if (hit.triangle == SURF_NO_HIT) return;
        start -= hit.distance;
        bake_spot found = {high, surf_model_point_at(high, hit.triangle, hit.u, hit.v),
                           fabsf(start) < hair ? 0 : start};
        int faults = surf_dot(found.point.face_normal, out) < 0 ? BEHIND : 0;
        if (!surf_model_is_solid_at(high, hit.triangle, hit.u, hit.v)) faults |= HOLE;
        if (faults < BEHIND && is_foreign(baker, &found, hair)) faults |= FOREIGN;
        if (faults < least || (faults == least && fabsf(start) < fabsf(spot->height))) {
            least = faults;
            *spot = found;
        }
        start -= hair;
    }
}
