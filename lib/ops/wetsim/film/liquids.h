/* The table of liquids, and the keys of the film method. */
#ifndef SURF_OPS_WETSIM_FILM_LIQUIDS_H
#define SURF_OPS_WETSIM_FILM_LIQUIDS_H

#include "base/options.h"

/* The keys of both looks, but for pictures and gravity. */
extern const surf_option surf_film_options[];
/* The keys unevenness and leak_cycles. */
extern const surf_option surf_film_photo_options[];

/* Lays a caller's params (or NULL) over the defaults, and checks them. */
surf_status surf_film_params_copy(const surf_film_params *params, surf_film_params *full,
                                  surf_error *err);
/* The same, and fills in what is left to the liquid. */
surf_status surf_film_params_adopt(const surf_film_params *params, surf_film_params *full,
                                   surf_error *err);

bool surf_is_film(const surf_wet *canvas);
bool surf_is_photo(const surf_wet *canvas);
/* Whether a film is flat, and level enough for liquid to stand on. */
bool surf_film_is_floor(const surf_wet *canvas);
bool surf_film_has_rain(const surf_wet *canvas);
/* Of a film canvas, in metres; 0 until something has landed. */
float surf_film_cell_size(const surf_wet *canvas);

#endif
