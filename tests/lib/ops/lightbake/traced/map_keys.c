/* The keys of brushes, against their formulas. A luxel holds half the sum, rounded down. */
#include "support/stage.h"

#include <stdlib.h>

#define V(x, y, z) ((surf_vec3){x, y, z})
#define EXPECT_NEAR(got, expected)                                                                 \
    cr_expect_leq(fabs((double)(got) - (expected)), 1.0, "%d, not %.1f", got, (double)(expected))
/* From straight above, and the same at any distance. */
#define NOON(keys) "{'classname' 'light' 'origin' '0 0 900000' 'delay' '3' 'light' '200' " keys "}"

/* With ' for ". Each face of a stage has the texinfo of its own number. */
static void use_fields(surf_level *level, const char *fields) {
    char *text = surf_arena_copy(test_arena(), fields, strlen(fields));
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    MUST(surf_level_use_texinfo(level, text, strlen(text), &err));
}

static void weld(surf_level *level) {
    for (size_t i = 0; i < 4 * level->face_count; i++) {
        uint32_t *corner = (uint32_t *)&level->faces[i / 4].corners[i % 4], first = 0;
        while (surf_length(surf_sub(level->vertices[first], level->vertices[*corner])) > 0) first++;
        *corner = first;
    }
}

/* A floor, and at X = 0 a face as large that rises from it (1) or falls away (-1). */
static surf_level *fold(uint32_t model, int way) {
    surf_level *level = stage_create();
    stage_face(level, model, STAGE_WALL, 1, V(0, -128, 0), V(256, 128, 0));
    stage_face(level, model, STAGE_WALL, way, V(0, -128, way > 0 ? 0 : -256),
               V(0, 128, way > 0 ? 256 : 0));
    weld(level);
    return level;
}

Test(map_keys, a_blended_normal_runs_straight_from_the_fold_to_the_far_edge) {
    surf_level *level = fold(0, -1);
    use_fields(level, "{'0': {'phong_angle': 90}, '1': {'phong_angle': 91}}");
    stage_entities(level, "{}" NOON("'_anglescale' '1'"));
    cr_expect_eq(stage_light(level, NULL).smooth_faces, 2);
    for (int x = 0; x <= 256; x += 32)
        EXPECT_NEAR(floor_light(level, x, 48), 100 * (sqrt(0.5) + (1 - sqrt(0.5)) * x / 256));
    /* The side is edge-on to the lamp, and flat it would be black. */
    EXPECT_NEAR(stage_luxel(level, 1, 0, 0, -128, 0), 100 * sqrt(0.5) / 2);
}

Test(map_keys, faces_are_smooth_by_angle_side_group_and_entity) {
    static const struct {
        int model, way;
        const char *entities, *first, *second;
        bool smooth;
    } cases[] = {
        {0, -1, "{}", "'phong_angle': 89", "'phong_angle': 120", false},
        {0, -1, "{}", "'phong_angle': 120", "", false},
        {0, 1, "{}", "'phong_angle': 91", "'phong_angle': 91", true},
        {0, 1, "{}", "'phong_angle': 91, 'phong_angle_concave': 9", "'phong_angle': 91", false},
        {0, -1, "{}", "'phong_angle': 91, 'phong_angle_concave': 9", "'phong_angle': 91", true},
        {0, -1, "{}", "'phong_angle': 91, 'phong_group': 1", "'phong_angle': 91", false},
        {0, -1, "{'_phong' '0'}", "'phong_angle': 91", "'phong_angle': 91", false},
        {0, -1, "{'_phong_angle' '91'}", "'phong_angle': 9", "", true},
        {1, -1, "{} {'model' '*1' '_phong_angle' '91'}", "", "", true},
        {1, -1, "{} {'model' '*1' '_phong' '1'}", "'phong_angle': 91", "'phong_angle': 91", false},
    };
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        surf_level *level = fold((uint32_t)cases[i].model, cases[i].way);
        use_fields(level, surf_arena_printf(test_arena(), "{'0': {%s}, '1': {%s}}", cases[i].first,
                                            cases[i].second));
        stage_entities(level, "%s" NOON("'_anglescale' '1'"), cases[i].entities);
        stage_light(level, NULL);
        int got = floor_light(level, 32, 0);
        cr_expect_leq(abs(got - (cases[i].smooth ? 74 : 100)), 1, "case %zu: %d", i, got);
    }
}

