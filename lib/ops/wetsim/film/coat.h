/* How the liquid looks at one point of the surface, whatever the ground under it. */
#ifndef SURF_OPS_WETSIM_FILM_COAT_H
#define SURF_OPS_WETSIM_FILM_COAT_H

#include "ops/wetsim/film/optics.h"
#include "ops/wetsim/film/view.h"

/* Every field may be averaged. Lengths are in cells. */
typedef struct film_coat {
    film_light light;
    float cover;
    float damp;      /* how much the ground's own colour deepens */
    float veil;      /* the share of the ground's roughness that the liquid's replaces */
    float roughness; /* times `veil` */
    float level;     /* the share of the ground's fine relief that is filled in */
    float height;
    float amount; /* the depth of the liquid, and of what has dried */
    float age;    /* times `cover` */
} film_coat;

#define FILM_BARE ((film_coat){.light.through = {1, 1, 1}})

typedef struct film_sample {
    film_probe probe;
    surf_vec2 uv;
    float spacing; /* between samples */
} film_sample;

/* False if the point, which lies in `cell`, is bare. */
bool surf_film_coat(film_reader *reader, const film_cell *cell, film_sample *sample,
                    film_coat *coat);

#endif
