/* STEM.texinfo.json, in which ericw-tools' qbsp saves the lighting keys of the brushes that it has
 * melted into the world: {"17": {"phong_angle": 89.0, "no_shadow": true}}, by texinfo number. */
#include "base/text.h"
#include "geom/level/level.h"

enum { MAX_DEPTH = 64, NAME_SIZE = 32 };

#define LARGEST 1e9

typedef struct json {
    const char *start, *at, *end;
    surf_error *err;
    surf_face_keys *keys; /* for each of the map's texinfos */
    size_t count;
    char foreign[NAME_SIZE]; /* the first number that the map lacks */
    uint32_t unfollowed;
} json;

static surf_status expected(const json *in, const char *what) {
    uint32_t line = 1, column = 1;
    for (const char *c = in->start; c < in->at; c++) {
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + 1;
    }
    return surf_fail_at(in->err, SURF_E_FORMAT, line, column,
                        "%s is missing here; compile the map again, which writes this file", what);
}

/* The next character that is no space, or 0 at the end. */
static char peek(json *in) {
    while (in->at < in->end && *in->at && strchr(" \t\r\n", *in->at)) in->at++;
    return in->at < in->end ? *in->at : (char)0;
}

static bool take(json *in, const char *word) {
    size_t length = strlen(word);
    if (!peek(in) || (size_t)(in->end - in->at) < length || memcmp(in->at, word, length) != 0)
        return false;
    in->at += length;
    return true;
}

/* Keeps only the text's start, with ? for what is not plain ASCII: no name that matters has more.
 */
static surf_status read_text(json *in, char out[NAME_SIZE]) {
    if (!take(in, "\"")) return expected(in, "a name in quotes");
    size_t length = 0;
    for (; in->at < in->end && *in->at != '"' && (uint8_t)*in->at >= ' '; in->at++) {
        bool escaped = *in->at == '\\' && in->at + 1 < in->end;
        if (length + 1 < NAME_SIZE)
            out[length++] = escaped || (uint8_t)*in->at > '~' ? '?' : *in->at;
        in->at += escaped;
    }
    out[length] = 0;
    if (in->at == in->end || *in->at != '"') return expected(in, "a closing quote");
    in->at++;
    return SURF_OK;
}

static surf_status read_number(json *in, float *out) {
    double value = 0;
    const char *after = peek(in) ? surf_parse_double(in->at, in->end, &value) : NULL;
    if (!after) return expected(in, "a number");
    in->at = after;
    *out = (float)SURF_CLAMP(value, -LARGEST, LARGEST);
    return SURF_OK;
}

static surf_status read_truth(json *in, bool *out) {
    *out = take(in, "true");
    return *out || take(in, "false") ? SURF_OK : expected(in, "true or false");
}

static surf_status read_color(json *in, surf_vec3 *out) {
    float parts[3];
    for (int i = 0; i < 3; i++) {
        if (!take(in, i ? "," : "[")) return expected(in, "a list of three numbers");
        SURF_TRY(read_number(in, &parts[i]));
    }
    *out = (surf_vec3){parts[0] / 255, parts[1] / 255, parts[2] / 255};
    return take(in, "]") ? SURF_OK : expected(in, "a ]");
}

/* Reads the value of the member `name`. */
typedef surf_status member_reader(json *in, const char *name, void *user);

static surf_status read_object(json *in, member_reader *read, void *user) {
    if (!take(in, "{")) return expected(in, "a {");
    if (take(in, "}")) return SURF_OK;
    do {
        char name[NAME_SIZE];
        SURF_TRY(read_text(in, name));
        if (!take(in, ":")) return expected(in, "a colon");
        SURF_TRY(read(in, name, user));
    } while (take(in, ","));
    return take(in, "}") ? SURF_OK : expected(in, "a comma or a }");
}

