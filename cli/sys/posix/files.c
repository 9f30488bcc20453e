#include "sys/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

static int result_of(int returned) {
    return returned ? errno : 0;
}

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

/* Asked once: a run from the cache looks at several paths for each job, and does little else. */
static uid_t own_user(void) {
    static _Thread_local bool is_known;
    static _Thread_local uid_t user;
    if (!is_known) user = geteuid();
    is_known = true;
    return user;
}

int os_look(const char *path, os_entry *out) {
    struct stat status;
    *out = (os_entry){0};
    if (lstat(path, &status)) return errno;
    out->is_link = S_ISLNK(status.st_mode);
    if (out->is_link && stat(path, &status)) return 0;
    out->stamp = stamp_of(&status);
    out->is_own = status.st_uid == own_user();
    return 0;
}

const char *os_real_path(surf_arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? surf_arena_copy(arena, real, strlen(real)) : NULL;
}

static folder_entry entry_of(DIR *folder, const struct dirent *found) {
    folder_entry entry = {found->d_name, FILE_PLAIN, found->d_type == DT_LNK};
    if (found->d_type == DT_REG) return entry;
    struct stat status;
    if (found->d_type == DT_UNKNOWN)
        entry.is_link = !fstatat(dirfd(folder), found->d_name, &status, AT_SYMLINK_NOFOLLOW) &&
                        S_ISLNK(status.st_mode);
    entry.kind =
        fstatat(dirfd(folder), found->d_name, &status, 0) ? FILE_ABSENT : stamp_of(&status).kind;
    return entry;
}

int os_list(const char *folder, bool (*visit)(void *user, folder_entry entry), void *user) {
    DIR *open = opendir(folder);
    if (!open) return errno;
    for (const struct dirent *found; (found = readdir(open));)
        if (strcmp(found->d_name, ".") != 0 && strcmp(found->d_name, "..") != 0 &&
            !visit(user, entry_of(open, found)))
            break;
    closedir(open);
    return 0;
}

int os_open(const char *path, os_access access, os_file *out) {
    /* Without O_NONBLOCK, opening a named pipe to read would wait for ever. */
    static const int flags[] = {O_RDONLY | O_NONBLOCK, O_WRONLY | O_CREAT | O_TRUNC, O_WRONLY};
    *out = open(path, flags[access] | O_CLOEXEC, 0666);
    return *out < 0 ? errno : 0;
}

int os_look_open(os_file file, file_stamp *out) {
    struct stat status;
    if (fstat((int)file, &status)) return errno;
    *out = stamp_of(&status);
    return 0;
}

/* macOS refuses more than this in one call. */
static size_t at_most_a_gibibyte(size_t size) {
    return size < (size_t)1 << 30 ? size : (size_t)1 << 30;
}

int os_read(os_file file, void *to, size_t size, size_t *done) {
    ssize_t got;
    do got = read((int)file, to, at_most_a_gibibyte(size));
    while (got < 0 && errno == EINTR);
    *done = got < 0 ? 0 : (size_t)got;
    return got < 0 ? errno : 0;
}

int os_write(os_file file, const void *from, size_t size, size_t *done) {
    ssize_t wrote = write((int)file, from, at_most_a_gibibyte(size));
    *done = wrote < 0 ? 0 : (size_t)wrote;
    return wrote < 0 && errno != EINTR ? errno : 0;
}

int os_close(os_file file) {
    return result_of(close((int)file));
}

int os_open_nameless(os_file *out) {
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    int length =
        snprintf(path, sizeof path, "%s/surftool-XXXXXX", folder && *folder ? folder : "/tmp");
    if (length < 0 || (size_t)length >= sizeof path) return ENAMETOOLONG;
    *out = mkstemp(path);
    if (*out < 0) return errno;
    unlink(path);
    return 0;
}

const uint8_t *os_map(os_file file, size_t size) {
    void *mapped = mmap(NULL, size, PROT_READ, MAP_SHARED, (int)file, 0);
    return mapped == MAP_FAILED ? NULL : mapped;
}

void os_page_out(const uint8_t *mapped, size_t size) {
    madvise((void *)mapped, size, MADV_DONTNEED);
}

void os_unmap(const uint8_t *mapped, size_t size) {
    munmap((void *)mapped, size);
}

int os_make_folder(const char *path) {
    return result_of(mkdir(path, 0777));
}

int os_remove_folder(const char *path) {
    return result_of(rmdir(path));
}

int os_remove(const char *path) {
    return result_of(unlink(path));
}

int os_rename(const char *from, const char *to) {
    return result_of(rename(from, to));
}

int os_link(const char *existing, const char *added) {
    return result_of(link(existing, added));
}

int os_set_time(const char *path, int64_t seconds) {
    const struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = (time_t)seconds}};
    return result_of(utimensat(AT_FDCWD, path, seconds == OS_NOW ? NULL : times, 0));
}
