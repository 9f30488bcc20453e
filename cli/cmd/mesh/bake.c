#include "cmd/mesh/bake.h"

#include "geom/preview.h"
#include "job/model.h"
#include "ops/mesh/bake_preview.h"

#include <inttypes.h>

#define MOST_TEXELS (1ULL << 32)
#define MOST_SAMPLES (1ULL << 36)
#define MOST_SHOWN_TEXELS (1ULL << 28)

typedef struct bake_keys {
    const job_input *model, *high, *cage;
    surf_bake_params bake;
    uint32_t show;
    surf_view view;
} bake_keys;

static const surf_option options[] = {
    {"model", SURF_VALUE(bake_keys, model), .flags = SURF_REQUIRED,
     .help = "An OBJ, glTF or GLB file, whose UVs the maps lie on."},
    {"high", SURF_VALUE(bake_keys, high),
     .help = "A detailed model in the same place. Every map then shows its surface."},
    {"cage", SURF_VALUE(bake_keys, cage),
     .help = "A copy of `model` with its vertices moved out past `high`. The search for `high` "
             "starts there, in place of `front` and `projection`."},
    {SURF_SPLICE(bake_keys, bake, surf_bake_options)},
    {"show", SURF_VALUE(bake_keys, show), .init = SURF_SHOW_AUTO,
     .choices = SURF_CHOICES("ao", "normal", "world_normal", "bent_normal", "position", "curvature",
                             "thickness", "height", "id", "coverage", "layout", "textures", "baked",
                             "auto"),
     .help = "What the preview shows: one map unlit, the model's own `textures`, or those with "
             "the `baked` occlusion and normals. `auto` is `baked` where the UVs allow it."},
    {SURF_SPLICE(bake_keys, view, surf_view_options)},
    {0},
};

/* In the order of surf_bake_map. */
static const job_port ports[] = {
    {"ao", "Ambient occlusion; white is open.", .placeholders = JOB_UDIM},
    {"normal", "The normals of `high` in tangent space.", .placeholders = JOB_UDIM},
    {"world_normal", "Normals in the model's space.", .placeholders = JOB_UDIM},
    {"bent_normal", "The mean direction that is open.", .placeholders = JOB_UDIM},
    {"position", "Position within the model's bounds.", .placeholders = JOB_UDIM},
    {"curvature", "Grey where flat, lighter where convex.", .placeholders = JOB_UDIM},
    {"thickness", "The distance to the far side; black is thin.", .placeholders = JOB_UDIM},
    {"height", "How far `high` stands out; grey is level.", .placeholders = JOB_UDIM},
    {"id", "A flat colour for each material, object or part.", .placeholders = JOB_UDIM},
    {"coverage", "White on every texel that a triangle touches.", .placeholders = JOB_UDIM},
    {"layout", "The UVs, with overlap and other faults marked.", .placeholders = JOB_UDIM},
    {.name = "preview", .help = "A shaded view of the model."},
    {0},
};

static unsigned wanted_maps(const job *job) {
    unsigned maps = 0;
    for (int i = 0; i < SURF_BAKE_MAPS; i++) maps |= (unsigned)job_wants(job, ports[i].name) << i;
    return maps;
}

static unsigned tiled_maps(const job *job) {
    unsigned maps = 0;
    for (int i = 0; i < SURF_BAKE_MAPS; i++)
        maps |= (unsigned)job_path_has(job, ports[i].name, JOB_UDIM) << i;
    return maps;
}

#define REFUSE_IF_GIVEN(field, key, reason)                                                        \
    if (JOB_GIVEN(job, keys->field))                                                               \
    return JOB_REFUSE(job, keys->field, err, "`%s` has no effect %s; leave it out", key, reason)

static surf_status check_projection(job *job, bake_keys *keys, surf_error *err) {
    if (!keys->high) {
        REFUSE_IF_GIVEN(cage, "cage", "without `high`");
        REFUSE_IF_GIVEN(bake.front, "front", "without `high`");
        REFUSE_IF_GIVEN(bake.rear, "rear", "without `high`");
        REFUSE_IF_GIVEN(bake.projection, "projection", "without `high`");
        REFUSE_IF_GIVEN(bake.match_names, "match_names", "without `high`");
        REFUSE_IF_GIVEN(bake.height_range, "height_range", "without `high`");
    } else if (keys->cage) {
        REFUSE_IF_GIVEN(bake.front, "front", "with a `cage`");
        REFUSE_IF_GIVEN(bake.projection, "projection", "with a `cage`");
    }
    return SURF_OK;
}

