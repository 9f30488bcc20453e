/* A stain as shapes in a plane of its own, and how that lands on the surface. */
#ifndef SURF_OPS_WETSIM_FILM_SPLAT_H
#define SURF_OPS_WETSIM_FILM_SPLAT_H

#include "ops/wetsim/film/film.h"

/* A usual leak brings this depth in a tick for each cell of its width. */
#define FILM_LEAK_DEPTH 500

typedef struct film_part {
    film_shape shape;
    float depth; /* against the liquid's usual one */
} film_part;

/* The first part is a body or a stencil, and the rest are strokes. */
typedef struct film_splat {
    film_frame frame;
    SURF_ARRAY(film_part) parts;
    float core; /* the first part lies within this of the origin */
    surf_stain stain;
} film_splat;

/* A frame about a point. `travel` may be zero, or point into the surface; the seed then chooses. */
film_frame surf_film_frame(surf_vec3 origin, surf_vec3 normal, surf_vec3 travel, uint32_t seed);
/* Adds the parts of splat->stain, which travels along x. */
void surf_film_shape_splat(film *f, film_splat *splat);
/* How deep the body of a stain lands at a point of its frame, against its usual depth. */
float surf_film_body_depth(const film_splat *splat, surf_vec3 local, float inset);
/* Makes a mask's one part, for texels that step by `across` and `down` on the surface. Leaves no
 * part for a black mask. */
surf_status surf_film_shape_mask(film *f, const surf_image *mask, surf_vec3 across, surf_vec3 down,
                                 film_splat *splat, surf_error *err);
/* Outlines the parts, pours their liquid and starts the leak, if there is one. */
void surf_film_land(film *f, const film_splat *splat);

bool surf_film_holds_uv(const surf_wet *canvas, float u, float v, float reach);
surf_status surf_film_paint(surf_wet *canvas, const surf_wet_spot *spot, const surf_stain *stain,
                            surf_error *err);
surf_status surf_film_stamp(surf_wet *canvas, const surf_image *mask, int32_t left, int32_t top,
                            surf_error *err);

#endif
