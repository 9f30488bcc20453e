/* Reads glTF 2.0 models, as JSON or as GLB. */
#ifndef CLI_CODEC_GLTF_H
#define CLI_CODEC_GLTF_H

#include "base/bytes.h"
#include "geom/model.h"

/* What a file holds that the model has no place for. The model owns the memory. */
typedef struct gltf_notes {
    /* At material * SURF_TEXTURE_ROLES + role: the bytes of a picture that is inside the file. */
    surf_bytes *embedded;
    bool skinned;            /* the model is in its bind pose */
    size_t other_primitives; /* points and lines, which are left out */
} gltf_notes;

/* Textures are named but not loaded, and embedded ones are found only if `pictures` is set. */
surf_status gltf_read(surf_bytes file, surf_side_reader side, bool pictures, surf_model **out,
                      gltf_notes *notes, surf_error *err);

#endif
