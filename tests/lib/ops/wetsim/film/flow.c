/* Where the film's liquid goes. */
#include "ops/wetsim/film/film.h"
#include "scene.h"

static surf_wet *busy_canvas(scene *s, uint32_t seed) {
    s->params.seed = s->stain.seed = seed;
    s->params.liquid = seed % 7;
    s->params.wrap = seed % 3 == 0;
    s->params.rain = 900;
    s->params.rain_ticks = 60;
    s->params.gravity[0] = (float)(seed % 5) / 4 - 0.5F;
    s->params.values.dry_ticks = 500;
    s->stain.spines = s->stain.satellites = 5;
    s->stain.leak_ticks = 70;
    s->stain.major = 0.04F;
    return stained_canvas(s, 0.5F, 0.85F, 0);
}

Test(film_flow, the_ledger_balances_at_every_tick_for_every_liquid) {
    for (uint32_t seed = 0; seed < 7; seed++) {
        scene s = usual_scene();
        surf_wet *canvas = busy_canvas(&s, seed);
        for (int i = 0; i < 120; i++) {
            MUST(surf_wet_tick(canvas, 1, &err));
            expect_balance(canvas);
        }
        MUST(surf_wet_tick(canvas, UNTIL_DRY, &err));
        expect_balance(canvas);
        cr_expect(surf_wet_is_dry(canvas));
        cr_expect_eq(surf_wet_ledger(canvas).run_off > 0, !s.params.wrap, "seed %u", seed);
        surf_wet_destroy(canvas);
    }
}

static void shuffle(void *items, size_t count, size_t size, uint32_t *state) {
    uint8_t *bytes = items, spare[sizeof(film_bead)];
    for (size_t i = count; i > 1; i--) {
        uint8_t *last = bytes + (i - 1) * size, *other = bytes + test_random(state) % i * size;
        memcpy(spare, last, size);
        memmove(last, other, size);
        memcpy(other, spare, size);
    }
}

Test(film_flow, neither_the_order_of_cells_and_beads_nor_of_calls_changes_the_state) {
    scene s = usual_scene();
    surf_wet *plain = busy_canvas(&s, 7), *shuffled = busy_canvas(&s, 7);
    film *f = (film *)shuffled;
    uint32_t state = 1;
    size_t most_beads = 0;
    for (int i = 0; i < 300; i++) {
        shuffle(f->open.items, f->open.count, sizeof(film_cell *), &state);
        shuffle(f->awake.items, f->awake.count, sizeof(film_cell *), &state);
        shuffle(f->beads.items, f->beads.count, sizeof(film_bead), &state);
        most_beads = SURF_MAX(most_beads, f->beads.count);
        MUST(surf_wet_tick(shuffled, 1, &err));
    }
    cr_expect_neq(surf_wet_digest(plain), surf_wet_digest(shuffled));
    MUST(surf_wet_tick(plain, 300, &err));
    cr_expect_gt(most_beads, 2);
    cr_expect_eq(surf_wet_digest(plain), surf_wet_digest(shuffled));
    surf_wet_destroy(plain);
    surf_wet_destroy(shuffled);
}

Test(film_flow, a_large_stain_sends_down_several_narrow_runs) {
    scene s = usual_scene();
    s.ground.meters_per_uv = 1;
    s.ground.width = s.ground.height = 500;
    s.stain.major = 0.2F;
    surf_image *amount = finished(&s, stained_canvas(&s, 0.5F, 0.2F, UNTIL_DRY), SURF_WET_AMOUNT);
    int runs = 0, wet = 0;
    for (int x = 1; x < 500; x++) {
        runs += *texel(amount, x, 180) && !*texel(amount, x - 1, 180);
        wet += *texel(amount, x, 180) > 0;
    }
    cr_assert(runs >= 3 && runs <= 16, "%d runs", runs);
    cr_expect(wet >= runs && wet <= 5 * runs, "%d runs are %d mm wide", runs, 2 * wet);
    cr_expect_gt(extent_of(amount).bottom, 225, "no run is 15 cm long");
    cr_expect_gt(extent_of(amount).top, 42, "liquid climbed");
}

