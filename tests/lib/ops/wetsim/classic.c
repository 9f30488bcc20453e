#include "support/classic.h"
#include "base/hash.h"
#include "ops/wetsim/classic/shade.h"
#include "reference/classic.h"

static uint64_t total_amount(surf_wet *canvas) {
    double texels = (double)canvas->ground.width * canvas->ground.height;
    return (uint64_t)round(surf_wet_area(canvas) * 255 * texels);
}

static uint64_t layer_digest(surf_wet *canvas, surf_wet_layer layer) {
    surf_image *image = test_image(canvas->ground.width, canvas->ground.height, SURF_RGBA8);
    MUST(surf_wet_draw(canvas, &(surf_wet_target){image, layer, 0}, 1, &err));
    return surf_fnv(SURF_FNV_START, image->pixels, 4 * surf_image_area(image));
}

typedef struct vector {
    uint32_t width, height, ticks;
    float gravity_x, gravity_y, drip, spread;
    uint32_t dry;
    float absorb;
    uint64_t total, state, albedo, material;
} vector;

// clang-format off
static const vector vectors[] = {
    {32, 32, 1, 0, 1, 0.35F, 0.08F, 1800, 0.15F, 17956, 0xfe47aa4285847120, 0xe59b85cfbd150ac6, 0x1bf579428a7bb056},
    {32, 32, 60, 0, 1, 0.35F, 0.08F, 1800, 0.15F, 37547, 0xd0c11ffbf4c7354d, 0xbb2a1dbc12871d3a, 0x816982748a6b1568},
    {32, 32, 1900, 0, 1, 0.35F, 0.08F, 1800, 0.15F, 17953, 0x933e48bb215cefc7, 0x07758118b67056c2, 0x9c3d1c41540af77b},
    {32, 32, 50, -1, 1, 0, 1, 40, 0, 520, 0xef6c21c7d9b23bb7, 0x42fb2fea5e7fbe41, 0xa1a199b7180bea55},
    {32, 32, 30, 0, -1, 0.5F, 0.42F, 7, 0.3F, 11396, 0xec3f78c85fbb5fff, 0x9faafd1231a5bbb1, 0xb8eecb140c476027},
    {32, 32, 45, 0, 0, 1, 0.7F, 100, 1, 7390, 0x41eb34aad76956a9, 0xb879690844facefa, 0x6bdd31e083163a5b},
    {40, 17, 25, 1, 0, 0.35F, 0.08F, 1800, 0.15F, 33176, 0x4f630032cde02914, 0xfa3894ea390daac2, 0x5a6cfc841fc27f24},
};
// clang-format on

Test(classic, gives_the_published_digests) {
    surf_image *mask = test_image(12, 12, SURF_GREY8);
    for (int i = 0; i < 144; i++)
        ((uint8_t *)mask->pixels)[i] = (uint8_t)(37 * (i % 12) + (101 + 13 * (i % 12)) * (i / 12));
    for (const vector *v = vectors; v < vectors + SURF_COUNT(vectors); v++) {
        surf_classic_params params = {
            sizeof params, v->dry, v->drip, v->spread, v->absorb, {v->gravity_x, v->gravity_y}, 0};
        surf_wet *canvas = classic_canvas(ground_of_size(v->width, v->height), &params);
        for (uint32_t tick = 0; tick < v->ticks; tick++) {
            if (tick == 0) MUST(surf_wet_paint_mask(canvas, mask, 4, 2, &err));
            if (tick == 20) MUST(surf_wet_paint_mask(canvas, mask, 9, 6, &err));
            if (tick == 22) MUST(surf_wet_paint_mask(canvas, mask, -5, 25, &err));
            MUST(surf_wet_tick(canvas, 1, &err));
        }
        char name = (char)('A' + (v - vectors));
        cr_expect_eq(total_amount(canvas), v->total, "vector %c", name);
        cr_expect_eq(surf_wet_digest(canvas), v->state, "vector %c", name);
        cr_expect_eq(layer_digest(canvas, SURF_WET_ALBEDO), v->albedo, "vector %c", name);
        cr_expect_eq(layer_digest(canvas, SURF_WET_METALLIC_ROUGHNESS), v->material, "vector %c",
                     name);
        surf_wet_destroy(canvas);
    }
}

