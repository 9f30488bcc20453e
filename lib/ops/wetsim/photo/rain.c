/* Where rain goes. The pores fill first. On slopes the rest gathers into streaks, and on floors it
 * fills hollows. When it stops, every puddle sinks alike, and ground far from one dries first. */
#include "ops/wetsim/photo/rain.h"

#include "geom/ray/bvh.h"
#include "ops/wetsim/film/liquids.h"
#include "ops/wetsim/photo/trickle.h"

#include <stdlib.h>
#include <string.h>

#define MOST_CELLS 260000.0F /* in area */
#define TICKS_PER_SECOND 60
#define SAG_SIZE (330 * PHOTO_MM)
#define MOST_GUSTY 3.0F
#define SKY_RAYS 3
#define TRICKLE_AREA 70 /* cells for each walker */
#define RUNS 30.0       /* that are ticked, on a square metre in a second of heavy rain */
#define MOST_RUNS 1200.0
#define LIFE 2.5F                      /* drying times, after it stops */
#define RUN_SLOPE 0.4F                 /* the least sine on which a drop starts a run */
#define RUN_LENGTH 28                  /* the median, in cells */
#define PATCH_SIZE (80 * PHOTO_MM)     /* of ground that dries early or late */
#define STREAK_LENGTH (260 * PHOTO_MM) /* the median */
#define GUST_WIDTH (55 * PHOTO_MM)     /* of the bands of a wall that take more than others */
#define GUST_LENGTH (500 * PHOTO_MM)   /* likewise */
#define DRY_TABLE (-0.6F * PHOTO_MM)   /* the water's level against ground that holds none */
#define SINKING (0.4F * PHOTO_MM)      /* that every puddle loses evenly as it dries */
/* The depth at which a puddle fully dampens its surroundings. */
#define DAMPENING (0.4F * PHOTO_MM)

static surf_vec3 film_position(const photo_rain *rain, uint32_t cell) {
    surf_vec3 at = rain->region.at[cell];
    return (surf_vec3){at.x / rain->scale.x, at.y / rain->scale.y, at.z / rain->scale.z};
}

/* The film's cells in one of the rain's. */
static double coarseness(const photo_rain *rain) {
    return 1 / ((double)rain->scale.x * rain->scale.y);
}

static uint32_t life_of(const photo *p) {
    return (uint32_t)(LIFE * (float)p->film->rules.dry_ticks) + 1;
}

void surf_photo_plan_rain(photo *p) {
    film *f = p->film;
    const film_grid *fine = &f->grid;
    if (!f->params.rain_ticks) return;
    photo_rain *rain = p->rain = surf_film_alloc(&f->grid, 1, sizeof *rain);
    if (!rain) return;
    float scale = SURF_MIN(sqrtf(MOST_CELLS / SURF_MAX(fine->area, 1.0F)), 1.0F);
    rain->grid = (film_grid){fine->model,
                             fine->height_map,
                             fine->porosity,
                             fine->materials,
                             fine->plain_porosity,
                             fine->relief,
                             .wrap = fine->wrap,
                             .cell_size = fine->cell_size / scale,
                             .corner = fine->corner,
                             .per_unit = fine->per_unit * scale,
                             .gravity = fine->gravity};
    for (int axis = 0; axis < 3; axis++)
        rain->grid.span[axis] = (int32_t)ceilf((float)fine->span[axis] * scale);
    rain->scale = fine->model ? (surf_vec3){scale, scale, scale}
                              : (surf_vec3){(float)rain->grid.span[0] / (float)fine->span[0],
                                            (float)rain->grid.span[1] / (float)fine->span[1], 1};
    rain->region.grid = &rain->grid;
    p->dry_at = SURF_MAX(p->dry_at, f->clock + f->params.rain_ticks + life_of(p));
    double runs = f->drops_each_tick * SURF_MIN(RUNS / f->params.rain, RUNS / RAIN_HEAVY);
    f->drops_each_tick =
        surf_film_is_floor(&f->canvas) ? 0 : SURF_MIN(runs, MOST_RUNS / f->params.rain_ticks);
}

void surf_photo_rain_run(photo *p, film_cell *cell, uint32_t drop) {
    const film_rules *rules = &p->film->rules;
    if (photo_slope(p->film->grid.gravity, cell) < RUN_SLOPE) return;
    float length = RUN_LENGTH * photo_log_normal(drop, 20, 0.6F);
    float wets = photo_trail(rules);
    surf_photo_start_run(p, cell,
                         photo_units(wets * length) + PHOTO_LEAST_RUN * (int64_t)rules->bead_depth,
                         (uint32_t)length + 1);
}