Test(film_flow, runs_follow_gravity_at_any_angle) {
    for (int degrees = 10; degrees < 360; degrees += 75) {
        scene s = usual_scene();
        double x = surf_cos(degrees * SURF_PI / 180), y = surf_sin(degrees * SURF_PI / 180);
        s.params.gravity[0] = (float)x * 9.8F;
        s.params.gravity[1] = (float)y * 9.8F;
        s.stain.volume = 2;
        surf_image *amount = finished(&s, stained_canvas(&s, 0.5F, 0.5F, 300), SURF_WET_AMOUNT);
        double along = 0, across = 0;
        for (int row = -64; row < 64; row++)
            for (int column = -64; column < 64; column++) {
                if (row * row + column * column < 900 || !*texel(amount, column + 64, row + 64))
                    continue;
                along += column * x + row * y;
                across += row * x - column * y;
            }
        cr_expect_lt(fabs(across), along * 0.25, "at %d degrees", degrees);
    }
}

Test(film_flow, without_gravity_a_leak_spreads_into_a_round_pool) {
    scene s = usual_scene();
    s.params.gravity[1] = 0;
    s.stain.major = 0.02F;
    s.stain.leak_ticks = 300;
    s.stain.leak_rate = 16;
    extent pool = extent_of(finished(&s, stained_canvas(&s, 0.5F, 0.5F, 500), SURF_WET_AMOUNT));
    int width = pool.right - pool.left + 1, height = pool.bottom - pool.top + 1;
    cr_expect_gt(width, 25);
    cr_expect(abs(width - height) < width / 4 && abs(pool.top + pool.bottom - 127) < 12);
    cr_expect_gt(pool.count, width * height * 6 / 10);
}

Test(film_flow, a_run_that_leaves_a_wrapping_canvas_comes_in_at_the_top) {
    for (uint32_t wrap = 0; wrap < 2; wrap++) {
        scene s = usual_scene();
        s.params.wrap = wrap;
        s.stain.volume = 2;
        extent wet = extent_of(finished(&s, stained_canvas(&s, 0.02F, 0.8F, 400), SURF_WET_AMOUNT));
        cr_expect_eq(wet.top == 0, wrap);
        cr_expect_eq(wet.right == 127, wrap);
    }
}

Test(film_flow, runs_turn_along_a_groove_in_the_height_map) {
    surf_image *map = test_image(128, 128, SURF_GREY8);
    for (int y = 0; y < 128; y++)
        for (int x = 0; x < 128; x++)
            ((uint8_t *)map->pixels)[y * 128 + x] = abs(y - 20 - x * 2 / 3) < 4 ? 60 : 200;
    int right[2];
    for (int grooved = 0; grooved < 2; grooved++) {
        scene s = usual_scene();
        s.params.height_map = grooved ? map : NULL;
        s.stain.major = 0.04F;
        s.stain.volume = 3;
        right[grooved] =
            extent_of(finished(&s, stained_canvas(&s, 0.2F, 0.12F, 900), SURF_WET_AMOUNT)).right;
    }
    cr_expect_gt(right[1], right[0] + 15, "%d against %d", right[1], right[0]);
}

Test(film_flow, liquid_soaks_in_only_where_the_ground_is_porous) {
    surf_image *map = test_image(16, 1, SURF_GREY8);
    memset(map->pixels, 255, 8);
    for (int side = 0; side < 2; side++) {
        scene s = usual_scene();
        s.params.porosity = map;
        surf_wet *canvas = stained_canvas(&s, side ? 0.8F : 0.2F, 0.2F, 200);
        surf_film_ledger ledger = surf_wet_ledger(canvas);
        cr_expect(side ? ledger.absorbed == 0 : ledger.absorbed > ledger.added / 2);
        surf_wet_destroy(canvas);
    }
}

Test(film_flow, rain_falls_at_its_rate_and_only_for_its_time) {
    scene s = usual_scene();
    s.params.rain = 1600;
    s.params.rain_ticks = 30;
    s.params.values.fluidity = 0;
    surf_wet *canvas = blank_canvas(&s);
    MUST(surf_wet_tick(canvas, 30, &err));
    uint64_t fallen = surf_wet_ledger(canvas).added;
    MUST(surf_wet_tick(canvas, UNTIL_DRY, &err));
    cr_expect_eq(surf_wet_ledger(canvas).added, fallen);
    /* Fifty drops, of 1 to 8 mm. */
    double each = surf_wet_area(canvas) / 50;
    cr_expect(each > 3e-6 && each < 20e-6, "%g", each);
    extent wet = extent_of(finished(&s, canvas, SURF_WET_AMOUNT));
    cr_expect(wet.left < 16 && wet.top < 16 && wet.right > 112 && wet.bottom > 112);
}

