#include "geom/ray/nearest.h"

#include "geom/asset/model.h"

surf_vec3 surf_nearest_on_segment(surf_vec3 from, surf_vec3 to, surf_vec3 point) {
    surf_vec3 along = surf_sub(to, from);
    return surf_along(
        from, along,
        surf_saturate(surf_dot(surf_sub(point, from), along) / surf_dot(along, along)));
}

typedef struct search {
    const surf_vec3 *corners;
    surf_vec3 point;
    surf_nearest best;
} search;

static void offer(search *s, uint32_t triangle, surf_vec3 at) {
    float distance = surf_length(surf_sub(at, s->point));
    if (distance < s->best.distance ||
        (distance == s->best.distance && triangle < s->best.triangle))
        s->best = (surf_nearest){triangle, distance, at};
}

/* It is under the point, or else on an edge that the point lies outside. */
static void visit(void *user, uint32_t triangle) {
    search *s = user;
    const surf_vec3 *p = s->corners + 3 * (size_t)triangle;
    surf_vec3 normal = surf_triangle_normal(p);
    bool over = true;
    for (int k = 0; k < 3; k++) {
        surf_vec3 inward = surf_cross(normal, surf_sub(p[(k + 1) % 3], p[k]));
        if (surf_dot(inward, surf_sub(s->point, p[k])) > 0) continue;
        over = false;
        offer(s, triangle, surf_nearest_on_segment(p[k], p[(k + 1) % 3], s->point));
    }
    if (over)
        offer(s, triangle,
              surf_along(s->point, normal, surf_dot(surf_sub(p[0], s->point), normal)));
}

surf_nearest surf_bvh_nearest_point(const surf_bvh *bvh, const surf_vec3 *corners, surf_vec3 point,
                                    float guess, float reach) {
    /* The tree is asked a little farther, so that rounding cannot hide a triangle that counts. */
    const float margin = 1.01F;
    search s = {corners, point, {SURF_NO_HIT, reach, point}};
    float radius = SURF_MIN(guess, reach);
    for (;;) {
        surf_bvh_near(bvh, point, radius * margin, visit, &s);
        if (s.best.distance <= radius) return s.best;
        radius = SURF_MIN(3 * radius, s.best.distance);
    }
}