Test(map_keys, bounced_light_has_no_step_at_a_smooth_fold) {
    int steps[2];
    for (int smooth = 0; smooth < 2; smooth++) {
        surf_level *level = fold(0, -1);
        stage_face(level, 0, STAGE_WALL, -1, V(0, -999, 200), V(999, 999, 200));
        use_fields(level, "{'0': {'phong_angle': 91}, '1': {'phong_angle': 91}}");
        stage_entities(level,
                       "{'_phong' '%d' '_bounce' '1'} {'classname' 'light' 'origin' '128 0 150' "
                       "'delay' '3' '_anglescale' '0' 'mangle' '0 90 0' 'angle' '179'}",
                       smooth);
        stage_light(level, NULL);
        steps[smooth] = floor_light(level, 0, 0) - stage_luxel(level, 1, 0, 0, 0, 0);
    }
    cr_expect(steps[0] > 30 && abs(steps[1]) <= 5, "%d and %d", steps[0], steps[1]);
}

/* A floor under a sky, and over half of it a slab of model 1, whose faces are 2 and 3. */
static surf_level *slab(void) {
    surf_level *level = stage_floor();
    stage_face(level, 0, STAGE_SKY, -1, V(-999, -999, 999999), V(999, 999, 999999));
    stage_face(level, 1, STAGE_WALL, 1, V(8, -300, 72), V(300, 300, 72));
    stage_face(level, 1, STAGE_WALL, -1, V(8, -300, 64), V(300, 300, 64));
    return level;
}

static const char *const lamp_and_sun[] = {"{}" NOON(""), "{'_sunlight' '200'}"};

Test(map_keys, glass_tints_once_by_its_texel_and_its_alpha) {
    surf_palette palette = {.count = 256, .rgba = {{0}, {255, 102, 0, 255}}};
    for (size_t i = 0; i < 4; i++) {
        surf_level *level = slab();
        if (i / 2) use_fields(level, "{'2': {'light_alpha': 0.5}, '3': {'light_alpha': 0.5}}");
        stage_entities(level, "%s {'model' '*1' '_shadow' '1' 'alpha' '%s'}", lamp_and_sun[i % 2],
                       i / 2 ? "0.9" : ".5");
        surf_relight_params params = stage_params();
        MUST(surf_relight(test_context(1, true), level, &palette, &params, &(surf_relit){0}, &err));
        for (int channel = 0; channel < 3; channel++) {
            EXPECT_NEAR(stage_luxel(level, 0, 0, 64, 0, channel),
                        50 + 50 * palette.rgba[1][channel] / 255.0);
            EXPECT_NEAR(stage_luxel(level, 0, 0, -64, 0, channel), 100);
        }
        cr_expect_gt(stage_luxel(level, 3, 0, 64, 0, 0), 90, "glass is lit from behind");
    }
}

Test(map_keys, a_switchable_shadow_moves_steady_light_to_its_own_style) {
    for (size_t i = 0; i < 2; i++) {
        surf_level *level = slab();
        stage_entities(
            level,
            "%s" NOON("'targetname' 'a' 'style' '5' 'light' '80'") "{'model' '*1' "
                                                                   "'_switchableshadow' '1'}",
            lamp_and_sun[i]);
        stage_light(level, NULL);
        cr_expect_str_eq(surf_entity_value(level->models[1].entity, "switchshadstyle"), "33");
        for (int x = -64; x <= 64; x += 128) {
            EXPECT_NEAR(floor_light(level, x, 0), x < 0 ? 100 : 0);
            EXPECT_NEAR(stage_luxel(level, 0, 33, x, 0, 0), x < 0 ? 0 : 100);
            EXPECT_NEAR(stage_luxel(level, 0, 32, x, 0, 0), 40);
        }
    }
}

