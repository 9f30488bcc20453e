#include "sys/stage.h"

#include "base/hash.h"
#include "base/table.h"
#include "sys/file.h"
#include "sys/host.h"
#include "sys/path.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct staged_file {
    struct staged_file *next;            /* in its stage */
    struct staged_file *earlier, *later; /* among all that are staged */
    char *temporary; /* NULL if the target holds the bytes already, and is only to be touched */
    char target[];
} staged_file;

typedef struct made_folder {
    struct made_folder *earlier;
    const char *path;
} made_folder;

/* A signal concerns the whole process, so this is the one global. Files are created and renamed
 * under the shared `gate`; an interrupt takes it alone, and so sees no step half done. */
static struct {
    pthread_rwlock_t gate;
    pthread_mutex_t lock; /* of the rest */
    staged_file *latest;
    made_folder *made;
    surf_table folders; /* that are known to exist, and have been swept */
    surf_arena arena;
    char prefix[32]; /* of temporary names: one for each machine or container */
    unsigned serial;
} all = {.gate = PTHREAD_RWLOCK_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER};

static void remove_made_folders(void) {
    for (const made_folder *folder = all.made; folder; folder = folder->earlier)
        rmdir(folder->path); /* fails, as it should, for one that holds a result */
}

static sigset_t interrupts(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < SURF_COUNT(numbers); i++) {
        struct sigaction action;
        if (!sigaction(numbers[i], NULL, &action) && action.sa_handler != SIG_IGN)
            sigaddset(&set, numbers[i]);
    }
    return set;
}

static void *await_interrupt(void *unused) {
    sigset_t set = interrupts();
    int number = SIGINT;
    while (sigwait(&set, &number)) continue;
    pthread_rwlock_wrlock(&all.gate);
    pthread_mutex_lock(&all.lock);
    for (const staged_file *file = all.latest; file; file = file->earlier)
        if (file->temporary) unlink(file->temporary);
    remove_made_folders();
    if (host_terminal_columns()) fputs(HOST_CLEAR_LINE, stderr); /* of a progress bar */
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    raise(number);
    return unused;
}

void stage_guard_signals(void) {
    signal(SIGXFSZ, SIG_IGN);
    sigset_t set = interrupts();
    pthread_t thread;
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    if (pthread_create(&thread, NULL, await_interrupt, NULL))
        pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    else
        pthread_detach(thread);
}

static surf_status cannot_write(const char *path, int cause, surf_error *err) {
    if (cause == ENOMEM) return surf_out_of_memory(err);
    const char *cure = cause == ENOSPC || cause == EDQUOT ? "make room on the disk"
                       : cause == EFBIG                   ? "raise the file-size limit (ulimit -f)"
                                                          : "choose another place for the output";
    surf_error_set(err, SURF_E_WRITE, 0, 0, "cannot be written (%s); %s", strerror(cause), cure);
    surf_error_in_file(err, path);
    return SURF_E_WRITE;
}

static void name_this_machine(void) {
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    uint64_t processes = file_look("/proc/self/ns/pid").inode;
    snprintf(all.prefix, sizeof all.prefix, ".surftool-%08x-",
             surf_seed((uint32_t)processes, host));
}

/* A zombie counts as ended: in a container nothing may ever collect it. */
static bool has_ended(pid_t process) {
    if (kill(process, 0)) return errno == ESRCH;
    char path[32], status[128] = "";
    snprintf(path, sizeof path, "/proc/%ld/stat", (long)process);
    file_peek(path, (uint8_t *)status, sizeof status - 1);
    const char *after_name = strrchr(status, ')');
    return after_name && strncmp(after_name, ") Z", 3) == 0;
}

/* A run that was killed outright leaves its temporary files to the next. */
static void sweep(const char *folder) {
    surf_arena scratch = {0};
    folder_listing listing;
    size_t length = strlen(all.prefix);
    folder_list(folder, &scratch, &listing, NULL);
    for (size_t i = 0; i < listing.count; i++) {
        const char *name = listing.entries[i].name;
        if (strncmp(name, all.prefix, length) != 0) continue;
        pid_t owner = (pid_t)strtol(name + length, NULL, 10);
        if (owner > 0 && has_ended(owner)) unlink(path_join(&scratch, folder, name));
    }
    surf_arena_free(&scratch);
}

/* These return 0 or an errno. */
static int make_folder(const char *path) {
    file_kind kind = file_look(path).kind;
    if (kind != FILE_ABSENT) return kind == FILE_FOLDER ? 0 : ENOTDIR;
    const char *parent = path_folder(&all.arena, path);
    made_folder *made = SURF_NEW(&all.arena, made_folder, 1);
    if (!made || !*parent) return ENOMEM;
    int cause = strcmp(parent, path) != 0 ? make_folder(parent) : 0;
    if (cause) return cause;
    if (mkdir(path, 0777)) return errno == EEXIST ? 0 : errno;
    *made = (made_folder){all.made, path};
    all.made = made;
    return 0;
}

static int prepare_folder(const char *target) {
    if (!all.prefix[0]) name_this_machine();
    size_t length = (size_t)(path_name(target) - target);
    if (surf_table_get_prefix(&all.folders, target, length)) return 0;
    char *key = surf_arena_copy(&all.arena, target, length);
    const char *folder = path_folder(&all.arena, target);
    void **known = key && *folder ? surf_table_slot(&all.folders, key) : NULL;
    int cause = known ? make_folder(folder) : ENOMEM;
    if (cause) return cause;
    sweep(folder);
    *known = key;
    return 0;
}

