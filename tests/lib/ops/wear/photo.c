#include "ops/wear/photo/site.h"
#include "support/wear.h"

static surf_wear_params photo(surf_wear_material material, float meters) {
    surf_wear_params params = wear_params(material);
    params.look = SURF_WEAR_PHOTO;
    params.meters = meters;
    return params;
}

static surf_pbr_set blank_set(uint32_t width, uint32_t height, float metallic) {
    surf_pbr_set set = {
        {flat_picture(width, height, SURF_RGBA8, 0.55F), test_image(width, height, SURF_RGBA8)}};
    surf_image_fill((surf_image *)set.maps[SURF_PBR_NORMAL], (surf_color){0.5F, 0.5F, 1, 1});
    set.maps[SURF_PBR_ROUGHNESS] = flat_picture(width, height, SURF_GREY16, 0.4F);
    set.maps[SURF_PBR_METALLIC] = flat_picture(width, height, SURF_GREY8, metallic);
    return set;
}

static double mean_change(const surf_image *a, const surf_image *b) {
    double sum = 0;
    for (size_t at = 0; at < surf_image_area(a); at++)
        for (int c = 0; c < 3; c++) sum += abs(sample_at(a, at, c) - sample_at(b, at, c)) / 3.0;
    return sum / 65535 / (double)surf_image_area(a);
}

/* The mean of a mask over a range of columns. */
static double cover_between(const surf_image *mask, size_t left, size_t right) {
    double sum = 0;
    for (size_t at = 0; at < surf_image_area(mask); at++)
        if (at % mask->width >= left && at % mask->width < right) sum += byte_at(mask, at);
    return sum / 255 / (double)((right - left) * mask->height);
}

static surf_image *left_half_white(uint32_t side) {
    surf_image *image = test_image(side, side, SURF_GREY8);
    for (size_t y = 0; y < side; y++) memset(surf_image_row(image, y), 255, side / 2);
    return image;
}

Test(wear_photo, every_material_starts_as_its_input_grows_and_is_its_own) {
    surf_pbr_set set = blank_set(48, 40, 0);
    uint64_t digests[SURF_WEAR_AUTO];
    for (surf_wear_material material = 0; material < SURF_WEAR_AUTO; material++) {
        surf_wear_params params = photo(material, 0.2F);
        worn none = wear_all((wear_case){set, 0, .params = &params});
        for (int map = 0; map <= SURF_PBR_METALLIC; map++)
            EACH_TEXEL(none.out[map], same_texel(none.out[map], set.maps[map], at));
        cr_expect_eq(cover_of(none.out[SURF_WEAR_MASK]), 0);
        worn some = wear_all((wear_case){set, 0.35F, .params = &params}),
             much = wear_all((wear_case){set, 0.9F, .params = &params});
        cr_expect_gt(mean_change(much.out[0], set.maps[0]), mean_change(some.out[0], set.maps[0]),
                     "material %d", material);
        cr_expect_gt(cover_of(much.out[SURF_WEAR_MASK]), cover_of(some.out[SURF_WEAR_MASK]));
        digests[material] = surf_image_digest(much.out[0]);
        for (size_t other = 0; other < material; other++)
            cr_expect_neq(digests[other], digests[material]);
    }
}

Test(wear_photo, threads_and_vector_widths_change_nothing) {
    surf_pbr_set set = blank_set(67, 70, 0);
    uint32_t state = 1;
    for (size_t at = 0; at < (size_t)67 * 70; at += 3)
        ((uint8_t *)set.maps[SURF_PBR_METALLIC]->pixels)[at] =
            at % 67 > 30 ? (uint8_t)test_random(&state) : 0;
    for (surf_wear_material material = 0; material <= SURF_WEAR_AUTO; material++) {
        surf_wear_params params = photo(material, material % 2 ? 0.05F : 0.4F);
        params.moss = params.dust = 1;
        params.common.variants = 2;
        worn a = wear_all((wear_case){set, 0.8F, .params = &params, 1, test_context(1, false)});
        worn b = wear_all((wear_case){set, 0.8F, .params = &params, 1, test_context(3, true)});
        for (int i = 0; i < WEAR_OUTPUTS; i++)
            cr_expect(!a.out[i] || surf_image_digest(a.out[i]) == surf_image_digest(b.out[i]),
                      "material %d, output %d", material, i);
    }
}

