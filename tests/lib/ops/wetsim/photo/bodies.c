/* The photo look on a flat canvas: each body against what it must conserve, or a closed form. */
#include "../film/scene.h"
#include "ops/wetsim/photo/rain.h"

#define CUBIC_MM (8.0 / 32000) /* in a unit of the ledger */

static scene photo_scene(bool floor) {
    scene s = usual_scene();
    s.params.look = SURF_FILM_PHOTO;
    s.params.gravity[1] = floor ? 0 : 1;
    s.params.values.absorbency = 0;
    return s;
}

/* In cubic millimetres, of a picture whose white is this many deep. */
static double volume_of(const scene *s, const surf_image *image, double white) {
    double sum = 0, side = 1000.0 * s->ground.meters_per_uv / s->ground.width;
    for (size_t i = 0; i < surf_image_area(image); i++)
        sum += image->format == SURF_GREY8 ? ((const uint8_t *)image->pixels)[i] / 255.0
                                           : ((const uint16_t *)image->pixels)[i] / 65535.0;
    return sum * white * side * side;
}

static double tilt_at(const surf_image *normal, int x, int y) {
    return fabs(texel(normal, x, y)[0] - 127.5) + fabs(texel(normal, x, y)[1] - 127.5);
}

/* A groove 3 texels wide lies along row 64. */
static surf_image *grooved(void) {
    surf_image *height = test_image(128, 128, SURF_GREY16);
    for (size_t i = 0; i < surf_image_area(height); i++)
        ((uint16_t *)height->pixels)[i] = i / 128 >= 63 && i / 128 <= 65 ? 0 : 26000;
    return height;
}

Test(photo, every_body_balances_as_it_dries) {
    for (int kind = 0; kind < 6; kind++) {
        scene s = photo_scene(kind % 2);
        s.params.values.absorbency = 0.3F;
        s.params.values.dry_ticks = 200;
        s.stain.spines = kind < 2 ? 9 : 0;
        s.stain.volume = 3;
        s.stain.major = 0.04F;
        s.stain.leak_ticks = kind >= 4 ? 40 : 0;
        s.params.leak_cycles = kind >= 4 ? 12 : 1;
        s.params.rain = kind == 2 || kind == 3 ? 9000 : 0;
        s.params.rain_ticks = 100;
        s.params.wicking = kind == 5 ? 0.5F : 0;
        surf_wet *canvas = stained_canvas(&s, 0.5F, 0.3F, 0);
        for (int step = 0; step < 100 && !surf_wet_is_dry(canvas); step++) {
            expect_balance(canvas);
            MUST(surf_wet_tick(canvas, 97, &err));
        }
        cr_expect(surf_wet_is_dry(canvas), "kind %d never dries", kind);
        cr_expect_gt(surf_wet_ledger(canvas).absorbed, 0);
        expect_balance(canvas);
        surf_wet_destroy(canvas);
    }
}

Test(photo, a_splash_shows_its_volume_at_any_size) {
    for (uint32_t side = 64; side <= 256; side *= 4) {
        scene s = photo_scene(true);
        s.ground.width = s.ground.height = side;
        s.stain.spines = s.stain.satellites = 12;
        surf_wet *canvas = stained_canvas(&s, 0.5F, 0.5F, 1);
        double landed = SURF_PI * 30 * 30 * 0.29;
        cr_expect_float_eq((double)surf_wet_ledger(canvas).added * CUBIC_MM, landed, 1);
        double shown = volume_of(&s, finished(&s, canvas, SURF_WET_AMOUNT), 1);
        cr_expect_float_eq(shown / landed, 1, 0.2);
    }
}

Test(photo, a_splash_on_a_wall_is_all_in_the_ledger_while_it_drains) {
    scene s = photo_scene(false);
    s.stain.major = 0.1F;
    s.stain.spines = s.stain.satellites = 12;
    s.stain.volume = 2;
    surf_wet *canvas = stained_canvas(&s, 0.5F, 0.3F, 1);
    uint64_t added = surf_wet_ledger(canvas).added;
    cr_expect_float_eq((double)added * CUBIC_MM, 2 * SURF_PI * 50 * 50 * 0.29, 1);
    for (int step = 0; step < 6; step++) {
        MUST(surf_wet_tick(canvas, 90, &err));
        cr_expect_eq(surf_wet_ledger(canvas).added, added);
        expect_balance(canvas);
    }
    surf_wet_destroy(canvas);
}

