#include "geom/beam.h"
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
