/* Small levels to relight, built from rectangles. They are freed when the test ends. */
#ifndef TESTS_SUPPORT_STAGE_H
#define TESTS_SUPPORT_STAGE_H

#include "ops/lightbake/traced/relight.h"
#include "support/support.h"

/* WALL is index 1 all over. FENCE is a hole wherever s, modulo 128, is 64 or more. */
enum { STAGE_WALL, STAGE_FENCE, STAGE_SKY, STAGE_WATER };

/* The world and one brush entity, *1, both empty. */
surf_level *stage_create(void);
/* A rectangle between two corners that agree in one coordinate, facing along that axis (`facing` 1)
 * or against it (-1). Its texture axes are the next two. Returns its number. */
uint32_t stage_face(surf_level *level, uint32_t model, uint32_t texture, int facing, surf_vec3 low,
                    surf_vec3 high);
/* Six faces that look outward (1) or inward (-1), in the order -X, +X, -Y, +Y, -Z, +Z. */
uint32_t stage_box(surf_level *level, uint32_t model, uint32_t texture, int facing, surf_vec3 low,
                   surf_vec3 high);
/* An outward box that is also the model's one solid. */
void stage_solid(surf_level *level, uint32_t model, surf_vec3 low, surf_vec3 high);
/* A new level whose face 0 is a floor at Z = 0, 512 units square round the origin. */
surf_level *stage_floor(void);

/* Entities, with ' for ". The first is worldspawn, and one with a `model` key owns model 1. */
void stage_entities(surf_level *level, const char *format, ...) SURF_PRINTF(2, 3);
surf_relight_params stage_params(void);
/* NULL params are the defaults. The palette's index 1 is white. */
surf_relit stage_light(surf_level *level, const surf_relight_params *params);
/* The luxel of a face at a texture position, in one style and channel; 0 if it has no such style.
 */
int stage_luxel(const surf_level *level, uint32_t face, uint32_t style, int s, int t, int channel);

static inline int floor_light(const surf_level *level, int x, int y) {
    return stage_luxel(level, 0, 0, x, y, 0);
}

#endif
