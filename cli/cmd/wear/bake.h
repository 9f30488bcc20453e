/* What wear on a texture and wear on a model share. */
#ifndef CLI_CMD_WEAR_BAKE_H
#define CLI_CMD_WEAR_BAKE_H

#include "cmd/material_input.h"
#include "cmd/wear/grunge.h"
#include "cmd/wear/takes.h"
#include "geom/view/preview.h"
#include "ops/wear/shape.h"

extern const job_mode wear_texture_mode, wear_model_mode;

typedef struct wear_set_keys {
    material_input input;
    wear_keys takes;
    surf_wear_params wear;
    wear_grunge_keys grunge;
    const job_input *palette, *seams;
} wear_set_keys;

extern const surf_option wear_set_options[];
/* In the order of surf_wear_output, and then `preview`. */
extern const job_port wear_set_outputs[];

typedef struct wear_bake {
    job *job;
    const wear_set_keys *keys;
    surf_pbr_set set;
    surf_weathering *weathering;
    /* The mode's own: turns worn maps into the picture for the preview. */
    surf_status (*show)(const struct wear_bake *bake, const surf_pbr_set *maps, surf_place place,
                        surf_image **look, surf_error *err);
    const void *user;
} wear_bake;

/* For a mode's `check`. */
surf_status wear_check_set(job *job, const wear_set_keys *keys, surf_error *err);
/* Declares every output. The preview is one for each take, or one for each amount. */
surf_status wear_expect_set(job *job, const wear_set_keys *keys, bool preview_each_take,
                            surf_error *err);
/* Reads the inputs, and makes `weathering`, which lasts as long as the job. `model` may be NULL. */
surf_status wear_bake_begin(wear_bake *bake, const surf_wear_model *model, surf_error *err);
/* The `make` of a wear_takes, whose `user` is the bake. */
surf_status wear_bake_take(void *user, surf_place place, float amount, surf_image **look,
                           surf_error *err);

#endif
