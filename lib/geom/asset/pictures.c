#include "geom/asset/pictures.h"

#include "base/parallel.h"
#include "geom/asset/mix.h"
#include "image/normal_map.h"

#include <stdlib.h>

void surf_asset_use_codec(surf_asset *asset, const surf_picture_codec *codec) {
    asset->codec = (surf_picture_codec){0};
    if (codec) memcpy(&asset->codec, codec, SURF_MIN(codec->struct_size, sizeof *codec));
}

surf_texture *surf_material_texture(const surf_material *material, size_t index) {
    if (index < SURF_TEXTURE_ROLES) return (surf_texture *)&material->textures[index];
    index -= SURF_TEXTURE_ROLES;
    return index < material->extra_texture_count ? &material->extra_textures[index].texture : NULL;
}

static bool holds_normals(const surf_asset *asset, uint32_t picture) {
    for (size_t m = 0; m < asset->materials.count; m++) {
        const surf_material *material = &asset->materials.items[m];
        if (material->textures[SURF_TEXTURE_NORMAL].picture == picture) return true;
        for (size_t i = 0; i < material->extra_texture_count; i++)
            if (material->extra_textures[i].texture.picture == picture &&
                material->extra_textures[i].content == SURF_CONTENT_NORMAL)
                return true;
    }
    return false;
}

static surf_status load_picture(surf_asset *asset, uint32_t number, surf_error *err) {
    surf_picture *picture = &asset->pictures.items[number - 1];
    if (!picture->bytes && surf_is_mix(asset, number))
        SURF_TRY(surf_mix_make(asset, number, &picture->image, err));
    else if (asset->codec.decode)
        SURF_TRY(asset->codec.decode(asset->codec.user, picture, &picture->image, err));
    if (picture->image && holds_normals(asset, number)) surf_normal_complete(picture->image);
    return SURF_OK;
}

surf_status surf_asset_load(surf_asset *asset, surf_texture *texture, surf_error *err) {
    if (!texture->picture) return SURF_OK;
    surf_picture *picture = &asset->pictures.items[texture->picture - 1];
    if (!picture->image) SURF_TRY(load_picture(asset, texture->picture, err));
    texture->image = picture->image;
    return SURF_OK;
}

surf_status surf_asset_load_material(surf_asset *asset, surf_material *material, unsigned roles,
                                     surf_error *err) {
    surf_texture *texture;
    for (size_t i = 0; (texture = surf_material_texture(material, i)); i++)
        if (roles >> SURF_MIN(i, (size_t)SURF_TEXTURE_ROLES) & 1)
            SURF_TRY(surf_asset_load(asset, texture, err));
    return SURF_OK;
}

surf_status surf_asset_paint(surf_asset *asset, surf_image *image, surf_texture *texture,
                             surf_error *err) {
    if (!SURF_PUSH(asset->pictures, (surf_picture){.image = image})) {
        surf_image_destroy(image);
        return surf_out_of_memory(err);
    }
    texture->image = image;
    texture->name = NULL;
    texture->picture = (uint32_t)asset->pictures.count;
    return SURF_OK;
}

typedef struct stowing {
    surf_asset *asset;
    const bool *used;
} stowing;

static surf_status stow_picture(void *user, surf_chunk chunk, surf_error *err) {
    const stowing *s = user;
    surf_picture *picture = &s->asset->pictures.items[chunk.begin];
    if (picture->image && s->used[chunk.begin] && !picture->bytes && !picture->name &&
        !picture->source) {
        picture->digest = surf_image_digest(picture->image);
        SURF_TRY(s->asset->codec.encode(s->asset->codec.user, picture, err));
    }
    surf_image_destroy(picture->image);
    picture->image = NULL;
    return SURF_OK;
}

surf_status surf_asset_stow(surf_context *ctx, surf_asset *asset, surf_error *err) {
    if (!asset->codec.encode || !asset->codec.decode) return SURF_OK;
    bool *used = calloc(asset->pictures.count + 1, sizeof *used);
    if (!used) return surf_out_of_memory(err);
    for (size_t m = 0; m < asset->materials.count; m++) {
        surf_texture *texture;
        for (size_t i = 0; (texture = surf_material_texture(&asset->materials.items[m], i)); i++) {
            if (!texture->picture) continue;
            used[texture->picture - 1] = true;
            texture->image = NULL;
        }
    }
    surf_status status = surf_parallel_try(ctx, NULL, asset->pictures.count, 1, stow_picture,
                                           &(stowing){asset, used}, err);
    free(used);
    return status;
}

surf_status surf_asset_show(surf_run *run, surf_asset *asset, unsigned roles, surf_model **out,
                            surf_error *err) {
    for (size_t i = 0; i < asset->materials.count; i++) {
        surf_material *material = &asset->materials.items[i];
        unsigned cutout = (unsigned)(material->alpha_mode != SURF_ALPHA_OPAQUE)
                          << SURF_TEXTURE_BASE_COLOR;
        SURF_TRY(surf_asset_load_material(asset, material, roles | cutout, err));
    }
    SURF_TRY(surf_model_from_asset(asset, out, err));
    return surf_keep_model(run, *out, err);
}
