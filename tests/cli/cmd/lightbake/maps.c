#include "support/maps.h"
#include "codec/gltf/gltf.h"

#include <stdlib.h>

#define CHAPEL "surftool lightbake \"$SOURCE/fixtures/chapel.bsp\" -o . " PALETTE
#define COPY "surftool lightbake maps/m.bsp -o . --mip 3 --output a.png "
#define PALETTE "--palette \"$SOURCE/fixtures/chapel.lmp\" "

static void write_map(const test_map *map) {
    surf_bytes bytes = test_map_bytes(map);
    test_shell_ok("mkdir -p maps");
    test_write("maps/m.bsp", bytes.data, bytes.size);
}

static surf_image *picture(const char *format, uint32_t number) {
    surf_image *rgba;
    MUST(surf_image_convert(test_read_png(surf_arena_printf(test_arena(), format, number)),
                            SURF_RGBA8, &rgba, &err));
    return test_keep(rgba);
}

static const uint8_t *texel_at(const surf_image *image, size_t x, size_t y) {
    return (const uint8_t *)surf_image_row(image, y) + x * surf_format_size(image->format);
}

static uint8_t index_at(const surf_level *level, uint32_t number, uint32_t mip, int32_t x,
                        int32_t y) {
    const surf_level_face *face = &level->faces[number];
    const surf_level_texture *texture = surf_level_face_texture(level, face);
    int32_t width = (int32_t)(texture->width >> mip), height = (int32_t)(texture->height >> mip);
    return texture->mips[mip][surf_wrap((face->mins[1] >> mip) + y, height) * width +
                              surf_wrap((face->mins[0] >> mip) + x, width)];
}

static long fact(const char *json, const char *name) {
    const char *at = strstr(json, name);
    cr_assert(at, "%s in %s", name, json);
    return strtol(at + strlen(name) + 2, NULL, 10);
}

Test(lightbake_map, a_map_and_a_palette_give_the_atlas_the_model_and_the_preview) {
    const char *one = test_shell_ok(CHAPEL "--mip 2 --size 128 --preview-size 48 -j 1").out;
    cr_expect(strstr(one, "chapel_atlas_3.png") && strstr(one, "chapel_model.glb") &&
              strstr(one, "chapel_preview.png"));
    cr_expect_str_eq(
        test_shell_ok("SURFTOOL_SIMD=off " CHAPEL "--mip 2 --size 128 --preview-size 48 -j 3").out,
        one);
}

Test(lightbake_map, the_atlas_and_tiling_models_look_alike) {
#define SMALL "--preview-size [96,72] --fullbrights false --size 512 "
    test_shell_ok(CHAPEL SMALL "--output.preview 0.png; " CHAPEL SMALL
                               "--output.preview 1.png --texturing tiling");
    const uint8_t *atlas = picture("%u.png", 0)->pixels, *tiling = picture("%u.png", 1)->pixels;
    double difference = 0, brightness = 0, count = 96 * 72 * 4;
    for (size_t i = 0; i < (size_t)count; i++) {
        difference += abs(atlas[i] - tiling[i]);
        brightness += i % 4 < 3 ? atlas[i] : 0;
    }
    cr_expect(difference / count < 2 && brightness / count > 30, "%g, %g", difference / count,
              brightness / count);
}

Test(lightbake_map, the_model_s_uvs_lead_to_the_face_s_own_picture) {
    test_map map = test_chapel();
    const surf_level *level = test_level(&map);
    uint32_t number = test_level_face(level, "door");
    const surf_level_face *face = &level->faces[number];
    test_shell_ok(CHAPEL "--mip 1 --size 200 --padding 1 --faces [%u,0,1,2,3,4,5,6] --output "
                         "'{model: m/m.glb, atlas: \"p <page>.png\", faces: <face>.png}'",
                  number);
    surf_model *model;
    MUST(gltf_read(test_read("m/m.glb"), (surf_side_reader){0}, false, &model, &(gltf_notes){0},
                   &err));
    const surf_image *own = picture("%u.png", number);
    size_t corners = 0;
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        if (strcmp(model->objects[model->object_of[i / 3]], "func_door_1_vestry") != 0) continue;
        const surf_material *material = &model->materials[model->material_of[i / 3]];
        const surf_image *page =
            test_read_png(surf_arena_printf(test_arena(), "m/%s", material->textures[0].name));
        surf_vec3 at = surf_scale(model->positions[i], 32);
        size_t place[2];
        for (int axis = 0; axis < 2; axis++) {
            float texel = surf_level_project(level->texinfos[face->texinfo].axes[axis],
                                             (surf_vec3){at.x, -at.z, at.y});
            place[axis] = (size_t)(surf_floor_to_int(texel) - face->mins[axis]) / 2;
        }
        const uint8_t *found =
            texel_at(page, (size_t)(model->uvs[0][i].x * (float)page->width + 0.01F),
                     (size_t)(model->uvs[0][i].y * (float)page->height + 0.01F));
        cr_expect_arr_eq(
            found,
            texel_at(own, SURF_MIN(place[0], own->width - 1), SURF_MIN(place[1], own->height - 1)),
            4);
        corners += material->unlit;
    }
    cr_expect_geq(corners, 6);
    surf_model_destroy(model);
}

