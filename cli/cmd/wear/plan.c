/* `surftool wear` with a `plan` and no model: the map of worn squares, and a picture of it. */
#include "base/text.h"
#include "cmd/wear/plan_keys.h"
#include "ops/wear/drawn/materials.h"

typedef struct plan_params {
    wear_plan plan;
    uint32_t seed;
    const job_input *input, *worn;
    const char *material;
    uint32_t surface;
    float amount;
} plan_params;

static const surf_option options[] = {
    {"plan", SURF_GROUP(plan_params, plan, wear_plan_options), .flags = SURF_REQUIRED,
     .help = "The squares of a level, and the rule for which of them are worn."},
    {"seed", SURF_VALUE(plan_params, seed), .max = UINT32_MAX, .help = "Picks the squares."},
    {"input", SURF_VALUE(plan_params, input),
     .help = "The preview's picture of a new square. Without it, squares are plain colours."},
    {"worn", SURF_VALUE(plan_params, worn),
     .help = "Its picture of a worn square. Without it, `input` is worn by the next three keys."},
    {"material", SURF_VALUE(plan_params, material), .init_text = "generic",
     .help = "What `input` shows: `levels`, or any material of wear on textures."},
    {"surface", SURF_VALUE(plan_params, surface), .init = SURF_WEAR_FLOOR,
     .choices = SURF_CHOICES("wall", "upper", "floor", "ceiling"),
     .help = "Where `input` is used."},
    {"amount", SURF_VALUE(plan_params, amount), .init = 0.5, .max = 1, .help = "How worn it is."},
    {0},
};

static const job_port ports[] = {
    {.name = "map",
     .help = "8-bit grey, a texel for each square: 255 if it is worn, else 0.",
     .role = PICTURE_GREY},
    {.name = "preview", .help = "The plan from above, with a new or worn picture on each square."},
    {0},
};

/* Its number among the materials of wear on textures, or -1. */
static int find_material(const char *name) {
    const char *const *choices = surf_options_find(surf_wear_options, "material", NULL)->choices;
    for (int i = 0; choices[i]; i++)
        if (!name || surf_same_word(name, choices[i])) return i;
    return -1;
}

static surf_status check(job *job, void *bound, surf_error *err) {
    const plan_params *params = bound;
    if (find_material(params->material) < 0 && !surf_same_word(params->material, "levels"))
        return JOB_REFUSE(job, params->material, err,
                          "there is no material `%s`; use `levels`, `generic`, `metal` or another "
                          "that `surftool wear --help` lists",
                          params->material);
    if (params->worn && !params->input)
        return JOB_REFUSE(job, params->worn, err, "`worn` needs the new picture too; add `input`");
    bool wears =
        params->material || JOB_GIVEN(job, params->surface) || JOB_GIVEN(job, params->amount);
    if (wears && (!params->input || params->worn))
        return JOB_REFUSE(job, params->plan, err,
                          "with a `plan`, `material`, `surface` and `amount` only wear an `input` "
                          "that has no `worn` picture; remove them");
    return wear_plan_check(job, &params->plan, err);
}

static surf_status wear_input(job *job, const plan_params *params, const surf_image *picture,
                              surf_image **out, surf_error *err) {
    surf_wear_params texture;
    surf_wear_params_init(&texture, sizeof texture);
    texture.common.seed = params->seed;
    texture.common.surface = params->surface;
    int material = find_material(params->material);
    if (material >= 0) {
        texture.material = (uint32_t)material;
        return surf_wear(job_context(job), picture, &texture, params->amount, out, err);
    }
    surf_levels_params levels;
    surf_levels_params_init(&levels, sizeof levels);
    levels.common = texture.common;
    return surf_wear_levels(job_context(job), picture, &levels, params->amount, 0, out, NULL, err);
}

/* The new picture and the worn one, or two NULLs. */
static surf_status load_pictures(job *job, const plan_params *params, const surf_image *pictures[2],
                                 surf_error *err) {
    SURF_TRY(job_image(job, params->input, &pictures[0], err));
    SURF_TRY(job_image(job, params->worn, &pictures[1], err));
    if (!pictures[0] || pictures[1]) return SURF_OK;
    surf_image *worn = NULL;
    SURF_TRY(job_blame(params->input, wear_input(job, params, pictures[0], &worn, err), err));
    pictures[1] = worn;
    return job_keep_image(job, worn, err);
}

static surf_status emit_preview(job *job, const plan_params *params, const surf_image *map,
                                surf_error *err) {
    const surf_image *pictures[2];
    SURF_TRY(load_pictures(job, params, pictures, err));
    uint8_t *in_room = SURF_NEW(job_arena(job), uint8_t, surf_image_area(map));
    if (!in_room) return surf_out_of_memory(err);
    for (size_t i = 0; i < surf_image_area(map); i++)
        in_room[i] = params->plan.rows[i / map->width][i % map->width] != WEAR_NO_ROOM;
    surf_image *sheet;
    SURF_TRY(
        surf_plan_preview(job_context(job), map, in_room, pictures[0], pictures[1], &sheet, err));
    SURF_TRY(job_keep_image(job, sheet, err));
    return job_emit_image(job, "preview", SURF_ONLY, sheet, err);
}

static surf_status run(job *job, const void *bound, surf_error *err) {
    const plan_params *params = bound;
    const surf_image *map = NULL;
    SURF_TRY(wear_plan_map(job, &params->plan, params->seed, &map, err));
    SURF_TRY(job_emit_image(job, "map", SURF_ONLY, map, err));
    return job_wants(job, "preview") ? emit_preview(job, params, map, err) : SURF_OK;
}

const job_mode wear_plan_mode = {
    .title = "plans",
    .when_key = "plan",
    .options = options,
    .params_size = sizeof(plan_params),
    .outputs = ports,
    .main_input = "input",
    .check = check,
    .run = run,
};
