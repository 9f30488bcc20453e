#include "image/resample.h"

#include "base/maths.h"
#include "base/parallel.h"
#include "base/vec4.h"
#include "image/linear.h"

#include <stdlib.h>

enum { ALPHA_TOP = 65535, TEXELS_PER_CHUNK = 1 << 16, RUN = 256 };
/* Added to alpha where it weighs, so that a wholly clear area keeps a colour. */
#define LEAST_WEIGHT 0x1p-18F

/* For each texel of the result, `stride` source texels and their weights, some of which are 0. */
typedef struct axis {
    size_t stride;
    uint32_t *sources;
    float *weights;
} axis;

/* In units of 1 / `to` source texels, texel i covers from i * `from` to (i + 1) * `from`. */
static void weigh_area(uint32_t i, uint32_t from, uint32_t to, uint32_t *sources, float *weights) {
    for (uint32_t at = i * from, end = at + from; at < end;) {
        uint32_t next = SURF_MIN((at / to + 1) * to, end);
        *sources++ = at / to;
        *weights++ = (float)(next - at) / (float)from;
        at = next;
    }
}

static void weigh_pair(uint32_t i, uint32_t from, uint32_t to, bool wrap, uint32_t *sources,
                       float *weights) {
    /* The centre, one texel on so that it is never negative, in units of half of 1 / `to`. */
    uint32_t centre = (2 * i + 1) * from + to, after = centre / (2 * to);
    sources[0] = after ? after - 1 : wrap ? from - 1 : 0;
    sources[1] = after < from ? after : wrap ? 0 : from - 1;
    weights[1] = (float)(centre % (2 * to)) / (float)(2 * to);
    weights[0] = 1 - weights[1];
}

static axis axis_of(uint32_t from, uint32_t to, bool wrap, surf_arena *arena) {
    axis a = {.stride = from < to ? 2 : from / to + (from % to ? 2 : 0)};
    a.sources = SURF_NEW(arena, uint32_t, a.stride * to);
    a.weights = SURF_NEW(arena, float, a.stride *to);
    for (uint32_t i = 0; !arena->failed && i < to; i++) {
        if (from < to)
            weigh_pair(i, from, to, wrap, a.sources + i * a.stride, a.weights + i * a.stride);
        else
            weigh_area(i, from, to, a.sources + i * a.stride, a.weights + i * a.stride);
    }
    return a;
}

static float rising_part(const float rgb[3]) {
    float x = 2 * rgb[0] - 1, y = 2 * rgb[1] - 1;
    return sqrtf(SURF_MAX(1 - x * x - y * y, 0.0F));
}

void surf_normalize_stored(float rgb[3]) {
    float x = 2 * surf_saturate(rgb[0]) - 1, y = 2 * surf_saturate(rgb[1]) - 1;
    float z = rgb[2] > 0 ? 2 * surf_saturate(rgb[2]) - 1 : rising_part(rgb);
    float length = sqrtf(x * x + y * y + z * z);
    /* Normals that cancel out face straight out. */
    bool none = length < 0.01F;
    float scale = none ? 0 : 0.5F / length;
    rgb[0] = x * scale + 0.5F;
    rgb[1] = y * scale + 0.5F;
    rgb[2] = none ? 1 : z * scale + 0.5F;
}

typedef struct work {
    const surf_resampling *how;
    const surf_image *from;
    bool from_means, weighs;
    surf_image *to, *means; /* the second is optional */
    uint16_t *alphas;       /* of the result, where coverage is kept */
    axis across, down;
} work;

static const surf_vec4 *source_row(const work *w, uint32_t y, surf_vec4 *row) {
    if (w->from_means) return surf_image_row(w->from, y);
    surf_image_read_linear(w->from, w->how->role, y, (float *)row);
    for (size_t x = 0; w->weighs && x < w->from->width; x++) {
        float weight = surf_saturate(row[x][3]) + LEAST_WEIGHT;
        row[x] *= weight;
        row[x][3] = weight;
    }
    for (size_t x = 0; w->how->role == SURF_ROLE_NORMAL && x < w->from->width; x++)
        if (row[x][2] <= 0) row[x][2] = rising_part((const float *)&row[x]) * 0.5F + 0.5F;
    return row;
}

