/* A level's entities: blocks of keys and values. */
#ifndef SURF_GEOM_LEVEL_ENTITIES_H
#define SURF_GEOM_LEVEL_ENTITIES_H

#include "base/bytes.h"
#include "base/memory.h"
#include "base/vec.h"

typedef struct surf_entity {
    const surf_entity_pair *pairs;
    size_t pair_count;
} surf_entity;

/* The first is the world's. It is always there, if only as an empty block. */
typedef struct surf_entities {
    const surf_entity *items;
    size_t count;
} surf_entities;

/* The text ends at its first NUL. The result lives in the arena. */
surf_status surf_entities_parse(surf_bytes text, surf_arena *arena, surf_entities *out,
                                surf_error *err);

/* The last value given for a key; NULL if there is none, or it is empty. */
const char *surf_entity_value(const surf_entity *entity, const char *key);
/* Never NULL. */
const char *surf_entity_class(const surf_entity *entity);
/* Reads up to `count` numbers from a value, which may be NULL, and returns how many there were.
 * The rest of `out` is left alone. */
size_t surf_entity_numbers(const char *value, float *out, size_t count);
surf_vec3 surf_entity_origin(const surf_entity *entity);

#endif
