/* Keeping wear inside a palette. */
#ifndef SURF_OPS_WEAR_DRAWN_PALETTE_H
#define SURF_OPS_WEAR_DRAWN_PALETTE_H

#include "image/snap.h"
#include "ops/wear/engine.h"

#define WEAR_MAX_CHOICES 16

typedef struct wear_palette {
    surf_palette entries; /* the albedo's, and any that were added */
    surf_lab colors[256];
    bool reserved[256];
    surf_snapper snapper;
    /* In a small palette the nearest entry is often a stray hue, so each entry may only become one
     * of a few: its own ramp, and the material's colours. Also so for partly transparent ones. */
    bool stepped;
    uint8_t choice_counts[256], choices[256][WEAR_MAX_CHOICES];
} wear_palette;

/* Checks the palette keys, and snaps the albedo to the given palette. Makes w->palette if the
 * albedo is then indexed. */
surf_status surf_wear_palette_begin(surf_weathering *w, surf_error *err);
/* Adds the colours that the wear needs, if it may, and works out the choices. */
surf_status surf_wear_palette_finish(surf_weathering *w, surf_error *err);
/* One thread's memory for choosing entries. Starts as zeros but for `nearest`, which holds a row.
 */
typedef struct wear_chooser {
    surf_snap_queue queue;
    surf_snap_memo memo;
    uint8_t *nearest;
} wear_chooser;

/* Gives each texel of a row of `indices` that `mask` marks the entry for its colour in `rgba`, with
 * the same alpha as before. */
void surf_wear_palette_choose(const surf_weathering *w, wear_chooser *chooser, const uint8_t *rgba,
                              const uint8_t *mask, uint8_t *indices);

#endif
