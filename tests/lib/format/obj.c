#include "format/obj.h"
#include "geom/asset/material.h"
#include "support/shapes.h"
#include "support/support.h"

#define POINTS "v 0 0 0\nv 1 0 0\nv 1 1 0.5\nv 0 1 0.5\n"
#define UVS "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"

static surf_bytes bytes_of(const char *text) {
    return (surf_bytes){(const uint8_t *)text, strlen(text)};
}

static bool same_shape(const surf_model *a, const surf_model *b) {
    bool same = a->triangle_count == b->triangle_count;
    for (size_t i = 0; same && i < 3 * a->triangle_count; i++)
        same = surf_same3(a->positions[i], b->positions[i]) && a->uvs[0][i].x == b->uvs[0][i].x &&
               a->uvs[0][i].y == b->uvs[0][i].y;
    return same;
}

Test(obj, files_as_exporters_write_them_read_as_the_plain_one) {
    static const char *const forms[] = {
        "\xef\xbb\xbfv\t0 0 0 \r\nv +1. 0 0 1\r\nv 1 1 .5 # c\r\nv 0 1e0 5e-1 1 0 0\r\n" UVS
        "f 1/1 2/2 3/3 4/4",
        "mtllib gone.mtl\ro a\rusemtl b c\rs off\r" POINTS "vt 0\nvt 1 0 0\nvt 1 1\nvt 0 1\n"
        "l 1 2\np 1\nvp 0.5\nf -4/-4 -3/-3 \\ \r\n -2/-2\\\n-1/-1\n",
        POINTS UVS "vn 0 0 2\n# f 1 2 3 \\\nf 1/1/1 2/2/1 3/3/1 4/4/1#\n"};
    const surf_model *plain = test_obj(POINTS UVS "f 1/1 2/2 3/3 4/4\n");
    cr_expect_eq(plain->uvs[0][0].y, 1, "v is turned to run down");
    for (size_t i = 0; i < SURF_COUNT(forms); i++)
        cr_expect(same_shape(plain, test_obj("%s", forms[i])), "form %zu", i);
}

Test(obj, negative_indices_count_back_from_their_own_line) {
    const char *first = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n";
    const char *second = "v 0 0 5\nv 2 0 5\nv 0 2 5\nvt 1 1\n", *face = "f -3/-1 -2/-1 -1/-1\n";
    cr_expect(same_shape(test_obj("%s%s%s%s", first, face, second, face),
                         test_obj("%s%sf 1/1 2/1 3/1\nf 4/2 5/2 6/2\n", first, second)));
}

typedef struct outline {
    int count, area;
    int8_t at[14][2];
} outline;

static void check_outline(const outline *shape, int start, int step) {
    surf_buffer text = {0};
    for (int i = 0; i < shape->count; i++)
        surf_put_format(&text, "v %d 1 %d\n", shape->at[i][0], shape->at[i][1]);
    surf_put_text(&text, "f");
    for (int i = 0; i < shape->count; i++)
        surf_put_format(&text, " %d", surf_wrap(start + step * i, shape->count) + 1);
    const surf_model *model = test_obj("%s", (const char *)text.data);
    float area = 0;
    for (size_t t = 0; t < model->triangle_count; t++) {
        area += surf_triangle_area(model->positions + 3 * t);
        cr_expect_leq(surf_triangle_normal(model->positions + 3 * t).y * (float)step, 0);
    }
    cr_expect_eq(area, (float)shape->area, "%d corners from %d: area %g", shape->count, start,
                 area);
    surf_buffer_free(&text);
}

Test(obj, concave_faces_keep_their_area_from_every_starting_corner) {
    // clang-format off
    static const outline shapes[] = {
        {4, 4, {{0, 0}, {4, 0}, {1, 1}, {0, 4}}},
        {6, 3, {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}}},
        {9, 3, {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}, {0, 0}}},
        {8, 16, {{4, 0}, {1, 1}, {0, 4}, {-1, 1}, {-4, 0}, {-1, -1}, {0, -4}, {1, -1}}},
        {12, 5, {{1, 0}, {2, 0}, {2, 1}, {3, 1}, {3, 2}, {2, 2}, {2, 3}, {1, 3}, {1, 2}, {0, 2},
                 {0, 1}, {1, 1}}},
        {10, 12, {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}}}};
    // clang-format on
    for (size_t i = 0; i < SURF_COUNT(shapes); i++)
        for (int start = 0; start < 2 * shapes[i].count; start++)
            check_outline(&shapes[i], start / 2, start % 2 ? 1 : -1);
}

Test(obj, a_quad_is_cut_along_its_shorter_diagonal) {
    const surf_model *model = test_obj("v -2 0 0\nv 0 -1 0\nv 2 0 0\nv 0 1 0\nf 1 2 3 4\n");
    for (size_t i = 0; i < 6; i += 3)
        cr_expect_eq(
            fabsf(model->positions[i].x + model->positions[i + 1].x + model->positions[i + 2].x),
            2);
}

