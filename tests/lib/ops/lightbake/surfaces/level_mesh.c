#include "ops/lightbake/surfaces/level_mesh.h"

#include "ops/lightbake/surfaces/draw.h"
#include "support/maps.h"

typedef struct export {
    surf_face_set set;
    surf_layout layout;
    surf_level_mesh mesh;
}
export;

static export export_of(const test_map *map, surf_layout_params params) {
    export out = {.set.level = test_level(map)};
    uint32_t *numbers = SURF_NEW(test_arena(), uint32_t, out.set.level->face_count);
    for (uint32_t i = 0; i < out.set.level->face_count; i++) numbers[out.set.count++] = i;
    out.set.numbers = numbers;
    MUST(surf_layout_make(&out.set, params, test_arena(), &out.layout, &err));
    MUST(surf_level_mesh_make(&(surf_mesh_source){&out.set, &out.layout, 32, -1, 0, false},
                              &out.mesh, &err));
    return out;
}

/* Texels from the corner of the face's padded cell. */
static double place_in_cell(const export *from, size_t corner, int axis) {
    const surf_atlas_cell *cell = &from->layout.cells[from->mesh.face_of[corner / 3]];
    const surf_model *model = from->mesh.model;
    const surf_atlas_page *page =
        &from->layout.atlas.pages[from->mesh.pictures[model->material_of[corner / 3]].page];
    surf_vec2 uv = model->uvs[from->layout.params.light][corner];
    return axis ? (double)uv.y * page->height - cell->y : (double)uv.x * page->width - cell->x;
}

static double texture_position(const export *from, size_t corner, int axis) {
    const surf_level_face *face = surf_face_set_at(&from->set, from->mesh.face_of[corner / 3]);
    surf_vec3 at = surf_scale(from->mesh.model->positions[corner], 32);
    return surf_level_project(from->set.level->texinfos[face->texinfo].axes[axis],
                              (surf_vec3){at.x, -at.z, at.y});
}

Test(level_mesh, each_corner_samples_its_own_texel_or_luxel) {
    test_map map = test_chapel();
    for (uint32_t kind = 0; kind < 3; kind++) {
        surf_layout_params params = {
            .light = kind == 2, .mip = kind == 1 ? 2 : 0, .page_size = {200, 300}, .padding = 1};
        export out = export_of(&map, params);
        size_t wrong = 0;
        for (size_t i = 0; i < 6 * out.mesh.model->triangle_count; i++) {
            int axis = (int)(i % 2);
            uint32_t place = out.mesh.face_of[i / 6];
            const surf_level_face *face = surf_face_set_at(&out.set, place);
            double texel = texture_position(&out, i / 2, axis) - face->mins[axis];
            double expected = params.light ? texel / 16 + 0.5 : texel / (1 << params.mip);
            double found = place_in_cell(&out, i / 2, axis);
            uint32_t side = axis ? out.layout.cells[place].height : out.layout.cells[place].width;
            wrong += found < 0.499 || found > side - 0.499;
            if (!params.light || face->light.style_count)
                wrong += fabs(found - 1 - expected) > 0.002;
            if (!params.light) continue;
            const surf_level_texture *texture = surf_level_face_texture(out.set.level, face);
            surf_vec2 uv = out.mesh.model->uvs[0][i / 2];
            double tiles = (texel + face->mins[axis]) / (axis ? texture->height : texture->width) -
                           (axis ? uv.y : uv.x);
            wrong += fabs(tiles - round(tiles)) > 1e-4;
        }
        cr_expect_eq(wrong, 0, "layout %u", kind);
        surf_model_destroy(out.mesh.model);
    }
}

