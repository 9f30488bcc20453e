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
    "dirtscale dirtgain dirtangle bounce bouncescale bouncecolorscale "
    "bouncestyled phong phong_angle";
static const char light_keys[] =
    "origin light wait delay color style anglescale anglesense falloff deviance samples mangle "
    "angle softangle sun sunlight2 sunlight3 dirt surface_offset surface_spotlight nostaticlight";
static const char brush_keys[] =
    "shadow shadowself selfshadow shadowworldonly minlight minlight_color mincolor dirt phong "
    "phong_angle alpha lightignore switchableshadow switchshadstyle";
/* Those of worldspawn and brush entities that arrive only as fields of the .texinfo.json. */
static const char saved_keys[] =
    "phong_angle_concave phong_group minlight_exclude minlight_exclude2 minlight_exclude3 "
    "light_twosided light_alpha lightignore bounce shadow";

static const char *const delays[] = {"linear",   "inverse",  "inverse2",
                                     "infinite", "localmin", "inverse2a"};

/* How the other lighting keys of ericw-tools begin. */
static const char *const unsupported[] = {
    "_phong",       "_surf",        "_project",   "_bounce",  "_dirt",         "_sun",
    "_minlight",    "_maxlight",    "_autominl",  "_alpha",   "_lightign",     "_switchablesh",
    "_lightmap_s",  "_lightcolors", "_lightgr",   "_lmscale", "_world_unit",   "_spotlightauto",
    "_object_chan", "_shadow",      "_nostaticl", "_light_",  "_compilerstyle"};

bool surf_key_is(const char *key, const char *names) {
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
        if (surf_key_is(entity->pairs[i].key, names))
            return *entity->pairs[i].value ? entity->pairs[i].value : NULL;
    return NULL;
}

size_t surf_key_numbers(const surf_entity *entity, const char *names, float *out, size_t count) {
    count = surf_entity_numbers(surf_key_text(entity, names), out, count);
    for (size_t i = 0; i < count; i++) out[i] = SURF_CLAMP(out[i], -LARGEST, LARGEST);
    return count;
}

