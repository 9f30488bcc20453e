/* Which outputs a job is to make, and under which names. */
#include "job/running.h"

#include "base/text.h"
#include "job/overrides.h"
#include "job/spelling.h"
#include "job/template.h"
#include "sys/path.h"

static const char *extension_of(const job_port *port) {
    return port->extension ? port->extension : ".png";
}

/* Whether the port may be written to a path with this ending. */
static bool takes_path(const job_port *port, const char *path) {
    if (surf_ends_with(path, ".gltf")) return strcmp(extension_of(port), ".glb") == 0;
    return port->extension ? surf_ends_with(path, port->extension) : picture_is_written(path);
}

static const job_port *find_port(const job_mode *mode, const char *name) {
    for (const job_port *port = mode->outputs; port->name; port++)
        if (strcmp(port->name, name) == 0) return port;
    return NULL;
}

job_output *job_find_output(const job *job, const char *port) {
    for (size_t i = 0; i < job->output_count; i++)
        if (strcmp(job->outputs[i].port->name, port) == 0) return (job_output *)&job->outputs[i];
    return NULL;
}

bool job_wants(const job *job, const char *port) {
    return job_find_output(job, port);
}

bool job_names(const job *job, const char *port) {
    const job_output *output = job_find_output(job, port);
    return output && !output->is_default;
}

bool job_is_in_place(const job *job, const char *port) {
    const job_output *output = job_find_output(job, port);
    return output && output->is_in_place;
}

void job_drop(job *job, const char *port) {
    job_output *output = job_find_output(job, port);
    if (!output) return;
    size_t after = (size_t)(job->outputs + --job->output_count - output);
    memmove(output, output + 1, after * sizeof *output);
}

bool job_path_has(const job *job, const char *port, unsigned placeholder) {
    const job_output *output = job_find_output(job, port);
    return output && template_placeholders(output->name) & placeholder;
}

/* A path from a flag is relative to the working directory, and any other to the output folder. */
static surf_status place_output(job *job, job_output *output, const char *path, bool from_flag,
                                surf_error *err) {
    surf_arena *arena = &job->arena;
    const batch_recipe *r = &job->task->recipe->shown;
    output->path = path_join(arena, from_flag ? "." : r->out, path);
    output->is_from_flag = from_flag;
    output->name = path_join(arena, ".", path);
    if (from_flag) {
        /* The name is the link's, not that of what an existing link leads to. */
        const char *folder = path_identity(arena, path_folder(arena, output->path));
        output->name = path_relative(arena, path_identity(arena, r->out),
                                     path_join(arena, folder, path_name(output->path)));
    }
    return arena->failed ? surf_out_of_memory(err) : SURF_OK;
}

static const char *without_extension(job *job, const char *path) {
    const char *start = surf_arena_copy(&job->arena, path, (size_t)(path_extension(path) - path));
    return start ? start : "";
}

static bool is_in_place(job *job, const job_output *output) {
    if (!output->port->in_place || output->is_default || !job->main_input) return false;
    const char *input = job->main_input->path;
    const char *beside = surf_arena_printf(&job->arena, "%s%s", without_extension(job, input),
                                           path_extension(output->path));
    return beside && strcmp(output->identity, batch_identity(job->batch, &job->arena, beside)) == 0;
}

surf_status job_identify_outputs(job *job, surf_error *err) {
    surf_arena *arena = &job->arena;
    const batch_recipe *r = &job->task->recipe->shown;
    for (job_output *output = job->outputs; output < job->outputs + job->output_count; output++) {
        output->identity = output->home = batch_identity(job->batch, arena, output->path);
        if (!output->is_from_flag && strcmp(r->out, r->folder) != 0)
            output->home =
                batch_identity(job->batch, arena, path_join(arena, r->folder, output->name));
        output->is_in_place = is_in_place(job, output);
    }
    return arena->failed ? surf_out_of_memory(err) : SURF_OK;
}

static surf_status new_output(job *job, const job_port *port, const doc_node *node,
                              job_output **out, surf_error *err) {
    if (job->output_count == JOB_MAX_PORTS)
        return surf_fail(err, SURF_E_LIMIT, "a job has at most %d named outputs", JOB_MAX_PORTS);
    *out = &job->outputs[job->output_count++];
    **out = (job_output){.port = port, .node = node, .encoding = job->bound.shared.encode};
    (*out)->encoding.role = port->role;
    return SURF_OK;
}

/* `start` is the path up to the port's own suffix. */
static surf_status add_default(job *job, const job_port *port, const char *start, surf_error *err) {
    job_output *output;
    SURF_TRY(new_output(job, port, job->task->keys, &output, err));
    output->is_default = true;
    const char *name =
        surf_arena_printf(&job->arena, "%s_%s%s", start, port->suffix ? port->suffix : port->name,
                          extension_of(port));
    return name ? place_output(job, output, name, false, err) : surf_out_of_memory(err);
}

static surf_status add_defaults(job *job, surf_error *err) {
    const job_port *ports = job->task->mode->outputs;
    const char *stem;
    SURF_TRY(template_parse(&job->arena, "<stem>", job->words, 0, &stem, err));
    for (const job_port *port = ports; port->name; port++)
        if (port == ports || port->by_default) SURF_TRY(add_default(job, port, stem, err));
    return SURF_OK;
}

