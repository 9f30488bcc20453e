/* A model is taken as a renderer shows it. */
#include "format/obj.h"
#include "geom/asset/pictures.h"
#include "image/normal_map.h"
#include "support/gltf.h"

#define ONE_MESH "'meshes':[{'primitives':[{" TEST_SQUARE "},'material':0}]}],"
#define ONE_NODE ONE_MESH "'nodes':[{'mesh':0}],"
#define FLOOR                                                                                      \
    "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nvt 0 0\nvt 0 1\nvt 1 1\nvt 1 0\nf 1/1 2/2 3/3 4/4\n"

static surf_asset *asset_of(test_gltf *doc, const char *members) {
    return test_asset_of(test_gltf_save(doc, "m.glb", members));
}

Test(models, skins_instances_and_hidden_nodes_place_the_triangles) {
    test_gltf doc = {0};
    test_gltf_square(&doc);
    test_gltf_accessor(&doc, (const uint8_t[16]){0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, 16,
                       "'type':'VEC4','componentType':5121,'count':4");
    TEST_FLOATS(&doc, "VEC4", 4, 1, 0, 0, 0, 1, 0, 0, 0, .25F, .75F, 0, 0, .25F, .75F, 0, 0);
    test_gltf_accessor(&doc, (const int8_t[]){-7, 0, 0, 9, 0, 0}, 6,
                       "'type':'VEC3','componentType':5120,'count':2");
    const surf_model *model = test_model_of(asset_of(
        &doc,
        "'meshes':[{'primitives':[{" TEST_SQUARE ",'JOINTS_0':4,'WEIGHTS_0':5}}]}],"
        "'skins':[{'joints':[0,1]}],'nodes':[{},{'translation':[0,4,0]},{'mesh':0,'skin':0},"
        "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':6}}}},"
        "{'children':[5],'extensions':{'KHR_node_visibility':{'visible':false}}},{'mesh':0}]"));
    cr_expect_eq(model->triangle_count, 6);
    cr_expect(model->bounds.min.x == -7 && model->bounds.max.x == 10 && model->bounds.max.y == 4);
}

Test(models, a_sparse_accessor_finds_each_of_its_elements) {
    test_gltf doc = {0};
    test_gltf_square(&doc);
    test_gltf_accessor(&doc, (const uint8_t[]){0, 1, 3}, 3, "'count':3");
    TEST_FLOATS(&doc, "VEC3", 3, 0, 0, 5, 1, 0, 6, 1, 1, 7);
    test_gltf_accessor(&doc, (const float[12]){0}, 48,
                       "'type':'VEC3','componentType':5126,'count':4,'sparse':{'count':3,'indices':"
                       "{'bufferView':4,'componentType':5121},'values':{'bufferView':5}}");
    const surf_vec3 *at =
        asset_of(&doc, "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'indices':3,"
                       "'attributes':{'POSITION':6}}]}]")
            ->primitives.items->positions;
    cr_expect(at[0].z == 5 && at[1].z == 6 && at[2].z == 0 && at[3].z == 7);
}

Test(models, a_texture_transform_places_the_texels_and_metal_is_the_default) {
    test_gltf doc = {0};
    test_gltf_square(&doc);
    test_gltf_image(&doc, test_flat_image(2, 9, 9, 9, 255));
    const surf_asset *asset = asset_of(
        &doc, ONE_NODE "'textures':[{'source':0}],'materials':[{'emissiveTexture':{'index':0,"
                       "'extensions':{'KHR_texture_transform':{'scale':[0.5,0.5]}}}}]");
    cr_expect_eq(asset->materials.items->metallic, 1);
    test_shell_ok("surftool mesh m.glb --size 16 --json --output.coverage c.png | "
                  "grep -E 'covered_texels.: ?64'");
}

Test(models, specular_glossiness_becomes_metallic_roughness_texel_by_texel) {
    test_gltf doc = {0};
    test_gltf_square(&doc);
    test_gltf_image(&doc, test_flat_image(2, 255, 200, 100, 204));
    surf_asset *asset =
        asset_of(&doc, ONE_NODE "'extensionsUsed':['KHR_materials_pbrSpecularGlossiness'],"
                                "'textures':[{'source':0}],'materials':[{'extensions':"
                                "{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0,0,0,1],"
                                "'specularGlossinessTexture':{'index':0}}}}]");
    asset->materials.items->changed = true;
    surf_bytes written = test_glb_of(asset);
    cr_expect(!strstr(test_json_of(written), "Glossiness"));
    asset = test_asset_of(written);
    const surf_texture *maps = asset->materials.items->textures;
    MUST(surf_asset_load_material(asset, asset->materials.items, SURF_ALL_ROLES, &err));
    uint16_t base[4], packed[4];
    surf_image_read16(maps[SURF_TEXTURE_BASE_COLOR].image, 0, 0, 1, base);
    surf_image_read16(maps[SURF_TEXTURE_METALLIC].image, 0, 0, 1, packed);
    cr_expect(base[1] == 200 * 257 && base[2] == 100 * 257, "a metal has its specular colour");
    cr_expect(packed[1] == 51 * 257 && packed[2] == 65535);
}

Test(models, far_coordinates_lose_nothing_and_are_reported_as_they_are) {
    static const char text[] = "v 5000000.01 0 0\nv 5000000.02 0 0\nv 5000000.01 0.01 0\nf 1 2 3\n";
    surf_model *model;
    MUST(surf_obj_read((surf_bytes){(const uint8_t *)text, sizeof text - 1}, (surf_side_reader){0},
                       &model, NULL, &err));
    cr_expect(fabs(model->origin[0] + model->bounds.max.x - 5000000.02) < 1e-6);
    surf_model_destroy(model);
    test_gltf doc = {0};
    test_gltf_square(&doc);
    asset_of(&doc,
             ONE_MESH "'materials':[{}],'nodes':[{'mesh':0,'translation':[40000000.25,0,0]}]");
    test_shell_ok("surftool wetsim m.glb --size 32 --ticks 1 --strict -o w.png --stains "
                  "'[{ray: {from: [40000000.75, 0.5, 1], direction: [0, 0, -1]}, major: 0.2}]'");
}

Test(models, a_normal_map_without_blue_gets_it) {
    surf_image *image = test_flat_image(2, 204, 128, 0, 255);
    cr_expect(surf_normal_complete(image) && !surf_normal_complete(image));
    cr_expect_eq(((uint8_t *)image->pixels)[2], 229); /* 0.6 across leaves 0.8 */
}

Test(models, an_mtl_files_maps_reach_the_written_model_and_losses_are_named) {
    test_write_text("m.obj", "mtllib m.mtl\nusemtl red # paint\n" FLOOR);
    test_write_text("m.mtl", "newmtl red\nmap_Kd \"my c.png\"\nmap_d C:\\art\\g.png\nmap_Pr g.png\n"
                             "map_Bump -bm 0.5 -n.png\n");
    test_write_png("my c.png", test_flat_image(2, 200, 0, 0, 255));
    test_write_png("g.png", test_flat_image(2, 77, 77, 77, 255));
    test_write_png("-n.png", test_flat_image(2, 128, 128, 255, 255));
    test_shell_ok("surftool wear m.obj --amount 0 --strict -o o.glb >o.fnv && "
                  "grep '#content' o.fnv && surftool digest --check o.fnv");
    surf_asset *asset = test_asset_of(test_read("o.glb"));
    surf_material *red = asset->materials.items;
    MUST(surf_asset_load_material(asset, red, SURF_ALL_ROLES, &err));
    uint16_t base[4], packed[4];
    surf_image_read16(red->textures[SURF_TEXTURE_BASE_COLOR].image, 0, 0, 1, base);
    surf_image_read16(red->textures[SURF_TEXTURE_ROUGHNESS].image, 0, 0, 1, packed);
    cr_expect(base[0] == 200 * 257 && base[3] == 77 * 257 && packed[1] == 77 * 257);
    cr_expect(red->textures[SURF_TEXTURE_NORMAL].image && red->normal_scale == 0.5F);
    test_write_text("m.mtl", "newmtl Red\n");
    test_shell_refuses("no material `red`", "surftool wear m.obj --amount 0 --strict -o p.glb");
    test_write_text("m.mtl", "%s", "");
    test_shell_refuses("no material `red`", "surftool wear m.obj --amount 0 --strict -o p.glb");
    test_shell_ok("echo 'newmtl red' | iconv -t UTF-16 >m.mtl && "
                  "surftool wear m.obj --amount 0 --strict -o p.glb");
    test_write_text("flat.obj", FLOOR "v 2 0 0\nf 3/1 4/1 5/1\n");
    test_shell_refuses("no area", "surftool mesh flat.obj --size 8 --strict -o a.png");
}

Test(models, a_packed_metallic_roughness_picture_is_an_input_map) {
    test_write_png("p.png", test_flat_image(8, 0, 77, 200, 255));
    test_shell_ok("surftool wear --input '{albedo: p.png, metallic_roughness: p.png}' --amount 0 "
                  "--output '{roughness: r.png, metallic: m.png}'");
    cr_expect_eq(*(const uint8_t *)test_read_png("r.png")->pixels, 77);
    cr_expect_eq(*(const uint8_t *)test_read_png("m.png")->pixels, 200);
}
