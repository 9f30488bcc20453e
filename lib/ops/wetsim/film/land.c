/* Lays a splat onto the cells around its origin. */
#include "ops/wetsim/film/splat.h"

#include <stdlib.h>
#include <string.h>

#define BRICK_RADIUS 7.0F

typedef struct landing {
    film *film;
    const film_splat *splat;
    const film_frame *frame;
    const film_shape **shapes; /* for each part, once it has met a cell */
    size_t *near, near_count;  /* the parts that may reach the present brick */
} landing;

static bool part_is_near(const landing *l, size_t part, surf_vec3 local, float radius) {
    const film_shape *shape = &l->splat->parts.items[part].shape;
    if (part == 0) return surf_length(local) < l->splat->core + radius;
    film_probe probe = {.position = local};
    film_grid unwrapped = {0};
    return surf_film_inset(&unwrapped, shape, &probe) > -radius;
}

static void find_near_parts(landing *l, const int32_t place[3]) {
    surf_vec3 middle = {(float)place[0] + 0.5F, (float)place[1] + 0.5F, (float)place[2] + 0.5F};
    middle = surf_scale(middle, FILM_BRICK);
    if (!l->film->grid.model) middle.z = l->frame->origin.z;
    /* Off the frame's plane, a step sideways moves further in the frame. */
    surf_vec3 way = surf_sub(middle, l->frame->origin);
    float rise = surf_dot(way, l->frame->normal), distance = surf_length(way);
    float flat = sqrtf(SURF_MAX(distance * distance - rise * rise, 0.0F));
    float stretch = l->film->grid.model ? (distance + 1) / SURF_MAX(flat - BRICK_RADIUS, 0.5F) : 1;
    float radius = BRICK_RADIUS * SURF_MAX(stretch, 1.0F) + l->film->margin;
    surf_vec3 local = surf_film_project(l->frame, middle);
    l->near_count = 0;
    for (size_t i = 0; i < l->splat->parts.count; i++)
        if (part_is_near(l, i, local, radius)) l->near[l->near_count++] = i;
}

static const film_shape *shape_of(landing *l, size_t part) {
    if (!l->shapes[part]) {
        film_shape shape = l->splat->parts.items[part].shape;
        shape.frame = l->frame;
        l->shapes[part] = surf_film_keep_shape(l->film, shape);
    }
    return l->shapes[part];
}

static void land_on_cell(landing *l, film_cell *cell) {
    film *f = l->film;
    film_probe probe = film_probe_cell(cell);
    float depth = 0;
    film_spend(&f->grid, 8 + 2 * l->near_count);
    for (size_t i = 0; i < l->near_count; i++) {
        const film_shape *shape = shape_of(l, l->near[i]);
        if (!shape) return;
        float inset = surf_film_inset(&f->grid, shape, &probe);
        surf_film_outline(f, cell, shape, inset);
        /* The least speck still opens the cell that it lies in. */
        if (inset < -SURF_MAX(FILM_WETTING, 0.72F - film_shape_radius(shape))) continue;
        bool clean = !cell->opened;
        surf_film_open(f, cell);
        float own = l->splat->parts.items[l->near[i]].depth;
        if (shape->body) own *= surf_film_body_depth(l->splat, probe.local, inset);
        /* The blow's pattern outlasts draining. A speck fills too little of its cell to feed a run.
         */
        if (clean && shape->body) cell->cling = (int32_t)((float)cell->cling * own);
        if (l->near[i] > 0 && inset < 0.1F)
            own = SURF_MIN(own, 1.3F * (float)f->rules.cling / (float)f->rules.stain_depth);
        if (shape->stencil) own *= surf_film_stencil_level(shape->stencil, probe.local);
        if (shape->body && l->splat->stain.leak_ticks) surf_film_list(&f->grid, &f->chosen, cell);
        depth = SURF_MAX(depth, own);
    }
    depth *= (float)f->rules.stain_depth * l->splat->stain.volume;
    surf_film_pour(f, cell, surf_floor_to_int(depth));
}

