/* What `info` says of each kind of file, as a job's facts. */
#ifndef CLI_CMD_DESCRIBE_H
#define CLI_CMD_DESCRIBE_H

#include "job/job.h"

surf_status describe_picture(job *job, const job_input *input, surf_error *err);
surf_status describe_palette(job *job, const job_input *input, surf_error *err);
surf_status describe_pak(job *job, const job_input *input, surf_error *err);
surf_status describe_map(job *job, const job_input *input, surf_error *err);
surf_status describe_wad(job *job, const job_input *input, surf_error *err);
surf_status describe_model(job *job, const job_input *input, surf_error *err);

#endif
