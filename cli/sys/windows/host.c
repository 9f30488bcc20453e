#include "sys/host.h"

#include "base/context.h"
#include "base/maths.h"
#include "base/thread.h"
#include "sys/windows/wide.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>

/* Arguments and variables last as long as the process. */
static struct {
    surf_mutex lock;
    surf_arena arena;
    UINT code_page; /* the console's own, which outlives us */
    unsigned columns;
} process;

static void restore_console(void) {
    fflush(stdout);
    SetConsoleOutputCP(process.code_page);
}

static void ready_streams(void) {
    /* Digest lines and JSON are the same bytes as on other systems. */
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    process.code_page = GetConsoleOutputCP();
    if (process.code_page && SetConsoleOutputCP(CP_UTF8)) atexit(restore_console);
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    CONSOLE_SCREEN_BUFFER_INFO screen;
    DWORD mode;
    if (GetConsoleMode(console, &mode) &&
        SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) &&
        GetConsoleScreenBufferInfo(console, &screen))
        process.columns = (unsigned)(screen.srWindow.Right - screen.srWindow.Left + 1);
}

/* The C library's own arguments are in a code page that cannot spell most names. */
char **host_start(int argc, char **argv) {
    (void)argv;
    ready_streams();
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &argc);
    char **words = wide ? SURF_NEW(&process.arena, char *, (size_t)argc + 1) : NULL;
    for (int i = 1; words && i < argc; i++) words[i - 1] = narrow_text(&process.arena, wide[i]);
    LocalFree(wide);
    return process.arena.failed ? NULL : words;
}

bool host_leaves_wildcards(void) {
    return true;
}

const char *host_variable(const char *name) {
    surf_mutex_lock(&process.lock);
    const wchar_t *wide = wide_text(&process.arena, name), *value = wide ? _wgetenv(wide) : NULL;
    const char *narrow = value && *value ? narrow_text(&process.arena, value) : NULL;
    surf_mutex_unlock(&process.lock);
    return narrow;
}

uint32_t host_cpus(void) {
    DWORD_PTR allowed = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return (uint32_t)SURF_CLAMP(__builtin_popcountll(allowed), 1, SURF_MAX_THREADS);
}

uint64_t host_memory(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? status.ullTotalPhys : (uint64_t)4 << 30;
}

/* Windows' heap has no such setting. */
void host_keep_freed_memory(void) {}

double host_seconds(void) {
    LARGE_INTEGER count, rate;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&rate);
    return (double)count.QuadPart / (double)rate.QuadPart;
}

void host_sleep(double seconds) {
    Sleep((DWORD)(seconds * 1000));
}

unsigned host_terminal_columns(void) {
    return process.columns;
}

bool host_wants_color(void) {
    return process.columns && !_wgetenv(L"NO_COLOR");
}

/* Handles fit in 32 bits, as Windows promises for sharing them between its two kinds of process. */
int host_lock(const char *path) {
    surf_arena scratch = {0};
    const wchar_t *wide = wide_path(&scratch, path);
    HANDLE file = wide ? CreateFileW(wide, GENERIC_READ | GENERIC_WRITE,
                                     FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                     OPEN_ALWAYS, 0, NULL)
                       : INVALID_HANDLE_VALUE;
    surf_arena_free(&scratch);
    if (file == INVALID_HANDLE_VALUE) return -1;
    if (LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &(OVERLAPPED){0}))
        return HandleToLong(file);
    CloseHandle(file);
    return -1;
}

void host_unlock(int lock) {
    if (lock < 0) return;
    UnlockFileEx(LongToHandle(lock), 0, 1, 0, &(OVERLAPPED){0});
    CloseHandle(LongToHandle(lock));
}
