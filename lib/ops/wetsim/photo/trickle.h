/* Massless walkers, which go down a cell at a time and leave a load behind them. All share the
 * wall's own bias, so they braid into streaks, and a level joint turns some aside. */
#ifndef SURF_OPS_WETSIM_PHOTO_TRICKLE_H
#define SURF_OPS_WETSIM_PHOTO_TRICKLE_H

#include "ops/wetsim/photo/region.h"

typedef struct photo_trickle {
    uint32_t id;
    uint32_t bias; /* the seed of the noise that steers it */
    film_point gravity;
    film_cell *cell;
    surf_vec3 at;
    float length; /* over which it leaves most of its load of 1 */
    float wander;
    /* Starts as zeros. */
    uint32_t steps;
    float given, drift, aside;
    bool on_ledge;
} photo_trickle;

/* Moves it on, and returns the load that it leaves there; 0 once it has ended. */
float surf_trickle_step(film_grid *grid, photo_trickle *t);
/* Spreads a load over the region's cells around a point in one of them. */
void surf_trickle_leave(const photo_region *r, uint32_t cell, surf_vec3 at, float load,
                        float *loads);

#endif
