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

/* With those, the UV set on which the job lays texels: of the model's own picture, or of a new one.
 * See surf_model_place_texels. */
#define JOB_PAINTS_ON(uv_set) (1U << (16 + (uv_set) % SURF_MAX_UV_SETS))
#define JOB_BAKES_ON(uv_set) (1U << (24 + (uv_set) % SURF_MAX_UV_SETS))

/* The model has at least one triangle, and lasts until the job ends. Each call reads it afresh. A
 * NULL input gives a NULL result.
 *
 * A job's first model, here or from job_asset, settles the origin that its others are measured
 * from, and so from then on are the keys that are marked SURF_POSITION: copy those only afterwards.
 */
surf_status job_model(job *job, const job_input *input, unsigned wants, const surf_model **out,
                      surf_error *err);

/* That origin, as x, y and z. */
const double *job_origin(const job *job);

#endif
