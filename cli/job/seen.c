/* The files and folders that a batch has looked at. */
#include "job/plan.h"

surf_status batch_see(batch *b, const char *path, surf_error *err) {
    if (!b->settings.depfile && !b->settings.watch) return SURF_OK;
    seen_file seen = {.stamp = file_look(path)};
    if (b->settings.depfile && seen.stamp.kind != FILE_ABSENT)
        SURF_TRY(depfile_check_name(path, err));
    bool ok = true;
    pthread_mutex_lock(&b->lock);
    if (!surf_table_get(&b->seen_paths, path)) {
        seen.path = surf_arena_copy(&b->arena, path, strlen(path));
        void **slot = seen.path ? surf_table_slot(&b->seen_paths, seen.path) : NULL;
        ok = slot && SURF_PUSH(b->seen, seen);
        if (ok) *slot = b;
    }
    pthread_mutex_unlock(&b->lock);
    return ok ? SURF_OK : surf_out_of_memory(err);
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
