/* Lighting an asset in place: it is laid out on pages, baked, and each material names its page. */
#include "geom/view/camera.h"
#include "ops/lightbake/traced/asset.h"

#define LIT_ROLES                                                                                  \
    (1U << SURF_TEXTURE_BASE_COLOR | 1U << SURF_TEXTURE_EMISSIVE | 1U << SURF_TEXTURE_TRANSMISSION)

/* Puts a copy of a picture, if there is one, on every material. */
static surf_status override_texture(surf_asset *asset, const surf_image *given,
                                    surf_texture_role role, surf_error *err) {
    if (!given) return SURF_OK;
    surf_image *image;
    surf_texture texture = {0};
    SURF_TRY(surf_image_convert(given, given->format, &image, err));
    SURF_TRY(surf_asset_paint(asset, image, &texture, err));
    for (size_t i = 0; i < asset->materials.count; i++)
        surf_lit_material_override(&asset->materials.items[i], role, texture);
    return SURF_OK;
}

/* What the keys change in the materials is written, so that an engine shows what was baked. */
static surf_status prepare_materials(surf_asset *asset, surf_lightmap_params *params,
                                     surf_error *err) {
    surf_material *plain;
    if (asset->materials.count == 0) SURF_TRY(surf_asset_add_material(asset, &plain, err));
    SURF_TRY(override_texture(asset, params->albedo, SURF_TEXTURE_BASE_COLOR, err));
    SURF_TRY(override_texture(asset, params->emissive, SURF_TEXTURE_EMISSIVE, err));
    for (size_t i = 0; i < asset->materials.count && params->emissive_strength != 1; i++) {
        surf_material *material = &asset->materials.items[i];
        material->emissive = surf_scale(material->emissive, params->emissive_strength);
        material->changed = true;
    }
    params->albedo = params->emissive = NULL;
    params->emissive_strength = 1;
    return SURF_OK;
}

static surf_status expect_pages(surf_run *run, const surf_pages *pages, surf_error *err) {
    surf_place *places = SURF_NEW(&run->arena, surf_place, pages->count);
    if (!places) return surf_out_of_memory(err);
    for (uint32_t i = 0; i < pages->count; i++) places[i].page = i;
    SURF_TRY(surf_expect(run, "lightmap", places, pages->count, err));
    return surf_expect(run, "lightmap_srgb", places, pages->count, err);
}

static surf_status lay_out(surf_run *run, surf_asset *asset, const surf_model *model,
                           const surf_lightmap_params *params, surf_pages *pages,
                           const uint32_t **page_of, surf_error *err) {
    surf_light_layout layout;
    SURF_TRY(surf_light_lay_out(run, model, params, &layout, err));
    *pages = layout.pages;
    SURF_TRY(expect_pages(run, pages, err));
    if (run->sink.only_lists) return SURF_OK;
    surf_fact_int(run, "pages", pages->count);
    return surf_light_layout_apply(run, &layout, model, asset, page_of, err);
}

/* Moves the model's lightmap UVs from their pages into one picture of them all, of this size. */
static void join_pages(const surf_pages *pages, const uint32_t *page_of, surf_model *model,
                       uint32_t size[2]) {
    if (pages->count == 1) return;
    size[0] = surf_page_start(pages, pages->columns - 1, 0) + pages->size[0];
    size[1] = surf_page_start(pages, pages->count - 1, 1) + pages->size[1];
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        uint32_t page = page_of[model->material_of[i / 3]];
        surf_vec2 *uv = &model->uvs[SURF_LIGHTMAP_UV_SET][i];
        uv->x =
            (float)(((double)uv->x * pages->size[0] + surf_page_start(pages, page, 0)) / size[0]);
        uv->y =
            (float)(((double)uv->y * pages->size[1] + surf_page_start(pages, page, 1)) / size[1]);
    }
}

static surf_status name_pages(surf_run *run, surf_asset *asset, const surf_lightmap *lightmap,
                              const uint32_t *page_of, float range, surf_error *err) {
    for (uint32_t page = 0; page < lightmap->pages.count; page++) {
        surf_texture texture = {.uv_set = SURF_LIGHTMAP_UV_SET,
                                .wrap = {SURF_TEXTURE_CLAMP, SURF_TEXTURE_CLAMP},
                                .no_mips = true};
        surf_image *image;
        SURF_TRY(surf_lightmap_picture(run->ctx, lightmap, page, range, SURF_RGBA8, &image, err));
        SURF_TRY(surf_asset_paint(asset, image, &texture, err));
        for (size_t i = 0; i < asset->materials.count; i++) {
            surf_material *material = &asset->materials.items[i];
            if (page_of[i] != page) continue;
            material->textures[SURF_TEXTURE_LIGHTMAP] = texture;
            material->lightmap_kind = SURF_LIGHTMAP_SRGB;
            material->lightmap_scale = range;
            material->changed = true;
        }
    }
    return surf_asset_stow(run->ctx, asset, err);
}

static surf_status light(surf_run *run, surf_asset *asset, surf_lightmap_params *params,
                         surf_error *err) {
    surf_model *model;
    surf_pages pages;
    const uint32_t *page_of = NULL;
    SURF_TRY(surf_model_from_asset(asset, &model, err));
    surf_status status = SURF_OK;
    if (params->albedo || params->emissive) status = surf_model_need_uvs(model, 0, err);
    if (status == SURF_OK && !run->sink.only_lists) status = prepare_materials(asset, params, err);
    if (status == SURF_OK) status = lay_out(run, asset, model, params, &pages, &page_of, err);
    surf_model_destroy(model);
    if (status != SURF_OK || !page_of) return status;

    SURF_TRY(surf_asset_show(run, asset, LIT_ROLES, &model, err));
    SURF_TRY(surf_lit_model_prepare(params, model, err));
    join_pages(&pages, page_of, model, params->size);
    surf_lightmap *lightmap;
    SURF_TRY(surf_lit_model_bake(run, model, SURF_LIGHTMAP_UV_SET, params, &lightmap, err));
    lightmap->pages = pages;
    SURF_TRY(surf_lit_model_pictures(run, params, lightmap, err));
    return name_pages(run, asset, lightmap, page_of, params->range, err);
}

surf_status surf_light_asset(surf_context *ctx, surf_asset *asset,
                             const surf_lightmap_params *params, const surf_sink *sink,
                             surf_error *err) {
    surf_run run;
    surf_lightmap_params whole;
    surf_view view;
    SURF_TRY(surf_run_begin(&run, ctx, sink, err));
    SURF_TRY(surf_lightmap_adopt(params, true, &whole, &view, err));
    if (surf_wants(&run, "atlas") || surf_wants(&run, "textures"))
        return surf_fail(
            err, SURF_E_ARGUMENT,
            "`texturing: lightmap` makes no `atlas` or `textures`; remove that output");
    return surf_run_end(&run, light(&run, asset, &whole, err));
}
