/* Reading BSP29, BSP30, BSP2 and 2PSB maps. */
#ifndef SURF_FORMAT_BSP_H
#define SURF_FORMAT_BSP_H

#include "base/bytes.h"
#include "geom/level/level.h"

/* The header is 4 bytes of version, and an offset and a length for each lump. */
#define SURF_BSP_HEADER_SIZE 124
#define SURF_BSPX_NAME_SIZE 24

typedef enum surf_bsp_lump {
    SURF_LUMP_ENTITIES,
    SURF_LUMP_PLANES,
    SURF_LUMP_TEXTURES,
    SURF_LUMP_VERTICES,
    SURF_LUMP_VISIBILITY,
    SURF_LUMP_NODES,
    SURF_LUMP_TEXINFO,
    SURF_LUMP_FACES,
    SURF_LUMP_LIGHT,
    SURF_LUMP_CLIPNODES,
    SURF_LUMP_LEAVES,
    SURF_LUMP_MARKS,
    SURF_LUMP_EDGES,
    SURF_LUMP_SURFEDGES,
    SURF_LUMP_MODELS,
    SURF_LUMP_COUNT
} surf_bsp_lump;

/* A map cut into its lumps, each of which lies inside the file. */
typedef struct surf_bsp_file {
    surf_bytes bytes;
    surf_level_format format;
    surf_bytes lumps[SURF_LUMP_COUNT];
    const uint8_t *bspx_table;
    size_t bspx_count;
} surf_bsp_file;

typedef struct surf_bspx_lump {
    char name[SURF_BSPX_NAME_SIZE + 1];
    surf_bytes bytes;
} surf_bspx_lump;

/* Borrows the bytes and allocates nothing. */
surf_status surf_bsp_open(surf_bytes bytes, surf_bsp_file *out, surf_error *err);
surf_bspx_lump surf_bspx_at(const surf_bsp_file *file, size_t index);
/* The data is NULL if there is no such lump. */
surf_bytes surf_bspx_find(const surf_bsp_file *file, const char *name);

static inline bool surf_bsp_is_wide(surf_level_format format) {
    return format == SURF_BSP2 || format == SURF_2PSB;
}

/* A face's record ends with its four style bytes and its light offset. */
static inline size_t surf_bsp_face_size(surf_level_format format) {
    return surf_bsp_is_wide(format) ? 28 : 20;
}

/* Loads a level with the light that the map itself holds: a BSPX colour lump if there is one, but
 * with `grey` only where the plain lump is empty. Textures that it does not hold are `missing`
 * until a WAD supplies them (format/wad.h). The level borrows the file's bytes. */
surf_status surf_bsp_read(const surf_bsp_file *file, bool grey, surf_level **out, surf_error *err);

/* Replaces the level's light with a .lit file's, whose bytes it borrows. */
surf_status surf_lit_apply(surf_level *level, surf_bytes lit, surf_error *err);

#endif
