/* Whole-plane statistics and tables. */
#include "ops/wear/engine.h"

#include "base/parallel.h"

#include <string.h>

void surf_wear_histogram(const surf_weathering *w, const uint8_t *plane, uint32_t counts[256]) {
    /* An odd stride, which the rows of bricks or tiles are unlikely to share. */
    size_t stride = ((size_t)w->width * w->height >> 16) | 1;
    stride = SURF_MIN(stride, (size_t)(w->height / 64 | 1));
    /* Neighbours are often equal, and would wait for each other's count. */
    uint32_t parts[4][256] = {{0}};
    const uint8_t *solid = w->solid;
    for (size_t y = 0; y < w->height; y += stride)
        for (size_t i = y * w->width, end = i + w->width; i < end; i++)
            parts[i % 4][plane[i]] += !solid || solid[i];
    for (int i = 0; i < 256; i++) counts[i] = parts[0][i] + parts[1][i] + parts[2][i] + parts[3][i];
}

int32_t surf_wear_percentile(const uint32_t counts[256], uint64_t percent) {
    uint64_t total = 0, below = 0;
    for (int value = 0; value < 256; value++) total += counts[value];
    int32_t value = 0;
    while (value < 255 && (below += counts[value]) * 100 < total * percent) value++;
    return value;
}

typedef struct remapping {
    uint8_t *plane;
    const uint8_t *table;
} remapping;

static void remap_texels(void *user, surf_chunk chunk) {
    const remapping r = *(const remapping *)user;
    size_t i = chunk.begin;
    for (; i + 4 <= chunk.end; i += 4) {
        const uint8_t *from = r.plane + i;
        uint8_t four[4] = {r.table[from[0]], r.table[from[1]], r.table[from[2]], r.table[from[3]]};
        memcpy(r.plane + i, four, sizeof four);
    }
    for (; i < chunk.end; i++) r.plane[i] = r.table[r.plane[i]];
}

void surf_wear_remap(const surf_weathering *w, uint8_t *plane, const uint8_t table[256]) {
    surf_parallel_for(w->ctx, (size_t)w->width * w->height, 1 << 17, remap_texels,
                      &(remapping){plane, table});
}
