/* From one triangle or sprite of an item to what the fill kernel needs. */
#ifndef SURF_OPS_DRAW_SETUP_H
#define SURF_OPS_DRAW_SETUP_H

#include "ops/draw/fill.h"

/* Refuses a sprite that cannot be drawn with this paint, which may be NULL. */
surf_status surf_sprite_check(const surf_sprite *sprite, const surf_paint *paint, surf_error *err);

size_t surf_item_shape_count(const surf_draw_item *item);
/* Returns how many corners there are. */
int surf_item_corners(const surf_draw_item *item, size_t shape, surf_point corners[4]);
/* False if there is nothing to fill. */
bool surf_item_fill(const surf_draw_item *item, size_t shape, const surf_image *canvas,
                    surf_fill *out);

#endif
