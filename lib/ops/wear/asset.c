/* Each sheet of an asset is worn once for each group of its materials that wear alike. */
#include "ops/wear/asset.h"

#include "geom/asset/sets.h"
#include "geom/view/camera.h"
#include "image/resize.h"
#include "ops/wear/look.h"
#include "ops/wear/shape.h"

#include <string.h>

#define DEFAULT_AMOUNT 0.5F

enum { ALBEDO, NORMAL, ORM, MASK, RESULTS };
static const uint32_t rendered[RESULTS] = {SURF_PBR_ALBEDO, SURF_PBR_NORMAL, SURF_PBR_ORM,
                                           SURF_WEAR_MASK};

const surf_option surf_wear_asset_options[] = {
    {SURF_TAG(surf_wear_asset_params)},
    {SURF_UNWRAP_OPTION(surf_wear_asset_params, unwrap)},
    {SURF_SET_SIZE_OPTION(surf_wear_asset_params, size)},
    {0},
};

void surf_wear_asset_params_init(surf_wear_asset_params *params, size_t size) {
    surf_wear_asset_params full = {.all.amount = DEFAULT_AMOUNT};
    surf_params_init(surf_wear_asset_options, params, size, &full, sizeof full);
}

typedef struct wearing {
    surf_run run;
    surf_wear_asset_params params;
    surf_wear_model shape;
    surf_view view;
    surf_painting painting;
    wear_plan_entry *entries; /* for each material */
    struct photo_site *site;
} wearing;

/* One of a sheet's materials. */
typedef struct member {
    const wear_plan_entry *entry;
    size_t group; /* the first member that wears alike */
} member;

typedef struct worn_sheet {
    surf_sheet *sheet;
    member *members;
    surf_image *results[RESULTS];
} worn_sheet;

static bool wear_alike(const wear_plan_entry *a, const wear_plan_entry *b) {
    return a->choice.params == b->choice.params && a->choice.amount == b->choice.amount &&
           a->params.material == b->params.material && a->guess.metal == b->guess.metal;
}

static surf_status settle_member(wearing *w, const worn_sheet *s, size_t index, surf_error *err) {
    member *m = &s->members[index];
    uint32_t number = s->sheet->materials[index];
    const surf_material *material = &w->painting.asset->materials.items[number];
    m->entry = &w->entries[number];
    while (!wear_alike(s->members[m->group].entry, m->entry)) m->group++;
    const char *fact = surf_arena_printf(&w->run.arena, "materials{}%s", material->name);
    if (!fact) return surf_out_of_memory(err);
    surf_fact_text(
        &w->run, fact,
        surf_options_find(surf_wear_options, "material", NULL)->choices[m->entry->guess.chief]);
    return SURF_OK;
}

/* Replaces a mask of another size than the sheet's with one that the caller destroys. */
static surf_status fit_mask(surf_context *ctx, const surf_sheet *sheet, const surf_image **mask,
                            surf_image **made, surf_error *err) {
    if (!*mask || ((*mask)->width == sheet->width && (*mask)->height == sheet->height))
        return SURF_OK;
    const surf_image *given = *mask;
    SURF_TRY(surf_image_create(sheet->width, sheet->height, SURF_RGBA8, made, err));
    *mask = *made;
    return surf_image_resize(ctx, given, false, *made, err);
}

static surf_status render_group(wearing *w, const worn_sheet *s, size_t group,
                                surf_image *out[RESULTS], surf_error *err) {
    surf_sheet *sheet = s->sheet;
    uint8_t *chosen = SURF_NEW(&sheet->arena, uint8_t, sheet->model.triangle_count);
    bool *in_group = SURF_NEW(&sheet->arena, bool, sheet->model.material_count);
    if (sheet->arena.failed) return surf_out_of_memory(err);
    for (size_t i = 0; i < sheet->material_count; i++)
        in_group[sheet->materials[i]] = s->members[i].group == group;
    for (size_t t = 0; t < sheet->model.triangle_count; t++)
        chosen[t] = sheet->chosen[t] && in_group[sheet->model.material_of[t]];
    surf_wear_model shape = w->shape;
    shape.model = &sheet->model;
    shape.chosen = chosen;
    shape.uv_set = 0;
    const wear_plan_entry *entry = s->members[group].entry;
    surf_wear_params params = entry->params;
    wear_company company = {w->site, entry->guess.metal};
    surf_image *masks[2] = {0};
    surf_weathering *weathering = NULL;
    surf_status status = fit_mask(w->run.ctx, sheet, &params.common.protect, &masks[0], err);
    if (status == SURF_OK)
        status = fit_mask(w->run.ctx, sheet, &params.common.amount_mask, &masks[1], err);
    if (status == SURF_OK)
        status = surf_weathering_create_in(w->run.ctx, &sheet->maps, &params, &shape, &company,
                                           &weathering, NULL, err);
    if (status == SURF_OK)
        status = surf_weathering_render(weathering, entry->choice.amount, 0, rendered,
                                        surf_wants(&w->run, "mask") ? RESULTS : MASK, out, err);
    surf_weathering_destroy(weathering);
    for (size_t i = 0; i < SURF_COUNT(masks); i++) surf_image_destroy(masks[i]);
    return status;
}

static void take_own_texels(const worn_sheet *s, size_t group, const surf_image *from,
                            surf_image *to) {
    size_t size = surf_format_size(to->format);
    for (size_t i = 0; i < surf_image_area(to); i++)
        if (s->members[s->sheet->owners[i]].group == group)
            memcpy((uint8_t *)to->pixels + i * size, (const uint8_t *)from->pixels + i * size,
                   size);
}

