/* When a batch is baked again, a job that is as it was in the last bake takes over that bake's
 * result. */
#include "job/plan.h"

#include "base/hash.h"
#include "sys/guard.h"
#include "sys/path.h"

#include <inttypes.h>

static uint64_t with_text(uint64_t digest, const char *text) {
    return text ? surf_fnv(digest, text, strlen(text) + 1) : surf_fnv(digest, "\1", 1);
}

/* Lines and columns are left out, so that a job which only moves stays the same. */
static uint64_t with_node(uint64_t digest, const doc_node *node) {
    const uint32_t shape[] = {node->kind, node->is_empty, node->from_flag, node->count};
    digest = surf_fnv(digest, shape, sizeof shape);
    if (node->kind == DOC_TEXT) return with_text(with_text(digest, node->file), node->text);
    for (size_t i = 0; i < (size_t)node->count * (node->kind == DOC_MAP ? 2 : 1); i++)
        digest = with_node(digest, &node->items[i]);
    return digest;
}

/* Signs each job with all that it rests on but its files' content, and returns the sum. */
static uint64_t sign(batch *b) {
    uint64_t sum = 0;
    for (size_t i = 0; i < b->order_count; i++) {
        task *t = b->order[i];
        uint64_t digest =
            with_text(with_text(SURF_FNV_START, t->recipe->shown.path), t->shown.match);
        if (t->keys) digest = with_node(with_text(digest, t->shown.operation->name), t->keys);
        for (size_t n = 0; n < t->need_count; n++)
            digest = surf_fnv(digest, &t->needs[n]->signature, sizeof digest);
        sum += t->signature = digest;
    }
    return sum;
}

static bool files_are_as_left(const task *old) {
    for (const seen_link *seen = old->seen; seen; seen = seen->next)
        if (seen_has_changed(seen->file)) return false;
    surf_arena scratch = {0};
    bool present = true;
    for (size_t i = 0; present && i < old->shown.line_count; i++) {
        const char *name = old->shown.lines[i].name;
        name = surf_arena_copy(&scratch, name, fnv_file_length(name));
        present = name &&
                  file_look(path_join(&scratch, old->recipe->shown.out, name)).kind != FILE_ABSENT;
    }
    surf_arena_free(&scratch);
    return present;
}

static bool can_reuse(const task *t, const task *old) {
    if (!old || old->signature != t->signature || (t->readers && !old->kept)) return false;
    for (size_t i = 0; i < t->need_count; i++)
        if (!t->needs[i]->is_reused) return false;
    return files_are_as_left(old);
}

static surf_status take_over(batch *b, task *t, task *old, surf_error *err) {
    for (const seen_link *seen = old->seen; seen; seen = seen->next) {
        SURF_TRY(batch_see_as(b, t, seen->file->path, seen->file->stamp, err));
        SURF_TRY(guard_input(seen->file->path, seen->file->stamp, err));
        t->seen->file->content = seen->file->content;
    }
    const batch_job *was = &old->shown;
    fnv_line *lines = SURF_NEW(&b->arena, fnv_line, was->line_count);
    for (size_t i = 0; lines && i < was->line_count; i++)
        lines[i] = (fnv_line){surf_arena_printf(&b->arena, "%s", was->lines[i].name),
                              was->lines[i].digest, was->lines[i].psnr};
    task_keep_remarks(b, t, was);
    if (b->arena.failed) return surf_out_of_memory(err);
    t->shown.lines = lines;
    t->shown.line_count = was->line_count;
    t->shown.ran = t->shown.cached = t->is_reused = true;
    t->shown.reused = b->settings.watch;
    t->kept = old->kept;
    old->kept = NULL;
    return SURF_OK;
}

static const char *key_of(surf_arena *arena, const task *t) {
    const char *key = surf_arena_printf(arena, "%" PRIx64, t->signature);
    return key ? key : "";
}

surf_status batch_reuse(batch *b, batch *earlier, surf_error *err) {
    sign(b);
    sign(earlier);
    surf_arena keys = {0};
    surf_table done = {0};
    surf_status status = SURF_OK;
    for (size_t i = 0; i < earlier->order_count && status == SURF_OK; i++) {
        task *old = earlier->order[i];
        void **slot = surf_table_slot(&done, key_of(&keys, old));
        if (!slot) status = surf_out_of_memory(err);
        if (slot && old->shown.ran && !old->shown.error) *slot = old;
    }
    for (size_t i = 0; i < b->order_count && status == SURF_OK; i++) {
        task *t = b->order[i], *old = surf_table_get(&done, key_of(&keys, t));
        if (can_reuse(t, old)) status = take_over(b, t, old, err);
    }
    surf_table_free(&done);
    surf_arena_free(&keys);
    return status;
}

bool batch_has_other_jobs_now(batch *b) {
    batch_request request = b->request;
    request.observer = (batch_observer){0};
    batch *now = NULL;
    surf_error err = {0};
    bool differs = batch_plan(&request, &now, &err) != SURF_OK || sign(now) != sign(b);
    batch_destroy(now);
    return differs;
}
