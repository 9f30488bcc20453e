/* The film method: liquid that gathers, runs in rivulets and dries. */
#ifndef SURFTOOL_FILM_H
#define SURFTOOL_FILM_H

#include "wet.h"

SURF_BEGIN_DECLARATIONS

typedef enum surf_liquid_kind {
    SURF_LIQUID_BLOOD = 0,
    SURF_LIQUID_WATER = 1,
    SURF_LIQUID_OIL = 2,
    SURF_LIQUID_MUD = 3,
    SURF_LIQUID_SLIME = 4,
    SURF_LIQUID_PAINT = 5,
    SURF_LIQUID_RUST_WATER = 6
} surf_liquid_kind;

typedef enum surf_film_look {
    SURF_FILM_USUAL_LOOK = 0, /* photo for an asset, and drawn for a canvas */
    SURF_FILM_DRAWN = 1,
    SURF_FILM_PHOTO = 2
} surf_film_look;

/* Each value starts negative, which leaves it to the kind of liquid. surftool-wetsim(1) describes
 * them under the same names. Lengths are in metres. */
typedef struct surf_liquid {
    surf_color color, half_dry_color, dry_color, tint, dry_tint, halo_color;
    float opacity, dry_opacity, wet_roughness, dry_roughness;
    float stain_depth, cling_depth, bead_depth, run_width, fluidity, wander;
    float absorbency, solids, ring, cracks, lumps, darkening;
    int32_t dry_ticks;
} surf_liquid;

typedef struct surf_film_params {
    uint32_t struct_size;
    uint32_t seed;
    /* Optional, and of any size; their red channel is read. They must outlive the canvas. */
    const surf_image *porosity;   /* white soaks up the most */
    const surf_image *height_map; /* steers the flow in place of the ground's */
    uint32_t liquid;              /* a surf_liquid_kind */
    surf_liquid values;
    /* In the picture, with +y down, or on a model in the world. Any longer than 1 counts as 1. */
    float gravity[2], world_gravity[3];
    float height_depth; /* metres from a height map's black to its white */
    float cell_size;    /* of the grid, in metres; 0 chooses */
    float humidity, normal_strength;
    float rain;          /* drops on a square metre in a second */
    uint32_t rain_ticks; /* how long it falls */
    uint32_t wrap;       /* not 0: a flat canvas tiles */
    uint32_t padding;    /* texels around a model's islands */
    uint32_t reserved;
    uint32_t look;        /* a surf_film_look; the rest is for SURF_FILM_PHOTO */
    float unevenness;     /* metres by which a floor sags; negative chooses */
    uint32_t leak_cycles; /* how often each leak has run and dried; 0 leaves it to the liquid */
    float wicking;        /* the share of a stain that the pores draw sideways */
    float weave[3];       /* the warp: x and y in the picture, or on a model in its own space */
    uint32_t reserved2;
} surf_film_params;

SURF_API void surf_film_params_init(surf_film_params *params, size_t size);
/* NULL ground or params are the defaults. A model's scale is that of its placement when the canvas
 * is first painted or ticked; later placements only turn gravity. Once a call has run out of memory
 * or met a limit of the grid, the canvas can only be destroyed. */
SURF_API surf_status surf_wet_create_film(surf_context *ctx, const surf_wet_ground *ground,
                                          const surf_film_params *params, surf_wet **out,
                                          surf_error *err);

/* Where the liquid went. `added` is exactly the sum of the rest. The unit is a 32000th of a cubic
 * cell. */
typedef struct surf_film_ledger {
    uint64_t added, present, absorbed, evaporated, run_off;
} surf_film_ledger;

/* All zeros for a canvas of another method. */
SURF_API surf_film_ledger surf_wet_ledger(const surf_wet *canvas);

SURF_END_DECLARATIONS

#endif
