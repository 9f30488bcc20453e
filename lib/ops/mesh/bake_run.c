/* A bake from end to end: its tiles, their maps, and the preview. */
#include "geom/view/preview.h"
#include "ops/mesh/bake_preview.h"

#include <inttypes.h>

#define MOST_TEXELS (1ULL << 32)
#define MOST_SAMPLES (1ULL << 36)
#define MOST_SHOWN_TEXELS (1ULL << 28)

void surf_bake_params_init(surf_bake_params *params, size_t size) {
    surf_bake_params full = {.show = SURF_SHOW_AUTO};
    surf_params_init(surf_bake_options, params, size, &full, sizeof full);
}

const char *surf_bake_map_name(int map) {
    static const char *const names[SURF_BAKE_MAPS] = {
        "ao",        "normal", "world_normal", "bent_normal", "position",           "curvature",
        "thickness", "height", "id",           "albedo",      "metallic_roughness", "emissive",
        "coverage",  "layout"};
    return names[map];
}

unsigned surf_bake_wanted(const surf_run *run) {
    unsigned maps = 0;
    for (int i = 0; i < SURF_BAKE_MAPS; i++)
        maps |= (unsigned)surf_wants(run, surf_bake_map_name(i)) << i;
    return maps;
}

typedef struct bake_run {
    surf_run *call;
    surf_bake_params params;
    surf_view view;
    surf_bake_models models;
    const surf_bake_sets *sets;
    surf_bake_plan plan;
    int32_t show;
    surf_shown_tile *tiles;
    size_t tile_count;
} bake_run;

static surf_status find_tiles(bake_run *run, surf_error *err) {
    uint32_t udims[SURF_MAX_UDIMS] = {0};
    surf_place places[SURF_MAX_UDIMS];
    run->tile_count = run->sets ? run->sets->count : 1;
    if (run->params.udim)
        SURF_TRY(surf_udim_tiles(run->models.low, &run->plan.texels, udims, &run->tile_count, err));
    run->tiles = SURF_NEW(&run->call->arena, surf_shown_tile, run->tile_count);
    if (!run->tiles) return surf_out_of_memory(err);
    for (size_t i = 0; run->params.udim && i < run->tile_count; i++) {
        run->tiles[i].udim = udims[i];
        places[i] = (surf_place){.udim = udims[i]};
    }
    for (int i = 0; i < SURF_BAKE_MAPS; i++)
        if (run->params.udim)
            SURF_TRY(surf_expect(run->call, surf_bake_map_name(i), places, run->tile_count, err));
    return SURF_OK;
}

static bool previews(const bake_run *run) {
    return !run->sets && surf_wants(run->call, "preview");
}

/* The preview alone needs no UVs, and so no plan. */
static surf_status make_plan(bake_run *run, surf_error *err) {
    bool mapped = run->models.low->uvs[run->params.uv_set];
    run->show = previews(run) ? run->params.show : SURF_SHOW_TEXTURES;
    if (run->show == SURF_SHOW_AUTO && (run->models.high || run->params.udim))
        run->show = SURF_SHOW_BAKED;
    if (run->show == SURF_SHOW_AUTO && !mapped) run->show = SURF_SHOW_TEXTURES;
    if (run->show == SURF_SHOW_TEXTURES && !surf_bake_wanted(run->call)) return SURF_OK;
    SURF_TRY(surf_bake_plan_make(run->call->ctx, &run->models, &run->params, &run->call->arena,
                                 &run->plan, err));
    if (run->show != SURF_SHOW_AUTO) return SURF_OK;
    return surf_show_choose(run->call->ctx, &run->plan, &run->show, err);
}

/* Writes a tile's maps, and takes from the result those that the preview will want. */
static surf_status emit_tile(bake_run *run, size_t number, surf_bake_result *result,
                             surf_error *err) {
    surf_shown_tile *tile = &run->tiles[number];
    surf_place place = run->sets ? run->sets->places[number] : (surf_place){.udim = tile->udim};
    surf_result pictures[SURF_BAKE_MAPS];
    for (int i = 0; i < SURF_BAKE_MAPS; i++)
        pictures[i] = (surf_result){surf_bake_map_name(i), place, result->maps[i]};
    SURF_TRY(surf_emit_all(run->call, pictures, SURF_BAKE_MAPS, err));
    if (run->sets) return run->sets->take(run->sets->user, number, result, err);
    for (int i = 0; i < SURF_BAKE_MAPS; i++) {
        if (!(surf_show_maps(&run->models, run->show) >> i & 1)) continue;
        surf_image *kept = result->maps[i];
        result->maps[i] = NULL;
        tile->maps[i] = kept;
        SURF_TRY(surf_keep_image(run->call, kept, err));
    }
    return SURF_OK;
}

