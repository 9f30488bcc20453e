/* Wear on pictures, sets of maps and models. */
#ifndef SURFTOOL_WEAR_H
#define SURFTOOL_WEAR_H

#include "preview.h"
#include "sink.h"

SURF_BEGIN_DECLARATIONS

typedef enum surf_wear_surface {
    SURF_WEAR_WALL = 0,
    SURF_WEAR_UPPER = 1,
    SURF_WEAR_FLOOR = 2,
    SURF_WEAR_CEILING = 3
} surf_wear_surface;

/* How many texels from each edge the wear takes to fade in; 0 for no fade. */
typedef struct surf_wear_fade {
    uint32_t left, right, top, bottom;
} surf_wear_fade;

/* What every kind of wear takes. */
typedef struct surf_wear_common {
    const surf_image *protect;     /* optional, of the input's size: white is spared */
    const surf_image *amount_mask; /* optional, likewise: multiplies the amount */
    uint32_t seed;
    uint32_t surface;  /* a surf_wear_surface */
    uint32_t variants; /* above 1, all variants share their borders */
    surf_wear_fade fade;
    /* Strengths, 0 to 4. */
    float grime, soot, seam_rust, stains, chips, scrapes, band, blotches, cracks;
} surf_wear_common;

typedef enum surf_wear_material {
    SURF_WEAR_GENERIC = 0,
    SURF_WEAR_METAL = 1,
    SURF_WEAR_STONE = 2,
    SURF_WEAR_TILE = 3,
    SURF_WEAR_WOOD = 4,
    SURF_WEAR_PAINTED_METAL = 5,
    SURF_WEAR_CONCRETE = 6,
    SURF_WEAR_COPPER = 7,
    SURF_WEAR_BRICK = 8,
    /* The rest have only the look SURF_WEAR_PHOTO. */
    SURF_WEAR_PLASTIC = 9,
    SURF_WEAR_RUBBER = 10,
    SURF_WEAR_FABRIC = 11,
    SURF_WEAR_LEATHER = 12,
    SURF_WEAR_GLASS = 13,
    SURF_WEAR_PLASTER = 14,
    SURF_WEAR_AUTO = 15 /* chosen by a material's name and values, and each texel's metalness */
} surf_wear_material;

typedef enum surf_wear_look {
    SURF_WEAR_USUAL_LOOK = 0, /* photo for an asset and where the material has no other */
    SURF_WEAR_DRAWN = 1,
    SURF_WEAR_PHOTO = 2
} surf_wear_look;

/* A colour whose alpha is 0 leaves the material's own. */
typedef struct surf_wear_colors {
    surf_color grime, stain, blotch, chip, rust, pit, scrape, moss, dust;
} surf_wear_colors;

/* Optional pictures of any size. An effect starts where its own is lightest. */
typedef struct surf_wear_grunge {
    const surf_image *grime, *stains, *chips, *scrapes, *blotches, *cracks, *moss, *dust;
    float strength;
    uint32_t repeats;
} surf_wear_grunge;

/* Each field is the key of that name in surftool-wear(1). */
typedef struct surf_wear_params {
    uint32_t struct_size;
    uint32_t material; /* a surf_wear_material */
    surf_wear_common common;
    const surf_palette *palette;   /* optional */
    const surf_image *seams;       /* optional, of the input's size: white on seams */
    const uint32_t (*reserved)[2]; /* ranges of indices, first and last */
    size_t reserved_count;
    const uint32_t (*darker)[2]; /* pairs: an index, and the next darker one in its ramp */
    size_t darker_count;
    surf_wear_colors colors;
    float moss, dust, rims; /* dust and rims below 0 are worked out */
    float scale;
    float lamp_threshold; /* below 0 it is worked out */
    float lamp_amount;
    int32_t new_colors;
    uint32_t green; /* a surf_green */
    uint32_t look;  /* a surf_wear_look */
    float meters;   /* at 0 it is worked out */
    surf_wear_grunge grunge;
} surf_wear_params;

SURF_API void surf_wear_params_init(surf_wear_params *params, size_t size);

/* Wears one picture. `amount` is 0 to 1, and NULL params are the defaults. */
SURF_API surf_status surf_wear(surf_context *ctx, const surf_image *picture,
                               const surf_wear_params *params, float amount, surf_image **out,
                               surf_error *err);

