#include "sys/stage.h"

#include "base/table.h"
#include "base/thread.h"
#include "sys/file.h"
#include "sys/guard.h"
#include "sys/host.h"
#include "sys/os.h"
#include "sys/path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct staged_file {
    struct staged_file *next;            /* in its stage */
    struct staged_file *earlier, *later; /* among all that are staged */
    char *temporary; /* NULL if the target holds the bytes already, and is only to be touched */
    bool replaces, in_place;
    /* During a commit: the old file, under the temporary name but for its ending. */
    bool has_backup;
    char target[];
} staged_file;

typedef struct made_folder {
    struct made_folder *earlier;
    const char *path;
} made_folder;

/* A signal concerns the whole process, so this is the one global. Files are created and renamed
 * with interrupts held, so that one sees no step half done. */
static struct {
    surf_mutex lock;
    staged_file *latest;
    made_folder *made;
    surf_table folders; /* that are known to exist, and have been swept */
    surf_arena arena;
    char prefix[32]; /* of temporary names: one for each machine or container */
    unsigned serial;
} all = {.lock = SURF_MUTEX_INIT};

static void remove_made_folders(void) {
    for (const made_folder *folder = all.made; folder; folder = folder->earlier)
        os_remove_folder(folder->path); /* fails, as it should, for one that holds a result */
}

/* The lock is kept, since the process is about to end. */
static void remove_all_staged(void) {
    surf_mutex_lock(&all.lock);
    for (const staged_file *file = all.latest; file; file = file->earlier)
        if (file->temporary) os_remove(file->temporary);
    remove_made_folders();
    if (host_terminal_columns()) fputs(HOST_CLEAR_LINE, stderr); /* of a progress bar */
}

void stage_guard_signals(void) {
    os_on_interrupt(remove_all_staged);
}

static surf_status cannot_write(const char *path, int cause, surf_error *err) {
    if (cause == ENOMEM) return surf_out_of_memory(err);
    const char *cure = cause == ENOSPC || cause == OS_QUOTA ? "make room on the disk"
                       : cause == EFBIG ? "raise the file-size limit (ulimit -f)"
                                        : "choose another place for the output";
    surf_error_set(err, SURF_E_WRITE, 0, 0, "cannot be written (%s); %s", strerror(cause), cure);
    surf_error_in_file(err, path);
    return SURF_E_WRITE;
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
        long owner = strtol(name + length, NULL, 10);
        if (owner > 0 && os_process_has_ended(owner)) os_remove(path_join(&scratch, folder, name));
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
    if ((cause = os_make_folder(path))) return cause == EEXIST ? 0 : cause;
    *made = (made_folder){all.made, path};
    all.made = made;
    return 0;
}

static int prepare_folder(const char *target) {
    if (!all.prefix[0]) snprintf(all.prefix, sizeof all.prefix, ".surftool-%08x-", os_machine());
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
    *file = (staged_file){s->files, all.latest, NULL, .temporary = file->target + size};
    memcpy(file->target, target, size);
    snprintf(file->temporary, room, "%.*s%s%ld-%u.tmp", (int)(path_name(target) - target), target,
             all.prefix, os_process(), all.serial++);
    if (all.latest) all.latest->later = file;
    all.latest = s->files = *out = file;
    return 0;
}

static int write_and_close(os_file file, surf_bytes bytes) {
    int cause = os_write_all(file, bytes);
    int closing = os_close(file);
    return cause ? cause : closing;
}

static int write_temporary(stage *s, const char *target, surf_bytes bytes, staged_file **file) {
    os_hold_interrupts();
    surf_mutex_lock(&all.lock);
    int cause = enlist(s, target, file);
    surf_mutex_unlock(&all.lock);
    os_file opened = 0;
    if (!cause) cause = os_open((*file)->temporary, OS_CREATE, &opened);
    os_allow_interrupts();
    return cause ? cause : write_and_close(opened, bytes);
}

