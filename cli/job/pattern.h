/* Patterns of paths, held against text. glob.c holds the same patterns against the disk. */
#ifndef CLI_JOB_PATTERN_H
#define CLI_JOB_PATTERN_H

#include "job/usage.h"

/* `*` and `?` match within a name, in any letter case, and a part that is `**` any depth of
 * folders. A last part with no wildcard, or with a `/` after it, also fits all that lies below it.
 */
bool pattern_fits(const char *pattern, const char *path);
bool patterns_fit(flag_list patterns, const char *path);

#endif
