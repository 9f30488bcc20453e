/* What the photo look's kernels read and write.
 *
 * Each texel is painted from where it lies and what the surveys say of that place, and never from
 * its neighbours. So a picture tiles, a model shows no UV seam, and no plane of floats is kept.
 * Lengths are millimetres, after `scale`; y is against gravity. */
#ifndef SURF_OPS_WEAR_PHOTO_SCENE_H
#define SURF_OPS_WEAR_PHOTO_SCENE_H

#include "base/context.h"
#include "ops/wear/photo/materials.h"

/* In the order of their masks in surf_wear_output. */
typedef enum photo_effect {
    FX_GRIME,
    FX_SOOT,
    FX_SEAM_RUST,
    FX_STAINS,
    FX_CHIPS,
    FX_SCRAPES,
    FX_BAND,
    FX_BLOTCHES,
    FX_CRACKS,
    FX_MOSS,
    FX_DUST,
    PHOTO_EFFECTS
} photo_effect;

enum {
    PHOTO_SPAN = 256, /* places that a kernel takes at once */
    PHOTO_OCTAVES = 11,
    PHOTO_BROAD_OCTAVES = 5,
    PHOTO_FIELDS = 4 /* of each kind: one for each byte of a hash */
};

/* What is known of a place. Shares are 0 to 1. */
typedef enum photo_fact {
    AT_X,
    AT_Y,
    AT_Z,
    AT_NORMAL,               /* x, y and z */
    AT_RISE = AT_NORMAL + 3, /* 1 on a floor, -1 on a ceiling */
    AT_EXPOSED,              /* 1 on an edge, and 1/4 at `edge_mm` from it */
    AT_CREASE,               /* nearness to a joint or an inner corner */
    AT_HOLLOW,               /* wider shelter */
    AT_DIRT,                 /* loads that water has brought, about 1 where they are heavy */
    AT_RUST,
    AT_VERDIGRIS,
    AT_FOOT, /* 1 where a model stands on the ground */
    AT_JOINT,
    AT_DETAIL, /* -1 to 1: how far the maps stand above their surroundings */
    AT_UNIT,   /* the number of the brick, tile or part; 0 for none */
    AT_GRAIN,  /* x, y and z of the way that wood runs */
    AT_AMOUNT = AT_GRAIN + 3,
    AT_LAMP,
    AT_OWN,    /* the weight of a variant's own pattern */
    AT_GRUNGE, /* for each effect that has a grunge map, with deviation 1 */
    PHOTO_FACTS = AT_GRUNGE + PHOTO_EFFECTS
} photo_fact;

typedef enum photo_channel {
    IS_RED, /* sRGB, with green and blue */
    IS_OCCLUSION = 3,
    IS_ROUGHNESS,
    IS_METALLIC,
    IS_HEIGHT,  /* that wear adds */
    IS_COVERED, /* by each effect */
    PHOTO_CHANNELS = IS_COVERED + PHOTO_EFFECTS
} photo_channel;

typedef struct photo_places {
    float facts[PHOTO_FACTS][PHOTO_SPAN];
} photo_places;

typedef struct photo_texels {
    float channels[PHOTO_CHANNELS][PHOTO_SPAN];
    bool wants_covers; /* if not, the channels from IS_COVERED on may be left unset */
} photo_texels;

/* A seed, and what makes its broad fields average 0 with deviation 1 over the whole surface, so
 * that every seed wears about as much. */
typedef struct photo_pattern {
    uint32_t seed;
    float mean[PHOTO_FIELDS], gain[PHOTO_FIELDS];
} photo_pattern;

typedef struct photo_octave {
    float size;
    float broad, mid, tooth, ripple,
        bend; /* its weight in each kind of field, faded if it is too fine */
} photo_octave;

typedef struct photo_scene {
    bool solid;      /* a model, rather than a picture that tiles */
    float extent[2]; /* the picture's; or the model's longest side, twice */
    float per_extent[2];
    float texel, per_texel, edge_mm;
    float spread; /* how much larger than usual patches and streaks are, on a large model */
    float scale;  /* the key, by which real lengths have been divided */
    float plain;  /* 1 if the maps have no grain of their own, so that wood is given a figure */
    photo_octave octaves[PHOTO_OCTAVES];
    size_t octave_count;
    /* How much each kind of field varies within a texel, which is how wide a cut must be. */
    float broad_blur, mid_blur, tooth_blur;
    float tooth_white, grit; /* how much of a texel's own hash stands in for finer grain */
    photo_pattern own, shared;
    float strengths[PHOTO_EFFECTS]; /* what each effect's amount is multiplied by */
    float steering[PHOTO_EFFECTS];  /* how far its grunge map takes over */
    /* With `by_metalness`, the second is for texels that are metal. */
    photo_material materials[2];
    bool by_metalness;
} photo_scene;

static inline void photo_fill(float span[PHOTO_SPAN], float value) {
    for (size_t i = 0; i < PHOTO_SPAN; i++) span[i] = value;
}

/* Sets the octaves and blurs from `solid`, `extent`, `spread` and `texel`. */
void surf_photo_focus(photo_scene *scene, float texel);
/* A pattern that is measured at `count` spans of places, of which only positions are read. */
photo_pattern surf_photo_pattern(const surf_context *ctx, const photo_scene *scene, uint32_t seed,
                                 const photo_places *places, size_t count);

/* Where stains start and how they run. */
typedef enum photo_spring {
    SPRING_CORROSION, /* the share that is corroded */
    SPRING_LEAK,      /* about 1, and much more at a few places */
    SPRING_REACH,     /* about 1: how far water runs here */
    SPRING_DRIFT,     /* sideways, with deviation 1 */
    PHOTO_SPRINGS
} photo_spring;

typedef struct photo_springs {
    float values[PHOTO_SPRINGS][PHOTO_SPAN];
} photo_springs;

/* These work on whole vectors, so places past `count` must hold finite numbers. */
SURF_DECLARE_KERNEL(void, surf_photo_broad, const photo_scene *scene, const photo_places *places,
                    float out[PHOTO_FIELDS][PHOTO_SPAN]);
SURF_DECLARE_KERNEL(void, surf_photo_springs, const photo_scene *scene,
                    const photo_material *material, const photo_places *places, size_t count,
                    photo_springs *out);
/* `texels` holds the new surface, and is left holding the worn one. */
SURF_DECLARE_KERNEL(void, surf_photo_paint, const photo_scene *scene, const photo_places *places,
                    size_t count, photo_texels *texels);

#endif
