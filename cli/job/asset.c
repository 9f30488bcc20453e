#include "job/asset.h"

#include "base/text.h"
#include "codec/gltf/write.h"
#include "codec/picture/picture.h"
#include "geom/asset/pictures.h"
#include "job/model_file.h"
#include "job/running.h"

surf_status job_asset(job *job, const job_input *input, surf_asset **out, surf_error *err) {
    *out = NULL;
    if (!input) return SURF_OK;
    model_file *file;
    SURF_TRY(model_file_open(job, input, GLTF_WHOLE, &file, err));
    model_file_warn_of_materials(file);
    if (file->losses.unread_map)
        surf_warn(job_context(job),
                  "%s: left out the `%s` picture of its MTL file; export it as glTF, or with "
                  "`map_Pr` and `map_Pm` for roughness and metal",
                  job_input_name(input), file->losses.unread_map);
    file->is_whole = true;
    *out = file->asset;
    return SURF_OK;
}

/* A PNG is known by its pixels. */
static surf_status emit_beside(const model_file *file, const char *port, const gltf_beside *beside,
                               surf_error *err) {
    const picture_codec *codec = picture_codec_for(beside->ending);
    surf_image *image = NULL;
    surf_status status = SURF_OK;
    if (codec && codec->digests_pixels) status = picture_decode(beside->bytes, NULL, &image, err);
    if (status != SURF_OK) surf_error_prefix(err, "one of its pictures");
    if (file->input) job_blame(file->input, status, err);
    if (status == SURF_OK)
        status = job_emit_beside(file->job, port, beside->ending, beside->bytes, image, err);
    surf_image_destroy(image);
    spill_page_out(&file->job->spill);
    return status;
}

static surf_status emit_files(const model_file *file, const char *port, const gltf_written *written,
                              surf_error *err) {
    surf_bytes bytes = surf_buffer_bytes(&written->file);
    for (size_t i = 0; i < written->beside.count; i++)
        SURF_TRY(emit_beside(file, port, &written->beside.items[i], err));
    return written->holds_pictures ? job_emit_content(file->job, port, bytes, written->content, err)
                                   : job_emit_bytes(file->job, port, SURF_ONLY, bytes, err);
}

static void page_out(void *user) {
    spill_page_out(user);
}

surf_status job_emit_asset(job *job, const char *port, surf_asset *asset, surf_error *err) {
    const job_output *output = job_find_output(job, port);
    if (!output || job_only_lists(job)) return SURF_OK;
    model_file *file = model_file_of(asset);
    if (!file) {
        SURF_TRY(model_file_open(job, NULL, GLTF_WHOLE, &file, err));
        model_file_serve(file, asset);
    }
    gltf_request request = {
        .pictures = model_file_pictures(file), .page_out = page_out, .page_out_user = &job->spill};
    if (surf_ends_with(output->path, ".gltf")) request.stem = job_beside_name(job, port, "");
    gltf_written written;
    surf_status status = gltf_write(job_context(job), asset, &request, &written, err);
    if (file->input) job_blame(file->input, status, err);
    model_file_warn_of_bumps(file);
    if (status == SURF_OK) status = emit_files(file, port, &written, err);
    gltf_written_free(&written);
    return status;
}
