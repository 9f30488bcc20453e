/* Palettes as artists share them. */
#ifndef CLI_CODEC_PALETTE_H
#define CLI_CODEC_PALETTE_H

#include "base/bytes.h"
#include "base/context.h"

/* Reads a PNG or a GIMP palette by its content, and .lmp or .hex by the ending of `name`. */
surf_status palette_decode(surf_context *ctx, surf_bytes file, const char *name, surf_palette *out,
                           surf_error *err);
/* `rrggbb` or `rrggbbaa`, with nothing else in the `length` characters. */
bool palette_parse_hex(const char *text, size_t length, uint8_t rgba[4]);

#endif
