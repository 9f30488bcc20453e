#include "ops/wear/levels/rows.h"

#include "base/hash.h"
#include "base/lanes.h"

void KERNEL(surf_level_classify)(const uint8_t *roles, size_t count, uint8_t *kinds,
                                 uint8_t *shadows) {
    for (size_t at = 0; at < count; at++) {
        uint8_t role = roles[at];
        kinds[at] =
            (uint8_t)((role >= LEVEL_DARK_BODY && role <= LEVEL_LIT_EDGE ? LEVEL_PAINT : 0) |
                      (role >= LEVEL_DARK_STRIPE && role <= LEVEL_BRIGHT_STRIPE ? LEVEL_BAND : 0));
        shadows[at] = role == LEVEL_SHADOW ? 255 : 0;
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

uint8_t KERNEL(surf_level_all_kinds)(const uint8_t *kinds, size_t count) {
    uint8_t all = 0;
    for (size_t x = 0; x < count; x++) all |= kinds[x];
    return all;
}

/* A row of random bytes, other for each row and pattern. */
static const uint8_t *grain_row(const level_pattern *pattern, uint32_t y) {
    return pattern->grain + surf_hash_below(surf_hash2(pattern->seed, 0, y), LEVEL_GRAIN_SHIFTS);
}

static void add_plane(float *restrict sums, const uint8_t *restrict plane, uint32_t count,
                      uint8_t most, float weight) {
    if (weight == 0) return;
    float step = weight / 255;
    for (size_t x = 0; x < count; x++) {
        int32_t value = plane[x];
        value -= (value - most) & -(value > most);
        sums[x] += (float)value * step;
    }
}

/* A chequer reads as a half tone, and a little chance keeps it from looking woven. */
static void add_stipple(float *restrict sums, const uint8_t *restrict grain, uint32_t count,
                        uint32_t y, float weight) {
    if (weight == 0) return;
    for (size_t x = 0; x < count; x++)
        sums[x] += (float)(int32_t)((((uint32_t)x ^ y) & 1) * 256 + grain[x]) * (weight / 512);
}

void KERNEL(surf_level_score)(const level_work *w, const level_pattern *pattern,
                              const level_field *field, uint32_t y, float *sums,
                              const float *flakes, uint16_t *bins) {
    uint32_t count = w->width;
    size_t row = (size_t)y * count;
    const uint16_t *grime = pattern->grime + row;
    const uint8_t *kinds = w->kinds + row, among = field->among, all = among == 0;
    float by_grime = -field->grime / LEVEL_LAST_BIRTH;
    for (size_t x = 0; flakes && x < count; x++) sums[x] += flakes[x];
    if (by_grime != 0)
        for (size_t x = 0; x < count; x++) sums[x] += (float)grime[x] * by_grime;
    /* Held to what one seam gives, or a grille would draw all the wear to itself. */
    add_plane(sums, w->nearness + row, count, 135, field->nearness);
    add_plane(sums, w->shelter + row, count, 90, field->shelter);
    add_plane(sums, w->lowness + row, count, 255, field->lowness);
    add_stipple(sums, grain_row(pattern, y), count, y, field->stipple * w->params.figures.dither);
    for (size_t x = 0; x < count; x++) {
        int16_t bin = (int16_t)((4 - sums[x]) * (LEVEL_BINS / 8.0F));
        bin = SURF_MAX(bin, 0);
        bin = SURF_MIN(bin, LEVEL_UNRANKED - 1);
        bins[x] = (uint16_t)(bin | (LEVEL_UNRANKED & -(((kinds[x] & among) | all) == 0)));
    }
}

void KERNEL(surf_level_coat)(const level_work *w, uint32_t y, const uint16_t *births,
                             const uint16_t *limits, uint8_t among, level_role role) {
    size_t count = w->width;
    const uint8_t *kinds = w->kinds + y * count, drawn = (uint8_t)(role | LEVEL_WORN);
    uint8_t *restrict worn = w->worn + y * count;
    for (size_t x = 0; x < count; x++)
        worn[x] = ((births[x] < limits[x]) & ((kinds[x] & among) != 0)) ? drawn : worn[x];
}

void KERNEL(surf_level_darken)(const level_work *w, uint32_t y, const uint16_t *births,
                               const uint16_t *limits) {
    size_t count = w->width;
    const uint8_t *roles = w->roles + y * count;
    uint8_t *restrict worn = w->worn + y * count;
    for (size_t x = 0; x < count; x++) {
        bool light = (roles[x] == LEVEL_LIGHT_BODY) | (roles[x] == LEVEL_LIT_EDGE);
        uint8_t darker = (uint8_t)((roles[x] - 1) | LEVEL_WORN);
        worn[x] = ((births[x] < limits[x]) & light) ? darker : 0;
    }
}

/* Soot thins from twice its mean density at the heart of a patch to nothing at its rim. It is
 * scattered evenly, as in a halftone, since chance alone would clump it into pepper. */
void KERNEL(surf_level_soot)(const level_work *w, uint32_t y, const uint16_t *births,
                             const uint16_t *limits) {
    const level_pattern *shared = &w->patterns[w->pattern_count - 1];
    size_t count = w->width;
    const uint8_t *kinds = w->kinds + y * count, *grain = grain_row(shared, ~y);
    uint8_t *restrict worn = w->worn + y * count;
    uint16_t phase = (uint16_t)(y * 37345 + shared->seed);
    float density = w->params.figures.soot_density * 2 * 65536;
    if (density < 1) return;
    float thinning = 1 / density;
    for (size_t x = 0; x < count; x++, phase = (uint16_t)(phase + 49471)) {
        uint16_t scatter = (uint16_t)(phase + grain[x] * 32);
        int32_t sooty = (float)births[x] < (float)limits[x] * (1 - (float)scatter * thinning);
        worn[x] ^=
            (uint8_t)((worn[x] ^ (LEVEL_SHADOW | LEVEL_WORN)) & -(sooty & kinds[x] & LEVEL_PAINT));
    }
}

void KERNEL(surf_level_finish)(const uint8_t index_of[LEVEL_ROLES], size_t count,
                               const uint8_t *worn, const uint8_t *new_indices, uint8_t *indices) {
    uint8_t own[LEVEL_ROLES];
    memcpy(own, index_of, sizeof own);
    for (size_t at = 0; at < count; at++) {
        uint8_t drawn = worn[at], index = new_indices[at];
        for (int role = 0; role < LEVEL_ROLES; role++)
            index ^= (uint8_t)((index ^ own[role]) & -(drawn == (role | LEVEL_WORN)));
        indices[at] = index;
    }
}
