/* Vector types for *_kernel.c files, which are compiled twice at -O3: plain, with 16-byte vectors,
 * and wide, with AVX2 (32 bytes) or NEON (16). Both must give the same bits, so lanes never mix in
 * an order that depends on LANES. Intrinsics go under SURF_AVX2 or SURF_NEON, beside a portable
 * twin. */
#ifndef SURF_BASE_LANES_H
#define SURF_BASE_LANES_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef SURF_WIDE
#define KERNEL(name) name##_wide
#else
#define KERNEL(name) name##_plain
#endif

#if defined(SURF_WIDE) && defined(__AVX2__)
#include <immintrin.h>
#define SURF_AVX2 1
#define LANES 8
#elif defined(SURF_WIDE) && defined(__aarch64__)
#include <arm_neon.h>
#define SURF_NEON 1
#define LANES 4
#else
#define LANES 4
#endif

/* LANES counts 32-bit lanes; a vector holds twice as many 16-bit ones and four times the bytes. */
#define VECTOR_BYTES (LANES * 4)
typedef float f32v __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t i32v __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t u32v __attribute__((vector_size(VECTOR_BYTES)));
typedef int16_t i16v __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t u16v __attribute__((vector_size(VECTOR_BYTES)));
typedef int8_t i8v __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t u8v __attribute__((vector_size(VECTOR_BYTES)));

/* For each type: _load and _store (unaligned), _splat, _select (mask lanes are all ones or all
 * zeros, as comparisons give them), _min and _max (which give `b` when a float is NaN). */
#define LANE_OPS(vector, scalar, mask)                                                             \
    static inline vector vector##_load(const void *from) {                                         \
        vector v;                                                                                  \
        memcpy(&v, from, sizeof v);                                                                \
        return v;                                                                                  \
    }                                                                                              \
    static inline void vector##_store(void *to, vector v) {                                        \
        memcpy(to, &v, sizeof v);                                                                  \
    }                                                                                              \
    static inline vector vector##_splat(scalar value) {                                            \
        return value - (vector){0};                                                                \
    }                                                                                              \
    static inline vector vector##_select(mask where, vector yes, vector no) {                      \
        return (vector)((where & (mask)yes) | (~where & (mask)no));                                \
    }
LANE_OPS(f32v, float, i32v)
LANE_OPS(i32v, int32_t, i32v)
LANE_OPS(u32v, uint32_t, i32v)
LANE_OPS(i16v, int16_t, i16v)
LANE_OPS(u16v, uint16_t, i16v)
LANE_OPS(u8v, uint8_t, i8v)

#ifdef SURF_AVX2
#define LANE_ORDER(vector, native, suffix)                                                         \
    static inline vector vector##_min(vector a, vector b) {                                        \
        return (vector)_mm256_min_##suffix((native)a, (native)b);                                  \
    }                                                                                              \
    static inline vector vector##_max(vector a, vector b) {                                        \
        return (vector)_mm256_max_##suffix((native)a, (native)b);                                  \
    }
#else
#define LANE_ORDER(vector, native, suffix)                                                         \
    static inline vector vector##_min(vector a, vector b) {                                        \
        return vector##_select(a < b, a, b);                                                       \
    }                                                                                              \
    static inline vector vector##_max(vector a, vector b) {                                        \
        return vector##_select(a > b, a, b);                                                       \
    }
#endif
LANE_ORDER(f32v, __m256, ps)
LANE_ORDER(i32v, __m256i, epi32)
LANE_ORDER(u32v, __m256i, epu32)
LANE_ORDER(i16v, __m256i, epi16)
LANE_ORDER(u16v, __m256i, epu16)
LANE_ORDER(u8v, __m256i, epu8)

static inline f32v f32v_from_int(i32v v) {
    return __builtin_convertvector(v, f32v);
}

/* Rounds toward zero. Every lane must fit, since CPUs disagree on those that do not. */
static inline i32v i32v_from_float(f32v v) {
    return __builtin_convertvector(v, i32v);
}

static inline f32v f32v_abs(f32v v) {
    return (f32v)((i32v)v & INT32_MAX);
}

static inline f32v f32v_sqrt(f32v v) {
#if defined(SURF_AVX2)
    return _mm256_sqrt_ps(v);
#elif defined(SURF_NEON)
    return vsqrtq_f32(v);
#else
    for (int i = 0; i < LANES; i++) v[i] = sqrtf(v[i]);
    return v;
#endif
}

/* 0, 1, 2, ... */
static inline i32v i32v_index(void) {
    static const int32_t index[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    return i32v_load(index);
}

/* Bit i is the sign of lane i. */
static inline uint32_t i32v_bits(i32v mask) {
#ifdef SURF_AVX2
    return (uint32_t)_mm256_movemask_ps((__m256)mask);
#else
    i32v bits = (mask >> 31) & (i32v){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

#endif
