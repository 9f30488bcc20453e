#include "geom/view/depth.h"

typedef struct depth_triangle {
    uint32_t number;
    surf_hole_test holes;
    surf_seen_triangle seen;
    surf_gradient nearness;
    double least, most; /* a triangle seen edge on would otherwise reach far past its corners */
} depth_triangle;

static void test_span(const surf_depth_buffer *buffer, const depth_triangle *t, size_t row,
                      surf_span span, surf_point origin) {
    float *kept = buffer->nearness + row;
    double start = surf_gradient_at(t->nearness, origin);
    for (int32_t x = span.begin; x < span.end; x++) {
        double exact = start + t->nearness.dx * x;
        float nearness = (float)SURF_CLAMP(exact, t->least, t->most);
        if (!(nearness > kept[x])) continue;
        if (t->holes.is_hole &&
            t->holes.is_hole(t->holes.user, t->number,
                             surf_seen_weights(&t->seen, (surf_point){origin.x + x, origin.y})))
            continue;
        kept[x] = nearness;
        if (buffer->triangles) buffer->triangles[row + (size_t)x] = t->number;
    }
}

static void test_shape(const surf_depth_buffer *buffer, const depth_triangle *t,
                       const surf_shape *shape) {
    size_t width = buffer->lens->width, height = (size_t)(buffer->rows.end - buffer->rows.begin);
    surf_span rows = surf_span_meet(shape->rows, buffer->rows);
    for (size_t s = 0; s < buffer->sample_count; s++) {
        surf_sample sample = buffer->samples[s];
        for (int32_t y = rows.begin; y < rows.end; y++) {
            surf_span span = surf_shape_span(shape, y, sample);
            size_t row = (s * height + (size_t)(y - buffer->rows.begin)) * width;
            if (span.begin < span.end)
                test_span(buffer, t, row, span, surf_sample_at(0, y, sample));
        }
    }
}

/* Most triangles of a dense model fall between the samples of a small shadow map. */
static bool misses_every_center(const surf_lens *lens, const surf_vec3 corners[3]) {
    const double slop = 1.0 / SURF_SUBPIXELS;
    surf_point pixels[3], low, high;
    for (int k = 0; k < 3; k++) {
        surf_dvec3 local = surf_lens_local(lens, corners[k]);
        if (local.z < lens->near) return false;
        pixels[k] = surf_lens_project(lens, local);
    }
    surf_points_bound(pixels, 3, &low, &high);
    return surf_floor_to_int(low.x - 0.5 - slop) == surf_floor_to_int(high.x - 0.5 + slop) ||
           surf_floor_to_int(low.y - 0.5 - slop) == surf_floor_to_int(high.y - 0.5 + slop);
}

void surf_depth_draw(const surf_depth_buffer *buffer, const surf_model *model, uint32_t triangle,
                     surf_hole_test holes) {
    const surf_lens *lens = buffer->lens;
    const surf_vec3 *positions = model->positions + 3 * (size_t)triangle;
    if (buffer->sample_count == 1 && misses_every_center(lens, positions)) return;
    depth_triangle t = {.number = triangle, .holes = holes, .seen = surf_lens_see(lens, positions)};
    surf_point outline[4];
    int count = surf_lens_clip(lens, t.seen.corners, outline);
    if (count == 0 || t.seen.volume == 0) return;

    double nearest = INFINITY, farthest = 0, scale = 1 / t.seen.volume;
    for (int k = 0; k < 3; k++) {
        t.nearness.dx += t.seen.weights[k].dx * scale;
        t.nearness.dy += t.seen.weights[k].dy * scale;
        t.nearness.origin += t.seen.weights[k].origin * scale;
        nearest = SURF_MIN(nearest, t.seen.corners[k].z);
        farthest = SURF_MAX(farthest, t.seen.corners[k].z);
    }
    t.least = 1 / farthest;
    t.most = 1 / SURF_MAX(nearest, lens->near);
    for (int i = 2; i < count; i++) {
        surf_shape shape;
        surf_point corners[3] = {outline[0], outline[i - 1], outline[i]};
        if (surf_shape_init(&shape, corners, 3, lens->width, lens->height))
            test_shape(buffer, &t, &shape);
    }
}