/* `user` is the depth so far. */
static surf_status skip_value(json *in, const char *name, void *user) {
    int depth = *(int *)user + 1;
    char text[NAME_SIZE];
    float number;
    if (depth > MAX_DEPTH) return expected(in, "the end of a value 64 levels deep");
    if (take(in, "true") || take(in, "false") || take(in, "null")) return SURF_OK;
    if (peek(in) == '"') return read_text(in, text);
    if (peek(in) == '{') return read_object(in, skip_value, &depth);
    if (!take(in, "[")) return read_number(in, &number);
    if (take(in, "]")) return SURF_OK;
    do {
        SURF_TRY(skip_value(in, name, &depth));
    } while (take(in, ","));
    return take(in, "]") ? SURF_OK : expected(in, "a comma or a ]");
}

static surf_status read_field(json *in, const char *name, void *user) {
    surf_face_keys *keys = user;
    const struct {
        const char *name;
        float *number;
        surf_vec3 *color;
        bool *truth, *given;
    } fields[] = {
        {"phong_angle", .number = &keys->phong_angle},
        {"phong_angle_concave", .number = &keys->phong_angle_concave},
        {"phong_group", .number = &keys->phong_group},
        {"minlight", .number = &keys->minlight, .given = &keys->has_minlight},
        {"minlight_color", .color = &keys->minlight_color, .given = &keys->has_minlight_color},
        {"light_alpha", .number = &keys->light_alpha, .given = &keys->has_light_alpha},
        {"light_twosided", .truth = &keys->light_twosided, .given = &keys->has_light_twosided},
        {"light_ignore", .truth = &keys->light_ignore},
        {"no_minlight", .truth = &keys->no_minlight},
        {"no_shadow", .truth = &keys->no_shadow},
        {"no_dirt", .truth = &keys->no_dirt},
        {"no_bounce", .truth = &keys->no_bounce},
    };
    if (take(in, "null")) return SURF_OK;
    for (size_t i = 0; i < SURF_COUNT(fields); i++) {
        if (strcmp(name, fields[i].name) != 0) continue;
        if (fields[i].given) *fields[i].given = true;
        if (fields[i].number) return read_number(in, fields[i].number);
        return fields[i].color ? read_color(in, fields[i].color) : read_truth(in, fields[i].truth);
    }
    for (uint32_t i = 0; surf_unfollowed_field(i); i++)
        if (strcmp(name, surf_unfollowed_field(i)) == 0) in->unfollowed |= 1U << i;
    return skip_value(in, name, &(int){0});
}

static surf_status read_texinfo(json *in, const char *name, void *user) {
    (void)user;
    double number;
    const char *end = name + strlen(name);
    if (surf_parse_double(name, end, &number) != end || number != floor(number))
        return expected(in, "a texinfo's number, before the colon,");
    bool known = number >= 0 && number < (double)in->count;
    if (!known && !in->foreign[0]) memcpy(in->foreign, name, strlen(name) + 1);
    surf_face_keys unused = {0};
    return read_object(in, read_field, known ? &in->keys[(size_t)number] : &unused);
}

surf_status surf_level_use_texinfo(surf_level *level, const void *bytes, size_t size,
                                   surf_error *err) {
    surf_bytes text;
    SURF_TRY(surf_text_decode((surf_bytes){size ? bytes : "", size}, &level->arena, &text, err));
    json in = {.start = (const char *)text.data, .err = err, .count = level->texinfo_count};
    in.at = in.start;
    in.end = in.start + text.size;
    in.keys = SURF_NEW(&level->arena, surf_face_keys, in.count);
    if (!in.keys) return surf_out_of_memory(err);
    if (!take(&in, "null")) SURF_TRY(read_object(&in, read_texinfo, NULL));
    if (peek(&in) || in.at != in.end) return expected(&in, "the end of the file");
    if (in.foreign[0])
        return surf_fail(err, SURF_E_ARGUMENT,
                         "it names texinfo %s, and the map has %zu, so it is another map's; "
                         "compile the map again, which writes this file",
                         in.foreign, in.count);
    level->face_keys = in.keys;
    level->unfollowed_fields = in.unfollowed;
    return SURF_OK;
}
