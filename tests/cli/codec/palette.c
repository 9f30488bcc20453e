#include "codec/palette.h"
#include "support/support.h"

static const surf_palette six = {6,
                                 {{0, 0, 0, 255},
                                  {255, 0, 16, 255},
                                  {255, 0, 16, 255},
                                  {1, 2, 3, 255},
                                  {0, 0, 0, 255},
                                  {9, 200, 9, 255}}};

static surf_status decode_text(const char *name, const char *text, surf_palette *out,
                               surf_error *err) {
    return palette_decode(test_context(1, true), (surf_bytes){(const uint8_t *)text, strlen(text)},
                          name, out, err);
}

Test(palette_codec, strips_swatches_and_grids_give_one_list_with_its_duplicates) {
    static const uint32_t layouts[][3] = {{6, 1, 1}, {6, 8, 8}, {3, 32, 32}, {1, 5, 3}, {2, 1, 7}};
    for (size_t i = 0; i < SURF_COUNT(layouts); i++) {
        uint32_t across = layouts[i][0], width = layouts[i][1], height = layouts[i][2];
        surf_image *image = test_image(across * width, 6 / across * height, SURF_RGBA8);
        for (size_t at = 0; at < surf_image_area(image); at++)
            memcpy((uint8_t *)image->pixels + 4 * at,
                   six.rgba[at / image->width / height * across + at % image->width / width], 4);
        test_write_png("p.png", image);
        surf_palette got;
        MUST(palette_decode(test_context(1, true), test_read("p.png"), "p.png", &got, &err));
        cr_expect_arr_eq(&got, &six, sizeof six, "layout %zu", i);
    }
    cr_expect_str_empty(test_warnings());
}

Test(palette_codec, text_forms_as_people_save_them_agree) {
    static const char *const forms[][2] = {
        {"a.hex", "000000\nff0010\nff0010\n010203\n000000\n09c809\n"},
        {"A.HEX", "\xef\xbb\xbf; mine\r\n#000000 "
                  "\r\nFF0010\r\n\r\n\tff0010ff\r\n0x010203\r\n000000\r\n09C809"},
        {"a.gpl", "GIMP Palette\r\nName: a\r\nColumns: 3\r\n#\r\n  0   0   0\tblack\r\n255 0 16\r\n"
                  "255\t0\t16 7 up\r\n1 2 3\r\n0 0 0\r\n9 200 9"}};
    for (size_t i = 0; i < SURF_COUNT(forms); i++) {
        surf_palette got;
        MUST(decode_text(forms[i][0], forms[i][1], &got, &err));
        cr_expect_arr_eq(&got, &six, sizeof six, "%s", forms[i][0]);
    }
}

Test(palette_codec, a_bad_line_is_named_and_never_skipped) {
    surf_palette got;
    surf_error where;
    cr_expect(decode_text("a.hex", "000000\n#12345\n", &got, &where) && where.line == 2);
    cr_expect(decode_text("a.gpl", "GIMP Palette\n1 2 3\n1 2 256\n", &got, &where) &&
              where.line == 3);
    MUST_FAIL(decode_text("a.hex", "\n", &got, &err), "no colours");
    MUST_FAIL(decode_text("a.lmp", "short", &got, &err), "768");
}

Test(palette_codec, a_gpl_file_may_have_alpha) {
    surf_palette got;
    MUST(decode_text("a.gpl", "GIMP Palette\nChannels: RGBA\n1 2 3 4 mist\n", &got, &err));
    cr_expect_eq(got.rgba[0][3], 4);
}
