/* Digests cover pixels, never a file's bytes, so that no encoder can change one. */
#include "image/image.h"

#include "base/hash.h"
#include "base/maths.h"
#include "image/linear.h"

#define RUN 256

static uint64_t digest_of_size(const surf_image *image) {
    uint64_t digest = SURF_FNV_START, both = image->width | (uint64_t)image->height << 32;
    for (int i = 0; i < 8; i++) digest = surf_fnv_byte(digest, (uint8_t)(both >> 8 * i));
    return digest;
}

static uint64_t add_run(uint64_t digest, const surf_image *image, uint32_t x, uint32_t y) {
    size_t count = SURF_MIN(RUN, image->width - x);
    if (!surf_image_is_deep(image)) {
        uint8_t rgba[4 * RUN];
        surf_image_read8(image, x, y, count, rgba);
        return surf_fnv(digest, rgba, 4 * count);
    }
    uint16_t rgba[4 * RUN];
    surf_image_read16(image, x, y, count, rgba);
    for (size_t i = 0; i < 4 * count; i++)
        digest = surf_fnv_byte(surf_fnv_byte(digest, (uint8_t)rgba[i]), (uint8_t)(rgba[i] >> 8));
    return digest;
}

static uint64_t digest_of_floats(const surf_image *image) {
    uint64_t digest = surf_fnv_byte(digest_of_size(image), 32);
    const float *samples = image->pixels;
    for (size_t i = 0; i < 4 * surf_image_area(image); i++)
        for (int at = 0; at < 32; at += 8)
            digest = surf_fnv_byte(digest, (uint8_t)(surf_float_bits(samples[i]) >> at));
    return digest;
}

uint64_t surf_image_digest(const surf_image *image) {
    if (image->format == SURF_RGBA32F) return digest_of_floats(image);
    uint64_t digest = surf_fnv_byte(digest_of_size(image), surf_image_is_deep(image) ? 16 : 8);
    for (uint32_t y = 0; y < image->height; y++)
        for (uint32_t x = 0; x < image->width; x += RUN) digest = add_run(digest, image, x, y);
    return digest;
}

uint64_t surf_image_index_digest(const surf_image *image) {
    return surf_fnv(digest_of_size(image), image->pixels, surf_image_area(image));
}
