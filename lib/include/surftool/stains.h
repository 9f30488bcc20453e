/* Stains that land at set ticks: on a canvas of either method, or on a whole asset. */
#ifndef SURFTOOL_STAINS_H
#define SURFTOOL_STAINS_H

#include "film.h"
#include "sink.h"

SURF_BEGIN_DECLARATIONS

/* Many smaller copies of a stain, in its place. */
typedef struct surf_spray {
    uint32_t count; /* 0 for no spray */
    uint32_t ticks; /* over which they land */
    float radius;   /* metres around a UV; 0.25 */
    float cone;     /* degrees around a ray; 15 */
    float smallest; /* drop, as a share of the stain's size; 0.2 */
} surf_spray;

/* What lands, where and when: a mask if there is one, or else a stain by ray or by UV. */
typedef struct surf_wet_event {
    uint32_t struct_size;
    uint32_t tick;             /* it lands just before this tick runs */
    const surf_image *mask;    /* must last until it has landed */
    const surf_stain *stain;   /* NULL for the default one */
    const surf_impact *impact; /* optional: shapes the stain. An angle of 0 is the ray's own. */
    int32_t at[2];             /* the texel of the mask's top left corner */
    float uv[2];
    uint32_t by_ray; /* not 0: where this ray, in the world, first meets the model */
    float from[3], direction[3];
    surf_spray spray;
} surf_wet_event;

SURF_API void surf_wet_event_init(surf_wet_event *event, size_t size);

/* The events of one canvas, which must outlive it. */
typedef struct surf_schedule surf_schedule;

#define SURF_UNTIL_DRY UINT32_MAX

SURF_API surf_status surf_schedule_create(surf_wet *canvas, surf_schedule **out, surf_error *err);
SURF_API void surf_schedule_destroy(surf_schedule *schedule);
/* All are added before the schedule first runs. Those of one tick land in the order added. */
SURF_API surf_status surf_schedule_add(surf_schedule *schedule, const surf_wet_event *event,
                                       surf_error *err);
/* Runs the canvas until `tick` ticks are done, so the events of `tick` itself are yet to come. */
SURF_API surf_status surf_schedule_run(surf_schedule *schedule, uint32_t tick, surf_error *err);
/* Warns of each event that has left no mark, and gives the facts of the run to a sink, which may be
 * NULL. */
SURF_API surf_status surf_schedule_report(const surf_schedule *schedule, const surf_sink *sink,
                                          surf_error *err);

/* How one material takes liquid. A negative value follows from the material's name and values. */
typedef struct surf_wet_choice {
    float amount; /* how strongly liquid shows, 0..1; at 0 the material is left as it is */
    float porosity, wicking; /* 0..1 */
    uint32_t reserved;
} surf_wet_choice;

typedef struct surf_wet_asset_params {
    uint32_t struct_size;
    uint32_t ticks;               /* SURF_UNTIL_DRY by default */
    const surf_film_params *film; /* may be NULL. Its pictures and its `wicking` are not read. */
    const surf_wet_event *events; /* rays, or UVs in set 0; no masks */
    const surf_wet_choice *materials; /* optional: one for each material, in place of `all` */
    const surf_view *view;            /* of the preview; may be NULL */
    uint32_t event_count;
    uint32_t unwrap; /* a surf_unwrap_mode */
    uint32_t size;   /* of new pictures; 0 chooses */
    uint32_t reserved;
    surf_wet_choice all;
    float model_to_world[12]; /* as for surf_wet_place; the identity by default */
} surf_wet_asset_params;

SURF_API void surf_wet_asset_params_init(surf_wet_asset_params *params, size_t size);
/* Runs the film on all of an asset's triangles at once, and gives wet pictures to the materials
 * that liquid reaches, texture set by texture set. The sink, which may be NULL, gets each set's
 * pictures, the preview and the facts. After a failure the asset may be partly changed. */
SURF_API surf_status surf_wet_asset(surf_context *ctx, surf_asset *asset,
                                    const surf_wet_asset_params *params, const surf_sink *sink,
                                    surf_error *err);

SURF_END_DECLARATIONS

#endif
