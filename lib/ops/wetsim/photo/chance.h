/* The photo look's random numbers and noise. Each number is a hash of a thing's `id` and of `which`
 * of its traits is meant. Noise has a mean of 0 and a deviation of about 1. */
#ifndef SURF_OPS_WETSIM_PHOTO_CHANCE_H
#define SURF_OPS_WETSIM_PHOTO_CHANCE_H

#include "ops/wetsim/film/grid.h"

static inline uint32_t photo_id(uint32_t id, uint32_t which) {
    return surf_mix(id + (which + 1) * 0x9e3779b9U);
}

static inline float photo_between(uint32_t id, uint32_t which, float low, float high) {
    return surf_lerp(low, high, surf_hash_unit(photo_id(id, which)));
}

static inline float photo_roll(uint32_t id, uint32_t which) {
    return surf_hash_unit(photo_id(id, which));
}

/* Nearly normal, and within 3 of 0. */
static inline float photo_normal(uint32_t id, uint32_t which) {
    uint32_t bits = photo_id(id, which);
    return (float)((bits & 1023) + (bits >> 10 & 1023) + (bits >> 20 & 1023)) / 511.5F - 3;
}

/* Within 7% of e^x from -4 to 4, and 0 far below that. */
static inline float photo_exp(float x) {
    float y = 1 + SURF_CLAMP(x, -100.0F, 20.0F) / 128;
    for (int i = 0; i < 7; i++) y *= y;
    return y < 1e-20F ? 0 : y;
}

/* Its median is 1. */
static inline float photo_log_normal(uint32_t id, uint32_t which, float deviation) {
    return photo_exp(photo_normal(id, which) * deviation);
}

/* The sum of `order` exponential numbers, each of mean 1. */
static inline float photo_gamma(uint32_t id, uint32_t which, uint32_t order) {
    double product = 1;
    for (uint32_t i = 0; i < order; i++) product *= 1 - photo_roll(photo_id(id, which), i);
    return (float)-surf_log(product);
}

/* In a plane, with a lump to each unit. Each octave is half the size of the last. */
float surf_photo_plane_noise(uint32_t seed, float x, float y, int octaves, float gain);
/* On the grid's surface, with which it tiles. */
float surf_photo_lumps(const film_grid *grid, uint32_t seed, surf_vec3 at, float size, int octaves,
                       float gain);
/* One octave of that, drawn out along a unit vector. */
float surf_photo_streaks(const film_grid *grid, uint32_t seed, surf_vec3 at, surf_vec3 along,
                         float width, float length);

#endif
