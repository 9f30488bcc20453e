#include "codec/picture/png_chunks.h"

#include "base/memory.h"

#include <libdeflate.h>

#define DAMAGED(err, ...) surf_fail(err, SURF_E_FORMAT, __VA_ARGS__)
#define SAVE_AGAIN "; save or copy the picture again"
/* The most that one byte of a deflate stream can stand for. */
#define BEST_DEFLATE_RATIO 1032

static uint32_t be32(const uint8_t *at) {
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

uint64_t png_texels(surf_bytes file) {
    if (!surf_bytes_begin(file, PNG_MAGIC, 8) || file.size < 24) return 0;
    return (uint64_t)be32(file.data + 16) * be32(file.data + 20);
}

static surf_status refuse_other_kind(surf_bytes file, surf_error *err) {
    if (surf_bytes_begin(file, PNG_MAGIC, 4))
        return DAMAGED(err, "the PNG signature is damaged, as by a copy in text mode" SAVE_AGAIN);
    return DAMAGED(err, "this is not a PNG file; convert it to PNG");
}

static surf_status read_header(surf_bytes body, png_outline *out, surf_error *err) {
    /* For each colour type: its channels, and the sum of its bit depths. */
    static const uint8_t channels[7] = {1, 0, 3, 1, 2, 0, 4},
                         depths[7] = {31, 0, 24, 15, 24, 0, 24};
    if (body.size != 13) return DAMAGED(err, "the IHDR chunk has the wrong size" SAVE_AGAIN);
    uint8_t bits = body.data[8], type = body.data[9];
    if (type > 6 || !(depths[type] & bits) || bits & (bits - 1))
        return DAMAGED(err, "no PNG has colour type %d at %d bits" SAVE_AGAIN, type, bits);
    if (body.data[10] || body.data[11] || body.data[12] > 1)
        return DAMAGED(err, "the IHDR chunk names an unknown method" SAVE_AGAIN);
    *out = (png_outline){.width = be32(body.data),
                         .height = be32(body.data + 4),
                         .bits = bits,
                         .channels = channels[type],
                         .indexed = type == 3,
                         .interlaced = body.data[12]};
    return surf_image_check_size(out->width, out->height, err);
}

static surf_status read_chunk(const char *type, surf_bytes body, png_outline *out,
                              surf_error *err) {
    if ((strcmp(type, "IHDR") == 0) != !out->width)
        return DAMAGED(err, "the IHDR chunk must come first, and once" SAVE_AGAIN);
    if (!out->width) return read_header(body, out, err);
    if (strcmp(type, "IDAT") == 0) {
        if (!out->data_chunks.data) out->data_chunks.data = body.data - 8;
        if (out->data_chunks.data + out->data_chunks.size != body.data - 8)
            return DAMAGED(err, "the IDAT chunks do not follow each other" SAVE_AGAIN);
        out->data_chunks.size += body.size + 12;
        out->data_size += body.size;
    } else if (strcmp(type, "PLTE") == 0 || strcmp(type, "tRNS") == 0) {
        surf_bytes *kept = type[0] == 'P' ? &out->colors : &out->transparency;
        if (kept->data || out->data_chunks.data)
            return DAMAGED(err, "the %s chunk is repeated or comes too late" SAVE_AGAIN, type);
        *kept = body;
    } else if (strcmp(type, "grAb") == 0 && body.size == 8) {
        out->has_grab = true;
        out->grab[0] = (int32_t)be32(body.data);
        out->grab[1] = (int32_t)be32(body.data + 4);
    } else if (type[0] < 'a' && strcmp(type, "IEND") != 0) {
        return DAMAGED(err, "the %s chunk is not part of standard PNG" SAVE_AGAIN, type);
    }
    return SURF_OK;
}

static surf_status check_whole(png_outline *out, surf_error *err) {
    uint64_t needed = (uint64_t)out->width * out->height * out->channels * out->bits / 8;
    if (!out->data_size || needed / BEST_DEFLATE_RATIO > out->data_size)
        return DAMAGED(err, "there is too little image data for %u x %u texels" SAVE_AGAIN,
                       out->width, out->height);
    if (out->indexed) {
        if (!out->colors.size || out->colors.size % 3 || out->colors.size > 768)
            return DAMAGED(err, "the PLTE chunk is missing or has the wrong size" SAVE_AGAIN);
        if (out->transparency.size > out->colors.size / 3)
            return DAMAGED(err, "the tRNS chunk is longer than the palette" SAVE_AGAIN);
    } else if (out->channels % 2 == 0) {
        out->transparency = (surf_bytes){0}; /* the alpha channel says it all */
    } else if (out->transparency.data && out->transparency.size != 2 * (size_t)out->channels) {
        return DAMAGED(err, "the tRNS chunk has the wrong size" SAVE_AGAIN);
    }
    return SURF_OK;
}

surf_status png_read_outline(surf_bytes file, png_outline *out, surf_error *err) {
    *out = (png_outline){0};
    if (!surf_bytes_begin(file, PNG_MAGIC, 8)) return refuse_other_kind(file, err);
    surf_cursor cursor = {.bytes = file, .at = 8};
    for (char type[5] = ""; strcmp(type, "IEND") != 0;) {
        const uint8_t *head = surf_take(&cursor, 8);
        size_t size = head ? be32(head) : 0;
        const uint8_t *body = surf_take(&cursor, size), *crc = surf_take(&cursor, 4);
        if (!crc) return DAMAGED(err, "the PNG is cut short at byte %zu" SAVE_AGAIN, file.size);
        for (int i = 0; i < 4; i++)
            type[i] = head[4 + i] >= 'A' && head[4 + i] <= 'z' ? (char)head[4 + i] : '?';
        if (libdeflate_crc32(0, head + 4, size + 4) != be32(crc))
            return DAMAGED(err, "the %s chunk at byte %zu fails its checksum" SAVE_AGAIN, type,
                           (size_t)(head - file.data));
        SURF_TRY(read_chunk(type, (surf_bytes){body, size}, out, err));
    }
    return check_whole(out, err);
}

void png_join_data(const png_outline *outline, uint8_t *to) {
    const uint8_t *chunk = outline->data_chunks.data, *end = chunk + outline->data_chunks.size;
    for (size_t size; chunk < end; chunk += size + 12, to += size) {
        size = be32(chunk);
        memcpy(to, chunk + 8, size);
    }
}
