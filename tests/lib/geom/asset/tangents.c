#include "geom/asset/tangents.h"
#include "support/shapes.h"
#include "support/support.h"

static surf_tangent *tangents_of(const surf_model *model) {
    surf_tangent *tangents = SURF_NEW(test_arena(), surf_tangent, 3 * model->triangle_count);
    MUST(surf_model_tangents(model, 0, tangents, &err));
    return tangents;
}

static bool near(surf_vec3 a, surf_vec3 b) {
    return surf_length(surf_sub(a, b)) < 1e-5F;
}

#define TWO_QUADS "v -1 0 0\nv 0 0 0\nv 1 0 0\nv -1 1 0\nv 0 1 0\nv 1 1 0\n"
#define SQUARE_UVS "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"

Test(tangents, the_bitangent_points_to_the_top_of_the_picture) {
    surf_model *model = test_obj(TWO_QUADS SQUARE_UVS "f 1/1 2/2 5/3 4/4\n");
    surf_tangent_frame frame = surf_tangent_frame_at(model, tangents_of(model), 0, 0.2F, 0.3F);
    cr_expect(near(frame.tangent, (surf_vec3){1, 0, 0}));
    cr_expect(near(frame.bitangent, (surf_vec3){0, 1, 0}));
}

Test(tangents, corners_on_a_mirror_seam_get_opposite_tangents_and_signs) {
    surf_model *model = test_obj(TWO_QUADS SQUARE_UVS "f 1/1 2/2 5/3 4/4\nf 2/2 3/1 6/4 5/3\n");
    const surf_tangent *tangents = tangents_of(model);
    for (int i = 0; i < 12; i++) {
        float sign = i < 6 ? 1 : -1;
        cr_expect(near(tangents[i].direction, (surf_vec3){sign, 0, 0}) && tangents[i].sign == sign,
                  "corner %d", i);
    }
}

/* Corners of 90 and 45 degrees meet at the origin, with u along x in one and along (1, 1) in the
 * other, which is also ten times as large. */
Test(tangents, directions_are_weighted_by_angle_and_not_by_area) {
    surf_model *model =
        test_obj("v 0 0 0\nv 1 0 0\nv 0 1 0\nv -10 10 0\n"
                 "vt 0 0\nvt 1 0\nvt 0 1\nvt -10 20\nf 1/1 2/2 3/3\nf 1/1 3/3 4/4\n");
    surf_vec3 expected = surf_along((surf_vec3){2, 0, 0}, surf_unit((surf_vec3){1, 1, 0}), 1);
    cr_expect(near(tangents_of(model)[0].direction, surf_unit(expected)));
}

Test(tangents, triangles_without_area_borrow_or_fall_back) {
    surf_model *model = test_obj(TWO_QUADS SQUARE_UVS "vn 0 0 1\nf 1/2/1 2/3/1 5/4/1\n"
                                                      "f 1/2/1 1/2/1 2/3/1\nf 3/1/1 6/1/1 4/1/1\n");
    const surf_tangent *tangents = tangents_of(model);
    cr_expect(near(tangents[3].direction, (surf_vec3){0, -1, 0}) && tangents[3].sign == 1);
    cr_expect(near(tangents[6].direction, (surf_vec3){1, 0, 0}) && tangents[6].sign == -1);
}

Test(tangents, stored_ones_are_kept_and_the_rest_are_made) {
    surf_model *model = test_obj(TWO_QUADS SQUARE_UVS "f 1/1 2/2 5/3 4/4\n");
    surf_tangent stored[6] = {{{0, 1, 0}, -1}};
    model->tangents = stored;
    const surf_tangent *tangents = tangents_of(model);
    cr_expect(tangents[0].direction.y == 1 && tangents[0].sign == -1);
    cr_expect(near(tangents[5].direction, (surf_vec3){1, 0, 0}));
}

Test(tangents, a_skewed_frame_is_inverted_exactly) {
    surf_vec3 world = surf_unit((surf_vec3){0.3F, -0.4F, 0.8F});
    for (int sign = -1; sign <= 1; sign += 2) {
        surf_tangent_frame frame = {{0.7F, 0.1F, 0.4F}, {0, 0, 0}, {0.2F, 0, 0.8F}};
        frame.bitangent = surf_scale(surf_cross(frame.normal, frame.tangent), (float)sign);
        cr_expect(near(surf_tangent_to_world(&frame, surf_world_to_tangent(&frame, world)), world));
    }
}
