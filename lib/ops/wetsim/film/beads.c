/* Beads. One strides a cell at a time while the liquid under it is deep enough, taking that liquid
 * along and leaving an open trail by which more can follow. Starved, it waits and swells. */
#include "base/hash.h"
#include "ops/wetsim/photo/photo.h"

#include <stdlib.h>

#define PATIENCE 400               /* passes without a stride, after which a bead has set */
#define LONG_WAIT 50               /* passes, after which it leaves a swelling behind */
#define LONGEST_DETOUR 70          /* strides along a groove, after which it spills over */
#define LONGEST_WADE 4             /* strides through liquid, after which it is part of that */
#define GROUND_GRIP (7 * FILM_ONE) /* a slope of one in this many turns a bead fully */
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
    bead.radius = cell->channel || stray ? bead.girth / 2 : bead.girth * breadth / FILM_ONE * 4 / 3;
    bead.heading = film_unit(film_downhill(&f->grid, cell));
    bead.at = film_along(cell->centre, bead.heading, -FILM_ONE / 2);
    for (int i = 0; i < FILM_TAIL; i++) bead.tail[i] = bead.at;
    if (!SURF_PUSH(f->beads, bead)) f->grid.status = SURF_E_MEMORY;
}

/* The height map's slope under the front of a bead, fitted by least squares. */
static film_point find_uphill(film *f, const film_bead *bead) {
    if (!f->grid.height_map) return (film_point){0};
    film_point front = film_along(bead->at, bead->heading, FILM_ONE * 5 / 4);
    surf_film_patch(&f->grid, bead->cell, front, 5 * FILM_ONE / 2, &f->patch);
    int64_t mean = 0, moment = 1, slope[3] = {0}, count = (int64_t)f->patch.count;
    for (size_t i = 0; i < f->patch.count; i++) mean += f->patch.items[i]->ground;
    for (size_t i = 0; i < f->patch.count; i++) {
        const film_cell *cell = f->patch.items[i];
        film_point way = film_offset(&f->grid, front, cell->centre);
        int64_t rise = (cell->ground - mean / count) * FILM_ONE / FILM_CELL_DEPTH;
        slope[0] += rise * way.x;
        slope[1] += rise * way.y;
        slope[2] += rise * way.z;
        moment += film_dot(way, way) / 2 / FILM_ONE;
    }
    return (film_point){(int32_t)(slope[0] / moment), (int32_t)(slope[1] / moment),
                        (int32_t)(slope[2] / moment)};
}

/* Counts the strides that meet liquid, and returns the way toward it. */
static film_point find_wetter(film *f, film_bead *bead) {
    int32_t reach = head_radius(bead) + FILM_ONE * 9 / 4;
    surf_film_patch(&f->grid, bead->cell, bead->at, reach, &f->patch);
    film_point wetter = {0};
    bool dry_ahead = false, wet_ahead = false;
    for (size_t i = 0; i < f->patch.count; i++) {
        const film_cell *cell = f->patch.items[i];
        film_point way = film_offset(&f->grid, bead->at, cell->centre);
        int64_t ahead = film_dot(way, bead->heading) / FILM_ONE;
        if (cell->wet && ahead > 0)
            wetter = film_along(wetter, way, FILM_ONE / (int64_t)f->patch.count);
        if (cell->wet && ahead > reach - FILM_ONE * 3 / 2) wet_ahead = true;
        if (!cell->wet && ahead > reach - FILM_ONE) dry_ahead = true;
    }
    bead->touching = wet_ahead ? bead->touching + 1 : 0;
    bead->wading = dry_ahead || bead->stray ? 0 : bead->wading + 1;
    return wetter;
}

/* In the photo look most runs cross a joint, or else all of a splash's would end in the same one.
 */
static int64_t photo_heed(const film_bead *bead) {
    int64_t chance = surf_hash_below(surf_mix(bead->id + 1), FILM_ONE);
    return FILM_ONE / 16 + chance * chance / FILM_ONE * chance / FILM_ONE * 2 / 3;
}

