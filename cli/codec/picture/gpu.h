/* DDS and KTX2, as rows of the table of picture codecs. */
#ifndef CLI_CODEC_PICTURE_GPU_H
#define CLI_CODEC_PICTURE_GPU_H

#include "codec/picture/picture.h"

bool dds_sniff(surf_bytes file);
bool ktx2_sniff(surf_bytes file);
uint64_t gpu_texels(surf_bytes file);
/* The largest level. */
surf_status gpu_decode(surf_bytes file, surf_image **out, surf_error *err);
surf_status dds_encode(surf_context *ctx, const surf_image *image, picture_encoding *encoding,
                       surf_buffer *out, surf_error *err);
surf_status ktx2_encode(surf_context *ctx, const surf_image *image, picture_encoding *encoding,
                        surf_buffer *out, surf_error *err);

#endif
