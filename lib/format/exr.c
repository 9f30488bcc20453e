#include "format/exr.h"

#include "image/linear.h"

#include <stdlib.h>

enum { VERSION = 2, TYPE_HALF = 1, TYPE_FLOAT = 2, CHANNEL_BYTES = 18 };

static void put_attribute(surf_buffer *out, const char *name, const char *type, size_t size) {
    surf_put(out, name, strlen(name) + 1);
    surf_put(out, type, strlen(type) + 1);
    surf_put_u32(out, (uint32_t)size);
}

static void put_window(surf_buffer *out, const char *name, const surf_image *image) {
    put_attribute(out, name, "box2i", 16);
    surf_put_u64(out, 0);
    surf_put_u32(out, image->width - 1);
    surf_put_u32(out, image->height - 1);
}

/* Channels are stored in the order of their names, which is RGBA backwards. */
static void put_header(surf_buffer *out, const surf_image *image, size_t channels, bool halves) {
    surf_put(out, SURF_EXR_MAGIC, 4);
    surf_put_u32(out, VERSION);
    put_attribute(out, "channels", "chlist", channels * CHANNEL_BYTES + 1);
    for (size_t c = channels; c--;) {
        surf_put_u16(out, (uint8_t) "RGBA"[c]);
        surf_put_u32(out, halves ? TYPE_HALF : TYPE_FLOAT);
        surf_put_u32(out, 0);
        surf_put_u32(out, 1); /* a sample in every column, and in every row */
        surf_put_u32(out, 1);
    }
    surf_put_u8(out, 0);
    put_attribute(out, "compression", "compression", 1);
    surf_put_u8(out, 0);
    put_window(out, "dataWindow", image);
    put_window(out, "displayWindow", image);
    put_attribute(out, "lineOrder", "lineOrder", 1);
    surf_put_u8(out, 0);
    put_attribute(out, "pixelAspectRatio", "float", 4);
    surf_put_float(out, 1);
    put_attribute(out, "screenWindowCenter", "v2f", 8);
    surf_put_u64(out, 0);
    put_attribute(out, "screenWindowWidth", "float", 4);
    surf_put_float(out, 1);
    surf_put_u8(out, 0);
}

/* EXR multiplies by alpha. What lies under an alpha of 0 is kept, unless it is colour: it may be
 * data, or a lightmap's padding. */
static void read_premultiplied(const surf_image *image, surf_role role, uint32_t y, float *rgba) {
    surf_image_read_linear(image, role, y, rgba);
    for (size_t x = 0; x < image->width; x++, rgba += 4)
        if (rgba[3] > 0 ? rgba[3] < 1 : role == SURF_ROLE_COLOR)
            for (int c = 0; c < 3; c++) rgba[c] = rgba[3] > 0 ? rgba[c] * rgba[3] : 0;
}

static bool fits_halves(const surf_image *image, surf_role role, float *row) {
    for (uint32_t y = 0; y < image->height; y++) {
        read_premultiplied(image, role, y, row);
        for (size_t i = 0; i < 4 * (size_t)image->width; i++)
            if (surf_float_of_half(surf_half_of_float(row[i])) != row[i]) return false;
    }
    return true;
}

surf_status surf_exr_write(const surf_image *image, surf_role role, surf_buffer *out,
                           surf_error *err) {
    float *row = malloc(4 * sizeof *row * image->width);
    if (!row) return surf_out_of_memory(err);
    bool halves = fits_halves(image, role, row);
    size_t channels = surf_image_is_opaque(image) ? 3 : 4, size = halves ? 2 : 4;
    size_t start = out->size, row_bytes = channels * size * image->width;
    put_header(out, image, channels, halves);
    uint64_t first = out->size - start + 8ULL * image->height;
    for (uint64_t y = 0; y < image->height; y++) surf_put_u64(out, first + y * (8 + row_bytes));
    for (uint32_t y = 0; y < image->height; y++) {
        surf_put_u32(out, y);
        surf_put_u32(out, (uint32_t)row_bytes);
        uint8_t *to = surf_buffer_extend(out, row_bytes);
        if (!to) break;
        read_premultiplied(image, role, y, row);
        for (size_t c = channels; c--;) {
            for (size_t x = 0; x < image->width; x++) {
                float value = row[4 * x + c];
                uint32_t bits = halves ? surf_half_of_float(value) : surf_float_bits(value);
                for (size_t i = 0; i < size; i++) *to++ = (uint8_t)(bits >> 8 * i);
            }
        }
    }
    free(row);
    return out->failed ? surf_out_of_memory(err) : SURF_OK;
}
