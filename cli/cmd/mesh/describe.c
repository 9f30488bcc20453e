/* `surftool info MODEL`: what a model holds, and an audit of each set of its UVs. */
#include "cmd/describe.h"

#include "job/model.h"
#include "job/sink.h"

surf_status describe_model(job *job, const job_input *input, surf_error *err) {
    const surf_model *model;
    SURF_TRY(job_model(job, input,
                       JOB_BAKES_ON(0) | JOB_BAKES_ON(1) | JOB_BAKES_ON(2) | JOB_BAKES_ON(3),
                       &model, err));
    surf_sink sink = job_sink(job, NULL);
    return job_blame(input, surf_model_report(job_context(job), model, &sink, err), err);
}
