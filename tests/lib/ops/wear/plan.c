#include "support/support.h"

#include <math.h>

enum { SIDE = 80, SQUARES = SIDE * SIDE };

static surf_plan plan_of_share(float share) {
    float *shares = SURF_NEW(test_arena(), float, SQUARES);
    for (size_t i = 0; i < SQUARES; i++) shares[i] = share;
    surf_plan plan;
    surf_plan_init(&plan, sizeof plan);
    plan.width = plan.height = SIDE;
    plan.worn_shares = shares;
    return plan;
}

static const uint8_t *map_of(surf_plan plan, size_t *decayed) {
    surf_image *map = NULL;
    MUST(surf_plan_map(&plan, &map, decayed, &err));
    return test_keep(map)->pixels;
}

Test(plan, the_worn_share_follows_the_rule_and_upkeep_only_mends) {
    surf_plan plan = plan_of_share(0.8F);
    const uint8_t *before = map_of(plan, NULL);
    for (int quarters = 0; quarters <= 4; quarters++) {
        size_t decayed = 0;
        plan.upkeep = (float)quarters / 4;
        const uint8_t *map = map_of(plan, &decayed);
        cr_expect_float_eq((double)decayed / SQUARES, 0.8 * (1 - plan.upkeep),
                           quarters < 4 ? 0.02 : 1e-9);
        for (size_t i = 0; i < SQUARES; i++) cr_assert(map[i] <= before[i], "square %zu", i);
        before = map;
    }
}

Test(plan, force_goes_before_laid_states_and_those_before_the_rule) {
    static const uint8_t states[SQUARES] = {SURF_PLAN_NEW, SURF_PLAN_WORN};
    surf_plan plan = plan_of_share(1);
    plan.states = states;
    cr_expect_arr_eq(map_of(plan, NULL), ((uint8_t[]){0, 255, 255}), 3);
    plan.force = SURF_PLAN_NEW;
    cr_expect_arr_eq(map_of(plan, NULL), ((uint8_t[]){0, 0, 0}), 3);
    plan.upkeep = 1;
    plan.force = SURF_PLAN_BY_RULE;
    cr_expect_arr_eq(map_of(plan, NULL), ((uint8_t[]){0, 255, 0}), 3);
    plan.force = SURF_PLAN_WORN;
    cr_expect_arr_eq(map_of(plan, NULL), ((uint8_t[]){255, 255, 255}), 3);
    surf_image *map = NULL;
    plan = plan_of_share(NAN);
    MUST_FAIL(surf_plan_map(&plan, &map, NULL, &err), "worn share");
}

Test(plan, a_wall_reads_the_square_that_it_faces) {
    surf_image *map = test_image(3, 3, SURF_GREY8);
    ((uint8_t *)map->pixels)[4] = 255;
    static const float inward[4][3] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    for (int wall = 0; wall < 4; wall++) {
        const float *n = inward[wall], at[3] = {4.5F - 1.5F * n[0], 2, 4.5F - 1.5F * n[2]};
        cr_expect(surf_plan_is_worn(map, NULL, at, n), "inside of wall %d", wall);
        cr_expect_not(surf_plan_is_worn(map, NULL, at, inward[wall ^ 1]), "outside of wall %d",
                      wall);
    }
}

Test(plan, the_grid_can_be_set_and_outside_it_all_is_new) {
    surf_image *map = test_image(1, 1, SURF_GREY8);
    *(uint8_t *)map->pixels = 255;
    surf_plan_grid grid;
    surf_plan_grid_init(&grid, sizeof grid);
    const float up[3] = {0, 1, 0};
    cr_expect_not(surf_plan_is_worn(map, &grid, (float[]){-0.5F, 0, 1}, up));
    cr_expect_not(surf_plan_is_worn(map, &grid, (float[]){NAN, 0, 1}, up));
    grid = (surf_plan_grid){sizeof grid, .square_size = 64, .push = 8, .origin = {-100, 10}};
    cr_expect(surf_plan_is_worn(map, &grid, (float[]){-37, 0, 73}, up));
    cr_expect(surf_plan_is_worn(map, &grid, (float[]){-107, 0, 73}, (float[]){1, 0, 0}));
    cr_expect_not(surf_plan_is_worn(map, &grid, (float[]){-36, 0, 73}, up));
}
