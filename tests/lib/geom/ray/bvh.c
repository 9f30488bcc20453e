#include "geom/ray/bvh.h"
#include "geom/ray/sampling.h"
#include "support/shapes.h"
#include "support/support.h"

#define SOUP 300

static surf_vec3 random_vector(uint32_t *state) {
    float parts[3];
    for (int k = 0; k < 3; k++) parts[k] = 2 * test_random_unit(state) - 1;
    return surf_vec3_from(parts);
}

static surf_vec3 snapped(surf_vec3 v) {
    return (surf_vec3){roundf(v.x * 4) / 4, roundf(v.y * 4) / 4, roundf(v.z * 4) / 4};
}

static surf_bvh *tree_of(const surf_vec3 *corners, size_t count, bool wide) {
    surf_bvh *bvh;
    MUST(surf_bvh_create(test_context(wide && count == SOUP ? 3 : 1, wide), corners, count, &bvh,
                         &err));
    return bvh;
}

/* On a lattice, rays run along edges, through corners and within planes, and distances tie. */
static void make_soup(uint32_t *state, bool lattice, surf_vec3 corners[3 * SOUP]) {
    for (int t = 0; t < SOUP; t++) {
        surf_vec3 centre = random_vector(state);
        for (int i = 3 * t; i < 3 * t + 3; i++) {
            corners[i] = surf_along(centre, random_vector(state), t % 50 ? 0.25F : 2);
            if (lattice) corners[i] = snapped(corners[i]);
            if (t % 10 == 9) corners[i] = corners[i - 27];
        }
    }
}

static surf_bundle make_bundle(uint32_t *state, bool lattice, int round) {
    surf_bundle bundle = {.origin = surf_scale(random_vector(state), round % 3 ? 1 : 3)};
    if (lattice) bundle.origin = snapped(bundle.origin);
    for (int i = 0; i < (round % 4 ? 64 : 1 + round); i++) {
        surf_vec3 direction = random_vector(state);
        if (round % 3 == 0) direction = surf_along(surf_scale(direction, 0.3F), bundle.origin, -1);
        if (lattice) direction = snapped(direction);
        if (surf_is_zero(direction)) direction.y = -1;
        surf_bundle_add(&bundle, direction, round % 2 ? INFINITY : 2 * test_random_unit(state));
    }
    return bundle;
}

static bool odd_with_holes(const void *user, uint32_t triangle, float u, float v) {
    return (triangle + *(const uint32_t *)user) % 2 && u > v;
}

/* Brute force: every triangle in a tree of its own. */
static surf_hit try_each(surf_bvh *const *singles, surf_ray ray, bool filtered) {
    surf_hit best = {.triangle = SURF_NO_HIT, .distance = ray.reach};
    for (uint32_t t = 0; t < SOUP; t++) {
        surf_ray_filter filter = {odd_with_holes, &t};
        surf_hit hit = surf_bvh_nearest(singles[t], ray, filtered ? &filter : NULL);
        if (hit.triangle || (best.triangle != SURF_NO_HIT && hit.distance >= best.distance))
            continue;
        best = hit;
        best.triangle = t;
    }
    return best;
}

static bool same_hit(surf_hit a, surf_hit b) {
    return a.triangle == b.triangle && a.distance == b.distance && a.u == b.u && a.v == b.v &&
           a.back == b.back;
}

static size_t check_bundle(const surf_bvh *bvh, const surf_bundle *bundle, const surf_hit *expected,
                           bool filtered) {
    surf_ray_filter holes = {odd_with_holes, &(uint32_t){0}};
    const surf_ray_filter *filter = filtered ? &holes : NULL;
    surf_hit hits[SURF_BUNDLE_RAYS];
    surf_bvh_nearest_bundle(bvh, bundle, filter, hits);
    uint64_t blocked = surf_bvh_blocked_bundle(bvh, bundle, filter);
    size_t wrong = 0;
    for (uint32_t i = 0; i < bundle->count; i++) {
        surf_ray ray = {bundle->origin, surf_bundle_direction(bundle, i), bundle->reach[i]};
        bool hit = expected[i].triangle != SURF_NO_HIT;
        wrong += !same_hit(hits[i], expected[i]) || (blocked >> i & 1) != hit ||
                 !same_hit(surf_bvh_nearest(bvh, ray, filter), expected[i]) ||
                 surf_bvh_blocked(bvh, ray, filter) != hit;
    }
    return wrong;
}

