/* A job's inputs: their paths, and their content in the forms that modes ask for. */
#include "job/running.h"

#include "codec/palette.h"
#include "codec/picture/picture.h"
#include "job/template.h"
#include "sys/path.h"

static job_input *new_input(job *job, const doc_node *node) {
    job_input *input = SURF_NEW(&job->arena, job_input, 1);
    if (!input) return NULL;
    *input = (job_input){.job = job, .index = (uint32_t)job->inputs.count, .node = node};
    return SURF_PUSH(job->inputs, input) ? input : NULL;
}

surf_status job_add_input(void *user, const surf_option *option, const char *top_key,
                          const doc_node *node, const job_input **field, surf_error *err) {
    job *job = user;
    job_input *input = new_input(job, node);
    if (!input) return surf_out_of_memory(err);
    input->option = option;
    *field = input;
    /* Of several files under the main key, the first in its struct is the main one. */
    const char *main_key = job->task->mode->main_input;
    if (main_key && strcmp(top_key, main_key) == 0 &&
        (!job->main_input || (uintptr_t)field < (uintptr_t)job->main_field)) {
        job->main_input = input;
        job->main_field = field;
    }
    return SURF_OK;
}

const char *job_folder_of(const job *job, surf_arena *arena, const doc_node *path) {
    if (path->from_flag) return ".";
    return path->file ? path_folder(arena, path->file) : job->task->recipe->shown.folder;
}

static const char *dir_of_match(job *job) {
    const char *below = job->task->shown.match + job->task->dir_start;
    return strchr(below, '/') ? path_folder(&job->arena, below) : "";
}

static surf_status resolve(job *job, job_input *input, surf_error *err) {
    const char *text, *folder = job_folder_of(job, &job->arena, input->node);
    surf_status status = template_parse(&job->arena, input->node->text, job->words, 0, &text, err);
    if (status != SURF_OK) bind_locate(job->recipe_path, input->node, err);
    SURF_TRY(status);
    input->path = path_join(&job->arena, folder, text);
    if (input != job->main_input) return SURF_OK;
    if (job->task->shown.match)
        input->path = job->task->shown.match;
    else if (strpbrk(text, "*?") && file_look(input->path).kind == FILE_ABSENT)
        job->pattern = text;
    job->words = (template_words){path_stem(&job->arena, input->path),
                                  job->task->shown.match ? dir_of_match(job) : ""};
    return SURF_OK;
}

surf_status job_resolve_inputs(job *job, surf_error *err) {
    job->named_count = job->inputs.count;
    job->words = (template_words){job->task->recipe->shown.stem, ""};
    if (job->main_input) SURF_TRY(resolve(job, job->main_input, err));
    for (size_t i = 0; i < job->inputs.count; i++)
        if (job->inputs.items[i] != job->main_input)
            SURF_TRY(resolve(job, job->inputs.items[i], err));
    return job->arena.failed ? surf_out_of_memory(err) : SURF_OK;
}

static surf_status refuse_absent(job *job, const job_input *input, surf_error *err) {
    const char *path = input->path, *pak = source_pak_of(&job->arena, path);
    if (pak)
        return REFUSE_NODE(job->recipe_path, input->node, err,
                           "%s holds no %s; `surftool info` lists what it holds", pak,
                           path + strlen(pak) + 1);
    const char *twin =
        file_find_any_case(&job->arena, *path == '/' ? "/" : ".", path + (*path == '/'));
    if (file_look(twin).kind != FILE_ABSENT)
        return REFUSE_NODE(job->recipe_path, input->node, err,
                           "there is no file %s; mind the letter case of %s", path, twin);
    return REFUSE_NODE(job->recipe_path, input->node, err, "there is no file %s; %s", path,
                       input->node->from_flag ? "check the path"
                       : input->node->file    ? "check the path, which is relative to this file"
                                              : "check the path, which is relative to the recipe");
}

surf_status job_read_inputs(job *job, surf_error *err) {
    for (size_t i = 0; i < job->named_count; i++) {
        job_input *input = job->inputs.items[i];
        SURF_TRY(job_fetch(job, input, err));
        if (input->file->absent) return refuse_absent(job, input, err);
        if (input->file->kind == JOB_FILE_FOLDER && !(input->option->flags & SURF_MAY_BE_FOLDER))
            return REFUSE_NODE(job->recipe_path, input->node, err,
                               "%s is a folder; name a file, or a pattern such as \"%s/*.png\"",
                               input->path, input->path);
    }
    return SURF_OK;
}

