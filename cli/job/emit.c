/* Results on their way out: named, digested, encoded, and staged or handed to the sink. */
#include "job/running.h"

#include "base/hash.h"
#include "job/template.h"
#include "sys/path.h"

#include <stdlib.h>

surf_status job_expect(job *job, const char *port, const surf_place *places, size_t count,
                       surf_error *err) {
    job_output *output = job_find_output(job, port);
    if (!output) return SURF_OK;
    output->places = surf_arena_copy(&job->arena, places, count * sizeof *places);
    output->place_count = count;
    for (size_t i = 0; output->places && i < count; i++)
        if (places[i].name)
            output->places[i].name =
                surf_arena_copy(&job->arena, places[i].name, strlen(places[i].name));
    if (job->arena.failed) return surf_out_of_memory(err);
    unsigned lacking = 0;
    for (size_t i = 1; i < count; i++) lacking |= place_difference(places[i], places[0]);
    lacking &= ~template_placeholders(output->name) &
               (output->port->placeholders | ~(unsigned)(JOB_SET | JOB_NAME));
    if (!lacking) return SURF_OK;
    if (output->is_default) return job_extend_output(job, output, lacking, err);
    const char *better = template_extend(&job->arena, output->name, lacking);
    return REFUSE_NODE(
        job->recipe_path, output->node, err,
        "the output `%s` has %zu pictures, which its path cannot tell apart; name it "
        "like %s",
        port, count, template_show(&job->arena, better));
}

bool job_only_lists(const job *job) {
    return job->only_lists;
}

surf_status job_output_link(job *job, const char *from_port, const char *port, surf_place place,
                            const char **out, surf_error *err) {
    const job_output *from = job_find_output(job, from_port), *to = job_find_output(job, port);
    if (!from || !to)
        return surf_fail(err, SURF_E_ARGUMENT, "the output `%s` needs `%s`; name both", from_port,
                         port);
    surf_arena *arena = &job->arena;
    const char *folder = path_identity(arena, path_folder(arena, from->path));
    const char *path = template_fill(arena, to->path, place);
    const char *target =
        path_join(arena, path_identity(arena, path_folder(arena, path)), path_name(path));
    *out = path_relative(arena, template_fill(arena, folder, place), target);
    return arena->failed ? surf_out_of_memory(err) : SURF_OK;
}

/* A name that was not known when the batch was planned is checked against the others now. */
static surf_status claim(job *job, const job_output *output, const char *identity, const char *path,
                         surf_error *err) {
    batch *b = job->batch;
    const planned_output *planned = surf_table_get(&b->by_identity.exact, identity)
                                        ? path_index_find(&b->by_identity, identity, NULL)
                                        : NULL;
    surf_mutex_lock(&b->lock);
    bool is_source = !b->request.sink && surf_table_get(&b->sources, identity);
    char *key = surf_arena_copy(&b->arena, identity, strlen(identity));
    void **slot = key ? surf_table_slot(&b->claims, key) : NULL;
    bool taken = planned || (slot && *slot);
    if (slot) *slot = key;
    const char *twin = slot ? plan_case_twin(b, key) : NULL;
    if (twin) job->twin = twin;
    surf_mutex_unlock(&b->lock);
    if (!slot) return surf_out_of_memory(err);
    if (!is_source && !taken) return SURF_OK;
    return REFUSE_NODE(job->recipe_path, output->node, err, "%s %s; give the output another name",
                       path,
                       is_source ? "is an input, and would be replaced" : "would be written twice");
}

static surf_status keep_for_readers(job *job, const char *home, surf_bytes file, surf_error *err) {
    size_t size = strlen(home) + 1;
    kept_file *kept = malloc(sizeof *kept + size + file.size + SURF_SLACK);
    if (!kept) return surf_out_of_memory(err);
    memcpy(kept->home, home, size);
    if (file.size) memcpy(kept->home + size, file.data, file.size);
    memset(kept->home + size + file.size, 0, SURF_SLACK);
    kept->bytes = (surf_bytes){(const uint8_t *)kept->home + size, file.size};
    surf_mutex_lock(&job->lock);
    kept->next = job->task->kept;
    job->task->kept = kept;
    surf_mutex_unlock(&job->lock);
    return SURF_OK;
}

