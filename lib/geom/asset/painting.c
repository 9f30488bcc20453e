/* Planning an asset's sheets, and opening them. */
#include "geom/asset/reunwrap.h"
#include "geom/asset/sheet.h"
#include "geom/uv/texel_map.h"
#include "geom/view/preview.h"
#include "image/sampler.h"

#define PROBE_SIDE 256
/* Below this share, texels are shared only by rounding along the edges of islands. */
#define HARMLESS_OVERLAP 0.01

static surf_status need_model(surf_painting *p, surf_error *err) {
    if (p->model) return SURF_OK;
    SURF_TRY(surf_model_from_asset(p->asset, &p->model, err));
    for (size_t i = 0; i < p->model->material_count * SURF_TEXTURE_ROLES; i++)
        p->model->materials[i / SURF_TEXTURE_ROLES].textures[i % SURF_TEXTURE_ROLES] =
            (surf_texture){0};
    return surf_keep_model(p->run, p->model, err);
}

static void lay_part(const surf_painting *p, const surf_model_part *part, uint32_t material,
                     surf_sheet *sheet) {
    const surf_primitive *primitive = &p->asset->primitives.items[part->primitive];
    surf_texture placement = surf_material_placement(&p->asset->materials.items[material]);
    const surf_vec2 *uvs = primitive->uvs[placement.uv_set];
    for (size_t i = 0; i < 3 * primitive->triangle_count && uvs; i++) {
        surf_vec2 uv = uvs[surf_part_vertex(p->asset, part, i)];
        size_t t = part->first_triangle + i / 3;
        sheet->model.uvs[0][3 * t + i % 3] =
            placement.transformed ? surf_transform_uv(placement.transform, uv) : uv;
        sheet->model.material_of[t] = material;
        sheet->model.lacks_uvs[t] &= (uint8_t)~1U;
        sheet->chosen[t] = 1;
    }
}

/* Instances of a mesh share its texels, so the first stands for them all. */
surf_status surf_sheet_lay(surf_painting *p, surf_sheet *sheet, surf_error *err) {
    SURF_TRY(need_model(p, err));
    size_t count = p->model->triangle_count;
    surf_model *view = &sheet->model;
    *view = *p->model;
    view->arena = (surf_arena){0};
    view->uvs[0] = SURF_NEW(&sheet->arena, surf_vec2, 3 * count);
    view->material_of = surf_arena_copy(&sheet->arena, view->material_of, count * sizeof(uint32_t));
    view->lacks_uvs = surf_arena_copy(&sheet->arena, view->lacks_uvs, count);
    sheet->chosen = SURF_NEW(&sheet->arena, uint8_t, count);
    bool *laid = SURF_NEW(&sheet->arena, bool, p->asset->primitives.count);
    if (sheet->arena.failed) return surf_out_of_memory(err);
    for (size_t t = 0; t < count; t++) view->lacks_uvs[t] |= 1;
    for (const surf_model_part *part = view->parts; part < view->parts + view->part_count; part++)
        for (size_t i = 0; i < sheet->material_count && !laid[part->primitive]; i++) {
            laid[part->primitive] =
                surf_can_show(&p->asset->primitives.items[part->primitive], sheet->materials[i]);
            if (laid[part->primitive]) lay_part(p, part, sheet->materials[i], sheet);
        }
    return SURF_OK;
}

/* The shares of a sheet's texels that several materials show, and that several places do. */
typedef struct sharing {
    double by_materials, by_places;
} sharing;

static surf_status probe_sharing(surf_painting *p, surf_sheet sheet, sharing *out,
                                 surf_error *err) {
    surf_texel_map *map = NULL;
    surf_status status = surf_sheet_lay(p, &sheet, err);
    surf_texel_params params = {PROBE_SIDE, PROBE_SIDE, .chosen = sheet.chosen,
                                .centers_only = true};
    if (status == SURF_OK)
        status = surf_texel_map_create(p->run->ctx, &sheet.model, &params, &map, err);
    surf_arena_free(&sheet.arena);
    SURF_TRY(status);
    double inside = (double)SURF_MAX(map->inside_texels, (uint64_t)1);
    out->by_places = (double)(map->shared_texels + map->overlapping_texels) / inside;
    /* A texel that overlaps within one material may hide another material's. */
    out->by_materials = out->by_places;
    if (!map->overlapping_texels) out->by_materials = (double)map->shared_texels / inside;
    surf_texel_map_destroy(map);
    return SURF_OK;
}

