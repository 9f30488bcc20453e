/* The subcommands. */
#ifndef CLI_CMD_COMMAND_H
#define CLI_CMD_COMMAND_H

#include "job/arguments.h"

enum { EXIT_DIFFERENT = 1, EXIT_BAD_INPUT = 2, EXIT_CANNOT_WRITE = 3 };

typedef struct command {
    usage usage;
    size_t settings_size; /* of the struct that its flags are read into, which starts as zeros */
    /* Returns the exit status, having printed any error. The arena lasts until then. */
    int (*run)(const struct command *self, void *settings, const arguments *given,
               surf_arena *arena);
    /* Optional: tells scripts of a run that was refused, in the ways that its flags ask for. */
    void (*on_refusal)(const void *settings, const surf_error *why);
} command;

extern const job_operation wear_operation, lightbake_operation, wetsim_operation, mesh_operation,
    convert_operation;
extern const command wear_command, lightbake_command, wetsim_command, mesh_command, convert_command,
    build_command, check_command, diff_command, digest_command, info_command, init_command,
    schema_command, completions_command;
/* Both print the error, call `on_refusal`, and return the exit status. */
int command_refuse(const command *c, const void *settings, const surf_error *why);
int command_misused(const command *c, const void *settings, const char *format, ...)
    SURF_PRINTF(3, 4);
/* An `on_refusal` for settings that begin with batch_settings: it prints the JSON report. */
void command_report_refusal(const void *settings, const surf_error *why);

/* Both end with NULL. Each usage is the first member of its command. */
extern const job_operation *const all_operations[];
extern const usage *const all_commands[];

/* The whole program, for the arguments that follow its name. */
int command_line_run(char *const *words);

#endif
