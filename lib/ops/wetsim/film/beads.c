/* Beads. One strides a cell at a time while the liquid under it is deep enough, taking that liquid
 * along and leaving an open trail by which more can follow. Starved, it waits and swells. */
#include "base/hash.h"
#include "ops/wetsim/film/film.h"

#include <stdlib.h>

#define PATIENCE 400      /* passes without a stride, after which a bead has set */
#define LONG_WAIT 50      /* passes, after which it leaves a swelling behind */
#define LONGEST_DETOUR 70 /* strides along a groove, after which it spills over */
#define LONGEST_WADE 4    /* strides through liquid, after which it is part of that */
#define OVER_THE_EDGE (FILM_ONE * 11 / 10)

static int32_t head_radius(const film_bead *bead) {
    if (bead->stray) return bead->radius;
    return bead->radius +
           (bead->girth / 5 + FILM_ONE / 5) * (int32_t)SURF_MIN(bead->strides, 6U) / 6;
}

static void find_footprint(film *f, const film_bead *bead) {
    surf_film_patch(&f->grid, bead->cell, bead->at, head_radius(bead) + FILM_ONE / 2, &f->patch);
}

void surf_film_start_bead(film *f, film_cell *cell, bool stray) {
    uint32_t id = film_cell_hash(cell, f->params.seed + (2 * f->clock + stray) * 0x9e3779b9U);
    int32_t luck = (int32_t)surf_hash_below(id, FILM_ONE);
    film_bead bead = {.cell = cell, .id = id, .stray = stray};
    bead.girth = f->rules.girth * (FILM_ONE * 6 / 10 + luck * luck / FILM_ONE) / FILM_ONE;
    /* A spine or the tip of an old run has less to give than a broad rim has. */
    surf_film_patch(&f->grid, cell, cell->centre, 4 * FILM_ONE, &f->patch);
    int32_t wet = 0;
    for (size_t i = 0; i < f->patch.count; i++) wet += f->patch.items[i]->wet ? FILM_ONE : 0;
    int32_t breadth = SURF_MIN(FILM_ONE / 4 + 3 * wet / 2 / (int32_t)f->patch.count, FILM_ONE);
    bead.girth = bead.girth * (FILM_ONE + breadth) / (2 * FILM_ONE);
    bead.radius = cell->channel ? bead.girth * 2 / 3 : bead.girth * breadth / FILM_ONE * 4 / 3;
    bead.heading = film_unit(film_downhill(&f->grid, cell));
    bead.at = film_along(cell->centre, bead.heading, -FILM_ONE / 2);
    for (int i = 0; i < FILM_TAIL; i++) bead.tail[i] = bead.at;
    if (!SURF_PUSH(f->beads, bead)) f->grid.status = SURF_E_MEMORY;
}

/* What lies around a bead. */
typedef struct lie {
    film_point uphill; /* the height map's slope */
    film_point wetter; /* toward wet ground ahead */
    bool dry_ahead, wet_ahead;
} lie;

static lie survey(film *f, const film_bead *bead) {
    int32_t reach = head_radius(bead) + FILM_ONE * 9 / 4;
    surf_film_patch(&f->grid, bead->cell, bead->at, reach, &f->patch);
    int64_t mean = 0, moment = 1, slope[3] = {0}, count = (int64_t)f->patch.count;
    for (size_t i = 0; i < f->patch.count; i++) mean += f->patch.items[i]->ground;
    lie around = {0};
    for (size_t i = 0; i < f->patch.count; i++) {
        const film_cell *cell = f->patch.items[i];
        film_point way = film_offset(&f->grid, bead->at, cell->centre);
        int64_t rise = (cell->ground - mean / count) * FILM_ONE / FILM_CELL_DEPTH;
        slope[0] += rise * way.x;
        slope[1] += rise * way.y;
        slope[2] += rise * way.z;
        moment += film_dot(way, way) / (2 * FILM_ONE);
        int64_t ahead = film_dot(way, bead->heading) / FILM_ONE;
        if (cell->wet && ahead > 0)
            around.wetter = film_along(around.wetter, way, FILM_ONE / count);
        if (!cell->wet && ahead > reach - FILM_ONE) around.dry_ahead = true;
        if (cell->wet && ahead > reach - FILM_ONE * 3 / 2) around.wet_ahead = true;
    }
    around.uphill = (film_point){(int32_t)(slope[0] / moment), (int32_t)(slope[1] / moment),
                                 (int32_t)(slope[2] / moment)};
    return around;
}

