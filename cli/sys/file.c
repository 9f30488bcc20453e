#include "sys/file.h"

#include "base/text.h"
#include "sys/guard.h"
#include "sys/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

/* FAT keeps times to two seconds, and no file system is coarser. */
#define COARSEST_TICK_SECONDS 2

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static file_stamp stamp_of(const struct stat *status) {
    file_kind kind = S_ISREG(status->st_mode)   ? FILE_PLAIN
                     : S_ISDIR(status->st_mode) ? FILE_FOLDER
                                                : FILE_SPECIAL;
    return (file_stamp){kind,
                        (uint32_t)status->st_nlink,
                        (uint64_t)status->st_size,
                        {(uint64_t)status->st_dev, status->st_ino},
                        nanoseconds(status->st_mtim),
                        nanoseconds(status->st_ctim)};
}

file_stamp file_look(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? stamp_of(&status) : (file_stamp){.kind = FILE_ABSENT};
}

bool file_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool file_stamps_equal(file_stamp a, file_stamp b) {
    return a.kind == b.kind && a.size == b.size && file_ids_equal(a.id, b.id) &&
           a.modified_ns == b.modified_ns && a.changed_ns == b.changed_ns;
}

bool file_stamp_is_young(file_stamp stamp) {
    return stamp.changed_ns / 1000000000 + COARSEST_TICK_SECONDS >= (int64_t)time(NULL);
}

static surf_status cannot_read(surf_error *err) {
    if (errno == ENOMEM) return surf_out_of_memory(err);
    if (errno == ENOENT || errno == ENOTDIR)
        return surf_fail(err, SURF_E_ARGUMENT, "there is no such file; check the path");
    return surf_fail(err, SURF_E_ARGUMENT, "cannot be read: %s", strerror(errno));
}

static surf_status read_open_file(int fd, uint64_t limit, surf_arena *arena, surf_bytes *out,
                                  surf_error *err) {
    struct stat status;
    if (fstat(fd, &status)) return cannot_read(err);
    file_stamp stamp = stamp_of(&status);
    if (stamp.kind != FILE_PLAIN)
        return surf_fail(err, SURF_E_ARGUMENT, "this is a %s; name a file",
                         stamp.kind == FILE_FOLDER ? "folder" : "pipe or device");
    if (stamp.size > limit)
        return surf_fail(err, SURF_E_LIMIT, "the file has %llu bytes, and the limit is %llu MiB",
                         (unsigned long long)stamp.size, (unsigned long long)(limit >> 20));
    uint8_t *data = SURF_NEW(arena, uint8_t, stamp.size + 1);
    if (!data) return surf_out_of_memory(err);
    size_t size = 0;
    while (size < stamp.size) {
        ssize_t got = read(fd, data + size, stamp.size - size);
        if (got < 0 && errno != EINTR) return cannot_read(err);
        if (got == 0) break;
        if (got > 0) size += (size_t)got;
    }
    *out = (surf_bytes){data, size};
    return SURF_OK;
}

surf_status file_read_own(const char *path, uint64_t limit, surf_arena *arena, surf_bytes *out,
                          surf_error *err) {
    /* Without O_NONBLOCK, opening a named pipe would wait for ever. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    surf_status status = fd < 0 ? cannot_read(err) : read_open_file(fd, limit, arena, out, err);
    if (fd >= 0) close(fd);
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
    int fd = file_look(path).kind == FILE_PLAIN ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t got = fd < 0 ? 0 : read(fd, to, size);
    if (fd >= 0) close(fd);
    return (surf_bytes){to, got < 0 ? 0 : (size_t)got};
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const folder_entry *)a)->name, ((const folder_entry *)b)->name);
}

static folder_entry entry_of(DIR *folder, const struct dirent *found, surf_arena *arena) {
    folder_entry entry = {surf_arena_copy(arena, found->d_name, strlen(found->d_name)), FILE_PLAIN,
                          found->d_type == DT_LNK};
    if (found->d_type == DT_REG) return entry;
    struct stat status;
    if (found->d_type == DT_UNKNOWN)
        entry.is_link = !fstatat(dirfd(folder), found->d_name, &status, AT_SYMLINK_NOFOLLOW) &&
                        S_ISLNK(status.st_mode);
    entry.kind =
        fstatat(dirfd(folder), found->d_name, &status, 0) ? FILE_ABSENT : stamp_of(&status).kind;
    return entry;
}

surf_status folder_list(const char *path, surf_arena *arena, folder_listing *out, surf_error *err) {
    *out = (folder_listing){0};
    DIR *folder = opendir(path);
    if (!folder) {
        surf_status status = cannot_read(err);
        surf_error_in_file(err, path);
        return status;
    }
    SURF_ARRAY(folder_entry) all = {0};
    bool ok = true;
    for (const struct dirent *found; ok && (found = readdir(folder));)
        if (strcmp(found->d_name, ".") != 0 && strcmp(found->d_name, "..") != 0)
            ok = SURF_PUSH(all, entry_of(folder, found, arena));
    closedir(folder);
    folder_entry *entries = surf_arena_copy(arena, all.items, all.count * sizeof *entries);
    free(all.items);
    if (!ok || arena->failed) return surf_out_of_memory(err);
    qsort(entries, all.count, sizeof *entries, by_name);
    *out = (folder_listing){entries, all.count};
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
    if (*name == '/' || file_look(path).kind != FILE_ABSENT) return path;
    path = folder;
    while (*name && !arena->failed && file_look(path).kind == FILE_FOLDER) {
        size_t size = strcspn(name, "/");
        const char *part = surf_arena_copy(arena, name, size);
        if (part) path = find_part(arena, path, part);
        name += size + strspn(name + size, "/");
    }
    return path_join(arena, path, name);
}
