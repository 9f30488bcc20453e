/* The 128 bits of a BC7 or BC6H block, which hold their fields from bit 0 up. */
#ifndef SURF_IMAGE_GPU_BITS_H
#define SURF_IMAGE_GPU_BITS_H

#include "base/bytes.h"
#include "image/gpu/partitions.h"

typedef struct surf_bits {
    uint64_t low, high;
    uint32_t at; /* while it is written */
} surf_bits;

/* `value` has no bits above `count`. */
static inline void surf_bits_put(surf_bits *bits, uint64_t value, uint32_t count) {
    if (bits->at < 64) bits->low |= value << bits->at;
    if (bits->at < 64 && bits->at + count > 64) bits->high |= value >> 1 >> (63 - bits->at);
    if (bits->at >= 64 && count) bits->high |= value << (bits->at - 64);
    bits->at += count;
}

/* Up to 32 of them. */
static inline uint32_t surf_bits_take(surf_bits *bits, uint32_t count) {
    uint32_t value = (uint32_t)(bits->low & ((1ULL << count) - 1));
    bits->low = bits->low >> count | bits->high << 1 << (63 - count);
    bits->high >>= count;
    return value;
}

static inline uint64_t surf_le64(const uint8_t *at) {
    return surf_le32(at) | (uint64_t)surf_le32(at + 4) << 32;
}

static inline void surf_store_le64(uint8_t *to, uint64_t value) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    value = __builtin_bswap64(value);
#endif
    memcpy(to, &value, sizeof value);
}

static inline surf_bits surf_bits_load(const uint8_t block[16]) {
    return (surf_bits){surf_le64(block), surf_le64(block + 8), 0};
}

static inline void surf_bits_store(const surf_bits *bits, uint8_t block[16]) {
    surf_store_le64(block, bits->low);
    surf_store_le64(block + 8, bits->high);
}

/* The encoders hold a block's indices in a nibble each. This closes them up to `width` bits. */
static inline uint64_t surf_close_nibbles(uint64_t x, uint32_t width) {
    x = (x & 0x0f0f0f0f0f0f0f0f) | (x & 0xf0f0f0f0f0f0f0f0) >> (4 - width);
    x = (x & 0x00ff00ff00ff00ff) | (x & 0xff00ff00ff00ff00) >> (8 - 2 * width);
    x = (x & 0x0000ffff0000ffff) | (x & 0xffff0000ffff0000) >> (16 - 4 * width);
    return (x & 0xffffffff) | (x & 0xffffffff00000000) >> (32 - 8 * width);
}

/* Moves bit i to the bottom of nibble i. */
static inline uint64_t surf_open_to_nibbles(uint16_t bits) {
    uint64_t x = bits;
    x = (x | x << 24) & 0x000000ff000000ff;
    x = (x | x << 12) & 0x000f000f000f000f;
    x = (x | x << 6) & 0x0303030303030303;
    return (x | x << 3) & 0x1111111111111111;
}

/* An anchor's index must have a top bit of 0. If it has not, this turns its subset's indices round
 * and returns true, and the caller swaps the ends. */
static inline bool surf_settle_anchor(uint64_t *nibbles, const surf_partition *partition,
                                      uint32_t subset, uint32_t width) {
    uint64_t turns = *nibbles >> (4 * partition->anchors[subset] + width - 1) & 1;
    *nibbles ^= surf_open_to_nibbles(partition->members[subset]) * (turns * ((1U << width) - 1));
    return turns;
}

static inline void surf_bits_put_indices(surf_bits *bits, uint64_t nibbles,
                                         const surf_partition *partition, uint32_t subsets,
                                         uint32_t width) {
    uint64_t all = surf_close_nibbles(nibbles, width);
    const uint8_t *anchors = partition->anchors;
    uint8_t falling[3] = {anchors[1], anchors[2], 0};
    if (falling[0] < falling[1]) falling[0] = anchors[2], falling[1] = anchors[1];
    for (uint32_t i = 0; i < subsets; i++) {
        uint64_t below = (1ULL << ((falling[i] + 1U) * width - 1)) - 1;
        all = (all & below) | (all >> 1 & ~below);
    }
    surf_bits_put(bits, all, 16 * width - subsets);
}

/* Takes the sixteen indices, and gives each one's weight in 64ths. */
static inline void surf_bits_take_weights(surf_bits *bits, const surf_partition *partition,
                                          uint32_t width, uint8_t weights[16]) {
    static const uint8_t table[3][16] = {
        {0, 21, 43, 64},
        {0, 9, 18, 27, 37, 46, 55, 64},
        {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64}};
    uint32_t anchors = 1U | 1U << partition->anchors[1] | 1U << partition->anchors[2];
    for (int i = 0; i < 16; i++)
        weights[i] = table[width - 2][surf_bits_take(bits, width - (anchors >> i & 1))];
}

static inline uint32_t surf_blend64(uint32_t a, uint32_t b, uint32_t weight) {
    return (a * (64 - weight) + b * weight + 32) >> 6;
}

#endif
