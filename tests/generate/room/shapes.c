#include "room.h"

#include <stdlib.h>

static surf_vec3 turn(surf_vec3 v, float degrees) {
    float s = (float)surf_sin(degrees * SURF_PI / 180),
          c = (float)surf_cos(degrees * SURF_PI / 180);
    return (surf_vec3){v.x * c + v.z * s, v.y, v.z * c - v.x * s};
}

/* To the places that the file keeps, so that what is written is what was unwrapped. */
static surf_vec3 rounded(surf_vec3 v) {
    return (surf_vec3){roundf(v.x * 1000) / 1000 + 0, roundf(v.y * 1000) / 1000 + 0,
                       roundf(v.z * 1000) / 1000 + 0};
}

/* NULL normals are the triangle's own. */
static void add_triangle(room *room, solid of, const surf_vec3 corners[3],
                         const surf_vec3 *normals) {
    if (surf_triangle_area(corners) < 1e-8F) return;
    if (room->count == ROOM_MOST_TRIANGLES) abort();
    for (size_t k = 0; k < 3; k++) {
        size_t at = 3 * room->count + k;
        room->local[at] = corners[k];
        room->positions[at] = rounded(surf_add(turn(corners[k], of.yaw), of.at));
        room->normals[at] =
            rounded(turn(normals ? normals[k] : surf_triangle_normal(corners), of.yaw));
    }
    room->solids[room->count++] = of;
}

void add_quad(room *room, solid of, surf_vec3 a, surf_vec3 b, surf_vec3 c, surf_vec3 d) {
    add_triangle(room, of, (surf_vec3[]){a, b, c}, NULL);
    add_triangle(room, of, (surf_vec3[]){a, c, d}, NULL);
}

void add_box(room *room, solid of, surf_vec3 low, surf_vec3 high, unsigned hidden) {
    static const int sides[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    of.half = surf_scale(surf_sub(high, low), 0.5F);
    of.at = surf_add(of.at, turn(surf_add(low, of.half), of.yaw));
    for (int side = 0; side < 6; side++) {
        if (hidden >> side & 1) continue;
        surf_vec3 p[4];
        for (int k = 0; k < 4; k++) {
            int bits = sides[side][k];
            p[k] = surf_mul(of.half,
                            (surf_vec3){bits & 1 ? 1 : -1, bits & 2 ? 1 : -1, bits & 4 ? 1 : -1});
        }
        add_quad(room, of, p[0], p[1], p[2], p[3]);
    }
}

static surf_vec3 profile_normal(const surf_vec2 *from) {
    return surf_unit((surf_vec3){from[1].y - from[0].y, from[0].x - from[1].x, 0});
}

/* The normal at one end of a profile's segment: shared with the next unless that turns sharply. */
static surf_vec3 end_normal(const surf_vec2 *profile, size_t count, size_t segment, bool upper) {
    surf_vec3 own = profile_normal(&profile[segment]);
    if (upper ? segment + 2 == count : segment == 0) return own;
    surf_vec3 other = profile_normal(&profile[upper ? segment + 1 : segment - 1]);
    return surf_dot(own, other) > 0.6F ? surf_unit(surf_add(own, other)) : own;
}

void add_lathe(room *room, solid of, const surf_vec2 *profile, size_t count, int sides) {
    for (size_t i = 0; i < count; i++)
        of.half = surf_max3(of.half, (surf_vec3){profile[i].x, profile[i].y, profile[i].x});
    for (size_t i = 0; i + 1 < count; i++)
        for (int side = 0; side < sides; side++) {
            surf_vec3 p[4], n[4];
            for (int k = 0; k < 4; k++) {
                bool upper = k >= 2;
                float degrees =
                    360.0F * (float)((side + (k == 1 || k == 2)) % sides) / (float)sides;
                p[k] = turn((surf_vec3){profile[i + upper].x, profile[i + upper].y, 0}, degrees);
                n[k] = turn(end_normal(profile, count, i, upper), degrees);
            }
            add_triangle(room, of, p, n);
            add_triangle(room, of, (surf_vec3[]){p[0], p[2], p[3]},
                         (surf_vec3[]){n[0], n[2], n[3]});
        }
}
