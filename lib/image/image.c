#include "image/image.h"

#include "base/maths.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* Texels converted at a time, on the stack. */
#define RUN 256

surf_status surf_image_check_size(uint64_t width, uint64_t height, surf_error *err) {
    if (width >= 1 && height >= 1 && width <= SURF_MAX_SIDE && height <= SURF_MAX_SIDE)
        return SURF_OK;
    return surf_fail(err, SURF_E_LIMIT,
                     "the picture is %llu x %llu, but a side must be from 1 to %d texels",
                     (unsigned long long)width, (unsigned long long)height, SURF_MAX_SIDE);
}

surf_status surf_image_create(uint32_t width, uint32_t height, surf_format format, surf_image **out,
                              surf_error *err) {
    *out = NULL;
    SURF_TRY(surf_image_check_size(width, height, err));
    if ((unsigned)format > SURF_RGBA32F)
        return surf_fail(err, SURF_E_ARGUMENT, "%d is not a surf_format", (int)format);
    size_t row_size = width * surf_format_size(format);
    if (row_size > (SIZE_MAX / 2) / height) return surf_out_of_memory(err);
    surf_image *image = calloc(1, sizeof *image + 64 + row_size * height + SURF_SLACK);
    if (!image) return surf_out_of_memory(err);
    image->width = width;
    image->height = height;
    image->format = format;
    image->row_size = row_size;
    image->pixels = (uint8_t *)(image + 1) + (-(uintptr_t)(image + 1) & 63);
    if (format == SURF_INDEXED8) image->palette = (surf_palette){1, {{0, 0, 0, 255}}};
    *out = image;
    return SURF_OK;
}

void surf_image_destroy(surf_image *image) {
    free(image);
}

uint32_t surf_image_width(const surf_image *image) {
    return image->width;
}

uint32_t surf_image_height(const surf_image *image) {
    return image->height;
}

surf_format surf_image_format(const surf_image *image) {
    return image->format;
}

void *surf_image_pixels(surf_image *image) {
    return image->pixels;
}

surf_palette *surf_image_palette(surf_image *image) {
    return image->format == SURF_INDEXED8 ? &image->palette : NULL;
}

static void *texel_at(const surf_image *image, uint32_t x, uint32_t y) {
    return (uint8_t *)surf_image_row(image, y) + x * surf_format_size(image->format);
}

void surf_image_read8(const surf_image *image, uint32_t x, uint32_t y, size_t count,
                      uint8_t *rgba) {
    const uint8_t *bytes = texel_at(image, x, y);
    const uint16_t *words = texel_at(image, x, y);
    switch (image->format) {
    case SURF_INDEXED8:
        for (size_t i = 0; i < count; i++) memcpy(rgba + 4 * i, image->palette.rgba[bytes[i]], 4);
        break;
    case SURF_GREY8:
    case SURF_GREY16:
        for (size_t i = 0; i < count; i++) {
            uint8_t grey = image->format == SURF_GREY8 ? bytes[i] : surf_narrow(words[i]);
            memcpy(rgba + 4 * i, (uint8_t[]){grey, grey, grey, 255}, 4);
        }
        break;
    case SURF_RGBA8: memcpy(rgba, bytes, 4 * count); break;
    case SURF_RGBA16:
        for (size_t i = 0; i < 4 * count; i++) rgba[i] = surf_narrow(words[i]);
        break;
    case SURF_RGBA32F:
        for (size_t i = 0; i < 4 * count; i++) rgba[i] = surf_unit_to_u8(((const float *)words)[i]);
        break;
    }
}

void surf_image_read16(const surf_image *image, uint32_t x, uint32_t y, size_t count,
                       uint16_t *rgba) {
    const uint8_t *bytes = texel_at(image, x, y);
    const uint16_t *words = texel_at(image, x, y);
    switch (image->format) {
    case SURF_INDEXED8:
        for (size_t i = 0; i < 4 * count; i++)
            rgba[i] = (uint16_t)(image->palette.rgba[bytes[i / 4]][i % 4] * 257);
        break;
    case SURF_GREY8:
    case SURF_GREY16:
        for (size_t i = 0; i < count; i++) {
            uint16_t grey = image->format == SURF_GREY8 ? (uint16_t)(bytes[i] * 257) : words[i];
            memcpy(rgba + 4 * i, (uint16_t[]){grey, grey, grey, 65535}, 8);
        }
        break;
    case SURF_RGBA8:
        for (size_t i = 0; i < 4 * count; i++) rgba[i] = (uint16_t)(bytes[i] * 257);
        break;
    case SURF_RGBA16: memcpy(rgba, words, 8 * count); break;
    case SURF_RGBA32F:
        for (size_t i = 0; i < 4 * count; i++)
            rgba[i] = surf_unit_to_u16(((const float *)words)[i]);
        break;
    }
}

void surf_image_write16(surf_image *image, uint32_t x, uint32_t y, size_t count,
                        const uint16_t *rgba) {
    uint8_t *bytes = texel_at(image, x, y);
    uint16_t *words = texel_at(image, x, y);
    switch (image->format) {
    case SURF_INDEXED8: break;
    case SURF_GREY8:
        for (size_t i = 0; i < count; i++) bytes[i] = surf_narrow(rgba[4 * i]);
        break;
    case SURF_GREY16:
        for (size_t i = 0; i < count; i++) words[i] = rgba[4 * i];
        break;
    case SURF_RGBA8:
        for (size_t i = 0; i < 4 * count; i++) bytes[i] = surf_narrow(rgba[i]);
        break;
    case SURF_RGBA16: memcpy(words, rgba, 8 * count); break;
    case SURF_RGBA32F:
        for (size_t i = 0; i < 4 * count; i++) ((float *)words)[i] = (float)rgba[i] / 65535;
        break;
    }
}

