/* The exact distance transform of Meijster, Roerdink and Hesselink (2000), keeping the nearest
 * texel in place of the distance to it. */
#include "image/padding.h"

#include "base/maths.h"
#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

enum { COLUMNS_PER_CHUNK = 512, ROWS_PER_CHUNK = 32 };

typedef struct plan {
    const uint8_t *covered;
    surf_padding *padding;
    int64_t reach_squared;
} plan;

/* A covered texel that is the nearest one for a run of the row, from `start` on. */
typedef struct candidate {
    int32_t x, y, start;
    int32_t rise_squared;
} candidate;

/* Leaves in `source` the row of the nearest covered texel of each texel's own column. */
static void search_columns(void *user, surf_chunk chunk) {
    const plan *p = user;
    size_t width = p->padding->width;
    uint32_t last[COLUMNS_PER_CHUNK];
    size_t count = chunk.end - chunk.begin;
    memset(last, 0xff, sizeof last);
    for (uint32_t y = 0; y < p->padding->height; y++) {
        const uint8_t *covered = p->covered + y * width + chunk.begin;
        uint32_t *row = p->padding->source + y * width + chunk.begin;
        for (size_t i = 0; i < count; i++) row[i] = last[i] = covered[i] ? y : last[i];
    }
    memset(last, 0xff, sizeof last);
    for (uint32_t y = p->padding->height; y-- > 0;) {
        uint32_t *row = p->padding->source + y * width + chunk.begin;
        for (size_t i = 0; i < count; i++) {
            uint32_t above = row[i], below = last[i];
            bool lower =
                above == SURF_PAD_NONE || (below != SURF_PAD_NONE && below - y < y - above);
            row[i] = last[i] = lower ? below : above;
        }
    }
}

static int32_t distance_squared(candidate c, int32_t x) {
    return (x - c.x) * (x - c.x) + c.rise_squared;
}

/* The lower envelope of the parabolas of one row's columns. Returns how many are part of it. */
static size_t find_candidates(const plan *p, const uint32_t *row, int32_t y, candidate *stack) {
    int32_t width = (int32_t)p->padding->width;
    size_t count = 0;
    for (int32_t x = 0; x < width; x++) {
        if (row[x] == SURF_PAD_NONE) continue;
        int32_t rise = (int32_t)row[x] - y;
        candidate next = {x, (int32_t)row[x], 0, rise * rise};
        if (next.rise_squared > p->reach_squared) continue;
        /* Inside a covered run only the ends can be nearest to an empty texel. */
        if (rise == 0 && x > 0 && x + 1 < width && row[x - 1] == row[x] && row[x + 1] == row[x])
            continue;
        while (count > 0 && distance_squared(stack[count - 1], stack[count - 1].start) >
                                distance_squared(next, stack[count - 1].start))
            count--;
        if (count > 0) {
            candidate top = stack[count - 1];
            next.start =
                1 + (distance_squared(next, 0) - distance_squared(top, 0)) / (2 * (x - top.x));
        }
        if (next.start < width) stack[count++] = next;
    }
    return count;
}

static surf_status search_rows(void *user, surf_chunk chunk, surf_error *err) {
    const plan *p = user;
    int32_t width = (int32_t)p->padding->width;
    candidate *stack = malloc((size_t)width * sizeof *stack);
    if (!stack) return surf_out_of_memory(err);
    for (int32_t y = (int32_t)chunk.begin; y < (int32_t)chunk.end; y++) {
        uint32_t *row = p->padding->source + (size_t)y * (size_t)width;
        size_t count = find_candidates(p, row, y, stack), at = 0;
        for (int32_t x = 0; x < width; x++) {
            while (at + 1 < count && stack[at + 1].start <= x) at++;
            if (row[x] == (uint32_t)y)
                row[x] = (uint32_t)(y * width + x);
            else if (count > 0 && distance_squared(stack[at], x) <= p->reach_squared)
                row[x] = (uint32_t)(stack[at].y * width + stack[at].x);
            else
                row[x] = SURF_PAD_NONE;
        }
    }
    free(stack);
    return SURF_OK;
}

surf_status surf_padding_plan(surf_context *ctx, const uint8_t *covered, uint32_t width,
                              uint32_t height, uint32_t reach, surf_padding *out, surf_error *err) {
    *out = (surf_padding){0};
    SURF_TRY(surf_image_check_size(width, height, err));
    *out = (surf_padding){width, height, malloc((size_t)width * height * sizeof *out->source)};
    if (!out->source) return surf_out_of_memory(err);
    int64_t limit = SURF_MIN(reach, 2U * SURF_MAX_SIDE);
    plan p = {covered, out, limit * (limit + 1)};
    surf_parallel_for(ctx, width, COLUMNS_PER_CHUNK, search_columns, &p);
    surf_status status = surf_parallel_try(ctx, NULL, height, ROWS_PER_CHUNK, search_rows, &p, err);
    if (status != SURF_OK) surf_padding_free(out);
    return status;
}

void surf_padding_free(surf_padding *padding) {
    free(padding->source);
    *padding = (surf_padding){0};
}

typedef struct copy {
    const uint32_t *source;
    uint8_t *texels;
    size_t texel_size;
} copy;

static inline void copy_sized(const copy *c, surf_chunk chunk, size_t size) {
    for (size_t i = chunk.begin; i < chunk.end; i++) {
        size_t from = c->source[i];
        if (from != i && from != SURF_PAD_NONE)
            memcpy(c->texels + i * size, c->texels + from * size, size);
    }
}

/* With a constant size each memcpy is one move. */
static void copy_texels(void *user, surf_chunk chunk) {
    const copy *c = user;
    switch (c->texel_size) {
    case 1: copy_sized(c, chunk, 1); break;
    case 2: copy_sized(c, chunk, 2); break;
    case 4: copy_sized(c, chunk, 4); break;
    case 8: copy_sized(c, chunk, 8); break;
    default: copy_sized(c, chunk, c->texel_size);
    }
}

void surf_pad_texels(surf_context *ctx, const surf_padding *padding, void *texels,
                     size_t texel_size) {
    copy c = {padding->source, texels, texel_size};
    surf_parallel_for(ctx, (size_t)padding->width * padding->height, 1 << 16, copy_texels, &c);
}

void surf_pad_image(surf_context *ctx, const surf_padding *padding, surf_image *image) {
    surf_pad_texels(ctx, padding, image->pixels, surf_format_size(image->format));
}
