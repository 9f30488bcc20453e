/* The light integrator that maps and models share: direct light from lamps, and light gathered
 * over a hemisphere. A front end supplies the points, the lamps and what a ray sees. Every call is
 * a pure function of its arguments, so any thread may make it. */
#ifndef SURF_OPS_LIGHTBAKE_TRACED_INTEGRATOR_H
#define SURF_OPS_LIGHTBAKE_TRACED_INTEGRATOR_H

#include "geom/ray/sampling.h"

typedef struct surf_tracer {
    const surf_context *ctx;
    const surf_bvh *bvh;
    const surf_ray_filter *filter; /* may be NULL */
    /* On a map, sunlight enters by sky faces: which triangles those are, and a tree of them alone.
     * Without them it comes wherever rays miss. */
    const bool *is_sky;
    const surf_bvh *sky;
    uint32_t soft_rays; /* shadow rays for a lamp that has a size */
    /* On a model with glass, which `filter` lets rays through: sets shares[i] to what passes along
     * each ray whose bit is set. */
    void (*transmit)(const void *user, const surf_bundle *bundle, uint64_t rays, surf_vec3 *shares);
    const void *transmit_user;
} surf_tracer;

typedef enum surf_lamp_shape { SURF_LAMP_POINT, SURF_LAMP_SUN, SURF_LAMP_PANEL } surf_lamp_shape;

/* With x the distance times the lamp's `fade`. The first six are Quake's `delay` 0 to 5. */
typedef enum surf_falloff {
    SURF_FALLOFF_LINEAR,         /* 1 - x, down to 0 */
    SURF_FALLOFF_INVERSE,        /* 1 / x */
    SURF_FALLOFF_INVERSE_SQUARE, /* 1 / x^2 */
    SURF_FALLOFF_NONE,
    SURF_FALLOFF_MINIMUM,     /* none, and the front end raises light to it instead of adding it */
    SURF_FALLOFF_SOFT_SQUARE, /* 1 / (x + 1)^2 */
    SURF_FALLOFF_WINDOWED     /* glTF's: (1 - x^4) / distance^2, down to 0 */
} surf_falloff;

typedef struct surf_lamp {
    surf_lamp_shape shape;
    surf_vec3 position;
    surf_vec3 direction; /* unit; the way the light travels */
    surf_vec3 color;
    float power; /* negative darkens */
    float wrap; /* the share that reaches a facing surface whatever its angle; 0 is Lambert's law */

    surf_falloff falloff;
    float fade, nearest; /* a distance below `nearest` counts as that */
    bool has_cone, eased_cone;
    float cos_outer, cos_inner;

    float radius;       /* of a point's ball, or of a sun's disc in radians: it softens shadows */
    surf_vec3 sides[2]; /* from a panel's middle to its edges */
    /* On a map, a sun may be this many weaker ones, which lie these ways from a surface. */
    const surf_vec3 *suns;
    uint32_t sun_count;

    uint32_t style; /* these two are the map front end's */
    bool dirty;
} surf_lamp;

#define SURF_BATCH SURF_BUNDLE_RAYS

/* Points that receive light, already lifted off their surfaces. Near neighbours trace fastest.
 * Items from `count` on are read, and so must be set, but do not matter. */
typedef struct surf_receivers {
    uint32_t count;
    bool compact;   /* the points all lie in one small patch */
    bool two_sided; /* point lamps and suns light them from behind too */
    bool curved;    /* the normals are blended ones, so a sun's wrapped light has no horizon */
    float x[SURF_BATCH], y[SURF_BATCH], z[SURF_BATCH];
    float nx[SURF_BATCH], ny[SURF_BATCH], nz[SURF_BATCH];
    surf_vec2 shift[SURF_BATCH]; /* of the rays to a lamp that has a size */
} surf_receivers;

