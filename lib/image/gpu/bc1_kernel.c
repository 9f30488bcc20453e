/* The BC1 encoder. GPUs round the thirds differently, so it aims at the exact ones. */
#include "image/gpu/line_fit.h"

/* By quality: with four colours, and with three. The fourth of those is a hole, never black. */
static const line_effort efforts[3][2] = {
    {{1, 2, false}, {0, 2, false}},
    {{6, 2, false}, {2, 2, false}},
    {{8, 3, false}, {8, 2, false}},
};

LINE_SEARCHER(search_whole, LINE_BC1, 3, false, false)
LINE_SEARCHER(search_solid, LINE_BC1, 3, true, false)

static i32v color_of(const f32v end[4]) {
    return i32v_from_float(end[0]) >> 3 << 11 | i32v_from_float(end[1]) >> 2 << 5 |
           i32v_from_float(end[2]) >> 3;
}

/* The order of the ends says how many colours there are. Along the line, the indices go 0, 2, 3, 1
 * with four, and 0, 2, 1 with three. */
static void pack(uint32_t first, uint32_t second, uint64_t nibbles, bool three, uint16_t holes,
                 uint8_t *out) {
    const uint64_t ones = 0x1111111111111111;
    if (three ? first > second : first < second) {
        nibbles = (three ? 2 : 3) * ones - nibbles;
        first ^= second, second ^= first, first ^= second;
    }
    if (first == second) nibbles = 0;
    uint64_t low = nibbles & ones, high = nibbles >> 1 & ones;
    nibbles = high | (three ? low : low ^ high) << 1 | surf_open_to_nibbles(holes) * 3;
    surf_store_le64(out, first | second << 16 | surf_close_nibbles(nibbles, 2) << 32);
}

void KERNEL(surf_bc1_encode)(const surf_block_batch *batch, surf_quality quality,
                             uint32_t threshold, bool in_bc3) {
    for (int first = 0; first < SURF_BATCH; first += LANES) {
        f32v channels[3][16], solid[16];
        i32v holes = {0};
        for (uint32_t c = 0; c < 3; c++)
            load_channel(batch->texels, first, 8 * c, 255, channels[c]);
        for (int i = 0; i < 16; i++) {
            i32v hole = (i32v)(u32v_load(&batch->texels[i][first]) >> 24) < (int32_t)threshold;
            holes |= hole & i32v_splat(1 << i);
            solid[i] = f32v_from_int(hole + 1);
        }
        line_texels texels = {{channels[0], channels[1], channels[2]}, .members = solid};
        line_fit best, fewer;
        search_whole(&texels, (line_format){{5, 6, 5}, 3, P_NONE}, efforts[quality][0], &best);
        line_effort effort = efforts[quality][1];
        i32v three = holes != 0, may = three | i32v_splat(effort.starts && !in_bc3 ? -1 : 0);
        if (i32v_bits(may)) {
            if (!effort.starts) effort.starts = 1;
            search_solid(&texels, (line_format){{5, 6, 5}, 2, P_NONE}, effort, &fewer);
            three |= may & (fewer.error < best.error);
            fewer.error = f32v_select(three, f32v_splat(-1), f32v_splat(INFINITY));
            line_keep_better((line_shape){.channels = 3}, &best, &fewer);
        }
        i32v colors[2] = {color_of(best.ends[0]), color_of(best.ends[1])};
        for (int lane = 0; lane < LANES; lane++)
            pack((uint32_t)colors[0][lane], (uint32_t)colors[1][lane],
                 nibbles_of_lane(best.indices, lane), three[lane], (uint16_t)holes[lane],
                 batch->out[first + lane] + (in_bc3 ? 8 : 0));
    }
}
