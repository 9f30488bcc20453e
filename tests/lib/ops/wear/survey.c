#include "support/wear.h"

static surf_image *two_tones(uint32_t side, bool (*is_dark)(size_t), uint8_t dark, uint8_t light) {
    surf_image *image = test_image(side, side, SURF_GREY8);
    for (size_t at = 0; at < surf_image_area(image); at++)
        ((uint8_t *)image->pixels)[at] = is_dark(at) ? dark : light;
    return image;
}

static bool on_frame(size_t at) {
    return at % 8 < 3 || at / 64 % 32 < 4;
}

static bool chips_the_white(const surf_image *picture, const surf_wear_params *params) {
    const surf_image *chips = wear_picture(picture, params, 1).out[SURF_WEAR_CHIPS_MASK];
    for (size_t at = 0; at < surf_image_area(chips); at++)
        if (!on_frame(at) && byte_at(chips, at) > 64) return true;
    return false;
}

Test(wear_survey, lamps_yellow_while_their_frame_rusts) {
    const surf_image *lamp = two_tones(64, on_frame, 40, 255);
    surf_wear_params params = wear_params(SURF_WEAR_METAL);
    worn w = wear_picture(lamp, &params, 1);
    cr_expect_gt(cover_of(w.out[SURF_WEAR_CHIPS_MASK]), 0.1);
    cr_expect_not(chips_the_white(lamp, &params));
    size_t yellowed = 0;
    for (size_t at = 0; at < surf_image_area(lamp); at++)
        yellowed += !on_frame(at) && sample_at(w.out[0], at, 1) - sample_at(w.out[0], at, 2) > 5000;
    cr_expect_gt(yellowed, 500);
    params.lamp_amount = 0;
    w = wear_picture(lamp, &params, 1);
    EACH_TEXEL(lamp, on_frame(at) || same_texel(w.out[0], lamp, at));
}

Test(wear_survey, white_paint_and_glaze_are_lamps_only_if_so_stated) {
    const surf_image *white = two_tones(64, on_frame, 40, 255),
                     *pale = two_tones(64, on_frame, 40, 225);
    surf_wear_params tile = wear_params(SURF_WEAR_TILE), metal = wear_params(SURF_WEAR_METAL);
    cr_expect(chips_the_white(white, &tile) && chips_the_white(pale, &metal));
    metal.lamp_threshold = 1;
    cr_expect(chips_the_white(white, &metal));
    metal.lamp_threshold = 0.8F;
    cr_expect_not(chips_the_white(pale, &metal));
}

static bool on_mortar(size_t at) {
    size_t x = at % 32, y = at / 32;
    return y % 4 == 0 || (x + y / 4 % 2 * 4) % 8 == 0;
}

Test(wear_survey, a_tiny_dark_wall_has_its_upright_joints_and_pale_breaks) {
    const surf_image *wall = two_tones(32, on_mortar, 20, 70);
    surf_wear_params params = wear_params(SURF_WEAR_STONE);
    worn w = wear_picture(wall, &params, 0.8F);
    EACH_TEXEL(wall, (byte_at(w.out[SURF_WEAR_SEAMS], at) > 127) == on_mortar(at));
    size_t paler = 0;
    for (size_t at = 0; at < surf_image_area(wall); at++)
        paler += sample_at(w.out[0], at, 0) > 85 * 257;
    cr_expect_gt(paler, 50);
}

/* An artist who retouches a corner should not see the wear move everywhere else. */
Test(wear_survey, the_pattern_follows_the_seed_and_not_the_colours) {
    surf_wear_params params = wear_params(SURF_WEAR_METAL);
    uint64_t digests[3];
    for (uint32_t i = 0; i < 3; i++) {
        params.common.seed = i / 2;
        const surf_image *flat = flat_picture(32, 32, SURF_RGBA8, i ? 0.5F : 0.7F);
        digests[i] = surf_image_digest(wear_picture(flat, &params, 1).out[SURF_WEAR_MASK]);
    }
    cr_expect(digests[0] == digests[1] && digests[1] != digests[2]);
}