Test(photo, a_pool_stands_one_puddle_deep_and_holds_its_volume) {
    scene s = photo_scene(true);
    s.stain.volume = 16;
    s.params.values.dry_ticks = 100000;
    surf_wet *canvas = stained_canvas(&s, 0.5F, 0.5F, 3000);
    double landed = 16 * SURF_PI * 30 * 30 * 0.29;
    const surf_image *height = finished(&s, canvas, SURF_WET_HEIGHT);
    cr_expect_float_eq(volume_of(&s, height, 5) / landed, 1, 0.05);
    cr_expect_float_eq(((const uint16_t *)surf_image_row(height, 64))[64] * 5.0 / 65535, 2.6 * 0.62,
                       0.05);
}

Test(photo, a_pool_leads_along_a_groove_and_lies_level_over_it) {
    scene s = photo_scene(true);
    s.ground.height_map = grooved();
    s.stain.volume = 8;
    surf_wet *canvas = stained_canvas(&s, 0.5F, 0.5F, 300);
    const surf_image *normal = drawn(&s, canvas, SURF_WET_NORMAL);
    extent wet = extent_of(finished(&s, canvas, SURF_WET_AMOUNT));
    cr_expect_gt(wet.right - wet.left, (wet.bottom - wet.top) * 3 / 2);
    cr_expect_gt(tilt_at(normal, 0, 62), 20);
    for (int y = 60; y <= 68; y++) cr_expect_leq(tilt_at(normal, 64, y), 3, "row %d", y);
}

Test(photo, no_lobe_of_a_pool_outruns_the_groove) {
    for (uint32_t seed = 0; seed < 48; seed++) {
        scene s = photo_scene(true);
        s.ground.height_map = grooved();
        s.stain.seed = seed;
        s.stain.volume = 8;
        extent wet = extent_of(finished(&s, stained_canvas(&s, 0.5F, 0.5F, 300), SURF_WET_AMOUNT));
        int width = wet.bottom - wet.top, length = wet.right - wet.left;
        cr_expect_gt(length, width * 1.3, "seed %u: %d by %d", seed, length, width);
    }
}

Test(photo, only_an_opaque_pool_hides_the_occlusion_under_it) {
    for (int clear = 0; clear < 2; clear++) {
        scene s = photo_scene(true);
        surf_image *given = test_image(128, 128, SURF_RGBA8);
        memset(given->pixels, 100, 4 * surf_image_area(given));
        s.ground.orm = given;
        s.params.liquid = clear ? SURF_LIQUID_WATER : SURF_LIQUID_MUD;
        s.stain.volume = 8;
        const surf_image *orm = finished(&s, stained_canvas(&s, 0.5F, 0.5F, 100), SURF_WET_ORM);
        cr_expect_float_eq(*texel(orm, 64, 64), clear ? 100 : 255, 5);
        cr_expect_eq(*texel(orm, 2, 2), 100);
    }
}

/* The groove is deep enough to take all of it, and would if its whole depth drew the pool on. */
Test(photo, a_small_pool_leads_by_no_more_than_its_own_width) {
    for (uint32_t seed = 0; seed < 4; seed++) {
        scene s = photo_scene(true);
        s.ground.height_map = grooved();
        s.params.height_depth = 0.012F;
        s.stain.seed = seed;
        s.stain.major = 0.03F;
        s.stain.volume = 6;
        extent wet = extent_of(finished(&s, stained_canvas(&s, 0.5F, 0.5F, 300), SURF_WET_AMOUNT));
        int width = wet.bottom - wet.top, length = wet.right - wet.left;
        cr_expect(length > width && length < 3 * width, "seed %u: %d by %d", seed, length, width);
    }
}

