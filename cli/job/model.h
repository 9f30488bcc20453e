/* Models as a job's inputs: OBJ with its MTL files, glTF and GLB. */
#ifndef CLI_JOB_MODEL_H
#define CLI_JOB_MODEL_H

#include "geom/asset/model.h"
#include "job/job.h"

/* Which pictures to load: none, all, or bits such as 1U << SURF_TEXTURE_BASE_COLOR. Those that are
 * missing or cannot be read are left out, with one warning. */
enum {
    JOB_NO_TEXTURES = 0,
    JOB_ALL_TEXTURES = (1U << SURF_TEXTURE_ROLES) - 1,
    JOB_CUTOUT_TEXTURES = 1U << SURF_TEXTURE_ROLES /* base colours that cut holes in a material */
};

/* The model has at least one triangle, and lasts until the job ends. Each call reads it afresh. A
 * NULL input gives a NULL result. */
surf_status job_model(job *job, const job_input *input, unsigned textures, const surf_model **out,
                      surf_error *err);

#endif
