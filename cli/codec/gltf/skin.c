/* Skins. A vertex goes where the weighted mean of its joints' matrices takes it, each being the
 * joint's place in the world times its inverse bind matrix; its own node's place counts for
 * nothing.
 */
#include "codec/gltf/file.h"

#include <stdio.h>

#define INFLUENCE_SETS 8 /* of four joints each */
/* Exporters round the inverse bind matrices to floats, so a bind pose is the identity only to this
 * share of the sizes involved. */
#define ROUNDING 2e-5

typedef struct skeleton {
    surf_matrix *matrices;
    uint32_t count;
    double reach; /* the largest offset that any of them was made from */
} skeleton;

static skeleton read_skeleton(gltf_item skin) {
    gltf_file *file = skin.file;
    json_t *joints = gltf_array(skin, "joints");
    const gltf_accessor *binds = gltf_accessor_at(skin, "inverseBindMatrices", 16, 16);
    skeleton s = {.count = (uint32_t)json_array_size(joints)};
    if (!s.count || (binds && binds->count < s.count))
        gltf_fail(skin, "it has no joints, or fewer inverse bind matrices than joints");
    gltf_charge(file, s.count);
    s.matrices = gltf_allocate(file, &file->arena, s.count, sizeof *s.matrices);
    for (uint32_t j = 0; j < s.count && file->status == SURF_OK; j++) {
        float values[16] = {[0] = 1, [5] = 1, [10] = 1};
        if (binds) gltf_read_floats(binds, j, values);
        surf_matrix bind;
        for (int i = 0; i < 12; i++) bind.m[i / 3][i % 3] = values[i / 3 * 4 + i % 3];
        uint32_t joint = gltf_follow(skin, json_array_get(joints, j), "nodes").index;
        const surf_matrix *world = &file->nodes[joint].world;
        s.matrices[j] = surf_matrix_product(world, &bind);
        for (int k = 0; k < 3; k++)
            s.reach = SURF_MAX(s.reach, fabs(world->m[3][k] - s.matrices[j].m[3][k]));
    }
    return s;
}

static bool is_near(const skeleton *s, const surf_matrix *a, const surf_matrix *b) {
    double scale = 0;
    for (int i = 0; i < 9; i++) scale = SURF_MAX(scale, fabs(a->m[i / 3][i % 3]));
    for (int i = 0; i < 12; i++)
        if (!(fabs(a->m[i / 3][i % 3] - b->m[i / 3][i % 3]) <=
              ROUNDING * (i < 9 ? scale : s->reach)))
            return false;
    return true;
}

typedef struct influences {
    const gltf_accessor *joints[INFLUENCE_SETS], *weights[INFLUENCE_SETS];
    uint32_t sets;
} influences;

static influences read_influences(gltf_item primitive, size_t vertex_count) {
    gltf_item attributes = gltf_object(primitive, "attributes");
    influences f = {0};
    for (; f.sets < INFLUENCE_SETS; f.sets++) {
        char key[24];
        snprintf(key, sizeof key, "JOINTS_%u", f.sets);
        const gltf_accessor *joints = f.joints[f.sets] = gltf_accessor_at(attributes, key, 4, 4);
        snprintf(key, sizeof key, "WEIGHTS_%u", f.sets);
        const gltf_accessor *weights = f.weights[f.sets] = gltf_accessor_at(attributes, key, 4, 4);
        if (!joints || !weights) break;
        if (joints->count != vertex_count || weights->count != vertex_count)
            gltf_fail(primitive, "its joints or weights are not as many as its positions");
    }
    return f;
}

