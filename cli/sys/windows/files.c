#include "sys/os.h"
#include "sys/windows/wide.h"

#include <errno.h>

/* A file's times count steps of 100 ns from 1601. */
#define STEPS_TO_1970 116444736000000000LL
#define STEPS_PER_SECOND 10000000LL
/* A virus scanner or an indexer holds each new file for a moment. */
enum { RENAME_TRIES = 10, RENAME_PAUSE_MS = 30 };
enum { MOST_BYTES_AT_ONCE = 1 << 26 };

static int last_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_INVALID_NAME: return ENOENT;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT: return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: return EBUSY;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: return ENOMEM;
    default: return EIO;
    }
}

/* Others may read, write, rename and remove it meanwhile, as on other systems. */
static int open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags,
                       HANDLE *out) {
    surf_arena scratch = {0};
    const wchar_t *wide = wide_path(&scratch, path);
    *out = wide ? CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, disposition, flags | FILE_FLAG_BACKUP_SEMANTICS, NULL)
                : INVALID_HANDLE_VALUE;
    int cause = *out == INVALID_HANDLE_VALUE ? last_error() : 0;
    surf_arena_free(&scratch);
    return cause;
}

static int64_t nanoseconds(LARGE_INTEGER time) {
    return (int64_t)((uint64_t)(time.QuadPart - STEPS_TO_1970) * 100);
}

static int stamp_of(HANDLE handle, file_stamp *out, DWORD *attributes) {
    BY_HANDLE_FILE_INFORMATION about;
    FILE_BASIC_INFO times;
    *out = (file_stamp){.kind = FILE_SPECIAL};
    *attributes = 0;
    if (GetFileType(handle) != FILE_TYPE_DISK) return 0;
    if (!GetFileInformationByHandle(handle, &about) ||
        !GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof times))
        return last_error();
    *attributes = about.dwFileAttributes;
    *out = (file_stamp){
        about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_PLAIN,
        about.nNumberOfLinks,
        (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow,
        {about.dwVolumeSerialNumber, (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow},
        nanoseconds(times.LastWriteTime),
        nanoseconds(times.ChangeTime)};
    return 0;
}

static int look_with(const char *path, DWORD flags, file_stamp *out, DWORD *attributes) {
    HANDLE handle;
    int cause = open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, flags, &handle);
    if (cause) return cause;
    cause = stamp_of(handle, out, attributes);
    CloseHandle(handle);
    return cause;
}

int os_look(const char *path, os_entry *out) {
    DWORD attributes;
    *out = (os_entry){.is_own = true};
    int cause = look_with(path, FILE_FLAG_OPEN_REPARSE_POINT, &out->stamp, &attributes);
    if (cause || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT)) return cause;
    /* Files in cloud folders are reparse points too, but lead nowhere else. */
    file_id own = out->stamp.id;
    if (look_with(path, 0, &out->stamp, &attributes))
        out->stamp = (file_stamp){.kind = FILE_ABSENT};
    out->is_link = !file_ids_equal(own, out->stamp.id);
    return 0;
}

const char *os_real_path(surf_arena *arena, const char *path) {
    HANDLE handle;
    if (open_handle(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0, &handle)) return NULL;
    DWORD count = GetFinalPathNameByHandleW(handle, NULL, 0, 0) + 1;
    wchar_t *wide = SURF_NEW(arena, wchar_t, count);
    /* RAM disks and some shares cannot say. */
    if (!wide || !GetFinalPathNameByHandleW(handle, wide, count, 0)) wide = wide_path(arena, path);
    CloseHandle(handle);
    char *real = wide ? narrow_text(arena, wide) : NULL;
    for (char *at = real; at && (at = strchr(at, '\\'));) *at = '/';
    if (!real || strncmp(real, "//?/", 4) != 0) return real;
    if (strncmp(real + 4, "UNC/", 4) != 0) return real + 4;
    real[6] = '/';
    return real + 6;
}

static bool visit_found(const char *folder, const WIN32_FIND_DATAW *found,
                        bool (*visit)(void *user, folder_entry entry), void *user, int *cause) {
    surf_arena scratch = {0};
    folder_entry entry = {
        narrow_text(&scratch, found->cFileName),
        found->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_PLAIN, false};
    const char *path = entry.name && found->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT
                           ? surf_arena_printf(&scratch, "%s/%s", folder, entry.name)
                           : NULL;
    os_entry linked;
    if (path && !os_look(path, &linked))
        entry = (folder_entry){entry.name, linked.stamp.kind, linked.is_link};
    if (!entry.name || scratch.failed) *cause = ENOMEM;
    bool goes_on = !*cause && (strcmp(entry.name, ".") == 0 || strcmp(entry.name, "..") == 0 ||
                               visit(user, entry));
    surf_arena_free(&scratch);
    return goes_on;
}

