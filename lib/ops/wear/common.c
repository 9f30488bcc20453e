#include "ops/wear/common.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/parallel.h"
#include "image/filter.h"

#include <string.h>

#define EDGE(name)                                                                                 \
#name, SURF_VALUE(surf_wear_fade, name),                                                       \
        .max = SURF_MAX_SIDE, .help = "Texels from the " #name " edge over which wear fades in."
#define STRENGTH(name) #name, SURF_VALUE(surf_wear_common, name), .init = 1, .max = 4

static const surf_option fade_options[] = {
    {EDGE(left)}, {EDGE(right)}, {EDGE(top)}, {EDGE(bottom)}, {0},
};

const surf_option surf_wear_common_options[] = {
    {"seed", SURF_VALUE(surf_wear_common, seed), .max = UINT32_MAX, .help = "Picks the pattern."},
    {"surface", SURF_VALUE(surf_wear_common, surface),
     .choices = SURF_CHOICES("wall", "upper", "floor", "ceiling"),
     .help = "Where the picture is used. Stains run down walls and uppers only."},
    {"variants", SURF_VALUE(surf_wear_common, variants), .init = 1, .min = 1,
     .max = SURF_WEAR_MAX_VARIANTS,
     .help = "How many pictures to make that differ inside and share their borders, so that any "
             "two tile together. Outputs then need `<variant>`."},
    {"fade", SURF_GROUP(surf_wear_common, fade, fade_options),
     .help = "Edges at which the worn picture fades to the new one, so that the two can meet."},
    {STRENGTH(grime), .help = "Strength of dirt in hollows and in broad patches."},
    {STRENGTH(soot), .help = "Strength of black specks in the worst grime."},
    {STRENGTH(seam_rust), .help = "Strength of rust, mould or decay along seams."},
    {STRENGTH(stains), .help = "Strength of streaks that run down."},
    {STRENGTH(chips), .help = "Strength of chips in the surface."},
    {STRENGTH(scrapes), .help = "Strength of scratches."},
    {STRENGTH(band), .help = "Strength of the loss of hazard stripes and other bright paint."},
    {STRENGTH(blotches), .help = "Strength of blotches left by standing water."},
    {STRENGTH(cracks), .help = "Strength of cracks."},
    {0},
};

surf_status surf_wear_check_take(const surf_wear_common *common, float amount, uint32_t variant,
                                 surf_error *err) {
    if (!(amount >= 0 && amount <= 1))
        return surf_fail(err, SURF_E_ARGUMENT, "`amount` must be from 0 to 1");
    if (variant >= common->variants)
        return surf_fail(err, SURF_E_ARGUMENT, "there is no variant %u, since `variants` is %u",
                         variant, common->variants);
    return SURF_OK;
}

surf_status surf_wear_check_mask(const surf_image *mask, const char *key, uint32_t width,
                                 uint32_t height, surf_error *err) {
    if (!mask || (mask->width == width && mask->height == height)) return SURF_OK;
    return surf_fail(err, SURF_E_ARGUMENT,
                     "`%s` is %u x %u but the input is %u x %u; paint it at the input's size", key,
                     mask->width, mask->height, width, height);
}

void surf_wear_mask_row(const surf_image *mask, uint32_t y, uint8_t *out) {
    uint8_t rgba[256][4];
    for (uint32_t x = 0; x < mask->width; x += 256) {
        uint32_t count = SURF_MIN(mask->width - x, 256U);
        surf_image_read8(mask, x, y, count, rgba[0]);
        for (uint32_t i = 0; i < count; i++)
            out[x + i] =
                (uint8_t)(((rgba[i][0] + rgba[i][1] + rgba[i][2]) * rgba[i][3] + 382) / 765);
    }
}

typedef struct allowing {
    const surf_wear_common *common;
    uint32_t width, height;
    uint8_t *plane;
} allowing;

static float faded(uint32_t distance, uint32_t fade) {
    return distance >= fade ? 1 : (float)distance / (float)fade;
}

static void allow_rows(void *user, surf_chunk chunk) {
    const allowing *a = user;
    surf_wear_fade fade = a->common->fade;
    uint8_t spared[SURF_MAX_SIDE] = {0};
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++) {
        uint8_t *row = a->plane + (size_t)y * a->width;
        if (a->common->amount_mask)
            surf_wear_mask_row(a->common->amount_mask, y, row);
        else
            memset(row, 255, a->width);
        if (a->common->protect) surf_wear_mask_row(a->common->protect, y, spared);
        float down = faded(y, fade.top) * faded(a->height - 1 - y, fade.bottom);
        for (uint32_t x = 0; x < a->width; x++) {
            float share = down * faded(x, fade.left) * faded(a->width - 1 - x, fade.right);
            row[x] = (uint8_t)((float)(row[x] * (255 - spared[x])) / 255 * share + 0.5F);
        }
    }
}

surf_status surf_wear_allowance(surf_context *ctx, const surf_wear_common *common, uint32_t width,
                                uint32_t height, surf_arena *arena, uint8_t **out,
                                surf_error *err) {
    *out = NULL;
    SURF_TRY(surf_wear_check_mask(common->protect, "protect", width, height, err));
    SURF_TRY(surf_wear_check_mask(common->amount_mask, "amount_mask", width, height, err));
    surf_wear_fade fade = common->fade;
    bool fades = fade.left || fade.right || fade.top || fade.bottom;
    if (!common->protect && !common->amount_mask && !fades) return SURF_OK;
    allowing a = {common, width, height, SURF_NEW(arena, uint8_t, (size_t)width * height)};
    if (!a.plane) return surf_out_of_memory(err);
    surf_parallel_for(ctx, height, surf_rows_per_chunk(width), allow_rows, &a);
    *out = a.plane;
    return SURF_OK;
}

void surf_wear_ranks(const uint32_t *histogram, size_t bins, float *ranks) {
    uint64_t total = 0, higher = 0;
    for (size_t bin = 0; bin < bins; bin++) total += histogram[bin];
    for (size_t bin = bins; bin-- > 0; higher += histogram[bin])
        ranks[bin] = total ? (float)(((double)higher + histogram[bin] / 2.0) / (double)total) : 1;
}

uint32_t surf_wear_seed(const surf_wear_common *common, uint32_t variant) {
    return surf_hash2(surf_seed(common->seed, "wear"), common->surface, variant);
}

float surf_wear_border_weight(uint32_t at, uint32_t side) {
    uint32_t inside = SURF_MIN(at, side - 1 - at);
    return surf_smoothstep(1, 3 + (float)side * 0.06F, (float)inside);
}
