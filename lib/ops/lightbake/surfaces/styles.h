/* Light styles: their patterns in time, and the factor that each puts on its samples. */
#ifndef SURF_OPS_LIGHTBAKE_SURFACES_STYLES_H
#define SURF_OPS_LIGHTBAKE_SURFACES_STYLES_H

#include "base/error.h"

#define SURF_MAX_STYLE 65534
#define SURF_MAX_STYLE_SCALE 65535
#define SURF_MAX_STYLE_COLOR 16
#define SURF_MAX_TIME 1e9

/* floor(rate * seconds), with the time taken as the decimal that it was written as. */
uint64_t surf_count_ticks(double seconds, uint32_t rate);
bool surf_is_pattern(const char *text);
/* Whole-number factors for red, green and blue; without `colored`, the bare scale in each. */
surf_status surf_style_factors(const surf_lighting *lighting, uint32_t style, bool colored,
                               int32_t factors[3], surf_error *err);

#endif
