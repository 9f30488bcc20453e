/* Where a light with `_surface` is copied to: each face with that texture is cut along a grid, and
 * every piece gets one. */
#include "base/text.h"
#include "ops/lightbake/traced/map.h"

#define GRID 128.0F
#define THINNEST 8.0F /* no cut leaves less than this */
#define MOST_CORNERS 64
#define MOST_CUTS 24 /* one within another */

typedef struct patch {
    uint32_t count;
    surf_vec3 corners[MOST_CORNERS];
} patch;

typedef struct patch_walk {
    surf_map_patch_visitor *visit;
    void *user;
    surf_vec3 origin, normal;
} patch_walk;

static void add_corner(patch *to, surf_vec3 corner) {
    if (to->count < MOST_CORNERS) to->corners[to->count++] = corner;
}

static void keep_side(const patch *whole, int axis, float at, float side, patch *out) {
    out->count = 0;
    for (uint32_t k = 0; k < whole->count; k++) {
        surf_vec3 a = whole->corners[k], b = whole->corners[(k + 1) % whole->count];
        float from = (surf_axis(a, axis) - at) * side, to = (surf_axis(b, axis) - at) * side;
        if (from >= 0) add_corner(out, a);
        if (from * to < 0) add_corner(out, surf_along(a, surf_sub(b, a), from / (from - to)));
    }
}

static surf_status cut_patch(const patch_walk *walk, const patch *whole, int cuts,
                             surf_error *err) {
    surf_vec3 low = whole->corners[0], high = low, sum = {0, 0, 0};
    for (uint32_t k = 0; k < whole->count; k++) {
        low = surf_min3(low, whole->corners[k]);
        high = surf_max3(high, whole->corners[k]);
        sum = surf_add(sum, whole->corners[k]);
    }
    for (int axis = 0; axis < 3 && cuts < MOST_CUTS; axis++) {
        float from = surf_axis(low, axis), to = surf_axis(high, axis);
        float at = GRID * floorf((from + to) / (2 * GRID) + 0.5F);
        if (to - at < THINNEST || at - from < THINNEST) continue;
        patch half;
        keep_side(whole, axis, at, 1, &half);
        SURF_TRY(cut_patch(walk, &half, cuts + 1, err));
        keep_side(whole, axis, at, -1, &half);
        return cut_patch(walk, &half, cuts + 1, err);
    }
    return walk->visit(walk->user, surf_along(walk->origin, sum, 1 / (float)whole->count),
                       walk->normal, err);
}

static bool is_under_water(const surf_level *level, const patch *face, surf_vec3 normal) {
    surf_vec3 point = normal;
    for (uint32_t k = 0; k < face->count; k++)
        point = surf_along(point, face->corners[k], 1 / (float)face->count);
    int32_t child = level->models[0].root;
    while (child >= 0) {
        const surf_plane *plane = &level->planes[level->nodes[child].plane];
        child = level->nodes[child].children[surf_dot(plane->normal, point) < plane->distance];
    }
    int32_t contents = level->leaf_contents[-1 - child];
    return contents < SURF_CONTENTS_SOLID && contents > SURF_CONTENTS_SKY;
}

surf_status surf_map_each_patch(const surf_level *level, const char *texture_name,
                                surf_map_patch_visitor *visit, void *user, surf_error *err) {
    for (size_t i = 0; i < level->face_count; i++) {
        const surf_level_face *face = &level->faces[i];
        const surf_level_texture *texture = surf_level_face_texture(level, face);
        if (face->model == UINT32_MAX || face->corner_count < 3 ||
            !surf_same_word(texture->name, texture_name))
            continue;
        patch_walk walk = {visit, user, level->models[face->model].origin,
                           surf_unit(surf_level_face_normal(level, face))};
        patch whole = {0};
        for (uint32_t k = 0; k < face->corner_count; k++)
            add_corner(&whole, level->vertices[face->corners[k]]);
        /* A liquid has a face on each side, and shines from the dry one. */
        if (texture->kind == SURF_TEXTURE_LIQUID && is_under_water(level, &whole, walk.normal))
            continue;
        SURF_TRY(cut_patch(&walk, &whole, 0, err));
    }
    return SURF_OK;
}
