/* Computes a Quake map's light from its entities, by the rules of ericw-tools' `light`. */
#ifndef SURF_OPS_LIGHTBAKE_TRACED_RELIGHT_H
#define SURF_OPS_LIGHTBAKE_TRACED_RELIGHT_H

#include "base/run.h"
#include "geom/level/level.h"
#include "ops/lightbake/traced/recipe_light.h"

extern const surf_option surf_relight_options[];

typedef struct surf_relit {
    surf_level_light grey; /* the largest channel of each sample */
    bool restyled;         /* entities were given styles, which the game needs */
    size_t lights, lit_faces, smooth_faces;
} surf_relit;

/* Replaces the level's light with RGB samples 16 texels apart, in at most four styles to a face.
 * `palette` colours glass and bounced light; without one they are grey. After a failure the level
 * is only fit to be destroyed. */
surf_status surf_relight(surf_context *ctx, surf_level *level, const surf_palette *palette,
                         const surf_relight_params *params, surf_relit *out, surf_error *err);

/* Refuses a key or value of `worldspawn` that would change nothing. */
surf_status surf_relight_check_override(const surf_entity_pair *pair, surf_error *err);

#endif