static film_point steer(film *f, film_bead *bead) {
    const film_grid *grid = &f->grid;
    film_point normal = bead->cell->normal, down = film_unit(film_downhill(grid, bead->cell));
    film_point aside = film_cross(normal, down);
    uint32_t seed = surf_mix(bead->stray ? bead->id : f->params.seed);
    int32_t sway = surf_film_noise(grid, seed + 5, bead->at, 31 * FILM_ONE) +
                   surf_film_noise(grid, seed + 6, bead->at, 11 * FILM_ONE) * 2 +
                   surf_film_noise(grid, seed + 7, bead->at, 4 * FILM_ONE) * 2;
    lie around = survey(f, bead);
    bead->touching = around.wet_ahead ? bead->touching + 1 : 0;
    bead->wading = around.dry_ahead || bead->stray ? 0 : bead->wading + 1;
    int64_t turn = sway * f->rules.wander / FILM_ONE / 5;
    turn += bead->stray ? (int32_t)(bead->id % 128) - 64 - turn / 2
                        : film_dot(around.wetter, aside) / FILM_ONE * 2 / 3;
    /* A ridge in its way cannot lift it, but often sends it along the way that it was leaning. */
    int64_t grip = 6 * (LONGEST_DETOUR - bead->detour) * FILM_ONE / LONGEST_DETOUR;
    int64_t block = film_dot(around.uphill, down) / FILM_ONE * grip / FILM_ONE;
    int64_t bank = film_dot(around.uphill, aside) / FILM_ONE * grip / FILM_ONE;
    turn -= bank * (FILM_ONE * 3 / 4) /
            (llabs(bank) + FILM_ONE); /* more would swing from wall to wall */
    int64_t meekness = surf_hash_below(surf_mix(bead->id + bead->strides / 16), FILM_ONE);
    block = SURF_CLAMP(block, 0, SURF_MIN(FILM_ONE / 4 + meekness * 3 / 2, FILM_ONE));
    turn += (film_dot(bead->heading, aside) < 0 ? -block : block) * block / FILM_ONE;
    turn = SURF_CLAMP(turn, -2 * FILM_ONE, 2 * FILM_ONE);
    film_point wish = film_along(film_along((film_point){0}, down, FILM_ONE - block), aside, turn);
    film_point heading = film_unit(film_flatten(film_along(wish, bead->heading, FILM_ONE), normal));
    bool falls = film_dot(heading, down) > FILM_ONE * FILM_ONE * 7 / 10;
    bead->detour = SURF_CLAMP(bead->detour + (falls ? -4 : 1), 0, LONGEST_DETOUR);
    return heading;
}

/* Moves the bead one cell, back onto the surface. False if the surface ends there. */
static bool step(film *f, film_bead *bead) {
    bead->heading = steer(f, bead);
    film_point goal = film_along(bead->at, bead->heading, FILM_ONE), way = {0};
    surf_film_patch(&f->grid, bead->cell, goal, 5 * FILM_ONE / 2, &f->patch);
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < f->patch.count; i++) {
        film_cell *cell = f->patch.items[i];
        film_point from_cell = film_offset(&f->grid, cell->centre, goal);
        if (film_dot(from_cell, from_cell) >= least) continue;
        least = film_dot(from_cell, from_cell);
        way = film_flatten(from_cell, cell->normal);
        bead->cell = cell;
    }
    for (int i = FILM_TAIL - 1; i > 0; i--) bead->tail[i] = bead->tail[i - 1];
    bead->tail[0] = bead->at;
    bead->at = film_along(bead->cell->centre, way, FILM_ONE);
    return film_length(way) < OVER_THE_EDGE;
}

