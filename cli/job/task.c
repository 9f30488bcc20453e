/* Planning one job: its keys are bound once, to find their faults and the files that they name. */
#include "job/running.h"

#include "job/template.h"
#include "sys/path.h"

#include <limits.h>
#include <stdlib.h>

static const char *keep(batch *b, const char *text) {
    return surf_arena_copy(&b->arena, text, strlen(text));
}

static const char *name_of(job *job) {
    const task *t = job->task;
    if (t->label && t->match)
        return surf_arena_printf(&job->batch->arena, "%s/%s", t->label, job->stem);
    if (t->label) return t->label;
    return keep(job->batch,
                job->output_count ? template_show(&job->arena, job->outputs[0].name) : job->stem);
}

static surf_status summarise(job *job, surf_error *err) {
    batch *b = job->batch;
    task *t = job->task;
    t->shown.name = name_of(job);
    t->inputs = SURF_NEW(&b->arena, planned_input, job->named_count);
    t->outputs = SURF_NEW(&b->arena, planned_output, job->output_count);
    if (b->arena.failed) return surf_out_of_memory(err);
    for (; t->input_count < job->named_count; t->input_count++) {
        const job_input *input = job->inputs.items[t->input_count];
        t->inputs[t->input_count] = (planned_input){
            .identity = keep(b, batch_identity(b, &job->arena, input->path)), .node = input->node};
    }
    for (; t->output_count < job->output_count; t->output_count++) {
        const job_output *output = &job->outputs[t->output_count];
        const char *identity = keep(b, output->identity);
        t->outputs[t->output_count] =
            (planned_output){t,
                             identity,
                             output->home == output->identity ? identity : keep(b, output->home),
                             output->node,
                             output->is_default ? output->port->placeholders : 0,
                             output->is_in_place};
    }
    bool ok = !job->arena.failed && !b->arena.failed && SURF_PUSH(b->tasks, t);
    return ok ? SURF_OK : surf_out_of_memory(err);
}

static surf_status refuse_no_match(const task *t, const doc_node *node, surf_error *err) {
    return REFUSE_NODE(
        t->recipe->shown.path, node, err,
        "no file matches `%s`, not counting outputs; check the folder and the ending", node->text);
}

static surf_status plan_matches(job *job, const task *model, surf_error *err) {
    const doc_node *node = job->main_input->node;
    path_list matches = {0};
    surf_status status = plan_glob(job->batch, node->from_flag ? "." : model->recipe->shown.folder,
                                   job->pattern, &matches, err);
    if (status == SURF_OK && !matches.count) status = refuse_no_match(model, node, err);
    for (size_t i = 0; i < matches.count && status == SURF_OK; i++) {
        task copy = *model;
        copy.match = matches.items[i];
        copy.match_node = node;
        status = plan_task(job->batch, &copy, err);
    }
    free(matches.items);
    return status;
}

surf_status plan_task(batch *b, const task *model, surf_error *err) {
    if (b->tasks.count >= BATCH_JOB_LIMIT)
        return surf_fail(err, SURF_E_LIMIT, "a run has at most %d jobs; split it", BATCH_JOB_LIMIT);
    task *t = surf_arena_copy(&b->arena, model, sizeof *model);
    if (!t) return surf_out_of_memory(err);
    job job;
    surf_status status = job_open(&job, b, t, err);
    if (status == SURF_OK)
        status = job.pattern ? plan_matches(&job, model, err) : summarise(&job, err);
    job_close(&job);
    return status;
}

const planned_output *plan_find_output(const path_index *index, const char *path) {
    const planned_output *found = path_index_find(index, path, NULL);
    char name[PATH_MAX];
    if (found || strlen(path) >= sizeof name) return found;
    memcpy(name, path, strlen(path) + 1);
    for (int gained = 1; gained <= PLACEHOLDER_COUNT; gained++) {
        char *extension = name + (path_extension(name) - name), *digits = extension;
        while (digits > name && strchr("0123456789", digits[-1])) digits--;
        if (digits == extension || digits == name || digits[-1] != '_') break;
        memmove(digits - 1, extension, strlen(extension) + 1);
        found = path_index_find(index, name, NULL);
        if (found && __builtin_popcount(found->may_gain) >= gained) return found;
    }
    return NULL;
}

static bool index_outputs(const task *t, path_index *made) {
    for (size_t i = 0; i < t->output_count; i++) {
        const planned_output *o = &t->outputs[i];
        if (!path_index_add(made, o->identity, o) ||
            (o->home != o->identity && !path_index_add(made, o->home, o)))
            return false;
    }
    return true;
}

static bool matches_an_output(const task *t, const path_index *made) {
    for (size_t i = 0; t->match && i < t->input_count; i++) {
        if (t->inputs[i].node != t->match_node) continue;
        const planned_output *output = plan_find_output(made, t->inputs[i].identity);
        return output && output->task != t;
    }
    return false;
}

static surf_status drop_matches(batch *b, const path_index *made, surf_error *err) {
    size_t count = 0;
    for (size_t i = 0; i < b->tasks.count; i++) {
        task *t = b->tasks.items[i];
        bool is_last = i + 1 == b->tasks.count || b->tasks.items[i + 1]->keys != t->keys;
        if (!matches_an_output(t, made))
            b->tasks.items[count++] = t;
        else if (is_last && (!count || b->tasks.items[count - 1]->keys != t->keys))
            return refuse_no_match(t, t->match_node, err);
    }
    b->tasks.count = count;
    return SURF_OK;
}

surf_status plan_drop_own_outputs(batch *b, surf_error *err) {
    path_index made = {0};
    bool ok = true, has_matches = false;
    for (size_t i = 0; i < b->tasks.count; i++) has_matches |= b->tasks.items[i]->match != NULL;
    for (size_t i = 0; has_matches && ok && i < b->tasks.count; i++)
        ok = index_outputs(b->tasks.items[i], &made);
    surf_status status = ok ? drop_matches(b, &made, err) : surf_out_of_memory(err);
    path_index_free(&made);
    return status;
}
