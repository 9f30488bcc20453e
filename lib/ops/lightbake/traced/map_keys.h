/* Entity keys as light compilers read them: a leading underscore is optional. */
#ifndef SURF_OPS_LIGHTBAKE_TRACED_MAP_KEYS_H
#define SURF_OPS_LIGHTBAKE_TRACED_MAP_KEYS_H

#include "base/context.h"
#include "base/vec.h"
#include "geom/level/entities.h"

/* `names` are a key's spellings, without underscores and parted by spaces. The last value given
 * wins. NULL if there is none, or it is empty. */
const char *surf_key_text(const surf_entity *entity, const char *names);
/* Numbers are held to a billion either way. */
float surf_key_number(const surf_entity *entity, const char *names, float otherwise);
/* False if the key has no numbers. Parts that are left out are 0. */
bool surf_key_vector(const surf_entity *entity, const char *names, surf_vec3 *out);
/* In 0..1, from fractions or from 0..255; white by default. */
surf_vec3 surf_key_color(const surf_entity *entity, const char *names);
/* A unit vector from yaw and pitch. False, with *out left alone, if the key is not there. */
bool surf_key_direction(const surf_entity *entity, const char *names, surf_vec3 *out);
surf_vec3 surf_yaw_pitch(double yaw_degrees, double pitch_degrees);

bool surf_entity_is_light(const surf_entity *entity);
/* Warns once, with a count, of each lighting key that is not supported or holds no number. */
void surf_warn_of_keys(surf_context *ctx, const surf_entities *entities);

#endif
