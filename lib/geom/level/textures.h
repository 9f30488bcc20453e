/* The textures in a copy of a WAD or a map. The public calls are in surftool/textures.h, and
 * format/textures_file.c fills one. */
#ifndef SURF_GEOM_LEVEL_TEXTURES_H
#define SURF_GEOM_LEVEL_TEXTURES_H

#include "geom/level/level.h"
#include "image/image.h"

#define SURF_FIRST_FULLBRIGHT 224

/* No two textures' bytes overlap, unless one `is_alias`. */
typedef struct surf_stored_texture {
    char name[17];
    surf_texture_kind kind;
    uint32_t width, height;
    uint8_t *mips[SURF_MIP_COUNT]; /* (width >> m) by (height >> m); NULL where the file has none */
    uint8_t *palette;              /* Half-Life's: RGB triples. NULL in Quake's files */
    uint32_t palette_count;
    bool is_alias; /* a second entry for an earlier one's bytes */
    bool chosen;
} surf_stored_texture;

struct surf_textures {
    surf_arena arena;
    uint8_t *file;
    size_t file_size;
    bool is_map, is_half_life;
    surf_palette palette; /* Quake's */
    surf_stored_texture *all;
    size_t all_count;
    /* Of `all`: the frames of an animation together and in order, the rest each by itself. */
    surf_stored_texture **by_animation;
    surf_stored_texture **chosen; /* those that have pixels */
    size_t chosen_count;
};

/* Sets the kinds and the order by animation, and chooses all. */
surf_status surf_textures_index(surf_textures *textures, surf_error *err);
/* Where the animation that begins at `first` of `by_animation` ends. */
size_t surf_animation_end(const surf_textures *textures, size_t first);
/* A frame's name without its `+0` or `+a`, or else NULL. */
const char *surf_animation_name(const char *name);

static inline bool surf_texture_may_change(const surf_stored_texture *texture) {
    return texture->chosen && texture->mips[0] && !texture->is_alias &&
           (texture->kind == SURF_TEXTURE_PLAIN || texture->kind == SURF_TEXTURE_MASKED);
}

static inline size_t surf_texture_area(const surf_stored_texture *texture) {
    return (size_t)texture->width * texture->height;
}

/* All 256 entries, with a masked texture's last one transparent. */
void surf_texture_palette(const surf_textures *textures, const surf_stored_texture *texture,
                          surf_palette *out);
surf_status surf_texture_picture(const surf_textures *textures, const surf_stored_texture *texture,
                                 surf_image **out, surf_error *err);

bool surf_is_quake_palette(const surf_palette *palette);
/* How many texels of `after`, which is indexed, glow in Quake though they had no such colour. */
size_t surf_new_fullbrights(const surf_image *before, const surf_image *after);

#endif
