/* Reading files and folders. */
#ifndef CLI_SYS_FILE_H
#define CLI_SYS_FILE_H

#include "base/bytes.h"
#include "base/memory.h"

#define FILE_SIZE_LIMIT ((uint64_t)2 << 30)

typedef enum file_kind { FILE_ABSENT, FILE_PLAIN, FILE_FOLDER, FILE_SPECIAL } file_kind;

/* What a file is, whichever path leads to it. */
typedef struct file_id {
    uint64_t volume, number;
} file_id;

static inline bool file_ids_equal(file_id a, file_id b) {
    return a.volume == b.volume && a.number == b.number;
}

/* Enough to tell that a file has changed. Programs can put `modified_ns` back, as `cp -p` does, but
 * not `changed_ns`. */
typedef struct file_stamp {
    file_kind kind;
    uint32_t names; /* hard links */
    uint64_t size;
    file_id id;
    int64_t modified_ns, changed_ns;
} file_stamp;

file_stamp file_look(const char *path);
bool file_is_link(const char *path);
bool file_stamps_equal(file_stamp a, file_stamp b);
/* Whether it changed so lately that a further change might get the same times. */
bool file_stamp_is_young(file_stamp stamp);

/* An input: the whole of a plain file of at most `limit` bytes, followed by a NUL. From now on
 * guard.h protects it. A Git LFS pointer is refused. Errors name the file. */
surf_status file_read(const char *path, uint64_t limit, surf_arena *arena, surf_bytes *out,
                      surf_error *err);
/* The same with neither guard nor refusal, for a file that surftool wrote and may replace. */
surf_status file_read_own(const char *path, uint64_t limit, surf_arena *arena, surf_bytes *out,
                          surf_error *err);

/* What a checkout leaves in place of a large file that it has not fetched. */
bool file_is_lfs_pointer(surf_bytes content);
#define FILE_LFS_ADVICE "a Git LFS pointer, not the file itself; run `git lfs pull`"

/* Up to `size` bytes from the start of a file; none if it cannot be read. */
surf_bytes file_peek(const char *path, uint8_t *to, size_t size);

typedef struct folder_entry {
    const char *name;
    file_kind kind; /* of what a link leads to */
    bool is_link;
} folder_entry;

typedef struct folder_listing {
    const folder_entry *entries;
    size_t count;
} folder_listing;

/* In byte order of the names, without `.` and `..`. */
surf_status folder_list(const char *path, surf_arena *arena, folder_listing *out, surf_error *err);

/* `name` under `folder`. A part that is not there takes the spelling of one that differs only in
 * letter case, if there is one. */
const char *file_find_any_case(surf_arena *arena, const char *folder, const char *name);

#endif
