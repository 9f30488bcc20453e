/* The frames of an animation, side by side in one picture. */
#include "base/maths.h"
#include "image/image.h"

surf_status surf_flipbook_put(surf_image **sheet, const surf_image *picture, uint32_t frame,
                              uint32_t frames, uint32_t columns, surf_error *err) {
    if (frame >= frames)
        return surf_fail(err, SURF_E_ARGUMENT, "there is no frame %u among %u", frame, frames);
    if (picture->format == SURF_INDEXED8)
        return surf_fail(err, SURF_E_ARGUMENT, "a flipbook cannot be indexed; recode its frames");
    if (!columns)
        while ((uint64_t)columns * columns < frames) columns++;
    uint64_t width = (uint64_t)picture->width * columns;
    uint64_t height = (uint64_t)picture->height * ((frames - 1) / columns + 1);
    if (SURF_MAX(width, height) > SURF_MAX_SIDE)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "the flipbook would be %llu x %llu, and the limit is %d a side; use fewer "
                         "frames, a smaller `size` or other `columns`",
                         (unsigned long long)width, (unsigned long long)height, SURF_MAX_SIDE);
    if (!*sheet)
        SURF_TRY(surf_image_create((uint32_t)width, (uint32_t)height, picture->format, sheet, err));
    if ((*sheet)->width != width || (*sheet)->height != height ||
        (*sheet)->format != picture->format)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "frame %u does not fit its flipbook; give all one size and format", frame);
    surf_image_paste(*sheet, frame % columns * picture->width, frame / columns * picture->height,
                     picture);
    return SURF_OK;
}
