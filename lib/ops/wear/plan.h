/* Plans. The calls are in surftool.h. */
#ifndef SURF_OPS_WEAR_PLAN_H
#define SURF_OPS_WEAR_PLAN_H

#include "base/options.h"

/* The keys upkeep and force, of a surf_plan. */
extern const surf_option surf_plan_options[];
/* The keys square_size, push and origin, of a surf_plan_grid. */
extern const surf_option surf_plan_grid_options[];

#endif
