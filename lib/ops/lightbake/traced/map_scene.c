/* What blocks light in a map. */
#include "geom/asset/model.h"
#include "ops/lightbake/traced/map.h"
#include "ops/lightbake/traced/map_keys.h"

static surf_vec3 minimum_light(const surf_entity *entity, const char *key) {
    return surf_scale(surf_key_color(entity, "minlight_color mincolor"),
                      surf_key_number(entity, key, 0));
}

static void read_bodies(surf_map *map) {
    surf_vec3 world_minimum = minimum_light(&map->world, "light minlight");
    map->bodies[0] = (surf_map_body){.shadows_all = true, .minimum = world_minimum};
    for (uint32_t i = 1; i < map->level->model_count; i++) {
        const surf_entity *entity = map->level->models[i].entity;
        surf_map_body *body = &map->bodies[i];
        body->minimum = world_minimum;
        if (!entity) continue;
        body->shadows_all = surf_key_number(entity, "shadow", 0) > 0;
        body->shadows_self = surf_key_number(entity, "shadowself selfshadow", 0) > 0;
        body->shadows_world = surf_key_number(entity, "shadowworldonly", 0) > 0;
        body->clean = surf_key_number(entity, "dirt", 0) < 0;
        body->minimum = surf_max3(world_minimum, minimum_light(entity, "minlight"));
        if (body->shadows_all) map->casters[map->caster_count++] = i;
    }
}

static bool may_block(const surf_map *map, const surf_level_face *face) {
    if (face->model == UINT32_MAX || face->corner_count < 3) return false;
    const surf_map_body *body = &map->bodies[face->model];
    return (body->shadows_all || body->shadows_self || body->shadows_world) &&
           surf_level_face_texture(map->level, face)->kind != SURF_TEXTURE_LIQUID;
}

/* Returns the number of the triangle after the face's last. */
static size_t add_fan(surf_map *map, uint32_t number, size_t triangle) {
    const surf_level *level = map->level;
    const surf_level_face *face = &level->faces[number];
    surf_texture_kind kind = surf_level_face_texture(level, face)->kind;
    surf_vec3 origin = level->models[face->model].origin;
    map->filtered |= kind == SURF_TEXTURE_MASKED || !map->bodies[face->model].shadows_all;
    for (uint32_t k = 2; k < face->corner_count; k++, triangle++) {
        /* Reversed, since a map's faces run clockwise. */
        const uint32_t fan[3] = {0, k, k - 1};
        for (size_t i = 0; i < 3; i++)
            map->corners[3 * triangle + i] =
                surf_add(level->vertices[face->corners[fan[i]]], origin);
        map->face_of[triangle] = number;
        map->is_sky[triangle] = kind == SURF_TEXTURE_SKY;
    }
    return triangle;
}

static surf_status build_sky(surf_map *map, size_t triangle_count, surf_error *err) {
    size_t count = 0;
    for (size_t t = 0; t < triangle_count; t++) count += map->is_sky[t];
    surf_vec3 *corners = SURF_NEW(&map->arena, surf_vec3, 3 * count), *next = corners;
    if (!corners) return surf_out_of_memory(err);
    for (size_t i = 0; i < 3 * triangle_count; i++)
        if (map->is_sky[i / 3]) *next++ = map->corners[i];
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
    const surf_level *level = map->level;
    SURF_TRY(check_coordinates(level, err));
    map->bodies = SURF_NEW(&map->arena, surf_map_body, level->model_count);
    map->casters = SURF_NEW(&map->arena, uint32_t, level->model_count);
    if (map->arena.failed) return surf_out_of_memory(err);
    read_bodies(map);
    size_t count = 0;
    for (size_t i = 0; i < level->face_count; i++)
        if (may_block(map, &level->faces[i])) count += level->faces[i].corner_count - 2;
    if (count > SURF_MAX_TRIANGLES)
        return surf_fail(err, SURF_E_LIMIT, "the map has %zu triangles, and the limit is %u", count,
                         SURF_MAX_TRIANGLES);
    map->corners = SURF_NEW(&map->arena, surf_vec3, 3 * count);
    map->face_of = SURF_NEW(&map->arena, uint32_t, count);
    map->is_sky = SURF_NEW(&map->arena, bool, count);
    if (map->arena.failed) return surf_out_of_memory(err);
    size_t triangle = 0;
    for (uint32_t i = 0; i < level->face_count; i++)
        if (may_block(map, &level->faces[i])) triangle = add_fan(map, i, triangle);
    SURF_TRY(build_sky(map, count, err));
    return surf_bvh_create(map->ctx, map->corners, count, &map->bvh, err);
}

/* ---- Rays ------------------------------------------------------------------------------------ */

static bool is_hole(const surf_level *level, const surf_level_face *face, surf_vec3 point) {
    const surf_level_texture *texture = surf_level_face_texture(level, face);
    const surf_texinfo *info = &level->texinfos[face->texinfo];
    point = surf_sub(point, level->models[face->model].origin);
    int32_t s = surf_floor_to_int(surf_level_project(info->axes[0], point));
    int32_t t = surf_floor_to_int(surf_level_project(info->axes[1], point));
    size_t x = (size_t)surf_wrap(s, (int32_t)texture->width);
    size_t y = (size_t)surf_wrap(t, (int32_t)texture->height);
    return texture->mips[0][y * texture->width + x] == SURF_HOLE_INDEX;
}

static bool stops_ray(const void *user, uint32_t triangle, float u, float v) {
    const surf_map_view *view = user;
    const surf_map *map = view->map;
    const surf_level_face *face = &map->level->faces[map->face_of[triangle]];
    const surf_map_body *body = &map->bodies[face->model];
    if (!body->shadows_all && !(body->shadows_self && face->model == view->model) &&
        !(body->shadows_world && view->model == 0))
        return false;
    return surf_level_face_texture(map->level, face)->kind != SURF_TEXTURE_MASKED ||
           !is_hole(map->level, face, surf_blend3(&map->corners[3 * (size_t)triangle], u, v));
}

void surf_map_view_init(surf_map_view *view, const surf_map *map, uint32_t model) {
    *view = (surf_map_view){.filter = {stops_ray, view}, .map = map, .model = model};
    view->tracer = (surf_tracer){.ctx = map->ctx,
                                 .bvh = map->bvh,
                                 .filter = map->filtered ? &view->filter : NULL,
                                 .is_sky = map->is_sky,
                                 .sky = map->sky};
}
