#include "job/template.h"

#include "base/text.h"
#include "job/spelling.h"
#include "sys/path.h"

const char *const placeholder_names[] = {"variant", "face", "page", "mip",  "tick",
                                         "frame",   "UDIM", "set",  "name", NULL};

uint32_t place_value(surf_place place, int placeholder) {
    const uint32_t values[] = {place.variant, place.face,  place.page, place.mip,
                               place.tick,    place.frame, place.udim};
    return values[placeholder];
}

unsigned place_difference(surf_place a, surf_place b) {
    unsigned differ =
        strcmp(a.name ? a.name : "", b.name ? b.name : "") != 0 ? JOB_SET | JOB_NAME : 0;
    for (int n = 0; n < NUMBER_PLACEHOLDERS; n++)
        differ |= (unsigned)(place_value(a, n) != place_value(b, n)) << n;
    return differ;
}

static bool is_name_mark(char c) {
    return c > NUMBER_PLACEHOLDERS && c <= PLACEHOLDER_COUNT;
}

/* A name comes from an input, so it must not leave its folder, hide, or upset any system's shell or
 * file names. Engines look for Quake's `*` as `#`. */
static void put_safe_name(surf_buffer *out, const char *name, bool of_texture) {
    if (!name || !*name) name = "_";
    bool keeps_dots =
        of_texture && name[strspn(name, ".")]; /* an engine looks for just that name */
    for (const char *at = name; *at; at++) {
        uint8_t c = (uint8_t)*at;
        bool unsafe = c < ' ' || c == 127 || strchr("/\\:*?\"<>|", c) ||
                      (c == '.' && !keeps_dots && (at == name || !at[1])) ||
                      (of_texture ? c > 127 : strchr(" #$%&;", c) != NULL);
        surf_put_u8(out, of_texture && c == '*' ? '#' : unsafe ? '_' : c);
    }
}

static bool is_mark(char c) {
    return c >= 1 && c <= PLACEHOLDER_COUNT;
}

static const char *keep(surf_arena *arena, surf_buffer *text) {
    const char *kept = text->failed ? NULL : surf_arena_copy(arena, text->data, text->size);
    surf_buffer_free(text);
    if (!kept) arena->failed = true;
    return kept ? kept : "";
}

static surf_status refuse_placeholder(const char *name, unsigned allowed, surf_error *err) {
    const char *names[PLACEHOLDER_COUNT + 3] = {"stem", "dir"};
    for (size_t i = 0, count = 2; i < PLACEHOLDER_COUNT; i++)
        if (allowed >> i & 1) names[count++] = placeholder_names[i];
    return surf_fail(err, SURF_E_ARGUMENT,
                     "this path cannot hold <%s>; in angle brackets it takes %s", name,
                     choices_in_words(names).text);
}

static surf_status put_placeholder(surf_buffer *out, const char *name, template_words words,
                                   unsigned allowed, surf_error *err) {
    int index = choice_index(placeholder_names, name);
    if (index >= 0 && allowed >> index & 1)
        surf_put_u8(out, (uint8_t)(index + 1));
    else if (words.stem && surf_same_word(name, "stem"))
        surf_put_text(out, words.stem);
    else if (words.dir && surf_same_word(name, "dir"))
        surf_put_text(out, words.dir);
    else
        return refuse_placeholder(name, allowed, err);
    return SURF_OK;
}

static bool has_control_character(const char *text) {
    while (text && (uint8_t)*text >= ' ') text++;
    return text && *text;
}

surf_status template_parse(surf_arena *arena, const char *text, template_words words,
                           unsigned allowed, const char **out, surf_error *err) {
    const char *const parts[] = {text, words.stem,
                                 surf_find_word(text, "<dir>") ? words.dir : NULL};
    for (size_t i = 0; i < SURF_COUNT(parts); i++)
        if (has_control_character(parts[i]))
            return surf_fail(err, SURF_E_ARGUMENT, "`%s` holds a control character; rename it",
                             parts[i]);
    surf_buffer result = {0};
    surf_status status = SURF_OK;
    for (; *text && status == SURF_OK; text++) {
        char name[24] = "";
        size_t length = *text == '<' ? strcspn(text + 1, "<>/") : sizeof name;
        if (length >= sizeof name || text[length + 1] != '>') {
            surf_put_u8(&result, (uint8_t)(*text == '\\' ? '/' : *text));
            continue;
        }
        memcpy(name, text + 1, length);
        status = put_placeholder(&result, name, words, allowed, err);
        text += length + 1;
        if (words.dir && !*words.dir && surf_same_word(name, "dir"))
            text += strspn(text + 1, "/\\");
    }
    *out = keep(arena, &result);
    return status == SURF_OK && arena->failed ? surf_out_of_memory(err) : status;
}

unsigned template_placeholders(const char *pattern) {
    unsigned found = 0;
    for (; *pattern; pattern++)
        if (is_mark(*pattern)) found |= 1U << (*pattern - 1);
    return found;
}

static const char *expand(surf_arena *arena, const char *pattern, const surf_place *place) {
    surf_buffer result = {0};
    for (const char *at = pattern; *at; at++) {
        size_t plain = strcspn(at, TEMPLATE_MARKS);
        surf_put(&result, at, plain);
        at += plain;
        if (!*at) break;
        if (place && is_name_mark(*at))
            put_safe_name(&result, place->name, 1U << (*at - 1) == JOB_NAME);
        else if (place)
            surf_put_format(&result, "%u", place_value(*place, *at - 1));
        else
            surf_put_format(&result, "<%s>", placeholder_names[*at - 1]);
    }
    return keep(arena, &result);
}

const char *template_fill(surf_arena *arena, const char *pattern, surf_place place) {
    return expand(arena, pattern, &place);
}

const char *template_show(surf_arena *arena, const char *pattern) {
    return expand(arena, pattern, NULL);
}

const char *template_extend(surf_arena *arena, const char *pattern, unsigned placeholders) {
    const char *extension = path_extension(pattern);
    surf_buffer result = {0};
    surf_put(&result, pattern, (size_t)(extension - pattern));
    for (int i = 0; i < PLACEHOLDER_COUNT; i++)
        if (placeholders >> i & 1) surf_put_format(&result, "_%c", i + 1);
    surf_put_text(&result, extension);
    return keep(arena, &result);
}

static bool is_numeral(char c) {
    return (is_mark(c) && !is_name_mark(c)) || (c >= '0' && c <= '9');
}

/* A run of digits and placeholders is matched as a whole, so there is nothing to backtrack over. */
static bool run_matches(const char *run, size_t length, const char *digits, size_t count) {
    size_t head = 0, tail = 0;
    while (head < length && !is_mark(run[head])) head++;
    if (head == length) return count == length && memcmp(run, digits, length) == 0;
    while (!is_mark(run[length - 1 - tail])) tail++;
    return count >= length && memcmp(run, digits, head) == 0 &&
           memcmp(run + length - tail, digits + count - tail, tail) == 0;
}

bool template_matches(const char *pattern, const char *path) {
    for (const char *at = pattern; *at;) {
        if (is_name_mark(*at)) {
            while (*path && *path != '/')
                if (template_matches(at + 1, ++path)) return true;
            return false;
        }
        size_t length = 0, count = 0;
        while (is_numeral(at[length])) length++;
        while (length && is_numeral(path[count])) count++;
        if (length ? !run_matches(at, length, path, count) : *at != *path) return false;
        at += length ? length : 1;
        path += length ? count : 1;
    }
    return !*path;
}
