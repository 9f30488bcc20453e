#include "cmd/wear/plan_keys.h"

#include "ops/wear/plan.h"

#include <string.h>

/* In the order of surf_plan_state. */
static const char state_letters[] = ".nw";

static const surf_option room_options[] = {
    {"letter", SURF_VALUE(wear_room, letter), .help = "A room's letter."},
    {"worn_share", SURF_VALUE(wear_room, worn_share), .max = 1,
     .help = "The share of its squares that are worn when there is no upkeep."},
    {0},
};

const surf_option wear_plan_options[] = {
    {"rows", SURF_LIST(wear_plan, rows, row_count), .flags = SURF_REQUIRED,
     .max_count = SURF_MAX_SIDE,
     .help = "The squares, top row first. A letter is a square's room, and `.` is none."},
    {"rooms", SURF_MAP(wear_plan, rooms, room_count, room_options), .max_count = 128,
     .help = "Each room's letter and its worn share, 0 to 1."},
    {"states", SURF_LIST(wear_plan, states, state_count), .max_count = SURF_MAX_SIDE,
     .help = "Rows like `rows`, in which `n` is new, `w` is worn and `.` is left to the rule."},
    {SURF_SPLICE(wear_plan, rule, surf_plan_options)},
    {SURF_SPLICE(wear_plan, grid, surf_plan_grid_options)},
    {0},
};

static bool is_room_letter(char c) {
    return c > ' ' && c <= '~' && c != WEAR_NO_ROOM;
}

/* Each letter's worn share, or -1 if it has none. */
static void tabulate_rooms(const wear_plan *plan, float shares[256]) {
    for (int letter = 0; letter < 256; letter++) shares[letter] = letter == WEAR_NO_ROOM ? 0 : -1;
    for (size_t i = 0; i < plan->room_count; i++)
        shares[(uint8_t)plan->rooms[i].letter[0]] = plan->rooms[i].worn_share;
}

static surf_status check_row(job *job, const wear_plan *plan, size_t y, const float shares[256],
                             surf_error *err) {
    const char *row = plan->rows[y];
    size_t width = strlen(plan->rows[0]);
    for (size_t x = 0; row[x]; x++) {
        if (shares[(uint8_t)row[x]] >= 0) continue;
        if (!is_room_letter(row[x]))
            return JOB_REFUSE(job, plan->rows[y], err,
                              "square %zu of this row is not an ASCII letter, digit or sign; "
                              "write `.` where there is no room",
                              x + 1);
        return JOB_REFUSE(job, plan->rows[y], err,
                          "room `%c` has no worn share; add it to `rooms`, as in {%c: 0.5}", row[x],
                          row[x]);
    }
    if (strlen(row) != width)
        return JOB_REFUSE(job, plan->rows[y], err,
                          "this row has %zu squares and the first has %zu; pad it with `.`",
                          strlen(row), width);
    if (plan->state_count == 0) return SURF_OK;
    if (strlen(plan->states[y]) != width || strspn(plan->states[y], state_letters) != width)
        return JOB_REFUSE(job, plan->states[y], err,
                          "a row of `states` must have one of `n`, `w` and `.` for each of the %zu "
                          "squares",
                          width);
    return SURF_OK;
}

surf_status wear_plan_check(job *job, const wear_plan *plan, surf_error *err) {
    if (!JOB_GIVEN(job, *plan)) return SURF_OK;
    size_t width = plan->row_count ? strlen(plan->rows[0]) : 0;
    if (width == 0 || width > SURF_MAX_SIDE)
        return JOB_REFUSE(job, plan->rows, err, "`rows` needs rows of 1 to the limit of %d squares",
                          SURF_MAX_SIDE);
    for (const wear_room *room = plan->rooms; room && room < plan->rooms + plan->room_count; room++)
        if (!is_room_letter(room->letter[0]) || room->letter[1])
            return JOB_REFUSE(job, room->letter, err,
                              "`%s` cannot name a room; use one letter, as in `rows`",
                              room->letter);
    if (plan->state_count && plan->state_count != plan->row_count)
        return JOB_REFUSE(job, plan->states, err, "`states` has %zu rows, but `rows` has %zu",
                          plan->state_count, plan->row_count);
    float shares[256];
    tabulate_rooms(plan, shares);
    for (size_t y = 0; y < plan->row_count; y++) SURF_TRY(check_row(job, plan, y, shares, err));
    return SURF_OK;
}

surf_status wear_plan_map(job *job, const wear_plan *plan, uint32_t seed, const surf_image **out,
                          surf_error *err) {
    *out = NULL;
    if (plan->row_count == 0) return SURF_OK;
    surf_plan rule = plan->rule;
    size_t width = strlen(plan->rows[0]), squares = width * plan->row_count, decayed = 0;
    float by_letter[256], *shares = SURF_NEW(job_arena(job), float, squares);
    uint8_t *states = SURF_NEW(job_arena(job), uint8_t, squares);
    if (!shares || !states) return surf_out_of_memory(err);
    tabulate_rooms(plan, by_letter);
    for (size_t i = 0; i < squares; i++) {
        shares[i] = by_letter[(uint8_t)plan->rows[i / width][i % width]];
        if (plan->state_count)
            states[i] = (uint8_t)(strchr(state_letters, plan->states[i / width][i % width]) -
                                  state_letters);
    }
    rule.width = (uint32_t)width;
    rule.height = (uint32_t)plan->row_count;
    rule.seed = seed;
    rule.worn_shares = shares;
    rule.states = states;
    surf_image *map = NULL;
    SURF_TRY(surf_plan_map(&rule, &map, &decayed, err));
    SURF_TRY(job_keep_image(job, map, err));
    job_fact_int(job, "decayed", (int64_t)decayed);
    *out = map;
    return SURF_OK;
}

typedef struct laid_plan {
    const surf_image *map;
    const surf_plan_grid *grid;
} laid_plan;

static bool is_worn(const void *user, const float position[3], const float normal[3]) {
    const laid_plan *plan = user;
    return surf_plan_is_worn(plan->map, plan->grid, position, normal);
}

surf_status wear_plan_limit(job *job, const wear_plan *plan, uint32_t seed, surf_wear_model *shape,
                            surf_error *err) {
    laid_plan *laid = SURF_NEW(job_arena(job), laid_plan, 1);
    if (!laid) return surf_out_of_memory(err);
    laid->grid = &plan->grid;
    SURF_TRY(wear_plan_map(job, plan, seed, &laid->map, err));
    shape->is_worn = laid->map ? is_worn : NULL;
    shape->user = laid;
    return SURF_OK;
}
