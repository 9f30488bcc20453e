#include "ops/wetsim/photo/region.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_PITCH 2.5F /* of a blur's lattice; finer blurs average neighbours */
#define MOST_KNOTS 4000000

void surf_region_add(photo_region *r, film_cell *cell) {
    if (!cell || photo_region_holds(r, cell)) return;
    cell->site = (uint32_t)r->cells.count;
    surf_film_list(r->grid, &r->cells, cell);
}

void surf_region_add_disc(photo_region *r, film_cell *middle, float radius) {
    film_cells disc = {0};
    surf_film_patch(r->grid, middle, middle->centre,
                    (int32_t)(SURF_MIN(radius, 2.0F * FILM_MAX_SPAN) * FILM_ONE), &disc);
    for (size_t i = 0; i < disc.count; i++) surf_region_add(r, disc.items[i]);
    free(disc.items);
}

void surf_region_grow(photo_region *r, int steps) {
    for (size_t first = 0; steps > 0 && r->grid->status == SURF_OK; steps--) {
        size_t end = r->cells.count;
        for (; first < end; first++) {
            film_cell *cell = r->cells.items[first];
            surf_film_link(r->grid, cell);
            for (int side = 0; side < FILM_SIDES; side++) surf_region_add(r, cell->next[side]);
        }
    }
}

static void *alloc(photo_region *r, size_t count, size_t size) {
    void *memory = r->grid->status == SURF_OK ? surf_arena_alloc(&r->arena, count, size) : NULL;
    if (!memory && r->grid->status == SURF_OK) r->grid->status = SURF_E_MEMORY;
    return memory;
}

float *surf_region_floats(photo_region *r, size_t each) {
    return alloc(r, r->count, each * sizeof(float));
}

bool surf_region_close(photo_region *r) {
    r->count = (uint32_t)r->cells.count;
    r->sides = r->grid->model ? FILM_SIDES : 4;
    film_spend(r->grid, 40 * (uint64_t)r->count);
    r->at = alloc(r, r->count, sizeof *r->at);
    r->next = alloc(r, r->count, sizeof *r->next);
    r->spare = surf_region_floats(r, 1);
    if (!r->spare) return false;
    for (uint32_t i = 0; i < r->count; i++) {
        film_cell *cell = r->cells.items[i];
        surf_film_link(r->grid, cell);
        r->at[i] = film_to_cells(cell->centre);
        for (int side = 0; side < FILM_SIDES; side++)
            r->next[i][side] = photo_region_holds(r, cell->next[side]) ? cell->next[side]->site : i;
    }
    return r->count > 0 && r->grid->status == SURF_OK;
}

void surf_region_free(photo_region *r) {
    free(r->cells.items);
    surf_arena_free(&r->arena);
}

void surf_region_smooth(photo_region *r, float *values, int passes) {
    float share = 1 / (float)SURF_MAX(r->sides, 5);
    for (int pass = 0; pass < passes; pass++) {
        memcpy(r->spare, values, r->count * sizeof *values);
        for (uint32_t i = 0; i < r->count; i++) {
            float rise = 0;
            for (int side = 0; side < r->sides; side++)
                rise += r->spare[r->next[i][side]] - r->spare[i];
            values[i] += rise * share;
        }
    }
}

void surf_region_dilate(photo_region *r, float *values, int steps, float sign) {
    for (int step = 0; step < steps; step++) {
        for (uint32_t i = 0; i < r->count; i++) r->spare[i] = values[i] * sign;
        for (uint32_t i = 0; i < r->count; i++) {
            float most = r->spare[i];
            for (int side = 0; side < r->sides; side++)
                most = SURF_MAX(most, r->spare[r->next[i][side]]);
            values[i] = most * sign;
        }
    }
}

/* In a plane, the squares of the slopes toward evenly spread neighbours average half that of the
 * gradient. */
float surf_region_steepness(const photo_region *r, const float *values, uint32_t cell) {
    float rises = 0, runs = 1e-6F;
    for (int side = 0; side < r->sides; side++) {
        uint32_t next = r->next[cell][side];
        surf_vec3 way = photo_offset(r->grid, r->at[cell], r->at[next]);
        rises += (values[next] - values[cell]) * (values[next] - values[cell]);
        runs += surf_dot(way, way);
    }
    return sqrtf(2 * rises / runs);
}

/* ---- Blurring: values are spread onto a coarse lattice with their weights, blurred there, and
 * read back, as in Chen, Paris and Durand's bilateral grid (2007). --------------------------------
 */

typedef struct lattice {
    float corner[3], per_cell[3];
    int32_t size[3];
    bool wraps;
    surf_vec2 *knots; /* the weighted sum, and the weight */
} lattice;

