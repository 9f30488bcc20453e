/* Soaking, ageing and evaporation. Every cell loses about the same depth, so thin liquid dries
 * first, and more near dry ground, so a front moves in from the rim. */
#include "ops/wetsim/film/film.h"

#define RIM_WIDTH (5 * FILM_ONE)
#define SILTING 200000  /* the flow through a cell that brings it most of the way to its thickest  \
                         */
#define SOAK_PASSES 10  /* to take up most of what the ground can hold */
#define DEEP_POOL 16000 /* a pool this deep dries twice as fast, so that none takes for ever */

/* A rounded distance from dry ground, which settles by one cell a pass. */
static int32_t shelter_of(const film_cell *cell) {
    int32_t least = cell->shelter + FILM_ONE, sum = 0, count = 0;
    for (int side = 0; side < FILM_SIDES; side++) {
        const film_cell *next = cell->next[side];
        if (!next) continue;
        int32_t shelter = next->open ? next->shelter : 0;
        least = SURF_MIN(least, shelter);
        sum += shelter;
        count++;
    }
    int32_t mean = count ? sum / count : 0;
    return SURF_MIN((least + mean + FILM_ONE) / 2, 64 * FILM_ONE);
}

/* Liquid that is flowing through stays young. */
static void grow_old(const film *f, film_cell *cell) {
    uint64_t span = f->rules.dry_ticks, kept = (uint64_t)cell->wet * 4 + 1;
    uint64_t age = cell->age * kept / (kept + (uint64_t)cell->stirred) + FILM_DRYING_TICKS;
    cell->age = (uint32_t)SURF_MIN(age, span * 8);
    /* It also leaves more behind where more has passed: low in a stain, and in its runs. */
    int32_t thickest = f->rules.cling * 15 / 8;
    if (cell->cling < thickest)
        cell->cling += (int32_t)((int64_t)(thickest - cell->cling) *
                                 SURF_MIN(cell->stirred, SILTING / 4) / SILTING);
    cell->stirred = 0;
    uint64_t set = span * 2 / 3 + 1, left = cell->age < set ? set - cell->age : 0;
    cell->fluidity = (int16_t)((uint64_t)f->rules.fluidity * left / set);
}

static void soak(film *f, film_cell *cell) {
    int32_t room = f->rules.thirst * cell->porosity / FILM_ONE - cell->soaked;
    int32_t taken = SURF_MIN((room + SOAK_PASSES - 1) / SOAK_PASSES, cell->wet);
    cell->wet -= taken;
    cell->soaked += taken;
    f->ledger.absorbed += (uint64_t)taken;
}

static void evaporate(film *f, film_cell *cell) {
    int64_t ripeness =
        SURF_MIN(FILM_ONE / 5 + (int64_t)cell->age * 2 * FILM_ONE / f->rules.dry_ticks, FILM_ONE);
    int64_t exposure =
        FILM_ONE * 3 / 5 + FILM_ONE * 2 * RIM_WIDTH / (RIM_WIDTH + 2 * cell->shelter);
    int64_t rate = f->rules.evaporation * ripeness / FILM_ONE * exposure / FILM_ONE;
    rate += rate * (cell->wet / (DEEP_POOL / 16)) / 16;
    /* The dither lets a rate below one unit add up over the passes. */
    uint32_t dither = f->clock / FILM_DRYING_TICKS * 40503U & 0xffff;
    int32_t gone = (int32_t)SURF_MIN((rate + dither) >> 16, cell->wet);
    cell->wet -= gone;
    cell->dried = SURF_MIN(cell->dried + gone, FILM_MAX_DEPTH);
    f->ledger.evaporated += (uint64_t)gone;
}

void surf_film_dry(film *f) {
    for (size_t i = 0; i < f->open.count; i++)
        f->open.items[i]->sheltered = shelter_of(f->open.items[i]);
    size_t kept = 0;
    for (size_t i = 0; i < f->open.count; i++) {
        film_cell *cell = f->open.items[i];
        cell->shelter = cell->sheltered;
        grow_old(f, cell);
        soak(f, cell);
        evaporate(f, cell);
        cell->open = cell->wet > 0 || cell->opened + FILM_DRYING_TICKS > f->clock;
        if (cell->open) {
            f->open.items[kept++] = cell;
            if (cell->fluidity && film_free_depth(cell)) film_wake(f, cell);
        } else {
            cell->closed = f->clock;
            cell->inset = 0;
        }
    }
    f->open.count = kept;
}