/* What a weathering can render. 0 to 6 are the maps, as in surf_pbr_map. */
typedef enum surf_wear_output {
    SURF_WEAR_MASK = 7, /* not 0 wherever a map may differ from its input */
    SURF_WEAR_SEAMS = 8,
    SURF_WEAR_GRIME_MASK = 9,
    SURF_WEAR_SOOT_MASK = 10,
    SURF_WEAR_SEAM_RUST_MASK = 11,
    SURF_WEAR_STAINS_MASK = 12,
    SURF_WEAR_CHIPS_MASK = 13,
    SURF_WEAR_SCRAPES_MASK = 14,
    SURF_WEAR_BAND_MASK = 15,
    SURF_WEAR_BLOTCHES_MASK = 16,
    SURF_WEAR_CRACKS_MASK = 17,
    SURF_WEAR_MOSS_MASK = 18,
    SURF_WEAR_DUST_MASK = 19
} surf_wear_output;

/* A material that has been studied once, to be rendered at any amount and in any variant. It
 * borrows the context and the set's pictures, and is for one thread at a time. */
typedef struct surf_weathering surf_weathering;

SURF_API surf_status surf_weathering_create(surf_context *ctx, const surf_pbr_set *set,
                                            const surf_wear_params *params, surf_weathering **out,
                                            surf_error *err);
/* Makes out[i] for each of `count` different wanted[i], a surf_pbr_map or a surf_wear_output. */
SURF_API surf_status surf_weathering_render(surf_weathering *weathering, float amount,
                                            uint32_t variant, const uint32_t *wanted, size_t count,
                                            surf_image **out, surf_error *err);
SURF_API void surf_weathering_destroy(surf_weathering *weathering);

/* The model that a set of maps lies on. Each field is the key of that name in surftool-wear(1). */
typedef struct surf_wear_model {
    uint32_t struct_size;
    uint32_t uv_set, padding;
    uint32_t samples;        /* occlusion rays for each texel; 0 for a number that suits the size */
    const surf_model *model; /* borrowed for as long as the weathering lasts */
    /* Optional: for each triangle, 0 if the maps do not lie on it. It still shelters the others. */
    const uint8_t *chosen;
    /* Optional: false where a point of the surface stays new. Any thread may call it. */
    bool (*is_worn)(const void *user, const float position[3], const float normal[3]);
    const void *user;
    float gravity[3];
    uint32_t reserved;
} surf_wear_model;

SURF_API void surf_wear_model_init(surf_wear_model *model, size_t size);
/* surf_weathering_create for a set that is the texture of a model, which may be NULL. */
SURF_API surf_status surf_weathering_create_on(surf_context *ctx, const surf_pbr_set *set,
                                               const surf_wear_params *params,
                                               const surf_wear_model *model, surf_weathering **out,
                                               surf_error *err);
/* Shows maps that it has rendered, on the model that it was made for. With a NULL model it is one
 * tile, lit unless it is a lone picture, and `view` is not read. */
SURF_API surf_status surf_weathering_preview(const surf_weathering *weathering,
                                             const surf_pbr_set *maps, const surf_wear_model *model,
                                             const surf_view *view, surf_image **out,
                                             surf_error *err);

#define SURF_WEAR_SHEET_TILES 9 /* and so the most variants that a sheet shows */

/* The contact sheet of a picture that tiles: `before` 3 x 3 on the left, and on the right the worn
 * variants, which are put in one at a time. A NULL *sheet is made; destroy it even after a failure.
 */
SURF_API surf_status surf_wear_sheet_put(surf_context *ctx, surf_image **sheet,
                                         const surf_image *before, const surf_image *worn,
                                         uint32_t variant, uint32_t variants, surf_error *err);

/* ---- A whole asset, in its own materials ----------------------------------------------------- */

/* How one material wears. */
typedef struct surf_wear_choice {
    const surf_wear_params *params; /* NULL for the defaults, with SURF_WEAR_AUTO */
    float amount;
    uint32_t reserved;
} surf_wear_choice;

typedef struct surf_wear_asset_params {
    uint32_t struct_size;
    uint32_t unwrap; /* a surf_unwrap_mode */
    surf_wear_choice all;
    const surf_wear_choice *materials; /* optional: one for each material, in place of `all` */
    const surf_wear_model *shape; /* optional; its `model`, `chosen` and `uv_set` are not read */
    const surf_view *view;        /* of the preview; may be NULL */
    uint32_t size;                /* of new pictures; 0 chooses */
    uint32_t reserved;
} surf_wear_asset_params;

SURF_API void surf_wear_asset_params_init(surf_wear_asset_params *params, size_t size);
/* Gives the asset's materials worn pictures, texture set by texture set. Masks in the params may
 * have any size. The sink, which may be NULL, gets each set's pictures, the preview and the facts.
 * After a failure the asset may be partly worn. */
SURF_API surf_status surf_wear_asset(surf_context *ctx, surf_asset *asset,
                                     const surf_wear_asset_params *params, const surf_sink *sink,
                                     surf_error *err);

SURF_END_DECLARATIONS

#endif
