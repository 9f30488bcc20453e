/* Flow within the outline. Liquid above the clinging depth is driven by gravity and by the slope of
 * its own surface, the height map included, and moves the faster the deeper it is. */
#include "ops/wetsim/film/film.h"

/* The head that gravity gives across one cell. Surface tension evens a thin film out over several
 * cells, which this stands for by being far less than a cell's depth. */
#define GRAVITY_HEAD 3200
/* The share of the drive that the freest liquid moves in a tick, in 1024ths. More would ripple. */
#define MOBILITY 185
/* Liquid this deep above the clinging depth moves freely. Mobility eases up to it, since at a sharp
 * bend neighbours would trade liquid back and forth in a chequered pattern. */
#define KNEE 3584
#define MOST_STIR 2048 /* that one inflow counts for */
#define STILL 128      /* a cell with less free liquid than this sleeps */

/* Which sides a model's cells have is unpredictable, so this takes no branch on it: the cell stands
 * in for a neighbour that it lacks. */
__attribute__((always_inline)) static inline void spill(film *f, film_cell *cell, int sides) {
    int32_t free = film_free_depth(cell), level = cell->wet + cell->bed;
    int32_t rise = SURF_MIN(free, KNEE), ease = rise * (2 * KNEE - rise) / KNEE;
    int64_t mobility = ease * cell->fluidity / KNEE * MOBILITY;
    int64_t head = GRAVITY_HEAD + SURF_MIN(free, f->rules.swiftest), flows[FILM_SIDES], total = 0;
    film_cell *near[FILM_SIDES];
#pragma GCC unroll 6
    for (int side = 0; side < sides; side++) {
        film_cell *next = near[side] = cell->next[side] ? cell->next[side] : cell;
        int64_t drive =
            cell->pull[side] * head + (int64_t)(level - next->wet - next->bed) * cell->gate[side];
        flows[side] = SURF_MAX(drive, 0) * next->open * mobility >> 30;
        total += flows[side];
    }
    cell->flowing = total >= f->rules.trickle;
    if (!cell->flowing) return;
    int64_t most = free * 3 / 4, share = total > most ? (most << 16) / total : 1 << 16, lost = 0;
    int32_t spent = 0;
#pragma GCC unroll 6
    for (int side = 0; side < sides; side++) {
        film_cell *next = near[side];
        int32_t flow = (int32_t)(flows[side] * share >> 16), passed = next == cell ? 0 : flow;
        spent += flow;
        lost += flow - passed;
        next->gain += passed;
        next->stirred += SURF_MIN(passed, MOST_STIR);
        if ((passed > 0) > next->awake) film_wake(f, next);
    }
    cell->gain -= spent;
    if (lost) surf_film_shed(f, cell, lost);
}

/* Adds each listed cell's gain to its liquid. One that has nothing to pass on sleeps. */
static void settle(film *f) {
    size_t kept = 0, count = f->awake.count;
    film_cell **cells = f->awake.items;
    for (size_t i = 0; i < count; i++) {
        film_cell *cell = cells[i];
        cell->wet += cell->gain;
        cell->awake = cell->flowing & (cell->wet - cell->cling > STILL);
        cell->gain = 0;
        cells[kept] = cell;
        kept += cell->awake;
    }
    f->awake.count = kept;
}

void surf_film_flow(film *f) {
    size_t count = f->awake.count;
    for (size_t i = 0; i < count; i++) {
        film_fetch_ahead(&f->awake, i);
        if (f->grid.model)
            spill(f, f->awake.items[i], FILM_SIDES);
        else
            spill(f, f->awake.items[i], 4);
    }
    settle(f);
}