Test(classic, the_drying_curve_is_the_published_one) {
    static surf_drying_curve curve;
    MUST(surf_classic_curve(SURF_LIQUID_BLOOD, &curve, &err));
    cr_expect_eq(surf_fnv(SURF_FNV_START, curve.steps, sizeof curve.steps), 0xf4ed7d8b4d609bea);
}

#define ONE_OF(random, type, ...)                                                                  \
    ((const type[]){                                                                               \
        __VA_ARGS__})[test_random(random) % (sizeof(type[]){__VA_ARGS__} / sizeof(type))]

static surf_classic_params random_params(uint32_t *random) {
    surf_classic_params params = classic_defaults();
    params.drip_rate = ONE_OF(random, float, 0, 0.1F, 0.35F, 0.35F, 0.8F, 1);
    params.spread_rate =
        ONE_OF(random, float, 0, 0.02F, 0.08F, 0.08F, 0.29F, 0.53F, 0.59F, 0.7F, 1);
    params.dry_ticks = ONE_OF(random, uint32_t, 1, 7, 40, 300, 300, 700, 1800, 65535);
    params.absorbency = ONE_OF(random, float, 0, 0.15F, 0.15F, 0.6F, 1);
    for (int axis = 0; axis < 2; axis++) params.gravity[axis] = ONE_OF(random, float, -1, 0, 0, 2);
    return params;
}

static void stamp_both(surf_wet *tuned, plain_canvas *plain, uint32_t *random) {
    uint32_t width = 1 + test_random(random) % 40, height = 1 + test_random(random) % 30;
    surf_image *mask = solid_mask(width, height, ONE_OF(random, uint8_t, 60, 255, 255));
    bool speckled = test_random(random) % 2;
    for (size_t i = 0; speckled && i < surf_image_area(mask); i++)
        ((uint8_t *)mask->pixels)[i] = (uint8_t)test_random(random);
    int left = (int)(test_random(random) % (tuned->ground.width + 9)) - 9;
    int top = (int)(test_random(random) % (tuned->ground.height + 9)) - 9;
    MUST(surf_wet_paint_mask(tuned, mask, left, top, &err));
    plain_canvas_stamp(plain, mask, left, top);
}

Test(classic, skipping_and_vectors_agree_with_the_plain_rules) {
    surf_context *contexts[2] = {test_context(1, false), test_context(1, true)};
    for (uint32_t seed = 0; seed < 120; seed++) {
        uint32_t random = seed, width = 1 + test_random(&random) % 150;
        surf_wet_ground ground = ground_of_size(width, 1 + test_random(&random) % 60);
        surf_classic_params params = random_params(&random);
        plain_canvas plain = plain_canvas_make(test_arena(), width, ground.height, &params);
        surf_wet *tuned = NULL;
        MUST(surf_wet_create_classic(contexts[seed % 2], &ground, &params, &tuned, &err));
        for (int round = 0; round < 6; round++) {
            if (round < 2 || test_random(&random) % 2) stamp_both(tuned, &plain, &random);
            uint32_t ticks = ONE_OF(&random, uint32_t, 1, 3, 20, 150);
            MUST(surf_wet_tick(tuned, ticks, &err));
            while (ticks-- > 0) plain_canvas_tick(&plain);
            /* Reading brings idle tiles up to date, which would hide a fault in leaving them. */
            if (round % 3 != 2) continue;
            cr_assert_eq(surf_wet_is_dry(tuned), plain_canvas_is_dry(&plain), "seed %u", seed);
            cr_assert_eq(surf_wet_digest(tuned), plain_canvas_digest(&plain), "seed %u", seed);
        }
        surf_wet_destroy(tuned);
    }
}

Test(classic, ages_up_to_the_longest_span_soak_exactly) {
    surf_classic_params params = {sizeof params, 65535, 1, 0.08F, 0.9F, {0, 0}, 0};
    surf_wet *tuned = classic_canvas(ground_of_size(3, 2), &params);
    plain_canvas plain = plain_canvas_make(test_arena(), 3, 2, &params);
    for (int round = 0; round < 70; round++) {
        surf_image *mask = solid_mask(1, 2, 255);
        for (int x = 0; x < 3 && round < 3; x += 1 + round) {
            MUST(surf_wet_paint_mask(tuned, mask, x, 0, &err));
            plain_canvas_stamp(&plain, mask, x, 0);
        }
        MUST(surf_wet_tick(tuned, 997, &err));
        for (int tick = 0; tick < 997; tick++) plain_canvas_tick(&plain);
        cr_assert_eq(surf_wet_digest(tuned), plain_canvas_digest(&plain), "round %d", round);
    }
    surf_wet_destroy(tuned);
}

