#include "ops/lightbake/surfaces/styles.h"

#include "ops/lightbake/surfaces/level_faces.h"
#include "support/maps.h"

static int32_t factor(const surf_style *given, uint32_t style, double time, int channel) {
    surf_lighting lighting = {sizeof lighting, 0, time, given, given != NULL};
    int32_t factors[3];
    MUST(surf_style_factors(&lighting, style, true, factors, &err));
    return factors[channel];
}

Test(light_styles, patterns_play_only_with_a_time) {
    cr_expect_eq(factor(NULL, 0, -1, 0), 256);
    cr_expect_eq(factor(NULL, 0, 0, 0), 264);
    cr_expect_eq(factor(NULL, 20, 3, 0), 256, "a style with no pattern");
    cr_expect_eq(factor(NULL, 63, 3, 0), 0);
    cr_expect_eq(factor(NULL, 9, 0.79, 0), 0);
    cr_expect_eq(factor(NULL, 9, 0.8, 0), 550);
    cr_expect_eq(factor(NULL, 9, 1.6, 0), 0);
}

Test(light_styles, a_sum_of_tenths_never_falls_short_of_its_letter) {
    double time = 0;
    for (int letter = 0; letter < 26; letter++) {
        cr_expect_eq(factor(NULL, 2, time, 0), 22 * letter);
        time += 0.1;
    }
}

Test(light_styles, a_scale_holds_still_and_a_colour_follows_the_pattern) {
    cr_expect_eq(factor(&(surf_style){9, 100, {1, 1, 1, 1}, NULL}, 9, 0.8, 0), 100);
    cr_expect_eq(factor(&(surf_style){9, -1, {1, 0.5F, 1, 1}, NULL}, 9, 0.8, 1), 275);
    cr_expect_eq(factor(&(surf_style){9, -1, {1, 1, 1, 1}, "ab"}, 9, 0.3, 0), 22);
}

Test(light_styles, colours_are_taken_as_the_decimals_that_were_written) {
    for (int32_t part = 0; part <= 1000; part++) {
        surf_style style = {
            0, 1000, {(float)(part / 1000.0), (float)(part % 256) / 255, 1, 1}, NULL};
        cr_assert_eq(factor(&style, 0, -1, 0), part);
        style.scale = 510;
        cr_assert_eq(factor(&style, 0, -1, 1), part % 256 * 2);
    }
}

Test(light_styles, a_switched_light_may_start_off) {
    test_map map = test_chapel();
    test_map_set_entities(&map,
                          "{}{classname light style 33 spawnflags 1 }{classname light style 34 }");
    const surf_style *styles;
    size_t count;
    MUST(surf_level_patterns(test_level(&map), test_arena(), &styles, &count, &err));
    cr_assert_eq(count, 2);
    cr_expect_eq(factor(&styles[0], 33, 0, 0), 0);
    cr_expect_eq(factor(&styles[0], 33, -1, 0), 256);
    cr_expect_eq(factor(&styles[1], 34, 0, 0), 264);
}

Test(light_styles, textures_change_five_times_a_second) {
    test_map map = test_chapel();
    const surf_level *level = test_level(&map);
    const surf_level_face *face = &level->faces[test_level_face(level, "+0embers")];
    static const double times[] = {-1, 0, 0.19, 0.2, 0.4, 0.6};
    for (size_t i = 0; i < SURF_COUNT(times); i++)
        cr_expect_eq(level->textures[surf_level_texture_at(level, face, times[i])].name[1],
                     "000101"[i]);
}
