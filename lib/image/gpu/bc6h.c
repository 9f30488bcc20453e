#include "image/gpu/bc6h.h"

#include "image/gpu/bits.h"

enum { R0 = 1, G0, B0, R1, G1, B1, R2, G2, B2, R3, G3, B3, PARTITION_BITS = 5 };

/* From the Khronos Data Format Specification, as partitions.c is. */
// clang-format off
const surf_bc6h_mode surf_bc6h_modes[SURF_BC6H_MODES] = {
    {0, 2, 10, true, {5, 5, 5}, {{G2, 4, 4}, {B2, 4, 4}, {B3, 4, 4}, {R0, 0, 9}, {G0, 0, 9},
     {B0, 0, 9}, {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3},
     {B1, 0, 4}, {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    {1, 2, 7, true, {6, 6, 6}, {{G2, 5, 5}, {G3, 4, 4}, {G3, 5, 5}, {R0, 0, 6}, {B3, 0, 0},
     {B3, 1, 1}, {B2, 4, 4}, {G0, 0, 6}, {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 0, 6},
     {B3, 3, 3}, {B3, 5, 5}, {B3, 4, 4}, {R1, 0, 5}, {G2, 0, 3}, {G1, 0, 5}, {G3, 0, 3},
     {B1, 0, 5}, {B2, 0, 3}, {R2, 0, 5}, {R3, 0, 5}}},
    {2, 2, 11, true, {5, 4, 4}, {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 4}, {R0, 10, 10},
     {G2, 0, 3}, {G1, 0, 3}, {G0, 10, 10}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 3}, {B0, 10, 10},
     {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    {6, 2, 11, true, {4, 5, 4}, {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 10, 10},
     {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {G0, 10, 10}, {G3, 0, 3}, {B1, 0, 3}, {B0, 10, 10},
     {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 3}, {B3, 0, 0}, {B3, 2, 2}, {R3, 0, 3}, {G2, 4, 4},
     {B3, 3, 3}}},
    {10, 2, 11, true, {4, 4, 5}, {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 10, 10},
     {B2, 4, 4}, {G2, 0, 3}, {G1, 0, 3}, {G0, 10, 10}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4},
     {B0, 10, 10}, {B2, 0, 3}, {R2, 0, 3}, {B3, 1, 1}, {B3, 2, 2}, {R3, 0, 3}, {B3, 4, 4},
     {B3, 3, 3}}},
    {14, 2, 9, true, {5, 5, 5}, {{R0, 0, 8}, {B2, 4, 4}, {G0, 0, 8}, {G2, 4, 4}, {B0, 0, 8},
     {B3, 4, 4}, {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3}, {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3},
     {B1, 0, 4}, {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2}, {R3, 0, 4}, {B3, 3, 3}}},
    {18, 2, 8, true, {6, 5, 5}, {{R0, 0, 7}, {G3, 4, 4}, {B2, 4, 4}, {G0, 0, 7}, {B3, 2, 2},
     {G2, 4, 4}, {B0, 0, 7}, {B3, 3, 3}, {B3, 4, 4}, {R1, 0, 5}, {G2, 0, 3}, {G1, 0, 4},
     {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 4}, {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 5}, {R3, 0, 5}}},
    {22, 2, 8, true, {5, 6, 5}, {{R0, 0, 7}, {B3, 0, 0}, {B2, 4, 4}, {G0, 0, 7}, {G2, 5, 5},
     {G2, 4, 4}, {B0, 0, 7}, {G3, 5, 5}, {B3, 4, 4}, {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3},
     {G1, 0, 5}, {G3, 0, 3}, {B1, 0, 4}, {B3, 1, 1}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2},
     {R3, 0, 4}, {B3, 3, 3}}},
    {26, 2, 8, true, {5, 5, 6}, {{R0, 0, 7}, {B3, 1, 1}, {B2, 4, 4}, {G0, 0, 7}, {B2, 5, 5},
     {G2, 4, 4}, {B0, 0, 7}, {B3, 5, 5}, {B3, 4, 4}, {R1, 0, 4}, {G3, 4, 4}, {G2, 0, 3},
     {G1, 0, 4}, {B3, 0, 0}, {G3, 0, 3}, {B1, 0, 5}, {B2, 0, 3}, {R2, 0, 4}, {B3, 2, 2},
     {R3, 0, 4}, {B3, 3, 3}}},
    {30, 2, 6, false, {6, 6, 6}, {{R0, 0, 5}, {G3, 4, 4}, {B3, 0, 0}, {B3, 1, 1}, {B2, 4, 4},
     {G0, 0, 5}, {G2, 5, 5}, {B2, 5, 5}, {B3, 2, 2}, {G2, 4, 4}, {B0, 0, 5}, {G3, 5, 5},
     {B3, 3, 3}, {B3, 5, 5}, {B3, 4, 4}, {R1, 0, 5}, {G2, 0, 3}, {G1, 0, 5}, {G3, 0, 3},
     {B1, 0, 5}, {B2, 0, 3}, {R2, 0, 5}, {R3, 0, 5}}},
    {3, 1, 10, false, {10, 10, 10}, {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 9}, {G1, 0, 9},
     {B1, 0, 9}}},
    {7, 1, 11, true, {9, 9, 9}, {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 8}, {R0, 10, 10},
     {G1, 0, 8}, {G0, 10, 10}, {B1, 0, 8}, {B0, 10, 10}}},
    {11, 1, 12, true, {8, 8, 8}, {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 7}, {R0, 11, 10},
     {G1, 0, 7}, {G0, 11, 10}, {B1, 0, 7}, {B0, 11, 10}}},
    {15, 1, 16, true, {4, 4, 4}, {{R0, 0, 9}, {G0, 0, 9}, {B0, 0, 9}, {R1, 0, 3}, {R0, 15, 10},
     {G1, 0, 3}, {G0, 15, 10}, {B1, 0, 3}, {B0, 15, 10}}},
};
// clang-format on

