#include "format/tga.h"

#include "base/maths.h"
#include "base/memory.h"

#include <stdlib.h>

enum { HEADER_BYTES = 18, FOOTER_BYTES = 26, LONGEST_RUN = 128 };
enum { MAPPED = 1, TRUE_COLOR = 2, GREY = 3, RUN_LENGTH = 8 };
enum { ALPHA_BITS = 15, RIGHT_TO_LEFT = 16, TOP_DOWN = 32, INTERLEAVED = 192 };
/* The last byte of version 2's extension area says what the alpha bits hold. */
enum { EXTENSION_BYTES = 495, ALPHA_STRAIGHT = 3, ALPHA_PREMULTIPLIED = 4, ALPHA_UNSTATED = 255 };

static const char signature[] = "TRUEVISION-XFILE.";

typedef struct header {
    uint32_t id_bytes, has_map, kind, run_length;
    uint32_t map_first, map_count, map_bits;
    uint32_t width, height, bits, flags;
} header;

static header header_of(const uint8_t *at) {
    return (header){at[0],
                    at[1],
                    at[2] & ~(uint32_t)RUN_LENGTH,
                    at[2] & RUN_LENGTH,
                    surf_le16(at + 3),
                    at[1] ? surf_le16(at + 5) : 0,
                    at[7],
                    surf_le16(at + 12),
                    surf_le16(at + 14),
                    at[16],
                    at[17]};
}

static bool is_color_depth(uint32_t bits) {
    return bits == 15 || bits == 16 || bits == 24 || bits == 32;
}

bool surf_tga_sniff(surf_bytes file) {
    if (file.size < HEADER_BYTES) return false;
    header h = header_of(file.data);
    if (h.has_map > 1 || (h.has_map && !is_color_depth(h.map_bits))) return false;
    if (!h.width || !h.height || h.flags & INTERLEAVED || (h.flags & ALPHA_BITS) > 8) return false;
    if (h.kind == MAPPED) return h.map_count && h.bits == 8;
    if (h.kind == GREY) return h.bits == 8 || h.bits == 16;
    return h.kind == TRUE_COLOR && is_color_depth(h.bits);
}

uint64_t surf_tga_texels(surf_bytes file) {
    if (!surf_tga_sniff(file)) return 0;
    header h = header_of(file.data);
    return (uint64_t)h.width * h.height;
}

static surf_status cut_short(surf_bytes file, surf_error *err) {
    return surf_fail(err, SURF_E_FORMAT,
                     "the TGA is cut short at byte %zu; save or copy the picture again", file.size);
}

static void read_color(const uint8_t *from, uint32_t bits, uint32_t flags, uint8_t *rgba) {
    if (bits > 16) {
        memcpy(rgba, (uint8_t[]){from[2], from[1], from[0], bits == 32 ? from[3] : 255}, 4);
        return;
    }
    uint32_t word = surf_le16(from);
    for (int c = 0; c < 3; c++) rgba[c] = (uint8_t)(((word >> (10 - 5 * c) & 31) * 255 + 15) / 31);
    rgba[3] = bits == 15 || !(flags & ALPHA_BITS) || word >> 15 ? 255 : 0;
}

/* A packet may run on from one row to the next. */
typedef struct packets {
    surf_cursor cursor;
    size_t left;
    const uint8_t *repeated;
} packets;

static bool read_packets(packets *p, size_t width, size_t size, uint8_t *row) {
    while (width) {
        if (!p->left) {
            uint8_t code = surf_take_u8(&p->cursor);
            p->left = code % LONGEST_RUN + 1U;
            p->repeated = code >= LONGEST_RUN ? surf_take(&p->cursor, size) : NULL;
        }
        size_t count = SURF_MIN(p->left, width);
        const uint8_t *from = p->repeated ? p->repeated : surf_take(&p->cursor, count * size);
        if (p->cursor.overrun) return false;
        for (size_t i = 0; i < count; i++, row += size)
            memcpy(row, p->repeated ? from : from + i * size, size);
        p->left -= count;
        width -= count;
    }
    return true;
}

