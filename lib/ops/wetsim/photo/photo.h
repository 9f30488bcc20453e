/* The film's photo look. It solves for where liquid ends up, and ticks only runs.
 *
 * A splash, a pool, a wicking stain, an old leak and the rain are each a body. A body's shape is
 * worked out once, as marks in a plane or as a field on the grid's cells, and its state follows
 * from the clock in closed form. Cells give the coarse shape; shading adds the texel's own height
 * and noise. Lengths are in cells, and volumes in the ledger's unit unless they are floats, which
 * count cubic cells. */
#ifndef SURF_OPS_WETSIM_PHOTO_PHOTO_H
#define SURF_OPS_WETSIM_PHOTO_PHOTO_H

#include "ops/wetsim/film/splat.h"

#define PHOTO_MM 0.5F /* a millimetre, at the usual cell size */
#define PHOTO_MOST_VALUES 12
#define PHOTO_SOAK_TICKS 240.0F /* in which pores fill */
#define PHOTO_DRY_BY 0.85F      /* the ripeness from which the last wetness fades */
#define PHOTO_LEAST_RUN 5       /* depths of a bead, in the least volume that can run */

typedef enum photo_kind { PHOTO_SPLASH, PHOTO_POOL, PHOTO_WICK, PHOTO_LEAK } photo_kind;

/* A cell's part of a field. A cell lists them in the order of their bodies. */
typedef struct photo_entry {
    const struct photo_field *field;
    const float *values;
    struct photo_entry *next;
} photo_entry;

/* Values on some cells, to be read between them. Starts as {0}. */
typedef struct photo_field {
    const struct photo_body *body; /* NULL for the rain's */
    size_t count, width;           /* cells, and values for each: a multiple of 4 */
    film_cell **cells;
    float *values;
    photo_entry *entries;
} photo_field;

typedef struct photo_body {
    photo_kind kind;
    uint32_t number, seed;
    uint32_t born, fed; /* the clock when it landed, and when the last of it comes */
    uint32_t life;      /* ticks from then until it is dry; 0 if it landed dry */
    int64_t volume;     /* that has landed ... */
    int64_t rate;       /* ... and that comes in each of its first `leak_ticks` */
    uint32_t leak_ticks;
    float soaks; /* the share that the ground takes */
    film_frame frame;
    surf_vec2 radii;
    film_cell *source;
    film_point gravity;

    struct photo_splash *splash;
    photo_field field;
    float capacity;   /* the volume that the field was made for */
    float brim;       /* a pool's volume when it was last tried for a spill */
    float least_head; /* at which it reaches its outlets */
    float brink;      /* the distance to its furthest outlet, or 0 */
    float joints;     /* how deep a pool's deeper grooves are */
    /* As of the clock `settled`. */
    uint32_t settled;
    float draw;   /* the share of a groove's depth that adds to a pool's head there */
    float extent; /* a pool's head, or the reach of a wick */
    float depth;  /* against the usual */
    float area;
} photo_body;

/* Liquid that is gathering where it will fall from a model. */
typedef struct photo_drip {
    film_cell *cell;
    int64_t volume;
} photo_drip;

/* A block's list of the splashes that reach it, the oldest first. */
typedef struct photo_mention {
    const photo_body *body;
    struct photo_mention *next;
} photo_mention;

typedef struct photo_block {
    photo_mention *first, *last;
} photo_block;

typedef struct photo {
    film *film;
    SURF_ARRAY(photo_body *) bodies;
    SURF_ARRAY(photo_drip) drips;
    photo_block *blocks; /* NULL until there is a splash */
    int block_shift;
    struct photo_rain *rain;
    uint32_t dry_at; /* the clock at which the last body is dry */
    float pores;     /* the depth that the most porous ground holds */
    bool dilute;     /* an old leak has landed, whose last run is as faint as each before it */
} photo;

/* Like the grid's calls, these report failure in the grid's status. */

/* ---- photo.c ---- */

/* `given` is the caller's, and may be NULL. */
void surf_photo_create(film *f, const surf_film_params *given);
void surf_photo_destroy(photo *p);
/* A body that lands now in the splat's frame. NULL on failure. */
photo_body *surf_photo_add(photo *p, photo_kind kind, const film_splat *splat, film_cell *source);
/* Notes that the last of a body comes at `fed`, and that it is then about this deep. */
void surf_photo_time(photo *p, photo_body *body, uint32_t fed, float depth);
/* What has come so far. */
int64_t surf_photo_volume(const photo *p, const photo_body *body);
/* From 0 while it is fed to 1 when it is dry. */
float surf_photo_ripeness(const photo *p, const photo_body *body);
/* Brings every field up to the clock. */
void surf_photo_settle(photo *p);
/* Adds the bodies to a ledger, but for what still stands, which it returns. */
uint64_t surf_photo_book(photo *p, surf_film_ledger *ledger);
double surf_photo_area(photo *p);
uint64_t surf_photo_digest(const photo *p);
/* Sets the bit of each block that a body may reach. */
void surf_photo_map_blocks(const photo *p, uint64_t *blocks);

