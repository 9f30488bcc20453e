/* Writing a model as binary glTF. */
#ifndef CLI_CODEC_GLB_WRITE_H
#define CLI_CODEC_GLB_WRITE_H

#include "base/bytes.h"
#include "geom/model.h"

/* Zero is the default of every field. */
typedef struct glb_extras {
    const surf_vec3 *pivots; /* for each object, where its node stands */
    /* If not 0, each occlusion texture is a lightmap whose white stands for this much light, and
     * is also named in the material's extras, since glTF has no slot of its own for one. */
    float lightmap_scale;
} glb_extras;

/* Writes a finished model that has triangles: a named node for each object that has any, with a
 * primitive for each of its materials, and every UV set. A texture is a reference to the file that
 * its `name` gives, relative to the .glb; one without a name is left out. Clamped textures are
 * taken for atlases, and get no mipmaps. Lights and tangents are not written. The caller frees
 * `out`. */
surf_status glb_write(const surf_model *model, glb_extras extras, surf_buffer *out,
                      surf_error *err);

#endif
