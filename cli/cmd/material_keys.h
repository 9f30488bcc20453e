/* The key `materials`: keys that override the job's for the materials whose names fit a pattern.
 *
 * A mode keeps the keys that may be overridden in one struct, with one table. It splices that
 * table into its own, and declares the key with MATERIAL_RULES. */
#ifndef CLI_CMD_MATERIAL_KEYS_H
#define CLI_CMD_MATERIAL_KEYS_H

#include "job/job.h"

/* Declares `rule`, a struct of a pattern and `keys_type`, and its table `rule##_options`. */
#define MATERIAL_RULE(rule, keys_type, keys_table)                                                 \
    typedef struct rule {                                                                          \
        const char *pattern;                                                                       \
        keys_type keys;                                                                            \
    }(rule);                                                                                       \
    static const surf_option rule##_options[] = {                                                  \
        {"pattern", SURF_VALUE(rule, pattern),                                                     \
         .help = "Names of materials, with `*` and `?`, in any letter case."},                     \
        {"keys", SURF_GROUP(rule, keys, keys_table), .help = "Keys for those materials."},         \
        {0}}

/* The start of the key's row. */
#define MATERIAL_RULES(owner, member, count, rule)                                                 \
    "materials", SURF_MAP(owner, member, count, rule##_options), .max_count = 1024

/* Gives each of the asset's materials its keys: `own`, the job's, with those of each rule that fits
 * it laid over them. Materials that the same rules fit share one struct. `row` is the key's row,
 * and `owner` the struct that holds it. A rule that fits no material is refused. */
surf_status material_keys_resolve(job *job, const surf_asset *asset, const surf_option *row,
                                  const void *owner, const void *own, const void ***out,
                                  surf_error *err);

#endif
