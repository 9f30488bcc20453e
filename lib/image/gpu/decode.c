/* Blocks back into texels, and how far those are from the picture. */
#include "image/gpu/encode.h"

#include "base/maths.h"
#include "base/parallel.h"
#include "image/gpu/bc6h.h"
#include "image/gpu/bc7.h"
#include "image/gpu/bits.h"
#include "image/gpu/blocks.h"
#include "image/linear.h"

#include <stdlib.h>

#define OPAQUE 0xff000000U

static uint32_t between(uint32_t a, uint32_t b, uint32_t step, uint32_t steps) {
    return (a * (steps - step) + b * step + steps / 2) / steps;
}

static void decode_colors(const uint8_t *block, bool always_four, uint32_t fourth,
                          uint32_t texels[16]) {
    static const uint8_t shifts[3] = {11, 5, 0}, widths[3] = {5, 6, 5};
    uint32_t stored[2] = {surf_le16(block), surf_le16(block + 2)};
    bool four = always_four || stored[0] > stored[1];
    uint32_t colors[4] = {OPAQUE, OPAQUE, OPAQUE, four ? OPAQUE : fourth};
    for (int c = 0; c < 3; c++) {
        uint32_t ends[2];
        for (int i = 0; i < 2; i++) {
            uint32_t top = stored[i] >> shifts[c] << (8 - widths[c]) & 255;
            ends[i] = top | top >> widths[c];
            colors[i] |= ends[i] << 8 * c;
        }
        colors[2] |= between(ends[0], ends[1], 1, four ? 3 : 2) << 8 * c;
        if (four) colors[3] |= between(ends[0], ends[1], 2, 3) << 8 * c;
    }
    for (int i = 0; i < 16; i++) texels[i] = colors[surf_le32(block + 4) >> 2 * i & 3];
}

static void decode_channel(const uint8_t *block, int channel, uint32_t texels[16]) {
    uint32_t values[8] = {block[0], block[1], [7] = 255}, steps = block[0] > block[1] ? 7 : 5;
    for (uint32_t i = 1; i < steps; i++) values[i + 1] = between(block[0], block[1], i, steps);
    uint64_t indices = surf_le64(block) >> 16;
    for (int i = 0; i < 16; i++)
        texels[i] = (texels[i] & ~(255U << 8 * channel)) | values[indices >> 3 * i & 7]
                                                               << 8 * channel;
}

/* BC5 has no blue, so it gets the one that makes a unit normal, as a shader would give it. */
static uint32_t with_rising_part(uint32_t texel) {
    float x = (float)(texel & 255) / 127.5F - 1, y = (float)(texel >> 8 & 255) / 127.5F - 1;
    float z = sqrtf(SURF_MAX(1 - x * x - y * y, 0.0F));
    return (texel & 0xffff) | (uint32_t)surf_unit_to_u8(z * 0.5F + 0.5F) << 16 | OPAQUE;
}

static void decode_block(const surf_gpu_picture *picture, const uint8_t *block,
                         uint32_t texels[16]) {
    surf_gpu_format format = picture->format;
    if (format == SURF_GPU_BC7) surf_bc7_decode(block, texels);
    if (format == SURF_GPU_BC1)
        decode_colors(block, false, picture->has_holes ? 0 : OPAQUE, texels);
    if (format == SURF_GPU_BC3) decode_colors(block + 8, true, 0, texels);
    if (format == SURF_GPU_BC3) decode_channel(block, 3, texels);
    if (format == SURF_GPU_BC4 || format == SURF_GPU_BC5) decode_channel(block, 0, texels);
    if (format != SURF_GPU_BC5) return;
    decode_channel(block + 8, 1, texels);
    for (int i = 0; i < 16; i++) texels[i] = with_rising_part(texels[i]);
}

/* One block's texels, as a picture of `format` stores them. */
static void decode_as(const surf_gpu_picture *picture, const uint8_t *block, surf_format format,
                      uint8_t *to) {
    uint32_t texels[16] = {0};
    uint16_t halves[16][3];
    if (format == SURF_RGBA32F) {
        surf_bc6h_decode(block, halves);
        for (size_t i = 0; i < 64; i++)
            memcpy(to + 4 * i, &(float){i % 4 < 3 ? surf_float_of_half(halves[i / 4][i % 4]) : 1},
                   4);
        return;
    }
    decode_block(picture, block, texels);
    for (size_t i = 0; format == SURF_GREY8 && i < 16; i++) to[i] = (uint8_t)texels[i];
    for (size_t i = 0; format == SURF_RGBA8 && i < 16; i += 2)
        surf_store_le64(to + 4 * i, texels[i] | (uint64_t)texels[i + 1] << 32);
}

