/* Cuts the surface into cells. */
#ifndef SURF_OPS_WETSIM_FILM_CUT_H
#define SURF_OPS_WETSIM_FILM_CUT_H

#include "ops/wetsim/film/grid.h"

/* Makes a new brick's cells. For a brick that has them, measures them again under the grid's
 * gravity and leaves their liquid alone. */
void surf_film_cut(film_grid *grid, film_brick *brick);
/* False only if there is no surface in the cube that reaches `half` from `middle`. */
bool surf_film_has_surface(film_grid *grid, surf_vec3 middle, float half);

/* The way in which a model's triangle runs for one unit of u, and for one of v, in cells. False if
 * its UVs have no area. */
bool surf_film_uv_axes(const film_grid *grid, uint32_t triangle, surf_vec3 axes[2]);
/* A map's red channel in 0..1, filtered. */
float surf_film_read_map(const film_grid *grid, const surf_image *map, surf_vec2 uv);

#endif