/* A key is refused for what the job reads, never for the outputs that it asks for, so that any of a
 * recipe's outputs can be made alone. */
static surf_status check(job *job, void *params, surf_error *err) {
    bake_keys *keys = params;
    SURF_TRY(check_projection(job, keys, err));
    if (!keys->bake.material_count && !keys->bake.object_count)
        REFUSE_IF_GIVEN(bake.isolate, "isolate", "without `material` or `object`");
    unsigned tiled = tiled_maps(job), untiled = wanted_maps(job) & ~tiled;
    if (tiled) REFUSE_IF_GIVEN(bake.outside, "outside", "where paths hold <UDIM>");
    if (tiled && untiled)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "the path of `%s` holds <UDIM> and that of `%s` does not; put it in both",
                         ports[__builtin_ctz(tiled)].name, ports[__builtin_ctz(untiled)].name);
    uint32_t side = SURF_MAX(keys->bake.size[0], keys->bake.size[1]), *view = keys->view.size;
    if (!view[0] && side < 512) {
        view[0] = SURF_MAX(2 * side, 256);
        view[1] = view[0] * 3 / 4;
    }
    return JOB_AT(job, keys->view.camera, surf_camera_check(&keys->view.camera, err), err);
}

static uint64_t memory(const void *params) {
    const bake_keys *keys = params;
    uint64_t files = job_bytes(keys->model).size + (keys->high ? job_bytes(keys->high).size : 0);
    return (uint64_t)keys->bake.size[0] * keys->bake.size[1] * 56 + 8 * files + (64 << 20);
}

typedef struct bake_run {
    job *job;
    const bake_keys *keys;
    surf_bake_models models;
    surf_bake_plan plan;
    uint32_t show;
    surf_shown_tile *tiles;
    size_t tile_count;
} bake_run;

static surf_status find_tiles(bake_run *run, surf_error *err) {
    uint32_t udims[SURF_MAX_UDIMS] = {0};
    job_place places[SURF_MAX_UDIMS];
    run->tile_count = 1;
    if (tiled_maps(run->job))
        SURF_TRY(surf_udim_tiles(run->models.low, &run->plan.texels, udims, &run->tile_count, err));
    run->tiles = SURF_NEW(job_arena(run->job), surf_shown_tile, run->tile_count);
    if (!run->tiles) return surf_out_of_memory(err);
    for (size_t i = 0; i < run->tile_count; i++) {
        run->tiles[i].udim = udims[i];
        places[i] = (job_place){.udim = udims[i]};
    }
    for (int i = 0; i < SURF_BAKE_MAPS; i++)
        if (job_path_has(run->job, ports[i].name, JOB_UDIM))
            SURF_TRY(job_expect(run->job, ports[i].name, places, run->tile_count, err));
    return SURF_OK;
}

/* The preview alone needs no UVs, and so no plan. */
static surf_status make_plan(bake_run *run, surf_error *err) {
    const bake_keys *keys = run->keys;
    bool mapped = run->models.low->uvs[keys->bake.uv_set] || JOB_GIVEN(run->job, keys->bake.uv_set);
    run->show = job_wants(run->job, "preview") ? keys->show : SURF_SHOW_TEXTURES;
    if (run->show == SURF_SHOW_AUTO && (keys->high || tiled_maps(run->job)))
        run->show = SURF_SHOW_BAKED;
    if (run->show == SURF_SHOW_AUTO && !mapped) run->show = SURF_SHOW_TEXTURES;
    if (run->show == SURF_SHOW_TEXTURES && !wanted_maps(run->job)) return SURF_OK;
    SURF_TRY(surf_bake_plan_make(&run->models, &keys->bake, job_arena(run->job), &run->plan, err));
    if (run->show != SURF_SHOW_AUTO) return SURF_OK;
    return surf_show_choose(job_context(run->job), &run->plan, &run->show, err);
}

