#include "geom/ray/beam.h"
#include "support/shapes.h"
#include "support/support.h"

static float signed_unit(uint32_t *state) {
    return 2 * test_random_unit(state) - 1;
}

static surf_vec3 random_vector(uint32_t *state) {
    float parts[3];
    for (int axis = 0; axis < 3; axis++) parts[axis] = signed_unit(state);
    return surf_vec3_from(parts);
}

static surf_bvh *scattered_triangles(uint32_t *state) {
    surf_vec3 corners[600];
    for (int i = 0; i < 600; i++)
        corners[i] = surf_along(i % 3 ? corners[i - 1] : (surf_vec3){0, 0, 0}, random_vector(state),
                                i % 3 ? 2 : 8);
    surf_bvh *bvh;
    MUST(surf_bvh_create(test_context(1, true), corners, 200, &bvh, &err));
    return bvh;
}

static void scatter_points(uint32_t *state, surf_vec3 middle, float parts[3][SURF_BUNDLE_RAYS]) {
    for (int i = 0; i < 3 * SURF_BUNDLE_RAYS; i++)
        parts[i % 3][i / 3] = surf_axis(middle, i % 3) + signed_unit(state);
}

Test(beam, agrees_with_single_rays_in_both_kernels) {
    uint32_t state = 5;
    surf_bvh *bvh = scattered_triangles(&state);
    const surf_context *contexts[] = {test_context(1, false), test_context(1, true)};
    int hits = 0, wrong = 0;
    for (uint32_t trial = 0; trial < 256; trial++) {
        const surf_context *ctx = contexts[trial / 64 % 2];
        uint32_t count = 1 + trial % 64;
        surf_vec3 middle = surf_scale(random_vector(&state), 8);
        surf_vec3 direction = trial % 5 ? surf_unit(random_vector(&state)) : (surf_vec3){0, 0, -1};
        float parts[3][SURF_BUNDLE_RAYS];
        scatter_points(&state, middle, parts);
        surf_beam beam;
        uint64_t all = UINT64_MAX >> (64 - count);
        SURF_KERNEL(ctx, surf_beam_aim)
        (&beam, (const float *const[]){parts[0], parts[1], parts[2]}, count, direction);
        uint64_t blocked = SURF_KERNEL(ctx, surf_beam_blocked)(&beam, bvh, all, NULL);
        wrong += SURF_KERNEL(ctx, surf_beam_shorten)(&beam, bvh, all) != blocked;
        wrong += SURF_KERNEL(ctx, surf_beam_blocked)(&beam, bvh, all, NULL) != 0;
        for (uint32_t i = 0; i < count; i++) {
            surf_ray ray = {{parts[0][i], parts[1][i], parts[2][i]}, direction, INFINITY};
            surf_hit hit = surf_bvh_nearest(bvh, ray, NULL);
            wrong += (hit.triangle != SURF_NO_HIT) != (blocked >> i & 1);
            if (hit.triangle == SURF_NO_HIT) continue;
            wrong += fabsf(beam.end[i] - beam.start[i] - hit.distance) > 0.01F;
            hits++;
        }
    }
    cr_expect(wrong == 0 && hits > 500, "%d wrong of %d", wrong, hits);
    surf_bvh_destroy(bvh);
}

Test(beam, a_shaft_agrees_with_single_rays_wherever_it_has_no_doubt) {
    uint32_t state = 9;
    surf_bvh *bvh = scattered_triangles(&state);
    const surf_context *contexts[] = {test_context(1, false), test_context(1, true)};
    int hits = 0, doubts = 0, wrong = 0;
    for (uint32_t trial = 0; trial < 256; trial++) {
        uint32_t count = 1 + trial % 64;
        surf_vec3 middle = surf_scale(random_vector(&state), 8);
        surf_vec3 apex = surf_along(middle, random_vector(&state), trial % 5 ? 12 : 1);
        float parts[3][SURF_BUNDLE_RAYS];
        scatter_points(&state, middle, parts);
        uint64_t doubtful, blocked = SURF_KERNEL(contexts[trial / 64 % 2], surf_shaft_blocked)(
                               bvh, apex, (const float *const[]){parts[0], parts[1], parts[2]},
                               count, UINT64_MAX >> (64 - count), NULL, &doubtful);
        for (uint32_t i = 0; i < count; i++) {
            surf_vec3 step = surf_sub((surf_vec3){parts[0][i], parts[1][i], parts[2][i]}, apex);
            bool hit =
                surf_bvh_blocked(bvh, (surf_ray){apex, surf_unit(step), surf_length(step)}, NULL);
            doubts += (int)(doubtful >> i & 1);
            wrong += !(doubtful >> i & 1) && hit != (blocked >> i & 1);
            hits += hit;
        }
    }
    cr_expect(wrong == 0 && hits > 500 && doubts < hits / 10, "%d wrong, %d doubtful", wrong,
              doubts);
    surf_bvh_destroy(bvh);
}

