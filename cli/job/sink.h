/* A job as the sink of a library call: outputs are its ports, and facts its facts. */
#ifndef CLI_JOB_SINK_H
#define CLI_JOB_SINK_H

#include "job/job.h"

/* Warnings will name `input`, which may be NULL. */
surf_sink job_sink(job *job, const job_input *input);

#endif
