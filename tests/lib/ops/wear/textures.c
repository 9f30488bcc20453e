#include "support/wear.h"

static surf_image *crop(const surf_image *from, uint32_t width, uint32_t height) {
    surf_image *image = test_image(width, height, SURF_RGBA8);
    for (uint32_t y = 0; y < height; y++)
        surf_image_read8(from, 0, y, width, surf_image_row(image, y));
    return image;
}

Test(wear_textures, amount_zero_is_the_input_and_the_mask_only_grows) {
    surf_image *picture = crop(fixture("panel"), 67, 61);
    for (surf_wear_material material = 0; material <= SURF_WEAR_BRICK; material++) {
        surf_wear_params params = wear_params(material);
        params.moss = params.dust = 0.5F;
        worn last = wear_picture(picture, &params, 0);
        cr_expect_eq(surf_image_digest(last.out[0]), surf_image_digest(picture));
        cr_expect_eq(cover_of(last.out[SURF_WEAR_MASK]), 0);
        for (int step = 1; step <= 4; step++) {
            worn next = wear_picture(picture, &params, (float)step / 4);
            const surf_image *mask = next.out[SURF_WEAR_MASK];
            for (int i = SURF_WEAR_MASK; i < WEAR_OUTPUTS; i++)
                EACH_TEXEL(mask, byte_at(next.out[i], at) >= byte_at(last.out[i], at));
            EACH_TEXEL(mask, byte_at(mask, at) || same_texel(next.out[0], picture, at));
            cr_expect_gt(cover_of(mask), cover_of(last.out[SURF_WEAR_MASK]), "material %u",
                         material);
            last = next;
        }
    }
}

Test(wear_textures, threads_and_kernels_never_change_a_pixel) {
    surf_image *picture = test_image(1031, 259, SURF_RGBA16), *tile = fixture("blocks_albedo");
    for (uint32_t x = 0; x < 1024; x += 256) surf_image_paste(picture, x, 0, tile);
    surf_wear_params params = wear_params(SURF_WEAR_STONE);
    params.moss = params.dust = 1;
    wear_case c = {{{picture, picture, picture}}, 0.8F, &params, .ctx = test_context(1, false)};
    worn plain = wear_all(c);
    c.ctx = test_context(5, true);
    worn wide = wear_all(c);
    for (int i = 0; i < WEAR_OUTPUTS; i++)
        cr_expect(!plain.out[i] || !memcmp(plain.out[i]->pixels, wide.out[i]->pixels,
                                           plain.out[i]->row_size * 259),
                  "output %d", i);
}

Test(wear_textures, a_strength_scales_its_own_effect_and_no_other) {
    surf_image *picture = fixture("panel");
    surf_wear_params params = wear_params(SURF_WEAR_STONE);
    surf_wear_common *c = &params.common;
    float *strengths[] = {&c->grime,  &c->soot,     &c->seam_rust, &c->stains,
                          &c->chips,  &c->scrapes,  &c->band,      &c->blotches,
                          &c->cracks, &params.moss, &params.dust};
    params.moss = params.dust = 1;
    params.new_colors = 0;
    worn usual = wear_picture(picture, &params, 0.7F);
    for (size_t i = 0; i < SURF_COUNT(strengths); i++) {
        *strengths[i] = 2;
        worn doubled = wear_picture(picture, &params, 0.7F);
        *strengths[i] = 1;
        for (size_t k = 0; k < SURF_COUNT(strengths); k++) {
            double before = cover_of(usual.out[SURF_WEAR_GRIME_MASK + k]),
                   after = cover_of(doubled.out[SURF_WEAR_GRIME_MASK + k]);
            cr_expect(k == i ? after > before * 1.2 : after == before, "strength %zu, mask %zu", i,
                      k);
        }
    }
    for (size_t i = 0; i < SURF_COUNT(strengths); i++) *strengths[i] = 0;
    cr_expect_eq(cover_of(wear_picture(picture, &params, 1).out[SURF_WEAR_MASK]), 0);
}

Test(wear_textures, the_join_between_copies_is_no_rougher_than_the_inside) {
    enum { WIDTH = 75, HEIGHT = 53 };
    surf_image *blank = flat_picture(WIDTH, HEIGHT, SURF_RGBA8, 0.6F);
    surf_wear_params params = wear_params(SURF_WEAR_CONCRETE);
    double joins[2] = {0}, all[2] = {0};
    for (params.common.seed = 0; params.common.seed < 24; params.common.seed++) {
        const surf_image *mask = wear_picture(blank, &params, 0.9F).out[SURF_WEAR_MASK];
        for (size_t y = 0; y < HEIGHT; y++) {
            for (size_t x = 0; x < WIDTH; x++) {
                int own = byte_at(mask, y * WIDTH + x);
                int across = abs(own - byte_at(mask, y * WIDTH + (x + 1) % WIDTH));
                int down = abs(own - byte_at(mask, (y + 1) % HEIGHT * WIDTH + x));
                all[0] += across;
                all[1] += down;
                joins[0] += x == WIDTH - 1 ? across * WIDTH : 0;
                joins[1] += y == HEIGHT - 1 ? down * HEIGHT : 0;
            }
        }
    }
    for (int axis = 0; axis < 2; axis++)
        cr_expect_lt(joins[axis], all[axis] * 1.25, "axis %d", axis);
}

