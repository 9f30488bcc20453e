#include "geom/uv/unwrap/outline.h"

#include "geom/uv/unwrap/order.h"

#include <stdlib.h>

/* Of the chart's size. The outline is drawn in by this much, so that the two sides of a closed
 * slit, or corners that only touch, do not count as crossing. */
#define INSET 1e-6
/* Edges are swept along a direction that no modeller lines things up with. */
#define SWEEP ((surf_point){0.8191520442889918, 0.5735764363510461})
enum { MAX_BOX_TRIALS = 128 };

static surf_point inset_corner(surf_point before, surf_point at, surf_point after, double inset) {
    surf_point in = surf_sub2(at, before), out = surf_sub2(after, at);
    double shorter = sqrt(SURF_MIN(surf_dot2(in, in), surf_dot2(out, out)));
    in = surf_unit2(in);
    out = surf_unit2(out);
    surf_point inward = {-in.y - out.y, in.x + out.x};
    /* Where the outline turns right round, it is the tip of a slit: no triangle is that thin. */
    if (surf_dot2(inward, inward) < 1e-10) inward = in;
    return surf_add2(at, surf_scale2(surf_unit2(inward), SURF_MIN(inset, shorter / 8)));
}

static bool edges_meet(surf_point a, surf_point b, surf_point c, surf_point d) {
    if (SURF_MAX(a.y, b.y) < SURF_MIN(c.y, d.y) || SURF_MAX(c.y, d.y) < SURF_MIN(a.y, b.y))
        return false;
    if (SURF_MAX(a.x, b.x) < SURF_MIN(c.x, d.x)) return false;
    return surf_turn(a, b, c) * surf_turn(a, b, d) <= 0 &&
           surf_turn(c, d, a) * surf_turn(c, d, b) <= 0;
}

/* A second loop that runs counter-clockwise is the rim of a sheet that lies on another. */
static bool has_one_rim(const surf_point *points, const uint32_t *next, size_t count,
                        uint8_t *seen) {
    int rims = 0;
    for (uint32_t first = 0; first < count; first++) {
        double area = 0;
        for (uint32_t i = first; !seen[i]; i = next[i]) {
            seen[i] = 1;
            area += surf_turn(points[first], points[i], points[next[i]]);
        }
        rims += area > 0;
    }
    return rims == 1;
}

bool surf_outline_is_simple(surf_arena *arena, const surf_point *points, const uint32_t *next,
                            size_t count) {
    surf_point *p = SURF_NEW(arena, surf_point, count), low, high;
    float *starts = SURF_NEW(arena, float, count);
    uint8_t *seen = SURF_NEW(arena, uint8_t, count);
    if (arena->failed || count < 3) return false;
    surf_points_bound(points, (int)count, &low, &high);
    double size = surf_length2(surf_sub2(high, low));
    for (size_t i = 0; i < count; i++) {
        surf_point at =
            inset_corner(points[i], points[next[i]], points[next[next[i]]], INSET * size);
        p[next[i]] = surf_rotate2(surf_scale2(surf_sub2(at, low), 1 / size), SWEEP);
    }
    if (!has_one_rim(p, next, count, seen)) return false;
    for (size_t i = 0; i < count; i++) starts[i] = (float)(2 + SURF_MIN(p[i].x, p[next[i]].x));
    const uint32_t *order = surf_order_by(arena, starts, count);
    if (!order) return false;
    for (size_t n = 0; n < count; n++) {
        uint32_t i = order[n];
        float end = (float)(2 + SURF_MAX(p[i].x, p[next[i]].x));
        for (size_t m = n + 1; m < count && starts[order[m]] <= end; m++) {
            uint32_t j = order[m];
            if (next[i] != j && next[j] != i && edges_meet(p[i], p[next[i]], p[j], p[next[j]]))
                return false;
        }
    }
    return true;
}

static int by_x_then_y(const void *left, const void *right) {
    const surf_point *a = left, *b = right;
    if (a->x != b->x) return a->x < b->x ? -1 : 1;
    return (a->y > b->y) - (a->y < b->y);
}

/* Andrew's monotone chain (1979). */
surf_hull surf_hull_of(surf_arena *arena, surf_point *points, size_t count) {
    surf_hull hull = {SURF_NEW(arena, surf_point, 2 * count), 0, 0};
    surf_point *h = hull.points;
    if (!h) return hull;
    qsort(points, count, sizeof *points, by_x_then_y);
    size_t n = 0;
    for (size_t i = 0, least = 2; i < 2 * count - 1; i++) {
        if (i == count) least = n + 1;
        surf_point p = points[i < count ? i : 2 * count - 2 - i];
        while (n >= least && surf_turn(h[n - 2], h[n - 1], p) <= 0) n--;
        h[n++] = p;
    }
    hull.count = SURF_MAX(n - 1, (size_t)1);
    for (size_t i = 2; i < hull.count; i++) hull.area += surf_turn(h[0], h[i - 1], h[i]) / 2;
    return hull;
}

static surf_least_box box_along(const surf_hull *hull, surf_point axis) {
    surf_point low = surf_unrotate2(hull->points[0], axis), high = low;
    for (size_t i = 1; i < hull->count; i++) {
        surf_point p = surf_unrotate2(hull->points[i], axis);
        low = (surf_point){SURF_MIN(low.x, p.x), SURF_MIN(low.y, p.y)};
        high = (surf_point){SURF_MAX(high.x, p.x), SURF_MAX(high.y, p.y)};
    }
    return (surf_least_box){axis, low, surf_sub2(high, low)};
}

/* The least box lies along an edge of the hull (Freeman and Shapira 1975). Of a hull with very
 * many, the longest of each few is tried. A little weight on the sides settles a right triangle,
 * whose two boxes have one area, on its legs. */
surf_least_box surf_least_box_of(const surf_hull *hull) {
    surf_least_box best = {{1, 0}, {0, 0}, {0, 0}};
    double least = INFINITY;
    size_t step = surf_ceil_div(hull->count, MAX_BOX_TRIALS);
    for (size_t first = 0; first < hull->count; first += step) {
        surf_point along = {0, 0};
        for (size_t i = first; i < SURF_MIN(first + step, hull->count); i++) {
            surf_point edge = surf_sub2(hull->points[(i + 1) % hull->count], hull->points[i]);
            if (surf_dot2(edge, edge) > surf_dot2(along, along)) along = edge;
        }
        surf_least_box box = box_along(hull, surf_unit2(along));
        double cost = box.size.x * box.size.y + 1e-3 * surf_dot2(box.size, box.size);
        if (cost >= least) continue;
        least = cost;
        best = box;
    }
    return best.size.x >= best.size.y ? best
                                      : box_along(hull, (surf_point){-best.axis.y, best.axis.x});
}
