/* Wear that follows a model's shape. */
#ifndef SURF_OPS_WEAR_SHAPE_H
#define SURF_OPS_WEAR_SHAPE_H

#include "geom/asset/model.h"
#include "ops/wear/engine.h"

/* For a surf_wear_model, without the model. */
extern const surf_option surf_wear_model_options[];

uint64_t surf_wear_overlapping_texels(const surf_weathering *w);

/* Makes w->shape, and sets the span. */
surf_status surf_wear_shape_create(surf_weathering *w, const surf_wear_model *model,
                                   surf_error *err);
void surf_wear_shape_destroy(struct wear_shape *shape);
/* Adds to the features, and narrows `solid` and `allowance` to the model. */
surf_status surf_wear_survey_shape(surf_weathering *w, surf_error *err);
/* Where the texels of a row lie, in texels from the model's middle, with y against gravity. */
void surf_wear_shape_row(const surf_weathering *w, uint32_t y, float *const xyz[3]);
/* Carries stains down the model, and draws its scrapes and cracks. */
surf_status surf_wear_mark_shape(const surf_weathering *w, uint32_t seed, wear_pattern *pattern,
                                 surf_error *err);

#endif