Test(wear_photo, variants_differ_inside_and_share_their_borders) {
    enum { SIDE = 64 };
    surf_pbr_set set = blank_set(SIDE, SIDE, 0);
    for (surf_wear_material material = 0; material < SURF_WEAR_AUTO; material++) {
        surf_wear_params params = photo(material, 0.3F);
        params.common.variants = 2;
        worn a = wear_all((wear_case){set, 0.9F, .params = &params, 0}),
             b = wear_all((wear_case){set, 0.9F, .params = &params, 1});
        for (int map = 0; map <= SURF_PBR_METALLIC; map++)
            EACH_TEXEL(a.out[map], (at % SIDE % (SIDE - 1) && at / SIDE % (SIDE - 1)) ||
                                       same_texel(a.out[map], b.out[map], at));
        cr_expect_gt(mean_change(a.out[0], b.out[0]), 0.002, "material %d", material);
    }
}

Test(wear_photo, the_join_between_copies_is_no_rougher_than_the_inside) {
    enum { WIDTH = 75, HEIGHT = 53 };
    double steps[2][2] = {{0}}; /* across and down; inside and at the join */
    for (uint32_t seed = 0; seed < 6; seed++) {
        surf_wear_params params = photo(seed % 2 ? SURF_WEAR_PAINTED_METAL : SURF_WEAR_WOOD, 0.08F);
        params.common.seed = seed;
        const surf_image *out =
            wear_picture(flat_picture(WIDTH, HEIGHT, SURF_RGBA8, 0.6F), &params, 0.9F).out[0];
        for (size_t at = 0; at < (size_t)WIDTH * HEIGHT; at++) {
            size_t x = at % WIDTH, y = at / WIDTH;
            int own = sample_at(out, at, 1);
            steps[0][x == 0] += abs(own - sample_at(out, x ? at - 1 : at + WIDTH - 1, 1));
            steps[1][y == 0] += abs(own - sample_at(out, (y ? y - 1 : HEIGHT - 1) * WIDTH + x, 1));
        }
    }
    cr_expect_lt(steps[0][1], 1.4 * steps[0][0] / (WIDTH - 1));
    cr_expect_lt(steps[1][1], 1.4 * steps[1][0] / (HEIGHT - 1));
}

Test(wear_photo, protected_texels_keep_every_map) {
    surf_pbr_set set = blank_set(64, 64, 1);
    surf_wear_params params = photo(SURF_WEAR_METAL, 0.2F);
    params.common.protect = left_half_white(64);
    worn w = wear_all((wear_case){set, 1, .params = &params});
    EACH_TEXEL(w.out[0], (byte_at(w.out[SURF_WEAR_MASK], at) > 0) == (at % 64 >= 32));
    for (int map = 0; map <= SURF_PBR_METALLIC; map++)
        EACH_TEXEL(w.out[map], at % 64 >= 32 || same_texel(w.out[map], set.maps[map], at));
}

