/* Radiance HDR files: a byte for each of red, green and blue, and an exponent that they share
 * (Ward, "Real Pixels", Graphics Gems II). As in engines, a mantissa stands for itself and not for
 * the middle of its step, and EXPOSURE lines are ignored. */
#ifndef SURF_FORMAT_HDR_H
#define SURF_FORMAT_HDR_H

#include "base/bytes.h"
#include "image/image.h"

bool surf_hdr_sniff(surf_bytes file);
uint64_t surf_hdr_texels(surf_bytes file);
/* Gives floats. */
surf_status surf_hdr_read(surf_bytes file, surf_image **out, surf_error *err);
/* Appends a file of the picture's linear values. It has no alpha, and nothing below 0. */
surf_status surf_hdr_write(const surf_image *image, surf_role role, surf_buffer *out,
                           surf_error *err);

#endif
