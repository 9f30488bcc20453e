#include "cmd/mesh/bake.h"

#include "geom/view/camera.h"
#include "job/asset.h"
#include "job/model.h"
#include "job/sink.h"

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
    {"show", SURF_VALUE(bake_keys, show), .init = SURF_BAKE_MAPS + 2,
     .choices = SURF_CHOICES("ao", "normal", "world_normal", "bent_normal", "position", "curvature",
                             "thickness", "height", "id", "albedo", "metallic_roughness",
                             "emissive", "coverage", "layout", "textures", "baked", "auto"),
     .help = "What the preview shows: one map unlit, the model's own `textures`, or those with "
             "the `baked` occlusion and normals. `auto` is `baked` where the UVs allow it."},
    {SURF_SPLICE(bake_keys, view, surf_view_options)},
    {0},
};

#define MAP(kind) .placeholders = JOB_UDIM | JOB_SET, .role = PICTURE_##kind

/* The maps are in the order of surf_bake_map. */
static const job_port ports[] = {
    {"ao", "Ambient occlusion; white is open.", MAP(DATA)},
    {"normal", "The normals of `high` in tangent space.", MAP(NORMAL)},
    {"world_normal", "Normals in the model's space.", MAP(DATA)},
    {"bent_normal", "The mean direction that is open.", MAP(DATA)},
    {"position", "Position within the model's bounds.", MAP(DATA)},
    {"curvature", "Grey where flat, lighter where convex.", MAP(DATA)},
    {"thickness", "The distance to the far side; black is thin.", MAP(DATA)},
    {"height", "How far `high` stands out; grey is level.", MAP(DATA)},
    {"id", "A flat colour for each material, object or part.", MAP(COLOR)},
    {"albedo", "The base colour of `high`, with its factors and vertex colours.", MAP(COLOR)},
    {"metallic_roughness", "Its roughness in green and metallic in blue.", MAP(DATA)},
    {"emissive", "The light that it gives off.", MAP(COLOR)},
    {"coverage", "White on every texel that a triangle touches.", MAP(DATA)},
    {"layout", "The UVs, with overlap and other faults marked.", MAP(COLOR)},
    {.name = "preview", .help = "A shaded view of the model."},
    {"model",
     "The model with its new UVs and maps, as `.glb` or `.gltf`. With `unwrap`, it is the default.",
     ".glb", .by_default = true, .suffix = "unwrapped"},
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

/* Whether the job works texture set by texture set, on the model's own materials. */
static bool takes_asset(const job *job, const bake_keys *keys) {
    bool by_set = job_wants(job, "model") || keys->bake.unwrap != SURF_UNWRAP_NEVER;
    for (int i = 0; i < SURF_BAKE_MAPS; i++) by_set |= job_path_has(job, ports[i].name, JOB_SET);
    return by_set;
}

static surf_status check_asset(job *job, bake_keys *keys, surf_error *err) {
    bool unwraps = keys->bake.unwrap != SURF_UNWRAP_NEVER;
    if (!job_names(job, unwraps ? "ao" : "model")) job_drop(job, unwraps ? "ao" : "model");
    if (!unwraps) REFUSE_IF_GIVEN(bake.chart_gap, "chart_gap", "without `unwrap`");
    if (!takes_asset(job, keys)) return SURF_OK;
    if (JOB_GIVEN(job, keys->bake.objects))
        return JOB_REFUSE(job, keys->bake.objects, err,
                          "objects may share a material, so maps that go into materials are chosen "
                          "by `material`; leave out `object`");
    REFUSE_IF_GIVEN(show, "show", "where the preview is of the model as it is written");
    if (tiled_maps(job))
        return surf_fail(err, SURF_E_ARGUMENT,
                         "a material cannot hold UDIM tiles; leave out <UDIM>, or else `unwrap`, "
                         "<set> and the output `model`");
    return SURF_OK;
}

/* A key is refused for what the job reads, never for the outputs that it asks for, so that any of a
 * recipe's outputs can be made alone. */
static surf_status check(job *job, void *params, surf_error *err) {
    bake_keys *keys = params;
    SURF_TRY(check_projection(job, keys, err));
    SURF_TRY(check_asset(job, keys, err));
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

/* `-o game.glb` alone looks like a bake, and names no map. */
static void warn_of_no_maps(job *job, const bake_keys *keys) {
    bool has_work = keys->bake.unwrap != SURF_UNWRAP_NEVER && !keys->high;
    if (has_work || wanted_maps(job) || job_wants(job, "preview")) return;
    surf_warn(job_context(job), "nothing is baked into the model; name its maps as outputs too, as "
                                "in `{model: game.glb, normal: n.png, ao: ao.png}`");
}

static surf_status bake_asset(job *job, const bake_keys *keys, const surf_bake_models *models,
                              const surf_bake_params *bake, surf_error *err) {
    surf_asset *asset;
    SURF_TRY(job_asset(job, keys->model, &asset, err));
    warn_of_no_maps(job, keys);
    surf_sink sink = job_sink(job, keys->model);
    SURF_TRY(job_blame(keys->model,
                       surf_bake_asset(job_context(job), asset, models, bake, &sink, err), err));
    return job_only_lists(job) ? SURF_OK : job_emit_asset(job, "model", asset, err);
}

static surf_status run_bake(job *job, const void *params, surf_error *err) {
    const bake_keys *keys = params;
    surf_bake_params bake = keys->bake;
    bake.show = keys->show < SURF_BAKE_MAPS
                    ? (int32_t)keys->show
                    : SURF_SHOW_TEXTURES - (int32_t)(keys->show - SURF_BAKE_MAPS);
    bake.udim = tiled_maps(job) != 0;
    bake.view = &keys->view;
    surf_bake_models models = {0};
    bool previews = job_wants(job, "preview"), by_set = takes_asset(job, keys);
    unsigned shown = previews && bake.show >= 0 ? 1U << bake.show : 0;
    unsigned roles = JOB_CUTOUT_TEXTURES | surf_bake_roles(wanted_maps(job) | shown);
    if (!by_set)
        SURF_TRY(
            job_model(job, keys->model,
                      (previews && !shown ? JOB_ALL_TEXTURES : roles) | JOB_BAKES_ON(bake.uv_set),
                      &models.low, err));
    SURF_TRY(job_model(job, keys->high, roles, &models.high, err));
    SURF_TRY(job_model(job, keys->cage, JOB_NO_TEXTURES, &models.cage, err));
    if (by_set) return bake_asset(job, keys, &models, &bake, err);
    if (JOB_GIVEN(job, keys->bake.uv_set) && (bake.show != SURF_SHOW_TEXTURES || wanted_maps(job)))
        SURF_TRY(job_blame(keys->model, surf_model_need_uvs(models.low, bake.uv_set, err), err));
    surf_sink sink = job_sink(job, keys->model);
    return job_blame(keys->model, surf_bake_maps(job_context(job), &models, &bake, &sink, err),
                     err);
}

const job_mode mesh_bake_mode = {.title = "baking",
                                 .options = options,
                                 .params_size = sizeof(bake_keys),
                                 .outputs = ports,
                                 .main_input = "model",
                                 .check = check,
                                 .memory = memory,
                                 .run = run_bake};
