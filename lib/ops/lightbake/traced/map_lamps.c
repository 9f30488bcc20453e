/* Worldspawn's rules, and lamps from worldspawn, light entities and the recipe. */
#include "base/text.h"
#include "ops/lightbake/traced/map.h"
#include "ops/lightbake/traced/map_keys.h"

#include <string.h>

#define UNIT_DISTANCE 128.0F /* at which the inverse falloffs give a light's own power */
#define PENUMBRA_SUNS 64
#define DOME_SUNS 65
#define SOFT_COPIES 16
#define MAX_SOFT_COPIES 1024

static const surf_vec3 down = {0, 0, -1};

/* ---- Rules ----------------------------------------------------------------------------------- */

static void spread_dirt_rays(surf_map_rules *rules, float angle) {
    for (int i = 0; i < SURF_DIRT_RAYS; i++) {
        int azimuth = i % 16, ring = i / 16;
        rules->dirt_rays[i] = surf_yaw_pitch(22.5 * azimuth, 90 - (ring + 0.5) * angle / 3);
    }
}

static bool merge_world(surf_map *map) {
    const surf_entity *own = &map->level->entities.items[0];
    size_t count = own->pair_count + map->params->worldspawn_count;
    surf_entity_pair *pairs = SURF_NEW(&map->arena, surf_entity_pair, count);
    if (!pairs) return false;
    for (size_t i = 0; i < count; i++)
        pairs[i] =
            i < own->pair_count ? own->pairs[i] : map->params->worldspawn[i - own->pair_count];
    map->world = (surf_entity){pairs, count};
    return true;
}

/* A key of 1 turns dirt on for one light and -1 turns it off. */
static bool is_dirty(const surf_map *map, const surf_entity *entity, const char *key) {
    float own = surf_key_number(entity, key, 0);
    return map->params->dirt != 0 && (own > 0 || (own == 0 && map->rules.dirty));
}

static float positive_key(const surf_entity *entity, const char *key, float otherwise) {
    float value = surf_key_number(entity, key, otherwise);
    return value > 0 ? value : otherwise;
}

surf_status surf_map_read_rules(surf_map *map, surf_error *err) {
    if (!merge_world(map)) return surf_out_of_memory(err);
    const surf_entity *world = &map->world;
    const surf_relight_params *params = map->params;
    surf_map_rules *rules = &map->rules;
    int32_t bounces = params->bounces;
    if (bounces == SURF_FROM_WORLDSPAWN)
        bounces = surf_floor_to_int(positive_key(world, "bounce", 0));
    if (bounces > SURF_MAX_BOUNCES)
        return surf_fail(err, SURF_E_LIMIT,
                         "worldspawn asks for %d bounces, and the limit is %d; set `bounces`",
                         bounces, SURF_MAX_BOUNCES);
    *rules = (surf_map_rules){
        .range = surf_key_number(world, "range", 0.5F),
        .gamma = positive_key(world, "gamma", 1),
        .distance_scale = positive_key(world, "dist", 1),
        .angle_scale = surf_saturate(surf_key_number(world, "anglescale anglesense", 0.5F)),
        .add_minimum = surf_key_number(world, "addmin", 0) > 0,
        .dirty = params->dirt == SURF_FROM_WORLDSPAWN ? surf_key_number(world, "dirt dirty", 0) > 0
                                                      : params->dirt != 0,
        .dirt = {positive_key(world, "dirtdepth", 128), surf_key_number(world, "dirtscale", 1),
                 positive_key(world, "dirtgain", 1)},
        .bounces = (uint32_t)bounces,
        .bounce_styles = surf_key_number(world, "bouncestyled", 0) > 0,
        .bounce_scale = surf_key_number(world, "bouncescale", 1),
        .bounce_color_scale = surf_key_number(world, "bouncecolorscale", -1),
    };
    rules->dirty_minimum =
        params->dirt != 0 && surf_key_number(world, "minlight_dirt", rules->dirty) > 0;
    float angle = surf_key_number(world, "dirtangle", 88);
    spread_dirt_rays(rules, SURF_CLAMP(angle, 1.0F, 90.0F));
    return SURF_OK;
}

