/* What tests share: contexts, seeded numbers, a scratch folder, and running the command line.
 * Criterion runs each test in a process of its own; all that these return is freed when it ends. */
#ifndef TESTS_SUPPORT_SUPPORT_H
#define TESTS_SUPPORT_SUPPORT_H

#include "base/bytes.h"
#include "base/context.h"
#include "base/memory.h"
#include "image/image.h"

#include <criterion/criterion.h>

/* Asserts that a call succeeds. The call passes `&err`, which this declares. */
#define MUST(call)                                                                                 \
    do {                                                                                           \
        surf_error err = {0};                                                                      \
        surf_status status_ = (call);                                                              \
        cr_assert_eq(status_, SURF_OK, "%s: %s", #call, err.message);                              \
    } while (0)
/* Expects that a call fails with a message that holds `word`. */
#define MUST_FAIL(call, word)                                                                      \
    do {                                                                                           \
        surf_error err = {0};                                                                      \
        surf_status status_ = (call);                                                              \
        cr_expect(status_ != SURF_OK && strstr(err.message, word), "%s: status %d, \"%s\"", #call, \
                  status_, err.message);                                                           \
    } while (0)

surf_context *test_context(uint32_t threads, bool wide);
/* Every warning given to a test_context so far, a line each. */
const char *test_warnings(void);
surf_arena *test_arena(void);
/* Takes over an image, and returns it. */
surf_image *test_keep(surf_image *image);
surf_image *test_image(uint32_t width, uint32_t height, surf_format format);

/* A seeded stream: `state` starts as the seed. */
uint32_t test_random(uint32_t *state);
float test_random_unit(uint32_t *state);

/* The absolute path of a file of the project, such as "fixtures/wall.png". */
const char *test_source(const char *path);
/* The absolute path of a file in this test's scratch folder. The calls below take paths that are
 * relative to that folder, or absolute. */
const char *test_path(const char *path);
void test_write(const char *path, const void *bytes, size_t size);
void test_write_text(const char *path, const char *format, ...) SURF_PRINTF(2, 3);
void test_write_png(const char *path, const surf_image *image);
surf_bytes test_read(const char *path); /* followed by a NUL */
surf_image *test_read_png(const char *path);
bool test_exists(const char *path);

typedef struct test_run {
    int status; /* 128 plus the signal, if one ended it */
    const char *out, *err;
} test_run;

/* Runs a shell command in the scratch folder, with the program under test on PATH as `surftool`
 * and the project's folder in $SOURCE. */
test_run test_shell(const char *format, ...) SURF_PRINTF(1, 2);
/* The same, asserting status 0. */
test_run test_shell_ok(const char *format, ...) SURF_PRINTF(1, 2);
/* The same, expecting status 2 and `word` on stderr. */
void test_shell_refuses(const char *word, const char *format, ...) SURF_PRINTF(2, 3);

#endif
