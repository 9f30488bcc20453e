/* Styles for switched lights and shadows. The game finds them in the entities, so they are written
 * there. */
#include "ops/lightbake/traced/map.h"
#include "ops/lightbake/traced/map_keys.h"

#include <string.h>

#define FIRST_SWITCHED 32
#define LAST_OF_QUAKE 63

typedef struct numbering {
    surf_arena *arena;
    const char *names[SURF_MAP_STYLE_COUNT]; /* by style; NULL for a nameless shadow's */
    uint32_t next;
    bool changed;
} numbering;

/* 0 if all are taken. */
static uint32_t claim_style(numbering *styles, const char *name) {
    for (uint32_t style = FIRST_SWITCHED; name && style < styles->next; style++)
        if (styles->names[style] && strcmp(styles->names[style], name) == 0) return style;
    if (styles->next == SURF_MAP_STYLE_COUNT) return 0;
    styles->names[styles->next] = name;
    return styles->next++;
}

/* An entity that has the style already is left as it is, and so may the map's lump be. */
static bool set_style(numbering *styles, surf_entity *entity, const char *key, uint32_t style) {
    if (surf_key_number(entity, key, 0) == (float)style && surf_entity_value(entity, key))
        return true;
    surf_entity_pair *pairs = SURF_NEW(styles->arena, surf_entity_pair, entity->pair_count + 1);
    const char *value = surf_arena_printf(styles->arena, "%u", style);
    if (!pairs || !value) return false;
    size_t count = 0;
    for (size_t i = 0; i < entity->pair_count; i++)
        if (!surf_key_is(entity->pairs[i].key, key)) pairs[count++] = entity->pairs[i];
    pairs[count++] = (surf_entity_pair){key, value};
    *entity = (surf_entity){pairs, count};
    styles->changed = true;
    return true;
}

static surf_status number_entity(numbering *styles, surf_entity *entity, size_t index,
                                 surf_error *err) {
    const char *name = surf_entity_value(entity, "targetname");
    bool is_light = surf_entity_is_light(entity);
    if (is_light ? !name : !surf_entity_switches_shadow(entity)) return SURF_OK;
    uint32_t style = claim_style(styles, name);
    if (!style)
        return surf_fail(err, SURF_E_LIMIT,
                         "entity %zu is one switched light or shadow too many: the limit is %d "
                         "names; give some of them the same `targetname`",
                         index, SURF_MAP_STYLE_COUNT - FIRST_SWITCHED);
    return set_style(styles, entity, is_light ? "style" : "switchshadstyle", style)
               ? SURF_OK
               : surf_out_of_memory(err);
}

surf_status surf_map_assign_styles(surf_map *map, bool *changed, surf_error *err) {
    surf_level *level = map->level;
    size_t count = level->entities.count;
    const surf_entity *old = level->entities.items;
    surf_entity *items = surf_arena_copy(&level->arena, old, count * sizeof *items);
    if (!items) return surf_out_of_memory(err);
    numbering styles = {.arena = &level->arena, .next = FIRST_SWITCHED};
    for (size_t i = 1; i < count; i++) SURF_TRY(number_entity(&styles, &items[i], i, err));
    for (surf_level_model *model = level->models; model < level->models + level->model_count;
         model++)
        if (model->entity) model->entity = items + (model->entity - old);
    level->entities.items = items;
    *changed = styles.changed;
    if (styles.next - 1 > LAST_OF_QUAKE)
        surf_warn(map->ctx,
                  "switched lights and shadows take styles up to %u, and many engines stop at %d; "
                  "give some of them the same `targetname`",
                  styles.next - 1, LAST_OF_QUAKE);
    return SURF_OK;
}
