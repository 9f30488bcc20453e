/* The statements of an OBJ file. */
#include "format/obj_parts.h"

#include "base/text.h"
#include "geom/asset/polygon.h"

#define MAX_LIBRARIES 256
#define MAX_NAMES (1U << 16)

typedef struct obj_parser {
    obj_text text;
    obj_parts *parts;
    /* Names are numbered at their first face, so that unused ones leave no trace. */
    obj_word material_name, object_name;
    uint32_t material, object, smoothing;
    bool has_objects;
    obj_corner corners[SURF_MAX_POLYGON];
    surf_polygon polygon;
} obj_parser;

static surf_status read_position(obj_parser *parser, surf_error *err) {
    obj_parts *parts = parser->parts;
    float values[6];
    size_t count;
    obj_text again = parser->text;
    SURF_TRY(surf_obj_numbers(&parser->text, 3, 6, values, &count, err));
    const double *origin = parts->origin;
    for (int k = 0; k < 3 && (origin[0] != 0 || origin[1] != 0 || origin[2] != 0); k++) {
        obj_word word = surf_obj_word(&again);
        double exact = values[k];
        surf_parse_double(word.start, word.start + word.size, &exact);
        values[k] = (float)(exact - origin[k]);
    }
    if (!SURF_PUSH(parts->positions, surf_vec3_from(values))) return surf_out_of_memory(err);
    if (count < 6) return SURF_OK;
    while (parts->colors.count < parts->positions.count)
        if (!SURF_PUSH(parts->colors, (surf_vec3){-1, 0, 0})) return surf_out_of_memory(err);
    parts->colors.items[parts->colors.count - 1] =
        surf_max3(surf_vec3_from(values + 3), (surf_vec3){0, 0, 0});
    return SURF_OK;
}

static surf_status read_uv(obj_parser *parser, surf_error *err) {
    float uv[2] = {0, 0};
    size_t count;
    SURF_TRY(surf_obj_numbers(&parser->text, 1, 2, uv, &count, err));
    bool added = SURF_PUSH(parser->parts->uvs, (surf_vec2){uv[0], 1 - uv[1]});
    return added ? SURF_OK : surf_out_of_memory(err);
}

static surf_status read_normal(obj_parser *parser, surf_error *err) {
    float xyz[3];
    size_t count;
    SURF_TRY(surf_obj_numbers(&parser->text, 3, 3, xyz, &count, err));
    bool added = SURF_PUSH(parser->parts->normals, surf_vec3_from(xyz));
    return added ? SURF_OK : surf_out_of_memory(err);
}

/* Returns where the whole number stops: `at` itself if there is none. Large ones saturate. */
static const char *read_index(const char *at, const char *end, int64_t *out) {
    const char *digits = at + (at < end && (*at == '-' || *at == '+')), *stop = digits;
    int64_t value = 0;
    for (; stop < end && *stop >= '0' && *stop <= '9'; stop++)
        value = SURF_MIN(value * 10 + (*stop - '0'), UINT32_MAX);
    *out = digits > at && *at == '-' ? -value : value;
    return stop == digits ? at : stop;
}

static surf_status read_corner(obj_parser *parser, obj_corner *corner, surf_error *err) {
    static const char *const keys[OBJ_LISTS] = {"v", "vt", "vn"};
    const obj_parts *parts = parser->parts;
    size_t counts[OBJ_LISTS] = {parts->positions.count, parts->uvs.count, parts->normals.count};
    obj_word word = surf_obj_word(&parser->text);
    const char *at = word.start, *end = at + word.size;
    *corner = (obj_corner){{0}};
    for (int list = 0; list < OBJ_LISTS && at < end; list++) {
        if (list && *at++ != '/') {
            at = word.start;
            break;
        }
        int64_t index, count = (int64_t)counts[list];
        const char *start = at;
        at = read_index(at, end, &index);
        if (at == start) continue;
        if (index == 0 || index > count || index < -count)
            return OBJ_FAIL(&parser->text, start, err, SURF_E_FORMAT,
                            "the face names `%s` number %.*s, but %zu come before it, counted from "
                            "1; export the model again",
                            keys[list], (int)SURF_MIN(at - start, 20), start, counts[list]);
        corner->index[list] = (uint32_t)(index < 0 ? count + 1 + index : index);
    }
    if (at == end && corner->index[OBJ_POSITION]) return SURF_OK;
    return OBJ_FAIL(&parser->text, word.start, err, SURF_E_FORMAT,
                    "\"%.*s\" is not a corner; write v, v/vt, v//vn or v/vt/vn", OBJ_QUOTE(word));
}

static bool same_form(obj_corner a, obj_corner b) {
    return !a.index[OBJ_UV] == !b.index[OBJ_UV] && !a.index[OBJ_NORMAL] == !b.index[OBJ_NORMAL];
}

static surf_status read_corners(obj_parser *parser, uint32_t *count, surf_error *err) {
    obj_text *text = &parser->text;
    for (*count = 0; surf_obj_more(text); ++*count) {
        const char *start = text->at;
        if (*count == SURF_MAX_POLYGON)
            return OBJ_FAIL(text, start, err, SURF_E_LIMIT,
                            "the face is past the limit of %d corners; export triangles",
                            SURF_MAX_POLYGON);
        SURF_TRY(read_corner(parser, &parser->corners[*count], err));
        if (!same_form(parser->corners[0], parser->corners[*count]))
            return OBJ_FAIL(text, start, err, SURF_E_FORMAT,
                            "this corner is not written like the face's first; the file may be "
                            "cut short");
    }
    if (*count >= 3) return SURF_OK;
    return OBJ_FAIL(text, text->at, err, SURF_E_FORMAT,
                    "the face has %u corners and needs 3; the file may be cut short", *count);
}

