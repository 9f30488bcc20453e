/* Soaking, ageing and evaporation. Every cell loses about the same depth, so thin liquid dries
 * first, and more near dry ground, so a front moves in from the rim. */
#include "ops/wetsim/film/film.h"

#define SHELTER_CELL 256
#define MOST_SHELTER (64 * SHELTER_CELL)
#define RIM_WIDTH (5 * SHELTER_CELL)
/* The flow through a cell that brings it most of the way to its thickest. */
#define SILTING 200000
#define SOAK_PASSES 10 /* to take up most of what the ground can hold */

/* A rounded distance from dry ground, which settles by one cell a pass. */
static int32_t shelter_of(const film_cell *cell, int sides, uint32_t before) {
    int32_t least = MOST_SHELTER, sum = 0;
    for (int side = 0; side < sides; side++) {
        const film_cell *next = cell->next[side] ? cell->next[side] : cell;
        least = SURF_MIN(least, next->shelter[before]);
        sum += next->shelter[before];
    }
    int32_t mean = sides == 4 ? sum / 4 : sum / FILM_SIDES;
    return SURF_MIN((least + mean + SHELTER_CELL) / 2, MOST_SHELTER);
}

/* Liquid that is flowing through stays young, and takes up what had dried there. It also leaves
 * more behind where more has passed: low in a stain, and in its runs. */
static void refresh(const film *f, film_cell *cell) {
    uint64_t kept = (uint64_t)cell->wet * 4 + 1, stirred = (uint64_t)cell->stirred;
    cell->age = (uint32_t)(cell->age * kept / (kept + stirred));
    cell->dried = (int32_t)((uint64_t)cell->dried * kept / (kept + stirred / 8));
    int64_t room = SURF_MAX(f->rules.cling * 15 / 8 - cell->cling, 0);
    cell->cling += (int32_t)(room * SURF_MIN(cell->stirred, SILTING / 4) / SILTING);
    cell->stirred = 0;
}

static void soak(film *f, film_cell *cell) {
    int32_t room = f->rules.thirst * cell->porosity / FILM_ONE - cell->soaked;
    int32_t taken = SURF_MIN((room + SOAK_PASSES - 1) / SOAK_PASSES, cell->wet);
    cell->wet -= taken;
    cell->soaked += taken;
    f->ledger.absorbed += (uint64_t)taken;
}

/* `ripeness` is the cell's age as a share of the drying time. */
static void evaporate(film *f, film_cell *cell, int32_t ripeness, int32_t shelter) {
    int32_t exposure = FILM_ONE * 3 / 5 + FILM_ONE * 2 * RIM_WIDTH / (RIM_WIDTH + 2 * shelter);
    int32_t share = SURF_MIN(FILM_ONE / 5 + 2 * ripeness, FILM_ONE) * exposure / FILM_ONE;
    int64_t rate = f->rules.evaporation * share / FILM_ONE;
    rate += rate * (SURF_MIN(cell->wet, FILM_MAX_DEPTH) / (FILM_DEEP_POOL / 16)) / 16;
    /* The dither lets a rate below one unit add up over the passes. */
    uint32_t dither = f->clock / FILM_DRYING_TICKS * 40503U & 0xffff;
    int32_t gone = (int32_t)SURF_MIN((rate + dither) >> 16, cell->wet);
    cell->wet -= gone;
    cell->dried = SURF_MIN(cell->dried + gone, FILM_MAX_DEPTH);
    f->ledger.evaporated += (uint64_t)gone;
}

static void dry_cell(film *f, film_cell *cell, uint64_t per_tick) {
    uint32_t now = f->clock / FILM_DRYING_TICKS % 2;
    int32_t shelter =
        f->grid.model ? shelter_of(cell, FILM_SIDES, !now) : shelter_of(cell, 4, !now);
    cell->shelter[now] = (uint16_t)shelter;
    if (cell->stirred) refresh(f, cell);
    cell->age = SURF_MIN(cell->age + FILM_DRYING_TICKS, f->rules.dry_ticks * 8);
    int32_t ripeness = (int32_t)(cell->age * per_tick >> 32);
    cell->fluidity =
        (int16_t)(f->rules.fluidity * SURF_MAX(FILM_ONE - ripeness * 3 / 2, 0) / FILM_ONE);
    soak(f, cell);
    evaporate(f, cell, ripeness, shelter);
}

void surf_film_dry(film *f) {
    /* Those awake are listed afresh, in about the order that they lie in memory. */
    for (size_t i = 0; i < f->awake.count; i++) f->awake.items[i]->awake = false;
    f->awake.count = f->chosen.count = 0;
    uint64_t per_tick = ((uint64_t)FILM_ONE << 32) / f->rules.dry_ticks;
    size_t kept = 0;
    for (size_t i = 0; i < f->open.count; i++) {
        film_cell *cell = f->open.items[i];
        film_fetch_ahead(&f->open, i);
        dry_cell(f, cell, per_tick);
        cell->open = cell->wet > 0 || cell->opened + FILM_DRYING_TICKS > f->clock;
        if (cell->open)
            f->open.items[kept++] = cell;
        else
            surf_film_list(&f->grid, &f->chosen, cell);
        if (cell->fluidity && film_free_depth(cell) > cell->cling / 16) film_wake(f, cell);
    }
    f->open.count = kept;
    for (size_t i = 0; i < f->chosen.count; i++) {
        film_cell *cell = f->chosen.items[i];
        cell->closed = f->clock;
        cell->shelter[0] = cell->shelter[1] = 0;
        cell->inset = 0;
    }
}
