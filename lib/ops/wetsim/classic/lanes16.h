/* The 16-bit multiplies and saturating sums that the classic passes are made of. */
#ifndef SURF_OPS_WETSIM_CLASSIC_LANES16_H
#define SURF_OPS_WETSIM_CLASSIC_LANES16_H

#include "base/lanes.h"

#include <stdbool.h>

#define LANES16 (2 * LANES)

/* The top half of each product. */
static inline u16v u16v_mul_high(u16v a, u16v b) {
#if defined(SURF_AVX2)
    return (u16v)_mm256_mulhi_epu16((__m256i)a, (__m256i)b);
#else
    u32v even = ((u32v)a & 0xffff) * ((u32v)b & 0xffff), odd = ((u32v)a >> 16) * ((u32v)b >> 16);
    return (u16v)(even >> 16 | (odd & 0xffff0000));
#endif
}

/* (a * b + 2^14) >> 15, for a within -255..255 and b from 0 to 2^14. */
static inline i16v i16v_mul_q15(i16v a, i16v b) {
#if defined(SURF_AVX2)
    return (i16v)_mm256_mulhrs_epi16((__m256i)a, (__m256i)b);
#elif defined(SURF_NEON)
    return (i16v)vqrdmulhq_s16((int16x8_t)a, (int16x8_t)b);
#else
    return (a * (b >> 7) + (a * (b & 127) >> 7) + 128) >> 8;
#endif
}

/* a - b, or 0 if that is less. */
static inline u16v u16v_excess(u16v a, u16v b) {
#if defined(SURF_AVX2)
    return (u16v)_mm256_subs_epu16((__m256i)a, (__m256i)b);
#elif defined(SURF_NEON)
    return (u16v)vqsubq_u16((uint16x8_t)a, (uint16x8_t)b);
#else
    return (a - b) & (u16v)(a > b);
#endif
}

static inline bool u16v_any(u16v v) {
#if defined(SURF_AVX2)
    return !_mm256_testz_si256((__m256i)v, (__m256i)v);
#else
    uint64_t halves[2];
    memcpy(halves, &v, sizeof halves);
    return (halves[0] | halves[1]) != 0;
#endif
}

#endif
