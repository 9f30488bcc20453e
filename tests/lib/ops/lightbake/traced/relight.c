/* Shadows, seams and bounce on small levels. */
#include "base/hash.h"
#include "support/maps.h"
#include "support/stage.h"

#include <stdlib.h>

#define V(x, y, z) ((surf_vec3){x, y, z})
#define EVEN_LIGHT                                                                                 \
    "{'classname' 'light' 'origin' '0 0 9000' 'delay' '3' 'light' '200' '_anglescale' '0'}"

Test(relight, fences_shadow_where_they_are_solid_and_water_nowhere) {
    surf_level *level = stage_floor();
    stage_face(level, 0, STAGE_FENCE, 1, V(-256, -256, 32), V(256, 256, 32));
    stage_face(level, 0, STAGE_WATER, 1, V(-256, -256, 16), V(256, 256, 16));
    stage_face(level, 0, STAGE_SKY, -1, V(-999, -999, 9999), V(999, 999, 9999));
    static const char *const entities[] = {"{}" EVEN_LIGHT, "{'_sunlight' '200'}"};
    for (size_t i = 0; i < SURF_COUNT(entities); i++) {
        stage_entities(level, "%s", entities[i]);
        stage_light(level, NULL);
        for (int x = -224; x < 256; x += 64)
            cr_expect_eq(floor_light(level, x, 16), x & 64 ? 100 : 0, "at %d", x);
    }
}

Test(relight, lit_water_takes_light_from_both_sides_and_no_dirt) {
    surf_level *level = stage_create();
    for (int facing = -1; facing <= 1; facing += 2)
        stage_face(level, 0, STAGE_WATER, facing, V(-64, -64, 0), V(64, 64, 0));
    for (size_t i = 0; i < 2; i++) level->texinfos[level->faces[i].texinfo].special = false;
    stage_face(level, 0, STAGE_WALL, 1, V(-256, -256, -8), V(256, 256, -8));
    stage_face(level, 0, STAGE_SKY, -1, V(-999, -999, 9999), V(999, 999, 9999));
    static const char *const entities[] = {"{'_dirt' '1'}" EVEN_LIGHT,
                                           "{'_dirt' '1' '_sunlight' '200'}"};
    for (size_t i = 0; i < SURF_COUNT(entities); i++) {
        stage_entities(level, "%s", entities[i]);
        stage_light(level, NULL);
        for (uint32_t face = 0; face < 2; face++)
            cr_expect_eq(stage_luxel(level, face, 0, 0, 0, 0), 100);
    }
}

Test(relight, a_face_wholly_in_solid_still_gets_the_minimum_light) {
    surf_level *level = stage_floor();
    stage_solid(level, 0, V(-512, -512, -64), V(512, 512, 64));
    stage_entities(level, "{'light' '50'}" EVEN_LIGHT);
    stage_light(level, NULL);
    cr_expect_eq(floor_light(level, 0, 0), 25);
}

Test(relight, a_small_map_that_asks_for_days_of_work_is_refused) {
    surf_level *level = stage_create();
    for (int i = 0; i < 8; i++) stage_face(level, 0, STAGE_WALL, 1, V(0, 0, 0), V(4096, 4096, 0));
    stage_entities(level, "{}");
    surf_relight_params params = stage_params();
    surf_light *domes = SURF_NEW(test_arena(), surf_light, SURF_MAX_RECIPE_LIGHTS);
    for (size_t i = 0; i < SURF_MAX_RECIPE_LIGHTS; i++)
        domes[i] = (surf_light){.type = SURF_LIGHT_SKY, .intensity = 1};
    params.lights = domes;
    params.light_count = SURF_MAX_RECIPE_LIGHTS;
    surf_relit relit;
    MUST_FAIL(surf_relight(test_context(1, true), level, NULL, &params, &relit, &err), "2^37");
}

Test(relight, brush_entities_cast_shadows_only_as_they_ask) {
    static const struct {
        const char *keys;
        int world, self;
    } cases[] = {{"", 100, 100},
                 {"'_shadow' '1'", 0, 0},
                 {"'_shadowself' '1'", 100, 0},
                 {"'_shadowworldonly' '1'", 0, 100},
                 {"'_shadow' '1' '_minlight' '40'", 0, 20}};
    surf_level *level = stage_floor();
    stage_face(level, 1, STAGE_WALL, 1, V(-64, -64, 64), V(64, 64, 64));
    uint32_t lower = stage_face(level, 1, STAGE_WALL, 1, V(-16, -16, 32), V(16, 16, 32));
    level->models[1].origin = V(128, 0, 0);
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        stage_entities(level, "{} {'model' '*1' %s}" EVEN_LIGHT, cases[i].keys);
        stage_light(level, NULL);
        cr_expect_eq(floor_light(level, 176, 0), cases[i].world, "%s", cases[i].keys);
        cr_expect_eq(stage_luxel(level, lower, 0, 0, 0, 0), cases[i].self, "%s", cases[i].keys);
        cr_expect_eq(floor_light(level, 0, 0), 100);
    }
}

