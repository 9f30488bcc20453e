/* The grid's liquid as smooth fields, which reach a little past the outline so that shading can
 * read them anywhere within it. */
#ifndef SURF_OPS_WETSIM_FILM_VIEW_H
#define SURF_OPS_WETSIM_FILM_VIEW_H

#include "ops/wetsim/film/film.h"

/* Depths are in cells. Fresh liquid may lie over older crust, which is `buried`. */
enum {
    FILM_WEIGHT, /* stored fields are multiplied by the weight before them */
    FILM_WET,
    FILM_DRIED,
    FILM_SOAKED,
    FILM_AGE,
    FILM_BURIED_WEIGHT,
    FILM_BURIED,
    FILM_BURIED_SOAKED,
    FILM_GROUND_WEIGHT,
    FILM_GROUND,
    FILM_THIRST, /* how much the ground can soak up, 0..1 */
    FILM_FIELDS
};

typedef struct film_fields {
    float of[FILM_FIELDS + 1]; /* a whole number of vectors */
} film_fields;

typedef struct film_view {
    const film *film;
    film_fields *fields; /* for each outlined cell */
    uint64_t *burials;   /* the latest at or near it */
    /* A coarse map of where outlined cells are: a bit for each block of 2^shift cells a side. */
    uint64_t *blocks;
    int shift;
} film_view;

surf_status surf_film_view_make(const film *f, film_view *view, surf_error *err);
void surf_film_view_free(film_view *view);

/* False only if no liquid comes within `reach` of a point, along any axis. */
bool surf_film_is_near(const film_view *view, surf_vec3 position, surf_vec3 reach);

/* One thread's place in a view, which makes nearby points cheap. Starts as {view, {grid}}. */
typedef struct film_reader {
    const film_view *view;
    film_finder finder;
    const film_cell *cell;
    const film_fields *around[27];
} film_reader;

/* The fields at a point in or beside `cell`, each divided by its weight. */
film_fields surf_film_read_fields(film_reader *reader, const film_cell *cell, surf_vec3 position);

#endif