Test(level_mesh, triangles_face_the_air_and_close_it_in) {
    test_map map = test_chapel();
    export out = export_of(&map, (surf_layout_params){.page_size = {2048, 2048}, .padding = 1});
    const surf_model *model = out.mesh.model;
    surf_vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < model->triangle_count; i++) {
        surf_vec3 normal = surf_triangle_normal(model->positions + 3 * i);
        if (surf_dot(normal, model->normals[3 * i]) < 0.99F) cr_assert_fail("triangle %zu", i);
        sum = surf_along(sum, normal, surf_triangle_area(model->positions + 3 * i));
    }
    cr_expect_lt(surf_length(sum), 0.01F, "a closed surface's area vectors cancel");
    cr_expect_float_eq(model->bounds.max.y, 288.0 / 32, 1e-4, "Y is up, in metres");
    cr_expect_str_eq(model->objects[1], "func_door_1_vestry");
    surf_model_destroy(out.mesh.model);
}

Test(level_mesh, an_entity_moves_its_model_and_the_start_is_at_eye_height) {
    test_map map = test_chapel();
    test_map_set_entities(&map, "{}{model *1 origin \"0 64 3200\"}"
                                "{classname info_player_deathmatch origin \"32 64 10\" angle 90 }");
    export out = export_of(&map, (surf_layout_params){.page_size = {2048, 2048}, .padding = 1});
    cr_expect_gt(out.mesh.model->bounds.max.y, 100);
    cr_expect(out.mesh.pivots[1].y == 100 && out.mesh.pivots[1].z == -2);
    surf_vec3 eye, forward;
    cr_assert(surf_level_start(out.set.level, 32, &eye, &forward));
    cr_expect(eye.x == 1 && eye.y == 1 && eye.z == -2 && forward.z == -1);
    surf_model_destroy(out.mesh.model);
}

Test(level_mesh, a_trigger_is_not_drawn_whatever_it_wears) {
    test_map map = test_chapel();
    test_map_set_entities(&map, "{}{model *1 classname trigger_once }");
    export out = export_of(&map, (surf_layout_params){.page_size = {2048, 2048}, .padding = 1});
    size_t triangles[5] = {0};
    for (size_t i = 0; i < out.mesh.model->triangle_count; i++)
        triangles[out.mesh.model->object_of[i]]++;
    cr_expect(triangles[1] == 0 && triangles[2] > 0);
    surf_model_destroy(out.mesh.model);
}

static export export_with(const char *entities, surf_level_format format, bool tiling) {
    test_map map = test_chapel();
    test_map_set_entities(&map, entities);
    export out = export_of(
        &map, (surf_layout_params){.light = tiling, .page_size = {2048, 2048}, .padding = 1});
    surf_model_destroy(out.mesh.model);
    ((surf_level *)out.set.level)->format = format;
    MUST(surf_level_mesh_make(&(surf_mesh_source){&out.set, &out.layout, 32, -1, 0, false},
                              &out.mesh, &err));
    return out;
}

Test(level_mesh, an_entity_is_as_solid_as_its_game_draws_it) {
    static const struct {
        const char *keys;
        surf_level_format format;
        int opacity;
    } cases[] = {{"rendermode 2 renderamt 100", SURF_BSP30, 100},
                 {"rendermode 2", SURF_BSP30, 0},
                 {"rendermode 4 renderamt 100", SURF_BSP30, 255},
                 {"rendermode 0 renderamt 0", SURF_BSP30, 255},
                 {"classname func_ladder", SURF_BSP30, 0},
                 {"rendermode 2", SURF_BSP29, 255},
                 {"alpha 0.4", SURF_BSP29, 102},
                 {"alpha 0", SURF_BSP29, 255}};
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        const char *text = surf_arena_printf(test_arena(), "{}{model *1 %s }", cases[i].keys);
        surf_model *model = export_with(text, cases[i].format, i % 2).mesh.model;
        size_t drawn = 0, wrong = 0;
        for (size_t k = 0; k < model->triangle_count; k++) {
            const surf_material *material = &model->materials[model->material_of[k]];
            int wanted = model->object_of[k] == 1 ? cases[i].opacity : 255;
            drawn += model->object_of[k] == 1;
            wrong += surf_unit_to_u8(material->base_color.a) != wanted ||
                     (material->alpha_mode == SURF_ALPHA_BLEND) != (wanted < 255);
        }
        cr_expect(wrong == 0 && (drawn > 0) == (cases[i].opacity > 0), "%s", cases[i].keys);
        surf_model_destroy(model);
    }
}
