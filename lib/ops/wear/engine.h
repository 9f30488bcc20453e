/* Wear on textures and models. Both looks (look.h) share the survey. The drawn one has three steps
 * that each fill planes of a byte for each texel:
 *
 * - The survey says where the surface invites wear. It comes from the maps, or from a model.
 * - A pattern adds noise, and gives each texel of each layer its birth. It depends on the seed.
 * - Painting compares the births with an amount, and writes the maps. */
#ifndef SURF_OPS_WEAR_ENGINE_H
#define SURF_OPS_WEAR_ENGINE_H

#include "base/maths.h"
#include "base/noise.h"
#include "ops/wear/common.h"
#include "ops/wear/drawn/materials.h"

#define WEAR_OUTPUTS (SURF_WEAR_DUST_MASK + 1)

/* A birth is stored in hundredths of an amount. No strength reaches the last value. */
#define WEAR_BIRTH_STEPS 100.0F
#define WEAR_NEVER 255

/* Below this span, marks are drawn texel by texel as a pixel artist would, without soft edges. */
#define WEAR_PIXEL_ART 200
/* Below this one, a whole brick may be three texels high. */
#define WEAR_TINY 48

typedef enum wear_feature {
    WEAR_SEAM,   /* joints and creases */
    WEAR_TIGHT,  /* the first few texels around them */
    WEAR_HOLLOW, /* their wider shelter */
    WEAR_EDGE,   /* exposed edges */
    WEAR_LEDGE,  /* where water gathers before it runs down */
    WEAR_DETAIL, /* 128, plus how much lighter or higher than its surroundings */
    WEAR_TOP,    /* how far the surface faces up; on a picture, the plane is NULL */
    WEAR_FEATURES
} wear_feature;

typedef enum wear_layer {
    WEAR_GRIME,
    WEAR_CHIP,
    WEAR_BLOTCH,
    WEAR_MOSS, /* NULL unless there is moss */
    WEAR_DUST, /* likewise */
    WEAR_DECAY,
    WEAR_RUN,  /* stains from chips */
    WEAR_DRIP, /* dirt from ledges */
    WEAR_SCRAPE,
    WEAR_CRACK,
    /* These are not births, but the texture that painting gives to its colours. */
    WEAR_GRAIN,
    WEAR_MOTTLE,
    WEAR_STRAND, /* how far water runs in this column */
    WEAR_LAYERS
} wear_layer;

typedef struct wear_pattern {
    uint8_t *planes[WEAR_LAYERS];
} wear_pattern;

/* The bricks, tiles or plates between the seams, on a grid of `block` texels. */
typedef struct wear_cells {
    uint32_t block, columns;
    uint8_t *names; /* alike within a cell, and seldom between two; NULL on a model */
} wear_cells;

struct surf_weathering {
    surf_context *ctx;
    surf_arena arena;
    surf_wear_params params; /* its pointers last only while the weathering is made */
    const struct wear_look *look;
    const struct wear_company *company; /* NULL unless it is a sheet of an asset */
    const char *blamed;                 /* the key that a refusal to make it is about */
    surf_pbr_set set;
    uint32_t width, height;
    float span; /* texels in the length that all marks are sized by */
    surf_green green;

    uint8_t *solid;     /* 0 where a texel, such as a hole, is in no statistic; may be NULL */
    uint8_t *allowance; /* as from surf_wear_allowance, and 0 where nothing may be written */
    uint8_t *features[WEAR_FEATURES];
    uint8_t *lamps; /* how far each texel is a lamp; NULL if none is */
    wear_cells cells;
    float tone; /* the albedo's median lightness, 0 to 1 */
    bool upright_grain;
    struct wear_shape *shape; /* NULL on a picture */

    struct wear_photo *photo; /* the photo look's own */

    /* The drawn look's own. */
    wear_material material;
    surf_image *snapped; /* the albedo in the given palette */
    wear_pattern pattern, border;
    uint32_t variant;             /* that `pattern` holds; SURF_WEAR_BORDER for none */
    struct wear_palette *palette; /* NULL unless the albedo is indexed */
};

