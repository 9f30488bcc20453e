/* A mask as a shape: the distance to its outline, which runs where it fades to black. */
#include "image/padding.h"
#include "ops/wetsim/film/splat.h"

#include <stdlib.h>
#include <string.h>

#define BORDER 2   /* black texels around it, so that its outline is closed */
#define FAINTEST 8 /* the outline is at this part of the brightest level */

/* Sets the inset of each texel on one side of the outline, from the nearest on the other. */
static surf_status measure_side(surf_context *ctx, film_stencil *stencil, int level, bool inside,
                                uint8_t *other, surf_error *err) {
    size_t width = stencil->width, area = width * stencil->height;
    for (size_t i = 0; i < area; i++) other[i] = (stencil->levels[i] > level) != inside;
    surf_padding nearest;
    SURF_TRY(surf_padding_plan(ctx, other, stencil->width, stencil->height, SURF_PAD_ALL, &nearest,
                               err));
    for (size_t i = 0; i < area; i++) {
        if (other[i]) continue;
        size_t source = nearest.source[i], row = i / width, source_row = source / width;
        surf_vec3 way = {(float)(source % width) - (float)(i % width),
                         (float)source_row - (float)row, 0};
        stencil->insets[i] = (surf_length(way) - 0.5F) * (inside ? 1.0F : -1.0F);
    }
    surf_padding_free(&nearest);
    return SURF_OK;
}

/* Rounds off the steps between texels, but leaves a lone one its drop. */
static void smooth(film_stencil *stencil, size_t step) {
    float *insets = stencil->insets;
    size_t width = stencil->width, lines = step == 1 ? stencil->height : width;
    size_t length = step == 1 ? width : stencil->height;
    for (size_t line = 0; line < lines; line++) {
        float *at = insets + line * (step == 1 ? width : 1), before = at[0];
        for (size_t i = 1; i + 1 < length; i++) {
            float own = at[i * step];
            at[i * step] = (before + own * 6 + at[(i + 1) * step]) / 8;
            before = own;
        }
    }
}

static surf_status measure(surf_context *ctx, film_stencil *stencil, int level, surf_error *err) {
    uint8_t *other = malloc((size_t)stencil->width * stencil->height);
    if (!other) return surf_out_of_memory(err);
    surf_status status = measure_side(ctx, stencil, level, true, other, err);
    if (status == SURF_OK) status = measure_side(ctx, stencil, level, false, other, err);
    free(other);
    smooth(stencil, 1);
    smooth(stencil, stencil->width);
    return status;
}

surf_status surf_film_shape_mask(film *f, const surf_image *mask, surf_vec3 across, surf_vec3 down,
                                 film_splat *splat, surf_error *err) {
    int brightest = 0;
    for (size_t i = 0; i < surf_image_area(mask); i++)
        brightest = SURF_MAX(brightest, ((const uint8_t *)mask->pixels)[i]);
    if (!brightest) return SURF_OK;
    surf_vec2 a = {surf_dot(across, splat->frame.x), surf_dot(across, splat->frame.y)};
    surf_vec2 b = {surf_dot(down, splat->frame.x), surf_dot(down, splat->frame.y)};
    float area = a.x * b.y - a.y * b.x;
    if (!(fabsf(area) > 1e-12F))
        return surf_fail(err, SURF_E_ARGUMENT,
                         "the mask's middle lies on a triangle that has no area; move the mask");
    film_stencil shape = {mask->width + 2 * BORDER,
                          mask->height + 2 * BORDER,
                          {{b.y / area, -a.y / area}, {-b.x / area, a.x / area}},
                          .texel_size = sqrtf(fabsf(area))};
    shape.insets = surf_film_alloc(&f->grid, (size_t)shape.width * shape.height, sizeof(float));
    shape.levels = surf_film_alloc(&f->grid, shape.width, shape.height);
    film_stencil *stencil = surf_film_alloc(&f->grid, 1, sizeof *stencil);
    if (!stencil) return surf_film_status(f, err);
    *stencil = shape;
    for (size_t y = 0; y < mask->height; y++)
        memcpy(&shape.levels[(y + BORDER) * shape.width + BORDER], surf_image_row(mask, y),
               mask->width);
    SURF_TRY(measure(f->canvas.ctx, stencil, brightest / FAINTEST, err));
    surf_vec3 side = surf_scale(across, (float)shape.width / 2);
    splat->core = SURF_MAX(surf_length(surf_along(side, down, (float)shape.height / 2)),
                           surf_length(surf_along(side, down, -(float)shape.height / 2)));
    film_part part = {{.stencil = stencil, .group = f->clock}, 1};
    return SURF_PUSH(splat->parts, part) ? SURF_OK : surf_out_of_memory(err);
}
