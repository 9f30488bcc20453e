/* MTL files, as far as they map onto glTF's materials. */
#include "format/obj_text.h"

#include "base/text.h"
#include "geom/asset/mix.h"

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

typedef struct texture_options {
    surf_texture texture;
    float scale[2], offset[2], bump_scale;
} texture_options;

/* Reads what follows an option such as -s. Options that have no meaning here are passed over. */
static void read_texture_option(obj_text *text, obj_word option, texture_options *out) {
    bool picks = surf_obj_word_is(option, "-imfchan");
    if (picks || surf_obj_word_is(option, "-type")) {
        static const char *const channels[] = {"r", "g", "b", "m"};
        obj_word value = surf_obj_word(text);
        for (uint32_t c = 0; picks && c < SURF_COUNT(channels); c++)
            if (surf_obj_word_is(value, channels[c])) out->texture.channel = c;
    }
    for (int k = 0;; k++) {
        obj_text ahead = *text;
        obj_word value = surf_obj_word(&ahead);
        if (!is_option_value(value)) return;
        *text = ahead;
        float *number = surf_obj_word_is(option, "-s") && k < 2   ? &out->scale[k]
                        : surf_obj_word_is(option, "-o") && k < 2 ? &out->offset[k]
                        : surf_obj_word_is(option, "-bm")         ? &out->bump_scale
                                                                  : NULL;
        if (number) surf_parse_float(value.start, value.start + value.size, number);
        if (surf_obj_word_is(option, "-clamp") && surf_obj_word_is(value, "on"))
            out->texture.wrap[0] = out->texture.wrap[1] = SURF_TEXTURE_CLAMP;
    }
}

/* A line's last word is a file's name, even if it begins with a dash. */
static bool option_follows(obj_text *text) {
    if (!surf_obj_more(text) || *text->at != '-') return false;
    obj_text ahead = *text;
    surf_obj_word(&ahead);
    return surf_obj_more(&ahead);
}

/* `out` keeps its channel unless an option picks one. `bump_scale` may be NULL. */
static surf_status read_texture(mtl_reader *reader, surf_texture *out, float *bump_scale,
                                surf_error *err) {
    obj_text *text = &reader->text;
    texture_options o = {{.channel = out->channel}, {1, 1}, {0, 0}, 1};
    while (option_follows(text)) read_texture_option(text, surf_obj_word(text), &o);
    for (int k = 0; k < 2; k++)
        if (!(fabsf(o.scale[k]) <= SURF_MAX_COORDINATE &&
              fabsf(o.offset[k]) <= SURF_MAX_COORDINATE))
            return OBJ_FAIL(text, text->line_start, err, SURF_E_FORMAT,
                            "`-s` and `-o` take numbers from -1e9 to 1e9; export the model again");
    obj_word name = surf_obj_unquote(surf_obj_name(text));
    if (reader->folder.size && surf_obj_is_absolute(name)) name = surf_obj_file_name(name);
    if (!name.size) return SURF_OK;
    *out = o.texture;
    out->name = surf_arena_printf(&reader->model->arena, "%.*s%.*s", (int)reader->folder.size,
                                  reader->folder.start, (int)SURF_MIN(name.size, 4096), name.start);
    out->transformed = o.scale[0] != 1 || o.scale[1] != 1 || o.offset[0] != 0 || o.offset[1] != 0;
    float transform[6] = {o.scale[0], 0, 0, o.scale[1], o.offset[0], 1 - o.scale[1] - o.offset[1]};
    memcpy(out->transform, transform, sizeof transform);
    if (bump_scale) *bump_scale = SURF_CLAMP(o.bump_scale, -1e3F, 1e3F);
    return out->name ? SURF_OK : surf_out_of_memory(err);
}

static surf_status read_extra_texture(mtl_reader *reader, int which, surf_error *err) {
    surf_material *material = reader->material;
    if (!material->extra_textures) {
        material->extra_textures = SURF_NEW(&reader->model->arena, surf_extra_texture, MTL_EXTRAS);
        if (!material->extra_textures) return surf_out_of_memory(err);
        material->extra_texture_count = MTL_EXTRAS;
    }
    surf_extra_texture *extra = &material->extra_textures[which];
    if (which == MTL_BUMP) {
        bool counts = !material->textures[SURF_TEXTURE_NORMAL].name;
        return read_texture(reader, &extra->texture, counts ? &material->normal_scale : NULL, err);
    }
    material->alpha_mode = SURF_ALPHA_MASK;
    extra->texture.channel = SURF_OPACITY_CHANNEL;
    return read_texture(reader, &extra->texture, NULL, err);
}

