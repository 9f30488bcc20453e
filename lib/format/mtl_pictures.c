/* The pictures that an OBJ's materials name, as an asset's. */
#include "format/obj.h"

#include "format/obj_text.h"
#include "geom/asset/mix.h"
#include "geom/asset/pictures.h"

static surf_status number_pictures(surf_asset *asset, const surf_material *material,
                                   surf_table *firsts, surf_error *err) {
    surf_texture *texture;
    for (size_t i = 0; (texture = surf_material_texture(material, i)); i++) {
        if (!texture->name) continue;
        void **first = surf_table_slot(firsts, texture->name);
        if (!first ||
            (!*first && !SURF_PUSH(asset->pictures, (surf_picture){.name = texture->name})))
            return surf_out_of_memory(err);
        texture->picture =
            *first ? ((surf_texture *)*first)->picture : (uint32_t)asset->pictures.count;
        *first = texture;
    }
    return SURF_OK;
}

static surf_status mix_in(surf_asset *asset, surf_material *material, surf_error *err) {
    if (!material->extra_texture_count) return SURF_OK;
    material->extra_texture_count = 0;
    surf_texture opacity = material->extra_textures[MTL_OPACITY].texture;
    surf_texture bump = material->extra_textures[MTL_BUMP].texture;
    surf_texture *base = &material->textures[SURF_TEXTURE_BASE_COLOR];
    surf_texture *normal = &material->textures[SURF_TEXTURE_NORMAL];
    /* One picture for both means its alpha. */
    if (opacity.picture && opacity.picture != base->picture)
        SURF_TRY(surf_asset_mix(asset, (surf_mix){SURF_MIX_OPACITY, .parts = {*base, opacity}},
                                base, err));
    if (!bump.picture || normal->picture) return SURF_OK;
    return surf_asset_mix(asset, (surf_mix){SURF_MIX_BUMP, .parts = {bump}}, normal, err);
}

surf_status surf_obj_share_pictures(surf_asset *asset, surf_material *materials, size_t count,
                                    surf_error *err) {
    surf_table firsts = {0}; /* a texture with each name */
    surf_status status = SURF_OK;
    for (size_t i = 0; i < count && status == SURF_OK; i++)
        status = number_pictures(asset, &materials[i], &firsts, err);
    surf_table_free(&firsts);
    for (size_t i = 0; i < count && status == SURF_OK; i++)
        status = mix_in(asset, &materials[i], err);
    return status;
}
