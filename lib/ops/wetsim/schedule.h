/* Stains that land at set ticks, on a canvas of either method. */
#ifndef SURF_OPS_WETSIM_SCHEDULE_H
#define SURF_OPS_WETSIM_SCHEDULE_H

#include "base/memory.h"
#include "ops/wetsim/canvas.h"

#define SURF_MAX_DROPS 1000000

/* Many drops from one entry. */
typedef struct surf_spray {
    uint32_t count; /* 0 for no spray */
    uint32_t ticks; /* over which they land */
    float radius;   /* metres around a UV */
    float cone;     /* degrees around a ray */
    float smallest; /* drop, as a share of the entry's size */
} surf_spray;

extern const surf_option surf_spray_options[];

typedef struct surf_wet_drop {
    uint32_t tick;
    uint32_t entry; /* the caller's number for it */
    const surf_image *mask;
    int32_t at[2];
    bool by_ray; /* with no mask: a ray, or else a UV */
    float uv[2], from[3], direction[3];
    surf_stain stain;
    surf_impact impact; /* shapes the stain, unless its diameter is 0 */
    uint32_t order;     /* set by the schedule */
    bool missed;        /* set once it has been played */
} surf_wet_drop;

/* Starts as {0}, and ends with surf_schedule_free. */
typedef struct surf_schedule {
    SURF_ARRAY(surf_wet_drop) drops;
    size_t played;
    double texels; /* about how many the drops cover between them */
} surf_schedule;

/* Adds the drop, or the spray that it is the pattern of. All are added before any is played. */
surf_status surf_schedule_add(surf_schedule *schedule, const surf_wet *canvas,
                              const surf_wet_drop *drop, const surf_spray *spray, surf_error *err);
/* Runs until `tick` ticks are done. The drops of a tick land, in the order added, just before it
 * runs, so those of `tick` itself are yet to come. */
surf_status surf_schedule_run_to(surf_schedule *schedule, surf_wet *canvas, uint32_t tick,
                                 surf_error *err);
/* Plays every drop, and runs on, 60 ticks at a time, until it is dry or for `limit` more. */
surf_status surf_schedule_run_dry(surf_schedule *schedule, surf_wet *canvas, uint32_t limit,
                                  surf_error *err);
void surf_schedule_free(surf_schedule *schedule);

#endif
