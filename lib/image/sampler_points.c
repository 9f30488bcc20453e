/* The sampler at a point. */
#include "image/sampler.h"
#include "image/srgb.h"

/* `srgb` is NULL for a picture that is linear already. */
static surf_color read_texel(const surf_texture *texture, const surf_srgb_tables *srgb, int32_t x,
                             int32_t y) {
    const surf_image *image = texture->image;
    uint16_t rgba[4];
    surf_image_read16(image, (uint32_t)surf_wrap_texel(x, (int32_t)image->width, texture->wrap[0]),
                      (uint32_t)surf_wrap_texel(y, (int32_t)image->height, texture->wrap[1]), 1,
                      rgba);
    float unit[4];
    for (int k = 0; k < 4; k++) unit[k] = (float)rgba[k] / 65535;
    for (int k = 0; srgb && k < 3; k++) unit[k] = surf_srgb_decode(srgb, unit[k]);
    return (surf_color){unit[0], unit[1], unit[2], unit[3]};
}

static surf_color mix(surf_color a, surf_color b, float t) {
    return (surf_color){surf_lerp(a.r, b.r, t), surf_lerp(a.g, b.g, t), surf_lerp(a.b, b.b, t),
                        surf_lerp(a.a, b.a, t)};
}

surf_color surf_texture_sample(const surf_texture *texture, bool encoded, surf_vec2 uv) {
    const surf_srgb_tables *srgb = encoded ? surf_srgb() : NULL;
    if (texture->transformed) uv = surf_transform_uv(texture->transform, uv);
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

surf_bilinear surf_bilinear_at(surf_vec2 uv, uint32_t width, uint32_t height) {
    float x = (uv.x - floorf(uv.x)) * (float)width - 0.5F;
    float y = (uv.y - floorf(uv.y)) * (float)height - 0.5F;
    int32_t left = surf_floor_to_int(x), top = surf_floor_to_int(y);
    float across = x - (float)left, down = y - (float)top;
    surf_bilinear taps;
    for (int i = 0; i < 4; i++) {
        taps.texel[i] = (size_t)surf_wrap(top + i / 2, (int32_t)height) * width +
                        (size_t)surf_wrap(left + i % 2, (int32_t)width);
        taps.weight[i] = (i % 2 ? across : 1 - across) * (i / 2 ? down : 1 - down);
    }
    return taps;
}
