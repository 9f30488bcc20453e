/* libsurftool: wear, light, liquid and meshes in texture space, with the same pixels on every CPU,
 * compiler and thread count. The manual is libsurftool(3).
 *
 * - A call that can fail returns a surf_status and fills *err, which may be NULL.
 * - Calls borrow their arguments. What a call returns through `out` is the caller's to destroy,
 *   and is NULL on failure. Every _destroy accepts NULL.
 * - A params struct is filled by its _init, given sizeof the struct, and then changed field by
 *   field. Later versions only add fields at the end, so compiled programs keep working.
 * - Row 0 of a picture is its top. */
#ifndef SURFTOOL_H
#define SURFTOOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define SURF_API __attribute__((visibility("default")))
#else
#define SURF_API
#endif

#define SURF_VERSION "1.0.0"
/* The version of the library that is running. */
SURF_API const char *surf_version(void);

/* ---- Errors ---------------------------------------------------------------------------------- */

typedef enum surf_status {
    SURF_OK = 0,
    SURF_E_ARGUMENT = 1, /* a value that the call cannot use */
    SURF_E_FORMAT = 2,   /* damaged or unsupported data */
    SURF_E_LIMIT = 3,    /* past a documented limit */
    SURF_E_MEMORY = 4,
    SURF_E_WRITE = 5 /* a result could not be stored */
} surf_status;

typedef struct surf_error {
    surf_status status;
    uint32_t line, column; /* from 1; 0 where the data is not text */
    char file[512];        /* empty where no file is at fault */
    char message[1024];    /* what is wrong, and what to do */
} surf_error;

/* ---- Context: threads and kernels. It never changes a result, and threads may share one. ----- */

typedef struct surf_context surf_context;

typedef struct surf_context_params {
    uint32_t struct_size;
    uint32_t threads;       /* 1 (the default) to 1024, the caller's own included */
    uint32_t plain_kernels; /* not 0: leave AVX2 and NEON unused */
    uint32_t reserved;
    /* Optional. Warnings arrive on the calling thread, progress on any. */
    void (*on_warning)(void *user, const char *message);
    void (*on_progress)(void *user, const char *stage, size_t done, size_t total);
    void *user;
} surf_context_params;

SURF_API void surf_context_params_init(surf_context_params *params, size_t size);
/* NULL params are the defaults. */
SURF_API surf_status surf_context_create(const surf_context_params *params, surf_context **out,
                                         surf_error *err);
SURF_API void surf_context_destroy(surf_context *ctx);

/* ---- Pictures -------------------------------------------------------------------------------- */

#define SURF_MAX_SIDE 16384

/* Straight alpha; 0..1; sRGB-encoded unless a field says otherwise. */
typedef struct surf_color {
    float r, g, b, a;
} surf_color;

typedef struct surf_palette {
    uint32_t count;
    uint8_t rgba[256][4];
} surf_palette;

/* Rows are packed, alpha is straight, and 16-bit samples are in the machine's byte order. */
typedef enum surf_format {
    SURF_INDEXED8 = 0,
    SURF_GREY8 = 1,
    SURF_GREY16 = 2,
    SURF_RGBA8 = 3,
    SURF_RGBA16 = 4
} surf_format;

typedef struct surf_image surf_image;

/* Every sample starts at 0. An indexed picture starts with one entry, opaque black. */
SURF_API surf_status surf_image_create(uint32_t width, uint32_t height, surf_format format,
                                       surf_image **out, surf_error *err);
SURF_API void surf_image_destroy(surf_image *image);
SURF_API uint32_t surf_image_width(const surf_image *image);
SURF_API uint32_t surf_image_height(const surf_image *image);
SURF_API surf_format surf_image_format(const surf_image *image);
SURF_API void *surf_image_pixels(surf_image *image);
/* NULL unless the picture is indexed. */
SURF_API surf_palette *surf_image_palette(surf_image *image);
/* FNV-1a 64 over size, depth and RGBA samples: the digest that the command line prints. */
SURF_API uint64_t surf_image_digest(const surf_image *image);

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

typedef enum surf_wear_material {
    SURF_WEAR_GENERIC = 0,
    SURF_WEAR_METAL = 1,
    SURF_WEAR_STONE = 2,
    SURF_WEAR_TILE = 3,
    SURF_WEAR_WOOD = 4,
    SURF_WEAR_PAINTED_METAL = 5,
    SURF_WEAR_CONCRETE = 6,
    SURF_WEAR_COPPER = 7,
    SURF_WEAR_BRICK = 8
} surf_wear_material;

