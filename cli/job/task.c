/* Planning one job: its keys are bound once, to find their faults and the files that they name. */
#include "job/running.h"

#include "base/text.h"
#include "sys/path.h"

/* Longer than any path that a system opens. */
#define PATH_ROOM 4096

static const char *keep(batch *b, const char *text) {
    return surf_arena_copy(&b->arena, text, strlen(text));
}

static const char *name_of(job *job) {
    const task *t = job->task;
    const doc_node *first = job->output_count ? job->outputs[0].node : NULL;
    bool has_dir =
        *job->words.dir && first && first->kind == DOC_TEXT && surf_find_word(first->text, "<dir>");
    if (t->label && t->shown.match)
        return surf_arena_printf(&job->batch->arena, "%s/%s%s%s", t->label,
                                 has_dir ? job->words.dir : "", has_dir ? "/" : "",
                                 job->words.stem);
    if (t->label) return t->label;
    return keep(job->batch,
                first ? template_show(&job->arena, job->outputs[0].name) : job->words.stem);
}

surf_status plan_task(job *job, surf_error *err) {
    batch *b = job->batch;
    task *t = job->task;
    if (b->tasks.count >= BATCH_JOB_LIMIT)
        return surf_fail(err, SURF_E_LIMIT, "a run has at most %d jobs; split it", BATCH_JOB_LIMIT);
    t->shown.name = name_of(job);
    t->inputs = SURF_NEW(&b->arena, planned_input, job->named_count);
    t->outputs = SURF_NEW(&b->arena, planned_output, job->output_count);
    if (b->arena.failed) return surf_out_of_memory(err);
    for (; t->input_count < job->named_count; t->input_count++) {
        const job_input *input = job->inputs.items[t->input_count];
        t->inputs[t->input_count] =
            (planned_input){.identity = keep(b, batch_identity(b, &job->arena, input->path)),
                            .node = input->node,
                            .is_main = input == job->main_input};
        job_file_kind kind = job_input_kind(input);
        t->may_read_sides |= kind != JOB_FILE_PICTURE && kind != JOB_FILE_PALETTE;
    }
    for (; t->output_count < job->output_count; t->output_count++) {
        const job_output *output = &job->outputs[t->output_count];
        const char *identity = keep(b, output->identity);
        t->outputs[t->output_count] =
            (planned_output){t,
                             b->settings.only.count ? keep(b, output->name) : NULL,
                             identity,
                             output->home == output->identity ? identity : keep(b, output->home),
                             output->node,
                             output->is_default ? output->port->placeholders : 0,
                             output->is_in_place};
    }
    bool ok = !job->arena.failed && !b->arena.failed && SURF_PUSH(b->tasks, t);
    return ok ? SURF_OK : surf_out_of_memory(err);
}

surf_status plan_refuse_no_match(const task *t, const doc_node *pattern, surf_error *err) {
    return REFUSE_NODE(
        t->recipe->shown.path, pattern, err,
        "no file matches `%s`, not counting outputs; check the folder and the ending",
        pattern->text);
}

void task_name_match(const task *t, surf_error *err) {
    const char *match = t->shown.match;
    if (match && err->status != SURF_E_MEMORY && strcmp(err->file, match) != 0 &&
        !strstr(err->message, match))
        surf_error_prefix(err, "%s", match);
}

const planned_output *plan_find_output(const path_index *index, const char *path) {
    const planned_output *found = path_index_find(index, path, NULL);
    char name[PATH_ROOM];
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

static const planned_input *main_input_of(const task *t) {
    const planned_input *input = t->inputs;
    while (!input->is_main) input++;
    return input;
}

static bool matches_an_output(const task *t, const path_index *made) {
    const planned_output *output =
        t->shown.match ? plan_find_output(made, main_input_of(t)->identity) : NULL;
    return output && output->task != t;
}

static surf_status drop_matches(batch *b, const path_index *made, surf_error *err) {
    size_t count = 0;
    for (size_t i = 0; i < b->tasks.count; i++) {
        task *t = b->tasks.items[i];
        bool is_last = i + 1 == b->tasks.count || b->tasks.items[i + 1]->origin != t->origin;
        if (!matches_an_output(t, made))
            b->tasks.items[count++] = t;
        else if (is_last && (!count || b->tasks.items[count - 1]->origin != t->origin))
            return plan_refuse_no_match(t, main_input_of(t)->node, err);
    }
    b->tasks.count = count;
    return SURF_OK;
}

surf_status plan_drop_own_outputs(batch *b, surf_error *err) {
    path_index made = {0};
    bool ok = true, has_matches = false;
    for (size_t i = 0; i < b->tasks.count; i++)
        has_matches |= b->tasks.items[i]->shown.match != NULL;
    for (size_t i = 0; has_matches && ok && i < b->tasks.count; i++)
        ok = index_outputs(b->tasks.items[i], &made);
    surf_status status = ok ? drop_matches(b, &made, err) : surf_out_of_memory(err);
    path_index_free(&made);
    return status;
}