/* Writes a tile's maps, and takes from the result those that the preview will want. */
static surf_status emit_tile(bake_run *run, surf_shown_tile *tile, surf_bake_result *result,
                             surf_error *err) {
    job_picture pictures[SURF_BAKE_MAPS];
    for (int i = 0; i < SURF_BAKE_MAPS; i++)
        pictures[i] = (job_picture){ports[i].name, {.udim = tile->udim}, result->maps[i]};
    SURF_TRY(job_emit_images(run->job, pictures, SURF_BAKE_MAPS, err));
    for (int i = 0; i < SURF_BAKE_MAPS; i++) {
        if (!(surf_show_maps(&run->models, run->show) >> i & 1)) continue;
        surf_image *kept = result->maps[i];
        result->maps[i] = NULL;
        tile->maps[i] = kept;
        SURF_TRY(job_keep_image(run->job, kept, err));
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
    SURF_TRY(job_blame(run->keys->model, check_effort(run, maps, err), err));
    surf_baker *baker;
    surf_bake_counts total = {0};
    surf_status status = surf_baker_create(job_context(run->job), &run->plan, maps, &baker, err);
    SURF_TRY(job_blame(run->keys->model, status, err));
    for (size_t i = 0; i < run->tile_count && status == SURF_OK; i++) {
        surf_bake_result result;
        status = surf_baker_run(baker, run->tiles[i].udim, &result, err);
        status = job_blame(run->keys->model, status, err);
        if (status == SURF_OK) status = emit_tile(run, &run->tiles[i], &result, err);
        total.covered += result.counts.covered;
        total.overlapping += result.counts.overlapping;
        total.shared += result.counts.shared;
        total.missed += result.counts.missed;
        surf_bake_result_free(&result);
    }
    surf_baker_destroy(baker);
    if (status == SURF_OK) mesh_report_bake(run->job, run->keys->model, &run->plan, maps, total);
    return status;
}

static surf_status emit_preview(const bake_run *run, surf_error *err) {
    surf_context *ctx = job_context(run->job);
    surf_preview_scene plain = {.model = run->models.low};
    surf_image *picture;
    if (run->show == SURF_SHOW_TEXTURES)
        SURF_TRY(surf_preview_model(ctx, &plain, &run->keys->view, &picture, err));
    else
        SURF_TRY(surf_bake_preview(ctx, &run->plan, run->show, run->tiles, run->tile_count,
                                   &run->keys->view, &picture, err));
    SURF_TRY(job_keep_image(run->job, picture, err));
    return job_emit_image(run->job, "preview", JOB_ONLY, picture, err);
}

static surf_status run_bake(job *job, const void *params, surf_error *err) {
    const bake_keys *keys = params;
    bake_run run = {.job = job, .keys = keys};
    bool textured = job_wants(job, "preview") && keys->show >= SURF_SHOW_TEXTURES;
    SURF_TRY(job_model(job, keys->model, textured ? JOB_ALL_TEXTURES : JOB_CUTOUT_TEXTURES,
                       &run.models.low, err));
    SURF_TRY(job_model(job, keys->high, JOB_CUTOUT_TEXTURES, &run.models.high, err));
    SURF_TRY(job_model(job, keys->cage, JOB_NO_TEXTURES, &run.models.cage, err));
    SURF_TRY(job_blame(keys->model, make_plan(&run, err), err));
    SURF_TRY(job_blame(keys->model, find_tiles(&run, err), err));
    if (job_only_lists(job)) return SURF_OK;
    job_fact_int(job, "triangles", (int64_t)run.models.low->triangle_count);
    unsigned maps = wanted_maps(job) | surf_show_maps(&run.models, run.show);
    if (maps) SURF_TRY(bake_tiles(&run, maps, err));
    return job_wants(job, "preview") ? emit_preview(&run, err) : SURF_OK;
}

const job_mode mesh_bake_mode = {.title = "baking",
                                 .options = options,
                                 .params_size = sizeof(bake_keys),
                                 .outputs = ports,
                                 .main_input = "model",
                                 .check = check,
                                 .memory = memory,
                                 .run = run_bake};
