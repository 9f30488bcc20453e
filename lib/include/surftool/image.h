/* Pictures, palettes and sets of PBR maps. */
#ifndef SURFTOOL_IMAGE_H
#define SURFTOOL_IMAGE_H

#include "core.h"

SURF_BEGIN_DECLARATIONS

#define SURF_MAX_SIDE 16384

/* Straight alpha; 0..1; sRGB-encoded unless a field says otherwise. */
typedef struct surf_color {
    float r, g, b, a;
} surf_color;

typedef struct surf_palette {
    uint32_t count;
    uint8_t rgba[256][4];
} surf_palette;

/* Rows are packed, alpha is straight, and 16-bit samples are in the machine's byte order. */
typedef enum surf_format {
    SURF_INDEXED8 = 0,
    SURF_GREY8 = 1,
    SURF_GREY16 = 2,
    SURF_RGBA8 = 3,
    SURF_RGBA16 = 4,
    /* Linear and unbounded. A call that has no use for the range holds it to 0..1, as it is stored;
     * so colour goes through surf_image_recode first. */
    SURF_RGBA32F = 5
} surf_format;

/* What a picture's samples mean, which decides how they are averaged and packed. */
typedef enum surf_role {
    SURF_ROLE_COLOR = 0,  /* sRGB in integers and linear in floats; alpha is coverage */
    SURF_ROLE_DATA = 1,   /* four separate channels, or one */
    SURF_ROLE_NORMAL = 2, /* unit vectors in tangent space, as 0..1 */
    SURF_ROLE_LIGHT = 3   /* linear */
} surf_role;

typedef struct surf_image surf_image;

/* Every sample starts at 0. An indexed picture starts with one entry, opaque black. */
SURF_API surf_status surf_image_create(uint32_t width, uint32_t height, surf_format format,
                                       surf_image **out, surf_error *err);
SURF_API void surf_image_destroy(surf_image *image);
SURF_API uint32_t surf_image_width(const surf_image *image);
SURF_API uint32_t surf_image_height(const surf_image *image);
SURF_API surf_format surf_image_format(const surf_image *image);
SURF_API void *surf_image_pixels(surf_image *image);
/* NULL unless the picture is indexed. */
SURF_API surf_palette *surf_image_palette(surf_image *image);
/* A copy in another format. Between integers and floats, colour goes through the sRGB curve. Grey
 * takes the red channel, and only an indexed picture can become an indexed one. */
SURF_API surf_status surf_image_recode(const surf_image *image, surf_role role, surf_format format,
                                       surf_image **out, surf_error *err);
/* Puts one of `frames` pictures, all of one size and format, in its place in a sheet, row by row.
 * With 0 `columns` the sheet has about as many as rows. A NULL *sheet is made, and is then the
 * caller's. */
SURF_API surf_status surf_flipbook_put(surf_image **sheet, const surf_image *picture,
                                       uint32_t frame, uint32_t frames, uint32_t columns,
                                       surf_error *err);
/* FNV-1a 64 over size, depth and RGBA samples: the digest that the command line prints. */
SURF_API uint64_t surf_image_digest(const surf_image *image);

/* Which way a normal map's green channel points: up the picture, or down it. */
typedef enum surf_green {
    SURF_GREEN_OPENGL = 0,
    SURF_GREEN_DIRECTX = 1,
    SURF_GREEN_AUTO = 2 /* only where a map is read: worked out from the map */
} surf_green;

/* If a normal map's blue is empty, as in one that was kept in two channels, works it out in place
 * from red and green. Returns whether it did. */
SURF_API bool surf_normal_complete(surf_image *normal);

typedef enum surf_pbr_map {
    SURF_PBR_ALBEDO = 0,
    SURF_PBR_NORMAL = 1,
    SURF_PBR_ROUGHNESS = 2,
    SURF_PBR_METALLIC = 3,
    SURF_PBR_HEIGHT = 4,
    SURF_PBR_AO = 5,
    SURF_PBR_ORM = 6 /* occlusion, roughness and metallic in red, green and blue */
} surf_pbr_map;
#define SURF_PBR_MAPS 7

/* The maps of one material, all of one size. Those that it lacks are NULL. */
typedef struct surf_pbr_set {
    const surf_image *maps[SURF_PBR_MAPS];
} surf_pbr_set;

SURF_END_DECLARATIONS

#endif
