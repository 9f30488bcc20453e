#include "format/obj_text.h"

#include "base/text.h"

#include <stdlib.h>

surf_status surf_obj_text_open(surf_bytes file, surf_arena *arena, obj_text *out, surf_error *err) {
    SURF_TRY(surf_text_decode(file, arena, &file, err));
    const char *start = file.size ? (const char *)file.data : "";
    *out = (obj_text){start, start + file.size, start, 1};
    return SURF_OK;
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static bool ends_line(char c) {
    return c == '\n' || c == '\r';
}

static void pass_line_end(obj_text *text) {
    if (text->at == text->end) return;
    if (*text->at++ == '\r' && text->at < text->end && *text->at == '\n') text->at++;
    text->line_start = text->at;
    text->line++;
}

/* Whether a backslash is here, with only blanks after it on its line. */
static bool continues(const obj_text *text, const char *at) {
    if (*at != '\\') return false;
    at++;
    while (at < text->end && is_blank(*at)) at++;
    return at == text->end || ends_line(*at);
}

static void pass_to_line_end(obj_text *text) {
    while (text->at < text->end && !ends_line(*text->at)) text->at++;
}

bool surf_obj_more(obj_text *text) {
    for (;;) {
        while (text->at < text->end && is_blank(*text->at)) text->at++;
        if (text->at == text->end) return false;
        if (!continues(text, text->at)) return !ends_line(*text->at) && *text->at != '#';
        pass_to_line_end(text);
        pass_line_end(text);
    }
}

static bool ends_word(const obj_text *text, const char *at) {
    return at == text->end || is_blank(*at) || ends_line(*at) || *at == '#' || continues(text, at);
}

obj_word surf_obj_word(obj_text *text) {
    surf_obj_more(text);
    const char *start = text->at;
    while (!ends_word(text, text->at)) text->at++;
    return (obj_word){start, (size_t)(text->at - start)};
}

bool surf_obj_next_statement(obj_text *text) {
    while (surf_obj_more(text)) surf_obj_word(text);
    pass_to_line_end(text);
    pass_line_end(text);
    return text->at < text->end;
}

/* A # is part of a name here, since exporters write such names as "Material #25". */
obj_word surf_obj_rest(obj_text *text) {
    surf_obj_more(text);
    obj_word rest = {text->at, 0};
    pass_to_line_end(text);
    rest.size = (size_t)(text->at - rest.start);
    const char *nul = memchr(rest.start, 0, rest.size);
    if (nul) rest.size = (size_t)(nul - rest.start);
    while (rest.size && is_blank(rest.start[rest.size - 1])) rest.size--;
    return rest;
}

obj_word surf_obj_name(obj_text *text) {
    obj_word name = surf_obj_rest(text);
    for (size_t i = 1; i < name.size; i++)
        if (name.start[i] == '#' && is_blank(name.start[i - 1]) &&
            (i + 1 == name.size || is_blank(name.start[i + 1])))
            name.size = i;
    while (name.size && is_blank(name.start[name.size - 1])) name.size--;
    return name;
}

obj_word surf_obj_unquote(obj_word path) {
    if (path.size < 2 || *path.start != '"' ||
        memchr(path.start + 1, '"', path.size - 1) != path.start + path.size - 1)
        return path;
    return (obj_word){path.start + 1, path.size - 2};
}

obj_word surf_obj_file_name(obj_word path) {
    size_t size = 0;
    while (size < path.size && !strchr("/\\", path.start[path.size - size - 1])) size++;
    return (obj_word){path.start + path.size - size, size};
}

bool surf_obj_is_absolute(obj_word path) {
    return path.size &&
           (*path.start == '/' || *path.start == '\\' || memchr(path.start, ':', path.size));
}

surf_status surf_obj_numbers(obj_text *text, size_t least, size_t most, float *values,
                             size_t *count, surf_error *err) {
    for (*count = 0; surf_obj_more(text); ++*count) {
        float value;
        const char *after = surf_parse_float(text->at, text->end, &value);
        if (!after || !ends_word(text, after) || fabsf(value) > SURF_MAX_COORDINATE) {
            obj_word word = surf_obj_word(text);
            return OBJ_FAIL(text, word.start, err, SURF_E_FORMAT,
                            "\"%.*s\" is not a number from -1e9 to 1e9, written as in -1.5; export "
                            "the model again",
                            OBJ_QUOTE(word));
        }
        text->at = after;
        if (*count < most) values[*count] = value;
    }
    if (*count >= least) return SURF_OK;
    return OBJ_FAIL(text, text->at, err, SURF_E_FORMAT,
                    "this line has %zu numbers and needs %zu; the file may be cut short", *count,
                    least);
}

bool surf_obj_word_is(obj_word word, const char *keyword) {
    size_t i = 0;
    while (i < word.size && keyword[i] && surf_lower(word.start[i]) == keyword[i]) i++;
    return i == word.size && !keyword[i];
}

uint32_t surf_obj_names_find(const obj_names *names, obj_word name) {
    const uint32_t *number = surf_table_get_prefix(&names->numbers, name.start, name.size);
    return number ? *number : OBJ_NO_NAME;
}

uint32_t surf_obj_names_add(obj_names *names, obj_word name) {
    uint32_t known = surf_obj_names_find(names, name);
    if (known != OBJ_NO_NAME) return known;
    const char *key = surf_arena_copy(&names->arena, name.start, name.size);
    uint32_t *number = SURF_NEW(&names->arena, uint32_t, 1);
    void **slot = key && number ? surf_table_slot(&names->numbers, key) : NULL;
    if (!slot || !SURF_PUSH(names->list, name)) return OBJ_NO_NAME;
    *number = (uint32_t)names->list.count - 1;
    *slot = number;
    return *number;
}

void surf_obj_names_free(obj_names *names) {
    free(names->list.items);
    surf_table_free(&names->numbers);
    surf_arena_free(&names->arena);
}