Test(bvh, every_query_and_kernel_equals_brute_force) {
    for (uint32_t seed = 1; seed <= 2; seed++) {
        uint32_t state = seed;
        surf_vec3 corners[3 * SOUP];
        surf_bvh *singles[SOUP];
        make_soup(&state, seed % 2, corners);
        for (size_t t = 0; t < SOUP; t++) singles[t] = tree_of(corners + 3 * t, 1, true);
        surf_bvh *trees[2] = {tree_of(corners, SOUP, false), tree_of(corners, SOUP, true)};
        for (int round = 0; round < 60; round++) {
            surf_bundle bundle = make_bundle(&state, seed % 2, round);
            surf_hit expected[SURF_BUNDLE_RAYS];
            for (uint32_t i = 0; i < bundle.count; i++) {
                surf_ray ray = {bundle.origin, surf_bundle_direction(&bundle, i), bundle.reach[i]};
                expected[i] = try_each(singles, ray, round % 5 == 0);
            }
            for (int wide = 0; wide < 2; wide++)
                cr_expect_eq(check_bundle(trees[wide], &bundle, expected, round % 5 == 0), 0,
                             "seed %u, round %d, wide %d", seed, round, wide);
        }
        for (int t = 0; t < SOUP; t++) surf_bvh_destroy(singles[t]);
        for (int wide = 0; wide < 2; wide++) surf_bvh_destroy(trees[wide]);
    }
}

Test(bvh, a_ray_aimed_at_a_point_reports_that_point) {
    uint32_t state = 5;
    for (int round = 0; round < 300; round++) {
        surf_vec3 corners[3], origin = surf_scale(random_vector(&state), 3);
        for (int k = 0; k < 3; k++) corners[k] = random_vector(&state);
        float u = 0.02F + test_random_unit(&state) * 0.45F, v = 0.5F - u;
        surf_vec3 to_point = surf_sub(surf_blend3(corners, u, v), origin);
        float facing = surf_dot(surf_unit(to_point), surf_triangle_normal(corners));
        if (fabsf(facing) < 0.05F) continue;
        surf_bvh *bvh = tree_of(corners, 1, true);
        surf_hit hit = surf_bvh_nearest(bvh, (surf_ray){origin, to_point, 2}, NULL);
        cr_expect(fabsf(hit.distance - 1) < 1e-4F && fabsf(hit.u - u) + fabsf(hit.v - v) < 1e-3F &&
                      hit.back == (facing > 0),
                  "round %d", round);
        cr_expect_not(surf_bvh_blocked(bvh, (surf_ray){origin, to_point, 0.999F}, NULL));
        to_point = surf_sub(surf_blend3(corners, u, -0.01F), origin);
        cr_expect_not(surf_bvh_blocked(bvh, (surf_ray){origin, to_point, 2}, NULL));
        surf_bvh_destroy(bvh);
    }
}

Test(bvh, no_ray_slips_through_an_edge_or_corner_of_a_closed_surface) {
    static const float scales[][2] = {{1, 0}, {1e-4F, 0}, {1e5F, 0}, {1, 1000}};
    uint32_t state = 9;
    for (size_t s = 0; s < SURF_COUNT(scales); s++) {
        surf_vec3 centre = {scales[s][1], -scales[s][1], 0};
        const surf_model *ball = test_sphere(24, centre, scales[s][0]);
        surf_bvh *bvh = tree_of(ball->positions, ball->triangle_count, true);
        size_t escaped = 0;
        for (int round = 0; round < 400; round++) {
            surf_bundle bundle = {
                .origin = surf_along(centre, random_vector(&state), round ? scales[s][0] / 2 : 0)};
            while (bundle.count < SURF_BUNDLE_RAYS) {
                const surf_vec3 *corners =
                    ball->positions + 3 * (test_random(&state) % ball->triangle_count);
                float along = bundle.count % 2 ? test_random_unit(&state) : 0;
                surf_bundle_add(&bundle, surf_sub(surf_blend3(corners, along, 0), bundle.origin),
                                2);
            }
            escaped += (size_t)__builtin_popcountll(~surf_bvh_blocked_bundle(bvh, &bundle, NULL));
            surf_hit hits[SURF_BUNDLE_RAYS];
            surf_bvh_nearest_bundle(bvh, &bundle, NULL, hits);
            for (uint32_t i = 0; i < bundle.count; i++) {
                surf_ray ray = {bundle.origin, surf_bundle_direction(&bundle, i), 2};
                escaped += !surf_bvh_blocked(bvh, ray, NULL) ||
                           !same_hit(surf_bvh_nearest(bvh, ray, NULL), hits[i]);
            }
        }
        cr_expect_eq(escaped, 0, "%zu rays escaped at scale %zu", escaped, s);
        surf_bvh_destroy(bvh);
    }
}