/* ---- Lamps of each shape --------------------------------------------------------------------- */

static surf_status add_lamp(surf_map *map, surf_lamp lamp, surf_error *err) {
    if (lamp.power == 0) return SURF_OK;
    if (map->lamps.count == SURF_MAX_MAP_LAMPS)
        return surf_fail(err, SURF_E_LIMIT,
                         "the map has more than %d lights, counting each copy of a soft one; lower "
                         "their `_samples`",
                         SURF_MAX_MAP_LAMPS);
    return SURF_PUSH(map->lamps, lamp) ? SURF_OK : surf_out_of_memory(err);
}

static surf_status add_sun(surf_map *map, surf_lamp lamp, float penumbra, surf_error *err) {
    lamp.shape = SURF_LAMP_SUN;
    if (penumbra > 0 && lamp.power != 0) {
        surf_vec3 *suns = SURF_NEW(&map->arena, surf_vec3, PENUMBRA_SUNS);
        if (!suns) return surf_out_of_memory(err);
        /* Spread in yaw and pitch, as ericw-tools does, so a high sun's disc is narrow. */
        surf_vec3 way = lamp.direction;
        double level = sqrt((double)way.x * way.x + (double)way.y * way.y),
               degree = surf_radians(1);
        double yaw = level > 0 ? surf_atan2(way.y, way.x) / degree : 0,
               pitch = surf_atan2(way.z, level) / degree;
        for (uint32_t i = 0; i < PENUMBRA_SUNS; i++) {
            surf_vec2 turn =
                surf_sample_disc(surf_sample_square(i, PENUMBRA_SUNS, (surf_vec2){0, 0}));
            suns[i] =
                surf_scale(surf_yaw_pitch(yaw + turn.x * penumbra, pitch + turn.y * penumbra), -1);
        }
        lamp.suns = suns;
        lamp.sun_count = PENUMBRA_SUNS;
    }
    return add_lamp(map, lamp, err);
}

/* `side` is 1 for the upper half of the sky and -1 for the lower. */
static surf_status add_dome(surf_map *map, surf_lamp lamp, float side, surf_error *err) {
    surf_vec3 *suns = SURF_NEW(&map->arena, surf_vec3, DOME_SUNS);
    if (!suns) return surf_out_of_memory(err);
    for (int i = 0; i < DOME_SUNS - 1; i++) {
        int ring = i / 16, step = i % 16;
        suns[i] =
            surf_scale(surf_yaw_pitch(22.5 * step + 5.625 * ring, -side * (9 + 18.0 * ring)), -1);
    }
    suns[DOME_SUNS - 1] = (surf_vec3){0, 0, side};
    lamp.shape = SURF_LAMP_SUN;
    lamp.suns = suns;
    lamp.sun_count = DOME_SUNS;
    return add_lamp(map, lamp, err);
}

static void set_falloff(const surf_map *map, surf_lamp *lamp, uint32_t delay, float wait) {
    lamp->falloff = (surf_falloff)delay;
    lamp->nearest = 0.1F;
    float unit = lamp->falloff == SURF_FALLOFF_LINEAR ? fabsf(lamp->power) : UNIT_DISTANCE;
    lamp->fade = unit > 0 ? wait * map->rules.distance_scale / unit : 1;
    if (lamp->falloff == SURF_FALLOFF_MINIMUM) lamp->wrap = 1;
}

static surf_vec3 leave_solid(const surf_map *map, surf_vec3 point) {
    static const surf_vec3 steps[] = {{0, 0, 0}, {-2, 0, 0}, {2, 0, 0}, {0, -2, 0},
                                      {0, 2, 0}, {0, 0, -2}, {0, 0, 2}};
    for (size_t i = 0; i < SURF_COUNT(steps); i++) {
        surf_vec3 moved = surf_add(point, steps[i]);
        if (!surf_map_in_solid(map, 0, moved)) return moved;
    }
    return point;
}

