/* Suits the fields to a texel's size and to a surface. */
#include "ops/wear/photo/scene.h"

#include "base/maths.h"

/* The squares of each column sum to about 1. */
// clang-format off
static const photo_octave octaves[PHOTO_OCTAVES] = {
    /* size  broad  mid    tooth  ripple bend */
    {1400,   0.28F, 0,     0,     0,     0},
    {620,    0.48F, 0,     0,     0,     1.55F},
    {280,    0.56F, 0,     0,     0,     0.7F},
    {125,    0.48F, 0,     0,     0,     0},
    {56,     0.38F, 0,     0,     0,     0},
    {25,     0,     0.66F, 0,     0,     0},
    {11,     0,     0.56F, 0,     0.84F, 0},
    {5,      0,     0.42F, 0.4F,  0.44F, 0},
    {2.3F,   0,     0.26F, 0.66F, 0.21F, 0},
    {1.05F,  0,     0,     0.54F, 0.27F, 0},
    {0.48F,  0,     0,     0.34F, 0,     0},
};
// clang-format on

/* The texel, in millimetres, at which a texel's own hash has its full weight as grit. */
#define GRIT_MM 0.5F

void surf_photo_focus(photo_scene *scene, float texel) {
    scene->texel = texel;
    scene->per_texel = 1 / texel;
    scene->octave_count = 0;
    for (int k = 0; k < 2; k++) scene->per_extent[k] = 1 / scene->extent[k];
    float broad = 0, mid = 0, tooth = 0, white = 0;
    /* A small thing still gets several patches. */
    float room = 0.7F * sqrtf(scene->extent[0] * scene->extent[1]);
    for (size_t k = 0; k < PHOTO_OCTAVES; k++) {
        photo_octave o = octaves[k];
        o.size *= scene->spread;
        if (k < PHOTO_BROAD_OCTAVES) o.size = SURF_MIN(o.size, room);
        room /= 1.45F;
        float shown = k ? surf_saturate((o.size / texel - 1) / 0.6F) : 1;
        float within = SURF_MIN(texel / o.size, 1.0F);
        broad += o.broad * o.broad * within * within;
        mid += o.mid * o.mid * within * within;
        tooth += o.tooth * o.tooth * within * within;
        white += o.tooth * o.tooth * (1 - shown * shown) * SURF_MIN(o.size / texel, 1.0F);
        scene->octaves[k] = (photo_octave){
            o.size,          o.broad * shown,  o.mid * shown,
            o.tooth * shown, o.ripple * shown, o.bend * o.size / (octaves[k].size * scene->spread)};
        if (shown > 0) scene->octave_count = k + 1;
    }
    scene->broad_blur = sqrtf(broad);
    scene->mid_blur = sqrtf(mid);
    scene->tooth_blur = sqrtf(tooth);
    scene->tooth_white = sqrtf(white);
    scene->grit = sqrtf(sqrtf(SURF_MIN(GRIT_MM * scene->spread / texel, 1.0F)));
}

photo_pattern surf_photo_pattern(const surf_context *ctx, const photo_scene *scene, uint32_t seed,
                                 const photo_places *places, size_t count) {
    /* The same at every size of picture. */
    photo_scene plain = *scene;
    surf_photo_focus(&plain, sqrtf(scene->extent[0] * scene->extent[1]) / 8192);
    plain.octave_count = SURF_MIN(plain.octave_count, (size_t)PHOTO_BROAD_OCTAVES);
    plain.own = (photo_pattern){seed, {0}, {1, 1, 1, 1}};
    double sums[PHOTO_FIELDS] = {0}, squares[PHOTO_FIELDS] = {0};
    for (size_t span = 0; span < count; span++) {
        float values[PHOTO_FIELDS][PHOTO_SPAN];
        SURF_KERNEL(ctx, surf_photo_broad)(&plain, &places[span], values);
        for (size_t f = 0; f < PHOTO_FIELDS; f++) {
            for (size_t i = 0; i < PHOTO_SPAN; i++) {
                sums[f] += values[f][i];
                squares[f] += (double)values[f][i] * values[f][i];
            }
        }
    }
    photo_pattern pattern = {.seed = seed};
    double all = (double)(count * PHOTO_SPAN);
    for (size_t f = 0; f < PHOTO_FIELDS; f++) {
        double mean = sums[f] / all, variance = squares[f] / all - mean * mean;
        pattern.mean[f] = (float)mean;
        pattern.gain[f] = (float)(1 / sqrt(SURF_MAX(variance, 0.25)));
    }
    return pattern;
}
