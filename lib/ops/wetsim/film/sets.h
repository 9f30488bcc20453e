/* One film on all of an asset, drawn on each of its texture sets in turn. */
#ifndef SURF_OPS_WETSIM_FILM_SETS_H
#define SURF_OPS_WETSIM_FILM_SETS_H

#include "ops/wetsim/model.h"

/* For a new film canvas on a model. There is a settled choice for each material; they are borrowed.
 */
void surf_film_use_materials(surf_wet *canvas, const surf_wet_choice *materials);
/* Flags each material that liquid shows on. This needs no UVs. */
surf_status surf_film_find_wet(surf_wet *canvas, bool *wet, surf_error *err);
/* Draws the chosen triangles on another ground than the canvas's own. Its model has the same
 * surface, in other UVs. */
surf_status surf_film_draw_on(surf_wet *canvas, const surf_wet_ground *ground,
                              const uint8_t *chosen, const surf_wet_target *targets, size_t count,
                              surf_error *err);

#endif
