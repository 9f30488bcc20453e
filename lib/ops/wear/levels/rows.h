/* The loops over a row that are worth vectorising. */
#ifndef SURF_OPS_WEAR_LEVELS_ROWS_H
#define SURF_OPS_WEAR_LEVELS_ROWS_H

#include "ops/wear/levels/work.h"

#define LEVEL_BINS 8192

/* Adds a field's other terms to its two rows of noise, and gives each sum's bin. */
SURF_DECLARE_KERNEL(void, surf_level_score, const level_work *w, const level_pattern *pattern,
                    const level_field *field, uint32_t y, const float *round, const float *flakes,
                    uint16_t *bins);
/* Counts each column's run of shadow down to this row, and marks where it has reached `length`. */
SURF_DECLARE_KERNEL(void, surf_level_count_down, const uint8_t *roles, size_t count,
                    uint16_t length, uint16_t *runs, uint8_t *kinds);
/* Marks the shadow that lies on top of an upright seam in the row below. */
SURF_DECLARE_KERNEL(void, surf_level_climb, const uint8_t *roles, const uint8_t *below,
                    size_t count, uint8_t *kinds);
/* Gives `mark` to the paint whose texel in `others` is of a kind in `sought`. */
SURF_DECLARE_KERNEL(void, surf_level_mark_paint, const uint8_t *others, uint8_t sought,
                    uint8_t mark, size_t count, uint8_t *kinds);

#endif
