/* Which jobs need which, and an order to start them in. */
#include "job/plan.h"

#include "job/running.h"
#include "sys/guard.h"
#include "sys/path.h"

#include <stdlib.h>

#define REFUSE(t, node, err, ...) REFUSE_NODE((t)->recipe->shown.path, node, err, __VA_ARGS__)

typedef SURF_ARRAY(task *) task_list;

static surf_status index_outputs(batch *b, surf_error *err) {
    for (size_t i = 0; i < b->tasks.count; i++) {
        task *t = b->tasks.items[i];
        t->index = t->group = i;
        for (const planned_output *o = t->outputs; o && o < t->outputs + t->output_count; o++)
            if (!path_index_add(&b->by_identity, o->identity, o) ||
                !path_index_add(&b->by_home, o->home, o))
                return surf_out_of_memory(err);
    }
    return SURF_OK;
}

typedef struct linker {
    batch *batch;
    surf_table named; /* from a name to the first of its jobs, in the recipe at hand */
    task_list needs;  /* of the job at hand */
    size_t links;
} linker;

static surf_status need(linker *l, const task *t, task *other, surf_error *err) {
    if (++l->links > BATCH_LINK_LIMIT)
        return REFUSE(t, t->keys, err,
                      "jobs wait for each other in more than %d pairs; use `after` less",
                      BATCH_LINK_LIMIT);
    t->recipe->needs_others |= other->recipe != t->recipe;
    if (l->needs.count && l->needs.items[l->needs.count - 1] == other) return SURF_OK;
    return SURF_PUSH(l->needs, other) ? SURF_OK : surf_out_of_memory(err);
}

/* The matches of a pattern share a name, and follow each other. */
static surf_status need_by_name(linker *l, const task *t, const doc_node *name, surf_error *err) {
    const batch *b = l->batch;
    SURF_TRY(bind_expect_text(t->recipe->shown.path, "after", name, "the name of a job", err));
    const task *first = surf_table_get(&l->named, name->text);
    if (!first)
        return REFUSE(t, name, err, "this recipe has no job named `%s`; give that job a `name`",
                      name->text);
    for (size_t i = first->index; i < b->tasks.count && b->tasks.items[i]->origin == first->origin;
         i++)
        SURF_TRY(need(l, t, b->tasks.items[i], err));
    return SURF_OK;
}

static surf_status find_needs(linker *l, task *t, surf_error *err) {
    for (size_t i = 0; i < t->input_count; i++) {
        const char *identity = t->inputs[i].identity;
        const planned_output *made = plan_find_output(&l->batch->by_home, identity);
        SURF_TRY(made && made->task != t ? need(l, t, made->task, err)
                                         : plan_add_source(l->batch, identity, err));
    }
    if (!t->after) return SURF_OK;
    if (t->after->kind != DOC_LIST) return need_by_name(l, t, t->after, err);
    for (size_t i = 0; i < t->after->count; i++)
        SURF_TRY(need_by_name(l, t, &t->after->items[i], err));
    return SURF_OK;
}

static surf_status index_names(linker *l, const task *first, surf_error *err) {
    const batch *b = l->batch;
    surf_table_free(&l->named);
    for (size_t i = first->index; i < b->tasks.count && b->tasks.items[i]->recipe == first->recipe;
         i++) {
        task *t = b->tasks.items[i];
        if (!t->label) continue;
        void **slot = surf_table_slot(&l->named, t->label);
        if (!slot) return surf_out_of_memory(err);
        if (!*slot) *slot = t;
    }
    return SURF_OK;
}

static surf_status link_tasks(batch *b, surf_error *err) {
    linker l = {.batch = b};
    surf_status status = SURF_OK;
    for (size_t i = 0; i < b->tasks.count && status == SURF_OK; i++) {
        task *t = b->tasks.items[i];
        l.needs.count = 0;
        if (!i || t->recipe != b->tasks.items[i - 1]->recipe) status = index_names(&l, t, err);
        if (status == SURF_OK) status = find_needs(&l, t, err);
        if (!l.needs.count) continue;
        t->needs = surf_arena_copy(&b->arena, l.needs.items, l.needs.count * sizeof(task *));
        t->need_count = t->needs ? l.needs.count : 0;
    }
    surf_table_free(&l.named);
    free(l.needs.items);
    return status == SURF_OK && b->arena.failed ? surf_out_of_memory(err) : status;
}

static surf_status refuse_cycle(batch *b, const task *t, const task *needed, surf_error *err) {
    for (size_t i = 0; i < t->input_count; i++) {
        const planned_output *made = plan_find_output(&b->by_home, t->inputs[i].identity);
        if (made && made->task == needed)
            return REFUSE(t, t->inputs[i].node, err,
                          "%s is made by a job that needs this one in turn; break the cycle",
                          plan_shown_path(&b->arena, t->inputs[i].identity));
    }
    return REFUSE(t, t->after ? t->after : t->keys, err,
                  "`%s` needs this job in turn; break the cycle", needed->shown.name);
}

enum { UNSEEN, OPEN, PLACED };

typedef struct step {
    task *task;
    size_t next_need;
} step;

/* Depth first, so that a result is read soon after it is made and need not be kept for long. The
 * stack is explicit because a chain may be as long as the batch. */
static surf_status place_from(batch *b, task *start, step *stack, surf_error *err) {
    size_t depth = 0;
    stack[depth++] = (step){start, 0};
    start->visit = OPEN;
    while (depth) {
        step *top = &stack[depth - 1];
        if (top->next_need == top->task->need_count) {
            top->task->visit = PLACED;
            if (top->task->shown.in_shard) b->order[b->order_count++] = top->task;
            b->side_readers += top->task->shown.in_shard && top->task->may_read_sides;
            depth--;
            continue;
        }
        task *needed = top->task->needs[top->next_need++];
        needed->readers++;
        if (needed->visit == OPEN) return refuse_cycle(b, top->task, needed, err);
        if (needed->visit == PLACED) continue;
        needed->visit = OPEN;
        stack[depth++] = (step){needed, 0};
    }
    return SURF_OK;
}

surf_status plan_graph(batch *b, surf_error *err) {
    SURF_TRY(index_outputs(b, err));
    SURF_TRY(link_tasks(b, err));
    SURF_TRY(plan_check_clashes(b, err));
    SURF_TRY(plan_choose_shard(b, err));
    SURF_TRY(plan_choose_only(b, err));
    b->order = SURF_NEW(&b->arena, task *, b->tasks.count);
    step *stack = SURF_NEW(&b->arena, step, b->tasks.count);
    if (b->arena.failed) return surf_out_of_memory(err);
    for (size_t i = 0; i < b->tasks.count; i++)
        if (b->tasks.items[i]->visit == UNSEEN)
            SURF_TRY(place_from(b, b->tasks.items[i], stack, err));
    return SURF_OK;
}
