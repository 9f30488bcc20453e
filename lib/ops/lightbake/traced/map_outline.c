/* The outlines of faces, and which face of the same plane lies across each edge. Edges are matched
 * by where they lie and not by their vertices, so a T-junction leaves no seam in the light. */
#include "ops/lightbake/traced/map.h"

#define INSIDE_TOLERANCE 0.05F
#define SAME_LINE 0.1F
#define MAX_CROSSINGS 8
#define MAX_BENT_CROSSINGS 3 /* as in ericw-tools; round a curve, more would change the normal */
#define MAX_JOINS 1024       /* of one face, and as many faces that touch it */

/* ---- Edges and joins ------------------------------------------------------------------------- */

static void measure_outline(const surf_level *level, const surf_level_face *face,
                            surf_map_face *out) {
    out->low = out->high = level->vertices[face->corners[0]];
    for (uint32_t k = 0; k < face->corner_count; k++) {
        surf_vec3 start = level->vertices[face->corners[k]];
        surf_vec3 end = level->vertices[face->corners[(k + 1) % face->corner_count]];
        surf_vec3 step = surf_sub(end, start), along = surf_unit(step);
        out->edges[k] = (surf_map_edge){start, along, surf_unit(surf_cross(along, out->normal)),
                                        surf_length(step), UINT32_MAX};
        out->low = surf_min3(out->low, start);
        out->high = surf_max3(out->high, start);
    }
}

static bool boxes_touch(const surf_map_face *a, const surf_map_face *b) {
    surf_vec3 gap = surf_sub(surf_max3(a->low, b->low), surf_min3(a->high, b->high));
    return gap.x <= SAME_LINE && gap.y <= SAME_LINE && gap.z <= SAME_LINE;
}

/* Whether `other` runs back along some of `edge`, and along which stretch. */
static bool runs_along(const surf_map_edge *edge, const surf_map_edge *other, surf_map_join *join) {
    surf_vec3 start = surf_sub(other->start, edge->start);
    surf_vec3 end = surf_along(start, other->along, other->length);
    join->from = SURF_MAX(surf_dot(end, edge->along), 0.0F);
    join->to = SURF_MIN(surf_dot(start, edge->along), edge->length);
    return join->to - join->from > SAME_LINE && fabsf(surf_dot(start, edge->inward)) <= SAME_LINE &&
           fabsf(surf_dot(end, edge->inward)) <= SAME_LINE;
}

typedef struct join_list {
    surf_map_join items[MAX_JOINS];
    size_t count, touching;
} join_list;

static void add_joins(const surf_map *map, uint32_t face, uint32_t other, join_list *joins) {
    const surf_level_face *faces = map->level->faces;
    if (other == face || faces[other].model != faces[face].model ||
        !boxes_touch(&map->faces[face], &map->faces[other]))
        return;
    joins->touching++;
    for (uint32_t k = 0; k < faces[face].corner_count; k++)
        for (uint32_t j = 0; j < faces[other].corner_count && joins->count < MAX_JOINS; j++) {
            surf_map_join join = {.edge = k, .face = other};
            if (runs_along(&map->faces[face].edges[k], &map->faces[other].edges[j], &join))
                joins->items[joins->count++] = join;
        }
}

static size_t side_of(const surf_level_face *face) {
    return 2 * (size_t)face->plane + face->back;
}

surf_status surf_map_trace_outlines(surf_map *map, surf_error *err) {
    const surf_level *level = map->level;
    /* A list of faces for each side of each plane, numbered from 1 so that 0 ends it. */
    uint32_t *first = SURF_NEW(&map->arena, uint32_t, 2 * level->plane_count);
    uint32_t *next = SURF_NEW(&map->arena, uint32_t, level->face_count);
    join_list *joins = SURF_NEW(&map->arena, join_list, 1);
    if (map->arena.failed) return surf_out_of_memory(err);
    for (uint32_t i = 0; i < level->face_count; i++) {
        const surf_level_face *face = &level->faces[i];
        if (!map->faces[i].takes_light) continue;
        map->faces[i].edges = SURF_NEW(&map->arena, surf_map_edge, face->corner_count);
        if (!map->faces[i].edges) return surf_out_of_memory(err);
        measure_outline(level, face, &map->faces[i]);
        for (uint32_t k = 0; map->faces[i].finish.smooth && k < face->corner_count; k++)
            map->faces[i].edges[k].smooth_face = surf_map_smooth_across(map, i, k);
        next[i] = first[side_of(face)];
        first[side_of(face)] = i + 1;
    }
    for (uint32_t i = 0; i < level->face_count; i++) {
        if (!map->faces[i].takes_light) continue;
        joins->count = joins->touching = 0;
        for (uint32_t link = first[side_of(&level->faces[i])]; link && joins->touching < MAX_JOINS;
             link = next[link - 1])
            add_joins(map, i, link - 1, joins);
        map->faces[i].join_count = joins->count;
        map->faces[i].joins =
            surf_arena_copy(&map->arena, joins->items, joins->count * sizeof *joins->items);
    }
    return map->arena.failed ? surf_out_of_memory(err) : SURF_OK;
}