/* Fails, and notes the key that is at fault. */
#define wear_refuse(w, key, err, ...)                                                              \
    ((w)->blamed = (key), surf_fail(err, SURF_E_ARGUMENT, __VA_ARGS__))

static inline uint8_t *wear_new_plane(const surf_weathering *w, surf_arena *arena) {
    return SURF_NEW(arena, uint8_t, (size_t)w->width * w->height);
}

/* Where a plane's row lies, or NULL for a plane that is. */
static inline uint8_t *wear_row(const surf_weathering *w, uint8_t *plane, size_t y) {
    return plane ? plane + y * w->width : NULL;
}

/* Rows in a chunk of a heavy loop: enough to repay the noise's lattice rows and painting's two
 * extra rows of relief. */
static inline size_t wear_band(const surf_weathering *w) {
    return 64 + 16384 / w->width;
}

static inline bool wear_has_gravity(const surf_weathering *w) {
    return w->shape || w->params.common.surface <= SURF_WEAR_UPPER;
}

/* How much later a stroke is born at this many half widths from its middle. */
static inline float wear_stroke_delay(float off) {
    return off * (0.25F + 0.4F * off);
}

/* Counts the values of a plane's solid texels; of a large plane, those in evenly spaced rows. */
void surf_wear_histogram(const surf_weathering *w, const uint8_t *plane, uint32_t counts[256]);
/* The least value that this share of the counted texels does not exceed. */
int32_t surf_wear_percentile(const uint32_t counts[256], uint64_t percent);
/* Replaces each value with its entry in the table. */
void surf_wear_remap(const surf_weathering *w, uint8_t *plane, const uint8_t table[256]);

typedef enum wear_joints {
    WEAR_JOINTS_DARK,
    WEAR_JOINTS_LIGHT,
    WEAR_JOINTS_GREY,
    WEAR_JOINT_KINDS
} wear_joints;

static inline uint8_t wear_lightness(const uint8_t rgb[3]) {
    return (uint8_t)((rgb[0] * 69 + rgb[1] * 161 + rgb[2] * 26) >> 8);
}

/* A measure of colour that is low in joints of this kind. */
static inline uint8_t wear_joint_value(wear_joints kind, const uint8_t rgb[3]) {
    if (kind != WEAR_JOINTS_GREY)
        return kind == WEAR_JOINTS_DARK ? wear_lightness(rgb)
                                        : (uint8_t)(255 - wear_lightness(rgb));
    return (uint8_t)(SURF_MAX(rgb[0], SURF_MAX(rgb[1], rgb[2])) -
                     SURF_MIN(rgb[0], SURF_MIN(rgb[1], rgb[2])));
}

/* `reach` is half the width of the widest joint. */
wear_joints surf_wear_joints(const surf_image *albedo, uint32_t reach);
/* Fills `solid`, `tone`, `lamps`, `upright_grain` and the features that the maps show; and on a
 * picture `cells`. */
surf_status surf_wear_survey(surf_weathering *w, surf_error *err);
surf_status surf_wear_find_lamps(surf_weathering *w, const uint8_t *lightness, surf_error *err);
surf_status surf_wear_find_cells(surf_weathering *w, surf_error *err);

/* Makes `pattern` that of a variant. */
surf_status surf_wear_choose_variant(surf_weathering *w, uint32_t variant, surf_error *err);
/* Draws scrapes and cracks on a picture whose other layers are made. */
void surf_wear_draw_strokes(const surf_weathering *w, uint32_t seed, wear_pattern *pattern);

/* Paints each picture of `outputs` that is not NULL, from `pattern`. */
surf_status surf_wear_paint(const surf_weathering *w, float amount,
                            surf_image *const outputs[WEAR_OUTPUTS], surf_error *err);
/* Paints some evenly spaced texels of the albedo, and gives the colours of those that are worn. */
surf_status surf_wear_paint_samples(const surf_weathering *w, float amount, uint8_t (*colors)[4],
                                    size_t capacity, size_t *count, surf_error *err);

#endif
