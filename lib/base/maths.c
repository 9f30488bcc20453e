/* Each function reduces its argument exactly, or nearly, and sums a Taylor series. */
#include "base/maths.h"

#include <stdbool.h>
#include <string.h>

/* Split so that the first part times a whole number below 2^20 is exact. */
#define HALF_PI_HIGH 0x1.921fb544p0
#define HALF_PI_LOW 0x1.0b4611a626331p-34
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33

static const double inverse_factorial[] = {
    1.0,
    1.0,
    1.0 / 2,
    1.0 / 6,
    1.0 / 24,
    1.0 / 120,
    1.0 / 720,
    1.0 / 5040,
    1.0 / 40320,
    1.0 / 362880,
    1.0 / 3628800,
    1.0 / 39916800,
    1.0 / 479001600,
    1.0 / 6227020800,
    1.0 / 87178291200,
    1.0 / 1307674368000,
    1.0 / 20922789888000,
};

/* The sum of x^k / (first + k * step)!, as far as `last`. */
static double factorial_series(double x, int first, int step, int last) {
    double sum = 0;
    for (int n = last; n >= first; n -= step) sum = sum * x + inverse_factorial[n];
    return sum;
}

/* The sum of x^k / (2k + 1), for |x| below 0.04. */
static double odd_series(double x) {
    static const double terms[] = {1.0,      1.0 / 3,  1.0 / 5,  1.0 / 7,  1.0 / 9,  1.0 / 11,
                                   1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19, 1.0 / 21, 1.0 / 23};
    double sum = 0;
    for (int k = 11; k >= 0; k--) sum = sum * x + terms[k];
    return sum;
}

static double sine_from_quarter(double x, int quarter) {
    int32_t turns = surf_floor_to_int(x * (2 / SURF_PI) + 0.5);
    double rest = x - turns * HALF_PI_HIGH - turns * HALF_PI_LOW;
    quarter += turns;
    double value = quarter & 1 ? factorial_series(-rest * rest, 0, 2, 16)
                               : factorial_series(-rest * rest, 1, 2, 15) * rest;
    return quarter & 2 ? -value : value;
}

double surf_sin(double x) {
    return sine_from_quarter(x, 0);
}

double surf_cos(double x) {
    return sine_from_quarter(x, 1);
}

/* For t in 0..1. Halving the angle twice brings its tangent below 0.2. */
static double arctangent(double t) {
    t /= 1 + sqrt(1 + t * t);
    t /= 1 + sqrt(1 + t * t);
    return 4 * t * odd_series(-t * t);
}

double surf_atan2(double y, double x) {
    double across = fabs(x), up = fabs(y), angle = 0;
    if (up > across)
        angle = SURF_PI / 2 - arctangent(across / up);
    else if (across > 0)
        angle = arctangent(up / across);
    return copysign(x < 0 ? SURF_PI - angle : angle, y);
}

double surf_acos(double x) {
    x = SURF_CLAMP(x, -1.0, 1.0);
    return surf_atan2(sqrt((1 - x) * (1 + x)), x);
}

double surf_exp(double x) {
    if (!(x > -708)) return 0;
    if (x > 709) return INFINITY;
    int32_t doublings = surf_floor_to_int(x * 0x1.71547652b82fep0 + 0.5);
    uint64_t bits = (uint64_t)(doublings + 1023) << 52;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return scale * factorial_series(x - doublings * LN2_HIGH - doublings * LN2_LOW, 0, 1, 13);
}

double surf_log(double x) {
    bool tiny = x < 0x1p-1000;
    if (tiny) x *= 0x1p100;
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    int doublings = (int)(bits >> 52 & 0x7ff) - 1023 - 100 * tiny;
    bits = (bits & UINT64_MAX >> 12) | UINT64_C(1023) << 52;
    memcpy(&x, &bits, sizeof x);
    if (x > 1.4142135623730951) {
        x /= 2;
        doublings++;
    }
    double t = (x - 1) / (x + 1);
    return doublings * LN2_HIGH + (2 * t * odd_series(t * t) + doublings * LN2_LOW);
}

double surf_pow(double x, double y) {
    if (y == 0) return 1;
    return x > 0 ? surf_exp(y * surf_log(x)) : 0;
}

double surf_cbrt(double x) {
    double size = fabs(x), root = surf_pow(size, 1.0 / 3);
    if (root > 0) root -= (root - size / (root * root)) / 3;
    return copysign(root, x);
}
