#include "codec/picture/gpu.h"

#include "format/gpu_file.h"

bool dds_sniff(surf_bytes file) {
    return surf_bytes_begin(file, SURF_DDS_MAGIC, 4);
}

bool ktx2_sniff(surf_bytes file) {
    return surf_bytes_begin(file, SURF_KTX2_MAGIC, 12);
}

uint64_t gpu_texels(surf_bytes file) {
    surf_gpu_picture picture;
    if (surf_gpu_file_read(file, &picture, NULL) != SURF_OK) return 0;
    return (uint64_t)picture.levels[0].width * picture.levels[0].height;
}

surf_status gpu_decode(surf_bytes file, surf_image **out, surf_error *err) {
    *out = NULL;
    surf_gpu_picture picture;
    SURF_TRY(surf_gpu_file_read(file, &picture, err));
    return surf_gpu_decode(&picture, 0, out, err);
}

static surf_status encode(surf_context *ctx, const surf_image *image, surf_gpu_container container,
                          picture_encoding *encoding, surf_buffer *out, surf_error *err) {
    surf_gpu_picture *picture;
    SURF_TRY(surf_encode(ctx, image, &encoding->params, &picture, err));
    size_t size = surf_gpu_picture_write(picture, container, NULL, 0);
    surf_gpu_picture_write(picture, container, surf_buffer_extend(out, size), size);
    encoding->psnr = picture->psnr;
    if (picture->clipped) encoding->remarks |= PICTURE_CLIPPED;
    if (picture->loses_alpha) encoding->remarks |= PICTURE_ALPHA_LOST;
    if (picture->format != SURF_GPU_RGBA8 && (image->width | image->height) % 4)
        encoding->remarks |= PICTURE_PART_BLOCKS;
    surf_gpu_picture_destroy(picture);
    return out->failed ? surf_out_of_memory(err) : SURF_OK;
}

surf_status dds_encode(surf_context *ctx, const surf_image *image, picture_encoding *encoding,
                       surf_buffer *out, surf_error *err) {
    return encode(ctx, image, SURF_GPU_DDS, encoding, out, err);
}

surf_status ktx2_encode(surf_context *ctx, const surf_image *image, picture_encoding *encoding,
                        surf_buffer *out, surf_error *err) {
    return encode(ctx, image, SURF_GPU_KTX2, encoding, out, err);
}
