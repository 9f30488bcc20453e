#include "bench/bench.h"

#include "base/maths.h"
#include "codec/picture/png.h"
#include "sys/file.h"
#include "sys/host.h"
#include "sys/path.h"
#include "sys/stage.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static surf_arena arena;
static const char *scratch;

void bench_die(const char *format, ...) {
    va_list args;
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    fputc('\n', stderr);
    exit(1);
}

static bench_cost least(bench_cost a, bench_cost b) {
    return (bench_cost){SURF_MIN(a.cpu, b.cpu), SURF_MIN(a.wall, b.wall),
                        SURF_MIN(a.peak_bytes, b.peak_bytes)};
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bench_cost bench_call(int runs, void (*work)(void *user), void *user) {
    bench_cost best = {INFINITY, INFINITY, 0};
    while (runs--) {
        double cpu = cpu_seconds(), wall = host_seconds();
        work(user);
        best = least(best, (bench_cost){cpu_seconds() - cpu, host_seconds() - wall, 0});
    }
    return best;
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

/* GNU time gives the peak, since a child of this process would start with a copy of its memory. */
static bench_cost run_command(const char *command) {
    const char *folder = bench_path("."), *peak = bench_path(".peak");
    const char *script =
        surf_arena_printf(&arena, "PATH=\"$SURFTOOL_BUILD:$PATH\"; exec >/dev/null; %s", command);
    fflush(stdout);
    double start = host_seconds();
    pid_t child = fork();
    if (!child) {
        if (!chdir(folder)) execlp("time", "time", "-f%M", "-o", peak, "sh", "-c", script, NULL);
        _exit(127);
    }
    int status;
    struct rusage used;
    if (child < 0 || wait4(child, &status, 0, &used) != child || status)
        bench_die("`%s` failed, or GNU time is not installed", command);
    double wall = host_seconds() - start;
    return (bench_cost){seconds_of(used.ru_utime) + seconds_of(used.ru_stime), wall,
                        strtod((const char *)bench_read(peak).data, NULL) * 1024};
}

bench_cost bench_command(int runs, const char *format, ...) {
    char command[4096];
    va_list args;
    va_start(args, format);
    vsnprintf(command, sizeof command, format, args);
    va_end(args);
    bench_cost best = {INFINITY, INFINITY, INFINITY};
    while (runs--) best = least(best, run_command(command));
    return best;
}

surf_context *bench_context(uint32_t threads) {
    surf_context_params params;
    surf_context_params_init(&params, sizeof params);
    params.threads = threads;
    surf_context *ctx;
    BENCH_MUST(surf_context_create(&params, &ctx, &err));
    return ctx;
}

const char *bench_data(const char *path) {
    const char *folder = host_variable("BENCH_DATA");
    const char *found = path_join(&arena, folder ? folder : ".", path);
    if (file_look(found).kind != FILE_ABSENT) return found;
    printf("left out: %s is not in BENCH_DATA\n", path);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch(void) {
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *bench_path(const char *path) {
    if (!scratch) {
        const char *base = host_variable("TMPDIR");
        scratch = mkdtemp(surf_arena_printf(&arena, "%s/surftool-XXXXXX", base ? base : "/tmp"));
        if (!scratch || atexit(remove_scratch)) bench_die("cannot make a scratch folder");
    }
    return path_join(&arena, scratch, path);
}

surf_bytes bench_read(const char *path) {
    surf_bytes bytes;
    BENCH_MUST(file_read(bench_path(path), FILE_SIZE_LIMIT, &arena, &bytes, &err));
    return bytes;
}

surf_image *bench_read_png(const char *path) {
    surf_image *image;
    BENCH_MUST(png_decode(bench_read(path), &image, &err));
    return image;
}

void bench_write(const char *path, surf_bytes bytes) {
    BENCH_MUST(file_write(bench_path(path), bytes, &err));
}

void bench_write_png(const char *path, const surf_image *image) {
    surf_buffer file = {0};
    surf_context *ctx = bench_context(1);
    BENCH_MUST(png_encode(ctx, image, PNG_FAST, &file, &err));
    bench_write(path, surf_buffer_bytes(&file));
    surf_buffer_free(&file);
    surf_context_destroy(ctx);
}

static void print_row(const char *what, double value, const char *unit, const char *verdict) {
    printf("%-64s %10.4g %-14s %s\n", what, value, unit, verdict);
    fflush(stdout);
}

void bench_report(const char *what, double value, const char *unit) {
    print_row(what, value, unit, "");
}

void bench_at_most(const char *what, double value, const char *unit, double target) {
    print_row(
        what, value, unit,
        surf_arena_printf(&arena, "%s: at most %.4g", value <= target ? "met" : "MISSED", target));
}

void bench_at_least(const char *what, double value, const char *unit, double target) {
    print_row(
        what, value, unit,
        surf_arena_printf(&arena, "%s: at least %.4g", value >= target ? "met" : "MISSED", target));
}
