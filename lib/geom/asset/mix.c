#include "geom/asset/mix.h"

#include "geom/asset/pictures.h"
#include "geom/asset/placement.h"
#include "image/normal_map.h"
#include "image/sampler.h"
#include "image/srgb.h"

#define DIELECTRIC 0.04F /* what a surface that is no metal reflects, face on */

static bool is_there(const surf_texture *texture) {
    return texture->picture || texture->image;
}

static bool same_source(const surf_texture *a, const surf_texture *b) {
    return a->picture == b->picture && (a->picture || a->image == b->image) &&
           (!is_there(a) || surf_textures_align(a, b));
}

static bool same_mix(const surf_mix *a, const surf_mix *b) {
    bool same = a->kind == b->kind;
    for (int i = 0; same && i < 2; i++) {
        surf_color x = a->factors[i], y = b->factors[i];
        same = same_source(&a->parts[i], &b->parts[i]) &&
               a->parts[i].channel == b->parts[i].channel && x.r == y.r && x.g == y.g &&
               x.b == y.b && x.a == y.a;
    }
    return same;
}

surf_status surf_asset_mix(surf_asset *asset, surf_mix mix, surf_texture *out, surf_error *err) {
    size_t i = 0;
    while (i < asset->mixes.count && !same_mix(&asset->mixes.items[i], &mix)) i++;
    mix.picture = (uint32_t)asset->pictures.count + 1;
    if (i == asset->mixes.count &&
        (!SURF_PUSH(asset->pictures, (surf_picture){0}) || !SURF_PUSH(asset->mixes, mix)))
        return surf_out_of_memory(err);
    *out = mix.parts[!is_there(&mix.parts[0])];
    out->image = NULL;
    out->channel = 0;
    out->picture = asset->mixes.items[i].picture;
    return SURF_OK;
}

static float brightness(surf_color c) {
    return sqrtf(0.299F * c.r * c.r + 0.587F * c.g * c.g + 0.114F * c.b * c.b);
}

/* The metalness at which one base colour gives both the diffuse and the specular brightness is the
 * root of a quadratic. The colour then comes from whichever of the two says more about it. This is
 * the conversion that Khronos published with KHR_materials_pbrSpecularGlossiness. */
static float solve_metallic(surf_color diffuse, surf_color specular, surf_color *base) {
    float left = 1 - SURF_MAX(specular.r, SURF_MAX(specular.g, specular.b));
    float shine = brightness(specular);
    float b = brightness(diffuse) * left / (1 - DIELECTRIC) + shine - 2 * DIELECTRIC;
    float root = sqrtf(SURF_MAX(b * b + 4 * DIELECTRIC * (shine - DIELECTRIC), 0.0F));
    float metallic = shine <= DIELECTRIC ? 0 : surf_saturate((root - b) / (2 * DIELECTRIC));
    float dull[3] = {diffuse.r, diffuse.g, diffuse.b},
          rgb[3] = {specular.r, specular.g, specular.b};
    for (int c = 0; c < 3; c++) {
        float as_paint = dull[c] * left / (1 - DIELECTRIC) / SURF_MAX(1 - metallic, 1e-6F);
        float as_metal = (rgb[c] - DIELECTRIC * (1 - metallic)) / SURF_MAX(metallic, 1e-6F);
        rgb[c] =
            surf_saturate(as_paint * (1 - metallic * metallic) + as_metal * metallic * metallic);
    }
    *base = (surf_color){rgb[0], rgb[1], rgb[2], diffuse.a};
    return metallic;
}

static float channel_of(surf_color c, uint32_t channel) {
    return (const float[]){c.r, c.g, c.b, c.a}[channel % 4];
}

static surf_color times(surf_color a, surf_color b) {
    return (surf_color){a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a};
}

