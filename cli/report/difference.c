#include "report/difference.h"

#include "base/maths.h"
#include "codec/picture/picture.h"
#include "image/resize.h"

#include <inttypes.h>

/* In texels of a thumbnail. */
#define THUMBNAIL_SIDE 256U
#define OUTLINE ((size_t)1)

size_t difference_describe(surf_buffer *out, const surf_difference *d) {
    surf_put_format(out, "%" PRIu64 " of %" PRIu64 " texels differ%s", d->differing, d->texels,
                    d->differing == 1 ? "s" : "");
    if (d->differing)
        surf_put_format(out, " (%.3g%%)", 100.0 * (double)d->differing / (double)d->texels);
    size_t gist = out->size;
    if (d->differing)
        surf_put_format(out, ", from (%u, %u) to (%u, %u), by %.1f on average", d->left, d->top,
                        d->right, d->bottom, d->mean);
    if (d->largest)
        surf_put_format(out, "; the largest step is %u of %u, at (%u, %u)", d->largest, d->full,
                        d->largest_x, d->largest_y);
    return gist;
}

double difference_severity(const surf_difference *d) {
    return d->differing ? (double)d->differing / (double)d->texels * d->mean / d->full : 0;
}

static surf_status keep_png(surf_context *ctx, shown_picture picture, surf_arena *arena,
                            surf_bytes *out, surf_error *err) {
    if (!picture.image) return SURF_OK;
    *out = picture.file;
    if (picture.file.size && picture_codec_of(picture.file) == picture_default_codec)
        return SURF_OK;
    surf_buffer png = {0};
    surf_status status = picture_encode(ctx, picture.image, false, &png, err);
    if (status == SURF_OK)
        *out = (surf_bytes){surf_arena_copy(arena, png.data, png.size), png.size};
    surf_buffer_free(&png);
    return status == SURF_OK && arena->failed ? surf_out_of_memory(err) : status;
}

/* Shrinking would lose a few changed texels, so each marks the whole cell that it falls in. */
static bool *find_changed_cells(const surf_image *drawn, const surf_image *small,
                                surf_arena *arena) {
    bool *changed = SURF_NEW(arena, bool, surf_image_area(small));
    for (size_t y = 0; changed && y < drawn->height; y++) {
        const uint8_t *row = surf_image_row(drawn, y);
        bool *cells = changed + y * small->height / drawn->height * small->width;
        for (size_t x = 0; x < drawn->width; x++)
            if (surf_drawn_differs(row + 4 * x)) cells[x * small->width / drawn->width] = true;
    }
    return changed;
}

static bool is_near_change(const bool *changed, const surf_image *small, size_t x, size_t y) {
    for (size_t v = y - SURF_MIN(y, OUTLINE); v <= y + OUTLINE && v < small->height; v++)
        for (size_t u = x - SURF_MIN(x, OUTLINE); u <= x + OUTLINE && u < small->width; u++)
            if (changed[v * small->width + u]) return true;
    return false;
}

/* What changed is tinted and outlined, so that it can be both found and seen. */
static void mark_changes(surf_image *small, const bool *changed) {
    static const uint8_t mark[4] = {255, 40, 90, 255};
    for (size_t y = 0; y < small->height; y++) {
        uint8_t *rgba = surf_image_row(small, y);
        for (size_t x = 0; x < small->width; x++, rgba += 4) {
            unsigned thirds = changed[y * small->width + x]          ? 1
                              : is_near_change(changed, small, x, y) ? 3
                                                                     : 0;
            for (int k = 0; k < 4; k++)
                rgba[k] = (uint8_t)((rgba[k] * (3 - thirds) + mark[k] * thirds) / 3);
        }
    }
}

static surf_status shrink(surf_context *ctx, const surf_image *image, surf_image **out,
                          surf_error *err) {
    uint32_t longest = SURF_MAX(image->width, image->height),
             side = SURF_MIN(longest, THUMBNAIL_SIDE);
    surf_image *plain = NULL;
    SURF_TRY(surf_image_create(SURF_MAX(image->width * side / longest, 1U),
                               SURF_MAX(image->height * side / longest, 1U), SURF_RGBA8, out, err));
    if (image->format == SURF_RGBA32F)
        SURF_TRY(surf_image_recode(image, SURF_ROLE_COLOR, SURF_RGBA8, &plain, err));
    surf_status status = surf_image_resize(ctx, plain ? plain : image, false, *out, err);
    surf_image_destroy(plain);
    return status;
}

static surf_status keep_thumbnail(surf_context *ctx, const surf_image *image,
                                  const surf_image *drawn, surf_arena *arena, surf_bytes *out,
                                  surf_error *err) {
    surf_image *small = NULL;
    surf_status status = shrink(ctx, image, &small, err);
    const bool *changed =
        status == SURF_OK && drawn ? find_changed_cells(drawn, small, arena) : NULL;
    if (changed) mark_changes(small, changed);
    if (status == SURF_OK) status = keep_png(ctx, (shown_picture){.image = small}, arena, out, err);
    surf_image_destroy(small);
    return status;
}

surf_status difference_illustrate(surf_context *ctx, shown_picture golden, shown_picture actual,
                                  const surf_image *drawn, bool in_full, surf_arena *arena,
                                  verdict_pictures *out, surf_error *err) {
    const surf_image *latest = actual.image ? actual.image : golden.image;
    *out = (verdict_pictures){0};
    if (latest) SURF_TRY(keep_thumbnail(ctx, latest, drawn, arena, &out->thumbnail, err));
    if (!in_full) return SURF_OK;
    SURF_TRY(keep_png(ctx, golden, arena, &out->golden, err));
    SURF_TRY(keep_png(ctx, actual, arena, &out->actual, err));
    return keep_png(ctx, (shown_picture){.image = drawn}, arena, &out->difference, err);
}