Test(bvh, no_triangles_and_heaps_of_equal_ones_are_traced) {
    static surf_vec3 heap[3 * 1000];
    for (int i = 0; i < 3 * 1000; i++) heap[i] = (surf_vec3){i % 3 == 1, i % 3 == 2, 0};
    surf_ray ray = {{0.25F, 0.25F, 1}, {0, 0, -1}, INFINITY};
    for (size_t count = 0; count <= 1000; count += 1000) {
        surf_bvh *bvh = tree_of(heap, count, true);
        cr_expect_eq(surf_bvh_nearest(bvh, ray, NULL).triangle, count ? 0 : SURF_NO_HIT);
        surf_bvh_destroy(bvh);
    }
}

static void mark(void *user, uint32_t triangle) {
    ((bool *)user)[triangle] = true;
}

Test(bvh, near_visits_every_triangle_with_a_corner_in_the_ball) {
    uint32_t state = 3;
    surf_vec3 corners[3 * SOUP], centre = {0.2F, -0.1F, 0.3F};
    make_soup(&state, false, corners);
    bool seen[SOUP] = {false};
    surf_bvh *bvh = tree_of(corners, SOUP, true);
    surf_bvh_near(bvh, centre, 0.6F, mark, seen);
    for (int i = 0; i < 3 * SOUP; i++)
        cr_expect(seen[i / 3] || surf_length(surf_sub(corners[i], centre)) > 0.6F);
    surf_bvh_destroy(bvh);
}

Test(ray_sampling, a_hemisphere_is_unit_cosine_weighted_and_above_its_face) {
    surf_vec3 normal = surf_unit((surf_vec3){1, -2, -3}), sum = {0, 0, 0};
    surf_hemisphere rays = {{0, 0, 0}, normal, normal, surf_sample_shift(1, 2, 3), 250, 1};
    surf_hemisphere tilted = rays;
    tilted.face_normal = (surf_vec3){0, 0, -1};
    for (uint32_t first = 0; first < rays.count; first += SURF_BUNDLE_RAYS) {
        surf_bundle plain, wide, mirrored;
        surf_hemisphere_bundle(test_context(1, false), &rays, first, &plain);
        surf_hemisphere_bundle(test_context(1, true), &rays, first, &wide);
        surf_hemisphere_bundle(test_context(1, true), &tilted, first, &mirrored);
        for (uint32_t i = 0; i < wide.count; i++) {
            surf_vec3 direction = surf_bundle_direction(&wide, i);
            surf_vec2 square = surf_sample_square(first + i, rays.count, rays.shift);
            cr_expect(surf_same3(direction, surf_bundle_direction(&plain, i)));
            cr_expect(surf_same3(direction, surf_sample_cosine(square, normal)));
            cr_expect_float_eq(surf_length(direction), 1, 1e-5);
            cr_expect_leq(mirrored.z[i], 0);
            sum = surf_along(sum, direction, 1.0F / 250);
        }
    }
    cr_expect_lt(surf_length(surf_along(sum, normal, -2.0F / 3)), 0.01F);
}

Test(ray_sampling, a_cone_is_filled_evenly) {
    surf_vec3 axis = {0, 1, 0}, sum = {0, 0, 0};
    for (uint32_t i = 0; i < 200; i++) {
        surf_vec3 ray =
            surf_sample_cone(surf_sample_square(i, 200, (surf_vec2){0.5F, 0}), axis, 0.5F);
        cr_expect_geq(ray.y, 0.5F);
        sum = surf_along(sum, ray, 1.0F / 200);
    }
    cr_expect_lt(surf_length(surf_along(sum, axis, -0.75F)), 0.01F);
}
