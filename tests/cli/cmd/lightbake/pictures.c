#include "base/maths.h"
#include "support/support.h"

#define BAKE "surftool lightbake t.png "

/* A texture of two columns, and light of two samples by two that rises to the right. */
static void write_inputs(void) {
    surf_image *texture = test_image(2, 2, SURF_INDEXED8), *light = test_image(2, 2, SURF_GREY8);
    texture->palette = (surf_palette){3, {{100, 100, 100, 255}, {200, 40, 0, 255}, {0, 0, 0, 255}}};
    memcpy(texture->pixels, "\0\1\0\1", 4);
    memcpy(light->pixels, "\0\x80\0\x80", 4);
    test_write_png("t.png", texture);
    test_write_png("l.png", light);
    test_write_png("wide.png", test_image(3, 2, SURF_GREY8));
}

TestSuite(lightbake_pictures, .init = write_inputs);

static int red_at(const char *path, uint32_t x) {
    uint8_t rgba[4];
    surf_image_read8(test_read_png(path), x, 0, 1, rgba);
    return rgba[0];
}

Test(lightbake_pictures, styles_add_up_over_a_tiling_texture) {
    test_shell_ok(BAKE "--lightmaps '{0: l.png, 3: l.png}' --styles '{3: 128}'");
    cr_expect_eq(test_read_png("t_surface.png")->width, 16);
    for (uint32_t x = 0; x < 16; x++)
        cr_expect_eq(red_at("t_surface.png", x),
                     (int)SURF_MIN(255, (x % 2 ? 200 : 100) * 1.5 * (x + 0.5) / 16));
}

Test(lightbake_pictures, size_stretches_the_light_and_offset_moves_the_texture) {
    test_shell_ok(BAKE "--lightmaps '{0: l.png}' --size [10,3] --offset [-1,0] -o s.png");
    cr_expect_eq(test_read_png("s.png")->height, 3);
    cr_expect_float_eq(red_at("s.png", 9), 100 * 0.95, 1.01);
    cr_expect_float_eq(red_at("s.png", 4), 200 * 0.45, 1.01);
}

Test(lightbake_pictures, a_mip_is_the_entry_nearest_to_the_mean) {
    test_write_text("p.hex", "646464\nc82800\n964632\n");
    test_shell_ok(BAKE "--palette p.hex --unlit 32768 --mip 1 -o s.png");
    cr_expect_eq(red_at("s.png", 0), 0x96);
}

Test(lightbake_pictures, a_table_may_be_a_picture) {
    surf_image *table = test_image(3, 2, SURF_GREY8);
    memcpy(table->pixels, "\1\0\2\2\2\2", 6);
    test_write_png("table.png", table);
    test_shell_ok(BAKE "--mode indexed --table table.png --unlit 200 -o bright.png;" BAKE
                       "--mode indexed --table table.png --unlit 100 -o dark.png");
    cr_expect_arr_eq(test_read_png("bright.png")->pixels, "\1\0\1\0", 4);
    cr_expect_arr_eq(test_read_png("dark.png")->pixels, "\2\2\2\2", 4);
}

Test(lightbake_pictures, mistakes_are_refused_with_the_cure) {
    test_shell_refuses("`lightmaps`", BAKE);
    test_shell_refuses("one size", BAKE "--lightmaps '{0: l.png, 1: wide.png}'");
    test_shell_refuses("style 4", BAKE "--lightmaps '{0: l.png}' --styles '{4: 99}'");
    test_shell_refuses("power of two", BAKE "--lightmaps '{0: l.png}' --luxel-size 3");
    test_shell_refuses("`palette`", "surftool lightbake l.png --unlit 1");
}
