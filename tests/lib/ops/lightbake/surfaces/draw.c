#include "ops/lightbake/surfaces/draw.h"

#include "ops/lightbake/surfaces/curves.h"
#include "ops/lightbake/surfaces/picture.h"
#include "reference/surface.h"
#include "support/maps.h"

typedef struct scene {
    surf_face face;
    surf_palette palette;
    surf_shading_params params;
    surf_style styles[4];
    surf_lighting lighting;
    uint32_t mip;
} scene;

static uint8_t *random_bytes(uint32_t *state, size_t count) {
    uint8_t *bytes = SURF_NEW(test_arena(), uint8_t, count);
    for (size_t i = 0; i < count; i++) bytes[i] = (uint8_t)test_random(state);
    return bytes;
}

static uint32_t below(uint32_t *state, uint32_t bound) {
    return test_random(state) % bound;
}

static scene *random_scene(uint32_t seed, surf_surface_mode mode) {
    scene *s = SURF_NEW(test_arena(), scene, 1);
    surf_face *face = &s->face;
    surf_face_init(face, sizeof *face);
    surf_lighting_init(&s->lighting, sizeof s->lighting);
    surf_shading_params_init(&s->params, sizeof s->params);
    face->luxel_size = below(&seed, 2) ? 16 : 1U << below(&seed, 8);
    uint32_t long_axis = below(&seed, 2);
    size_t samples = 1;
    for (uint32_t axis = 0; axis < 2; axis++) {
        uint32_t luxels = below(&seed, (axis == long_axis ? 320 : 32) / face->luxel_size + 2);
        face->extents[axis] = luxels * face->luxel_size;
        face->mins[axis] = ((int32_t)below(&seed, 200) - 100) * (int32_t)face->luxel_size;
        face->texture_size[axis] = 8 + 8 * below(&seed, 6);
        samples *= luxels + 1;
    }
    for (int mip = 0; mip < 4; mip++) face->mips[mip] = random_bytes(&seed, 48 * 48 >> 2 * mip);
    face->sample_size = below(&seed, 2) ? 3 : 1;
    face->style_count = 1 + below(&seed, 4);
    face->samples = random_bytes(&seed, samples * face->style_count * face->sample_size);
    for (uint32_t i = 0; i < face->style_count; i++) {
        face->styles[i] = (uint16_t)i;
        int32_t scale = (int32_t)below(&seed, below(&seed, 12) ? 550 / face->style_count : 65536);
        s->styles[i] = (surf_style){i, scale, {1, 0.5F, 0.25F, 1}, NULL};
    }
    s->lighting.styles = s->styles;
    s->lighting.style_count = face->style_count;
    s->palette.count = 256;
    memcpy(s->palette.rgba, random_bytes(&seed, 1024), 1024);
    s->params.palette = &s->palette;
    s->params.mode = mode;
    return s;
}

static surf_image *draw(const scene *s, bool wide) {
    surf_shading *shading;
    surf_draft draft;
    surf_image *image;
    MUST(surf_shading_create(&s->params, &shading, &err));
    MUST(surf_draft_make(&s->face, s->mip, shading, &s->lighting, &draft, &err));
    MUST(surf_draft_draw(&(surf_context){.wide = wide && test_context(1, true)->wide}, &draft,
                         shading, &image, &err));
    surf_shading_destroy(shading);
    return test_keep(image);
}

static void expect_the_rules(const scene *s, uint32_t seed) {
    reference_surface rules = {&s->face, &s->params, .scroll = s->lighting.scroll, .mip = s->mip};
    for (size_t i = 0; i < s->face.style_count; i++)
        for (int c = 0; c < 3; c++) rules.factors[i][c] = s->styles[i].scale >> c;
    const surf_image *image = draw(s, seed & 1);
    cr_assert_eq(image->width, surf_mip_side(s->face.extents[0], s->mip));
    cr_assert_eq(image->height, surf_mip_side(s->face.extents[1], s->mip));
    size_t size = surf_format_size(image->format), wrong = 0;
    for (size_t at = 0; at < surf_image_area(image); at++) {
        uint8_t expected[4];
        reference_surface_texel(&rules, (int64_t)(at % image->width), (int64_t)(at / image->width),
                                expected);
        wrong += memcmp(expected, (const uint8_t *)image->pixels + at * size, size) != 0;
    }
    cr_expect_eq(wrong, 0, "seed %u: %zu texels differ", seed, wrong);
}

