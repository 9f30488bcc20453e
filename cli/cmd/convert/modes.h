/* The modes of `convert`, and what they share. */
#ifndef CLI_CMD_CONVERT_MODES_H
#define CLI_CMD_CONVERT_MODES_H

#include "job/job.h"

extern const job_mode convert_wad_mode, convert_model_mode, convert_set_mode, convert_picture_mode;

/* A whole row, for a `const job_input *`. */
#define CONVERT_PALETTE_OPTION(owner, member)                                                      \
    "palette", SURF_VALUE(owner, member),                                                          \
        .help = "Colour is snapped to this palette, and comes out indexed with its entries."

/* Refuses `reserved` without a palette. */
surf_status convert_check_palette(job *job, const surf_convert_params *params,
                                  const job_input *palette, surf_error *err);

#endif
