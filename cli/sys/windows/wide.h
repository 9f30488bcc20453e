/* Between our UTF-8 and Windows' UTF-16. */
#ifndef CLI_SYS_WINDOWS_WIDE_H
#define CLI_SYS_WINDOWS_WIDE_H

#include "base/memory.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* All three give NULL on failure, with GetLastError saying why. */
wchar_t *wide_text(surf_arena *arena, const char *text);
char *narrow_text(surf_arena *arena, const wchar_t *text);
/* Absolute and behind `\\?\`, which lifts the limit of 260 characters. */
wchar_t *wide_path(surf_arena *arena, const char *path);

#endif
