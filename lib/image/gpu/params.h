/* The keys under `encode`. */
#ifndef SURF_IMAGE_GPU_PARAMS_H
#define SURF_IMAGE_GPU_PARAMS_H

#include "base/options.h"

/* In the order of surf_role, and of surf_gpu_format. */
extern const char *const surf_role_names[], *const surf_gpu_format_names[];
/* All of surf_encode_params but its role, which in a job is each output's own. */
extern const surf_option surf_encode_options[];

#endif
