/* The files and folders that a batch has looked at. */
#include "job/plan.h"

static bool note(batch *b, task *t, seen_file seen) {
    char *known = surf_table_get(&b->seen_paths, seen.path);
    char *path = known ? known : surf_arena_copy(&b->arena, seen.path, strlen(seen.path));
    seen.path = path;
    if (!known) {
        void **slot = path ? surf_table_slot(&b->seen_paths, path) : NULL;
        if (!slot || !SURF_PUSH(b->seen, seen)) return false;
        *slot = path;
    }
    if (!t || !b->settings.watch) return true;
    seen.next = t->seen;
    t->seen = surf_arena_copy(&b->arena, &seen, sizeof seen);
    return t->seen;
}

surf_status batch_see_as(batch *b, task *t, const char *path, file_stamp stamp, surf_error *err) {
    if (!b->settings.depfile && !b->settings.watch) return SURF_OK;
    if (b->settings.depfile && stamp.kind != FILE_ABSENT) SURF_TRY(depfile_check_name(path, err));
    surf_mutex_lock(&b->lock);
    bool ok = note(b, t, (seen_file){.path = path, .stamp = stamp});
    surf_mutex_unlock(&b->lock);
    return ok ? SURF_OK : surf_out_of_memory(err);
}

surf_status batch_see(batch *b, const char *path, surf_error *err) {
    return batch_see_as(b, NULL, path, file_look(path), err);
}

void batch_settle(batch *b) {
    for (size_t i = 0; i < b->seen.count; i++)
        if (b->seen.items[i].stamp.kind == FILE_FOLDER)
            b->seen.items[i].stamp = file_look(b->seen.items[i].path);
}

bool batch_is_stale(const batch *b) {
    for (size_t i = 0; i < b->seen.count; i++)
        if (!file_stamps_equal(b->seen.items[i].stamp, file_look(b->seen.items[i].path)))
            return true;
    return false;
}

bool batch_can_go_stale(const batch *b) {
    return b->seen.count;
}
