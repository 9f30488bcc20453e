/* Light entities over a bare floor, against their formulas. Samples lie 1 unit above it, and a
 * luxel holds half the sum, rounded down. */
#include "support/stage.h"

#include <stdlib.h>

#define V(x, y, z) ((surf_vec3){x, y, z})
#define EXPECT_NEAR(got, expected)                                                                 \
    cr_expect_leq(fabs((double)(got) - (expected)), 1.0, "%d, not %.1f", got, (double)(expected))

/* One light 129 units up, so 128 above the samples. */
static surf_level *lit_floor(const char *world, const char *light) {
    surf_level *level = stage_floor();
    stage_entities(level, "{%s} {'classname' 'light' 'origin' '0 0 129' %s}", world, light);
    stage_light(level, NULL);
    return level;
}

Test(map_lamps, each_falloff_follows_its_formula) {
    /* At x = 96 the distance is 160 and the cosine 0.8, which the default angle scale makes 0.9. */
    static const struct {
        const char *keys;
        double value;
    } cases[] = {{"", 300 - 160},
                 {"'wait' '1.5'", 300 - 240},
                 {"'wait' '' 'delay' ''", 300 - 160},
                 {"'_falloff' '640'", 300 * 0.75},
                 {"'delay' '1'", 300 * 0.8},
                 {"'delay' '2'", 300 * 0.64},
                 {"'delay' '3' 'light' '200'", 200},
                 {"'delay' '4' 'light' '90'", 90 / 0.9},
                 {"'delay' '5'", 300 / (2.25 * 2.25)},
                 {"'_anglescale' '1'", 140 * 0.8 / 0.9}};
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        int got = floor_light(lit_floor("", cases[i].keys), 96, 0);
        cr_expect_leq(fabs(got - cases[i].value * 0.9 / 2), 1.0, "%s: %d", cases[i].keys, got);
    }
}

Test(map_lamps, worldspawn_scales_distance_range_and_gamma) {
    EXPECT_NEAR(floor_light(lit_floor("'_dist' '2'", ""), 0, 0), (300 - 256) / 2.0);
    EXPECT_NEAR(floor_light(lit_floor("'_range' '1'", ""), 0, 0), 300 - 128);
    EXPECT_NEAR(floor_light(lit_floor("'_gamma' '2'", ""), 0, 0), 255 * sqrt(86 / 255.0));
}

Test(map_lamps, colour_is_a_fraction_or_bytes_and_keeps_its_hue_when_too_bright) {
    static const char *const keys[] = {"'_color' '1 0.4 0' 'light' '2000'",
                                       "'color' '255 102 0' 'light' '2000'"};
    for (size_t i = 0; i < SURF_COUNT(keys); i++) {
        const surf_level *level = lit_floor("", keys[i]);
        cr_expect_eq(floor_light(level, 0, 0), 255);
        EXPECT_NEAR(stage_luxel(level, 0, 0, 0, 0, 1), 102);
        cr_expect_eq(stage_luxel(level, 0, 0, 0, 0, 2), 0);
    }
}

Test(map_lamps, a_spotlight_is_aimed_by_mangle_or_target_and_fades_between_its_cones) {
    cr_expect_gt(floor_light(lit_floor("", "'angle' '60'"), 96, 0), 0);
    const surf_level *hard = lit_floor("", "'mangle' '0 -90 0' 'angle' '60'");
    cr_expect(floor_light(hard, 64, 0) > 0 && floor_light(hard, 80, 0) == 0);
    const surf_level *soft = lit_floor("", "'mangle' '0 -90 0' 'angle' '120' '_softangle' '1'");
    EXPECT_NEAR(floor_light(soft, 96, 0), 63 * (0.8 - 0.5) / 0.5);
    const surf_level *aimed =
        lit_floor("", "'mangle' '0 -90 0' 'target' 'a'} {'targetname' 'a' 'origin' '96 0 0'");
    cr_expect(floor_light(aimed, 96, 0) > 0 && floor_light(aimed, 0, 0) == 0);
}

