/* The outline of the liquid: a union of shapes, each of which gives its own signed distance. The
 * grid holds only depths, so rims, spines and drops are as crisp as any picture can show. Lengths
 * are in cells, and an inset is positive inside. */
#ifndef SURF_OPS_WETSIM_FILM_SHAPE_H
#define SURF_OPS_WETSIM_FILM_SHAPE_H

#include "ops/wetsim/film/grid.h"

#define FILM_FAR (-1e6F) /* the inset where there is no shape */

/* The plane of a stain, which is wrapped onto the surface about its origin. */
typedef struct film_frame {
    surf_vec3 origin, x, y, normal;
} film_frame;

/* The rim of a stain's body in one direction. */
typedef struct film_spoke {
    float reach; /* against the ellipse's */
    float slant; /* the cosine between the spoke and the rim's normal */
} film_spoke;

typedef struct film_body {
    surf_vec2 centre, radii;
    uint32_t count; /* of spokes; the first two are repeated after the last */
    film_spoke *spokes;
} film_body;

/* A mask, centred on its frame. */
typedef struct film_stencil {
    uint32_t width, height;
    surf_vec2 per_cell[2]; /* texels across, and down, for a step along x and y */
    float texel_size;
    float *insets; /* in texels */
    uint8_t *levels;
} film_stencil;

/* A body, a stencil, or else a stroke from one disc to another. */
typedef struct film_shape {
    const film_frame *frame; /* NULL for a stroke that lies in the grid's own space */
    const film_body *body;
    const film_stencil *stencil;
    surf_vec3 from, to;
    float from_radius, to_radius;
    uint32_t group; /* shapes of different groups meet in a fillet */
    uint32_t born;
    film_point gravity; /* at that time, so that its grain stays put when a model turns */
    float fineness;     /* toward 1 for a small stain, whose fillets are smaller and rim smoother */
} film_shape;

/* A cell's list of the shapes that come near it. */
typedef struct film_outline {
    const film_shape *shape;
    const struct film_outline *next;
} film_outline;

/* A point of the surface, and where it last fell in a frame. */
typedef struct film_probe {
    surf_vec3 position, normal;
    const film_frame *frame;
    surf_vec3 local;
    float shadow; /* the most that an inset can be, on ground that faces away */
} film_probe;

/* How broad it is, at its broadest. */
static inline float film_shape_radius(const film_shape *shape) {
    if (shape->stencil) return -FILM_FAR;
    if (shape->body) return SURF_MIN(shape->body->radii.x, shape->body->radii.y);
    return SURF_MAX(shape->from_radius, shape->to_radius);
}

static inline film_probe film_probe_cell(const film_cell *cell) {
    film_point facing = {cell->facing[0], cell->facing[1], cell->facing[2]};
    return (film_probe){.position = film_to_cells(cell->centre), .normal = film_to_cells(facing)};
}

/* Where a point falls in a frame. It keeps its distance from the origin, so that a stain stays
 * round on a curved surface. */
surf_vec3 surf_film_project(const film_frame *frame, surf_vec3 position);
float surf_film_inset(const film_grid *grid, const film_shape *shape, film_probe *probe);
/* The direction of a body's spoke. */
surf_vec2 surf_film_spoke_direction(uint32_t spoke, uint32_t count);
/* A stencil's grey level, 0..1, at a point of its frame. */
float surf_film_stencil_level(const film_stencil *stencil, surf_vec3 local);

#endif