static bool holds(const char *path, file_stamp stamp, surf_bytes bytes, surf_arena *scratch) {
    surf_bytes old;
    return stamp.size == bytes.size &&
           file_read_own(path, bytes.size, scratch, &old, NULL) == SURF_OK &&
           old.size == bytes.size && (!old.size || memcmp(old.data, bytes.data, old.size) == 0);
}

/* Renaming over a file makes some file systems write the new one out at once, which would be most
 * of the time of a run from the cache. */
static int touch_later(stage *s, const char *target, staged_file **file) {
    surf_mutex_lock(&all.lock);
    int cause = enlist(s, target, file);
    if (!cause) (*file)->temporary = NULL;
    surf_mutex_unlock(&all.lock);
    return cause;
}

static int write_to(stage *s, const char *path, surf_bytes bytes, surf_arena *scratch,
                    staged_file **file) {
    os_entry entry;
    int cause = os_look(path, &entry);
    if (cause) return cause == ENAMETOOLONG ? cause : write_temporary(s, path, bytes, file);
    if (entry.stamp.kind == FILE_PLAIN && !entry.is_link) {
        bool is_own = entry.stamp.names == 1 && entry.is_own;
        return is_own && holds(path, entry.stamp, bytes, scratch)
                   ? touch_later(s, path, file)
                   : write_temporary(s, path, bytes, file);
    }
    if (entry.stamp.kind == FILE_FOLDER) return EISDIR;
    if (entry.stamp.kind == FILE_SPECIAL) { /* such as /dev/stdout, which must not be replaced */
        os_file device;
        cause = os_open(path, OS_WRITE_EXISTING, &device);
        return cause ? cause : write_and_close(device, bytes);
    }
    const char *linked = path_identity(scratch, path);
    return *linked ? write_temporary(s, linked, bytes, file) : ENOMEM;
}

surf_status stage_write(stage *s, const char *path, surf_bytes bytes, unsigned flags,
                        surf_error *err) {
    if (!(flags & STAGE_IN_PLACE)) SURF_TRY(guard_check(path, err));
    surf_arena scratch = {0};
    staged_file *file = NULL; /* not `s->files`, to which other threads may add */
    bool is_done = flags & STAGE_KEEP_UNCHANGED && holds(path, file_look(path), bytes, &scratch);
    int cause = is_done ? 0 : write_to(s, path, bytes, &scratch, &file);
    surf_arena_free(&scratch);
    if (file) {
        file->in_place = flags & STAGE_IN_PLACE;
        file->replaces = file->temporary && file_look(path).kind != FILE_ABSENT;
    }
    return cause ? cannot_write(path, cause, err) : SURF_OK;
}

static void drop_first(stage *s) {
    staged_file *file = s->files;
    s->files = file->next;
    surf_mutex_lock(&all.lock);
    if (file->earlier) file->earlier->later = file->later;
    *(file->later ? &file->later->earlier : &all.latest) = file->earlier;
    surf_mutex_unlock(&all.lock);
    free(file);
}

/* Since the files were staged, a folder may have been made in the way, or more inputs been read. */
static surf_status check_targets(const stage *s, surf_error *err) {
    for (const staged_file *file = s->files; file; file = file->next) {
        if (!file->temporary) continue;
        if (file_look(file->target).kind == FILE_FOLDER)
            return cannot_write(file->target, EISDIR, err);
        if (!file->in_place) SURF_TRY(guard_check(file->target, err));
    }
    return SURF_OK;
}

/* It is swept like a temporary file if the process is killed. Until `name_temporary`, the two
 * share their memory, so that undoing needs none. */
static const char *name_backup(staged_file *file) {
    memcpy(strrchr(file->temporary, '.'), ".old", sizeof ".old");
    return file->temporary;
}

static const char *name_temporary(staged_file *file) {
    memcpy(strrchr(file->temporary, '.'), ".tmp", sizeof ".tmp");
    return file->temporary;
}

