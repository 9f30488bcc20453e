/* Finding the palette entry that looks nearest to a colour. */
#ifndef SURF_IMAGE_SNAP_H
#define SURF_IMAGE_SNAP_H

#include "image/image.h"
#include "image/oklab.h"

/* The entries that may be chosen, from dark to light. Threads may share one. */
typedef struct surf_snapper {
    uint32_t count;
    float l[256], a[256], b[256]; /* after the last, far from every colour */
    float indices[256];
} surf_snapper;

/* Takes the entries that are opaque and not `barred` (which may be NULL). */
void surf_snapper_init(surf_snapper *snapper, const surf_palette *palette, const bool barred[256]);
/* The index nearest by surf_lab_distance2, ties to the lowest; 0 if none may be chosen. */
uint8_t surf_snap(const surf_snapper *snapper, surf_lab color);

/* Recent answers, for one thread and one snapper. Starts as {0}. */
typedef struct surf_snap_memo {
    uint32_t keys[4096];
    uint8_t indices[4096];
} surf_snap_memo;

uint8_t surf_snap_srgb8(const surf_snapper *snapper, surf_snap_memo *memo, const uint8_t rgb[3]);

/* Refuses a palette (which may be NULL) of no entries or too many, and a range that runs backwards.
 */
surf_status surf_snap_check(const surf_palette *palette, const uint32_t (*reserved)[2],
                            size_t count, surf_error *err);
/* Marks the indices of checked ranges, and no others. */
void surf_snap_bar(const uint32_t (*reserved)[2], size_t count, bool barred[256]);

/* An indexed copy with exactly the palette's colours. A texel keeps its index if the picture is
 * indexed and that entry has its colour; takes a barred entry only by matching it exactly, when no
 * other does; and otherwise takes the nearest. Holes take a transparent entry, or make one of an
 * entry that no texel uses (the last barred one if possible). Partial alpha needs an entry with the
 * same. */
surf_status surf_image_snap(const surf_image *image, const surf_palette *palette,
                            const bool barred[256], surf_image **out, surf_error *err);

#endif
