/* A patch of cells, numbered so that a solver's values are plain arrays. It knows only neighbours
 * and positions, so a solver works alike on a picture, on one that wraps, and on a model. */
#ifndef SURF_OPS_WETSIM_PHOTO_REGION_H
#define SURF_OPS_WETSIM_PHOTO_REGION_H

#include "ops/wetsim/photo/chance.h"
#include "ops/wetsim/photo/photo.h"

#define PHOTO_UNREACHED 1e30F

/* Starts as {grid}, and ends with surf_region_free. A failure sets the grid's status. */
typedef struct photo_region {
    film_grid *grid;
    film_cells cells;
    surf_arena arena;
    /* Once it is closed. */
    uint32_t count;
    int sides;
    surf_vec3 *at;
    uint32_t (*next)[FILM_SIDES]; /* the cell itself where it has no neighbour */
    float *spare;
} photo_region;

static inline bool photo_region_holds(const photo_region *r, const film_cell *cell) {
    return cell && cell->site < r->cells.count && r->cells.items[cell->site] == cell;
}

/* Does nothing for a cell that it holds. */
void surf_region_add(photo_region *r, film_cell *cell);
/* Adds the cells within `radius` of one, that are joined to it through such cells. */
void surf_region_add_disc(photo_region *r, film_cell *middle, float radius);
/* Adds the cells within so many steps of those that it holds. */
void surf_region_grow(photo_region *r, int steps);
/* False on failure, or if it is empty. */
bool surf_region_close(photo_region *r);
void surf_region_free(photo_region *r);

/* Zeros that last as long as the region: `each` for each cell. NULL on failure. */
float *surf_region_floats(photo_region *r, size_t each);
/* Averages each value with its neighbours', which blurs by about 0.6 sqrt(passes). */
void surf_region_smooth(photo_region *r, float *values, int passes);
/* A Gaussian blur, whose cost does not grow with its deviation. */
void surf_region_blur(photo_region *r, float *values, float deviation);
/* Raises each value to the greatest within so many steps, or for `sign` -1 lowers it likewise. */
void surf_region_dilate(photo_region *r, float *values, int steps, float sign);
/* The length of the gradient. */
float surf_region_steepness(const photo_region *r, const float *values, uint32_t cell);

/* ---- front.c ---- */

typedef struct photo_front {
    const float *slowness;
    surf_vec3 warp; /* of cloth; its length is the weave's strength */
    float limit;    /* the cost of all that lies further */
} photo_front;

/* Lowers each cost to that of the cheapest way from a cell that starts with one. */
void surf_region_march(photo_region *r, const photo_front *front, float *cost);
/* Raises each head to the least at which liquid from `source` can reach the cell, if each step
 * costs `rise` at least. */
void surf_region_flood(photo_region *r, uint32_t source, float rise, float *head);

/* ---- field.c ---- */

/* Makes the field anew, from `columns` arrays of the region, on the cells where `rank` is at most
 * `highest` and a few beyond. `rank` is spoilt; NULL takes every cell. */
void surf_field_make(photo_field *field, photo_region *r, const float *const *arrays,
                     size_t columns, float *rank, float highest);
/* Also takes it off its cells. */
void surf_field_free(photo_field *field);

static inline const float *photo_field_values(const photo_field *field, size_t cell) {
    return field->values + cell * field->width;
}

static inline float photo_cell_area(const film_cell *cell) {
    return (float)cell->area / FILM_ONE;
}

static inline surf_vec3 photo_offset(const film_grid *grid, surf_vec3 from, surf_vec3 to) {
    surf_vec3 way = surf_sub(to, from);
    if (!grid->wrap) return way;
    float width = (float)grid->span[0], height = (float)grid->span[1];
    way.x -= width * floorf(way.x / width + 0.5F);
    way.y -= height * floorf(way.y / height + 0.5F);
    return way;
}

/* The weights of a quadratic B-spline for the knots before, at and after a point, which lies `t` of
 * the way through the middle one's span. */
static inline void photo_spline(float t, float weights[3]) {
    weights[0] = (1 - t) * (1 - t) / 2;
    weights[1] = 0.5F + t * (1 - t);
    weights[2] = t * t / 2;
}

#endif
