/* Smooth value noise in integers. Positions are in cells, with 16 fraction bits; values are
 * 0..65535 and average 32768. */
#ifndef SURF_BASE_NOISE_H
#define SURF_BASE_NOISE_H

#include <stdint.h>

#define SURF_NOISE_CELL 65536

/* Repeats every `period_x` by `period_y` cells; 0 is no period. */
uint16_t surf_noise2(uint32_t seed, int64_t x, int64_t y, uint32_t period_x, uint32_t period_y);
uint16_t surf_noise3(uint32_t seed, int64_t x, int64_t y, int64_t z);

#endif
