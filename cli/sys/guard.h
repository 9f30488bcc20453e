/* Nothing that is written or removed may be a file that was read. file_read tells the guard of each
 * input, and stage.h asks it before each change, so no command can go round it. It goes by what a
 * file is and not by its path, which links, `..` and letter case can all disguise. Any thread may
 * call these. */
#ifndef CLI_SYS_GUARD_H
#define CLI_SYS_GUARD_H

#include "sys/file.h"

/* Protects a file that is going to be read. `stamp` is file_look's; only a plain file counts. */
surf_status guard_input(const char *path, file_stamp stamp, surf_error *err);
/* Refuses a path that leads to an input. */
surf_status guard_check(const char *path, surf_error *err);
/* Before the same work is done afresh, and at the end. */
void guard_forget(void);

#endif
