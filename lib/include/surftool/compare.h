/* How two pictures differ, as straight RGBA, whatever their formats. */
#ifndef SURFTOOL_COMPARE_H
#define SURFTOOL_COMPARE_H

#include "image.h"

SURF_BEGIN_DECLARATIONS

#define SURF_MAX_SHIFT 8

typedef struct surf_compare_params {
    uint32_t struct_size;
    /* Two texels also agree if each has a match within this many texels in the other picture. */
    uint32_t shift;
    double tolerance; /* how far a channel may be off, in 255ths at any depth */
    /* Optional, and of the pictures' size. Where it is nearer opaque white than black, nothing is
     * compared. */
    const surf_image *ignore;
} surf_compare_params;

SURF_API void surf_compare_params_init(surf_compare_params *params, size_t size);

/* Steps are those of 8-bit samples, unless either picture is deeper. */
typedef struct surf_difference {
    uint64_t texels;    /* that were compared */
    uint64_t differing; /* those with a channel that differs by more than the tolerance */
    double mean;        /* of the largest step in each differing texel */
    uint32_t full;      /* 255 or 65535 */
    uint32_t largest;   /* step in any channel, within the tolerance or not */
    uint32_t largest_x, largest_y;     /* the first texel that has it */
    uint32_t left, top, right, bottom; /* the differing texels' bounds, inclusive */
} surf_difference;

/* The pictures must have one size. `params` and `drawn` may be NULL. *drawn is opaque RGBA8: `a` in
 * dim grey, or dim blue where it is ignored, and each differing texel from yellow (one step) to red
 * (the largest). */
SURF_API surf_status surf_compare(const surf_image *a, const surf_image *b,
                                  const surf_compare_params *params, surf_difference *out,
                                  surf_image **drawn, surf_error *err);

SURF_END_DECLARATIONS

#endif
