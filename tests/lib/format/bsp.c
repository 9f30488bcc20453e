#include "ops/lightbake/surfaces/draw.h"
#include "ops/lightbake/surfaces/level_faces.h"
#include "support/maps.h"

static void expect_refusal(const test_map *map, const char *word) {
    surf_level *level;
    MUST_FAIL(test_level_read(test_map_bytes(map), &level, &err), word);
    cr_expect_null(level);
}

static surf_bytes chapel_lit(void) {
    return test_read(test_source("fixtures/chapel.lit"));
}

/* Of every fourth face at mip 2, or 0 if one cannot be drawn. */
static uint64_t look_of(const surf_level *level) {
    surf_palette palette = {.count = 256};
    const uint8_t *colors = test_read(test_source("fixtures/chapel.lmp")).data;
    for (size_t i = 0; i < 256; i++) memcpy(palette.rgba[i], colors + 3 * i, 3);
    surf_shading_params params;
    surf_shading_params_init(&params, sizeof params);
    params.palette = &palette;
    surf_shading *shading;
    MUST(surf_shading_create(&params, &shading, &err));
    uint64_t look = 1;
    for (size_t i = 0; look && i < level->face_count; i += 4) {
        surf_face face = surf_level_lit_face(level, &level->faces[i], -1);
        surf_draft draft;
        surf_image *image = NULL;
        if (!surf_draft_make(&face, 2, shading, NULL, &draft, NULL) &&
            draft.size[0] * draft.size[1] < 9999)
            surf_draft_draw(&(surf_context){0}, &draft, shading, &image, NULL);
        look = image ? look * 31 + surf_image_digest(image) : 0;
        surf_image_destroy(image);
    }
    surf_shading_destroy(shading);
    return look;
}

static uint64_t colored_look(void) {
    test_map map = test_chapel();
    surf_level *level = test_level(&map);
    uint64_t grey = look_of(level);
    MUST(surf_lit_apply(level, chapel_lit(), &err));
    cr_assert(grey && look_of(level) != grey);
    return look_of(level);
}

static uint32_t samples_across(float x, float scale, float offset) {
    surf_vec3 vertices[] = {{0, 0, 0}, {x, 0, 0}};
    surf_texinfo info = {.axes = {{scale, 0, 0, offset}}};
    surf_level level = {.vertices = vertices, .texinfos = &info};
    surf_level_face face = {.corners = (const uint32_t[]){0, 1}, .corner_count = 2};
    cr_assert(surf_level_measure_face(&level, &face, 4));
    return face.light.size[0];
}

Test(bsp, extents_are_summed_in_doubles_and_then_rounded_to_floats) {
    cr_expect_eq(samples_across(3, 16.0F / 3, 0), 2, "a double is just past 16, and would give 3");
    cr_expect_eq(samples_across(3072, 16.0F / 3, -16384), 1026, "floats lose the 0.0005, for 1025");
}

Test(bsp, no_face_s_light_runs_into_another_s) {
    test_map map = test_chapel();
    const surf_level *level = test_level(&map);
    uint8_t *uses = SURF_NEW(test_arena(), uint8_t, level->light.count);
    size_t used = 0, twice = 0;
    for (const surf_level_face *face = level->faces; face < level->faces + level->face_count;
         face++)
        for (size_t i = 0;
             i < (size_t)face->light.size[0] * face->light.size[1] * face->light.style_count;
             i++, used++)
            twice += uses[(size_t)face->light.offset + i]++;
    cr_expect(twice == 0 && used + 3 * level->face_count >= level->light.count);
}

/* `layout` has a letter for each field: c copies 4 bytes, u and s widen 2 to 4, h copies 2, and f
 * turns 2 into a float. */
static void widen(test_map *map, surf_bsp_lump which, const char *layout) {
    surf_cursor from = {{map->lumps[which].data, map->lumps[which].size}, 0, false};
    surf_buffer to = {0};
    while (from.at < from.bytes.size)
        for (const char *field = layout; *field; field++) {
            uint32_t value = *field == 'c' ? surf_take_u32(&from) : surf_take_u16(&from);
            if (*field == 'h')
                surf_put_u16(&to, (uint16_t)value);
            else if (*field == 'f')
                surf_put_float(&to, (int16_t)value);
            else
                surf_put_u32(&to, *field == 's' ? (uint32_t)(int16_t)value : value);
        }
    map->lumps[which] = test_finish(&to);
}

