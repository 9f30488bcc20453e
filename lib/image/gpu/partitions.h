/* The ways in which BC7 and BC6H divide a block's texels among two or three subsets. */
#ifndef SURF_IMAGE_GPU_PARTITIONS_H
#define SURF_IMAGE_GPU_PARTITIONS_H

#include <stdint.h>

enum { SURF_PARTITIONS = 64 };

typedef struct surf_partition {
    uint16_t members[3]; /* of each subset: bit i for texel i, in row order */
    uint8_t anchors[3];  /* the texel of each whose index lacks its top bit */
} surf_partition;

/* Those of two subsets, and those of three. */
extern const surf_partition surf_partitions[2][SURF_PARTITIONS];

static inline surf_partition surf_partition_of(uint32_t subsets, uint32_t number) {
    return subsets > 1 ? surf_partitions[subsets - 2][number] : (surf_partition){{0xffff}, {0}};
}

static inline uint32_t surf_subset_of(const surf_partition *partition, int texel) {
    return (partition->members[1] >> texel & 1U) + 2 * (partition->members[2] >> texel & 1U);
}

#endif
