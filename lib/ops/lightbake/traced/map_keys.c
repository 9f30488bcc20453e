#include "ops/lightbake/traced/map_keys.h"

#include "base/text.h"
#include "ops/lightbake/traced/relight.h"

#define LARGEST 1e9F
#define MAX_WARNED_KEYS 32

/* The keys that are read as numbers. */
static const char world_keys[] =
    "light minlight minlight_color mincolor minlight_dirt addmin dist range gamma anglescale "
    "anglesense sunlight sun_light sunlight_color sun_color sunlight_mangle sun_mangle sun_angle "
    "sunlight_penumbra sunlight_dirt sun2 sun2_color sun2_mangle sunlight2 sunlight2_color "
    "sunlight_color2 sunlight2_dirt sunlight3 sunlight3_color sunlight_color3 dirt dirty dirtdepth "
    "dirtscale dirtgain dirtangle bounce bouncescale bouncecolorscale";
static const char light_keys[] =
    "origin light wait delay color style anglescale anglesense falloff deviance samples mangle "
    "angle softangle sun sunlight2 sunlight3 dirt surface_offset surface_spotlight";
static const char brush_keys[] =
    "shadow shadowself selfshadow shadowworldonly minlight minlight_color mincolor dirt";

/* How the other lighting keys of ericw-tools begin. */
static const char *const unsupported[] = {
    "_phong",       "_surf",        "_project",  "_bounce",  "_dirt",       "_sun",
    "_minlight",    "_maxlight",    "_autominl", "_alpha",   "_lightign",   "_switchablesh",
    "_lightmap_s",  "_lightcolors", "_lightgr",  "_lmscale", "_world_unit", "_spotlightauto",
    "_object_chan", "_shadow",      "_nostaticl"};

static bool is_one_of(const char *key, const char *names) {
    key += *key == '_';
    size_t length = strlen(key);
    while (*names) {
        size_t span = strcspn(names, " ");
        if (span == length && surf_starts_with(names, key)) return true;
        names += span + (names[span] == ' ');
    }
    return false;
}

const char *surf_key_text(const surf_entity *entity, const char *names) {
    for (size_t i = entity->pair_count; i-- > 0;)
        if (is_one_of(entity->pairs[i].key, names))
            return *entity->pairs[i].value ? entity->pairs[i].value : NULL;
    return NULL;
}

bool surf_key_vector(const surf_entity *entity, const char *names, surf_vec3 *out) {
    float parts[3] = {0, 0, 0};
    if (surf_entity_numbers(surf_key_text(entity, names), parts, 3) == 0) return false;
    for (int i = 0; i < 3; i++) parts[i] = SURF_CLAMP(parts[i], -LARGEST, LARGEST);
    *out = surf_vec3_from(parts);
    return true;
}

float surf_key_number(const surf_entity *entity, const char *names, float otherwise) {
    surf_vec3 parts;
    return surf_key_vector(entity, names, &parts) ? parts.x : otherwise;
}

surf_vec3 surf_key_color(const surf_entity *entity, const char *names) {
    surf_vec3 color = {1, 1, 1};
    surf_key_vector(entity, names, &color);
    bool fraction = SURF_MIN(color.x, SURF_MIN(color.y, color.z)) >= 0 &&
                    SURF_MAX(color.x, SURF_MAX(color.y, color.z)) <= 1;
    return fraction ? color : (surf_vec3){color.x / 255, color.y / 255, color.z / 255};
}

surf_vec3 surf_yaw_pitch(double yaw_degrees, double pitch_degrees) {
    double yaw = surf_radians(yaw_degrees - 360 * trunc(yaw_degrees / 360));
    double pitch = surf_radians(pitch_degrees - 360 * trunc(pitch_degrees / 360));
    return (surf_vec3){(float)(surf_cos(yaw) * surf_cos(pitch)),
                       (float)(surf_sin(yaw) * surf_cos(pitch)), (float)surf_sin(pitch)};
}

bool surf_key_direction(const surf_entity *entity, const char *names, surf_vec3 *out) {
    surf_vec3 angles;
    if (!surf_key_vector(entity, names, &angles)) return false;
    *out = surf_yaw_pitch(angles.x, angles.y);
    return true;
}

