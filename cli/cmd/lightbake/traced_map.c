/* lightbake with `light: traced`: a map is lit afresh, and then written or exported. */
#include "cmd/lightbake/map_steps.h"
#include "cmd/lightbake/traced.h"
#include "job/sink.h"
#include "ops/lightbake/traced/relight.h"

typedef struct traced_map_params {
    map_keys keys; /* first, for map_memory */
    uint32_t light;
    const job_input *texinfo;
    surf_relight_params relight;
} traced_map_params;

static const surf_option options[] = {
    {"light", SURF_VALUE(traced_map_params, light), .choices = SURF_CHOICES("traced"),
     .help = "Computes the light from the map's entities, in place of what the map holds."},
    {"texinfo", SURF_VALUE(traced_map_params, texinfo), .flags = SURF_MAY_BE_NONE,
     .init_text = "the one beside the map",
     .help = "The `.texinfo.json` in which qbsp saved the brushes' lighting keys, or `none`."},
    {SURF_SPLICE(traced_map_params, relight, surf_relight_options)},
    {SURF_SPLICE(traced_map_params, keys, map_options)},
    {0},
};

static const job_port ports[] = {
    MAP_PORTS,
    {"map", "The map with its new light, in grey.", ".bsp", .suffix = "relit", .in_place = true},
    {"lit", "That light in colour. Engines look for it under the map's own name.", ".lit",
     .suffix = "relit", .in_place = true},
    {"lux", "Where that light comes from, for engines that light normal maps.", ".lux",
     .suffix = "relit", .in_place = true},
    {0},
};

static surf_status check(job *job, void *bound, surf_error *err) {
    const traced_map_params *params = bound;
    const surf_relight_params *relight = &params->relight;
    for (size_t i = 0; i < relight->worldspawn_count; i++)
        SURF_TRY(JOB_AT(job, relight->worldspawn[i],
                        surf_relight_check_override(&relight->worldspawn[i], err), err));
    SURF_TRY(traced_check_lights(job, relight->lights, relight->light_count, err));
    job_warn_stale_beside(job, "map", ".lit");
    job_warn_stale_beside(job, "map", ".lux");
    return map_keys_check(job, &params->keys, err);
}

static surf_status emit_file(job *job, const char *port, surf_level *level, surf_level_file kind,
                             surf_error *err) {
    if (!job_wants(job, port)) return SURF_OK;
    const void *bytes;
    size_t size;
    SURF_TRY(surf_level_write(job_context(job), level, kind, &bytes, &size, err));
    return job_emit_bytes(job, port, SURF_ONLY, (surf_bytes){bytes, size}, err);
}

/* A .lit or .lux holds a value for each byte of its own map's light, and scrambles another's. */
static surf_status warn_of_other_map(job *job, const job_input *map, surf_level *level,
                                     surf_error *err) {
    const char *port = job_is_in_place(job, "lit") ? "lit" : "lux";
    if (!job_is_in_place(job, port) || job_is_in_place(job, "map")) return SURF_OK;
    const void *bytes;
    size_t size;
    surf_context quiet = *job_context(job);
    quiet.on_warning = NULL;
    SURF_TRY(surf_level_write(&quiet, level, SURF_LEVEL_BSP, &bytes, &size, err));
    if (size != job_bytes(map).size || memcmp(bytes, job_bytes(map).data, size) != 0)
        surf_warn(job_context(job),
                  "the new .%s fits only the relit map, but engines will load it with %s; write "
                  "the output `map` over that with --in-place, or give both another name",
                  port, job_input_name(map));
    return SURF_OK;
}

static surf_status use_texinfo(job *job, const traced_map_params *params, surf_level *level,
                               surf_error *err) {
    const job_input *file = params->texinfo;
    bool is_named = JOB_GIVEN(job, params->texinfo);
    if (!is_named) SURF_TRY(job_side_input(job, params->keys.map, "*.texinfo.json", &file, err));
    if (!file) return SURF_OK;
    surf_error fault = {0};
    surf_status status =
        surf_level_use_texinfo(level, job_bytes(file).data, job_bytes(file).size, &fault);
    if (status == SURF_E_ARGUMENT && !is_named) {
        surf_warn(job_context(job), "%s is ignored: %s", job_input_name(file), fault.message);
        return SURF_OK;
    }
    if (status != SURF_OK) *err = fault;
    return job_blame(file, status, err);
}

static surf_status run(job *job, const void *bound, surf_error *err) {
    const traced_map_params *params = bound;
    const map_keys *keys = &params->keys;
    surf_level *level;
    SURF_TRY(map_load(job, keys, job_bytes(keys->map), true, &level, err));
    if (job_only_lists(job)) return map_export(job, keys, level, err);
    SURF_TRY(use_texinfo(job, params, level, err));
    surf_relight_params relight = params->relight;
    relight.lux = job_wants(job, "lux");
    SURF_TRY(job_palette(job, keys->surface.colors.palette, &relight.palette, err));
    surf_sink sink = job_sink(job, NULL);
    SURF_TRY(job_blame(keys->map, surf_level_relight(job_context(job), level, &relight, &sink, err),
                       err));
    SURF_TRY(job_blame(keys->map, emit_file(job, "map", level, SURF_LEVEL_BSP, err), err));
    SURF_TRY(emit_file(job, "lit", level, SURF_LEVEL_LIT, err));
    SURF_TRY(emit_file(job, "lux", level, SURF_LEVEL_LUX, err));
    SURF_TRY(job_blame(keys->map, warn_of_other_map(job, keys->map, level, err), err));
    if (keys->surface.mode == SURF_SURFACE_INDEXED) level->light = level->grey_light;
    return map_export(job, keys, level, err);
}

const job_mode traced_map_mode = {
    .title = "relighting a map",
    .when_key = "light",
    .when_value = "traced",
    .options = options,
    .params_size = sizeof(traced_map_params),
    .outputs = ports,
    .main_input = "map",
    .check = check,
    .memory = map_memory,
    .run = run,
};
