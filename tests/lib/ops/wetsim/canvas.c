#include "base/maths.h"
#include "support/classic.h"

static uint64_t flush(surf_wet *canvas, surf_image *amount) {
    uint64_t since = 0;
    MUST(surf_wet_flush(canvas, &(surf_wet_target){amount, SURF_WET_AMOUNT, 0}, 1, &since, &err));
    return since;
}

Test(wet_canvas, a_flush_copies_only_changes_and_says_since_when) {
    surf_wet *canvas = classic_canvas(ground_of_size(8, 8), NULL);
    surf_image *amount = solid_mask(8, 8, 7);
    uint8_t *pixels = amount->pixels;
    cr_expect(flush(canvas, amount) == 0 && pixels[0] == 0, "a new canvas fills its pictures");
    pixels[0] = 7;
    MUST(surf_wet_tick(canvas, 5, &err));
    MUST(surf_wet_paint_mask(canvas, solid_mask(2, 2, 0), 0, 0, &err));
    MUST(surf_wet_paint_mask(canvas, solid_mask(2, 2, 9), INT32_MAX, INT32_MIN, &err));
    cr_expect(flush(canvas, amount) == SURF_WET_UNCHANGED && pixels[0] == 7);
    MUST(surf_wet_paint_mask(canvas, solid_mask(8, 8, 80), 0, 0, &err));
    MUST(surf_wet_tick(canvas, 3, &err));
    cr_expect(flush(canvas, amount) == 5 && pixels[0] == 80);
    surf_wet_destroy(canvas);
}

Test(wet_canvas, ageing_asks_for_a_flush_only_from_the_tick_that_changes_a_pixel) {
    surf_wet *canvases[2];
    surf_image *drawn[2] = {test_image(8, 8, SURF_RGBA8), test_image(8, 8, SURF_RGBA8)};
    surf_image *amount = solid_mask(8, 8, 0);
    for (size_t i = 0; i < 2; i++) {
        canvases[i] = classic_canvas(ground_of_size(8, 8), NULL);
        MUST(surf_wet_paint_mask(canvases[i], solid_mask(8, 8, 80), 0, 0, &err));
        flush(canvases[i], amount);
    }
    uint64_t first = SURF_WET_UNCHANGED, flushes = 0;
    MUST(surf_wet_draw(canvases[0], &(surf_wet_target){drawn[1], SURF_WET_DECAL, 0}, 1, &err));
    for (uint64_t tick = 0; tick < 300; tick++) {
        MUST(surf_wet_tick(canvases[0], 1, &err));
        MUST(surf_wet_draw(canvases[0], &(surf_wet_target){drawn[tick % 2], SURF_WET_DECAL, 0}, 1,
                           &err));
        bool changed = memcmp(drawn[0]->pixels, drawn[1]->pixels, 8 * drawn[0]->row_size) != 0;
        uint64_t since = flush(canvases[0], amount);
        if (changed) cr_expect_eq(since, tick);
        flushes += since != SURF_WET_UNCHANGED;
        first = SURF_MIN(first, since);
    }
    cr_expect(first > 0 && flushes > 0 && flushes < 100);
    MUST(surf_wet_tick(canvases[1], 300, &err));
    cr_expect_eq(flush(canvases[1], amount), first);
    cr_expect_eq(surf_wet_digest(canvases[0]), surf_wet_digest(canvases[1]));
    for (size_t i = 0; i < 2; i++) surf_wet_destroy(canvases[i]);
}

Test(wet_canvas, a_dried_canvas_is_a_fixed_point_and_asks_for_no_flush) {
    surf_wet *canvas = classic_canvas(ground_of_size(128, 128), NULL);
    surf_image *amount = solid_mask(128, 128, 0);
    surf_stain stain = stain_of_size(0.4F);
    MUST(surf_wet_paint_uv(canvas, 0.5F, 0.3F, &stain, &err));
    MUST(surf_wet_tick(canvas, 1799, &err));
    cr_expect_not(surf_wet_is_dry(canvas));
    MUST(surf_wet_tick(canvas, 4000, &err));
    cr_assert(surf_wet_is_dry(canvas) && surf_wet_area(canvas) > 0);
    uint64_t digest = surf_wet_digest(canvas);
    flush(canvas, amount);
    MUST(surf_wet_tick(canvas, UINT32_MAX, &err));
    cr_expect_eq(surf_wet_digest(canvas), digest);
    cr_expect_eq(flush(canvas, amount), SURF_WET_UNCHANGED);
    cr_expect_eq(surf_wet_ticks_run(canvas), (uint64_t)UINT32_MAX + 5799);
    surf_wet_destroy(canvas);
}

