/* Drawing meshes and sprites, in pixels, with y running down. */
#ifndef SURFTOOL_DRAW_H
#define SURFTOOL_DRAW_H

#include "image.h"

SURF_BEGIN_DECLARATIONS

typedef enum surf_mesh_mode {
    SURF_MESH_TRIANGLES = 0,
    SURF_MESH_STRIP = 1,
    SURF_MESH_FAN = 2
} surf_mesh_mode;

typedef struct surf_mesh_params {
    uint32_t struct_size;
    uint32_t mode; /* a surf_mesh_mode */
    const float (*positions)[2];
    size_t position_count;
    const float (*uvs)[2]; /* NULL, or one for each position */
    size_t uv_count;
    const surf_color *colors; /* NULL, or one for each position */
    size_t color_count;
    const uint32_t *indices; /* NULL for 0, 1, 2, ... */
    size_t index_count;
} surf_mesh_params;

/* A mesh is checked and copied when it is made, so one that exists can be drawn. */
typedef struct surf_mesh surf_mesh;

SURF_API void surf_mesh_params_init(surf_mesh_params *params, size_t size);
SURF_API surf_status surf_mesh_create(const surf_mesh_params *params, surf_mesh **out,
                                      surf_error *err);
SURF_API void surf_mesh_destroy(surf_mesh *mesh);
SURF_API size_t surf_mesh_triangle_count(const surf_mesh *mesh);
/* Three for each triangle, whatever the mode was. They last as long as the mesh. */
SURF_API const uint32_t *surf_mesh_indices(const surf_mesh *mesh);

/* A paint is read at a mesh's UV if it has them, at a sprite's place on its sheet, and otherwise
 * at the position. It copies what it is made from, and threads may share it. */
typedef struct surf_paint surf_paint;

typedef enum surf_paint_filter { SURF_PAINT_LINEAR = 0, SURF_PAINT_NEAREST = 1 } surf_paint_filter;

typedef enum surf_paint_wrap {
    SURF_PAINT_CLAMP = 0,
    SURF_PAINT_REPEAT = 1,
    SURF_PAINT_MIRROR = 2
} surf_paint_wrap;

/* Any thread may call it, in any order, and more than once for a pixel. */
typedef surf_color surf_paint_function(void *user, float x, float y);

SURF_API surf_status surf_paint_create_solid(surf_color color, surf_paint **out, surf_error *err);
/* `stops` never fall and lie in 0..1; NULL spaces the colours evenly. */
SURF_API surf_status surf_paint_create_linear(const float start[2], const float end[2],
                                              const float *stops, const surf_color *colors,
                                              size_t count, surf_paint **out, surf_error *err);
SURF_API surf_status surf_paint_create_radial(const float center[2], float radius,
                                              const float *stops, const surf_color *colors,
                                              size_t count, surf_paint **out, surf_error *err);
/* UVs run from 0 to 1 across the picture; without them it lies one texel to a pixel. */
SURF_API surf_status surf_paint_create_image(const surf_image *image, surf_paint_filter filter,
                                             surf_paint_wrap wrap, surf_paint **out,
                                             surf_error *err);
SURF_API surf_status surf_paint_create_function(surf_paint_function *function, void *user,
                                                surf_paint **out, surf_error *err);
SURF_API void surf_paint_destroy(surf_paint *paint);

typedef struct surf_sprite {
    float source[4]; /* x, y, width and height, in texels of the sheet */
    /* a to f: the quad from (0, 0) to that size goes to x' = a x + c y + e, y' = b x + d y + f. */
    float transform[6];
    surf_color tint; /* multiplied in; {1, 1, 1, 1} for none */
} surf_sprite;

/* A mesh or a batch of sprites. */
typedef struct surf_draw_item {
    const surf_paint *paint; /* NULL for white */
    const surf_mesh *mesh;
    const surf_sprite *sprites;
    size_t sprite_count;
} surf_draw_item;

typedef struct surf_draw_params {
    uint32_t struct_size;
    uint32_t antialias; /* 1: edges take 16 samples a pixel */
    const surf_draw_item *items;
    size_t item_count;
} surf_draw_params;

SURF_API void surf_draw_params_init(surf_draw_params *params, size_t size);
/* Blends the items, in order, over an RGBA8 or RGBA16 picture. On failure it is unchanged. */
SURF_API surf_status surf_draw(surf_context *ctx, surf_image *target,
                               const surf_draw_params *params, surf_error *err);

SURF_END_DECLARATIONS

#endif