/* The rows of blocks from this one on, as many as `to` has room for. */
static void decode_rows(const surf_gpu_picture *picture, const uint8_t *block, surf_image *to) {
    size_t size = surf_format_size(to->format), unit = surf_gpu_unit_size(picture->format);
    for (uint32_t top = 0; top < to->height; top += 4) {
        for (uint32_t left = 0; left < to->width; left += 4, block += unit) {
            uint8_t texels[16 * sizeof(float[4])];
            decode_as(picture, block, to->format, texels);
            for (size_t y = 0; y < SURF_MIN(4U, to->height - top); y++)
                memcpy((uint8_t *)surf_image_row(to, top + y) + left * size, texels + 4 * y * size,
                       SURF_MIN(4U, to->width - left) * size);
        }
    }
}

static surf_format decoded_format(surf_gpu_format format) {
    return format == SURF_GPU_BC6H  ? SURF_RGBA32F
           : format == SURF_GPU_BC4 ? SURF_GREY8
                                    : SURF_RGBA8;
}

surf_status surf_gpu_decode(const surf_gpu_picture *picture, uint32_t number, surf_image **out,
                            surf_error *err) {
    *out = NULL;
    const surf_gpu_level *level = surf_gpu_picture_level(picture, number);
    if (!level)
        return surf_fail(err, SURF_E_ARGUMENT, "there is no level %u, since the picture has %u",
                         number, picture->level_count);
    SURF_TRY(
        surf_image_create(level->width, level->height, decoded_format(picture->format), out, err));
    if (picture->format == SURF_GPU_RGBA8)
        memcpy((*out)->pixels, level->data, level->size);
    else
        decode_rows(picture, level->data, *out);
    return SURF_OK;
}

/* ---- PSNR ------------------------------------------------------------------------------------ */

enum { BAND_ROWS = 32 };

typedef struct measuring {
    const surf_gpu_picture *picture;
    const surf_block_job *job;
    size_t channels;
    uint64_t *errors; /* of each band */
} measuring;

static uint64_t error_of_row(const measuring *m, const surf_image *band, uint32_t row, uint32_t y,
                             uint8_t *scratch) {
    uint64_t sum = 0;
    size_t width = band->width;
    if (band->format == SURF_RGBA32F) {
        const float *got = surf_image_row(band, row), *meant = surf_image_row(m->job->image, y);
        for (size_t i = 0; i < 4 * width; i++) {
            int64_t miss =
                surf_half_of_float(got[i]) - (meant[i] > 0 ? surf_half_of_float(meant[i]) : 0);
            if (i % 4 < 3) sum += (uint64_t)(miss * miss);
        }
        return sum;
    }
    uint8_t *got = scratch, *meant = scratch + 4 * width;
    surf_image_read8(band, 0, row, width, got);
    surf_image_read8(m->job->image, 0, y, width, meant);
    for (size_t x = 0; x < width; x++, got += 4, meant += 4)
        for (size_t c = 0; c < m->channels && !(m->picture->has_holes && !got[3]); c++)
            sum += (uint64_t)((got[c] - meant[c]) * (got[c] - meant[c]));
    return sum;
}

static surf_status measure_band(void *user, surf_chunk chunk, surf_error *err) {
    const measuring *m = user;
    const surf_gpu_level *level = &m->picture->levels[0];
    surf_image *band;
    SURF_TRY(surf_image_create(level->width, (uint32_t)(chunk.end - chunk.begin),
                               decoded_format(m->picture->format), &band, err));
    decode_rows(m->picture,
                level->data +
                    surf_gpu_level_size(m->picture->format, level->width, (uint32_t)chunk.begin),
                band);
    uint8_t *scratch = malloc(8 * (size_t)level->width);
    for (uint32_t row = 0; scratch && row < band->height; row++)
        m->errors[chunk.index] += error_of_row(m, band, row, (uint32_t)chunk.begin + row, scratch);
    bool failed = !scratch;
    free(scratch);
    surf_image_destroy(band);
    return failed ? surf_out_of_memory(err) : SURF_OK;
}

surf_status surf_gpu_measure(surf_context *ctx, surf_gpu_picture *picture,
                             const surf_block_job *job, surf_error *err) {
    surf_gpu_format format = picture->format;
    uint64_t errors[SURF_MAX_SIDE / BAND_ROWS] = {0}, total = 0;
    bool has_alpha = !job->opaque && (format == SURF_GPU_BC3 || format == SURF_GPU_BC7);
    measuring m = {picture, job,
                   format == SURF_GPU_BC4   ? 1
                   : format == SURF_GPU_BC5 ? 2
                                            : 3U + has_alpha,
                   errors};
    SURF_TRY(surf_parallel_try(ctx, NULL, job->image->height, BAND_ROWS, measure_band, &m, err));
    for (size_t i = 0; i < SURF_COUNT(errors); i++) total += errors[i];
    double peak = format == SURF_GPU_BC6H ? SURF_HALF_MAX_BITS : 255;
    double mean = (double)total / (double)surf_image_area(job->image) / (double)m.channels;
    double decibels = total ? 10 * surf_log(peak * peak / mean) / surf_log(10) : SURF_EXACT_PSNR;
    picture->psnr = (float)SURF_MIN(decibels, SURF_EXACT_PSNR);
    return SURF_OK;
}
