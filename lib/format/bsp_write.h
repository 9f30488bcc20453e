/* Writing a Quake map again with new light, and its .lit. */
#ifndef SURF_FORMAT_BSP_WRITE_H
#define SURF_FORMAT_BSP_WRITE_H

#include "base/context.h"
#include "format/bsp.h"

/* A level that was read from `file`, and now has RGB light with the usual luxels and at most four
 * styles to a face. */
typedef struct surf_bsp_relit {
    const surf_bsp_file *file;
    const surf_level *level;
    const uint8_t *grey; /* a byte for each of its samples */
    bool new_entities;   /* write the level's in place of the file's */
} surf_bsp_relit;

/* The light lump, the faces' styles and offsets, and RGBLIGHTING are rewritten. Other BSPX lumps
 * that hold or index light are dropped, with a warning. Every other lump keeps its bytes. */
surf_status surf_bsp_write(surf_context *ctx, const surf_bsp_relit *relit, surf_buffer *out,
                           surf_error *err);
/* A .lit or a .lux, which has three bytes for each of the level's samples. */
surf_status surf_lit_write(const surf_level *level, const uint8_t *triples, surf_buffer *out,
                           surf_error *err);

#endif
