#include "base/text.h"

#include "base/maths.h"

#include <string.h>

bool surf_starts_with(const char *text, const char *start) {
    for (; *start; text++, start++)
        if (surf_lower(*text) != surf_lower(*start)) return false;
    return true;
}

bool surf_same_word(const char *a, const char *b) {
    return surf_starts_with(a, b) && !a[strlen(b)];
}

bool surf_ends_with(const char *text, const char *end) {
    size_t length = strlen(text), end_length = strlen(end);
    return length >= end_length && surf_starts_with(text + length - end_length, end);
}

static uint8_t *put_utf8(uint8_t *to, uint32_t code) {
    static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (uint8_t)(lead[tail] | code >> 6 * tail);
    while (tail--) *to++ = (uint8_t)(0x80 | (code >> 6 * tail & 0x3f));
    return to;
}

static uint32_t utf16_unit(const uint8_t *at, bool big_endian) {
    return big_endian ? (uint32_t)(at[0] << 8 | at[1]) : surf_le16(at);
}

static surf_status decode_utf16(surf_bytes file, surf_arena *arena, surf_bytes *out,
                                surf_error *err) {
    bool big_endian = file.data[0] == 0xfe;
    if (file.size % 2)
        return surf_fail(err, SURF_E_FORMAT, "the UTF-16 text is cut short; save it again");
    uint8_t *text = surf_arena_alloc(arena, file.size / 2, 3), *to = text;
    if (!text) return surf_out_of_memory(err);
    for (size_t at = 2; at < file.size; at += 2) {
        uint32_t code = utf16_unit(file.data + at, big_endian);
        uint32_t next = at + 2 < file.size ? utf16_unit(file.data + at + 2, big_endian) : 0;
        if (code >> 10 == 0x36 && next >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            at += 2;
        }
        to = put_utf8(to, code);
    }
    *out = (surf_bytes){text, (size_t)(to - text)};
    return SURF_OK;
}

surf_status surf_text_decode(surf_bytes file, surf_arena *arena, surf_bytes *out, surf_error *err) {
    *out = file;
    if (surf_bytes_begin(file, "\xff\xfe", 2) || surf_bytes_begin(file, "\xfe\xff", 2))
        return decode_utf16(file, arena, out, err);
    if (surf_bytes_begin(file, "\xef\xbb\xbf", 3))
        *out = (surf_bytes){file.data + 3, file.size - 3};
    return SURF_OK;
}

bool surf_text_line(surf_bytes *rest, surf_bytes *line) {
    if (!rest->size) return false;
    size_t length = 0;
    while (length < rest->size && rest->data[length] != '\n' && rest->data[length] != '\r')
        length++;
    *line = (surf_bytes){rest->data, length};
    if (length + 1 < rest->size && rest->data[length] == '\r' && rest->data[length + 1] == '\n')
        length++;
    length += length < rest->size;
    *rest = (surf_bytes){rest->data + length, rest->size - length};
    return true;
}

size_t surf_edit_distance(const char *a, const char *b) {
    enum { LONGEST = 48 };
    size_t rows = SURF_MIN(strlen(a), LONGEST), columns = SURF_MIN(strlen(b), LONGEST);
    uint8_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (!i || !j) {
                cost[i][j] = (uint8_t)(i + j);
                continue;
            }
            int best = cost[i - 1][j - 1] + (surf_lower(a[i - 1]) != surf_lower(b[j - 1]));
            best = SURF_MIN(best, SURF_MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = SURF_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[rows][columns];
}

bool surf_wildcards_match(const char *pattern, const char *end, const char *name) {
    const char *after_star = NULL, *retry = NULL;
    while (*name) {
        if (pattern < end && *pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (pattern < end && *pattern == '?') {
            pattern++;
            do name++;
            while (((uint8_t)*name & 0xc0) == 0x80);
        } else if (pattern < end && surf_lower(*pattern) == surf_lower(*name)) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    while (pattern < end && *pattern == '*') pattern++;
    return pattern == end;
}

const char *surf_find_word(const char *text, const char *part) {
    while (*text && !surf_starts_with(text, part)) text++;
    return *text || !*part ? text : NULL;
}

const uint8_t *surf_find_text(surf_bytes bytes, const char *part) {
    size_t size = strlen(part);
    for (size_t at = 0; at + size <= bytes.size; at++)
        if (bytes.data[at] == (uint8_t)*part && memcmp(bytes.data + at, part, size) == 0)
            return bytes.data + at;
    return NULL;
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

bool surf_has_word(const char *name, const char *word) {
    for (const char *at = name; *at; at++) {
        bool begins = at == name || !(is_lower(at[-1]) || is_upper(at[-1])) ||
                      (is_lower(at[-1]) && is_upper(*at));
        if (!begins || !surf_starts_with(at, word)) continue;
        const char *rest = at + strlen(word);
        if (!is_lower(*rest) || (*rest == 's' && !is_lower(rest[1])) || strlen(word) > 4)
            return true;
        if (surf_starts_with(rest, "en") || surf_starts_with(rest, "y")) return true;
    }
    return false;
}
