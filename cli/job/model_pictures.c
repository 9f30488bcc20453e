/* A model's pictures: finding, decoding and encoding them for its asset. */
#include "job/model_file.h"

#include "codec/picture/picture.h"
#include "job/running.h"

/* Exporters often leave a path of the artist's own machine. The picture is then sought beside the
 * model, as it is when a relative path leads nowhere. */
static surf_status find_picture(const model_file *file, const char *path, const job_input **out,
                                surf_error *err) {
    const char *name = path;
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\') name = at + 1;
    *out = NULL;
    if (!*name || !file->input) return SURF_OK;
    if (path[0] != '/' && path[0] != '\\' && !strchr(path, ':'))
        SURF_TRY(job_side_input(file->job, file->input, path, out, err));
    if (*out || name == path) return SURF_OK;
    return job_side_input(file->job, file->input, name, out, err);
}

static void note_loss(model_file *file, const surf_picture *picture) {
    size_t index = (size_t)(picture - file->asset->pictures.items);
    if (index >= file->picture_count || file->lost[index]) return;
    file->lost[index] = true;
    const char *name = picture->name ? picture->name : "one inside the model";
    if (!file->lost_count++) file->first_lost = name;
    if (file->is_whole)
        surf_warn(job_context(file->job),
                  "%s: the picture %s is missing, and is left out; keep it beside the model",
                  job_input_name(file->input), name);
}

/* Painting over a picture that cannot be read would lose it. */
static surf_status refuse_kind(const model_file *file, const surf_picture *picture,
                               surf_error *err) {
    return job_blame(file->input,
                     surf_fail(err, SURF_E_FORMAT,
                               "%.200s is damaged, or of a kind that is not read, such as Basis "
                               "(KTX2) or AVIF; export the model with PNG, JPEG or WebP textures",
                               picture->name ? picture->name : "a picture inside it"),
                     err);
}

static surf_status decode(void *user, const surf_picture *picture, surf_image **out,
                          surf_error *err) {
    model_file *file = user;
    *out = NULL;
    const job_input *side = NULL;
    if (!picture->bytes && picture->name) SURF_TRY(find_picture(file, picture->name, &side, err));
    surf_bytes bytes = side ? job_bytes(side) : (surf_bytes){picture->bytes, picture->size};
    /* A KTX2 in a model is Basis, whose header is all that could be read. */
    if (!picture_texels(bytes) || surf_bytes_begin(bytes, "\xabKTX", 4)) {
        if (file->is_whole && bytes.data) return refuse_kind(file, picture, err);
        if (file->input) note_loss(file, picture);
        return SURF_OK;
    }
    surf_status status = picture_decode(bytes, NULL, out, err);
    spill_page_out(&file->job->spill);
    if (status != SURF_OK && !side) surf_error_prefix(err, "a picture inside it");
    return side || file->input ? job_blame(side ? side : file->input, status, err) : status;
}

static surf_status encode(void *user, surf_picture *picture, surf_error *err) {
    model_file *file = user;
    surf_buffer png = {0};
    surf_status status = picture_encode(job_context(file->job), picture->image,
                                        file->job->batch->settings.compression != 0, &png, err);
    if (status == SURF_OK) {
        picture->bytes = spill_copy(&file->job->spill, surf_buffer_bytes(&png));
        picture->size = png.size;
    }
    surf_buffer_free(&png);
    return status != SURF_OK || picture->bytes ? status : surf_out_of_memory(err);
}

void model_file_serve(model_file *file, surf_asset *asset) {
    surf_asset_use_codec(asset, &(surf_picture_codec){sizeof(surf_picture_codec), .decode = decode,
                                                      .encode = encode, .user = file});
}

model_file *model_file_of(const surf_asset *asset) {
    return asset->codec.decode == decode ? asset->codec.user : NULL;
}

static surf_status read_picture(void *user, const char *name, surf_bytes *out, surf_error *err) {
    model_file *file = user;
    const job_input *side;
    SURF_TRY(find_picture(file, name, &side, err));
    *out = side ? job_bytes(side) : (surf_bytes){0};
    for (size_t i = 0; !side && i < file->picture_count; i++)
        if (file->asset->pictures.items[i].name == name)
            note_loss(file, &file->asset->pictures.items[i]);
    return SURF_OK;
}

surf_side_reader model_file_pictures(model_file *file) {
    return (surf_side_reader){read_picture, file};
}
