/* What a stain becomes. One with spines or satellites is a splash, and any other is poured. What is
 * poured or left over makes a pool on a floor, and is ticked as film on a slope. */
#include "geom/ray/bvh.h"
#include "ops/wetsim/photo/region.h"
#include "ops/wetsim/photo/splash.h"

#include <stdlib.h>
#include <string.h>

#define SMALLEST_POOL 5.0F /* across; a smaller stain is a drop of film */
#define CLINGING 0.66F     /* of its usual volume, which a splash keeps on a wall */
#define FULLEST 1.5F       /* likewise, on a floor */
#define RUN_LENGTH 46.0F   /* the usual one, in a splash's runs */
#define MOST_RUNS 64
#define THIN_RUN 58 /* per cent of the usual width, for a run that starts from a point */
#define SLOPS 5
#define SMALLEST_SLOP 20.0F /* across */
#define OLD_TIDES 5
#define LEAST_SLOPE 0.3F    /* the sine that any ground but a floor is taken to have */
#define SPLASH_MIDDLE 0.3F  /* of a splash's width, from which its surplus spreads */
#define SOAKS_SURPLUS 0.5F  /* the `wicking` above which that surplus neither pools nor runs */
#define RUN_SPREAD 0.7F     /* the deviation of the logarithms of runs' volumes */
#define LONGEST_FEED 400.0F /* ticks for which a splash feeds a run */
#define ROOT_TRIALS 10      /* points tried for the start of each run */
#define TIDE_STRAY 0.17F    /* of its radius, by which a tide's middle is off the leak */
#define TIDE_SHRINK 0.56F   /* of the volume of the tide before */
#define SLOP_DEPTH 0.36F    /* of the stain's own, in each slop */
#define SLOPPED_WIDTH 0.8F  /* what is left of a stain among its slops */
#define SLOPPED_DEPTH 0.85F /* likewise */

film_cell *surf_photo_cell_under(photo *p, const film_frame *frame, surf_vec2 at) {
    film_grid *grid = &p->film->grid;
    surf_vec3 point = surf_along(surf_along(frame->origin, frame->x, at.x), frame->y, at.y);
    if (!grid->model) return surf_film_cell_at(grid, point);
    float lift = 1 + 0.5F * sqrtf(at.x * at.x + at.y * at.y);
    point = surf_along(point, frame->normal, lift);
    surf_ray ray = {surf_along(grid->corner, point, 1 / grid->per_unit),
                    surf_scale(frame->normal, -1), 2.5F * lift / grid->per_unit};
    surf_hit hit = surf_bvh_nearest(grid->model->bvh, ray, NULL);
    if (hit.triangle == SURF_NO_HIT) return NULL;
    return surf_film_cell_at(grid, surf_along(point, ray.direction, hit.distance * grid->per_unit));
}

void surf_photo_start_run(photo *p, film_cell *cell, int64_t volume, uint32_t ticks) {
    film *f = p->film;
    surf_vec3 at = film_to_cells(cell->centre), down = film_to_cells(film_downhill(&f->grid, cell));
    float radius = SURF_MAX((float)f->rules.girth / FILM_ONE * 0.8F, 0.8F);
    const film_shape *root =
        surf_film_keep_shape(f, (film_shape){.from = surf_along(at, down, -2.5F * radius),
                                             .to = at,
                                             .from_radius = radius * 0.4F,
                                             .to_radius = radius,
                                             .group = film_cell_hash(cell, f->clock)});
    if (!root) return;
    surf_film_wet_stroke(f, cell, root);
    /* What spills over a brink is not fed back to the floor above it. */
    bool sloped = !photo_is_floor(f->grid.gravity, cell);
    size_t fed = 0;
    for (size_t i = 0; i < f->patch.count; i++)
        if (!sloped || !photo_is_floor(f->grid.gravity, f->patch.items[i]))
            f->patch.items[fed++] = f->patch.items[i];
    f->patch.count = fed;
    film_leak leak = {surf_film_alloc(&f->grid, f->patch.count, sizeof(film_cell *)),
                      f->patch.count, .ticks_left = ticks, .steady = true};
    if (!leak.cells || !leak.count) return;
    memcpy(leak.cells, f->patch.items, leak.count * sizeof(film_cell *));
    int64_t each = SURF_MIN(volume / (int64_t)leak.count, FILM_MAX_DEPTH);
    int32_t first = (int32_t)(ticks ? SURF_MIN(each, f->rules.bead_depth) : each);
    leak.rate = ticks ? (int32_t)((each - first) / ticks) : 0;
    first = (int32_t)(each - (int64_t)leak.rate * ticks);
    bool running = cell->held > f->clock;
    for (size_t i = 0; i < leak.count; i++) surf_film_pour(f, leak.cells[i], first);
    size_t beads = f->beads.count;
    if (!running && sloped) surf_film_start_bead(f, cell, false);
    if (f->beads.count > beads)
        f->beads.items[beads].girth = f->beads.items[beads].girth * THIN_RUN / 100;
    if (leak.rate && !SURF_PUSH(f->leaks, leak)) f->grid.status = SURF_E_MEMORY;
}

