/* The layout of unsigned BC6H blocks. */
#ifndef SURF_IMAGE_GPU_BC6H_H
#define SURF_IMAGE_GPU_BC6H_H

#include <stdbool.h>
#include <stdint.h>

enum { SURF_BC6H_MODES = 14, SURF_BC6H_PARTITIONS = 32 };

typedef struct surf_bc6h_mode {
    uint8_t code, subsets, bits;
    bool differences;      /* the other ends are stored less the first */
    uint8_t other_bits[3]; /* of those, in each channel */
    /* Where the ends' bits go. `end` counts from 1, by channel within each; 0 ends the list. */
    struct {
        uint8_t end, first, last;
    } runs[24];
} surf_bc6h_mode;

extern const surf_bc6h_mode surf_bc6h_modes[SURF_BC6H_MODES];

typedef struct surf_bc6h_block {
    uint32_t mode; /* its place in the table */
    uint32_t partition;
    uint32_t ends[2][2][3]; /* widened to 16 bits */
    uint64_t indices;       /* a nibble each */
} surf_bc6h_block;

/* Either end may come first, but the differences must fit once the anchors are settled. */
void surf_bc6h_pack(surf_bc6h_block *block, uint8_t out[16]);
void surf_bc6h_decode(const uint8_t block[16], uint16_t halves[16][3]);

#endif