/* Two texels at a time. */
static bool bytes_are_opaque(const uint8_t *rgba, size_t count) {
    uint64_t all = UINT64_MAX, pair;
    for (size_t x = 0; x + 1 < count; x += 2, all &= pair) memcpy(&pair, rgba + 4 * x, sizeof pair);
    const uint8_t *both = (const uint8_t *)&all;
    return (both[3] & both[7] & rgba[4 * count - 1]) == UINT8_MAX;
}

static bool row_is_opaque(const surf_image *image, uint32_t y) {
    const uint8_t *bytes = surf_image_row(image, y);
    const uint16_t *words = surf_image_row(image, y);
    const float *floats = surf_image_row(image, y);
    size_t width = image->width;
    bool all = true;
    switch (image->format) {
    case SURF_INDEXED8:
        for (size_t x = 0; x < width; x++) all &= image->palette.rgba[bytes[x]][3] == UINT8_MAX;
        break;
    case SURF_GREY8:
    case SURF_GREY16: break;
    case SURF_RGBA8: return bytes_are_opaque(bytes, width);
    case SURF_RGBA16:
        for (size_t x = 0; x < width; x++) all &= words[4 * x + 3] == UINT16_MAX;
        break;
    case SURF_RGBA32F:
        for (size_t x = 0; x < width; x++) all &= floats[4 * x + 3] >= 1;
        break;
    }
    return all;
}

bool surf_image_is_opaque(const surf_image *image) {
    for (uint32_t y = 0; y < image->height; y++)
        if (!row_is_opaque(image, y)) return false;
    return true;
}

bool surf_image_looks_grey(const surf_image *image) {
    bool all = image->format != SURF_RGBA32F;
    for (uint32_t y = 0; all && !surf_image_is_grey(image) && y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x += RUN) {
            uint16_t rgba[RUN][4];
            size_t count = SURF_MIN(RUN, image->width - x);
            surf_image_read16(image, x, y, count, (uint16_t *)rgba);
            for (size_t i = 0; i < count; i++)
                all &= rgba[i][0] == rgba[i][1] && rgba[i][0] == rgba[i][2] &&
                       rgba[i][3] == UINT16_MAX;
        }
    }
    return all;
}

void surf_image_paste(surf_image *to, uint32_t x, uint32_t y, const surf_image *from) {
    for (uint32_t row = 0; row < from->height; row++) {
        if (to->format == from->format) {
            memcpy(texel_at(to, x, y + row), surf_image_row(from, row), from->row_size);
        } else if (to->format == SURF_RGBA8) {
            surf_image_read8(from, 0, row, from->width, texel_at(to, x, y + row));
        } else {
            for (uint32_t at = 0; at < from->width; at += RUN) {
                uint16_t rgba[4 * RUN];
                size_t count = SURF_MIN(RUN, from->width - at);
                surf_image_read16(from, at, row, count, rgba);
                surf_image_write16(to, x + at, y + row, count, rgba);
            }
        }
    }
}

surf_status surf_image_convert(const surf_image *image, surf_format format, surf_image **out,
                               surf_error *err) {
    *out = NULL;
    if (format == SURF_INDEXED8 && image->format != SURF_INDEXED8)
        return surf_fail(err, SURF_E_ARGUMENT, "the picture is not indexed; give a palette");
    SURF_TRY(surf_image_create(image->width, image->height, format, out, err));
    surf_image *copy = *out;
    if (format == SURF_INDEXED8) copy->palette = image->palette;
    copy->has_grab = image->has_grab;
    memcpy(copy->grab, image->grab, sizeof copy->grab);
    surf_image_paste(copy, 0, 0, image);
    return SURF_OK;
}

void surf_image_fill(surf_image *image, surf_color color) {
    const float parts[4] = {color.r, color.g, color.b, color.a};
    uint16_t rgba[4];
    for (int i = 0; i < 4; i++)
        rgba[i] = surf_image_is_deep(image) ? surf_unit_to_u16(parts[i])
                                            : (uint16_t)(surf_unit_to_u8(parts[i]) * 257);
    for (uint32_t x = 0; x < image->width; x++) surf_image_write16(image, x, 0, 1, rgba);
    for (uint32_t y = 1; y < image->height; y++)
        memcpy(surf_image_row(image, y), image->pixels, image->row_size);
}

static void destroy_image(void *image) {
    surf_image_destroy(image);
}

surf_status surf_keep_image(surf_run *run, surf_image *image, surf_error *err) {
    return surf_defer(run, destroy_image, image, err);
}

surf_status surf_image_reuse(surf_reused_image *reused, uint32_t width, uint32_t height,
                             surf_format format, surf_error *err) {
    size_t row_size = width * surf_format_size(format);
    if (row_size * height > reused->room) {
        surf_image_destroy(reused->image);
        reused->room = 0;
        uint32_t with_spare = height + height / 16;
        SURF_TRY(surf_image_create(width, with_spare < SURF_MAX_SIDE ? with_spare : SURF_MAX_SIDE,
                                   format, &reused->image, err));
        reused->room = row_size * reused->image->height;
    }
    *reused->image = (surf_image){
        width, height, format, row_size, reused->image->pixels, .palette = reused->image->palette};
    memset(reused->image->pixels, 0, row_size * height);
    return SURF_OK;
}
