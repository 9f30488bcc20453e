#include "base/parallel.h"
#include "support/support.h"

#include <stdatomic.h>

enum { ROWS = 37, COLUMNS = 101 };

typedef struct grid {
    surf_context *ctx;
    int visits[ROWS][COLUMNS];
    atomic_int slot_users[8], clashes;
} grid;

static void visit_cells(void *user, surf_chunk chunk) {
    for (size_t x = chunk.begin; x < chunk.end; x++) ((int *)user)[x]++;
}

static void visit_row(void *user, surf_chunk chunk) {
    grid *g = user;
    if (chunk.slot >= g->ctx->threads || g->slot_users[chunk.slot]++) g->clashes++;
    surf_parallel_for(g->ctx, COLUMNS, 7, visit_cells, g->visits[chunk.index]);
    g->slot_users[chunk.slot]--;
}

Test(parallel, nested_loops_visit_each_item_once_and_never_share_a_slot) {
    for (uint32_t threads = 1; threads <= 8; threads++) {
        grid g = {.ctx = test_context(threads, true)};
        surf_parallel_for(g.ctx, ROWS, 1, visit_row, &g);
        cr_expect_eq(g.clashes, 0);
        for (int i = 0; i < ROWS * COLUMNS; i++)
            cr_assert_eq(g.visits[i / COLUMNS][i % COLUMNS], 1);
    }
}

static surf_status fail_from_five(void *user, surf_chunk chunk, surf_error *err) {
    (void)user;
    return chunk.index < 5 ? SURF_OK : surf_fail(err, SURF_E_LIMIT, "chunk %zu.", chunk.index);
}

Test(parallel, the_lowest_failing_chunk_gives_the_error) {
    for (uint32_t threads = 1; threads <= 8; threads++)
        MUST_FAIL(surf_parallel_try(test_context(threads, true), NULL, 999, 1, fail_from_five, NULL,
                                    &err),
                  "chunk 5.");
}

typedef struct relay {
    surf_context *ctx;
    size_t baton, order[50];
} relay;

typedef struct runner {
    relay *race;
    size_t index;
} runner;

static bool has_baton(void *user) {
    const runner *r = user;
    return r->race->baton == r->index;
}

static void pass_baton(void *user) {
    runner *r = user;
    r->race->order[r->race->baton++] = r->index;
}

static void run_leg(void *user, surf_chunk chunk) {
    runner r = {user, chunk.index};
    surf_parallel_wait(r.race->ctx, has_baton, &r);
    surf_parallel_signal(r.race->ctx, pass_baton, &r);
}

Test(parallel, a_task_can_wait_for_an_earlier_one) {
    relay race = {.ctx = test_context(4, true)};
    surf_parallel_tasks(race.ctx, SURF_COUNT(race.order), run_leg, &race);
    for (size_t i = 0; i < SURF_COUNT(race.order); i++) cr_expect_eq(race.order[i], i);
}