/* As it is stored. */
static surf_color mix_texel(const surf_mix *mix, const surf_color in[2]) {
    float first = channel_of(in[0], mix->parts[0].channel);
    float second = channel_of(in[1], mix->parts[1].channel);
    switch (mix->kind) {
    case SURF_MIX_OPACITY: return (surf_color){in[0].r, in[0].g, in[0].b, second};
    case SURF_MIX_PACKED: return (surf_color){1, first, second, 1};
    case SURF_MIX_GREY: return (surf_color){first, first, first, 1};
    case SURF_MIX_FLIPPED: return (surf_color){in[0].r, 1 - in[0].g, in[0].b, 1};
    case SURF_MIX_BUMP: return (surf_color){in[0].r, in[0].g, in[0].b, 1};
    default: break;
    }
    surf_color specular = times(in[1], mix->factors[1]), base;
    float metallic = solve_metallic(times(in[0], mix->factors[0]), specular, &base);
    if (mix->kind == SURF_MIX_SPECULAR_PACKED) return (surf_color){1, 1 - specular.a, metallic, 1};
    const surf_srgb_tables *srgb = surf_srgb();
    return (surf_color){surf_srgb_encode(srgb, base.r), surf_srgb_encode(srgb, base.g),
                        surf_srgb_encode(srgb, base.b), base.a};
}

/* `mix` has its parts' images, and their transforms lead from the result's UVs. */
static surf_status render(const surf_mix *mix, surf_image **out, surf_error *err) {
    uint32_t width = 1, height = 1;
    for (int k = 0; k < 2; k++) {
        if (!mix->parts[k].image) continue;
        width = SURF_MAX(width, mix->parts[k].image->width);
        height = SURF_MAX(height, mix->parts[k].image->height);
    }
    SURF_TRY(surf_image_create(width, height, SURF_RGBA8, out, err));
    uint8_t *to = (*out)->pixels;
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            surf_vec2 uv = {((float)x + 0.5F) / (float)width, ((float)y + 0.5F) / (float)height};
            surf_color in[2] = {{1, 1, 1, 1}, {1, 1, 1, 1}};
            for (int k = 0; k < 2; k++)
                if (mix->parts[k].image)
                    in[k] = surf_texture_sample(&mix->parts[k],
                                                mix->kind >= SURF_MIX_SPECULAR_COLOR, uv);
            surf_color mixed = mix_texel(mix, in);
            for (uint32_t c = 0; c < 4; c++)
                *to++ = (uint8_t)(surf_saturate(channel_of(mixed, c)) * 255 + 0.5F);
        }
    }
    return SURF_OK;
}

static surf_status mix_loaded(surf_mix *kept, surf_mix mix, surf_image **out, surf_error *err) {
    if (!mix.parts[0].image && !mix.parts[1].image) return SURF_OK;
    kept->declined = mix.kind == SURF_MIX_BUMP && !surf_looks_like_normal_map(mix.parts[0].image);
    if (kept->declined) return SURF_OK;
    surf_texture frame = mix.parts[!is_there(&mix.parts[0])];
    uint32_t width = 0, height = 0;
    for (surf_texture *part = mix.parts; part < mix.parts + 2; part++) {
        if (!part->image) continue;
        surf_texture_reframe(part, &frame);
        if (part->channel == SURF_OPACITY_CHANNEL)
            part->channel = surf_image_is_opaque(part->image) ? 0 : 3;
        width = SURF_MAX(width, part->image->width);
        height = SURF_MAX(height, part->image->height);
    }
    for (surf_texture *part = mix.parts; part < mix.parts + 2; part++)
        part->nearest |=
            part->image && part->image->width == width && part->image->height == height;
    /* Without its picture of opacity, a base colour keeps its own alpha. */
    if (mix.kind == SURF_MIX_OPACITY && !mix.parts[1].image) {
        mix.parts[1] = mix.parts[0];
        mix.parts[1].channel = 3;
    }
    return render(&mix, out, err);
}

static surf_mix *find_mix(const surf_asset *asset, uint32_t picture) {
    for (size_t i = 0; i < asset->mixes.count; i++)
        if (asset->mixes.items[i].picture == picture) return &asset->mixes.items[i];
    return NULL;
}

bool surf_is_mix(const surf_asset *asset, uint32_t picture) {
    return find_mix(asset, picture);
}

