/* Picture outputs: each is encoded as its path's ending, its role and the job's `encode` say. */
#include "job/running.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "image/linear.h"

/* Below this many texels, waking a second thread costs more than the digest takes. */
#define TEXELS_WORTH_A_THREAD 65536

bool job_holds_light(const job *job, const char *port) {
    const job_output *output = job_find_output(job, port);
    const picture_codec *codec = output ? picture_codec_for(output->name) : NULL;
    return codec && codec->holds_light;
}

surf_encode_params *job_encoding(job *job, const char *port) {
    job_output *output = job_find_output(job, port);
    return output ? &output->encoding : NULL;
}

surf_status job_check_encoding(const job *job, surf_error *err) {
    if (job->recipe_path || !doc_get(job->task->keys, "encode")) return SURF_OK;
    for (size_t i = 0; i < job->output_count; i++) {
        const picture_codec *codec = picture_codec_for(job->outputs[i].name);
        if (codec && codec->is_for_gpu) return SURF_OK;
    }
    return surf_fail(err, SURF_E_ARGUMENT,
                     "--encode is for outputs that end in .dds or .ktx2; name one, as in -o "
                     "wall.dds, or leave it out");
}

typedef struct picture_work {
    job *job;
    const picture_codec *codec;
    const surf_image *image;
    picture_encoding encoding;
    job_result result;
    surf_buffer file;
} picture_work;

/* FNV cannot be split, but it can run beside the encoder. */
static surf_status encode_or_digest(void *user, surf_chunk chunk, surf_error *err) {
    picture_work *work = user;
    job *job = work->job;
    if (chunk.begin == 0 && (!job->batch->request.sink || job->is_read))
        SURF_TRY(work->codec->encode(&job->ctx, work->image, &work->encoding, &work->file, err));
    if (chunk.end < 2) return SURF_OK;
    work->result.digest = surf_image_digest(work->image);
    work->result.indexed = work->image->format == SURF_INDEXED8;
    if (work->result.indexed) work->result.index_digest = surf_image_index_digest(work->image);
    return SURF_OK;
}

/* The digest is that of the pixels which the file will hold, so floats become integers first. */
static surf_status encode_with_pixel_digest(picture_work *work, surf_image **made,
                                            surf_error *err) {
    if (work->image->format == SURF_RGBA32F) {
        surf_role role = work->encoding.params.role;
        if (surf_image_would_clip(work->image)) work->encoding.remarks |= PICTURE_CLIPPED;
        SURF_TRY(surf_image_recode(work->image, role,
                                   role == SURF_ROLE_COLOR ? SURF_RGBA8 : SURF_RGBA16, made, err));
        work->image = *made;
    }
    size_t grain = surf_image_area(work->image) < TEXELS_WORTH_A_THREAD ? 2 : 1;
    return surf_parallel_try(&work->job->ctx, NULL, 2, grain, encode_or_digest, work, err);
}

static surf_status encode_with_byte_digest(picture_work *work, surf_error *err) {
    SURF_TRY(work->codec->encode(&work->job->ctx, work->image, &work->encoding, &work->file, err));
    work->result.digest = surf_fnv(SURF_FNV_START, work->file.data, work->file.size);
    work->result.psnr = work->encoding.psnr;
    work->image = NULL;
    return SURF_OK;
}

static void resolve_grey(surf_encode_params *params) {
    if (params->role != PICTURE_GREY) return;
    params->role = SURF_ROLE_DATA;
    if (params->format == SURF_GPU_AUTO) params->format = SURF_GPU_BC4;
}

surf_status job_emit_image(job *job, const char *port, surf_place place, const surf_image *image,
                           surf_error *err) {
    job_output *output = job_find_output(job, port);
    if (!output || job->only_lists) return SURF_OK;
    const batch_settings *settings = &job->batch->settings;
    picture_work work = {job, picture_codec_for(output->name), image, .result.place = place,
                         .encoding = {output->encoding, .small = settings->compression != 0}};
    work.encoding.params.measure = settings->json || job->uses_cache;
    resolve_grey(&work.encoding.params);
    surf_image *made = NULL;
    surf_status status = work.codec->digests_pixels ? encode_with_pixel_digest(&work, &made, err)
                                                    : encode_with_byte_digest(&work, err);
    work.result.file = surf_buffer_bytes(&work.file);
    if (status == SURF_OK) status = job_store(job, output, work.result, work.image, err);
    surf_mutex_lock(&job->lock);
    output->remarks |= work.encoding.remarks;
    surf_mutex_unlock(&job->lock);
    surf_image_destroy(made);
    surf_buffer_free(&work.file);
    return status;
}

void job_warn_of_encodings(job *job) {
    for (const job_port *port = job->task->mode->outputs; port->name; port++) {
        const job_output *output = job_find_output(job, port->name);
        unsigned remarks = output ? output->remarks : 0;
        if (remarks & PICTURE_CLIPPED)
            surf_warn(&job->ctx,
                      "the output `%s` has values outside 0 to 1, which are clipped; write it as "
                      ".exr, .hdr or BC6H to keep its range",
                      port->name);
        if (remarks & PICTURE_ALPHA_LOST)
            surf_warn(&job->ctx,
                      "the output `%s` has alpha, which its format cannot hold; write it as .png, "
                      ".exr or BC7 to keep it",
                      port->name);
        if (remarks & PICTURE_PART_BLOCKS)
            surf_warn(&job->ctx,
                      "the output `%s` has a side that does not divide by 4, and some engines "
                      "refuse such blocks; resize it, or set `encode: {format: rgba8}`",
                      port->name);
    }
}
