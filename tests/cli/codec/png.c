/* libpng is the independent side here: it writes what we read, and reads what we write. */
#include "codec/picture/png.h"
#include "codec/picture/picture.h"
#include "support/support.h"

#include <libdeflate.h>
#include <png.h>

enum { WIDTH = 37, HEIGHT = 19 };

static void on_write(png_structp writer, png_bytep bytes, size_t size) {
    surf_put(png_get_io_ptr(writer), bytes, size);
}

static surf_bytes keep(surf_buffer *file) {
    surf_bytes kept = {surf_arena_copy(test_arena(), file->data, file->size), file->size};
    surf_buffer_free(file);
    return kept;
}

typedef struct form {
    int type, bits, channels, filter, interlace;
    bool with_gamma;
} form;

/* `rows` holds a byte for each sample, or two big-endian ones. */
static surf_bytes written_by_libpng(form f, uint8_t *rows) {
    surf_buffer file = {0};
    png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(writer);
    png_set_write_fn(writer, &file, on_write, NULL);
    png_set_IHDR(writer, info, WIDTH, HEIGHT, f.bits, f.type, f.interlace, 0, 0);
    png_set_filter(writer, 0, f.filter);
    png_set_compression_buffer_size(writer, 100); /* many IDAT chunks */
    if (f.with_gamma) png_set_gAMA(writer, info, 0.25);
    png_bytep pointers[HEIGHT];
    for (size_t y = 0; y < HEIGHT; y++)
        pointers[y] = rows + y * WIDTH * (size_t)f.channels * (f.bits == 16 ? 2 : 1);
    png_set_rows(writer, info, pointers);
    png_write_png(writer, info, PNG_TRANSFORM_PACKING, NULL);
    png_destroy_write_struct(&writer, &info);
    return keep(&file);
}

static void expect_read_as_written(form f, uint32_t seed) {
    uint8_t rows[WIDTH * HEIGHT * 8];
    unsigned top = (1U << f.bits) - 1;
    for (size_t i = 0; i < sizeof rows; i++) rows[i] = (uint8_t)(test_random(&seed) & top);
    surf_image *image;
    MUST(png_decode(written_by_libpng(f, rows), &image, &err));
    cr_expect_eq(surf_image_is_deep(test_keep(image)), f.bits == 16);
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
        uint16_t got[4];
        surf_image_read16(image, i % WIDTH, i / WIDTH, 1, got);
        for (int c = 0; c < 4; c++) {
            size_t at = i * (size_t)f.channels + (size_t)(c == 3           ? f.channels - 1
                                                          : f.channels > 2 ? c
                                                                           : 0);
            unsigned sample = f.bits == 16 ? rows[2 * at] * 256U + rows[2 * at + 1] : rows[at];
            cr_assert_eq(got[c], c == 3 && f.channels % 2 ? 65535 : sample * (65535 / top),
                         "type %d, %d bits, filter %x", f.type, f.bits, f.filter);
        }
    }
}

Test(png_codec, every_kind_and_filter_reads_as_libpng_wrote_it_whatever_its_gamma) {
    static const int kinds[][3] = {{0, 1, 1},  {0, 2, 1}, {0, 4, 1},  {0, 8, 1},
                                   {0, 16, 1}, {4, 8, 2}, {4, 16, 2}, {2, 8, 3},
                                   {2, 16, 3}, {6, 8, 4}, {6, 16, 4}};
    for (uint32_t k = 0; k < SURF_COUNT(kinds); k++)
        for (int n = 0; n < 6; n++)
            expect_read_as_written((form){kinds[k][0], kinds[k][1], kinds[k][2],
                                          n < 5 ? PNG_FILTER_NONE << n : PNG_ALL_FILTERS, n == 5,
                                          n % 2},
                                   k);
}

static surf_bytes encoded(const surf_image *image, png_effort effort, uint32_t threads, bool wide) {
    surf_buffer file = {0};
    MUST(png_encode(test_context(threads, wide), image, effort, &file, &err));
    return keep(&file);
}

/* Slopes with noise on some rows, so that every filter wins somewhere. */
static surf_image *varied(surf_format format, uint32_t side) {
    surf_image *image = test_image(side, side, format);
    uint32_t seed = format;
    for (size_t y = 0; y < side; y++)
        for (size_t x = 0; x < image->row_size; x++)
            ((uint8_t *)surf_image_row(image, y))[x] =
                (uint8_t)(x * (y / 9) / 4 + y * (x / 40) + test_random(&seed) % (1U << y / 3 % 9));
    return image;
}

Test(png_codec, libpng_reads_what_we_write) {
    surf_image *image = varied(SURF_RGBA8, 301);
    surf_bytes file = encoded(image, PNG_FAST, 3, true);
    png_image reader = {.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_memory(&reader, file.data, file.size));
    surf_image *back = test_image(301, 301, SURF_RGBA8);
    cr_assert(png_image_finish_read(&reader, NULL, back->pixels, 0, NULL));
    cr_expect_arr_eq(back->pixels, image->pixels, image->row_size * 301);
    surf_bytes plain = encoded(image, PNG_FAST, 1, false);
    cr_expect(plain.size == file.size && memcmp(plain.data, file.data, file.size) == 0);
}

