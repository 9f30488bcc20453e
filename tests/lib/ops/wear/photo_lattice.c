#include "base/vec.h"
#include "ops/wear/photo/spot.h"
#include "support/support.h"

enum { SAMPLES = 3000 };

static photo_scene scene_of(bool solid) {
    photo_scene scene = {.solid = solid, .extent = {300, 200}, .spread = 1};
    surf_photo_focus(&scene, 1);
    return scene;
}

static photo_point anywhere(uint32_t *state, float low, float high) {
    photo_point p;
    for (int k = 0; k < 3; k++)
        for (int lane = 0; lane < LANES; lane++)
            p.of[k][lane] = surf_lerp(low, high, test_random_unit(state));
    return p;
}

Test(wear_photo_lattice, the_four_fields_are_unrelated_with_mean_0_and_deviation_1) {
    for (int solid = 0; solid < 2; solid++) {
        photo_scene scene = scene_of(solid);
        double sums[PHOTO_FIELDS] = {0}, products[PHOTO_FIELDS][PHOTO_FIELDS] = {0};
        uint32_t state = 1;
        for (int i = 0; i < SAMPLES; i++) {
            photo_point p = anywhere(&state, -300, 300);
            photo_sample n;
            KERNEL(surf_photo_noise)(CUBES(&scene, 2, 5), 1, &p, &n);
            for (int f = 0; f < PHOTO_FIELDS; f++) {
                sums[f] += n.of[f][i % LANES];
                for (int g = 0; g < PHOTO_FIELDS; g++)
                    products[f][g] += n.of[f][i % LANES] * n.of[g][i % LANES];
            }
        }
        for (int f = 0; f < PHOTO_FIELDS; f++) {
            cr_expect_float_eq(sums[f] / SAMPLES, 0, 0.08);
            for (int g = 0; g < PHOTO_FIELDS; g++)
                cr_expect_float_eq(products[f][g] / SAMPLES, f == g, 0.08, "solid %d: %d by %d",
                                   solid, f, g);
        }
    }
}

/* Each search says where a site is, so together they can be checked by brute force. */
Test(wear_photo_lattice, an_exact_search_finds_the_nearest_site_and_its_border) {
    enum { PLACES = 400 };
    for (int solid = 0; solid < 2; solid++) {
        photo_scene scene = scene_of(solid);
        photo_spot spot = {0};
        photo_batch one = {.count = 1, .spots = {&spot}};
        surf_vec3 places[PLACES], sites[PLACES];
        float found[PLACES], borders[PLACES];
        uint32_t names[PLACES], neighbours[PLACES];
        uint32_t state = 2;
        for (size_t i = 0; i < PLACES; i++) {
            photo_point p = anywhere(&state, -40, 40); /* across the join of a picture */
            photo_cell cell;
            KERNEL(surf_photo_cells)(CUBES(&scene, 20, 5), &one, &p, true, &cell);
            places[i] = (surf_vec3){p.of[0][0], p.of[1][0], solid ? p.of[2][0] : 0};
            sites[i] = surf_sub(places[i], (surf_vec3){cell.from_site[0][0], cell.from_site[1][0],
                                                       cell.from_site[2][0]});
            found[i] = cell.to_site[0];
            borders[i] = cell.to_bisector[0];
            names[i] = cell.name[0];
            neighbours[i] = cell.neighbour[0];
        }
        for (size_t i = 0; i < PLACES; i++) {
            float nearest = INFINITY;
            for (size_t k = 0; k < PLACES; k++)
                nearest = fminf(nearest, surf_length(surf_sub(places[i], sites[k])));
            cr_assert_float_eq(found[i], nearest, 0.03, "solid %d, place %zu", solid, i);
            for (size_t k = 0; k < PLACES; k++) {
                surf_vec3 apart = surf_sub(sites[k], sites[i]);
                if (names[k] != neighbours[i] || surf_length(apart) < 2) continue;
                surf_vec3 to_middle = surf_sub(surf_along(sites[i], apart, 0.5F), places[i]);
                cr_assert_float_eq(borders[i], surf_dot(to_middle, surf_unit(apart)), 0.1);
            }
        }
    }
}
