#include "geom/asset/material.h"

#include "image/sampler.h"

#include <string.h>

static const surf_color WHITE = {1, 1, 1, 1};

static surf_color multiply(surf_color a, surf_color b) {
    return (surf_color){a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a};
}

static const surf_material *material_of(const surf_model *model, uint32_t triangle) {
    return &model->materials[model->material_of[triangle]];
}

surf_color surf_model_texture_at(const surf_model *model, surf_texture_role role, uint32_t triangle,
                                 float u, float v) {
    const surf_texture *texture = &material_of(model, triangle)->textures[role];
    if (!texture->image || !model->uvs[texture->uv_set]) return WHITE;
    bool encoded = role == SURF_TEXTURE_BASE_COLOR || role == SURF_TEXTURE_EMISSIVE;
    surf_vec2 uv = surf_blend2(model->uvs[texture->uv_set] + 3 * (size_t)triangle, u, v);
    return surf_texture_sample(texture, encoded, uv);
}

surf_color surf_model_base_color_at(const surf_model *model, uint32_t triangle, float u, float v) {
    surf_color color = surf_model_texture_at(model, SURF_TEXTURE_BASE_COLOR, triangle, u, v);
    color = multiply(color, material_of(model, triangle)->base_color);
    return multiply(color, surf_model_color_at(model, triangle, u, v));
}

surf_vec3 surf_model_emissive_at(const surf_model *model, uint32_t triangle, float u, float v) {
    surf_color color = surf_model_texture_at(model, SURF_TEXTURE_EMISSIVE, triangle, u, v);
    return surf_mul(material_of(model, triangle)->emissive, (surf_vec3){color.r, color.g, color.b});
}

bool surf_model_has_holes(const surf_model *model) {
    for (size_t i = 0; i < model->material_count; i++)
        if (model->materials[i].alpha_mode != SURF_ALPHA_OPAQUE) return true;
    return false;
}

bool surf_model_is_solid_at(const void *model, uint32_t triangle, float u, float v) {
    const surf_material *material = material_of(model, triangle);
    return material->alpha_mode == SURF_ALPHA_OPAQUE ||
           surf_model_base_color_at(model, triangle, u, v).a >= material->alpha_cutoff;
}

void surf_material_init(surf_material *material, size_t size) {
    surf_material full = surf_default_material();
    full.struct_size = (uint32_t)size;
    memset(material, 0, size);
    memcpy(material, &full, SURF_MIN(size, sizeof full));
}

void surf_material_use_set(surf_material *material, const surf_pbr_set *set, uint32_t uv_set) {
    static const struct {
        surf_texture_role role;
        surf_pbr_map map;
        int packed; /* its channel in `orm`, or -1 */
    } uses[] = {{SURF_TEXTURE_BASE_COLOR, SURF_PBR_ALBEDO, -1},
                {SURF_TEXTURE_NORMAL, SURF_PBR_NORMAL, -1},
                {SURF_TEXTURE_HEIGHT, SURF_PBR_HEIGHT, -1},
                {SURF_TEXTURE_OCCLUSION, SURF_PBR_AO, 0},
                {SURF_TEXTURE_ROUGHNESS, SURF_PBR_ROUGHNESS, 1},
                {SURF_TEXTURE_METALLIC, SURF_PBR_METALLIC, 2}};
    for (size_t i = 0; i < SURF_COUNT(uses); i++) {
        surf_texture texture = {.image = set->maps[uses[i].map], .uv_set = uv_set};
        if (!texture.image && uses[i].packed >= 0) {
            texture.image = set->maps[SURF_PBR_ORM];
            texture.channel = (uint32_t)uses[i].packed;
        }
        if (texture.image) material->textures[uses[i].role] = texture;
    }
}