Test(map_keys, fields_turn_off_shadows_and_light_and_turn_on_the_back) {
    surf_level *level = slab();
    stage_entities(level, "{'light' '20'} {'model' '*1' '_shadow' '1'}" NOON(""));
    use_fields(level, "{'2': {'no_shadow': true, 'light_ignore': true},"
                      " '3': {'no_shadow': true, 'light_twosided': true}}");
    stage_light(level, NULL);
    EXPECT_NEAR(floor_light(level, 64, 0), 100);
    EXPECT_NEAR(stage_luxel(level, 2, 0, 64, 0, 0), 10);
    EXPECT_NEAR(stage_luxel(level, 3, 0, 64, 0, 0), 100);
}

Test(map_keys, a_minimum_is_the_entity_s_or_the_field_s_only_above_the_world_s) {
    static const struct {
        const char *entity, *fields, *override;
        int red, blue;
    } cases[] = {
        {"", "", NULL, 20, 0},
        {"'_minlight' '100'", "'minlight': 60", NULL, 50, 0},
        {"", "'minlight': 60, 'minlight_color': [0, 0, 255]", NULL, 0, 30},
        {"'_minlight' '30' '_minlight_color' '0 0 1'", "", NULL, 20, 0},
        {"'_minlight' '100'", "'no_minlight': true", NULL, 0, 0},
        {"", "'minlight': 40, 'minlight_color': [255, 0, 0]", "10", 5, 0},
    };
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        surf_level *level = slab();
        use_fields(level, surf_arena_printf(test_arena(), "{'2': {%s}}", cases[i].fields));
        stage_entities(level, "{'_minlight' '40' '_minlight_color' '1 0 0'} {'model' '*1' %s}",
                       cases[i].entity);
        surf_relight_params params = stage_params();
        params.worldspawn = &(surf_entity_pair){"_minlight", cases[i].override};
        params.worldspawn_count = cases[i].override != NULL;
        stage_light(level, &params);
        cr_expect_eq(stage_luxel(level, 2, 0, 64, 0, 0), cases[i].red, "case %zu", i);
        cr_expect_eq(stage_luxel(level, 2, 0, 64, 0, 2), cases[i].blue, "case %zu", i);
    }
}

Test(map_keys, a_style_bounces_as_steady_light_does_when_asked) {
    surf_relight_params params = stage_params();
    params.samples = 8;
    params.bounces = 2;
    for (int styled = 0; styled < 2; styled++) {
        surf_level *level = stage_create();
        stage_box(level, 0, STAGE_WALL, -1, V(-128, -128, 0), V(128, 128, 256));
#define LAMP "'classname' 'light' 'origin' '0 0 99' 'light' '200'"
        stage_entities(level, "{'_bouncestyled' '%d'} {" LAMP "} {" LAMP " 'style' '3'}", styled);
        stage_light(level, &params);
        for (int x = -96; x <= 96; x += 48) {
            int steady = stage_luxel(level, 4, 0, x, 0, 0), own = stage_luxel(level, 4, 3, x, 0, 0);
            cr_expect(styled ? own == steady : own < steady - 5, "%d and %d", steady, own);
        }
    }
}

Test(map_keys, directions_point_to_the_lamp_and_change_no_luxel) {
    surf_level *levels[2];
    for (int lux = 0; lux < 2; lux++) {
        levels[lux] = slab();
        stage_entities(levels[lux],
                       "{'_sunlight2' '%d'} {'classname' 'light' 'origin' '-96 0 129' 'style' '1'}",
                       9000);
        surf_relight_params params = stage_params();
        params.lux = lux;
        stage_light(levels[lux], &params);
    }
    cr_assert_eq(levels[0]->light.count, levels[1]->light.count);
    cr_expect_arr_eq(levels[0]->light.samples, levels[1]->light.samples,
                     3 * levels[0]->light.count);
    cr_expect_null(levels[0]->directions);
    /* Read as light: 128 * (1 + v), with green against t. */
    levels[1]->light.samples = levels[1]->directions;
    static const double toward[2][3] = {{-0.6, 0, 0.8}, {0, 0.6, 0.8}};
    for (int axis = 0; axis < 3; axis++) {
        EXPECT_NEAR(stage_luxel(levels[1], 0, 1, 0, 0, axis), 128 * (1 + toward[0][axis]));
        EXPECT_NEAR(stage_luxel(levels[1], 0, 1, -96, 96, axis), 128 * (1 + toward[1][axis]));
    }
}