/* A colour whose alpha is 0 leaves the material's own. */
typedef struct surf_wear_colors {
    surf_color grime, stain, blotch, chip, rust, pit, scrape, moss, dust;
} surf_wear_colors;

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

/* ---- Wear on level pictures, whose palette indices say what each texel is -------------------- */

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

/* ---- Lit surfaces: a face's texture times its lightmap, and a cache of them ------------------ */

typedef enum surf_surface_mode {
    SURF_SURFACE_RGBA = 0,
    SURF_SURFACE_INDEXED = 1 /* through a light table */
} surf_surface_mode;

/* Changes red, green and blue in place. Any thread may call it. */
typedef void surf_light_hook(void *user, double rgb[3]);

typedef struct surf_shading_params {
    uint32_t struct_size;
    uint32_t mode;        /* a surf_surface_mode */
    uint32_t fullbrights; /* not 0: indices 224 to 255 of `palette` ignore the light */
    uint32_t table_rows;  /* 1 to 256 */
    /* The light of faces that have no lightmap, or -1 (the default) for each face's `ambient`.
     * The texture's own brightness is 128 when indexed, and 32768 in RGBA. */
    int32_t unlit;
    int32_t fixed;               /* RGBA: the light of every face, or -1 (the default) */
    const surf_palette *palette; /* in RGBA, may be NULL if every face has its own */
    /* Indexed: rows of 256 indices, brightest first. NULL makes 64 rows from the palette. */
    const uint8_t *table;
    /* RGBA, optional. `store` turns each sample's summed light into the value that is blended.
     * `shade` turns the blend into the factors on the texture, in place of dividing by 32768. */
    surf_light_hook *store, *shade;
    void *user;
} surf_shading_params;

/* How light and texture combine. It copies the palette and table, and never changes. */
typedef struct surf_shading surf_shading;

SURF_API void surf_shading_params_init(surf_shading_params *params, size_t size);
SURF_API surf_status surf_shading_create(const surf_shading_params *params, surf_shading **out,
                                         surf_error *err);
/* Surfaces and jobs that were made with it stay valid. */
SURF_API void surf_shading_destroy(surf_shading *shading);

typedef struct surf_face {
    uint32_t struct_size;
    uint32_t luxel_size; /* texels between samples: a power of two up to 128; 16 by default */
    int32_t mins[2];     /* the texture position of its first texel and first sample */
    uint32_t extents[2]; /* texels at mip 0 */
    uint32_t texture_size[2];
    int32_t hole; /* the index that is transparent, or -1 (the default) */
    /* The sample that stands for a missing lightmap, or -1 (the default) for fully lit. */
    int32_t ambient;
    uint32_t sample_size; /* bytes: 1 for grey (the default), 3 for RGB, 4 for RGB9E5 */
    uint32_t style_count;
    uint16_t styles[16];
    /* Samples across and down. With 0 (the default) there are extents / luxel_size + 1. Otherwise
     * the point (s, t) texels from `mins` lies at sample axes[0] * s + axes[1] * t + axes[2]. */
    uint32_t grid[2];
    double grid_axes[2][3];
    const uint8_t *mips[4]; /* palette indices; only those that are asked for are needed */
    const uint8_t *palette; /* RGBA: 256 RGB triples of the texture's own, or NULL */
    const uint8_t *samples; /* a block for each style, or NULL for no lightmap */
} surf_face;

SURF_API void surf_face_init(surf_face *face, size_t size);

typedef struct surf_style {
    uint32_t style;
    int32_t scale;       /* 256 is the light as stored; -1 follows the pattern */
    surf_color color;    /* RGBA: a factor on each channel, from 0 to 16 */
    const char *pattern; /* letters a to z, ten to a second; NULL for the style's standard one */
} surf_style;

/* The light at one moment. A style that is not listed follows its standard pattern. */
typedef struct surf_lighting {
    uint32_t struct_size;
    int32_t scroll; /* RGBA: texels by which the texture moves along s */
    double time;    /* seconds; at -1 (the default) patterns are off, and give 256 */
    const surf_style *styles;
    size_t style_count;
} surf_lighting;

SURF_API void surf_lighting_init(surf_lighting *lighting, size_t size);

typedef struct surf_surface surf_surface;
typedef struct surf_surface_job surf_surface_job;
/* Keeps one surface for each face number and mip. Threads may share one. It tells textures and
 * samples apart by address, so clear it after changing or freeing them. */
typedef struct surf_surface_cache surf_surface_cache;

SURF_API surf_status surf_surface_cache_create(uint32_t face_count, surf_surface_cache **out,
                                               surf_error *err);
