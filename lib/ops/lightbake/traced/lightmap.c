/* A model's bake from its texels to the finished, padded light. */
#include "geom/uv/gutters.h"
#include "ops/lightbake/traced/model.h"

#include <stdlib.h>

#define COLLAPSED_TEXELS 1e-4

/* Buried texels near open ones copy them, like padding, so that mip levels stay clean too. */
static surf_status cover_buried(surf_bake *bake, surf_lightmap *lightmap, surf_error *err) {
    size_t area = (size_t)bake->width * bake->height;
    uint8_t *open = SURF_NEW(&bake->arena, uint8_t, area);
    if (!open) return surf_out_of_memory(err);
    for (size_t i = 0; i < area; i++) {
        bool buried = bake->sites[i].flags & SURF_SITE_BURIED;
        open[i] = bake->sites[i].flags && !buried;
        lightmap->buried_texels += buried;
    }
    if (lightmap->buried_texels == 0) return SURF_OK;
    surf_padding plan = {0};
    SURF_TRY(surf_padding_plan(bake->ctx, open, bake->width, bake->height, bake->params->padding,
                               &plan, err));
    for (size_t i = 0; i < area; i++) {
        if (!(bake->sites[i].flags & SURF_SITE_BURIED) || plan.source[i] == SURF_PAD_NONE) continue;
        const surf_site *site = &bake->sites[i], *source = &bake->sites[plan.source[i]];
        float reach = (float)(bake->params->padding + 2) * bake->facets[site->triangle].texel_size;
        if (surf_length(surf_sub(site->origin, source->origin)) <= reach)
            lightmap->light[i] = lightmap->light[plan.source[i]];
    }
    surf_padding_free(&plan);
    return SURF_OK;
}

size_t surf_lightmap_collapsed(const surf_model *model, uint32_t uv_set, const uint32_t size[2],
                               size_t *first) {
    double area = 0, texels = (double)size[0] * size[1];
    for (size_t t = 0; t < model->triangle_count; t++)
        area += surf_triangle_area(&model->positions[3 * t]);
    size_t count = 0;
    for (size_t t = 0; t < model->triangle_count; t++) {
        const surf_vec2 *uv = &model->uvs[uv_set][3 * t];
        double across = ((double)uv[1].x - uv[0].x) * ((double)uv[2].y - uv[0].y);
        double down = ((double)uv[1].y - uv[0].y) * ((double)uv[2].x - uv[0].x);
        if (surf_model_has_uvs(model, t, uv_set) &&
            fabs(across - down) * texels < COLLAPSED_TEXELS &&
            surf_triangle_area(&model->positions[3 * t]) > area / texels && count++ == 0)
            *first = t;
    }
    return count;
}

static void warn_of_uvs(const surf_bake *bake) {
    const surf_model *model = bake->model;
    size_t lacking = 0, example = 0;
    size_t collapsed = surf_lightmap_collapsed(model, bake->uv_set, bake->params->size, &example);
    for (size_t t = 0; t < model->triangle_count; t++)
        lacking += !surf_model_has_uvs(model, t, bake->uv_set);
    if (collapsed)
        surf_warn(bake->ctx,
                  "%zu of the triangles have no area in UV set %u, and so no light of their own "
                  "(the first is in \"%s\"); use `unwrap: always`",
                  collapsed, bake->uv_set, model->objects[model->object_of[example]]);
    if (lacking)
        surf_warn(bake->ctx,
                  "UV set %u leaves out %zu of the triangles, which only cast shadows; use "
                  "`uv_set: generate` to light them",
                  bake->uv_set, lacking);
    unsigned long long shared = bake->texels->overlapping_texels + bake->texels->shared_texels;
    if (shared)
        surf_warn(bake->ctx,
                  "triangles overlap in %llu texels of UV set %u, and share their light there; use "
                  "`uv_set: generate`",
                  shared, bake->uv_set);
}

static bool is_tight(const surf_lightmap_params *params) {
    return params->texturing == SURF_TEXTURING_LIGHTMAP || params->unwrap == SURF_UNWRAP_ALWAYS;
}

