/* The pictures of an asset, one at a time, so that memory does not grow with their number. */
#include "ops/convert/convert.h"

#include "geom/asset/pictures.h"
#include "image/normal_map.h"

static surf_role role_of(const surf_material *material, size_t slot) {
    if (slot >= SURF_TEXTURE_ROLES) {
        uint32_t content = material->extra_textures[slot - SURF_TEXTURE_ROLES].content;
        return content == SURF_CONTENT_COLOR    ? SURF_ROLE_COLOR
               : content == SURF_CONTENT_NORMAL ? SURF_ROLE_NORMAL
                                                : SURF_ROLE_DATA;
    }
    if (slot == SURF_TEXTURE_NORMAL) return SURF_ROLE_NORMAL;
    return slot == SURF_TEXTURE_BASE_COLOR || slot == SURF_TEXTURE_EMISSIVE ||
                   slot == SURF_TEXTURE_LIGHTMAP
               ? SURF_ROLE_COLOR
               : SURF_ROLE_DATA;
}

static surf_picture_use use_of(const surf_material *material, size_t slot) {
    const surf_texture *texture = surf_material_texture(material, slot);
    bool is_base = slot == SURF_TEXTURE_BASE_COLOR;
    surf_picture_use use = {
        role_of(material, slot),
        {texture->wrap[0] == SURF_TEXTURE_REPEAT, texture->wrap[1] == SURF_TEXTURE_REPEAT},
        .ignores_alpha = !is_base || material->alpha_mode == SURF_ALPHA_OPAQUE,
        .snaps = is_base};
    if (is_base && material->alpha_mode == SURF_ALPHA_MASK && material->base_color.a > 0)
        use.alpha_cutoff = surf_saturate(material->alpha_cutoff / material->base_color.a);
    return use;
}

/* A picture that has several uses goes by the first, unless another looks through its alpha.
 * False if no material uses it. */
static bool find_use(const surf_asset *asset, uint32_t picture, surf_picture_use *out) {
    bool found = false;
    for (size_t m = 0; m < asset->materials.count; m++) {
        const surf_material *material = &asset->materials.items[m];
        const surf_texture *texture;
        for (size_t slot = 0; (texture = surf_material_texture(material, slot)); slot++) {
            if (texture->picture != picture) continue;
            surf_picture_use use = use_of(material, slot);
            if (!found || (out->ignores_alpha && !use.ignores_alpha)) *out = use;
            found = true;
        }
    }
    return found;
}

static void repoint(surf_asset *asset, uint32_t picture, const surf_texture *to) {
    for (size_t m = 0; m < asset->materials.count; m++) {
        surf_material *material = &asset->materials.items[m];
        surf_texture *texture;
        for (size_t slot = 0; (texture = surf_material_texture(material, slot)); slot++) {
            if (texture->picture != picture) continue;
            texture->picture = to->picture;
            texture->image = to->image;
            texture->name = NULL;
            material->changed = true;
        }
    }
}

static surf_status convert_one(surf_run *run, surf_asset *asset, const surf_convert_params *params,
                               uint32_t picture, int64_t *changed, surf_error *err) {
    surf_picture_use use;
    if (!find_use(asset, picture, &use)) return SURF_OK;
    surf_texture texture = {.picture = picture};
    SURF_TRY(surf_asset_load(asset, &texture, err));
    if (!texture.image) return SURF_OK;
    use.snaps &= params->palette != NULL;
    use.flips = use.role == SURF_ROLE_NORMAL &&
                surf_normal_green(params->green, texture.image, NULL) == SURF_GREEN_DIRECTX;
    surf_image *made;
    SURF_TRY(surf_convert_picture(run->ctx, texture.image, params, use, &made, err));
    if (made) {
        SURF_TRY(surf_asset_paint(asset, made, &texture, err));
        repoint(asset, picture, &texture);
        ++*changed;
    }
    return surf_asset_stow(run->ctx, asset, err);
}

static surf_status convert_all(surf_run *run, surf_asset *asset, const surf_convert_params *params,
                               surf_error *err) {
    bool may_change = params->size[0] || params->max_size || params->palette ||
                      params->green != SURF_GREEN_OPENGL;
    int64_t changed = 0;
    size_t count = may_change && !run->sink.only_lists ? asset->pictures.count : 0;
    for (uint32_t picture = 1; picture <= count; picture++)
        SURF_TRY(convert_one(run, asset, params, picture, &changed, err));
    surf_fact_int(run, "changed_pictures", changed);
    return SURF_OK;
}

surf_status surf_convert_asset(surf_context *ctx, surf_asset *asset,
                               const surf_convert_params *given, const surf_sink *sink,
                               surf_error *err) {
    if (!asset) return surf_fail(err, SURF_E_ARGUMENT, "give an asset");
    surf_convert_params params;
    surf_run run;
    SURF_TRY(surf_convert_adopt(given, &params, err));
    SURF_TRY(surf_run_begin(&run, ctx, sink, err));
    return surf_run_end(&run, convert_all(&run, asset, &params, err));
}
