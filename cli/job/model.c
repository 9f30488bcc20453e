#include "job/model.h"

#include "base/text.h"
#include "codec/gltf/gltf.h"
#include "codec/picture/picture.h"
#include "format/obj.h"

typedef struct model_reading {
    job *job;
    const job_input *input;
    surf_model *model;
    gltf_notes notes;
    const char *missing_library;
    const char *first_unusable; /* the name of a picture */
    size_t unusable;
} model_reading;

static surf_status refuse_other_formats(surf_bytes file, const char *name, surf_error *err) {
    static const struct {
        const char *title, *ending, *magic;
    } formats[] = {{"FBX", ".fbx", "Kaydara FBX"},
                   {"FBX", ".fbx", "; FBX"},
                   {"Blender", ".blend", "BLENDER"},
                   {"Draco", ".drc", "DRACO"},
                   {"PLY", ".ply", "ply\n"},
                   {"STL", ".stl", "solid "},
                   {"USD", ".usdc", "PXR-USDC"},
                   {"USD", ".usda", "#usda"},
                   {"USD", ".usd", NULL},
                   {"USD", ".usdz", NULL},
                   {"COLLADA", ".dae", NULL},
                   {"3DS", ".3ds", NULL},
                   {"3ds Max", ".max", NULL},
                   {"Alembic", ".abc", "Ogawa"},
                   {"Maya", ".ma", "//Maya"},
                   {"Maya", ".mb", NULL}};
    if (surf_bytes_begin(file, "version https://git-lfs", 23))
        return surf_fail(err, SURF_E_FORMAT, "this is a Git LFS pointer; run `git lfs pull`");
    for (size_t i = 0; i < SURF_COUNT(formats); i++) {
        const char *magic = formats[i].magic;
        if (surf_ends_with(name, formats[i].ending) ||
            (magic && surf_bytes_begin(file, magic, strlen(magic))))
            return surf_fail(err, SURF_E_FORMAT,
                             "%s files are not read as models; export it as glTF, GLB or OBJ",
                             formats[i].title);
    }
    const picture_codec *picture = picture_codec_of(file);
    if (picture || (picture = picture_codec_for(name)))
        return surf_fail(err, SURF_E_FORMAT,
                         "%s files are not read as models; export it as glTF, GLB or OBJ",
                         picture->title);
    if (surf_ends_with(name, ".glb"))
        return surf_fail(err, SURF_E_FORMAT,
                         "it does not begin as a GLB file does; copy or export it again");
    return SURF_OK;
}

static bool is_gltf(surf_bytes file) {
    size_t at = 0;
    while (at < file.size && (file.data[at] <= ' ' || file.data[at] >= 0x80)) at++;
    return surf_bytes_begin(file, "glTF", 4) || (at < file.size && file.data[at] == '{');
}

static surf_status decode(model_reading *reading, bool pictures, surf_error *err) {
    surf_bytes file = job_bytes(reading->input);
    surf_side_reader side = job_side_reader(reading->input);
    const char *name = job_input_name(reading->input);
    if (!is_gltf(file)) SURF_TRY(refuse_other_formats(file, name, err));
    if (is_gltf(file) || surf_ends_with(name, ".gltf"))
        return gltf_read(file, side, pictures, &reading->model, &reading->notes, err);
    return surf_obj_read(file, side, &reading->model, &reading->missing_library, err);
}

/* Exporters often leave a path of the artist's own machine. The picture is then sought beside the
 * model, as it is when a relative path leads nowhere. */
static surf_status find_picture(model_reading *reading, const char *path, const job_input **out,
                                surf_error *err) {
    const char *name = path;
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\') name = at + 1;
    *out = NULL;
    if (!*name) return SURF_OK;
    if (path[0] != '/' && path[0] != '\\' && !strchr(path, ':'))
        SURF_TRY(job_side_input(reading->job, reading->input, path, out, err));
    if (*out || name == path) return SURF_OK;
    return job_side_input(reading->job, reading->input, name, out, err);
}

static surf_status decode_embedded(model_reading *reading, surf_texture *texture, surf_error *err) {
    surf_picture *picture = surf_asset_picture(reading->model->owned_asset, texture->picture - 1);
    surf_bytes file = {picture->bytes, picture->size};
    surf_status status = SURF_OK;
    if (!picture->image && picture_texels(file))
        status = picture_decode(file, NULL, &picture->image, err);
    if (status != SURF_OK) surf_error_prefix(err, "a picture inside it");
    texture->image = picture->image;
    return job_blame(reading->input, status, err);
}

static surf_status load_texture(model_reading *reading, surf_texture *texture, surf_error *err) {
    if (texture->name) {
        const job_input *file;
        SURF_TRY(find_picture(reading, texture->name, &file, err));
        if (file && picture_texels(job_bytes(file)))
            SURF_TRY(job_image(reading->job, file, &texture->image, err));
    } else if (texture->picture) {
        SURF_TRY(decode_embedded(reading, texture, err));
    } else {
        return SURF_OK;
    }
    /* Roughness and metallic are one texture to the user. */
    if (!texture->image && texture->channel != 2 && !reading->unusable++)
        reading->first_unusable = texture->name ? texture->name : "one inside the model";
    return SURF_OK;
}

static surf_status load_textures(model_reading *reading, unsigned textures, surf_error *err) {
    for (size_t i = 0; i < reading->model->material_count; i++) {
        surf_material *material = &reading->model->materials[i];
        unsigned roles = textures;
        if (textures & JOB_CUTOUT_TEXTURES && material->alpha_mode != SURF_ALPHA_OPAQUE)
            roles |= 1U << SURF_TEXTURE_BASE_COLOR;
        for (size_t role = 0; role < SURF_TEXTURE_ROLES; role++)
            if (roles >> role & 1) SURF_TRY(load_texture(reading, &material->textures[role], err));
    }
    surf_context *ctx = job_context(reading->job);
    const char *name = job_input_name(reading->input);
    if (reading->missing_library && textures & JOB_ALL_TEXTURES)
        surf_warn(ctx, "%s: %s is missing, so its materials are plain; keep it beside the model",
                  name, reading->missing_library);
    if (reading->unusable)
        surf_warn(ctx,
                  "%s: left out %zu texture%s missing or not PNG (%s%s); keep textures beside the "
                  "model, as PNGs",
                  name, reading->unusable, reading->unusable == 1 ? " that is" : "s that are",
                  reading->first_unusable, reading->unusable == 1 ? "" : ", ...");
    return SURF_OK;
}

static void destroy_model(void *model) {
    surf_model_destroy(model);
}

surf_status job_model(job *job, const job_input *input, unsigned textures, const surf_model **out,
                      surf_error *err) {
    *out = NULL;
    if (!input) return SURF_OK;
    model_reading reading = {.job = job, .input = input};
    SURF_TRY(job_blame(input, decode(&reading, textures != JOB_NO_TEXTURES, err), err));
    SURF_TRY(job_defer(job, destroy_model, reading.model, err));
    SURF_TRY(load_textures(&reading, textures, err));
    if (reading.notes.skinned) job_fact_text(job, "skin", "ignored; the bind pose is used");
    if (reading.notes.other_primitives)
        job_fact_int(job, "skipped_primitives", (int64_t)reading.notes.other_primitives);
    *out = reading.model;
    return SURF_OK;
}
