/* Quake and Half-Life maps: reading, relighting, writing and exporting. */
#ifndef SURFTOOL_MAP_H
#define SURFTOOL_MAP_H

#include "light.h"

SURF_BEGIN_DECLARATIONS

typedef struct surf_level surf_level;

/* Reads a BSP file with the light that it holds: in colour if it can, unless `grey`. The level
 * borrows the bytes, here and in the next two calls. */
SURF_API surf_status surf_level_read(const void *bytes, size_t size, bool grey, surf_level **out,
                                     surf_error *err);
/* Gives it those of its missing textures that a WAD file has. */
SURF_API surf_status surf_level_use_wad(surf_level *level, const void *bytes, size_t size,
                                        surf_error *err);
/* Replaces its light with a .lit file's. */
SURF_API surf_status surf_level_use_lit(surf_level *level, const void *bytes, size_t size,
                                        surf_error *err);
/* Gives it the lighting keys in the .texinfo.json that qbsp wrote beside it. Those of another map
 * fail with SURF_E_ARGUMENT, and leave the level as it was. */
SURF_API surf_status surf_level_use_texinfo(surf_level *level, const void *bytes, size_t size,
                                            surf_error *err);
SURF_API void surf_level_destroy(surf_level *level);
/* The styles to which its entities give patterns, for a surf_lighting. They last as long as it. */
SURF_API surf_status surf_level_styles(surf_level *level, const surf_style **styles, size_t *count,
                                       surf_error *err);

/* ---- Relighting ------------------------------------------------------------------------------ */

#define SURF_FROM_WORLDSPAWN (-1)

typedef struct surf_entity_pair {
    const char *key, *value; /* bytes over 127 occur, and are not UTF-8 */
} surf_entity_pair;

/* Each field is the key of that name in surftool-lightbake(1). */
typedef struct surf_relight_params {
    uint32_t struct_size;
    int32_t bounces, dirt; /* or SURF_FROM_WORLDSPAWN */
    uint32_t samples, supersample, soft;
    const surf_light *lights;
    size_t light_count;
    const surf_entity_pair *worldspawn;
    size_t worldspawn_count;
    const surf_palette *palette; /* colours glass and bounced light, which are otherwise grey */
    bool map_lights;
    bool lux; /* also works out where the light comes from, for SURF_LEVEL_LUX */
    bool reserved[6];
} surf_relight_params;

SURF_API void surf_relight_params_init(surf_relight_params *params, size_t size);
/* Replaces a Quake level's light with that of its entities. The sink, which may be NULL, gets
 * facts. After a failure the level is only fit to be destroyed. */
SURF_API surf_status surf_level_relight(surf_context *ctx, surf_level *level,
                                        const surf_relight_params *params, const surf_sink *sink,
                                        surf_error *err);

typedef enum surf_level_file {
    SURF_LEVEL_BSP = 0,
    SURF_LEVEL_LIT = 1,
    SURF_LEVEL_LUX = 2
} surf_level_file;

/* A file of a level that has been relit. Its bytes last as long as the level. */
SURF_API surf_status surf_level_write(surf_context *ctx, surf_level *level, surf_level_file file,
                                      const void **bytes, size_t *size, surf_error *err);

/* ---- Exporting ------------------------------------------------------------------------------- */

/* Each field that has no comment is the key of that name in surftool-lightbake(1). */
typedef struct surf_export_params {
    uint32_t struct_size;
    uint32_t size[2], padding;
    const uint32_t *faces;
    size_t face_count;
    const surf_shading *shading;
    const surf_palette *palette; /* the shading's, with 256 opaque entries */
    const surf_lighting *frames; /* at least one */
    const surf_view *view;       /* of the preview; may be NULL */
    uint32_t frame_count, first_mip, mip_count;
    uint32_t texturing; /* a surf_texturing */
    float units_per_meter;
    uint32_t glows; /* not 0: an indexed shading has fullbrights, which a texture with a palette of
                       its own must avoid */
} surf_export_params;

SURF_API void surf_export_params_init(surf_export_params *params, size_t size);
/* Makes the outputs that the sink wants from the level's present light. */
SURF_API surf_status surf_level_export(surf_context *ctx, surf_level *level,
                                       const surf_export_params *params, const surf_sink *sink,
                                       surf_error *err);

SURF_END_DECLARATIONS

#endif
