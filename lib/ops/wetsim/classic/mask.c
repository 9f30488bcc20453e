#include "ops/wetsim/classic/mask.h"

#include "base/maths.h"
#include "base/parallel.h"
#include "ops/wetsim/stain.h"

typedef struct spine {
    double angle, reach, width;
    double satellite_along, satellite_across, satellite_radius;
} spine;

/* Lengths are shares of the mask's side; `along` is the way of travel. */
typedef struct outline {
    surf_image *mask;
    double cosine, sine, half_length, half_width;
    double widest_rim;
    uint32_t spine_count, satellite_count;
    spine spines[SURF_MAX_SPINES];
} outline;

static spine make_spine(const surf_stain *stain, uint32_t index, double roundness) {
    uint32_t key = stain->seed ^ index * 0x9E3779B9U;
    double count = stain->spines, place = count > 1 ? index / (count - 1) - 0.5 : 0;
    double jitter = (surf_stain_hash(key) - 0.5) * SURF_PI * roundness / count;
    return (spine){.angle = place * 2 * SURF_PI * roundness + jitter,
                   .reach = 0.18 + 0.42 * surf_stain_hash(key ^ 0xC2B2AE35U),
                   .width = 0.05 + 0.10 * surf_stain_hash(key ^ 0x27D4EB2FU)};
}

static void make_outline(const surf_stain *stain, outline *shape) {
    double roundness = SURF_CLAMP((double)stain->minor / stain->major, 0.02, 1), longest = 0;
    double x = stain->direction[0], y = stain->direction[1], length = sqrt(x * x + y * y);
    shape->cosine = length > 0 ? x / length : 1;
    shape->sine = length > 0 ? y / length : 0;
    shape->spine_count = stain->spines;
    shape->satellite_count = SURF_MIN(stain->satellites, stain->spines);
    shape->widest_rim = 1;
    for (uint32_t i = 0; i < stain->spines; i++) {
        shape->spines[i] = make_spine(stain, i, roundness);
        longest = SURF_MAX(longest, shape->spines[i].reach);
        shape->widest_rim += shape->spines[i].reach;
    }
    shape->half_length = 0.5 / (1.04 * (1 + longest + (stain->satellites > 0 ? 0.47 : 0)));
    shape->half_width = shape->half_length * roundness;
    for (uint32_t i = 0; i < shape->satellite_count; i++) {
        spine *s = &shape->spines[i];
        uint32_t key = stain->seed ^ i * 0x85EBCA6BU;
        double distance = 1.1 + s->reach + 0.25 * surf_stain_hash(key);
        s->satellite_along = shape->half_length * distance * surf_cos(s->angle);
        s->satellite_across = shape->half_width * distance * surf_sin(s->angle);
        s->satellite_radius = 0.05 + 0.07 * surf_stain_hash(key ^ 0x165667B1U);
    }
}

static double fall_off(double share_of_radius) {
    double inside = SURF_MAX(0, 1 - share_of_radius);
    return SURF_MIN(1, 3.2 * inside * inside);
}

static double body_cover(const outline *shape, double along, double across) {
    double x = along / shape->half_length, y = across / shape->half_width;
    double radius = sqrt(x * x + y * y);
    if (shape->spine_count == 0 || fall_off(radius) == 1) return fall_off(radius);
    if (radius >= shape->widest_rim) return 0;
    double angle = surf_atan2(y, x), rim = 1;
    for (const spine *s = shape->spines; s < shape->spines + shape->spine_count; s++) {
        double gap = fabs(angle - s->angle);
        if (gap > SURF_PI) gap = 2 * SURF_PI - gap;
        /* Beyond six widths a spine adds less than a binary32 could hold. */
        if (fabs(gap) < 6 * s->width)
            rim += s->reach * surf_exp(-gap * gap / (2 * s->width * s->width));
    }
    return fall_off(radius / rim);
}

static double cover(const outline *shape, double along, double across) {
    double most = body_cover(shape, along, across);
    for (const spine *s = shape->spines; s < shape->spines + shape->satellite_count; s++) {
        double x = along - s->satellite_along, y = across - s->satellite_across;
        if (fabs(x) >= s->satellite_radius || fabs(y) >= s->satellite_radius) continue;
        double drop = fall_off(sqrt(x * x + y * y) / s->satellite_radius);
        most = SURF_MAX(most, drop);
    }
    return most;
}

static void fill_rows(void *user, surf_chunk chunk) {
    const outline *shape = user;
    double side = shape->mask->width;
    for (size_t row = chunk.begin; row < chunk.end; row++) {
        uint8_t *bytes = surf_image_row(shape->mask, row);
        double y = ((double)row + 0.5) / side - 0.5;
        for (uint32_t column = 0; column < shape->mask->width; column++) {
            double x = (column + 0.5) / side - 0.5;
            double along = x * shape->cosine + y * shape->sine;
            double across = y * shape->cosine - x * shape->sine;
            bytes[column] = (uint8_t)round(255 * cover(shape, along, across));
        }
    }
}

void surf_classic_mask(surf_context *ctx, const surf_stain *stain, surf_image *mask) {
    outline shape = {.mask = mask};
    make_outline(stain, &shape);
    surf_parallel_for(ctx, mask->height, 32, fill_rows, &shape);
}