static bool is_solid_at(const void *user, uint32_t triangle, float u, float v) {
    (void)user;
    return (triangle % 2 ? u : v) < 0.3F;
}

/* How many of a full beam's and a full shaft's answers differ from those of single rays. */
static int disagreements(const surf_context *ctx, const surf_bvh *bvh,
                         float parts[3][SURF_BUNDLE_RAYS], surf_vec3 direction, surf_vec3 apex,
                         const surf_ray_filter *filter, int *hits) {
    const float *const points[3] = {parts[0], parts[1], parts[2]};
    surf_beam beam;
    SURF_KERNEL(ctx, surf_beam_aim)(&beam, points, SURF_BUNDLE_RAYS, direction);
    uint64_t by_beam = SURF_KERNEL(ctx, surf_beam_blocked)(&beam, bvh, UINT64_MAX, filter);
    uint64_t doubtful, by_shaft = SURF_KERNEL(ctx, surf_shaft_blocked)(
                           bvh, apex, points, SURF_BUNDLE_RAYS, UINT64_MAX, filter, &doubtful);
    int wrong = 0;
    for (uint32_t i = 0; i < SURF_BUNDLE_RAYS; i++) {
        surf_vec3 point = {parts[0][i], parts[1][i], parts[2][i]}, step = surf_sub(point, apex);
        bool hit = surf_bvh_blocked(bvh, (surf_ray){point, direction, INFINITY}, filter);
        wrong += hit != (by_beam >> i & 1);
        *hits += hit;
        hit = surf_bvh_blocked(bvh, (surf_ray){apex, surf_unit(step), surf_length(step)}, filter);
        wrong += !(doubtful >> i & 1) && hit != (by_shaft >> i & 1);
    }
    return wrong;
}

Test(beam, a_filter_cuts_the_same_holes_as_for_single_rays) {
    uint32_t state = 3;
    surf_bvh *bvh = scattered_triangles(&state);
    const surf_context *contexts[] = {test_context(1, false), test_context(1, true)};
    surf_ray_filter filter = {is_solid_at, NULL};
    int hits = 0, wrong = 0;
    for (int trial = 0; trial < 128; trial++) {
        float parts[3][SURF_BUNDLE_RAYS];
        scatter_points(&state, surf_scale(random_vector(&state), 8), parts);
        surf_vec3 direction = surf_unit(random_vector(&state));
        surf_vec3 apex = surf_scale(random_vector(&state), 8);
        wrong += disagreements(contexts[trial % 2], bvh, parts, direction, apex, &filter, &hits);
    }
    cr_expect(wrong == 0 && hits > 200, "%d wrong of %d", wrong, hits);
    surf_bvh_destroy(bvh);
}

/* As on a map, where luxels, lamps and brushes all lie on one grid. */
Test(beam, rays_exactly_through_edges_and_corners_agree_with_single_rays) {
    static const surf_vec3 roof[] = {{16, 16, 64}, {80, 16, 64}, {80, 80, 64},
                                     {16, 16, 64}, {80, 80, 64}, {16, 80, 64}};
    surf_bvh *bvh;
    MUST(surf_bvh_create(test_context(1, true), roof, 2, &bvh, &err));
    float parts[3][SURF_BUNDLE_RAYS] = {{0}};
    for (int i = 0; i < SURF_BUNDLE_RAYS; i++) {
        parts[0][i] = (float)(i % 8 * 16);
        parts[1][i] = (float)(i / 8 % 8 * 16);
    }
    for (int wide = 0; wide < 2; wide++) {
        int hits = 0;
        cr_expect_eq(disagreements(test_context(1, wide), bvh, parts, (surf_vec3){0, 0, 1},
                                   (surf_vec3){64, 64, 128}, NULL, &hits),
                     0);
        cr_expect_eq(hits, 25);
    }
    surf_bvh_destroy(bvh);
}

Test(beam, no_ray_slips_out_of_a_closed_surface_by_a_corner) {
    const surf_model *sphere = test_sphere(6, (surf_vec3){3, 4, 5}, 1);
    surf_context *ctx = test_context(1, true);
    surf_bvh *bvh;
    MUST(surf_bvh_create(ctx, sphere->positions, sphere->triangle_count, &bvh, &err));
    for (size_t corner = 0; corner < 3 * sphere->triangle_count; corner++) {
        float parts[3][SURF_BUNDLE_RAYS] = {{3}, {4}, {5}};
        surf_vec3 direction = surf_unit(surf_sub(sphere->positions[corner], (surf_vec3){3, 4, 5}));
        surf_beam beam;
        SURF_KERNEL(ctx, surf_beam_aim)
        (&beam, (const float *const[]){parts[0], parts[1], parts[2]}, 1, direction);
        cr_expect_eq(SURF_KERNEL(ctx, surf_beam_blocked)(&beam, bvh, 1, NULL), 1, "corner %zu",
                     corner);
    }
    surf_bvh_destroy(bvh);
}
