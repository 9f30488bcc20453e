/* Baking a whole asset: new UVs if they are asked for, then each texture set's maps, which go into
 * its materials. */
#include "geom/asset/reunwrap.h"
#include "geom/view/camera.h"
#include "image/normal_map.h"
#include "ops/mesh/bake.h"

#define WORN_MAPS (SURF_MAP_BIT(AO) | SURF_MAP_BIT(NORMAL) | SURF_LOOK_MAPS)

typedef struct asset_bake {
    surf_run *run;
    surf_asset *asset;
    surf_bake_params params;
    surf_bake_models models;
    unsigned maps;
    bool *chosen;     /* for each material: it is shown, and the key `material` takes it */
    uint32_t *set_of; /* for each of those, its place in `places` */
    surf_place *places;
    size_t set_count;
    bool
        *stale_tangents; /* for each material: they are those of another UV set than its normals' */
    bool holds_pictures; /* the low model reads some while it is baked */
} asset_bake;

static surf_status choose_materials(asset_bake *b, surf_error *err) {
    const surf_asset *asset = b->asset;
    size_t count = asset->materials.count;
    bool *named = SURF_NEW(&b->run->arena, bool, count);
    b->chosen = SURF_NEW(&b->run->arena, bool, count);
    b->stale_tangents = SURF_NEW(&b->run->arena, bool, count);
    b->set_of = SURF_NEW(&b->run->arena, uint32_t, count);
    b->places = SURF_NEW(&b->run->arena, surf_place, count);
    if (b->run->arena.failed) return surf_out_of_memory(err);
    SURF_TRY(surf_bake_mark_materials(asset->materials.items, count, &b->params, named, err));
    for (size_t i = 0; i < asset->instances.count; i++) {
        const surf_instance *instance = &asset->instances.items[i];
        for (uint32_t k = 0; k < instance->primitive_count; k++) {
            const surf_primitive *primitive =
                &asset->primitives.items[instance->first_primitive + k];
            b->chosen[primitive->material] |=
                named[primitive->material] && primitive->triangle_count;
        }
    }
    return SURF_OK;
}

/* `always` lays everything out in one square, which makes it one set. */
static void list_sets(asset_bake *b, const surf_set_list *sets) {
    for (const surf_texture_set *set = sets->items; set < sets->items + sets->count; set++) {
        bool listed = b->set_count && b->params.unwrap == SURF_UNWRAP_ALWAYS;
        for (const uint32_t *m = set->materials; m < set->materials + set->material_count; m++) {
            if (!b->chosen[*m]) continue;
            if (!listed) b->places[b->set_count++].name = set->name;
            listed = true;
            b->set_of[*m] = (uint32_t)b->set_count - 1;
        }
    }
}

static surf_status unwrap(asset_bake *b, const surf_set_list *sets, surf_error *err) {
    const surf_bake_params *p = &b->params;
    surf_reunwrap_params layout = {b->chosen,
                                   p->uv_set,
                                   p->size[0],
                                   p->size[1],
                                   SURF_MAX(p->chart_gap, 1U),
                                   .tangents = (b->maps & SURF_MAP_BIT(NORMAL)) != 0};
    if (p->unwrap != SURF_UNWRAP_ALWAYS)
        return surf_reunwrap_sets(b->run, b->asset, sets, p->unwrap, &layout, err);
    surf_unwrap_facts facts;
    layout.materials = NULL;
    SURF_TRY(surf_reunwrap(b->run->ctx, b->asset, &layout, &facts, err));
    for (size_t i = 0; i < sets->count; i++)
        surf_fact_text(b->run, "unwrapped[]", sets->items[i].name);
    surf_fact_int(b->run, "charts", (int64_t)facts.charts);
    surf_fact_real(b->run, "coverage", facts.coverage);
    surf_fact_real(b->run, "stretch", facts.stretch);
    return SURF_OK;
}

static bool takes_maps(const asset_bake *b, const surf_primitive *primitive, size_t set) {
    return b->chosen[primitive->material] && b->set_of[primitive->material] == set;
}

