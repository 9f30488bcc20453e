/* What the film's liquid looks like. */
#include "image/srgb.h"
#include "scene.h"

Test(film_pictures, a_body_has_the_length_and_width_asked_for) {
    scene s = usual_scene();
    s.stain.major = 0.05F;
    s.stain.minor = 0.025F;
    s.stain.direction[1] = 1;
    s.ground.meters_per_uv = 0.128F;
    for (s.stain.seed = 0; s.stain.seed < 8; s.stain.seed++) {
        surf_wet *canvas = stained_canvas(&s, 0.5F, 0.5F, 0);
        double area = surf_wet_area(canvas);
        extent body = extent_of(finished(&s, canvas, SURF_WET_AMOUNT));
        int length = body.bottom - body.top + 1, width = body.right - body.left + 1;
        cr_expect(length >= 49 && length <= 60 && width >= 24 && width <= 30, "%d by %d mm", length,
                  width);
        cr_expect_float_eq(area, body.count * 1e-6, 0.12 * area);
    }
}

Test(film_pictures, an_oblique_hit_throws_its_spines_ahead) {
    scene s = usual_scene();
    s.stain.minor = 0.025F;
    s.stain.spines = s.stain.satellites = 12;
    s.stain.direction[0] = -1;
    extent wet = extent_of(finished(&s, stained_canvas(&s, 0.5F, 0.5F, 0), SURF_WET_AMOUNT));
    cr_expect_gt(64 - wet.left, wet.right - 64 + 6);
}

Test(film_pictures, a_mask_lands_where_it_is_put) {
    scene s = usual_scene();
    surf_image *mask = test_image(30, 20, SURF_GREY8);
    for (size_t y = 5; y < 20; y++) memset(surf_image_row(mask, y), 255, 10);
    surf_wet *canvas = blank_canvas(&s);
    MUST(surf_wet_paint_mask(canvas, mask, 40, 50, &err));
    extent wet = extent_of(finished(&s, canvas, SURF_WET_AMOUNT));
    cr_expect(abs(wet.left - 40) <= 1 && abs(wet.right - 49) <= 1, "%d to %d", wet.left, wet.right);
    cr_expect(abs(wet.top - 55) <= 1 && abs(wet.bottom - 69) <= 1, "%d to %d", wet.top, wet.bottom);
}

Test(film_pictures, size_changes_only_the_sharpness) {
    scene small = usual_scene(), large = usual_scene();
    small.ground.width = small.ground.height = 64;
    large.ground.width = large.ground.height = 256;
    surf_wet *first = stained_canvas(&small, 0.5F, 0.2F, 300),
             *second = stained_canvas(&large, 0.5F, 0.2F, 300);
    cr_expect_eq(surf_wet_digest(first), surf_wet_digest(second));
    surf_image *coarse = finished(&small, first, SURF_WET_AMOUNT),
               *fine = finished(&large, second, SURF_WET_AMOUNT);
    for (int y = 0; y < 64; y++)
        for (int x = 0; x < 64; x++) {
            int sum = 0;
            for (int i = 0; i < 16; i++) sum += *texel(fine, x * 4 + i % 4, y * 4 + i / 4);
            cr_assert_leq(abs(sum / 16 - *texel(coarse, x, y)), 16, "at %d, %d", x, y);
        }
}

Test(film_pictures, threads_change_no_pixel) {
    uint64_t digests[2][SURF_WET_HEIGHT + 1];
    for (uint32_t run = 0; run < 2; run++) {
        scene s = usual_scene();
        s.ctx = test_context(run ? 5 : 1, run);
        s.ground.width = 101;
        s.ground.height = 67;
        surf_wet *canvas = stained_canvas(&s, 0.5F, 0.3F, 200);
        for (uint32_t layer = 0; layer <= SURF_WET_HEIGHT; layer++)
            digests[run][layer] = surf_image_digest(drawn(&s, canvas, layer));
        surf_wet_destroy(canvas);
    }
    cr_expect_arr_eq(digests[0], digests[1], sizeof digests[0]);
}

/* Lies still, so that only drying changes it. It is 52 texels across. */
static scene pool_scene(void) {
    scene s = usual_scene();
    s.params.gravity[1] = 0;
    s.params.values.lumps = 0;
    s.stain.major = 0.1F;
    return s;
}

