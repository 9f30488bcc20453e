/* How each face takes, stops and passes light: the keys of worldspawn, of its brush entity and of
 * its texinfo, settled once. */
#include "ops/lightbake/traced/map.h"
#include "ops/lightbake/traced/map_keys.h"

#define DEFAULT_PHONG_DEGREES 89.0F
#define SAME_COLOR (1.01F / 255) /* qbsp cuts a colour to whole bytes */
#define MINIMUM_COLOR "minlight_color mincolor"

static const surf_entity no_entity;

typedef struct minimum {
    float value;
    surf_vec3 color;
} minimum;

static minimum world_minimum(const surf_entity *world) {
    return (minimum){surf_key_number(world, "light minlight", 0),
                     surf_key_color(world, MINIMUM_COLOR)};
}

static float phong_angle_of(const surf_entity *entity, bool is_world) {
    float angle = surf_key_number(entity, "phong_angle", 0);
    if (angle > 0) return angle;
    /* Worldspawn's `_phong` 1 only allows smoothing; qbsp turns it into fields. */
    return !is_world && surf_key_number(entity, "phong", 0) > 0 ? DEFAULT_PHONG_DEGREES : 0;
}

static surf_map_body read_body(const surf_entity *entity) {
    surf_map_body body = {
        .shadows_all = surf_key_number(entity, "shadow", 0) > 0,
        .shadows_self = surf_key_number(entity, "shadowself selfshadow", 0) > 0,
        .shadows_world = surf_key_number(entity, "shadowworldonly", 0) > 0,
        .clean = surf_key_number(entity, "dirt", 0) < 0,
        .ignores_light = surf_key_number(entity, "lightignore", 0) > 0,
        .alpha = surf_saturate(surf_key_number(entity, "alpha", 1)),
        .phong_angle = phong_angle_of(entity, false),
        .minimum = surf_key_number(entity, "minlight", NAN),
        .minimum_color = surf_key_color(entity, MINIMUM_COLOR),
        .has_minimum_color = surf_key_vector(entity, MINIMUM_COLOR, &(surf_vec3){0}),
    };
    if (surf_entity_switches_shadow(entity)) {
        body.shadow_style = (uint32_t)surf_key_number(entity, "switchshadstyle", 0);
        body.shadows_all = true;
    }
    return body;
}

static void read_bodies(surf_map *map) {
    map->bodies[0] = read_body(&no_entity);
    map->bodies[0].shadows_all = true;
    map->bodies[0].phong_angle = phong_angle_of(&map->world, true);
    for (uint32_t i = 1; i < map->level->model_count; i++) {
        const surf_entity *entity = map->level->models[i].entity;
        const surf_map_body *body = &map->bodies[i];
        map->bodies[i] = read_body(entity ? entity : &no_entity);
        if (body->shadows_all && !body->shadow_style && body->alpha == 1)
            map->casters[map->caster_count++] = i;
    }
}

static bool same_color(surf_vec3 a, surf_vec3 b) {
    surf_vec3 gap = surf_max3(surf_sub(a, b), surf_sub(b, a));
    return gap.x < SAME_COLOR && gap.y < SAME_COLOR && gap.z < SAME_COLOR;
}

/* qbsp copies the minimum that worldspawn had, `compiled`, into the fields. Those must not hold out
 * against a recipe that changes it. */
static surf_vec3 least_light(const surf_map_body *body, const surf_face_keys *keys, minimum world,
                             minimum compiled) {
    if (keys->no_minlight) return (surf_vec3){0, 0, 0};
    minimum own = world;
    if (keys->has_minlight && keys->minlight != compiled.value) own.value = keys->minlight;
    if (keys->has_minlight_color && !same_color(keys->minlight_color, compiled.color))
        own.color = keys->minlight_color;
    if (!isnan(body->minimum)) own.value = body->minimum;
    if (body->has_minimum_color) own.color = body->minimum_color;
    if (!(own.value > world.value)) own = world;
    return surf_scale(own.color, own.value);
}

static float cosine_of(float degrees) {
    return (float)surf_cos(surf_radians(SURF_MIN(degrees, 180.0F)));
}

static void settle_phong(const surf_map_body *body, const surf_face_keys *keys,
                         surf_map_finish *out) {
    float angle = body->phong_angle > 0 ? body->phong_angle : keys->phong_angle;
    if (!(angle > 0) && keys->phong_group != 0) angle = DEFAULT_PHONG_DEGREES;
    if (!(angle > 0)) return;
    out->smooth = true;
    out->group = keys->phong_group;
    out->cos_convex = cosine_of(angle);
    out->cos_concave = cosine_of(keys->phong_angle_concave > 0 ? keys->phong_angle_concave : angle);
}

surf_status surf_map_read_finishes(surf_map *map, surf_error *err) {
    static const surf_face_keys no_keys;
    const surf_level *level = map->level;
    map->bodies = SURF_NEW(&map->arena, surf_map_body, level->model_count);
    map->casters = SURF_NEW(&map->arena, uint32_t, level->model_count);
    if (map->arena.failed) return surf_out_of_memory(err);
    read_bodies(map);
    minimum world = world_minimum(&map->world), compiled = world_minimum(&level->entities.items[0]);
    bool may_smooth = surf_key_number(&map->world, "phong", 1) != 0;
    for (size_t i = 0; i < level->face_count; i++) {
        const surf_level_face *face = &level->faces[i];
        if (face->model == UINT32_MAX) continue;
        const surf_map_body *body = &map->bodies[face->model];
        const surf_face_keys *keys = level->face_keys ? &level->face_keys[face->texinfo] : &no_keys;
        bool liquid = surf_level_face_texture(level, face)->kind == SURF_TEXTURE_LIQUID;
        surf_map_finish *finish = &map->faces[i].finish;
        *finish = (surf_map_finish){
            .minimum = least_light(body, keys, world, compiled),
            .no_minimum = keys->no_minlight,
            .ignores_light = body->ignores_light || keys->light_ignore,
            .two_sided =
                keys->has_light_twosided ? keys->light_twosided : liquid || body->alpha < 1,
            .clean = body->clean || keys->no_dirt || liquid,
            .no_bounce = keys->no_bounce,
            .casts_shadow = (body->shadows_all || body->shadows_self || body->shadows_world) &&
                            !keys->no_shadow && !liquid && face->corner_count >= 3,
            .alpha = keys->has_light_alpha ? surf_saturate(keys->light_alpha) : body->alpha,
        };
        if (may_smooth && map->faces[i].takes_light) settle_phong(body, keys, finish);
    }
    return SURF_OK;
}
