/* Flattening. The triangles are first unfolded one from another, which is exact if the patch can be
 * rolled out. If not, it is made as rigid as possible (Liu, Zhang, Xu, Gotsman and Gortler 2008):
 * in turn, each triangle takes its nearest rotation, and the vertices fit those best. */
#include "geom/uv/unwrap/patch.h"

#include "geom/uv/unwrap/cholesky.h"

#include <string.h>

/* A chart's L2 stretch may be this much, and the same limit holds for its inverse. */
#define MAX_STRETCH 1.025
/* No more than a small share of it may be longer or shorter than on the surface by this factor. */
#define MAX_LOCAL_STRETCH 1.5
#define MAX_STRAINED_SHARE 0.004
/* Corners of an unfolding agree if they are within this share of their triangle's least height. */
#define UNFOLDING_SLACK 1e-3
#define SETTLED 0.97 /* of the last step's energy */
/* The whole surface must fill this share of a square as long as a chart; or the chart alone this.
 */
#define LONG_CHART_FILL 0.9
#define SQUARE_CHART_FILL 0.65
enum { MAX_STEPS = 16, UNTANGLING_PASSES = 8 };

typedef struct flattening {
    const surf_cut_mesh *mesh;
    surf_patch *patch;
    surf_arena *arena;
    surf_point *turns; /* for each triangle, the rotation from its own shape into the chart */
} flattening;

static uint32_t mesh_corner(const surf_patch *patch, size_t corner) {
    return 3 * patch->triangles[corner / 3] + (uint32_t)(corner % 3);
}

static uint32_t patch_corner(const surf_cut_mesh *mesh, uint32_t corner) {
    return 3 * mesh->slot[corner / 3] + corner % 3;
}

static const surf_flat_triangle *shape_of(const flattening *f, size_t t) {
    return &f->mesh->shapes[f->patch->triangles[t]];
}

static surf_point shape_corner(const surf_flat_triangle *shape, size_t k) {
    return k == 2 ? shape->apex : (surf_point){k ? shape->base : 0, 0};
}

static void number_vertices(const surf_cut_mesh *mesh, surf_patch *patch) {
    uint32_t *sets = patch->vertex_of;
    surf_sets_init(sets, 3 * patch->count);
    for (uint32_t i = 0; i < 3 * patch->count; i++) {
        uint32_t edge = mesh_corner(patch, i);
        if (mesh->glued[edge])
            surf_sets_join(sets, i, patch_corner(mesh, surf_next_edge(mesh->twin_of[edge])));
    }
    patch->vertex_count = 0;
    for (size_t i = 0; i < 3 * patch->count; i++)
        sets[i] = sets[i] == i ? (uint32_t)patch->vertex_count++ : sets[sets[i]];
}

/* The triangle farthest from the outline, from which errors of unfolding spread evenly. */
static uint32_t innermost(const flattening *f, uint32_t *queue, uint8_t *seen) {
    size_t end = 0;
    for (uint32_t t = 0; t < f->patch->count; t++) {
        const uint8_t *glued = f->mesh->glued + 3 * (size_t)f->patch->triangles[t];
        seen[t] = !(glued[0] && glued[1] && glued[2]);
        if (seen[t]) queue[end++] = t;
    }
    for (size_t at = 0; at < end; at++)
        for (size_t k = 0; k < 3; k++) {
            uint32_t edge = mesh_corner(f->patch, 3 * (size_t)queue[at] + k);
            if (!f->mesh->glued[edge]) continue;
            uint32_t other = f->mesh->slot[f->mesh->twin_of[edge] / 3];
            if (!seen[other]) queue[end++] = other;
            seen[other] = 1;
        }
    memset(seen, 0, f->patch->count);
    return end ? queue[end - 1] : 0;
}

static surf_point shape_edge(const surf_flat_triangle *shape, size_t k) {
    return surf_sub2(shape_corner(shape, (k + 1) % 3), shape_corner(shape, k));
}

