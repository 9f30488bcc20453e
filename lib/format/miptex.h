/* A texture with its four mips, as maps and WADs store it. */
#ifndef SURF_FORMAT_MIPTEX_H
#define SURF_FORMAT_MIPTEX_H

#include "base/bytes.h"
#include "geom/level/level.h"

#define SURF_MIPTEX_HEADER_SIZE 40
#define SURF_MIPTEX_OFFSETS 24 /* where in that the four mips' offsets are */

/* Copies a name that ends at a NUL or after 16 bytes. */
void surf_miptex_name(const uint8_t *stored, char name[17]);
/* Reads the texture at `start` of `bytes`, which it borrows. Fills the name, and unless the pixels
 * are kept elsewhere (mips[0] stays NULL), the size, mips and palette. */
surf_status surf_miptex_read(surf_bytes bytes, size_t start, bool own_palette, surf_arena *arena,
                             surf_level_texture *out, surf_error *err);

#endif