static surf_status check_uvs(const asset_bake *b, surf_error *err) {
    for (size_t i = 0; i < b->asset->primitives.count; i++) {
        const surf_primitive *primitive = &b->asset->primitives.items[i];
        if (b->chosen[primitive->material] && !primitive->uvs[b->params.uv_set])
            return surf_fail(
                err, SURF_E_ARGUMENT,
                "the material \"%.100s\" has triangles without UV set %u; set `unwrap` "
                "to `auto` or `always`",
                b->asset->materials.items[primitive->material].name, b->params.uv_set);
    }
    return SURF_OK;
}

/* ---- Into the materials ---------------------------------------------------------------------- */

static void use_albedo(const asset_bake *b, surf_material *material, surf_texture made) {
    const surf_model *source = b->models.high;
    material->textures[SURF_TEXTURE_BASE_COLOR] = made;
    material->base_color = (surf_color){1, 1, 1, 1};
    if (material->alpha_mode == SURF_ALPHA_MASK) material->alpha_cutoff = 0.5F;
    if (!source || material->alpha_mode != SURF_ALPHA_OPAQUE || surf_image_is_opaque(made.image))
        return;
    for (size_t i = 0; i < source->material_count; i++)
        material->alpha_mode = SURF_MAX(material->alpha_mode, source->materials[i].alpha_mode);
    material->alpha_cutoff = 0.5F;
}

static void use_map(const asset_bake *b, uint32_t number, surf_bake_map map, surf_texture made) {
    surf_material *material = &b->asset->materials.items[number];
    surf_texture *textures = material->textures;
    material->changed = true;
    if (map == SURF_MAP_AO) {
        textures[SURF_TEXTURE_OCCLUSION] = made;
        material->occlusion_strength = 1;
    } else if (map == SURF_MAP_NORMAL) {
        b->stale_tangents[number] |= textures[SURF_TEXTURE_NORMAL].uv_set != made.uv_set;
        textures[SURF_TEXTURE_NORMAL] = made;
        material->normal_scale = 1;
        material->green = SURF_GREEN_OPENGL;
    } else if (map == SURF_MAP_METALLIC_ROUGHNESS) {
        textures[SURF_TEXTURE_ROUGHNESS] = textures[SURF_TEXTURE_METALLIC] = made;
        textures[SURF_TEXTURE_ROUGHNESS].channel = 1;
        textures[SURF_TEXTURE_METALLIC].channel = 2;
        material->roughness = material->metallic = 1;
    } else if (map == SURF_MAP_EMISSIVE) {
        float strength = surf_bake_emissive_strength(&b->models);
        textures[SURF_TEXTURE_EMISSIVE] = made;
        material->emissive = (surf_vec3){strength, strength, strength};
    } else {
        use_albedo(b, material, made);
    }
}

/* A material's variants lie on the same shape, so they get its occlusion and normals. */
static void share_out(const asset_bake *b, size_t set, surf_bake_map map, surf_texture made) {
    for (uint32_t m = 0; m < b->asset->materials.count; m++)
        if (b->chosen[m] && b->set_of[m] == set) use_map(b, m, map, made);
    for (size_t i = 0; i < b->asset->primitives.count; i++) {
        surf_primitive *primitive = &b->asset->primitives.items[i];
        if (!takes_maps(b, primitive, set)) continue;
        for (size_t k = 0; !(SURF_LOOK_MAPS >> map & 1) && k < primitive->variant_count; k++)
            if (!b->chosen[primitive->variant_materials[k]])
                use_map(b, primitive->variant_materials[k], map, made);
        if (map != SURF_MAP_ALBEDO || !primitive->colors) continue;
        primitive->colors = NULL; /* they would tint the map a second time */
        primitive->changed |= SURF_HAS_COLORS;
    }
}

static surf_status take_maps(void *user, size_t set, surf_bake_result *result, surf_error *err) {
    const asset_bake *b = user;
    for (surf_bake_map map = 0; map < SURF_BAKE_MAPS; map++) {
        surf_image *image = result->maps[map];
        if (!image || !(WORN_MAPS >> map & 1)) continue;
        result->maps[map] = NULL;
        if (map == SURF_MAP_NORMAL && b->params.green == SURF_GREEN_DIRECTX)
            surf_normal_flip_green(image);
        surf_texture made = {.uv_set = b->params.uv_set};
        SURF_TRY(surf_asset_paint(b->asset, image, &made, err));
        share_out(b, set, map, made);
    }
    return b->holds_pictures ? SURF_OK : surf_asset_stow(b->run->ctx, b->asset, err);
}