static void land_on_brick(void *user, const int32_t place[3]) {
    landing *l = user;
    find_near_parts(l, place);
    film_spend(&l->film->grid, l->splat->parts.count);
    if (!l->near_count) return;
    const film_brick *brick = surf_film_brick(&l->film->grid, place[0], place[1], place[2]);
    for (size_t i = 0; brick && i < brick->count; i++) land_on_cell(l, &brick->cells[i]);
}

static float reach_of(const film_splat *splat) {
    float reach = splat->core;
    for (size_t i = 1; i < splat->parts.count; i++) {
        const film_shape *shape = &splat->parts.items[i].shape;
        reach = SURF_MAX(reach, surf_length(shape->from) + shape->from_radius);
        reach = SURF_MAX(reach, surf_length(shape->to) + shape->to_radius);
    }
    return reach;
}

static void land_at(landing *l, surf_vec3 origin, float reach) {
    film_frame *frame = surf_film_alloc(&l->film->grid, 1, sizeof *frame);
    if (!frame) return;
    *frame = l->splat->frame;
    frame->origin = origin;
    l->frame = frame;
    memset(l->shapes, 0, l->splat->parts.count * sizeof(film_shape *));
    surf_film_near(&l->film->grid, origin, reach, land_on_brick, l);
}

/* On a canvas that wraps, a splat lands once more for each edge that it crosses. */
static void land_everywhere(landing *l) {
    const film_grid *grid = &l->film->grid;
    surf_vec3 origin = l->splat->frame.origin;
    float reach = reach_of(l->splat) + l->film->margin;
    int32_t first[2] = {0}, last[2] = {0};
    for (int axis = 0; axis < 2 && grid->wrap; axis++) {
        first[axis] =
            surf_floor_to_int((surf_axis(origin, axis) - reach) / (float)grid->span[axis]);
        last[axis] = surf_floor_to_int((surf_axis(origin, axis) + reach) / (float)grid->span[axis]);
    }
    for (int32_t y = first[1]; y <= last[1]; y++)
        for (int32_t x = first[0]; x <= last[0]; x++) {
            surf_vec3 shift = {(float)(x * grid->span[0]), (float)(y * grid->span[1]), 0};
            land_at(l, surf_sub(origin, shift), reach);
        }
}

static void start_leak(film *f, const surf_stain *stain) {
    film_leak leak = {.count = f->chosen.count, .ticks_left = stain->leak_ticks};
    leak.rate =
        surf_floor_to_int(ceilf(FILM_LEAK_DEPTH * stain->leak_rate / sqrtf((float)leak.count)));
    /* One that is sure to pass the limit is refused now, and not minutes later. */
    uint64_t steps = (uint64_t)leak.count * leak.ticks_left;
    if (steps > FILM_MAX_STEPS) film_spend(&f->grid, steps);
    leak.cells = surf_film_alloc(&f->grid, leak.count, sizeof(film_cell *));
    if (!leak.cells) return;
    memcpy(leak.cells, f->chosen.items, leak.count * sizeof(film_cell *));
    if (!SURF_PUSH(f->leaks, leak)) f->grid.status = SURF_E_MEMORY;
}

void surf_film_land(film *f, const film_splat *splat) {
    film_spend(&f->grid, 16 * splat->parts.count);
    if (f->grid.status != SURF_OK || !splat->parts.count) return;
    landing l = {f, splat, .shapes = calloc(splat->parts.count, sizeof(film_shape *)),
                 .near = calloc(splat->parts.count, sizeof(size_t))};
    f->chosen.count = 0;
    if (l.shapes && l.near)
        land_everywhere(&l);
    else
        f->grid.status = SURF_E_MEMORY;
    if (f->chosen.count) start_leak(f, &splat->stain);
    free(l.shapes);
    free(l.near);
}
