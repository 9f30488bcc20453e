/* The layout of BC7 blocks. */
#ifndef SURF_IMAGE_GPU_BC7_H
#define SURF_IMAGE_GPU_BC7_H

#include <stdint.h>

/* The widths of a mode's fields. */
typedef struct surf_bc7_mode {
    uint8_t subsets, partition, rotation, selector, color, alpha;
    uint8_t p_each, p_shared; /* for each end, or for each subset */
    uint8_t index, second_index;
} surf_bc7_mode;

extern const surf_bc7_mode surf_bc7_modes[8];

/* Texels and ends have red in the low byte. */
typedef struct surf_bc7_block {
    uint32_t mode, partition;
    uint32_t rotation;        /* the channel, from 1, that takes alpha's place */
    uint32_t selector;        /* in mode 4: the colour has the 3-bit indices */
    uint32_t ends[3][2];      /* widened, and not rotated */
    uint64_t indices, alphas; /* a nibble each; the second only in modes 4 and 5 */
} surf_bc7_block;

/* Either end may come first. */
void surf_bc7_pack(surf_bc7_block *block, uint8_t out[16]);
/* Exactly one colour. */
void surf_bc7_pack_flat(uint32_t texel, uint8_t out[16]);
void surf_bc7_decode(const uint8_t block[16], uint32_t texels[16]);

#endif