Test(film_flow, dry_liquid_neither_moves_nor_asks_for_a_flush) {
    scene s = usual_scene();
    surf_wet *canvas = stained_canvas(&s, 0.5F, 0.2F, UNTIL_DRY);
    surf_wet_target target = {test_image(128, 128, SURF_GREY8), SURF_WET_AMOUNT, 0};
    uint64_t since, state = surf_wet_digest(canvas);
    MUST(surf_wet_flush(canvas, &target, 1, &since, &err));
    MUST(surf_wet_tick(canvas, UNTIL_DRY, &err));
    MUST(surf_wet_flush(canvas, &target, 1, &since, &err));
    cr_expect(since == SURF_WET_UNCHANGED && surf_wet_digest(canvas) == state);
    /* Fresh liquid that lands on it runs over it, and takes none of it along. */
    s.stain.major = 0.02F;
    MUST(surf_wet_paint_uv(canvas, 0.5F, 0.15F, &s.stain, &err));
    MUST(surf_wet_tick(canvas, 200, &err));
    surf_image *after = finished(&s, canvas, SURF_WET_AMOUNT);
    for (int y = 18; y < 34; y++)
        for (int x = 56; x < 72; x++)
            cr_assert_geq(*texel(after, x, y) + 2, *texel(target.image, x, y));
}

Test(film_flow, cells_grow_on_a_surface_that_one_texture_could_not_show_runs_on) {
    for (int metres = 4; metres <= 12; metres += 8) {
        scene s = usual_scene();
        s.ground.meters_per_uv = (float)metres;
        surf_wet *canvas = stained_canvas(&s, 0.5F, 0.5F, 0);
        cr_expect_float_eq(((film *)canvas)->grid.cell_size, metres == 4 ? 0.002 : 0.006, 1e-7);
        surf_wet_destroy(canvas);
    }
}

Test(film_flow, what_the_grid_cannot_hold_is_refused) {
    scene s = usual_scene();
    s.ground.meters_per_uv = 10;
    s.params.cell_size = 0.002F;
    s.stain.major = 9;
    surf_wet *canvas = blank_canvas(&s);
    MUST_FAIL(surf_wet_paint_uv(canvas, 0.5F, 0.5F, &s.stain, &err), "cell_size");
    cr_expect_eq(((film *)canvas)->grid.cell_count, 0);
    surf_wet_destroy(canvas);
    s.params.cell_size = 1e-4F;
    canvas = blank_canvas(&s);
    MUST_FAIL(surf_wet_paint_uv(canvas, 0.5F, 0.5F, &s.stain, &err), "cells across");
    surf_wet_destroy(canvas);
    s.params.cell_size = 0;
    s.params.rain = 5000;
    canvas = blank_canvas(&s);
    MUST_FAIL(surf_wet_tick(canvas, 1, &err), "drops");
    surf_wet_destroy(canvas);
    s.params.values.opacity = 2;
    MUST_FAIL(surf_wet_create_film(s.ctx, &s.ground, &s.params, &canvas, &err), "opacity");
}

Test(film_flow, a_deep_sheet_drains_without_a_chequered_ripple) {
    scene s = usual_scene();
    s.params.liquid = SURF_LIQUID_WATER;
    s.stain.major = 0.2F;
    surf_wet *canvas = stained_canvas(&s, 0.5F, 0.45F, 60);
    const film_cells *open = &((film *)canvas)->open;
    int peaks = 0;
    for (size_t i = 0; i < open->count; i++) {
        const film_cell *cell = open->items[i];
        bool peak = cell->inset > 5;
        for (int side = 0; side < 4 && peak; side++)
            peak = film_free_depth(cell) > film_free_depth(cell->next[side]) + 400;
        peaks += peak;
    }
    cr_expect_lt(peaks, 10, "%d", peaks);
    surf_wet_destroy(canvas);
}

Test(film_flow, heavy_rain_runs_together_into_a_sheet) {
    scene s = usual_scene();
    s.ground.meters_per_uv = 0.1F;
    s.params.liquid = SURF_LIQUID_WATER;
    s.params.wrap = 1;
    s.params.rain = 6000;
    surf_wet *canvas = blank_canvas(&s);
    MUST(surf_wet_tick(canvas, 600, &err));
    expect_balance(canvas);
    cr_expect_gt(surf_wet_area(canvas), 0.9 * 0.1 * 0.1, "%g", surf_wet_area(canvas));
    surf_wet_destroy(canvas);
}
