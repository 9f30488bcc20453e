#include "ops/wear/levels/levels.h"
#include "support/support.h"

typedef struct worn {
    surf_image *picture;
    const uint8_t *indices, *mask;
} worn;

static surf_image *fixture(const char *path) {
    return test_read_png(test_source(path));
}

#define WALL "fixtures/levels_wall.png"
#define FLOOR "fixtures/levels_floor.png"

static surf_levels_params usual(uint32_t surface, uint32_t seed) {
    surf_levels_params params;
    surf_levels_params_init(&params, sizeof params);
    params.common.surface = surface;
    params.common.seed = seed;
    return params;
}

static surf_levels_params no_stages(uint32_t surface, uint32_t seed) {
    surf_levels_params params = usual(surface, seed);
    params.common = (surf_wear_common){.seed = seed, .surface = surface, .variants = 1};
    return params;
}

static worn wear_with(surf_context *ctx, const surf_image *picture, surf_levels_params params,
                      float amount, uint32_t variant) {
    surf_image *out = NULL, *mask = NULL;
    MUST(surf_wear_levels(ctx, picture, &params, amount, variant, &out, &mask, &err));
    return (worn){test_keep(out), out->pixels, test_keep(mask)->pixels};
}

static worn wear(const surf_image *picture, surf_levels_params params, float amount) {
    return wear_with(test_context(1, true), picture, params, amount, 0);
}

/* Of the texels whose new index is among the bits of `from`, the share that end among those of
 * `to`. */
static double share(const surf_image *picture, surf_levels_params params, unsigned from,
                    unsigned to) {
    const uint8_t *before = picture->pixels, *after = wear(picture, params, 0.5F).indices;
    size_t total = 0, turned = 0;
    for (size_t i = 0; i < surf_image_area(picture); i++) {
        total += from >> before[i] & 1;
        turned += from >> before[i] & to >> after[i] & 1;
    }
    return (double)turned / (double)total;
}

/* The wall, repeated or cut to a size, with its corner moved to (-left, -top). */
static surf_image *wall_of_size(uint32_t width, uint32_t height, uint32_t left, uint32_t top) {
    surf_image *wall = fixture(WALL), *picture = test_image(width, height, SURF_INDEXED8);
    picture->palette = wall->palette;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            ((uint8_t *)surf_image_row(picture, y))[x] = ((uint8_t *)surf_image_row(
                wall, (y + top) % wall->height))[(x + left) % wall->width];
    return picture;
}

enum { PAINT = 0x0e, BAND = 0x30, RUST = 0xc0 };

Test(levels, the_documented_shares_hold_for_every_seed) {
    surf_image *wall = fixture(WALL), *floor = fixture(FLOOR), *blank = fixture(FLOOR);
    memset(blank->pixels, 2, surf_image_area(blank));
    for (uint32_t seed = 0; seed < 5; seed++) {
        surf_levels_params p = no_stages(SURF_WEAR_WALL, seed);
        p.common.grime = 1;
        cr_expect_float_eq(share(blank, p, PAINT, 1 << 1), 0.35, 0.005);
        p.common.surface = SURF_WEAR_CEILING;
        cr_expect_float_eq(share(blank, p, PAINT, 1 << 1), 0.5, 0.005);
        p = no_stages(SURF_WEAR_WALL, seed);
        p.common.soot = 1;
        cr_expect_float_eq(share(blank, p, PAINT, 1), 0.35 * 0.3 / 5, 0.002);
        p = no_stages(SURF_WEAR_WALL, seed);
        p.common.chips = 1;
        cr_expect_float_eq(share(wall, p, PAINT, 1 << 6), 0.035, 0.001);
        p.figures.chip_share = 0.2F;
        cr_expect_float_eq(share(wall, p, PAINT, 1 << 6), 0.2, 0.003);
        p.common.band = 1;
        cr_expect_float_eq(share(wall, p, BAND, PAINT | RUST), 1 / 3.0, 0.005);
        cr_expect_float_eq(share(wall, p, BAND, RUST), 0.11, 0.005);
        p = no_stages(SURF_WEAR_FLOOR, seed);
        p.common.blotches = 1;
        cr_expect_float_eq(share(floor, p, PAINT, RUST), 0.06, 0.002);
    }
}