static void add_brick(void *user, const int32_t place[3]) {
    photo_region *r = user;
    const film_brick *brick = surf_film_brick(r->grid, place[0], place[1], place[2]);
    for (size_t i = 0; brick && i < brick->count; i++) surf_region_add(r, &brick->cells[i]);
}

/* Rain comes down at a slant from any side, so a wall gets some, and a ledge shelters. */
static float openness(const photo_rain *rain, uint32_t i) {
    const film_grid *grid = &rain->grid;
    const film_cell *cell = rain->region.cells.items[i];
    surf_vec3 up = surf_scale(surf_unit(film_to_cells(grid->gravity)), -1),
              normal = film_to_cells(cell->normal);
    surf_vec3 from =
        surf_along(grid->corner, surf_along(rain->region.at[i], normal, 0.6F), 1 / grid->per_unit);
    float open = 0;
    for (uint32_t k = 0; k < SKY_RAYS; k++) {
        uint32_t id = film_cell_hash(cell, k);
        surf_vec3 gust = {photo_roll(id, 0) - 0.5F, photo_roll(id, 1) - 0.5F,
                          photo_roll(id, 2) - 0.5F};
        surf_vec3 sky =
            surf_unit(surf_along(surf_along(surf_scale(gust, 0.6F), up, 0.8F), normal, 0.3F));
        float facing = surf_dot(sky, normal);
        if (facing > 0 &&
            !surf_bvh_blocked(grid->model->bvh, (surf_ray){from, sky, INFINITY}, NULL))
            open += SURF_MIN(0.2F + 1.4F * facing, 1.0F);
    }
    return open / SKY_RAYS;
}

static void survey(const photo *p, photo_rain *rain) {
    const film *f = p->film;
    photo_region *r = &rain->region;
    uint32_t seed = surf_seed(f->params.seed, "rain");
    float sag = f->params.unevenness / FILM_USUAL_CELL;
    for (uint32_t i = 0; i < r->count; i++) {
        const film_cell *cell = r->cells.items[i];
        surf_vec3 at = film_position(rain, i);
        rain->of[RAIN_GROUND][i] = photo_cells(cell->ground);
        rain->of[RAIN_SLOPE][i] = photo_slope(rain->grid.gravity, cell);
        rain->of[RAIN_OPEN][i] = r->grid->model ? openness(rain, i) : 1;
        rain->of[RAIN_PATCHY][i] = surf_photo_lumps(&f->grid, seed, at, PATCH_SIZE, 3, 0.55F);
        double height = f->grid.wrap ? 0 : -surf_dot(at, film_to_cells(rain->grid.gravity));
        float level = surf_smoothstep(0.3F, 0.1F, rain->of[RAIN_SLOPE][i]);
        if (level * sag > 0)
            height += level * sag * surf_photo_lumps(&f->grid, seed + 1, at, SAG_SIZE, 3, 0.3F);
        rain->bed[i] = (int64_t)(height * FILM_CELL_DEPTH) + cell->ground;
    }
    if (r->grid->model) surf_region_smooth(r, rain->of[RAIN_OPEN], 12);
    for (uint32_t i = 0; i < r->count; i++)
        rain->wetted += coarseness(rain) * photo_cell_area(r->cells.items[i]) *
                        surf_saturate(4 * rain->of[RAIN_OPEN][i]);
}

static void trace_streaks(const photo *p, photo_rain *rain) {
    photo_region *r = &rain->region;
    uint32_t seed = surf_seed(p->film->params.seed, "streaks");
    float length = STREAK_LENGTH * rain->scale.x;
    for (uint32_t i = 0; i < r->count; i++) {
        film_cell *cell = r->cells.items[i];
        uint32_t id = film_cell_hash(cell, seed);
        float share = photo_cell_area(cell) * rain->of[RAIN_OPEN][i];
        if (photo_roll(id, 0) * TRICKLE_AREA > MOST_GUSTY * share) continue;
        /* Some bands of a wall take more than others. */
        float gust = surf_photo_streaks(&p->film->grid, seed + 3, film_position(rain, i),
                                        surf_unit(film_to_cells(rain->grid.gravity)), GUST_WIDTH,
                                        GUST_LENGTH);
        if (photo_roll(id, 0) * TRICKLE_AREA >
            share * SURF_MIN(photo_exp(0.75F * gust - 0.25F), MOST_GUSTY))
            continue;
        photo_trickle t = {id,
                           seed + id % 3,
                           rain->grid.gravity,
                           cell,
                           r->at[i],
                           length * photo_log_normal(id, 1, 0.5F),
                           .wander = 0.03F + 0.09F * p->film->params.values.wander};
        for (float load;
             (load = surf_trickle_step(r->grid, &t)) > 0 && photo_region_holds(r, t.cell);)
            surf_trickle_leave(r, t.cell->site, t.at, load * TRICKLE_AREA * 0.8F,
                               rain->of[RAIN_FLUX]);
    }
    surf_region_smooth(r, rain->of[RAIN_FLUX], 1);
}

