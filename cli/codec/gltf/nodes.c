/* The tree of nodes and their transforms. */
#include "codec/gltf/file.h"

static const gltf_trs NO_CHANGE = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

surf_matrix gltf_trs_matrix(gltf_item where, const gltf_trs *trs) {
    const double *q = trs->rotation;
    double x = q[0], y = q[1], z = q[2], w = q[3], norm = x * x + y * y + z * z + w * w;
    if (!(norm > 1e-30)) gltf_fail(where, "`rotation` is zero, where it must be a unit quaternion");
    double s = norm > 1e-30 ? 2 / norm : 0;
    double turn[3][3] = {{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
                         {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
                         {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}};
    surf_matrix matrix;
    for (int i = 0; i < 9; i++) matrix.m[i / 3][i % 3] = turn[i / 3][i % 3] * trs->scale[i / 3];
    memcpy(matrix.m[3], trs->translation, sizeof trs->translation);
    return matrix;
}

static surf_matrix local_matrix(gltf_item node) {
    double full[16];
    if (gltf_numbers(node, "matrix", 16, full)) {
        surf_matrix local;
        for (int i = 0; i < 12; i++) local.m[i / 3][i % 3] = full[i / 3 * 4 + i % 3];
        return local;
    }
    gltf_trs trs = NO_CHANGE;
    gltf_numbers(node, "rotation", 4, trs.rotation);
    gltf_numbers(node, "scale", 3, trs.scale);
    gltf_numbers(node, "translation", 3, trs.translation);
    return gltf_trs_matrix(node, &trs);
}

static gltf_item instance_attributes(gltf_item node) {
    return gltf_object(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
}

uint32_t gltf_instance_count(gltf_item node) {
    gltf_item attributes = instance_attributes(node);
    uint32_t count = 0;
    for (void *at = json_object_iter(attributes.json); at;
         at = json_object_iter_next(attributes.json, at)) {
        const gltf_accessor *values = gltf_accessor_at(attributes, json_object_iter_key(at), 1, 16);
        if (values && count && values->count != count)
            gltf_fail(node, "the attributes of its instances differ in length");
        if (values && !values->count) gltf_fail(node, "an attribute of its instances is empty");
        if (values) count = values->count;
    }
    return node.file->status == SURF_OK ? count : 0;
}

static void read_instance_part(gltf_item node, const char *key, uint32_t width, uint32_t instance,
                               double *out) {
    const gltf_accessor *accessor = gltf_accessor_at(instance_attributes(node), key, width, width);
    if (!accessor || instance >= accessor->count) return;
    float values[4];
    gltf_read_floats(accessor, instance, values);
    for (uint32_t k = 0; k < width; k++) {
        if (!isfinite(values[k])) gltf_fail(node, "instance %u's %s is not finite", instance, key);
        out[k] = isfinite(values[k]) ? values[k] : 1;
    }
}

gltf_trs gltf_instance_trs(gltf_item node, uint32_t instance) {
    gltf_trs trs = NO_CHANGE;
    read_instance_part(node, "TRANSLATION", 3, instance, trs.translation);
    read_instance_part(node, "ROTATION", 4, instance, trs.rotation);
    read_instance_part(node, "SCALE", 3, instance, trs.scale);
    return trs;
}

static void place(gltf_item node, const gltf_placed *parent) {
    if (!node.json) return;
    surf_matrix local = local_matrix(node);
    gltf_item visibility = gltf_extension(node, "KHR_node_visibility");
    bool hidden = json_is_false(json_object_get(visibility.json, "visible"));
    node.file->nodes[node.index] =
        (gltf_placed){node, surf_matrix_product(parent ? &parent->world : &SURF_IDENTITY, &local),
                      hidden || (parent && parent->hidden)};
}

/* Refuses second parents and cycles. A node's entry is its parent's number from 1, or 0. */
static uint32_t *find_parents(gltf_file *file, size_t count) {
    uint32_t *parents = gltf_allocate(file, &file->arena, count, sizeof *parents);
    uint32_t *climbs = gltf_allocate(file, &file->arena, count, sizeof *climbs);
    for (uint32_t i = 0; i < count && file->status == SURF_OK; i++) {
        gltf_item node = gltf_at(file, "nodes", i);
        json_t *children = gltf_array(node, "children");
        for (size_t k = 0; k < json_array_size(children); k++) {
            gltf_item child = gltf_follow(node, json_array_get(children, k), "nodes");
            if (parents[child.index]) gltf_fail(child, "it has two parents");
            parents[child.index] = i + 1;
        }
    }
    for (uint32_t start = 1; start <= count && file->status == SURF_OK; start++) {
        uint32_t at = start;
        for (; at && !climbs[at - 1]; at = parents[at - 1]) climbs[at - 1] = start;
        if (at && climbs[at - 1] == start)
            gltf_fail(gltf_at(file, "nodes", at - 1), "it is its own ancestor, in a cycle");
    }
    return parents;
}

/* The scene that the file names, or else its first, or else every node without a parent. */
static size_t place_roots(gltf_file *file, size_t total, uint32_t *parents, uint32_t *order) {
    gltf_item scene = gltf_link(gltf_root(file), "scene", "scenes");
    if (!scene.json && gltf_count(file, "scenes")) scene = gltf_at(file, "scenes", 0);
    json_t *roots = gltf_array(scene, "nodes");
    size_t count = 0;
    for (size_t i = 0; i < (scene.json ? json_array_size(roots) : total); i++) {
        if (!scene.json && parents[i]) continue;
        gltf_item node = scene.json ? gltf_follow(scene, json_array_get(roots, i), "nodes")
                                    : gltf_at(file, "nodes", i);
        if (node.json && parents[node.index])
            gltf_fail(node, "it is a root of the scene, yet has a parent or is listed twice");
        if (file->status != SURF_OK) break;
        parents[node.index] = GLTF_NONE;
        place(node, NULL);
        order[count++] = node.index;
    }
    return count;
}

/* Appends the descendants of the nodes from `first` on, and returns the new count. */
static size_t place_children(gltf_file *file, uint32_t *order, size_t first, size_t count) {
    for (size_t i = first; i < count && file->status == SURF_OK; i++) {
        const gltf_placed *parent = &file->nodes[order[i]];
        json_t *children = gltf_array(parent->node, "children");
        for (size_t k = 0; k < json_array_size(children); k++) {
            gltf_item child = gltf_follow(parent->node, json_array_get(children, k), "nodes");
            place(child, parent);
            order[count++] = child.index;
        }
    }
    return count;
}

uint32_t *gltf_place_nodes(gltf_file *file, size_t *count) {
    size_t total = gltf_count(file, "nodes");
    uint32_t *parents = find_parents(file, total);
    uint32_t *order = gltf_allocate(file, &file->arena, total, sizeof *order);
    file->nodes = gltf_allocate(file, &file->arena, total, sizeof *file->nodes);
    *count = file->nodes ? place_roots(file, total, parents, order) : 0;
    size_t placed = *count = place_children(file, order, 0, *count);
    /* Joints may stand outside the scene. */
    for (uint32_t i = 0; i < total && gltf_count(file, "skins"); i++) {
        if (parents[i]) continue;
        place(gltf_at(file, "nodes", i), NULL);
        order[placed] = i;
        placed = place_children(file, order, placed, placed + 1);
    }
    return order;
}
