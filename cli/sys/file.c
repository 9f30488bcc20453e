#include "sys/file.h"

#include "base/text.h"
#include "sys/guard.h"
#include "sys/os.h"
#include "sys/path.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

/* FAT keeps times to two seconds, and no file system is coarser. */
#define COARSEST_TICK_SECONDS 2

file_stamp file_look(const char *path) {
    os_entry entry;
    return os_look(path, &entry) ? (file_stamp){.kind = FILE_ABSENT} : entry.stamp;
}

bool file_is_link(const char *path) {
    os_entry entry;
    return !os_look(path, &entry) && entry.is_link;
}

bool file_stamps_equal(file_stamp a, file_stamp b) {
    return a.kind == b.kind && a.size == b.size && file_ids_equal(a.id, b.id) &&
           a.modified_ns == b.modified_ns && a.changed_ns == b.changed_ns;
}

bool file_stamp_is_young(file_stamp stamp) {
    return stamp.changed_ns / 1000000000 + COARSEST_TICK_SECONDS >= (int64_t)time(NULL);
}

static surf_status cannot_read(int cause, surf_error *err) {
    if (cause == ENOMEM) return surf_out_of_memory(err);
    if (cause == ENOENT || cause == ENOTDIR)
        return surf_fail(err, SURF_E_ARGUMENT, "there is no such file; check the path");
    return surf_fail(err, SURF_E_ARGUMENT, "cannot be read: %s", strerror(cause));
}

static surf_status read_open_file(os_file file, uint64_t limit, surf_arena *arena, surf_bytes *out,
                                  surf_error *err) {
    file_stamp stamp;
    int cause = os_look_open(file, &stamp);
    if (cause) return cannot_read(cause, err);
    if (stamp.kind != FILE_PLAIN)
        return surf_fail(err, SURF_E_ARGUMENT, "this is a %s; name a file",
                         stamp.kind == FILE_FOLDER ? "folder" : "pipe or device");
    if (stamp.size > limit)
        return surf_fail(err, SURF_E_LIMIT, "the file has %llu bytes, and the limit is %llu MiB",
                         (unsigned long long)stamp.size, (unsigned long long)(limit >> 20));
    uint8_t *data = SURF_NEW(arena, uint8_t, stamp.size + 1);
    if (!data) return surf_out_of_memory(err);
    size_t size = 0;
    for (size_t got = 1; size < stamp.size && got; size += got)
        if ((cause = os_read(file, data + size, stamp.size - size, &got)))
            return cannot_read(cause, err);
    *out = (surf_bytes){data, size};
    return SURF_OK;
}

surf_status file_read_own(const char *path, uint64_t limit, surf_arena *arena, surf_bytes *out,
                          surf_error *err) {
    os_file file;
    int cause = os_open(path, OS_READ, &file);
    surf_status status =
        cause ? cannot_read(cause, err) : read_open_file(file, limit, arena, out, err);
    if (!cause) os_close(file);
    if (status != SURF_OK) surf_error_in_file(err, path);
    return status;
}

bool file_is_lfs_pointer(surf_bytes content) {
    static const char start[] = "version https://git-lfs";
    return surf_bytes_begin(content, start, sizeof start - 1);
}

surf_status file_read(const char *path, uint64_t limit, surf_arena *arena, surf_bytes *out,
                      surf_error *err) {
    SURF_TRY(guard_input(path, file_look(path), err));
    SURF_TRY(file_read_own(path, limit, arena, out, err));
    if (!file_is_lfs_pointer(*out)) return SURF_OK;
    surf_error_set(err, SURF_E_FORMAT, 0, 0, "this is " FILE_LFS_ADVICE);
    surf_error_in_file(err, path);
    return SURF_E_FORMAT;
}

surf_bytes file_peek(const char *path, uint8_t *to, size_t size) {
    os_file file;
    size_t got = 0;
    if (file_look(path).kind != FILE_PLAIN || os_open(path, OS_READ, &file))
        return (surf_bytes){to, 0};
    os_read(file, to, size, &got);
    os_close(file);
    return (surf_bytes){to, got};
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const folder_entry *)a)->name, ((const folder_entry *)b)->name);
}

typedef struct lister {
    surf_arena *arena;
    SURF_ARRAY(folder_entry) all;
    bool failed;
} lister;

static bool add_entry(void *user, folder_entry entry) {
    lister *l = user;
    entry.name = surf_arena_copy(l->arena, entry.name, strlen(entry.name));
    l->failed = !entry.name || !SURF_PUSH(l->all, entry);
    return !l->failed;
}

surf_status folder_list(const char *path, surf_arena *arena, folder_listing *out, surf_error *err) {
    *out = (folder_listing){0};
    lister l = {.arena = arena};
    int cause = os_list(path, add_entry, &l);
    if (cause) {
        free(l.all.items);
        surf_status status = cannot_read(cause, err);
        surf_error_in_file(err, path);
        return status;
    }
    folder_entry *entries = surf_arena_copy(arena, l.all.items, l.all.count * sizeof *entries);
    free(l.all.items);
    if (l.failed || arena->failed) return surf_out_of_memory(err);
    qsort(entries, l.all.count, sizeof *entries, by_name);
    *out = (folder_listing){entries, l.all.count};
    return SURF_OK;
}

static const char *find_part(surf_arena *arena, const char *folder, const char *part) {
    const char *found = path_join(arena, folder, part);
    if (file_look(found).kind != FILE_ABSENT) return found;
    surf_arena scratch = {0};
    folder_listing listing;
    if (folder_list(folder, &scratch, &listing, NULL) == SURF_E_MEMORY) arena->failed = true;
    for (size_t i = listing.count; i--;)
        if (surf_same_word(listing.entries[i].name, part))
            found = path_join(arena, folder, listing.entries[i].name);
    surf_arena_free(&scratch);
    return found;
}

const char *file_find_any_case(surf_arena *arena, const char *folder, const char *name) {
    const char *path = path_join(arena, folder, name);
    if (path_is_absolute(name) || file_look(path).kind != FILE_ABSENT) return path;
    path = folder;
    while (*name && !arena->failed && file_look(path).kind == FILE_FOLDER) {
        size_t size = strcspn(name, "/");
        const char *part = surf_arena_copy(arena, name, size);
        if (part) path = find_part(arena, path, part);
        name += size + strspn(name + size, "/");
    }
    return path_join(arena, path, name);
}