Test(wear_textures, variants_differ_inside_and_share_their_borders) {
    surf_image *picture = fixture("panel");
    surf_wear_params params = wear_params(SURF_WEAR_METAL);
    params.moss = 1;
    for (int step = 1; step <= 2; step++) {
        params.common.variants = 3;
        wear_case c = {{{picture, picture}}, (float)step / 2, .params = &params};
        worn first = wear_all(c);
        c.variant = 2;
        worn other = wear_all(c);
        size_t differing = 0;
        for (size_t at = 0; at < surf_image_area(picture); at++)
            differing += !same_texel(first.out[0], other.out[0], at);
        cr_expect_gt(differing, surf_image_area(picture) / 4);
        for (int map = 0; map < 2; map++)
            EACH_TEXEL(picture, (at % 128 % 127 && at / 128 % 127) ||
                                    same_texel(first.out[map], other.out[map], at));
        params.common.variants = 9;
        cr_expect_eq(surf_image_digest(wear_all(c).out[0]), surf_image_digest(other.out[0]));
    }
}

Test(wear_textures, a_faded_edge_is_new_and_the_far_side_is_as_worn_as_ever) {
    surf_image *picture = crop(fixture("panel"), 96, 64);
    surf_wear_params params = wear_params(SURF_WEAR_METAL);
    worn whole = wear_picture(picture, &params, 1);
    params.common.fade.left = 32;
    worn faded = wear_picture(picture, &params, 1);
    EACH_TEXEL(picture, at % 96 > 0 || same_texel(faded.out[0], picture, at));
    EACH_TEXEL(picture, at % 96 < 34 || same_texel(faded.out[0], whole.out[0], at));
    EACH_TEXEL(picture, at % 96 != 2 || byte_at(faded.out[SURF_WEAR_GRIME_MASK], at) < 32);
}

Test(wear_textures, painted_masks_spare_texels_and_scale_the_amount) {
    surf_image *picture = crop(fixture("panel"), 64, 64), *top = test_image(64, 64, SURF_GREY8);
    memset(top->pixels, 255, (size_t)64 * 32);
    surf_wear_params params = wear_params(SURF_WEAR_METAL);
    worn fifth = wear_picture(picture, &params, 0.2F);
    params.common.amount_mask = flat_picture(64, 64, SURF_GREY16, 0.2F);
    cr_expect_float_eq(cover_of(wear_picture(picture, &params, 1).out[SURF_WEAR_MASK]),
                       cover_of(fifth.out[SURF_WEAR_MASK]), 0.002);
    params.common.amount_mask = NULL;
    params.common.protect = top;
    worn spared = wear_picture(picture, &params, 1);
    EACH_TEXEL(picture, at / 64 >= 32 || same_texel(spared.out[0], picture, at));
    cr_expect_gt(cover_of(spared.out[SURF_WEAR_MASK]), 0.1);
    params.common.protect = test_image(64, 63, SURF_GREY8);
    surf_image *out;
    MUST_FAIL(surf_wear(test_context(1, true), picture, &params, 1, &out, &err), "64 x 63");
}

Test(wear_textures, what_lies_under_holes_is_kept_and_plays_no_part) {
    surf_image *pictures[2];
    worn results[2];
    for (int i = 0; i < 2; i++) {
        pictures[i] = crop(fixture("panel"), 64, 64);
        for (size_t at = 0; at < 4096; at++)
            if (at % 16 < 5 && at / 64 % 16 < 5)
                memcpy((uint8_t *)pictures[i]->pixels + 4 * at,
                       (uint8_t[]){0, (uint8_t)(255 * i), 255, 0}, 4);
        results[i] = wear_picture(pictures[i], NULL, 1);
    }
    EACH_TEXEL(pictures[0],
               same_texel(results[0].out[0],
                          sample_at(pictures[0], at, 3) ? results[1].out[0] : pictures[0], at));
    EACH_TEXEL(pictures[0], sample_at(results[0].out[0], at, 3) == sample_at(pictures[0], at, 3));
}

static bool on_joint(size_t at) {
    size_t x = at % 96, y = at / 96;
    return y % 24 < 2 || (x + y / 24 % 2 * 24) % 48 < 2;
}

