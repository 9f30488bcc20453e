/* Lights as a recipe gives them, to a map or to a model. */
#ifndef SURF_OPS_LIGHTBAKE_TRACED_RECIPE_LIGHT_H
#define SURF_OPS_LIGHTBAKE_TRACED_RECIPE_LIGHT_H

#include "base/options.h"
#include "ops/lightbake/traced/integrator.h"

#define SURF_MAX_RECIPE_LIGHTS 4096
#define SURF_MAX_BOUNCES 256
#define SURF_MAX_LIGHT_SAMPLES 65536

extern const surf_option surf_map_light_options[], surf_model_light_options[];

/* Its place, aim, cone and sides. Colour, power, falloff and softness are the front end's. */
surf_lamp surf_recipe_lamp(const surf_light *light, surf_vec3 up);
/* Gives a lamp a cone, from whole angles in degrees. An inner one of 0 is a hard edge. */
void surf_lamp_set_cone(surf_lamp *lamp, float outer, float inner);

/* Linear, and without its intensity. */
surf_vec3 surf_light_color(const surf_light *light);

static inline double surf_radians(double degrees) {
    return degrees * (SURF_PI / 180);
}

#endif