/* The best of a few points: where the sheet is thick, and low. */
static surf_vec2 root_of_run(const photo_body *body, uint32_t id) {
    const photo_splash *s = body->splash;
    surf_vec3 down = film_to_cells(body->gravity);
    surf_vec2 best = {0, 0}, low = {surf_dot(down, body->frame.x), surf_dot(down, body->frame.y)};
    float most = 0;
    for (uint32_t i = 0; i < ROOT_TRIALS && s->torn > 0; i++) {
        surf_vec2 at = surf_splash_fold(
            &s->fan, (surf_vec2){photo_between(id, 2 * i, -0.9F, 0.9F) * s->fan.radius,
                                 photo_between(id, 2 * i + 1, -0.8F, 0.8F) * s->fan.radius});
        splash_point point;
        if (!surf_splash_read(s, at, 1, &point) || point.inset < 0.8F) continue;
        float worth = sqrtf(sqrtf(point.depth)) *
                      photo_exp(1.8F * (at.x * low.x + at.y * low.y) / s->fan.radius);
        if (worth > most) most = worth, best = at;
    }
    return best;
}

/* Shares a volume out, unevenly, among as many runs as it can feed. */
static void drain(photo *p, const photo_body *body, float volume, uint32_t leak_ticks) {
    const film_rules *rules = &p->film->rules;
    float wets = photo_trail(rules);
    float room = body->splash->fan.radius * 0.3F * FILM_ONE / (float)rules->girth * 1.25F;
    float wanted = volume / (wets * RUN_LENGTH), shares[MOST_RUNS], total = 0;
    uint32_t count = (uint32_t)SURF_CLAMP(SURF_MIN(wanted, 0.62F * room), 1.0F, MOST_RUNS);
    for (uint32_t i = 0; i < count; i++)
        total += shares[i] = photo_log_normal(body->seed, 300 + i, RUN_SPREAD);
    for (uint32_t i = 0; i < count; i++) {
        film_cell *cell = surf_photo_cell_under(p, &body->frame,
                                                root_of_run(body, photo_id(body->seed, 400 + i)));
        float own = volume * shares[i] / total;
        uint32_t ticks = (uint32_t)SURF_MIN(1.1F * own / wets, LONGEST_FEED) + leak_ticks;
        if (cell) surf_photo_start_run(p, cell, photo_units(own), ticks);
    }
}

typedef struct landing {
    photo *photo;
    film_splat *splat;
    film_cell *cell;        /* NULL off the canvas */
    float footprint, usual; /* its area, and the volume that is usual for that */
    float rate;             /* of its leak, in each tick */
    float wicking;
    bool floor;
} landing;

static void splash(const landing *l) {
    const surf_stain *stain = &l->splat->stain;
    float volume = l->usual * stain->volume, leaked = l->rate * (float)stain->leak_ticks;
    float slope = l->cell && !l->floor
                      ? SURF_MAX(photo_slope(l->photo->film->grid.gravity, l->cell), LEAST_SLOPE)
                      : 0;
    slope *= surf_saturate(l->photo->film->params.values.fluidity * 4);
    float kept =
        SURF_MIN(volume, l->usual * surf_lerp(FULLEST, CLINGING, slope * (1 - l->wicking)));
    /* Less than a bead cannot run. */
    if (!l->cell || volume - kept < PHOTO_LEAST_RUN * photo_cells(l->photo->film->rules.bead_depth))
        kept = volume;
    const photo_body *body = surf_photo_splash(l->photo, l->splat, photo_units(kept), l->wicking);
    if (!body || !l->cell || volume - kept + leaked <= 0) return;
    film_splat middle = {l->splat->frame, .stain = *stain};
    middle.stain.major *= SPLASH_MIDDLE;
    middle.stain.minor *= SPLASH_MIDDLE;
    if (l->wicking > SOAKS_SURPLUS)
        surf_photo_wick(l->photo, &middle, l->cell, photo_units(volume - kept),
                        photo_units(l->rate));
    else if (l->floor)
        surf_photo_spill(l->photo,
                         surf_photo_pour(l->photo, &middle, l->cell, photo_units(volume - kept),
                                         photo_units(l->rate)));
    else
        drain(l->photo, body, volume - kept + leaked, stain->leak_ticks);
}

