/* The tree of nodes and their transforms. */
#include "codec/gltf/file.h"

static surf_matrix local_matrix(gltf_item node) {
    double full[16], q[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    surf_matrix local = SURF_IDENTITY;
    if (gltf_numbers(node, "matrix", 16, full)) {
        for (int i = 0; i < 12; i++) local.m[i / 3][i % 3] = full[i / 3 * 4 + i % 3];
        return local;
    }
    gltf_numbers(node, "rotation", 4, q);
    gltf_numbers(node, "scale", 3, scale);
    double x = q[0], y = q[1], z = q[2], w = q[3], norm = x * x + y * y + z * z + w * w;
    if (!(norm > 1e-30)) gltf_fail(node, "`rotation` is zero, where it must be a unit quaternion");
    double s = norm > 1e-30 ? 2 / norm : 0;
    double turn[3][3] = {{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
                         {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
                         {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}};
    for (int i = 0; i < 9; i++) local.m[i / 3][i % 3] = turn[i / 3][i % 3] * scale[i / 3];
    gltf_numbers(node, "translation", 3, local.m[3]);
    return local;
}

static gltf_placed place(gltf_item node, const surf_matrix *parent) {
    surf_matrix local = local_matrix(node);
    return (gltf_placed){node, surf_matrix_product(parent, &local)};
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
static size_t place_roots(gltf_file *file, size_t total, uint32_t *parents, gltf_placed *placed) {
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
        placed[count++] = place(node, &SURF_IDENTITY);
    }
    return count;
}

gltf_placed *gltf_place_nodes(gltf_file *file, size_t *count) {
    size_t total = gltf_count(file, "nodes");
    uint32_t *parents = find_parents(file, total);
    gltf_placed *placed = gltf_allocate(file, &file->arena, total, sizeof *placed);
    *count = placed ? place_roots(file, total, parents, placed) : 0;
    for (size_t i = 0; i < *count; i++) {
        json_t *children = gltf_array(placed[i].node, "children");
        for (size_t k = 0; k < json_array_size(children); k++) {
            gltf_item child = gltf_follow(placed[i].node, json_array_get(children, k), "nodes");
            placed[(*count)++] = place(child, &placed[i].world);
        }
    }
    /* A skinned mesh ignores its node's transform. */
    for (size_t i = 0; i < *count; i++)
        if (gltf_link(placed[i].node, "skin", "skins").json) placed[i].world = SURF_IDENTITY;
    return placed;
}
