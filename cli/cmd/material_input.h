/* The `input` key of operations that take a picture or a set of PBR maps. */
#ifndef CLI_CMD_MATERIAL_INPUT_H
#define CLI_CMD_MATERIAL_INPUT_H

#include "job/job.h"

typedef struct material_input {
    const job_input *maps[SURF_PBR_MAPS];
    const job_input *metallic_roughness; /* loaded as `roughness` and `metallic` */
} material_input;

extern const surf_option material_input_options[];

/* The start of a row: {MATERIAL_INPUT(params, input), .help = "..."}. A lone path is the albedo. */
#define MATERIAL_INPUT(owner, member)                                                              \
    "input", SURF_GROUP(owner, member, material_input_options), .shorthand = "albedo"

/* Reads the maps that are given, which may be none, and refuses those of unequal size. */
surf_status material_input_load(job *job, const material_input *input, surf_pbr_set *out,
                                surf_error *err);

#endif