/* Where a leak cannot run, each season has left a tide line within those of wetter ones. */
static void old_tides(const landing *l) {
    photo *p = l->photo;
    film_splat tide = {l->splat->frame, .stain = l->splat->stain};
    float cycles = (float)p->film->params.leak_cycles;
    float volume = (l->usual * tide.stain.volume + l->rate * (float)tide.stain.leak_ticks) *
                   sqrtf(sqrtf(cycles));
    for (uint32_t i = 0; i < OLD_TIDES && i + 1 < p->film->params.leak_cycles; i++) {
        tide.stain.seed = photo_id(l->splat->stain.seed, i);
        float stray = TIDE_STRAY * sqrtf(volume / (p->pores + 0.02F) / SURF_PI_F);
        film_cell *cell =
            surf_photo_cell_under(p, &tide.frame,
                                  (surf_vec2){stray * photo_normal(tide.stain.seed, 0),
                                              stray * photo_normal(tide.stain.seed, 1)});
        uint32_t dry_at = p->dry_at;
        photo_body *body = cell ? surf_photo_wick(p, &tide, cell, photo_units(volume), 0) : NULL;
        if (body) body->life = 0;
        p->dry_at = dry_at;
        volume *= TIDE_SHRINK;
    }
}

/* A broad stain that is poured on a slope lands as several slops, which overlap. */
static void slop(const landing *l) {
    surf_stain *stain = &l->splat->stain;
    float radius = stain->minor / l->photo->film->grid.cell_size / 2,
          length = stain->major / stain->minor;
    for (uint32_t i = 0; i < SLOPS; i++) {
        uint32_t id = photo_id(stain->seed, 600 + i);
        float size = photo_between(id, 0, 0.3F, 0.62F),
              out = radius * (photo_between(id, 1, 0.85F, 1.08F) - size);
        double angle = 2 * SURF_PI * ((double)i + photo_roll(id, 2)) / SLOPS;
        const film_cell *cell = surf_photo_cell_under(
            l->photo, &l->splat->frame,
            (surf_vec2){out * length * (float)surf_cos(angle), out * (float)surf_sin(angle)});
        if (!cell) continue;
        film_splat part = {l->splat->frame, .stain = *stain};
        part.frame.origin = film_to_cells(cell->centre);
        part.stain.seed = id;
        part.stain.major = part.stain.minor = stain->minor * size;
        part.stain.volume *= SLOP_DEPTH;
        surf_film_shape_splat(l->photo->film, &part);
        surf_film_land(l->photo->film, &part);
        free(part.parts.items);
    }
    stain->major *= SLOPPED_WIDTH;
    stain->minor *= SLOPPED_WIDTH;
    stain->volume *= SLOPPED_DEPTH;
}

static void pour(const landing *l) {
    photo *p = l->photo;
    surf_stain *stain = &l->splat->stain;
    float volume = l->usual * stain->volume, loose = 1 - l->wicking;
    if (l->wicking > 0)
        surf_photo_wick(p, l->splat, l->cell, photo_units(volume * l->wicking),
                        photo_units(l->rate * l->wicking));
    if (loose == 0) return;
    bool small = SURF_MAX(l->footprint, volume + l->rate * (float)stain->leak_ticks) <
                 SMALLEST_POOL * SMALLEST_POOL * SURF_PI_F / 4;
    if (l->floor && !small) {
        surf_photo_spill(p, surf_photo_pour(p, l->splat, l->cell, photo_units(volume * loose),
                                            photo_units(l->rate * loose)));
        return;
    }
    stain->volume *= loose;
    stain->leak_rate *= loose;
    if (!stain->leak_ticks && stain->minor > SMALLEST_SLOP * p->film->grid.cell_size) slop(l);
    surf_film_shape_splat(p->film, l->splat);
}

void surf_photo_land(photo *p, film_splat *splat) {
    film *f = p->film;
    const surf_stain *stain = &splat->stain;
    landing l = {p, splat, surf_film_cell_at(&f->grid, splat->frame.origin),
                 .footprint = SURF_PI_F / 4 * stain->major * stain->minor /
                              (f->grid.cell_size * f->grid.cell_size)};
    l.usual = l.footprint * photo_cells(f->rules.stain_depth);
    if (stain->leak_ticks)
        l.rate =
            photo_cells(FILM_LEAK_DEPTH) * stain->leak_rate * sqrtf(SURF_MAX(l.footprint, 1.0F));
    l.wicking = l.cell && f->grid.materials ? f->grid.materials[l.cell->material].wicking
                                            : f->params.wicking;
    l.floor = l.cell && photo_is_floor(f->grid.gravity, l.cell);
    if (l.cell && stain->leak_ticks && f->params.leak_cycles > 1) {
        if (film_length(film_downhill(&f->grid, l.cell)) < FILM_LEVEL)
            old_tides(&l);
        else
            surf_photo_old_leak(p, splat, l.cell);
    }
    if (stain->spines || stain->satellites)
        splash(&l);
    else if (l.cell)
        pour(&l);
    else
        surf_film_shape_splat(f, splat);
}