Test(map_lamps, minimum_light_comes_after_lights_that_add_and_before_those_that_darken) {
    const surf_level *level = lit_floor("'light' '60'", "");
    cr_expect_eq(floor_light(level, 256, 256), 30);
    EXPECT_NEAR(floor_light(level, 0, 0), 86);
    EXPECT_NEAR(floor_light(lit_floor("'light' '60' '_addmin' '1'", ""), 0, 0), 116);
    EXPECT_NEAR(floor_light(lit_floor("'_minlight' '100'", "'light' '-168'"), 0, 0), 30);
}

Test(map_lamps, suns_shine_only_through_sky) {
    surf_level *level = stage_floor();
    stage_face(level, 0, STAGE_SKY, -1, V(0, -999, 200), V(999, 999, 200));
    stage_face(level, 0, STAGE_WALL, -1, V(-999, -999, 300), V(999, 999, 300));
    stage_entities(level, "{'_sunlight' '200' '_sunlight_mangle' '180 -45 0'}");
    stage_light(level, NULL);
    EXPECT_NEAR(floor_light(level, -192, 0), 100 * (0.5 + 0.5 * sqrt(0.5)));
    cr_expect_eq(floor_light(level, -208, 0), 0);
    stage_entities(level, "{'_sunlight' '200' '_sunlight_penumbra' '20' '_anglescale' '0'}");
    stage_light(level, NULL);
    cr_expect_leq(abs(floor_light(level, 0, 0) - 50), 4);
    cr_expect(floor_light(level, 32, 0) < 95 && floor_light(level, 96, 0) >= 99);
}

Test(map_lamps, a_dome_is_the_mean_of_its_suns) {
    surf_level *level = stage_floor();
    stage_box(level, 0, STAGE_SKY, -1, V(-999, -999, -9), V(999, 999, 999));
    stage_entities(level, "{'_sunlight2' '300' '_anglescale' '1'}");
    stage_light(level, NULL);
    double sum = 1;
    for (int ring = 0; ring < 4; ring++) sum += 16 * surf_sin(surf_radians(9 + 18 * ring));
    EXPECT_NEAR(floor_light(level, 0, 0), 150 * sum / 65);
}

Test(map_lamps, a_soft_light_keeps_its_power_and_has_a_penumbra) {
    int edges[2], middles[2];
    for (int soft = 0; soft < 2; soft++) {
        surf_level *level = stage_floor();
        stage_face(level, 0, STAGE_WALL, 1, V(-256, -256, 64), V(-4, 256, 64));
        stage_entities(level,
                       "{} {'classname' 'light' 'origin' '0 0 257' 'delay' '1' '_deviance' '%d'}",
                       64 * soft);
        stage_light(level, NULL);
        edges[soft] = floor_light(level, -16, 0);
        middles[soft] = floor_light(level, 128, 0);
    }
    cr_expect(edges[0] == 0 && edges[1] > 5 && edges[1] < 40, "%d", edges[1]);
    cr_expect_leq(abs(middles[0] - middles[1]), 3);
}

Test(map_lamps, a_surface_light_is_copied_over_its_texture_and_does_not_shine_where_it_stands) {
    surf_level *level = stage_floor();
    memcpy(level->textures[STAGE_FENCE].name, "Lamp", 5);
    stage_face(level, 0, STAGE_FENCE, -1, V(0, 0, 67), V(256, 128, 67));
    stage_entities(
        level, "{} {'classname' 'light' 'origin' '-128 -128 9' '_surface' 'lamp' 'light' '124'}");
    stage_light(level, NULL);
    EXPECT_NEAR(floor_light(level, 64, 64), 30);
    EXPECT_NEAR(floor_light(level, 192, 64), 30);
    cr_expect_eq(floor_light(level, -128, -128), 0);
    cr_expect_str_empty(test_warnings());
}

Test(map_lamps, a_surface_light_whose_texture_no_face_has_is_warned_of) {
    lit_floor("'light' '20'", "'_surface' 'lamp'");
    cr_expect(strstr(test_warnings(), "`_surface` gives no light on 1 entity, from entity 1"));
}

