#include "base/parallel.h"

#include "base/maths.h"
#include "base/thread.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct loop {
    struct loop *older;
    surf_context *ctx;
    const char *stage;
    surf_loop_body *body;
    void *user;
    size_t count, grain, chunks;
    bool of_tasks;
    atomic_size_t next, finished;
    uint32_t joined, working; /* threads, under the pool's lock */
} loop;

typedef struct surf_pool {
    surf_mutex lock;
    surf_condition changed;
    loop *newest;
    bool closing;
    uint32_t started, wanted;
    surf_thread workers[];
} surf_pool;

static void run_chunks(loop *l, uint32_t slot) {
    for (size_t index; (index = atomic_fetch_add(&l->next, 1)) < l->chunks;) {
        size_t begin = index * l->grain;
        l->body(l->user, (surf_chunk){index, begin, SURF_MIN(begin + l->grain, l->count), slot});
        if (l->stage)
            surf_progress(l->ctx, l->stage, atomic_fetch_add(&l->finished, 1) + 1, l->chunks);
    }
}

/* Idle workers prefer the oldest loop, as whole jobs share work with the least waiting. A thread
 * that is itself waiting must not start a task, which might wait for the one beneath it. */
static loop *find_work(const surf_pool *pool, bool idle) {
    loop *found = NULL;
    for (loop *l = pool->newest; l && (idle || !found); l = l->older)
        if ((idle || !l->of_tasks) && l->joined < l->ctx->threads &&
            atomic_load(&l->next) < l->chunks)
            found = l;
    return found;
}

/* With the lock held: works on one loop, or sleeps until something changes. */
static void help_or_sleep(surf_pool *pool, bool idle) {
    loop *l = find_work(pool, idle);
    if (!l) {
        surf_condition_wait(&pool->changed, &pool->lock);
        return;
    }
    uint32_t slot = l->joined++;
    l->working++;
    surf_mutex_unlock(&pool->lock);
    run_chunks(l, slot);
    surf_mutex_lock(&pool->lock);
    if (!--l->working) surf_condition_broadcast(&pool->changed);
}

static void work(void *user) {
    surf_pool *pool = user;
    surf_mutex_lock(&pool->lock);
    while (!pool->closing) help_or_sleep(pool, true);
    surf_mutex_unlock(&pool->lock);
}

/* Threads start only when there is work for them. One that cannot start costs time, not pixels. */
static void start_workers(surf_pool *pool, size_t useful) {
    while (pool->started < SURF_MIN(pool->wanted, useful)) {
        pool->workers[pool->started] = (surf_thread){.run = work, .user = pool};
        if (surf_thread_start(&pool->workers[pool->started]))
            pool->started++;
        else
            pool->wanted = pool->started;
    }
}

static void run_loop(loop *l) {
    l->grain = SURF_MAX(l->grain, 1);
    l->chunks = surf_ceil_div(l->count, l->grain);
    if (l->chunks < 2 || l->ctx->threads < 2) {
        run_chunks(l, 0);
        return;
    }
    surf_pool *pool = l->ctx->pool;
    surf_mutex_lock(&pool->lock);
    start_workers(pool, l->chunks - 1 + (pool->newest ? pool->started : 0));
    l->joined = 1;
    l->older = pool->newest;
    pool->newest = l;
    surf_condition_broadcast(&pool->changed);
    surf_mutex_unlock(&pool->lock);

    run_chunks(l, 0);

    surf_mutex_lock(&pool->lock);
    loop **link = &pool->newest;
    while (*link != l) link = &(*link)->older;
    *link = l->older;
    /* Only a thread with no chunk of its own under way may take on others' work here: a loop's
     * caller might hold a lock that such work needs. */
    while (l->working) {
        if (l->of_tasks)
            help_or_sleep(pool, false);
        else
            surf_condition_wait(&pool->changed, &pool->lock);
    }
    surf_mutex_unlock(&pool->lock);
}

void surf_parallel_stage(surf_context *ctx, const char *stage, size_t count, size_t grain,
                         surf_loop_body *body, void *user) {
    run_loop(&(loop){
        .ctx = ctx, .stage = stage, .body = body, .user = user, .count = count, .grain = grain});
}

void surf_parallel_for(surf_context *ctx, size_t count, size_t grain, surf_loop_body *body,
                       void *user) {
    surf_parallel_stage(ctx, NULL, count, grain, body, user);
}

void surf_parallel_tasks(surf_context *ctx, size_t count, surf_loop_body *body, void *user) {
    run_loop(&(loop){.ctx = ctx, .body = body, .user = user, .count = count, .of_tasks = true});
}

typedef struct attempt {
    surf_pool *pool;
    surf_try_body *body;
    void *user;
    atomic_size_t first_failure;
    surf_status status;
    surf_error *err;
} attempt;

static void try_chunk(void *user, surf_chunk chunk) {
    attempt *a = user;
    if (chunk.index > atomic_load(&a->first_failure)) return;
    surf_error err = {0};
    surf_status status = a->body(a->user, chunk, &err);
    if (status == SURF_OK) return;
    surf_mutex_lock(&a->pool->lock);
    if (chunk.index < atomic_load(&a->first_failure)) {
        atomic_store(&a->first_failure, chunk.index);
        a->status = status;
        if (a->err) *a->err = err;
    }
    surf_mutex_unlock(&a->pool->lock);
}

surf_status surf_parallel_try(surf_context *ctx, const char *stage, size_t count, size_t grain,
                              surf_try_body *body, void *user, surf_error *err) {
    attempt a = {ctx->pool, body, user, SIZE_MAX, SURF_OK, err};
    surf_parallel_stage(ctx, stage, count, grain, try_chunk, &a);
    return a.status;
}

void surf_parallel_wait(surf_context *ctx, bool (*ready)(void *user), void *user) {
    surf_mutex_lock(&ctx->pool->lock);
    while (!ready(user)) help_or_sleep(ctx->pool, false);
    surf_mutex_unlock(&ctx->pool->lock);
}

void surf_parallel_signal(surf_context *ctx, void (*change)(void *user), void *user) {
    surf_mutex_lock(&ctx->pool->lock);
    change(user);
    surf_condition_broadcast(&ctx->pool->changed);
    surf_mutex_unlock(&ctx->pool->lock);
}

surf_pool *surf_pool_create(uint32_t threads) {
    surf_pool *pool = calloc(1, sizeof *pool + threads * sizeof(surf_thread));
    if (!pool) return NULL;
    surf_mutex_init(&pool->lock);
    surf_condition_init(&pool->changed);
    pool->wanted = threads - 1;
    return pool;
}

void surf_pool_destroy(surf_pool *pool) {
    surf_mutex_lock(&pool->lock);
    pool->closing = true;
    surf_condition_broadcast(&pool->changed);
    surf_mutex_unlock(&pool->lock);
    for (uint32_t i = 0; i < pool->started; i++) surf_thread_join(&pool->workers[i]);
    surf_condition_destroy(&pool->changed);
    surf_mutex_destroy(&pool->lock);
    free(pool);
}
