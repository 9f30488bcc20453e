/* The parallel-for. The data fixes the chunks and threads only claim them, so a body that writes
 * only its own range gives one result at any thread count. Loops may nest. */
#ifndef SURF_BASE_PARALLEL_H
#define SURF_BASE_PARALLEL_H

#include "base/context.h"

typedef struct surf_chunk {
    size_t index, begin, end;
    /* Below ctx->threads, and held by one running chunk of the loop at a time: an index for
     * scratch memory. No result may depend on it. */
    uint32_t slot;
} surf_chunk;

typedef void surf_loop_body(void *user, surf_chunk chunk);
typedef surf_status surf_try_body(void *user, surf_chunk chunk, surf_error *err);

/* Runs `body` over [0, count) in chunks of `grain`. */
void surf_parallel_for(surf_context *ctx, size_t count, size_t grain, surf_loop_body *body,
                       void *user);
/* The same for a long loop, which reports its progress under the name `stage`. */
void surf_parallel_stage(surf_context *ctx, const char *stage, size_t count, size_t grain,
                         surf_loop_body *body, void *user);
/* For a body that can fail. The error is that of the lowest chunk that fails, and later chunks may
 * be left out. `stage` may be NULL. */
surf_status surf_parallel_try(surf_context *ctx, const char *stage, size_t count, size_t grain,
                              surf_try_body *body, void *user, surf_error *err);

/* Runs whole jobs, started in order. Unlike a loop's body, a task may wait for an earlier one. */
void surf_parallel_tasks(surf_context *ctx, size_t count, surf_loop_body *body, void *user);
/* Lends this thread to running loops until `ready`, which is called under the pool's lock, holds.
 */
void surf_parallel_wait(surf_context *ctx, bool (*ready)(void *user), void *user);
/* Calls `change` under that lock, and has waiting tasks look again. */
void surf_parallel_signal(surf_context *ctx, void (*change)(void *user), void *user);

struct surf_pool *surf_pool_create(uint32_t threads);
void surf_pool_destroy(struct surf_pool *pool);

#endif
