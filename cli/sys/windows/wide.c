#include "sys/windows/wide.h"

#include <wchar.h>

static void *allocate(surf_arena *arena, size_t count, size_t size) {
    void *memory = surf_arena_alloc(arena, count, size);
    if (!memory) SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return memory;
}

wchar_t *wide_text(surf_arena *arena, const char *text) {
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = allocate(arena, (size_t)count, sizeof *wide);
    return wide && MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count) ? wide : NULL;
}

char *narrow_text(surf_arena *arena, const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = allocate(arena, (size_t)size, 1);
    return narrow && WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL) ? narrow
                                                                                         : NULL;
}

wchar_t *wide_path(surf_arena *arena, const char *path) {
    enum { ROOM = 6 }; /* for the longer prefix, less the slashes that it replaces */
    const wchar_t *given = wide_text(arena, path);
    DWORD count = given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
    wchar_t *full = count ? allocate(arena, count + ROOM, sizeof *full) : NULL;
    if (!full || !GetFullPathNameW(given, count, full + ROOM, NULL)) return NULL;
    full += ROOM;
    if (full[0] != L'\\') return wmemcpy(full - 4, L"\\\\?\\", 4);
    bool is_device = (full[2] == L'.' || full[2] == L'?') && full[3] == L'\\';
    return is_device ? full : wmemcpy(full - ROOM, L"\\\\?\\UNC", ROOM + 1);
}