Test(wear_photo, a_made_normal_map_holds_the_slopes_of_the_made_height_map) {
    enum { SIDE = 64 };
    surf_wear_params params = photo(SURF_WEAR_PAINTED_METAL, SIDE * 0.001F); /* texels of 1 mm */
    surf_weathering *w;
    surf_image *out[2];
    MUST(surf_weathering_create(test_context(1, true),
                                &(surf_pbr_set){{flat_picture(SIDE, SIDE, SURF_RGBA8, 0.5F)}},
                                &params, &w, &err));
    MUST(surf_weathering_render(w, 0.8F, 0, (uint32_t[]){SURF_PBR_NORMAL, SURF_PBR_HEIGHT}, 2, out,
                                &err));
    surf_weathering_destroy(w);
    const surf_image *normal = test_keep(out[0]), *height = test_keep(out[1]);
    double steepest = 0;
    for (size_t at = SIDE; at < (size_t)SIDE * (SIDE - 1); at++) {
        double down =
            (sample_at(height, at + SIDE, 0) - sample_at(height, at - SIDE, 0)) / 65535.0 * 8 / 2;
        double y = sample_at(normal, at, 1) / 32767.5 - 1,
               z = sample_at(normal, at, 2) / 32767.5 - 1;
        cr_assert_float_eq(y / z, down, 0.02);
        steepest = SURF_MAX(steepest, down);
    }
    cr_expect_gt(steepest, 0.1);
}

Test(wear_photo, auto_rusts_only_the_texels_that_are_metal) {
    surf_pbr_set set = blank_set(96, 96, 0);
    set.maps[SURF_PBR_METALLIC] = left_half_white(96);
    surf_wear_params params = photo(SURF_WEAR_AUTO, 0.5F);
    params.common.surface = SURF_WEAR_FLOOR; /* where rust does not run */
    const surf_image *out = wear_all((wear_case){set, 1, .params = &params}).out[0];
    size_t rusty[2] = {0};
    for (size_t at = 0; at < surf_image_area(out); at++)
        rusty[at % 96 >= 48] += sample_at(out, at, 0) > 1.9 * sample_at(out, at, 2);
    cr_expect_gt(rusty[0], 500);
    cr_expect_lt(rusty[1], rusty[0] / 50);
}

Test(wear_photo, a_grunge_map_of_any_size_steers_its_own_effect) {
    const surf_image *picture = flat_picture(96, 96, SURF_RGBA8, 0.6F);
    surf_wear_params params = photo(SURF_WEAR_PAINTED_METAL, 0.5F);
    worn plain = wear_picture(picture, &params, 0.6F);
    params.grunge.chips = left_half_white(30);
    worn steered = wear_picture(picture, &params, 0.6F);
    const surf_image *chips = steered.out[SURF_WEAR_CHIPS_MASK];
    cr_expect_gt(cover_between(chips, 4, 44), 0.2 + 5 * cover_between(chips, 52, 92));
    cr_expect_eq(surf_image_digest(plain.out[SURF_WEAR_GRIME_MASK]),
                 surf_image_digest(steered.out[SURF_WEAR_GRIME_MASK]));
}

Test(wear_photo, a_strength_of_0_leaves_its_mask_empty) {
    surf_wear_params params = photo(SURF_WEAR_CONCRETE, 0.4F);
    params.common = (surf_wear_common){.variants = 1};
    for (surf_wear_material material = 0; material < SURF_WEAR_AUTO; material++) {
        params.material = material;
        worn w = wear_picture(fixture("panel"), &params, 1);
        for (int i = SURF_WEAR_GRIME_MASK; i < WEAR_OUTPUTS; i++)
            cr_expect_eq(cover_of(w.out[i]), 0, "material %d, output %d", material, i);
    }
}

static float plainness_of(const surf_image *picture) {
    surf_wear_params params = photo(SURF_WEAR_WOOD, 0.5F);
    surf_weathering *w;
    MUST(surf_weathering_create(test_context(1, true), &(surf_pbr_set){{picture}}, &params, &w,
                                &err));
    float plain = w->photo->scene.plain;
    surf_weathering_destroy(w);
    return plain;
}

Test(wear_photo, wood_is_given_a_figure_only_if_none_shows) {
    surf_image *picture = flat_picture(64, 64, SURF_RGBA8, 0.5F);
    uint8_t *rgba = picture->pixels;
    uint32_t state = 1;
    cr_expect_eq(plainness_of(picture), 1);
    for (size_t at = 0; at < (size_t)64 * 48; at++)
        rgba[4 * at + 1] = (uint8_t)(120 + test_random(&state) % 16);
    cr_expect_eq(plainness_of(picture), 0);
    for (size_t at = 0; at < (size_t)64 * 48; at++) rgba[4 * at + 3] = 0;
    cr_expect_eq(plainness_of(picture), 1, "what lies under holes counts");
}

