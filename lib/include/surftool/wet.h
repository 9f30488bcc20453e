/* Wet canvases: liquid that a game paints, steps and uploads itself. */
#ifndef SURFTOOL_WET_H
#define SURFTOOL_WET_H

#include "preview.h"

SURF_BEGIN_DECLARATIONS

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
/* The same for a model with UVs in set 0, which it borrows. */
SURF_API surf_status surf_wet_model_borrow(surf_context *ctx, const surf_model *model,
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

/* Holds the pictures that surf_wet_ground_fit has made. */
typedef struct surf_wet_maps surf_wet_maps;

/* Gives a ground the maps of a set, brought to the ground's size and formats. `green` is the normal
 * map's. They last until *out is destroyed. */
SURF_API surf_status surf_wet_ground_fit(surf_context *ctx, const surf_pbr_set *set,
                                         surf_green green, surf_wet_ground *ground,
                                         surf_wet_maps **out, surf_error *err);
SURF_API void surf_wet_maps_destroy(surf_wet_maps *maps);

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
    float mist;          /* photo look: how much fine spray a splash has; 1 */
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
/* A preview of targets that have been drawn, among which are the albedo and `orm`: on the canvas's
 * model if it has one. */
SURF_API surf_status surf_wet_preview(surf_wet *canvas, const surf_wet_target *targets,
                                      size_t count, const surf_view *view, surf_image **out,
                                      surf_error *err);
/* Fills the targets only if the canvas is new or has changed since the last flush. *since is the
 * tick of the first such change, or SURF_WET_UNCHANGED if nothing was copied. */
SURF_API surf_status surf_wet_flush(surf_wet *canvas, const surf_wet_target *targets, size_t count,
                                    uint64_t *since, surf_error *err);
/* Chooses canvases to flush, the longest-waiting first, while their texels fit the budget; the
 * first is always taken. Writes their indices to `chosen`, which has room for `count`, and returns
 * how many. */
SURF_API size_t surf_wet_pick_flushes(surf_wet *const *canvases, size_t count,
                                      uint64_t texel_budget, size_t *chosen);

SURF_END_DECLARATIONS

#endif
