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
    float still;  /* the share of the ground's slope that a level surface replaces */
    float flood;  /* the depth, beside `height`, that fills the ground up to that surface */
} film_coat;

#define FILM_BARE ((film_coat){.light.through = {1, 1, 1}})

typedef struct film_sample {
    film_probe probe;
    surf_vec2 uv;
    float spacing; /* between samples */
    /* For the photo look. */
    surf_vec2 uv_per_cell;
    float porosity;
} film_sample;

#define FILM_BROAD 2.6F /* a radius from which a shape feeds a full halo */

/* What the layers of liquid at a point share. */
typedef struct film_place {
    const film *film;
    const surf_liquid *liquid;
    surf_vec3 position, normal;
    float spacing;
    float swell, blotch, clot, grit; /* noise in -1..1, from coarse to fine */
    float hollow;                    /* how far the ground lies below its mean level */
    float thirst;
    float cling;  /* the liquid's usual clinging depth */
    float plates; /* the size of cracked crust's, against the usual */
} film_place;

/* Liquid within one outline. */
typedef struct film_layer {
    float inset;
    float out;     /* the distance outside, which counts for more from a small drop */
    float breadth; /* the radius of its broadest shape here, up to FILM_BROAD */
    float wet, dried, soaked, age;
    film_point gravity;
    uint32_t born;
} film_layer;

/* Fresh liquid may lie over older crust. */
typedef struct film_layers {
    film_place place;
    film_layer fresh, buried;
    bool has_fresh, has_buried;
} film_layers;

/* On level ground that soaks up nothing. */
film_place surf_film_place(const film *f, const film_sample *sample);
/* The grid's liquid at a point, which lies in an outlined cell. False if there is none. */
bool surf_film_layers(film_reader *reader, const film_cell *cell, film_sample *sample,
                      film_layers *out);
film_coat surf_film_layer_coat(const film_place *p, const film_layer *l);
film_coat surf_film_stack(const film_coat *under, const film_coat *over);

/* False if the point, which lies in `cell`, is bare. */
bool surf_film_coat(film_reader *reader, const film_cell *cell, film_sample *sample,
                    film_coat *coat);

#endif