Test(wear_photo, keys_of_the_other_look_are_refused) {
    const surf_image *picture = flat_picture(8, 8, SURF_RGBA8, 0.5F);
    surf_context *ctx = test_context(1, true);
    surf_image *out;
    surf_wear_params params = photo(SURF_WEAR_GLASS, 1);
    params.new_colors = 4;
    MUST_FAIL(surf_wear(ctx, picture, &params, 1, &out, &err), "`new_colors`");
    params.look = SURF_WEAR_DRAWN;
    MUST_FAIL(surf_wear(ctx, picture, &params, 1, &out, &err), "`material`");
    params.material = SURF_WEAR_TILE;
    MUST_FAIL(surf_wear(ctx, picture, &params, 1, &out, &err), "`meters`");
}

/* ---- Models ---------------------------------------------------------------------------------- */

enum { SIDE = 96 };

typedef struct quad {
    surf_vec3 corner, right,
        down; /* its front is to the viewer for whom these are right and down */
} quad;

/* Each quad has the whole picture; `turned` lays it there back to front and on its side. */
static surf_model *model_of(const quad *quads, size_t count, bool turned) {
    static const float corners[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    surf_model *model;
    MUST(surf_model_create((surf_model_shape){.triangles = 2 * count, .uv_sets = 1}, &model, &err));
    for (size_t i = 0; i < 6 * count; i++) {
        const float *uv = corners[i % 6];
        const quad *q = &quads[i / 6];
        model->positions[i] = surf_along(surf_along(q->corner, q->right, uv[0]), q->down, uv[1]);
        model->uvs[0][i] = (surf_vec2){uv[turned], uv[!turned]};
    }
    MUST(surf_model_finish(model, &err));
    return model;
}

static const quad corner_of_a_room[] = {
    {{0, 1, 0}, {1, 0, 0}, {0, -1, 0}},                 /* a wall */
    {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}},                  /* the floor */
    {{0.1F, 0.9F, 0.1F}, {0.25F, 0, 0}, {0, -0.2F, 0}}, /* a bracket's front ... */
    {{0.1F, 0.7F, 0.1F}, {0.25F, 0, 0}, {0, 0, -0.1F}}, /* ... and its underside */
};

Test(wear_photo, a_model_wears_alike_however_its_uvs_lie) {
    const surf_image *out[2];
    for (uint32_t turned = 0; turned < 2; turned++) {
        surf_model *model = model_of(corner_of_a_room, SURF_COUNT(corner_of_a_room), turned);
        surf_wear_model shape = {sizeof shape, .model = model, .chosen = (uint8_t[8]){1, 1},
                                 .gravity = {0, -1, 0}};
        surf_wear_params params = photo(SURF_WEAR_PAINTED_METAL, 0);
        out[turned] = wear_all((wear_case){{{flat_picture(SIDE, SIDE, SURF_RGBA8, 0.6F)}},
                                           0.8F,
                                           &params,
                                           0,
                                           test_context(1 + turned, turned),
                                           &shape})
                          .out[0];
        surf_model_destroy(model);
    }
    double apart = 0;
    for (size_t at = 0; at < (size_t)SIDE * SIDE; at++)
        apart +=
            abs(sample_at(out[0], at, 1) - sample_at(out[1], at % SIDE * SIDE + at / SIDE, 1)) /
            65535.0;
    cr_expect_lt(apart / (SIDE * SIDE), mean_change(out[0], out[1]) / 50);
}

