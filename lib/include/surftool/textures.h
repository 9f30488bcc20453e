/* The textures in a WAD or a map, changed where they lie. */
#ifndef SURFTOOL_TEXTURES_H
#define SURFTOOL_TEXTURES_H

#include "wear.h"

SURF_BEGIN_DECLARATIONS

/* A copy of a WAD2, WAD3 or BSP file, and which of its textures are chosen. */
typedef struct surf_textures surf_textures;

/* `palette` is Quake's, of 256 colours. It may be NULL for Half-Life's files, which do not use it,
 * and for a WAD2 that holds one. At first every texture is chosen. */
SURF_API surf_status surf_textures_read(const void *bytes, size_t size, const surf_palette *palette,
                                        surf_textures **out, surf_error *err);
SURF_API void surf_textures_destroy(surf_textures *textures);

/* Chooses those whose names fit a pattern (`*` and `?`, in any letter case), each with the rest of
 * its animation. A pattern that fits none is refused, and the choice is then as it was. */
SURF_API surf_status surf_textures_choose(surf_textures *textures, const char *const *patterns,
                                          size_t count, surf_error *err);

/* The chosen textures that have pixels in the file, in its order. */
SURF_API size_t surf_textures_count(const surf_textures *textures);
/* NULL past the last. Bytes over 127 occur, and are not UTF-8. */
SURF_API const char *surf_textures_name(const surf_textures *textures, size_t index);
/* Its largest mip as it now is: indexed, with holes transparent. */
SURF_API surf_status surf_textures_picture(const surf_textures *textures, size_t index,
                                           surf_image **out, surf_error *err);

/* These two change the chosen textures, but for sky, liquid and tool ones. After a failure the
 * textures are only fit to be destroyed. */
SURF_API surf_status surf_textures_remake_mips(surf_context *ctx, surf_textures *textures,
                                               surf_error *err);
/* Wears them in the drawn look, and remakes their mips. The params, which may be NULL, have no
 * palette and no masks. */
SURF_API surf_status surf_wear_textures(surf_context *ctx, surf_textures *textures,
                                        const surf_wear_params *params, float amount,
                                        uint32_t variant, surf_error *err);

/* The file as it now is, which has the size that it had. It lasts as long as the textures. */
SURF_API const void *surf_textures_file(const surf_textures *textures, size_t *size);

SURF_END_DECLARATIONS

#endif
