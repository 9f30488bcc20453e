/* Blocks of 4 x 4 texels. The encoders give a block to each vector lane, so that one source serves
 * every width, and a block's bytes never depend on the others of its batch. */
#ifndef SURF_IMAGE_GPU_BLOCKS_H
#define SURF_IMAGE_GPU_BLOCKS_H

#include "base/context.h"
#include "image/image.h"

enum { SURF_BATCH = 8 };

typedef struct surf_block_batch {
    /* By texel and then by block. Red is the low byte. For BC6H the first has the halves of red and
     * green, and `blues` the rest. */
    uint32_t texels[16][SURF_BATCH], blues[16][SURF_BATCH];
    uint8_t *out[SURF_BATCH];
} surf_block_batch;

typedef enum surf_block_alpha {
    SURF_BLOCK_NO_ALPHA,   /* the whole picture is opaque, so BC7 may give 254 */
    SURF_BLOCK_OPAQUE,     /* these blocks are, and must stay so */
    SURF_BLOCK_TRANSLUCENT /* 0 and 255 must stay as they are */
} surf_block_alpha;

SURF_DECLARE_KERNEL(void, surf_bc7_encode, const surf_block_batch *batch, surf_quality quality,
                    surf_block_alpha alpha);
SURF_DECLARE_KERNEL(void, surf_bc6h_encode, const surf_block_batch *batch, surf_quality quality);
/* A texel whose alpha is below `threshold` is a hole. BC3's colour has none, always has four
 * colours, and is the second half of its block. */
SURF_DECLARE_KERNEL(void, surf_bc1_encode, const surf_block_batch *batch, surf_quality quality,
                    uint32_t threshold, bool in_bc3);
/* One channel, to `offset` in each block. Alpha keeps 0 and 255 as they are. */
SURF_DECLARE_KERNEL(void, surf_bc4_encode, const surf_block_batch *batch, surf_quality quality,
                    uint32_t channel, size_t offset);

/* For BC6H `image` is in floats, and for the rest in any format, taken as it is stored. `out` has
 * room for surf_gpu_level_size bytes. */
typedef struct surf_block_job {
    const surf_image *image;
    surf_gpu_format format;
    surf_quality quality;
    bool opaque;        /* the whole of the largest level */
    bool normalizes;    /* a normal that is far from unit is made so */
    uint32_t threshold; /* of BC1's holes */
    uint8_t *out;
} surf_block_job;

surf_status surf_encode_blocks(surf_context *ctx, const surf_block_job *job, surf_error *err);

/* Of a block, or for SURF_GPU_RGBA8 of a texel. */
size_t surf_gpu_unit_size(surf_gpu_format format);
size_t surf_gpu_level_size(surf_gpu_format format, uint32_t width, uint32_t height);

#endif
