/* Outputs that would meet each other or an input, found before any job runs. */
#include "job/running.h"

#include "sys/guard.h"
#include "sys/path.h"

#define REFUSE(t, node, err, ...) REFUSE_NODE((t)->recipe->shown.path, node, err, __VA_ARGS__)

const char *plan_shown_path(surf_arena *arena, const char *identity) {
    const char *near = path_relative(arena, path_identity(arena, "."), identity);
    return template_show(arena, strlen(near) < strlen(identity) ? near : identity);
}

surf_status plan_add_source(batch *b, const char *identity, surf_error *err) {
    void **slot = surf_table_slot(&b->sources, identity);
    if (!slot) return surf_out_of_memory(err);
    if (*slot) return SURF_OK;
    *slot = b;
    /* Now and not when it is read, by when another job may have ended. */
    file_stamp stamp = file_look(identity);
    const char *pak = stamp.kind == FILE_ABSENT ? source_pak_of(&b->arena, identity) : NULL;
    return pak ? guard_input(pak, file_look(pak), err) : guard_input(identity, stamp, err);
}

const char *plan_case_twin(batch *b, const char *identity) {
    surf_arena scratch = {0};
    const char *folded = path_folded(&scratch, identity),
               *twin = surf_table_get(&b->spellings, folded);
    if (!twin) {
        const char *key =
            strcmp(folded, identity) == 0 ? identity : surf_arena_printf(&b->arena, "%s", folded);
        void **slot = key && !scratch.failed ? surf_table_slot(&b->spellings, key) : NULL;
        if (slot) *slot = (void *)identity;
        b->arena.failed |= !slot;
    }
    surf_arena_free(&scratch);
    return twin && strcmp(twin, identity) != 0 ? twin : NULL;
}

static surf_status refuse_twice(batch *b, const planned_output *output, const planned_output *other,
                                surf_error *err) {
    const task *t = output->task, *rival = other->task;
    const char *path = plan_shown_path(&b->arena, output->identity);
    if (rival != t && rival->origin == t->origin)
        return REFUSE(t, output->node, err,
                      "%s and %s would both be written as %s; put <dir> and <stem> in the output, "
                      "or rename one",
                      rival->shown.match, t->shown.match, path);
    if (!rival->recipe->shown.path || other->node->from_flag)
        return REFUSE(t, output->node, err,
                      "%s is also written as another output; give each a path of its own", path);
    return REFUSE(t, output->node, err, "%s is also written by the job at %s:%u; rename one", path,
                  other->node->file ? other->node->file : rival->recipe->shown.path,
                  other->node->line);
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
            plan_shown_path(&b->arena, output->identity),
            output->is_in_place ? ", or add --in-place" : "");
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

static void warn_of_idle_out(batch *b) {
    const char *out = b->settings.out, *first = NULL;
    if (!out || !doc_get(&b->flag_keys, "output")) return;
    const char *folder = path_identity(&b->arena, out);
    for (size_t i = 0; i < b->tasks.count; i++) {
        for (size_t n = 0; n < b->tasks.items[i]->output_count; n++) {
            const planned_output *output = &b->tasks.items[i]->outputs[n];
            if (!output->node->from_flag || path_is_within(folder, output->identity)) return;
            if (!first) first = output->identity;
        }
    }
    if (first)
        surf_warn(b->ctx,
                  "no output goes to -o %s, since the path in a flag, %s, is relative to the "
                  "working directory; give one or the other",
                  out, plan_shown_path(&b->arena, first));
}

static surf_status check_clashes(batch *b, surf_table *taken, surf_error *err) {
    if (b->settings.in_place) warn_of_idle_in_place(b);
    for (size_t i = 0; i < b->recipes.count; i++)
        if (b->recipes.items[i]->shown.path)
            SURF_TRY(
                plan_add_source(b, path_identity(&b->arena, b->recipes.items[i]->shown.path), err));
    for (size_t i = b->tasks.count; i--;)
        for (size_t n = b->tasks.items[i]->output_count; n--;)
            SURF_TRY(check_output(b, &b->tasks.items[i]->outputs[n], err));
    for (size_t i = 0; i < b->recipes.count; i++)
        SURF_TRY(check_own_file(b, b->recipes.items[i]->fnv_path, taken, err));
    return check_own_file(b, b->settings.depfile, taken, err);
}

surf_status plan_check_clashes(batch *b, surf_error *err) {
    surf_table taken = {0};
    surf_status status = check_clashes(b, &taken, err);
    surf_table_free(&taken);
    SURF_TRY(status);
    warn_of_idle_out(b);
    for (size_t i = 0; i < b->tasks.count; i++) {
        task *t = b->tasks.items[i];
        for (size_t n = 0; n < t->output_count; n++) {
            const char *twin = plan_case_twin(b, t->outputs[n].identity);
            if (twin) t->twin = twin;
        }
    }
    return b->arena.failed ? surf_out_of_memory(err) : SURF_OK;
}
