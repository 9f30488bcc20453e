#include "codec/gltf/glb_write.h"

#include "codec/gltf/gltf.h"
#include "support/support.h"

/* Two quads with two UV sets, as objects 0 and 2 of three. */
static surf_model *two_quads(void) {
    static const surf_vec2 corners[6] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    surf_model *model;
    MUST(
        surf_model_create((surf_model_shape){4, 2, 3, .uv_sets = 2, .colors = true}, &model, &err));
    for (size_t i = 0; i < 12; i++) {
        surf_vec2 at = corners[i % 6];
        uint32_t quad = i >= 6;
        model->positions[i] = (surf_vec3){at.x, at.y, (float)quad};
        model->uvs[0][i] = at;
        model->uvs[1][i] = (surf_vec2){at.y / 4, at.x / 8};
        model->colors[i].g = at.x;
        model->material_of[i / 3] = quad;
        model->object_of[i / 3] = 2 * quad;
    }
    MUST(surf_model_finish(model, &err));
    return model;
}

static surf_model *round_trip(surf_model *model, const char *in_file) {
    surf_buffer file = {0};
    surf_model *read;
    MUST(glb_write(model, &file, &err));
    cr_expect(file.size % 4 == 0 && surf_le32(file.data + 8) == file.size);
    cr_expect(memmem(file.data, file.size, in_file, strlen(in_file)), "%s", in_file);
    MUST(gltf_read(surf_buffer_bytes(&file), (surf_side_reader){0}, false, &read, &(gltf_notes){0},
                   &err));
    surf_buffer_free(&file);
    return read;
}

Test(glb_write, geometry_comes_back_with_corners_shared_and_pivots_applied) {
    surf_model *model = two_quads();
    static const surf_vec3 pivots[3] = {{0, 0, 0}, {0, 0, 0}, {4, -8, 2}};
    model->pivots = pivots;
    surf_model *read = round_trip(model, "\"VEC3\",\"count\":4,\"min\":[-4,8,-1]");
    cr_assert(read->triangle_count == 4 && read->object_count == 2);
    cr_expect_arr_eq(read->positions, model->positions, 12 * sizeof(surf_vec3));
    cr_expect_arr_eq(read->uvs[1], model->uvs[1], 12 * sizeof(surf_vec2));
    cr_expect_arr_eq(read->colors, model->colors, 12 * sizeof(surf_color));
    cr_expect_eq(read->normals[7].z, 1);
    surf_model_destroy(read);
    surf_model_destroy(model);
}

Test(glb_write, materials_and_awkward_names_come_back) {
    surf_model *model = two_quads();
    model->objects[0] = "a \"door\"\\\n\xe9 \xc3\xa9";
    surf_material *fence = &model->materials[0], *lamp = &model->materials[1];
    fence->unlit = true;
    fence->alpha_mode = SURF_ALPHA_MASK;
    fence->textures[SURF_TEXTURE_BASE_COLOR] = (surf_texture){.name = "../a b/#1%.png",
                                                              .uv_set = 1,
                                                              .transformed = true,
                                                              .transform = {0, -2, 3, 0, 4, 5}};
    lamp->emissive = (surf_vec3){8, 2, 0};
    surf_model *read = round_trip(model, "../a%20b/%231%25.png");
    cr_expect_str_eq(read->objects[0], "a \"door\"\\\n\xc3\xa9 \xc3\xa9");
    fence = &read->materials[read->material_of[0]];
    lamp = &read->materials[read->material_of[3]];
    const surf_texture *texture = &fence->textures[SURF_TEXTURE_BASE_COLOR];
    cr_expect(fence->unlit && fence->alpha_mode == SURF_ALPHA_MASK && texture->uv_set == 1);
    cr_expect_str_eq(texture->name, "../a b/#1%.png");
    for (int i = 0; i < 6; i++)
        cr_expect_float_eq(texture->transform[i], model->materials[0].textures[0].transform[i],
                           1e-5);
    cr_expect(!lamp->unlit && lamp->emissive.x == 8 && lamp->emissive.y == 2);
    surf_model_destroy(read);
    surf_model_destroy(model);
}