/* Pieces are the first faces. A wall and a ceiling give shadow and bounce. */
static surf_level *cut_floor(const float (*pieces)[4], size_t count,
                             const surf_relight_params *params) {
    surf_level *level = stage_create();
    for (size_t i = 0; i < count; i++)
        stage_face(level, 0, STAGE_WALL, 1, V(pieces[i][0], pieces[i][1], 0),
                   V(pieces[i][2], pieces[i][3], 0));
    stage_face(level, 0, STAGE_WALL, -1, V(-128, -128, 160), V(128, 128, 160));
    stage_face(level, 0, STAGE_WALL, 1, V(30, -20, 30), V(50, 9, 30));
    stage_entities(level, "{} {'classname' 'light' 'origin' '40 10 60' 'delay' '2' 'light' '90'}");
    stage_light(level, params);
    return level;
}

static int worst_difference(const surf_level *whole, const surf_level *cut, size_t pieces) {
    int worst = 0;
    for (uint32_t i = 0; i < pieces; i++) {
        const surf_level_face *face = &cut->faces[i];
        for (int t = face->mins[1]; t <= face->mins[1] + (int)face->extents[1]; t += 16)
            for (int s = face->mins[0]; s <= face->mins[0] + (int)face->extents[0]; s += 16) {
                int difference = abs(stage_luxel(cut, i, 0, s, t, 0) - floor_light(whole, s, t));
                if (abs(s) < 112 && abs(t) < 112) worst = SURF_MAX(worst, difference);
            }
    }
    return worst;
}

Test(relight, a_cut_floor_has_the_light_of_the_whole_with_or_without_t_junctions) {
    static const float whole[][4] = {{-128, -128, 128, 128}};
    static const float crossed[][4] = {
        {-128, -128, 21, 7}, {21, -128, 128, 7}, {-128, 7, 21, 128}, {21, 7, 128, 128}};
    static const float tees[][4] = {
        {-128, -128, 21, 128}, {21, -128, 128, 7}, {21, 7, 128, 11}, {21, 11, 128, 128}};
    for (uint32_t kind = 0; kind < 4; kind++) {
        surf_relight_params params = stage_params();
        params.supersample = kind == 1 || kind == 2 ? 4 : 1;
        params.soft = kind == 2 ? 2 : 0;
        params.bounces = kind == 3;
        const surf_level *expected = cut_floor(whole, 1, &params);
        cr_expect_leq(worst_difference(expected, cut_floor(crossed, 4, &params), 4), 1, "kind %u",
                      kind);
        cr_expect_leq(worst_difference(expected, cut_floor(tees, 4, &params), 4), 1, "kind %u",
                      kind);
    }
}

Test(relight, a_pillar_that_stands_or_hovers_leaves_no_dark_ring) {
    for (uint32_t kind = 0; kind < 8; kind++) {
        surf_level *level = stage_floor();
        stage_solid(level, kind & 1, V(-40, -32, kind & 2 ? 0.5F : 0), V(32, 37, 64));
        stage_entities(level, "{} {'model' '*1' '_shadow' '1'}" EVEN_LIGHT);
        surf_relight_params params = stage_params();
        params.supersample = kind & 4 ? 2 : 1;
        stage_light(level, &params);
        for (int i = 0; i < 81; i++)
            cr_expect_geq(floor_light(level, i % 9 * 16 - 64, i / 9 * 16 - 64), 99, "kind %u",
                          kind);
    }
}

Test(relight, a_sealed_room_with_thin_walls_stays_black) {
    surf_level *level = stage_create();
    stage_box(level, 0, STAGE_WALL, -1, V(-50, -50, 0), V(50, 50, 70));
    stage_box(level, 0, STAGE_WALL, 1, V(-51, -51, -1), V(51, 51, 71));
    uint32_t yard = stage_face(level, 0, STAGE_WALL, 1, V(51, -50, 0), V(200, 50, 0));
    stage_box(level, 0, STAGE_SKY, -1, V(-300, -300, -300), V(300, 300, 300));
    stage_entities(
        level, "{'_sunlight' '900' '_sun_mangle' '170 -40 0' '_sunlight2' '900' '_bounce' '2'}");
    surf_relight_params params = stage_params();
    params.supersample = 2;
    stage_light(level, &params);
    for (int i = 0; i < 6; i++) cr_expect_eq(level->faces[i].light.offset, -1, "face %d", i);
    cr_expect_eq(stage_luxel(level, yard, 0, 64, 0, 0), 255);
}

