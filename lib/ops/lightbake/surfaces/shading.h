/* How light and texture combine. The public calls are in surftool.h. */
#ifndef SURF_OPS_LIGHTBAKE_SURFACES_SHADING_H
#define SURF_OPS_LIGHTBAKE_SURFACES_SHADING_H

#include "base/error.h"

#include <stdatomic.h>

#define SURF_FIRST_FULLBRIGHT 224
#define SURF_PLAIN_SAMPLE 128 /* leaves a texture as it is */
#define SURF_PLAIN_SCALE 256  /* leaves a sample as it is */
#define SURF_PLAIN_LIGHT 32768
#define SURF_MAX_FLAT_LIGHT (1 << 24)

/* A palette entry for the RGBA kernel: red in the low byte, and in the high one 255 if light falls
 * on it, SURF_TEXEL_GLOWS if not, or 0 for a hole. */
#define SURF_TEXEL_GLOWS 254U

struct surf_shading {
    atomic_size_t holders;
    surf_shading_params params; /* which point to the copies below */
    surf_palette palette;
    uint32_t texels[256];
    bool generated; /* the table was made from the palette */
    uint8_t table[];
};

/* Another hold, to be ended by surf_shading_destroy. */
surf_shading *surf_shading_hold(const surf_shading *shading);
/* Whether the two give the same surfaces. */
bool surf_shading_same(const surf_shading *a, const surf_shading *b);
/* The palette of an indexed surface, in which `hole` is transparent unless it is -1. */
void surf_shading_palette(const surf_shading *shading, int32_t hole, surf_palette *out);

static inline uint32_t surf_texel_pack(const uint8_t rgb[3], uint32_t kind) {
    return rgb[0] | (uint32_t)rgb[1] << 8 | (uint32_t)rgb[2] << 16 | kind << 24;
}

static inline bool surf_shading_is_indexed(const surf_shading *shading) {
    return shading->params.mode == SURF_SURFACE_INDEXED;
}

/* Marks the entries that glow, which no other colour may be snapped to. */
static inline void surf_mark_fullbrights(bool fullbrights, bool glows[256]) {
    for (int i = 0; i < 256; i++) glows[i] = fullbrights && i >= SURF_FIRST_FULLBRIGHT;
}

#endif
