#include "codec/picture/png.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "codec/picture/deflate.h"
#include "codec/picture/png_rows.h"

#include <libdeflate.h>
#include <stdlib.h>

#define BAND_BYTES (256 << 10)
/* Above this many bands a quick file is compressed band by band, so that threads share it. */
#define MOST_BANDS_WHOLE 4
/* A chunk's length must fit 31 bits. */
#define LARGEST_CHUNK ((size_t)1 << 30)

typedef struct encoder {
    surf_context *ctx;
    const surf_image *image;
    bool drop_alpha;
    size_t step, row_size; /* bytes in the file */
    uint8_t *filtered;
    struct piece *pieces; /* one for each band, in place of `filtered` */
} encoder;

typedef struct piece {
    surf_buffer chunk;
    uint32_t adler;
    size_t size; /* before it was compressed */
} piece;

static void set_be32(uint8_t *to, uint32_t value) {
    for (int i = 0; i < 4; i++) to[i] = (uint8_t)(value >> (24 - 8 * i));
}

static void put_chunk(surf_buffer *out, const char type[4], const void *body, size_t size) {
    uint8_t *to = surf_buffer_extend(out, size + 12);
    if (!to) return;
    set_be32(to, (uint32_t)size);
    memcpy(to + 4, type, 4);
    if (size) memcpy(to + 8, body, size);
    set_be32(to + 8 + size, libdeflate_crc32(0, to + 4, size + 4));
}

static void put_palette(surf_buffer *out, const surf_palette *palette) {
    uint8_t colors[256][3] = {0}, alphas[256];
    size_t alpha_count = 0;
    for (size_t i = 0; i < palette->count; i++) {
        memcpy(colors[i], palette->rgba[i], 3);
        alphas[i] = palette->rgba[i][3];
        if (alphas[i] != 255) alpha_count = i + 1;
    }
    put_chunk(out, "PLTE", colors, palette->count * sizeof *colors);
    if (alpha_count) put_chunk(out, "tRNS", alphas, alpha_count);
}

static void put_header(surf_buffer *out, const encoder *e) {
    const surf_image *image = e->image;
    uint8_t body[13] = {[8] = surf_image_is_deep(image) ? 16 : 8};
    body[9] = image->format == SURF_INDEXED8 ? 3 : e->step <= 2 ? 0 : e->drop_alpha ? 2 : 6;
    set_be32(body, image->width);
    set_be32(body + 4, image->height);
    surf_put(out, PNG_MAGIC, 8);
    put_chunk(out, "IHDR", body, sizeof body);
    if (image->has_grab) {
        set_be32(body, (uint32_t)image->grab[0]);
        set_be32(body + 4, (uint32_t)image->grab[1]);
        put_chunk(out, "grAb", body, 8);
    }
    if (image->format == SURF_INDEXED8) put_palette(out, &image->palette);
}

static void pack(const encoder *e, size_t y, uint8_t *row) {
    bool deep = surf_image_is_deep(e->image);
    SURF_KERNEL(e->ctx, png_pack_row)
    (surf_image_row(e->image, y), e->image->row_size >> deep, deep, e->drop_alpha, row);
}

static surf_status filter_rows(const encoder *e, surf_chunk band, uint8_t *filtered,
                               surf_error *err) {
    size_t pitch = e->row_size + 2 * (size_t)PNG_ROW_MARGIN;
    uint8_t *rows = calloc(3, pitch);
    if (!rows) return surf_out_of_memory(err);
    uint8_t *pair[2] = {rows + PNG_ROW_MARGIN, rows + pitch + PNG_ROW_MARGIN};
    if (band.begin) pack(e, band.begin - 1, pair[~band.begin & 1]);
    for (size_t y = band.begin; y < band.end; y++) {
        uint8_t *to = filtered + (y - band.begin) * (e->row_size + 1);
        if (e->image->format == SURF_INDEXED8) { /* differences of indices mean nothing */
            to[0] = PNG_ROW_NONE;
            memcpy(to + 1, surf_image_row(e->image, y), e->row_size);
            continue;
        }
        pack(e, y, pair[y & 1]);
        SURF_KERNEL(e->ctx, png_filter_row)
        (pair[y & 1], pair[~y & 1], e->row_size, e->step, rows + 2 * pitch, to);
    }
    free(rows);
    return SURF_OK;
}

