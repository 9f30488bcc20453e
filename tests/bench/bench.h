/* What benchmarks share. Each other .c file here is a program that `make bench` runs. */
#ifndef TESTS_BENCH_BENCH_H
#define TESTS_BENCH_BENCH_H

#include "base/bytes.h"
#include "base/context.h"
#include "image/image.h"

/* Ends the program if a call fails. The call passes `&err`, which this declares. */
#define BENCH_MUST(call)                                                                           \
    do {                                                                                           \
        surf_error err = {0};                                                                      \
        if ((call) != SURF_OK) bench_die("%s: %s", #call, err.message);                            \
    } while (0)
_Noreturn void bench_die(const char *format, ...) SURF_PRINTF(1, 2);

typedef struct bench_cost {
    double cpu, wall;  /* seconds */
    double peak_bytes; /* resident; of commands only */
} bench_cost;

/* The least cost of `runs` calls. */
bench_cost bench_call(int runs, void (*work)(void *user), void *user);
/* The least cost of `runs` runs of one command, which must succeed. It runs in the scratch folder
 * with `surftool` on PATH, the project's folder in $SOURCE and the corpus in $BENCH_DATA. */
bench_cost bench_command(int runs, const char *format, ...) SURF_PRINTF(2, 3);

surf_context *bench_context(uint32_t threads);
/* The path of a corpus file such as "models/Fox.glb"; NULL, with a note, if it is not there. */
const char *bench_data(const char *path);
/* The path of a file in the scratch folder. */
const char *bench_path(const char *path);
surf_bytes bench_read(const char *path);
surf_image *bench_read_png(const char *path);
void bench_write(const char *path, surf_bytes bytes);
void bench_write_png(const char *path, const surf_image *image);

/* Each prints one row: the figure, and how it stands against its target if it has one. */
void bench_report(const char *what, double value, const char *unit);
void bench_at_most(const char *what, double value, const char *unit, double target);
void bench_at_least(const char *what, double value, const char *unit, double target);

#endif
