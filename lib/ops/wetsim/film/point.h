/* The film's integer geometry. */
#ifndef SURF_OPS_WETSIM_FILM_POINT_H
#define SURF_OPS_WETSIM_FILM_POINT_H

#include "base/vec.h"

/* A cell's side, the length of a unit vector, and a whole share. */
#define FILM_ONE 1024

typedef struct film_point {
    int32_t x, y, z;
} film_point;

static inline film_point film_sub(film_point a, film_point b) {
    return (film_point){a.x - b.x, a.y - b.y, a.z - b.z};
}

/* from + direction * share / FILM_ONE */
static inline film_point film_along(film_point from, film_point direction, int64_t share) {
    return (film_point){from.x + (int32_t)(direction.x * share / FILM_ONE),
                        from.y + (int32_t)(direction.y * share / FILM_ONE),
                        from.z + (int32_t)(direction.z * share / FILM_ONE)};
}

static inline int64_t film_dot(film_point a, film_point b) {
    return (int64_t)a.x * b.x + (int64_t)a.y * b.y + (int64_t)a.z * b.z;
}

/* Of unit vectors. */
static inline film_point film_cross(film_point a, film_point b) {
    return (film_point){(a.y * b.z - a.z * b.y) / FILM_ONE, (a.z * b.x - a.x * b.z) / FILM_ONE,
                        (a.x * b.y - a.y * b.x) / FILM_ONE};
}

static inline int32_t film_length(film_point v) {
    return (int32_t)sqrt((double)film_dot(v, v));
}

/* Zero stays zero. */
static inline film_point film_unit(film_point v) {
    int32_t length = film_length(v);
    return length ? film_along((film_point){0}, v, FILM_ONE * FILM_ONE / length) : v;
}

/* The part of `v` that lies in the plane with this unit normal. */
static inline film_point film_flatten(film_point v, film_point normal) {
    return film_along(v, normal, -film_dot(v, normal) / FILM_ONE);
}

/* To and from floats that count whole cells. */
static inline surf_vec3 film_to_cells(film_point p) {
    return surf_scale((surf_vec3){(float)p.x, (float)p.y, (float)p.z}, 1.0F / FILM_ONE);
}

static inline film_point film_from_cells(surf_vec3 v) {
    return (film_point){surf_floor_to_int(v.x * FILM_ONE + 0.5F),
                        surf_floor_to_int(v.y * FILM_ONE + 0.5F),
                        surf_floor_to_int(v.z * FILM_ONE + 0.5F)};
}

#endif