static surf_status filter_band(void *user, surf_chunk band, surf_error *err) {
    const encoder *e = user;
    return filter_rows(e, band, e->filtered + band.begin * (e->row_size + 1), err);
}

static surf_status compress_band(void *user, surf_chunk band, surf_error *err) {
    const encoder *e = user;
    piece *p = &e->pieces[band.index];
    p->size = (band.end - band.begin) * (e->row_size + 1);
    uint8_t *filtered = malloc(p->size + SURF_SLACK);
    surf_status status = filtered ? filter_rows(e, band, filtered, err) : surf_out_of_memory(err);
    if (status == SURF_OK) {
        surf_buffer packed = {0};
        memset(filtered + p->size, 0, SURF_SLACK);
        if (band.index == 0) surf_put(&packed, "\x78\x01", 2); /* zlib's header */
        deflate_piece((surf_bytes){filtered, p->size}, band.end == e->image->height, &packed);
        p->adler = libdeflate_adler32(1, filtered, p->size);
        put_chunk(&p->chunk, "IDAT", packed.data, packed.size);
        if (packed.failed || p->chunk.failed) status = surf_out_of_memory(err);
        surf_buffer_free(&packed);
    }
    free(filtered);
    return status;
}

static surf_status put_bands(surf_buffer *out, encoder *e, size_t grain, surf_error *err) {
    size_t count = surf_ceil_div(e->image->height, grain);
    e->pieces = calloc(count, sizeof *e->pieces);
    if (!e->pieces) return surf_out_of_memory(err);
    surf_status status =
        surf_parallel_try(e->ctx, NULL, e->image->height, grain, compress_band, e, err);
    uint32_t adler = 1;
    for (piece *p = e->pieces; p < e->pieces + count; p++) {
        if (status == SURF_OK) surf_put(out, p->chunk.data, p->chunk.size);
        adler = deflate_join_adlers(adler, p->adler, p->size);
        surf_buffer_free(&p->chunk);
    }
    free(e->pieces);
    uint8_t trailer[4];
    set_be32(trailer, adler);
    put_chunk(out, "IDAT", trailer, sizeof trailer);
    return status;
}

static void put_data(surf_buffer *out, encoder *e, size_t size, png_effort effort) {
    struct libdeflate_compressor *deflater =
        libdeflate_alloc_compressor(effort == PNG_FAST ? 1 : 7);
    size_t room = deflater ? libdeflate_zlib_compress_bound(deflater, size) : 0;
    uint8_t *packed = deflater ? malloc(room) : NULL;
    size = packed ? libdeflate_zlib_compress(deflater, e->filtered, size, packed, room) : 0;
    libdeflate_free_compressor(deflater);
    /* Before the output grows, to keep the peak down. */
    free(e->filtered);
    e->filtered = NULL;
    if (!size) out->failed = true;
    for (size_t at = 0; at < size; at += LARGEST_CHUNK)
        put_chunk(out, "IDAT", packed + at, SURF_MIN(LARGEST_CHUNK, size - at));
    free(packed);
}

static surf_status put_whole(surf_buffer *out, encoder *e, size_t grain, png_effort effort,
                             surf_error *err) {
    size_t size = (e->row_size + 1) * e->image->height;
    e->filtered = malloc(size);
    if (!e->filtered) return surf_out_of_memory(err);
    surf_status status =
        surf_parallel_try(e->ctx, NULL, e->image->height, grain, filter_band, e, err);
    if (status == SURF_OK) put_data(out, e, size, effort);
    free(e->filtered);
    return status;
}

surf_status png_encode(surf_context *ctx, const surf_image *image, png_effort effort,
                       surf_buffer *out, surf_error *err) {
    encoder e = {.ctx = ctx,
                 .image = image,
                 .drop_alpha = surf_image_is_rgba(image) && surf_image_is_opaque(image)};
    e.step = surf_format_size(image->format) * (e.drop_alpha ? 3 : 4) / 4;
    e.row_size = e.step * image->width;
    size_t grain = BAND_BYTES / e.row_size + 8;
    put_header(out, &e);
    SURF_TRY(effort == PNG_FAST && image->height > MOST_BANDS_WHOLE * grain
                 ? put_bands(out, &e, grain, err)
                 : put_whole(out, &e, grain, effort, err));
    put_chunk(out, "IEND", NULL, 0);
    return out->failed ? surf_out_of_memory(err) : SURF_OK;
}
