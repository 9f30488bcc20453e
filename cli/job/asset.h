/* Whole models as a job's inputs and outputs. */
#ifndef CLI_JOB_ASSET_H
#define CLI_JOB_ASSET_H

#include "geom/asset/asset.h"
#include "job/job.h"

/* All of a glTF, GLB or OBJ file, with a picture codec set: what its scene shows first, and then
 * its other primitives and materials. It lasts until the job ends, and its pictures are loaded from
 * the job's own thread. Each call reads it afresh. A NULL input gives a NULL result. */
surf_status job_asset(job *job, const job_input *input, surf_asset **out, surf_error *err);

/* Writes a .glb, or a .gltf and the files beside it, as the port's path says, by patching the
 * asset's source. The asset is from job_asset, or was made in code. From the job's own thread; it
 * does nothing for a port that is not wanted. */
surf_status job_emit_asset(job *job, const char *port, surf_asset *asset, surf_error *err);

/* Rows of a table of ports, for a mode that paints on an asset. */
// clang-format off
#define ASSET_SET_PORTS \
    {"albedo", "Each texture set's base colour.", .placeholders = JOB_SET}, \
    {"normal", "Each texture set's normal map.", \
     .placeholders = JOB_SET, .role = PICTURE_NORMAL}, \
    {"metallic_roughness", "Each texture set's roughness in green and metallic in blue.", \
     .placeholders = JOB_SET, .role = PICTURE_DATA}, \
    {"orm", "The same, with its occlusion in red.", \
     .placeholders = JOB_SET, .role = PICTURE_DATA}
// clang-format on

#endif