void surf_photo_survey_rain(photo *p) {
    photo_rain *rain = p->rain;
    photo_region *r = &rain->region;
    if (rain->level || r->grid->status != SURF_OK) return;
    surf_film_near(r->grid, (surf_vec3){0}, 2 * FILM_MAX_SPAN, add_brick, r);
    if (!surf_region_close(r)) return;
    for (int k = 0; k < RAIN_VALUES; k++) rain->of[k] = surf_region_floats(r, 1);
    rain->bed = (void *)surf_region_floats(r, 2);
    rain->level = (void *)surf_region_floats(r, 2);
    if (!rain->level) return;
    survey(p, rain);
    trace_streaks(p, rain);
}

/* Water leaves by an open edge, from under a ledge, and anywhere on a flat wall. The edge of a flat
 * floor is only that of the picture, and leads nowhere unless the floor slopes. */
static bool drains(const photo_rain *rain, uint32_t i) {
    const film_cell *cell = rain->region.cells.items[i];
    const film_grid *grid = &rain->grid;
    if (!grid->model && film_length(grid->gravity) >= FILM_LEVEL) return true;
    if (film_dot(grid->gravity, cell->normal) > FILM_ONE * FILM_ONE / 8) return true;
    for (int side = 0; side < rain->region.sides; side++)
        if (cell->gate[side] && !cell->next[side] && (grid->model || cell->pull[side] > 0))
            return true;
    return false;
}

static uint64_t to_ledger(const photo_rain *rain, int64_t water) {
    return (uint64_t)((double)water / FILM_ONE * coarseness(rain));
}

static void fill(const photo *p, photo_rain *rain) {
    photo_region *r = &rain->region;
    int64_t *water = calloc(r->count, sizeof *water), soaked = 0, clinging = 0, loose = 0;
    bool *drained = calloc(r->count, sizeof *drained);
    if (!water || !drained) r->grid->status = SURF_E_MEMORY;
    for (uint32_t i = 0; i < r->count && r->grid->status == SURF_OK; i++) {
        const film_cell *cell = r->cells.items[i];
        int64_t depth =
            SURF_MIN(photo_units(rain->fallen * rain->of[RAIN_OPEN][i]), FILM_MAX_DEPTH);
        int64_t pores = SURF_MIN(photo_units(p->pores * (float)cell->porosity / FILM_ONE), depth);
        int64_t wetting = SURF_MIN(photo_units(RAIN_FILM), depth - pores);
        soaked += pores * cell->area;
        clinging += wetting * cell->area;
        loose += water[i] = (depth - pores - wetting) * cell->area;
        drained[i] = drains(rain, i);
    }
    int64_t lost = r->grid->status == SURF_OK
                       ? surf_region_fill_lakes(r, rain->bed, water, drained, rain->level)
                       : 0;
    rain->absorbed = to_ledger(rain, soaked);
    rain->run_off = to_ledger(rain, lost);
    rain->held = to_ledger(rain, clinging + loose - lost);
    rain->clinging = to_ledger(rain, clinging);
    free(water);
    free(drained);
}

/* Ground is the damper the more water lies near it, at three distances. */
static void find_damp(photo_rain *rain, const float *wet, float *blurred) {
    static const surf_vec2 reaches[] = {
        {6, 0.5F}, {25, 0.9F}, {70, 1.2F}}; /* millimetres, weight */
    photo_region *r = &rain->region;
    for (size_t k = 0; k < SURF_COUNT(reaches); k++) {
        for (uint32_t i = 0; i < r->count; i++) blurred[i] = wet[i];
        surf_region_blur(r, blurred, reaches[k].x * PHOTO_MM * rain->scale.x);
        for (uint32_t i = 0; i < r->count; i++) rain->of[RAIN_NEAR][i] += reaches[k].y * blurred[i];
    }
}

