/* A chart grows from the largest triangle that is left, across smooth edges, for as long as its
 * triangles face the seed's way and do not overlap when seen from there. */
#include "geom/asset/topology.h"
#include "geom/ray/sampling.h"
#include "geom/uv/charts.h"

#include <stdlib.h>
#include <string.h>

#define CREASE 0.9F    /* cosine between shading normals; light changes sharply past it anyway */
#define FACING 0.64F   /* cosine to the seed: 50 degrees */
#define LEFTOVER 0.35F /* the same for a triangle that would otherwise be a chart alone */
#define MAX_CHART 2048 /* triangles; it bounds the search for overlaps */
#define TURNS_TRIED 48
#define NO_CHART UINT32_MAX

surf_status surf_smooth_twins(const surf_model *model, float least_cosine, uint32_t *twin_of,
                              surf_error *err) {
    size_t corners = 3 * model->triangle_count, vertex_count;
    uint32_t *vertex_of = calloc(corners + 1, sizeof *vertex_of);
    if (!vertex_of) return surf_out_of_memory(err);
    surf_status status = surf_weld(model->positions, corners, vertex_of, &vertex_count, err);
    if (status == SURF_OK) status = surf_edge_twins(vertex_of, corners, twin_of, err);
    free(vertex_of);
    const surf_vec3 *normals = model->normals;
    for (uint32_t edge = 0; edge < corners && status == SURF_OK; edge++) {
        uint32_t twin = twin_of[edge];
        if (twin != SURF_NO_TWIN &&
            (surf_dot(normals[edge], normals[surf_edge_end(twin)]) < least_cosine ||
             surf_dot(normals[surf_edge_end(edge)], normals[twin]) < least_cosine))
            twin_of[edge] = SURF_NO_TWIN;
    }
    return status;
}

typedef struct flat_box {
    surf_vec2 low, high;
} flat_box;

typedef struct cutter {
    const surf_model *model;
    uint32_t *twin_of, *chart_of;
    surf_vec2 *flat;
    /* The chart that is growing. */
    uint32_t chart, count;
    surf_vec3 origin, axis, across, down;
    uint32_t members[MAX_CHART];
    flat_box boxes[MAX_CHART];
} cutter;

static const flat_box no_box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

static void enclose(flat_box *box, surf_vec2 point) {
    box->low = (surf_vec2){SURF_MIN(box->low.x, point.x), SURF_MIN(box->low.y, point.y)};
    box->high = (surf_vec2){SURF_MAX(box->high.x, point.x), SURF_MAX(box->high.y, point.y)};
}

/* Whether some edge of `a`, which runs clockwise on the picture, has all of `b` outside it. */
static bool edge_parts(const surf_vec2 a[3], const surf_vec2 b[3]) {
    for (int k = 0; k < 3; k++) {
        double x = (double)a[(k + 1) % 3].x - a[k].x, y = (double)a[(k + 1) % 3].y - a[k].y;
        double deepest = 0;
        for (int j = 0; j < 3; j++) {
            double inside = y * ((double)b[j].x - a[k].x) - x * ((double)b[j].y - a[k].y);
            deepest = SURF_MAX(deepest, inside);
        }
        if (deepest <= 1e-5 * (x * x + y * y)) return true;
    }
    return false;
}

static bool overlaps_chart(const cutter *state, const surf_vec2 corners[3], flat_box box) {
    for (uint32_t i = 0; i < state->count; i++) {
        flat_box other = state->boxes[i];
        if (other.low.x >= box.high.x || other.high.x <= box.low.x || other.low.y >= box.high.y ||
            other.high.y <= box.low.y)
            continue;
        const surf_vec2 *member = &state->flat[3 * (size_t)state->members[i]];
        if (!edge_parts(corners, member) && !edge_parts(member, corners)) return true;
    }
    return false;
}

static bool is_leftover(const cutter *state, uint32_t triangle) {
    for (size_t k = 0; k < 3; k++) {
        uint32_t twin = state->twin_of[3 * (size_t)triangle + k];
        if (twin != SURF_NO_TWIN && state->chart_of[twin / 3] == NO_CHART) return false;
    }
    return true;
}

static void try_to_add(cutter *state, uint32_t triangle) {
    if (state->chart_of[triangle] != NO_CHART || state->count == MAX_CHART) return;
    const surf_vec3 *corners = &state->model->positions[3 * (size_t)triangle];
    surf_vec3 normal = surf_triangle_normal(corners);
    float least = is_leftover(state, triangle) ? LEFTOVER : FACING;
    if (surf_length(normal) > 0 && surf_dot(normal, state->axis) < least) return;
    surf_vec2 *flat = &state->flat[3 * (size_t)triangle];
    flat_box box = no_box;
    for (int k = 0; k < 3; k++) {
        surf_vec3 offset = surf_sub(corners[k], state->origin);
        flat[k] = (surf_vec2){surf_dot(offset, state->across), surf_dot(offset, state->down)};
        enclose(&box, flat[k]);
    }
    if (overlaps_chart(state, flat, box)) return;
    state->chart_of[triangle] = state->chart;
    state->boxes[state->count] = box;
    state->members[state->count++] = triangle;
}