/* Places the corner that faces edge k, unless it has a place. Returns whether that agrees. */
static bool place_apex(const flattening *f, size_t t, size_t k, uint8_t *placed) {
    const surf_flat_triangle *shape = shape_of(f, t);
    const uint32_t *vertex = f->patch->vertex_of + 3 * t;
    surf_point *flat = f->patch->flat;
    size_t apex = (k + 2) % 3;
    surf_point at = surf_sub2(flat[vertex[k]], surf_rotate2(shape_edge(shape, apex), f->turns[t]));
    if (!placed[vertex[apex]]) flat[vertex[apex]] = at;
    placed[vertex[apex]] = 1;
    double height = 2 * surf_shape_area(shape) / (shape->base + surf_length2(shape->apex));
    return surf_length2(surf_sub2(at, flat[vertex[apex]])) <= UNFOLDING_SLACK * height;
}

/* Returns whether every triangle kept its shape. */
static bool unfold(const flattening *f) {
    surf_patch *patch = f->patch;
    uint32_t *queue = SURF_NEW(f->arena, uint32_t, patch->count);
    uint8_t *seen = SURF_NEW(f->arena, uint8_t, patch->count);
    uint8_t *placed = SURF_NEW(f->arena, uint8_t, patch->vertex_count);
    if (f->arena->failed) return false;
    size_t first = queue[0] = innermost(f, queue, seen), end = 1;
    seen[first] = 1;
    f->turns[first] = (surf_point){1, 0};
    for (size_t k = 0; k < 3; k++) {
        patch->flat[patch->vertex_of[3 * first + k]] = shape_corner(shape_of(f, first), k);
        placed[patch->vertex_of[3 * first + k]] = 1;
    }
    bool exact = true;
    for (size_t at = 0; at < end; at++)
        for (size_t k = 0, t = queue[at]; k < 3; k++) {
            uint32_t edge = mesh_corner(patch, 3 * t + k), twin = f->mesh->twin_of[edge];
            if (!f->mesh->glued[edge] || seen[f->mesh->slot[twin / 3]]) continue;
            uint32_t other = queue[end++] = f->mesh->slot[twin / 3];
            seen[other] = 1;
            surf_point along = surf_rotate2(shape_edge(shape_of(f, t), k), f->turns[t]);
            f->turns[other] = surf_unit2(
                surf_unrotate2(surf_scale2(along, -1), shape_edge(shape_of(f, other), twin % 3)));
            exact &= place_apex(f, other, twin % 3, placed);
        }
    return exact;
}

/* Where a unit step along the shape's x, and one along its y, lead in the chart. */
static void jacobian(const flattening *f, size_t t, surf_point *dx, surf_point *dy) {
    const surf_flat_triangle *shape = shape_of(f, t);
    const uint32_t *vertex = f->patch->vertex_of + 3 * t;
    const surf_point *flat = f->patch->flat;
    *dx = surf_scale2(surf_sub2(flat[vertex[1]], flat[vertex[0]]), 1 / shape->base);
    surf_point rise = surf_sub2(flat[vertex[2]], flat[vertex[0]]);
    *dy = surf_scale2(surf_sub2(rise, surf_scale2(*dx, shape->apex.x)), 1 / shape->apex.y);
}

/* The cotangent Laplacian, with vertex 0 held at the origin. */
static bool factor_laplacian(const flattening *f, surf_cholesky *out) {
    const surf_patch *patch = f->patch;
    double *diagonal = SURF_NEW(f->arena, double, patch->vertex_count);
    double *values = SURF_NEW(f->arena, double, 3 * patch->count);
    uint32_t *ends = SURF_NEW(f->arena, uint32_t, 6 * patch->count);
    uint32_t *entry_of = SURF_NEW(f->arena, uint32_t, 3 * patch->count), entries = 0;
    if (f->arena->failed) return false;
    diagonal[0] = 1;
    for (size_t i = 0; i < 3 * patch->count; i++) {
        const surf_flat_triangle *shape = shape_of(f, i / 3);
        double weight = -surf_dot2(shape_edge(shape, (i + 1) % 3), shape_edge(shape, (i + 2) % 3)) /
                        (4 * surf_shape_area(shape));
        uint32_t edge = mesh_corner(patch, i);
        size_t twin = f->mesh->glued[edge] ? patch_corner(f->mesh, f->mesh->twin_of[edge]) : i;
        size_t entry = entry_of[i] = twin < i ? entry_of[twin] : entries++;
        ends[2 * entry] = patch->vertex_of[i];
        ends[2 * entry + 1] = patch->vertex_of[surf_next_corner(i)];
        values[entry] -= weight;
        diagonal[ends[2 * entry]] += weight;
        diagonal[ends[2 * entry + 1]] += weight;
    }
    surf_sparse matrix = {patch->vertex_count, entries, diagonal, values, ends, patch->flat};
    return surf_cholesky_factor(f->arena, &matrix, out);
}

