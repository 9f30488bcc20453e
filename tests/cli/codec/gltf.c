#include "codec/gltf/gltf.h"
#include "support/shapes.h"
#include "support/support.h"

/* Four interleaved vertices of a unit square, then byte indices, then a sparse index and value. */
static const struct {
    struct {
        float position[3], normal[3], tangent[4];
        uint16_t uv[2];
    } vertices[4];
    uint8_t indices[8];
    float moved[3];
} DATA = {{{{0, 0, 0}, {0.6F, 0, 0.8F}, {0, 1, 0, 1}, {0, 65535}},
           {{1, 0, 0}, {0, 0, 1}, {1, 0, 0, 1}, {65535, 65535}},
           {{0, 1, 0}, {0, 0, 1}, {1, 0, 0, 1}, {0, 0}},
           {{1, 1, 0}, {0, 0, 1}, {1, 0, 0, 1}, {65535, 0}}},
          {0, 1, 3, 2, 9, 0, 0, 0},
          {7, 8, 9}};

#define VIEW0 "'bufferView':0,'count':4,"
#define FLOATS "'componentType':5126,'type':'VEC3'"
#define START                                                                                      \
    "{'asset':{'version':'2.0'},'buffers':[{'uri':'my%20data.bin','byteLength':196}],"             \
    "'bufferViews':[{'buffer':0,'byteLength':176,'byteStride':44},"                                \
    "{'buffer':0,'byteOffset':176,'byteLength':2e1}],'accessors':["                                \
    "{" VIEW0 FLOATS "},{" VIEW0 FLOATS ",'byteOffset':12.0},"                                     \
    "{" VIEW0 "'componentType':5126,'type':'VEC4','byteOffset':24},"                               \
    "{" VIEW0 "'componentType':5123,'type':'VEC2','byteOffset':40,'normalized':true},"             \
    "{'bufferView':1,'count':4,'componentType':5121,'type':'SCALAR'},"                             \
    "{'count':4," FLOATS ",'sparse':{'count':1,'values':{'bufferView':1,'byteOffset':8},"          \
    "'indices':{'bufferView':1,'byteOffset':1,'componentType':5121}}},"                            \
    "{'bufferView':1,'count':5,'componentType':5121,'type':'SCALAR'},"                             \
    "{'bufferView':0,'count':5," FLOATS "},{'count':3000000000," FLOATS "}],"
#define MESH(members) "'meshes':[{'primitives':[{" members "}]}],"
#define STRIP "'mode':5,'attributes':{'POSITION':0,'NORMAL':1,'TANGENT':2,'TEXCOORD_1':3}"
#define ONE_NODE "'nodes':[{'mesh':0}]"

static surf_status serve_data(void *user, const char *name, surf_bytes *out, surf_error *err) {
    (void)user, (void)err;
    *out = strcmp(name, "my data.bin") == 0 ? (surf_bytes){(const uint8_t *)&DATA, sizeof DATA}
                                            : (surf_bytes){0};
    return SURF_OK;
}

/* Apostrophes stand for quotes. A later duplicate of a key in START replaces it. */
static char *json_of(const char *rest) {
    char *text = surf_arena_printf(test_arena(), "%s%s}", START, rest);
    for (char *at = text; (at = strchr(at, '\''));) *at = '"';
    return text;
}

static gltf_notes notes;

static surf_status read_bytes(const void *bytes, size_t size, surf_model **out, surf_error *err) {
    return gltf_read((surf_bytes){bytes, size}, (surf_side_reader){serve_data, NULL}, true, out,
                     &notes, err);
}

static const surf_model *model_of(const char *rest) {
    const char *text = json_of(rest);
    surf_model *model;
    MUST(read_bytes(text, strlen(text), &model, &err));
    return test_keep_model(model);
}

static bool near(surf_vec3 a, float x, float y, float z) {
    return surf_length(surf_sub(a, (surf_vec3){x, y, z})) < 1e-5F;
}

static bool all_face(const surf_model *model, float z) {
    bool all = model->triangle_count == 2;
    for (size_t t = 0; all && t < 2; t++)
        all = near(surf_triangle_normal(model->positions + 3 * t), 0, 0, z) &&
              model->normals[3 * t + 1].z * z > 0;
    return all;
}

