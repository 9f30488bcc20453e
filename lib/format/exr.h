/* Writing OpenEXR files. They are uncompressed, since deflate libraries differ in their bytes. */
#ifndef SURF_FORMAT_EXR_H
#define SURF_FORMAT_EXR_H

#include "base/bytes.h"
#include "image/image.h"

#define SURF_EXR_MAGIC "v/1\x01"

/* Appends a file of the picture's linear values: halves if they hold every one exactly, and else
 * floats. Alpha is left out where every texel is opaque. */
surf_status surf_exr_write(const surf_image *image, surf_role role, surf_buffer *out,
                           surf_error *err);

#endif
