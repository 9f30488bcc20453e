/* Ear clipping, in the view along the polygon's Newell normal. */
#include "geom/asset/polygon.h"

/* Leaves the outline counter-clockwise. */
static void flatten(surf_polygon *polygon, uint32_t count) {
    const surf_vec3 *at = polygon->corners;
    double normal[3] = {0, 0, 0};
    for (uint32_t i = 1; i + 1 < count; i++) {
        surf_vec3 a = surf_sub(at[i], at[0]), b = surf_sub(at[i + 1], at[0]);
        normal[0] += (double)a.y * b.z - (double)a.z * b.y;
        normal[1] += (double)a.z * b.x - (double)a.x * b.z;
        normal[2] += (double)a.x * b.y - (double)a.y * b.x;
    }
    int axis = fabs(normal[1]) > fabs(normal[0]);
    if (fabs(normal[2]) > fabs(normal[axis])) axis = 2;
    int across = (axis + 1) % 3, up = (axis + 2) % 3;
    for (uint32_t i = 0; i < count; i++) {
        polygon->flat[i][0] = surf_axis(at[i], normal[axis] < 0 ? up : across);
        polygon->flat[i][1] = surf_axis(at[i], normal[axis] < 0 ? across : up);
        polygon->next[i] = i + 1 < count ? i + 1 : 0;
        polygon->previous[i] = i ? i - 1 : count - 1;
    }
}

static double turn(const double a[2], const double b[2], const double c[2]) {
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static double turn_at(const surf_polygon *polygon, uint32_t i) {
    return turn(polygon->flat[polygon->previous[i]], polygon->flat[i],
                polygon->flat[polygon->next[i]]);
}

static bool same_place(const double a[2], const double b[2]) {
    return a[0] == b[0] && a[1] == b[1];
}

/* Only a dent, a corner that was not convex at the start, can be the first to lie in an ear. */
static bool is_ear(surf_polygon *polygon, uint32_t i, uint32_t dent_count) {
    const double *a = polygon->flat[polygon->previous[i]], *b = polygon->flat[i];
    const double *c = polygon->flat[polygon->next[i]];
    polygon->steps_left--;
    if (same_place(a, b) || same_place(b, c) || same_place(c, a)) return true;
    if (turn(a, b, c) <= 0) return false;
    for (uint32_t k = 0; k < dent_count; k++) {
        uint32_t dent = polygon->dents[k];
        const double *p = polygon->flat[dent];
        polygon->steps_left--;
        if (polygon->next[dent] == dent || turn(a, b, p) < 0 || turn(b, c, p) < 0 ||
            turn(c, a, p) < 0)
            continue;
        if (!same_place(p, a) && !same_place(p, b) && !same_place(p, c)) return false;
    }
    return true;
}

/* Returns the corner after it. A clipped corner becomes its own next. */
static uint32_t clip(surf_polygon *polygon, uint32_t i, uint32_t triangle[3]) {
    uint32_t before = polygon->previous[i], after = polygon->next[i];
    triangle[0] = before;
    triangle[1] = i;
    triangle[2] = after;
    polygon->next[before] = after;
    polygon->previous[after] = before;
    polygon->next[i] = i;
    return after;
}

/* An outline that crosses itself or has no area may have no ear. Its least corner then goes. */
static uint32_t find_ear(surf_polygon *polygon, uint32_t start, uint32_t dent_count) {
    uint32_t i = start, least = start;
    do {
        if (is_ear(polygon, i, dent_count)) return i;
        if (fabs(turn_at(polygon, i)) < fabs(turn_at(polygon, least))) least = i;
        i = polygon->next[i];
    } while (i != start);
    return least;
}

static bool second_diagonal_is_shorter(const surf_vec3 at[4]) {
    surf_vec3 first = surf_sub(at[2], at[0]), second = surf_sub(at[3], at[1]);
    return surf_dot(second, second) < surf_dot(first, first);
}

bool surf_polygon_cut(surf_polygon *polygon, uint32_t count) {
    flatten(polygon, count);
    uint32_t dent_count = 0, at = 1;
    for (uint32_t i = 0; count > 3 && i < count; i++)
        if (turn_at(polygon, i) <= 0) polygon->dents[dent_count++] = i;
    if (count == 4 && second_diagonal_is_shorter(polygon->corners)) at = 2;
    for (uint32_t made = 0; made + 3 < count; made++) {
        at = clip(polygon, find_ear(polygon, at, dent_count), polygon->triangles[made]);
        if (polygon->steps_left < 0) return false;
    }
    clip(polygon, at, polygon->triangles[count - 3]);
    return true;
}
