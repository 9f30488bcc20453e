/* The inside of a schedule. The public calls are in surftool.h. */
#ifndef SURF_OPS_WETSIM_SCHEDULE_H
#define SURF_OPS_WETSIM_SCHEDULE_H

#include "base/memory.h"
#include "ops/wetsim/canvas.h"

#define SURF_MAX_DROPS 1000000
#define SURF_MAX_TICKS 1000000000

extern const surf_option surf_spray_options[];

/* One stain or mask of an event. */
typedef struct surf_wet_drop {
    uint32_t tick;
    uint32_t entry; /* its event's number */
    const surf_image *mask;
    int32_t at[2];
    bool by_ray; /* with no mask: a ray, or else a UV */
    float uv[2], from[3], direction[3];
    surf_stain stain;
    surf_impact impact; /* shapes the stain, unless its diameter is 0 */
    uint32_t order;
    bool missed; /* set once it has been played */
} surf_wet_drop;

/* What has become of an event. */
typedef struct surf_wet_entry {
    uint32_t tick;
    bool by_ray, sprayed;
    bool landed;  /* some of it has met the surface */
    bool unseen;  /* yet no texel shows it */
    bool on_copy; /* it has met an instance that shows another's texels */
} surf_wet_entry;

struct surf_schedule {
    surf_wet *canvas;
    SURF_ARRAY(surf_wet_drop) drops;
    SURF_ARRAY(surf_wet_entry) entries;
    size_t played;
    bool started;
    bool on_asset;  /* whose instances of a mesh show the liquid of the first */
    double texels;  /* about how many the drops cover between them */
    uint32_t looks; /* how many more stains may be looked for in the picture */
};

/* Paints a stain. If it is too small for a texel, looks whether any shows it. */
surf_status surf_schedule_paint(surf_schedule *schedule, surf_wet_entry *entry,
                                const surf_wet_spot *spot, const surf_stain *stain,
                                surf_error *err);

#endif
