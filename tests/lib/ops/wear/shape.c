#include "support/wear.h"

enum { FACE = 64, FACES = 4 };

/* The profile of a step, drawn out along z: the ground, a riser, the tread, and more tread. Each
 * face has a quarter of the picture, and the last lies in it upside down and back to front. */
static surf_model *step_model(void) {
    static const surf_vec2 profile[] = {{-1, 0}, {0, 0}, {0, 1}, {1, 1}, {2, 1}};
    static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    surf_model *model;
    MUST(surf_model_create((surf_model_shape){.triangles = (size_t)2 * FACES, .uv_sets = 1}, &model,
                           &err));
    for (int i = 0; i < 6 * FACES; i++) {
        int face = i / 6, along = corners[i % 6][0], deep = corners[i % 6][1], turned = face == 3;
        model->positions[i] =
            (surf_vec3){profile[face + along].x, profile[face + along].y, (float)deep};
        model->uvs[0][i] =
            (surf_vec2){(float)(face + (along ^ turned)) / FACES, (float)(deep ^ turned)};
    }
    MUST(surf_model_finish(model, &err));
    return model;
}

static worn wear_step(surf_wear_model shape, surf_context *ctx) {
    surf_model *model = step_model();
    surf_wear_params params = wear_params(SURF_WEAR_STONE);
    shape.model = model;
    shape.samples = 16;
    worn result = wear_all((wear_case){
        {{flat_picture(FACES * FACE, FACE, SURF_RGBA8, 0.7F)}}, 0.8F, &params, 0, ctx, &shape});
    surf_model_destroy(model);
    return result;
}

static double columns(const surf_image *mask, size_t left, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < FACE * count; i++)
        sum += byte_at(mask, i / count * mask->width + left + i % count);
    return sum / 255 / (double)(FACE * count);
}

Test(wear_shape, chips_take_edges_dirt_takes_corners_and_dust_lies_on_top) {
    worn w = wear_step((surf_wear_model){sizeof(surf_wear_model), .gravity = {0, -1, 0}}, NULL);
    const surf_image *chips = w.out[SURF_WEAR_CHIPS_MASK], *grime = w.out[SURF_WEAR_GRIME_MASK];
    cr_expect_gt(columns(chips, 127, 2), 2 * cover_of(chips));
    cr_expect_gt(columns(grime, 60, 8), 2 * columns(grime, 140, 100));
    cr_expect_gt(columns(w.out[SURF_WEAR_DUST_MASK], 128, 128), 0.5);
    cr_expect_eq(columns(w.out[SURF_WEAR_DUST_MASK], 65, 62), 0);
    /* The edge's chips stain the riser below them, and not the level tread. */
    cr_expect_gt(columns(w.out[SURF_WEAR_STAINS_MASK], 122, 4), columns(chips, 122, 4));
    cr_expect_eq(columns(w.out[SURF_WEAR_STAINS_MASK], 129, 127), 0);
    worn tipped = wear_step((surf_wear_model){sizeof(surf_wear_model), .gravity = {5, 0, 0}}, NULL);
    cr_expect_gt(columns(tipped.out[SURF_WEAR_DUST_MASK], 65, 62), 0.5);
    cr_expect_eq(columns(tipped.out[SURF_WEAR_DUST_MASK], 130, 120), 0);
}

Test(wear_shape, wear_runs_on_over_a_uv_seam) {
    const surf_image *out =
        wear_step((surf_wear_model){sizeof(surf_wear_model), .gravity = {0, -1, 0}}, NULL).out[0];
    double seam = 0, inside = 0, strangers = 0;
    for (size_t y = 0; y < FACE; y++) {
        int own = sample_at(out, y * 256 + 191, 1);
        seam += abs(own - sample_at(out, (FACE - 1 - y) * 256 + 255, 1));
        inside += abs(own - sample_at(out, y * 256 + 190, 1));
        strangers += abs(own - sample_at(out, y * 256 + 192, 1));
    }
    cr_expect(seam < inside * 1.5 && seam < strangers * 0.75, "%g, %g, %g", seam, inside,
              strangers);
}

Test(wear_shape, a_groove_in_the_height_map_is_a_seam_and_gathers_dirt) {
    surf_image *height = flat_picture(FACES * FACE, FACE, SURF_GREY8, 0.8F);
    for (uint32_t y = 0; y < FACE; y++) memset((uint8_t *)surf_image_row(height, y) + 159, 40, 3);
    surf_model *model = step_model();
    surf_wear_model shape = {sizeof shape, .model = model, .samples = 4, .gravity = {0, -1, 0}};
    worn w = wear_all((wear_case){{{[SURF_PBR_HEIGHT] = height}}, 0.6F, .model = &shape});
    surf_model_destroy(model);
    cr_expect_gt(columns(w.out[SURF_WEAR_SEAMS], 159, 3), 0.9);
    cr_expect_eq(columns(w.out[SURF_WEAR_SEAMS], 165, 80), 0);
    cr_expect_gt(columns(w.out[SURF_WEAR_GRIME_MASK], 159, 3),
                 2 * columns(w.out[SURF_WEAR_GRIME_MASK], 175, 70));
}

static bool is_high(const void *user, const float position[3], const float normal[3]) {
    return position[1] + normal[1] * 0.01F > *(const float *)user;
}

Test(wear_shape, a_lookup_leaves_places_new) {
    worn w = wear_step((surf_wear_model){sizeof(surf_wear_model), .gravity = {0, -1, 0},
                                         .is_worn = is_high, .user = &(float){0.5F}},
                       NULL);
    cr_expect_eq(columns(w.out[SURF_WEAR_MASK], 0, 96), 0);
    cr_expect_gt(columns(w.out[SURF_WEAR_MASK], 96, 32), 0.1);
}

Test(wear_shape, threads_and_kernels_never_change_a_pixel) {
    surf_wear_model shape = {sizeof shape, .gravity = {0.2F, -1, 0}};
    cr_expect_eq(surf_image_digest(wear_step(shape, test_context(1, false)).out[0]),
                 surf_image_digest(wear_step(shape, test_context(3, true)).out[0]));
}