static void place_row(const header *h, const uint8_t *from, uint8_t *row) {
    size_t size = (h->bits + 7) / 8;
    for (size_t i = 0; i < h->width; i++, from += size) {
        size_t x = h->flags & RIGHT_TO_LEFT ? h->width - 1 - i : i;
        if (size == 1)
            row[x] = *from;
        else if (h->kind == GREY)
            memcpy(row + 4 * x, (uint8_t[]){from[0], from[0], from[0], from[1]}, 4);
        else
            read_color(from, h->bits, h->flags, row + 4 * x);
    }
}

static surf_status read_rows(const header *h, surf_cursor cursor, surf_image *image,
                             surf_error *err) {
    size_t size = (h->bits + 7) / 8;
    uint8_t *stored = malloc(h->width * size);
    if (!stored) return surf_out_of_memory(err);
    packets p = {cursor, .left = h->run_length ? 0 : SIZE_MAX};
    bool whole = true;
    for (uint32_t y = 0; whole && y < h->height; y++) {
        whole = read_packets(&p, h->width, size, stored);
        if (whole)
            place_row(h, stored,
                      surf_image_row(image, h->flags & TOP_DOWN ? y : h->height - 1 - y));
    }
    free(stored);
    return whole ? SURF_OK : cut_short(cursor.bytes, err);
}

static surf_status read_palette(const header *h, const uint8_t *map, surf_image *image,
                                surf_error *err) {
    surf_palette *palette = &image->palette;
    palette->count = SURF_MIN(h->map_first + h->map_count, 256U);
    for (uint32_t i = 0; i < palette->count; i++) {
        palette->rgba[i][3] = 255;
        if (i >= h->map_first)
            read_color(map + (size_t)(i - h->map_first) * ((h->map_bits + 7) / 8), h->map_bits,
                       h->flags, palette->rgba[i]);
    }
    const uint8_t *indices = image->pixels;
    for (size_t i = 0; i < surf_image_area(image); i++)
        if (indices[i] < h->map_first || indices[i] >= palette->count)
            return surf_fail(err, SURF_E_FORMAT,
                             "the texel at %zu, %zu has index %d, which the palette lacks; save "
                             "the picture again with its whole palette",
                             i % image->width, i / image->width, indices[i]);
    return SURF_OK;
}

static uint32_t stated_alpha(surf_bytes file) {
    if (file.size < HEADER_BYTES + FOOTER_BYTES) return ALPHA_UNSTATED;
    const uint8_t *footer = file.data + file.size - FOOTER_BYTES;
    uint32_t at = surf_le32(footer);
    bool stated = memcmp(footer + 8, signature, sizeof signature) == 0 && at &&
                  surf_span_fits(at, EXTENSION_BYTES, 1, file.size);
    return stated ? file.data[at + EXTENSION_BYTES - 1] : ALPHA_UNSTATED;
}

/* Many writers declare no alpha bits and yet store an alpha, so undeclared ones count as padding
 * only when they are all 0. */
static void settle_alpha(surf_bytes file, const header *h, uint8_t *rgba, size_t count) {
    uint32_t stated = stated_alpha(file), any = 0;
    for (size_t i = 0; i < count; i++) any |= rgba[4 * i + 3];
    bool is_padding = !any && (!(h->flags & ALPHA_BITS) || stated < ALPHA_STRAIGHT);
    if (!is_padding && stated != ALPHA_PREMULTIPLIED) return;
    for (size_t i = 0; i < count; i++, rgba += 4) {
        if (is_padding) rgba[3] = 255;
        for (int c = 0; c < 3 && rgba[3]; c++)
            rgba[c] = (uint8_t)SURF_MIN((rgba[c] * 255 + rgba[3] / 2) / rgba[3], 255);
    }
}