SURF_API void surf_surface_cache_destroy(surf_surface_cache *cache);
SURF_API void surf_surface_cache_clear(surf_surface_cache *cache);
/* How many surfaces it has built, and how many times it has returned one that it kept. */
SURF_API void surf_surface_cache_counts(surf_surface_cache *cache, uint64_t *built,
                                        uint64_t *reused);

/* The surface of face `number`, built only if something that shapes it has changed. A NULL
 * lighting is the default one. */
SURF_API surf_status surf_surface_fetch(surf_context *ctx, surf_surface_cache *cache,
                                        uint32_t number, uint32_t mip, const surf_face *face,
                                        const surf_shading *shading, const surf_lighting *lighting,
                                        surf_surface **out, surf_error *err);
/* Builds nothing: gives the kept surface, or else a job that holds copies of all that it needs. */
SURF_API surf_status surf_surface_look_up(surf_surface_cache *cache, uint32_t number, uint32_t mip,
                                          const surf_face *face, const surf_shading *shading,
                                          const surf_lighting *lighting, surf_surface **out,
                                          surf_surface_job **job, surf_error *err);
/* Builds a job's surface on any thread. The cache that gave the job keeps it, unless that has been
 * cleared since; `cache` may also be NULL. */
SURF_API surf_status surf_surface_make(surf_context *ctx, surf_surface_cache *cache,
                                       const surf_surface_job *job, surf_surface **out,
                                       surf_error *err);
SURF_API void surf_surface_job_destroy(surf_surface_job *job);

/* Shared with the cache and other threads, so only to be read. It lasts as long as the surface. */
SURF_API surf_image *surf_surface_image(const surf_surface *surface);
/* Lets go of the caller's hold. A surface that is held outlasts a rebuild, a clear or its cache. */
SURF_API void surf_surface_destroy(surf_surface *surface);

/* ---- Wet canvases: liquid that a game paints, steps and uploads itself ----------------------- */

/* One thread at a time may use a canvas. Its context, model and ground pictures must outlive it. */
typedef struct surf_wet surf_wet;

/* The triangles that rays hit. Any number of canvases and threads may share one. */
typedef struct surf_wet_model surf_wet_model;

/* Copies a triangle list: xyz and uv (v = 0 at the top) for each vertex, and three indices for each
 * triangle, or NULL for vertices in threes. */
SURF_API surf_status surf_wet_model_create(surf_context *ctx, const float *positions,
                                           const float *uvs, size_t vertex_count,
                                           const uint32_t *indices, size_t index_count,
                                           surf_wet_model **out, surf_error *err);
SURF_API void surf_wet_model_destroy(surf_wet_model *model);

/* What the liquid lies on, whichever method moves it. */
typedef struct surf_wet_ground {
    uint32_t struct_size;
    uint32_t width, height; /* of the canvas's pictures; 128 */
    float meters_per_uv;    /* across the canvas's width; 1 */
    surf_color base_color;
    float base_roughness, base_metallic;
    /* Optional, and of the canvas's size. They stand in for the three base values. */
    const surf_image *albedo;     /* RGBA8 */
    const surf_image *orm;        /* RGBA8: occlusion, roughness, metallic */
    const surf_image *normal;     /* RGBA8, green up; film only */
    const surf_image *height_map; /* GREY16; film only */
    const surf_wet_model *model;
} surf_wet_ground;

SURF_API void surf_wet_ground_init(surf_wet_ground *ground, size_t size);

typedef struct surf_classic_params {
    uint32_t struct_size;
    uint32_t dry_ticks;
    float drip_rate, spread_rate, absorbency;
    float gravity[2]; /* +y is down the picture; only the larger part's sign counts */
    uint32_t liquid;  /* a surf_liquid_kind, which changes the pictures and never the state */
} surf_classic_params;

SURF_API void surf_classic_params_init(surf_classic_params *params, size_t size);
/* A canvas that follows the classic rules. NULL ground or params are the defaults. */
SURF_API surf_status surf_wet_create_classic(surf_context *ctx, const surf_wet_ground *ground,
                                             const surf_classic_params *params, surf_wet **out,
                                             surf_error *err);
SURF_API void surf_wet_destroy(surf_wet *canvas);

typedef struct surf_stain {
    uint32_t struct_size;
    uint32_t seed;
    float major, minor; /* length and width in metres; a minor of 0 is the same as major */
    uint32_t spines, satellites;
    float direction[2]; /* of travel, in the picture; zero leaves it to the method */
    /* Film only. */
    float volume;        /* how much it holds, against the usual for its size; 1 */
    float leak_rate;     /* how fast it is fed, against the usual; 1 */
    uint32_t leak_ticks; /* how long it is fed; 0 */
} surf_stain;