static surf_status record(job *job, job_result result, stage *staged, surf_error *err) {
    surf_mutex_lock(&job->lock);
    stage_move(&job->staged, staged);
    result.name = surf_arena_copy(&job->shared, result.name, strlen(result.name));
    if (result.place.name)
        result.place.name =
            surf_arena_copy(&job->shared, result.place.name, strlen(result.place.name));
    result.file.data =
        job->uses_cache ? surf_arena_copy(&job->shared, result.file.data, result.file.size) : NULL;
    bool ok = !job->shared.failed && SURF_PUSH(job->outcome.results, result);
    surf_mutex_unlock(&job->lock);
    return ok ? SURF_OK : surf_out_of_memory(err);
}

static const char *with_ending(surf_arena *arena, const char *path, const char *ending) {
    const char *made =
        surf_arena_printf(arena, "%.*s%s", (int)(path_extension(path) - path), path, ending);
    return made ? made : "";
}

static const char *name_of(surf_arena *arena, const char *pattern, const job_result *result) {
    return result->beside ? with_ending(arena, pattern, result->place.name)
                          : template_fill(arena, pattern, result->place);
}

static surf_status deliver(job *job, const job_output *output, job_result *result,
                           const surf_image *image, surf_arena *scratch, stage *staged,
                           surf_error *err) {
    const batch *b = job->batch;
    const char *path = name_of(scratch, output->path, result);
    const char *identity = name_of(scratch, output->identity, result);
    const char *home = name_of(scratch, output->home, result);
    result->name = name_of(scratch, output->name, result);
    if (scratch->failed) return surf_out_of_memory(err);
    if (result->beside || template_placeholders(output->name))
        SURF_TRY(claim(job, output, identity, path, err));
    if (job->is_read) SURF_TRY(keep_for_readers(job, home, result->file, err));
    unsigned flags = (b->settings.keep_unchanged ? STAGE_KEEP_UNCHANGED : 0) |
                     (b->settings.in_place && output->is_in_place ? STAGE_IN_PLACE : 0);
    if (!b->request.sink) return stage_write(staged, path, result->file, flags, err);
    batch_output lent = {&job->task->shown, result->name,         image,          result->file,
                         result->digest,    result->index_digest, result->content};
    return b->request.sink(b->request.sink_user, &lent, err);
}

surf_status job_store(job *job, const job_output *output, job_result result,
                      const surf_image *image, surf_error *err) {
    surf_arena scratch = {0};
    stage staged = {0};
    result.port = (uint32_t)(output->port - job->task->mode->outputs);
    surf_status status = deliver(job, output, &result, image, &scratch, &staged, err);
    if (status == SURF_OK) status = record(job, result, &staged, err);
    stage_discard(&staged);
    surf_arena_free(&scratch);
    return status;
}

surf_status job_emit_bytes(job *job, const char *port, surf_place place, surf_bytes bytes,
                           surf_error *err) {
    const job_output *output = job_find_output(job, port);
    if (!output || job->only_lists) return SURF_OK;
    job_result result = {
        .place = place, .digest = surf_fnv(SURF_FNV_START, bytes.data, bytes.size), .file = bytes};
    return job_store(job, output, result, NULL, err);
}

surf_status job_emit_beside(job *job, const char *port, const char *ending, surf_bytes bytes,
                            const surf_image *picture, surf_error *err) {
    const job_output *output = job_find_output(job, port);
    if (!output || job->only_lists) return SURF_OK;
    job_result result = {.place.name = ending, .beside = true, .file = bytes};
    result.digest =
        picture ? surf_image_digest(picture) : surf_fnv(SURF_FNV_START, bytes.data, bytes.size);
    return job_store(job, output, result, picture, err);
}

const char *job_beside_name(job *job, const char *port, const char *ending) {
    return with_ending(&job->arena, path_name(job_find_output(job, port)->path), ending);
}

surf_status job_emit_content(job *job, const char *port, surf_bytes bytes, uint64_t digest,
                             surf_error *err) {
    const job_output *output = job_find_output(job, port);
    if (!output || job->only_lists) return SURF_OK;
    return job_store(job, output, (job_result){.content = true, .digest = digest, .file = bytes},
                     NULL, err);
}

void job_emit_state(job *job, uint64_t digest) {
    job->outcome.has_state = true;
    job->outcome.state = digest;
}
