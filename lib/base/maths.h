/* Maths that gives the same bits everywhere. From libm only the exact calls may be used: sqrt,
 * fabs, floor, ceil, trunc, round, copysign and their float forms. */
#ifndef SURF_BASE_MATHS_H
#define SURF_BASE_MATHS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define SURF_PI 3.14159265358979323846
#define SURF_PI_F 3.14159265358979323846F

/* These evaluate their arguments more than once. */
#define SURF_MIN(a, b) ((b) < (a) ? (b) : (a))
#define SURF_MAX(a, b) ((b) > (a) ? (b) : (a))
#define SURF_CLAMP(x, low, high) ((x) > (low) ? ((x) < (high) ? (x) : (high)) : (low))

/* Within a few units in the last place. Angles are radians, of magnitude below 1e6. */
double surf_sin(double x);
double surf_cos(double x);
double surf_atan2(double y, double x);
double surf_acos(double x); /* x is held to -1..1 */
double surf_exp(double x);
double surf_log(double x);           /* x > 0 */
double surf_pow(double x, double y); /* 0 for x <= 0, but 1 for y = 0 */
double surf_cbrt(double x);

/* Held to 0..1; NaN gives 0. */
static inline float surf_saturate(float x) {
    return SURF_CLAMP(x, 0.0F, 1.0F);
}

static inline float surf_lerp(float a, float b, float t) {
    return a + (b - a) * t;
}

static inline float surf_smoothstep(float from, float to, float x) {
    float t = surf_saturate((x - from) / (to - from));
    return t * t * (3 - 2 * t);
}

static inline uint8_t surf_unit_to_u8(float x) {
    return (uint8_t)(surf_saturate(x) * 255 + 0.5F);
}

static inline uint16_t surf_unit_to_u16(float x) {
    return (uint16_t)(surf_saturate(x) * 65535 + 0.5F);
}

/* Rounds down. A cast of NaN or of a value out of range differs between CPUs; this does not. */
static inline int32_t surf_floor_to_int(double x) {
    x = SURF_CLAMP(x, -2e9, 2e9);
    int32_t whole = (int32_t)x;
    return whole - (x < whole);
}

/* The remainder that is never negative; n > 0. */
static inline int32_t surf_wrap(int32_t x, int32_t n) {
    int32_t rest = x % n;
    return rest < 0 ? rest + n : rest;
}

static inline size_t surf_ceil_div(size_t x, size_t n) {
    return (x + n - 1) / n;
}

#endif
