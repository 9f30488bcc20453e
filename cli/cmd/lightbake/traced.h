/* The modes of lightbake that compute light. */
#ifndef CLI_CMD_LIGHTBAKE_TRACED_H
#define CLI_CMD_LIGHTBAKE_TRACED_H

#include "job/job.h"
#include "ops/lightbake/traced/recipe_light.h"

extern const job_mode traced_map_mode, traced_model_mode;

/* Refuses a light that lacks a key that its type needs, or has one that its type would ignore. */
surf_status traced_check_lights(job *job, const surf_light *lights, size_t count, surf_error *err);

#endif
