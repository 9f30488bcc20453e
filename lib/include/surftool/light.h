/* Traced light on a model. Light is irradiance / pi: what a white surface shows. */
#ifndef SURFTOOL_LIGHT_H
#define SURFTOOL_LIGHT_H

#include "preview.h"
#include "sink.h"
#include "surfaces.h"

SURF_BEGIN_DECLARATIONS

typedef enum surf_light_type {
    SURF_LIGHT_POINT,
    SURF_LIGHT_SPOT,
    SURF_LIGHT_SUN,
    SURF_LIGHT_SKY,
    SURF_LIGHT_AREA,
    SURF_LIGHT_ENVIRONMENT /* on a model only */
} surf_light_type;

/* Each field is the key of that name under `lights` in surftool-lightbake(1). */
typedef struct surf_light {
    uint32_t type; /* a surf_light_type */
    surf_color color;
    float intensity;
    float position[3], direction[3];
    float angle, soft_angle; /* of a spot's whole cone, in degrees */
    float radius;
    float size[2];
    /* On a map. */
    uint32_t style, delay;
    float wait;
    /* Of an environment. */
    float rotation;          /* degrees about +Y */
    const surf_image *image; /* equirectangular; sRGB unless it holds floats; borrowed */
    uint32_t reserved[8];    /* zeros */
} surf_light;

/* A light for a model, and one for a map, whose intensity is Quake's. */
SURF_API void surf_light_init(surf_light *light);
SURF_API void surf_light_init_for_map(surf_light *light);

/* How an exported model shows its light. */
typedef enum surf_texturing {
    SURF_TEXTURING_ATLAS = 0,   /* unlit, in one picture of colour times light */
    SURF_TEXTURING_TILING = 1,  /* in its own textures, with a lightmap beside them */
    SURF_TEXTURING_LIGHTMAP = 2 /* whole, each material naming its page: surf_light_asset */
} surf_texturing;

typedef enum surf_light_sampling {
    SURF_SAMPLING_AUTO = 0,    /* guided for surf_light_asset and under an environment */
    SURF_SAMPLING_UNIFORM = 1, /* every texel gets the same rays, and every lamp */
    SURF_SAMPLING_GUIDED = 2   /* rays go where the light comes from */
} surf_light_sampling;

/* For `range` and `model_lights`: the word `auto`, and "as `texturing` has it". */
#define SURF_LIGHT_AUTO (-1.0F)
#define SURF_LIGHT_DEFAULT (-2.0F)

#define SURF_UV_GENERATE (-1)
#define SURF_UV_AUTO SURF_MAX_UV_SETS /* set 1 if the model has it, and otherwise generated */

/* Each field is the key of that name in surftool-lightbake(1). */
typedef struct surf_lightmap_params {
    uint32_t struct_size;
    int32_t uv_set;
    const surf_light *lights;
    size_t light_count;
    const surf_image *albedo, *emissive; /* optional */
    const surf_shading *shading;         /* optional: `atlas` goes through its palette and table */
    const surf_view *view;               /* of the preview; may be NULL */
    uint32_t size[2], atlas_size[2];
    uint32_t samples, supersample, bounces, padding, seed, chart_gap;
    uint32_t texturing;           /* a surf_texturing */
    float dirt_depth, dirt_scale; /* a depth of 0 follows the model's size */
    float model_lights, emissive_strength, range, exposure;
    bool denoise, dirt, two_sided;
    bool float_lightmap; /* the output `lightmap` is the light itself, in floats, with no `range` */
    uint32_t sampling;   /* a surf_light_sampling */
    uint32_t unwrap;     /* a surf_unwrap_mode */
    float texels_per_meter; /* 0 for one page, as full as may be */
    uint32_t reserved;
} surf_lightmap_params;

SURF_API void surf_lightmap_params_init(surf_lightmap_params *params, size_t size);
/* Traces the light, and makes the outputs that the sink wants. */
SURF_API surf_status surf_light_model(surf_context *ctx, const surf_model *model,
                                      const surf_lightmap_params *params, const surf_sink *sink,
                                      surf_error *err);
/* The same with `texturing: lightmap`, in place: each instance gets texels of its own in UV set 1,
 * and each material that is shown a SURF_TEXTURE_LIGHTMAP. Primitives, materials and instances are
 * copied as that needs. After a failure the asset is only fit to be destroyed. */
SURF_API surf_status surf_light_asset(surf_context *ctx, surf_asset *asset,
                                      const surf_lightmap_params *params, const surf_sink *sink,
                                      surf_error *err);

SURF_END_DECLARATIONS

#endif
