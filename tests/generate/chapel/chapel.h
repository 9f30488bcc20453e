/* A map compiler just large enough for the example maps: brushes in, an unlit BSP29 out. */
#ifndef TESTS_GENERATE_CHAPEL_CHAPEL_H
#define TESTS_GENERATE_CHAPEL_CHAPEL_H

#include "base/bytes.h"
#include "geom/level/level.h"
#include "image/image.h"

/* Ends the program unless the condition holds. */
#define NEED(condition) ((condition) ? (void)0 : give_up(#condition))
_Noreturn void give_up(const char *condition);

typedef enum texture_id {
    WALL,
    FLOOR,
    TRIM,
    COLUMN,
    WOOD,
    DOOR,
    IRON,
    CARPET,
    LATTICE,
    WATER,
    SKY,
    RUNE,
    EMBERS,
    EMBERS_STIRRED, /* the second frame of EMBERS */
    TEXTURE_COUNT
} texture_id;

surf_palette make_palette(void);
surf_image *paint_texture(texture_id texture);
/* Appends a texture with its header and mips. */
void put_texture(surf_buffer *out, texture_id texture);

typedef enum filling { AIR, ROCK, HEAVEN } filling;

enum { MAX_SIDES = 12, MAX_CORNERS = 32, MAX_BRUSHES = 128 };

/* A convex shape: all that lies behind its planes. Later brushes replace earlier ones. */
typedef struct brush {
    filling filling;
    texture_id wall, floor, ceiling;
    surf_plane sides[MAX_SIDES];
    size_t side_count;
} brush;

/* The world is carved out of rock, and a brush entity stands in air. */
typedef struct brush_model {
    brush brushes[MAX_BRUSHES];
    size_t count;
} brush_model;

/* It faces along its plane's normal, and its corners go clockwise. */
typedef struct polygon {
    surf_plane plane;
    texture_id texture;
    surf_vec3 corners[MAX_CORNERS];
    size_t count;
} polygon;
typedef SURF_ARRAY(polygon) polygon_list;

/* A side that nothing lies on gets no corners. What lies in the plane goes behind. */
void split_polygon(const polygon *whole, surf_plane plane, polygon *front, polygon *back);
/* The boundary between air and everything else. */
polygon_list carve(const brush_model *model, filling around);
surf_buffer compile_map(const brush_model *models, size_t count, const char *entities);

#endif
