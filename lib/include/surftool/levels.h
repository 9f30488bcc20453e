/* Wear on level pictures, whose palette indices say what each texel is, and plans. */
#ifndef SURFTOOL_LEVELS_H
#define SURFTOOL_LEVELS_H

#include "wear.h"

SURF_BEGIN_DECLARATIONS

/* The index that plays each role; 0 to 7 by default. */
typedef struct surf_level_roles {
    uint32_t shadow, dark_body, light_body, lit_edge, dark_stripe, bright_stripe, rust, dark_rust;
} surf_level_roles;

/* Each field is the key of that name under `figures` in surftool-wear(1). */
typedef struct surf_level_figures {
    float grime_share, grime_scale, grime_detail, grime_seams, dither;
    float soot_share, soot_density;
    float seam_length, dash_share, side_dash_share, dash_scale;
    float stain_share, stain_length;
    float chip_share, chip_scale;
    float scrape_count, scrape_lengths[2], scrape_heights[2];
    float band_share, band_rust_share, band_scale, plate_depth, plate_share;
    float blotch_share, blotch_scale;
    float crack_count, crack_lengths[2];
    float texels_per_meter;
} surf_level_figures;

typedef struct surf_levels_params {
    uint32_t struct_size;
    surf_level_figures figures;
    surf_level_roles roles;
    surf_wear_common common;
    const surf_palette *palette;   /* optional: the picture is first snapped to it */
    const uint32_t (*reserved)[2]; /* ranges of indices, first and last, that are left alone */
    size_t reserved_count;
} surf_levels_params;

SURF_API void surf_levels_params_init(surf_levels_params *params, size_t size);

/* Wears an indexed picture by `amount`, 0 to 1. NULL params are the defaults. `mask` may be NULL;
 * it receives a GREY8 picture that is 255 wherever wear has been. */
SURF_API surf_status surf_wear_levels(surf_context *ctx, const surf_image *picture,
                                      const surf_levels_params *params, float amount,
                                      uint32_t variant, surf_image **out, surf_image **mask,
                                      surf_error *err);
/* A GREY8 picture that is 255 on the seams that it finds. */
SURF_API surf_status surf_levels_seams(surf_context *ctx, const surf_image *picture,
                                       const surf_levels_params *params, surf_image **out,
                                       surf_error *err);

/* ---- Plans: which squares of a level are worn ------------------------------------------------ */

typedef enum surf_plan_state {
    SURF_PLAN_BY_RULE = 0,
    SURF_PLAN_NEW = 1,
    SURF_PLAN_WORN = 2
} surf_plan_state;

typedef struct surf_plan {
    uint32_t struct_size;
    uint32_t width, height; /* in squares */
    uint32_t seed;
    uint32_t force; /* a surf_plan_state for every square */
    float upkeep;   /* 0..1 */
    /* For each square, row by row: the worn share of its room (0 for no room), and optionally a
     * surf_plan_state that is laid there. */
    const float *worn_shares;
    const uint8_t *states;
} surf_plan;

SURF_API void surf_plan_init(surf_plan *plan, size_t size);
/* A GREY8 picture with a texel for each square: 255 if it is worn, else 0. `decayed` may be NULL.
 */
SURF_API surf_status surf_plan_map(const surf_plan *plan, surf_image **out, size_t *decayed,
                                   surf_error *err);
/* The plan from above, with `before` or `worn` on each square; plain colours stand in for NULL.
 * `in_room` may be NULL; it has a byte for each square, 0 where none is drawn. */
SURF_API surf_status surf_plan_preview(surf_context *ctx, const surf_image *map,
                                       const uint8_t *in_room, const surf_image *before,
                                       const surf_image *worn, surf_image **out, surf_error *err);

/* How a plan lies in the world, in which y is up: its columns run along x and its rows along z. */
typedef struct surf_plan_grid {
    uint32_t struct_size;
    float square_size; /* 3 */
    float push;        /* along the normal, so that a wall reads the square it faces; 0.3 */
    float origin[2];   /* x and z of the first square's corner */
} surf_plan_grid;

SURF_API void surf_plan_grid_init(surf_plan_grid *grid, size_t size);
/* Whether a point of a face with this unit normal is worn. Outside the map nothing is. A NULL grid
 * is the default one. */
SURF_API bool surf_plan_is_worn(const surf_image *map, const surf_plan_grid *grid,
                                const float position[3], const float normal[3]);

SURF_END_DECLARATIONS

#endif