static surf_vec2 turned(surf_vec2 point, surf_vec2 turn) {
    return (surf_vec2){point.x * turn.x + point.y * turn.y, point.y * turn.x - point.x * turn.y};
}

static surf_vec2 *chart_corner(const cutter *state, uint32_t number) {
    return &state->flat[3 * (size_t)state->members[number / 3] + number % 3];
}

static flat_box turned_box(const cutter *state, surf_vec2 turn) {
    flat_box box = no_box;
    for (uint32_t i = 0; i < 3 * state->count; i++)
        enclose(&box, turned(*chart_corner(state, i), turn));
    return box;
}

/* Turns the chart so that its box is smallest and lies flat, with a corner at the origin. The best
 * box has a side along some edge, so those are the turns to try. */
static void square_up(const cutter *state) {
    surf_vec2 best = {1, 0};
    float least = INFINITY;
    uint32_t corners = 3 * state->count, tries = SURF_MIN(corners, TURNS_TRIED);
    for (uint32_t i = 0; i < tries; i++) {
        uint32_t edge = i / 3 * (corners / tries) * 3 + i % 3;
        surf_vec2 from = *chart_corner(state, edge), to = *chart_corner(state, surf_edge_end(edge));
        surf_vec3 along = surf_unit((surf_vec3){to.x - from.x, to.y - from.y, 0});
        if (surf_length(along) == 0) continue;
        flat_box box = turned_box(state, (surf_vec2){along.x, along.y});
        float width = box.high.x - box.low.x, height = box.high.y - box.low.y;
        if (!(width * height < least * 0.999F)) continue;
        least = width * height;
        best = width >= height ? (surf_vec2){along.x, along.y} : (surf_vec2){-along.y, along.x};
    }
    flat_box box = turned_box(state, best);
    for (uint32_t i = 0; i < corners; i++) {
        surf_vec2 point = turned(*chart_corner(state, i), best);
        *chart_corner(state, i) = (surf_vec2){point.x - box.low.x, point.y - box.low.y};
    }
}

static void grow_chart(cutter *state, uint32_t seed) {
    const surf_vec3 *corners = &state->model->positions[3 * (size_t)seed];
    state->origin = corners[0];
    state->axis = surf_triangle_normal(corners);
    if (surf_length(state->axis) == 0) state->axis = (surf_vec3){0, 0, 1};
    /* Swapped, since v runs down. */
    surf_basis(state->axis, &state->down, &state->across);
    state->count = 0;
    try_to_add(state, seed);
    /* The second round takes in what the first has left surrounded. */
    for (int round = 0; round < 2; round++)
        for (uint32_t i = 0; i < 3 * state->count; i++) {
            uint32_t twin = state->twin_of[3 * (size_t)state->members[i / 3] + i % 3];
            if (twin != SURF_NO_TWIN) try_to_add(state, twin / 3);
        }
    square_up(state);
    state->chart++;
}

typedef struct seed {
    float area;
    uint32_t triangle;
} seed;

static int larger_first(const void *left, const void *right) {
    const seed *a = left, *b = right;
    if (a->area != b->area) return a->area > b->area ? -1 : 1;
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

static surf_status cut(cutter *state, seed *seeds, surf_error *err) {
    const surf_model *model = state->model;
    SURF_TRY(surf_smooth_twins(model, CREASE, state->twin_of, err));
    for (uint32_t t = 0; t < model->triangle_count; t++) {
        seeds[t] = (seed){surf_triangle_area(&model->positions[3 * (size_t)t]), t};
        state->chart_of[t] = NO_CHART;
    }
    qsort(seeds, model->triangle_count, sizeof *seeds, larger_first);
    bool any_empty = false;
    for (size_t i = 0; i < model->triangle_count; i++) {
        uint32_t triangle = seeds[i].triangle;
        if (state->chart_of[triangle] != NO_CHART) continue;
        if (seeds[i].area > 0) {
            grow_chart(state, triangle);
            continue;
        }
        /* Those with no area come last, and share one point. */
        state->chart_of[triangle] = state->chart;
        memset(&state->flat[3 * (size_t)triangle], 0, sizeof(surf_vec2[3]));
        any_empty = true;
    }
    state->chart += any_empty;
    return SURF_OK;
}

surf_status surf_charts_cut(const surf_model *model, uint32_t *chart_of, size_t *chart_count,
                            surf_vec2 *flat, surf_error *err) {
    surf_arena arena = {0};
    cutter *state = SURF_NEW(&arena, cutter, 1);
    uint32_t *twin_of = SURF_NEW(&arena, uint32_t, 3 * model->triangle_count);
    seed *seeds = SURF_NEW(&arena, seed, model->triangle_count);
    surf_status status = arena.failed ? surf_out_of_memory(err) : SURF_OK;
    if (status == SURF_OK) {
        state->model = model;
        state->twin_of = twin_of;
        state->chart_of = chart_of;
        state->flat = flat;
        status = cut(state, seeds, err);
        *chart_count = state->chart;
    }
    surf_arena_free(&arena);
    return status;
}
