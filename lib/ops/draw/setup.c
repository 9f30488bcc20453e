#include "ops/draw/setup.h"

#include "ops/draw/mesh.h"

static const surf_paint white = {
    .solid = {{SURF_PIXEL_ONE, SURF_PIXEL_ONE, SURF_PIXEL_ONE, SURF_PIXEL_ONE}}};

surf_status surf_sprite_check(const surf_sprite *sprite, const surf_paint *paint, surf_error *err) {
    const float *source = sprite->source;
    if (!surf_all_finite(source, 4) || !surf_all_finite(sprite->transform, 6))
        return surf_fail(err, SURF_E_ARGUMENT, "a sprite's source and transform must be finite");
    if (!surf_color_is_unit(sprite->tint))
        return surf_fail(err, SURF_E_ARGUMENT, "a sprite's tint has a part outside 0..1");
    if (source[2] < 0 || source[3] < 0)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "a sprite's source has a negative size; flip it with its transform");
    if (!paint || paint->kind != SURF_PAINT_KIND_IMAGE) return SURF_OK;
    if (source[0] < 0 || source[1] < 0 || source[0] + source[2] > (float)paint->width ||
        source[1] + source[3] > (float)paint->height)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "a sprite's source reaches outside its %d x %d sheet; it is [x, y, width, "
                         "height] in texels",
                         paint->width, paint->height);
    return SURF_OK;
}

size_t surf_item_shape_count(const surf_draw_item *item) {
    return item->mesh ? item->mesh->triangle_count : item->sprite_count;
}

int surf_item_corners(const surf_draw_item *item, size_t shape, surf_point corners[4]) {
    if (item->mesh) {
        for (size_t k = 0; k < 3; k++) {
            const float *position = item->mesh->positions[item->mesh->indices[3 * shape + k]];
            corners[k] = (surf_point){position[0], position[1]};
        }
        return 3;
    }
    const surf_sprite *sprite = &item->sprites[shape];
    const float *m = sprite->transform;
    for (int k = 0; k < 4; k++) {
        double x = k == 1 || k == 2 ? sprite->source[2] : 0, y = k >= 2 ? sprite->source[3] : 0;
        corners[k] = (surf_point){m[0] * x + m[2] * y + m[4], m[1] * x + m[3] * y + m[5]};
    }
    return 4;
}

/* The plane through three values, given those of the weights of corners 1 and 2. */
static surf_gradient plane_through(const surf_gradient weights[2], double at0, double at1,
                                   double at2) {
    double a = at1 - at0, b = at2 - at0;
    return (surf_gradient){weights[0].dx * a + weights[1].dx * b,
                           weights[0].dy * a + weights[1].dy * b,
                           weights[0].origin * a + weights[1].origin * b + at0};
}

/* The two planes that undo x' = a x + c y + e, y' = b x + d y + f. */
static bool invert(double a, double b, double c, double d, surf_point shift, surf_gradient out[2]) {
    double determinant = a * d - b * c;
    if (determinant == 0) return false;
    double scale = 1 / determinant;
    out[0] = (surf_gradient){d * scale, -c * scale, (c * shift.y - d * shift.x) * scale};
    out[1] = (surf_gradient){-b * scale, a * scale, (b * shift.x - a * shift.y) * scale};
    return true;
}

static void set_flat_tint(surf_fill *fill, surf_color color) {
    surf_color c = surf_premultiplied(color);
    fill->tinting = c.r == 1 && c.g == 1 && c.b == 1 ? SURF_TINT_NONE : SURF_TINT_FLAT;
    const float parts[4] = {c.r, c.g, c.b, c.a};
    for (int i = 0; i < 4; i++) fill->tint[i] = (surf_gradient){0, 0, parts[i]};
}