/* Copies of a lamp spread evenly through the box that three half-sides span. */
static surf_status add_copies(surf_map *map, surf_lamp lamp, const surf_vec3 sides[3],
                              uint32_t count, surf_error *err) {
    /* Successive powers of 1 / 1.2207..., which fill a cube most evenly. */
    static const double strides[3] = {0.8191725134, 0.6710436067, 0.5497004779};
    surf_vec3 middle = lamp.position;
    for (uint32_t i = 0; i < count; i++) {
        lamp.position = middle;
        for (int axis = 0; axis < 3; axis++) {
            double place = 0.5 + strides[axis] * i;
            lamp.position =
                surf_along(lamp.position, sides[axis], (float)(2 * (place - floor(place)) - 1));
        }
        lamp.position = leave_solid(map, lamp.position);
        SURF_TRY(add_lamp(map, lamp, err));
    }
    return SURF_OK;
}

static surf_status add_point(surf_map *map, surf_lamp lamp, float deviance, uint32_t copies,
                             surf_error *err) {
    surf_vec3 sides[3] = {{deviance, 0, 0}, {0, deviance, 0}, {0, 0, deviance}};
    return add_copies(map, lamp, sides, deviance > 0 ? copies : 1, err);
}

/* ---- Where they come from -------------------------------------------------------------------- */

static surf_lamp world_lamp(const surf_map *map, const char *power, const char *color,
                            const char *dirt) {
    return (surf_lamp){.direction = down,
                       .power = surf_key_number(&map->world, power, 0),
                       .color = surf_key_color(&map->world, color),
                       .wrap = 1 - map->rules.angle_scale,
                       .dirty = is_dirty(map, &map->world, dirt)};
}

static surf_status add_world_lamps(surf_map *map, surf_error *err) {
    float penumbra = surf_key_number(&map->world, "sunlight_penumbra", 0);
    surf_lamp sun =
        world_lamp(map, "sunlight sun_light", "sunlight_color sun_color", "sunlight_dirt");
    surf_key_direction(&map->world, "sunlight_mangle sun_mangle sun_angle", &sun.direction);
    SURF_TRY(add_sun(map, sun, penumbra, err));
    sun = world_lamp(map, "sun2", "sun2_color", "sunlight_dirt");
    surf_key_direction(&map->world, "sun2_mangle", &sun.direction);
    SURF_TRY(add_sun(map, sun, penumbra, err));
    sun = world_lamp(map, "sunlight2", "sunlight2_color sunlight_color2", "sunlight2_dirt");
    SURF_TRY(add_dome(map, sun, 1, err));
    sun = world_lamp(map, "sunlight3", "sunlight3_color sunlight_color3", "sunlight2_dirt");
    return add_dome(map, sun, -1, err);
}

/* False if the light has neither a target nor a `mangle`. */
static bool aim_lamp(const surf_entities *entities, const surf_entity *entity, surf_lamp *lamp) {
    const char *target = surf_entity_value(entity, "target");
    for (size_t i = 0; target && i < entities->count; i++) {
        const char *name = surf_entity_value(&entities->items[i], "targetname");
        if (!name || !surf_same_word(name, target)) continue;
        surf_vec3 origin = {0, 0, 0};
        surf_key_vector(&entities->items[i], "origin", &origin);
        surf_vec3 aim = surf_unit(surf_sub(origin, lamp->position));
        if (surf_length(aim) == 0) break;
        lamp->direction = aim;
        return true;
    }
    return surf_key_direction(entity, "mangle", &lamp->direction);
}

static surf_status whole_key(const surf_entity *entity, const char *key, int32_t otherwise,
                             int32_t largest, uint32_t *out, surf_error *err) {
    int32_t value = surf_floor_to_int(surf_key_number(entity, key, (float)otherwise));
    if (value < 0 || value > largest)
        return surf_fail(err, SURF_E_FORMAT, "its `%s` is %d; make it 0 to %d", key, value,
                         largest);
    *out = (uint32_t)value;
    return SURF_OK;
}

