/* The table of liquids, and the keys of the film method. */
#ifndef SURF_OPS_WETSIM_FILM_LIQUIDS_H
#define SURF_OPS_WETSIM_FILM_LIQUIDS_H

#include "base/options.h"

/* Every field of surf_film_params but its pictures and its two gravities. */
extern const surf_option surf_film_options[];

/* Lays a caller's params (or NULL) over the defaults, checks them and fills in the liquid. */
surf_status surf_film_params_adopt(const surf_film_params *params, surf_film_params *full,
                                   surf_error *err);

/* Of a film canvas, in metres; 0 until something has landed. */
float surf_film_cell_size(const surf_wet *canvas);

#endif
