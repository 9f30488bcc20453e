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
    SURF_LIGHT_AREA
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
} surf_light;

/* A light for a model, and one for a map, whose intensity is Quake's. */
SURF_API void surf_light_init(surf_light *light);
SURF_API void surf_light_init_for_map(surf_light *light);

/* How an exported model shows its light. */
typedef enum surf_texturing {
    SURF_TEXTURING_ATLAS = 0, /* unlit, in one picture of colour times light */
    SURF_TEXTURING_TILING = 1 /* in its own textures, with a lightmap beside them */
} surf_texturing;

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
    bool denoise, dirt, reserved[2];
} surf_lightmap_params;

SURF_API void surf_lightmap_params_init(surf_lightmap_params *params, size_t size);
/* Traces the light, and makes the outputs that the sink wants. */
SURF_API surf_status surf_light_model(surf_context *ctx, const surf_model *model,
                                      const surf_lightmap_params *params, const surf_sink *sink,
                                      surf_error *err);

SURF_END_DECLARATIONS

#endif
