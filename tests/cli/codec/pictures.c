#include "codec/picture/picture.h"
#include "image/compare.h"
#include "support/support.h"

#include <math.h>

#define BYTES(text) ((surf_bytes){(const uint8_t *)(text), sizeof(text) - 1})

static surf_image *decoded(surf_bytes file) {
    surf_image *image;
    MUST(picture_decode_any(file, NULL, &image, &err));
    cr_expect_eq(picture_texels(file), surf_image_area(image));
    return test_keep(image);
}

static surf_bytes encoded(const surf_image *image, const char *name, surf_role role) {
    surf_buffer file = {0};
    picture_encoding encoding = {.params.role = role};
    MUST(picture_codec_for(name)->encode(test_context(1, true), image, &encoding, &file, &err));
    surf_bytes kept = {surf_arena_copy(test_arena(), file.data, file.size), file.size};
    surf_buffer_free(&file);
    return kept;
}

/* A TGA's last bytes are a footer that it can do without. */
static void expect_cuts_refused(surf_bytes file, size_t spare) {
    for (size_t size = 0; size < file.size - spare; size += 1 + size / 50) {
        surf_image *image;
        surf_error err;
        surf_bytes cut = {surf_arena_copy(test_arena(), file.data, size), size};
        cr_assert_eq(picture_decode_any(cut, NULL, &image, &err), SURF_E_FORMAT, "%zu", size);
    }
}

Test(pictures, tga_in_its_odd_forms) {
    /* 2 x 2, run-length coded across rows, from the bottom right, with alpha that is all 0. */
    surf_image *image = decoded(BYTES("\0\0\12\0\0\0\0\0\0\0\0\0\2\0\2\0\40\20"
                                      "\202\1\2\3\0\0\4\5\6\0"));
    cr_expect(!memcmp(image->pixels, "\6\5\4\377\3\2\1\377\3\2\1\377\3\2\1\377", 16));
    image = decoded(BYTES("\0\0\2\0\0\0\0\0\0\0\0\0\2\0\1\0\40\0\1\2\3\0\4\5\6\7"));
    cr_expect(!memcmp(image->pixels, "\3\2\1\0\6\5\4\7", 8), "alpha that is not declared");
    image = decoded(BYTES("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\20\0\1\174"));
    cr_expect(!memcmp(image->pixels, "\377\0\10\377", 4), "five bits a channel");
    MUST_FAIL(
        picture_decode(BYTES("\0\1\1\0\0\1\0\30\0\0\0\0\1\0\1\0\10\0\1\2\3\1"), NULL, &image, &err),
        "has index 1");
    MUST_FAIL(picture_decode(BYTES("\0\0\12\0\0\0\0\0\0\0\0\0\1\100\1\0\30\0"), NULL, &image, &err),
              "16384");
}

Test(pictures, tga_keeps_every_format_of_8_bits) {
    static const surf_format formats[] = {SURF_INDEXED8, SURF_GREY8, SURF_RGBA8};
    uint32_t seed = 1;
    for (size_t i = 0; i < SURF_COUNT(formats); i++) {
        surf_image *image = test_image(7, 5, formats[i]);
        image->palette.count = 256;
        for (size_t n = 0; n < 1024; n++)
            image->palette.rgba[n / 4][n % 4] = n % 4 == 3 ? 255 : (uint8_t)test_random(&seed);
        for (size_t n = 0; n < 5 * image->row_size; n++)
            ((uint8_t *)image->pixels)[n] = (uint8_t)test_random(&seed);
        surf_bytes file = encoded(image, "a.tga", SURF_ROLE_COLOR);
        cr_expect_eq(decoded(file)->format, formats[i]);
        cr_expect_eq(surf_image_digest(decoded(file)), surf_image_digest(image));
        expect_cuts_refused(file, 26);
    }
}

