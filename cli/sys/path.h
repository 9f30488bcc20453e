/* Paths as text, with `/` between the parts. Results are held by the arena; they are "" when it
 * has run out, so that one look at `arena->failed` serves a run of calls. */
#ifndef CLI_SYS_PATH_H
#define CLI_SYS_PATH_H

#include "base/memory.h"

/* `path` as seen from `folder`, without empty and `.` parts. The working directory is ".". */
const char *path_join(surf_arena *arena, const char *folder, const char *path);
const char *path_folder(surf_arena *arena, const char *path);
const char *path_name(const char *path);
/* From the name's last dot on, or "". */
const char *path_extension(const char *path);
const char *path_stem(surf_arena *arena, const char *path);
/* The way from a folder to a path. Both are results of path_identity. */
const char *path_relative(surf_arena *arena, const char *folder, const char *path);
/* One spelling for each file, present or not: absolute, with links and `..` resolved. */
const char *path_identity(surf_arena *arena, const char *path);
/* In small letters, as Windows and macOS compare names: Latin, Greek and Cyrillic. */
const char *path_folded(surf_arena *arena, const char *path);
/* Whether it begins at a root, so that no folder is put before it. */
bool path_is_absolute(const char *path);
/* Whether, as text, it is absolute or has a `..` part. */
bool path_may_leave(const char *path);
/* Whether `path` is `folder` or lies below it. Both are results of path_identity. */
bool path_is_within(const char *folder, const char *path);
/* Why a path that is to be written would not lead where its author meant, or NULL. */
const char *path_misreading(const char *path);

#endif
