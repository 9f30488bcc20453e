#include "codec/picture/readers.h"

#include <webp/decode.h>

static surf_status refuse(VP8StatusCode code, surf_error *err) {
    if (code == VP8_STATUS_OUT_OF_MEMORY) return surf_out_of_memory(err);
    return surf_fail(err, SURF_E_FORMAT, "the WebP is %s; save or copy the picture again",
                     code == VP8_STATUS_NOT_ENOUGH_DATA ? "cut short" : "damaged");
}

uint64_t webp_texels(surf_bytes file) {
    int width, height;
    if (!WebPGetInfo(file.data, file.size, &width, &height)) return 0;
    return (uint64_t)width * (uint64_t)height;
}

surf_status webp_decode(surf_bytes file, surf_image **out, surf_error *err) {
    *out = NULL;
    if (file.size < 8 || surf_le32(file.data + 4) > file.size - 8)
        return refuse(VP8_STATUS_NOT_ENOUGH_DATA, err);
    WebPDecoderConfig config;
    VP8StatusCode code = WebPInitDecoderConfig(&config)
                             ? WebPGetFeatures(file.data, file.size, &config.input)
                             : VP8_STATUS_INVALID_PARAM;
    if (code != VP8_STATUS_OK) return refuse(code, err);
    if (config.input.has_animation)
        return surf_fail(err, SURF_E_FORMAT, "the WebP is an animation; save one frame of it");
    surf_image *image;
    SURF_TRY(surf_image_create((uint32_t)config.input.width, (uint32_t)config.input.height,
                               SURF_RGBA8, &image, err));
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA =
        (WebPRGBABuffer){image->pixels, (int)image->row_size, image->row_size * image->height};
    code = WebPDecode(file.data, file.size, &config);
    WebPFreeDecBuffer(&config.output);
    if (code != VP8_STATUS_OK) {
        surf_image_destroy(image);
        return refuse(code, err);
    }
    *out = image;
    return SURF_OK;
}