bool surf_entity_is_light(const surf_entity *entity) {
    return surf_starts_with(surf_entity_class(entity), "light");
}

static bool holds_number(const char *value) {
    float number;
    return surf_entity_numbers(value, &number, 1) == 1;
}

surf_status surf_relight_check_override(const surf_entity_pair *pair, surf_error *err) {
    if (!is_one_of(pair->key, world_keys))
        return surf_fail(err, SURF_E_ARGUMENT,
                         "`%s` is not a lighting key of worldspawn; these are, with or without a "
                         "leading underscore: %s",
                         pair->key, world_keys);
    if (!pair->value || (*pair->value && !holds_number(pair->value)))
        return surf_fail(err, SURF_E_ARGUMENT,
                         "`%s` takes numbers as a map holds them, such as 200 or \"30 -60 0\"",
                         pair->key);
    return SURF_OK;
}

/* ---- Warnings -------------------------------------------------------------------------------- */

typedef struct key_tally {
    struct {
        const char *key;
        bool unreadable;
        size_t count;
    } items[MAX_WARNED_KEYS];
    size_t count, others;
} key_tally;

static void tally_key(key_tally *tally, const char *key, bool unreadable) {
    size_t i = 0;
    while (i < tally->count &&
           !(surf_same_word(tally->items[i].key, key) && tally->items[i].unreadable == unreadable))
        i++;
    if (i == MAX_WARNED_KEYS) {
        tally->others++;
        return;
    }
    tally->count = SURF_MAX(tally->count, i + 1);
    tally->items[i].key = key;
    tally->items[i].unreadable = unreadable;
    tally->items[i].count++;
}

/* On a light, a key with an underscore can only be meant for the compiler, or for the editor. */
static bool is_lighting_key(const char *key, bool on_light) {
    if (on_light) return *key == '_' && !surf_starts_with(key, "_tb_");
    for (size_t i = 0; i < SURF_COUNT(unsupported); i++)
        if (surf_starts_with(key, unsupported[i])) return true;
    return false;
}

static void tally_entity(key_tally *tally, const surf_entity *entity, const char *supported) {
    for (size_t i = 0; i < entity->pair_count; i++) {
        const surf_entity_pair *pair = &entity->pairs[i];
        bool on_light = supported == light_keys;
        if (!*pair->value || (on_light && is_one_of(pair->key, "surface"))) continue;
        if (is_one_of(pair->key, supported)) {
            if (!holds_number(pair->value)) tally_key(tally, pair->key, true);
        } else if (is_lighting_key(pair->key, on_light)) {
            tally_key(tally, pair->key, false);
        }
    }
}

static void warn_of_key(surf_context *ctx, const char *key, bool unreadable, size_t count) {
    char name[40];
    size_t length = 0;
    for (; key[length] && length < sizeof name - 1; length++)
        name[length] = key[length] >= ' ' && key[length] <= '~' ? key[length] : '?';
    name[length] = 0;
    const char *outcome =
        unreadable ? "holds no number, so its default is used" : "is not supported, and is ignored";
    surf_warn(ctx, "the key `%s` on %zu %s %s", name, count, count == 1 ? "entity" : "entities",
              outcome);
}

void surf_warn_of_keys(surf_context *ctx, const surf_entities *entities) {
    key_tally tally = {0};
    tally_entity(&tally, &entities->items[0], world_keys);
    for (size_t i = 1; i < entities->count; i++) {
        const surf_entity *entity = &entities->items[i];
        const char *model = surf_entity_value(entity, "model");
        if (surf_entity_is_light(entity))
            tally_entity(&tally, entity, light_keys);
        else if (model && *model == '*')
            tally_entity(&tally, entity, brush_keys);
    }
    for (size_t i = 0; i < tally.count; i++)
        warn_of_key(ctx, tally.items[i].key, tally.items[i].unreadable, tally.items[i].count);
    if (tally.others) surf_warn(ctx, "%zu more lighting keys are ignored", tally.others);
}
