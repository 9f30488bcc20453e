/* One picture: resized, then flipped or snapped. */
#include "ops/convert/convert.h"

#include "base/maths.h"
#include "image/normal_map.h"
#include "image/resample.h"
#include "image/snap.h"

surf_picture_use surf_convert_use(const surf_convert_params *params, surf_role role,
                                  const surf_image *image) {
    bool is_normal = role == SURF_ROLE_NORMAL;
    return (surf_picture_use){role,
                              {params->wrap, params->wrap},
                              .flips = is_normal && params->to_green != SURF_GREEN_AUTO &&
                                       params->to_green !=
                                           surf_normal_green(params->green, image, NULL)};
}

static surf_format unindexed(const surf_image *image, surf_role role) {
    bool needs_rgba =
        image->format == SURF_INDEXED8 || (role == SURF_ROLE_NORMAL && surf_image_is_grey(image));
    return !needs_rgba ? image->format : surf_image_is_deep(image) ? SURF_RGBA16 : SURF_RGBA8;
}

static bool is_cut_out(const surf_image *image) {
    for (uint32_t y = 0; y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++) {
            uint8_t rgba[4];
            surf_image_read8(image, x, y, 1, rgba);
            if (rgba[3] && rgba[3] < 255) return false;
        }
    }
    return true;
}

static void cut_alpha(surf_image *image, float cutoff) {
    uint8_t(*rgba)[4] = image->pixels;
    uint32_t threshold = surf_alpha_threshold(cutoff, 255);
    for (size_t i = 0; i < surf_image_area(image); i++)
        rgba[i][3] = rgba[i][3] >= threshold ? 255 : 0;
}

/* A palette has no soft edges, so a cut-out that is to be snapped stays one. */
static surf_status resize(surf_context *ctx, const surf_image *image, surf_extent size,
                          surf_picture_use use, surf_image **out, surf_error *err) {
    bool cuts = use.snaps && is_cut_out(image);
    if (cuts && use.alpha_cutoff <= 0) use.alpha_cutoff = 0.5F;
    surf_resampling how = surf_resampling_of(image, use.role, use.alpha_cutoff);
    how.wrap[0] = use.wrap[0];
    how.wrap[1] = use.wrap[1];
    how.ignores_alpha |= use.ignores_alpha;
    SURF_TRY(surf_image_create(size.width, size.height,
                               use.snaps ? SURF_RGBA8 : unindexed(image, use.role), out, err));
    SURF_TRY(surf_resample(ctx, image, &how, *out, err));
    if (cuts) cut_alpha(*out, use.alpha_cutoff);
    (*out)->has_grab = image->has_grab;
    (*out)->grab[0] = surf_floor_to_int((double)image->grab[0] * size.width / image->width + 0.5);
    (*out)->grab[1] = surf_floor_to_int((double)image->grab[1] * size.height / image->height + 0.5);
    return SURF_OK;
}

/* `*made` is the picture so far, or NULL while that is still the input. */
static surf_status convert(surf_context *ctx, const surf_image *image,
                           const surf_convert_params *params, surf_picture_use use,
                           surf_image **made, surf_error *err) {
    surf_extent size = surf_convert_extent(params, image->width, image->height);
    if (size.width != image->width || size.height != image->height)
        SURF_TRY(resize(ctx, image, size, use, made, err));
    if (!*made && use.snaps && image->format == SURF_RGBA32F)
        SURF_TRY(surf_image_recode(image, use.role, SURF_RGBA8, made, err));
    if (!*made && use.flips)
        SURF_TRY(surf_image_convert(image, unindexed(image, use.role), made, err));
    if (use.flips) surf_normal_flip_green(*made);
    if (!use.snaps) return SURF_OK;
    bool barred[256];
    surf_snap_bar(params->reserved, params->reserved_count, barred);
    surf_image *unsnapped = *made;
    surf_status status =
        surf_image_snap(unsnapped ? unsnapped : image, params->palette, barred, made, err);
    surf_image_destroy(unsnapped);
    return status;
}

surf_status surf_convert_picture(surf_context *ctx, const surf_image *image,
                                 const surf_convert_params *params, surf_picture_use use,
                                 surf_image **out, surf_error *err) {
    surf_image *made = NULL;
    surf_status status = convert(ctx, image, params, use, &made, err);
    if (status != SURF_OK) surf_image_destroy(made);
    *out = status == SURF_OK ? made : NULL;
    return status;
}

surf_status surf_convert_image(surf_context *ctx, const surf_image *image,
                               const surf_convert_params *given, surf_image **out,
                               surf_error *err) {
    *out = NULL;
    surf_convert_params params;
    SURF_TRY(surf_convert_adopt(given, &params, err));
    if (!ctx || !image) return surf_fail(err, SURF_E_ARGUMENT, "give a context and a picture");
    surf_picture_use use = surf_convert_use(&params, params.role, image);
    use.snaps = params.palette;
    use.alpha_cutoff = params.alpha_cutoff;
    SURF_TRY(surf_convert_picture(ctx, image, &params, use, out, err));
    return *out ? SURF_OK : surf_image_convert(image, image->format, out, err);
}
