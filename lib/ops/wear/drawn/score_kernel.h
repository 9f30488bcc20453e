/* A pattern's work on each texel. */
#ifndef SURF_OPS_WEAR_DRAWN_SCORE_KERNEL_H
#define SURF_OPS_WEAR_DRAWN_SCORE_KERNEL_H

#include "ops/wear/engine.h"

/* Noises, each with a deviation of about 1. */
typedef enum wear_field {
    FIELD_NEGLECT, /* the large field that draws all layers to the same places */
    FIELD_DAMP,    /* a second one */
    FIELD_BITE,    /* of the size of a chip */
    FIELD_FLAKE,   /* likewise, in polygons */
    FIELD_MOTTLE,
    FIELD_GRAIN,
    FIELD_STRAND, /* drawn out along gravity */
    FIELD_NOISES,
    FIELD_CELL = FIELD_NOISES, /* one value for each cell */
    FIELDS
} wear_field;

/* Grain and mottle are stored as 128 plus this many steps for each deviation. */
#define WEAR_TEXTURE_STEPS 40.0F

/* Writes row y of the pattern: scores for the layers that are to be ranked, and else births. */
SURF_DECLARE_KERNEL(void, surf_wear_score, const surf_weathering *w, float *const fields[FIELDS],
                    size_t y, const wear_pattern *pattern);
/* Fills texels `first` to `end` of the runs and drips with the births of what feeds them. */
SURF_DECLARE_KERNEL(void, surf_wear_feed_stains, const wear_pattern *pattern, size_t first,
                    size_t end);
/* Carries runs and drips down columns `left` to `left` + `count`, at most WEAR_STRIP. */
SURF_DECLARE_KERNEL(void, surf_wear_flow, const surf_weathering *w, const wear_pattern *pattern,
                    size_t left, size_t count);
#define WEAR_STRIP 1024

/* By how many steps of birth a stain fades for each span that it runs, given the strand as 0..1. */
#define WEAR_FADE(strand) (WEAR_BIRTH_STEPS / (0.025F + 0.55F * (strand) * (strand) * (strand)))

#endif
