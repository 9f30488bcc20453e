#include "image/resize.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "image/srgb.h"

#include <string.h>

typedef float channels[4];

typedef struct resizing {
    const surf_image *from;
    surf_image *to;
    bool is_color;
    const surf_srgb_tables *srgb;
} resizing;

/* The source texels under one texel of the result. */
typedef struct tent {
    uint32_t first, last;
    float center, radius;
} tent;

static tent tent_over(size_t index, uint32_t from_size, uint32_t to_size) {
    float scale = (float)from_size / (float)to_size;
    tent t = {.center = ((float)index + 0.5F) * scale - 0.5F, .radius = SURF_MAX(scale, 1.0F)};
    t.first = (uint32_t)SURF_MAX(0.0F, t.center - t.radius + 1);
    t.last = SURF_MIN((uint32_t)(t.center + t.radius), from_size - 1);
    return t;
}

static float weight_of(tent t, uint32_t index) {
    return surf_saturate(1 - fabsf((float)index - t.center) / t.radius);
}

static void add_row(const resizing *r, const uint16_t *samples, float weight, channels *sums) {
    for (size_t x = 0; x < r->from->width; x++, samples += 4) {
        /* Never quite 0, so that clear texels keep a color. */
        float share = r->is_color ? weight * ((float)samples[3] + 1) / 65536 : weight;
        for (int c = 0; c < 3; c++) {
            float value = (float)samples[c] / 65535;
            sums[x][c] += share * (r->is_color ? surf_srgb_decode(r->srgb, value) : value);
        }
        sums[x][3] += share;
    }
}

static void gather_row(const resizing *r, channels *sums, float row_weight, uint16_t *samples) {
    for (size_t x = 0; x < r->to->width; x++, samples += 4) {
        tent t = tent_over(x, r->from->width, r->to->width);
        channels sum = {0};
        float total = 0;
        for (uint32_t i = t.first; i <= t.last; i++) {
            float weight = weight_of(t, i);
            for (int c = 0; c < 4; c++) sum[c] += weight * sums[i][c];
            total += weight;
        }
        for (int c = 0; c < 3; c++) {
            float value = sum[c] / sum[3];
            samples[c] = surf_unit_to_u16(r->is_color ? surf_srgb_encode(r->srgb, value) : value);
        }
        samples[3] = surf_unit_to_u16(sum[3] / (total * row_weight));
    }
}

static surf_status resize_rows(void *user, surf_chunk chunk, surf_error *err) {
    const resizing *r = user;
    uint32_t width = r->from->width;
    surf_arena arena = {0};
    channels *sums = SURF_NEW(&arena, channels, width);
    uint16_t *samples = SURF_NEW(&arena, uint16_t, 4 * (size_t)SURF_MAX(width, r->to->width));
    for (size_t y = chunk.begin; y < chunk.end && !arena.failed; y++) {
        tent t = tent_over(y, r->from->height, r->to->height);
        float total = 0;
        memset(sums, 0, width * sizeof *sums);
        for (uint32_t row = t.first; row <= t.last; row++) {
            surf_image_read16(r->from, 0, row, width, samples);
            add_row(r, samples, weight_of(t, row), sums);
            total += weight_of(t, row);
        }
        gather_row(r, sums, total, samples);
        surf_image_write16(r->to, 0, (uint32_t)y, r->to->width, samples);
    }
    bool failed = arena.failed;
    surf_arena_free(&arena);
    return failed ? surf_out_of_memory(err) : SURF_OK;
}

surf_status surf_image_resize(surf_context *ctx, const surf_image *from, bool is_color,
                              surf_image *to, surf_error *err) {
    if (from->width == to->width && from->height == to->height) {
        surf_image_paste(to, 0, 0, from);
        return SURF_OK;
    }
    resizing r = {from, to, is_color, surf_srgb()};
    return surf_parallel_try(ctx, NULL, to->height, 32, resize_rows, &r, err);
}
