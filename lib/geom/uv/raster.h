/* The rasteriser: which samples a triangle or a convex quad covers. Corners snap to 1/256 of a
 * pixel, y runs down, both windings count, and a sample on an edge belongs to the shape whose top
 * or left edge that is. Shapes that share an edge cover each sample along it exactly once. */
#ifndef SURF_GEOM_UV_RASTER_H
#define SURF_GEOM_UV_RASTER_H

#include "base/maths.h"
#include "base/memory.h"

#define SURF_SUBPIXELS 256

/* In pixels; any finite value below 1e100. */
typedef struct surf_point {
    double x, y;
} surf_point;

/* A place within a pixel, in subpixels from its top left corner. */
typedef struct surf_sample {
    int32_t x, y;
} surf_sample;
#define SURF_PIXEL_CENTER ((surf_sample){SURF_SUBPIXELS / 2, SURF_SUBPIXELS / 2})

/* Pixels or rows from `begin` up to `end`; empty unless begin < end. */
typedef struct surf_span {
    int32_t begin, end;
} surf_span;

/* A sample at (x, y) subpixels is inside where a * x + b * y + c >= 0. */
typedef struct surf_edge {
    int64_t a, b, c;
} surf_edge;

typedef struct surf_shape {
    surf_edge edges[4];
    int edge_count;
    surf_span columns, rows; /* the pixels that it may touch, within the canvas */
} surf_shape;

/* A value that is linear across the canvas. */
typedef struct surf_gradient {
    double dx, dy, origin;
} surf_gradient;

static inline double surf_gradient_at(surf_gradient plane, surf_point point) {
    return plane.origin + plane.dy * point.y + plane.dx * point.x;
}

static inline surf_point surf_sample_at(int32_t x, int32_t y, surf_sample sample) {
    return (surf_point){x + (double)sample.x / SURF_SUBPIXELS,
                        y + (double)sample.y / SURF_SUBPIXELS};
}

static inline surf_span surf_span_meet(surf_span a, surf_span b) {
    return (surf_span){SURF_MAX(a.begin, b.begin), SURF_MIN(a.end, b.end)};
}

/* The least span that holds both. */
static inline surf_span surf_span_join(surf_span a, surf_span b) {
    if (a.begin >= a.end) return b;
    if (b.begin >= b.end) return a;
    return (surf_span){SURF_MIN(a.begin, b.begin), SURF_MAX(a.end, b.end)};
}

/* The pixels, out of `size`, that a shape reaching from `low` to `high` may touch. */
static inline surf_span surf_span_over(double low, double high, uint32_t size) {
    double limit = size;
    if (!(high >= 0 && low < limit)) return (surf_span){0, 0};
    return (surf_span){(int32_t)SURF_MAX(low, 0.0), (int32_t)SURF_MIN(high + 1, limit)};
}

/* Twice the signed area; positive when a, b, c run clockwise on a canvas whose y runs down. */
static inline double surf_turn(surf_point a, surf_point b, surf_point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static inline void surf_points_bound(const surf_point *points, int count, surf_point *low,
                                     surf_point *high) {
    *low = *high = points[0];
    for (int i = 1; i < count; i++) {
        *low = (surf_point){SURF_MIN(low->x, points[i].x), SURF_MIN(low->y, points[i].y)};
        *high = (surf_point){SURF_MAX(high->x, points[i].x), SURF_MAX(high->y, points[i].y)};
    }
}

/* The rows of a canvas that a shape with these corners may touch. */
static inline surf_span surf_points_rows(const surf_point *points, int count, uint32_t width,
                                         uint32_t height) {
    surf_point low, high;
    surf_points_bound(points, count, &low, &high);
    return high.x >= 0 && low.x < width ? surf_span_over(low.y, high.y, height) : (surf_span){0, 0};
}

surf_point surf_point_snap(surf_point point);

/* From 3 or 4 corners. False if it has no area or misses the canvas. */
bool surf_shape_init(surf_shape *shape, const surf_point *corners, int count, uint32_t width,
                     uint32_t height);

/* The pixels of row y whose sample the shape covers. */
static inline surf_span surf_shape_span(const surf_shape *shape, int32_t y, surf_sample sample) {
    int64_t begin = shape->columns.begin, end = shape->columns.end;
    int64_t down = (int64_t)y * SURF_SUBPIXELS + sample.y;
    for (int i = 0; i < shape->edge_count; i++) {
        surf_edge edge = shape->edges[i];
        int64_t at_zero = edge.a * sample.x + edge.b * down + edge.c;
        int64_t step = edge.a * SURF_SUBPIXELS;
        if (edge.a > 0) {
            int64_t first = (step - 1 - at_zero) / step;
            begin = SURF_MAX(begin, first);
        } else if (at_zero < 0) {
            return (surf_span){0, 0};
        } else if (edge.a < 0) {
            int64_t past = at_zero / -step + 1;
            end = SURF_MIN(end, past);
        }
    }
    return begin < end ? (surf_span){(int32_t)begin, (int32_t)end} : (surf_span){0, 0};
}

/* For conservative coverage: the least and greatest x of a triangle between two heights. False if
 * no part of it lies there. */
bool surf_triangle_reach(const surf_point corners[3], double top, double bottom, double *left,
                         double *right);

/* `count` samples, 8 or 16, no two of which share a row or a column of the pixel. */
const surf_sample *surf_sample_pattern(int count);

/* Canvases are worked on in bands of rows, a thread to a band. This finds a band's shapes in
 * order, with memory that does not grow with their size. */
typedef struct surf_row_index {
    size_t count;
    surf_span *rows;   /* of each shape; filled by the caller */
    surf_span *groups; /* of each run of shapes */
} surf_row_index;

/* Check arena->failed. */
surf_row_index surf_row_index_make(surf_arena *arena, size_t count);
/* Call it once `rows` is filled. */
void surf_row_index_finish(surf_row_index *index);
/* The first shape from `from` on that touches the band, or `count`. */
size_t surf_row_index_next(const surf_row_index *index, size_t from, surf_span band);

#define SURF_EACH_IN_BAND(i, index, band)                                                          \
    for (size_t i = surf_row_index_next(index, 0, band); (i) < (index)->count;                     \
         (i) = surf_row_index_next(index, (i) + 1, band))

#endif