static void fit_vertices(const flattening *f, const surf_cholesky *laplacian) {
    surf_patch *patch = f->patch;
    memset(patch->flat, 0, patch->vertex_count * sizeof *patch->flat);
    for (size_t t = 0; t < patch->count; t++)
        for (size_t k = 0; k < 3; k++) {
            surf_point facing = surf_rotate2(shape_edge(shape_of(f, t), (k + 1) % 3), f->turns[t]);
            surf_point *pull = &patch->flat[patch->vertex_of[3 * t + k]];
            *pull = surf_add2(*pull, (surf_point){-facing.y / 2, facing.x / 2});
        }
    surf_cholesky_solve(laplacian, patch->flat);
}

/* Returns how far the triangles are from being only rotated. */
static double fit_turns(const flattening *f) {
    double energy = 0;
    for (size_t t = 0; t < f->patch->count; t++) {
        surf_point dx, dy;
        jacobian(f, t, &dx, &dy);
        surf_point turn = f->turns[t] = surf_unit2((surf_point){dx.x + dy.y, dx.y - dy.x});
        dx = surf_sub2(dx, turn);
        dy = surf_sub2(dy, (surf_point){-turn.y, turn.x});
        energy += surf_shape_area(shape_of(f, t)) * (surf_dot2(dx, dx) + surf_dot2(dy, dy));
    }
    return energy;
}

static bool relax(const flattening *f) {
    surf_cholesky laplacian;
    if (!factor_laplacian(f, &laplacian)) return false;
    double last = INFINITY;
    for (int step = 0; step < MAX_STEPS; step++) {
        fit_vertices(f, &laplacian);
        double energy = fit_turns(f);
        if (energy > SETTLED * last || energy < 1e-6 * f->patch->area) break;
        last = energy;
    }
    return true;
}

static double flat_area(const surf_patch *patch, size_t t) {
    const uint32_t *vertex = patch->vertex_of + 3 * t;
    return surf_turn(patch->flat[vertex[0]], patch->flat[vertex[1]], patch->flat[vertex[2]]) / 2;
}

/* A spike of a noisy surface may fold over. Its corners go to the middle of their neighbours. */
static bool untangle(const flattening *f) {
    surf_patch *patch = f->patch;
    for (int pass = 0;; pass++) {
        size_t t = 0;
        while (t < patch->count && flat_area(patch, t) > 0) t++;
        if (t == patch->count || pass == UNTANGLING_PASSES) return t == patch->count;
        surf_point *sums = SURF_NEW(f->arena, surf_point, patch->vertex_count);
        uint32_t *counts = SURF_NEW(f->arena, uint32_t, patch->vertex_count);
        uint8_t *folded = SURF_NEW(f->arena, uint8_t, patch->vertex_count);
        if (f->arena->failed) return false;
        for (size_t i = 0; i < 3 * patch->count; i++) {
            uint32_t vertex = patch->vertex_of[i];
            sums[vertex] =
                surf_add2(sums[vertex], patch->flat[patch->vertex_of[surf_next_corner(i)]]);
            counts[vertex]++;
            folded[vertex] |= !(flat_area(patch, i / 3) > 0);
        }
        for (size_t i = 0; i < 3 * patch->count; i++)
            if (!f->mesh->glued[mesh_corner(patch, i)]) folded[patch->vertex_of[i]] = 0;
        for (size_t v = 0; v < patch->vertex_count; v++)
            if (folded[v]) patch->flat[v] = surf_scale2(sums[v], 1.0 / counts[v]);
    }
}

