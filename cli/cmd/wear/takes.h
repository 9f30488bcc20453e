/* What the modes that wear a picture share: their keys, and the loop over takes. A take is one
 * variant at one amount. */
#ifndef CLI_CMD_WEAR_TAKES_H
#define CLI_CMD_WEAR_TAKES_H

#include "job/job.h"

#define WEAR_EACH_TAKE (JOB_VARIANT | JOB_FRAME)

/* Splice wear_keys_options into a mode's table, beside the library's own. */
typedef struct wear_keys {
    const float *amounts;
    size_t amount_count;
    const job_input *protect, *amount_mask;
} wear_keys;

extern const surf_option wear_keys_options[];

/* The amount of a frame, which is the default if none is given. */
float wear_amount(const wear_keys *keys, uint32_t frame);
/* Declares one port's pictures, by its placeholders. */
surf_status wear_expect(job *job, const job_port *port, const wear_keys *keys, uint32_t variants,
                        surf_error *err);
/* Reads an optional mask, and refuses one that is not of the size of `like`. */
surf_status wear_load_mask(job *job, const job_input *input, const char *key,
                           const surf_image *like, const surf_image **out, surf_error *err);
/* The same for `protect` and `amount_mask`. */
surf_status wear_load_masks(job *job, const wear_keys *keys, const surf_image *like,
                            surf_wear_common *common, surf_error *err);

typedef struct wear_takes {
    const wear_keys *keys;
    uint32_t variants;
    /* How the new picture looks, for the `preview` port (which has JOB_FRAME); NULL for none. */
    const surf_image *before;
    /* Makes and emits the take's pictures. If `look` is not NULL it also hands over a picture like
     * `before`, which the caller destroys. */
    surf_status (*make)(void *user, surf_place place, float amount, surf_image **look,
                        surf_error *err);
    void *user;
} wear_takes;

/* Runs every take, and emits for each amount the preview: new beside worn, tiled 3 x 3. */
surf_status wear_run_takes(job *job, const wear_takes *takes, surf_error *err);

#endif
