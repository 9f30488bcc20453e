/* Light from pictures of the surroundings. What is far brighter than a picture's mean, such as a
 * sun, becomes a list of highlights, at which shadow rays are aimed. The rest is the base, which
 * the rays that gather bounced light see when they get out. */
#ifndef SURF_OPS_LIGHTBAKE_TRACED_ENVIRONMENT_H
#define SURF_OPS_LIGHTBAKE_TRACED_ENVIRONMENT_H

#include "base/memory.h"
#include "base/vec.h"

#define SURF_HIGHLIGHTS 4096
#define SURF_CUBE_SIDE 64
#define SURF_CUBE_TEXELS (6 * SURF_CUBE_SIDE * SURF_CUBE_SIDE)

typedef struct surf_highlight {
    surf_vec3 direction; /* towards it */
    surf_vec3 light;     /* on a surface that faces it, if every highlight were this one */
} surf_highlight;

typedef struct surf_environment {
    surf_vec3 base[SURF_CUBE_TEXELS]; /* radiance, on a cube in the model's space */
    /* Equally bright. Neighbours in the list mostly lie close together in the sky. */
    surf_highlight highlights[SURF_HIGHLIGHTS];
    float highlight_share; /* of all the light; at 0 there are none */
    float base_mean;       /* the base's brightness over the sphere */
} surf_environment;

/* The sum of those of the lights that are environments; NULL if none is. */
surf_status surf_environment_create(const surf_light *lights, size_t count, surf_arena *arena,
                                    surf_environment **out, surf_error *err);
/* One such light's radiance in a direction, at its picture's full detail. */
surf_vec3 surf_environment_seen(const surf_light *light, surf_vec3 direction);

static inline size_t surf_cube_texel(surf_vec3 d) {
    float x = fabsf(d.x), y = fabsf(d.y), z = fabsf(d.z);
    int axis = x >= y && x >= z ? 0 : y >= z ? 1 : 2;
    float ahead = surf_axis(d, axis), scale = 0.5F / fabsf(ahead);
    float across = surf_saturate((axis == 0 ? d.y : d.x) * scale + 0.5F);
    float down = surf_saturate((axis == 2 ? d.y : d.z) * scale + 0.5F);
    size_t row = (size_t)(2 * axis + (ahead < 0)) * SURF_CUBE_SIDE +
                 (size_t)(down * (SURF_CUBE_SIDE - 0.001F));
    return row * SURF_CUBE_SIDE + (size_t)(across * (SURF_CUBE_SIDE - 0.001F));
}

static inline surf_vec3 surf_environment_base(const surf_environment *sky, surf_vec3 direction) {
    return sky->base[surf_cube_texel(direction)];
}

#endif