Test(lightbake_map, a_tiling_model_names_its_textures_and_its_lightmap) {
    const char *out = test_shell_ok(CHAPEL "--texturing tiling --output.model m.glb").out;
    surf_model *model;
    MUST(gltf_read(test_read("m.glb"), (surf_side_reader){0}, false, &model, &(gltf_notes){0},
                   &err));
    for (size_t i = 0; i < model->triangle_count; i += 16) {
        const surf_material *material = &model->materials[model->material_of[i]];
        const surf_texture *light = &material->textures[SURF_TEXTURE_OCCLUSION];
        cr_assert(strstr(out, material->textures[0].name) && strstr(out, light->name) &&
                  light->uv_set == 1);
        cr_assert_eq(material->alpha_mode == SURF_ALPHA_MASK, material->name[0] == '{');
    }
    cr_expect_not(strstr(out, "atlas"));
    surf_model_destroy(model);
}

Test(lightbake_map, fullbrights_keep_their_indices_and_colours_in_the_dark) {
    test_map map = test_chapel();
    const surf_level *level = test_level(&map);
    uint32_t number = test_level_face(level, "rune");
#define DARK "--faces %u --styles '{0: 0, 1: 0, 5: 0, 6: 0}' "
    test_shell_ok(CHAPEL DARK "--output.faces i.png --mode indexed; " CHAPEL DARK
                              "--output.faces 0.png; " CHAPEL DARK
                              "--output.faces 1.png --fullbrights false",
                  number, number, number);
    const surf_image *indexed = test_read_png("i.png"), *glowing = picture("%u.png", 0),
                     *dull = picture("%u.png", 1);
    cr_assert_eq(indexed->format, SURF_INDEXED8);
    size_t glows = 0, wrong = 0;
    for (uint32_t at = 0; at < surf_image_area(indexed); at++) {
        uint32_t x = at % indexed->width, y = at / indexed->width;
        uint8_t index = index_at(level, number, 0, (int32_t)x, (int32_t)y);
        if (index < 224) index = 0;
        glows += index != 0;
        wrong += *texel_at(indexed, x, y) != index || texel_at(dull, x, y)[2] != 0 ||
                 memcmp(texel_at(glowing, x, y), indexed->palette.rgba[index], 4) != 0;
    }
    cr_expect(glows > 50 && wrong == 0, "%zu glow, %zu wrong", glows, wrong);
}

Test(lightbake_map, index_255_is_a_hole_only_in_a_masked_texture) {
    test_map map = test_chapel();
    const surf_level *level = test_level(&map);
    uint32_t number = test_level_face(level, "{lattice");
    for (int round = 0; round < 4; round++) {
        bool masked = round < 2;
        if (round == 2) *test_map_texture(&map, "{lattice") = 'x';
        write_map(&map);
        test_shell_ok("surftool lightbake maps/m.bsp -o . " PALETTE
                      "--faces %u --mip all --mode %s "
                      "--output '{faces: <mip>.png, atlas: a<mip>.png}'",
                      number, round % 2 ? "indexed" : "rgba");
        size_t holes = 0, wrong = 0;
        for (uint32_t mip = 0; mip < 4; mip++) {
            const surf_image *image = picture("%u.png", mip), *page = picture("a%u.png", mip);
            cr_assert_eq(page->width, image->width + (16 >> mip),
                         "each mip of the atlas is half the last");
            for (uint32_t at = 0; at < surf_image_area(image); at++) {
                uint32_t x = at % image->width, y = at / image->width;
                bool hole = index_at(level, number, mip, (int32_t)x, (int32_t)y) == 255;
                holes += hole;
                wrong += hole && masked ? surf_le32(texel_at(image, x, y)) != 0
                                        : texel_at(image, x, y)[3] != 255;
                wrong += memcmp(texel_at(image, x, y),
                                texel_at(page, x + (8 >> mip), y + (8 >> mip)), 4) != 0;
            }
        }
        cr_expect(holes > 0 && wrong == 0, "round %d", round);
    }
}