/* ---- The whole ------------------------------------------------------------------------------- */

/* Instances of a mesh share its texels, so the first stands for them all. */
static uint32_t *sets_of_triangles(const asset_bake *b, const surf_model *model) {
    uint32_t *set_of = SURF_NEW(&b->run->arena, uint32_t, model->triangle_count);
    bool *seen = SURF_NEW(&b->run->arena, bool, b->asset->primitives.count);
    if (b->run->arena.failed) return NULL;
    for (const surf_model_part *part = model->parts; part < model->parts + model->part_count;
         part++) {
        const surf_primitive *primitive = &b->asset->primitives.items[part->primitive];
        bool baked = b->chosen[primitive->material] && !seen[part->primitive];
        seen[part->primitive] = true;
        for (size_t t = 0; t < primitive->triangle_count; t++)
            set_of[part->first_triangle + t] = baked ? b->set_of[primitive->material] : UINT32_MAX;
    }
    return set_of;
}

static surf_status bake_sets(asset_bake *b, surf_error *err) {
    SURF_TRY(check_uvs(b, err));
    surf_model *low;
    SURF_TRY(surf_asset_show(b->run, b->asset, surf_bake_roles(b->maps), &low, err));
    b->models.low = low;
    for (size_t i = 0; i < low->material_count * SURF_TEXTURE_ROLES; i++)
        b->holds_pictures |=
            low->materials[i / SURF_TEXTURE_ROLES].textures[i % SURF_TEXTURE_ROLES].image != NULL;
    surf_bake_sets sets = {b->places, b->set_count, sets_of_triangles(b, low), take_maps, b};
    if (!sets.set_of) return surf_out_of_memory(err);
    if (b->maps & SURF_MAP_BIT(NORMAL) && !b->models.high)
        surf_warn(b->run->ctx,
                  "%s: without `high`, the normal map that it gets is flat; give "
                  "`high`, or leave out the output `normal`",
                  b->run->sink.input_name);
    SURF_TRY(surf_bake_run(b->run, &b->models, &b->params, &sets, err));
    return surf_remake_tangents(b->asset, b->stale_tangents, b->params.uv_set, err);
}

static surf_status bake_asset(asset_bake *b, surf_error *err) {
    surf_run *run = b->run;
    surf_view view;
    surf_set_list sets;
    SURF_TRY(surf_view_adopt(b->params.view, &view, err));
    SURF_TRY(surf_asset_check(b->asset, err));
    surf_material *plain;
    if (!b->asset->materials.count) SURF_TRY(surf_asset_add_material(b->asset, &plain, err));
    SURF_TRY(surf_asset_sets(b->asset, &run->arena, &sets, err));
    SURF_TRY(choose_materials(b, err));
    list_sets(b, &sets);
    if (!b->set_count)
        return surf_fail(err, SURF_E_ARGUMENT, "no triangle that is shown has a chosen `material`");
    for (int i = 0; i < SURF_BAKE_MAPS; i++)
        SURF_TRY(surf_expect(run, surf_bake_map_name(i), b->places, b->set_count, err));
    if (run->sink.only_lists) return SURF_OK;
    SURF_TRY(unwrap(b, &sets, err));
    SURF_TRY(surf_asset_stow(run->ctx, b->asset, err));
    if (b->maps) SURF_TRY(bake_sets(b, err));
    SURF_TRY(surf_asset_stow(run->ctx, b->asset, err));
    return surf_emit_asset_preview(run, b->asset, &view, err);
}

surf_status surf_bake_asset(surf_context *ctx, surf_asset *asset, const surf_bake_models *models,
                            const surf_bake_params *params, const surf_sink *sink,
                            surf_error *err) {
    surf_run run;
    SURF_TRY(surf_run_begin(&run, ctx, sink, err));
    asset_bake b = {&run, asset, .maps = surf_bake_wanted(&run)};
    if (models) b.models = *models;
    SURF_TRY(surf_params_adopt(surf_bake_options, params, &b.params, sizeof b.params, err));
    if (!asset || b.params.object_count || b.params.udim)
        return surf_fail(
            err, SURF_E_ARGUMENT,
            "baking into materials needs an asset, and takes no objects or UDIM tiles");
    return surf_run_end(&run, bake_asset(&b, err));
}