static surf_status add_entity_point(surf_map *map, const surf_entity *entity, surf_lamp lamp,
                                    surf_error *err) {
    uint32_t delay = (uint32_t)surf_light_delay(entity), copies = 0;
    SURF_TRY(whole_key(entity, "samples", 0, MAX_SOFT_COPIES, &copies, err));
    float deviance = positive_key(entity, "deviance", 0),
          reach = positive_key(entity, "falloff", 0);
    if (copies == 0) copies = SOFT_COPIES;
    if (deviance > 0 && delay != SURF_FALLOFF_LINEAR && delay != SURF_FALLOFF_MINIMUM)
        lamp.power /= (float)copies;
    set_falloff(map, &lamp, delay, positive_key(entity, "wait", 1));
    if (delay == SURF_FALLOFF_LINEAR && reach > 0) lamp.fade = 1 / reach;
    return add_point(map, lamp, deviance, copies, err);
}

typedef struct surface_light {
    surf_map *map;
    const surf_entity *entity;
    surf_lamp lamp;
    bool along_normal;
} surface_light;

static surf_status add_surface_copy(void *user, surf_vec3 middle, surf_vec3 normal,
                                    surf_error *err) {
    const surface_light *pattern = user;
    surf_lamp lamp = pattern->lamp;
    lamp.position =
        surf_along(middle, normal, surf_key_number(pattern->entity, "surface_offset", 2));
    if (pattern->along_normal) lamp.direction = normal;
    return add_entity_point(pattern->map, pattern->entity, lamp, err);
}

/* `light` is a power, or a colour that a power may follow. */
static void read_power(const surf_entity *entity, surf_lamp *lamp) {
    float parts[4];
    size_t count = surf_key_numbers(entity, "light", parts, 4);
    lamp->power = count == 4 ? parts[3] : count == 3 || count == 0 ? 300 : parts[0];
    bool has_color = surf_key_vector(entity, "color", &lamp->color);
    lamp->color = surf_key_color(entity, count >= 3 && !has_color ? "light" : "color");
}

static surf_status add_entity(surf_map *map, const surf_entity *entity, surf_error *err) {
    float angle_scale = surf_key_number(entity, "anglescale anglesense", -1);
    if (angle_scale < 0 || angle_scale > 1) angle_scale = map->rules.angle_scale;
    surf_lamp lamp = {
        .direction = down, .wrap = 1 - angle_scale, .dirty = is_dirty(map, entity, "dirt")};
    read_power(entity, &lamp);
    SURF_TRY(whole_key(entity, "style", 0, SURF_MAP_STYLE_COUNT - 1, &lamp.style, err));
    surf_key_vector(entity, "origin", &lamp.position);
    bool aimed = aim_lamp(&map->level->entities, entity, &lamp);
    if (surf_key_number(entity, "sun", 0) > 0) {
        if (!aimed && surf_length(lamp.position) > 0)
            lamp.direction = surf_unit(surf_scale(lamp.position, -1));
        return add_sun(map, lamp, surf_key_number(entity, "deviance", 0), err);
    }
    if (surf_key_number(entity, "sunlight2", 0) > 0) return add_dome(map, lamp, 1, err);
    if (surf_key_number(entity, "sunlight3", 0) > 0) return add_dome(map, lamp, -1, err);
    const char *texture = surf_key_text(entity, "surface");
    bool along_normal = texture && surf_key_number(entity, "surface_spotlight", 0) > 0;
    if (aimed || along_normal)
        surf_lamp_set_cone(&lamp, positive_key(entity, "angle", 40),
                           surf_key_number(entity, "softangle", 0));
    if (!texture) return add_entity_point(map, entity, lamp, err);
    /* Copies with no power at all would never reach the limit on lamps, which ends the walk. */
    if (lamp.power / MAX_SOFT_COPIES == 0) return SURF_OK;
    surface_light pattern = {map, entity, lamp, along_normal};
    return surf_map_each_patch(map->level, texture, add_surface_copy, &pattern, err);
}