static bool same_pictures(const surf_material *a, const surf_material *b) {
    surf_texture first = surf_material_placement(a), second = surf_material_placement(b);
    bool same = surf_same_placement(&first, &second) && a->unlit == b->unlit &&
                (a->alpha_mode == SURF_ALPHA_OPAQUE) == (b->alpha_mode == SURF_ALPHA_OPAQUE);
    for (int role = SURF_TEXTURE_BASE_COLOR; role <= SURF_TEXTURE_OCCLUSION; role++) {
        const surf_texture *s = &a->textures[role], *t = &b->textures[role];
        same &= s->picture == t->picture && (s->picture || s->image == t->image) &&
                s->channel == t->channel && surf_same_placement(s, t);
    }
    return same;
}

static bool same_factors(const surf_material *a, const surf_material *b) {
    return a->base_color.r == b->base_color.r && a->base_color.g == b->base_color.g &&
           a->base_color.b == b->base_color.b && a->roughness == b->roughness &&
           a->metallic == b->metallic && a->normal_scale == b->normal_scale && a->green == b->green;
}

static bool are_alternatives(const surf_asset *asset, const surf_sheet *sheet, uint32_t material) {
    for (size_t i = 0; i < asset->primitives.count; i++) {
        const surf_primitive *primitive = &asset->primitives.items[i];
        for (size_t k = 0; primitive->variant_count && k < sheet->material_count; k++)
            if (surf_can_show(primitive, material) && surf_can_show(primitive, sheet->materials[k]))
                return true;
    }
    return false;
}

/* Materials with other factors can share a picture only where each has texels of its own. */
static surf_status try_to_add(surf_painting *p, surf_sheet *sheet, uint32_t number, bool *added,
                              surf_error *err) {
    const surf_material *material = &p->asset->materials.items[number];
    *added = sheet->material_count < SURF_MAX_SHEET_MATERIALS &&
             same_pictures(surf_sheet_material(p, sheet, 0), material) &&
             !are_alternatives(p->asset, sheet, number);
    if (!*added) return SURF_OK;
    bool alike = true;
    for (size_t i = 0; i < sheet->material_count; i++)
        alike &= same_factors(surf_sheet_material(p, sheet, i), material);
    sheet->materials[sheet->material_count++] = number;
    sharing shared = {0};
    if (!alike) SURF_TRY(probe_sharing(p, *sheet, &shared, err));
    *added = shared.by_materials <= HARMLESS_OVERLAP;
    sheet->material_count -= !*added;
    return SURF_OK;
}

static surf_status add_sheet(surf_painting *p, const surf_texture_set *set, uint32_t material,
                             bool painted, surf_error *err) {
    bool leads = !p->sheet_count || p->sheets[p->sheet_count - 1].set != set;
    surf_sheet *sheet = &p->sheets[p->sheet_count++];
    *sheet =
        (surf_sheet){set, leads, painted, SURF_NEW(&p->run->arena, uint32_t, set->material_count),
                     .material_count = 1};
    if (!sheet->materials) return surf_out_of_memory(err);
    sheet->materials[0] = material;
    return SURF_OK;
}

static surf_status check_uvs(const surf_painting *p, uint32_t number, surf_error *err) {
    const surf_material *material = &p->asset->materials.items[number];
    uint32_t uv_set = surf_material_placement(material).uv_set;
    for (size_t i = 0; i < p->asset->primitives.count; i++) {
        const surf_primitive *primitive = &p->asset->primitives.items[i];
        if (surf_can_show(primitive, number) && !primitive->uvs[uv_set])
            return surf_fail(err, SURF_E_ARGUMENT,
                             "the material \"%s\" has triangles without UVs; set `unwrap` to "
                             "`auto`, or export the model with its UVs",
                             material->name);
    }
    return SURF_OK;
}

static surf_status plan_set(surf_painting *p, const surf_texture_set *set, const bool *shown,
                            surf_error *err) {
    size_t first = p->sheet_count;
    for (size_t i = 0; i < set->material_count; i++) {
        uint32_t material = set->materials[i];
        if (!p->params.painted[material] || !shown[material]) continue;
        SURF_TRY(check_uvs(p, material, err));
        bool added = false;
        for (size_t k = first; k < p->sheet_count && !added; k++)
            SURF_TRY(try_to_add(p, &p->sheets[k], material, &added, err));
        if (!added) SURF_TRY(add_sheet(p, set, material, true, err));
    }
    for (size_t k = first; k < p->sheet_count && p->params.unwrap == SURF_UNWRAP_NEVER; k++) {
        sharing shared;
        SURF_TRY(probe_sharing(p, p->sheets[k], &shared, err));
        if (shared.by_places > HARMLESS_OVERLAP)
            surf_warn(p->run->ctx,
                      "%s: %.0f%% of the texels of \"%s\" lie on several places, which share their "
                      "result; set `unwrap` to `always`",
                      p->run->sink.input_name, 100 * shared.by_places, set->name);
    }
    return first < p->sheet_count ? SURF_OK : add_sheet(p, set, set->materials[0], false, err);
}