Test(surfaces, colour_follows_the_integer_rules) {
    for (uint32_t seed = 1; seed <= 160; seed++) {
        scene *s = random_scene(seed, SURF_SURFACE_RGBA);
        uint32_t state = ~seed;
        s->mip = below(&state, 4);
        s->lighting.scroll = (int32_t)below(&state, 100) - 50;
        s->params.fullbrights = below(&state, 2);
        s->face.hole = below(&state, 2) ? 255 : -1;
        if (below(&state, 3) == 0) s->face.palette = random_bytes(&state, 768);
        expect_the_rules(s, seed);
    }
}

Test(surfaces, indices_follow_the_integer_rules_with_any_number_of_rows) {
    static const uint32_t rows[] = {64, 64, 32, 34, 1, 256};
    uint32_t state = 9;
    const uint8_t *table = random_bytes(&state, (size_t)256 * 256);
    for (uint32_t seed = 1; seed <= 160; seed++) {
        scene *s = random_scene(seed, SURF_SURFACE_INDEXED);
        s->mip = below(&state, 4);
        s->lighting.scroll = 5;
        s->params.table = table;
        s->params.table_rows = rows[below(&state, SURF_COUNT(rows))];
        expect_the_rules(s, seed);
    }
}

static void count_calls(void *user, double rgb[3]) {
    (void)rgb;
    ++*(size_t *)user;
}

Test(surfaces, a_hook_that_does_nothing_changes_nothing) {
    for (uint32_t seed = 1; seed <= 20; seed++) {
        scene *s = random_scene(seed, SURF_SURFACE_RGBA);
        size_t calls = 0;
        s->params.store = count_calls;
        s->params.user = &calls;
        expect_the_rules(s, seed);
        cr_expect_eq(calls, (s->face.extents[0] / s->face.luxel_size + 1) *
                                (s->face.extents[1] / s->face.luxel_size + 1));
    }
}

/* A face of 16 by 16 texels of grey 100, lit from `left` to `right`. */
static scene *ramp_scene(uint8_t left, uint8_t right) {
    static const uint8_t texture[64];
    scene *s = random_scene(1, SURF_SURFACE_RGBA);
    surf_face_init(&s->face, sizeof s->face);
    s->face.extents[0] = s->face.extents[1] = 16;
    s->face.texture_size[0] = s->face.texture_size[1] = 8;
    s->face.mips[0] = texture;
    s->face.style_count = 1;
    s->face.samples = surf_arena_copy(test_arena(), (const uint8_t[]){left, right, left, right}, 4);
    s->lighting.style_count = 0;
    memset(s->palette.rgba[0], 100, 4);
    return s;
}

static int red_at(const scene *s, size_t x) {
    return ((const uint8_t *)draw(s, true)->pixels)[4 * x];
}

static int curved(scene *s, surf_curve store, surf_curve shade, size_t x) {
    surf_curves_attach(SURF_NEW(test_arena(), surf_curves, 1), store, shade, 2, &s->params);
    return red_at(s, x);
}

Test(surfaces, store_acts_before_the_blend_and_shade_after_it) {
    scene *s = ramp_scene(0, 255);
    double middle = 7.5 / 16, full = 255.0 / 128;
    cr_expect_eq(curved(s, SURF_CURVE_LINEAR, SURF_CURVE_LINEAR, 7), (int)(100 * middle * full));
    cr_expect_eq(curved(s, SURF_CURVE_CLAMP, SURF_CURVE_LINEAR, 7), (int)(100 * middle));
    cr_expect_eq(curved(s, SURF_CURVE_LINEAR, SURF_CURVE_CLAMP, 7), (int)(100 * middle * full));
    cr_expect_eq(curved(s, SURF_CURVE_LINEAR, SURF_CURVE_CLAMP, 15), 100);
    cr_expect_eq(curved(s, SURF_CURVE_GAMMA, SURF_CURVE_LINEAR, 7),
                 (int)(100 * middle * sqrt(full)));
    cr_expect_eq(curved(s, SURF_CURVE_LINEAR, SURF_CURVE_GAMMA, 7),
                 (int)(100 * sqrt(middle * full)));
    cr_expect_eq(curved(s, SURF_CURVE_LINEAR, SURF_CURVE_OVERBRIGHT, 7),
                 (int)(200 * middle * full));
}