Test(wet_canvas, the_longest_waiting_are_picked_first_within_the_budget) {
    static const uint32_t waits[7] = {3, 9, 0, 5, 9, 1, 7};
    surf_wet *canvases[7];
    for (size_t i = 0; i < 7; i++) {
        canvases[i] = classic_canvas(ground_of_size(10, 10), NULL);
        MUST(surf_wet_tick(canvases[i], waits[i], &err));
    }
    flush(canvases[2], solid_mask(10, 10, 0));
    size_t chosen[7];
    cr_assert_eq(surf_wet_pick_flushes(canvases, 7, UINT64_MAX, chosen), 6);
    cr_expect_arr_eq(chosen, ((size_t[]){1, 4, 6, 3, 0, 5}), 6 * sizeof(size_t));
    cr_expect_eq(surf_wet_pick_flushes(canvases, 7, 399, chosen), 3);
    cr_expect_eq(surf_wet_pick_flushes(canvases, 7, 1, chosen), 1, "none may starve");
    for (size_t i = 0; i < 7; i++) surf_wet_destroy(canvases[i]);
}

Test(wet_canvas, layers_lie_over_the_grounds_pictures) {
    surf_wet_ground ground = ground_of_size(2, 1);
    surf_image *albedo = test_image(2, 1, SURF_RGBA8), *orm = test_image(2, 1, SURF_RGBA8);
    memcpy(albedo->pixels, (uint8_t[]){10, 20, 30, 40, 50, 60, 70, 80}, 8);
    memcpy(orm->pixels, (uint8_t[]){90, 100, 255, 255, 110, 120, 255, 255}, 8);
    ground.albedo = albedo;
    ground.orm = orm;
    surf_wet *canvas = classic_canvas(ground, NULL);
    MUST(surf_wet_paint_mask(canvas, solid_mask(1, 1, 255), 1, 0, &err));
    static const uint8_t expected[5][8] = {{10, 20, 30, 40, 153, 8, 8, 80},
                                           {0, 100, 255, 255, 0, 31, 0, 255},
                                           {90, 100, 255, 255, 110, 31, 0, 255},
                                           {0, 255},
                                           {153, 8, 8, 0, 153, 8, 8, 255}};
    for (uint32_t layer = 0; layer < 5; layer++) {
        surf_image *image = test_image(2, 1, layer == SURF_WET_AMOUNT ? SURF_GREY8 : SURF_RGBA8);
        MUST(surf_wet_draw(canvas, &(surf_wet_target){image, layer, 0}, 1, &err));
        cr_expect_arr_eq(image->pixels, expected[layer], image->row_size, "layer %u", layer);
    }
    surf_wet_destroy(canvas);
}

Test(wet_canvas, calls_that_cannot_be_served_are_refused) {
    surf_wet *canvas = classic_canvas(ground_of_size(8, 8), NULL), *other = NULL;
    surf_wet_target target = {test_image(8, 8, SURF_RGBA8), SURF_WET_NORMAL, 0};
    MUST_FAIL(surf_wet_draw(canvas, &target, 1, &err), "does not draw");
    target.layer = SURF_WET_AMOUNT;
    MUST_FAIL(surf_wet_draw(canvas, &target, 1, &err), "GREY8");
    MUST_FAIL(surf_wet_read(canvas, UINT32_MAX, 0, 2, 1, NULL, NULL, &err), "within");
    surf_stain stain = stain_of_size(NAN);
    MUST_FAIL(surf_wet_paint_uv(canvas, 0, 0, &stain, &err), "major");
    MUST_FAIL(surf_wet_paint_ray(canvas, (float[3]){0}, (float[3]){1}, NULL, NULL, &err), "model");
    MUST_FAIL(surf_wet_place(canvas, (float[12]){1}, &err), "placement");
    surf_classic_params params = classic_defaults();
    params.drip_rate = NAN;
    MUST_FAIL(surf_wet_create_classic(test_context(1, true), NULL, &params, &other, &err),
              "drip_rate");
    cr_expect_null(other);
    surf_wet_destroy(canvas);
}
