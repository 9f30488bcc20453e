/* Quake's sky: two layers of cloud on a flattened dome, the same from every place. */
#ifndef SURF_OPS_LIGHTBAKE_SURFACES_SKY_H
#define SURF_OPS_LIGHTBAKE_SURFACES_SKY_H

#include "geom/level/level.h"
#include "image/image.h"

typedef struct surf_sky {
    /* The left half is the near layer, in which index 0 is clear, and the right the far one. */
    const surf_level_texture *texture;
    const surf_palette *palette;
} surf_sky;

/* NULL if the level holds none, as Half-Life's never do. */
const surf_level_texture *surf_level_sky_texture(const surf_level *level);
/* The sRGB colour of a surf_sky in a direction, with Y up. */
surf_vec3 surf_sky_color(const void *sky, surf_vec3 direction);

#endif