/* Bends a wish to the height map. Banks on either side keep a bead in their groove. One that stands
 * in its way sends it along its foot: downhill, or if that is level, the way it was leaning. */
static film_point follow_ground(film *f, const film_bead *bead, film_point down, film_point aside,
                                film_point wish) {
    film_point uphill = find_uphill(f, bead);
    int64_t grip = GROUND_GRIP * (LONGEST_DETOUR - bead->detour) / LONGEST_DETOUR;
    if (f->photo) grip = grip * photo_heed(bead) / FILM_ONE;
    int64_t bank = film_dot(uphill, aside) / FILM_ONE * grip / FILM_ONE;
    int64_t block = film_dot(uphill, down) / FILM_ONE * grip / FILM_ONE;
    /* A harder turn would swing it from wall to wall. */
    wish = film_along(wish, aside, -bank * (FILM_ONE * 3 / 4) / (llabs(bank) + FILM_ONE));
    if (block <= 0) return wish;
    film_point foot = film_cross(bead->cell->normal, film_unit(uphill));
    int64_t fall = film_dot(foot, down) / FILM_ONE;
    if (fall * 4 + film_dot(foot, bead->heading) / FILM_ONE < 0)
        foot = film_sub((film_point){0}, foot);
    /* Some beads spill straight over a level bank. */
    int64_t meekness = surf_hash_below(surf_mix(bead->id + bead->strides / 24), FILM_ONE);
    block = SURF_MIN(block, SURF_MIN(FILM_ONE / 4 + meekness * 3 / 2 + llabs(fall) * 2, FILM_ONE));
    return film_along(wish, film_sub(foot, wish), block);
}

static film_point steer(film *f, film_bead *bead) {
    const film_grid *grid = &f->grid;
    film_point normal = bead->cell->normal, down = film_unit(film_downhill(grid, bead->cell));
    film_point aside = film_cross(normal, down), wetter = find_wetter(f, bead);
    /* Beads at one place sway alike, so runs that have met stay together. */
    uint32_t seed = surf_mix(bead->stray ? bead->id : f->params.seed);
    int32_t sway = surf_film_noise(grid, seed + 5, bead->at, 31 * FILM_ONE) +
                   surf_film_noise(grid, seed + 6, bead->at, 11 * FILM_ONE) * 2 +
                   surf_film_noise(grid, seed + 7, bead->at, 4 * FILM_ONE) * 2;
    int64_t turn = sway * f->rules.wander / FILM_ONE / 5;
    if (bead->stray)
        turn = turn / 2 + (int32_t)(bead->id % 128) - 64;
    else
        turn += film_dot(wetter, aside) / FILM_ONE * 2 / 3;
    film_point wish = follow_ground(f, bead, down, aside, film_along(down, aside, turn));
    film_point heading =
        film_unit(film_flatten(film_along(wish, bead->heading, FILM_ONE * 2 / 3), normal));
    bool falls = film_dot(heading, down) > FILM_ONE * FILM_ONE / 4;
    bead->detour = SURF_CLAMP(bead->detour + (falls ? -4 : 1), 0, LONGEST_DETOUR);
    return heading;
}

/* Moves the bead one cell, back onto the surface. False if the surface ends there. */
static bool step(film *f, film_bead *bead) {
    bead->heading = steer(f, bead);
    film_point goal = film_along(bead->at, bead->heading, FILM_ONE), way = {0};
    surf_film_patch(&f->grid, bead->cell, goal, 5 * FILM_ONE / 2, &f->patch);
    int64_t least = INT64_MAX;
    film_cell *from = bead->cell;
    for (size_t i = 0; i < f->patch.count; i++) {
        film_cell *cell = f->patch.items[i];
        film_point from_cell = film_offset(&f->grid, cell->centre, goal);
        if (film_dot(from_cell, from_cell) >= least) continue;
        if (f->photo && surf_photo_is_barred(&f->grid, from, cell)) continue;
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
        .born = f->clock,
        .gravity = f->grid.gravity};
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
        surf_film_shed(f, bead->cell, load);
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
