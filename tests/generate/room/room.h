/* The room in fixtures/: shapes.c builds solids, furnish.c places them, and paint.c colours them.
 */
#ifndef TESTS_GENERATE_ROOM_ROOM_H
#define TESTS_GENERATE_ROOM_ROOM_H

#include "geom/asset/model.h"

#define ROOM_MOST_TRIANGLES 4096
#define ROOM_HALF 2.1F /* metres from the middle to a wall */
#define ROOM_HEIGHT 2.6F

typedef enum finish {
    WALL, /* plaster above a stone base */
    MASONRY,
    HEARTH, /* sooty masonry */
    FLAGS,
    TIMBER,
    PLANKS,
    STAVES,
    IRON,
    RUG,
    GLAZE,
    BOOK,
    EMBERS,
    FLAME
} finish;

/* What a solid is made of and where it stands. Its own axes turn by `yaw` degrees about Y. */
typedef struct solid {
    finish finish;
    uint32_t tint; /* 0xrrggbb */
    surf_vec3 at;
    float yaw;
    surf_vec3 half; /* set by the shape: its reach along its own axes */
} solid;

typedef struct room {
    size_t count;
    surf_vec3 positions[3 * ROOM_MOST_TRIANGLES], normals[3 * ROOM_MOST_TRIANGLES];
    surf_vec3 local[3 * ROOM_MOST_TRIANGLES]; /* in the solid's own axes */
    solid solids[ROOM_MOST_TRIANGLES];
} room;

enum { LEFT = 1, RIGHT = 2, BOTTOM = 4, TOP = 8, BACK = 16, FRONT = 32, ALL_SIDES = 63 };

/* Counter-clockwise from the front. */
void add_quad(room *room, solid of, surf_vec3 a, surf_vec3 b, surf_vec3 c, surf_vec3 d);
/* Between two corners, without the sides in `hidden`. */
void add_box(room *room, solid of, surf_vec3 low, surf_vec3 high, unsigned hidden);
/* Radius and height, from the bottom up, turned about Y. */
void add_lathe(room *room, solid of, const surf_vec2 *profile, size_t count, int sides);

void furnish(room *room);

typedef struct paint {
    surf_vec3 albedo, emission; /* sRGB, 0..1 */
} paint;

paint paint_at(const solid *of, surf_vec3 world, surf_vec3 local, surf_vec3 normal);

#endif
