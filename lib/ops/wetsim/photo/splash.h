/* A splash, as marks in the plane of its frame. It travels along x. */
#ifndef SURF_OPS_WETSIM_PHOTO_SPLASH_H
#define SURF_OPS_WETSIM_PHOTO_SPLASH_H

#include "ops/wetsim/photo/photo.h"

#define SPLASH_MARGIN 1.0F /* how far outside a stroke or the sheet its inset is known */
#define SHEET_REACH 1.35F  /* radii */
#define SPECK_DEPTH 0.045F

/* From one disc to another. */
typedef struct splash_stroke {
    surf_vec2 from, run;
    float per_run; /* 1 over the square of its length */
    float radius, swell, depth;
} splash_stroke;

/* A drop that is too small to have a shape. */
typedef struct splash_speck {
    surf_vec2 at;
    float radius;
} splash_speck;

/* A glancing hit folds what lies round it into a fan. */
typedef struct splash_fan {
    float hit;          /* where it struck, along x */
    float radius;       /* of the splash, were it head-on */
    float sine, cosine; /* of the angle to the surface */
} splash_fan;

typedef struct photo_splash {
    uint32_t seed;
    splash_fan fan;
    float torn;    /* 0 for a lone drop, which has no sheet, to 1 for a sheet full of holes */
    float wicking; /* how far it has bled into the pores */
    SURF_ARRAY(splash_stroke) strokes;
    SURF_ARRAY(splash_speck) specks;
    surf_vec2 sheet_low, sheet_high; /* beyond which there is none of the sheet */
    /* Square buckets, each with the numbers of the strokes, and then specks, that come near. */
    surf_vec2 low, high;
    float per_cell;
    uint32_t columns, rows;
    uint32_t *starts, *marks;
} photo_splash;

/* What there is at a point. Depths are yet to be scaled to the volume. */
typedef struct splash_point {
    float inset, breadth, depth;
    float mist; /* the share of the sample that specks cover */
} splash_point;

/* Fills in the fan, strokes and specks. False when out of memory. */
bool surf_splash_throw(photo_splash *s, const surf_stain *stain, float cell_size);
/* The sheet alone. */
splash_point surf_splash_sheet(const photo_splash *s, surf_vec2 at);
/* Where a point, taken about a head-on hit, lies in the fan. */
surf_vec2 surf_splash_fold(const splash_fan *fan, surf_vec2 at);

/* Lands a splash that holds this volume. NULL on failure. */
photo_body *surf_photo_splash(photo *p, const film_splat *splat, int64_t volume, float wicking);
void surf_splash_free(photo_splash *s);
/* False if nothing is near. */
bool surf_splash_read(const photo_splash *s, surf_vec2 at, float spacing, splash_point *out);

static inline size_t photo_block_index(int32_t x, int32_t y, int32_t z) {
    return ((size_t)z * FILM_BLOCKS + (size_t)y) * FILM_BLOCKS + (size_t)x;
}

#endif