/* Weights are taken to sum to 1, as renderers make them. A vertex with none follows joint 0. */
static surf_matrix blend(gltf_item primitive, const skeleton *s, const influences *f,
                         uint32_t vertex) {
    surf_matrix sum = {0};
    double total = 0;
    for (uint32_t set = 0; set < f->sets; set++) {
        float joints[4], weights[4];
        gltf_read_floats(f->joints[set], vertex, joints);
        gltf_read_floats(f->weights[set], vertex, weights);
        for (int k = 0; k < 4; k++) {
            if (!(weights[k] > 0)) continue;
            if (!(joints[k] >= 0 && (double)joints[k] < s->count)) {
                gltf_fail(primitive, "vertex %u names a joint that its skin lacks", vertex);
                continue;
            }
            const surf_matrix *joint = &s->matrices[(uint32_t)joints[k]];
            for (int i = 0; i < 12; i++) sum.m[i / 3][i % 3] += joint->m[i / 3][i % 3] * weights[k];
            total += weights[k];
        }
    }
    if (total == 0) return s->matrices[0];
    for (int i = 0; i < 12; i++) sum.m[i / 3][i % 3] /= total;
    return sum;
}

static void skin_primitive(gltf_item item, const skeleton *s, const surf_primitive *read,
                           surf_pose *pose) {
    gltf_file *file = item.file;
    size_t count = read->vertex_count;
    influences f = read_influences(item, count);
    gltf_charge(file, count * SURF_MAX(f.sets, 1U) / 3);
    surf_pose from = {pose->positions ? pose->positions : read->positions,
                      pose->normals ? pose->normals : read->normals,
                      pose->tangents ? pose->tangents : read->tangents};
    pose->positions = gltf_allocate(file, &file->arena, count, sizeof(surf_vec3));
    if (from.normals) pose->normals = gltf_allocate(file, &file->arena, count, sizeof(surf_vec3));
    if (from.tangents)
        pose->tangents = gltf_allocate(file, &file->arena, count, sizeof(surf_tangent));
    for (uint32_t i = 0; i < count && file->status == SURF_OK; i++) {
        surf_matrix matrix = blend(item, s, &f, i), for_normals;
        pose->positions[i] = surf_transform(&matrix, from.positions[i], 1);
        surf_normal_matrix(&matrix, &for_normals);
        if (from.normals) pose->normals[i] = surf_transform(&for_normals, from.normals[i], 0);
        if (from.tangents)
            pose->tangents[i] = (surf_tangent){
                surf_transform(&matrix, from.tangents[i].direction, 0), from.tangents[i].sign};
    }
}

void gltf_skin(gltf_item node, gltf_item mesh, surf_instance *instance) {
    gltf_file *file = node.file;
    skeleton s = read_skeleton(gltf_link(node, "skin", "skins"));
    if (file->status != SURF_OK) return;
    /* In its bind pose every joint does the same, and the mesh needs only a matrix. */
    bool rigid = true;
    for (uint32_t j = 1; j < s.count; j++) rigid &= is_near(&s, &s.matrices[0], &s.matrices[j]);
    surf_matrix place = SURF_IDENTITY;
    if (rigid && !is_near(&s, &place, &s.matrices[0])) place = s.matrices[0];
    /* A pose is kept in floats, and so is measured from the first joint's offset. */
    if (!rigid) memcpy(place.m[3], s.matrices[0].m[3], sizeof place.m[3]);
    memcpy(instance->matrix, place.m, sizeof instance->matrix);
    if (rigid) return;
    for (size_t i = 0; i < 3 * (size_t)s.count; i++)
        s.matrices[i / 3].m[3][i % 3] -= place.m[3][i % 3];
    if (!instance->poses)
        instance->poses =
            gltf_allocate(file, &file->arena, instance->primitive_count, sizeof(surf_pose));
    json_t *primitives = gltf_array(mesh, "primitives");
    for (uint32_t i = 0; i < instance->primitive_count && file->status == SURF_OK; i++) {
        const surf_primitive *read = &file->asset->primitives.items[instance->first_primitive + i];
        mesh.json = json_array_get(primitives, read->source_primitive - 1);
        skin_primitive(mesh, &s, read, &instance->poses[i]);
    }
}
