/* Resolving a path asks the system about each of its parts, and a batch's thousands of files lie in
 * a few folders. So each folder is resolved once. */
#include "job/plan.h"

#include "sys/path.h"

static const char *folder_identity(batch *b, surf_arena *arena, const char *folder) {
    surf_mutex_lock(&b->lock);
    char *identity = surf_table_get(&b->folders, folder);
    if (!identity) {
        const char *key = surf_arena_printf(&b->arena, "%s", folder);
        void **slot = key ? surf_table_slot(&b->folders, key) : NULL;
        if (slot)
            *slot = identity = surf_arena_printf(&b->arena, "%s", path_identity(arena, folder));
    }
    surf_mutex_unlock(&b->lock);
    if (!identity) arena->failed = true;
    return identity ? identity : "";
}

const char *batch_identity(batch *b, surf_arena *arena, const char *path) {
    const char *name = path_name(path);
    if (strcmp(name, "..") == 0 || file_is_link(path)) return path_identity(arena, path);
    return path_join(arena, folder_identity(b, arena, path_folder(arena, path)), name);
}
