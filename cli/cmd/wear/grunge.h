/* The key `grunge`. */
#ifndef CLI_CMD_WEAR_GRUNGE_H
#define CLI_CMD_WEAR_GRUNGE_H

#include "job/job.h"

typedef struct wear_grunge_keys {
    const job_input *grime, *stains, *chips, *scrapes, *blotches, *cracks, *moss, *dust;
} wear_grunge_keys;

extern const surf_option wear_grunge_options[];

/* A row of an option table. */
#define WEAR_GRUNGE_OPTION(owner, member)                                                          \
    "grunge", SURF_GROUP(owner, member, wear_grunge_options),                                      \
        .help = "Under `look: photo`, pictures of any size that say where each effect starts: "    \
                "where they are lightest. On a model they are projected along its three axes."

surf_status wear_load_grunge(job *job, const wear_grunge_keys *keys, surf_wear_grunge *grunge,
                             surf_error *err);

#endif
