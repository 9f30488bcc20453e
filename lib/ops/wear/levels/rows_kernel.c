#include "ops/wear/levels/rows.h"

#include "base/hash.h"
#include "base/lanes.h"

void KERNEL(surf_level_score)(const level_work *w, const level_pattern *pattern,
                              const level_field *field, uint32_t y, const float *round,
                              const float *flakes, uint16_t *bins) {
    size_t row = (size_t)y * w->width;
    const uint8_t *nearness = w->nearness + row, *shelter = w->shelter + row;
    const uint8_t *lowness = w->lowness + row;
    const uint16_t *grime = pattern->grime + row;
    float by_nearness = field->nearness / 255, by_shelter = field->shelter / 255;
    float by_lowness = field->lowness / 255, by_grime = -field->grime / LEVEL_LAST_BIRTH;
    float by_stipple = field->stipple * w->params.figures.dither / 256;
    uint32_t key = surf_hash2(pattern->seed, 0, y), count = w->width;
    for (uint32_t x = 0; x < count; x++) {
        /* A chequer reads as a half tone, and a little chance keeps it from looking woven. */
        int32_t stipple = (int32_t)(((x ^ y) & 1) * 128 + (surf_mix(key + x) >> 25));
        float score = round[x] + flakes[x] + (float)nearness[x] * by_nearness +
                      (float)shelter[x] * by_shelter + (float)lowness[x] * by_lowness +
                      (float)grime[x] * by_grime + (float)stipple * by_stipple;
        int32_t bin = (int32_t)((score + 3) * (LEVEL_BINS / 8.0F));
        bins[x] = (uint16_t)SURF_CLAMP(bin, 0, LEVEL_BINS - 1);
    }
}

void KERNEL(surf_level_count_down)(const uint8_t *roles, size_t count, uint16_t length,
                                   uint16_t *runs, uint8_t *kinds) {
    for (size_t x = 0; x < count; x++) {
        uint16_t run = (uint16_t)(runs[x] + (runs[x] < length));
        run = roles[x] == LEVEL_SHADOW ? run : 0;
        runs[x] = run;
        kinds[x] |= run == length ? LEVEL_SEAM_UPRIGHT : 0;
    }
}

void KERNEL(surf_level_climb)(const uint8_t *roles, const uint8_t *below, size_t count,
                              uint8_t *kinds) {
    for (size_t x = 0; x < count; x++)
        kinds[x] |= below[x] & (roles[x] == LEVEL_SHADOW ? LEVEL_SEAM_UPRIGHT : 0);
}

void KERNEL(surf_level_mark_paint)(const uint8_t *others, uint8_t sought, uint8_t mark,
                                   size_t count, uint8_t *kinds) {
    for (size_t x = 0; x < count; x++)
        kinds[x] |= (uint8_t)(((others[x] & sought) != 0) & kinds[x] & LEVEL_PAINT ? mark : 0);
}
