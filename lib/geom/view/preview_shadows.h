/* A preview's shadows, from depth maps: one from the key light, and small ones from all round that
 * give the model its occlusion and the floor its shadow. */
#ifndef SURF_GEOM_VIEW_PREVIEW_SHADOWS_H
#define SURF_GEOM_VIEW_PREVIEW_SHADOWS_H

#include "geom/view/preview_surface.h"

typedef struct surf_shadows surf_shadows;

typedef struct surf_shadow_params {
    const surf_preview_surfaces *surfaces;
    const uint8_t *casts; /* for each triangle */
    surf_vec3 toward_key;
    surf_up_axis up;
    uint32_t picture_side; /* which the maps' sizes follow */
} surf_shadow_params;

/* Held by the arena; NULL when out of memory. */
const surf_shadows *surf_shadows_cast(surf_context *ctx, const surf_shadow_params *params,
                                      surf_arena *arena);

/* The share of the key light, and of the room, in sight of a point. `face` is the unit normal of
 * its triangle on the side that is seen. */
float surf_shadows_key(const surf_shadows *shadows, surf_vec3 point, surf_vec3 face);
float surf_shadows_openness(const surf_shadows *shadows, surf_vec3 point, surf_vec3 face);
/* How dark the floor under the model is at a pixel, from 0 to 1. */
float surf_shadows_floor(const surf_shadows *shadows, const surf_lens *lens, surf_point pixel);

#endif