Test(map_lamps, switched_lights_are_numbered_by_name_in_order) {
    surf_level *level = stage_floor();
    stage_entities(level, "{} {'classname' 'light' 'origin' '0 0 9' 'targetname' 'new'}"
                          "{'classname' 'light' 'origin' '0 0 9' 'targetname' 'old' 'style' '32'}"
                          "{'classname' 'light' 'origin' '0 0 9' 'targetname' 'new'}");
    cr_expect(stage_light(level, NULL).restyled);
    for (int i = 1; i <= 3; i++)
        cr_expect_str_eq(surf_entity_value(&level->entities.items[i], "style"),
                         i == 2 ? "33" : "32");
    cr_expect(floor_light(level, 0, 0) == 0 && stage_luxel(level, 0, 32, 0, 0, 0) == 255);
    cr_expect_not(stage_light(level, NULL).restyled);
}

Test(map_lamps, five_styles_keep_the_four_brightest_and_of_equals_the_lower) {
    surf_level *level = stage_floor();
#define LIGHT(style, power)                                                                        \
    "{'classname' 'light' 'origin' '0 0 64' 'style' '" #style "' 'light' '" #power "'}"
    stage_entities(level,
                   "{}" LIGHT(7, 200) LIGHT(5, 200) LIGHT(1, 250) LIGHT(9, 400) LIGHT(0, 300));
    stage_light(level, NULL);
    cr_assert_eq(level->faces[0].light.style_count, 4);
    cr_expect_arr_eq(level->faces[0].light.styles, ((uint16_t[]){9, 0, 1, 5}), 8);
    cr_expect(strstr(test_warnings(), "1 face has more than four light styles"));
}

Test(map_lamps, a_recipe_adds_lights_and_overrides_worldspawn) {
    surf_level *level = stage_floor();
    stage_entities(level, "{'light' '100'} {'classname' 'light' 'origin' '0 0 129'}");
    surf_light light = {0};
    surf_options_init(surf_map_light_options, &light);
    light.position[0] = light.position[2] = 129;
    surf_relight_params params = stage_params();
    params.map_lights = false;
    params.lights = &light;
    params.worldspawn = &(surf_entity_pair){"_minlight", "20"};
    params.light_count = params.worldspawn_count = 1;
    stage_light(level, &params);
    EXPECT_NEAR(floor_light(level, 128, 0), 86);
    cr_expect_eq(floor_light(level, -128, 0), 10);
    light.type = SURF_LIGHT_AREA;
    stage_light(level, &params);
    EXPECT_NEAR(floor_light(level, 224, 0), 63 * 0.8);
}

Test(map_lamps, each_key_that_is_not_used_gets_one_warning_with_a_count) {
    lit_floor("'_credits' 'x' '_maxlight' '9' '_phong' '1'",
              "'_tb_group' '1' '_project_fov' '9' 'wait' 'long'} "
              "{'classname' 'light' '_project_fov' '9'");
    cr_expect_str_eq(test_warnings(),
                     "the key `_maxlight` on 1 entity is not supported, and is ignored\n"
                     "the key `_phong` on 1 entity needs the .texinfo.json that qbsp writes beside "
                     "the map, and is ignored without it\n"
                     "the key `_project_fov` on 2 entities is not supported, and is ignored\n"
                     "the key `wait` on 1 entity holds no number, so its default is used\n");
}

Test(map_lamps, values_out_of_range_are_refused_by_entity) {
    surf_level *level = stage_floor();
    surf_relight_params params = stage_params();
    surf_relit relit;
    stage_entities(level, "{} {} {'classname' 'light' 'style' '999'}");
    MUST_FAIL(surf_relight(test_context(1, true), level, NULL, &params, &relit, &err), "entity 2");
    stage_entities(level, "{'_bounce' '1e9'}");
    MUST_FAIL(surf_relight(test_context(1, true), level, NULL, &params, &relit, &err), "limit");
}
