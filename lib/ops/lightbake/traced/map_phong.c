/* Phong shading, as mappers call it: faces that meet at a shallow angle share the normals at their
 * corners, and a sample blends them. A corner's normal weighs each face by its area and by its
 * angle there (Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets", 1998). */
#include "ops/lightbake/traced/map.h"

#define CONCAVE_HEIGHT 0.1F /* units by which a neighbour's centroid lies in front */
#define COSINE_ROUNDING 1e-6F
#define MAX_MEETINGS ((uint64_t)1 << 28) /* of two corners at one vertex */

static surf_vec3 corner_at(const surf_level *level, const surf_level_face *face, uint32_t k) {
    return level->vertices[face->corners[k % face->corner_count]];
}

/* Returns the area. */
static float find_centroid(const surf_level *level, const surf_level_face *face, surf_vec3 *out) {
    surf_vec3 first = corner_at(level, face, 0), moment = {0, 0, 0};
    float area = 0;
    for (uint32_t k = 2; k < face->corner_count; k++) {
        surf_vec3 a = surf_sub(corner_at(level, face, k - 1), first);
        surf_vec3 b = surf_sub(corner_at(level, face, k), first);
        float part = surf_length(surf_cross(a, b)) / 2;
        moment = surf_along(moment, surf_add(a, b), part / 3);
        area += part;
    }
    *out = area > 0 ? surf_along(first, moment, 1 / area) : first;
    return area;
}

static float corner_angle(const surf_level *level, const surf_level_face *face, uint32_t k) {
    surf_vec3 at = corner_at(level, face, k);
    surf_vec3 back = surf_unit(surf_sub(corner_at(level, face, k + face->corner_count - 1), at));
    surf_vec3 on = surf_unit(surf_sub(corner_at(level, face, k + 1), at));
    return (float)surf_atan2(surf_length(surf_cross(back, on)), surf_dot(back, on));
}

/* For two smooth faces that share a vertex. */
static bool is_smooth_with(const surf_map *map, uint32_t number, uint32_t other) {
    const surf_map_face *f = &map->faces[number], *g = &map->faces[other];
    if (number == other) return true;
    if (f->finish.group != g->finish.group) return false;
    bool concave = surf_dot(f->normal, surf_sub(g->centroid, f->centroid)) > CONCAVE_HEIGHT;
    float least = concave ? SURF_MAX(f->finish.cos_concave, g->finish.cos_concave)
                          : SURF_MAX(f->finish.cos_convex, g->finish.cos_convex);
    return surf_dot(f->normal, g->normal) >= least - COSINE_ROUNDING;
}

static uint32_t first_at(const surf_map *map, uint32_t face, uint32_t corner) {
    return map->corner_at_vertex[map->level->faces[face].corners[corner]];
}

surf_vec3 surf_map_corner_mean(const surf_map *map, uint32_t face, uint32_t corner,
                               const surf_vec3 *values) {
    surf_vec3 sum = {0, 0, 0};
    float total = 0;
    for (uint32_t link = first_at(map, face, corner); link; link = map->corners[link - 1].next) {
        const surf_map_corner *other = &map->corners[link - 1];
        if (!is_smooth_with(map, face, other->face)) continue;
        sum = surf_along(sum, values[link - 1], other->weight);
        total += other->weight;
    }
    return total > 0 && total < INFINITY ? surf_scale(sum, 1 / total)
                                         : values[map->faces[face].first_corner + corner];
}

uint32_t surf_map_smooth_across(const surf_map *map, uint32_t face, uint32_t edge) {
    const surf_level_face *faces = map->level->faces;
    uint32_t end = (edge + 1) % faces[face].corner_count;
    for (uint32_t link = first_at(map, face, end); link; link = map->corners[link - 1].next) {
        uint32_t other = map->corners[link - 1].face;
        uint32_t after = (link - map->faces[other].first_corner) % faces[other].corner_count;
        if (other != face && faces[other].corners[after] == faces[face].corners[edge] &&
            faces[other].model == faces[face].model && is_smooth_with(map, face, other))
            return other;
    }
    return UINT32_MAX;
}

