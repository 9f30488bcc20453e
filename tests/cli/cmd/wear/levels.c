#include "support/support.h"

#define PLAN "surftool wear --output '{map: map.png, preview: look.png}' --plan "

Test(levels_command, a_theme_is_written_whole_or_not_at_all) {
    test_shell_ok("mkdir recipes fixtures && cp \"$SOURCE\"/recipes/wear-theme.yaml recipes && "
                  "cp \"$SOURCE\"/fixtures/levels_*.png fixtures && "
                  "surftool wear recipes/wear-theme.yaml -o good");
    cr_expect_str_eq(test_shell_ok("ls good | grep -c '^T_painted_.*_worn_D.png$'").out, "4\n");
    test_write_png("fixtures/levels_floor.png", test_image(4, 4, SURF_RGBA8));
    test_shell_refuses("not a level picture",
                       "surftool wear recipes/wear-theme.yaml -o bad --keep-going");
    cr_expect_not(test_exists("bad/T_painted_wall_worn_D.png"));
}

Test(levels_command, a_palette_gives_a_picture_its_indices_back) {
    surf_image *wall = test_read_png(test_source("fixtures/levels_wall.png")), *colors = NULL;
    surf_image *strip = test_image(8, 1, SURF_RGBA8);
    memcpy(strip->pixels, wall->palette.rgba, 32);
    MUST(surf_image_convert(wall, SURF_RGBA8, &colors, &err));
    test_write_png("indexed.png", wall);
    test_write_png("colors.png", test_keep(colors));
    test_write_png("strip.png", strip);
    test_shell_ok("surftool wear indexed.png --material levels && "
                  "surftool wear colors.png --material levels --palette strip.png");
    cr_expect_eq(surf_image_index_digest(test_read_png("colors_worn.png")),
                 surf_image_index_digest(test_read_png("indexed_worn.png")));
}

Test(plan_command, the_preview_lays_each_squares_picture) {
    surf_image *tile = test_image(2, 2, SURF_GREY8);
    memset(tile->pixels, 200, 4);
    test_write_png("new.png", tile);
    memset(tile->pixels, 100, 4);
    test_write_png("old.png", tile);
    test_shell_ok(PLAN "'{rows: [ab., bba], rooms: {a: 1, b: 0}, states: [\"...\", w.n]}' --input "
                       "new.png --worn old.png");
    cr_expect_arr_eq(test_read_png("map.png")->pixels, ((uint8_t[]){255, 0, 0, 255, 0, 0}), 6);
    static const uint8_t reds[6] = {100, 200, 20, 100, 200, 200};
    for (uint32_t i = 0; i < 6; i++) {
        uint8_t rgba[4];
        surf_image_read8(test_read_png("look.png"), i % 3 * 2 + 1, i / 3 * 2, 1, rgba);
        cr_expect_eq(rgba[0], reds[i], "square %u", i);
    }
}

Test(plan_command, a_plan_that_does_not_add_up_is_refused) {
    static const char *const cases[][2] = {
        {"pad it", "'{rows: [aa, a], rooms: {a: 1}}'"},
        {"room `b`", "'{rows: [ab], rooms: {a: 1}}'"},
        {"no room", "'{rows: [a a], rooms: {a: 1}}'"},
        {"`hall`", "'{rows: [a], rooms: {a: 1, hall: 1}}'"},
        {"`states` has 2 rows", "'{rows: [a], rooms: {a: 1}, states: [w, w]}'"},
        {"one of `n`", "'{rows: [a], rooms: {a: 1}, states: [x]}'"},
        {"`amount`", "'{rows: [a], rooms: {a: 1}}' --amount 1"},
    };
    for (size_t i = 0; i < SURF_COUNT(cases); i++)
        test_shell_refuses(cases[i][0], PLAN "%s", cases[i][1]);
}