static surf_status prepare(surf_bake *bake, surf_error *err) {
    const surf_model *model = bake->model;
    surf_texel_params texels = {.width = bake->width,
                                .height = bake->height,
                                .supersample = bake->params->supersample,
                                .uv_set = bake->uv_set};
    SURF_TRY(surf_texel_map_create(bake->ctx, model, &texels, &bake->texels, err));
    warn_of_uvs(bake);
    SURF_TRY(surf_padding_plan(bake->ctx, bake->texels->cover, bake->width, bake->height,
                               bake->params->padding, &bake->padding, err));
    if (is_tight(bake->params))
        SURF_TRY(surf_gutters_claim(model, bake->uv_set, &bake->padding, err));
    SURF_TRY(surf_bvh_create(bake->ctx, model->positions, model->triangle_count, &bake->bvh, err));
    SURF_TRY(surf_bake_find_panes(bake, err));
    SURF_TRY(surf_bake_place_sites(bake, err));
    SURF_TRY(surf_bake_find_emitters(bake, err));
    return surf_bake_find_lamps(bake, err);
}

static surf_status bake_into(surf_bake *bake, surf_lightmap *lightmap, surf_error *err) {
    SURF_TRY(prepare(bake, err));
    lightmap->light = calloc(surf_bake_area(bake), sizeof *lightmap->light);
    if (!lightmap->light) return surf_out_of_memory(err);
    lightmap->sky = bake->sky;
    lightmap->covered_texels = bake->texels->inside_texels + bake->texels->touched_texels;
    lightmap->overlapping_texels = bake->texels->overlapping_texels + bake->texels->shared_texels;
    lightmap->model_lights = bake->model_lights;
    SURF_TRY(surf_bake_trace(bake, lightmap->light, err));
    size_t fronts = (size_t)bake->width * bake->height;
    for (size_t i = fronts; i < surf_bake_area(bake); i++)
        lightmap->light[i - fronts] = surf_add(lightmap->light[i - fronts], lightmap->light[i]);
    SURF_TRY(cover_buried(bake, lightmap, err));
    surf_pad_texels(bake->ctx, &bake->padding, lightmap->light, sizeof *lightmap->light);
    return surf_bake_stitch(bake, lightmap->light, err);
}

surf_status surf_lightmap_bake(surf_context *ctx, const surf_model *model, uint32_t uv_set,
                               const surf_lightmap_params *params, surf_lightmap **out,
                               surf_error *err) {
    *out = NULL;
    SURF_TRY(surf_model_need_uvs(model, uv_set, err));
    surf_lightmap_params settled = *params;
    surf_lightmap_settle(&settled);
    params = &settled;
    surf_lightmap *lightmap = malloc(sizeof *lightmap);
    if (!lightmap) return surf_out_of_memory(err);
    *lightmap = (surf_lightmap){.model = model,
                                .uv_set = uv_set,
                                .width = params->size[0],
                                .height = params->size[1],
                                .pages = {1, 1, {params->size[0], params->size[1]}},
                                .padding = params->padding,
                                .tight = is_tight(params),
                                .emissive_strength = params->emissive_strength};
    surf_bake bake = {.ctx = ctx,
                      .model = model,
                      .params = params,
                      .uv_set = uv_set,
                      .width = params->size[0],
                      .height = params->size[1],
                      .rows = params->size[1] * (params->two_sided ? 2 : 1),
                      .guided = params->sampling == SURF_SAMPLING_GUIDED,
                      .model_size = surf_model_size(model)};
    surf_status status = bake_into(&bake, lightmap, err);
    surf_texel_map_destroy(bake.texels);
    surf_padding_free(&bake.padding);
    surf_bvh_destroy(bake.bvh);
    surf_bvh_destroy(bake.panes);
    free(bake.emitters.items);
    surf_arena_free(&bake.arena);
    if (status == SURF_OK)
        *out = lightmap;
    else
        surf_lightmap_destroy(lightmap);
    return status;
}

void surf_lightmap_destroy(surf_lightmap *lightmap) {
    if (lightmap) free(lightmap->light);
    free(lightmap);
}
