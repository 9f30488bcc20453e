#include "ops/wetsim/schedule.h"
#include "ops/wetsim/stain.h"
#include "support/classic.h"

static uint64_t digest_of_stain(float u, float v, surf_stain stain, float meters_per_uv) {
    surf_wet_ground ground = ground_of_size(128, 128);
    ground.meters_per_uv = meters_per_uv;
    surf_wet *canvas = classic_canvas(ground, NULL);
    MUST(surf_wet_paint_uv(canvas, u, v, &stain, &err));
    uint64_t digest = surf_wet_digest(canvas);
    surf_wet_destroy(canvas);
    return digest;
}

Test(wet_stains, a_round_stain_has_the_published_digest_at_any_scale) {
    cr_expect_eq(digest_of_stain(0.5F, 0.5F, stain_of_size(0.25F), 1), 0xa3bc55f8b50f7c3d);
    cr_expect_eq(digest_of_stain(0.5F, 0.5F, stain_of_size(1), 4), 0xa3bc55f8b50f7c3d);
}

Test(wet_stains, a_uv_that_is_no_number_paints_nothing) {
    surf_wet *blank = classic_canvas(ground_of_size(128, 128), NULL);
    cr_expect_eq(digest_of_stain(NAN, 0.5F, stain_of_size(0.25F), 1), surf_wet_digest(blank));
    surf_wet_destroy(blank);
}

Test(wet_stains, the_hash_has_the_published_bits) {
    static const uint32_t bits[4] = {1022846460, 1059634922, 1056243097, 1056841197};
    for (uint32_t i = 0; i < 4; i++) {
        float hash = surf_stain_hash(i);
        cr_expect_eq(surf_le32((const uint8_t *)&hash), bits[i]);
    }
}

Test(wet_stains, impacts_give_the_published_shapes) {
    static const struct {
        float diameter, speed, angle, major, minor;
        uint32_t spines, satellites;
    } rows[] = {{4, 1, 90, 9.10F, 9.10F, 5, 0},
                {4, 5, 90, 15.76F, 15.76F, 24, 24},
                {4, 5, 30, 15.76F, 7.88F, 4, 4},
                {2, 10, 15, 9.02F, 2.33F, 1, 1}};
    surf_wet *canvas = classic_canvas(ground_of_size(8, 8), NULL);
    for (size_t i = 0; i < SURF_COUNT(rows); i++) {
        surf_impact impact = {sizeof impact, rows[i].diameter / 1000, rows[i].speed, rows[i].angle,
                              0.2F};
        surf_stain stain = stain_of_size(1);
        MUST(surf_wet_impact(canvas, &impact, &stain, &err));
        cr_expect_float_eq(stain.major * 1000, rows[i].major, 0.006F, "row %zu", i);
        cr_expect_float_eq(stain.minor * 1000, rows[i].minor, 0.006F, "row %zu", i);
        cr_expect(stain.spines == rows[i].spines && stain.satellites == rows[i].satellites,
                  "row %zu", i);
    }
    surf_wet_destroy(canvas);
}

/* Two unit squares, at z = 0 and at z = -1 with other UVs. */
static surf_wet_model *two_walls(void) {
    static const float positions[] = {0, 0, 0,  1, 0, 0,  1, 1, 0,  0, 1, 0,
                                      0, 0, -1, 1, 0, -1, 1, 1, -1, 0, 1, -1};
    static const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 0};
    static const uint32_t indices[] = {4, 5, 6, 4, 6, 7, 0, 1, 2, 0, 2, 3};
    surf_wet_model *model = NULL;
    surf_context *ctx = test_context(1, true);
    MUST_FAIL(surf_wet_model_create(ctx, positions, uvs, 7, indices, 12, &model, &err),
              "7 vertices");
    MUST(surf_wet_model_create(ctx, positions, uvs, 8, indices, 12, &model, &err));
    return model;
}

