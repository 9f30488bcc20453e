/* Flow within the outline. Liquid above the clinging depth is driven by gravity and by the slope of
 * its own surface, the height map included, and moves the faster the deeper it is. */
#include "ops/wetsim/film/film.h"

/* The head that gravity gives across one cell. Surface tension evens a thin film out over several
 * cells, which this stands for by being far less than a cell's depth. */
#define GRAVITY_HEAD 3200
/* The share of the drive that the freest liquid moves in a tick, in 1024ths. More would ripple. */
#define MOBILITY 200
/* Liquid this deep above the clinging depth moves freely. */
#define KNEE 2048
#define GROUND_SHARE 5 /* a film follows the height map this many times less than its own depth */

static void spill(film *f, film_cell *cell) {
    int32_t free = film_free_depth(cell), flows[FILM_SIDES];
    int64_t mobility = SURF_MIN(free, KNEE) * cell->fluidity / KNEE * MOBILITY, total = 0;
    if (mobility == 0) return;
    int64_t head = GRAVITY_HEAD + SURF_MIN(free, 4 * GRAVITY_HEAD);
    int sides = f->grid.model ? FILM_SIDES : 4;
    for (int side = 0; side < sides; side++) {
        const film_cell *next = cell->next[side];
        int64_t drive = cell->pull[side] * head;
        if (next) {
            int32_t fall = cell->wet - next->wet + (cell->ground - next->ground) / GROUND_SHARE;
            drive = next->open ? drive + (int64_t)fall * cell->gate[side] : 0;
        }
        flows[side] = drive > 0 ? (int32_t)(drive * mobility >> 30) : 0;
        total += flows[side];
    }
    if (total == 0) return;
    int64_t most = free * 3 / 4;
    for (int side = 0; side < sides; side++) {
        if (!flows[side]) continue;
        int32_t flow = total > most ? (int32_t)(flows[side] * most / total) : flows[side];
        film_cell *next = cell->next[side];
        cell->gain -= flow;
        if (next) {
            next->gain += flow;
            next->stirred += SURF_MIN(flow, KNEE);
            film_wake(f, next);
        } else {
            f->ledger.run_off += (uint64_t)flow;
        }
    }
}

void surf_film_settle(film *f) {
    size_t kept = 0;
    for (size_t i = 0; i < f->awake.count; i++) {
        film_cell *cell = f->awake.items[i];
        cell->wet += cell->gain;
        cell->gain = 0;
        cell->awake = cell->fluidity && film_free_depth(cell) > KNEE / 16;
        if (cell->awake) f->awake.items[kept++] = cell;
    }
    f->awake.count = kept;
}

void surf_film_flow(film *f) {
    size_t count = f->awake.count;
    for (size_t i = 0; i < count; i++) spill(f, f->awake.items[i]);
    surf_film_settle(f);
}
