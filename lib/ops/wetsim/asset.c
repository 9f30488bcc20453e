/* One film runs on all of an asset's triangles, so liquid crosses from one texture set to the next.
 * The sets that it has reached are then shaded one at a time. */
#include "ops/wetsim/asset.h"

#include "geom/asset/sets.h"
#include "geom/view/camera.h"
#include "ops/wetsim/film/liquids.h"
#include "ops/wetsim/film/sets.h"
#include "ops/wetsim/schedule.h"

enum { ALBEDO, NORMAL, ORM, AMOUNT, DECAL, RESULTS };
static const struct {
    const char *output;
    uint32_t layer, map;
} results[RESULTS] = {{"albedo", SURF_WET_ALBEDO, SURF_PBR_ALBEDO},
                      {"normal", SURF_WET_NORMAL, SURF_PBR_NORMAL},
                      {"orm", SURF_WET_ORM, SURF_PBR_ORM},
                      {"amount", SURF_WET_AMOUNT, 0},
                      {"decal", SURF_WET_DECAL, 0}};

const surf_option surf_wet_asset_options[] = {
    {SURF_UNWRAP_OPTION(surf_wet_asset_params, unwrap)},
    {SURF_SET_SIZE_OPTION(surf_wet_asset_params, size)},
    {0},
};

static const surf_option all_options[] = {
    {SURF_TAG(surf_wet_asset_params)},
    {"ticks", SURF_VALUE(surf_wet_asset_params, ticks), .init = SURF_UNTIL_DRY,
     .init_text = "until all is dry", .max = SURF_MAX_TICKS},
    {.type = SURF_OPT_SPLICE, .fields = surf_wet_asset_options},
    {0},
};

static surf_wet_asset_params usual_params(void) {
    return (surf_wet_asset_params){.all = {1, -1, -1, 0},
                                   .model_to_world = {[0] = 1, [5] = 1, [10] = 1}};
}

void surf_wet_asset_params_init(surf_wet_asset_params *params, size_t size) {
    surf_wet_asset_params full = usual_params();
    surf_params_init(all_options, params, size, &full, sizeof full);
}

typedef struct wetting {
    surf_run run;
    surf_wet_asset_params params;
    surf_view view;
    surf_asset *asset;
    surf_model *model;
    surf_wet_model *target;
    surf_wet *canvas;
    surf_schedule *schedule;
    surf_painting painting;
} wetting;

/* Rays land on triangles without UVs too, since those may yet be given some. */
static surf_status make_target(wetting *w, surf_error *err) {
    SURF_TRY(surf_model_from_asset(w->asset, &w->model, err));
    surf_model *model = w->model;
    if (!model->uvs[0])
        model->uvs[0] = SURF_NEW(&model->arena, surf_vec2, 3 * model->triangle_count);
    if (!model->uvs[0]) return surf_out_of_memory(err);
    for (size_t t = 0; t < model->triangle_count; t++) model->lacks_uvs[t] &= (uint8_t)~1U;
    return surf_wet_model_borrow(w->run.ctx, model, &w->target, err);
}

static surf_status choose(wetting *w, surf_wet_choice **out, surf_error *err) {
    surf_wet_choice *choices = *out =
        SURF_NEW(&w->run.arena, surf_wet_choice, w->asset->materials.count + 1);
    if (!choices) return surf_out_of_memory(err);
    for (uint32_t i = 0; i < w->asset->materials.count; i++) {
        choices[i] = w->params.materials ? w->params.materials[i] : w->params.all;
        SURF_TRY(surf_wet_choice_settle(w->run.ctx, w->asset, w->model, i, &choices[i], err));
        const char *fact =
            surf_arena_printf(&w->run.arena, "porosity{}%s", w->asset->materials.items[i].name);
        if (!fact) return surf_out_of_memory(err);
        surf_fact_real(&w->run, fact, round(1000.0 * choices[i].porosity) / 1000);
    }
    return SURF_OK;
}

