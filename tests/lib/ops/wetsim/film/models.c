/* The film on models. */
#include "ops/wetsim/film/film.h"
#include "scene.h"

#define SIDE 0.2F

/* Each quad is four corners of x, y, z, u and v. */
static surf_wet_model *model_of(const scene *s, const float (*corners)[5], uint32_t quads) {
    float positions[8][3], uvs[8][2];
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
    for (uint32_t i = 0; i < quads * 4; i++) {
        memcpy(positions[i], corners[i], sizeof positions[i]);
        memcpy(uvs[i], corners[i] + 3, sizeof uvs[i]);
    }
    surf_wet_model *model = NULL;
    MUST(surf_wet_model_create(s->ctx, positions[0], uvs[0], quads * 4, indices, quads * 6, &model,
                               &err));
    return model;
}

static surf_wet *shot(const scene *s, float x, float y, uint32_t ticks) {
    surf_wet *canvas = blank_canvas(s);
    bool hit = false;
    MUST(
        surf_wet_paint_ray(canvas, (float[]){x, y, 1}, (float[]){0, 0, -1}, &s->stain, &hit, &err));
    cr_assert(hit);
    MUST(surf_wet_tick(canvas, ticks, &err));
    return canvas;
}

/* The upper half of a wall at the picture's top left, and the lower at its bottom right, turned so
 * that down is left. */
static const float split_wall[8][5] = {{0, 0.1F, 0, 0, 0.25F},   {SIDE, 0.1F, 0, 0.5F, 0.25F},
                                       {SIDE, SIDE, 0, 0.5F, 0}, {0, SIDE, 0, 0, 0},
                                       {0, 0, 0, 0.75F, 0.5F},   {SIDE, 0, 0, 0.75F, 1},
                                       {SIDE, 0.1F, 0, 1, 1},    {0, 0.1F, 0, 1, 0.5F}};

Test(film_models, runs_line_up_across_a_seam_and_leave_by_the_open_edge) {
    scene s = usual_scene();
    surf_wet_model *model = model_of(&s, split_wall, 2);
    s.ground.model = model;
    s.ground.width = s.ground.height = 512;
    s.params.padding = 0;
    s.stain.volume = 3;
    surf_wet *canvas = shot(&s, 0.1F, 0.15F, 700);
    expect_balance(canvas);
    cr_expect_gt(surf_wet_ledger(canvas).run_off, 0);
    surf_image *amount = finished(&s, canvas, SURF_WET_AMOUNT);
    int wet = 0, unmatched = 0;
    for (int i = 0; i < 256; i++) {
        wet += *texel(amount, i, 127) > 0;
        unmatched += (*texel(amount, i, 127) > 0) != (*texel(amount, 511, 256 + i) > 0);
    }
    cr_expect(wet > 10 && unmatched < wet / 6, "%d of %d texels do not go on", unmatched, wet);
    surf_wet_model_destroy(model);
}

Test(film_models, a_stain_is_round_on_stretched_uvs_and_is_padded) {
    static const float wall[4][5] = {
        {0, 0, 0, 0, 0.25F}, {SIDE, 0, 0, 1, 0.25F}, {SIDE, SIDE, 0, 1, 0}, {0, SIDE, 0, 0, 0}};
    scene s = usual_scene();
    surf_wet_model *model = model_of(&s, wall, 1);
    s.ground.model = model;
    s.ground.width = s.ground.height = 200;
    s.params.padding = 5;
    extent wet = extent_of(finished(&s, shot(&s, 0.1F, 0.1F, 0), SURF_WET_AMOUNT));
    cr_expect_float_eq(wet.right - wet.left + 1, 62, 6);
    cr_expect_float_eq(wet.bottom - wet.top + 1, 16, 2);
    cr_expect_eq(extent_of(finished(&s, shot(&s, 0.1F, 0.001F, 0), SURF_WET_AMOUNT)).bottom, 54);
    surf_wet *canvas = blank_canvas(&s);
    MUST_FAIL(surf_wet_paint_uv(canvas, 0.5F, 0.9F, &s.stain, &err), "no triangle");
    surf_wet_destroy(canvas);
    surf_wet_model_destroy(model);
}

