/* What blocks light in a map, and what only changes it on its way. */
#include "geom/asset/model.h"
#include "ops/lightbake/traced/map.h"

static bool is_veil(const surf_map *map, uint32_t face) {
    return map->faces[face].finish.alpha < 1 ||
           map->bodies[map->level->faces[face].model].shadow_style;
}

static bool belongs(const surf_map *map, uint32_t face, bool veils) {
    return map->faces[face].finish.casts_shadow && is_veil(map, face) == veils;
}

static void add_fan(const surf_level *level, uint32_t number, surf_map_triangles *to) {
    const surf_level_face *face = &level->faces[number];
    surf_vec3 origin = level->models[face->model].origin;
    for (uint32_t k = 2; k < face->corner_count; k++, to->count++) {
        /* Reversed, since a map's faces run clockwise. */
        const uint32_t fan[3] = {0, k, k - 1};
        for (size_t i = 0; i < 3; i++)
            to->corners[3 * to->count + i] =
                surf_add(level->vertices[face->corners[fan[i]]], origin);
        to->face_of[to->count] = number;
    }
}

static surf_status gather_triangles(surf_map *map, bool veils, surf_map_triangles *out,
                                    surf_error *err) {
    const surf_level *level = map->level;
    size_t count = 0;
    for (uint32_t i = 0; i < level->face_count; i++)
        if (belongs(map, i, veils)) count += level->faces[i].corner_count - 2;
    if (count > SURF_MAX_TRIANGLES)
        return surf_fail(err, SURF_E_LIMIT, "the map has %zu triangles, and the limit is %u", count,
                         SURF_MAX_TRIANGLES);
    out->corners = SURF_NEW(&map->arena, surf_vec3, 3 * count);
    out->face_of = SURF_NEW(&map->arena, uint32_t, count);
    if (map->arena.failed) return surf_out_of_memory(err);
    for (uint32_t i = 0; i < level->face_count; i++)
        if (belongs(map, i, veils)) add_fan(level, i, out);
    return surf_bvh_create(map->ctx, out->corners, count, &out->bvh, err);
}

static surf_status find_sky_and_holes(surf_map *map, surf_error *err) {
    const surf_map_triangles *walls = &map->walls;
    map->is_sky = SURF_NEW(&map->arena, bool, walls->count);
    if (!map->is_sky) return surf_out_of_memory(err);
    size_t count = 0;
    for (size_t t = 0; t < walls->count; t++) {
        const surf_level_face *face = &map->level->faces[walls->face_of[t]];
        surf_texture_kind kind = surf_level_face_texture(map->level, face)->kind;
        map->filtered |= kind == SURF_TEXTURE_MASKED || !map->bodies[face->model].shadows_all;
        map->is_sky[t] = kind == SURF_TEXTURE_SKY;
        count += map->is_sky[t];
    }
    surf_vec3 *corners = SURF_NEW(&map->arena, surf_vec3, 3 * count), *next = corners;
    if (!corners) return surf_out_of_memory(err);
    for (size_t i = 0; i < 3 * walls->count; i++)
        if (map->is_sky[i / 3]) *next++ = walls->corners[i];
    return surf_bvh_create(map->ctx, corners, count, &map->sky, err);
}

static surf_status check_coordinates(const surf_level *level, surf_error *err) {
    for (size_t i = 0; i < level->vertex_count + level->model_count; i++) {
        surf_vec3 point = i < level->vertex_count ? level->vertices[i]
                                                  : level->models[i - level->vertex_count].origin;
        if (!(surf_length(point) < SURF_MAX_COORDINATE))
            return surf_fail(err, SURF_E_LIMIT,
                             "the map reaches more than a billion units from its origin, which is "
                             "the limit for tracing light; compile it again");
    }
    return SURF_OK;
}

surf_status surf_map_build_scene(surf_map *map, surf_error *err) {
    SURF_TRY(check_coordinates(map->level, err));
    SURF_TRY(gather_triangles(map, false, &map->walls, err));
    SURF_TRY(gather_triangles(map, true, &map->veils, err));
    return find_sky_and_holes(map, err);
}

/* ---- Rays ------------------------------------------------------------------------------------ */

uint8_t surf_map_texel_at(const surf_map *map, const surf_map_triangles *set, uint32_t triangle,
                          float u, float v) {
    const surf_level *level = map->level;
    const surf_level_face *face = &level->faces[set->face_of[triangle]];
    const surf_level_texture *texture = surf_level_face_texture(level, face);
    const surf_texinfo *info = &level->texinfos[face->texinfo];
    surf_vec3 point = surf_sub(surf_blend3(&set->corners[3 * (size_t)triangle], u, v),
                               level->models[face->model].origin);
    int32_t s = surf_floor_to_int(surf_level_project(info->axes[0], point));
    int32_t t = surf_floor_to_int(surf_level_project(info->axes[1], point));
    size_t x = (size_t)surf_wrap(s, (int32_t)texture->width);
    size_t y = (size_t)surf_wrap(t, (int32_t)texture->height);
    return texture->mips[0][y * texture->width + x];
}

bool surf_map_meets(const surf_map_view *view, const surf_map_triangles *set, uint32_t triangle,
                    float u, float v) {
    const surf_map *map = view->map;
    const surf_level_face *face = &map->level->faces[set->face_of[triangle]];
    const surf_map_body *body = &map->bodies[face->model];
    if (!body->shadows_all && !(body->shadows_self && face->model == view->model) &&
        !(body->shadows_world && view->model == 0))
        return false;
    return surf_level_face_texture(map->level, face)->kind != SURF_TEXTURE_MASKED ||
           surf_map_texel_at(map, set, triangle, u, v) != SURF_HOLE_INDEX;
}

static bool stops_ray(const void *user, uint32_t triangle, float u, float v) {
    const surf_map_view *view = user;
    return surf_map_meets(view, &view->map->walls, triangle, u, v);
}

void surf_map_view_init(surf_map_view *view, const surf_map *map, uint32_t model) {
    *view = (surf_map_view){.filter = {stops_ray, view}, .map = map, .model = model};
    view->tracer = (surf_tracer){.ctx = map->ctx,
                                 .bvh = map->walls.bvh,
                                 .filter = map->filtered ? &view->filter : NULL,
                                 .is_sky = map->is_sky,
                                 .sky = map->sky};
}