int os_list(const char *folder, bool (*visit)(void *user, folder_entry entry), void *user) {
    surf_arena scratch = {0};
    const char *pattern = surf_arena_printf(&scratch, "%s/*", folder);
    const wchar_t *wide = pattern ? wide_path(&scratch, pattern) : NULL;
    WIN32_FIND_DATAW found;
    HANDLE search = wide ? FindFirstFileW(wide, &found) : INVALID_HANDLE_VALUE;
    /* An empty drive has not even `.` in it. */
    bool is_empty =
        wide && search == INVALID_HANDLE_VALUE && GetLastError() == ERROR_FILE_NOT_FOUND;
    int cause = !pattern ? ENOMEM : search == INVALID_HANDLE_VALUE && !is_empty ? last_error() : 0;
    surf_arena_free(&scratch);
    if (search == INVALID_HANDLE_VALUE) return cause;
    while (visit_found(folder, &found, visit, user, &cause) && FindNextFileW(search, &found))
        continue;
    FindClose(search);
    return cause;
}

int os_open(const char *path, os_access access, os_file *out) {
    HANDLE handle;
    int cause = open_handle(path, access == OS_READ ? GENERIC_READ : GENERIC_WRITE,
                            access == OS_CREATE ? CREATE_ALWAYS : OPEN_EXISTING, 0, &handle);
    *out = (os_file)handle;
    return cause;
}

int os_look_open(os_file file, file_stamp *out) {
    return stamp_of((HANDLE)file, out, &(DWORD){0});
}

static DWORD portion(size_t size) {
    return size < MOST_BYTES_AT_ONCE ? (DWORD)size : MOST_BYTES_AT_ONCE;
}

int os_read(os_file file, void *to, size_t size, size_t *done) {
    DWORD got = 0;
    int cause = ReadFile((HANDLE)file, to, portion(size), &got, NULL) ? 0 : last_error();
    *done = got;
    return cause;
}

int os_write(os_file file, const void *from, size_t size, size_t *done) {
    DWORD wrote = 0;
    int cause = WriteFile((HANDLE)file, from, portion(size), &wrote, NULL) ? 0 : last_error();
    *done = wrote;
    return cause;
}

int os_close(os_file file) {
    return CloseHandle((HANDLE)file) ? 0 : last_error();
}

typedef enum change { MAKE_FOLDER, REMOVE_FOLDER, REMOVE, RENAME, LINK } change;

static int make_change(change what, const char *first, const char *second) {
    surf_arena scratch = {0};
    const wchar_t *a = wide_path(&scratch, first), *b = second ? wide_path(&scratch, second) : a;
    BOOL done = a && b &&
                (what == MAKE_FOLDER     ? CreateDirectoryW(a, NULL)
                 : what == REMOVE_FOLDER ? RemoveDirectoryW(a)
                 : what == REMOVE        ? DeleteFileW(a)
                 : what == RENAME        ? MoveFileExW(a, b, MOVEFILE_REPLACE_EXISTING)
                                         : CreateHardLinkW(b, a, NULL));
    int cause = done ? 0 : last_error();
    surf_arena_free(&scratch);
    return cause;
}

int os_open_nameless(os_file *out) {
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"srf", 0, path))
        return last_error();
    HANDLE handle = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_ALWAYS,
                                FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    *out = (os_file)handle;
    if (handle != INVALID_HANDLE_VALUE) return 0;
    int cause = last_error();
    DeleteFileW(path);
    return cause;
}

const uint8_t *os_map(os_file file, size_t size) {
    HANDLE mapping = CreateFileMappingW((HANDLE)file, NULL, PAGE_READONLY, 0, 0, NULL);
    if (!mapping) return NULL;
    const uint8_t *mapped = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size);
    CloseHandle(mapping);
    return mapped;
}

/* Unlocking pages that are not locked takes them out of the working set. */
void os_page_out(const uint8_t *mapped, size_t size) {
    VirtualUnlock((void *)mapped, size);
}

void os_unmap(const uint8_t *mapped, size_t size) {
    (void)size;
    UnmapViewOfFile(mapped);
}

int os_make_folder(const char *path) {
    return make_change(MAKE_FOLDER, path, NULL);
}

int os_remove_folder(const char *path) {
    return make_change(REMOVE_FOLDER, path, NULL);
}

int os_remove(const char *path) {
    return make_change(REMOVE, path, NULL);
}

int os_rename(const char *from, const char *to) {
    int cause = make_change(RENAME, from, to);
    for (int tries = 1; (cause == EBUSY || cause == EACCES) && tries < RENAME_TRIES; tries++) {
        Sleep(RENAME_PAUSE_MS);
        cause = make_change(RENAME, from, to);
    }
    return cause;
}

int os_link(const char *existing, const char *added) {
    return make_change(LINK, existing, added);
}

int os_set_time(const char *path, int64_t seconds) {
    uint64_t steps = (uint64_t)(seconds * STEPS_PER_SECOND + STEPS_TO_1970);
    FILETIME time = {(DWORD)steps, (DWORD)(steps >> 32)};
    if (seconds == OS_NOW) GetSystemTimeAsFileTime(&time);
    HANDLE handle;
    int cause = open_handle(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, 0, &handle);
    if (cause) return cause;
    cause = SetFileTime(handle, NULL, NULL, &time) ? 0 : last_error();
    CloseHandle(handle);
    return cause;
}