/* A second link keeps the target whole throughout. Where there are no links, it moves aside. */
static int back_up(staged_file *file) {
    const char *backup = name_backup(file);
    int cause = os_link(file->target, backup);
    if (cause && cause != ENOENT) cause = os_rename(file->target, backup);
    file->has_backup = !cause;
    name_temporary(file);
    return cause == ENOENT ? 0 : cause;
}

static int put_in_place(staged_file *file, bool may_be_undone) {
    int cause = may_be_undone ? back_up(file) : 0;
    return cause ? cause : os_rename(file->temporary, file->target);
}

static void end_backup(staged_file *file, bool restore) {
    if (!file->has_backup) return;
    /* Renaming one link of a file over another leaves both. */
    if (!restore || !os_rename(name_backup(file), file->target)) os_remove(name_backup(file));
    name_temporary(file);
}

/* Undoes the renames before `stop`, last first, in case two had one target. */
static void roll_back(stage *s, const staged_file *stop) {
    stage done = {0};
    while (s->files != stop) {
        staged_file *file = s->files;
        s->files = file->next;
        file->next = done.files;
        done.files = file;
    }
    for (staged_file *file = done.files; file; file = file->next) {
        if (file->temporary && !file->has_backup) os_remove(file->target);
        end_backup(file, true);
    }
    stage_move(s, &done);
}

static surf_status put_all_in_place(stage *s, surf_error *err) {
    bool is_alone = s->files && !s->files->next;
    for (staged_file *file = s->files; file; file = file->next) {
        int cause = file->temporary ? put_in_place(file, !is_alone) : 0;
        if (!cause) continue;
        end_backup(file, true);
        roll_back(s, file);
        return cannot_write(file->target, cause, err);
    }
    for (const staged_file *file = s->files; file; file = file->next) {
        int cause = file->temporary ? 0 : os_set_time(file->target, OS_NOW);
        if (!cause) continue;
        roll_back(s, NULL);
        return cannot_write(file->target, cause, err);
    }
    for (; s->files; drop_first(s)) end_backup(s->files, false);
    return SURF_OK;
}

surf_status stage_commit(stage *s, surf_error *err) {
    surf_status status = check_targets(s, err);
    os_hold_interrupts();
    if (status == SURF_OK) status = put_all_in_place(s, err);
    os_allow_interrupts();
    stage_discard(s);
    return status;
}

bool stage_replaces(const stage *s, bool (*is_expected)(void *user, const char *path), void *user) {
    const staged_file *file = s->files;
    while (file && (!file->replaces || file->in_place || is_expected(user, file->target)))
        file = file->next;
    return file;
}

void stage_discard(stage *s) {
    while (s->files) {
        if (s->files->temporary) os_remove(s->files->temporary);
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
    surf_mutex_lock(&all.lock);
    remove_made_folders();
    all.made = NULL;
    surf_table_free(&all.folders);
    surf_arena_free(&all.arena);
    surf_mutex_unlock(&all.lock);
}

surf_status file_write(const char *path, surf_bytes bytes, surf_error *err) {
    stage s = {0};
    surf_status status = stage_write(&s, path, bytes, 0, err);
    if (status == SURF_OK) return stage_commit(&s, err);
    stage_discard(&s);
    return status;
}

void file_touch(const char *path) {
    os_set_time(path, OS_NOW);
}

void file_backdate(const char *path) {
    /* Ninja takes a time of 0 for a missing file, and FAT's begin in 1980. */
    os_set_time(path, 400000000);
}

bool file_remove(const char *path) {
    return guard_check(path, NULL) == SURF_OK && !os_remove(path);
}

void folder_remove_empty(const char *top, const char *path) {
    surf_arena scratch = {0};
    top = path_identity(&scratch, top);
    const char *folder = path_identity(&scratch, path_folder(&scratch, path));
    while (path_is_within(top, folder) && strcmp(top, folder) != 0 && !os_remove_folder(folder))
        folder = path_folder(&scratch, folder);
    surf_arena_free(&scratch);
}
