/* WAD2 (Quake) and WAD3 (Half-Life) texture files. */
#ifndef SURF_FORMAT_WAD_H
#define SURF_FORMAT_WAD_H

#include "base/bytes.h"
#include "geom/level/level.h"

#define SURF_WAD_HEADER_SIZE 12

typedef struct surf_wad_directory {
    bool is_wad3;
    surf_bytes table;
    size_t count;
} surf_wad_directory;

/* Nothing says that it lies inside the file. */
typedef struct surf_wad_lump {
    char name[17];
    size_t start, size;
    bool is_texture, is_palette;
} surf_wad_lump;

/* Borrows the bytes and allocates nothing. */
surf_status surf_wad_open(surf_bytes bytes, surf_wad_directory *out, surf_error *err);
surf_wad_lump surf_wad_lump_at(const surf_wad_directory *directory, size_t index);
/* Yields `status`, and completes the message if it tells of a damaged WAD. */
surf_status surf_wad_advise(surf_status status, surf_error *err);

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