Test(gltf, strips_and_fans_of_interleaved_vertices_wind_alike) {
    const surf_model *strip = model_of(MESH(STRIP) ONE_NODE);
    cr_expect(all_face(strip, 1));
    cr_expect(!strip->uvs[0] && strip->uvs[1][1].x == 1 && strip->uvs[1][2].y == 0);
    cr_expect(
        all_face(model_of(MESH("'mode':6,'indices':4,'attributes':{'POSITION':0}") ONE_NODE), 1));
}

Test(gltf, transforms_compose_and_normals_take_the_inverse_transpose) {
    const surf_model *model = model_of(MESH(
        STRIP) "'nodes':[{'mesh':0,'name':'lid','scale':[2,1,1],'rotation':[0,0,0.7071,0.7071],"
               "'translation':[0,0,5]},"
               "{'children':[0],'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,10,0,0,1]},{'mesh':0}],"
               "'scene':1,'scenes':[{'nodes':[2]},{'nodes':[1]}]");
    surf_vec3 normal = surf_unit((surf_vec3){0, 0.3F, 0.8F});
    cr_expect(model->triangle_count == 2 && near(model->positions[1], 10, 2, 5));
    cr_expect(near(model->normals[0], normal.x, normal.y, normal.z));
    cr_expect(near(model->tangents[0].direction, -1, 0, 0));
    cr_expect_str_eq(model->objects[0], "lid");
}

Test(gltf, a_mirror_keeps_the_front_outside_and_two_cancel) {
    const surf_model *once = model_of(MESH(STRIP) "'nodes':[{'mesh':0,'scale':[1,1,-1]}]");
    cr_expect(all_face(once, -1) && once->tangents[0].sign == -1);
    const surf_model *twice = model_of(
        MESH(STRIP) "'nodes':[{'mesh':0,'scale':[1,1,-1]},{'children':[0],'scale':[1,1,-1]}]");
    cr_expect(all_face(twice, 1) && twice->tangents[0].sign == 1);
}

Test(gltf, sparse_morph_targets_take_the_nodes_weights_before_the_meshs) {
#define MORPHED "'meshes':[{'weights':[1],'primitives':[{" STRIP ",'targets':[{'POSITION':5}]}]}],"
    const surf_model *model = model_of(MORPHED "'nodes':[{'mesh':0},{'mesh':0,'weights':[0.5]}]");
    cr_expect(near(model->positions[1], 8, 8, 9) && near(model->positions[2], 0, 1, 0));
    cr_expect(near(model->positions[7], 4.5F, 4, 4.5F) && model->object_of[2] == 1);
}

Test(gltf, a_skinned_mesh_ignores_its_node_and_lines_are_counted) {
    const surf_model *model =
        model_of("'meshes':[{'primitives':[{" STRIP
                 "},{'mode':1,'targets':[{'POSITION':5}]}],'weights':[1]}],"
                 "'skins':[{'joints':[1]}],'nodes':[{'mesh':0,'skin':0,'translation':[5,0,0]},{}]");
    cr_expect(near(model->bounds.max, 1, 1, 0) && notes.skinned && notes.other_primitives == 1);
}

Test(gltf, materials_and_lights_are_read) {
    const surf_model *model = model_of(MESH(
        STRIP
        ",'material':1") "'materials':[{},{'name':'leaf','alphaMode':'MASK',"
                         "'emissiveFactor':[1,0.5,0],'emissiveTexture':{'index':1},"
                         "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':4}},"
                         "'pbrMetallicRoughness':{'metallicFactor':0.25,'baseColorTexture':{'index'"
                         ":0,'texCoord':1,"
                         "'extensions':{'KHR_texture_transform':{'scale':[2,3]}}}}}],"
                         "'textures':[{'source':0,'sampler':0},{'source':1}],'samplers':[{'wrapT':"
                         "33648}],"
                         "'images':[{'uri':'a%2Fb.png'},{'uri':'data:image/png;base64,c3VyZg=='}],"
                         "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','intensity'"
                         ":7}]}},"
                         "'nodes':[{'mesh':0},{'translation':[1,2,3],'rotation':[-1,0,0,1],"
                         "'extensions':{'KHR_lights_punctual':{'light':0}}}]");
    const surf_material *leaf = model->materials;
    const surf_texture *base = &leaf->textures[SURF_TEXTURE_BASE_COLOR];
    cr_assert(model->material_count == 1 && model->light_count == 1);
    cr_expect(leaf->alpha_mode == SURF_ALPHA_MASK && leaf->metallic == 0.25F &&
              leaf->emissive.y == 2);
    cr_expect(base->uv_set == 1 && base->wrap[1] == SURF_TEXTURE_MIRROR && base->transform[3] == 3);
    cr_expect_str_eq(base->name, "a/b.png");
    const surf_picture *picture =
        surf_asset_picture(model->owned_asset, leaf->textures[SURF_TEXTURE_EMISSIVE].picture - 1);
    surf_bytes glow = {picture->bytes, picture->size};
    cr_expect(glow.size == 4 && surf_bytes_begin(glow, "surf", 4));
    cr_expect(near(model->lights->position, 1, 2, 3) && near(model->lights->direction, 0, -1, 0));
}

