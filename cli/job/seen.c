/* The files and folders that a batch has looked at, and whether they have changed since. */
#include "job/plan.h"

#include "job/outcome.h"

static seen_file *note(batch *b, const char *path, file_stamp stamp) {
    seen_file *seen = surf_table_get(&b->seen_paths, path);
    if (seen) return seen;
    seen = SURF_NEW(&b->arena, seen_file, 1);
    path = surf_arena_copy(&b->arena, path, strlen(path));
    void **slot = seen && path ? surf_table_slot(&b->seen_paths, path) : NULL;
    if (!slot || !SURF_PUSH(b->seen, seen)) return NULL;
    *seen = (seen_file){path, .stamp = stamp};
    return *slot = seen;
}

surf_status batch_see_as(batch *b, task *t, const char *path, file_stamp stamp, surf_error *err) {
    if (b->request.sink || b->settings.list_outputs) return SURF_OK;
    if (b->settings.depfile && stamp.kind != FILE_ABSENT) SURF_TRY(depfile_check_name(path, err));
    surf_mutex_lock(&b->lock);
    seen_link link = {note(b, path, stamp), t ? t->seen : NULL};
    const seen_link *kept = t ? surf_arena_copy(&b->arena, &link, sizeof link) : &link;
    if (t && kept && link.file) t->seen = kept;
    surf_mutex_unlock(&b->lock);
    return link.file && kept ? SURF_OK : surf_out_of_memory(err);
}

surf_status batch_see(batch *b, const char *path, surf_error *err) {
    return batch_see_as(b, NULL, path, file_look(path), err);
}

static uint64_t content_of(surf_bytes bytes) {
    return hash_of(bytes).low | 1;
}

void batch_see_content(batch *b, const char *path, file_stamp stamp, surf_bytes bytes) {
    if (!b->settings.watch || !file_stamp_is_young(stamp)) return;
    uint64_t content = content_of(bytes);
    surf_mutex_lock(&b->lock);
    seen_file *seen = surf_table_get(&b->seen_paths, path);
    if (seen && !seen->content) seen->content = content;
    surf_mutex_unlock(&b->lock);
}

void batch_settle(batch *b) {
    for (size_t i = 0; i < b->seen.count; i++) {
        seen_file *seen = b->seen.items[i];
        if (seen->stamp.kind != FILE_FOLDER) continue;
        file_stamp now = file_look(seen->path);
        b->a_folder_changed |= !file_stamps_equal(now, seen->stamp);
        seen->stamp = now;
    }
}

/* A file that was read within a tick of the file system's clock after one save can be saved again
 * with the same times. So it is read once more when that tick is surely over, as git does. */
bool seen_has_changed(seen_file *seen) {
    if (!file_stamps_equal(seen->stamp, file_look(seen->path))) return true;
    if (!seen->content || file_stamp_is_young(seen->stamp)) return false;
    surf_arena scratch = {0};
    surf_bytes bytes;
    bool same = file_read_own(seen->path, FILE_SIZE_LIMIT, &scratch, &bytes, NULL) == SURF_OK &&
                content_of(bytes) == seen->content;
    surf_arena_free(&scratch);
    if (same) seen->content = 0;
    return !same;
}

bool batch_is_stale(batch *b) {
    for (size_t i = 0; i < b->seen.count; i++)
        if (seen_has_changed(b->seen.items[i])) return true;
    return false;
}

bool batch_can_go_stale(const batch *b) {
    return b->seen.count;
}

static bool is_own_output(batch *b, const char *path) {
    surf_arena scratch = {0};
    const char *identity = batch_identity(b, &scratch, path);
    bool is_own =
        plan_find_output(&b->by_identity, identity) || surf_table_get(&b->claims, identity);
    surf_arena_free(&scratch);
    return is_own;
}

const char *batch_saved_meanwhile(batch *b) {
    if (b->settings.in_place) return NULL;
    for (size_t i = 0; i < b->seen.count; i++) {
        const seen_file *seen = b->seen.items[i];
        if (seen->stamp.kind == FILE_FOLDER) continue;
        file_stamp now = file_look(seen->path);
        now.changed_ns = seen->stamp.changed_ns; /* a new owner or link changes no result */
        if (!file_stamps_equal(now, seen->stamp) && !is_own_output(b, seen->path))
            return seen->path;
    }
    /* A build tool that finds the folder older than the target would miss a new match for good. */
    bool has_new_jobs = b->settings.depfile && b->a_folder_changed && batch_has_other_jobs_now(b);
    return has_new_jobs ? "a folder of inputs" : NULL;
}
