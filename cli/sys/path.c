#include "sys/path.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *or_empty(const char *text) {
    return text ? text : "";
}

/* Appends the parts of `path`. `..` is kept unless asked, as it may follow a link. */
static size_t append_parts(char *to, size_t length, const char *path, bool resolve_parents) {
    for (size_t size; *path; path += size + (path[size] == '/')) {
        size = strcspn(path, "/");
        if (!size || (size == 1 && *path == '.')) continue;
        if (resolve_parents && size == 2 && path[0] == '.' && path[1] == '.') {
            while (length > 1 && to[--length] != '/') continue;
            continue;
        }
        if (length && to[length - 1] != '/') to[length++] = '/';
        memcpy(to + length, path, size);
        length += size;
    }
    return length;
}

static const char *join(surf_arena *arena, const char *folder, const char *path, bool resolve) {
    char *to = SURF_NEW(arena, char, strlen(folder) + strlen(path) + 3);
    if (!to) return "";
    size_t length = 0;
    if (*folder == '/') to[length++] = '/';
    length = append_parts(to, append_parts(to, length, folder, resolve), path, resolve);
    if (!length) to[length++] = '.';
    to[length] = '\0';
    return to;
}

const char *path_join(surf_arena *arena, const char *folder, const char *path) {
    return join(arena, *path == '/' ? "/" : folder, path, false);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(surf_arena *arena, const char *path) {
    size_t length = (size_t)(path_name(path) - path);
    if (length < 2) return length ? "/" : ".";
    return or_empty(surf_arena_copy(arena, path, length - 1));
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
    char known[PATH_MAX], real[PATH_MAX];
    size_t length = strnlen(path, sizeof known - 1);
    memcpy(known, path, length);
    /* Resolves the longest start of the path that exists. */
    for (;;) {
        known[length] = '\0';
        if (realpath(length ? known : *path == '/' ? "/" : ".", real))
            return join(arena, real, path + length, true);
        if (!length) return path_join(arena, ".", path);
        while (length && known[--length] != '/') continue;
    }
}