static uint32_t code_bits(uint32_t code) {
    return code & 2 ? 5 : 2;
}

static uint32_t low_bits(uint32_t value, uint32_t count) {
    return value & ((1U << count) - 1);
}

void surf_bc6h_pack(surf_bc6h_block *b, uint8_t out[16]) {
    const surf_bc6h_mode *m = &surf_bc6h_modes[b->mode];
    surf_partition partition = surf_partition_of(m->subsets, b->partition);
    uint32_t width = m->subsets == 1 ? 4 : 3, stored[4][3] = {0};
    for (uint32_t s = 0; s < m->subsets; s++) {
        bool turns = surf_settle_anchor(&b->indices, &partition, s, width);
        for (uint32_t i = 0; i < 6; i++) {
            uint32_t *code = &stored[2 * s + i / 3][i % 3];
            *code = b->ends[s][i / 3 ^ turns][i % 3] >> (16 - m->bits);
            if (m->differences && (s || i >= 3)) *code -= stored[0][i % 3];
        }
    }
    surf_bits bits = {0};
    surf_bits_put(&bits, m->code, code_bits(m->code));
    for (size_t i = 0; m->runs[i].end; i++) {
        uint32_t end = m->runs[i].end - 1U, first = m->runs[i].first, last = m->runs[i].last;
        uint32_t code = stored[end / 3][end % 3];
        for (; first > last; first--) surf_bits_put(&bits, code >> first & 1, 1);
        surf_bits_put(&bits, low_bits(code >> first, last - first + 1), last - first + 1);
    }
    if (m->subsets > 1) surf_bits_put(&bits, b->partition, PARTITION_BITS);
    surf_bits_put_indices(&bits, b->indices, &partition, m->subsets, width);
    surf_bits_store(&bits, out);
}

static uint32_t widened(uint32_t code, uint32_t bits) {
    if (bits == 16 || code == 0) return code;
    return code == (1U << bits) - 1 ? 0xffff : ((code << 16) + 0x8000) >> bits;
}

static void take_ends(surf_bits *bits, const surf_bc6h_mode *m, uint32_t ends[4][3]) {
    for (size_t i = 0; m->runs[i].end; i++) {
        uint32_t end = m->runs[i].end - 1U, first = m->runs[i].first, last = m->runs[i].last;
        uint32_t *code = &ends[end / 3][end % 3];
        for (; first > last; first--) *code |= surf_bits_take(bits, 1) << first;
        *code |= surf_bits_take(bits, last - first + 1) << first;
    }
    for (int e = 3; e >= 0; e--) {
        for (int c = 0; c < 3; c++) {
            uint32_t sign = 1U << (m->other_bits[c] - 1), code = ends[e][c];
            if (m->differences && e) code = low_bits(ends[0][c] + (code ^ sign) - sign, m->bits);
            ends[e][c] = widened(code, m->bits);
        }
    }
}

void surf_bc6h_decode(const uint8_t block[16], uint16_t halves[16][3]) {
    surf_bits bits = surf_bits_load(block);
    uint32_t code = surf_bits_take(&bits, code_bits(block[0])), ends[4][3] = {0};
    const surf_bc6h_mode *m = surf_bc6h_modes;
    while (m < surf_bc6h_modes + SURF_BC6H_MODES && m->code != code) m++;
    memset(halves, 0, 16 * sizeof *halves);
    if (m == surf_bc6h_modes + SURF_BC6H_MODES) return; /* a reserved mode is black */
    take_ends(&bits, m, ends);
    surf_partition partition =
        surf_partition_of(m->subsets, surf_bits_take(&bits, m->subsets > 1 ? PARTITION_BITS : 0));
    uint8_t weights[16];
    surf_bits_take_weights(&bits, &partition, m->subsets == 1 ? 4 : 3, weights);
    for (int i = 0; i < 16; i++) {
        size_t first = 2 * (size_t)surf_subset_of(&partition, i);
        for (int c = 0; c < 3; c++)
            halves[i][c] =
                (uint16_t)(surf_blend64(ends[first][c], ends[first + 1][c], weights[i]) * 31 >> 6);
    }
}
