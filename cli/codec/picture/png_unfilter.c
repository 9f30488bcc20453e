/* Each byte of a row depends on the texel to its left, so the vectors here hold one texel. */
#include "codec/picture/png_rows.h"

#include <string.h>

typedef int16_t texel __attribute__((vector_size(16)));
typedef uint8_t texel_bytes __attribute__((vector_size(8)));

#ifdef __SSE2__
#include <emmintrin.h>
/* Compilers make poor work of these for SSE2. */
static inline texel widen(const uint8_t *from) {
    return (texel)_mm_unpacklo_epi8(_mm_loadl_epi64((const void *)from), _mm_setzero_si128());
}

static inline void narrow(texel value, uint8_t *to) {
    _mm_storel_epi64((void *)to, _mm_packus_epi16((__m128i)value, (__m128i)value));
}

static inline texel larger(texel a, texel b) {
    return (texel)_mm_max_epi16((__m128i)a, (__m128i)b);
}

static inline texel smaller(texel a, texel b) {
    return (texel)_mm_min_epi16((__m128i)a, (__m128i)b);
}
#else
static inline texel widen(const uint8_t *from) {
    texel_bytes bytes;
    memcpy(&bytes, from, sizeof bytes);
    return __builtin_convertvector(bytes, texel);
}

static inline void narrow(texel value, uint8_t *to) {
    texel_bytes bytes = __builtin_convertvector(value, texel_bytes);
    memcpy(to, &bytes, sizeof bytes);
}

static inline texel larger(texel a, texel b) {
    return b ^ ((a ^ b) & (a > b));
}

static inline texel smaller(texel a, texel b) {
    return a ^ ((a ^ b) & (a > b));
}
#endif

/* The nearest of the three to left + up - corner, rearranged so that little waits for `left`: it is
 * the corner only while 3 corner - left - up lies strictly between the other two. */
static inline texel paeth(texel left, texel up, texel corner) {
    texel pivot = (corner + corner + corner - up) - left;
    texel low = smaller(left, up), high = larger(left, up);
    texel above_low = pivot > low, below_high = high > pivot;
    return (high & ~above_low) | (above_low & (low ^ ((low ^ corner) & below_high)));
}

/* Adds modulo 256, since the upper byte of each lane is 0 in both. */
static inline texel add_bytes(texel a, texel b) {
    typedef uint8_t halves __attribute__((vector_size(sizeof(texel))));
    return (texel)((halves)a + (halves)b);
}

/* Lanes past `step` hold junk, which the next texel overwrites. */
#define EACH_TEXEL(prediction)                                                                     \
    for (size_t i = 0; i < size; i += step) {                                                      \
        left = add_bytes(widen(in + i), prediction);                                               \
        narrow(left, row + i);                                                                     \
    }

void png_unfilter_row(int filter, const uint8_t *in, const uint8_t *above, size_t size, size_t step,
                      uint8_t *row) {
    texel left = {0};
    switch (filter) {
    case PNG_ROW_SUB: EACH_TEXEL(left) break;
    case PNG_ROW_AVERAGE: EACH_TEXEL((left + widen(above + i)) >> 1) break;
    case PNG_ROW_PAETH: EACH_TEXEL(paeth(left, widen(above + i), widen(above + i - step))) break;
    case PNG_ROW_UP: step = sizeof(texel_bytes); EACH_TEXEL(widen(above + i)) break;
    default: memcpy(row, in, size);
    }
}

/* For grey and alpha, or RGB: which channel gives each of R, G, B and A; 4 is opaque. */
static const uint8_t sources[5][4] = {[2] = {0, 0, 0, 1}, [3] = {0, 1, 2, 4}, [4] = {0, 1, 2, 3}};

static void unpack_deep(const uint8_t *row, size_t width, size_t channels, uint16_t *to) {
    for (size_t x = 0; x < width; x++) {
        uint16_t values[5] = {[4] = 65535};
        for (size_t c = 0; c < channels; c++, row += 2)
            values[c] = (uint16_t)(row[0] << 8 | row[1]);
        for (size_t c = 0; c < (channels == 1 ? 1 : 4); c++) *to++ = values[sources[channels][c]];
    }
}

void png_unpack_row(const uint8_t *row, size_t width, size_t channels, bool deep, void *samples) {
    uint8_t *to = samples;
    if (deep) {
        unpack_deep(row, width, channels, samples);
    } else if (channels == 3) {
        for (size_t x = 0; x < width; x++) {
            memcpy(to + 4 * x, row + 3 * x, 4);
            to[4 * x + 3] = 255;
        }
    } else if (channels == 2) {
        for (size_t i = 0; i < 4 * width; i++) to[i] = row[i / 4 * 2 + sources[2][i % 4]];
    } else {
        memcpy(to, row, width * channels);
    }
}
