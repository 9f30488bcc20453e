#include "image/gpu/bc7.h"

#include "image/gpu/bits.h"

const surf_bc7_mode surf_bc7_modes[8] = {
    {3, 4, 0, 0, 4, 0, 1, 0, 3, 0}, {2, 6, 0, 0, 6, 0, 0, 1, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 0, 2, 0},
    {2, 6, 0, 0, 7, 0, 1, 0, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 0, 2, 2},
    {1, 0, 0, 0, 7, 7, 1, 0, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 0, 2, 0},
};

#define ALPHA 0xff000000U

/* Swaps alpha with the rotation's channel. */
static inline uint32_t rotated(uint32_t texel, uint32_t rotation) {
    uint32_t shift = 8 * ((rotation + 3) % 4), change = (texel >> shift ^ texel >> 24) & 255;
    return texel ^ change << shift ^ change << 24;
}

static inline void swap_channels(uint32_t ends[2], uint32_t channels, bool swaps) {
    uint32_t change = (ends[0] ^ ends[1]) & channels & -(uint32_t)swaps;
    ends[0] ^= change;
    ends[1] ^= change;
}

/* Inlined for each mode, whose widths are then constants. */
static inline __attribute__((always_inline)) void pack_as(uint32_t number, surf_bc7_block *b,
                                                          uint8_t out[16]) {
    const surf_bc7_mode m = surf_bc7_modes[number];
    surf_partition partition = surf_partition_of(m.subsets, b->partition);
    for (int end = 0; m.rotation && end < 2; end++)
        b->ends[0][end] = rotated(b->ends[0][end], b->rotation);
    bool swapped = m.selector && b->selector;
    for (uint32_t s = 0; s < m.subsets; s++)
        swap_channels(
            b->ends[s], m.second_index ? ~ALPHA : ~0U,
            surf_settle_anchor(&b->indices, &partition, s, swapped ? m.second_index : m.index));
    if (m.second_index)
        swap_channels(
            b->ends[0], ALPHA,
            surf_settle_anchor(&b->alphas, &partition, 0, swapped ? m.index : m.second_index));

    uint32_t count = 2U * m.subsets;
    surf_bits bits = {0};
    surf_bits_put(&bits, 1U << number, number + 1);
    if (m.partition) surf_bits_put(&bits, b->partition, m.partition);
    if (m.rotation) surf_bits_put(&bits, b->rotation, m.rotation);
    if (m.selector) surf_bits_put(&bits, b->selector, m.selector);
#pragma GCC unroll 4
    for (uint32_t c = 0; c < 4; c++) {
        uint32_t width = c < 3 ? m.color : m.alpha;
#pragma GCC unroll 6
        for (uint32_t e = 0; e < count; e++)
            surf_bits_put(&bits, (b->ends[e / 2][e % 2] >> 8 * c & 255) >> (8 - width), width);
    }
    for (uint32_t e = 0; e < count; e++)
        if (m.p_each || (m.p_shared && e % 2))
            surf_bits_put(&bits, b->ends[e / 2][e % 2] >> (7 - m.color) & 1, 1);
    surf_bits_put_indices(&bits, swapped ? b->alphas : b->indices, &partition, m.subsets, m.index);
    if (m.second_index)
        surf_bits_put_indices(&bits, swapped ? b->indices : b->alphas, &partition, 1,
                              m.second_index);
    surf_bits_store(&bits, out);
}

void surf_bc7_pack(surf_bc7_block *block, uint8_t out[16]) {
    switch (block->mode) {
    case 0: pack_as(0, block, out); break;
    case 1: pack_as(1, block, out); break;
    case 2: pack_as(2, block, out); break;
    case 3: pack_as(3, block, out); break;
    case 4: pack_as(4, block, out); break;
    case 5: pack_as(5, block, out); break;
    case 6: pack_as(6, block, out); break;
    default: pack_as(7, block, out); break;
    }
}

static uint32_t widened(uint32_t code, uint32_t width) {
    code <<= 8 - width;
    return code | code >> width;
}

/* Mode 5's ends have 7 bits, so they are the even values below 128 and the odd ones above. Each of
 * the rest lies a third of the way from the end below it to the end above. */
void surf_bc7_pack_flat(uint32_t texel, uint8_t out[16]) {
    surf_bc7_block block = {5, .ends = {{texel & ALPHA, texel & ALPHA}},
                            .indices = 0x1111111111111111};
    for (uint32_t shift = 0; shift < 24; shift += 8) {
        uint32_t value = texel >> shift & 255, first = value, second = value;
        if (widened(value >> 1, 7) != value) {
            first = value == 128 ? 129 : value - 1;
            second = value == 128 ? 126 : value == 127 ? 129 : value + 1;
        }
        block.ends[0][0] |= first << shift;
        block.ends[0][1] |= second << shift;
    }
    surf_bc7_pack(&block, out);
}

static void take_ends(surf_bits *bits, const surf_bc7_mode *m, uint32_t ends[6][4]) {
    uint32_t count = 2U * m->subsets, has_p = m->p_each | m->p_shared, p = 0;
    for (int c = 0; c < 4; c++)
        for (uint32_t e = 0; e < count; e++)
            ends[e][c] = surf_bits_take(bits, c < 3 ? m->color : m->alpha);
    for (uint32_t e = 0; e < count; e++) {
        if (m->p_each || (m->p_shared && e % 2 == 0)) p = surf_bits_take(bits, 1);
        for (int c = 0; c < 4; c++) {
            uint32_t width = c < 3 ? m->color : m->alpha;
            ends[e][c] = width ? widened(ends[e][c] << has_p | p, width + has_p) : 255;
        }
    }
}

void surf_bc7_decode(const uint8_t block[16], uint32_t texels[16]) {
    memset(texels, 0, 16 * sizeof *texels);
    if (!block[0]) return; /* the reserved mode */
    uint32_t number = (uint32_t)__builtin_ctz(block[0]), ends[6][4] = {0};
    const surf_bc7_mode *m = &surf_bc7_modes[number];
    surf_bits bits = surf_bits_load(block);
    surf_bits_take(&bits, number + 1);
    surf_partition partition = surf_partition_of(m->subsets, surf_bits_take(&bits, m->partition));
    uint32_t rotation = surf_bits_take(&bits, m->rotation);
    uint32_t selector = surf_bits_take(&bits, m->selector);
    take_ends(&bits, m, ends);
    uint8_t weights[2][16];
    surf_bits_take_weights(&bits, &partition, m->index, weights[0]);
    if (m->second_index) surf_bits_take_weights(&bits, &partition, m->second_index, weights[1]);
    const uint8_t *colors = weights[selector], *alphas = weights[m->second_index && !selector];
    /* With a channel in each 16 bits, one multiplication blends them all. */
    const uint64_t ones = 0x0001000100010001;
    uint64_t spread[6];
    for (int e = 0; e < 2 * m->subsets; e++)
        spread[e] = ends[e][0] | (uint64_t)ends[e][1] << 32 | ends[e][2] << 16;
    for (int i = 0; i < 16; i++) {
        size_t first = 2 * (size_t)surf_subset_of(&partition, i);
        uint64_t rgb =
            spread[first] * (64U - colors[i]) + spread[first + 1] * colors[i] + 32 * ones;
        rgb = rgb >> 6 & 255 * ones;
        uint32_t alpha = surf_blend64(ends[first][3], ends[first + 1][3], alphas[i]);
        texels[i] = rotated((uint32_t)(rgb | rgb >> 24) | alpha << 24, rotation);
    }
}
