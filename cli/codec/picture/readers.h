/* The kinds of picture that are read through a library. A build may leave any of them out. */
#ifndef CLI_CODEC_PICTURE_READERS_H
#define CLI_CODEC_PICTURE_READERS_H

#include "base/bytes.h"
#include "image/image.h"

/* Each _texels is width times height as the header has them, or 0. */

/* Grey stays grey, and the rest becomes RGBA. EXIF orientation is ignored, as engines ignore it. */
surf_status jpeg_decode(surf_bytes file, surf_image **out, surf_error *err);
uint64_t jpeg_texels(surf_bytes file);

surf_status webp_decode(surf_bytes file, surf_image **out, surf_error *err);
uint64_t webp_texels(surf_bytes file);

/* The first part's data window, at its largest level, as floats with straight alpha. */
surf_status openexr_decode(surf_bytes file, surf_image **out, surf_error *err);
uint64_t openexr_texels(surf_bytes file);

#endif
