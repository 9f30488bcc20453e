/* Tangent-space normal maps. Red points right. Green points up the picture for SURF_GREEN_OPENGL
 * and down it for SURF_GREEN_DIRECTX. Vectors here always have y up the picture. */
#ifndef SURF_IMAGE_NORMAL_MAP_H
#define SURF_IMAGE_NORMAL_MAP_H

#include "base/options.h"
#include "base/vec.h"
#include "image/image.h"

/* Rows of an option table, for a uint32_t: where a map is only written, and where one is read. */
#define SURF_GREEN_OPTION(owner, member)                                                           \
    "green", SURF_VALUE(owner, member),                                                            \
        .choices = SURF_CHOICES("opengl", "directx"),                                              \
        .help = "Whether green in a normal map points up the picture, as in OpenGL, or down."
#define SURF_GREEN_AUTO_OPTION(owner, member)                                                      \
    "green", SURF_VALUE(owner, member),                                                            \
        .choices = SURF_CHOICES("opengl", "directx", "auto"), .init = SURF_GREEN_AUTO,             \
        .help = "Whether green in a normal map points up the picture, as in OpenGL, or down. "     \
                "`auto` works it out from the input's maps, and is `opengl` if they do not tell."

/* `stated`, unless that is SURF_GREEN_AUTO: then the reading under which the map's slopes agree
 * with `height`, or without one the reading under which they could be the slopes of any surface.
 * Either map may be NULL; they are of one size. */
surf_green surf_normal_green(surf_green stated, const surf_image *normal, const surf_image *height);

/* Whether surf_normal_complete would change it. */
bool surf_normal_lacks_blue(const surf_image *normal);
/* As against a picture of heights, which is grey. */
bool surf_looks_like_normal_map(const surf_image *image);
/* A far stricter test, as against any colour picture: nearly all of its texels are unit vectors,
 * and their mean points straight out. */
bool surf_holds_unit_normals(const surf_image *image);

/* Turns an RGBA picture from one convention to the other. */
void surf_normal_flip_green(surf_image *normal);

/* Not of unit length, since stored normals seldom are. */
static inline surf_vec3 surf_normal_decode(const uint16_t rgb[3], surf_green green) {
    float y = (float)rgb[1] / 32767.5F - 1;
    return (surf_vec3){(float)rgb[0] / 32767.5F - 1, green == SURF_GREEN_DIRECTX ? -y : y,
                       (float)rgb[2] / 32767.5F - 1};
}

static inline void surf_normal_encode(surf_vec3 unit, surf_green green, uint16_t rgb[3]) {
    rgb[0] = surf_unit_to_u16(unit.x * 0.5F + 0.5F);
    rgb[1] = surf_unit_to_u16((green == SURF_GREEN_DIRECTX ? -unit.y : unit.y) * 0.5F + 0.5F);
    rgb[2] = surf_unit_to_u16(unit.z * 0.5F + 0.5F);
}

/* The unit normal once a height is added that rises by `right` for each step to the right and by
 * `down` for each step down the picture. */
static inline surf_vec3 surf_normal_add_slope(surf_vec3 normal, float right, float down) {
    float z = SURF_MAX(normal.z, 0.02F);
    return surf_unit((surf_vec3){normal.x - right * z, normal.y + down * z, z});
}

#endif
