/* Value noise, on a lattice that is turned afresh for each octave so that none shows. */
#include "ops/wetsim/photo/chance.h"

#include "base/noise.h"

#define TO_DEVIATIONS (2.33F / 32768)
#define LACUNARITY 2.03F /* not quite 2, so that no two octaves' lattices line up */
#define SOLID_GAIN 1.16F /* gives noise in three dimensions the deviation of that in two */

static int64_t fixed(float cells) {
    return (int64_t)(SURF_CLAMP(cells, -1e9F, 1e9F) * SURF_NOISE_CELL);
}

static float centred(uint16_t noise) {
    return (float)(noise - 32768) * TO_DEVIATIONS;
}

float surf_photo_plane_noise(uint32_t seed, float x, float y, int octaves, float gain) {
    float sum = 0, weight = 1, power = 0;
    for (int i = 0; i < octaves; i++) {
        float turned = 0.8F * x + 0.6F * y + 17.3F;
        y = 0.8F * y - 0.6F * x + 7.7F;
        sum += weight *
               centred(surf_noise2(photo_id(seed, (uint32_t)i), fixed(turned), fixed(y), 0, 0));
        power += weight * weight;
        weight *= gain;
        x = turned * LACUNARITY;
        y *= LACUNARITY;
    }
    return sum / sqrtf(power);
}

/* A whole number of lumps fits each way. */
static float tiling(const film_grid *grid, uint32_t seed, surf_vec3 at, float across, float down) {
    float width = (float)grid->span[0], height = (float)grid->span[1];
    float columns = SURF_MAX(roundf(width / across), 2.0F),
          rows = SURF_MAX(roundf(height / down), 2.0F);
    return centred(surf_noise2(seed, fixed(at.x * columns / width + photo_roll(seed, 0)),
                               fixed(at.y * rows / height + photo_roll(seed, 1)), (uint32_t)columns,
                               (uint32_t)rows));
}

static surf_vec3 turn(surf_vec3 v) {
    return (surf_vec3){0.36F * v.x + 0.48F * v.y - 0.8F * v.z, 0.6F * v.y - 0.8F * v.x,
                       0.48F * v.x + 0.64F * v.y + 0.6F * v.z};
}

float surf_photo_lumps(const film_grid *grid, uint32_t seed, surf_vec3 at, float size, int octaves,
                       float gain) {
    if (!grid->model && !grid->wrap)
        return surf_photo_plane_noise(seed, at.x / size, at.y / size, octaves, gain);
    float sum = 0, weight = 1, power = 0;
    for (int i = 0; i < octaves; i++) {
        uint32_t key = photo_id(seed, (uint32_t)i);
        if (grid->wrap) {
            sum += weight * tiling(grid, key, at, size, size);
        } else {
            at = turn(at);
            sum += weight * SOLID_GAIN *
                   centred(surf_noise3(key, fixed(at.x / size), fixed(at.y / size),
                                       fixed(at.z / size)));
        }
        power += weight * weight;
        weight *= gain;
        size /= LACUNARITY;
    }
    return sum / sqrtf(power);
}

float surf_photo_streaks(const film_grid *grid, uint32_t seed, surf_vec3 at, surf_vec3 along,
                         float width, float length) {
    if (grid->wrap) {
        bool level = fabsf(along.x) > fabsf(along.y);
        return tiling(grid, surf_mix(seed), at, level ? length : width, level ? width : length);
    }
    at = surf_along(at, along, surf_dot(at, along) * (width / length - 1));
    return surf_photo_lumps(grid, seed, at, width, 1, 1);
}
