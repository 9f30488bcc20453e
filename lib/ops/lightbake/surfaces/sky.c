#include "ops/lightbake/surfaces/sky.h"

/* The dome is this many layers in radius, and a third as high. */
#define DOME_RADIUS (378.0F / 128)

const surf_level_texture *surf_level_sky_texture(const surf_level *level) {
    for (size_t i = 0; i < level->face_count && level->format != SURF_BSP30; i++) {
        const surf_level_texture *texture = surf_level_face_texture(level, &level->faces[i]);
        if (texture->kind == SURF_TEXTURE_SKY && !texture->palette && texture->width >= 2)
            return texture;
    }
    return NULL;
}

static surf_vec3 texel_at(const surf_sky *sky, int32_t x, int32_t y) {
    const surf_level_texture *texture = sky->texture;
    int32_t half = (int32_t)texture->width / 2;
    size_t row = (size_t)surf_wrap(y, (int32_t)texture->height);
    const uint8_t *index = texture->mips[0] + row * texture->width + surf_wrap(x, half);
    const uint8_t *rgb = sky->palette->rgba[index[0] ? index[0] : index[half]];
    return surf_scale((surf_vec3){rgb[0], rgb[1], rgb[2]}, 1.0F / 255);
}

surf_vec3 surf_sky_color(const void *sky, surf_vec3 direction) {
    const surf_level_texture *texture = ((const surf_sky *)sky)->texture;
    uint32_t half = texture->width / 2;
    direction.y *= 3;
    surf_vec3 on_dome = surf_scale(surf_unit(direction), DOME_RADIUS);
    float x = on_dome.x * (float)half - 0.5F, y = -on_dome.z * (float)texture->height - 0.5F;
    int32_t left = surf_floor_to_int(x), top = surf_floor_to_int(y);
    float across[2] = {(float)left + 1 - x, x - (float)left};
    float down[2] = {(float)top + 1 - y, y - (float)top};
    surf_vec3 sum = {0, 0, 0};
    for (int i = 0; i < 4; i++)
        sum =
            surf_along(sum, texel_at(sky, left + i % 2, top + i / 2), across[i % 2] * down[i / 2]);
    return sum;
}