static void sum_down(const work *w, size_t y, surf_vec4 *scratch, surf_vec4 *sums) {
    for (size_t i = 0; i < w->down.stride; i++) {
        float weight = w->down.weights[y * w->down.stride + i];
        if (i && weight == 0) continue;
        const surf_vec4 *row = source_row(w, w->down.sources[y * w->down.stride + i], scratch);
        for (size_t x = 0; x < w->from->width; x++)
            sums[x] = i ? sums[x] + row[x] * weight : row[x] * weight;
    }
}

static void sum_across(const work *w, const surf_vec4 *sums, surf_vec4 *row) {
    const uint32_t *source = w->across.sources;
    const float *weight = w->across.weights;
    for (size_t x = 0; x < w->to->width; x++) {
        surf_vec4 sum = {0};
        for (size_t i = 0; i < w->across.stride; i++) sum += sums[*source++] * *weight++;
        row[x] = sum;
    }
}

static void finish_row(const work *w, size_t y, surf_vec4 *row) {
    size_t width = w->to->width;
    if (w->means) memcpy(surf_image_row(w->means, y), row, width * sizeof *row);
    for (size_t x = 0; w->weighs && x < width; x++) {
        float weight = row[x][3], alpha = weight - LEAST_WEIGHT;
        row[x] /= weight;
        /* Rounding must not make an opaque area translucent, or a clear one not quite clear. */
        row[x][3] = alpha > 1 - LEAST_WEIGHT ? 1 : alpha < LEAST_WEIGHT ? 0 : alpha;
    }
    for (size_t x = 0; !w->weighs && x < width; x++)
        if (fabsf(row[x][3] - 1) < LEAST_WEIGHT) row[x][3] = 1;
    for (size_t x = 0; w->how->role == SURF_ROLE_NORMAL && x < width; x++)
        surf_normalize_stored((float *)&row[x]);
    for (size_t x = 0; w->alphas && x < width; x++)
        w->alphas[y * width + x] = surf_unit_to_u16(row[x][3]);
    surf_image_write_linear(w->to, w->how->stored_as, (uint32_t)y, (const float *)row);
}

static surf_status resample_rows(void *user, surf_chunk chunk, surf_error *err) {
    const work *w = user;
    size_t width = SURF_MAX(w->from->width, w->to->width);
    surf_arena arena = {0};
    surf_vec4 *row = SURF_NEW(&arena, surf_vec4, 2 * width);
    if (!row) return surf_out_of_memory(err);
    for (size_t y = chunk.begin; y < chunk.end; y++) {
        sum_down(w, y, row, row + width);
        sum_across(w, row + width, row);
        finish_row(w, y, row);
    }
    surf_arena_free(&arena);
    return SURF_OK;
}

uint32_t surf_alpha_threshold(float cutoff, uint32_t top) {
    /* The margin keeps a cutoff of 0.2 at 51 of 255, which as a float it lies just above. */
    double steps = ceil((double)cutoff * top * (1 - 0x1p-22));
    return (uint32_t)SURF_CLAMP(steps, 1.0, (double)top);
}

/* The alpha that as many texels reach as should, and of several the nearest to the cutoff. */
static uint32_t threshold_for(const uint32_t *histogram, double wanted, uint32_t cutoff) {
    uint32_t best = cutoff;
    double reaching = 0, least = INFINITY;
    for (uint32_t t = ALPHA_TOP; t > 0; t--) {
        reaching += histogram[t];
        double miss = fabs(reaching - wanted);
        if (miss > least || (miss == least && t < cutoff)) continue;
        least = miss;
        best = t;
    }
    return best;
}

/* Castano, "Computing Alpha Mipmaps" (2010), scales alpha until the old share passes the test. Here
 * the two sides of the threshold are scaled apart, so that clear and opaque stay as they are. */