/* Beside a puddle the table goes on at the puddle's own level, so that the shore is where the
 * ground crosses that, and not at the edge of a cell. */
static void extend_shores(const photo_rain *rain, float *depth) {
    const photo_region *r = &rain->region;
    for (int pass = 0; pass < 3; pass++) {
        memcpy(r->spare, depth, r->count * sizeof *depth);
        for (uint32_t i = 0; i < r->count; i++)
            for (int side = 0; side < r->sides && rain->level[i] == rain->bed[i]; side++) {
                uint32_t next = r->next[i][side];
                float level = r->spare[next] + photo_cells(rain->bed[next] - rain->bed[i]);
                depth[i] =
                    SURF_MAX(depth[i], SURF_MIN(level, SURF_MIN(r->spare[next], 0.0F) - 0.005F));
            }
    }
}

/* Returns the volume of the puddles. */
static double lower_table(photo_rain *rain, float *wet) {
    photo_region *r = &rain->region;
    float *depth = rain->of[RAIN_TABLE], deepest = 0, ripe = rain->ripeness;
    for (uint32_t i = 0; i < r->count; i++) {
        depth[i] =
            rain->level[i] > rain->bed[i] ? photo_cells(rain->level[i] - rain->bed[i]) : DRY_TABLE;
        deepest = SURF_MAX(deepest, depth[i]);
    }
    if (deepest > 0) extend_shores(rain, depth);
    float lowered = SINKING * ripe + deepest * ripe * ripe * ripe;
    double standing = 0;
    for (uint32_t i = 0; i < r->count; i++) {
        depth[i] -= lowered;
        wet[i] = surf_smoothstep(0, DAMPENING, depth[i]);
        if (depth[i] > 0) standing += (double)depth[i] * photo_cell_area(r->cells.items[i]);
        depth[i] += rain->of[RAIN_GROUND][i];
        rain->of[RAIN_NEAR][i] = 0;
    }
    return standing * coarseness(rain) * FILM_CELL_DEPTH;
}

static void settle(const photo *p, photo_rain *rain) {
    const film *f = p->film;
    if (!rain->level || rain->grid.status != SURF_OK) return;
    uint32_t ticks = f->rain_ticks_run, since = f->clock - 1 - ticks;
    float drops = f->params.rain * (float)ticks / TICKS_PER_SECOND;
    rain->fallen = drops * RAIN_DROP * FILM_USUAL_CELL * FILM_USUAL_CELL;
    rain->ripeness = surf_saturate((float)since / (float)life_of(p));
    if (rain->filled != ticks + 1) fill(p, rain);
    rain->filled = ticks + 1;
    float *wet = calloc(rain->region.count, 2 * sizeof *wet);
    if (!wet) {
        rain->grid.status = SURF_E_MEMORY;
        return;
    }
    double puddles = lower_table(rain, wet);
    if (puddles > 0) find_damp(rain, wet, wet + rain->region.count);
    free(wet);
    rain->remaining =
        SURF_MIN((uint64_t)(puddles + (double)rain->clinging * (1 - rain->ripeness)), rain->held);
    if (since == 0) rain->remaining = rain->held;
    surf_field_make(&rain->field, &rain->region, (const float *const *)rain->of, RAIN_VALUES, NULL,
                    0);
}

void surf_rain_settle(photo *p) {
    photo_rain *rain = p->rain;
    film_grid *fine = &p->film->grid;
    if (rain->settled == p->film->clock || fine->status != SURF_OK) return;
    rain->grid.steps = 0;
    surf_photo_survey_rain(p);
    settle(p, rain);
    rain->settled = p->film->clock;
    fine->status = rain->grid.status;
    if (rain->grid.steps > FILM_MAX_STEPS) fine->steps = rain->grid.steps;
}

uint64_t surf_rain_book(photo *p, surf_film_ledger *ledger) {
    const photo_rain *rain = p->rain;
    surf_rain_settle(p);
    ledger->added += rain->absorbed + rain->run_off + rain->held;
    ledger->absorbed += rain->absorbed;
    ledger->run_off += rain->run_off;
    ledger->evaporated += rain->held - rain->remaining;
    return rain->remaining;
}

void surf_rain_free(photo_rain *rain) {
    if (!rain) return;
    surf_field_free(&rain->field);
    surf_region_free(&rain->region);
    surf_film_grid_free(&rain->grid);
}
