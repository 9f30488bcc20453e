/* A level's faces, textures and styles as the surface builder takes them. */
#ifndef SURF_OPS_LIGHTBAKE_SURFACES_LEVEL_FACES_H
#define SURF_OPS_LIGHTBAKE_SURFACES_LEVEL_FACES_H

#include "geom/level/level.h"
#include "image/image.h"

/* Some of a level's faces. */
typedef struct surf_face_set {
    const surf_level *level;
    const uint32_t *numbers;
    size_t count;
} surf_face_set;

static inline const surf_level_face *surf_face_set_at(const surf_face_set *set, size_t i) {
    return &set->level->faces[set->numbers[i]];
}

/* False for sky and tool textures. */
bool surf_level_face_is_shown(const surf_level *level, const surf_level_face *face);
/* How solidly the game draws a brush entity, which may be NULL: from 0, not at all, to 255. */
uint8_t surf_level_entity_opacity(const surf_level *level, const surf_entity *entity);
/* The number of the texture that a face shows at a time in seconds, or at -1 the one it names. */
uint32_t surf_level_texture_at(const surf_level *level, const surf_level_face *face, double time);
surf_face surf_level_lit_face(const surf_level *level, const surf_level_face *face, double time);

/* The patterns that a level itself sets: of lights that start off, and Half-Life's own. */
surf_status surf_level_patterns(const surf_level *level, surf_arena *arena, const surf_style **out,
                                size_t *count, surf_error *err);
/* Snaps the textures that have their own palettes to this one, as the indexed mode needs. */
surf_status surf_level_share_palette(surf_level *level, const surf_palette *palette,
                                     bool fullbrights, surf_error *err);
/* A texture as an indexed picture. `palette` may be NULL if it has its own. */
surf_status surf_level_texture_image(const surf_level_texture *texture, uint32_t mip,
                                     const surf_palette *palette, surf_image **out,
                                     surf_error *err);

#endif
