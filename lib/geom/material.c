#include "geom/material.h"

#include "image/image.h"
#include "image/srgb.h"

static const surf_color WHITE = {1, 1, 1, 1};

static uint32_t wrap_texel(int32_t at, uint32_t size, surf_texture_wrap wrap) {
    int32_t side = (int32_t)size;
    if (at >= 0 && at < side) return (uint32_t)at;
    if (wrap == SURF_TEXTURE_CLAMP) return at < 0 ? 0 : size - 1;
    if (wrap == SURF_TEXTURE_REPEAT) return (uint32_t)surf_wrap(at, side);
    at = surf_wrap(at, 2 * side);
    return (uint32_t)(at < side ? at : 2 * side - 1 - at);
}

/* `srgb` is NULL for a picture that is linear already. */
static surf_color read_texel(const surf_texture *texture, const surf_srgb_tables *srgb, int32_t x,
                             int32_t y) {
    const surf_image *image = texture->image;
    uint16_t rgba[4];
    surf_image_read16(image, wrap_texel(x, image->width, texture->wrap[0]),
                      wrap_texel(y, image->height, texture->wrap[1]), 1, rgba);
    float unit[4];
    for (int k = 0; k < 4; k++) unit[k] = (float)rgba[k] / 65535;
    for (int k = 0; srgb && k < 3; k++) unit[k] = surf_srgb_decode(srgb, unit[k]);
    return (surf_color){unit[0], unit[1], unit[2], unit[3]};
}

static surf_color mix(surf_color a, surf_color b, float t) {
    return (surf_color){surf_lerp(a.r, b.r, t), surf_lerp(a.g, b.g, t), surf_lerp(a.b, b.b, t),
                        surf_lerp(a.a, b.a, t)};
}

static surf_color multiply(surf_color a, surf_color b) {
    return (surf_color){a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a};
}

static surf_color sample(const surf_texture *texture, const surf_srgb_tables *srgb, surf_vec2 uv) {
    const float *m = texture->transform;
    if (texture->transformed)
        uv = (surf_vec2){m[0] * uv.x + m[2] * uv.y + m[4], m[1] * uv.x + m[3] * uv.y + m[5]};
    double x = (double)uv.x * texture->image->width, y = (double)uv.y * texture->image->height;
    if (texture->nearest)
        return read_texel(texture, srgb, surf_floor_to_int(x), surf_floor_to_int(y));
    int32_t left = surf_floor_to_int(x - 0.5), top = surf_floor_to_int(y - 0.5);
    float across = surf_saturate((float)(x - 0.5 - left));
    surf_color rows[2];
    for (int32_t row = 0; row < 2; row++)
        rows[row] = mix(read_texel(texture, srgb, left, top + row),
                        read_texel(texture, srgb, left + 1, top + row), across);
    return mix(rows[0], rows[1], surf_saturate((float)(y - 0.5 - top)));
}

static const surf_model_material *material_of(const surf_model *model, uint32_t triangle) {
    return &model->materials[model->material_of[triangle]];
}

surf_color surf_model_texture_at(const surf_model *model, surf_texture_role role, uint32_t triangle,
                                 float u, float v) {
    const surf_texture *texture = &material_of(model, triangle)->textures[role];
    if (!texture->image || !model->uvs[texture->uv_set]) return WHITE;
    bool encoded = role == SURF_TEXTURE_BASE_COLOR || role == SURF_TEXTURE_EMISSIVE;
    surf_vec2 uv = surf_blend2(model->uvs[texture->uv_set] + 3 * (size_t)triangle, u, v);
    return sample(texture, encoded ? surf_srgb() : NULL, uv);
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
    const surf_model_material *material = material_of(model, triangle);
    return material->alpha_mode == SURF_ALPHA_OPAQUE ||
           surf_model_base_color_at(model, triangle, u, v).a >= material->alpha_cutoff;
}