/* ---- land.c ---- */

/* Makes bodies of a stain, and leaves in the splat the parts that are to be ticked. */
void surf_photo_land(photo *p, film_splat *splat);
/* Starts a run that is fed with this volume in all. */
void surf_photo_start_run(photo *p, film_cell *cell, int64_t volume, uint32_t ticks);
/* The cell under a point of a frame, or NULL. */
film_cell *surf_photo_cell_under(photo *p, const film_frame *frame, surf_vec2 at);

/* ---- enclosure.c ---- */

/* Whether a run would pass from the outside of a model into one of its solid parts. */
bool surf_photo_is_barred(film_grid *grid, film_cell *from, film_cell *to);

/* ---- drips.c ---- */

void surf_photo_gather_drip(photo *p, film_cell *cell, int64_t volume);
/* Lets those that are heavy enough fall, and the pools that they have filled spill. */
void surf_photo_drip(photo *p);
/* Moves the liquid that has run onto level ground at a cell into a pool. */
void surf_photo_pond(photo *p, film_cell *cell);

/* ---- pool.c, wick.c and leak.c ---- */

/* Adds to the pool that lies there, or starts one. NULL on failure. */
photo_body *surf_photo_pour(photo *p, const film_splat *splat, film_cell *source, int64_t volume,
                            int64_t rate);
/* Adds a drip or the end of a run to a pool close by, so that they make one and not many. False if
 * there is none. */
bool surf_photo_feed_pool(photo *p, const film_cell *cell, int64_t volume);
/* On a model: turns what would pass the edge of the level ground into runs, if the pool is new or
 * has grown. */
void surf_photo_spill(photo *p, photo_body *pool);
void surf_photo_settle_pool(photo *p, photo_body *pool);
/* NULL on failure. */
photo_body *surf_photo_wick(photo *p, const film_splat *splat, film_cell *source, int64_t volume,
                            int64_t rate);
void surf_photo_settle_wick(photo *p, photo_body *wick);
/* What a leak's earlier cycles have left. */
void surf_photo_old_leak(photo *p, const film_splat *splat, film_cell *source);

/* ---- rain.c ---- */

/* Leaves in the film's drops_each_tick only those that start a run. */
void surf_photo_plan_rain(photo *p);
/* Does what does not depend on the clock, unless it is done. It may run beside the film's ticks. */
void surf_photo_survey_rain(photo *p);
void surf_photo_rain_run(photo *p, film_cell *cell, uint32_t drop);

static inline float photo_cells(int64_t volume) {
    return (float)volume / FILM_CELL_DEPTH;
}

static inline int64_t photo_units(float volume) {
    return (int64_t)(SURF_CLAMP(volume, 0.0F, 1e12F) * FILM_CELL_DEPTH);
}

/* The greater of two insets, which draw together where they are within `neck` of each other. */
static inline float photo_join(float a, float b, float neck) {
    float overlap = SURF_MAX(neck - fabsf(a - b), 0.0F);
    return SURF_MAX(a, b) + overlap * overlap / (4 * neck);
}

/* The sine of the slope at a cell, times gravity's strength. */
static inline float photo_slope(film_point gravity, const film_cell *cell) {
    return (float)film_length(film_flatten(gravity, cell->normal)) / FILM_ONE;
}

/* Whether liquid can stand on it. */
static inline bool photo_is_floor(film_point gravity, const film_cell *cell) {
    return film_length(film_flatten(gravity, cell->normal)) < FILM_LEVEL &&
           film_dot(gravity, cell->normal) <= 0;
}

/* The volume that a run leaves on each cell's length of its way. */
static inline float photo_trail(const film_rules *rules) {
    return 2.4F * (float)rules->girth / FILM_ONE * photo_cells(rules->cling);
}

/* A rough surface is taken to be a porous one. */
static inline float photo_porosity_of(float roughness, float metallic) {
    return surf_smoothstep(0.25F, 0.65F, roughness) * (1 - metallic);
}

#endif