Test(obj, smoothing_groups_share_normals_only_within_themselves) {
    const char *roof = "v 0 1 0\nv 0 1 -1\nv 1 0 0\nv -1 0 0\n";
    cr_expect_eq(test_obj("%ss 1\nf 1 3 2\nf 1 2 4\n", roof)->normals[0].y, 1);
    cr_expect_gt(test_obj("%ss 1\nf 1 3 2\ns 2\nf 1 2 4\n", roof)->normals[0].x, 0.7F);
    cr_expect_gt(test_obj("%sf 1 3 2\nf 1 2 4\n", roof)->normals[0].x, 0.7F);
}

Test(obj, names_hold_until_changed_and_faces_may_differ_in_form) {
    const surf_model *model = test_obj(POINTS UVS "g left arm\nusemtl Material #25\nf 1 2 3\n"
                                                  "usemtl unused\nusemtl b\ng leg\nf 1/1 2/2 3/3\n"
                                                  "usemtl Material #25\nf 1 3 4\n");
    cr_assert(model->material_count == 2 && model->object_count == 2);
    cr_expect_str_eq(model->materials[model->material_of[2]].name, "Material #25");
    cr_expect_str_eq(model->objects[model->object_of[0]], "left arm");
    cr_expect(!surf_model_has_uvs(model, 0, 0) && surf_model_has_uvs(model, 1, 0));
}

Test(obj, faults_are_refused_with_their_line_and_column) {
    static const struct {
        const char *line, *word;
        uint32_t column;
    } cases[] = {{"f 1 2 5", "4 come before", 7}, {"f 1 2 0", "counted from 1", 7},
                 {"f 1 2 -5", "-5", 7},           {"f 1 2 99999999999999999999999", "`v`", 7},
                 {"f 1/1 2/1 3/1", "`vt`", 5},    {"f 1 2", "needs 3", 6},
                 {"f 1 2 3x", "not a corner", 7}, {"v 1 2", "needs 3", 6},
                 {"v 1,5 2 3", "1,5", 3},         {"vn 0 nan 0", "nan", 6},
                 {"v 0 0 1e30", "1e9", 7}};
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        surf_error err = {0};
        surf_model *model;
        const char *text = surf_arena_printf(test_arena(), POINTS "%s\n", cases[i].line);
        surf_status status =
            surf_obj_read(bytes_of(text), (surf_side_reader){0}, &model, NULL, &err);
        cr_expect(status == SURF_E_FORMAT && !model && err.line == 5 &&
                      err.column == cases[i].column && strstr(err.message, cases[i].word),
                  "%s: %u:%u: %s", cases[i].line, err.line, err.column, err.message);
    }
}

static surf_status serve_library(void *user, const char *name, surf_bytes *out, surf_error *err) {
    (void)err;
    *out = strcmp(name, "sub/my lib.mtl") == 0 ? bytes_of(user) : (surf_bytes){0};
    return SURF_OK;
}

Test(obj, materials_come_from_their_libraries) {
    char library[] = "newmtl other\nKd x\nnewmtl a\nKd 0.5 0.25 1\nKe 2\nd 0.25\nPr .3\nNs 9\n"
                     "newmtl b\nKd 0 0 0\nmap_Kd -s 2 4 1 -clamp on my wall.png \r\n";
    surf_bytes file = bytes_of("mtllib gone.mtl\nmtllib sub/my lib.mtl\n" POINTS
                               "usemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\n");
    surf_model *model;
    surf_obj_losses losses;
    MUST(surf_obj_read(file, (surf_side_reader){serve_library, library}, &model, &losses, &err));
    const surf_material *a = test_keep_model(model)->materials, *b = a + 1;
    cr_expect_str_eq(losses.library, "gone.mtl");
    cr_expect(a->base_color.g == 0.25F && a->emissive.z == 2 && a->roughness == 0.3F);
    cr_expect(!surf_model_is_solid_at(model, 0, 0, 0) && surf_model_is_solid_at(model, 1, 0, 0));
    const surf_texture *texture = &b->textures[SURF_TEXTURE_BASE_COLOR];
    cr_expect_str_eq(texture->name, "sub/my wall.png");
    cr_expect(b->base_color.r == 1 && texture->wrap[1] == SURF_TEXTURE_CLAMP &&
              texture->transform[3] == 4 && texture->transform[5] == -3);
}

Test(obj, a_base_colour_is_its_factor_times_its_decoded_texture) {
    surf_model *model = test_obj(POINTS UVS "f 1/1 2/2 3/3\n");
    surf_image *image = test_image(1, 2, SURF_GREY8);
    memcpy(image->pixels, (uint8_t[]){255, 188}, 2);
    model->materials[0].base_color.g = 0.5F;
    model->materials[0].textures[SURF_TEXTURE_BASE_COLOR].image = image;
    cr_expect_float_eq(surf_model_base_color_at(model, 0, 0, 0.75F).g, 0.5, 0.003);
    cr_expect_float_eq(surf_model_base_color_at(model, 0, 0, 0.25F).g, 0.25, 0.003);
    cr_expect_float_eq(surf_model_base_color_at(model, 0, 0, 0).r, 0.75, 0.003, "it repeats");
}
