/* One level picture being worn. Planes have a value for each texel, in packed rows. */
#ifndef SURF_OPS_WEAR_LEVELS_WORK_H
#define SURF_OPS_WEAR_LEVELS_WORK_H

#include "base/maths.h"
#include "base/noise.h"
#include "image/image.h"

typedef enum level_role {
    LEVEL_SHADOW,
    LEVEL_DARK_BODY,
    LEVEL_LIGHT_BODY,
    LEVEL_LIT_EDGE,
    LEVEL_DARK_STRIPE,
    LEVEL_BRIGHT_STRIPE,
    LEVEL_RUST,
    LEVEL_DARK_RUST,
    LEVEL_ROLES /* as a texel's role: transparent or reserved, and so left alone */
} level_role;

#define LEVEL_WORN 0x80 /* beside the role, in the `worn` plane */

/* What a texel of the new picture is. */
enum {
    LEVEL_PAINT = 1,
    LEVEL_BAND = 2,
    LEVEL_SEAM_ACROSS = 4,
    LEVEL_SEAM_UPRIGHT = 8,
    /* These are all paint. */
    LEVEL_UNDER_SEAM = 16,
    LEVEL_WELL_UNDER_SEAM = 32, /* the line below that */
    LEVEL_BESIDE_SEAM = 64,
    LEVEL_UNDER_BAND = 128,
    LEVEL_SEAM = LEVEL_SEAM_ACROSS | LEVEL_SEAM_UPRIGHT
};

/* Births run from 0, the first to wear, to 65535. */
#define LEVEL_LAST_BIRTH 65535
#define LEVEL_GRAIN_SHIFTS 4096

typedef struct level_pattern {
    uint32_t seed;
    bool is_border; /* the one that all variants share */
    uint8_t *grain; /* random bytes, LEVEL_GRAIN_SHIFTS more than a row has */
    uint16_t *grime, *births;
} level_pattern;

typedef struct level_work {
    surf_context *ctx;
    surf_arena arena;
    surf_levels_params params;
    uint32_t width, height;
    float unit;    /* texels in 1/64 m */
    uint32_t line; /* the thickness of a fine mark */

    const surf_image *picture;
    surf_image *snapped;
    surf_image *result; /* whose pixels serve as `roles` until the end */
    uint8_t *roles, *kinds;
    uint8_t *row_kinds; /* for each row, all of its kinds together */
    uint8_t *nearness;  /* to seams and rivets, at the reach of rust */
    uint8_t *shelter;   /* the same, at the reach of dirt; lasts only until grime is ranked */
    uint8_t *lowness;   /* in the band, 255 at its foot; under it, 255 at the top */

    float amount;
    uint8_t *allowance; /* may be NULL */
    level_pattern patterns[2];
    size_t pattern_count;
    float *column_weights, *row_weights; /* of the first pattern, where there are two */
    uint16_t *blended;
    uint8_t *worn;
} level_work;

/* ---- params.c */
uint8_t surf_level_index(const surf_levels_params *params, level_role role);
const char *surf_level_role_name(level_role role);
bool surf_level_is_reserved(const surf_levels_params *params, uint32_t index);

/* ---- study.c: fills in the planes from `kinds` to `lowness`, and leaves its scratch as `worn`. */
surf_status surf_level_study(level_work *w, surf_error *err);

/* ---- births.c */

/* A score for each texel, as a weighted sum; the highest wear first. */
typedef struct level_field {
    const char *name; /* fields of one name share their noises' lattices */
    uint8_t among;    /* the kinds of texel that are ranked; 0 for all */
    surf_octave round[SURF_MAX_OCTAVES], flakes[SURF_MAX_OCTAVES];
    float grime, nearness, shelter, lowness, stipple;
} level_field;

/* For each allowance, the births below which a texel is worn. */
typedef struct level_limit {
    uint16_t births[256];
} level_limit;

/* Ranks one pattern's field. Rows with none of the kinds that it is among are left as they are. */
surf_status surf_level_rank(level_work *w, const level_pattern *pattern, const level_field *field,
                            uint16_t *births, surf_error *err);
/* The same, cheaper, for births that are only ever held against these limits: it leaves values in
 * their order, and changes the limits to match. */
surf_status surf_level_order(level_work *w, const level_pattern *pattern, const level_field *field,
                             level_limit *limits, size_t count, surf_error *err);
/* The births that two patterns' planes give together, or the first's if there is only one. */
const uint16_t *surf_level_blend(level_work *w, const uint16_t *own, const uint16_t *border);

/* Wears `share` at amount 0.5 and strength 1. Wear grows with the amount to the power `haste`. */
level_limit surf_level_limit(const level_work *w, float share, float strength, float haste);

static inline uint8_t level_allowance(const level_work *w, size_t at) {
    return w->allowance ? w->allowance[at] : 255;
}

static inline void level_draw(const level_work *w, size_t at, level_role role) {
    w->worn[at] = (uint8_t)(role | LEVEL_WORN);
}

static inline bool level_is_upright(const level_work *w) {
    return w->params.common.surface == SURF_WEAR_WALL ||
           w->params.common.surface == SURF_WEAR_UPPER;
}

static inline float level_texels(const level_work *w, float meters) {
    return meters * w->params.figures.texels_per_meter;
}

/* ---- stages.c: runs them all, onto `worn`. */
surf_status surf_level_wear(level_work *w, surf_error *err);

/* ---- strokes.c: the stages that are drawn as lines, for one pattern. */
void surf_level_stains(const level_work *w, const level_pattern *pattern);
void surf_level_scrapes(const level_work *w, const level_pattern *pattern);
void surf_level_cracks(const level_work *w, const level_pattern *pattern);

#endif