SURF_API void surf_stain_init(surf_stain *stain, size_t size);

typedef struct surf_impact {
    uint32_t struct_size;
    float diameter, speed; /* of the drop: metres, and metres a second */
    float angle;           /* to the surface, in degrees; 90 is head-on */
    float roughness;       /* of the surface, 0..1 */
} surf_impact;

SURF_API void surf_impact_init(surf_impact *impact, size_t size);
/* Sets the sizes and counts of an initialised stain to those that the drop leaves on this canvas.
 */
SURF_API surf_status surf_wet_impact(const surf_wet *canvas, const surf_impact *impact,
                                     surf_stain *stain, surf_error *err);

SURF_API surf_status surf_wet_paint_uv(surf_wet *canvas, float u, float v, const surf_stain *stain,
                                       surf_error *err);
/* Paints where a world-space ray first meets the model. A miss is no failure; `hit` may be NULL. */
SURF_API surf_status surf_wet_paint_ray(surf_wet *canvas, const float from[3],
                                        const float direction[3], const surf_stain *stain,
                                        bool *hit, surf_error *err);
/* Adds a picture's red channel times its alpha, with its corner at that texel. */
SURF_API surf_status surf_wet_paint_mask(surf_wet *canvas, const surf_image *mask, int32_t left,
                                         int32_t top, surf_error *err);
/* Stands the model in the world: three rows of four, which take (x, y, z, 1) there. */
SURF_API surf_status surf_wet_place(surf_wet *canvas, const float model_to_world[12],
                                    surf_error *err);

/* Runs `count` ticks. One call for many is faster than many calls, and gives the same state. */
SURF_API surf_status surf_wet_tick(surf_wet *canvas, uint32_t count, surf_error *err);
SURF_API uint64_t surf_wet_ticks_run(const surf_wet *canvas);
/* Whether ticks will change nothing until more is painted. */
SURF_API bool surf_wet_is_dry(const surf_wet *canvas);

/* Copies a rectangle of amounts, and of ages in ticks, as packed rows. Either may be NULL. */
SURF_API surf_status surf_wet_read(surf_wet *canvas, uint32_t left, uint32_t top, uint32_t width,
                                   uint32_t height, uint8_t *amounts, uint16_t *ages,
                                   surf_error *err);
SURF_API uint64_t surf_wet_digest(const surf_wet *canvas);
/* In square metres. */
SURF_API double surf_wet_area(const surf_wet *canvas);

typedef enum surf_wet_layer {
    SURF_WET_ALBEDO = 0,
    SURF_WET_METALLIC_ROUGHNESS = 1,
    SURF_WET_ORM = 2,
    SURF_WET_AMOUNT = 3, /* GREY8; the others but height are RGBA8 */
    SURF_WET_DECAL = 4,
    SURF_WET_NORMAL = 5, /* film only; green up */
    SURF_WET_HEIGHT = 6  /* film only; GREY16 */
} surf_wet_layer;

/* A picture of the canvas's size and the layer's format. */
typedef struct surf_wet_target {
    surf_image *image;
    uint32_t layer; /* a surf_wet_layer */
    uint32_t reserved;
} surf_wet_target;

#define SURF_WET_UNCHANGED UINT64_MAX

/* Fills the targets with the canvas as it is now. */
SURF_API surf_status surf_wet_draw(surf_wet *canvas, const surf_wet_target *targets, size_t count,
                                   surf_error *err);
/* Fills them only if the canvas is new or has changed since the last flush. *since is the tick of
 * the first such change, or SURF_WET_UNCHANGED if nothing was copied. */
SURF_API surf_status surf_wet_flush(surf_wet *canvas, const surf_wet_target *targets, size_t count,
                                    uint64_t *since, surf_error *err);
/* Chooses canvases to flush, the longest-waiting first, while their texels fit the budget; the
 * first is always taken. Writes their indices to `chosen`, which has room for `count`, and returns
 * how many. */
SURF_API size_t surf_wet_pick_flushes(surf_wet *const *canvases, size_t count,
                                      uint64_t texel_budget, size_t *chosen);

/* ---- The film method: liquid that gathers, runs in rivulets and dries ------------------------ */

typedef enum surf_liquid_kind {
    SURF_LIQUID_BLOOD = 0,
    SURF_LIQUID_WATER = 1,
    SURF_LIQUID_OIL = 2,
    SURF_LIQUID_MUD = 3,
    SURF_LIQUID_SLIME = 4,
    SURF_LIQUID_PAINT = 5,
    SURF_LIQUID_RUST_WATER = 6
} surf_liquid_kind;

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

