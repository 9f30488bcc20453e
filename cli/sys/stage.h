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

enum {
    STAGE_KEEP_UNCHANGED = 1, /* a target that holds these bytes is left alone */
    STAGE_IN_PLACE = 2        /* it may replace an input, which guard.h otherwise refuses */
};

/* Makes missing folders. */
surf_status stage_write(stage *s, const char *path, surf_bytes bytes, unsigned flags,
                        surf_error *err);
/* Puts all of the files in place, or else leaves every target as it was. An interrupt waits for it.
 * This and the next leave the stage empty. */
surf_status stage_commit(stage *s, surf_error *err);
void stage_discard(stage *s);
void stage_move(stage *to, stage *from);
/* Whether a commit would replace other bytes at a path that `is_expected` does not vouch for. */
bool stage_replaces(const stage *s, bool (*is_expected)(void *user, const char *path), void *user);
/* Removes the folders that were made for files which were then discarded. */
void stage_tidy(void);

/* Stages and commits one file. */
surf_status file_write(const char *path, surf_bytes bytes, surf_error *err);
/* Sets the time of last change to now. */
void file_touch(const char *path);
/* Sets it to long ago, so that build tools take the file for out of date. */
void file_backdate(const char *path);
/* False if it stays, as an input does. */
bool file_remove(const char *path);
/* Removes the folders between `top` and `path` for as long as they are empty. */
void folder_remove_empty(const char *top, const char *path);

#endif
