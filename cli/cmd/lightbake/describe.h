/* What `surftool info` says of maps and WADs, as facts. */
#ifndef CLI_CMD_LIGHTBAKE_DESCRIBE_H
#define CLI_CMD_LIGHTBAKE_DESCRIBE_H

#include "job/job.h"

surf_status describe_map(job *job, const job_input *input, surf_error *err);
surf_status describe_wad(job *job, const job_input *input, surf_error *err);

#endif