static void mark_shown(const surf_asset *asset, bool *shown) {
    for (size_t i = 0; i < asset->instances.count; i++) {
        const surf_instance *instance = &asset->instances.items[i];
        for (uint32_t k = 0; k < instance->primitive_count; k++) {
            const surf_primitive *primitive =
                &asset->primitives.items[instance->first_primitive + k];
            for (size_t v = 0; v <= primitive->variant_count; v++)
                shown[surf_primitive_choice(primitive, v)] = true;
        }
    }
}

surf_status surf_painting_begin(surf_run *run, surf_asset *asset, const surf_set_list *sets,
                                surf_painting_params params, surf_painting *out, surf_error *err) {
    *out = (surf_painting){run, asset, params, *sets,
                           .sheets = SURF_NEW(&run->arena, surf_sheet, asset->materials.count)};
    bool *shown = SURF_NEW(&run->arena, bool, asset->materials.count);
    if (run->arena.failed) return surf_out_of_memory(err);
    mark_shown(asset, shown);
    surf_reunwrap_params layout = {params.painted, .width = params.size, .height = params.size,
                                   .for_painting = true, .tangents = true};
    SURF_TRY(surf_reunwrap_sets(run, asset, sets, params.unwrap, &layout, err));
    for (size_t i = 0; i < sets->count; i++) SURF_TRY(plan_set(out, &sets->items[i], shown, err));
    return SURF_OK;
}

static void take_largest(const surf_material *material, int last_role, surf_sheet *sheet) {
    for (int role = 0; role <= last_role; role++) {
        if (!surf_lies_on_sheet(material, (surf_texture_role)role)) continue;
        sheet->width = SURF_MAX(sheet->width, material->textures[role].image->width);
        sheet->height = SURF_MAX(sheet->height, material->textures[role].image->height);
    }
}

surf_status surf_sheet_open(surf_painting *p, surf_sheet *sheet, surf_error *err) {
    SURF_TRY(surf_sheet_lay(p, sheet, err));
    for (size_t i = 0; i < sheet->material_count; i++)
        SURF_TRY(surf_asset_load_material(p->asset, surf_sheet_material(p, sheet, i),
                                          (2U << SURF_TEXTURE_OCCLUSION) - 1, err));
    sheet->width = sheet->height = 0;
    take_largest(surf_sheet_material(p, sheet, 0), SURF_TEXTURE_OCCLUSION, sheet);
    if (!sheet->width)
        sheet->width = sheet->height = p->params.size ? p->params.size : SURF_DEFAULT_SET_SIDE;
    return surf_sheet_fold(p, sheet, err);
}

surf_status surf_sheet_close(surf_painting *p, surf_sheet *sheet, surf_status status,
                             surf_error *err) {
    for (size_t i = 0; i < SURF_PBR_MAPS; i++)
        surf_image_destroy((surf_image *)sheet->maps.maps[i]);
    sheet->maps = (surf_pbr_set){0};
    sheet->owners = NULL;
    surf_arena_free(&sheet->arena);
    return status == SURF_OK ? surf_asset_stow(p->run->ctx, p->asset, err) : status;
}

surf_status surf_emit_asset_preview(surf_run *run, surf_asset *asset, const surf_view *view,
                                    surf_error *err) {
    if (!surf_wants(run, "preview")) return SURF_OK;
    surf_model *model;
    surf_image *picture;
    SURF_TRY(surf_asset_show(run, asset, SURF_ALL_ROLES, &model, err));
    surf_preview_scene scene = {.model = model, .windows = true, .translucent = true};
    SURF_TRY(surf_preview_model(run->ctx, &scene, view, &picture, err));
    SURF_TRY(surf_keep_image(run, picture, err));
    SURF_TRY(surf_emit(run, "preview", SURF_ONLY, picture, err));
    return surf_asset_stow(run->ctx, asset, err);
}
