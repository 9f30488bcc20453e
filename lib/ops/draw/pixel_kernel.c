#include "ops/draw/pixel.h"

#include "base/lanes.h"

enum { RUN = 16, PLANES = 16 };

static inline surf_pixel from_straight(const uint16_t rgba[4]) {
    float alpha = (float)rgba[3] * ((float)SURF_PIXEL_ONE / 65535);
    surf_pixel out;
    for (int c = 0; c < 3; c++)
        out.rgba[c] = (int16_t)((float)rgba[c] * (alpha * (1.0F / 65535)) + 0.5F);
    out.rgba[3] = (int16_t)(alpha + 0.5F);
    return out;
}

static inline bool run_is_opaque(const uint8_t *bytes) {
    uint32_t all = UINT32_MAX, pixel;
    for (size_t i = 0; i < RUN; i++) memcpy(&pixel, bytes + 4 * i, 4), all &= pixel;
    uint8_t rgba[4];
    memcpy(rgba, &all, 4);
    return rgba[3] == 255;
}

static inline void widen_run(const uint8_t *restrict bytes, int16_t *restrict out) {
    for (size_t i = 0; i < 4 * RUN; i++) out[i] = (int16_t)(bytes[i] << 7);
}

void KERNEL(surf_pixels_load)(const surf_image *image, uint32_t y, surf_pixel *out) {
    const uint8_t *row = surf_image_row(image, y);
    for (uint32_t x = 0; x < image->width; x += RUN) {
        uint32_t count = SURF_MIN(image->width - x, (uint32_t)RUN);
        if (image->format == SURF_RGBA8 && count == RUN && run_is_opaque(row + 4 * x)) {
            widen_run(row + 4 * x, (int16_t *)(out + x));
            continue;
        }
        uint16_t straight[RUN][4];
        surf_image_read16(image, x, y, count, (uint16_t *)straight);
        for (uint32_t i = 0; i < count; i++) out[x + i] = from_straight(straight[i]);
    }
}

/* False, with nothing written, unless the whole run is opaque. */
static inline bool narrow_run(const int16_t *restrict pixels, uint8_t *restrict out) {
    i16v least = i16v_load(pixels);
    for (size_t i = 0; i < 4 * RUN; i += 2 * LANES) least = i16v_min(least, i16v_load(pixels + i));
    for (int i = 3; i < 2 * LANES; i += 4)
        if (least[i] != SURF_PIXEL_ONE) return false;
    for (size_t i = 0; i < 4 * RUN; i++) out[i] = (uint8_t)((uint16_t)(pixels[i] + 64) >> 7);
    return true;
}

static inline void to_straight(surf_pixel pixel, uint32_t levels, uint16_t rgba[4]) {
    uint32_t alpha = (uint32_t)pixel.rgba[3], widen = 65535 / levels;
    rgba[3] = (uint16_t)((alpha * levels + SURF_PIXEL_ONE / 2) / SURF_PIXEL_ONE * widen);
    for (int c = 0; c < 3; c++) {
        uint32_t value = SURF_MIN((uint32_t)pixel.rgba[c], alpha);
        rgba[c] = (uint16_t)(rgba[3] == 0 ? 0 : (value * levels + alpha / 2) / alpha * widen);
    }
}

void KERNEL(surf_pixels_store)(surf_image *image, uint32_t y, const surf_pixel *row) {
    uint8_t *bytes = surf_image_row(image, y);
    bool deep = image->format == SURF_RGBA16;
    for (uint32_t x = 0; x < image->width; x += RUN) {
        uint32_t count = SURF_MIN(image->width - x, (uint32_t)RUN);
        if (!deep && count == RUN && narrow_run((const int16_t *)(row + x), bytes + 4 * x))
            continue;
        uint16_t straight[RUN][4];
        surf_image_read16(image, x, y, count, (uint16_t *)straight);
        for (uint32_t i = 0; i < count; i++) {
            surf_pixel before = from_straight(straight[i]);
            if (memcmp(&before, &row[x + i], sizeof before) == 0) continue;
            if (deep)
                to_straight(row[x + i], 65535, straight[i]);
            else
                to_straight(row[x + i], 255, straight[i]);
        }
        surf_image_write16(image, x, y, count, (uint16_t *)straight);
    }
}

void KERNEL(surf_pixels_resolve)(surf_pixel *planes, size_t area) {
    for (size_t i = 0; i < area; i += LANES / 2) {
        u32v low = u32v_splat(PLANES / 2), high = low;
        for (size_t p = 0; p < PLANES; p++) {
            u32v both = u32v_load(planes + p * area + i);
            low += both & 0xffff;
            high += both >> 16;
        }
        u32v_store(planes + i, low / PLANES | high / PLANES << 16);
    }
}