/* Unlike an entity, a recipe's light is no brighter for being soft. */
static surf_status add_recipe_light(surf_map *map, const surf_light *light, surf_error *err) {
    surf_lamp lamp = surf_recipe_lamp(light, surf_scale(down, -1));
    lamp.color = (surf_vec3){light->color.r, light->color.g, light->color.b};
    lamp.power = light->intensity;
    lamp.wrap = 1 - map->rules.angle_scale;
    lamp.style = light->style;
    lamp.dirty = map->rules.dirty;
    if (light->type == SURF_LIGHT_SUN) return add_sun(map, lamp, light->radius, err);
    if (light->type == SURF_LIGHT_SKY) return add_dome(map, lamp, 1, err);
    set_falloff(map, &lamp, light->delay, light->wait);
    bool soft = light->type == SURF_LIGHT_AREA || light->radius > 0;
    if (soft && lamp.falloff != SURF_FALLOFF_MINIMUM) lamp.power /= SOFT_COPIES;
    if (light->type != SURF_LIGHT_AREA)
        return add_point(map, lamp, light->radius, SOFT_COPIES, err);
    /* Points whose cone fades from the axis to the plane shine as a flat surface does. */
    surf_vec3 sides[3] = {lamp.sides[0], lamp.sides[1], {0, 0, 0}};
    lamp.shape = SURF_LAMP_POINT;
    lamp.has_cone = true;
    lamp.cos_inner = 1;
    return add_copies(map, lamp, sides, SOFT_COPIES, err);
}

static size_t lamp_rank(const surf_lamp *lamp) {
    size_t step = lamp->power < 0 ? 2 : lamp->falloff == SURF_FALLOFF_MINIMUM;
    return 3 * (size_t)lamp->style + step;
}

static surf_status sort_lamps(surf_map *map, surf_error *err) {
    size_t count = map->lamps.count, starts[3 * SURF_MAP_STYLE_COUNT + 1] = {0};
    if (count == 0) return SURF_OK;
    surf_lamp *given = surf_arena_copy(&map->arena, map->lamps.items, count * sizeof *given);
    if (!given) return surf_out_of_memory(err);
    for (size_t i = 0; i < count; i++) starts[lamp_rank(&given[i]) + 1]++;
    for (size_t rank = 1; rank < SURF_COUNT(starts); rank++) starts[rank] += starts[rank - 1];
    for (size_t i = 0; i < count; i++) map->lamps.items[starts[lamp_rank(&given[i])]++] = given[i];
    return SURF_OK;
}

static surf_status add_entities(surf_map *map, size_t *light_count, surf_error *err) {
    const surf_entities *entities = &map->level->entities;
    size_t idle = 0, first_idle = 0;
    for (size_t i = 1; i < entities->count; i++) {
        const surf_entity *entity = &entities->items[i];
        if (!surf_entity_is_light(entity) || surf_key_number(entity, "nostaticlight", 0) > 0 ||
            surf_light_delay(entity) < 0)
            continue;
        size_t before = map->lamps.count;
        surf_status status = add_entity(map, entity, err);
        if (status == SURF_E_FORMAT) surf_error_prefix(err, "entity %zu, a light", i);
        SURF_TRY(status);
        if (map->lamps.count == before && surf_key_text(entity, "surface") && idle++ == 0)
            first_idle = i;
        ++*light_count;
    }
    if (idle)
        surf_warn(map->ctx,
                  "the key `_surface` gives no light on %zu %s, from entity %zu on; name a texture "
                  "that some face has",
                  idle, idle == 1 ? "entity" : "entities", first_idle);
    return SURF_OK;
}

surf_status surf_map_read_lamps(surf_map *map, size_t *light_count, surf_error *err) {
    SURF_TRY(add_world_lamps(map, err));
    *light_count = map->lamps.count + map->params->light_count;
    if (map->params->map_lights) SURF_TRY(add_entities(map, light_count, err));
    for (size_t i = 0; i < map->params->light_count; i++)
        SURF_TRY(add_recipe_light(map, &map->params->lights[i], err));
    return sort_lamps(map, err);
}