/* One triangle can lie in a thousand tiles, so these limits are on all tiles together. */
static surf_status check_effort(const bake_run *run, unsigned maps, surf_error *err) {
    const surf_bake_params *params = &run->plan.params;
    uint64_t texels = (uint64_t)params->size[0] * params->size[1] * run->tile_count;
    uint64_t each = (uint64_t)params->supersample * params->supersample;
    if (maps & SURF_RAY_MAPS) each = SURF_MAX(each, params->samples);
    if (texels > MOST_TEXELS || texels * each > MOST_SAMPLES)
        return surf_fail(err, SURF_E_LIMIT,
                         "%" PRIu64 " texels with %" PRIu64 " samples each are past the limit of "
                         "2^32 texels or 2^36 samples; lower `size` or `samples`",
                         texels, each);
    if (surf_show_maps(&run->models, run->show) && texels > MOST_SHOWN_TEXELS)
        return surf_fail(err, SURF_E_LIMIT,
                         "the preview would hold %zu tiles, past its limit of 2^28 texels; lower "
                         "`size`, or set `show` to `textures`",
                         run->tile_count);
    return SURF_OK;
}

static surf_status bake_tiles(bake_run *run, unsigned maps, surf_error *err) {
    SURF_TRY(check_effort(run, maps, err));
    size_t triangles = run->models.low->triangle_count;
    uint8_t *chosen = run->sets ? SURF_NEW(&run->call->arena, uint8_t, triangles) : NULL;
    if (run->sets && !chosen) return surf_out_of_memory(err);
    surf_baker *baker;
    surf_bake_counts total = {0};
    surf_status status = surf_baker_create(run->call->ctx, &run->plan, maps, &baker, err);
    SURF_TRY(status);
    for (size_t i = 0; i < run->tile_count && status == SURF_OK; i++) {
        surf_bake_result result;
        for (size_t t = 0; chosen && t < triangles; t++) chosen[t] = run->sets->set_of[t] == i;
        status = surf_baker_run(baker, run->tiles[i].udim, chosen, &result, err);
        if (status == SURF_OK) status = emit_tile(run, i, &result, err);
        total.covered += result.counts.covered;
        total.overlapping += result.counts.overlapping;
        total.shared += result.counts.shared;
        total.missed += result.counts.missed;
        surf_bake_result_free(&result);
    }
    surf_baker_destroy(baker);
    SURF_TRY(status);
    surf_bake_report(run->call, &run->plan, maps, total);
    bool projects = run->models.high && maps & (SURF_MAP_BIT(COVERAGE) - 1);
    return projects ? surf_bake_check_reach(run->call, &run->plan, err) : SURF_OK;
}

static surf_status emit_preview(const bake_run *run, surf_error *err) {
    surf_context *ctx = run->call->ctx;
    surf_preview_scene plain = {.model = run->models.low};
    surf_image *picture;
    if (run->show == SURF_SHOW_TEXTURES)
        SURF_TRY(surf_preview_model(ctx, &plain, &run->view, &picture, err));
    else
        SURF_TRY(surf_bake_preview(ctx, &run->plan, run->show, run->tiles, run->tile_count,
                                   &run->view, &picture, err));
    SURF_TRY(surf_keep_image(run->call, picture, err));
    return surf_emit(run->call, "preview", SURF_ONLY, picture, err);
}

static surf_status bake_all(bake_run *run, surf_error *err) {
    SURF_TRY(make_plan(run, err));
    SURF_TRY(find_tiles(run, err));
    if (run->call->sink.only_lists) return SURF_OK;
    surf_fact_int(run->call, "triangles", (int64_t)run->models.low->triangle_count);
    unsigned maps = surf_bake_wanted(run->call) | surf_show_maps(&run->models, run->show);
    if (maps) SURF_TRY(bake_tiles(run, maps, err));
    return previews(run) ? emit_preview(run, err) : SURF_OK;
}

surf_status surf_bake_run(surf_run *call, const surf_bake_models *models,
                          const surf_bake_params *params, const surf_bake_sets *sets,
                          surf_error *err) {
    bake_run run = {.call = call, .params = *params, .models = *models, .sets = sets};
    SURF_TRY(surf_view_adopt(params->view, &run.view, err));
    return bake_all(&run, err);
}

surf_status surf_bake_maps(surf_context *ctx, const surf_bake_models *models,
                           const surf_bake_params *params, const surf_sink *sink, surf_error *err) {
    surf_run call;
    surf_bake_params own = {0};
    SURF_TRY(surf_run_begin(&call, ctx, sink, err));
    SURF_TRY(surf_params_adopt(surf_bake_options, params, &own, sizeof own, err));
    if (!params) own.show = SURF_SHOW_AUTO;
    if (!models->low || own.show < SURF_SHOW_AUTO || own.show >= SURF_BAKE_MAPS)
        return surf_fail(err, SURF_E_ARGUMENT, "a bake needs a model, and a `show` that is known");
    if (own.unwrap != SURF_UNWRAP_NEVER)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "`unwrap` is for surf_bake_asset; a model takes surf_model_unwrap");
    return surf_run_end(&call, surf_bake_run(&call, models, &own, NULL, err));
}