/* Returns the point's place in the batch. */
static inline uint32_t surf_receivers_add(surf_receivers *batch, surf_vec3 point,
                                          surf_vec3 normal) {
    uint32_t i = batch->count++;
    batch->x[i] = point.x;
    batch->y[i] = point.y;
    batch->z[i] = point.z;
    batch->nx[i] = normal.x;
    batch->ny[i] = normal.y;
    batch->nz[i] = normal.z;
    return i;
}

static inline surf_vec3 surf_receiver_point(const surf_receivers *batch, uint32_t i) {
    return (surf_vec3){batch->x[i], batch->y[i], batch->z[i]};
}

static inline surf_vec3 surf_receiver_normal(const surf_receivers *batch, uint32_t i) {
    return (surf_vec3){batch->nx[i], batch->ny[i], batch->nz[i]};
}

/* What a lamp gives each point, to be multiplied by its colour. */
typedef struct surf_shine {
    float amount[SURF_BATCH];
    /* How far either half of the rays alone would be from that; only of a lamp that has a size. */
    float error[SURF_BATCH];
    /* A further factor, from glass; set where `amount` is not 0, if the tracer has `transmit`. */
    surf_vec3 tint[SURF_BATCH];
} surf_shine;

static inline bool surf_lamp_is_soft(const surf_lamp *lamp) {
    return lamp->radius > 0 || lamp->shape == SURF_LAMP_PANEL;
}

/* False, with *out unset, if the lamp reaches none of the points. */
bool surf_lamp_shine(const surf_tracer *tracer, const surf_lamp *lamp, const surf_receivers *batch,
                     surf_shine *out);
/* Whether anything lies between two points. */
bool surf_tracer_parts(const surf_tracer *tracer, surf_vec3 from, surf_vec3 to);

/* Light that was found by sampling, and the variance of its brightness. */
typedef struct surf_estimate {
    surf_vec3 light;
    float variance;
} surf_estimate;

static inline float surf_brightness(surf_vec3 light) {
    return (light.x + light.y + light.z) * (1.0F / 3);
}

/* From the sums over the even and the odd ones of `count` samples. */
surf_estimate surf_estimate_from_halves(const surf_vec3 halves[2], uint32_t count);

/* Fills `seen` with the radiance that comes back along each ray. */
typedef void surf_radiance(const void *user, const surf_hemisphere *rays, const surf_bundle *bundle,
                           const surf_hit *hits, surf_vec3 *seen);
/* The mean radiance over the rays, which is irradiance / pi. */
surf_estimate surf_gather(const surf_tracer *tracer, const surf_hemisphere *rays,
                          surf_radiance *radiance, const void *user);

/* Dirt darkens corners by how soon rays from them are stopped. */
typedef struct surf_dirt {
    float depth, scale, gain;
} surf_dirt;

/* Adds to sums[i % 2] the share of its reach that ray i falls short by. Sky stops nothing. */
void surf_dirt_probe(const surf_tracer *tracer, const surf_bundle *bundle, float sums[2]);
/* What light is multiplied by, given the mean of those shares. */
float surf_dirt_factor(const surf_dirt *dirt, float enclosure);

/* The unshadowed amounts of a point lamp, and the rays from it. Bit i is set where one is not 0. */
SURF_DECLARE_KERNEL(uint64_t, surf_lamp_reach, const surf_lamp *lamp, const surf_receivers *batch,
                    float *amount, surf_bundle *rays);
/* The same for a sun that lies `to_sun`. */
SURF_DECLARE_KERNEL(uint64_t, surf_sun_reach, const surf_lamp *lamp, surf_vec3 to_sun,
                    const surf_receivers *batch, float *amount);
/* Adds the amounts whose bits are set. */
SURF_DECLARE_KERNEL(void, surf_sun_add, float *sums, const float *amount, uint64_t open);
/* Adds amount * factor * color to three planes of SURF_BATCH sums. */
SURF_DECLARE_KERNEL(void, surf_lamp_add, float (*sums)[SURF_BATCH], const float *amount,
                    const float *factor, surf_vec3 color, uint32_t count);

#endif
