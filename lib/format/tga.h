/* Truevision TGA files. */
#ifndef SURF_FORMAT_TGA_H
#define SURF_FORMAT_TGA_H

#include "base/bytes.h"
#include "image/image.h"

/* TGA has no signature, so this says only that the header is plausible. */
bool surf_tga_sniff(surf_bytes file);
uint64_t surf_tga_texels(surf_bytes file);
/* Indexed stays indexed, grey without alpha stays grey, and the rest becomes RGBA. */
surf_status surf_tga_read(surf_bytes file, surf_image **out, surf_error *err);
/* Appends an uncompressed file of 8-bit samples. Alpha is left out where every texel is opaque. */
surf_status surf_tga_write(const surf_image *image, surf_buffer *out, surf_error *err);

#endif
