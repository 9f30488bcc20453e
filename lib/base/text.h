/* Text as people save it, read without the locale. */
#ifndef SURF_BASE_TEXT_H
#define SURF_BASE_TEXT_H

#include "base/bytes.h"
#include "base/memory.h"

static inline char surf_lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

/* These three ignore ASCII letter case. */
bool surf_same_word(const char *a, const char *b);
bool surf_starts_with(const char *text, const char *start);
bool surf_ends_with(const char *text, const char *end);

/* Where `part` first stands in the text, in any ASCII letter case; or NULL. */
const char *surf_find_word(const char *text, const char *part);
/* Where `part` first stands in the bytes, exactly; or NULL. */
const uint8_t *surf_find_text(surf_bytes bytes, const char *part);

/* Whether the name fits [pattern, end), in which `*` is any text and `?` any one character. ASCII
 * letter case is ignored. */
bool surf_wildcards_match(const char *pattern, const char *end, const char *name);
static inline bool surf_pattern_fits(const char *pattern, const char *name) {
    return surf_wildcards_match(pattern, pattern + strlen(pattern), name);
}

/* Drops a byte-order mark, and turns UTF-16 that has one into UTF-8 held by the arena. */
surf_status surf_text_decode(surf_bytes file, surf_arena *arena, surf_bytes *out, surf_error *err);
/* Cuts the next line, without its LF, CRLF or CR, from the front of *rest. False at the end. */
bool surf_text_line(surf_bytes *rest, surf_bytes *line);

/* Reads a decimal number (`1`, `-.5`, `+2.`, `1e-3`) from the start of [text, end), correctly
 * rounded. Returns where it stops, or NULL if there is none or it is too large. */
const char *surf_parse_double(const char *text, const char *end, double *out);
const char *surf_parse_float(const char *text, const char *end, float *out);

/* Edits that turn one word into the other; swapping two neighbours counts as one. */
size_t surf_edit_distance(const char *a, const char *b);
/* Whether a name holds a word, in any letter case. Words begin after any sign or digit, and at a
 * capital in camel case. One may go on with a plural or an adjective's ending, but "Panel" is no
 * pane. */
bool surf_has_word(const char *name, const char *word);

#endif
