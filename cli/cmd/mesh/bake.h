/* The baking mode of `surftool mesh`. */
#ifndef CLI_CMD_MESH_BAKE_H
#define CLI_CMD_MESH_BAKE_H

#include "job/job.h"
#include "ops/mesh/bake.h"

extern const job_mode mesh_bake_mode;

#endif
