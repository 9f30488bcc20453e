/* Reads glTF 2.0 models, as JSON or as GLB. */
#ifndef CLI_CODEC_GLTF_GLTF_H
#define CLI_CODEC_GLTF_GLTF_H

#include "base/bytes.h"
#include "geom/asset/asset.h"

/* What a file holds that the asset has no place for. */
typedef struct gltf_notes {
    bool skinned;            /* a skin has posed some of it */
    size_t other_primitives; /* points and lines, which are left out */
    /* An extension that changes what a renderer shows, and one that adds lights; or NULL. */
    const char *unread, *unread_lights;
    bool high_uv_sets; /* a texture lies on a set that is not read, and is left out */
} gltf_notes;

typedef enum gltf_detail {
    GLTF_SHAPE, /* what the scene shows, without the bytes of pictures that are inside the file */
    GLTF_PICTURES, /* with those */
    /* And after them every other mesh, material and picture, and the textures of extensions, so
     * that it can be written back. */
    GLTF_WHOLE
} gltf_detail;

/* Pictures are named but not decoded. The asset borrows the file's bytes and its side files'.
 * It is measured from `origin`, or if that is NULL from one that suits it. */
surf_status gltf_read_asset(surf_bytes bytes, surf_side_reader side, gltf_detail detail,
                            const double *origin, surf_asset **out, gltf_notes *notes,
                            surf_error *err);
/* The same as a model, whose `owned_asset` that is. */
surf_status gltf_read(surf_bytes file, surf_side_reader side, bool pictures, surf_model **out,
                      gltf_notes *notes, surf_error *err);

#endif