static surf_level *lit_by(const char *light) {
    surf_level *level = slab();
    stage_entities(level, "{} {'classname' 'light' 'origin' '0 0 129' %s}", light);
    stage_light(level, NULL);
    return level;
}

Test(map_keys, a_light_s_keys_have_other_spellings) {
    static const char *const alike[][2] = {
        {"'light' '255 102 0 200'", "'light' '200' '_color' '1 0.4 0'"},
        {"'light' '0 1 0'", "'light' '300' '_color' '0 255 0'"},
        {"'light' '1 0 0 200' '_color' '0 0 1'", "'light' '200' '_color' '0 0 1'"},
        {"'delay' 'Inverse2'", "'delay' '2.9'"},
        {"'target' 'A'} {'targetname' 'a'", "'mangle' '0 -90 0'"},
        {"'_sun' '1' 'origin' '1 0 5000'", "'_sun' '1' 'mangle' '180 -89.98854 0'"},
    };
    for (size_t i = 0; i < SURF_COUNT(alike); i++) {
        const surf_level *a = lit_by(alike[i][0]), *b = lit_by(alike[i][1]);
        cr_assert(a->light.count > 0 && a->light.count == b->light.count, "%s", alike[i][0]);
        cr_expect_arr_eq(a->light.samples, b->light.samples, 3 * a->light.count, "%s", alike[i][0]);
    }
    cr_expect_str_empty(test_warnings());
    cr_expect_eq(lit_by("'_nostaticlight' '1'")->light.count, 0);
    cr_expect_eq(lit_by("'delay' '15'")->light.count, 0);
    cr_expect(strstr(test_warnings(), "`delay` on 1 entity is 15"));
}

Test(map_keys, the_texinfo_file_is_read_whole_or_not_at_all) {
    surf_level *level = stage_floor();
    static const char *const damaged[] = {"",
                                          "[]",
                                          "{\"0\": {\"minlight\": }}",
                                          "{\"a\": {}}",
                                          "{} x",
                                          "{\"0\": {\"no_dirt\": 3}}",
                                          "{\"0\": {\"minlight_color\": [1]}}"};
    for (size_t i = 0; i < SURF_COUNT(damaged); i++)
        MUST_FAIL(surf_level_use_texinfo(level, damaged[i], strlen(damaged[i]), &err),
                  "is missing");
    const char *foreign = "{\"0\": {\"minlight\": 9}, \"1\": {}}";
    MUST_FAIL(surf_level_use_texinfo(level, foreign, strlen(foreign), &err), "another map's");
    cr_expect_null(level->face_keys);
    use_fields(level, "\xef\xbb\xbf{\r\n'0': {'new': [{'a': 'b\\'}'}, null], 'maxlight': 1e2, "
                      "'minlight': 60}}\r\n");
    stage_entities(level, "{}");
    stage_light(level, NULL);
    cr_expect_eq(floor_light(level, 0, 0), 30);
    cr_expect(strstr(test_warnings(), "`_maxlight` in the .texinfo.json is not supported"));
}

Test(map_keys, a_texinfo_file_that_is_cut_anywhere_is_refused) {
    surf_level *level = slab();
    surf_bytes file = test_read(test_source("tests/fuzz/seeds/texinfo/keys.texinfo.json"));
    for (size_t size = 0; size < file.size; size++)
        cr_assert_eq(surf_level_use_texinfo(level, file.data, size, NULL), SURF_E_FORMAT);
    MUST(surf_level_use_texinfo(level, file.data, file.size, &err));
}
