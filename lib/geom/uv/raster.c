#include "geom/uv/raster.h"

/* Within this many pixels of the origin, an edge's products fit 64 bits exactly. */
#define NEAR_LIMIT 0x1p20
enum { GROUP = 64 };

/* To the nearest whole number, ties to even, for a magnitude below 2^51. */
static double nearest_whole(double x) {
    return (x + 0x1.8p52) - 0x1.8p52;
}

static double snap(double x) {
    return fabs(x) < NEAR_LIMIT ? nearest_whole(x * SURF_SUBPIXELS) / SURF_SUBPIXELS : x;
}

surf_point surf_point_snap(surf_point point) {
    return (surf_point){snap(point.x), snap(point.y)};
}

static bool is_near(surf_point p) {
    return fabs(p.x) < NEAR_LIMIT && fabs(p.y) < NEAR_LIMIT;
}

static surf_edge near_edge(surf_point from, surf_point to) {
    int64_t x = (int64_t)(from.x * SURF_SUBPIXELS), y = (int64_t)(from.y * SURF_SUBPIXELS);
    int64_t a = y - (int64_t)(to.y * SURF_SUBPIXELS), b = (int64_t)(to.x * SURF_SUBPIXELS) - x;
    return (surf_edge){a, b, -a * x - b * y};
}

/* An edge with a far-off end is clipped by keeping only its line, scaled to fit. Swapping the ends
 * negates each term exactly, so neighbours still agree on every sample. */
static surf_edge far_edge(surf_point from, surf_point to) {
    double a = from.y - to.y, b = to.x - from.x;
    double size = SURF_MAX(fabs(a), fabs(b));
    if (size == 0) return (surf_edge){0, 0, 0};
    surf_edge edge = {(int64_t)(a / size * 0x1p30), (int64_t)(b / size * 0x1p30), 0};
    double c = (from.x * to.y - from.y * to.x) / size * (0x1p30 * SURF_SUBPIXELS);
    edge.c = (int64_t)SURF_CLAMP(c, -0x1p60, 0x1p60);
    /* It must still pass exactly through a near end, where other edges meet it. */
    surf_point end = is_near(from) ? from : to;
    if (is_near(end))
        edge.c = -edge.a * (int64_t)(end.x * SURF_SUBPIXELS) -
                 edge.b * (int64_t)(end.y * SURF_SUBPIXELS);
    return edge;
}

/* Twice the signed area, as a sum of cross products, which is exact enough when corners are far
 * apart in magnitude, as differences would not be. */
static double far_area(const surf_point *p, int count) {
    double area = 0;
    for (int i = 0, last = count - 1; i < count; last = i++)
        area += p[last].x * p[i].y - p[last].y * p[i].x;
    return area;
}

bool surf_shape_init(surf_shape *shape, const surf_point *corners, int count, uint32_t width,
                     uint32_t height) {
    surf_point p[4], low, high;
    bool all_near = true;
    for (int i = 0; i < count; i++) {
        p[i] = surf_point_snap(corners[i]);
        all_near &= is_near(p[i]);
    }
    surf_points_bound(corners, count, &low, &high);
    shape->columns = surf_span_over(low.x, high.x, width);
    shape->rows = surf_span_over(low.y, high.y, height);
    if (shape->columns.begin >= shape->columns.end || shape->rows.begin >= shape->rows.end)
        return false;

    int64_t area = 0;
    for (int i = 0, last = count - 1; i < count; last = i++) {
        bool near = all_near || (is_near(p[last]) && is_near(p[i]));
        shape->edges[i] = near ? near_edge(p[last], p[i]) : far_edge(p[last], p[i]);
        area += shape->edges[i].c;
    }
    double turn = all_near ? (double)area : far_area(p, count);
    int64_t sign = turn > 0 ? 1 : -1;
    for (int i = 0; i < count; i++) {
        surf_edge *edge = &shape->edges[i];
        *edge = (surf_edge){edge->a * sign, edge->b * sign, edge->c * sign};
        edge->c -= edge->a < 0 || (edge->a == 0 && edge->b < 0); /* a right or bottom edge */
    }
    shape->edge_count = count;
    return turn != 0;
}

bool surf_triangle_reach(const surf_point corners[3], double top, double bottom, double *left,
                         double *right) {
    *left = INFINITY;
    *right = -INFINITY;
    for (int i = 0, last = 2; i < 3; last = i++) {
        bool falls = corners[last].y < corners[i].y;
        surf_point upper = corners[falls ? last : i], lower = corners[falls ? i : last];
        if (lower.y < top || upper.y > bottom) continue;
        double run = lower.x - upper.x, drop = lower.y - upper.y;
        double from = upper.y < top ? upper.x + run * (top - upper.y) / drop : upper.x;
        double to = lower.y > bottom ? upper.x + run * (bottom - upper.y) / drop : lower.x;
        *left = SURF_MIN(*left, SURF_MIN(from, to));
        *right = SURF_MAX(*right, SURF_MAX(from, to));
    }
    return *left <= *right;
}

/* Well-spread queens, so that level, upright and diagonal edges all get every step of grey. */
const surf_sample *surf_sample_pattern(int count) {
    static const surf_sample eight[] = {{16, 112}, {48, 240},  {80, 144}, {112, 80},
                                        {144, 16}, {176, 208}, {208, 48}, {240, 176}};
    static const surf_sample sixteen[] = {{8, 248},   {24, 200},  {40, 120},  {56, 24},
                                          {72, 72},   {88, 8},    {104, 136}, {120, 184},
                                          {136, 232}, {152, 40},  {168, 152}, {184, 88},
                                          {200, 216}, {216, 168}, {232, 56},  {248, 104}};
    return count == 8 ? eight : sixteen;
}

surf_row_index surf_row_index_make(surf_arena *arena, size_t count) {
    surf_row_index index = {.count = count};
    index.rows = SURF_NEW(arena, surf_span, count);
    index.groups = SURF_NEW(arena, surf_span, surf_ceil_div(count, GROUP));
    return index;
}

void surf_row_index_finish(surf_row_index *index) {
    for (size_t i = 0; i < index->count; i++)
        index->groups[i / GROUP] = surf_span_join(index->groups[i / GROUP], index->rows[i]);
}

static bool touch(surf_span a, surf_span b) {
    surf_span both = surf_span_meet(a, b);
    return both.begin < both.end;
}

size_t surf_row_index_next(const surf_row_index *index, size_t from, surf_span band) {
    while (from < index->count) {
        if (from % GROUP == 0 && !touch(index->groups[from / GROUP], band))
            from += GROUP;
        else if (touch(index->rows[from], band))
            return from;
        else
            from++;
    }
    return index->count;
}
