/* The context: warnings, progress and the choice of kernels. Loops are in parallel.h. */
#ifndef SURF_BASE_CONTEXT_H
#define SURF_BASE_CONTEXT_H

#include "base/error.h"

#define SURF_MAX_THREADS 1024

/* A copy with other callbacks shares the original's threads, and is not destroyed. */
struct surf_context {
    struct surf_pool *pool;
    uint32_t threads;
    bool wide; /* the AVX2 or NEON kernels are in use */
    void (*on_warning)(void *user, const char *message);
    void (*on_progress)(void *user, const char *stage, size_t done, size_t total);
    void *user;
};

/* Call it outside parallel loops, so that warnings keep one order. */
void surf_warn(surf_context *ctx, const char *format, ...) SURF_PRINTF(2, 3);
void surf_progress(surf_context *ctx, const char *stage, size_t done, size_t total);

/* A file named *_kernel.c is compiled twice (see lanes.h). Its functions are declared with
 * SURF_DECLARE_KERNEL, defined as KERNEL(name), and called as SURF_KERNEL(ctx, name)(...). */
#define SURF_DECLARE_KERNEL(result, name, ...)                                                     \
    result name##_plain(__VA_ARGS__);                                                              \
    result name##_wide(__VA_ARGS__)
#define SURF_KERNEL(ctx, name) ((ctx)->wide ? name##_wide : name##_plain)

#endif
