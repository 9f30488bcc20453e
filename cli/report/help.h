/* --help, from the tables. */
#ifndef CLI_REPORT_HELP_H
#define CLI_REPORT_HELP_H

#include "base/bytes.h"
#include "job/usage.h"

/* `commands` ends with NULL. */
void help_general(surf_buffer *out, const usage *const *commands);
void help_command(surf_buffer *out, const usage *command);

static inline const char *help_summary(const usage *command) {
    return command->operation ? command->operation->summary : command->summary;
}

#endif
