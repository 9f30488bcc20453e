/* Wear on level pictures: what the command line needs beyond the public call. */
#ifndef SURF_OPS_WEAR_LEVELS_LEVELS_H
#define SURF_OPS_WEAR_LEVELS_LEVELS_H

#include "base/context.h"
#include "base/options.h"

extern const surf_option surf_levels_options[];

/* Refuses keys that contradict each other. */
surf_status surf_levels_check(const surf_levels_params *params, surf_error *err);

#endif
