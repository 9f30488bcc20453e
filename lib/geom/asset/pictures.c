#include "geom/asset/pictures.h"

#include "base/parallel.h"
#include "base/table.h"
#include "image/image.h"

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

surf_status surf_asset_name_pictures(surf_asset *asset, surf_material *materials, size_t count,
                                     surf_error *err) {
    surf_table firsts = {0}; /* the first texture with each name */
    bool ok = true;
    for (size_t i = 0; ok && i < count * SURF_TEXTURE_SLOTS; i++) {
        surf_texture *texture = &materials[i / SURF_TEXTURE_SLOTS].textures[i % SURF_TEXTURE_SLOTS];
        if (!texture->name) continue;
        void **first = surf_table_slot(&firsts, texture->name);
        ok = first && (*first || SURF_PUSH(asset->pictures, (surf_picture){.name = texture->name}));
        if (!ok) break;
        texture->picture =
            *first ? ((surf_texture *)*first)->picture : (uint32_t)asset->pictures.count;
        *first = texture;
    }
    surf_table_free(&firsts);
    return ok ? SURF_OK : surf_out_of_memory(err);
}

surf_status surf_asset_load(surf_asset *asset, surf_texture *texture, surf_error *err) {
    if (!texture->picture) return SURF_OK;
    surf_picture *picture = &asset->pictures.items[texture->picture - 1];
    if (!picture->image && asset->codec.decode)
        SURF_TRY(asset->codec.decode(asset->codec.user, picture, &picture->image, err));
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
