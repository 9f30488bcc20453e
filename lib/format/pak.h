/* Quake's PAK archives. */
#ifndef SURF_FORMAT_PAK_H
#define SURF_FORMAT_PAK_H

#include "base/bytes.h"

typedef struct surf_pak {
    surf_bytes file;
    const uint8_t *table;
    size_t count;
} surf_pak;

typedef struct surf_pak_entry {
    char name[57];
    surf_bytes bytes;
} surf_pak_entry;

/* Checks every entry. The result borrows `file`. */
surf_status surf_pak_open(surf_bytes file, surf_pak *out, surf_error *err);
surf_pak_entry surf_pak_at(const surf_pak *pak, size_t index);
/* The first entry of that name in any letter case; its data is NULL if there is none. */
surf_bytes surf_pak_find(const surf_pak *pak, const char *name);

#endif