/* The mean of a channel over the middle of a pool, or just within its rim. */
static int mean_of(const surf_image *image, const surf_image *amount, int channel, bool rim) {
    int sum = 0, count = 0;
    for (int y = 2; y < 126; y++)
        for (int x = 2; x < 126; x++) {
            bool edge =
                *texel(amount, x, y) && *texel(amount, x - 1, y) && !*texel(amount, x - 2, y);
            if (rim ? !edge : abs(x - 64) > 6 || abs(y - 64) > 6) continue;
            sum += texel(image, x, y)[channel];
            count++;
        }
    return sum / SURF_MAX(count, 1);
}

Test(film_pictures, gloss_goes_from_the_rim_inward) {
    scene s = pool_scene();
    surf_wet *canvas = stained_canvas(&s, 0.5F, 0.5F, 0);
    surf_image *amount = drawn(&s, canvas, SURF_WET_AMOUNT), *orm = drawn(&s, canvas, SURF_WET_ORM);
    cr_expect(mean_of(orm, amount, 1, true) < 45 && mean_of(orm, amount, 1, false) < 45);
    MUST(surf_wet_tick(canvas, 1500, &err));
    orm = drawn(&s, canvas, SURF_WET_ORM);
    cr_expect(mean_of(orm, amount, 1, true) > 110 && mean_of(orm, amount, 1, false) < 80,
              "%d and %d", mean_of(orm, amount, 1, true), mean_of(orm, amount, 1, false));
    MUST(surf_wet_tick(canvas, UNTIL_DRY, &err));
    cr_expect_gt(mean_of(finished(&s, canvas, SURF_WET_ORM), amount, 1, false), 110);
}

Test(film_pictures, a_darker_ring_stays_and_deeper_is_darker) {
    int middle[2];
    for (int i = 0; i < 2; i++) {
        scene s = pool_scene();
        s.ground.meters_per_uv = 0.1F;
        s.stain.major = 0.06F;
        s.stain.volume = i ? 0.9F : 0.4F;
        surf_wet *canvas = stained_canvas(&s, 0.5F, 0.5F, UNTIL_DRY);
        surf_image *amount = drawn(&s, canvas, SURF_WET_AMOUNT),
                   *albedo = finished(&s, canvas, SURF_WET_ALBEDO);
        middle[i] = mean_of(albedo, amount, 0, false);
        cr_expect_lt(mean_of(albedo, amount, 0, true), middle[i] - 5);
    }
    cr_expect_lt(middle[1], middle[0] - 20);
}

Test(film_pictures, only_thick_dry_crust_cracks) {
    for (int i = 0; i < 3; i++) {
        uint64_t digests[2];
        for (int cracks = 0; cracks < 2; cracks++) {
            scene s = pool_scene();
            s.params.values.cracks = (float)cracks;
            s.stain.major = 0.03F;
            s.stain.volume = i == 0 ? 0.3F : 3;
            digests[cracks] = surf_image_digest(finished(
                &s, stained_canvas(&s, 0.5F, 0.5F, i == 1 ? 100 : UNTIL_DRY), SURF_WET_HEIGHT));
        }
        cr_expect_eq(digests[0] != digests[1], i == 2, "case %d", i);
    }
}

Test(film_pictures, humid_air_leaves_a_halo_outside_the_liquid) {
    for (int humid = 0; humid < 2; humid++) {
        scene s = pool_scene();
        s.params.humidity = humid ? 0.9F : 0.5F;
        surf_wet *canvas = stained_canvas(&s, 0.5F, 0.5F, UNTIL_DRY);
        surf_image *amount = drawn(&s, canvas, SURF_WET_AMOUNT),
                   *albedo = finished(&s, canvas, SURF_WET_ALBEDO);
        int tinted = 0;
        for (int i = 0; i < 128 * 128; i++)
            tinted += !*texel(amount, i % 128, i / 128) &&
                      texel(albedo, i % 128, i / 128)[2] < texel(albedo, 0, 0)[2] - 20;
        cr_expect(humid ? tinted > 200 : tinted < 30, "%d texels", tinted);
    }
}

