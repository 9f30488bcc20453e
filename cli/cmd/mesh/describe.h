/* What `surftool info` says of a model. */
#ifndef CLI_CMD_MESH_DESCRIBE_H
#define CLI_CMD_MESH_DESCRIBE_H

#include "job/job.h"

surf_status describe_model(job *job, const job_input *input, surf_error *err);

#endif