static surf_status number_name(obj_parser *parser, obj_names *names, obj_word name,
                               uint32_t *number, surf_error *err) {
    if (*number == OBJ_NO_NAME) *number = surf_obj_names_add(names, name);
    if (*number == OBJ_NO_NAME) return surf_out_of_memory(err);
    if (*number < MAX_NAMES) return SURF_OK;
    return OBJ_FAIL(&parser->text, parser->text.line_start, err, SURF_E_LIMIT,
                    "the model is past the limit of %u objects or materials; join some", MAX_NAMES);
}

static surf_status read_face(obj_parser *parser, surf_error *err) {
    obj_parts *parts = parser->parts;
    surf_polygon *polygon = &parser->polygon;
    uint32_t count;
    SURF_TRY(read_corners(parser, &count, err));
    SURF_TRY(number_name(parser, &parts->materials, parser->material_name, &parser->material, err));
    SURF_TRY(number_name(parser, &parts->objects, parser->object_name, &parser->object, err));
    if (parts->triangles.count + count - 2 > SURF_MAX_TRIANGLES)
        return OBJ_FAIL(&parser->text, parser->text.line_start, err, SURF_E_LIMIT,
                        "the model is past the limit of %u triangles; split or simplify it",
                        SURF_MAX_TRIANGLES);
    parts->any_uvs |= parser->corners[0].index[OBJ_UV] != 0;
    for (uint32_t i = 0; count > 3 && i < count; i++)
        polygon->corners[i] = parts->positions.items[parser->corners[i].index[OBJ_POSITION] - 1];
    if (count > 3 && !surf_polygon_cut(polygon, count))
        return OBJ_FAIL(
            &parser->text, parser->text.line_start, err, SURF_E_LIMIT,
            "the faces are past the limit on how tangled they may be; export triangles");
    for (uint32_t t = 0; t < count - 2; t++) {
        obj_triangle triangle = {
            .material = parser->material, .object = parser->object, .smoothing = parser->smoothing};
        for (uint32_t k = 0; k < 3; k++)
            triangle.corners[k] = parser->corners[count > 3 ? polygon->triangles[t][k] : k];
        if (!SURF_PUSH(parts->triangles, triangle)) return surf_out_of_memory(err);
    }
    return SURF_OK;
}

static void read_smoothing(obj_parser *parser) {
    obj_word word = surf_obj_word(&parser->text);
    int64_t group;
    read_index(word.start, word.start + word.size, &group);
    parser->smoothing = surf_obj_word_is(word, "on") ? 1 : (uint32_t)group;
}

static surf_status read_library(obj_parser *parser, surf_error *err) {
    obj_word name = surf_obj_name(&parser->text);
    uint32_t number = name.size ? surf_obj_names_add(&parser->parts->libraries, name) : 0;
    if (number == OBJ_NO_NAME) return surf_out_of_memory(err);
    if (number < MAX_LIBRARIES && name.size <= 4096) return SURF_OK;
    return OBJ_FAIL(&parser->text, name.start, err, SURF_E_LIMIT,
                    "past the limit of %d `mtllib` lines of 4096 bytes; merge the MTL files",
                    MAX_LIBRARIES);
}

/* Points, lines, curves and whatever else has no surface are passed over. */
static surf_status read_statement(obj_parser *parser, surf_error *err) {
    obj_word key = surf_obj_word(&parser->text);
    if (surf_obj_word_is(key, "f")) return read_face(parser, err);
    if (surf_obj_word_is(key, "v")) return read_position(parser, err);
    if (surf_obj_word_is(key, "vt")) return read_uv(parser, err);
    if (surf_obj_word_is(key, "vn")) return read_normal(parser, err);
    if (surf_obj_word_is(key, "mtllib")) return read_library(parser, err);
    if (surf_obj_word_is(key, "s")) {
        read_smoothing(parser);
    } else if (surf_obj_word_is(key, "usemtl")) {
        parser->material_name = surf_obj_name(&parser->text);
        parser->material = OBJ_NO_NAME;
    } else if (surf_obj_word_is(key, "o") || (surf_obj_word_is(key, "g") && !parser->has_objects)) {
        parser->has_objects = surf_obj_word_is(key, "o");
        parser->object_name = surf_obj_rest(&parser->text);
        parser->object = OBJ_NO_NAME;
    }
    return SURF_OK;
}

surf_status surf_obj_parse(surf_bytes file, obj_parts *parts, surf_error *err) {
    obj_parser *parser = SURF_NEW(&parts->arena, obj_parser, 1);
    if (!parser) return surf_out_of_memory(err);
    parser->parts = parts;
    parser->material_name = parser->object_name = (obj_word){"", 0};
    parser->material = parser->object = OBJ_NO_NAME;
    parser->polygon.steps_left = (1 << 27) + 64 * (int64_t)file.size;
    SURF_TRY(surf_obj_text_open(file, &parts->arena, &parser->text, err));
    do {
        SURF_TRY(read_statement(parser, err));
    } while (surf_obj_next_statement(&parser->text));
    if (parts->triangles.count) return SURF_OK;
    return surf_fail(err, SURF_E_FORMAT,
                     "there are no faces in it; give a model with triangles, as OBJ, glTF or GLB");
}
