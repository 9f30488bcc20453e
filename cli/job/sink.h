/* A job as the sink of a library call: outputs are its ports, and facts its facts. */
#ifndef CLI_JOB_SINK_H
#define CLI_JOB_SINK_H

#include "job/job.h"

/* Warnings will name `input`, which may be NULL. */
surf_sink job_sink(job *job, const job_input *input);
/* For the `check` of a mode whose output `model` comes through the sink, which writes only .glb. */
surf_status job_check_flat_model(const job *job, surf_error *err);

#endif
