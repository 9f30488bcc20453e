#include "ops/draw/paint.h"

#include <stdlib.h>
#include <string.h>

bool surf_all_finite(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(numbers[i]) < INFINITY)) return false;
    return true;
}

bool surf_color_is_unit(surf_color c) {
    return c.r >= 0 && c.r <= 1 && c.g >= 0 && c.g <= 1 && c.b >= 0 && c.b <= 1 && c.a >= 0 &&
           c.a <= 1;
}

surf_status surf_check_colors(const surf_color *colors, size_t count, surf_error *err) {
    for (size_t i = 0; i < count; i++)
        if (!surf_color_is_unit(colors[i]))
            return surf_fail(err, SURF_E_ARGUMENT, "colors[%zu] has a part outside 0..1", i);
    return SURF_OK;
}

/* Takes over the paint's arena. */
static surf_status finish(surf_paint *paint, surf_paint **out, surf_error *err) {
    *out = paint->arena.failed ? NULL : malloc(sizeof **out);
    if (!*out) {
        surf_arena_free(&paint->arena);
        return surf_out_of_memory(err);
    }
    **out = *paint;
    return SURF_OK;
}

surf_status surf_paint_create_solid(surf_color color, surf_paint **out, surf_error *err) {
    *out = NULL;
    if (!surf_color_is_unit(color))
        return surf_fail(err, SURF_E_ARGUMENT, "color has a part outside 0..1");
    surf_paint paint = {.kind = SURF_PAINT_KIND_SOLID,
                        .solid = surf_pixel_from(surf_premultiplied(color))};
    return finish(&paint, out, err);
}

static surf_status finish_gradient(surf_paint *paint, const float *stops, const surf_color *colors,
                                   size_t count, surf_paint **out, surf_error *err) {
    if (!colors || count < 2)
        return surf_fail(err, SURF_E_ARGUMENT, "a gradient needs two colors or more");
    SURF_TRY(surf_check_colors(colors, count, err));
    for (size_t i = 0; stops && i < count; i++)
        if (!(stops[i] >= (i > 0 ? stops[i - 1] : 0) && stops[i] <= 1))
            return surf_fail(err, SURF_E_ARGUMENT,
                             "stops[%zu] is out of order; stops lie in 0..1 and never fall", i);
    paint->stops = SURF_NEW(&paint->arena, surf_stop, count);
    paint->stop_count = count;
    for (size_t i = 0; paint->stops && i < count; i++)
        paint->stops[i] = (surf_stop){stops ? stops[i] : (float)i / (float)(count - 1),
                                      surf_premultiplied(colors[i])};
    return finish(paint, out, err);
}

surf_status surf_paint_create_linear(const float start[2], const float end[2], const float *stops,
                                     const surf_color *colors, size_t count, surf_paint **out,
                                     surf_error *err) {
    *out = NULL;
    double dx = (double)end[0] - start[0], dy = (double)end[1] - start[1];
    double squared = dx * dx + dy * dy;
    if (!(squared > 0 && squared < INFINITY))
        return surf_fail(err, SURF_E_ARGUMENT,
                         "a linear gradient's start and end must be finite and apart");
    surf_paint paint = {.kind = SURF_PAINT_KIND_LINEAR,
                        .origin = {start[0], start[1]},
                        .axis = {dx / squared, dy / squared}};
    return finish_gradient(&paint, stops, colors, count, out, err);
}

surf_status surf_paint_create_radial(const float center[2], float radius, const float *stops,
                                     const surf_color *colors, size_t count, surf_paint **out,
                                     surf_error *err) {
    *out = NULL;
    if (!surf_all_finite(center, 2) || !(radius > 0 && radius < INFINITY))
        return surf_fail(err, SURF_E_ARGUMENT,
                         "a radial gradient needs a finite center and a radius above 0");
    surf_paint paint = {
        .kind = SURF_PAINT_KIND_RADIAL, .origin = {center[0], center[1]}, .axis = {1.0 / radius}};
    return finish_gradient(&paint, stops, colors, count, out, err);
}

surf_status surf_paint_create_image(const surf_image *image, surf_paint_filter filter,
                                    surf_paint_wrap wrap, surf_paint **out, surf_error *err) {
    *out = NULL;
    if (!image) return surf_fail(err, SURF_E_ARGUMENT, "an image paint needs a picture");
    if ((unsigned)filter > SURF_PAINT_NEAREST || (unsigned)wrap > SURF_PAINT_MIRROR)
        return surf_fail(err, SURF_E_ARGUMENT, "an image paint's filter or wrap is unknown");
    size_t stride = image->width + 2;
    surf_paint paint = {.kind = SURF_PAINT_KIND_IMAGE,
                        .width = (int32_t)image->width,
                        .height = (int32_t)image->height,
                        .stride = (int32_t)stride,
                        .filter = filter,
                        .wrap = wrap};
    paint.texels = SURF_NEW(&paint.arena, surf_pixel, stride * (image->height + 2));
    for (uint32_t y = 0; paint.texels && y <= image->height; y++) {
        surf_pixel *row = paint.texels + y * stride;
        surf_pixels_load_plain(image, y % image->height, row);
        row[image->width] = row[0];
    }
    return finish(&paint, out, err);
}

surf_status surf_paint_create_function(surf_paint_function *function, void *user, surf_paint **out,
                                       surf_error *err) {
    *out = NULL;
    if (!function) return surf_fail(err, SURF_E_ARGUMENT, "a function paint needs a function");
    surf_paint paint = {.kind = SURF_PAINT_KIND_FUNCTION, .function = function, .user = user};
    return finish(&paint, out, err);
}

void surf_paint_destroy(surf_paint *paint) {
    if (!paint) return;
    surf_arena_free(&paint->arena);
    free(paint);
}

surf_pixel surf_paint_ramp(const surf_paint *paint, float place) {
    const surf_stop *low = paint->stops, *high = low + paint->stop_count - 1;
    if (place >= high->at) return surf_pixel_from(high->color);
    if (!(place >= low->at)) return surf_pixel_from(low->color);
    while (high - low > 1) {
        const surf_stop *middle = low + (high - low) / 2;
        if (place >= middle->at)
            low = middle;
        else
            high = middle;
    }
    float t = (place - low->at) / (high->at - low->at);
    surf_color a = low->color, b = high->color;
    return surf_pixel_from((surf_color){surf_lerp(a.r, b.r, t), surf_lerp(a.g, b.g, t),
                                        surf_lerp(a.b, b.b, t), surf_lerp(a.a, b.a, t)});
}