Test(wet_stains, a_ray_paints_the_nearest_face_of_a_placed_model) {
    surf_wet_ground ground = ground_of_size(128, 128);
    surf_wet_model *model = two_walls();
    ground.model = model;
    surf_wet *canvas = classic_canvas(ground, NULL);
    /* Twice the size, turned so that its +z is the world's +x, and moved. */
    MUST(surf_wet_place(canvas, (float[12]){0, 0, 2, 10, 0, 2, 0, 20, -2, 0, 0, 30}, &err));
    surf_stain stain = stain_of_size(0.2F);
    const float from[3] = {15, 20 + 2 * 0.58F, 30 - 2 * 0.26F};
    bool hit = true;
    MUST(surf_wet_paint_ray(canvas, from, (float[3]){3, 0, 0}, &stain, &hit, &err));
    cr_expect_not(hit, "the model is behind it");
    MUST(surf_wet_paint_ray(canvas, from, (float[3]){NAN, 0, 0}, &stain, &hit, &err));
    cr_expect_not(hit);
    MUST(surf_wet_paint_ray(canvas, from, (float[3]){-3, 0, 0}, &stain, &hit, &err));
    cr_expect(hit);
    cr_expect_eq(surf_wet_digest(canvas), digest_of_stain(0.26F, 0.42F, stain, 1));
    surf_wet_destroy(canvas);
    surf_wet_model_destroy(model);
}

Test(wet_stains, a_spray_keeps_within_its_radius_sizes_and_ticks) {
    surf_wet *canvas = classic_canvas(ground_of_size(64, 64), NULL);
    surf_stain stain = stain_of_size(0.1F);
    surf_wet_event event = {sizeof event, 7, .stain = &stain, .uv = {0.9F, 0.5F}};
    event.spray = (surf_spray){.count = 300, .ticks = 30, .radius = 0.25F, .smallest = 0.2F};
    surf_schedule *schedule;
    MUST(surf_schedule_create(canvas, &schedule, &err));
    MUST(surf_schedule_add(schedule, &event, &err));
    cr_assert_eq(schedule->drops.count, 300);
    float furthest = 0;
    for (const surf_wet_drop *d = schedule->drops.items; d < schedule->drops.items + 300; d++) {
        furthest = fmaxf(furthest, hypotf(d->uv[0] - 0.9F, d->uv[1] - 0.5F));
        cr_assert(d->stain.major > 0.0199F && d->stain.major <= 0.1F && d->tick - 7 < 30);
        cr_assert_eq(d->missed, d->uv[0] > 1, "drops beyond the border must not pile up on it");
    }
    cr_expect(furthest > 0.23F && furthest < 0.2501F);
    MUST(surf_schedule_run(schedule, 22, &err));
    cr_expect_eq(schedule->played, 150);
    surf_schedule_destroy(schedule);
    surf_wet_destroy(canvas);
}

/* The sums come from evaluating the shape's formulas separately, with a system's maths library. */
Test(wet_stains, spines_and_satellites_cover_what_their_formulas_give) {
    static const struct {
        uint32_t seed, spines, satellites;
        float minor;
        double sum;
    } rows[] = {{3, 14, 6, 1, 1664214}, {9, 5, 5, 0.4F, 823770}, {1, 1, 1, 0.7F, 893402}};
    for (size_t i = 0; i < SURF_COUNT(rows); i++) {
        surf_wet *canvas = classic_canvas(ground_of_size(200, 200), NULL);
        surf_stain stain = {sizeof stain,
                            rows[i].seed,
                            1,
                            rows[i].minor,
                            rows[i].spines,
                            rows[i].satellites,
                            {3, 4},
                            1,
                            1,
                            0,
                            1};
        MUST(surf_wet_paint_uv(canvas, 0.5F, 0.5F, &stain, &err));
        cr_expect_float_eq(surf_wet_area(canvas) * 255 * 200 * 200, rows[i].sum, 0.01, "row %zu",
                           i);
        surf_wet_destroy(canvas);
    }
}
