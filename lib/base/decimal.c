/* Decimal text to the nearest float or double, ties to even. Short numbers take one exact
 * multiplication or division; the rest take a long division of big integers. */
#include "base/text.h"

#include "base/maths.h"

/* No halfway point between two doubles has more digits; later ones can only break a tie. */
#define KEPT_DIGITS 780
#define LIMBS 136

typedef struct decimal {
    bool negative;
    const char *first, *last; /* the digits from the first that is not 0, with any point */
    int64_t digits, exponent; /* the value is those digits as a whole number, times 10^exponent */
    uint64_t leading;         /* the same number, if it has at most 19 digits */
} decimal;

typedef struct big {
    uint32_t limb[LIMBS];
    int size;
} big;

static bool is_digit(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

static const char *scan_exponent(const char *at, const char *end, decimal *d) {
    if (at == end || surf_lower(*at) != 'e') return at;
    const char *digit = at + 1;
    bool negative = digit < end && *digit == '-';
    digit += digit < end && (*digit == '-' || *digit == '+');
    if (!is_digit(digit, end)) return at;
    int64_t value = 0;
    for (; is_digit(digit, end); digit++)
        if (value < INT64_C(1) << 40) value = value * 10 + (*digit - '0');
    d->exponent += negative ? -value : value;
    return digit;
}

static const char *scan(const char *at, const char *end, decimal *d) {
    *d = (decimal){.negative = at < end && *at == '-'};
    at += at < end && (*at == '-' || *at == '+');
    bool any = false, fraction = false;
    for (; is_digit(at, end) || (at < end && *at == '.' && !fraction); at++) {
        if (*at == '.') {
            fraction = true;
            continue;
        }
        any = true;
        d->exponent -= fraction;
        if (!d->digits && *at == '0') continue;
        if (!d->digits++) d->first = at;
        d->leading = d->leading * 10 + (uint64_t)(*at - '0');
    }
    d->last = at;
    return any ? scan_exponent(at, end, d) : NULL;
}

static void multiply_add(big *n, uint32_t factor, uint32_t carry) {
    for (int i = 0; i < n->size; i++) {
        uint64_t product = (uint64_t)n->limb[i] * factor + carry;
        n->limb[i] = (uint32_t)product;
        carry = (uint32_t)(product >> 32);
    }
    if (carry) n->limb[n->size++] = carry;
}

static void shift_left(big *n, int bits) {
    for (; bits > 0; bits -= 31) multiply_add(n, 1U << SURF_MIN(bits, 31), 0);
}

static int bit_length(const big *n) {
    return n->size * 32 - __builtin_clz(n->limb[n->size - 1]);
}

static bool is_less(const big *a, const big *b) {
    if (a->size != b->size) return a->size < b->size;
    for (int i = a->size - 1; i >= 0; i--)
        if (a->limb[i] != b->limb[i]) return a->limb[i] < b->limb[i];
    return false;
}

/* The next binary digit of a / b, where a < 2b. */
static bool next_bit(big *a, const big *b) {
    bool bit = !is_less(a, b);
    for (int i = 0, borrow = 0; bit && i < a->size; i++) {
        int64_t rest = (int64_t)a->limb[i] - (i < b->size ? b->limb[i] : 0) - borrow;
        a->limb[i] = (uint32_t)rest;
        borrow = rest < 0;
    }
    while (a->size && !a->limb[a->size - 1]) a->size--;
    multiply_add(a, 2, 0);
    return bit;
}

/* Writes the decimal as top / bottom, and returns whether digits that are not 0 were left out. */
static bool to_fraction(const decimal *d, big *top, big *bottom) {
    int kept = 0;
    bool more = false;
    top->size = bottom->size = 0;
    for (const char *at = d->first; at < d->last; at++) {
        if (*at == '.') continue;
        if (kept == KEPT_DIGITS) {
            more |= *at != '0';
        } else {
            multiply_add(top, 10, (uint32_t)(*at - '0'));
            kept++;
        }
    }
    multiply_add(bottom, 0, 1);
    int exponent = (int)(d->exponent + d->digits - kept);
    for (; exponent > 0; exponent--) multiply_add(top, 10, 0);
    for (; exponent < 0; exponent++) multiply_add(bottom, 10, 0);
    return more;
}

/* The magnitude, rounded to `bits` binary digits of which none is below 2^lowest. */
static double round_exactly(const decimal *d, int bits, int lowest) {
    if (!d->digits || d->digits + d->exponent < -330) return 0;
    if (d->digits + d->exponent > 310) return INFINITY;
    big top, bottom;
    bool more = to_fraction(d, &top, &bottom);
    int power = bit_length(&top) - bit_length(&bottom);
    shift_left(&bottom, power);
    shift_left(&top, -power);
    if (is_less(&top, &bottom)) {
        shift_left(&top, 1);
        power--;
    }
    bits = SURF_MIN(bits, power - lowest + 1);
    if (bits < 0) return 0;
    uint64_t whole = 0;
    for (int i = 0; i < bits; i++) whole = whole * 2 + next_bit(&top, &bottom);
    if (next_bit(&top, &bottom) && (more || top.size || whole % 2)) whole++;
    double value = (double)whole;
    for (power += 1 - bits; power > 0; power--) value *= 2;
    for (; power < 0; power++) value /= 2;
    return value;
}

static bool round_quickly(const decimal *d, double *value) {
    static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (d->digits > 19 || d->exponent < -22 || d->exponent > 22) return false;
    *value = d->exponent < 0 ? (double)d->leading / tens[-d->exponent]
                             : (double)d->leading * tens[d->exponent];
    return true;
}

const char *surf_parse_double(const char *text, const char *end, double *out) {
    decimal d;
    double value;
    const char *stop = scan(text, end, &d);
    if (!stop) return NULL;
    if (d.leading >> 53 || !round_quickly(&d, &value)) value = round_exactly(&d, 53, -1074);
    *out = d.negative ? -value : value;
    return value < INFINITY ? stop : NULL;
}

/* A double that is a step or two out still rounds to the right float, except beside a tie. */
static bool is_near_a_float_tie(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return ((bits + 4 - 0x10000000) & 0x1fffffff) <= 8;
}

const char *surf_parse_float(const char *text, const char *end, float *out) {
    decimal d;
    double value;
    const char *stop = scan(text, end, &d);
    if (!stop) return NULL;
    if (!round_quickly(&d, &value) || is_near_a_float_tie(value))
        value = round_exactly(&d, 24, -149);
    if (value >= 0x1.ffffffp127) return NULL;
    *out = (float)(d.negative ? -value : value);
    return stop;
}
