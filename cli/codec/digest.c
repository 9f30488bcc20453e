#include "codec/digest.h"

#include "base/hash.h"
#include "codec/gltf/write.h"
#include "codec/picture/picture.h"

surf_status digests_of_file(const char *path, surf_bytes file, bool of_content, file_digests *out,
                            surf_error *err) {
    *out = (file_digests){0};
    if (of_content) return gltf_content_digest(NULL, file, &out->plain, err);
    const picture_codec *codec = picture_codec_for(path);
    if (!codec || !codec->digests_pixels) {
        out->plain = surf_fnv(SURF_FNV_START, file.data, file.size);
        return SURF_OK;
    }
    surf_image *image;
    SURF_TRY(picture_decode(file, path, &image, err));
    out->plain = surf_image_digest(image);
    out->indexed = image->format == SURF_INDEXED8;
    if (out->indexed) out->indices = surf_image_index_digest(image);
    surf_image_destroy(image);
    return SURF_OK;
}