Test(wear_photo, mud_is_splashed_up_the_end_that_gravity_points_to) {
    surf_model *model = model_of(corner_of_a_room, 1, true); /* its top is the picture's left */
    double feet[2];
    for (int way = 0; way < 2; way++) {
        surf_wear_model shape = {sizeof shape, .model = model, .gravity = {0, way ? 1 : -1, 0}};
        surf_wear_params params = photo(SURF_WEAR_PLASTIC, 0);
        worn w = wear_all((wear_case){{{flat_picture(SIDE, SIDE, SURF_RGBA8, 0.6F)}},
                                      0.5F,
                                      &params,
                                      0,
                                      test_context(1, true),
                                      &shape});
        const surf_image *grime = w.out[SURF_WEAR_GRIME_MASK];
        feet[way] = cover_between(grime, SIDE - 8, SIDE) - cover_between(grime, 0, 8);
    }
    cr_expect_gt(feet[0], 0.15);
    cr_expect_lt(feet[1], -0.15);
    surf_model_destroy(model);
}

Test(wear_photo, the_grain_of_a_square_panel_follows_its_groove) {
    const quad panel[] = {{{0, 1, 0}, {0.45F, 0, 0}, {0, -1, 0}},
                          {{0.45F, 1, 0}, {0.05F, 0, -0.05F}, {0, -1, 0}},
                          {{0.45F + 0.05F, 1, -0.05F}, {0.05F, 0, 0.05F}, {0, -1, 0}},
                          {{0.45F + 0.05F + 0.05F, 1, 0}, {0.45F, 0, 0}, {0, -1, 0}}};
    surf_model *model = model_of(panel, SURF_COUNT(panel), false);
    photo_site *site;
    MUST(surf_photo_site_create(test_context(1, true), model, (float[]){0, -1, 0}, 1, &site, &err));
    cr_assert_eq(site->part_of[0], site->part_of[7]);
    cr_expect_gt(fabsf(site->grain_of[0].y), 0.99F);
    surf_photo_site_destroy(site);
    surf_model_destroy(model);
}

/* The rust that has travelled to a box of the room, on average. */
static double rust_in(photo_site *site, surf_vec3 low, surf_vec3 size) {
    const photo_stains *stains;
    MUST(surf_photo_stains(site, 1024, &stains, &err));
    double sum = 0;
    uint32_t state = 1;
    for (int i = 0; i < 400; i++) {
        float loads[PHOTO_LOADS], x = test_random_unit(&state), y = test_random_unit(&state);
        surf_photo_stains_at(site, stains, surf_add(low, surf_mul(size, (surf_vec3){x, y, y})),
                             loads);
        sum += loads[AT_RUST - AT_DIRT];
    }
    return sum / 400;
}

Test(wear_photo, rust_from_a_bracket_runs_down_the_wall_and_drips_on_the_floor) {
    surf_model *model = model_of(corner_of_a_room, SURF_COUNT(corner_of_a_room), false);
    photo_site *site;
    MUST(surf_photo_site_create(test_context(2, true), model, (float[]){0, -1, 0}, 2, &site, &err));
    for (size_t t = 4; t < 8; t++) site->source_of[t] = 1;
    surf_wear_params iron = photo(SURF_WEAR_METAL, 0);
    site->sources[1] = (photo_source){.scene.solid = true, .amount = 0.9F, .mm = 1000};
    surf_photo_dress(&site->sources[1].scene, &iron, SURF_WEAR_AUTO);
    MUST(surf_photo_site_stage(site, 1000, 1, 7, &site->sources[1].scene, &err));
    cr_expect_gt(rust_in(site, (surf_vec3){0.1F, 0.4F, 0}, (surf_vec3){0.25F, 0.25F, 0}), 0.03);
    cr_expect_gt(rust_in(site, (surf_vec3){0.1F, 0, 0.03F}, (surf_vec3){0.25F, 0, 0.1F}), 0.03);
    cr_expect_eq(rust_in(site, (surf_vec3){0, 0.8F, 0}, (surf_vec3){1, 0.2F, 0}), 0);
    cr_expect_eq(rust_in(site, (surf_vec3){0.6F, 0.1F, 0}, (surf_vec3){0.4F, 0.9F, 0}), 0);
    surf_photo_site_destroy(site);
    surf_model_destroy(model);
}