/* Oil on black ground, under the studio's soft boxes alone, is nearly one shade. */
Test(photo, a_pool_has_something_to_reflect_from_any_angle) {
    scene s = photo_scene(true);
    s.params.liquid = SURF_LIQUID_OIL;
    s.ground.base_color = (surf_color){0, 0, 0, 1};
    s.ground.base_roughness = 1;
    s.stain.major = 0.22F;
    s.stain.volume = 8;
    surf_wet *canvas = stained_canvas(&s, 0.5F, 0.5F, 300);
    const surf_wet_target maps[] = {{drawn(&s, canvas, SURF_WET_ALBEDO), SURF_WET_ALBEDO, 0},
                                    {drawn(&s, canvas, SURF_WET_ORM), SURF_WET_ORM, 0},
                                    {drawn(&s, canvas, SURF_WET_NORMAL), SURF_WET_NORMAL, 0}};
    for (int pitch = 0; pitch >= -60; pitch -= 15) {
        surf_view view;
        surf_view_init(&view, sizeof view);
        view.size[0] = view.size[1] = 96;
        view.camera.pitch = (float)pitch;
        surf_image *preview;
        MUST(surf_wet_preview(canvas, maps, SURF_COUNT(maps), &view, &preview, &err));
        int least = 255, most = 0;
        for (int y = 34; y < 52; y++)
            for (int x = 38; x < 58; x++) {
                least = SURF_MIN(least, texel(preview, x, y)[2]);
                most = SURF_MAX(most, texel(preview, x, y)[2]);
            }
        cr_expect_gt(most - least, 30, "pitch %d: %d to %d", pitch, least, most);
        surf_image_destroy(preview);
    }
    surf_wet_destroy(canvas);
}

Test(photo, a_frame_does_not_depend_on_those_before_it) {
    scene s = photo_scene(true);
    s.ground.width = s.ground.height = 48;
    s.params.rain = 20000;
    s.stain.leak_ticks = 150;
    s.stain.leak_rate = 8;
    s.params.wicking = 0.1F;
    surf_wet *watched = stained_canvas(&s, 0.5F, 0.5F, 50);
    extent early = extent_of(drawn(&s, watched, SURF_WET_AMOUNT));
    cr_expect_gt(early.count, 0);
    MUST(surf_wet_tick(watched, 200, &err));
    const surf_image *a = finished(&s, watched, SURF_WET_ALBEDO);
    s.ctx = test_context(3, false);
    const surf_image *b = finished(&s, stained_canvas(&s, 0.5F, 0.5F, 250), SURF_WET_ALBEDO);
    cr_expect_arr_eq(a->pixels, b->pixels, 4 * surf_image_area(a));
}

Test(photo, wicking_stops_when_the_pores_are_full) {
    scene s = photo_scene(true);
    s.params.wicking = 1;
    s.params.values.absorbency = 0.5F;
    s.stain.major = 0.03F;
    s.stain.volume = 6;
    const surf_image *amount =
        finished(&s, stained_canvas(&s, 0.5F, 0.5F, UNTIL_DRY), SURF_WET_AMOUNT);
    cr_expect_float_eq(volume_of(&s, amount, 1) / (6 * SURF_PI * 15 * 15 * 0.29), 1, 0.1);
    cr_expect_float_eq(*texel(amount, 64, 64) / 255.0, 0.25, 0.02);
}

/* The deviation of a wicked stain's rows, over that of its columns. */
static double wicked_aspect(uint32_t seed, float weave) {
    scene s = photo_scene(true);
    s.params.wicking = 1;
    s.params.weave[1] = weave;
    s.params.values.absorbency = 0.5F;
    s.stain.seed = seed;
    s.stain.major = 0.04F;
    s.stain.volume = 4;
    const surf_image *amount =
        finished(&s, stained_canvas(&s, 0.5F, 0.5F, UNTIL_DRY), SURF_WET_AMOUNT);
    double count = 0, x = 0, y = 0, xx = 0, yy = 0;
    for (int row = 0; row < 128; row++)
        for (int column = 0; column < 128; column++) {
            if (!*texel(amount, column, row)) continue;
            count++;
            x += column;
            y += row;
            xx += column * column;
            yy += row * row;
        }
    return sqrt((yy - y * y / count) / (xx - x * x / count));
}

/* A step along the weft costs 1.28, which the front's lobes must not drown. */
Test(photo, a_weave_draws_every_stain_out_along_its_warp) {
    for (uint32_t seed = 0; seed < 24; seed++)
        cr_expect_float_eq(wicked_aspect(seed, 1) / wicked_aspect(seed, 0), 1.28, 0.16, "seed %u",
                           seed);
}

Test(photo, an_old_leak_lies_below_its_source_and_has_no_relief) {
    scene s = photo_scene(false);
    s.params.liquid = SURF_LIQUID_RUST_WATER;
    s.params.values.dry_ticks = 100;
    s.stain.minor = 0.01F;
    s.stain.direction[0] = 1;
    s.stain.leak_ticks = 60;
    surf_wet *canvas = stained_canvas(&s, 0.5F, 0.25F, UNTIL_DRY);
    extent wet = extent_of(drawn(&s, canvas, SURF_WET_AMOUNT));
    cr_expect(wet.top > 24 && wet.bottom > 100, "rows %d to %d", wet.top, wet.bottom);
    double relief = volume_of(&s, finished(&s, canvas, SURF_WET_HEIGHT), 5);
    cr_expect_eq(relief, 0);
}

