/* PNG files. Samples are taken as stored: gamma and colour-profile chunks are neither read nor
 * written. */
#ifndef CLI_CODEC_PICTURE_PNG_H
#define CLI_CODEC_PICTURE_PNG_H

#include "base/bytes.h"
#include "base/context.h"
#include "image/image.h"

#define PNG_MAGIC "\x89PNG\r\n\x1a\n"

typedef enum png_effort { PNG_FAST, PNG_SMALL } png_effort;

/* Indexed stays indexed, grey without transparency stays grey, and the rest becomes RGBA; 16 bits
 * are kept. */
surf_status png_decode(surf_bytes file, surf_image **out, surf_error *err);
/* Width times height as the header has them, or 0 if this is no PNG. */
uint64_t png_texels(surf_bytes file);
/* Appends the file to `out`. Alpha is left out where every texel is opaque. */
surf_status png_encode(surf_context *ctx, const surf_image *image, png_effort effort,
                       surf_buffer *out, surf_error *err);

#endif