/* A stroke that ends at the bead. */
static film_shape stroke_from(const film *f, const film_bead *bead, film_point from,
                              int32_t from_radius, int32_t radius) {
    return (film_shape){
        .from = film_to_cells(film_sub(bead->at, film_offset(&f->grid, from, bead->at))),
        .to = film_to_cells(bead->at),
        .from_radius = (float)from_radius / FILM_ONE,
        .to_radius = (float)radius / FILM_ONE,
        .group = bead->id,
        .born = f->clock};
}

/* A run is wide at its root and while it is well fed, and thins as it goes. */
static int32_t trail_radius(const film *f, const film_bead *bead, int32_t speed) {
    int32_t share =
        FILM_ONE * 11 / 20 + FILM_ONE * 20 / (int32_t)(40 + SURF_MIN(bead->strides, 999));
    share += speed / 4 + surf_film_noise(&f->grid, bead->id, bead->at, 9 * FILM_ONE) / 4;
    int32_t wish = SURF_MAX(bead->girth * share / FILM_ONE, FILM_ONE * 2 / 5);
    return (bead->radius * 3 + wish) / 4;
}

/* Outlines the stride just made, and leaves the cells under the head in the patch. */
static void leave_trail(film *f, film_bead *bead, int32_t speed) {
    int32_t before = bead->radius;
    bead->radius = trail_radius(f, bead, speed);
    const film_shape *trail =
        surf_film_keep_shape(f, stroke_from(f, bead, bead->tail[0], before, bead->radius));
    film_shape head =
        stroke_from(f, bead, bead->tail[FILM_TAIL - 1], bead->radius * 3 / 4, head_radius(bead));
    if (!bead->head || bead->idle > LONG_WAIT) bead->head = surf_film_keep_shape(f, head);
    if (!trail || !bead->head) return;
    *bead->head = head;
    surf_film_wet_stroke(f, bead->cell, trail);
    surf_film_wet_stroke(f, bead->cell, bead->head);
}

/* Takes effect when all beads have moved. */
static void give(film *f, film_cell *cell, int64_t depth) {
    if (!depth) return;
    cell->gain += (int32_t)depth;
    surf_film_list(&f->grid, &f->moved, cell);
    film_wake(f, cell);
}

/* Sets the load down under the front of the head, after wetting what is bare. */
static void set_down(film *f, const film_bead *bead, int64_t load) {
    int32_t reach = head_radius(bead) + FILM_ONE / 2;
    size_t count = 0;
    for (size_t i = 0; i < f->patch.count; i++) {
        film_cell *cell = f->patch.items[i];
        int64_t bare = SURF_CLAMP(cell->cling - cell->wet, 0, load);
        give(f, cell, bare);
        load -= bare;
        if (film_length(film_offset(&f->grid, bead->at, cell->centre)) <= reach)
            f->patch.items[count++] = cell;
    }
    int64_t each = count ? load / (int64_t)count : 0;
    for (size_t i = 0; i < count; i++) give(f, f->patch.items[i], each);
    surf_film_open(f, bead->cell);
    give(f, bead->cell, load - each * (int64_t)count);
}

/* The bead's share of a cell's free liquid. */
static int32_t share_of(const film_cell *cell) {
    return film_free_depth(cell) / (int32_t)SURF_MAX(cell->claims, 1U);
}

