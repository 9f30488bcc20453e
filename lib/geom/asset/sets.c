/* Which materials make a texture set. */
#include "geom/asset/sets.h"

#include "base/table.h"
#include "base/text.h"
#include "geom/asset/topology.h"

static void join_materials(const surf_asset *asset, uint32_t *groups, uint32_t *first_user) {
    surf_sets_init(groups, asset->materials.count);
    for (uint32_t m = 0; m < asset->materials.count; m++) {
        const surf_texture *texture;
        for (size_t i = 0; (texture = surf_material_texture(&asset->materials.items[m], i)); i++) {
            if (!texture->picture || i == SURF_TEXTURE_LIGHTMAP) continue;
            uint32_t *user = &first_user[texture->picture - 1];
            if (*user) surf_sets_join(groups, *user - 1, m);
            *user = m + 1;
        }
    }
    for (size_t i = 0; i < asset->primitives.count; i++) {
        const surf_primitive *primitive = &asset->primitives.items[i];
        for (size_t k = 0; k < primitive->variant_count; k++)
            surf_sets_join(groups, primitive->material, primitive->variant_materials[k]);
    }
}

/* Names become paths, in which letter case and all but letters and digits may be lost. */
static char *path_key(surf_arena *arena, const char *name) {
    char *key = surf_arena_copy(arena, name, strlen(name));
    for (char *at = key; at && *at; at++) {
        *at = surf_lower(*at);
        if ((uint8_t)*at < 128 && *at != '-' && !(*at >= 'a' && *at <= 'z') &&
            !(*at >= '0' && *at <= '9'))
            *at = '_';
    }
    return key;
}

static surf_status name_sets(const surf_asset *asset, surf_arena *arena, surf_set_list *sets,
                             surf_table *taken, surf_error *err) {
    for (size_t i = 0; i < sets->count; i++) {
        uint32_t first = sets->items[i].materials[0];
        const char *name = asset->materials.items[first].name;
        if (!*name) name = "material";
        for (;;) {
            char *key = name ? path_key(arena, name) : NULL;
            void **slot = key ? surf_table_slot(taken, key) : NULL;
            if (!slot) return surf_out_of_memory(err);
            bool is_free = !*slot;
            *slot = key;
            if (is_free) break;
            name = surf_arena_printf(arena, "%s_%u", name, first);
        }
        sets->items[i].name = name;
    }
    return SURF_OK;
}

surf_status surf_asset_sets(const surf_asset *asset, surf_arena *arena, surf_set_list *out,
                            surf_error *err) {
    size_t count = asset->materials.count;
    uint32_t *groups = SURF_NEW(arena, uint32_t, count),
             *members = SURF_NEW(arena, uint32_t, count);
    uint32_t *first_user = SURF_NEW(arena, uint32_t, asset->pictures.count);
    *out = (surf_set_list){SURF_NEW(arena, surf_texture_set, count), 0,
                           SURF_NEW(arena, uint32_t, count)};
    if (arena->failed) return surf_out_of_memory(err);
    join_materials(asset, groups, first_user);
    for (uint32_t m = 0; m < count; m++) {
        uint32_t first = surf_sets_find(groups, m);
        out->set_of[m] = first == m ? (uint32_t)out->count++ : out->set_of[first];
        out->items[out->set_of[m]].material_count++;
    }
    for (size_t i = 0; i < out->count; i++) {
        out->items[i].materials = members;
        members += out->items[i].material_count;
        out->items[i].material_count = 0;
    }
    for (uint32_t m = 0; m < count; m++) {
        surf_texture_set *set = &out->items[out->set_of[m]];
        set->materials[set->material_count++] = m;
    }
    surf_table taken = {0};
    surf_status status = name_sets(asset, arena, out, &taken, err);
    surf_table_free(&taken);
    return status;
}

surf_status surf_expect_sets(surf_run *run, const char *output, const surf_set_list *sets,
                             surf_error *err) {
    surf_place *places = SURF_NEW(&run->arena, surf_place, sets->count);
    if (!places) return surf_out_of_memory(err);
    for (size_t i = 0; i < sets->count; i++) places[i].name = sets->items[i].name;
    return surf_expect(run, output, places, sets->count, err);
}

surf_texture surf_material_placement(const surf_material *material) {
    for (int role = SURF_TEXTURE_BASE_COLOR; role <= SURF_TEXTURE_NORMAL; role++) {
        surf_texture texture = material->textures[role];
        if (!texture.picture && !texture.image) continue;
        texture.image = NULL;
        texture.name = NULL;
        texture.picture = texture.channel = 0;
        return texture;
    }
    return (surf_texture){0};
}

bool surf_same_placement(const surf_texture *a, const surf_texture *b) {
    static const float identity[6] = {1, 0, 0, 1, 0, 0};
    const float *m = a->transformed ? a->transform : identity,
                *n = b->transformed ? b->transform : identity;
    bool same = a->uv_set == b->uv_set;
    for (int i = 0; i < 6; i++) same &= m[i] == n[i];
    return same;
}