Test(classic, threads_never_change_the_state) {
    uint64_t digests[4];
    surf_wet_ground ground = ground_of_size(701, 517);
    surf_image *mask = solid_mask(690, 500, 0);
    uint32_t random = 5;
    for (size_t i = 0; i < surf_image_area(mask); i++)
        ((uint8_t *)mask->pixels)[i] = (uint8_t)test_random(&random);
    for (uint32_t i = 0; i < 4; i++) {
        surf_wet *canvas = NULL;
        MUST(surf_wet_create_classic(test_context(1 + 2 * i, true), &ground, NULL, &canvas, &err));
        MUST(surf_wet_paint_mask(canvas, mask, 5, 3, &err));
        MUST(surf_wet_tick(canvas, 12, &err));
        digests[i] = surf_wet_digest(canvas);
        cr_expect_eq(digests[i], digests[0], "%u threads", 1 + 2 * i);
        surf_wet_destroy(canvas);
    }
}

Test(classic, drip_and_spread_conserve_liquid_below_two_thirds) {
    for (int hundredths = 0; hundredths <= 66; hundredths += 11) {
        surf_classic_params params = {sizeof params, 1800, 0.35F, (float)hundredths / 100, 0,
                                      {0, 1},        0};
        surf_wet *canvas = classic_canvas(ground_of_size(70, 120), &params);
        MUST(surf_wet_paint_mask(canvas, solid_mask(20, 15, 240), 25, 5, &err));
        MUST(surf_wet_tick(canvas, 40, &err));
        cr_expect_eq(total_amount(canvas), 20 * 15 * 240, "spread_rate 0.%02d", hundredths);
        surf_wet_destroy(canvas);
    }
    cr_expect_str_empty(test_warnings());
}

Test(classic, a_spread_rate_that_creates_liquid_is_warned_of) {
    surf_classic_params params = {sizeof params, 1800, 1, 1, 0, {0, 0}, 0};
    surf_wet *canvas = classic_canvas(ground_of_size(32, 32), &params);
    MUST(surf_wet_paint_mask(canvas, solid_mask(1, 1, 2), 16, 16, &err));
    MUST(surf_wet_tick(canvas, 1, &err));
    cr_expect_eq(total_amount(canvas), 4);
    cr_expect(strstr(test_warnings(), "no longer conserved"));
    surf_wet_destroy(canvas);
}

Test(classic, liquid_runs_one_texel_a_tick) {
    surf_classic_params params = {sizeof params, 1800, 0, 0, 0, {0, 1}, 0};
    surf_wet *canvas = classic_canvas(ground_of_size(1, 80), &params);
    MUST(surf_wet_paint_mask(canvas, solid_mask(1, 1, 255), 0, 0, &err));
    for (uint32_t tick = 1; tick < 79; tick++) {
        uint8_t front[2];
        uint16_t ages[2];
        MUST(surf_wet_tick(canvas, 1, &err));
        MUST(surf_wet_read(canvas, 0, tick, 1, 2, front, ages, &err));
        cr_assert(front[0] == 255 - tick && front[1] == 0 && ages[0] == tick, "tick %u", tick);
    }
    surf_wet_destroy(canvas);
}

Test(classic, a_liquid_changes_the_picture_and_never_the_state) {
    uint64_t states[7], pictures[7];
    for (uint32_t liquid = 0; liquid < 7; liquid++) {
        surf_classic_params params = classic_defaults();
        params.liquid = liquid;
        surf_wet *canvas = classic_canvas(ground_of_size(8, 8), &params);
        MUST(surf_wet_paint_mask(canvas, solid_mask(4, 4, 255), 2, 0, &err));
        MUST(surf_wet_tick(canvas, 3, &err));
        states[liquid] = surf_wet_digest(canvas);
        pictures[liquid] = layer_digest(canvas, SURF_WET_ALBEDO);
        cr_expect(states[liquid] == states[0] &&
                  (liquid == 0 || pictures[liquid] != pictures[liquid - 1]));
        surf_wet_destroy(canvas);
    }
}
