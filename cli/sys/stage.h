/* Writing files whole or not at all. A file is staged under a temporary name beside its target and
 * renamed when all that belong with it are whole. Any thread may call these. */
#ifndef CLI_SYS_STAGE_H
#define CLI_SYS_STAGE_H

#include "base/bytes.h"

/* Files that are renamed together. Starts as {0}; belongs to one thread at a time for
 * stage_commit, stage_discard and stage_move. */
typedef struct stage {
    struct staged_file *files;
} stage;

/* Call it before any other thread starts. From then on an interrupt removes staged files before it
 * ends the process, and a file-size limit fails a write instead of killing. */
void stage_guard_signals(void);

/* Makes missing folders. With `keep_unchanged`, a target that holds these bytes is left alone. */
surf_status stage_write(stage *s, const char *path, surf_bytes bytes, bool keep_unchanged,
                        surf_error *err);
/* Both leave the stage empty. An interrupt waits for a commit to finish. */
surf_status stage_commit(stage *s, surf_error *err);
void stage_discard(stage *s);
void stage_move(stage *to, stage *from);
/* Removes the folders that were made for files which were then discarded. */
void stage_tidy(void);

/* Stages and commits one file. */
surf_status file_write(const char *path, surf_bytes bytes, surf_error *err);
/* Sets the time of last change to now. */
void file_touch(const char *path);
void file_remove(const char *path);

#endif