Test(surfaces, faces_without_samples_take_ambient_unlit_or_fixed) {
    scene *s = ramp_scene(64, 64);
    cr_expect_eq(red_at(s, 0), 50);
    s->face.style_count = 0;
    s->params.unlit = 8192;
    cr_expect_eq(red_at(s, 0), 0, "a lightmap with no styles is black");
    s->face.samples = NULL;
    s->face.ambient = 192;
    cr_expect_eq(red_at(s, 0), 25);
    s->params.unlit = -1;
    cr_expect_eq(red_at(s, 0), 150);
    s->face.ambient = -1;
    cr_expect_eq(red_at(s, 0), 100);
    s = ramp_scene(0, 0);
    s->params.fixed = 65536;
    cr_expect_eq(red_at(s, 0), 200);
}

Test(surfaces, shared_exponent_samples_may_pass_255) {
    scene *s = ramp_scene(0, 0);
    uint8_t samples[16];
    for (size_t i = 0; i < 4; i++) test_set32(samples + 4 * i, 320U | 64U << 9 | 17U << 27);
    s->face.samples = samples;
    s->face.sample_size = 4;
    cr_expect_arr_eq(draw(s, true)->pixels, ((const uint8_t[]){250, 50, 0, 255}), 4);
}

Test(surfaces, a_decoupled_grid_may_lie_across_the_texture) {
    scene *s = ramp_scene(10, 250);
    const uint8_t *plain = draw(s, true)->pixels;
    s->face.grid[0] = s->face.grid[1] = 2;
    s->face.grid_axes[0][1] = s->face.grid_axes[1][0] = 1.0 / 16;
    const uint8_t *turned = draw(s, true)->pixels;
    for (size_t i = 0; i < 256; i++) cr_assert_eq(turned[4 * i], plain[4 * (i % 16 * 16 + i / 16)]);
}

Test(surfaces, a_generated_table_neither_fills_holes_nor_makes_them) {
    surf_image *texture = test_image(2, 1, SURF_RGBA8), *light = test_image(2, 1, SURF_GREY8), *lit;
    surf_palette palette = {
        4, {{0, 0, 0, 255}, {60, 60, 60, 255}, {200, 200, 200, 255}, {100, 100, 100, 255}}};
    memcpy(texture->pixels, palette.rgba[2], 4);
    memset(light->pixels, 64, 2);
    surf_shading_params params;
    surf_shading_params_init(&params, sizeof params);
    params.mode = SURF_SURFACE_INDEXED;
    params.palette = &palette;
    surf_shading *shading;
    MUST(surf_shading_create(&params, &shading, &err));
    MUST(surf_shade_picture(test_context(1, true), shading, texture, light, &lit, &err));
    uint8_t texels[8];
    surf_image_read8(test_keep(lit), 0, 0, 2, texels);
    cr_expect(texels[3] == 255 && texels[0] >= 60 && texels[0] <= 100);
    cr_expect_eq(texels[7], 0);
    surf_shading_destroy(shading);
}

Test(surfaces, bad_faces_and_shadings_are_refused) {
    scene *s = ramp_scene(0, 0);
    surf_shading *shading, *none;
    surf_draft draft;
    MUST(surf_shading_create(&s->params, &shading, &err));
    MUST_FAIL(surf_draft_make(&s->face, 1, shading, NULL, &draft, &err), "no mip 1");
    s->face.extents[0] = 1 << 20;
    MUST_FAIL(surf_draft_make(&s->face, 0, shading, NULL, &draft, &err), "16384");
    s->face.luxel_size = 12;
    MUST_FAIL(surf_draft_make(&s->face, 0, shading, NULL, &draft, &err), "power of two");
    s->params.mode = SURF_SURFACE_INDEXED;
    s->params.fixed = 1;
    MUST_FAIL(surf_shading_create(&s->params, &none, &err), "RGBA mode");
    surf_shading_destroy(shading);
}
