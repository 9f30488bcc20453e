/* --help, from the tables. */
#ifndef CLI_REPORT_HELP_H
#define CLI_REPORT_HELP_H

#include "base/bytes.h"
#include "base/memory.h"
#include "job/usage.h"

/* `commands` ends with NULL. */
void help_general(surf_buffer *out, const usage *const *commands);
void help_command(surf_buffer *out, const usage *command);

const char *help_summary(surf_arena *arena, const usage *command);

#endif
