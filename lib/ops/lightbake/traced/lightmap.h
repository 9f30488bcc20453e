/* Bakes a lightmap for any model. Light is irradiance / pi: what a white surface shows. */
#ifndef SURF_OPS_LIGHTBAKE_TRACED_LIGHTMAP_H
#define SURF_OPS_LIGHTBAKE_TRACED_LIGHTMAP_H

#include "geom/asset/model.h"
#include "image/image.h"
#include "ops/lightbake/traced/recipe_light.h"

/* The second lacks `lights`, which name files on the command line. */
extern const surf_option surf_lightmap_options[], surf_lightmap_keys[];
/* Fills in the defaults that follow from other keys. */
void surf_lightmap_settle(surf_lightmap_params *params);
/* Refuses ways of laying the lightmap out that contradict each other. */
surf_status surf_lightmap_check(const surf_lightmap_params *params, surf_error *err);
/* A caller's params, filled out, settled and checked. `out` points at `view`. */
surf_status surf_lightmap_adopt(const surf_lightmap_params *params, bool on_asset,
                                surf_lightmap_params *out, surf_view *view, surf_error *err);

#define SURF_LIGHTMAP_BYTES_PER_TEXEL 130 /* at the peak of a bake */

/* Pages are baked as one lightmap, in which they lie in rows with a gutter between them. */
typedef struct surf_pages {
    uint32_t count, columns, size[2];
} surf_pages;

#define SURF_PAGE_GUTTER 4

/* The texel at which a page begins along an axis. */
static inline uint32_t surf_page_start(const surf_pages *pages, uint32_t page, int axis) {
    uint32_t place = axis ? page / pages->columns : page % pages->columns;
    return place * (pages->size[axis] + SURF_PAGE_GUTTER);
}

typedef struct surf_lightmap {
    const surf_model *model; /* borrowed */
    uint32_t uv_set, width, height, padding;
    surf_pages pages; /* one, unless the caller says otherwise afterwards */
    bool tight;       /* its charts may be packed as closely as filtering allows */
    float emissive_strength, model_lights;
    surf_vec3 sky;    /* its radiance */
    surf_vec3 *light; /* row by row; padded, and 0 beyond that */
    uint64_t covered_texels, overlapping_texels, buried_texels;
} surf_lightmap;

surf_status surf_lightmap_bake(surf_context *ctx, const surf_model *model, uint32_t uv_set,
                               const surf_lightmap_params *params, surf_lightmap **out,
                               surf_error *err);
void surf_lightmap_destroy(surf_lightmap *lightmap);

/* Counts the triangles, of a texel's size or more, whose UVs have no area. */
size_t surf_lightmap_collapsed(const surf_model *model, uint32_t uv_set, const uint32_t size[2],
                               size_t *first);

/* The light at a UV, filtered as a renderer would. */
surf_vec3 surf_lightmap_sample(const surf_lightmap *lightmap, surf_vec2 uv);

#define SURF_EVERY_PAGE UINT32_MAX

/* A page's light / range, as linear SURF_RGBA16 or SURF_RGBA32F, or as sRGB-encoded SURF_RGBA8. */
surf_status surf_lightmap_picture(surf_context *ctx, const surf_lightmap *lightmap, uint32_t page,
                                  float range, surf_format format, surf_image **out,
                                  surf_error *err);
/* A range that clips next to nothing, and wastes few of a picture's steps. */
float surf_lightmap_fit_range(const surf_lightmap *lightmap);
/* Warns if any texel is brighter than `range`. */
void surf_lightmap_warn_of_clipping(surf_context *ctx, const surf_lightmap *lightmap, float range);

/* Base colour times light, plus emission, in the lightmap's UVs at any size. With a `shading` it
 * goes through that palette and light table. */
surf_status surf_lightmap_lit_albedo(surf_context *ctx, const surf_lightmap *lightmap,
                                     const uint32_t size[2], float exposure,
                                     const surf_shading *shading, surf_image **out,
                                     surf_error *err);

#endif
