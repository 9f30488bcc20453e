/* surftool with failing allocations: `surftool-failing ARGUMENTS` runs the command once for each
 * allocation that it makes, failing that one. Each run must either do without the memory and print
 * what a sound run does, or exit with status 3 and say why. The folder `out` is emptied between
 * runs, and must never hold a temporary file. Under ASan a
 * leak or a bad access is a fault too.
 *
 * The allocator is replaced for the whole process, so the libraries' allocations fail as well, and
 * the linker wraps the arena, which would otherwise fail only once for each of its blocks. */
#include "base/memory.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef SANITIZED
#define NEXT(name) __interceptor_##name
#else
#define NEXT(name) __libc_##name
#endif
/* The allocator is called before the sanitizer is ready. */
#define EARLY __attribute__((no_sanitize("address", "undefined")))

void *NEXT(malloc)(size_t size);
void *NEXT(calloc)(size_t count, size_t size);
void *NEXT(realloc)(void *block, size_t size);
void *NEXT(memalign)(size_t alignment, size_t size);
int __real_main(int argc, char **argv);
int __wrap_main(int argc, char **argv);
void *__real_surf_arena_alloc(surf_arena *arena, size_t count, size_t size);
void *__wrap_surf_arena_alloc(surf_arena *arena, size_t count, size_t size);
void *__real_surf_arena_copy(surf_arena *arena, const void *bytes, size_t size);
void *__wrap_surf_arena_copy(surf_arena *arena, const void *bytes, size_t size);
char *__wrap_surf_arena_printf(surf_arena *arena, const char *format, ...) SURF_PRINTF(2, 3);

enum { TEXT_SIZE = 8192, FAULTS_SHOWN = 5 };

static unsigned long *made; /* shared with the parent */
static unsigned long doomed;
static bool trapping;
/* Only the main thread's fail, so that the order is fixed and a sanitizer's own threads start. */
static _Thread_local bool counting;

EARLY static bool fails(void) {
    if (!counting || ++*made != doomed) return false;
    if (trapping) __builtin_trap();
    errno = ENOMEM;
    return true;
}

EARLY void *malloc(size_t size) {
    return fails() ? NULL : NEXT(malloc)(size);
}

EARLY void *calloc(size_t nmemb, size_t size) {
    return fails() ? NULL : NEXT(calloc)(nmemb, size);
}

EARLY void *realloc(void *ptr, size_t size) {
    return fails() ? NULL : NEXT(realloc)(ptr, size);
}

EARLY void *aligned_alloc(size_t alignment, size_t size) {
    return fails() ? NULL : NEXT(memalign)(alignment, size);
}

static bool arena_fails(surf_arena *arena) {
    bool failed = fails();
    arena->failed |= failed;
    return failed;
}

void *__wrap_surf_arena_alloc(surf_arena *arena, size_t count, size_t size) {
    return arena_fails(arena) ? NULL : __real_surf_arena_alloc(arena, count, size);
}

void *__wrap_surf_arena_copy(surf_arena *arena, const void *bytes, size_t size) {
    return arena_fails(arena) ? NULL : __real_surf_arena_copy(arena, bytes, size);
}

char *__wrap_surf_arena_printf(surf_arena *arena, const char *format, ...) {
    char text[TEXT_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    return __wrap_surf_arena_copy(arena, text, strlen(text));
}

typedef struct outcome {
    int status;
    size_t files, temporaries;
    char out[TEXT_SIZE], err[TEXT_SIZE];
} outcome;

static void read_back(int file, char *text) {
    ssize_t size = pread(file, text, TEXT_SIZE - 1, 0);
    text[size > 0 ? size : 0] = 0;
    close(file);
}

static size_t files_removed, hidden_removed;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    files_removed += type == FTW_F;
    hidden_removed += path[walk->base] == '.';
    return remove(path);
}

static outcome run_failing(int argc, char **argv, unsigned long allocation) {
    outcome result = {0};
    int out = memfd_create("out", 0), err = memfd_create("err", 0), status = 0;
    *made = 0;
    doomed = allocation;
    pid_t child = fork();
    if (child == 0) {
        dup2(out, STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
        alarm(60);
        counting = true;
        status = __real_main(argc, argv);
        counting = false;
        exit(status);
    }
    if (child < 0 || waitpid(child, &status, 0) != child) abort();
    result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    read_back(out, result.out);
    read_back(err, result.err);
    files_removed = hidden_removed = 0;
    nftw("out", remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    result.files = files_removed;
    result.temporaries = hidden_removed;
    return result;
}

static const char *fault_of(const outcome *run, const outcome *sound) {
    if (run->temporaries) return "a temporary file";
    if (run->status == sound->status)
        return strcmp(run->out, sound->out) != 0 || run->files != sound->files ? "another result"
                                                                               : NULL;
    if (run->status != 3) return "a status other than 3";
    return strstr(run->err, "memory") ? NULL : "no word of memory";
}

/* FAIL_EVERY=N tries one allocation in N. FAIL_ONLY=N fails that one without forking, and
 * FAIL_TRAP=N stops at it, for a debugger. */
int __wrap_main(int argc, char **argv) {
    made = mmap(NULL, sizeof *made, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (made == MAP_FAILED) abort();
    const char *trap = getenv("FAIL_TRAP"), *only = trap ? trap : getenv("FAIL_ONLY");
    if (only) {
        doomed = strtoul(only, NULL, 10);
        trapping = trap != NULL;
        counting = true;
        return __real_main(argc, argv);
    }

    const char *every = getenv("FAIL_EVERY");
    outcome sound = run_failing(argc, argv, 0);
    unsigned long total = *made, step = every ? strtoul(every, NULL, 10) : 1, faults = 0,
                  refusals = 0;
    if (sound.status > 1) {
        fprintf(stderr, "the command fails as it is: %s", sound.err);
        return 1;
    }
    for (unsigned long allocation = 1; allocation <= total; allocation += step ? step : 1) {
        outcome run = run_failing(argc, argv, allocation);
        const char *fault = fault_of(&run, &sound);
        refusals += run.status == 3;
        if (fault && ++faults <= FAULTS_SHOWN)
            fprintf(stderr, "FAIL_ONLY=%lu gives %s (%d):\n%.1500s\n", allocation, fault,
                    run.status, run.err);
    }
    printf("%lu allocations, %lu refusals, %lu faults\n", total, refusals, faults);
    return faults || !refusals;
}