/* Refuses a kind of file that only another mode writes. */
static surf_status check_kind(job *job, const doc_node *path, surf_error *err) {
    const job_mode *other = NULL;
    for (const job_mode *const *mode = job->task->shown.operation->modes; *mode; mode++)
        for (const job_port *port = (*mode)->outputs; port->name; port++) {
            if (!takes_path(port, path->text)) continue;
            if (*mode == job->task->mode) return SURF_OK;
            if (!other) other = *mode;
        }
    if (!other) return SURF_OK;
    return REFUSE_NODE(job->recipe_path, path, err,
                       "a %s file is written by %s, and this job is %s; change one of the two",
                       path_extension(path->text), bind_describe_mode(other).text,
                       job->task->mode->title);
}

static surf_status add_named(job *job, const job_port *port, const doc_node *node,
                             surf_error *err) {
    const char *path, *recipe_path = job->recipe_path;
    /* Where a flag meets a recipe, the flag wins. */
    job_output *output = job_find_output(job, port->name);
    if (output && !node->from_flag) return SURF_OK;
    SURF_TRY(bind_expect_text(recipe_path, "output", node, "a path", err));
    if (path_misreading(node->text))
        return REFUSE_NODE(recipe_path, node, err, "%s: %s", node->text,
                           path_misreading(node->text));
    surf_status status =
        template_parse(&job->arena, node->text, job->words, port->placeholders, &path, err);
    if (status != SURF_OK) bind_locate(recipe_path, node, err);
    SURF_TRY(status);
    if (!takes_path(port, path)) SURF_TRY(check_kind(job, node, err));
    if (!takes_path(port, path))
        return REFUSE_NODE(recipe_path, node, err,
                           "the output `%s` is a %s file, but its path is `%s`; end it in %s%s",
                           port->name, port->extension ? port->extension : "picture", node->text,
                           port->extension ? port->extension : PICTURE_WRITTEN_ENDINGS,
                           node->from_flag ? "" : ", and use quotes if it holds a #");
    if (job->pattern && !surf_find_word(node->text, "<stem>") &&
        !surf_find_word(node->text, "<dir>"))
        return REFUSE_NODE(recipe_path, node, err,
                           "the input is a pattern, so `%s` would be written once for each match; "
                           "put <stem> in it",
                           node->text);
    if (!output) SURF_TRY(new_output(job, port, node, &output, err));
    output->node = node;
    return place_output(job, output, path, node->from_flag, err);
}

static surf_status refuse_port(job *job, const doc_node *key, surf_error *err) {
    const job_mode *own = job->task->mode;
    for (const job_mode *const *mode = job->task->shown.operation->modes; *mode; mode++)
        if (find_port(*mode, key->text))
            return REFUSE_NODE(job->recipe_path, key, err,
                               "the output `%s` belongs to %s, and this job is %s; remove it",
                               key->text, bind_describe_mode(*mode).text, own->title);
    spelling guess = {.typed = key->text};
    for (const job_port *port = own->outputs; port->name; port++)
        spelling_offer(&guess, port->name);
    return REFUSE_NODE(job->recipe_path, key, err, "unknown output `%s`; %s", key->text,
                       spelling_advise(&guess, "--help lists the outputs").text);
}

/* A lone path is the first output of its kind, or else the main one. */
static const job_port *port_for(const job_mode *mode, const doc_node *path) {
    for (const job_port *port = mode->outputs; path->kind == DOC_TEXT && port->name; port++)
        if (takes_path(port, path->text)) return port;
    return mode->outputs;
}

surf_status job_bind_outputs(job *job, surf_error *err) {
    const job_mode *mode = job->task->mode;
    const doc_node *node = doc_get(job->task->keys, "output");
    if (!node) return add_defaults(job, err);
    if (node->kind != DOC_MAP) return add_named(job, port_for(mode, node), node, err);
    if (!node->count)
        return REFUSE_NODE(job->recipe_path, node, err, "`output` is empty; name one, such as `%s`",
                           mode->outputs->name);
    for (size_t i = 0; i < node->count; i++) {
        const doc_node *key = doc_key(node, i), *path = doc_value(node, i);
        const job_port *port =
            strcmp(key->text, LONE_KEY) == 0 ? port_for(mode, path) : find_port(mode, key->text);
        SURF_TRY(port ? add_named(job, port, path, err) : refuse_port(job, key, err));
    }
    return SURF_OK;
}

surf_status job_imply(job *job, const char *port, const char *needed_by, surf_error *err) {
    const job_output *owner = job_find_output(job, needed_by);
    const job_port *implied = find_port(job->task->mode, port);
    if (!owner || !implied || job_wants(job, port)) return SURF_OK;
    return add_default(job, implied,
                       owner->is_default ? job->words.stem : without_extension(job, owner->name),
                       err);
}

surf_status job_extend_output(job *job, job_output *output, unsigned placeholders,
                              surf_error *err) {
    const char **paths[] = {&output->name, &output->path, &output->identity, &output->home};
    for (size_t i = 0; i < SURF_COUNT(paths); i++)
        *paths[i] = template_extend(&job->arena, *paths[i], placeholders);
    return job->arena.failed ? surf_out_of_memory(err) : SURF_OK;
}

void job_warn_stale_beside(job *job, const char *port, const char *extension) {
    const job_output *output = job_find_output(job, port);
    if (!output || job->batch->request.sink) return;
    const char *path =
        surf_arena_printf(&job->arena, "%s%s", without_extension(job, output->path), extension);
    if (!path || file_look(path).kind != FILE_PLAIN) return;
    for (size_t i = 0; i < job->output_count; i++)
        if (strcmp(job->outputs[i].path, path) == 0) return;
    surf_warn(&job->ctx, "%s is stale once %s is written; delete it, or name it as an output too",
              path, output->path);
}