Test(pictures, hdr_flat_turned_and_with_old_runs) {
    const float *rgba = decoded(BYTES("#?RGBE\r\nEXPOSURE=2\r\n\r\n+Y 2 +X 3\r\n"
                                      "\200\100\0\201\1\1\1\2\300\0\0\204\1\1\1\2"))
                            ->pixels;
    cr_expect(rgba[0] == 12 && rgba[8] == 12 && rgba[20] == 1 && rgba[21] == 0.5F && rgba[23] == 1);
    surf_image *image;
    MUST_FAIL(picture_decode_any(BYTES("#?RADIANCE\n\n-Y 99999999999999999999 +X 1\n"), NULL,
                                 &image, &err),
              "16384");
    MUST_FAIL(picture_decode(BYTES("#?RADIANCE\n\n-Y 1 +X 1\n\200\0\0\200"), NULL, &image, &err),
              "surftool convert");
}

Test(pictures, exr_keeps_floats_exactly_and_hdr_to_half_a_step) {
    uint32_t seed = 2;
    for (uint32_t width = 3; width < 400; width *= 7) {
        surf_image *light = test_image(width, 3, SURF_RGBA32F);
        float *rgba = light->pixels;
        for (size_t i = 0; i < 4 * surf_image_area(light); i++) {
            float scale = ldexpf(1, (int)(i / 40 % 30) - 10);
            rgba[i] = i % 4 == 3 ? 1 : i % 4 ? scale * test_random_unit(&seed) : scale * 0.999F;
        }
        surf_bytes exr = encoded(light, "a.exr", SURF_ROLE_LIGHT);
        surf_bytes hdr = encoded(light, "a.hdr", SURF_ROLE_LIGHT);
        cr_expect_eq(surf_image_digest(decoded(exr)), surf_image_digest(light));
        const surf_image *rough = decoded(hdr);
        for (size_t i = 0; i < 4 * surf_image_area(light); i++)
            cr_assert_float_eq(((float *)rough->pixels)[i], rgba[i], rgba[i / 4 * 4] / 250);
        expect_cuts_refused(exr, 0);
        expect_cuts_refused(hdr, 0);
    }
}

Test(pictures, an_exr_chunk_too_short_for_its_compression_is_damage) {
    enum { B44 = 6 };
    static const char attribute[] = "compression\0compression\0\1\0\0";
    surf_image *image = test_image(9, 5, SURF_RGBA32F);
    surf_bytes exr = encoded(image, "a.exr", SURF_ROLE_LIGHT);
    uint8_t *bytes = surf_arena_copy(test_arena(), exr.data, exr.size);
    uint8_t *found = memmem(bytes, exr.size, attribute, sizeof attribute);
    cr_assert(found);
    found[sizeof attribute] = B44;
    MUST_FAIL(picture_decode((surf_bytes){bytes, exr.size}, NULL, &image, &err), "damaged");
}

Test(pictures, translucent_colour_comes_back_from_exr_straight) {
    surf_image *image = test_image(1, 1, SURF_RGBA8), *back;
    memcpy(image->pixels, "\274\100\377\63", 4);
    const surf_image *light = decoded(encoded(image, "a.exr", SURF_ROLE_COLOR));
    cr_expect_float_eq(((float *)light->pixels)[0], 0.5029, 1e-4);
    MUST(surf_image_recode(light, SURF_ROLE_COLOR, SURF_RGBA8, &back, &err));
    cr_expect(!memcmp(test_keep(back)->pixels, image->pixels, 4));
}

/* The two were saved from one picture, by encoders that share nothing. */
Test(pictures, jpeg_and_webp_agree_and_no_cut_passes) {
    surf_bytes jpeg = test_read(test_source("fixtures/blocks_small.jpg"));
    surf_bytes webp = test_read(test_source("fixtures/blocks_small.webp"));
    surf_difference d;
    surf_image *image;
    MUST(surf_compare(decoded(jpeg), decoded(webp), NULL, &d, NULL, &err));
    cr_expect(d.texels == 960 && d.mean < 5, "%g", d.mean);
    expect_cuts_refused(jpeg, 0);
    expect_cuts_refused(webp, 0);
    MUST_FAIL(picture_decode(webp, "a.png", &image, &err), "WebP file, not a PNG");

    uint8_t *blurred = surf_arena_copy(test_arena(), jpeg.data, jpeg.size);
    while (memcmp(blurred + jpeg.size - 2, "\xff\xda", 2) != 0) jpeg.size--;
    blurred[jpeg.size - 1] = 0xd9;
    MUST_FAIL(picture_decode((surf_bytes){blurred, jpeg.size}, NULL, &image, &err), "scans");
}
