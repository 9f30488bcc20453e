/* From a picture to its levels of blocks. */
#include "image/gpu/encode.h"

#include "base/maths.h"
#include "base/parallel.h"
#include "image/gpu/params.h"
#include "image/linear.h"
#include "image/resample.h"

#include <stdlib.h>

uint32_t surf_gpu_full_levels(uint32_t width, uint32_t height) {
    uint32_t count = 0;
    while ((width | height) >> count) count++;
    return count;
}

size_t surf_gpu_plan_levels(surf_gpu_picture *picture, uint32_t width, uint32_t height) {
    size_t total = 0;
    for (uint32_t i = 0; i < picture->level_count; i++) {
        surf_gpu_level *level = &picture->levels[i];
        level->width = SURF_MAX(width >> i, 1U);
        level->height = SURF_MAX(height >> i, 1U);
        level->size = surf_gpu_level_size(picture->format, level->width, level->height);
        total += level->size;
    }
    return total;
}

static surf_gpu_format format_for(const surf_image *image, const surf_encode_params *params) {
    if (params->format != SURF_GPU_AUTO) return params->format;
    if (params->role == SURF_ROLE_NORMAL) return SURF_GPU_BC5;
    if (params->role == SURF_ROLE_LIGHT || image->format == SURF_RGBA32F) return SURF_GPU_BC6H;
    return params->role == SURF_ROLE_DATA && surf_image_is_grey(image) ? SURF_GPU_BC4
                                                                       : SURF_GPU_BC7;
}

typedef struct encoding {
    surf_context *ctx;
    surf_gpu_picture *picture;
    surf_resampling how;
    surf_block_job job; /* but for its picture and its place */
    surf_format level_format;
    bool measures;
} encoding;

static surf_status encode_level(const encoding *e, uint32_t number, const surf_image *image,
                                surf_error *err) {
    surf_block_job job = e->job;
    job.image = image;
    job.out = (uint8_t *)e->picture->levels[number].data;
    if (job.format == SURF_GPU_RGBA8) {
        for (uint32_t y = 0; y < image->height; y++)
            surf_image_read8(image, 0, y, image->width, job.out + 4 * (size_t)y * image->width);
        return SURF_OK;
    }
    SURF_TRY(surf_encode_blocks(e->ctx, &job, err));
    return number == 0 && e->measures ? surf_gpu_measure(e->ctx, e->picture, &job, err) : SURF_OK;
}

/* The largest level is the picture itself, unless it must change its curve or its range. */
static surf_status encode_top(const encoding *e, const surf_image *image, surf_error *err) {
    if ((image->format == SURF_RGBA32F) == (e->level_format == SURF_RGBA32F) &&
        e->how.role == e->how.stored_as)
        return encode_level(e, 0, image, err);
    surf_image *recoded;
    SURF_TRY(surf_image_create(image->width, image->height, e->level_format, &recoded, err));
    surf_resampling how = {e->how.role, e->how.stored_as, .ignores_alpha = true};
    surf_status status = surf_resample(e->ctx, image, &how, recoded, err);
    if (status == SURF_OK) status = encode_level(e, 0, recoded, err);
    surf_image_destroy(recoded);
    return status;
}

static surf_status encode_levels(const encoding *e, const surf_image *image, surf_error *err) {
    surf_status status = encode_top(e, image, err);
    surf_mip_chain chain = {.top = image};
    for (uint32_t i = 1; status == SURF_OK && i < e->picture->level_count; i++) {
        surf_image *level;
        status = surf_mip_next(e->ctx, &chain, &e->how, e->level_format, &level, err);
        if (status == SURF_OK) status = encode_level(e, i, level, err);
        surf_image_destroy(level);
    }
    surf_image_destroy(chain.means);
    return status;
}

static surf_gpu_picture describe(const surf_image *image, const surf_encode_params *params,
                                 bool opaque) {
    surf_gpu_format format = format_for(image, params);
    bool is_color = params->role == SURF_ROLE_COLOR;
    bool is_rgba = format != SURF_GPU_BC4 && format != SURF_GPU_BC5 && format != SURF_GPU_BC6H;
    return (surf_gpu_picture){
        format,
        .srgb = is_rgba && (is_color || params->role == SURF_ROLE_LIGHT),
        .has_holes = format == SURF_GPU_BC1 && !opaque,
        .clipped = format != SURF_GPU_BC6H && surf_image_would_clip(image),
        .loses_alpha = !is_rgba && !opaque && params->role != SURF_ROLE_LIGHT,
        .level_count = params->mips ? surf_gpu_full_levels(image->width, image->height) : 1};
}

surf_status surf_encode(surf_context *ctx, const surf_image *image, const surf_encode_params *given,
                        surf_gpu_picture **out, surf_error *err) {
    *out = NULL;
    surf_encode_params params = {0};
    SURF_TRY(surf_params_adopt(surf_encode_all_options, given, &params, sizeof params, err));
    if (!ctx || !image) return surf_fail(err, SURF_E_ARGUMENT, "give a context and a picture");
    bool opaque = surf_image_is_opaque(image);
    surf_gpu_picture planned = describe(image, &params, opaque);
    surf_gpu_picture *picture =
        malloc(sizeof *picture + surf_gpu_plan_levels(&planned, image->width, image->height));
    if (!picture) return surf_out_of_memory(err);
    *picture = planned;
    for (size_t i = 0, at = 0; i < picture->level_count; at += picture->levels[i++].size)
        picture->levels[i].data = (const uint8_t *)(picture + 1) + at;

    float cutoff = params.alpha_cutoff > 0 ? params.alpha_cutoff : 0.5F;
    encoding e = {ctx,
                  picture,
                  {params.role, params.role, .ignores_alpha = true},
                  {.format = picture->format,
                   .quality = params.quality,
                   .opaque = opaque,
                   .normalizes = params.normalize && params.role == SURF_ROLE_NORMAL &&
                                 picture->format == SURF_GPU_BC5,
                   .threshold = surf_alpha_threshold(cutoff, 255)},
                  picture->format == SURF_GPU_BC6H ? SURF_RGBA32F : SURF_RGBA8,
                  params.measure};
    if (!opaque && params.mips) e.how = surf_resampling_of(image, params.role, params.alpha_cutoff);
    if (picture->srgb) e.how.stored_as = SURF_ROLE_COLOR;
    surf_status status = encode_levels(&e, image, err);
    if (status != SURF_OK) free(picture);
    *out = status == SURF_OK ? picture : NULL;
    return status;
}

void surf_gpu_picture_destroy(surf_gpu_picture *picture) {
    free(picture);
}

surf_gpu_format surf_gpu_picture_format(const surf_gpu_picture *picture) {
    return picture->format;
}

bool surf_gpu_picture_is_srgb(const surf_gpu_picture *picture) {
    return picture->srgb;
}

float surf_gpu_picture_psnr(const surf_gpu_picture *picture) {
    return picture->psnr;
}

const surf_gpu_level *surf_gpu_picture_level(const surf_gpu_picture *picture, uint32_t number) {
    return number < picture->level_count ? &picture->levels[number] : NULL;
}
