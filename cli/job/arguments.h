/* Reads a subcommand's arguments. */
#ifndef CLI_JOB_ARGUMENTS_H
#define CLI_JOB_ARGUMENTS_H

#include "codec/yaml.h"
#include "job/usage.h"

typedef struct arguments {
    const char **operands;
    size_t operand_count;
    doc_node keys; /* a map of the recipe keys that were given as flags */
} arguments;

/* `words` follow the subcommand's name and end with NULL. Flags are written into `settings`, whose
 * other fields keep their values. The error is the first, but the flags after it are read too,
 * since they may say how it is to be reported. */
surf_status arguments_parse(const usage *command, char *const *words, surf_arena *arena,
                            void *settings, arguments *out, surf_error *err);

#endif
