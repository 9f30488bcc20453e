#include "base/noise.h"

#include "base/hash.h"

typedef struct axis {
    uint32_t cell[2];
    int32_t weight; /* of the second cell, 0..32767 */
} axis;

static axis locate(int64_t position, uint32_t period) {
    int64_t cell = position >> 16;
    uint32_t t = (uint32_t)(position & 0xffff) >> 1;
    axis a = {{(uint32_t)cell, (uint32_t)cell + 1},
              (int32_t)((t * t >> 15) * (98304 - 2 * t) >> 15)};
    if (period) {
        a.cell[0] = (uint32_t)((cell % period + period) % period);
        a.cell[1] = (a.cell[0] + 1) % period;
    }
    return a;
}

static int32_t blend(int32_t a, int32_t b, int32_t weight) {
    return a + ((b - a) * weight >> 15);
}

static int32_t plane(uint32_t seed, axis x, axis y) {
    int32_t rows[2];
    for (int i = 0; i < 2; i++)
        rows[i] = blend((int32_t)(surf_hash2(seed, x.cell[0], y.cell[i]) >> 16),
                        (int32_t)(surf_hash2(seed, x.cell[1], y.cell[i]) >> 16), x.weight);
    return blend(rows[0], rows[1], y.weight);
}

uint16_t surf_noise2(uint32_t seed, int64_t x, int64_t y, uint32_t period_x, uint32_t period_y) {
    return (uint16_t)plane(seed, locate(x, period_x), locate(y, period_y));
}

uint16_t surf_noise3(uint32_t seed, int64_t x, int64_t y, int64_t z) {
    axis across = locate(x, 0), down = locate(y, 0), deep = locate(z, 0);
    return (uint16_t)blend(plane(surf_hash2(seed, deep.cell[0], 0), across, down),
                           plane(surf_hash2(seed, deep.cell[1], 0), across, down), deep.weight);
}
