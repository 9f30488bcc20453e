#include "image/linear.h"

#include "image/srgb.h"

#include <stdlib.h>

enum { REBIAS = (127 - 15) << 23, SMALLEST_NORMAL_HALF = 0x400 };

uint16_t surf_half_of_float(float value) {
    value = surf_finite(value);
    uint32_t sign = surf_float_bits(value) >> 16 & 0x8000;
    float size = SURF_MIN(fabsf(value), SURF_HALF_MAX);
    /* Beside a half, floats are 2^-24 apart, which is the step of the subnormal halves. */
    if (size < 0x1p-14F)
        return (uint16_t)(sign | (surf_float_bits(size + 0.5F) - surf_float_bits(0.5F)));
    uint32_t bits = surf_float_bits(size) - REBIAS;
    return (uint16_t)(sign | (bits + 0xfff + (bits >> 13 & 1)) >> 13);
}

float surf_float_of_half(uint16_t half) {
    uint32_t bits = half & 0x7fffU;
    if (bits > SURF_HALF_MAX_BITS + 1) return 0;
    bits = SURF_MIN(bits, (uint32_t)SURF_HALF_MAX_BITS);
    float size = bits < SMALLEST_NORMAL_HALF ? (float)bits * 0x1p-24F
                                             : surf_float_of_bits((bits << 13) + REBIAS);
    return half >> 15 ? -size : size;
}

enum { RUN = 256 };

static void read_run(const surf_image *image, bool curved, uint32_t x, uint32_t y, size_t count,
                     float *rgba) {
    const surf_srgb_tables *srgb = surf_srgb();
    if (surf_image_is_deep(image)) {
        uint16_t words[4 * RUN];
        surf_image_read16(image, x, y, count, words);
        for (size_t i = 0; i < 4 * count; i++) {
            float unit = (float)words[i] / 65535;
            rgba[i] = curved && i % 4 < 3 ? surf_srgb_decode(srgb, unit) : unit;
        }
        return;
    }
    uint8_t bytes[4 * RUN];
    surf_image_read8(image, x, y, count, bytes);
    const float *colors = curved ? srgb->decode8 : srgb->unit8;
    for (size_t i = 0; i < 4 * count; i += 4) {
        for (size_t c = 0; c < 3; c++) rgba[i + c] = colors[bytes[i + c]];
        rgba[i + 3] = srgb->unit8[bytes[i + 3]];
    }
}

void surf_image_read_linear(const surf_image *image, surf_role role, uint32_t y, float *rgba) {
    if (image->format == SURF_RGBA32F) {
        const float *row = surf_image_row(image, y);
        for (size_t i = 0; i < 4 * (size_t)image->width; i++) rgba[i] = surf_finite(row[i]);
        return;
    }
    for (uint32_t x = 0; x < image->width; x += RUN)
        read_run(image, role == SURF_ROLE_COLOR, x, y, SURF_MIN(RUN, image->width - x),
                 rgba + 4 * (size_t)x);
}

void surf_image_write_linear(surf_image *image, surf_role role, uint32_t y, const float *rgba) {
    uint8_t *bytes = surf_image_row(image, y);
    uint16_t *words = surf_image_row(image, y);
    if (image->format == SURF_RGBA32F) {
        memcpy(bytes, rgba, image->row_size);
        return;
    }
    const surf_srgb_tables *srgb = surf_srgb();
    size_t channels = surf_image_is_grey(image) ? 1 : 4, curved = role == SURF_ROLE_COLOR ? 3 : 0;
    bool deep = surf_image_is_deep(image);
    for (size_t x = 0; x < image->width; x++, rgba += 4) {
        for (size_t c = 0; c < channels; c++) {
            float unit = c < curved ? surf_srgb_encode(srgb, rgba[c]) : rgba[c];
            if (deep)
                *words++ = surf_unit_to_u16(unit);
            else
                *bytes++ = surf_unit_to_u8(unit);
        }
    }
}

surf_status surf_image_recode(const surf_image *image, surf_role role, surf_format format,
                              surf_image **out, surf_error *err) {
    bool crosses = (image->format == SURF_RGBA32F) != (format == SURF_RGBA32F);
    if (!crosses || format == SURF_INDEXED8) return surf_image_convert(image, format, out, err);
    *out = NULL;
    float *row = malloc(4 * sizeof *row * image->width);
    if (!row) return surf_out_of_memory(err);
    surf_status status = surf_image_create(image->width, image->height, format, out, err);
    for (uint32_t y = 0; status == SURF_OK && y < image->height; y++) {
        surf_image_read_linear(image, role, y, row);
        surf_image_write_linear(*out, role, y, row);
    }
    free(row);
    return status;
}

bool surf_image_would_clip(const surf_image *image) {
    const float *samples = image->pixels, margin = 1.0F / 512;
    for (size_t i = 0; image->format == SURF_RGBA32F && i < 4 * surf_image_area(image); i++)
        if (samples[i] < -margin || samples[i] > 1 + margin) return true;
    return false;
}
