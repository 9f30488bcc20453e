/* MTL files, as far as they map onto glTF's materials. */
#include "format/obj_text.h"

#include "base/text.h"

typedef struct mtl_reader {
    obj_text text;
    obj_word folder; /* of the file, with its slash */
    surf_model *model;
    surf_material *material; /* NULL while one that the model does not use is described */
    bool has_roughness;
} mtl_reader;

static bool is_option_value(obj_word word) {
    float number;
    const char *end = word.start + word.size;
    return surf_obj_word_is(word, "on") || surf_obj_word_is(word, "off") ||
           surf_parse_float(word.start, end, &number) == end;
}

/* Reads what follows an option such as -s. Options that have no meaning here are passed over. */
static void read_texture_option(obj_text *text, obj_word option, surf_texture *texture,
                                float scale[2], float offset[2]) {
    if (surf_obj_word_is(option, "-imfchan") || surf_obj_word_is(option, "-type"))
        surf_obj_word(text);
    for (int k = 0;; k++) {
        obj_text ahead = *text;
        obj_word value = surf_obj_word(&ahead);
        if (!is_option_value(value)) return;
        *text = ahead;
        const char *end = value.start + value.size;
        if (k < 2 && surf_obj_word_is(option, "-s")) surf_parse_float(value.start, end, &scale[k]);
        if (k < 2 && surf_obj_word_is(option, "-o")) surf_parse_float(value.start, end, &offset[k]);
        if (surf_obj_word_is(option, "-clamp") && surf_obj_word_is(value, "on"))
            texture->wrap[0] = texture->wrap[1] = SURF_TEXTURE_CLAMP;
    }
}

static surf_status read_texture(mtl_reader *reader, surf_texture_role role, surf_error *err) {
    obj_text *text = &reader->text;
    surf_texture texture = {0};
    float scale[2] = {1, 1}, offset[2] = {0, 0};
    while (surf_obj_more(text) && *text->at == '-')
        read_texture_option(text, surf_obj_word(text), &texture, scale, offset);
    for (int k = 0; k < 2; k++)
        if (!(fabsf(scale[k]) <= SURF_MAX_COORDINATE && fabsf(offset[k]) <= SURF_MAX_COORDINATE))
            return OBJ_FAIL(text, text->line_start, err, SURF_E_FORMAT,
                            "`-s` and `-o` take numbers from -1e9 to 1e9; export the model again");
    obj_word name = surf_obj_rest(text);
    if (!name.size) return SURF_OK;
    texture.name =
        surf_arena_printf(&reader->model->arena, "%.*s%.*s", (int)reader->folder.size,
                          reader->folder.start, (int)SURF_MIN(name.size, 4096), name.start);
    if (!texture.name) return surf_out_of_memory(err);
    texture.transformed = scale[0] != 1 || scale[1] != 1 || offset[0] != 0 || offset[1] != 0;
    float transform[6] = {scale[0], 0, 0, scale[1], offset[0], 1 - scale[1] - offset[1]};
    memcpy(texture.transform, transform, sizeof transform);
    reader->material->textures[role] = texture;
    return SURF_OK;
}

/* One number stands for a grey. Colours given as spectra or as XYZ are passed over. */
static surf_status read_color(obj_text *text, float *r, float *g, float *b, surf_error *err) {
    obj_text ahead = *text;
    obj_word first = surf_obj_word(&ahead);
    if (surf_obj_word_is(first, "spectral") || surf_obj_word_is(first, "xyz")) return SURF_OK;
    float values[3];
    size_t count;
    SURF_TRY(surf_obj_numbers(text, 1, 3, values, &count, err));
    *r = SURF_MAX(values[0], 0);
    *g = count < 3 ? *r : SURF_MAX(values[1], 0);
    *b = count < 3 ? *r : SURF_MAX(values[2], 0);
    return SURF_OK;
}

static surf_status read_scalar(mtl_reader *reader, obj_word key, surf_error *err) {
    surf_material *material = reader->material;
    float value;
    size_t count;
    if (surf_obj_more(&reader->text) && *reader->text.at == '-' && surf_obj_word_is(key, "d"))
        surf_obj_word(&reader->text); /* -halo */
    SURF_TRY(surf_obj_numbers(&reader->text, 1, 1, &value, &count, err));
    if (surf_obj_word_is(key, "d")) {
        material->base_color.a = surf_saturate(value);
        if (value < 1) material->alpha_mode = SURF_ALPHA_BLEND;
    } else if (surf_obj_word_is(key, "pm")) {
        material->metallic = surf_saturate(value);
    } else if (surf_obj_word_is(key, "pr")) {
        material->roughness = surf_saturate(value);
        reader->has_roughness = true;
    } else if (!reader->has_roughness) {
        material->roughness = 1 - sqrtf(surf_saturate(value / 1000));
    }
    return SURF_OK;
}

static surf_status read_property(mtl_reader *reader, obj_word key, surf_error *err) {
    surf_color *base = &reader->material->base_color;
    surf_vec3 *glow = &reader->material->emissive;
    if (surf_obj_word_is(key, "kd"))
        return read_color(&reader->text, &base->r, &base->g, &base->b, err);
    if (surf_obj_word_is(key, "ke"))
        return read_color(&reader->text, &glow->x, &glow->y, &glow->z, err);
    if (surf_obj_word_is(key, "d") || surf_obj_word_is(key, "ns") || surf_obj_word_is(key, "pr") ||
        surf_obj_word_is(key, "pm"))
        return read_scalar(reader, key, err);
    if (surf_obj_word_is(key, "map_kd")) return read_texture(reader, SURF_TEXTURE_BASE_COLOR, err);
    if (surf_obj_word_is(key, "map_ke")) return read_texture(reader, SURF_TEXTURE_EMISSIVE, err);
    if (surf_obj_word_is(key, "norm")) return read_texture(reader, SURF_TEXTURE_NORMAL, err);
    if (surf_obj_word_is(key, "map_d")) reader->material->alpha_mode = SURF_ALPHA_MASK;
    return SURF_OK;
}

/* Exporters write any colour beside a picture, even black, and mean the picture to stand alone. */
static void end_material(mtl_reader *reader) {
    surf_material *material = reader->material;
    if (!material) return;
    if (material->textures[SURF_TEXTURE_BASE_COLOR].name)
        material->base_color = (surf_color){1, 1, 1, material->base_color.a};
    if (material->textures[SURF_TEXTURE_EMISSIVE].name && surf_is_zero(material->emissive))
        material->emissive = (surf_vec3){1, 1, 1};
    reader->has_roughness = false;
}

surf_status surf_mtl_read(surf_bytes file, const char *path, const obj_names *names,
                          surf_model *model, surf_error *err) {
    mtl_reader reader = {.folder = {path, 0}, .model = model};
    for (size_t i = 0; path[i]; i++)
        if (path[i] == '/' || path[i] == '\\') reader.folder.size = i + 1;
    SURF_TRY(surf_obj_text_open(file, &model->arena, &reader.text, err));
    do {
        obj_word key = surf_obj_word(&reader.text);
        if (surf_obj_word_is(key, "newmtl")) {
            end_material(&reader);
            uint32_t number = surf_obj_names_find(names, surf_obj_rest(&reader.text));
            reader.material = number == OBJ_NO_NAME ? NULL : &model->materials[number];
        } else if (reader.material) {
            SURF_TRY(read_property(&reader, key, err));
        }
    } while (surf_obj_next_statement(&reader.text));
    end_material(&reader);
    return SURF_OK;
}
