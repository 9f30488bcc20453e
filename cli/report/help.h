/* --help, from the tables. */
#ifndef CLI_REPORT_HELP_H
#define CLI_REPORT_HELP_H

#include "base/bytes.h"
#include "base/memory.h"
#include "job/usage.h"

/* `commands` ends with NULL. */
void help_general(surf_buffer *out, const usage *const *commands);
/* Unless it is `in_full`, that of an operation has only the usual keys and options, in brief. */
void help_command(surf_buffer *out, const usage *command, bool in_full);

const char *help_summary(surf_arena *arena, const usage *command);

#endif