/* ---- Drawing: meshes and sprites, in pixels, with y running down ----------------------------- */

typedef enum surf_mesh_mode {
    SURF_MESH_TRIANGLES = 0,
    SURF_MESH_STRIP = 1,
    SURF_MESH_FAN = 2
} surf_mesh_mode;

typedef struct surf_mesh_params {
    uint32_t struct_size;
    uint32_t mode; /* a surf_mesh_mode */
    const float (*positions)[2];
    size_t position_count;
    const float (*uvs)[2]; /* NULL, or one for each position */
    size_t uv_count;
    const surf_color *colors; /* NULL, or one for each position */
    size_t color_count;
    const uint32_t *indices; /* NULL for 0, 1, 2, ... */
    size_t index_count;
} surf_mesh_params;

/* A mesh is checked and copied when it is made, so one that exists can be drawn. */
typedef struct surf_mesh surf_mesh;

SURF_API void surf_mesh_params_init(surf_mesh_params *params, size_t size);
SURF_API surf_status surf_mesh_create(const surf_mesh_params *params, surf_mesh **out,
                                      surf_error *err);
SURF_API void surf_mesh_destroy(surf_mesh *mesh);
SURF_API size_t surf_mesh_triangle_count(const surf_mesh *mesh);
/* Three for each triangle, whatever the mode was. They last as long as the mesh. */
SURF_API const uint32_t *surf_mesh_indices(const surf_mesh *mesh);

/* A paint is read at a mesh's UV if it has them, at a sprite's place on its sheet, and otherwise
 * at the position. It copies what it is made from, and threads may share it. */
typedef struct surf_paint surf_paint;

typedef enum surf_paint_filter { SURF_PAINT_LINEAR = 0, SURF_PAINT_NEAREST = 1 } surf_paint_filter;

typedef enum surf_paint_wrap {
    SURF_PAINT_CLAMP = 0,
    SURF_PAINT_REPEAT = 1,
    SURF_PAINT_MIRROR = 2
} surf_paint_wrap;

/* Any thread may call it, in any order, and more than once for a pixel. */
typedef surf_color surf_paint_function(void *user, float x, float y);

SURF_API surf_status surf_paint_create_solid(surf_color color, surf_paint **out, surf_error *err);
/* `stops` never fall and lie in 0..1; NULL spaces the colours evenly. */
SURF_API surf_status surf_paint_create_linear(const float start[2], const float end[2],
                                              const float *stops, const surf_color *colors,
                                              size_t count, surf_paint **out, surf_error *err);
SURF_API surf_status surf_paint_create_radial(const float center[2], float radius,
                                              const float *stops, const surf_color *colors,
                                              size_t count, surf_paint **out, surf_error *err);
/* UVs run from 0 to 1 across the picture; without them it lies one texel to a pixel. */
SURF_API surf_status surf_paint_create_image(const surf_image *image, surf_paint_filter filter,
                                             surf_paint_wrap wrap, surf_paint **out,
                                             surf_error *err);
SURF_API surf_status surf_paint_create_function(surf_paint_function *function, void *user,
                                                surf_paint **out, surf_error *err);
SURF_API void surf_paint_destroy(surf_paint *paint);

typedef struct surf_sprite {
    float source[4]; /* x, y, width and height, in texels of the sheet */
    /* a to f: the quad from (0, 0) to that size goes to x' = a x + c y + e, y' = b x + d y + f. */
    float transform[6];
    surf_color tint; /* multiplied in; {1, 1, 1, 1} for none */
} surf_sprite;

/* A mesh or a batch of sprites. */
typedef struct surf_draw_item {
    const surf_paint *paint; /* NULL for white */
    const surf_mesh *mesh;
    const surf_sprite *sprites;
    size_t sprite_count;
} surf_draw_item;

typedef struct surf_draw_params {
    uint32_t struct_size;
    uint32_t antialias; /* 1: edges take 16 samples a pixel */
    const surf_draw_item *items;
    size_t item_count;
} surf_draw_params;

SURF_API void surf_draw_params_init(surf_draw_params *params, size_t size);
/* Blends the items, in order, over an RGBA8 or RGBA16 picture. On failure it is unchanged. */
SURF_API surf_status surf_draw(surf_context *ctx, surf_image *target,
                               const surf_draw_params *params, surf_error *err);

#ifdef __cplusplus
}
#endif

#endif
