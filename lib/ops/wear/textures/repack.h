/* Room for rust in a Half-Life texture's own palette, which is usually full. */
#ifndef SURF_OPS_WEAR_TEXTURES_REPACK_H
#define SURF_OPS_WEAR_TEXTURES_REPACK_H

#include "geom/level/textures.h"

#define WEAR_MAX_FRAMES 20 /* +0 to +9, and +a to +j */

/* One palette for the frames of an animation, or for a lone texture. */
typedef struct wear_repacking {
    surf_stored_texture *const *frames;
    size_t frame_count;
    bool masked;          /* entry 0 is then the hole */
    surf_palette palette; /* the caller may add to it */
    struct wear_color *colors;
    size_t color_count;
    uint16_t color_of[WEAR_MAX_FRAMES][256]; /* by frame and old index */
    uint16_t *dropped;                       /* colours, from the least missed */
    size_t dropped_count;
} wear_repacking;

/* Drops the colours that will be missed least, until `room` entries are free. False when out of
 * memory. */
bool surf_wear_repack_begin(wear_repacking *repack, surf_stored_texture *const *frames,
                            size_t frame_count, uint32_t room, surf_arena *arena);
/* A frame in that palette, as it now is. */
surf_status surf_wear_repack_picture(const wear_repacking *repack, size_t frame, surf_image **out,
                                     surf_error *err);
/* Stores a worn picture for each frame, with the palette. Dropped colours take the entries that are
 * left over, and go back to their texels where those are not worn. */
void surf_wear_repack_end(wear_repacking *repack, surf_image *const *worn);

#endif