static void keep_coverage(const work *w, uint32_t *histogram) {
    size_t area = surf_image_area(w->to);
    for (size_t i = 0; i < area; i++) histogram[w->alphas[i]]++;
    float cutoff = w->how->alpha_cutoff;
    uint32_t from = threshold_for(histogram, w->how->coverage * (double)area,
                                  surf_alpha_threshold(cutoff, ALPHA_TOP));
    uint32_t top = surf_image_is_deep(w->to) ? ALPHA_TOP : 255;
    uint32_t to = surf_alpha_threshold(cutoff, top);
    for (size_t i = 0; i < area; i++) {
        uint32_t alpha = w->alphas[i];
        if (alpha < from)
            alpha = SURF_MIN((alpha * to + from / 2) / from, to - 1);
        else
            alpha = top - (ALPHA_TOP - alpha) * (top - to) / SURF_MAX(ALPHA_TOP - from, 1U);
        if (w->to->format == SURF_RGBA8) ((uint8_t *)w->to->pixels)[4 * i + 3] = (uint8_t)alpha;
        if (w->to->format == SURF_RGBA16) ((uint16_t *)w->to->pixels)[4 * i + 3] = (uint16_t)alpha;
        if (w->to->format == SURF_RGBA32F)
            ((float *)w->to->pixels)[4 * i + 3] = (float)alpha / ALPHA_TOP;
    }
}

static surf_status resample(surf_context *ctx, work w, surf_error *err) {
    surf_arena arena = {0};
    w.weighs = w.how->role == SURF_ROLE_COLOR && !w.how->ignores_alpha;
    w.across = axis_of(w.from->width, w.to->width, w.how->wrap[0], &arena);
    w.down = axis_of(w.from->height, w.to->height, w.how->wrap[1], &arena);
    uint32_t *histogram = NULL;
    if (w.how->alpha_cutoff > 0 && !surf_image_is_grey(w.to)) {
        w.alphas = SURF_NEW(&arena, uint16_t, surf_image_area(w.to));
        histogram = SURF_NEW(&arena, uint32_t, ALPHA_TOP + 1);
    }
    size_t grain = TEXELS_PER_CHUNK / (SURF_MAX(w.from->width, w.to->width) * w.down.stride) + 8;
    surf_status status =
        arena.failed ? surf_out_of_memory(err)
                     : surf_parallel_try(ctx, NULL, w.to->height, grain, resample_rows, &w, err);
    if (status == SURF_OK && histogram) keep_coverage(&w, histogram);
    surf_arena_free(&arena);
    return status;
}

static double coverage_of(const surf_image *image, float cutoff) {
    uint32_t threshold = surf_alpha_threshold(cutoff, ALPHA_TOP);
    size_t reaching = 0;
    uint16_t rgba[RUN][4];
    for (uint32_t y = 0; y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x += RUN) {
            size_t count = SURF_MIN(image->width - x, (uint32_t)RUN);
            surf_image_read16(image, x, y, count, (uint16_t *)rgba);
            for (size_t i = 0; i < count; i++) reaching += rgba[i][3] >= threshold;
        }
    }
    return (double)reaching / (double)surf_image_area(image);
}

surf_resampling surf_resampling_of(const surf_image *image, surf_role role, float alpha_cutoff) {
    bool opaque = surf_image_is_opaque(image), cuts = alpha_cutoff > 0 && !opaque;
    return (surf_resampling){role,
                             role,
                             {true, true},
                             opaque,
                             cuts ? alpha_cutoff : 0,
                             cuts ? coverage_of(image, alpha_cutoff) : 1};
}

surf_status surf_resample(surf_context *ctx, const surf_image *from, const surf_resampling *how,
                          surf_image *to, surf_error *err) {
    return resample(ctx, (work){how, from, .to = to}, err);
}

surf_status surf_mip_next(surf_context *ctx, surf_mip_chain *chain, const surf_resampling *how,
                          surf_format format, surf_image **out, surf_error *err) {
    work w = {how, chain->means ? chain->means : chain->top, .from_means = chain->means};
    uint32_t width = SURF_MAX(w.from->width / 2, 1U), height = SURF_MAX(w.from->height / 2, 1U);
    surf_status status = surf_image_create(width, height, format, &w.to, err);
    if (status == SURF_OK) status = surf_image_create(width, height, SURF_RGBA32F, &w.means, err);
    if (status == SURF_OK) status = resample(ctx, w, err);
    surf_image_destroy(chain->means);
    chain->means = w.means;
    if (status != SURF_OK) surf_image_destroy(w.to);
    *out = status == SURF_OK ? w.to : NULL;
    return status;
}
