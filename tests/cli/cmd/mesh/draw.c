#include "support/support.h"

#define SQUARE "mode: strip, positions: [[0, 0], [4, 0], [0, 4], [4, 4]]"

/* The draw begins at line 5, column 7. */
static void write_recipe(const char *keys, const char *draw) {
    surf_image *sheet = test_image(4, 2, SURF_RGBA16);
    surf_image_fill(sheet, (surf_color){0.25F, 0.5F, 0.75F, 1});
    test_write_png("sheet.png", sheet);
    test_write_text("r.yaml", "version: 1\nmesh:\n  %s\n  draws:\n    - {%s}\n  output: o.png\n",
                    keys, draw);
}

static const surf_image *baked(const char *keys, const char *draw) {
    write_recipe(keys, draw);
    test_shell_ok("surftool mesh r.yaml");
    return test_read_png("o.png");
}

static void expect_pixel(const surf_image *image, uint32_t x, uint32_t y, uint32_t rgba) {
    uint8_t got[4];
    surf_image_read8(image, x, y, 1, got);
    uint32_t packed = __builtin_bswap32(surf_le32(got));
    cr_expect_eq(packed, rgba, "(%u, %u) is %08x", x, y, packed);
}

Test(mesh_draw, the_background_is_clear_and_a_paint_may_be_a_bare_colour) {
    const surf_image *image = baked("size: 6", SQUARE ", paint: '#ff800040'");
    expect_pixel(image, 1, 1, 0xff800040);
    expect_pixel(image, 5, 5, 0);
}

Test(mesh_draw, a_sprite_with_no_source_is_the_whole_image) {
    const surf_image *image =
        baked("size: 6", "paint: {image: sheet.png}, sprites: [{at: [1, 3]}]");
    expect_pixel(image, 4, 4, 0x4080bfff);
    expect_pixel(image, 5, 4, 0);
    expect_pixel(image, 4, 5, 0);
}

Test(mesh_draw, an_input_gives_its_size_and_depth) {
    const surf_image *image = baked("input: sheet.png", "positions: [[0, 0], [2, 0], [0, 2]]");
    cr_assert(image->width == 4 && image->height == 2 && image->format == SURF_RGBA16);
    expect_pixel(image, 0, 0, 0xffffffff);
    expect_pixel(image, 3, 1, 0x4080bfff);
}

Test(mesh_draw, an_empty_list_of_indices_draws_nothing) {
    expect_pixel(baked("size: 4", SQUARE ", indices: []"), 1, 1, 0);
}

Test(mesh_draw, mistakes_are_refused_with_their_place_and_cure) {
    static const char *const cases[][3] = {
        {"size: 4", "indices: [0, 1, 4], " SQUARE, "r.yaml:5:24: error: indices[2] is 4"},
        {"size: 4", SQUARE ", uvs: []", "uvs has 0 items for 4 positions"},
        {"size: 4", "paint: '#ffffff'", "positions or sprites"},
        {"size: 4", SQUARE ", sprites: []", "a draw of its own"},
        {"size: 4", SQUARE ", paint: {color: '#ffffff', image: sheet.png}", "one of color, image"},
        {"size: 4", SQUARE ", paint: {filter: nearest}", "filter needs an image"},
        {"size: 4",
         SQUARE ", paint: {radial: {center: [0, 0], radius: 1, stops: [0], colors: ['#000000', "
                "'#ffffff']}}",
         "1 stops for 2 colors"},
        {"size: 4", "sprites: [{at: [0, 0]}]", "needs a source"},
        {"size: 4", "paint: {image: sheet.png}, sprites: [{source: [0, 0, 4, 4]}]", "4 x 2 sheet"},
        {"size: 4", "paint: {image: sheet.png, wrap: repeat}, sprites: []", "cannot wrap"},
        {"size: 4", "sprites: [{at: [0, 0], transform: [1, 0, 0, 1, 0, 0]}]", "not both"},
        {"input: sheet.png\n  size: 9", SQUARE, "is not scaled"},
        {"input: sheet.png\n  background: '#000000'", SQUARE, "the input is the background"},
    };
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        write_recipe(cases[i][0], cases[i][1]);
        test_shell_refuses(cases[i][2], "surftool mesh r.yaml");
    }
    cr_expect_not(test_exists("o.png"));
}
