#include "ops/wear/drawn/maps_kernel.h"

#include "ops/wear/vectors.h"

static inline bool is_deep(wear_texels row) {
    return row.format == SURF_GREY16 || row.format == SURF_RGBA16;
}

/* These take the depth as a constant, so that each caller becomes one plain loop for each. */
INLINE int32_t sample_at(const void *samples, bool deep, size_t at) {
    return deep ? ((const uint16_t *)samples)[at] : ((const uint8_t *)samples)[at];
}

INLINE void put_sample(void *samples, bool deep, size_t at, float value, bool worn) {
    int32_t whole = (int32_t)(value + 0.5F), top = deep ? 65535 : 255;
    int32_t old = sample_at(samples, deep, at), held = SURF_CLAMP(whole, 0, top);
    int32_t sample = old + ((held - old) & -(int32_t)worn);
    if (deep)
        ((uint16_t *)samples)[at] = (uint16_t)sample;
    else
        ((uint8_t *)samples)[at] = (uint8_t)sample;
}

void KERNEL(surf_wear_unpack)(wear_texels row, float *const rgb[3]) {
    if (is_deep(row)) {
        for (size_t c = 0; c < 3; c++)
            for (size_t x = 0; x < row.count; x++)
                rgb[c][x] = (float)sample_at(row.samples, true, 4 * x + c) * (1.0F / 65535);
        return;
    }
    size_t x = 0;
    for (; x + LANES <= row.count; x += LANES) {
        i32v texels = i32v_load((const uint8_t *)row.samples + 4 * x);
        for (int c = 0; c < 3; c++)
            f32v_store(rgb[c] + x, f32v_from_int(texels >> (8 * c) & 255) * (1.0F / 255));
    }
    for (; x < row.count; x++)
        for (size_t c = 0; c < 3; c++)
            rgb[c][x] = (float)sample_at(row.samples, false, 4 * x + c) * (1.0F / 255);
}

void KERNEL(surf_wear_pack)(wear_texels row, float *const rgb[3], const uint8_t *mask) {
    size_t x = 0;
    for (; !is_deep(row) && x + LANES <= row.count; x += LANES) {
        uint8_t *texels = (uint8_t *)row.samples + 4 * x;
        i32v old = i32v_load(texels), worn = old & ~0xffffff;
        for (int c = 0; c < 3; c++)
            worn |= i32v_from_float(saturate(f32v_load(rgb[c] + x)) * 255 + 0.5F) << (8 * c);
        i32v_store(texels, i32v_select(load_bytes(mask + x) > 0, worn, old));
    }
    float top = is_deep(row) ? 65535 : 255;
    for (; x < row.count; x++)
        for (size_t c = 0; c < 3 && mask[x]; c++)
            put_sample(row.samples, is_deep(row), 4 * x + c, rgb[c][x] * top, true);
}

INLINE void change_samples(void *restrict samples, bool deep, size_t stride, size_t count,
                           const float *restrict times, const float *restrict plus,
                           const uint8_t *restrict mask) {
    for (size_t x = 0; x < count; x++) {
        float value =
            (float)sample_at(samples, deep, x * stride) * times[x] + plus[x] * (deep ? 65535 : 255);
        put_sample(samples, deep, x * stride, value, mask[x]);
    }
}

void KERNEL(surf_wear_change)(wear_texels row, size_t channel, wear_change change,
                              const uint8_t *mask) {
    void *first = (uint8_t *)row.samples + channel * (is_deep(row) ? 2 : 1);
    const float *times = change.times, *plus = change.plus;
    if (row.format == SURF_GREY8)
        change_samples(first, false, 1, row.count, times, plus, mask);
    else if (row.format == SURF_GREY16)
        change_samples(first, true, 1, row.count, times, plus, mask);
    else if (row.format == SURF_RGBA8)
        change_samples(first, false, 4, row.count, times, plus, mask);
    else
        change_samples(first, true, 4, row.count, times, plus, mask);
}

void KERNEL(surf_wear_tilt)(const wear_brush *brush, float *const xyz[3], uint8_t *moved) {
    const surf_weathering *w = brush->w;
    /* A relief of 1 is this many texels high, halved for a difference over two texels. */
    float steep = 0.5F * SURF_CLAMP(w->span / 450, 0.9F, 6.0F);
    float downward = w->green == SURF_GREEN_DIRECTX ? -steep : steep;
    for (size_t x = 0; x < w->width; x += LANES) {
        f32v right =
            (f32v_load(brush->relief[1] + x + 1) - f32v_load(brush->relief[1] + x - 1)) * steep;
        f32v down = (f32v_load(brush->relief[2] + x) - f32v_load(brush->relief[0] + x)) * downward;
        f32v nz = at_least(f32v_load(xyz[2] + x) * 2 - 1, 0.02F);
        f32v nx = f32v_load(xyz[0] + x) * 2 - 1 - right * nz,
             ny = f32v_load(xyz[1] + x) * 2 - 1 + down * nz;
        f32v half = 0.5F / f32v_sqrt(nx * nx + ny * ny + nz * nz);
        f32v_store(xyz[0] + x, nx * half + 0.5F);
        f32v_store(xyz[1] + x, ny * half + 0.5F);
        f32v_store(xyz[2] + x, nz * half + 0.5F);
        i32v sloped = (right != 0) | (down != 0);
        store_bytes(moved + x, f32v_select(sloped, load_bytes(brush->mask + x), f32v_splat(0)),
                    LANES);
    }
}
