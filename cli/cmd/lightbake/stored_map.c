/* A map under the light that was compiled into it. */
#include "cmd/lightbake/map_steps.h"
#include "cmd/lightbake/modes.h"

typedef struct stored_keys {
    map_keys map;
    const job_input *lit;
    uint32_t light;
} stored_keys;

static const surf_option options[] = {
    {SURF_SPLICE(stored_keys, map, map_options)},
    {"lit", SURF_VALUE(stored_keys, lit), .flags = SURF_MAY_BE_NONE,
     .init_text = "the one beside the map; `none` when indexed",
     .help = "A `.lit` file of coloured light, or `none` for the map's grey light."},
    {"light", SURF_VALUE(stored_keys, light), .choices = SURF_CHOICES("stored", "traced"),
     .help = "Use the light that the map holds, or work it out again from its light entities."},
    {0}};

static const job_port ports[] = {MAP_PORTS, {0}};

static surf_status check(job *job, void *params, surf_error *err) {
    return map_keys_check(job, &((stored_keys *)params)->map, err);
}

static surf_status run(job *job, const void *params, surf_error *err) {
    const stored_keys *keys = params;
    const job_input *map = keys->map.map, *lit = keys->lit;
    bool grey =
        !lit && (JOB_GIVEN(job, keys->lit) || keys->map.surface.mode == SURF_SURFACE_INDEXED);
    surf_level *level;
    SURF_TRY(map_load(job, &keys->map, job_bytes(map), grey, &level, err));
    if (!lit && !grey && level->format != SURF_BSP30)
        SURF_TRY(job_side_input(job, map, "*.lit", &lit, err));
    if (lit)
        SURF_TRY(job_blame(
            lit, surf_level_use_lit(level, job_bytes(lit).data, job_bytes(lit).size, err), err));
    return map_export(job, &keys->map, level, err);
}

const job_mode stored_map_mode = {.title = "a map's stored light",
                                  .when_key = "map",
                                  .options = options,
                                  .params_size = sizeof(stored_keys),
                                  .outputs = ports,
                                  .main_input = "map",
                                  .check = check,
                                  .memory = map_memory,
                                  .run = run};