static surf_status make_canvas(wetting *w, surf_error *err) {
    surf_wet_choice *choices;
    SURF_TRY(make_target(w, err));
    SURF_TRY(choose(w, &choices, err));
    surf_film_params film;
    SURF_TRY(surf_film_params_copy(w->params.film, &film, err));
    film.porosity = film.height_map = NULL;
    if (film.look == SURF_FILM_USUAL_LOOK) film.look = SURF_FILM_PHOTO;
    surf_wet_ground ground;
    surf_wet_ground_init(&ground, sizeof ground);
    ground.model = w->target;
    SURF_TRY(surf_wet_create_film(w->run.ctx, &ground, &film, &w->canvas, err));
    surf_film_use_materials(w->canvas, choices);
    return surf_wet_place(w->canvas, w->params.model_to_world, err);
}

static surf_status simulate(wetting *w, surf_error *err) {
    SURF_TRY(make_canvas(w, err));
    SURF_TRY(surf_schedule_create(w->canvas, &w->schedule, err));
    w->schedule->looks = 0; /* the canvas has no picture of its own */
    w->schedule->on_asset = true;
    const char *next = (const char *)w->params.events;
    for (uint32_t i = 0; i < w->params.event_count; i++, next += w->params.events->struct_size) {
        const surf_wet_event *event = (const void *)next;
        surf_status status = surf_schedule_add(w->schedule, event, err);
        if (status == SURF_OK && event->mask)
            status = surf_fail(err, SURF_E_ARGUMENT,
                               "a `mask` lies in one picture, and a model has many; use a `ray`");
        if (status != SURF_OK) surf_error_prefix(err, "stain %u", i + 1);
        SURF_TRY(status);
    }
    SURF_TRY(surf_schedule_run(w->schedule, w->params.ticks, err));
    return surf_schedule_report(w->schedule, &w->run.sink, err);
}

/* A sheet's deep maps are shaded in 8 bits. Only texels that change are taken back from those. */
typedef struct wet_sheet {
    surf_sheet *sheet;
    surf_image *narrowed[AMOUNT], *pictures[RESULTS];
} wet_sheet;

static surf_status widen(wet_sheet *s, size_t result, surf_error *err) {
    surf_image *wide;
    SURF_TRY(surf_image_convert(s->sheet->maps.maps[results[result].map], SURF_RGBA16, &wide, err));
    const uint8_t *before = s->narrowed[result]->pixels, *after = s->pictures[result]->pixels;
    for (size_t i = 0; i < 4 * surf_image_area(wide); i++)
        if (after[i] != before[i]) ((uint16_t *)wide->pixels)[i] = (uint16_t)(after[i] * 257);
    surf_image_destroy(s->pictures[result]);
    s->pictures[result] = wide;
    return SURF_OK;
}

static surf_status shade(wetting *w, wet_sheet *s, surf_error *err) {
    surf_sheet *sheet = s->sheet;
    const surf_image *maps[AMOUNT];
    surf_wet_target targets[RESULTS];
    size_t count = 0;
    for (size_t i = 0; i < RESULTS; i++) {
        if (i >= AMOUNT && !surf_wants(&w->run, results[i].output)) continue;
        SURF_TRY(surf_image_create(sheet->width, sheet->height,
                                   surf_wet_layer_format(results[i].layer), &s->pictures[i], err));
        targets[count++] = (surf_wet_target){s->pictures[i], results[i].layer, 0};
        if (i >= AMOUNT) continue;
        maps[i] = sheet->maps.maps[results[i].map];
        if (maps[i]->format == SURF_RGBA8) continue;
        SURF_TRY(surf_image_convert(maps[i], SURF_RGBA8, &s->narrowed[i], err));
        maps[i] = s->narrowed[i];
    }
    if (!sheet->painted) return SURF_OK;
    surf_wet_ground ground = w->canvas->ground;
    ground.width = sheet->width;
    ground.height = sheet->height;
    ground.albedo = maps[ALBEDO];
    ground.normal = maps[NORMAL];
    ground.orm = maps[ORM];
    ground.model = &(surf_wet_model){.model = &sheet->model};
    SURF_TRY(surf_film_draw_on(w->canvas, &ground, sheet->chosen, targets, count, err));
    surf_pbr_set wet = {0};
    for (size_t i = 0; i < AMOUNT; i++) {
        if (s->narrowed[i]) SURF_TRY(widen(s, i, err));
        wet.maps[results[i].map] = s->pictures[i];
    }
    return surf_sheet_commit(&w->painting, sheet, &wet, err);
}