/* ---- Points ---------------------------------------------------------------------------------- */

/* Of the edges that a point lies beyond, one that it is alongside, or else the one whose end it
 * passes least. UINT32_MAX if it is inside. */
static uint32_t edge_crossed(const surf_map_face *face, uint32_t edge_count, surf_vec3 point) {
    uint32_t best = UINT32_MAX;
    float least = INFINITY, deepest = 0;
    for (uint32_t k = 0; k < edge_count; k++) {
        const surf_map_edge *edge = &face->edges[k];
        surf_vec3 offset = surf_sub(point, edge->start);
        float inside = surf_dot(offset, edge->inward);
        if (!(inside < 0)) continue;
        deepest = SURF_MIN(deepest, inside);
        float along = surf_dot(offset, edge->along);
        float overshoot = SURF_MAX(SURF_MAX(-along, along - edge->length), 0.0F);
        if (overshoot < least) {
            least = overshoot;
            best = k;
        }
    }
    return deepest < -INSIDE_TOLERANCE ? best : UINT32_MAX;
}

static float place_along(const surf_map_edge *edge, surf_vec3 point) {
    float along = surf_dot(surf_sub(point, edge->start), edge->along);
    return SURF_CLAMP(along, 0.0F, edge->length);
}

static uint32_t face_across(const surf_map_face *face, uint32_t edge, surf_vec3 point) {
    float along = place_along(&face->edges[edge], point);
    for (size_t i = 0; i < face->join_count; i++) {
        const surf_map_join *join = &face->joins[i];
        if (join->edge == edge && along >= join->from - SAME_LINE && along <= join->to + SAME_LINE)
            return join->face;
    }
    return UINT32_MAX;
}

/* Moves a point to the outline, if that is within a luxel of the face `measure`. */
static bool snap_to_outline(const surf_map *map, uint32_t number, uint32_t measure,
                            surf_vec3 *point) {
    const surf_level_face *face = &map->level->faces[number];
    surf_vec3 best = {0, 0, 0};
    float least = INFINITY;
    for (uint32_t k = 0; k < face->corner_count; k++) {
        const surf_map_edge *edge = &map->faces[number].edges[k];
        surf_vec3 foot = surf_along(edge->start, edge->along, place_along(edge, *point));
        surf_vec3 step = surf_sub(foot, *point);
        if (surf_dot(step, step) < least) {
            least = surf_dot(step, step);
            best = step;
        }
    }
    const surf_texinfo *info = &map->level->texinfos[map->level->faces[measure].texinfo];
    float s = surf_dot(surf_vec3_from(info->axes[0]), best);
    float t = surf_dot(surf_vec3_from(info->axes[1]), best);
    *point = surf_add(*point, best);
    return s * s + t * t <= 1 << 2 * SURF_LUXEL_SHIFT;
}

/* Drops the sample that stands above a point of one face on to the plane of the next. */
static surf_vec3 bend(const surf_map_face *from, const surf_map_face *to, surf_vec3 point) {
    point = surf_along(point, from->normal, SURF_MAP_LIFT);
    return surf_along(point, to->normal,
                      -surf_dot(surf_sub(point, to->edges[0].start), to->normal));
}

uint32_t surf_map_settle(const surf_map *map, uint32_t first, bool bends, surf_vec3 *point) {
    uint32_t face = first;
    for (int crossings = 0; crossings <= MAX_CROSSINGS; crossings++) {
        const surf_map_face *on = &map->faces[face];
        uint32_t edge = edge_crossed(on, map->level->faces[face].corner_count, *point);
        if (edge == UINT32_MAX) return face;
        if (bends && crossings == MAX_BENT_CROSSINGS) break;
        uint32_t across = face_across(on, edge, *point);
        if (across == UINT32_MAX && bends) {
            across = on->edges[edge].smooth_face;
            if (across != UINT32_MAX) *point = bend(on, &map->faces[across], *point);
        }
        if (across == UINT32_MAX) break;
        face = across;
    }
    return snap_to_outline(map, face, bends ? first : face, point) ? face : UINT32_MAX;
}
