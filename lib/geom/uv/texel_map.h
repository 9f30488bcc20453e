/* Which point of a model each texel of its texture shows.
 *
 * Texel (x, y) lies at u = (x + 0.5) / width, v = (y + 0.5) / height, with v running down. Both
 * windings are drawn. Where triangles overlap, one that is there without wrapping wins over one
 * that wraps, and then the lowest-numbered. A texel whose centre lies in no triangle but whose
 * square is touched by some takes the nearest of those, with its sample moved inside.
 *
 * A map holds 5 bytes for each texel. Supersampling adds 4, and a block for each texel that an
 * edge crosses. Weights are worked out when asked for; any thread may ask. */
#ifndef SURF_GEOM_UV_TEXEL_MAP_H
#define SURF_GEOM_UV_TEXEL_MAP_H

#include "base/context.h"
#include "base/vec.h"

struct surf_model;

#define SURF_MAX_SUPERSAMPLE 8
#define SURF_MAX_TEXEL_SAMPLES (SURF_MAX_SUPERSAMPLE * SURF_MAX_SUPERSAMPLE)

/* Zero is the default of every field but the size. */
typedef struct surf_texel_params {
    uint32_t width, height;
    uint32_t supersample; /* N x N samples for surf_texel_samples; 0 is 1 */
    uint32_t uv_set;
    surf_uv_outside outside;
    uint32_t udim;         /* a tile from 1001, to which the UVs are clipped; 0 for none */
    const uint8_t *chosen; /* for each triangle, 0 to leave it out; NULL for all */
    bool centers_only;     /* no conservative coverage */
} surf_texel_params;

/* A texel's entry in `cover`. Only SURF_TEXEL_EMPTY is 0, so `cover` serves as padding's mask. */
enum {
    SURF_TEXEL_EMPTY,
    SURF_TEXEL_TOUCHED, /* its centre is in no triangle */
    SURF_TEXEL_INSIDE,
    SURF_TEXEL_SHARED,    /* in triangles of several materials, one of each */
    SURF_TEXEL_OVERLAPPED /* in two or more triangles of one material */
};

typedef struct surf_texel_map {
    uint32_t width, height, supersample;
    uint8_t *cover;         /* row by row */
    uint64_t inside_texels; /* whose centre is in a triangle */
    uint64_t touched_texels, shared_texels, overlapping_texels;
    uint32_t outside_triangles; /* chosen ones that reach outside the square or tile */
    struct surf_texel_store *store;
} surf_texel_map;

/* A point on a triangle: the sum of its corners times `weights`, which are in 0..1 and sum to 1. */
typedef struct surf_texel {
    uint32_t triangle;
    float weights[3];
} surf_texel;

/* The map borrows nothing. Triangles that lack the UV set are left out. */
surf_status surf_texel_map_create(surf_context *ctx, const struct surf_model *model,
                                  const surf_texel_params *params, surf_texel_map **out,
                                  surf_error *err);
void surf_texel_map_destroy(surf_texel_map *map);

/* The texel's own point. False for an empty texel. */
bool surf_texel_at(const surf_texel_map *map, uint32_t x, uint32_t y, surf_texel *out);
/* Its triangle alone, which is cheaper; UINT32_MAX for an empty texel. */
uint32_t surf_texel_triangle(const surf_texel_map *map, uint32_t x, uint32_t y);
/* Those of its supersamples that lie in a triangle, row by row, or else its own point. Returns how
 * many: 0 only for an empty texel. */
size_t surf_texel_samples(const surf_texel_map *map, uint32_t x, uint32_t y,
                          surf_texel out[SURF_MAX_TEXEL_SAMPLES]);

#define SURF_FIRST_UDIM 1001
#define SURF_MAX_UDIMS 1000

/* The tiles that the chosen triangles cover, in rising order. Only `uv_set` and `chosen` are read.
 * Refuses UVs that lie in no tile. */
surf_status surf_udim_tiles(const struct surf_model *model, const surf_texel_params *params,
                            uint32_t tiles[SURF_MAX_UDIMS], size_t *count, surf_error *err);

#endif