static size_t fit_lattice(const photo_region *r, float pitch, lattice *l) {
    surf_vec3 low = r->at[0], high = low;
    for (uint32_t i = 1; i < r->count; i++) {
        low = surf_min3(low, r->at[i]);
        high = surf_max3(high, r->at[i]);
    }
    *l = (lattice){.wraps = r->grid->wrap, .size = {1, 1, 1}};
    for (int axis = 0; axis < r->sides / 2; axis++) {
        float span = (float)r->grid->span[axis];
        /* Knots lie at whole multiples of the pitch, so that a larger region blurs alike. */
        l->corner[axis] = l->wraps ? 0 : (floorf(surf_axis(low, axis) / pitch) - 2) * pitch;
        l->size[axis] = l->wraps ? SURF_MAX((int32_t)(span / pitch), 3)
                                 : (int32_t)((surf_axis(high, axis) - l->corner[axis]) / pitch) + 3;
        l->per_cell[axis] = l->wraps ? (float)l->size[axis] / span : 1 / pitch;
    }
    return (size_t)SURF_MIN((double)l->size[0] * l->size[1] * l->size[2], 1e9);
}

typedef struct taps {
    int32_t offsets[3][3];
    float weights[3][3];
    int layers;
} taps;

static taps taps_at(const lattice *l, surf_vec3 at) {
    taps t = {.weights[2] = {1}, .layers = l->size[2] > 1 ? 3 : 1};
    for (int32_t axis = 0, stride = 1; axis < (t.layers > 1 ? 3 : 2); stride *= l->size[axis++]) {
        float place = (surf_axis(at, axis) - l->corner[axis]) * l->per_cell[axis];
        int32_t knot = (int32_t)place, size = l->size[axis];
        photo_spline(place - (float)knot, t.weights[axis]);
        for (int32_t k = 0; k < 3; k++)
            t.offsets[axis][k] = (l->wraps ? (knot + k - 1 + size) % size : knot + k - 1) * stride;
    }
    return t;
}

/* Adds `value` to the knots around a point, and returns what they held. */
static inline surf_vec2 exchange(const lattice *l, surf_vec3 at, const surf_vec2 *value) {
    taps t = taps_at(l, at);
    surf_vec2 sum = {0, 0};
    for (int z = 0; z < t.layers; z++)
        for (int y = 0; y < 3; y++)
            for (int x = 0; x < 3; x++) {
                surf_vec2 *knot = &l->knots[t.offsets[0][x] + t.offsets[1][y] + t.offsets[2][z]];
                float weight = t.weights[0][x] * t.weights[1][y] * t.weights[2][z];
                if (value)
                    *knot = (surf_vec2){knot->x + value->x * weight, knot->y + value->y * weight};
                else
                    sum = (surf_vec2){sum.x + knot->x * weight, sum.y + knot->y * weight};
            }
    return sum;
}

static void blur_knots(const lattice *l, size_t count, size_t stride, size_t size) {
    for (size_t line = 0; line < count / size; line++) {
        surf_vec2 *knots = l->knots + line / stride * stride * size + line % stride, none = {0, 0};
        surf_vec2 first = l->wraps ? knots[0] : none,
                  before = l->wraps ? knots[(size - 1) * stride] : none;
        for (size_t i = 0; i < size; i++) {
            surf_vec2 own = knots[i * stride],
                      after = i + 1 < size ? knots[(i + 1) * stride] : first;
            knots[i * stride] =
                (surf_vec2){before.x + 2 * own.x + after.x, before.y + 2 * own.y + after.y};
            before = own;
        }
    }
}

void surf_region_blur(photo_region *r, float *values, float deviation) {
    if (deviation < LEAST_PITCH) {
        surf_region_smooth(r, values, (int)(deviation * deviation * 2.5F + 0.5F));
        return;
    }
    lattice l;
    size_t count = fit_lattice(r, deviation, &l);
    while (count > MOST_KNOTS) count = fit_lattice(r, deviation *= 1.25F, &l);
    l.knots = calloc(count, sizeof *l.knots);
    if (!l.knots) {
        r->grid->status = SURF_E_MEMORY;
        return;
    }
    for (uint32_t i = 0; i < r->count; i++) {
        float area = photo_cell_area(r->cells.items[i]);
        exchange(&l, r->at[i], &(surf_vec2){values[i] * area, area});
    }
    for (size_t axis = 0, stride = 1; axis < 3; stride *= (size_t)l.size[axis++])
        if (l.size[axis] > 1) blur_knots(&l, count, stride, (size_t)l.size[axis]);
    for (uint32_t i = 0; i < r->count; i++) {
        surf_vec2 sum = exchange(&l, r->at[i], NULL);
        values[i] = sum.x / sum.y;
    }
    free(l.knots);
}
