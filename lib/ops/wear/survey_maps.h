/* Reads a set's maps into the planes in which the survey looks for seams. */
#ifndef SURF_OPS_WEAR_SURVEY_MAPS_H
#define SURF_OPS_WEAR_SURVEY_MAPS_H

#include "base/parallel.h"
#include "image/filter.h"
#include "ops/wear/engine.h"
#include "ops/wear/survey_kernel.h"

typedef struct survey {
    surf_weathering *w;
    surf_filter filter;
    uint8_t **features;
    uint32_t reach; /* half the width of the widest seam */
    bool has_holes[SURF_MAX_THREADS], is_grate;
    /* Of the loop that is running. */
    const surf_image *map;
    int channel;
    wear_joints joints; /* unless dark, read in place of the channel */
    wear_sum sum;
    const uint8_t *a, *b;
    uint8_t *out;
} survey;

static inline int32_t percentile(const surf_weathering *w, const uint8_t *plane, uint64_t percent) {
    uint32_t counts[256];
    surf_wear_histogram(w, plane, counts);
    return surf_wear_percentile(counts, percent);
}

void surf_wear_sum_planes(survey *s, wear_sum sum, const uint8_t *a, const uint8_t *b,
                          uint8_t *out);
void surf_wear_read_channel(survey *s, const surf_image *map, int channel, uint8_t *out);
/* Holes are given the median, so that what lies under them plays no part. */
surf_status surf_wear_read_albedo(survey *s, uint8_t *lightness, surf_error *err);
/* Replaces `signal` with the best map that is not flat. False if that leaves the albedo. */
bool surf_wear_read_relief(survey *s, uint8_t **signal);
/* Leaves the lightness unless the joints are not dark. Colours under holes must not count. */
void surf_wear_read_joints(survey *s, uint8_t *signal);

#endif
