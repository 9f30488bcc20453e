/* The photo look. Its surveys say what is known of each place, its kernels (scene.h) paint a place
 * from that alone, and rows.c carries texels between the maps and the kernels. */
#ifndef SURF_OPS_WEAR_PHOTO_PHOTO_H
#define SURF_OPS_WEAR_PHOTO_PHOTO_H

#include "ops/wear/look.h"
#include "ops/wear/photo/scene.h"

/* What a height map's black and white are taken to lie apart. */
#define PHOTO_HEIGHT_RANGE_MM 8.0F

/* An initialiser for the maps of a surf_wear_grunge, by effect. */
// clang-format off
#define PHOTO_GRUNGE_MAPS(g) {[FX_GRIME] = (g)->grime, [FX_STAINS] = (g)->stains, \
    [FX_CHIPS] = (g)->chips, [FX_SCRAPES] = (g)->scrapes, [FX_BLOTCHES] = (g)->blotches, \
    [FX_CRACKS] = (g)->cracks, [FX_MOSS] = (g)->moss, [FX_DUST] = (g)->dust}
// clang-format on

/* Floats on a grid that wraps and covers the picture. */
typedef struct photo_grid {
    uint32_t columns, rows;
    float *values;
} photo_grid;

/* A grunge map, with mean 0 and deviation 1. */
typedef struct photo_grunge {
    photo_grid maps[PHOTO_EFFECTS]; /* `values` is NULL for an effect that has none */
    float repeats;
} photo_grunge;

typedef struct wear_photo {
    photo_scene scene;
    photo_grunge grunge;
    /* Of a picture. */
    photo_grid to_joint;   /* millimetres */
    photo_grid runs[2][2]; /* dirt and corrosion, of the variant and of the shared border */
    bool has_units;
    /* Of a model. */
    struct photo_site *site, *own_site; /* the second is NULL if the first is borrowed */
    struct photo_patches *patches;
} wear_photo;

/* Bilinear, at a place where the whole grid is 1 by 1. */
float surf_photo_grid_at(const photo_grid *grid, float u, float v);

/* Fills in a scene's materials, strengths and steering. `metal` is as in wear_company. */
void surf_photo_dress(photo_scene *scene, const surf_wear_params *params, surf_wear_material metal);

/* A texel's, or 0 if the set does not say. */
uint8_t surf_photo_metalness(const surf_weathering *w, uint32_t x, uint32_t y);

/* `side` is the most texels that one repeat of a map is to have. */
surf_status surf_photo_grunge_read(surf_context *ctx, const surf_wear_grunge *given, uint32_t side,
                                   surf_arena *arena, photo_grunge *out, surf_error *err);
/* Sets AT_GRUNGE from places' positions and normals. */
void surf_photo_grunge_places(const photo_grunge *grunge, const photo_scene *scene, size_t count,
                              photo_places *places);

/* Pictures and models each have these three: a survey, what must be done before an amount of a
 * variant is painted, and the facts of `count` texels of a row. Their AT_AMOUNT is the share of the
 * amount that each is allowed. */
surf_status surf_photo_survey_picture(surf_weathering *w, surf_error *err);
surf_status surf_photo_ready_picture(surf_weathering *w, float amount, uint32_t variant,
                                     surf_error *err);
void surf_photo_picture_places(const surf_weathering *w, uint32_t x, uint32_t y, size_t count,
                               photo_places *out);
surf_status surf_photo_survey_model(surf_weathering *w, surf_error *err);
surf_status surf_photo_ready_model(surf_weathering *w, float amount, uint32_t variant,
                                   surf_error *err);
void surf_photo_model_places(const surf_weathering *w, uint32_t x, uint32_t y, size_t count,
                             photo_places *out);

/* The share of the amount that a texel gets, from the masks and lamps. */
static inline float photo_allowance(const surf_weathering *w, size_t at) {
    float share = w->allowance ? (float)w->allowance[at] / 255 : 1;
    return w->lamps ? share * surf_lerp(1, w->params.lamp_amount, (float)w->lamps[at] / 255)
                    : share;
}

surf_status surf_photo_paint_maps(const surf_weathering *w, float amount,
                                  surf_image *const outputs[WEAR_OUTPUTS], surf_error *err);

#endif
