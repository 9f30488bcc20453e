/* The `plan` key, for the modes that take one. */
#ifndef CLI_CMD_WEAR_PLAN_KEYS_H
#define CLI_CMD_WEAR_PLAN_KEYS_H

#include "job/job.h"

typedef struct wear_room {
    const char *letter;
    float worn_share;
} wear_room;

typedef struct wear_plan {
    const char *const *rows, *const *states;
    const wear_room *rooms;
    size_t row_count, state_count, room_count;
    surf_plan rule;
    surf_plan_grid grid; /* for surf_plan_is_worn */
} wear_plan;

/* For a row such as {"plan", SURF_GROUP(params, plan, wear_plan_options), .help = "..."}. */
extern const surf_option wear_plan_options[];

#define WEAR_NO_ROOM '.'

/* For a mode's `check`. A plan that is not given has no rows, and passes. */
surf_status wear_plan_check(job *job, const wear_plan *plan, surf_error *err);
/* The map lasts as long as the job, and is NULL if there is no plan. Adds the fact `decayed`. */
surf_status wear_plan_map(job *job, const wear_plan *plan, uint32_t seed, const surf_image **out,
                          surf_error *err);

/* Limits wear on a model to the plan's worn squares, if there is a plan. */
surf_status wear_plan_limit(job *job, const wear_plan *plan, uint32_t seed, surf_wear_model *shape,
                            surf_error *err);

#endif