Test(lightbake_map, frames_rebuild_only_the_faces_that_change) {
    test_map map = test_chapel();
    const surf_level *level = test_level(&map);
    long changing = 0;
    for (const surf_level_face *face = level->faces; face < level->faces + level->face_count;
         face++)
        for (size_t i = 0; i < face->light.style_count; i++) changing += face->light.styles[i] == 6;
#define FLICKER CHAPEL "--mip 3 --styles '{1: 256, 5: 256, 6: {pattern: az}}' "
    const char *json =
        test_shell_ok(FLICKER "--time 0 --time-end 0.1 --output '<frame>.png' --json").out;
    cr_expect_gt(changing, 0);
    cr_expect_eq(fact(json, "\"built\""), fact(json, "\"faces\"") + changing);
    cr_expect_eq(fact(json, "\"reused\""), fact(json, "\"faces\"") - changing);
    test_shell_ok(FLICKER "--time 0.1 --output 2.png");
    cr_expect_eq(surf_image_digest(picture("%u.png", 1)), surf_image_digest(picture("%u.png", 2)));
    cr_expect_neq(surf_image_digest(picture("%u.png", 1)), surf_image_digest(picture("%u.png", 0)));
}

Test(lightbake_map, the_lightmap_holds_the_samples) {
    test_map map = test_chapel();
    const surf_level *level = test_level(&map);
    uint32_t number = test_level_face(level, "flagstones");
    const surf_face_light *light = &level->faces[number].light;
    test_shell_ok(
        CHAPEL
        "--faces %u --lit none --styles '{0: 0, 1: 0, 5: 0, 6: 0}' --output.lightmap 0.png;" CHAPEL
        "--faces %u --lit none --output.lightmap 1.png",
        number, number);
    const surf_image *page = picture("%u.png", 1);
    cr_assert(page->width == light->size[0] + 2 && page->height == light->size[1] + 2);
    size_t block = (size_t)light->size[0] * light->size[1];
    for (size_t i = 0; i < block; i++) {
        int sum = 0;
        for (size_t k = 0; k < light->style_count; k++)
            sum += level->light.samples[(size_t)light->offset + k * block + i];
        cr_assert_eq(texel_at(page, 1 + i % light->size[0], 1 + i / light->size[0])[1],
                     SURF_MIN(sum, 255));
    }
    cr_expect_eq(texel_at(picture("%u.png", 0), 2, 2)[1], 0);
}

Test(lightbake_map, without_a_lightmap_a_wall_is_black_and_water_is_not) {
    test_map map = test_chapel();
    const surf_level *level = test_level(&map);
    uint32_t wall = test_level_face(level, "wall"), water = test_level_face(level, "*water");
    const uint8_t *colors = test_read(test_source("fixtures/chapel.lmp")).data;
    test_set32(map.lumps[SURF_LUMP_FACES].data + (size_t)20 * wall + 16, UINT32_MAX);
    for (int empty = 0; empty < 2; empty++) {
        if (empty) map.lumps[SURF_LUMP_LIGHT].size = 0;
        write_map(&map);
        test_shell_ok("surftool lightbake maps/m.bsp -o . " PALETTE
                      "--faces [%u,%u] --output.faces '<face>.png'",
                      wall, water);
        cr_expect_eq(*texel_at(picture("%u.png", wall), 5, 5),
                     empty ? colors[(size_t)3 * index_at(level, wall, 0, 5, 5)] : 0);
        cr_expect_arr_eq(texel_at(picture("%u.png", water), 5, 5),
                         colors + (size_t)3 * index_at(level, water, 0, 5, 5), 3);
    }
}

Test(lightbake_map, wads_are_named_or_found_from_the_map_s_list) {
    test_map map = test_chapel();
    test_map_set_entities(&map, "{\"wad\" \"C:\\\\games\\\\gone.wad;..\\\\gfx\\\\CHAPEL\"}");
    write_map(&map);
    const char *whole = test_shell_ok(COPY PALETTE).out;
    surf_bytes wad = test_map_extract_wad(&map);
    write_map(&map);
    test_run lacking = test_shell_ok(COPY PALETTE);
    cr_expect(strstr(lacking.err, "missing") && strstr(lacking.err, "flagstones") &&
              strstr(lacking.err, "CHAPEL.wad"));
    cr_expect_eq(strchr(lacking.err, '\n')[1], 0, "one warning");
    cr_expect_str_neq(lacking.out, whole);
    test_write("found", wad.data, wad.size);
    cr_expect_str_eq(test_shell_ok(COPY PALETTE "--strict --wads found").out, whole);
    cr_expect_str_eq(
        test_shell_ok("mkdir w; mv found w/Chapel.WAD;" COPY PALETTE "--strict --wads w").out,
        whole);
    cr_expect_str_eq(test_shell_ok("mv w/Chapel.WAD chapel.wad;" COPY PALETTE "--strict").out,
                     whole);
}

