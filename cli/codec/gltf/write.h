/* Writes an asset as glTF, by patching the document that it was read from. */
#ifndef CLI_CODEC_GLTF_WRITE_H
#define CLI_CODEC_GLTF_WRITE_H

#include "base/bytes.h"
#include "base/context.h"
#include "geom/asset/asset.h"

typedef struct gltf_request {
    const char *stem; /* of a .gltf, whose files lie beside it under that name; NULL for a GLB */
    /* Finds the file of a picture that has a name. May be NULL. */
    surf_side_reader pictures;
    /* Called as the data is copied, for a caller that can give back the pages that were read. */
    void (*page_out)(void *user);
    void *page_out_user;
} gltf_request;

typedef struct gltf_beside {
    const char *ending; /* follows the stem */
    surf_bytes bytes;
} gltf_beside;

typedef struct gltf_written {
    surf_buffer file;
    SURF_ARRAY(gltf_beside) beside;
    bool holds_pictures; /* a GLB that does so is known by its `content` */
    uint64_t content;
    surf_arena arena;
} gltf_written;

/* The asset was read whole, or else has no source. The result borrows from it, and is to be freed
 * either way. */
surf_status gltf_write(surf_context *ctx, surf_asset *asset, const gltf_request *request,
                       gltf_written *out, surf_error *err);
void gltf_written_free(gltf_written *written);

/* A digest of all that a GLB holds, but for how its PNG pictures are compressed. `ctx` may be NULL.
 */
surf_status gltf_content_digest(surf_context *ctx, surf_bytes file, uint64_t *out, surf_error *err);

#endif
