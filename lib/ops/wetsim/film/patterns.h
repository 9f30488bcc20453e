/* Detail that is finer than the grid, and tiles with it. Lengths are in cells. */
#ifndef SURF_OPS_WETSIM_FILM_PATTERNS_H
#define SURF_OPS_WETSIM_FILM_PATTERNS_H

#include "ops/wetsim/film/grid.h"

/* The distance to a bubble's centre, in its radii, or more than 2. Each cube of `size` has one by
 * this chance. */
float surf_film_bubble(const film_grid *grid, uint32_t seed, surf_vec3 at, float size,
                       float chance);
/* The distance to the nearest crack of a net whose plates are about `size` across. */
float surf_film_crack_distance(const film_grid *grid, uint32_t seed, surf_vec3 at, float size);
/* The curtains in which a thick coat slumps toward `down`, in about -1..1: each swells slowly, and
 * ends in a steep, scalloped hem. */
float surf_film_sag(const film_grid *grid, uint32_t seed, surf_vec3 at, film_point down);

#endif
