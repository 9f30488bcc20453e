/* Cracks and bubbles come from scattered points, one in each cube of a lattice: cracks run between
 * them, as they do in drying mud, and bubbles sit on them. */
#include "ops/wetsim/film/patterns.h"

#include "base/hash.h"

#define SAG_LENGTH 29.0F /* from one hem to the next */

/* From `at` to the point of one cube of the scatter. */
static surf_vec3 way_to_point(uint32_t seed, const int32_t cube[3], const int32_t periods[2],
                              surf_vec3 at) {
    int32_t x = periods[0] ? surf_wrap(cube[0], periods[0]) : cube[0];
    int32_t y = periods[1] ? surf_wrap(cube[1], periods[1]) : cube[1];
    uint32_t hash = surf_hash3(seed, (uint32_t)x, (uint32_t)y, (uint32_t)cube[2]);
    return (surf_vec3){(float)cube[0] + (float)(hash & 1023) / 1024 - at.x,
                       (float)cube[1] + (float)(hash >> 10 & 1023) / 1024 - at.y,
                       (float)cube[2] + (float)(hash >> 20 & 1023) / 1024 - at.z};
}

/* A position in cubes of about `size`, a whole number of which fits a grid that wraps. */
static surf_vec3 in_cubes(const film_grid *grid, surf_vec3 at, float size, int32_t periods[2]) {
    surf_vec3 scale = {1 / size, 1 / size, 1 / size};
    if (grid->wrap) {
        for (int axis = 0; axis < 2; axis++)
            periods[axis] = (int32_t)((float)grid->span[axis] / size);
        scale.x = (float)periods[0] / (float)grid->span[0];
        scale.y = (float)periods[1] / (float)grid->span[1];
    }
    return surf_mul(at, scale);
}

float surf_film_bubble(const film_grid *grid, uint32_t seed, surf_vec3 at, float size,
                       float chance) {
    int32_t periods[2] = {0};
    at = in_cubes(grid, at, size, periods);
    surf_vec3 corner = {floorf(at.x), floorf(at.y), floorf(at.z)};
    uint32_t hash =
        surf_hash3(seed, (uint32_t)surf_floor_to_int(at.x), (uint32_t)surf_floor_to_int(at.y),
                   (uint32_t)surf_floor_to_int(at.z));
    float luck = surf_hash_unit(surf_mix(hash)) / (chance + 1e-9F);
    if (luck >= 1) return 9;
    /* It keeps within its cube, so no other needs a look. */
    float radius = 0.06F + 0.17F * luck * luck * luck, room = 1 - 4 * radius;
    surf_vec3 centre = {(float)(hash & 1023), (float)(hash >> 10 & 1023),
                        (float)(hash >> 20 & 1023)};
    surf_vec3 way = surf_sub(surf_along(corner, centre, room / 1024), at);
    way = surf_add(way, (surf_vec3){2 * radius, 2 * radius, 2 * radius});
    if (!grid->model) way.z = 0;
    return surf_length(way) / radius;
}

float surf_film_crack_distance(const film_grid *grid, uint32_t seed, surf_vec3 at, float size) {
    int32_t periods[2] = {0};
    at = in_cubes(grid, at, size, periods);
    int32_t home[3] = {surf_floor_to_int(at.x), surf_floor_to_int(at.y), surf_floor_to_int(at.z)};
    surf_vec3 nearest = {9, 0, 0}, second = {9, 0, 0};
    for (int32_t i = grid->model ? 0 : 9; i < (grid->model ? 27 : 18); i++) {
        int32_t cube[3] = {home[0] + i % 3 - 1, home[1] + i / 3 % 3 - 1, home[2] + i / 9 - 1};
        surf_vec3 way = way_to_point(seed, cube, periods, at);
        if (!grid->model) way.z = 0;
        if (surf_dot(way, way) >= surf_dot(second, second)) continue;
        bool first = surf_dot(way, way) < surf_dot(nearest, nearest);
        second = first ? nearest : way;
        nearest = first ? way : nearest;
    }
    float apart = surf_length(surf_sub(second, nearest)) + 1e-6F;
    return (surf_dot(second, second) - surf_dot(nearest, nearest)) / (2 * apart) * size;
}

float surf_film_sag(const film_grid *grid, uint32_t seed, surf_vec3 at, film_point down) {
    surf_vec3 pitch = surf_scale(film_to_cells(down), 1 / SAG_LENGTH);
    if (grid->wrap) {
        pitch.x = roundf(pitch.x * (float)grid->span[0]) / (float)grid->span[0];
        pitch.y = roundf(pitch.y * (float)grid->span[1]) / (float)grid->span[1];
    }
    film_point point = film_from_cells(at);
    float swag = (float)surf_film_streaks(grid, seed, point, down, 17 * FILM_ONE) / FILM_ONE;
    float drift = (float)surf_film_noise(grid, seed + 1, point, 19 * FILM_ONE) / FILM_ONE;
    float patch = (float)surf_film_noise(grid, seed + 2, point, 14 * FILM_ONE) / FILM_ONE;
    float phase = surf_dot(at, pitch) - 0.75F * sqrtf(swag * swag + 0.01F) + 0.42F * drift;
    phase -= floorf(phase);
    float curtain = phase * phase * surf_smoothstep(1, 0.87F, phase);
    return (2.6F * curtain - 0.65F) * surf_smoothstep(-0.35F, 0.6F, patch);
}
