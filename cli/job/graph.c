/* Which jobs need which, and an order to start them in. */
#include "job/plan.h"

#include "job/running.h"
#include "job/template.h"
#include "sys/guard.h"
#include "sys/path.h"

#include <stdlib.h>

#define REFUSE(t, node, err, ...) REFUSE_NODE((t)->recipe->shown.path, node, err, __VA_ARGS__)

typedef SURF_ARRAY(task *) task_list;

/* An identity as people would type it here. */
static const char *shown_path(batch *b, const char *identity) {
    const char *near = path_relative(&b->arena, path_identity(&b->arena, "."), identity);
    return template_show(&b->arena, strlen(near) < strlen(identity) ? near : identity);
}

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

static surf_status add_source(batch *b, const char *identity, surf_error *err) {
    void **slot = surf_table_slot(&b->sources, identity);
    if (!slot) return surf_out_of_memory(err);
    if (*slot) return SURF_OK;
    *slot = b;
    /* Now and not when it is read, by when another job may have ended. */
    file_stamp stamp = file_look(identity);
    const char *pak = stamp.kind == FILE_ABSENT ? source_pak_of(&b->arena, identity) : NULL;
    return pak ? guard_input(pak, file_look(pak), err) : guard_input(identity, stamp, err);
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
    for (size_t i = first->index; i < b->tasks.count && b->tasks.items[i]->keys == first->keys; i++)
        SURF_TRY(need(l, t, b->tasks.items[i], err));
    return SURF_OK;
}

static surf_status find_needs(linker *l, task *t, surf_error *err) {
    for (size_t i = 0; i < t->input_count; i++) {
        const char *identity = t->inputs[i].identity;
        const planned_output *made = plan_find_output(&l->batch->by_home, identity);
        SURF_TRY(made && made->task != t ? need(l, t, made->task, err)
                                         : add_source(l->batch, identity, err));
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

static surf_status refuse_twice(batch *b, const planned_output *output, const planned_output *other,
                                surf_error *err) {
    const task *t = output->task, *rival = other->task;
    const char *path = shown_path(b, output->identity);
    if (rival != t && rival->keys == t->keys)
        return REFUSE(
            t, output->node, err,
            "%s and %s would both be written as %s; rename one, or give each folder a job",
            rival->match, t->match, path);
    if (!rival->recipe->shown.path || other->node->from_flag)
        return REFUSE(t, output->node, err,
                      "%s is also written as another output; give each a path of its own", path);
    return REFUSE(t, output->node, err, "%s is also written by the job at %s:%u; rename one", path,
                  rival->recipe->shown.path, other->node->line);
}

static surf_status check_output(batch *b, const planned_output *output, surf_error *err) {
    const task *t = output->task;
    const planned_output *other = path_index_find(&b->by_identity, output->identity, output);
    if (other) return refuse_twice(b, output, other, err);
    if (output->is_in_place && b->settings.in_place) return SURF_OK;
    if (!b->request.sink && surf_table_get(&b->sources, output->identity))
        return REFUSE(
            t, output->node, err,
            "%s is an input, and would be replaced; give the output another name or folder%s",
            shown_path(b, output->identity), output->is_in_place ? ", or add --in-place" : "");
    return SURF_OK;
}

/* The files that the runner itself writes. */
static surf_status check_own_file(batch *b, const char *path, surf_table *taken, surf_error *err) {
    if (!path) return SURF_OK;
    const char *identity = path_identity(&b->arena, path);
    void **slot = b->arena.failed ? NULL : surf_table_slot(taken, identity);
    if (!slot) return surf_out_of_memory(err);
    if (!b->request.sink) SURF_TRY(guard_check(path, err));
    if (*slot && b->request.sink)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "two recipes have their goldens in %s; rename one, or name the folder "
                         "that holds both",
                         path);
    if (*slot || path_index_find(&b->by_identity, identity, NULL))
        return surf_fail(err, SURF_E_ARGUMENT,
                         "%s would be written twice; rename a recipe, or use another folder", path);
    *slot = b;
    return SURF_OK;
}

static void warn_of_idle_in_place(batch *b) {
    for (size_t i = 0; i < b->tasks.count; i++)
        for (size_t n = 0; n < b->tasks.items[i]->output_count; n++)
            if (b->tasks.items[i]->outputs[n].is_in_place) return;
    surf_warn(b->ctx, "--in-place has no effect, as no relit map is written over its own files; "
                      "name them, as in --output '{map: e1m1.bsp, lit: e1m1.lit}'");
}

static surf_status check_clashes(batch *b, surf_table *taken, surf_error *err) {
    if (b->settings.in_place) warn_of_idle_in_place(b);
    for (size_t i = 0; i < b->recipes.count; i++)
        if (b->recipes.items[i]->shown.path)
            SURF_TRY(add_source(b, path_identity(&b->arena, b->recipes.items[i]->shown.path), err));
    for (size_t i = b->tasks.count; i--;)
        for (size_t n = b->tasks.items[i]->output_count; n--;)
            SURF_TRY(check_output(b, &b->tasks.items[i]->outputs[n], err));
    for (size_t i = 0; i < b->recipes.count; i++)
        SURF_TRY(check_own_file(b, b->recipes.items[i]->fnv_path, taken, err));
    return check_own_file(b, b->settings.depfile, taken, err);
}

static surf_status refuse_cycle(batch *b, const task *t, const task *needed, surf_error *err) {
    for (size_t i = 0; i < t->input_count; i++) {
        const planned_output *made = plan_find_output(&b->by_home, t->inputs[i].identity);
        if (made && made->task == needed)
            return REFUSE(t, t->inputs[i].node, err,
                          "%s is made by a job that needs this one in turn; break the cycle",
                          shown_path(b, t->inputs[i].identity));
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
    surf_table taken = {0};
    surf_status status = check_clashes(b, &taken, err);
    surf_table_free(&taken);
    SURF_TRY(status);
    SURF_TRY(plan_choose_shard(b, err));
    b->order = SURF_NEW(&b->arena, task *, b->tasks.count);
    step *stack = SURF_NEW(&b->arena, step, b->tasks.count);
    if (b->arena.failed) return surf_out_of_memory(err);
    for (size_t i = 0; i < b->tasks.count; i++)
        if (b->tasks.items[i]->visit == UNSEEN)
            SURF_TRY(place_from(b, b->tasks.items[i], stack, err));
    return SURF_OK;
}
