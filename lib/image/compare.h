/* How two pictures differ, as straight RGBA, whatever their formats. */
#ifndef SURF_IMAGE_COMPARE_H
#define SURF_IMAGE_COMPARE_H

#include "image/image.h"

/* Steps are those of 8-bit samples, unless either picture has 16. */
typedef struct surf_difference {
    uint64_t texels;    /* all of them */
    uint64_t differing; /* those with a channel that differs by more than the tolerance */
    uint32_t full;      /* 255 or 65535 */
    uint32_t largest;   /* step in any channel, within the tolerance or not */
    uint32_t largest_x, largest_y;     /* the first texel that has it */
    double mean;                       /* of the largest step in each differing texel */
    uint32_t left, top, right, bottom; /* the differing texels' bounds, inclusive */
} surf_difference;

static inline bool surf_image_same_size(const surf_image *a, const surf_image *b) {
    return a->width == b->width && a->height == b->height;
}

/* The pictures have one size. `tolerance` is in 255ths at either depth. */
surf_difference surf_image_compare(const surf_image *a, const surf_image *b, double tolerance);

/* An opaque picture of where they differ: `a` in dim grey, and each differing texel from yellow
 * (one step) to red (the largest step). */
surf_status surf_image_draw_difference(const surf_image *a, const surf_image *b, double tolerance,
                                       surf_image **out, surf_error *err);

#endif
