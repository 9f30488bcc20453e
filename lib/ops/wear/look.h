/* A look: one way to turn a set of maps and its survey into worn maps. */
#ifndef SURF_OPS_WEAR_LOOK_H
#define SURF_OPS_WEAR_LOOK_H

#include "ops/wear/engine.h"

typedef struct wear_look {
    /* Surveys the set, on a model if that is not NULL. The params are settled and checked. */
    surf_status (*study)(surf_weathering *w, const surf_wear_model *model, surf_error *err);
    /* Paints each picture of `outputs` that is not NULL. */
    surf_status (*render)(surf_weathering *w, float amount, uint32_t variant,
                          surf_image *const outputs[WEAR_OUTPUTS], surf_error *err);
    /* Frees what is not in the weathering's arena, however far `study` came. */
    void (*forget)(surf_weathering *w);
    bool makes_maps; /* it can render a map that the set lacks */
} wear_look;

extern const wear_look surf_wear_drawn_look, surf_wear_photo_look;

static inline bool wear_is_photo(const surf_wear_params *params) {
    return params->look == SURF_WEAR_USUAL_LOOK ? params->material > SURF_WEAR_BRICK
                                                : params->look == SURF_WEAR_PHOTO;
}

/* Refuses a key that the look has no use for, and then names it in `key`. */
surf_status surf_wear_check_look(const surf_wear_params *params, const char **key, surf_error *err);
/* Sets `allowance` from the masks, and then surveys the set. Holes, and texels of the albedo whose
 * indices are `reserved` (which may be NULL), are allowed nothing. */
surf_status surf_wear_allow_and_survey(surf_weathering *w, const bool *reserved, surf_error *err);

/* Where a sheet stands in an asset that is worn in the photo look. */
typedef struct wear_company {
    struct photo_site *site;  /* the survey that all sheets share; borrowed */
    surf_wear_material metal; /* what its texels of metal are, or SURF_WEAR_AUTO for no other */
} wear_company;

/* surf_weathering_create_on, in a company that may be NULL. After SURF_E_ARGUMENT, `blamed` (which
 * may be NULL) names the key that is at fault. */
surf_status surf_weathering_create_in(surf_context *ctx, const surf_pbr_set *set,
                                      const surf_wear_params *params, const surf_wear_model *model,
                                      const wear_company *company, surf_weathering **out,
                                      const char **blamed, surf_error *err);

#endif