static void stride(film *f, film_bead *bead, int64_t load, int32_t speed) {
    for (size_t i = 0; i < f->patch.count; i++)
        give(f, f->patch.items[i], -share_of(f->patch.items[i]));
    bead->gone = !step(f, bead);
    leave_trail(f, bead, speed);
    bead->strides++;
    bead->idle = 0;
    if (bead->gone)
        f->ledger.run_off += (uint64_t)load;
    else
        set_down(f, bead, load);
}

/* One that has waited a while is looked at less often. */
static bool dozes(const film_bead *bead) {
    return bead->idle > 12 && bead->idle % 6 != 0;
}

static void advance(film *f, film_bead *bead) {
    /* Of two that have met, one carries on for both. */
    bead->gone = bead->cell->owner != bead->id || bead->wading > LONGEST_WADE || !bead->cell->wet ||
                 bead->idle > PATIENCE;
    if (bead->gone) return;
    find_footprint(f, bead);
    int64_t load = 0, area = 1, covered = 0;
    for (size_t i = 0; i < f->patch.count; i++) {
        const film_cell *cell = f->patch.items[i];
        load += share_of(cell);
        covered += (int64_t)share_of(cell) * cell->area;
        area += cell->wet ? cell->area : 0;
    }
    int32_t slope = film_length(film_downhill(&f->grid, bead->cell));
    int32_t grip = surf_film_noise(&f->grid, bead->id + 1, bead->at, 6 * FILM_ONE);
    int64_t needed = f->rules.bead_depth * (FILM_ONE * 5 / 8 + grip / 8) / FILM_ONE + 1;
    int64_t excess = covered / area * (slope + FILM_ONE) / (2 * FILM_ONE) - needed;
    int32_t speed = (int32_t)SURF_CLAMP(excess * 2 * FILM_ONE / needed, 0, FILM_ONE);
    /* Liquid that it has just met draws it in, so that no gap is left between them. */
    if (bead->touching > 0 && bead->touching < 4 && load > 0) speed = SURF_MAX(speed, FILM_ONE / 2);
    if (bead->stray && load > 0) speed = FILM_ONE * 3 / 4;
    if (slope < FILM_ONE / 8) speed = 0;
    bead->progress += speed * f->rules.fluidity / FILM_ONE * (bead->idle > 12 ? 6 : 1);
    if (bead->progress < FILM_ONE) return;
    bead->progress %= FILM_ONE;
    stride(f, bead, load, speed);
}

static void claim(film *f, const film_bead *bead) {
    find_footprint(f, bead);
    for (size_t i = 0; i < f->patch.count; i++) {
        film_cell *cell = f->patch.items[i];
        if (!cell->claims++) surf_film_list(&f->grid, &f->chosen, cell);
        cell->owner = SURF_MAX(cell->owner, bead->id);
        cell->held = SURF_MAX(cell->held, f->clock + 24);
        cell->channel = true;
        /* A gush is quick, and leaves little behind. */
        if (bead->stray && cell->open && !cell->glazed) {
            cell->glazed = true;
            cell->cling /= 3;
        }
    }
}

void surf_film_move_beads(film *f) {
    f->chosen.count = f->moved.count = 0;
    for (size_t i = 0; i < f->beads.count; i++) {
        f->beads.items[i].idle++;
        if (!dozes(&f->beads.items[i])) claim(f, &f->beads.items[i]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < f->beads.count && f->grid.status == SURF_OK; i++) {
        if (!dozes(&f->beads.items[i])) advance(f, &f->beads.items[i]);
        if (!f->beads.items[i].gone) f->beads.items[kept++] = f->beads.items[i];
    }
    f->beads.count = kept;
    for (size_t i = 0; i < f->chosen.count; i++)
        f->chosen.items[i]->claims = f->chosen.items[i]->owner = 0;
    for (size_t i = 0; i < f->moved.count; i++) {
        f->moved.items[i]->wet += f->moved.items[i]->gain;
        f->moved.items[i]->gain = 0;
    }
}
