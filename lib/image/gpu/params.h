/* The keys under `encode`. */
#ifndef SURF_IMAGE_GPU_PARAMS_H
#define SURF_IMAGE_GPU_PARAMS_H

#include "base/options.h"

/* In the order of surf_role, and of surf_gpu_format. */
extern const char *const surf_role_names[], *const surf_gpu_format_names[];
/* Those that a job sets; and with them the fields that the runner fills in. */
extern const surf_option surf_encode_options[], surf_encode_all_options[];

#endif
