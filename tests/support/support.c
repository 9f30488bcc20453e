#include "support/support.h"

#include "base/hash.h"
#include "codec/picture/png.h"
#include "sys/file.h"
#include "sys/guard.h"
#include "sys/path.h"
#include "sys/stage.h"

#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each test is a process, so these are the test's own. */
static surf_arena arena;
static surf_buffer warnings;
static SURF_ARRAY(surf_image *) images;
static SURF_ARRAY(surf_context *) contexts;
static const char *scratch;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

__attribute__((destructor)) static void clean_up(void) {
    if (scratch) nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    for (size_t i = 0; i < images.count; i++) surf_image_destroy(images.items[i]);
    for (size_t i = 0; i < contexts.count; i++) surf_context_destroy(contexts.items[i]);
    free(images.items);
    free(contexts.items);
    surf_buffer_free(&warnings);
    surf_arena_free(&arena);
}

static void on_warning(void *user, const char *message) {
    surf_put_format(user, "%s\n", message);
}

surf_context *test_context(uint32_t threads, bool wide) {
    surf_context_params params;
    surf_context_params_init(&params, sizeof params);
    params.threads = threads;
    params.plain_kernels = !wide;
    params.on_warning = on_warning;
    params.user = &warnings;
    surf_context *ctx;
    MUST(surf_context_create(&params, &ctx, &err));
    cr_assert(SURF_PUSH(contexts, ctx));
    return ctx;
}

const char *test_warnings(void) {
    return warnings.size ? (const char *)warnings.data : "";
}

surf_arena *test_arena(void) {
    return &arena;
}

surf_image *test_keep(surf_image *image) {
    cr_assert(SURF_PUSH(images, image));
    return image;
}

surf_image *test_image(uint32_t width, uint32_t height, surf_format format) {
    surf_image *image;
    MUST(surf_image_create(width, height, format, &image, &err));
    return test_keep(image);
}

uint32_t test_random(uint32_t *state) {
    return surf_mix(*state += 0x9e3779b9U);
}

float test_random_unit(uint32_t *state) {
    return surf_hash_unit(test_random(state));
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    cr_assert_not_null(value, "%s is not set; run the tests with `make test`", name);
    return value;
}

const char *test_source(const char *path) {
    return path_join(&arena, variable("SOURCE"), path);
}

/* The scratch folder is `work` in here, beside what a command prints. */
static const char *outer_path(const char *name) {
    if (!scratch) {
        const char *base = getenv("TMPDIR");
        scratch = mkdtemp(surf_arena_printf(&arena, "%s/surftool-XXXXXX", base ? base : "/tmp"));
        cr_assert(scratch && mkdir(path_join(&arena, scratch, "work"), 0777) == 0);
    }
    return path_join(&arena, scratch, name);
}

const char *test_path(const char *path) {
    return *path == '/' ? path : path_join(&arena, outer_path("work"), path);
}

void test_write(const char *path, const void *bytes, size_t size) {
    guard_forget(); /* a test may replace a file that it has read */
    MUST(file_write(test_path(path), (surf_bytes){bytes, size}, &err));
    stage_tidy();
}

static const char *vformat(const char *format, va_list args) SURF_PRINTF(1, 0);
static const char *vformat(const char *format, va_list args) {
    char *text;
    int length = vasprintf(&text, format, args);
    cr_assert_geq(length, 0);
    const char *kept = surf_arena_copy(&arena, text, (size_t)length);
    free(text);
    return kept;
}

/* Declares `name` as the text of the enclosing function's `format` and arguments. */
#define FORMATTED(name)                                                                            \
    va_list args;                                                                                  \
    va_start(args, format);                                                                        \
    const char *const name = vformat(format, args);                                                \
    va_end(args)

void test_write_text(const char *path, const char *format, ...) {
    FORMATTED(text);
    test_write(path, text, strlen(text));
}

void test_write_png(const char *path, const surf_image *image) {
    surf_buffer file = {0};
    MUST(png_encode(test_context(1, true), image, PNG_FAST, &file, &err));
    test_write(path, file.data, file.size);
    surf_buffer_free(&file);
}

surf_bytes test_read(const char *path) {
    surf_bytes bytes;
    surf_error err = {0};
    surf_status status = file_read(test_path(path), FILE_SIZE_LIMIT, &arena, &bytes, &err);
    cr_assert_eq(status, SURF_OK, "%s: %s", path, err.message);
    return bytes;
}

surf_image *test_read_png(const char *path) {
    surf_image *image;
    MUST(png_decode(test_read(path), &image, &err));
    return test_keep(image);
}

bool test_exists(const char *path) {
    return file_look(test_path(path)).kind != FILE_ABSENT;
}

static test_run run_shell(const char *command) {
    const char *out = outer_path("stdout"), *err = outer_path("stderr"), *work = test_path(".");
    const char *script = surf_arena_printf(
        &arena, "unset SURFTOOL_CACHE MAKEFLAGS MAKELEVEL; PATH=\"$SURFTOOL_BUILD:$PATH\"\n%s",
        command);
    pid_t child = fork();
    if (!child) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        if (!chdir(work) && freopen("/dev/null", "r", stdin) && freopen(out, "w", stdout) &&
            freopen(err, "w", stderr))
            execl("/bin/sh", "sh", "-c", script, (char *)NULL);
        _exit(127);
    }
    int status = 0;
    cr_assert(child > 0 && waitpid(child, &status, 0) == child);
    return (test_run){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                      (const char *)test_read(out).data, (const char *)test_read(err).data};
}

test_run test_shell(const char *format, ...) {
    FORMATTED(command);
    return run_shell(command);
}

test_run test_shell_ok(const char *format, ...) {
    FORMATTED(command);
    test_run run = run_shell(command);
    cr_assert_eq(run.status, 0, "`%s` exited %d: %s%s", command, run.status, run.out, run.err);
    return run;
}

void test_shell_refuses(const char *word, const char *format, ...) {
    FORMATTED(command);
    test_run run = run_shell(command);
    cr_expect(run.status == 2 && strstr(run.err, word),
              "`%s` exited %d, and should name \"%s\": %s", command, run.status, word, run.err);
}