Test(gltf, faults_are_refused_by_name) {
    static const char *const cases[][2] = {
        {"'extensionsRequired':['KHR_draco_mesh_compression']", "KHR_draco_mesh_compression"},
        {"'asset':{'version':'1.0'}", "version 1.0"},
        {"'asset':{'version':'2.1','minVersion':'2.1'}", "version 2.1"},
        {"'nodes':[{'children':[1]},{'children':[0]}]", "cycle"},
        {"'nodes':[{'children':[2]},{'children':[2]},{}]", "nodes[2]: it has two parents"},
        {"'nodes':[{}],'scenes':[{'nodes':[0,0]}]", "listed twice"},
        {"'nodes':[{'mesh':1}]", "`meshes`"},
        {"'nodes':[{'scale':[1,1]}]", "`scale`"},
        {"'nodes':[{}]", "no triangles"},
        {MESH(STRIP ",'indices':6") ONE_NODE, "vertex 9 of 4"},
        {MESH("'attributes':{'POSITION':7}") ONE_NODE, "accessors[7]"},
        {MESH("'attributes':{'POSITION':3}") ONE_NODE, "POSITION"},
        {MESH("'attributes':{'POSITION':0}") ONE_NODE, "3 does not divide"},
        {MESH("'attributes':{'POSITION':8}") ONE_NODE, "limit"},
        {MESH(STRIP) "'nodes':[{'mesh':0,'scale':[1e20,1,1]}]", "1e9"},
        {MESH(STRIP) ONE_NODE ",'buffers':[{'uri':'gone.bin','byteLength':196}]", "gone.bin"},
        {MESH(STRIP) ONE_NODE ",'buffers':[{'uri':'/my.bin','byteLength':196}]", "relative"},
        {MESH(STRIP) ONE_NODE ",'buffers':[{'uri':'data:;base64,AAAA','byteLength':196}]", "3 of"},
        {"'nodes':[01]", "JSON"}};
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        const char *text = json_of(cases[i][0]);
        surf_model *model;
        MUST_FAIL(read_bytes(text, strlen(text), &model, &err), cases[i][1]);
    }
}

Test(gltf, a_glb_is_read_whole_and_refused_at_every_shorter_length) {
    const char *json = json_of(MESH(STRIP) ONE_NODE ",'buffers':[{'byteLength':196}]");
    uint32_t padded = ((uint32_t)strlen(json) + 3) & ~3U;
    surf_buffer glb = {0};
    surf_put_text(&glb, "glTF");
    surf_put_u32(&glb, 2);
    surf_put_u32(&glb, 28 + padded + (uint32_t)sizeof DATA);
    surf_put_u32(&glb, padded);
    surf_put_format(&glb, "JSON%-*s", (int)padded, json);
    surf_put_u32(&glb, sizeof DATA);
    surf_put(&glb, "BIN", 4);
    surf_put(&glb, &DATA, sizeof DATA);
    surf_model *model;
    MUST(read_bytes(glb.data, glb.size, &model, &err));
    cr_expect(all_face(test_keep_model(model), 1));
    for (size_t size = 0; size < glb.size; size++)
        cr_expect_eq(read_bytes(glb.data, size, &model, NULL), SURF_E_FORMAT, "%zu bytes", size);
    surf_buffer_free(&glb);
}
