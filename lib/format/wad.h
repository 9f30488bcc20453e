/* WAD2 (Quake) and WAD3 (Half-Life) texture files. */
#ifndef SURF_FORMAT_WAD_H
#define SURF_FORMAT_WAD_H

#include "base/bytes.h"
#include "geom/level/level.h"

typedef struct surf_wad {
    const char *format; /* "WAD2" or "WAD3" */
    size_t entry_count;
    /* Sorted by name, ignoring case. Of several with one name, only the first is kept. */
    surf_level_texture *textures;
    size_t texture_count;
} surf_wad;

/* The result borrows the bytes and lives in the arena. */
surf_status surf_wad_read(surf_bytes bytes, surf_arena *arena, surf_wad *out, surf_error *err);
/* Gives the level the pixels of those missing textures that the WAD has. */
void surf_wad_supply(const surf_wad *wad, surf_level *level);

#endif