Test(bsp, the_wider_formats_load_as_the_same_level) {
    test_map narrow = test_chapel();
    const surf_level *expected = test_level(&narrow);
    for (int floats = 0; floats < 2; floats++) {
        test_map map = test_chapel();
        memcpy(map.version, floats ? "BSP2" : "2PSB", 4);
        widen(&map, SURF_LUMP_FACES, "uucuucc");
        widen(&map, SURF_LUMP_EDGES, "uu");
        widen(&map, SURF_LUMP_NODES, floats ? "cssffffffuu" : "csshhhhhhuu");
        widen(&map, SURF_LUMP_LEAVES, floats ? "ccffffffuuc" : "cchhhhhhuuc");
        const surf_level *level = test_level(&map);
        cr_expect_eq(look_of(level), look_of(expected));
        cr_assert(level->node_count == expected->node_count &&
                  level->leaf_count == expected->leaf_count);
        cr_expect_arr_eq(level->nodes, expected->nodes, level->node_count * sizeof *level->nodes);
    }
}

Test(bsp, colour_may_come_from_half_life_bspx_or_an_hdr_lit) {
    surf_bytes lit = chapel_lit();
    uint64_t expected = colored_look();
    test_map map = test_chapel();
    test_map_to_half_life(&map, test_read(test_source("fixtures/chapel.lmp")).data, lit);
    cr_expect_eq(look_of(test_level(&map)), expected);
    map = test_chapel();
    memcpy(test_map_add_bspx(&map, "RGBLIGHTING", lit.size - 8), lit.data + 8, lit.size - 8);
    cr_expect_eq(look_of(test_level(&map)), expected);
    map.bspx[0].size -= 3;
    surf_level *level = test_level(&map);
    cr_expect_str_eq(level->light.stale_lump, "RGBLIGHTING");
    surf_buffer deep = {0};
    surf_put(&deep, "QLIT\1\0\1", 8);
    for (const uint8_t *rgb = lit.data + 8; rgb < lit.data + lit.size; rgb += 3)
        surf_put_u32(&deep, (uint32_t)(rgb[0] | rgb[1] << 9 | rgb[2] << 18) << 1 | 16U << 27);
    MUST(surf_lit_apply(level, surf_buffer_bytes(&deep), &err));
    cr_expect_eq(look_of(level), expected);
    memcpy(test_map_add_bspx(&map, "LIGHTING_E5BGR9", deep.size - 8), deep.data + 8, deep.size - 8);
    cr_expect_eq(look_of(test_level(&map)), expected);
    deep.data[4] = 2;
    MUST_FAIL(surf_lit_apply(level, surf_buffer_bytes(&deep), &err), "version");
    surf_buffer_free(&deep);
}

Test(bsp, bspx_tables_replace_a_face_s_own_offset_and_styles) {
    test_map map = test_chapel();
    const surf_level *plain = test_level(&map);
    uint8_t *offsets = test_map_add_bspx(&map, "LMOFFSET", 4 * plain->face_count);
    uint8_t *styles = test_map_add_bspx(&map, "LMSTYLE16", 10 * plain->face_count);
    memset(styles, 255, 10 * plain->face_count);
    for (size_t i = 0; i < plain->face_count; i++) {
        uint8_t *record = map.lumps[SURF_LUMP_FACES].data + 20 * i;
        memcpy(offsets + 4 * i, record + 16, 4);
        memcpy(styles + 10 * i, plain->faces[i].light.styles,
               (size_t)2 * plain->faces[i].light.style_count);
        memset(record + 12, 255, 8);
    }
    cr_expect_eq(look_of(test_level(&map)), look_of(plain));
    map.bspx[0].size -= 4;
    expect_refusal(&map, "LMOFFSET");
}

Test(bsp, decoupled_light_is_placed_by_its_own_axes) {
    test_map map = test_chapel();
    const surf_level *plain = test_level(&map);
    uint8_t *record = test_map_add_bspx(&map, "DECOUPLED_LM", 40 * plain->face_count);
    for (size_t i = 0; i < plain->face_count; i++, record += 40) {
        const surf_level_face *face = &plain->faces[i];
        test_set32(record, face->light.size[0] | face->light.size[1] << 16);
        test_set32(record + 4, (uint32_t)face->light.offset);
        for (size_t k = 0; k < 8; k++) {
            float axis = plain->texinfos[face->texinfo].axes[k / 4][k % 4];
            axis = (axis - (k % 4 == 3 ? (float)face->mins[k >> 2] : 0)) / 16;
            memcpy(record + 8 + 4 * k, &axis, 4);
        }
        test_set32(map.lumps[SURF_LUMP_FACES].data + 20 * i + 16, UINT32_MAX);
    }
    const surf_level *level = test_level(&map);
    cr_expect_eq(look_of(level), look_of(plain));
    memset(level->texinfos, 0, level->texinfo_count * sizeof *level->texinfos);
    cr_expect_neq(look_of(level), 0, "texture axes of zero still give a picture");
}

