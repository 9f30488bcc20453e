/* Lit surfaces: a face's texture times its lightmap, and a cache of them. */
#ifndef SURFTOOL_SURFACES_H
#define SURFTOOL_SURFACES_H

#include "image.h"

SURF_BEGIN_DECLARATIONS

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

SURF_END_DECLARATIONS

#endif
