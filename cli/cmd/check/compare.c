/* Explains a mismatch while the job still holds its result. */
#include "cmd/check/check.h"
#include "codec/picture/picture.h"
#include "report/difference.h"
#include "sys/guard.h"

#include <inttypes.h>

typedef struct mismatch {
    surf_arena arena;
    golden_copy copy;
    surf_buffer message;
    const surf_image *actual, *golden; /* NULL where there is no picture to go by */
    surf_image *decoded, *drawn;
    verdict result;
} mismatch;

static void explain_bytes(mismatch *m, surf_bytes actual) {
    surf_bytes old = m->copy.file;
    size_t at = 0;
    while (at < old.size && at < actual.size && old.data[at] == actual.data[at]) at++;
    surf_put_format(&m->message, "differs from byte %zu on; it has %zu bytes, and its golden %zu",
                    at, actual.size, old.size);
}

static surf_status explain_picture(const check *c, mismatch *m, surf_error *err) {
    const surf_image *old = m->golden, *actual = m->actual;
    if (!surf_image_same_size(old, actual)) {
        surf_put_format(&m->message, "the size differs: it is %u x %u, and its golden %u x %u",
                        actual->width, actual->height, old->width, old->height);
        return SURF_OK;
    }
    surf_difference d;
    SURF_TRY(
        surf_compare(old, actual, NULL, &d, c->settings->files.report ? &m->drawn : NULL, err));
    m->result.gist = difference_describe(&m->message, &d);
    if (surf_image_is_deep(old) != surf_image_is_deep(actual))
        surf_put_format(&m->message, "; the depth has changed to %d bits",
                        surf_image_is_deep(actual) ? 16 : 8);
    m->result.severity = difference_severity(&d);
    m->result.focus_x = d.largest_x;
    m->result.focus_y = d.largest_y;
    return SURF_OK;
}

/* `line` is NULL for an output that has no golden. */
static surf_status explain(const check *c, mismatch *m, const batch_output *output,
                           const fnv_line *line, surf_error *err) {
    if (!output->image && picture_is_written(output->name))
        SURF_TRY(picture_decode_any(output->bytes, NULL, &m->decoded, err));
    m->actual = m->decoded ? m->decoded : output->image;
    if (!line) return SURF_OK;
    const char *path = golden_copy_path(&m->arena, output->job->recipe, output->name);
    if (path) SURF_TRY(guard_input(path, file_look(path), err));
    SURF_TRY(golden_copy_read(&m->arena, path, &m->copy, err));
    if (!m->copy.file.data ||
        (output->content ? m->copy.content : m->copy.digest) != line->digest) {
        surf_put_format(&m->message,
                        "the digest differs: it is %016" PRIx64 ", not %016" PRIx64 "; %s",
                        output->digest, line->digest,
                        m->copy.file.data ? "the golden copy is out of date, so it cannot show how"
                                          : "there is no golden copy to show how");
        return SURF_OK;
    }
    m->golden = m->copy.picture;
    if (m->actual && m->golden) SURF_TRY(explain_picture(c, m, err));
    if (output->image && m->golden) return SURF_OK;
    if (output->content) {
        surf_put_text(&m->message, "the model's document, geometry or pixels differ");
        return SURF_OK;
    }
    /* A GPU file may differ only in its format or its mips. */
    if (m->message.size) surf_put_text(&m->message, "; the file ");
    explain_bytes(m, output->bytes);
    return SURF_OK;
}

static surf_status illustrate(check *c, mismatch *m, surf_error *err) {
    surf_mutex_lock(&c->lock);
    bool has_room = c->picture_bytes < VERDICT_PICTURES_LIMIT;
    surf_mutex_unlock(&c->lock);
    return difference_illustrate(c->ctx, (shown_picture){m->golden, m->copy.file},
                                 (shown_picture){.image = m->actual}, m->drawn, has_room, &m->arena,
                                 &m->result.pictures, err);
}

/* Under the lock. */
static bool remember(check *c, golden *g, const mismatch *m, const char *name) {
    verdict *kept = surf_arena_copy(c->arena, &m->result, sizeof *kept);
    if (!kept || m->message.failed) return false;
    kept->name = surf_arena_copy(c->arena, name, strlen(name));
    kept->message =
        m->message.size ? surf_arena_copy(c->arena, m->message.data, m->message.size) : NULL;
    kept->pictures = verdict_keep_pictures(c->arena, kept->pictures);
    c->picture_bytes +=
        kept->pictures.golden.size + kept->pictures.actual.size + kept->pictures.difference.size;
    void **slot = c->arena->failed ? NULL : surf_table_slot(&g->mismatches, kept->name);
    if (slot) *slot = kept;
    return slot != NULL;
}

surf_status check_compare_output(void *user, const batch_output *output, surf_error *err) {
    check *c = user;
    golden *g = &c->goldens[output->job->recipe->index];
    mismatch m = {.result.severity = VERDICT_WHOLLY};
    const char *name = output->content ? surf_arena_printf(&m.arena, "%s" FNV_CONTENT, output->name)
                                       : output->name;
    if (!name) return surf_out_of_memory(err);
    const fnv_line *line = fnv_find(g->listed, name);
    bool differs = g->listed.count && !(line && line->digest == output->digest);
    surf_status status = differs ? explain(c, &m, output, line, err) : SURF_OK;
    if (differs && status == SURF_OK && c->settings->files.report) status = illustrate(c, &m, err);
    if (differs && status == SURF_OK) {
        surf_mutex_lock(&c->lock);
        if (!remember(c, g, &m, name)) status = surf_out_of_memory(err);
        surf_mutex_unlock(&c->lock);
    }
    surf_image_destroy(m.copy.picture);
    surf_image_destroy(m.decoded);
    surf_image_destroy(m.drawn);
    surf_buffer_free(&m.message);
    surf_arena_free(&m.arena);
    return status;
}
