/* Splitting a batch into parts. Every machine must find the same split, so it rests only on the
 * jobs' order and links. */
#include "job/plan.h"

#include "base/maths.h"

#include <stdlib.h>

surf_status plan_read_shard(batch *b, surf_error *err) {
    const char *text = b->settings.shard ? b->settings.shard : "1/1";
    char *rest;
    unsigned long part = strtoul(text, &rest, 10);
    unsigned long parts = *rest == '/' ? strtoul(rest + 1, &rest, 10) : 0;
    if (*rest || text[strspn(text, "0123456789/")] || part < 1 || part > parts ||
        parts > BATCH_SHARD_LIMIT)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "--shard takes I/N, with I from 1 to N and N at most %d, not `%s`",
                         BATCH_SHARD_LIMIT, text);
    b->shard = (uint32_t)part - 1;
    b->shards = (uint32_t)parts;
    return SURF_OK;
}

/* The earliest job of its group. */
static size_t leader(const batch *b, task *t) {
    while (t->group != t->index) {
        t->group = b->tasks.items[t->group]->group;
        t = b->tasks.items[t->group];
    }
    return t->index;
}

static void unite(const batch *b, task *one, task *other) {
    size_t first = leader(b, one), second = leader(b, other);
    b->tasks.items[SURF_MAX(first, second)]->group = SURF_MIN(first, second);
}

typedef struct group {
    size_t leader, size;
} group;

static int largest_first(const void *a, const void *b) {
    const group *first = a, *second = b;
    if (first->size != second->size) return first->size > second->size ? -1 : 1;
    return first->leader < second->leader ? -1 : 1;
}

static size_t lightest(const size_t *loads, size_t count) {
    size_t least = 0;
    for (size_t i = 1; i < count; i++)
        if (loads[i] < loads[least]) least = i;
    return least;
}

surf_status plan_choose_shard(batch *b, surf_error *err) {
    task **tasks = b->tasks.items;
    size_t count = b->tasks.count;
    group *groups = SURF_NEW(&b->arena, group, count);
    size_t *loads = SURF_NEW(&b->arena, size_t, b->shards);
    if (b->arena.failed) return surf_out_of_memory(err);
    for (size_t i = 0; i < count; i++) {
        groups[i].leader = i;
        for (size_t n = 0; n < tasks[i]->need_count; n++) unite(b, tasks[i], tasks[i]->needs[n]);
        if (i && tasks[i]->recipe->together && tasks[i]->recipe == tasks[i - 1]->recipe)
            unite(b, tasks[i], tasks[i - 1]);
    }
    for (size_t i = 0; i < count; i++) groups[leader(b, tasks[i])].size++;
    qsort(groups, count, sizeof *groups, largest_first);
    for (size_t i = 0; i < count && groups[i].size; i++) {
        size_t part = lightest(loads, b->shards);
        loads[part] += groups[i].size;
        tasks[groups[i].leader]->shown.in_shard = part == b->shard;
    }
    for (size_t i = 0; i < count; i++)
        tasks[i]->shown.in_shard = tasks[leader(b, tasks[i])]->shown.in_shard;
    return SURF_OK;
}