surf_vec3 surf_map_blend_corners(const surf_map *map, uint32_t number, surf_vec3 point,
                                 const surf_vec3 *values) {
    const surf_level_face *face = &map->level->faces[number];
    surf_vec3 first = corner_at(map->level, face, 0), normal = map->faces[number].normal;
    surf_vec3 offset = surf_sub(point, first), best = values[0];
    float most_inside = -INFINITY;
    for (uint32_t k = 2; k < face->corner_count && most_inside < 0; k++) {
        surf_vec3 a = surf_sub(corner_at(map->level, face, k - 1), first);
        surf_vec3 b = surf_sub(corner_at(map->level, face, k), first);
        float whole = surf_dot(surf_cross(a, b), normal);
        if (!(fabsf(whole) > 1e-3F)) continue; /* corners in a line */
        float u = surf_dot(surf_cross(offset, b), normal) / whole;
        float v = surf_dot(surf_cross(a, offset), normal) / whole, w = 1 - u - v;
        float inside = SURF_MIN(w, SURF_MIN(u, v));
        if (!(inside > most_inside)) continue;
        most_inside = inside;
        u = surf_saturate(u), v = surf_saturate(v), w = surf_saturate(w);
        best = surf_along(surf_along(surf_scale(values[0], w), values[k - 1], u), values[k], v);
        best = surf_scale(best, 1 / (u + v + w));
    }
    return best;
}

/* Faces are linked last first, so that each vertex lists its corners in the faces' order. */
static surf_status link_corners(surf_map *map, surf_vec3 *flat, surf_error *err) {
    const surf_level *level = map->level;
    uint32_t *meeting = SURF_NEW(&map->arena, uint32_t, level->vertex_count);
    if (!meeting) return surf_out_of_memory(err);
    uint64_t meetings = 0;
    for (size_t i = level->face_count; i--;) {
        const surf_level_face *face = &level->faces[i];
        if (!map->faces[i].finish.smooth) continue;
        float area = find_centroid(level, face, &map->faces[i].centroid);
        for (uint32_t k = 0; k < face->corner_count; k++) {
            uint32_t number = map->faces[i].first_corner + k;
            uint32_t *first = &map->corner_at_vertex[face->corners[k]];
            map->corners[number] =
                (surf_map_corner){(uint32_t)i, *first, area * corner_angle(level, face, k)};
            *first = number + 1;
            flat[number] = map->faces[i].normal;
            meetings += meeting[face->corners[k]]++;
        }
    }
    if (meetings <= MAX_MEETINGS) return SURF_OK;
    return surf_fail(err, SURF_E_LIMIT,
                     "smooth faces meet at vertices in more than 2^28 pairs, which is the limit; "
                     "set `_phong` to 0 under `worldspawn`");
}

surf_status surf_map_smooth_normals(surf_map *map, surf_error *err) {
    const surf_level *level = map->level;
    for (size_t i = 0; i < level->face_count; i++) {
        map->faces[i].first_corner = (uint32_t)map->corner_count;
        if (map->faces[i].finish.smooth) map->corner_count += level->faces[i].corner_count;
    }
    if (map->corner_count == 0) return SURF_OK;
    map->corners = SURF_NEW(&map->arena, surf_map_corner, map->corner_count);
    map->corner_normals = SURF_NEW(&map->arena, surf_vec3, map->corner_count);
    map->corner_at_vertex = SURF_NEW(&map->arena, uint32_t, level->vertex_count);
    surf_vec3 *flat = SURF_NEW(&map->arena, surf_vec3, map->corner_count);
    if (map->arena.failed) return surf_out_of_memory(err);
    SURF_TRY(link_corners(map, flat, err));
    for (uint32_t i = 0; i < map->corner_count; i++) {
        uint32_t face = map->corners[i].face;
        surf_vec3 normal =
            surf_unit(surf_map_corner_mean(map, face, i - map->faces[face].first_corner, flat));
        map->corner_normals[i] = surf_length(normal) > 0 ? normal : flat[i];
    }
    return SURF_OK;
}
