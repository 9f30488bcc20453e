#include "codec/gltf/write.h"
#include "geom/asset/pictures.h"
#include "support/gltf.h"

#define EXTRAS "'extras':{'id':18446744073709551615,'ratio':0.10,'text':'\xc3\xa9\\u000a'}"
#define LINES "{'mode':1,'attributes':{'POSITION':0},'material':" /* and its number */

/* A skinned and morphed square, one that is instanced twice with a line, and a hidden one. */
static surf_bytes rich_file(void) {
    test_gltf doc = {0};
    test_gltf_square(&doc);
    test_gltf_accessor(&doc, (const uint8_t[16]){0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, 16,
                       "'type':'VEC4','componentType':5121,'count':4"); /* 4: joints */
    TEST_FLOATS(&doc, "VEC4", 4, .75F, .25F, 0, 0, .5F, .5F, 0, 0, .25F, .75F, 0, 0, .5F, .5F, 0,
                0);
    TEST_FLOATS(&doc, "VEC3", 3, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4); /* 6: a target */
    TEST_FLOATS(&doc, "VEC3", 3, 5, 0, 0, 7, 0, 0);                   /* 7: instances */
    TEST_FLOATS(&doc, "SCALAR", 1, 0, 1);                             /* 8: times */
    test_gltf_accessor(&doc, (const uint16_t[8]){1, 2, 3, 4, 5, 6, 7, 8}, 16,
                       "'type':'VEC2','componentType':5123,'normalized':true,'count':4");
    TEST_FLOATS(&doc, "SCALAR", 1, 1, 0); /* 10: weights */
    for (uint8_t i = 0; i < 3; i++) test_gltf_image(&doc, test_flat_image(4, i, 9, 9, 255));
    return test_gltf_save(
        &doc, "rich.glb",
        EXTRAS
        ",'extensionsUsed':['ACME_frost','EXT_mesh_gpu_instancing','KHR_node_visibility',"
        "'KHR_materials_variants'],"
        "'extensions':{'KHR_materials_variants':{'variants':[{'name':'Cold'}]}},"
        "'textures':[{'source':0},{'source':1},{'source':2}],'materials':["
        "{'name':'Spare','pbrMetallicRoughness':{'baseColorTexture':{'index':2}}},"
        "{'name':'Hull','pbrMetallicRoughness':{'roughnessFactor':0.123456789012,"
        "'baseColorTexture':{'index':0}},"
        "'extensions':{'ACME_frost':{'layers':[{'frostColorTexture':{'index':1}}]}}}],"
        "'meshes':[{'weights':[0.5],'primitives':[{" TEST_SQUARE
        ",'JOINTS_0':4,'WEIGHTS_0':5,'TEXCOORD_1':9},'targets':[{'POSITION':6}],'material':1,"
        "'extensions':{'KHR_materials_variants':{'mappings':[{'material':0,'variants':[0]}]}}}]},"
        "{'name':'Sign','primitives':[{'mode':1,'attributes':{'POSITION':0},"
        "'targets':[{'POSITION':6}]},{" TEST_SQUARE "},'targets':[{'POSITION':6}],'material':1}]},"
        "{'primitives':[{" TEST_SQUARE "}}]}],'skins':[{'joints':[0,1]}],"
        "'nodes':[{'children':[1]},{'translation':[0,2,0]},{'mesh':0,'skin':0},"
        "{'name':'Sign','mesh':1,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':"
        "{'TRANSLATION':7}}}},{'mesh':2,'extensions':{'KHR_node_visibility':{'visible':false}}}],"
        "'animations':[{'samplers':[{'input':8,'output':10}],"
        "'channels':[{'sampler':0,'target':{'node':3,'path':'weights'}}]}],"
        "'scenes':[{'nodes':[0,2,3,4]}]");
}

static size_t occurrences(const char *text, const char *word) {
    size_t count = 0;
    for (; (text = strstr(text, word)); text++) count++;
    return count;
}

static bool same_triangle(const surf_model *a, size_t s, const surf_model *b, size_t t) {
    bool same = true;
    for (size_t i = 3 * s, k = 3 * t; i < 3 * s + 3; i++, k++)
        same &= surf_same3(a->positions[i], b->positions[k]) && a->uvs[0][i].x == b->uvs[0][k].x &&
                a->uvs[0][i].y == b->uvs[0][k].y;
    return same;
}

/* In whatever order the triangles come. */
static void expect_same_surface(const surf_model *a, const surf_model *b) {
    cr_assert_eq(a->triangle_count, b->triangle_count);
    for (size_t t = 0; t < a->triangle_count; t++) {
        bool found = false;
        for (size_t k = 0; k < b->triangle_count; k++) found |= same_triangle(a, t, b, k);
        cr_expect(found, "triangle %zu", t);
    }
}

static surf_asset *round_trip(surf_asset *asset, const char **json) {
    surf_bytes file = test_glb_of(asset);
    *json = test_json_of(file);
    surf_asset *again = test_asset_of(file);
    expect_same_surface(test_model_of(asset), test_model_of(again));
    return again;
}

Test(gltf_write, an_unchanged_asset_keeps_every_byte) {
    surf_bytes source = rich_file(), written = test_glb_of(test_asset_of(source));
    cr_expect_str_eq(test_json_of(written), test_json_of(source));
    cr_expect(written.size == source.size && !memcmp(written.data, source.data, source.size));
}

Test(gltf_write, the_whole_asset_has_what_is_shown_first) {
    const surf_asset *asset = test_asset_of(rich_file());
    cr_assert(asset->primitives.count == 3 && asset->instances.count == 3);
    cr_assert_eq(asset->materials.count, 3);
    const surf_material *materials = asset->materials.items;
    cr_expect(materials[0].source == 2 && materials[1].source == 1 && materials[2].source == 0);
    cr_expect_eq(asset->primitives.items[0].variant_materials[0], 1);
    cr_assert_eq(materials[0].extra_texture_count, 1);
    cr_expect_eq(materials[0].extra_textures[0].content, SURF_CONTENT_COLOR);
}

static void paint(surf_asset *asset, surf_texture *texture, uint8_t red) {
    surf_image *image;
    MUST(surf_image_create(2, 2, SURF_RGBA8, &image, &err));
    memset(image->pixels, red, 16);
    MUST(surf_asset_paint(asset, image, texture, &err));
}

static uint8_t red_of(surf_asset *asset, surf_texture texture) {
    MUST(surf_asset_load(asset, &texture, &err));
    cr_assert(texture.image);
    return *(const uint8_t *)texture.image->pixels;
}

Test(gltf_write, a_new_picture_takes_the_old_ones_place_and_the_rest_is_kept) {
    surf_asset *asset = test_asset_of(rich_file());
    surf_material *hull = &asset->materials.items[0];
    paint(asset, &hull->textures[SURF_TEXTURE_BASE_COLOR], 200);
    paint(asset, &hull->extra_textures[0].texture, 100);
    hull->emissive = (surf_vec3){4, 2, 0};
    hull->changed = true;
    const char *json;
    surf_asset *again = round_trip(asset, &json);
    hull = &again->materials.items[0];
    cr_expect_eq(red_of(again, hull->textures[SURF_TEXTURE_BASE_COLOR]), 200);
    cr_expect_eq(red_of(again, hull->extra_textures[0].texture), 100);
    cr_expect_eq(red_of(again, again->materials.items[1].textures[SURF_TEXTURE_BASE_COLOR]), 2);
    cr_expect(surf_same3(hull->emissive, (surf_vec3){4, 2, 0}));
    cr_expect(strstr(json, "'textures':[{'source':0},{'source':1},{'source':2}]"), "%s", json);
    cr_expect(strstr(json, EXTRAS) && strstr(json, "0.123456789012"), "%s", json);
    cr_expect_eq(occurrences(json, "'byteOffset'"), 14);
}

static void *gathered(surf_asset *asset, const void *array, size_t size, const uint32_t *sources) {
    char *copy = surf_arena_alloc(&asset->arena, 6, size);
    for (size_t i = 0; i < 6; i++)
        memcpy(copy + i * size, (const char *)array + sources[i] * size, size);
    return copy;
}

Test(gltf_write, split_vertices_take_their_weights_targets_and_other_uvs_along) {
    surf_asset *asset = test_asset_of(rich_file());
    surf_primitive *body = &asset->primitives.items[0];
    uint32_t *sources = body->source_vertices = body->indices;
    body->indices = surf_arena_copy(&asset->arena, (const uint32_t[]){0, 1, 2, 3, 4, 5}, 24);
    body->vertex_count = 6;
    body->positions = gathered(asset, body->positions, sizeof(surf_vec3), sources);
    body->normals = gathered(asset, body->normals, sizeof(surf_vec3), sources);
    for (int set = 0; set < 2; set++)
        body->uvs[set] = gathered(asset, body->uvs[set], sizeof(surf_vec2), sources);
    body->uvs[0][4].x = 0.25F;
    body->changed = SURF_HAS_UVS;
    const char *json;
    const surf_primitive *again = round_trip(asset, &json)->primitives.items;
    cr_assert_eq(again->vertex_count, 6);
    cr_expect_arr_eq(again->uvs[1], body->uvs[1], 6 * sizeof(surf_vec2));
    cr_expect_eq(occurrences(json, "'normalized':true"), 1, "%s", json);
    cr_expect_eq(occurrences(json, "'count':4"), 4, "only the other meshes' are left: %s", json);
}

Test(gltf_write, instances_that_no_longer_share_a_mesh_become_nodes) {
    surf_asset *asset = test_asset_of(rich_file());
    surf_material lit = asset->materials.items[0];
    paint(asset, &lit.textures[SURF_TEXTURE_LIGHTMAP], 50);
    lit.textures[SURF_TEXTURE_LIGHTMAP].uv_set = 1;
    lit.lightmap_scale = 2.5F;
    lit.changed = true;
    cr_assert(SURF_PUSH(asset->materials, lit));
    /* The second of the two is cut in halves as well. */
    surf_instance half = asset->instances.items[2];
    cr_assert(SURF_PUSH(asset->instances, half));
    for (uint32_t i = 1; i < 4; i++) {
        surf_primitive copy = asset->primitives.items[1];
        copy.material = 3;
        copy.uvs[1] = copy.uvs[0];
        copy.changed = SURF_HAS_UVS << 1;
        if (i > 1) copy.indices += 3 * (size_t)(i - 2), copy.triangle_count = 1;
        asset->instances.items[i].first_primitive = (uint32_t)asset->primitives.count;
        cr_assert(SURF_PUSH(asset->primitives, copy));
    }
    const char *json;
    surf_asset *again = round_trip(asset, &json);
    cr_expect(!strstr(json, "gpu_instancing") && strstr(json, "'children':[5,6,7]"), "%s", json);
    cr_expect(strstr(json, "'MOZ_lightmap':{'index':3,'texCoord':1,'intensity':2.5}"), "%s", json);
    cr_expect_eq(occurrences(json, "'mode':1"), 2, "a line for each instance");
    cr_expect_eq(occurrences(json, "'path':'weights'"), 3);
    cr_expect_eq(occurrences(json, "'primitives'"), 5, "the old mesh is gone");
    cr_expect_eq(red_of(again, again->materials.items[1].textures[SURF_TEXTURE_LIGHTMAP]), 50);
}

Test(gltf_write, an_asset_made_in_code_is_written_afresh) {
    surf_asset *asset;
    const surf_model *model = test_model_of(test_asset_of(rich_file()));
    MUST(surf_asset_from_model(model, &asset, &err));
    for (size_t i = 0; i < asset->materials.count; i++)
        asset->materials.items[i].extra_texture_count = 0;
    asset->instances.items[0].matrix[0][0] = -2;
    asset->materials.items[0].name = "caf\xe9 \"1\"";
    const char *json;
    const surf_material *material = round_trip(asset, &json)->materials.items;
    cr_expect_str_eq(material->name, "caf\xc3\xa9 \"1\"");
    cr_expect_eq(material->roughness, 0.123456789012F);
    surf_asset_destroy(asset);
}

/* A green square, with lines in its own mesh and in another, and an animation of this pointer. */
static surf_asset *repainted_square(const char *pointer) {
    test_gltf doc = {0};
    test_gltf_square(&doc);
    test_gltf_accessor(&doc, (const float[]){0, 1}, 8,
                       "'type':'SCALAR','componentType':5126,'count':2,'min':[0],'max':[1]");
    TEST_FLOATS(&doc, "SCALAR", 1, 1, 0);
    const char *members = surf_arena_printf(
        test_arena(),
        "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[0,0.5,0,1],'roughnessFactor':0.5,"
        "'metallicFactor':0}}],'meshes':[{'primitives':[{" TEST_SQUARE "},'material':0},%s]},"
        "{'primitives':[%s]}],'nodes':[{'mesh':0},{'mesh':1}],'scenes':[{'nodes':[0,1]}],"
        "'extensionsUsed':['KHR_animation_pointer'],'animations':[{'samplers':[{'input':4,"
        "'output':5}],'channels':[{'sampler':0,'target':{'path':'pointer','extensions':"
        "{'KHR_animation_pointer':{'pointer':'/materials/0/pbrMetallicRoughness/%s'}}}}]}]",
        LINES "0}", LINES "0}", pointer);
    surf_asset *asset = test_asset_of(test_gltf_save(&doc, "lines.glb", members));
    surf_material *material = asset->materials.items;
    paint(asset, &material->textures[SURF_TEXTURE_BASE_COLOR], 200);
    material->base_color.g = material->roughness = 1;
    material->changed = true;
    return asset;
}

Test(gltf_write, lines_keep_the_material_that_they_had) {
    const char *json = test_json_of(test_glb_of(repainted_square("metallicFactor")));
    cr_expect_eq(occurrences(json, LINES "1}"), 2, "%s", json);
    cr_expect(strstr(json, "},{'pbrMetallicRoughness':{'baseColorFactor':[0,0.5,0,1],"
                           "'roughnessFactor':0.5,'metallicFactor':0}}]"),
              "%s", json);
}

Test(gltf_write, an_animation_of_a_value_that_has_changed_is_warned_of) {
    test_glb_of(repainted_square("metallicFactor"));
    cr_expect_str_eq(test_warnings(), "");
    test_glb_of(repainted_square("roughnessFactor"));
    cr_expect(strstr(test_warnings(), "/materials/0/pbrMetallicRoughness/roughnessFactor"));
}