surf_status surf_mix_make(surf_asset *asset, uint32_t picture, surf_image **out, surf_error *err) {
    surf_mix *kept = find_mix(asset, picture);
    if (!kept || kept->declined) return SURF_OK;
    surf_mix mix = *kept;
    surf_picture *borrowed[2] = {NULL, NULL};
    surf_status status = SURF_OK;
    for (int k = 0; k < 2 && status == SURF_OK; k++) {
        surf_picture *part = surf_asset_picture(asset, (size_t)mix.parts[k].picture - 1);
        if (part && !part->image) borrowed[k] = part;
        status = surf_asset_load(asset, &mix.parts[k], err);
    }
    if (status == SURF_OK) status = mix_loaded(kept, mix, out, err);
    for (int k = 0; k < 2; k++) {
        if (!borrowed[k]) continue;
        surf_image_destroy(borrowed[k]->image);
        borrowed[k]->image = NULL;
    }
    return status;
}

surf_status surf_material_from_specular(surf_asset *asset, const surf_texture textures[2],
                                        const surf_color factors[2], surf_material *material,
                                        surf_error *err) {
    surf_texture *maps = material->textures;
    surf_color diffuse = factors[0], specular = factors[1];
    bool varies = is_there(&textures[1]);
    maps[SURF_TEXTURE_ROUGHNESS] = maps[SURF_TEXTURE_METALLIC] = (surf_texture){0};
    maps[SURF_TEXTURE_BASE_COLOR] = textures[0];
    material->roughness = 1 - specular.a;
    material->metallic = solve_metallic(diffuse, specular, &material->base_color);
    if (!varies && brightness(specular) <= 1.01F * DIELECTRIC) {
        material->base_color = diffuse;
        material->metallic = 0;
        return SURF_OK;
    }
    if (!varies && !is_there(&textures[0])) return SURF_OK;
    surf_mix mix = {
        SURF_MIX_SPECULAR_COLOR, {textures[0], textures[1]}, .factors = {diffuse, specular}};
    SURF_TRY(surf_asset_mix(asset, mix, &maps[SURF_TEXTURE_BASE_COLOR], err));
    mix.kind = SURF_MIX_SPECULAR_PACKED;
    SURF_TRY(surf_asset_mix(asset, mix, &maps[SURF_TEXTURE_ROUGHNESS], err));
    maps[SURF_TEXTURE_METALLIC] = maps[SURF_TEXTURE_ROUGHNESS];
    maps[SURF_TEXTURE_ROUGHNESS].channel = 1;
    maps[SURF_TEXTURE_METALLIC].channel = 2;
    material->base_color = (surf_color){1, 1, 1, 1};
    material->metallic = material->roughness = 1;
    return SURF_OK;
}

surf_status surf_material_pack(surf_asset *asset, surf_material *material, surf_error *err) {
    surf_texture *maps = material->textures;
    surf_texture *rough = &maps[SURF_TEXTURE_ROUGHNESS], *metal = &maps[SURF_TEXTURE_METALLIC];
    bool packed = same_source(rough, metal) && rough->channel == 1 && metal->channel == 2;
    if (!packed && (is_there(rough) || is_there(metal))) {
        SURF_TRY(surf_asset_mix(asset, (surf_mix){SURF_MIX_PACKED, .parts = {*rough, *metal}},
                                rough, err));
        *metal = *rough;
        rough->channel = 1;
        metal->channel = 2;
    }
    surf_texture *ao = &maps[SURF_TEXTURE_OCCLUSION], *normal = &maps[SURF_TEXTURE_NORMAL];
    if (is_there(ao) && ao->channel)
        SURF_TRY(surf_asset_mix(asset, (surf_mix){SURF_MIX_GREY, .parts = {*ao}}, ao, err));
    if (is_there(normal) && material->green == SURF_GREEN_DIRECTX)
        SURF_TRY(
            surf_asset_mix(asset, (surf_mix){SURF_MIX_FLIPPED, .parts = {*normal}}, normal, err));
    material->green = SURF_GREEN_OPENGL;
    return SURF_OK;
}