Test(png_codec, every_format_comes_back_at_either_effort) {
    for (surf_format format = SURF_GREY8; format <= SURF_RGBA16; format++) {
        surf_image *image = varied(format, 45), *back;
        for (int round = 0; round < 4; round++) {
            if (round == 2) surf_image_fill(image, (surf_color){0.2F, 0.41F, 0.9F, 1});
            MUST(png_decode(encoded(image, (png_effort)(round % 2), 1, true), &back, &err));
            cr_expect_eq(test_keep(back)->format, format);
            cr_expect_arr_eq(back->pixels, image->pixels, image->row_size * 45);
        }
    }
}

static surf_image *sprite(void) {
    surf_image *image = test_image(2, 1, SURF_INDEXED8);
    image->palette =
        (surf_palette){4, {{9, 9, 9, 255}, {0, 255, 255, 0}, {9, 9, 9, 255}, {1, 2, 3, 255}}};
    ((uint8_t *)image->pixels)[1] = 2;
    image->has_grab = true;
    image->grab[0] = -7;
    image->grab[1] = 40;
    return image;
}

Test(png_codec, palette_order_duplicates_short_transparency_and_offsets_survive) {
    surf_image *image = sprite(), *back;
    surf_bytes file = encoded(image, PNG_FAST, 1, true);
    cr_expect(memmem(file.data, file.size, "\0\0\0\2tRNS\xff\0", 10));
    cr_expect(!memmem(file.data, file.size, "tIME", 4) && !memmem(file.data, file.size, "tEXt", 4));
    MUST(png_decode(file, &back, &err));
    cr_expect_arr_eq(&test_keep(back)->palette, &image->palette, sizeof image->palette);
    cr_expect(back->has_grab && back->grab[0] == -7 && back->grab[1] == 40);
    cr_expect_arr_eq(back->pixels, image->pixels, 2);
}

Test(png_codec, damage_is_refused_and_bytes_after_the_end_are_not) {
    surf_image *image = sprite(), *back;
    surf_bytes file = encoded(image, PNG_FAST, 1, true);
    MUST(png_decode((surf_bytes){file.data, file.size + 1}, &back, &err));
    test_keep(back);
    ((uint8_t *)memmem(file.data, file.size, "tRNS", 4))[4] ^= 1;
    MUST_FAIL(png_decode(file, &back, &err), "tRNS chunk");
    ((uint8_t *)image->pixels)[0] = 4;
    MUST_FAIL(png_decode(encoded(image, PNG_FAST, 1, true), &back, &err), "has index 4");
    MUST_FAIL(
        picture_decode((surf_bytes){(const uint8_t *)"\xff\xd8\xff\xe0", 4}, "a.png", &back, &err),
        "JPEG");
}

Test(png_codec, a_small_file_cannot_claim_a_huge_picture) {
    surf_image *back;
    for (uint8_t high = 0x3f; high <= 0x40; high++) {
        surf_bytes file = encoded(sprite(), PNG_FAST, 1, true);
        uint8_t *header = (uint8_t *)memmem(file.data, file.size, "IHDR", 4);
        header[6] = header[10] = high;
        png_save_uint_32(header + 17, libdeflate_crc32(0, header, 17));
        MUST_FAIL(png_decode(file, &back, &err), high == 0x40 ? "16384" : "too little image data");
    }
}

/* libpng is the judge here, since our reader falls back on it in silence. */
Test(png_codec, a_large_picture_in_bands_has_one_set_of_bytes_and_libpng_reads_it) {
    surf_image *image = test_image(700, 520, SURF_RGBA8), *back = test_image(700, 520, SURF_RGBA8);
    uint8_t *bytes = image->pixels;
    uint32_t seed = 4;
    for (size_t i = 0; i < 4 * surf_image_area(image); i++) {
        size_t y = i / image->row_size;
        uint32_t noise = test_random(&seed);
        if (y < 100) bytes[i] = (uint8_t)noise;
        if (y >= 200) bytes[i] = (uint8_t)__builtin_ctz(noise | 1U << 30); /* very rare symbols */
        if (y >= 350 && noise % 200) bytes[i] = bytes[i - 28 * (y - 349) * (y % 7 + 1)];
    }
    surf_bytes one = encoded(image, PNG_FAST, 1, true), three = encoded(image, PNG_FAST, 3, false);
    cr_assert(one.size == three.size && !memcmp(one.data, three.data, one.size));
    png_image reader = {.version = PNG_IMAGE_VERSION};
    cr_assert(png_image_begin_read_from_memory(&reader, one.data, one.size));
    cr_assert(png_image_finish_read(&reader, NULL, back->pixels, 0, NULL), "%s", reader.message);
    cr_expect_eq(reader.warning_or_error, 0, "%s", reader.message);
    cr_expect_eq(surf_image_digest(back), surf_image_digest(image));
}
