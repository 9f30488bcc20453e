/* Which points of a map lie in solid or sky. */
#include "ops/lightbake/traced/map.h"

#define ON_PLANE 0.1F /* a point this near to a node's plane is on both sides of it */
#define ROUNDING 0.05F

enum { OPEN = -1, SOLID = -2 };

static bool leaf_is_solid(const surf_level *level, int32_t child) {
    int32_t contents = level->leaf_contents[-1 - child];
    return contents == SURF_CONTENTS_SOLID || contents == SURF_CONTENTS_SKY;
}

static float height_over(surf_plane plane, surf_vec3 point) {
    return surf_dot(plane.normal, point) - plane.distance;
}

static surf_plane node_plane(const surf_level *level, int32_t node, surf_vec3 origin) {
    surf_plane plane = level->planes[level->nodes[node].plane];
    plane.distance += surf_dot(plane.normal, origin);
    return plane;
}

static size_t solid_model_count(const surf_map *map, uint32_t own) {
    return 1 + map->caster_count + (own != 0 && map->bodies[own].alpha == 1);
}

static const surf_level_model *solid_model(const surf_map *map, uint32_t own, size_t index) {
    return &map->level->models[index == 0                   ? 0
                               : index <= map->caster_count ? map->casters[index - 1]
                                                            : own];
}

static bool in_tree(const surf_level *level, int32_t child, surf_vec3 origin, surf_vec3 point) {
    while (child >= 0) {
        const int32_t *children = level->nodes[child].children;
        float height = height_over(node_plane(level, child, origin), point);
        if (fabsf(height) <= ON_PLANE && in_tree(level, children[0], origin, point)) return true;
        child = children[height <= ON_PLANE];
    }
    return leaf_is_solid(level, child);
}

bool surf_map_in_solid(const surf_map *map, uint32_t model, surf_vec3 point) {
    for (size_t i = 0; i < solid_model_count(map, model); i++) {
        const surf_level_model *other = solid_model(map, model, i);
        if (in_tree(map->level, other->root, other->origin, point)) return true;
    }
    return false;
}

/* ---- Within one box -------------------------------------------------------------------------- */

static int32_t add_node(surf_map_solid *solid, surf_plane plane, int32_t front, int32_t back) {
    if (front == back) return front;
    solid->overflowed |= solid->count == SURF_NEAR_NODES;
    if (solid->overflowed) return OPEN;
    solid->nodes[solid->count].plane = plane;
    solid->nodes[solid->count].children[0] = front;
    solid->nodes[solid->count].children[1] = back;
    return solid->count++;
}

typedef struct pruning {
    surf_map_solid *solid;
    surf_vec3 origin, middle, half;
} pruning;

static int32_t prune(const pruning *box, int32_t child) {
    const surf_level *level = box->solid->map->level;
    while (child >= 0 && !box->solid->overflowed) {
        const int32_t *children = level->nodes[child].children;
        surf_plane plane = node_plane(level, child, box->origin);
        surf_vec3 n = plane.normal;
        float height = height_over(plane, box->middle);
        float reach = surf_dot((surf_vec3){fabsf(n.x), fabsf(n.y), fabsf(n.z)}, box->half);
        if (fabsf(height) <= reach + ON_PLANE + ROUNDING) {
            int32_t front = prune(box, children[0]);
            return add_node(box->solid, plane, front, prune(box, children[1]));
        }
        child = children[height < 0];
    }
    return child < 0 && leaf_is_solid(level, child) ? SOLID : OPEN;
}

void surf_map_solid_within(surf_map_solid *solid, const surf_map *map, uint32_t model,
                           surf_vec3 low, surf_vec3 high) {
    solid->map = map;
    solid->model = model;
    solid->overflowed = false;
    solid->root = OPEN;
    solid->count = 0;
    pruning box = {.solid = solid, .half = surf_scale(surf_sub(high, low), 0.5F)};
    box.middle = surf_add(low, box.half);
    for (size_t i = 0; i < solid_model_count(map, model); i++) {
        box.origin = solid_model(map, model, i)->origin;
        int32_t root = prune(&box, solid_model(map, model, i)->root);
        if (root == OPEN) continue;
        /* Every point is on a plane of zeros, so such a node joins two trees. */
        solid->root =
            solid->root == OPEN ? root : add_node(solid, (surf_plane){0}, solid->root, root);
    }
}

static bool in_pruned(const surf_map_solid *solid, int32_t child, surf_vec3 point) {
    while (child >= 0) {
        const int32_t *children = solid->nodes[child].children;
        float height = height_over(solid->nodes[child].plane, point);
        if (fabsf(height) <= ON_PLANE && in_pruned(solid, children[0], point)) return true;
        child = children[height <= ON_PLANE];
    }
    return child == SOLID;
}

bool surf_map_solid_at(const surf_map_solid *solid, surf_vec3 point) {
    if (solid->overflowed) return surf_map_in_solid(solid->map, solid->model, point);
    return in_pruned(solid, solid->root, point);
}
