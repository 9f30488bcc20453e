/* Rain, as a field over the whole surface. It has a grid of its own, which is coarser than the
 * film's where the surface is large. */
#ifndef SURF_OPS_WETSIM_PHOTO_RAIN_H
#define SURF_OPS_WETSIM_PHOTO_RAIN_H

#include "ops/wetsim/photo/region.h"

#define RAIN_DROP 0.5F               /* four microlitres */
#define RAIN_FILM (0.03F * PHOTO_MM) /* that wets even glazed ground */
#define RAIN_HEAVY 3000              /* drops on a square metre in a second */

/* The field: the level of standing water and of the ground; how much such water is near; what runs
 * past, against the mean; the share of the rain that gets here; the slope's sine; and patchiness.
 */
enum {
    RAIN_TABLE,
    RAIN_GROUND,
    RAIN_NEAR,
    RAIN_FLUX,
    RAIN_OPEN,
    RAIN_SLOPE,
    RAIN_PATCHY,
    RAIN_VALUES
};

typedef struct photo_rain {
    film_grid grid;
    surf_vec3 scale; /* its cells in one of the film's */
    photo_region region;
    float *of[RAIN_VALUES];
    int64_t *bed, *level; /* for each cell, as depths */
    photo_field field;
    double wetted;

    /* As of the clock `settled`. */
    uint32_t settled, filled;         /* the latter in ticks of rain */
    float fallen;                     /* its depth on open ground */
    float ripeness;                   /* 0 until it stops, and 1 when all is dry */
    uint64_t absorbed, run_off, held; /* which come to all that has fallen */
    uint64_t clinging, remaining; /* of what is held: the part in no puddle, and that not dried */
} photo_rain;

void surf_rain_settle(photo *p);
uint64_t surf_rain_book(photo *p, surf_film_ledger *ledger);
void surf_rain_free(photo_rain *rain);

/* Lets the water on each cell, which is a depth times its area, run to its hollow and fill that and
 * those beyond. What reaches a drain is lost, and is returned. */
int64_t surf_region_fill_lakes(photo_region *r, const int64_t *bed, const int64_t *water,
                               const bool *drains, int64_t *level);

#endif
