/* Where an input's bytes come from. */
#include "job/running.h"

#include "base/text.h"
#include "codec/picture/picture.h"
#include "format/pak.h"
#include "job/spelling.h"
#include "sys/guard.h"
#include "sys/path.h"

static bool looks_like_a_text_model(surf_bytes start) {
    surf_bytes line, rest = {start.data, start.size < 4096 ? start.size : 4096};
    while (surf_text_line(&rest, &line))
        if (surf_bytes_begin(line, "v ", 2) || surf_bytes_begin(line, "mtllib ", 7)) return true;
    return surf_bytes_begin(start, "{", 1) && surf_find_text(start, "\"asset\"");
}

job_file_kind source_kind(surf_bytes start, const char *path) {
    static const struct {
        const char *magic;
        job_file_kind kind;
    } magics[] = {
        {"\x1d\0\0\0", JOB_FILE_MAP}, {"\x1e\0\0\0", JOB_FILE_MAP}, {"BSP2", JOB_FILE_MAP},
        {"2PSB", JOB_FILE_MAP},       {"IBSP", JOB_FILE_MAP},       {"QBSP", JOB_FILE_MAP},
        {"VBSP", JOB_FILE_MAP},       {"WAD2", JOB_FILE_WAD},       {"WAD3", JOB_FILE_WAD},
        {"PACK", JOB_FILE_PAK},       {"glTF", JOB_FILE_MODEL},     {"GIMP", JOB_FILE_PALETTE}};
    const char *extension = path_extension(path);
    /* A .lmp is raw colours, which may spell anything. */
    if (choice_index(SURF_CHOICES(".lmp", ".gpl", ".hex"), extension) >= 0) return JOB_FILE_PALETTE;
    for (size_t i = 0; i < SURF_COUNT(magics); i++)
        if (surf_bytes_begin(start, magics[i].magic, 4)) return magics[i].kind;
    if (picture_codec_of(start) || picture_codec_for(path)) return JOB_FILE_PICTURE;
    static const job_file_kind named[] = {JOB_FILE_MAP, JOB_FILE_WAD, JOB_FILE_PAK};
    int index = choice_index(SURF_CHOICES(".bsp", ".wad", ".pak"), extension);
    if (index >= 0) return named[index];
    /* Those that are not read count too, so that the model reader can refuse them by name. */
    const char *const *models = SURF_CHOICES(".obj", ".gltf", ".glb", ".fbx", ".dae", ".blend",
                                             ".stl", ".ply", ".3ds", ".usd", ".usdz", ".drc");
    return choice_index(models, extension) >= 0 || looks_like_a_text_model(start) ? JOB_FILE_MODEL
                                                                                  : JOB_FILE_OTHER;
}

const char *source_pak_of(surf_arena *arena, const char *path) {
    for (const char *at = path; (at = strchr(at, '.')); at++) {
        if (!surf_starts_with(at, ".pak/")) continue;
        const char *pak = surf_arena_copy(arena, path, (size_t)(at - path) + 4);
        if (pak && file_look(pak).kind == FILE_PLAIN) return pak;
    }
    return NULL;
}

static const kept_file *find_result(const task *t, const char *identity) {
    for (size_t i = 0; i < t->need_count; i++)
        for (const kept_file *kept = t->needs[i]->kept; kept; kept = kept->next)
            if (strcmp(kept->home, identity) == 0) return kept;
    return NULL;
}

static bool needs(const task *t, const task *other) {
    for (size_t i = 0; i < t->need_count; i++)
        if (t->needs[i] == other) return true;
    return false;
}

/* Side files are not known when the jobs are put in order, so their clashes show only now. */
static surf_status check_side(job *job, const job_input *input, const char *identity, bool exists,
                              surf_error *err) {
    const batch *b = job->batch;
    const planned_output *made = plan_find_output(&b->by_home, identity);
    if (made && made->task != job->task && !needs(job->task, made->task))
        return REFUSE_NODE(job->recipe_path, input->node, err,
                           "this input refers to %s, which the job `%s` makes; give that job a "
                           "`name`, and list it in this one's `after`",
                           input->path, made->task->shown.name);
    if (exists && !b->request.sink && path_index_find(&b->by_identity, identity, NULL))
        return REFUSE_NODE(
            job->recipe_path, input->node, err,
            "this input refers to %s, which an output would replace; give the output "
            "another name or folder",
            input->path);
    if (exists && b->settings.depfile) return guard_check(b->settings.depfile, err);
    return SURF_OK;
}

