/* What the block encoders' kernel files share. */
#ifndef SURF_IMAGE_GPU_LANES_H
#define SURF_IMAGE_GPU_LANES_H

#include "base/lanes.h"
#include "image/gpu/bits.h"
#include "image/gpu/blocks.h"

#ifdef __OPTIMIZE__
#define KERNEL_INLINE static inline __attribute__((always_inline))
#else
#define KERNEL_INLINE static inline
#endif
// NOLINTNEXTLINE(bugprone-macro-parentheses): `c` is a name that this declares.
#define EACH_CHANNEL(c, shape) _Pragma("GCC unroll 4") for (int c = 0; c < (shape).channels; c++)

/* Floats beside this are whole numbers, so adding it and taking it away rounds, on every CPU. */
#define ROUNDER 12582912.0F

KERNEL_INLINE f32v f32v_round(f32v v) {
    return (v + ROUNDER) - ROUNDER;
}

/* The nearest whole number from 0 to `top`. */
KERNEL_INLINE f32v f32v_round_within(f32v v, float top) {
    return f32v_round(f32v_min(f32v_max(v, (f32v){0}), f32v_splat(top)));
}

/* One field of each texel, for the blocks from `first` on. */
KERNEL_INLINE void load_channel(const uint32_t texels[16][SURF_BATCH], int first, uint32_t shift,
                                uint32_t mask, f32v out[16]) {
    for (int i = 0; i < 16; i++)
        out[i] = f32v_from_int((i32v)(u32v_load(&texels[i][first]) >> shift & mask));
}

KERNEL_INLINE uint64_t nibbles_of_lane(const i32v halves[2], int lane) {
    return (uint32_t)halves[0][lane] | (uint64_t)(uint32_t)halves[1][lane] << 32;
}

#endif
