#include "sys/guard.h"

#include "base/table.h"
#include "base/thread.h"
#include "sys/path.h"

#include <inttypes.h>
#include <stdio.h>

/* The names under which one file was read. */
typedef struct input {
    const struct input *next;
    const char *path;
} input;

/* Global, because it must know of every read in the process. */
static struct {
    surf_mutex lock;
    surf_table by_id;
    surf_arena arena;
} all = {.lock = SURF_MUTEX_INIT};

typedef struct id_text {
    char text[34];
} id_text;

static id_text key_of(file_id id) {
    id_text key;
    snprintf(key.text, sizeof key.text, "%" PRIx64 ":%" PRIx64, id.volume, id.number);
    return key;
}

/* A file with several hard links is known by its folder and name, since replacing one of its names
 * loses nothing under the others. */
static const char *key_for(const char *path, file_stamp stamp, surf_arena *arena) {
    if (stamp.names < 2) return surf_arena_printf(arena, "%s", key_of(stamp.id).text);
    const char *real = file_is_link(path) ? path_identity(arena, path) : path;
    file_id folder = file_look(path_folder(arena, real)).id;
    return surf_arena_printf(arena, "%s/%s/%s", key_of(stamp.id).text, key_of(folder).text,
                             path_folded(arena, path_name(real)));
}

static bool remember(const char *key, const char *path) {
    const input *known = surf_table_get(&all.by_id, key);
    if (known && strcmp(known->path, path) == 0) return true;
    input *added = SURF_NEW(&all.arena, input, 1);
    if (!known) key = surf_arena_copy(&all.arena, key, strlen(key));
    path = surf_arena_copy(&all.arena, path, strlen(path));
    void **slot = added && key && path ? surf_table_slot(&all.by_id, key) : NULL;
    if (!slot) return false;
    *added = (input){known, path};
    *slot = added;
    return true;
}

surf_status guard_input(const char *path, file_stamp stamp, surf_error *err) {
    if (stamp.kind != FILE_PLAIN) return SURF_OK;
    surf_arena scratch = {0};
    const char *key = key_for(path, stamp, &scratch);
    surf_mutex_lock(&all.lock);
    bool ok = !scratch.failed && remember(key, path);
    surf_mutex_unlock(&all.lock);
    surf_arena_free(&scratch);
    return ok ? SURF_OK : surf_out_of_memory(err);
}

surf_status guard_check(const char *path, surf_error *err) {
    file_stamp stamp = file_look(path);
    if (stamp.kind != FILE_PLAIN) return SURF_OK;
    surf_arena scratch = {0};
    const char *key = key_for(path, stamp, &scratch);
    bool failed = scratch.failed;
    surf_mutex_lock(&all.lock);
    const input *found = failed ? NULL : surf_table_get(&all.by_id, key);
    surf_mutex_unlock(&all.lock);
    surf_arena_free(&scratch);
    if (failed) return surf_out_of_memory(err);
    /* The number of an input that has since been deleted may have gone to a new file. */
    while (found && !file_ids_equal(file_look(found->path).id, stamp.id)) found = found->next;
    if (!found) return SURF_OK;
    bool same = strcmp(path_identity(&scratch, found->path), path_identity(&scratch, path)) == 0;
    surf_arena_free(&scratch);
    return surf_fail(err, SURF_E_ARGUMENT,
                     "%s is %s%s, and would be replaced; write to another name or folder", path,
                     same ? "an input" : "the input ", same ? "" : found->path);
}

void guard_forget(void) {
    surf_mutex_lock(&all.lock);
    surf_table_free(&all.by_id);
    surf_arena_free(&all.arena);
    surf_mutex_unlock(&all.lock);
}
