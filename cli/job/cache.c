/* A job's cache key, and its outcome going into and coming out of the cache. Side files are known
 * only once a job has run, so they are listed in the entry and looked at again before it is used.
 */
#include "job/running.h"

#include "base/hash.h"
#include "job/cache_store.h"
#include "job/template.h"
#include "sys/path.h"

extern const char job_build_id[];

typedef struct key_writer {
    job *job;
    const char *owner;
    surf_buffer *out;
} key_writer;

static void put_text(surf_buffer *out, const char *text) {
    surf_put_u8(out, text != NULL);
    if (text) surf_put(out, text, strlen(text) + 1);
}

static void put_input(surf_buffer *out, const job_input *input) {
    surf_put_u8(out, input != NULL);
    if (!input) return;
    surf_put_u32(out, input->index);
    surf_put_u8(out, (uint8_t)input->file->kind);
    surf_put(out, &input->file->hash, sizeof input->file->hash);
    put_text(out, path_extension(input->path)); /* readers may go by it */
}

static bool put_option(void *user, const surf_option *option, size_t base) {
    const key_writer *w = user;
    size_t count;
    const char *item = surf_option_items(option, w->owner + base, &count);
    /* A key that is set to its default need not act like one that is left out. */
    surf_put_u8(w->out, job_given(w->job, w->owner + base + option->offset,
                                  option->list ? sizeof item : option->item_size));
    surf_put_u64(w->out, count);
    for (size_t i = 0; i < count; i++, item += option->item_size) {
        if (option->fields)
            surf_options_each(option->fields, put_option, &(key_writer){w->job, item, w->out});
        else if (option->type == SURF_OPT_TEXT)
            put_text(w->out, *(const char *const *)item);
        else if (option->type == SURF_OPT_INPUT)
            put_input(w->out, *(const job_input *const *)item);
        else
            surf_put(w->out, item, option->item_size);
        for (uint32_t k = 0; option->flags & SURF_POSITION && k < option->width; k++)
            surf_put(w->out, &(double){job_position_part(w->job, option, (const void *)item, k)},
                     sizeof(double));
    }
    return true;
}

/* A file that is no picture may name the others, by the way that leads there through any links. */
static void put_links(job *job, const job_output *from, surf_buffer *out) {
    for (const job_port *port = job->task->mode->outputs; port->name; port++) {
        const char *link = NULL;
        if (job_wants(job, port->name) &&
            job_output_link(job, from->port->name, port->name, SURF_ONLY, &link, NULL))
            out->failed = true;
        put_text(out, link);
    }
}

static void put_outputs(job *job, surf_buffer *out) {
    for (const job_port *port = job->task->mode->outputs; port->name; port++) {
        const job_output *output = job_find_output(job, port->name);
        put_text(out, output ? port->name : NULL);
        if (!output) continue;
        surf_put_u32(out, template_placeholders(output->name));
        surf_put_u8(out, output->is_default);
        surf_put_u8(out, output->is_in_place);
        put_text(out, path_extension(output->name));
        surf_put(out, &output->encoding, sizeof output->encoding);
        if (port->extension) put_links(job, output, out);
    }
}

surf_status job_cache_key(job *job, content_hash *key, surf_error *err) {
    surf_buffer out = {0};
    put_text(&out, job_build_id);
    put_text(&out, job->task->shown.operation->name);
    put_text(&out, job->task->mode->title);
    surf_put_u32(&out, job->batch->settings.compression);
    surf_options_each(job->task->mode->options, put_option,
                      &(key_writer){job, job->bound.params, &out});
    put_outputs(job, &out);
    *key = hash_of(surf_buffer_bytes(&out));
    bool failed = out.failed;
    surf_buffer_free(&out);
    return failed ? surf_out_of_memory(err) : SURF_OK;
}

static uint64_t names_digest(const job *job) {
    uint64_t digest = SURF_FNV_START;
    for (size_t i = 0; i < job->inputs.count; i++) {
        const char *name = path_name(job->inputs.items[i]->path);
        digest = surf_fnv(digest, name, strlen(name) + 1);
    }
    return digest | 1;
}

static bool still_holds(job *job, const job_outcome *stored) {
    for (size_t i = 0; i < stored->sides.count; i++) {
        const side_record *side = &stored->sides.items[i];
        const job_input *found;
        if (side->beside >= job->inputs.count ||
            job_side_input(job, job->inputs.items[side->beside], side->name, &found, NULL) ||
            !hashes_equal(job->outcome.sides.items[i].hash, side->hash))
            return false;
    }
    return !stored->names_digest || stored->names_digest == names_digest(job);
}

static surf_status replay_port(job *job, job_output *output, const job_outcome *stored,
                               surf_place *places, surf_error *err) {
    size_t port = (size_t)(output->port - job->task->mode->outputs), count = 0;
    const job_result *results = stored->results.items;
    for (size_t i = 0; i < stored->results.count; i++)
        if (results[i].port == port && !results[i].beside) places[count++] = results[i].place;
    SURF_TRY(job_expect(job, output->port->name, places, count, err));
    for (size_t i = 0; i < stored->results.count; i++)
        if (results[i].port == port) SURF_TRY(job_store(job, output, results[i], NULL, err));
    return SURF_OK;
}

static surf_status replay(job *job, const job_outcome *stored, surf_error *err) {
    job->uses_cache = false; /* there is nothing new to keep */
    surf_place *places = SURF_NEW(&job->arena, surf_place, stored->results.count);
    if (!places) return surf_out_of_memory(err);
    for (size_t i = 0; i < job->output_count; i++)
        SURF_TRY(replay_port(job, &job->outputs[i], stored, places, err));
    for (size_t i = 0; i < stored->warnings.count; i++)
        job_add_warning(job, stored->warnings.items[i]);
    for (size_t i = 0; i < stored->facts.count; i++)
        if (!SURF_PUSH(job->outcome.facts, stored->facts.items[i])) return surf_out_of_memory(err);
    if (stored->has_state) job_emit_state(job, stored->state);
    return SURF_OK;
}

surf_status job_cache_replay(job *job, content_hash key, bool *hit, surf_error *err) {
    job_outcome stored;
    surf_bytes entry = cache_read(job->batch->settings.cache, key, &job->arena);
    *hit = outcome_decode(entry, key, &stored) && still_holds(job, &stored);
    surf_status status = *hit ? replay(job, &stored, err) : SURF_OK;
    outcome_free(&stored);
    job->inputs.count = job->named_count;
    job->outcome.sides.count = 0;
    return status;
}

void job_cache_store(job *job, content_hash key, size_t own_warnings) {
    batch *b = job->batch;
    job_outcome outcome = job->outcome;
    if (own_warnings) outcome.warnings.items += own_warnings;
    outcome.warnings.count -= own_warnings;
    outcome.names_digest = job->names_used ? names_digest(job) : 0;
    surf_buffer entry = {0};
    outcome_encode(&outcome, key, &entry);
    surf_error err;
    if (!entry.failed && entry.size <= FILE_SIZE_LIMIT) {
        if (cache_write(b->settings.cache, key, surf_buffer_bytes(&entry), &err) == SURF_OK)
            b->cache_added += entry.size;
        else if (!atomic_exchange(&b->cache_failed, true))
            surf_warn(b->ctx,
                      "results are not being cached, as %s cannot be written; give --cache a "
                      "folder that can",
                      err.file);
    }
    surf_buffer_free(&entry);
}
