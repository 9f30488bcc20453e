/* The state of a film canvas, and the passes that make up a tick.
 *
 * Liquid is a whole number in each cell. It moves only between open cells, which are those within a
 * wet outline, and the outline grows only where a stain lands, a bead runs or a pool creeps. A pass
 * reads `wet` and adds to `gain`, so no result depends on the order of a list. */
#ifndef SURF_OPS_WETSIM_FILM_FILM_H
#define SURF_OPS_WETSIM_FILM_FILM_H

#include "image/padding.h"
#include "ops/wetsim/film/shape.h"

#define FILM_MAX_DEPTH (1 << 24)  /* that pouring or drying can bring a cell to */
#define FILM_DRYING_TICKS 16      /* between drying passes */
#define FILM_WETTING 0.55F        /* a cell opens when its centre is this near to a shape */
#define FILM_WICKING 2.4F         /* the cells by which liquid bleeds into the thirstiest ground */
#define FILM_LEVEL (FILM_ONE / 6) /* the steepest slope on which liquid pools */
/* A pool this deep dries twice as fast, so that none takes for ever. */
#define FILM_DEEP_POOL 8192
#define FILM_FORESIGHT_TICKS 2048
#define FILM_TAIL 4

/* The head of a rivulet. It holds no liquid of its own, but carries along what lies under it. */
typedef struct film_bead {
    film_cell *cell;
    film_point at, heading;
    film_point tail[FILM_TAIL]; /* where it has been, the latest first */
    film_shape *head;
    uint32_t id;
    int32_t girth, radius; /* its usual radius, and its trail's present one */
    int32_t progress;      /* toward its next stride */
    int32_t detour;        /* how long the ground has kept it from falling */
    uint32_t strides, idle;
    uint32_t touching,
        wading; /* strides for which some, or all, of the ground ahead has been wet */
    bool stray, gone;
} film_bead;

typedef struct film_leak {
    film_cell **cells;
    size_t count;
    int32_t rate; /* for each cell and tick */
    uint32_t ticks_left;
    bool steady; /* it never gushes */
} film_leak;

/* The liquid's values in the grid's units. */
typedef struct film_rules {
    int32_t stain_depth, cling, bead_depth, girth, fluidity, wander, thirst, solids;
    int32_t trickle;  /* a cell that passes on less than this sleeps until more comes */
    int32_t swiftest; /* the free depth beyond which liquid runs no faster */
    uint32_t dry_ticks;
    int64_t evaporation; /* in a drying pass, in 65536ths */
} film_rules;

typedef struct film {
    surf_wet canvas;
    surf_film_params params; /* with every value of the liquid filled in */
    film_rules rules;
    film_grid grid;
    bool laid_out;
    /* Counts from 1, and only ticks in which there is liquid. */
    uint32_t clock;
    float halo;   /* the furthest that damp reaches beyond the outline, in cells */
    float margin; /* how far outside a shape its cells still list it */

    film_cells open, awake, outlined;
    film_cells patch, chosen, moved; /* scratch */
    SURF_ARRAY(film_bead) beads;
    SURF_ARRAY(film_leak) leaks;
    size_t outline_count;
    uint64_t steps_before, pace; /* at the last look ahead; the pace is in steps a tick */
    uint32_t rain_ticks_run;
    double drops_each_tick;
    double *rain_areas;      /* running totals over a model's triangles */
    surf_film_ledger ledger; /* without `present`, and with all that has dried as evaporated */

    const uint8_t *chosen_triangles; /* those that the pictures show; NULL for all */
    struct surf_texel_map *texels;   /* of a model, once it has been drawn */
    surf_padding padding;
    struct film_optics *optics;
    struct photo *photo; /* NULL in the drawn look */
} film;

static inline int32_t film_free_depth(const film_cell *cell) {
    return SURF_MAX(cell->wet - cell->cling, 0);
}

/* Lists a cell whose liquid may move, or whose `gain` is about to change. */
static inline void film_wake(film *f, film_cell *cell) {
    if (cell->awake) return;
    cell->awake = cell->flowing = true;
    surf_film_list(&f->grid, &f->awake, cell);
}

/* Has a later cell of a list on its way from memory. */
static inline void film_fetch_ahead(const film_cells *list, size_t index) {
    if (index + 8 >= list->count) return;
    const film_cell *cell = list->items[index + 8];
    __builtin_prefetch(cell);
    __builtin_prefetch(&cell->next[1]);
    __builtin_prefetch(&cell->opened);
}

/* ---- layout.c ---- */

/* Sizes the grid at the first call, and follows the model's placement at each. */
surf_status surf_film_lay_out(film *f, surf_error *err);
/* Turns the grid's status into an error. */
surf_status surf_film_status(const film *f, surf_error *err);

/* ---- wetting.c ---- */

/* A lasting copy, born now. NULL on failure. */
film_shape *surf_film_keep_shape(film *f, film_shape shape);
/* Adds a shape to a cell's outline, if it comes near enough to matter. */
void surf_film_outline(film *f, film_cell *cell, const film_shape *shape, float inset);
void surf_film_open(film *f, film_cell *cell);
/* Outlines a stroke that starts near `from`, opens the cells it covers, and leaves them in the
 * film's patch. */
void surf_film_wet_stroke(film *f, film_cell *from, const film_shape *stroke);
/* The share of the ground within `radius` that is wet, and the way out of that. */
int32_t surf_film_wet_share(film *f, film_cell *cell, int32_t radius, film_point *outward);
/* Books liquid that leaves the surface at a cell. */
void surf_film_shed(film *f, film_cell *cell, int64_t depth);
/* Brings new liquid to a cell. */
void surf_film_pour(film *f, film_cell *cell, int32_t depth);

/* ---- The passes ---- */

void surf_film_feed(film *f);
void surf_film_flow(film *f);

void surf_film_break_rims(film *f);
/* A stray bead takes a way of its own, through wet ground and dry alike. */
void surf_film_start_bead(film *f, film_cell *cell, bool stray);
void surf_film_move_beads(film *f);
void surf_film_dry(film *f);
/* Every FILM_FORESIGHT_TICKS of a schedule on a canvas that wraps: reports progress, and meets the
 * limit of steps at once if the ticks that are left would. */
void surf_film_foresee(film *f, uint64_t ticks_left);

#endif
