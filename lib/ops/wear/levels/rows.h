/* The loops over a row, or a whole plane, that are worth vectorising. */
#ifndef SURF_OPS_WEAR_LEVELS_ROWS_H
#define SURF_OPS_WEAR_LEVELS_ROWS_H

#include "ops/wear/levels/work.h"

#define LEVEL_BINS 8192
#define LEVEL_UNRANKED (LEVEL_BINS - 1)

/* ---- Studying the picture */

/* Gives each texel its kind as paint or band, and 255 in `shadows` if it is one. */
SURF_DECLARE_KERNEL(void, surf_level_classify, const uint8_t *roles, size_t count, uint8_t *kinds,
                    uint8_t *shadows);
/* Counts each column's run of shadow down to this row, and marks where it has reached `length`. */
SURF_DECLARE_KERNEL(void, surf_level_count_down, const uint8_t *roles, size_t count,
                    uint16_t length, uint16_t *runs, uint8_t *kinds);
/* Marks the shadow that lies on top of an upright seam in the row below. */
SURF_DECLARE_KERNEL(void, surf_level_climb, const uint8_t *roles, const uint8_t *below,
                    size_t count, uint8_t *kinds);
/* Gives `mark` to the paint whose texel in `others` is of a kind in `sought`. */
SURF_DECLARE_KERNEL(void, surf_level_mark_paint, const uint8_t *others, uint8_t sought,
                    uint8_t mark, size_t count, uint8_t *kinds);
/* All the kinds of a row together. */
SURF_DECLARE_KERNEL(uint8_t, surf_level_all_kinds, const uint8_t *kinds, size_t count);

/* ---- Ranking */

/* Adds a field's other terms to a row of its noise, and gives each sum's bin, 0 for the highest.
 * Texels that are not ranked get LEVEL_UNRANKED. `flakes` may be NULL. */
SURF_DECLARE_KERNEL(void, surf_level_score, const level_work *w, const level_pattern *pattern,
                    const level_field *field, uint32_t y, float *sums, const float *flakes,
                    uint16_t *bins);

/* ---- Drawing. Each changes the texels of row y whose births lie below their limits. */

/* Texels of a kind in `among` take the role. */
SURF_DECLARE_KERNEL(void, surf_level_coat, const level_work *w, uint32_t y, const uint16_t *births,
                    const uint16_t *limits, uint8_t among, level_role role);
/* Light paint steps down once. */
SURF_DECLARE_KERNEL(void, surf_level_darken, const level_work *w, uint32_t y,
                    const uint16_t *births, const uint16_t *limits);
/* Some of the paint turns to shadow. */
SURF_DECLARE_KERNEL(void, surf_level_soot, const level_work *w, uint32_t y, const uint16_t *births,
                    const uint16_t *limits);
/* Gives each texel the index of what has been drawn on it, or else its new one. */
SURF_DECLARE_KERNEL(void, surf_level_finish, const uint8_t index_of[LEVEL_ROLES], size_t count,
                    const uint8_t *worn, const uint8_t *new_indices, uint8_t *indices);

#endif
