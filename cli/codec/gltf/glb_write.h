/* Writing a model as binary glTF. */
#ifndef CLI_CODEC_GLTF_GLB_WRITE_H
#define CLI_CODEC_GLTF_GLB_WRITE_H

#include "base/bytes.h"
#include "geom/asset/model.h"

/* Writes a finished model that has triangles: a named node for each object that has any, with a
 * primitive for each of its materials, and every UV set. A texture is a reference to the file that
 * its `name` gives, relative to the .glb; one without a name is left out. Clamped textures are
 * taken for atlases, and get no mipmaps. Lights are not written. The caller frees
 * `out`. */
surf_status glb_write(const surf_model *model, surf_buffer *out, surf_error *err);

#endif