static surf_status read_from_pak(job *job, const job_input *input, const char *pak_path,
                                 job_file *file, surf_error *err) {
    job_input archive = {job, .path = pak_path, .node = input->node, .option = input->option};
    surf_pak pak;
    SURF_TRY(job_fetch(job, &archive, err));
    SURF_TRY(job_blame(&archive, surf_pak_open(archive.file->bytes, &pak, err), err));
    file->bytes = surf_pak_find(&pak, input->path + strlen(pak_path) + 1);
    file->absent = !file->bytes.data;
    return SURF_OK;
}

/* A job that writes a model back reads its pictures one texture set at a time. */
static surf_status read_file(job *job, const char *path, surf_bytes *out, surf_error *err) {
    if (!job_wants(job, "model"))
        return file_read_own(path, FILE_SIZE_LIMIT, &job->arena, out, err);
    surf_arena scratch = {0};
    surf_status status = file_read_own(path, FILE_SIZE_LIMIT, &scratch, out, err);
    if (status == SURF_OK && !(out->data = spill_copy(&job->spill, *out)))
        status = surf_out_of_memory(err);
    surf_arena_free(&scratch);
    return status;
}

static surf_status load(job *job, const job_input *input, job_file *file, surf_error *err) {
    const char *identity = input->option && !job->task->need_count
                               ? NULL
                               : batch_identity(job->batch, &job->arena, input->path);
    const kept_file *result = identity ? find_result(job->task, identity) : NULL;
    if (result) {
        file->bytes = result->bytes;
        return SURF_OK;
    }
    file_stamp stamp = file_look(input->path);
    file_kind kind = stamp.kind;
    const char *pak = kind == FILE_ABSENT ? source_pak_of(&job->arena, input->path) : NULL;
    if (job->arena.failed) return surf_out_of_memory(err);
    if (pak) return read_from_pak(job, input, pak, file, err);
    SURF_TRY(guard_input(input->path, stamp, err));
    if (!input->option) SURF_TRY(check_side(job, input, identity, kind != FILE_ABSENT, err));
    SURF_TRY(batch_see_as(job->batch, job->task, input->path, stamp, err));
    file->absent = kind == FILE_ABSENT;
    if (kind == FILE_FOLDER) file->kind = JOB_FILE_FOLDER;
    if (file->absent || kind == FILE_FOLDER) return SURF_OK;
    SURF_TRY(read_file(job, input->path, &file->bytes, err));
    batch_see_content(job->batch, input->path, stamp, file->bytes);
    /* A side file may turn out not to be needed; see job_name_pointers. */
    if (!input->option || !file_is_lfs_pointer(file->bytes)) return SURF_OK;
    return job_blame(input, surf_fail(err, SURF_E_FORMAT, "this is " FILE_LFS_ADVICE), err);
}

surf_status job_fetch(job *job, job_input *input, surf_error *err) {
    input->file = surf_table_get(&job->files, input->path);
    if (input->file) return SURF_OK;
    job_file *file = SURF_NEW(&job->arena, job_file, 1);
    if (!file) return surf_out_of_memory(err);
    SURF_TRY(load(job, input, file, err));
    if (file->kind != JOB_FILE_FOLDER) file->kind = source_kind(file->bytes, input->path);
    if (job->uses_cache) file->hash = hash_of(file->bytes);
    spill_page_out(&job->spill);
    void **slot = surf_table_slot(&job->files, input->path);
    if (!slot) return surf_out_of_memory(err);
    *slot = input->file = file;
    return SURF_OK;
}

surf_status job_name_pointers(job *job, surf_status status, surf_error *err) {
    for (size_t i = job->named_count; i < job->inputs.count; i++) {
        const job_input *side = job->inputs.items[i];
        if (!side->file || !file_is_lfs_pointer(side->file->bytes)) continue;
        if (status == SURF_OK) {
            surf_warn(&job->ctx, "%s is " FILE_LFS_ADVICE, job_input_name(side));
        } else if (exit_status_of(status) == exit_status_of(SURF_E_FORMAT)) {
            return job_blame(side, surf_fail(err, SURF_E_FORMAT, "this is " FILE_LFS_ADVICE), err);
        }
    }
    return status;
}