bool surf_key_vector(const surf_entity *entity, const char *names, surf_vec3 *out) {
    float parts[3] = {0, 0, 0};
    if (surf_key_numbers(entity, names, parts, 3) == 0) return false;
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

bool surf_entity_switches_shadow(const surf_entity *entity) {
    return !surf_entity_is_light(entity) && surf_key_number(entity, "switchableshadow", 0) > 0;
}

static int32_t named_delay(const char *text) {
    for (size_t i = 0; text && i < SURF_COUNT(delays); i++)
        if (surf_same_word(text, delays[i])) return (int32_t)i;
    return -1;
}

int32_t surf_light_delay(const surf_entity *light) {
    if (surf_key_number(light, "sun", 0) > 0 || surf_key_number(light, "sunlight2", 0) > 0 ||
        surf_key_number(light, "sunlight3", 0) > 0)
        return 0;
    int32_t delay = named_delay(surf_key_text(light, "delay"));
    if (delay < 0) delay = (int32_t)surf_key_number(light, "delay", 0);
    return delay >= 0 && delay < (int32_t)SURF_COUNT(delays) ? delay : -1;
}

static bool holds_number(const char *value) {
    float number;
    return surf_entity_numbers(value, &number, 1) == 1;
}

surf_status surf_relight_check_override(const surf_entity_pair *pair, surf_error *err) {
    if (!surf_key_is(pair->key, world_keys))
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

typedef enum key_fault { SOUND, UNSUPPORTED, UNREADABLE, UNSAVED, ODD_DELAY } key_fault;

typedef struct key_tally {
    bool has_fields; /* the level has its .texinfo.json */
    struct {
        const char *word; /* the key, or an odd delay's value */
        key_fault fault;
        size_t count;
    } items[MAX_WARNED_KEYS];
    size_t count, others;
} key_tally;

static void tally_key(key_tally *tally, const char *word, key_fault fault) {
    size_t i = 0;
    while (i < tally->count &&
           !(surf_same_word(tally->items[i].word, word) && tally->items[i].fault == fault))
        i++;
    if (i == MAX_WARNED_KEYS) {
        tally->others++;
        return;
    }
    tally->count = SURF_MAX(tally->count, i + 1);
    tally->items[i].word = word;
    tally->items[i].fault = fault;
    tally->items[i].count++;
}

static key_fault fault_on_light(const surf_entity_pair *pair) {
    if (surf_key_is(pair->key, "surface") ||
        (surf_key_is(pair->key, "delay") && named_delay(pair->value) >= 0))
        return SOUND;
    if (surf_key_is(pair->key, light_keys)) return holds_number(pair->value) ? SOUND : UNREADABLE;
    /* A key with an underscore can only be meant for the compiler, or for the editor. */
    return *pair->key == '_' && !surf_starts_with(pair->key, "_tb_") ? UNSUPPORTED : SOUND;
}

/* Keys that are read here too, but that mean something else at this value. */
static bool is_saved_at_this_value(const surf_entity_pair *pair, bool on_world) {
    float value = 0;
    surf_entity_numbers(pair->value, &value, 1);
    return (value < 0 && surf_key_is(pair->key, on_world ? "minlight dirt bounce" : "minlight")) ||
           (value > 0 && on_world && surf_key_is(pair->key, "phong"));
}

static key_fault fault_on_brushes(const surf_entity_pair *pair, bool on_world, bool has_fields) {
    key_fault if_saved = has_fields ? SOUND : UNSAVED;
    if (surf_key_is(pair->key, on_world ? world_keys : brush_keys)) {
        if (!holds_number(pair->value)) return UNREADABLE;
        return is_saved_at_this_value(pair, on_world) ? if_saved : SOUND;
    }
    if (*pair->key == '_' && surf_key_is(pair->key, saved_keys)) return if_saved;
    for (size_t i = 0; i < SURF_COUNT(unsupported); i++)
        if (surf_starts_with(pair->key, unsupported[i])) return UNSUPPORTED;
    return SOUND;
}

static void tally_entity(key_tally *tally, const surf_entity *entity, bool is_world) {
    const char *model = surf_entity_value(entity, "model");
    bool is_light = !is_world && surf_entity_is_light(entity);
    if (!is_world && !is_light && !(model && *model == '*')) return;
    if (is_light && surf_light_delay(entity) < 0)
        tally_key(tally, surf_key_text(entity, "delay"), ODD_DELAY);
    for (const surf_entity_pair *pair = entity->pairs; pair != entity->pairs + entity->pair_count;
         pair++) {
        if (!*pair->value) continue;
        key_fault fault =
            is_light ? fault_on_light(pair) : fault_on_brushes(pair, is_world, tally->has_fields);
        if (fault != SOUND) tally_key(tally, pair->key, fault);
    }
}

static void warn_of_key(surf_context *ctx, const char *word, key_fault fault, size_t count) {
    static const char *const outcomes[] = {
        [UNSUPPORTED] = "is not supported, and is ignored",
        [UNREADABLE] = "holds no number, so its default is used",
        [UNSAVED] = "needs the .texinfo.json that qbsp writes beside the map, and is ignored "
                    "without it"};
    char shown[40];
    size_t length = 0;
    for (; word[length] && length < sizeof shown - 1; length++)
        shown[length] = word[length] >= ' ' && word[length] <= '~' ? word[length] : '?';
    shown[length] = 0;
    const char *entities = count == 1 ? "entity" : "entities";
    if (fault == ODD_DELAY)
        surf_warn(ctx, "the key `delay` on %zu %s is %s, so that light is off; make it 0 to 5",
                  count, entities, shown);
    else
        surf_warn(ctx, "the key `%s` on %zu %s %s", shown, count, entities, outcomes[fault]);
}

void surf_warn_of_keys(surf_context *ctx, const surf_level *level) {
    key_tally tally = {.has_fields = level->face_keys};
    for (size_t i = 0; i < level->entities.count; i++)
        tally_entity(&tally, &level->entities.items[i], i == 0);
    for (size_t i = 0; i < tally.count; i++)
        warn_of_key(ctx, tally.items[i].word, tally.items[i].fault, tally.items[i].count);
    if (tally.others) surf_warn(ctx, "%zu more lighting keys are ignored", tally.others);
    for (uint32_t i = 0; surf_unfollowed_field(i); i++)
        if (level->unfollowed_fields >> i & 1)
            surf_warn(ctx, "the key `_%s` in the .texinfo.json is not supported, and is ignored",
                      surf_unfollowed_field(i));
}
