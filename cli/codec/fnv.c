#include "codec/fnv.h"

#include "base/table.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>

#define DIGITS 16

/* Editors and shells add and drop blanks, and Windows tools turn slashes. */
static surf_status read_line(char *text, fnv_line *line, uint32_t number, surf_error *err) {
    for (size_t end = strlen(text); end && strchr(" \t", text[end - 1]);) text[--end] = '\0';
    size_t digits = strspn(text, "0123456789abcdefABCDEF"), gap = strspn(text + digits, " \t");
    if (digits != DIGITS || !gap)
        return surf_fail_at(err, SURF_E_FORMAT, number, 1,
                            "a line must be 16 hex digits, two spaces and a name; %s",
                            strchr("<=>", *text) ? "resolve the merge conflict"
                                                 : "bake the file again");
    for (char *c = text; (c = strchr(c, '\\'));) *c = '/';
    *line = (fnv_line){text + digits + gap, strtoull(text, NULL, 16), 0};
    return SURF_OK;
}

static surf_status read_lines(surf_bytes text, surf_arena *arena, surf_table *seen, fnv_line *lines,
                              size_t *count, surf_error *err) {
    surf_bytes bytes;
    for (uint32_t number = 1; surf_text_line(&text, &bytes); number++) {
        if (!bytes.size) continue;
        if (memchr(bytes.data, 0, bytes.size))
            return surf_fail_at(err, SURF_E_FORMAT, number, 1,
                                "this is not text; name a .fnv file");
        char *copy = surf_arena_copy(arena, bytes.data, bytes.size);
        if (!copy) return surf_out_of_memory(err);
        copy += strspn(copy, " \t\x1a");
        if (!*copy || *copy == '#') continue;
        fnv_line line;
        SURF_TRY(read_line(copy, &line, number, err));
        void **known = surf_table_slot(seen, line.name);
        if (!known) return surf_out_of_memory(err);
        if (*known)
            return surf_fail_at(err, SURF_E_FORMAT, number, 1,
                                "%s is listed twice; keep one of its lines", line.name);
        *known = copy;
        lines[(*count)++] = line;
    }
    return SURF_OK;
}

surf_status fnv_decode(surf_bytes file, surf_arena *arena, fnv_line **lines, size_t *count,
                       surf_error *err) {
    *count = 0;
    surf_bytes text;
    SURF_TRY(surf_text_decode(file, arena, &text, err));
    *lines = SURF_NEW(arena, fnv_line, text.size / (DIGITS + 2));
    if (!*lines) return surf_out_of_memory(err);
    surf_table seen = {0};
    surf_status status = read_lines(text, arena, &seen, *lines, count, err);
    surf_table_free(&seen);
    return status;
}

static int by_name(const void *a, const void *b) {
    const fnv_line *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    return order ? order : (first->digest > second->digest) - (first->digest < second->digest);
}

void fnv_sort(fnv_line *lines, size_t count) {
    if (count) qsort(lines, count, sizeof *lines, by_name);
}

static int name_order(const void *name, const void *line) {
    return strcmp(name, ((const fnv_line *)line)->name);
}

const fnv_line *fnv_find(fnv_list list, const char *name) {
    return list.count ? bsearch(name, list.lines, list.count, sizeof *list.lines, name_order)
                      : NULL;
}

void fnv_encode(const fnv_line *lines, size_t count, surf_buffer *out) {
    for (size_t i = 0; i < count; i++)
        surf_put_format(out, "%016" PRIx64 "  %s\n", lines[i].digest, lines[i].name);
}

size_t fnv_file_length(const char *name) {
    const char *mark = strrchr(name, '#');
    bool marked = mark && (strcmp(mark, FNV_INDICES) == 0 || strcmp(mark, FNV_STATE) == 0 ||
                           strcmp(mark, FNV_CONTENT) == 0);
    return marked ? (size_t)(mark - name) : strlen(name);
}