/* On a canvas that wraps, the join is no rougher than the middle. */
Test(photo, rain_and_splashes_tile) {
    scene s = photo_scene(true);
    s.params.wrap = 1;
    s.params.rain = 12000;
    s.stain.spines = 12;
    s.stain.major = 0.1F;
    const surf_image *amount = finished(&s, stained_canvas(&s, 0, 0, 600), SURF_WET_AMOUNT);
    int steps[3] = {0};
    for (int y = 0; y < 128; y++)
        for (int k = 0; k < 3; k++)
            steps[k] +=
                abs(*texel(amount, (k + 126) % 128, y) - *texel(amount, (k + 127) % 128, y));
    cr_expect_gt(steps[1], 0);
    cr_expect_lt(steps[1], steps[0] + steps[2]);
}

/* ---- The solvers ----------------------------------------------------------------------------- */

static photo_region whole_region(film_grid *grid) {
    photo_region r = {.grid = grid};
    surf_region_add_disc(&r,
                         surf_film_cell_at(grid, (surf_vec3){(float)grid->span[0] / 2,
                                                             (float)grid->span[1] / 2, 0.5F}),
                         1000);
    cr_assert(surf_region_close(&r));
    return r;
}

Test(photo, a_front_is_round) {
    film_grid grid = {.span = {81, 81, 1}};
    photo_region r = whole_region(&grid);
    float *slowness = surf_region_floats(&r, 1), *cost = surf_region_floats(&r, 1);
    for (uint32_t i = 0; i < r.count; i++) slowness[i] = 2, cost[i] = i ? PHOTO_UNREACHED : 0;
    surf_region_march(&r, &(photo_front){slowness, .limit = 1000}, cost);
    for (uint32_t i = 1; i < r.count; i++)
        cr_assert_float_eq(cost[i] / surf_length(surf_sub(r.at[i], r.at[0])), 2, 0.1);
    surf_region_free(&r);
    surf_film_grid_free(&grid);
}

Test(photo, a_blur_keeps_the_sum_and_has_its_deviation) {
    film_grid grid = {.span = {100, 100, 1}, .wrap = true};
    photo_region r = whole_region(&grid);
    float *values = surf_region_floats(&r, 1), sum = 0, moment = 0;
    values[0] = 1;
    surf_region_blur(&r, values, 5);
    for (uint32_t i = 0; i < r.count; i++) {
        sum += values[i];
        moment += values[i] * (r.at[i].x - r.at[0].x) * (r.at[i].x - r.at[0].x);
    }
    cr_expect_float_eq(sum, 1, 0.01);
    cr_expect_float_eq(sqrtf(moment), 5, 0.3);
    surf_region_free(&r);
    surf_film_grid_free(&grid);
}

/* The first hollow holds 6 below its sill, and passes the rest to the second, and that to a drain.
 */
Test(photo, a_full_hollow_spills_into_the_next) {
    static const int64_t ground[] = {900, 0, 200, 400, 100, 100, 300, 0};
    static const struct {
        int64_t poured, levels[2], lost;
    } cases[] = {
        {100, {100, 100}, 0}, {400, {300, 100}, 0}, {800, {400, 200}, 0}, {1500, {400, 300}, 500}};
    film_grid grid = {.span = {8, 1, 1}};
    photo_region r = whole_region(&grid);
    for (size_t k = 0; k < SURF_COUNT(cases); k++) {
        int64_t bed[8], water[8], level[8];
        bool drains[8];
        for (uint32_t i = 0; i < 8; i++) {
            uint16_t x = r.cells.items[i]->place[0];
            bed[i] = ground[x];
            water[i] = x == 0 ? cases[k].poured * FILM_ONE : 0;
            drains[i] = x == 7;
        }
        cr_expect_eq(surf_region_fill_lakes(&r, bed, water, drains, level),
                     cases[k].lost * FILM_ONE);
        for (uint32_t i = 0; i < 8; i++) {
            uint16_t x = r.cells.items[i]->place[0];
            if (x == 1 || x == 4) cr_expect_eq(level[i], cases[k].levels[x == 4], "case %zu", k);
        }
    }
    surf_region_free(&r);
    surf_film_grid_free(&grid);
}
