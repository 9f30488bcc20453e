/* ---- Wear ------------------------------------------------------------------------------------ */

/* Which way a normal map's green channel points: up the picture, or down it. */
typedef enum surf_green {
    SURF_GREEN_OPENGL = 0,
    SURF_GREEN_DIRECTX = 1,
    SURF_GREEN_AUTO = 2 /* only where a map is read: worked out from the map */
} surf_green;

typedef enum surf_pbr_map {
    SURF_PBR_ALBEDO = 0,
    SURF_PBR_NORMAL = 1,
    SURF_PBR_ROUGHNESS = 2,
    SURF_PBR_METALLIC = 3,
    SURF_PBR_HEIGHT = 4,
    SURF_PBR_AO = 5,
    SURF_PBR_ORM = 6 /* occlusion, roughness and metallic in red, green and blue */
} surf_pbr_map;
#define SURF_PBR_MAPS 7

/* The maps of one material, all of one size. Those that it lacks are NULL. */
typedef struct surf_pbr_set {
    const surf_image *maps[SURF_PBR_MAPS];
} surf_pbr_set;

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