Test(levels, scrapes_keep_to_their_heights_at_any_density) {
    surf_image *wall = wall_of_size(384, 512, 0, 0);
    for (uint32_t scale = 1; scale <= 2; scale++) {
        surf_levels_params p = no_stages(SURF_WEAR_WALL, 1);
        p.common.scrapes = 4;
        p.figures.texels_per_meter = 64.0F * (float)scale;
        const uint8_t *mask = wear(wall, p, 0.5F).mask;
        cr_assert(memchr(mask, 255, surf_image_area(wall)));
        for (size_t i = 0; i < surf_image_area(wall); i++)
            if (mask[i]) cr_assert(511 - i / 384 >= 37 * scale && 511 - i / 384 <= 90 * scale);
    }
}

Test(levels, amount_zero_is_the_input_and_wear_only_grows) {
    surf_image *wall = wall_of_size(101, 131, 40, 125);
    for (uint32_t surface = 0; surface < 4; surface++) {
        surf_levels_params p = usual(surface, 3);
        p.common.variants = 1 + surface % 2;
        p.common.fade.top = 20 * (surface / 2);
        worn last = wear(wall, p, 0);
        cr_assert_eq(surf_image_digest(last.picture), surf_image_digest(wall));
        cr_assert_null(memchr(last.mask, 255, surf_image_area(wall)));
        for (int step = 1; step <= 8; step++) {
            worn now = wear(wall, p, (float)step / 8);
            size_t grown = 0, faults = 0;
            for (size_t i = 0; i < surf_image_area(wall); i++) {
                grown += now.mask[i] > last.mask[i];
                faults += now.mask[i] < last.mask[i] ||
                          (!now.mask[i] && now.indices[i] != ((uint8_t *)wall->pixels)[i]);
            }
            cr_assert(grown > 0 && faults == 0, "surface %u, step %d", surface, step);
            last = now;
        }
    }
}

Test(levels, variants_share_their_borders_at_any_density) {
    surf_image *wall = wall_of_size(150, 131, 7, 125);
    for (uint32_t trial = 0; trial < 8; trial++) {
        surf_levels_params p = usual(trial % 4, trial);
        p.common.variants = 3;
        p.figures.texels_per_meter = trial < 4 ? 64 : 200;
        worn a = wear(wall, p, 0.9F), b = wear_with(test_context(1, true), wall, p, 0.9F, 2);
        size_t inside = 0, border = 0;
        for (size_t i = 0; i < surf_image_area(wall); i++) {
            bool outermost = i % 150 == 0 || i % 150 == 149 || i / 150 == 0 || i / 150 == 130;
            *(outermost ? &border : &inside) += a.indices[i] != b.indices[i];
        }
        cr_expect(border == 0 && inside > 2000, "trial %u: %zu and %zu", trial, border, inside);
    }
}

Test(levels, seams_are_found_across_the_edges) {
    surf_image *picture = wall_of_size(40, 30, 10, 10), *seams = NULL;
    uint8_t *indices = picture->pixels, expected[40 * 30] = {0};
    memset(indices, 2, sizeof expected);
    for (size_t i = 0; i < 12; i++) {
        size_t across = 15 * 40 + (35 + i) % 40, upright = (24 + i) % 30 * 40 + 20;
        indices[across] = indices[upright] = 0;
        expected[across] = expected[upright] = 255;
        if (i < 11) indices[across + 80] = indices[upright + 3] = 0;
    }
    MUST(surf_levels_seams(test_context(1, true), picture, NULL, &seams, &err));
    cr_expect_arr_eq(test_keep(seams)->pixels, expected, sizeof expected);
}

