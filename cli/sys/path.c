#include "sys/path.h"

#include "sys/os.h"

static const char *or_empty(const char *text) {
    return text ? text : "";
}

#define SEPARATORS (OS_HAS_DRIVES ? "/\\" : "/")

static bool is_separator(char c) {
    return c && strchr(SEPARATORS, c);
}

static bool starts_with_drive(const char *path) {
    return (*path | 0x20) >= 'a' && (*path | 0x20) <= 'z' && path[1] == ':';
}

/* Of `/`, or on Windows of `C:/` or `//server/share/` too; 0 for a relative path. */
static size_t root_length(const char *path) {
    if (OS_HAS_DRIVES && starts_with_drive(path)) return is_separator(path[2]) ? 3 : 2;
    if (!OS_HAS_DRIVES || !is_separator(path[0]) || !is_separator(path[1]))
        return is_separator(*path);
    size_t length = 2;
    for (int part = 0; part < 2; part++) {
        length += strcspn(path + length, SEPARATORS);
        length += path[length] != '\0';
    }
    return length;
}

/* Appends the parts of `path`. `..` is kept unless asked, as it may follow a link. */
static size_t append_parts(char *to, size_t root, size_t length, const char *path,
                           bool resolve_parents) {
    for (size_t size; *path; path += size + (path[size] != '\0')) {
        size = strcspn(path, SEPARATORS);
        if (!size || (size == 1 && *path == '.')) continue;
        if (resolve_parents && size == 2 && path[0] == '.' && path[1] == '.') {
            while (length > root && to[--length] != '/') continue;
            continue;
        }
        if (length && to[length - 1] != '/' && (length > root || to[length - 1] != ':'))
            to[length++] = '/';
        memcpy(to + length, path, size);
        length += size;
    }
    return length;
}

static const char *join(surf_arena *arena, const char *folder, const char *path, bool resolve) {
    char *to = SURF_NEW(arena, char, strlen(folder) + strlen(path) + 4);
    if (!to) return "";
    size_t root = root_length(folder);
    for (size_t i = 0; i < root; i++) to[i] = is_separator(folder[i]) ? '/' : folder[i];
    size_t length = append_parts(to, root, root, folder + root, resolve);
    length = append_parts(to, root, length, path, resolve);
    if (!length) to[length++] = '.';
    to[length] = '\0';
    return to;
}

const char *path_join(surf_arena *arena, const char *folder, const char *path) {
    return path_is_absolute(path) ? join(arena, path, "", false) : join(arena, folder, path, false);
}

const char *path_name(const char *path) {
    const char *name = path + root_length(path);
    for (const char *at = name; *at; at++)
        if (is_separator(*at)) name = at + 1;
    return name;
}

const char *path_folder(surf_arena *arena, const char *path) {
    size_t length = (size_t)(path_name(path) - path);
    if (!length) return ".";
    return or_empty(surf_arena_copy(arena, path, length - (length > root_length(path))));
}

const char *path_extension(const char *path) {
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

const char *path_stem(surf_arena *arena, const char *path) {
    const char *name = path_name(path);
    return or_empty(surf_arena_copy(arena, name, (size_t)(path_extension(name) - name)));
}

const char *path_relative(surf_arena *arena, const char *folder, const char *path) {
    if (strncmp(folder, path, root_length(path)) != 0) return path; /* on another drive */
    size_t shared = 0, at = 0;
    for (; folder[at] && folder[at] == path[at]; at++)
        if (folder[at] == '/') shared = at + 1;
    if (!folder[at] && (path[at] == '/' || !path[at])) return path[at] ? path + at + 1 : ".";
    size_t ups = folder[shared] != '\0';
    for (const char *c = folder + shared; *c; c++) ups += *c == '/';
    size_t rest = strlen(path + shared) + 1;
    char *to = SURF_NEW(arena, char, 3 * ups + rest);
    if (!to) return "";
    for (size_t i = 0; i < 3 * ups; i++) to[i] = "../"[i % 3];
    memcpy(to + 3 * ups, path + shared, rest);
    return to;
}

const char *path_identity(surf_arena *arena, const char *path) {
    surf_arena scratch = {0};
    size_t length = strlen(path), root = root_length(path);
    char *known = surf_arena_copy(&scratch, path, length);
    const char *real = NULL;
    /* Resolves the longest start of the path that exists. */
    while (known) {
        known[length] = '\0';
        real = os_real_path(&scratch, length ? known : ".");
        if (real || length <= root) break;
        while (length > root && !is_separator(known[--length])) continue;
    }
    const char *identity =
        real ? join(arena, real, path + length, true) : path_join(arena, ".", path);
    arena->failed |= scratch.failed;
    surf_arena_free(&scratch);
    return arena->failed ? "" : identity;
}

static uint32_t small_letter(uint32_t code) {
    if ((code >= 0xc0 && code <= 0xde && code != 0xd7) || (code >= 0x391 && code <= 0x3ab) ||
        (code >= 0x410 && code <= 0x42f))
        return code + 0x20;
    if (code >= 0x400 && code <= 0x40f) return code + 0x50;
    /* Latin Extended-A pairs each capital with the next code. */
    if ((code >= 0x139 && code <= 0x148) || (code >= 0x179 && code <= 0x17e))
        return (code + 1) & ~1U;
    return code >= 0x100 && code <= 0x177 && code != 0x130 && code != 0x138 ? code | 1 : code;
}

const char *path_folded(surf_arena *arena, const char *path) {
    uint8_t *folded = surf_arena_copy(arena, path, strlen(path));
    for (uint8_t *c = folded; c && *c; c++) {
        if (*c >= 'A' && *c <= 'Z') *c += 'a' - 'A';
        if (*c < 0xc2 || *c > 0xdf || (c[1] & 0xc0) != 0x80) continue;
        uint32_t code = small_letter((*c & 0x1fU) << 6 | (c[1] & 0x3fU));
        *c++ = (uint8_t)(0xc0 | code >> 6);
        *c = (uint8_t)(0x80 | (code & 0x3f));
    }
    return or_empty((const char *)folded);
}

bool path_is_absolute(const char *path) {
    return root_length(path) > 0;
}

bool path_may_leave(const char *path) {
    for (const char *part = path; *part; part += strspn(part, "/\\")) {
        size_t size = strcspn(part, "/\\");
        if (size == 2 && part[0] == '.' && part[1] == '.') return true;
        part += size;
    }
    return path_is_absolute(path) || *path == '\\';
}

bool path_is_within(const char *folder, const char *path) {
    size_t length = strlen(folder);
    return length && strncmp(folder, path, length) == 0 &&
           (!path[length] || path[length] == '/' || folder[length - 1] == '/');
}

const char *path_misreading(const char *path) {
    if (*path == '~' && strchr("/\\", path[1]))
        return "only a shell reads `~` as your home folder; write that folder out";
    if (!OS_HAS_DRIVES && starts_with_drive(path) && path[2] && strchr("/\\", path[2]))
        return "this system has no drive letters; use a relative path, which works everywhere";
    return NULL;
}
