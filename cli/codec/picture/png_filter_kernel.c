#include "codec/picture/png_rows.h"

#include "base/lanes.h"
#include "base/maths.h"

static inline uint8_t distance(uint8_t a, uint8_t b) {
    return (uint8_t)(SURF_MAX(a, b) - SURF_MIN(a, b));
}

/* Paeth's choice without leaving bytes, so that a vector holds twice as many. The estimate's
 * distance from the corner is the sum of the other two if left and up lie on one side of it (and
 * then never the least), and their difference otherwise. */
static inline uint8_t paeth(uint8_t left, uint8_t up, uint8_t corner) {
    uint8_t to_left = distance(up, corner), to_up = distance(left, corner);
    uint8_t to_corner = (up >= corner) == (left >= corner) ? 255 : distance(to_left, to_up);
    uint8_t nearer = to_left <= to_up ? left : up;
    return SURF_MIN(to_left, to_up) <= to_corner ? nearer : corner;
}

static inline uint8_t predict(int filter, uint8_t left, uint8_t up, uint8_t corner) {
    switch (filter) {
    case PNG_ROW_SUB: return left;
    case PNG_ROW_UP: return up;
    case PNG_ROW_AVERAGE: return (uint8_t)((left & up) + ((left ^ up) >> 1));
    case PNG_ROW_PAETH: return paeth(left, up, corner);
    default: return 0;
    }
}

static inline __attribute__((always_inline)) uint32_t apply(int filter, const uint8_t *row,
                                                            const uint8_t *above, size_t size,
                                                            size_t step, uint8_t *restrict out) {
    const uint8_t *left = row - step, *corner = above - step;
    for (size_t i = 0; i < size; i++)
        out[i] = (uint8_t)(row[i] - predict(filter, left[i], above[i], corner[i]));
    int residue = 0;
    for (size_t i = 0; i < size; i++) residue += __builtin_abs((uint8_t)(out[i] + 128) - 128);
    return (uint32_t)residue;
}

static uint32_t apply_any(int filter, const uint8_t *row, const uint8_t *above, size_t size,
                          size_t step, uint8_t *out) {
    switch (filter) {
    case PNG_ROW_SUB: return apply(PNG_ROW_SUB, row, above, size, step, out);
    case PNG_ROW_UP: return apply(PNG_ROW_UP, row, above, size, step, out);
    case PNG_ROW_AVERAGE: return apply(PNG_ROW_AVERAGE, row, above, size, step, out);
    case PNG_ROW_PAETH: return apply(PNG_ROW_PAETH, row, above, size, step, out);
    default: return apply(PNG_ROW_NONE, row, above, size, step, out);
    }
}

void KERNEL(png_filter_row)(const uint8_t *row, const uint8_t *above, size_t size, size_t step,
                            uint8_t *scratch, uint8_t *out) {
    uint8_t *best = scratch, *trial = out + 1;
    uint32_t least = UINT32_MAX;
    for (int filter = PNG_ROW_NONE; filter <= PNG_ROW_PAETH && least; filter++) {
        uint32_t residue = apply_any(filter, row, above, size, step, trial);
        if (residue >= least) continue;
        uint8_t *beaten = best;
        best = trial;
        trial = beaten;
        least = residue;
        out[0] = (uint8_t)filter;
    }
    if (best == scratch) memcpy(out + 1, scratch, size);
}

void KERNEL(png_pack_row)(const void *samples, size_t count, bool deep, bool drop_alpha,
                          uint8_t *row) {
    const uint8_t *bytes = samples;
    const uint16_t *words = samples;
    if (!deep && drop_alpha) {
        for (size_t i = 0; i < count / 4; i++) memcpy(row + 3 * i, bytes + 4 * i, 4);
    } else if (!deep) {
        memcpy(row, bytes, count);
    } else {
        for (size_t i = 0; i < count; i++) {
            if (drop_alpha && i % 4 == 3) continue;
            *row++ = (uint8_t)(words[i] >> 8);
            *row++ = (uint8_t)words[i];
        }
    }
}
