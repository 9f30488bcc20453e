#include "ops/wear/plan.h"

#include "base/hash.h"
#include "base/maths.h"
#include "image/image.h"

#define SQUARE_SIZE 3.0F
#define PUSH 0.3F

const surf_option surf_plan_options[] = {
    {SURF_TAG(surf_plan)},
    {"upkeep", SURF_VALUE(surf_plan, upkeep), .max = 1,
     .help = "How well the place is kept: each room's worn share is multiplied by 1 minus this."},
    {"force", SURF_VALUE(surf_plan, force), .choices = SURF_CHOICES("none", "new", "worn"),
     .help = "Gives every square this state, whatever else the plan says."},
    {0},
};

const surf_option surf_plan_grid_options[] = {
    {SURF_TAG(surf_plan_grid)},
    {"square_size", SURF_VALUE(surf_plan_grid, square_size), .init = SQUARE_SIZE, .min = 1e-6,
     .max = 1e9, .help = "The side of a square, in the model's units."},
    {"push", SURF_VALUE(surf_plan_grid, push), .init = 0.3, .max = 1e9,
     .help = "How far along its normal a face looks, so that a wall reads the square it faces."},
    {"origin", SURF_TUPLE(surf_plan_grid, origin), .flags = SURF_POSITION, .min = -1e9, .max = 1e9,
     .help = "The x and z at which the first square begins."},
    {0},
};

void surf_plan_init(surf_plan *plan, size_t size) {
    SURF_PARAMS_INIT(surf_plan_options, surf_plan, plan, size);
}

void surf_plan_grid_init(surf_plan_grid *grid, size_t size) {
    SURF_PARAMS_INIT(surf_plan_grid_options, surf_plan_grid, grid, size);
}

static surf_status check_squares(const surf_plan *plan, surf_error *err) {
    SURF_TRY(surf_image_check_size(plan->width, plan->height, err));
    if (!plan->worn_shares) return surf_fail(err, SURF_E_ARGUMENT, "a plan needs its worn_shares");
    for (size_t i = 0; i < (size_t)plan->width * plan->height; i++) {
        bool known_state = !plan->states || plan->states[i] <= SURF_PLAN_WORN;
        if (!(plan->worn_shares[i] >= 0 && plan->worn_shares[i] <= 1 && known_state))
            return surf_fail(err, SURF_E_ARGUMENT,
                             "square (%zu, %zu) needs a worn share in 0..1 and a surf_plan_state",
                             i % plan->width, i / plan->width);
    }
    return SURF_OK;
}

static bool is_decayed(const surf_plan *plan, uint32_t seed, uint32_t x, uint32_t y) {
    size_t at = (size_t)y * plan->width + x;
    uint32_t state = plan->force    ? plan->force
                     : plan->states ? plan->states[at]
                                    : SURF_PLAN_BY_RULE;
    if (state != SURF_PLAN_BY_RULE) return state == SURF_PLAN_WORN;
    return surf_hash_unit(surf_hash2(seed, x, y)) < plan->worn_shares[at] * (1 - plan->upkeep);
}

surf_status surf_plan_map(const surf_plan *plan, surf_image **out, size_t *decayed,
                          surf_error *err) {
    surf_plan full;
    *out = NULL;
    SURF_TRY(surf_params_adopt(surf_plan_options, plan, &full, sizeof full, err));
    SURF_TRY(check_squares(&full, err));
    SURF_TRY(surf_image_create(full.width, full.height, SURF_GREY8, out, err));
    uint32_t seed = surf_seed(full.seed, "plan");
    size_t count = 0;
    for (uint32_t y = 0; y < full.height; y++) {
        uint8_t *row = surf_image_row(*out, y);
        for (uint32_t x = 0; x < full.width; x++) {
            row[x] = is_decayed(&full, seed, x, y) ? 255 : 0;
            count += row[x] != 0;
        }
    }
    if (decayed) *decayed = count;
    return SURF_OK;
}

bool surf_plan_is_worn(const surf_image *map, const surf_plan_grid *grid, const float position[3],
                       const float normal[3]) {
    static const surf_plan_grid usual = {.square_size = SQUARE_SIZE, .push = PUSH};
    if (!grid) grid = &usual;
    float x = (position[0] + normal[0] * grid->push - grid->origin[0]) / grid->square_size;
    float z = (position[2] + normal[2] * grid->push - grid->origin[1]) / grid->square_size;
    if (!map || !(x >= 0 && z >= 0 && x < (float)map->width && z < (float)map->height))
        return false;
    uint8_t rgba[4];
    surf_image_read8(map, (uint32_t)x, (uint32_t)z, 1, rgba);
    return rgba[0] >= 128;
}
