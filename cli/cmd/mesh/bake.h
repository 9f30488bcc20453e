/* The baking mode of `surftool mesh`. */
#ifndef CLI_CMD_MESH_BAKE_H
#define CLI_CMD_MESH_BAKE_H

#include "job/job.h"
#include "ops/mesh/bake.h"

extern const job_mode mesh_bake_mode;

/* The warnings and facts of a bake of `maps`, whose tiles' counts add up to `counts`. */
void mesh_report_bake(job *job, const job_input *model, const surf_bake_plan *plan, unsigned maps,
                      surf_bake_counts counts);
/* Adds a vector to the facts as a list; `name` ends in []. */
void mesh_fact_vector(job *job, const char *name, surf_vec3 vector);

#endif