Test(film_pictures, the_decal_over_the_base_color_is_the_albedo_in_linear_light) {
    scene s = usual_scene();
    const float *linear = surf_srgb()->decode8;
    for (s.params.liquid = 0; s.params.liquid < 7; s.params.liquid += 2) {
        surf_wet *canvas = stained_canvas(&s, 0.5F, 0.3F, 100);
        surf_image *decal = drawn(&s, canvas, SURF_WET_DECAL),
                   *albedo = finished(&s, canvas, SURF_WET_ALBEDO);
        float worst = 0;
        for (int i = 0; i < 128 * 128 * 3; i++) {
            const uint8_t *over = texel(decal, i / 3 % 128, i / 3 / 128);
            float mixed = surf_lerp(linear[texel(albedo, 0, 0)[i % 3]], linear[over[i % 3]],
                                    (float)over[3] / 255);
            worst = SURF_MAX(worst,
                             fabsf(mixed - linear[texel(albedo, i / 3 % 128, i / 3 / 128)[i % 3]]));
        }
        cr_expect_lt(worst, 0.01F);
        cr_expect(texel(decal, 0, 0)[3] == 0 && texel(decal, 64, 38)[3] > 50);
    }
}

Test(film_pictures, a_drop_leans_the_input_normals_outward_and_leaves_the_rest) {
    scene s = pool_scene();
    surf_image *ground = test_image(128, 128, SURF_RGBA8);
    surf_image_fill(ground, (surf_color){0.6F, 0.5F, 0.99F, 1});
    s.ground.normal = ground;
    s.ground.meters_per_uv = 0.032F;
    s.stain.major = 0.008F;
    surf_image *normal = finished(&s, stained_canvas(&s, 0.5F, 0.5F, 0), SURF_WET_NORMAL);
    cr_expect_arr_eq(texel(normal, 5, 5), texel(ground, 5, 5), 4);
    cr_expect(texel(normal, 51, 64)[0] < 110 && texel(normal, 76, 64)[0] > 160);
    cr_expect(texel(normal, 64, 51)[1] > 150 && texel(normal, 64, 76)[1] < 105);
    cr_expect_gt(texel(normal, 51, 64)[0] + texel(normal, 76, 64)[0], 262);
}

Test(film_pictures, paint_of_another_color_dries_to_that_color) {
    scene s = pool_scene();
    s.params.liquid = SURF_LIQUID_PAINT;
    s.params.values.color = (surf_color){0.9F, 0.8F, 0.1F, 1};
    const uint8_t *dry =
        texel(finished(&s, stained_canvas(&s, 0.5F, 0.5F, UNTIL_DRY), SURF_WET_ALBEDO), 64, 64);
    cr_expect(dry[0] > 190 && dry[1] > 170 && dry[2] < 50, "%d %d %d", dry[0], dry[1], dry[2]);
}

Test(film_pictures, a_stain_moved_by_a_whole_tile_gives_the_same_seamless_picture) {
    scene s = usual_scene();
    s.params.wrap = 1;
    s.params.gravity[1] = 0;
    surf_image *first = finished(&s, stained_canvas(&s, 0, 0, 50), SURF_WET_AMOUNT);
    surf_image *second = finished(&s, stained_canvas(&s, 1, -1, 50), SURF_WET_AMOUNT);
    cr_expect_eq(surf_image_digest(first), surf_image_digest(second));
    for (int i = 0; i < 8; i++) {
        cr_expect(*texel(first, 0, i) && abs(*texel(first, 0, i) - *texel(first, 127, i)) < 12);
        cr_expect(*texel(first, i, 0) && abs(*texel(first, i, 0) - *texel(first, i, 127)) < 12);
    }
}

Test(film_pictures, a_tinting_decal_keeps_its_hue_when_blended_in_srgb) {
    scene s = usual_scene();
    s.params.liquid = SURF_LIQUID_RUST_WATER;
    s.ground.base_color = (surf_color){0.8F, 0.8F, 0.8F, 1};
    surf_wet *canvas = stained_canvas(&s, 0.5F, 0.5F, UNTIL_DRY);
    const uint8_t *decal = texel(drawn(&s, canvas, SURF_WET_DECAL), 64, 64);
    const uint8_t *albedo = texel(finished(&s, canvas, SURF_WET_ALBEDO), 64, 64);
    for (int i = 0; i < 3; i++) {
        int blended = (decal[i] * decal[3] + 204 * (255 - decal[3])) / 255;
        cr_expect_lt(abs(blended - albedo[i]), 20, "%d for %d", blended, albedo[i]);
    }
}
