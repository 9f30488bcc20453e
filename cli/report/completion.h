/* Shell completions, from the tables. */
#ifndef CLI_REPORT_COMPLETION_H
#define CLI_REPORT_COMPLETION_H

#include "base/bytes.h"
#include "job/usage.h"

/* False if `shell` is not bash, zsh or fish. `commands` ends with NULL. */
bool completion_write(surf_buffer *out, const char *shell, const usage *const *commands);

#endif
