/* No scene, however short to write, takes unbounded time or memory. */
#include "ops/wetsim/film/film.h"
#include "scene.h"

Test(film_limits, a_leak_that_could_never_finish_is_refused_as_it_lands) {
    scene s = usual_scene();
    s.stain.major = 0.3F;
    s.stain.leak_ticks = 1000000;
    surf_wet *canvas = blank_canvas(&s);
    MUST_FAIL(surf_wet_paint_uv(canvas, 0.5F, 0.5F, &s.stain, &err), "leak_ticks");
    surf_wet_destroy(canvas);
}

Test(film_limits, ticks_and_stains_both_stop_at_the_last_step) {
    scene s = usual_scene();
    for (int ticking = 0; ticking < 2; ticking++) {
        surf_wet *canvas = stained_canvas(&s, 0.5F, 0.3F, 0);
        canvas->on_schedule = true;
        ((film *)canvas)->grid.steps = FILM_MAX_STEPS - 2000;
        if (ticking)
            MUST_FAIL(surf_wet_tick(canvas, UNTIL_DRY, &err), "steps");
        else
            MUST_FAIL(surf_wet_paint_uv(canvas, 0.5F, 0.3F, &s.stain, &err), "steps");
        cr_expect_lt(((film *)canvas)->clock, 10);
        surf_wet_destroy(canvas);
    }
}

Test(film_limits, a_canvas_that_a_game_steps_never_runs_out_of_steps) {
    scene s = usual_scene();
    surf_wet *canvas = stained_canvas(&s, 0.5F, 0.3F, 0);
    ((film *)canvas)->grid.steps = FILM_MAX_STEPS;
    MUST(surf_wet_tick(canvas, 10, &err));
    surf_wet_destroy(canvas);
}

Test(film_limits, a_stain_that_adds_no_cells_still_counts_against_memory) {
    scene s = usual_scene();
    surf_wet *canvas = stained_canvas(&s, 0.5F, 0.3F, 0);
    ((film *)canvas)->grid.bytes = FILM_MAX_BYTES - 100;
    MUST_FAIL(surf_wet_paint_uv(canvas, 0.5F, 0.3F, &s.stain, &err), "GiB");
    surf_wet_destroy(canvas);
}

Test(film_limits, a_heap_of_specks_is_not_shaded_at_a_huge_size) {
    scene s = usual_scene();
    s.ground.width = s.ground.height = 2048;
    s.ground.meters_per_uv = 0.004F;
    s.stain.major = 0.0002F;
    surf_wet *canvas = blank_canvas(&s);
    for (int i = 0; i < 4000; i++) MUST(surf_wet_paint_uv(canvas, 0.5F, 0.5F, &s.stain, &err));
    surf_wet_target target = {test_image(2048, 2048, SURF_GREY8), SURF_WET_AMOUNT, 0};
    MUST_FAIL(surf_wet_draw(canvas, &target, 1, &err), "shading");
    surf_wet_destroy(canvas);
}
