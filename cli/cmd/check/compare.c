/* Explains a mismatch while the job still holds its result. */
#include "cmd/check/check.h"
#include "codec/picture/picture.h"
#include "report/difference.h"

#include <inttypes.h>

#define REPORT_PICTURES_LIMIT ((size_t)128 << 20)

typedef struct mismatch {
    surf_arena arena;
    golden_copy copy;
    surf_buffer message, actual, difference;
    surf_buffer shown_golden; /* as a PNG, where its own file is none */
    surf_image *decoded;
    verdict result;
} mismatch;

static void explain_bytes(mismatch *m, surf_bytes actual) {
    surf_bytes old = m->copy.file;
    size_t at = 0;
    while (at < old.size && at < actual.size && old.data[at] == actual.data[at]) at++;
    surf_put_format(&m->message, "differs from byte %zu on; it has %zu bytes, and its golden %zu",
                    at, actual.size, old.size);
}

static surf_status explain_picture(const check *c, mismatch *m, const surf_image *actual,
                                   surf_error *err) {
    const surf_image *old = m->copy.picture;
    m->result.golden = m->copy.file;
    if (m->decoded && c->settings->report) {
        SURF_TRY(picture_encode(c->ctx, old, false, &m->shown_golden, err));
        m->result.golden = surf_buffer_bytes(&m->shown_golden);
    }
    if (!surf_image_same_size(old, actual)) {
        surf_put_format(&m->message, "the size differs: it is %u x %u, and its golden %u x %u",
                        actual->width, actual->height, old->width, old->height);
        return SURF_OK;
    }
    surf_difference d = surf_image_compare(old, actual, 0);
    difference_describe(&m->message, &d);
    if (surf_image_is_deep(old) != surf_image_is_deep(actual))
        surf_put_format(&m->message, "; the depth has changed to %d bits",
                        surf_image_is_deep(actual) ? 16 : 8);
    m->result.focus_x = d.largest_x;
    m->result.focus_y = d.largest_y;
    if (!c->settings->report) return SURF_OK;
    return difference_encode(c->ctx, old, actual, 0, &m->difference, err);
}

/* `line` is NULL for an output that has no golden. */
static surf_status explain(const check *c, mismatch *m, const batch_output *output,
                           const fnv_line *line, surf_error *err) {
    if (!output->image && picture_is_written(output->name))
        SURF_TRY(picture_decode_any(output->bytes, NULL, &m->decoded, err));
    const surf_image *image = m->decoded ? m->decoded : output->image;
    if (c->settings->report && image)
        SURF_TRY(picture_encode(c->ctx, image, false, &m->actual, err));
    if (!line) return SURF_OK;
    const char *path = golden_copy_path(&m->arena, output->job->recipe, output->name);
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
    if (image && m->copy.picture) SURF_TRY(explain_picture(c, m, image, err));
    if (output->image && m->copy.picture) return SURF_OK;
    if (output->content) {
        surf_put_text(&m->message, "the model's document, geometry or pixels differ");
        return SURF_OK;
    }
    /* A GPU file may differ only in its format or its mips. */
    if (m->message.size) surf_put_text(&m->message, "; the file ");
    explain_bytes(m, output->bytes);
    return SURF_OK;
}

static surf_bytes copied(surf_arena *arena, surf_bytes bytes) {
    return (surf_bytes){bytes.size ? surf_arena_copy(arena, bytes.data, bytes.size) : NULL,
                        bytes.size};
}

/* Under the lock. */
static bool remember(check *c, golden *g, const mismatch *m, const char *name) {
    verdict *kept = SURF_NEW(c->arena, verdict, 1);
    if (!kept || m->message.failed) return false;
    kept->name = surf_arena_copy(c->arena, name, strlen(name));
    kept->message = (const char *)copied(c->arena, surf_buffer_bytes(&m->message)).data;
    size_t size = m->result.golden.size + m->actual.size + m->difference.size;
    if (c->settings->report && c->picture_bytes < REPORT_PICTURES_LIMIT) {
        c->picture_bytes += size;
        kept->golden = copied(c->arena, m->result.golden);
        kept->actual = copied(c->arena, surf_buffer_bytes(&m->actual));
        kept->difference = copied(c->arena, surf_buffer_bytes(&m->difference));
        kept->focus_x = m->result.focus_x;
        kept->focus_y = m->result.focus_y;
    }
    void **slot = c->arena->failed ? NULL : surf_table_slot(&g->mismatches, kept->name);
    if (slot) *slot = kept;
    return slot != NULL;
}

surf_status check_compare_output(void *user, const batch_output *output, surf_error *err) {
    check *c = user;
    golden *g = &c->goldens[output->job->recipe->index];
    mismatch m = {0};
    const char *name = output->content ? surf_arena_printf(&m.arena, "%s" FNV_CONTENT, output->name)
                                       : output->name;
    if (!name) return surf_out_of_memory(err);
    const fnv_line *line = golden_find(g->lines, g->line_count, name);
    bool differs = g->line_count && !(line && line->digest == output->digest);
    surf_status status = differs ? explain(c, &m, output, line, err) : SURF_OK;
    if (differs && status == SURF_OK) {
        surf_mutex_lock(&c->lock);
        if (!remember(c, g, &m, name)) status = surf_out_of_memory(err);
        surf_mutex_unlock(&c->lock);
    }
    surf_image_destroy(m.copy.picture);
    surf_image_destroy(m.decoded);
    surf_buffer_free(&m.shown_golden);
    surf_buffer_free(&m.message);
    surf_buffer_free(&m.actual);
    surf_buffer_free(&m.difference);
    surf_arena_free(&m.arena);
    return status;
}