static int enlist(stage *s, const char *target, staged_file **out) {
    size_t size = strlen(target) + 1, room = size + sizeof all.prefix + 32;
    int cause = prepare_folder(target);
    staged_file *file = cause ? NULL : malloc(sizeof *file + size + room);
    if (!file) return cause ? cause : ENOMEM;
    *file = (staged_file){s->files, all.latest, NULL, file->target + size};
    memcpy(file->target, target, size);
    snprintf(file->temporary, room, "%.*s%s%ld-%u.tmp", (int)(path_name(target) - target), target,
             all.prefix, (long)getpid(), all.serial++);
    if (all.latest) all.latest->later = file;
    all.latest = s->files = *out = file;
    return 0;
}

static int write_and_close(int fd, surf_bytes bytes) {
    int cause = 0;
    for (size_t done = 0; done < bytes.size && !cause;) {
        ssize_t wrote = write(fd, bytes.data + done, bytes.size - done);
        if (wrote >= 0)
            done += (size_t)wrote;
        else if (errno != EINTR)
            cause = errno;
    }
    return close(fd) && !cause ? errno : cause;
}

static int write_temporary(stage *s, const char *target, surf_bytes bytes) {
    staged_file *file = NULL;
    pthread_rwlock_rdlock(&all.gate);
    pthread_mutex_lock(&all.lock);
    int cause = enlist(s, target, &file);
    pthread_mutex_unlock(&all.lock);
    int fd = cause ? -1 : open(file->temporary, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (!cause && fd < 0) cause = errno;
    pthread_rwlock_unlock(&all.gate);
    return cause ? cause : write_and_close(fd, bytes);
}

static bool holds(const char *path, surf_bytes bytes, surf_arena *scratch) {
    surf_bytes old;
    return file_look(path).size == bytes.size &&
           file_read(path, bytes.size, scratch, &old, NULL) == SURF_OK && old.size == bytes.size &&
           (!old.size || memcmp(old.data, bytes.data, old.size) == 0);
}

/* Renaming over a file makes some file systems write the new one out at once, which would be most
 * of the time of a run from the cache. */
static int touch_later(stage *s, const char *target) {
    staged_file *file = NULL;
    pthread_mutex_lock(&all.lock);
    int cause = enlist(s, target, &file);
    if (!cause) file->temporary = NULL;
    pthread_mutex_unlock(&all.lock);
    return cause;
}

static int write_to(stage *s, const char *path, surf_bytes bytes, surf_arena *scratch) {
    struct stat status;
    if (lstat(path, &status)) return write_temporary(s, path, bytes);
    if (S_ISREG(status.st_mode)) {
        bool is_own = status.st_nlink == 1 && status.st_uid == geteuid();
        return is_own && holds(path, bytes, scratch) ? touch_later(s, path)
                                                     : write_temporary(s, path, bytes);
    }
    file_kind kind = file_look(path).kind;
    if (kind == FILE_FOLDER) return EISDIR;
    if (kind == FILE_SPECIAL) { /* such as /dev/stdout, which must not be replaced */
        int fd = open(path, O_WRONLY | O_CLOEXEC);
        return fd < 0 ? errno : write_and_close(fd, bytes);
    }
    const char *linked = path_identity(scratch, path);
    return *linked ? write_temporary(s, linked, bytes) : ENOMEM;
}

surf_status stage_write(stage *s, const char *path, surf_bytes bytes, bool keep_unchanged,
                        surf_error *err) {
    surf_arena scratch = {0};
    int cause =
        keep_unchanged && holds(path, bytes, &scratch) ? 0 : write_to(s, path, bytes, &scratch);
    surf_arena_free(&scratch);
    return cause ? cannot_write(path, cause, err) : SURF_OK;
}

static void drop_first(stage *s) {
    staged_file *file = s->files;
    s->files = file->next;
    pthread_mutex_lock(&all.lock);
    if (file->earlier) file->earlier->later = file->later;
    *(file->later ? &file->later->earlier : &all.latest) = file->earlier;
    pthread_mutex_unlock(&all.lock);
    free(file);
}

static bool put_in_place(const staged_file *file) {
    return !(file->temporary ? rename(file->temporary, file->target)
                             : utimensat(AT_FDCWD, file->target, NULL, 0));
}

surf_status stage_commit(stage *s, surf_error *err) {
    pthread_rwlock_rdlock(&all.gate);
    while (s->files && put_in_place(s->files)) drop_first(s);
    surf_status status = s->files ? cannot_write(s->files->target, errno, err) : SURF_OK;
    pthread_rwlock_unlock(&all.gate);
    stage_discard(s);
    return status;
}

void stage_discard(stage *s) {
    while (s->files) {
        if (s->files->temporary) unlink(s->files->temporary);
        drop_first(s);
    }
}

void stage_move(stage *to, stage *from) {
    while (from->files) {
        staged_file *file = from->files;
        from->files = file->next;
        file->next = to->files;
        to->files = file;
    }
}

void stage_tidy(void) {
    pthread_mutex_lock(&all.lock);
    remove_made_folders();
    all.made = NULL;
    surf_table_free(&all.folders);
    surf_arena_free(&all.arena);
    pthread_mutex_unlock(&all.lock);
}

surf_status file_write(const char *path, surf_bytes bytes, surf_error *err) {
    stage s = {0};
    surf_status status = stage_write(&s, path, bytes, false, err);
    if (status == SURF_OK) return stage_commit(&s, err);
    stage_discard(&s);
    return status;
}

void file_touch(const char *path) {
    utimensat(AT_FDCWD, path, NULL, 0);
}

void file_remove(const char *path) {
    unlink(path);
}