static surf_status wet_one(wetting *w, surf_sheet *sheet, surf_error *err) {
    wet_sheet s = {.sheet = sheet};
    surf_status status = surf_sheet_open(&w->painting, sheet, err);
    if (status == SURF_OK) status = shade(w, &s, err);
    if (status == SURF_OK) status = surf_sheet_emit(&w->painting, sheet, err);
    for (size_t i = AMOUNT; i < RESULTS && status == SURF_OK && sheet->leads; i++)
        status = surf_emit(&w->run, results[i].output, (surf_place){.name = sheet->set->name},
                           s.pictures[i], err);
    for (size_t i = 0; i < RESULTS; i++) surf_image_destroy(s.pictures[i]);
    for (size_t i = 0; i < AMOUNT; i++) surf_image_destroy(s.narrowed[i]);
    return surf_sheet_close(&w->painting, sheet, status, err);
}

static surf_status wet_all(wetting *w, surf_error *err) {
    surf_set_list sets;
    SURF_TRY(surf_asset_sets(w->asset, &w->run.arena, &sets, err));
    bool emits = false;
    for (size_t i = 0; i <= RESULTS; i++) {
        const char *output = i < RESULTS ? results[i].output : "metallic_roughness";
        emits |= surf_wants(&w->run, output);
        SURF_TRY(surf_expect_sets(&w->run, output, &sets, err));
    }
    if (w->run.sink.only_lists) return SURF_OK;
    bool *wet = SURF_NEW(&w->run.arena, bool, w->asset->materials.count + 1), any = false;
    if (!wet) return surf_out_of_memory(err);
    SURF_TRY(simulate(w, err));
    SURF_TRY(surf_film_find_wet(w->canvas, wet, err));
    for (size_t i = 0; i < w->asset->materials.count; i++) any |= wet[i];
    if (!any && surf_wet_area(w->canvas) > 0)
        surf_warn(w->run.ctx, "the liquid wets no texel, so the model is left as it is; make the "
                              "stains larger, or raise `amount`");
    surf_painting_params how = {.unwrap = w->params.unwrap, .size = w->params.size, .painted = wet};
    SURF_TRY(surf_painting_begin(&w->run, w->asset, &sets, how, &w->painting, err));
    for (size_t i = 0; i < w->painting.sheet_count; i++)
        if (w->painting.sheets[i].painted || emits)
            SURF_TRY(wet_one(w, &w->painting.sheets[i], err));
    return surf_emit_asset_preview(&w->run, w->asset, &w->view, err);
}

surf_status surf_wet_asset(surf_context *ctx, surf_asset *asset,
                           const surf_wet_asset_params *params, const surf_sink *sink,
                           surf_error *err) {
    wetting w = {.params = usual_params(), .asset = asset};
    if (!asset) return surf_fail(err, SURF_E_ARGUMENT, "there is no asset to wet");
    SURF_TRY(surf_run_begin(&w.run, ctx, sink, err));
    SURF_TRY(surf_params_adopt(all_options, params, &w.params, sizeof w.params, err));
    SURF_TRY(surf_view_adopt(w.params.view, &w.view, err));
    if (w.params.event_count && !w.params.events)
        return surf_fail(err, SURF_E_ARGUMENT, "event_count is %u, but there are no events",
                         w.params.event_count);
    surf_status status = wet_all(&w, err);
    surf_schedule_destroy(w.schedule);
    surf_wet_destroy(w.canvas);
    surf_wet_model_destroy(w.target);
    surf_model_destroy(w.model);
    return surf_run_end(&w.run, status);
}
