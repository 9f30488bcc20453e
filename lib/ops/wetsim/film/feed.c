/* Liquid that keeps coming: leaks and rain. */
#include "base/hash.h"
#include "geom/asset/model.h"
#include "geom/ray/bvh.h"
#include "ops/wetsim/photo/photo.h"

#define CROWDED (FILM_ONE * 3 / 4) /* the share of wet ground at which raindrops run together */
#define GUSH_VOLUME 500000         /* that leaks steadily, on average, between two gushes */

/* A leak on a slope gushes now and then, and each gush finds its own way down. So a long leak
 * leaves a fan of streaks, and not one rope. */
static void gush(film *f, const film_leak *leak) {
    uint32_t chance = film_cell_hash(leak->cells[0], f->params.seed + leak->ticks_left);
    film_cell *cell = leak->cells[surf_hash_below(surf_mix(chance), (uint32_t)leak->count)];
    if (surf_hash_below(chance, GUSH_VOLUME) >= (uint64_t)leak->rate * leak->count) return;
    if (film_length(film_downhill(&f->grid, cell)) < FILM_ONE / 3) return;
    surf_film_patch(&f->grid, cell, cell->centre, 3 * FILM_ONE, &f->patch);
    for (size_t i = 0; i < f->patch.count; i++)
        if (f->patch.items[i]->open) surf_film_pour(f, f->patch.items[i], 2 * f->rules.bead_depth);
    surf_film_start_bead(f, cell, true);
}

static void feed_leaks(film *f) {
    size_t kept = 0;
    for (size_t i = 0; i < f->leaks.count; i++) {
        film_leak leak = f->leaks.items[i];
        for (size_t k = 0; k < leak.count; k++) surf_film_pour(f, leak.cells[k], leak.rate);
        if (!leak.steady) gush(f, &leak);
        film_spend(&f->grid, 4 + leak.count);
        if (--leak.ticks_left) f->leaks.items[kept++] = leak;
    }
    f->leaks.count = kept;
}

static float roll(uint32_t drop, uint32_t which) {
    return surf_hash_unit(surf_mix(drop + which * 0x9e3779b9U));
}

/* A triangle, each as likely as it is large. */
static uint32_t pick_triangle(film *f, float chance) {
    const surf_model *model = f->grid.model->model;
    if (!f->rain_areas) {
        f->rain_areas = surf_film_alloc(&f->grid, model->triangle_count, sizeof(double));
        if (!f->rain_areas) return 0;
        for (size_t i = 0; i < model->triangle_count; i++)
            f->rain_areas[i] =
                (i ? f->rain_areas[i - 1] : 0) + surf_triangle_area(&model->positions[3 * i]);
    }
    size_t low = 0, high = model->triangle_count - 1;
    double goal = chance * f->rain_areas[high];
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (f->rain_areas[middle] > goal)
            high = middle;
        else
            low = middle + 1;
    }
    return (uint32_t)low;
}

/* Rain comes down at a slant from any side. False where the model shelters the point. */
static bool land_on_model(film *f, uint32_t drop, surf_vec3 *at) {
    float u = roll(drop, 1), v = roll(drop, 2);
    bool folded = u + v > 1;
    surf_model_point point =
        surf_model_point_at(f->grid.model->model, pick_triangle(f, roll(drop, 3)),
                            folded ? 1 - u : u, folded ? 1 - v : v);
    surf_vec3 gust = {roll(drop, 4) - 0.5F, roll(drop, 5) - 0.5F, roll(drop, 6) - 0.5F};
    surf_vec3 sky = surf_unit(surf_along(gust, film_to_cells(film_unit(f->grid.gravity)), -0.8F));
    surf_ray ray = {surf_along(point.position, point.face_normal, 0.25F / f->grid.per_unit), sky,
                    INFINITY};
    *at = film_from_model(&f->grid, point.position);
    return surf_dot(sky, point.face_normal) > 0 && !surf_bvh_blocked(f->grid.model->bvh, ray, NULL);
}

/* Among crowded drops a new one cannot stand as a bead. It joins them into a streak of thin film,
 * so heavy rain makes sheets and not a rash. */
static void join_drops(film *f, film_cell *cell, uint32_t drop) {
    film_point outward;
    if (!cell->wet || surf_film_wet_share(f, cell, 4 * FILM_ONE, &outward) < CROWDED) return;
    float radius = 1.3F + 1.2F * roll(drop, 9);
    surf_vec3 at = film_to_cells(cell->centre);
    surf_vec3 run =
        surf_scale(film_to_cells(film_downhill(&f->grid, cell)), 2 + 5 * roll(drop, 10));
    const film_shape *shape = surf_film_keep_shape(f, (film_shape){.from = surf_sub(at, run),
                                                                   .to = surf_add(at, run),
                                                                   .from_radius = radius * 0.6F,
                                                                   .to_radius = radius,
                                                                   .group = ~drop});
    if (!shape) return;
    surf_film_wet_stroke(f, cell, shape);
    for (size_t i = 0; i < f->patch.count; i++)
        surf_film_pour(f, f->patch.items[i], f->patch.items[i]->cling - f->patch.items[i]->wet);
}

static void rain_drop(film *f, uint32_t drop) {
    film_grid *grid = &f->grid;
    surf_vec3 at = {roll(drop, 1) * (float)grid->span[0], roll(drop, 2) * (float)grid->span[1],
                    0.5F};
    if (grid->model && !land_on_model(f, drop, &at)) return;
    film_cell *cell = surf_film_cell_at(grid, at);
    if (!cell) return;
    if (f->photo) {
        surf_photo_rain_run(f->photo, cell, drop);
        return;
    }
    join_drops(f, cell, drop);
    float size = roll(drop, 7), radius = 0.3F + size * (0.5F + 1.2F * size * size * size);
    surf_vec3 above =
        surf_along(at, film_to_cells(film_downhill(grid, cell)), -radius * roll(drop, 8));
    const film_shape *shape = surf_film_keep_shape(f, (film_shape){.from = above,
                                                                   .to = at,
                                                                   .from_radius = radius * 0.7F,
                                                                   .to_radius = radius,
                                                                   .group = drop,
                                                                   .fineness = 0.5F});
    if (!shape) return;
    surf_film_wet_stroke(f, cell, shape);
    int32_t depth = (int32_t)((float)f->rules.bead_depth * (0.3F + 0.3F * radius));
    for (size_t i = 0; i < f->patch.count; i++) surf_film_pour(f, f->patch.items[i], depth);
}

static void rain(film *f) {
    double each_tick = f->drops_each_tick;
    uint64_t first = (uint64_t)(each_tick * f->rain_ticks_run);
    uint64_t end = (uint64_t)(each_tick * ++f->rain_ticks_run);
    uint32_t seed = surf_seed(f->params.seed, "rain");
    for (uint64_t i = first; i < end && f->grid.status == SURF_OK; i++)
        rain_drop(f, surf_hash2(seed, (uint32_t)i, (uint32_t)(i >> 32)));
}

void surf_film_feed(film *f) {
    feed_leaks(f);
    if (f->rain_ticks_run < f->params.rain_ticks) rain(f);
}
