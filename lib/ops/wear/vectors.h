/* Vector helpers for wear's kernels. */
#ifndef SURF_OPS_WEAR_VECTORS_H
#define SURF_OPS_WEAR_VECTORS_H

#include "base/lanes.h"

#define INLINE static inline __attribute__((always_inline))

typedef uint8_t lane_bytes __attribute__((vector_size(LANES)));

INLINE f32v at_least(f32v v, float low) {
    return f32v_max(v, f32v_splat(low));
}

INLINE f32v at_most(f32v v, float high) {
    return f32v_min(v, f32v_splat(high));
}

INLINE f32v saturate(f32v v) {
    return at_most(at_least(v, 0), 1);
}

INLINE f32v mix(f32v a, f32v b, f32v t) {
    return a + (b - a) * t;
}

/* A byte for each lane, as 0 to 255. */
INLINE f32v load_bytes(const uint8_t *from) {
#ifdef SURF_AVX2
    return f32v_from_int((i32v)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from)));
#else
    return f32v_from_int((i32v){from[0], from[1], from[2], from[3]});
#endif
}

/* The same, as 0 to 1. */
INLINE f32v load_units(const uint8_t *from) {
    return load_bytes(from) * (1.0F / 255);
}

/* Rounds to the nearest byte, and stores no more than `room` of them. */
INLINE void store_bytes(uint8_t *to, f32v v, size_t room) {
    i32v whole = i32v_from_float(at_most(at_least(v, 0), 255) + 0.5F);
#ifdef SURF_AVX2
    __m128i words = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)whole),
                                    _mm256_extracti128_si256((__m256i)whole, 1));
    int64_t bytes = _mm_cvtsi128_si64(_mm_packus_epi16(words, words));
#else
    lane_bytes bytes = __builtin_convertvector(whole, lane_bytes);
#endif
    if (room >= LANES)
        memcpy(to, &bytes, LANES);
    else
        memcpy(to, &bytes, room);
}

#endif