Test(film_models, the_pull_through_a_cell_sums_to_zero_on_a_tilted_plane) {
    static const float slope[4][5] = {
        {0, 0, 0.11F, 0, 1}, {SIDE, 0, 0.18F, 1, 1}, {SIDE, SIDE, 0.07F, 1, 0}, {0, SIDE, 0, 0, 0}};
    scene s = usual_scene();
    surf_wet_model *model = model_of(&s, slope, 1);
    s.ground.model = model;
    surf_wet *canvas = shot(&s, 0.1F, 0.1F, 0);
    const film *f = (const film *)canvas;
    int strongest = 0;
    for (size_t i = 0; i < f->open.count; i++) {
        int sum = 0;
        for (int side = 0; side < FILM_SIDES; side++) {
            sum += f->open.items[i]->pull[side];
            strongest = SURF_MAX(strongest, f->open.items[i]->pull[side]);
        }
        cr_assert_leq(abs(sum), 3);
    }
    cr_expect_gt(strongest, FILM_ONE / 2);
    cr_expect_float_eq(surf_wet_area(canvas), SURF_PI * 0.03 * 0.03, 5e-4);
    surf_wet_destroy(canvas);
    surf_wet_model_destroy(model);
}

Test(film_models, gravity_is_the_worlds_even_if_the_model_is_turned_later) {
    scene s = usual_scene();
    surf_wet_model *model = model_of(&s, split_wall, 2);
    s.ground.model = model;
    s.params.padding = 0;
    s.stain.major = 0.04F;
    s.stain.volume = 3;
    surf_wet *canvas = shot(&s, 0.04F, 0.15F, 0);
    /* The model's +x becomes the world's down. */
    MUST(surf_wet_place(canvas, (float[]){0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0}, &err));
    MUST(surf_wet_tick(canvas, 500, &err));
    extent wet = extent_of(finished(&s, canvas, SURF_WET_AMOUNT));
    cr_expect(wet.right > 35 && wet.bottom < 28, "%d, %d", wet.right, wet.bottom);
    surf_wet_model_destroy(model);
}

Test(film_models, a_stain_does_not_reach_the_back_of_a_slab_nor_rain_its_underside) {
    static const float slab[8][5] = {{0, 0, 0.01F, 0, 1},          {SIDE, 0, 0.01F, 0.4F, 1},
                                     {SIDE, SIDE, 0.01F, 0.4F, 0}, {0, SIDE, 0.01F, 0, 0},
                                     {SIDE, 0, 0, 0.6F, 1},        {0, 0, 0, 1, 1},
                                     {0, SIDE, 0, 1, 0},           {SIDE, SIDE, 0, 0.6F, 0}};
    scene s = usual_scene();
    surf_wet_model *model = model_of(&s, slab, 2);
    s.ground.model = model;
    s.params.padding = 0;
    s.params.rain = 2000;
    s.params.world_gravity[1] = 0;
    s.params.world_gravity[2] = -1;
    extent wet = extent_of(finished(&s, shot(&s, 0.1F, 0.1F, 30), SURF_WET_AMOUNT));
    cr_expect(wet.top < 20 && wet.bottom > 108 && wet.right < 54);
    surf_wet_model_destroy(model);
}

Test(film_models, turning_a_model_changes_nothing_that_has_dried) {
    scene s = usual_scene();
    surf_wet_model *model = model_of(&s, split_wall, 2);
    s.ground.model = model;
    surf_wet *canvas = shot(&s, 0.1F, 0.15F, UNTIL_DRY);
    uint64_t before = surf_image_digest(drawn(&s, canvas, SURF_WET_ALBEDO));
    MUST(surf_wet_place(canvas, (float[]){0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0}, &err));
    MUST(surf_film_lay_out((film *)canvas, &err));
    cr_expect_eq(surf_image_digest(finished(&s, canvas, SURF_WET_ALBEDO)), before);
    surf_wet_model_destroy(model);
}
