/* On a canvas that wraps, liquid has no edge to leave by, and may go round until it has dried. Once
 * its pace is steady, the work that remains can be foreseen. */
#include "ops/wetsim/film/film.h"

#define FASTEST_EXPOSURE 2.6 /* at a rim, against the usual rate of evaporation */
#define STIRRED_SHARE 0.25   /* of that, for liquid that flowing keeps young */

/* The least ticks for which there will be liquid that is free to flow. */
static double ticks_of_flow(const film *f) {
    double loose = 0, drying = 1e-9;
    double rate = (double)f->rules.evaporation / 65536 / FILM_DRYING_TICKS * FASTEST_EXPOSURE;
    for (size_t i = 0; i < f->open.count; i++) {
        const film_cell *cell = f->open.items[i];
        if (!film_free_depth(cell)) continue;
        loose += film_free_depth(cell);
        drying +=
            rate * (cell->awake ? STIRRED_SHARE : 1) * (1 + (double)cell->wet / FILM_DEEP_POOL);
    }
    return loose / drying;
}

void surf_film_foresee(film *f, uint64_t ticks_left) {
    uint64_t pace = (f->grid.steps - f->steps_before) / FILM_FORESIGHT_TICKS;
    bool steady = pace * 10 >= f->pace * 9 && pace * 10 <= f->pace * 11;
    f->steps_before = f->grid.steps;
    f->pace = pace;
    if (!steady || f->leaks.count || f->rain_ticks_run < f->params.rain_ticks) return;
    double ticks = SURF_MIN(ticks_of_flow(f), (double)ticks_left);
    surf_progress(f->canvas.ctx, "flowing", f->clock, f->clock + (size_t)ticks + 1);
    if (ticks * (double)pace > (double)FILM_MAX_STEPS) film_spend(&f->grid, FILM_MAX_STEPS);
}
