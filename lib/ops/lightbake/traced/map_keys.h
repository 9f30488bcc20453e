/* Entity keys as light compilers read them: a leading underscore is optional. */
#ifndef SURF_OPS_LIGHTBAKE_TRACED_MAP_KEYS_H
#define SURF_OPS_LIGHTBAKE_TRACED_MAP_KEYS_H

#include "base/context.h"
#include "base/vec.h"
#include "geom/level/level.h"

/* `names` are a key's spellings, without underscores and parted by spaces. */
bool surf_key_is(const char *key, const char *names);
/* The last value given wins. NULL if there is none, or it is empty. */
const char *surf_key_text(const surf_entity *entity, const char *names);
/* Reads up to `count`, and returns how many. Numbers are held to a billion either way. */
size_t surf_key_numbers(const surf_entity *entity, const char *names, float *out, size_t count);
float surf_key_number(const surf_entity *entity, const char *names, float otherwise);
/* False if the key has no numbers. Parts that are left out are 0. */
bool surf_key_vector(const surf_entity *entity, const char *names, surf_vec3 *out);
/* In 0..1, from fractions or from 0..255; white by default. */
surf_vec3 surf_key_color(const surf_entity *entity, const char *names);
/* A unit vector from yaw and pitch. False, with *out left alone, if the key is not there. */
bool surf_key_direction(const surf_entity *entity, const char *names, surf_vec3 *out);
surf_vec3 surf_yaw_pitch(double yaw_degrees, double pitch_degrees);

bool surf_entity_is_light(const surf_entity *entity);
bool surf_entity_switches_shadow(const surf_entity *entity);
/* From 0 to 5, or -1 for any other, which turns the light off. A sun's is 0. */
int32_t surf_light_delay(const surf_entity *light);
/* Warns once, with a count, of each lighting key that is not followed. */
void surf_warn_of_keys(surf_context *ctx, const surf_level *level);

#endif
