/* The usual kinds of PNG are inflated whole by libdeflate, which is several times as fast. libpng
 * reads the rest: interlaced, under 8 bits, with a colour key, or odd in any way. */
#include "codec/picture/png.h"

#include "base/memory.h"
#include "codec/picture/png_chunks.h"
#include "codec/picture/png_rows.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>

static bool inflate_rows(const png_outline *png, uint8_t *raw, size_t size) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    uint8_t *packed = malloc(png->data_size);
    if (packed) png_join_data(png, packed);
    bool whole = inflater && packed &&
                 libdeflate_zlib_decompress(inflater, packed, png->data_size, raw, size, NULL) ==
                     LIBDEFLATE_SUCCESS;
    free(packed);
    libdeflate_free_decompressor(inflater);
    return whole;
}

static bool read_quickly(const png_outline *png, surf_image *image) {
    if (png->interlaced || png->bits < 8 || (png->transparency.data && !png->indexed)) return false;
    size_t step = png->channels * png->bits / 8, size = step * png->width;
    size_t raw_size = (size + 1) * png->height, pitch = size + 2 * (size_t)PNG_ROW_MARGIN;
    /* Rows that grow as they are unpacked are inflated into the end of the picture itself, and are
     * never overtaken. Fresh pages cost as much as inflating does. */
    bool is_inside = size < image->row_size;
    uint8_t *rows = calloc(2, pitch), *apart = is_inside ? NULL : malloc(raw_size + PNG_ROW_MARGIN);
    uint8_t *raw =
        is_inside ? (uint8_t *)image->pixels + image->row_size * png->height - raw_size : apart;
    bool whole = rows && raw && inflate_rows(png, raw, raw_size);
    if (apart) memset(apart + raw_size, 0, PNG_ROW_MARGIN);
    for (size_t y = 0; whole && y < png->height; y++) {
        const uint8_t *in = raw + y * (size + 1), *above = rows + (~y & 1) * pitch + PNG_ROW_MARGIN;
        uint8_t *row = rows + (y & 1) * pitch + PNG_ROW_MARGIN;
        whole = in[0] <= PNG_ROW_PAETH;
        png_unfilter_row(in[0], in + 1, above, size, step, row);
        png_unpack_row(row, png->width, png->channels, png->bits == 16, surf_image_row(image, y));
    }
    free(apart);
    free(rows);
    return whole;
}

typedef struct source {
    surf_cursor cursor;
    surf_error *err;
    bool out_of_memory;
} source;

static void on_error(png_structp reader, png_const_charp message) {
    const source *from = png_get_error_ptr(reader);
    surf_error_set(from->err, SURF_E_FORMAT, 0, 0,
                   "the image data is damaged (%s); save or copy the picture again", message);
    png_longjmp(reader, 1);
}

/* What libpng warns of concerns chunks that are not used, or data past the last row. */
static void on_warning(png_structp reader, png_const_charp message) {
    (void)reader;
    (void)message;
}

static png_voidp on_allocate(png_structp reader, png_alloc_size_t size) {
    void *block = malloc(size);
    if (!block) ((source *)png_get_mem_ptr(reader))->out_of_memory = true;
    return block;
}

static void on_read(png_structp reader, png_bytep to, size_t size) {
    const uint8_t *bytes = surf_take(&((source *)png_get_io_ptr(reader))->cursor, size);
    if (!bytes) png_error(reader, "it is cut short");
    memcpy(to, bytes, size);
}

static void read_rows(png_structp reader, png_infop info, surf_image *image) {
    png_set_keep_unknown_chunks(reader, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_chunk_malloc_max(reader, 0);
    png_read_info(reader, info);
    if (image->format == SURF_INDEXED8)
        png_set_packing(reader);
    else
        png_set_expand(reader);
    if (surf_image_is_rgba(image)) {
        png_set_gray_to_rgb(reader);
        png_set_add_alpha(reader, 0xffff, PNG_FILLER_AFTER);
    }
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) png_set_swap(reader);
    int passes = png_set_interlace_handling(reader);
    png_read_update_info(reader, info);
    if (png_get_rowbytes(reader, info) != image->row_size) png_error(reader, "bad transparency");
    while (passes--)
        for (uint32_t y = 0; y < image->height; y++)
            png_read_row(reader, surf_image_row(image, y), NULL);
}

static bool try_reading(png_structp reader, png_infop info, surf_image *image) {
    if (setjmp(png_jmpbuf(reader))) return false;
    read_rows(reader, info, image);
    return true;
}

static surf_status read_with_libpng(surf_bytes file, surf_image *image, surf_error *err) {
    source from = {.cursor = {.bytes = file}, .err = err};
    png_structp reader = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &from, on_error,
                                                  on_warning, &from, on_allocate, NULL);
    png_infop info = reader ? png_create_info_struct(reader) : NULL;
    if (info) png_set_read_fn(reader, &from, on_read);
    bool whole = info && try_reading(reader, info, image);
    png_destroy_read_struct(&reader, &info, NULL);
    if (from.out_of_memory) return surf_out_of_memory(err);
    return whole ? SURF_OK : SURF_E_FORMAT;
}

static surf_status set_palette(const png_outline *png, surf_image *image, surf_error *err) {
    surf_palette *palette = &image->palette;
    palette->count = (uint32_t)(png->colors.size / 3);
    for (size_t i = 0; i < palette->count; i++) {
        memcpy(palette->rgba[i], png->colors.data + 3 * i, 3);
        palette->rgba[i][3] = i < png->transparency.size ? png->transparency.data[i] : 255;
    }
    const uint8_t *indices = image->pixels;
    for (size_t i = 0, area = surf_image_area(image); palette->count < 256 && i < area; i++)
        if (indices[i] >= palette->count)
            return surf_fail(err, SURF_E_FORMAT,
                             "the texel at %zu, %zu has index %d, but the palette has %u entries; "
                             "save the picture again with its whole palette",
                             i % image->width, i / image->width, indices[i], palette->count);
    return SURF_OK;
}

static surf_format format_of(const png_outline *png) {
    if (png->indexed) return SURF_INDEXED8;
    if (png->channels == 1 && !png->transparency.data)
        return png->bits == 16 ? SURF_GREY16 : SURF_GREY8;
    return png->bits == 16 ? SURF_RGBA16 : SURF_RGBA8;
}

surf_status png_decode(surf_bytes file, surf_image **out, surf_error *err) {
    *out = NULL;
    png_outline png;
    surf_image *image;
    SURF_TRY(png_read_outline(file, &png, err));
    SURF_TRY(surf_image_create(png.width, png.height, format_of(&png), &image, err));
    image->has_grab = png.has_grab;
    memcpy(image->grab, png.grab, sizeof image->grab);
    surf_status status = read_quickly(&png, image) ? SURF_OK : read_with_libpng(file, image, err);
    if (status == SURF_OK && png.indexed) status = set_palette(&png, image, err);
    if (status == SURF_OK)
        *out = image;
    else
        surf_image_destroy(image);
    return status;
}