Test(levels, protected_faded_reserved_and_clear_texels_are_spared) {
    surf_image *wall = fixture(WALL), *protect = test_image(192, 256, SURF_GREY8);
    memset(surf_image_row(wall, 70), 8, 192);
    memset(surf_image_row(wall, 72), 9, 192);
    memset(surf_image_row(protect, 200), 255, 192 * 30);
    wall->palette.rgba[9][3] = 0;
    surf_levels_params p = usual(SURF_WEAR_WALL, 0);
    p.reserved = (const uint32_t[][2]){{8, 8}};
    p.reserved_count = 1;
    p.common.protect = protect;
    p.common.fade.left = 30;
    const uint8_t *mask = wear(wall, p, 1).mask;
    for (size_t y = 0; y < 256; y++) {
        bool spared = y == 70 || y == 72 || (y >= 200 && y < 230);
        cr_assert_null(memchr(mask + y * 192, 255, spared ? 192 : 1), "row %zu", y);
    }
    cr_expect(memchr(mask + 71 * (size_t)192, 255, 192));
}

Test(levels, other_indices_can_play_the_roles_and_missing_rust_is_added) {
    surf_image *wall = fixture(WALL), *turned = fixture(WALL);
    for (size_t i = 0; i < surf_image_area(wall); i++)
        ((uint8_t *)turned->pixels)[i] = 5 - ((uint8_t *)wall->pixels)[i];
    for (size_t i = 0; i < 6; i++) memcpy(turned->palette.rgba[5 - i], wall->palette.rgba[i], 4);
    turned->palette.count = 6;
    surf_levels_params p = usual(SURF_WEAR_WALL, 0);
    uint64_t expected = surf_image_digest(wear(wall, p, 0.5F).picture);
    p.roles = (surf_level_roles){5, 4, 3, 2, 1, 0, 9, 6};
    worn got = wear(turned, p, 0.5F);
    cr_expect_eq(surf_image_digest(got.picture), expected);
    cr_expect_eq(got.picture->palette.count, 10);
}

Test(levels, threads_and_kernels_never_change_the_pixels) {
    static const uint32_t sizes[][2] = {{1, 1}, {2, 300}, {300, 3}, {1031, 523}};
    for (uint32_t i = 0; i < 4; i++) {
        surf_image *wall = wall_of_size(sizes[i][0], sizes[i][1], 20, 20);
        surf_levels_params p = usual(i % 2 ? SURF_WEAR_WALL : SURF_WEAR_FLOOR, i);
        cr_expect_eq(
            surf_image_digest(wear_with(test_context(3, true), wall, p, 0.8F, 0).picture),
            surf_image_digest(wear_with(test_context(1, false), wall, p, 0.8F, 0).picture));
    }
}

static void expect_refusal(const surf_image *picture, surf_levels_params params, const char *word) {
    surf_image *out = NULL;
    MUST_FAIL(surf_wear_levels(test_context(1, true), picture, &params, 0.5F, 0, &out, NULL, &err),
              word);
    cr_expect_null(out);
}

Test(levels, a_picture_that_is_no_level_picture_is_refused_with_the_reason) {
    surf_levels_params p = usual(SURF_WEAR_WALL, 0);
    surf_image *wall = fixture(WALL);
    expect_refusal(test_image(4, 4, SURF_RGBA8), p, "no palette indices");
    expect_refusal(test_image(4, 4, SURF_INDEXED8), p, "`dark_body`");
    memset(wall->pixels, 0, surf_image_area(wall));
    expect_refusal(wall, p, "no paint");
    ((uint8_t *)surf_image_row(wall, 9))[5] = 11;
    expect_refusal(wall, p, "index 11, at (5, 9)");
    p.roles.rust = 2;
    expect_refusal(wall, p, "plays both");
}
