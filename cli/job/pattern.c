#include "job/pattern.h"

#include "base/text.h"

#define SEPARATORS "/\\"
/* No file system has a longer name. */
#define NAME_ROOM 1024

/* Past any separators and `.` parts. */
static const char *next_part(const char *at) {
    while (*at && (strchr(SEPARATORS, *at) || (*at == '.' && strchr(SEPARATORS, at[1])))) at++;
    return at;
}

static bool part_fits(const char *pattern, size_t length, const char *path) {
    char name[NAME_ROOM];
    size_t size = strcspn(path, "/");
    if (size >= sizeof name) return false;
    memcpy(name, path, size);
    name[size] = '\0';
    return surf_wildcards_match(pattern, pattern + length, name);
}

/* As with `*` among letters, only the latest `**` ever needs to take more, so nothing recurses. */
bool pattern_fits(const char *pattern, const char *path) {
    const char *after_deep = NULL, *retry = NULL;
    pattern = next_part(pattern);
    for (path = next_part(path); *path;) {
        size_t length = strcspn(pattern, SEPARATORS);
        const char *rest = next_part(pattern + length);
        if (length == 2 && strncmp(pattern, "**", 2) == 0) {
            if (!*rest) return true;
            pattern = after_deep = rest;
            retry = path;
        } else if (length && part_fits(pattern, length, path)) {
            if (!*rest && (pattern[length] || !strpbrk(pattern, "*?"))) return true;
            pattern = rest;
            path = next_part(path + strcspn(path, "/"));
        } else if (after_deep) {
            pattern = after_deep;
            path = retry = next_part(retry + strcspn(retry, "/"));
        } else {
            return false;
        }
    }
    return !*pattern;
}

bool patterns_fit(flag_list patterns, const char *path) {
    for (size_t i = 0; i < patterns.count; i++)
        if (pattern_fits(patterns.items[i], path)) return true;
    return false;
}