Test(wear_textures, joints_are_found_whether_dark_light_or_grey) {
    static const uint8_t brick[4] = {170, 90, 60, 255}, mortars[3][4] = {{60, 40, 30, 255},
                                                                         {230, 190, 140, 255},
                                                                         {108, 108, 108, 255}};
    for (int kind = 0; kind < 3; kind++) {
        surf_image *wall = test_image(96, 96, SURF_RGBA8);
        for (size_t at = 0; at < surf_image_area(wall); at++)
            memcpy((uint8_t *)wall->pixels + 4 * at, on_joint(at) ? mortars[kind] : brick, 4);
        const surf_image *seams = wear_picture(wall, NULL, 0.5F).out[SURF_WEAR_SEAMS];
        size_t wrong = 0;
        for (size_t at = 0; at < surf_image_area(wall); at++)
            wrong += (byte_at(seams, at) > 127) != on_joint(at);
        cr_expect_lt(wrong, 60, "kind %d: %zu wrong", kind, wrong);
    }
}

Test(wear_textures, stains_run_down_from_a_given_seam_and_not_on_floors) {
    surf_image *blank = flat_picture(128, 128, SURF_RGBA8, 0.6F),
               *line = test_image(128, 128, SURF_GREY8);
    memset(surf_image_row(line, 64), 255, 256);
    surf_wear_params params = wear_params(SURF_WEAR_METAL);
    params.seams = line;
    worn wall = wear_picture(blank, &params, 0.6F);
    cr_expect_eq(surf_image_digest(wall.out[SURF_WEAR_SEAMS]), surf_image_digest(line));
    EACH_TEXEL(blank,
               abs((int)(at / 128) - 64) < 5 || !byte_at(wall.out[SURF_WEAR_SEAM_RUST_MASK], at));
    int above = 0, below = 0;
    for (size_t x = 0; x < 128; x++) {
        above += byte_at(wall.out[SURF_WEAR_STAINS_MASK], (size_t)58 * 128 + x);
        below += byte_at(wall.out[SURF_WEAR_STAINS_MASK], (size_t)71 * 128 + x);
    }
    cr_expect_gt(below, 2 * above);
    params.common.surface = SURF_WEAR_FLOOR;
    cr_expect_eq(cover_of(wear_picture(blank, &params, 1).out[SURF_WEAR_STAINS_MASK]), 0);
}

Test(wear_textures, a_given_color_replaces_the_materials) {
    surf_image *blank = flat_picture(64, 64, SURF_RGBA8, 0.5F);
    surf_wear_params params = wear_params(SURF_WEAR_STONE);
    params.colors.chip = params.colors.rust = params.colors.pit = (surf_color){0, 0, 1, 1};
    worn result = wear_picture(blank, &params, 1);
    cr_expect_gt(cover_of(result.out[SURF_WEAR_CHIPS_MASK]), 0.05);
    EACH_TEXEL(blank, byte_at(result.out[SURF_WEAR_CHIPS_MASK], at) < 255 ||
                          sample_at(result.out[0], at, 2) > 2 * sample_at(result.out[0], at, 0));
}

Test(wear_textures, the_smallest_and_thinnest_pictures_wear_at_any_scale) {
    static const uint32_t sizes[][2] = {{1, 1}, {2, 3}, {1, 700}, {700, 1}, {33, 5}};
    surf_wear_params params = wear_params(SURF_WEAR_WOOD);
    params.common.variants = 2;
    params.common.chips = params.common.grime = 4;
    for (size_t i = 0; i < 2 * SURF_COUNT(sizes); i++) {
        params.scale = i % 2 ? 8 : 0.125F;
        surf_image *picture = flat_picture(sizes[i / 2][0], sizes[i / 2][1], SURF_GREY8, 0.7F);
        worn result = wear_all((wear_case){{{picture, picture, picture}}, 1, .params = &params});
        cr_expect_neq(surf_image_digest(result.out[0]), surf_image_digest(picture), "case %zu", i);
    }
}

Test(wear_textures, values_out_of_range_are_refused) {
    surf_context *ctx = test_context(1, true);
    surf_image *picture = flat_picture(8, 8, SURF_RGBA8, 0.5F), *out;
    surf_wear_params params = wear_params(99);
    MUST_FAIL(surf_wear(ctx, picture, &params, 0.5F, &out, &err), "material");
    MUST_FAIL(surf_wear(ctx, picture, NULL, NAN, &out, &err), "amount");
    MUST_FAIL(surf_wear(ctx, NULL, NULL, 0.5F, &out, &err), "no picture");
    surf_weathering *w;
    MUST(surf_weathering_create(ctx, &(surf_pbr_set){{picture}}, NULL, &w, &err));
    MUST_FAIL(surf_weathering_render(w, 1, 1, (uint32_t[]){0}, 1, &out, &err), "variant");
    MUST_FAIL(surf_weathering_render(w, 1, 0, (uint32_t[]){SURF_PBR_AO}, 1, &out, &err), "no ao");
    MUST_FAIL(surf_weathering_render(w, 1, 0, (uint32_t[]){99}, 1, &out, &err), "unknown");
    surf_weathering_destroy(w);
}