static surf_status read_map(mtl_reader *reader, obj_word key, surf_error *err) {
    static const char *const keys[] = {
        [SURF_TEXTURE_BASE_COLOR] = "map_kd", [SURF_TEXTURE_ROUGHNESS] = "map_pr",
        [SURF_TEXTURE_METALLIC] = "map_pm",   [SURF_TEXTURE_NORMAL] = "norm",
        [SURF_TEXTURE_OCCLUSION] = "map_ao",  [SURF_TEXTURE_EMISSIVE] = "map_ke"};
    surf_material *material = reader->material;
    for (size_t role = 0; role < SURF_COUNT(keys); role++) {
        if (!surf_obj_word_is(key, keys[role])) continue;
        if (role == SURF_TEXTURE_NORMAL) material->normal_scale = 1;
        SURF_TRY(read_texture(reader, &material->textures[role], NULL, err));
        if (role == SURF_TEXTURE_BASE_COLOR || role == SURF_TEXTURE_NORMAL ||
            role == SURF_TEXTURE_EMISSIVE)
            material->textures[role].channel = 0;
    }
    if (surf_obj_word_is(key, "map_d")) return read_extra_texture(reader, MTL_OPACITY, err);
    bool bumps = surf_obj_word_is(key, "map_bump") || surf_obj_word_is(key, "bump");
    return bumps ? read_extra_texture(reader, MTL_BUMP, err) : SURF_OK;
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
    return read_map(reader, key, err);
}

/* Exporters write any colour beside a picture, even black, and mean the picture to stand alone. */
static void end_material(mtl_reader *reader) {
    surf_material *material = reader->material;
    if (!material) return;
    if (material->textures[SURF_TEXTURE_BASE_COLOR].name)
        material->base_color = (surf_color){1, 1, 1, material->base_color.a};
    if (material->textures[SURF_TEXTURE_EMISSIVE].name && surf_is_zero(material->emissive))
        material->emissive = (surf_vec3){1, 1, 1};
    if (material->textures[SURF_TEXTURE_ROUGHNESS].name) material->roughness = 1;
    if (material->textures[SURF_TEXTURE_METALLIC].name) material->metallic = 1;
    reader->has_roughness = false;
}

/* Programs disagree on what these hold: Blender puts roughness in map_Ns, and others gloss. */
static const char *as_unread_map(obj_word key) {
    static const char *const keys[][2] = {{"map_ns", "map_Ns"},     {"map_ks", "map_Ks"},
                                          {"map_refl", "map_refl"}, {"map_ps", "map_Ps"},
                                          {"disp", "disp"},         {"decal", "decal"}};
    for (size_t i = 0; i < SURF_COUNT(keys); i++)
        if (surf_obj_word_is(key, keys[i][0])) return keys[i][1];
    return NULL;
}

surf_status surf_mtl_read(surf_bytes file, const char *path, const obj_names *names,
                          surf_model *model, bool *described, const char **unread_map,
                          surf_error *err) {
    mtl_reader reader = {.folder = {path, 0}, .model = model};
    for (size_t i = 0; path[i]; i++)
        if (path[i] == '/' || path[i] == '\\') reader.folder.size = i + 1;
    SURF_TRY(surf_obj_text_open(file, &model->arena, &reader.text, err));
    do {
        obj_word key = surf_obj_word(&reader.text);
        if (surf_obj_word_is(key, "newmtl")) {
            end_material(&reader);
            uint32_t number = surf_obj_names_find(names, surf_obj_name(&reader.text));
            reader.material = number == OBJ_NO_NAME ? NULL : &model->materials[number];
            if (reader.material) described[number] = true;
        } else if (reader.material) {
            SURF_TRY(read_property(&reader, key, err));
            if (!*unread_map) *unread_map = as_unread_map(key);
        }
    } while (surf_obj_next_statement(&reader.text));
    end_material(&reader);
    return SURF_OK;
}
