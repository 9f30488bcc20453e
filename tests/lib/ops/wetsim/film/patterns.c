/* Detail that is finer than the grid. */
#include "ops/wetsim/film/patterns.h"
#include "support/support.h"

Test(film_patterns, sags_tile_at_any_angle_of_gravity) {
    film_grid grid = {.span = {100, 70, 1}, .wrap = true};
    film_point down = film_unit((film_point){300, 900, 0});
    for (int i = 0; i < 70; i++) {
        float along = (float)i;
        cr_expect_float_eq(surf_film_sag(&grid, 1, (surf_vec3){0, along, 0.5F}, down),
                           surf_film_sag(&grid, 1, (surf_vec3){100, along, 0.5F}, down), 0.01);
        cr_expect_float_eq(surf_film_sag(&grid, 1, (surf_vec3){along, 0, 0.5F}, down),
                           surf_film_sag(&grid, 1, (surf_vec3){along, 70, 0.5F}, down), 0.01);
    }
}

Test(film_patterns, a_sag_swells_slowly_and_ends_steeply_downhill) {
    film_grid grid = {.span = {500, 500, 1}};
    film_point down = {0, FILM_ONE, 0};
    float rise = 0, fall = 0;
    for (int y = 0; y < 499; y++) {
        float step = surf_film_sag(&grid, 1, (surf_vec3){40, (float)y + 1, 0.5F}, down) -
                     surf_film_sag(&grid, 1, (surf_vec3){40, (float)y, 0.5F}, down);
        rise = SURF_MAX(rise, step);
        fall = SURF_MAX(fall, -step);
    }
    cr_expect(rise > 0.05F && fall > 2 * rise, "%g, %g", (double)rise, (double)fall);
}