static void set_blended_tint(surf_fill *fill, const surf_gradient weights[2],
                             const surf_color *colors, const uint32_t index[3]) {
    surf_color a = surf_premultiplied(colors[index[0]]), b = surf_premultiplied(colors[index[1]]);
    surf_color c = surf_premultiplied(colors[index[2]]);
    fill->tinting = SURF_TINT_BLENDED;
    fill->tint[0] = plane_through(weights, a.r, b.r, c.r);
    fill->tint[1] = plane_through(weights, a.g, b.g, c.g);
    fill->tint[2] = plane_through(weights, a.b, b.b, c.b);
    fill->tint[3] = plane_through(weights, a.a, b.a, c.a);
}

static void set_triangle(surf_fill *fill, const surf_mesh *mesh, const uint32_t index[3],
                         const surf_point corners[3]) {
    const surf_paint *paint = fill->paint;
    const int32_t size[2] = {paint->width, paint->height};
    surf_point a = surf_point_snap(corners[0]), b = surf_point_snap(corners[1]);
    surf_point c = surf_point_snap(corners[2]);
    surf_gradient weights[2] = {0};
    invert(b.x - a.x, b.y - a.y, c.x - a.x, c.y - a.y, a, weights);
    for (int axis = 0; axis < 2; axis++) {
        double scale = paint->kind == SURF_PAINT_KIND_IMAGE ? size[axis] : 1;
        fill->place[axis] = (surf_gradient){axis == 0, axis == 1, 0};
        if (mesh->uvs)
            fill->place[axis] =
                plane_through(weights, mesh->uvs[index[0]][axis] * scale,
                              mesh->uvs[index[1]][axis] * scale, mesh->uvs[index[2]][axis] * scale);
        fill->low[axis] = 0;
        fill->high[axis] = (float)(size[axis] - (paint->wrap != SURF_PAINT_REPEAT));
    }
    fill->wrap = paint->wrap;
    fill->tinting = SURF_TINT_NONE;
    if (mesh->colors) set_blended_tint(fill, weights, mesh->colors, index);
}

static bool set_sprite(surf_fill *fill, const surf_sprite *sprite) {
    const float *m = sprite->transform;
    if (!invert(m[0], m[1], m[2], m[3], (surf_point){m[4], m[5]}, fill->place)) return false;
    const int32_t size[2] = {fill->paint->width, fill->paint->height};
    for (int axis = 0; axis < 2; axis++) {
        float from = sprite->source[axis], to = from + sprite->source[axis + 2];
        fill->place[axis].origin += from;
        /* Only texels that the rectangle enters are read. */
        float last = (float)(size[axis] - 1);
        fill->low[axis] = SURF_MIN(floorf(from), last);
        fill->high[axis] = SURF_MAX(ceilf(to) - 1, fill->low[axis]);
    }
    fill->wrap = SURF_PAINT_CLAMP;
    set_flat_tint(fill, sprite->tint);
    return true;
}

static void measure_along_gradient(surf_fill *fill) {
    const surf_paint *paint = fill->paint;
    surf_gradient x = fill->place[0], y = fill->place[1];
    double a = paint->axis[0], b = paint->axis[1];
    x.origin -= paint->origin[0];
    y.origin -= paint->origin[1];
    fill->place[0] =
        (surf_gradient){x.dx * a + y.dx * b, x.dy * a + y.dy * b, x.origin * a + y.origin * b};
    fill->place[1] = (surf_gradient){y.dx * a, y.dy * a, y.origin * a};
}

bool surf_item_fill(const surf_draw_item *item, size_t shape, const surf_image *canvas,
                    surf_fill *out) {
    surf_point corners[4];
    int count = surf_item_corners(item, shape, corners);
    if (!surf_shape_init(&out->shape, corners, count, canvas->width, canvas->height)) return false;
    out->paint = item->paint ? item->paint : &white;
    if (item->mesh)
        set_triangle(out, item->mesh, item->mesh->indices + 3 * shape, corners);
    else if (!set_sprite(out, &item->sprites[shape]))
        return false;
    if (out->paint->stops) measure_along_gradient(out);
    return true;
}