Test(lightbake_map, half_life_needs_no_palette_and_may_be_snapped_to_one) {
    test_map map = test_chapel();
    test_map_to_half_life(&map, test_read(test_source("fixtures/chapel.lmp")).data,
                          test_read(test_source("fixtures/chapel.lit")));
    write_map(&map);
    cr_expect_str_eq(test_shell_ok(COPY).out,
                     test_shell_ok(CHAPEL "--mip 3 --output a.png --fullbrights false").out);
    test_shell_refuses("palette", COPY "--mode indexed");
    uint32_t door = test_level_face(test_level(&map), "door");
    test_shell_ok(COPY PALETTE "--mode indexed --faces %u --styles '{0: 0, 1: 0, 5: 0, 6: 0}'",
                  door);
    cr_expect_eq(*texel_at(test_read_png("a.png"), 6, 6), 0);
}

Test(lightbake_map, the_light_s_source_is_reported_and_a_stale_lit_refused) {
    test_map map = test_chapel();
    write_map(&map);
    cr_expect(strstr(test_shell_ok(COPY PALETTE "--json").out, "\"grey lump\""));
    surf_bytes lit = test_read(test_source("fixtures/chapel.lit"));
    test_write("maps/M.LIT", lit.data, lit.size);
    cr_expect(strstr(test_shell_ok(COPY PALETTE "--json").out, "\".lit\""));
    test_write("maps/M.LIT", lit.data, 908);
    test_shell_refuses(surf_arena_printf(test_arena(), "908 bytes but the map needs %zu", lit.size),
                       COPY PALETTE);
    test_shell_ok(COPY PALETTE "--lit none");
    cr_expect(strstr(test_shell_ok("surftool info maps/m.bsp").out, "does not match"));
}

Test(lightbake_map, a_map_its_lit_and_its_palette_may_be_in_a_pak) {
    static const char *const files[][2] = {{"fixtures/chapel.bsp", "maps/m.bsp"},
                                           {"fixtures/chapel.lit", "maps/m.lit"},
                                           {"fixtures/chapel.lmp", "gfx/palette.lmp"}};
    surf_buffer pak = {0};
    uint8_t table[3][64] = {{0}};
    surf_put(&pak, "PACK\0\0\0\0\xc0\0\0", 12);
    for (size_t i = 0; i < 3; i++) {
        surf_bytes bytes = test_read(test_source(files[i][0]));
        memcpy(table[i], files[i][1], strlen(files[i][1]) + 1);
        test_set32(table[i] + 56, (uint32_t)pak.size);
        test_set32(table[i] + 60, (uint32_t)bytes.size);
        surf_put(&pak, bytes.data, bytes.size);
    }
    test_set32(pak.data + 4, (uint32_t)pak.size);
    surf_put(&pak, table, sizeof table);
    test_write("p.pak", pak.data, pak.size);
    surf_buffer_free(&pak);
    cr_expect_str_eq(test_shell_ok("surftool lightbake p.pak/maps/m.bsp --palette "
                                   "p.pak/gfx/palette.lmp -o . --mip 3 --output a.png")
                         .out,
                     test_shell_ok(CHAPEL "--mip 3 --output a.png").out);
}

Test(lightbake_map, from_outside_the_level_there_is_no_sky) {
    test_shell_ok(CHAPEL "--texturing tiling --preview-size 8 --output.preview 0.png --camera "
                         "'{position: [0, 50, 0], target: [0, 99, 9]}'");
    const surf_image *preview = picture("%u.png", 0);
    for (size_t i = 0; i < 8; i++)
        cr_expect_arr_eq(texel_at(preview, i, i), ((uint8_t[]){51, 61, 79, 255}), 4);
}

Test(lightbake_map, mistakes_are_refused_with_the_cure) {
    static const char *const cases[][2] = {
        {"--faces 99999", "no face 99999"},
        {"--mode indexed --fixed 1", "`mode: rgba`"},
        {"--mode indexed --unlit 32768", "at most 255"},
        {"--table \"$SOURCE/fixtures/chapel.lmp\"", "`mode: indexed`"},
        {"--mode indexed --table \"$SOURCE/fixtures/chapel.lmp\"", "not a light table"},
        {"--gamma 2", "shade: gamma"},
        {"--time 2 --time-end 1", "before"},
        {"--time-end 1e6", "10000 frames"},
        {"--time-end 990 --padding 64", "2^35"},
        {"--styles '{1: {pattern: az}}'", "`time`"},
        {"--size 64 --output a.png", "<page>"},
        {"--wads \"$SOURCE/fixtures/chapel.lit\"", "not a WAD"}};
    for (size_t i = 0; i < SURF_COUNT(cases); i++)
        test_shell_refuses(cases[i][1], CHAPEL "%s", cases[i][0]);
    test_shell_refuses("end it in .glb", CHAPEL "--output.model m.gltf");
    test_shell_refuses("--palette", "surftool lightbake \"$SOURCE/fixtures/chapel.bsp\" -o .");
}
