/* Light tables: for each level of light, brightest first, the index that each index turns into. */
#ifndef SURF_OPS_LIGHTBAKE_SURFACES_LIGHT_TABLE_H
#define SURF_OPS_LIGHTBAKE_SURFACES_LIGHT_TABLE_H

#include "base/bytes.h"
#include "base/memory.h"
#include "image/image.h"

#define SURF_TABLE_ROWS 64
#define SURF_MAX_TABLE_ROWS 256

typedef struct surf_light_table {
    const uint8_t *indices; /* rows of 256 */
    uint32_t rows;
} surf_light_table;

/* Fills SURF_TABLE_ROWS rows. Row r holds the entries nearest to (63 - r) / 32 times each colour,
 * so row 31 changes nothing. Transparent and fullbright entries stay, and nothing turns into one.
 */
void surf_light_table_generate(const surf_palette *palette, bool fullbrights, uint8_t *indices);
/* Borrows the bytes of a colormap.lmp. */
surf_status surf_light_table_from_lump(surf_bytes lump, surf_light_table *out, surf_error *err);
/* From a picture with a column for each entry, in the palette's colours or holding bare indices. */
surf_status surf_light_table_from_image(const surf_image *image, const surf_palette *palette,
                                        surf_arena *arena, surf_light_table *out, surf_error *err);

#endif
