/* How the photo look's bodies and the grid's runs look together, at one point. */
#ifndef SURF_OPS_WETSIM_PHOTO_SHADE_H
#define SURF_OPS_WETSIM_PHOTO_SHADE_H

#include "ops/wetsim/film/coat.h"
#include "ops/wetsim/photo/photo.h"

typedef struct photo_tap {
    const photo_entry *entries;
    float area, weight;
    uint8_t knot[3];
} photo_tap;

/* The cells around a point that have fields, and how much each counts there. */
typedef struct photo_lens {
    const film_cell *cell;
    int count;
    photo_tap near[27];
} photo_lens;

void surf_field_aim(photo_lens *lens, film_finder *finder, const film_cell *cell,
                    surf_vec3 position);
/* The lens's own cell has the field. */
void surf_field_read(const photo_lens *lens, const photo_field *field,
                     float values[PHOTO_MOST_VALUES]);

/* One thread's place in a view of either look. */
typedef struct photo_reader {
    film_reader film;
    film_finder rain_finder;
    photo_lens lens, rain_lens;
} photo_reader;

photo_reader surf_photo_reader(const film_view *view);
/* Of the ground at a texel, which on a model shows this triangle. */
float surf_photo_porosity(const photo *p, uint32_t triangle, uint32_t x, uint32_t y);
/* False if the point is bare. `cell` is the one that it lies in, or NULL. */
bool surf_photo_coat(photo_reader *reader, const film_cell *cell, film_sample *sample,
                     film_coat *coat);

/* ---- For the bodies ---- */

/* A point that is being shaded. */
typedef struct photo_point {
    const photo *photo;
    const film_grid *grid;
    film_sample *sample;
    surf_vec3 at;
    bool has_place, has_ground;
    film_place place;
    float ground;
} photo_point;

/* These are worked out at the first call. */
const film_place *surf_photo_place(photo_point *point);
/* The height map's level. */
float surf_photo_ground(photo_point *point);

/* A body's liquid, which landed this deep here and `usual` on average, as it has dried. */
film_layer surf_photo_layer(const photo *p, const photo_body *body, float inset, float depth,
                            float usual);
/* Ground that is this damp, 0..1, and has this depth of the liquid's colour in its pores. */
film_coat surf_photo_soaked(const photo_point *point, float damp, float dye, float cure);

/* Liquid that lies level. */
typedef struct photo_standing {
    film_layer layer;
    float rise;  /* of its surface above the ground's top */
    float flood; /* its depth below that */
    float still;
} photo_standing;

/* Each takes the values of the body's field, and is false if it leaves the point bare. */
bool surf_photo_shade_pool(photo_point *point, const photo_body *pool, const float *values,
                           photo_standing *out);
bool surf_photo_shade_wick(photo_point *point, const photo_body *wick, const float *values,
                           film_coat *out);
bool surf_photo_shade_leak(photo_point *point, const photo_body *leak, const float *values,
                           film_coat *out);
bool surf_photo_shade_rain(photo_point *point, photo_reader *reader, film_coat *out);

/* Noise along the threads of cloth, or the grain of plaster, by which a front that moves along
 * `way` runs ahead. Behind the front, where `directed` is 0, warp and weft show alike. */
float surf_photo_fibres(const photo_point *point, surf_vec3 way, float directed);

#endif