static surf_status wear_groups(wearing *w, worn_sheet *s, surf_error *err) {
    s->members = SURF_NEW(&s->sheet->arena, member, s->sheet->material_count);
    if (!s->members) return surf_out_of_memory(err);
    for (size_t i = 0; i < s->sheet->material_count; i++) SURF_TRY(settle_member(w, s, i, err));
    SURF_TRY(render_group(w, s, 0, s->results, err));
    for (size_t group = 1; group < s->sheet->material_count; group++) {
        if (s->members[group].group != group) continue;
        surf_image *own[RESULTS] = {0};
        SURF_TRY(render_group(w, s, group, own, err));
        for (size_t i = 0; i < RESULTS && own[i]; i++) {
            take_own_texels(s, group, own[i], s->results[i]);
            surf_image_destroy(own[i]);
        }
    }
    surf_pbr_set worn = {0};
    for (size_t i = 0; i < MASK; i++) worn.maps[rendered[i]] = s->results[i];
    return surf_sheet_commit(&w->painting, s->sheet, &worn, err);
}

static surf_status emit_sheet(wearing *w, worn_sheet *s, surf_error *err) {
    SURF_TRY(surf_sheet_emit(&w->painting, s->sheet, err));
    if (!s->sheet->leads || !surf_wants(&w->run, "mask")) return SURF_OK;
    if (!s->results[MASK])
        SURF_TRY(surf_image_create(s->sheet->width, s->sheet->height, SURF_GREY8, &s->results[MASK],
                                   err));
    return surf_emit(&w->run, "mask", (surf_place){.name = s->sheet->set->name}, s->results[MASK],
                     err);
}

static surf_status wear_sheet(wearing *w, surf_sheet *sheet, surf_error *err) {
    worn_sheet s = {.sheet = sheet};
    surf_status status = surf_sheet_open(&w->painting, sheet, err);
    if (status == SURF_OK && sheet->painted) status = wear_groups(w, &s, err);
    if (status == SURF_OK) status = emit_sheet(w, &s, err);
    if (status == SURF_E_ARGUMENT && err && !err->file[0])
        surf_error_prefix(err, "in \"%s\"", sheet->set->name);
    for (size_t i = 0; i < RESULTS; i++) surf_image_destroy(s.results[i]);
    return surf_sheet_close(&w->painting, sheet, status, err);
}

/* Laying any sheet makes the painting's model. */
static surf_status plan(wearing *w, surf_error *err) {
    for (size_t i = 0; i < w->painting.sheet_count; i++) {
        surf_sheet *sheet = &w->painting.sheets[i];
        if (!sheet->painted) continue;
        SURF_TRY(
            surf_sheet_close(&w->painting, sheet, surf_sheet_lay(&w->painting, sheet, err), err));
        return surf_wear_plan_asset(&w->painting, &w->shape, w->entries, &w->site, err);
    }
    return SURF_OK;
}

static surf_status wear_all(wearing *w, surf_asset *asset, surf_error *err) {
    static const char *const pictures[] = {"albedo", "normal", "metallic_roughness", "orm", "mask"};
    surf_set_list sets;
    SURF_TRY(surf_asset_sets(asset, &w->run.arena, &sets, err));
    bool emits = false;
    for (size_t i = 0; i < SURF_COUNT(pictures); i++) {
        emits |= surf_wants(&w->run, pictures[i]);
        SURF_TRY(surf_expect_sets(&w->run, pictures[i], &sets, err));
    }
    if (w->run.sink.only_lists) return SURF_OK;
    bool *painted = SURF_NEW(&w->run.arena, bool, asset->materials.count);
    w->entries = SURF_NEW(&w->run.arena, wear_plan_entry, asset->materials.count);
    if (w->run.arena.failed) return surf_out_of_memory(err);
    for (size_t i = 0; i < asset->materials.count; i++) {
        w->entries[i].choice = w->params.materials ? w->params.materials[i] : w->params.all;
        painted[i] = w->entries[i].choice.amount != 0;
    }
    surf_painting_params how = {
        .unwrap = w->params.unwrap, .size = w->params.size, .painted = painted};
    SURF_TRY(surf_painting_begin(&w->run, asset, &sets, how, &w->painting, err));
    SURF_TRY(plan(w, err));
    for (size_t i = 0; i < w->painting.sheet_count; i++)
        if (w->painting.sheets[i].painted || emits)
            SURF_TRY(wear_sheet(w, &w->painting.sheets[i], err));
    return surf_emit_asset_preview(&w->run, asset, &w->view, err);
}

surf_status surf_wear_asset(surf_context *ctx, surf_asset *asset,
                            const surf_wear_asset_params *params, const surf_sink *sink,
                            surf_error *err) {
    wearing w = {0};
    SURF_TRY(surf_run_begin(&w.run, ctx, sink, err));
    SURF_TRY(surf_params_adopt(surf_wear_asset_options, params, &w.params, sizeof w.params, err));
    if (!params) w.params.all.amount = DEFAULT_AMOUNT;
    SURF_TRY(
        surf_params_adopt(surf_wear_model_options, w.params.shape, &w.shape, sizeof w.shape, err));
    SURF_TRY(surf_view_adopt(w.params.view, &w.view, err));
    return surf_run_end(&w.run, wear_all(&w, asset, err));
}