static surf_level *even_room(const char *world) {
    surf_level *level = stage_create();
    stage_box(level, 0, STAGE_WALL, -1, V(-256, -256, 0), V(256, 256, 512));
    stage_entities(
        level,
        "{%s} {'classname' 'light' 'origin' '0 0 256' 'delay' '3' 'light' '100' '_anglescale' '0'}",
        world);
    return level;
}

Test(relight, bounces_in_an_even_room_sum_toward_the_geometric_series) {
    /* From the middle of a wall all else is over 128 units away, so the first bounce is exact. */
    double ratio = SURF_PI / 2 * 127 / 255;
    int before = 50;
    for (int bounces = 1; bounces <= 3; bounces++) {
        surf_level *level = even_room("");
        surf_relight_params params = stage_params();
        params.bounces = bounces;
        params.samples = 16;
        stage_light(level, &params);
        int got = stage_luxel(level, 4, 0, 0, 0, 0);
        double term = 50 * surf_pow(ratio, bounces);
        cr_expect(got - before <= term + 1 && got - before >= term * (bounces == 1 ? 0.97 : 0.65),
                  "%d: %d", bounces, got);
        before = got;
    }
}

Test(relight, bounce_takes_its_colour_from_the_palette) {
    static const char *const worlds[] = {"'_bounce' '1'", "'_bounce' '1' '_bouncecolorscale' '0'"};
    surf_relight_params params = stage_params();
    params.samples = 8;
    for (int kind = 0; kind < 3; kind++) {
        surf_level *level = even_room(worlds[kind / 2]);
        surf_palette palette = {.count = 256};
        palette.rgba[1][kind] = 90;
        surf_relit relit;
        MUST(surf_relight(test_context(1, true), level, &palette, &params, &relit, &err));
        for (int channel = 0; channel < 3; channel++)
            cr_expect_leq(abs(stage_luxel(level, 4, 0, 0, 0, channel) -
                              (channel == kind || kind == 2 ? 89 : 50)),
                          1);
    }
}

Test(relight, dirt_darkens_corners_unless_a_light_or_the_recipe_says_not) {
    surf_level *level = even_room("'_dirt' '1'");
    stage_face(level, 0, STAGE_WALL, -1, V(193, -256, 0), V(193, 256, 512));
    stage_light(level, NULL);
    cr_expect_eq(stage_luxel(level, 4, 0, 0, 0, 0), 50);
    /* Half the rays meet the wall almost at once. */
    int beside_wall = stage_luxel(level, 4, 0, 192, 0, 0);
    cr_expect(beside_wall >= 25 && beside_wall <= 29, "%d", beside_wall);
    surf_relight_params params = stage_params();
    params.dirt = 0;
    stage_light(level, &params);
    cr_expect_eq(stage_luxel(level, 4, 0, 192, 0, 0), 50);
    stage_entities(level,
                   "{'_dirt' '1'} {'classname' 'light' 'origin' '0 0 9' 'delay' '4' '_dirt' '-1'}");
    stage_light(level, NULL);
    cr_expect_eq(stage_luxel(level, 4, 0, 192, 0, 0), 150);
}

Test(relight, faces_with_degenerate_axes_are_reported_and_left_unlit) {
    surf_level *level = even_room("'_bounce' '1'");
    memset(level->texinfos[1].axes, 0, sizeof level->texinfos[1].axes);
    memcpy(level->texinfos[2].axes[0], level->texinfos[2].axes[1], sizeof(float[4]));
    cr_expect_eq(stage_light(level, NULL).lit_faces, 4);
    cr_expect(level->faces[1].light.offset == -1 && level->faces[2].light.offset == -1);
    cr_expect(strstr(test_warnings(), "2 faces are left unlit, from face 1 on"));
}

Test(relight, a_face_too_large_to_light_is_refused) {
    surf_level *level = even_room("");
    level->texinfos[0].axes[0][1] = 100;
    surf_relight_params params = stage_params();
    surf_relit relit;
    MUST_FAIL(surf_relight(test_context(1, true), level, NULL, &params, &relit, &err), "limit");
}

static uint64_t chapel_digest(uint32_t threads, bool wide) {
    test_map map = test_chapel();
    surf_level *level = test_level(&map);
    surf_relight_params params = stage_params();
    params.bounces = 2;
    params.dirt = 1;
    params.samples = 8;
    surf_relit relit;
    MUST(surf_relight(test_context(threads, wide), level, NULL, &params, &relit, &err));
    cr_assert_gt(relit.lit_faces, 50);
    return surf_fnv(SURF_FNV_START, level->light.samples, 3 * level->light.count);
}

Test(relight, threads_and_kernels_never_change_a_byte) {
    uint64_t expected = chapel_digest(1, false);
    cr_expect_eq(chapel_digest(2, true), expected);
    cr_expect_eq(chapel_digest(8, true), expected);
}