static const char *side_path(job *job, const job_input *input, const char *name) {
    surf_arena *arena = &job->arena;
    char *own = strncmp(name, "*.", 2) == 0
                    ? surf_arena_printf(arena, "%s%s", path_stem(arena, input->path), name + 1)
                    : surf_arena_copy(arena, name, strlen(name));
    if (!own) return "";
    for (char *c = own; (c = strchr(c, '\\'));) *c = '/';
    bool is_folder = input->file->kind == JOB_FILE_FOLDER;
    return file_find_any_case(arena, is_folder ? input->path : path_folder(arena, input->path),
                              own);
}

surf_status job_side_input(job *job, const job_input *input, const char *name,
                           const job_input **out, surf_error *err) {
    *out = NULL;
    job_input *side = new_input(job, input->node);
    if (side) side->path = side_path(job, input, name);
    side_record record = {.beside = input->index,
                          .name = surf_arena_copy(&job->arena, name, strlen(name))};
    if (!side || job->arena.failed) return surf_out_of_memory(err);
    SURF_TRY(job_fetch(job, side, err));
    if (!side->file->absent && side->file->kind != JOB_FILE_FOLDER) {
        *out = side;
        record.hash = side->file->hash;
    }
    return SURF_PUSH(job->outcome.sides, record) ? SURF_OK : surf_out_of_memory(err);
}

static surf_status read_side(void *user, const char *name, surf_bytes *out, surf_error *err) {
    const job_input *input = user, *side;
    SURF_TRY(job_side_input(input->job, input, name, &side, err));
    *out = side ? job_bytes(side) : (surf_bytes){0};
    return SURF_OK;
}

surf_side_reader job_side_reader(const job_input *input) {
    return (surf_side_reader){read_side, input->job->inputs.items[input->index]};
}

job_file_kind job_input_kind(const job_input *input) {
    return input->file ? input->file->kind : source_kind((surf_bytes){0}, input->path);
}

const char *job_input_name(const job_input *input) {
    input->job->names_used = true;
    return path_name(input->path);
}

surf_bytes job_bytes(const job_input *input) {
    return input->file->bytes;
}

surf_status job_blame(const job_input *input, surf_status status, surf_error *err) {
    if (status != SURF_OK) surf_error_in_file(err, input->path);
    return status;
}

surf_status job_any_image(job *job, const job_input *input, const surf_image **out,
                          surf_error *err) {
    *out = NULL;
    if (!input) return SURF_OK;
    if (!input->file->image) {
        surf_image *image;
        SURF_TRY(
            job_blame(input, picture_decode_any(job_bytes(input), input->path, &image, err), err));
        SURF_TRY(job_keep_image(job, image, err));
        input->file->image = image;
    }
    *out = input->file->image;
    return SURF_OK;
}

surf_status job_image(job *job, const job_input *input, const surf_image **out, surf_error *err) {
    SURF_TRY(job_any_image(job, input, out, err));
    return *out ? job_blame(input, picture_refuse_floats(*out, err), err) : SURF_OK;
}

surf_status job_light_image(job *job, const job_input *input, const surf_image **out,
                            surf_error *err) {
    SURF_TRY(job_any_image(job, input, out, err));
    if (!*out || (*out)->format == SURF_RGBA32F) return SURF_OK;
    surf_image *linear;
    SURF_TRY(surf_image_recode(*out, SURF_ROLE_COLOR, SURF_RGBA32F, &linear, err));
    *out = linear;
    return job_keep_image(job, linear, err);
}

surf_status job_palette(job *job, const job_input *input, const surf_palette **out,
                        surf_error *err) {
    *out = NULL;
    if (!input) return SURF_OK;
    if (!input->file->palette) {
        surf_palette *palette = SURF_NEW(&job->arena, surf_palette, 1);
        if (!palette) return surf_out_of_memory(err);
        size_t warnings = job->outcome.warnings.count;
        SURF_TRY(job_blame(
            input,
            palette_decode(&job->ctx, job_bytes(input), path_name(input->path), palette, err),
            err));
        job->names_used |= job->outcome.warnings.count != warnings;
        input->file->palette = palette;
    }
    *out = input->file->palette;
    return SURF_OK;
}