surf_status surf_tga_read(surf_bytes file, surf_image **out, surf_error *err) {
    *out = NULL;
    if (file.size < HEADER_BYTES) return cut_short(file, err);
    if (!surf_tga_sniff(file))
        return surf_fail(err, SURF_E_FORMAT,
                         "the header is not that of a TGA with 8 to 32 bits a texel; save the "
                         "picture again");
    header h = header_of(file.data);
    SURF_TRY(surf_image_check_size(h.width, h.height, err));
    surf_cursor cursor = {.bytes = file, .at = HEADER_BYTES};
    surf_take(&cursor, h.id_bytes);
    const uint8_t *map = surf_take(&cursor, (size_t)h.map_count * ((h.map_bits + 7) / 8));
    size_t fewest = (size_t)h.width * h.height / (h.run_length ? LONGEST_RUN : 1);
    if (cursor.overrun || !surf_span_fits(cursor.at, fewest, (h.bits + 7) / 8, file.size))
        return cut_short(file, err);
    surf_format format = h.kind == MAPPED ? SURF_INDEXED8 : h.bits == 8 ? SURF_GREY8 : SURF_RGBA8;
    surf_image *image;
    SURF_TRY(surf_image_create(h.width, h.height, format, &image, err));
    surf_status status = read_rows(&h, cursor, image, err);
    if (status == SURF_OK && format == SURF_INDEXED8) status = read_palette(&h, map, image, err);
    if (status != SURF_OK) {
        surf_image_destroy(image);
        return status;
    }
    if (format == SURF_RGBA8) settle_alpha(file, &h, image->pixels, surf_image_area(image));
    if (format == SURF_INDEXED8)
        settle_alpha(file, &h, (uint8_t *)image->palette.rgba, image->palette.count);
    *out = image;
    return SURF_OK;
}

static void put_header(const surf_image *image, uint32_t kind, size_t size, surf_buffer *out) {
    surf_put(out, (uint8_t[]){0, kind == MAPPED, (uint8_t)kind, 0, 0}, 5);
    surf_put_u16(out, (uint16_t)(kind == MAPPED ? image->palette.count : 0));
    surf_put_u8(out, kind == MAPPED ? 24 : 0);
    surf_put_u32(out, 0);
    surf_put_u16(out, (uint16_t)image->width);
    surf_put_u16(out, (uint16_t)image->height);
    surf_put(out, (uint8_t[]){(uint8_t)(8 * size), size == 4 ? 8 : 0}, 2);
    for (uint32_t i = 0; kind == MAPPED && i < image->palette.count; i++) {
        const uint8_t *rgb = image->palette.rgba[i];
        surf_put(out, (uint8_t[]){rgb[2], rgb[1], rgb[0]}, 3);
    }
}

/* Rows go bottom-up, since old engines ignore the flag that says otherwise. Few readers take a
 * palette with alpha, so such a picture is written in true colour. */
surf_status surf_tga_write(const surf_image *image, surf_buffer *out, surf_error *err) {
    bool opaque = surf_image_is_opaque(image);
    uint32_t kind = surf_image_is_grey(image)                  ? GREY
                    : image->format == SURF_INDEXED8 && opaque ? MAPPED
                                                               : TRUE_COLOR;
    size_t size = kind != TRUE_COLOR ? 1 : opaque ? 3 : 4;
    put_header(image, kind, size, out);
    uint8_t *to = surf_buffer_extend(out, surf_image_area(image) * size);
    uint8_t *row = to ? malloc((size_t)image->width * 4) : NULL;
    if (!row) return surf_out_of_memory(err);
    for (uint32_t y = image->height; y--;) {
        const uint8_t *rgba = row, *stored = surf_image_row(image, y);
        surf_image_read8(image, 0, y, image->width, row);
        for (size_t x = 0; x < image->width; x++, rgba += 4, to += size) {
            to[0] = kind == MAPPED ? stored[x] : rgba[2];
            if (size > 1) to[1] = rgba[1], to[2] = rgba[0];
            if (size > 3) to[3] = rgba[3];
        }
    }
    free(row);
    surf_put_u64(out, 0);
    surf_put(out, signature, sizeof signature);
    return out->failed ? surf_out_of_memory(err) : SURF_OK;
}