Test(bsp, only_lmshift_changes_the_luxel_size) {
    test_map map = test_chapel();
    const surf_level *plain = test_level(&map);
    test_map_set_entities(&map, "{\"_lightmap_scale\" \"0.75\"}");
    cr_expect_eq(look_of(test_level(&map)), look_of(plain));
    memset(test_map_add_bspx(&map, "LMSHIFT", plain->face_count), 3, plain->face_count);
    const surf_level_face *face = &test_level(&map)->faces[test_level_face(plain, "wall")];
    cr_expect_eq(face->light.size[0], face->extents[0] / 8 + 1);
}

Test(bsp, styles_past_the_end_of_the_light_are_left_out) {
    test_map map = test_chapel();
    map.lumps[SURF_LUMP_LIGHT].size /= 2;
    const surf_level *level = test_level(&map);
    cr_expect(level->light.cut_faces > 0 && look_of(level));
}

Test(bsp, a_missing_texture_keeps_its_number) {
    test_map map = test_chapel();
    uint32_t face = test_level_face(test_level(&map), "trim");
    test_set32(map.lumps[SURF_LUMP_TEXTURES].data + 4, UINT32_MAX);
    const surf_level *level = test_level(&map);
    cr_expect(level->textures[0].missing && look_of(level));
    cr_expect_str_eq(surf_level_face_texture(level, &level->faces[face])->name, "trim");
    map.lumps[SURF_LUMP_TEXTURES].size = 0;
    cr_expect_neq(look_of(test_level(&map)), 0);
}

Test(bsp, damage_is_named) {
    static const struct {
        surf_bsp_lump lump;
        uint32_t at, value;
        const char *word;
    } faults[] = {{SURF_LUMP_VERTICES, 12, 0x7fc00000, "vertex 1"},
                  {SURF_LUMP_VERTICES, 0, 0x7f000000, "out of range"},
                  {SURF_LUMP_TEXINFO, 0, 0x7f800000, "texinfo 0"},
                  {SURF_LUMP_SURFEDGES, 0, 0x80000000, "surfedge 0"},
                  {SURF_LUMP_EDGES, 4, UINT32_MAX, "edge 1"},
                  {SURF_LUMP_FACES, 0, 0xffff, "face 0"},
                  {SURF_LUMP_FACES, 24, INT32_MAX, "face 1"},
                  {SURF_LUMP_NODES, 4, 0, "loops"},
                  {SURF_LUMP_MODELS, 60, 99999, "model 0"},
                  {SURF_LUMP_TEXTURES, 0, 1 << 20, "textures"}};
    for (size_t i = 0; i < SURF_COUNT(faults); i++) {
        test_map map = test_chapel();
        test_set32(map.lumps[faults[i].lump].data + faults[i].at, faults[i].value);
        expect_refusal(&map, faults[i].word);
    }
    test_map map = test_chapel();
    test_set32(test_map_texture(&map, "carpet") + 28, 1 << 20);
    expect_refusal(&map, "mip 1 of texture carpet");
    memcpy(map.version, "VBSP", 4);
    expect_refusal(&map, "Source");
}

Test(bsp, a_cut_map_is_refused_and_a_scrambled_one_does_no_harm) {
    test_map map = test_chapel();
    surf_bytes whole = test_map_bytes(&map);
    surf_level *level;
    for (size_t size = 0; size < whole.size; size += 1 + size / 2)
        cr_expect_eq(test_level_read((surf_bytes){whole.data, size}, &level, NULL), SURF_E_FORMAT);
    uint32_t state = 5, loaded = 0;
    for (int round = 0; round < 60; round++) {
        test_lump lump = map.lumps[test_random(&state) % SURF_LUMP_COUNT];
        if (lump.size) lump.data += test_random(&state) % lump.size;
        lump.data[0] ^= 0x44;
        if (test_level_read(test_map_bytes(&map), &level, NULL) == SURF_OK)
            loaded += look_of(level) != 0;
        surf_level_destroy(level);
        lump.data[0] ^= 0x44;
    }
    cr_expect(loaded > 10 && loaded < 60);
}