/* Scales the chart to the surface's area, and judges its stretch. */
static bool is_even(const flattening *f) {
    surf_patch *patch = f->patch;
    double area = 0, longer = 0, shorter = 0, strained = 0;
    for (size_t t = 0; t < patch->count; t++) area += flat_area(patch, t);
    double scale = sqrt(patch->area / area);
    for (size_t v = 0; v < patch->vertex_count; v++)
        patch->flat[v] = surf_scale2(patch->flat[v], scale);
    for (size_t t = 0; t < patch->count; t++) {
        surf_point dx, dy;
        jacobian(f, t, &dx, &dy);
        double even = surf_length2((surf_point){dx.x + dy.y, dx.y - dy.x}) / 2;
        double odd = surf_length2((surf_point){dx.x - dy.y, dx.y + dy.x}) / 2;
        double most = even + odd, least = even - odd, weight = surf_shape_area(shape_of(f, t));
        if (!(least > 0)) return false;
        longer += weight * (most * most + least * least) / 2;
        shorter += weight * (1 / (most * most) + 1 / (least * least)) / 2;
        if (most > MAX_LOCAL_STRETCH || least < 1 / MAX_LOCAL_STRETCH) strained += weight;
    }
    return SURF_MAX(longer, shorter) <= MAX_STRETCH * MAX_STRETCH * patch->area &&
           strained <= MAX_STRAINED_SHARE * patch->area;
}

/* Also finds the hull. Each vertex starts at most one edge of the outline. */
static bool is_simple(const flattening *f) {
    surf_patch *patch = f->patch;
    surf_point *points = SURF_NEW(f->arena, surf_point, patch->vertex_count);
    uint32_t *next = SURF_NEW(f->arena, uint32_t, patch->vertex_count);
    uint32_t *point_of = SURF_NEW(f->arena, uint32_t, patch->vertex_count), count = 0;
    if (f->arena->failed) return false;
    for (size_t i = 0; i < 3 * patch->count; i++) {
        if (f->mesh->glued[mesh_corner(patch, i)]) continue;
        point_of[patch->vertex_of[i]] = count;
        points[count] = patch->flat[patch->vertex_of[i]];
        next[count++] = patch->vertex_of[surf_next_corner(i)];
    }
    for (size_t i = 0; i < count; i++) next[i] = point_of[next[i]];
    if (patch->count > 1 && !surf_outline_is_simple(f->arena, points, next, count)) return false;
    patch->hull = surf_hull_of(f->arena, points, count);
    return !f->arena->failed;
}

bool surf_patch_flatten(surf_cut_mesh *mesh, surf_arena *arena, surf_patch *patch) {
    flattening f = {mesh, patch, arena, SURF_NEW(arena, surf_point, patch->count)};
    patch->vertex_of = SURF_NEW(arena, uint32_t, 3 * patch->count);
    if (arena->failed) return false;
    patch->area = 0;
    for (uint32_t t = 0; t < patch->count; t++) {
        mesh->slot[patch->triangles[t]] = t;
        patch->area += surf_shape_area(shape_of(&f, t));
    }
    number_vertices(mesh, patch);
    patch->flat = SURF_NEW(arena, surf_point, patch->vertex_count);
    if (!patch->flat) return false;
    if (!unfold(&f) && (arena->failed || !relax(&f))) return false;
    return (patch->count == 1 || (untangle(&f) && is_even(&f))) && is_simple(&f);
}

bool surf_chart_is_short(const surf_cut_mesh *mesh, const surf_hull *hull, double area) {
    double length = surf_least_box_of(hull).size.x;
    if (mesh->longest > 0) return length <= mesh->longest;
    return length * length * LONG_CHART_FILL <= mesh->total_area ||
           length * length * SQUARE_CHART_FILL <= area;
}

void surf_patch_keep(surf_cut_mesh *mesh, const surf_patch *patch) {
    for (size_t i = 0; i < 3 * patch->count; i++) {
        mesh->flat[mesh_corner(patch, i)] = patch->flat[patch->vertex_of[i]];
        mesh->chart_of[patch->triangles[i / 3]] = patch->triangles[0];
    }
}
