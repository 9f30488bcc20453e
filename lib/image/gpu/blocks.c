/* Cuts a picture into blocks, and hands them to the kernels in batches of one kind. */
#include "image/gpu/blocks.h"

#include "base/maths.h"
#include "base/parallel.h"
#include "image/gpu/bc7.h"
#include "image/gpu/bits.h"
#include "image/linear.h"
#include "image/resample.h"

#include <stdlib.h>

enum { BLOCKS_PER_CHUNK = 1024 };

size_t surf_gpu_unit_size(surf_gpu_format format) {
    return format == SURF_GPU_RGBA8 ? 4 : format == SURF_GPU_BC1 || format == SURF_GPU_BC4 ? 8 : 16;
}

size_t surf_gpu_level_size(surf_gpu_format format, uint32_t width, uint32_t height) {
    size_t side = format == SURF_GPU_RGBA8 ? 1 : 4;
    return surf_ceil_div(width, side) * surf_ceil_div(height, side) * surf_gpu_unit_size(format);
}

typedef struct queue {
    surf_block_batch batch;
    size_t count;
    surf_block_alpha alpha;
} queue;

typedef struct work {
    surf_context *ctx;
    const surf_block_job *job;
} work;

/* Lanes that are not filled hold earlier blocks, or zeros, and write to no purpose. */
static void flush(const work *w, queue *q) {
    if (!q->count) return;
    uint8_t spare[16];
    for (; q->count < SURF_BATCH; q->count++) q->batch.out[q->count] = spare;
    const surf_block_batch *batch = &q->batch;
    surf_quality quality = w->job->quality;
    switch (w->job->format) {
    case SURF_GPU_BC1:
        SURF_KERNEL(w->ctx, surf_bc1_encode)(batch, quality, w->job->threshold, false);
        break;
    case SURF_GPU_BC3:
        SURF_KERNEL(w->ctx, surf_bc4_encode)(batch, quality, 3, 0);
        SURF_KERNEL(w->ctx, surf_bc1_encode)(batch, quality, 0, true);
        break;
    case SURF_GPU_BC5: SURF_KERNEL(w->ctx, surf_bc4_encode)(batch, quality, 1, 8); /* fallthrough */
    case SURF_GPU_BC4: SURF_KERNEL(w->ctx, surf_bc4_encode)(batch, quality, 0, 0); break;
    case SURF_GPU_BC6H: SURF_KERNEL(w->ctx, surf_bc6h_encode)(batch, quality); break;
    default: SURF_KERNEL(w->ctx, surf_bc7_encode)(batch, quality, q->alpha); break;
    }
    memset(q->batch.out, 0, sizeof q->batch.out);
    q->count = 0;
}

/* Rounding to 8 bits leaves a unit vector's squared length within this of 1, in steps of 1/255. */
#define UNIT_SLACK (4 * 255 * 255 / 100)

static void normalize_row(uint8_t *rgba, size_t width) {
    for (size_t i = 0; i < width; i++, rgba += 4) {
        int x = 2 * rgba[0] - 255, y = 2 * rgba[1] - 255, z = 2 * rgba[2] - 255;
        if (abs(x * x + y * y + z * z - 255 * 255) <= UNIT_SLACK) continue;
        float rgb[3] = {(float)rgba[0] / 255, (float)rgba[1] / 255, (float)rgba[2] / 255};
        surf_normalize_stored(rgb);
        for (int c = 0; c < 3; c++) rgba[c] = surf_unit_to_u8(rgb[c]);
    }
}

/* As RGBA bytes or halves. The last texel is repeated to fill the last block. */
static void read_row(const surf_block_job *job, uint32_t y, size_t size, uint8_t *row) {
    size_t width = job->image->width;
    if (job->format == SURF_GPU_BC6H) {
        const float *samples = surf_image_row(job->image, y);
        for (size_t i = 0; i < 4 * width; i++) {
            uint16_t half = samples[i] > 0 ? surf_half_of_float(samples[i]) : 0;
            row[2 * i] = (uint8_t)half;
            row[2 * i + 1] = (uint8_t)(half >> 8);
        }
    } else {
        surf_image_read8(job->image, 0, y, width, row);
        if (job->normalizes) normalize_row(row, width);
    }
    for (size_t x = width; x % 4; x++) memcpy(row + x * size, row + (width - 1) * size, size);
}

static void add_block(const work *w, queue queues[2], const uint8_t *corner, size_t pitch,
                      uint8_t *out) {
    queue *q = queues;
    if (w->job->format == SURF_GPU_BC6H) {
        for (size_t i = 0; i < 16; i++) {
            const uint8_t *texel = corner + i / 4 * pitch + i % 4 * 8;
            q->batch.texels[i][q->count] = surf_le32(texel);
            q->batch.blues[i][q->count] = surf_le32(texel + 4);
        }
    } else {
        uint32_t texels[16], all = ~0U, any = 0;
#pragma GCC unroll 16
        for (size_t i = 0; i < 16; i++) {
            texels[i] = surf_le32(corner + i / 4 * pitch + i % 4 * 4);
            all &= texels[i];
            any |= texels[i];
        }
        if (w->job->format == SURF_GPU_BC7 && all == any) {
            surf_bc7_pack_flat(all, out);
            return;
        }
        q += all >> 24 < 255;
#pragma GCC unroll 16
        for (size_t i = 0; i < 16; i++) q->batch.texels[i][q->count] = texels[i];
    }
    q->batch.out[q->count++] = out;
    if (q->count == SURF_BATCH) flush(w, q);
}

static surf_status encode_rows(void *user, surf_chunk chunk, surf_error *err) {
    const work *w = user;
    const surf_block_job *job = w->job;
    size_t across = surf_ceil_div(job->image->width, 4), unit = surf_gpu_unit_size(job->format);
    size_t size = job->format == SURF_GPU_BC6H ? 8 : 4, pitch = 4 * across * size;
    uint8_t *rows = calloc(4, pitch);
    if (!rows) return surf_out_of_memory(err);
    queue queues[2] = {{.alpha = job->opaque ? SURF_BLOCK_NO_ALPHA : SURF_BLOCK_OPAQUE},
                       {.alpha = SURF_BLOCK_TRANSLUCENT}};
    for (size_t row = chunk.begin; row < chunk.end; row++) {
        for (size_t y = 0; y < 4; y++)
            read_row(job, (uint32_t)SURF_MIN(4 * row + y, job->image->height - 1U), size,
                     rows + y * pitch);
        for (size_t x = 0; x < across; x++)
            add_block(w, queues, rows + 4 * x * size, pitch, job->out + (row * across + x) * unit);
    }
    flush(w, &queues[0]);
    flush(w, &queues[1]);
    free(rows);
    return SURF_OK;
}

surf_status surf_encode_blocks(surf_context *ctx, const surf_block_job *job, surf_error *err) {
    size_t grain = surf_ceil_div(BLOCKS_PER_CHUNK, surf_ceil_div(job->image->width, 4));
    return surf_parallel_try(ctx, "encoding", surf_ceil_div(job->image->height, 4), grain,
                             encode_rows, &(work){ctx, job}, err);
}
