/* Styles for switched lights. The game finds a light's style in its entity, so a map that has never
 * been lit needs the key added. */
#include "ops/lightbake/traced/map.h"
#include "ops/lightbake/traced/map_keys.h"

#include <string.h>

#define FIRST_SWITCHED 32
#define LAST_SWITCHED 62

typedef const char *style_names[LAST_SWITCHED + 1];

static const char *switch_name(const surf_entity *entity) {
    return surf_entity_is_light(entity) ? surf_entity_value(entity, "targetname") : NULL;
}

/* 0 if all are taken. */
static uint32_t claim_style(style_names names, const char *name) {
    uint32_t unused = 0;
    for (uint32_t style = LAST_SWITCHED; style >= FIRST_SWITCHED; style--) {
        if (!names[style])
            unused = style;
        else if (strcmp(names[style], name) == 0)
            return style;
    }
    if (unused) names[unused] = name;
    return unused;
}

static bool set_style(surf_arena *arena, surf_entity *entity, uint32_t style) {
    surf_entity_pair *pairs = SURF_NEW(arena, surf_entity_pair, entity->pair_count + 1);
    const char *value = surf_arena_printf(arena, "%u", style);
    if (!pairs || !value) return false;
    memcpy(pairs, entity->pairs, entity->pair_count * sizeof *pairs);
    pairs[entity->pair_count++] = (surf_entity_pair){"style", value};
    entity->pairs = pairs;
    return true;
}

surf_status surf_map_assign_styles(surf_level *level, bool *changed, surf_error *err) {
    size_t count = level->entities.count;
    surf_entity *items =
        surf_arena_copy(&level->arena, level->entities.items, count * sizeof *items);
    if (!items) return surf_out_of_memory(err);
    style_names names = {0};
    for (size_t i = 1; i < count; i++) {
        if (!surf_entity_is_light(&items[i])) continue;
        int32_t style = surf_floor_to_int(surf_key_number(&items[i], "style", 0));
        const char *name = switch_name(&items[i]);
        if (style >= FIRST_SWITCHED && style <= LAST_SWITCHED) names[style] = name ? name : "";
    }
    for (size_t i = 1; i < count; i++) {
        const char *name = switch_name(&items[i]);
        if (!name || surf_key_number(&items[i], "style", 0) != 0) continue;
        uint32_t style = claim_style(names, name);
        if (!style)
            return surf_fail(err, SURF_E_LIMIT,
                             "entity %zu is one switched light too many: the limit is %d names; "
                             "give some lights the same `targetname`",
                             i, LAST_SWITCHED - FIRST_SWITCHED + 1);
        if (!set_style(&level->arena, &items[i], style)) return surf_out_of_memory(err);
        *changed = true;
    }
    level->entities.items = items;
    return SURF_OK;
}
