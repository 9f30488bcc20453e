#include "ops/lightbake/traced/recipe_light.h"

#include "image/srgb.h"

#define VALUE(member) SURF_VALUE(surf_light, member)
#define TUPLE(member) SURF_TUPLE(surf_light, member)
#define FAR 1e9

static const surf_option placement_options[] = {
    {"color", VALUE(color), .max = 1, .inits = SURF_INITS(1, 1, 1, 1), .help = "Its colour."},
    {"position", TUPLE(position), .flags = SURF_POSITION, .min = -FAR, .max = FAR,
     .init_text = "none", .help = "Where a point, spot or area light is."},
    {"direction", TUPLE(direction), .min = -FAR, .max = FAR, .init_text = "straight down",
     .help = "The way that a spot, sun or area light's light travels. It may have any length."},
    {"angle", VALUE(angle), .init = 40, .min = 0.01, .max = 360,
     .help = "A spot's whole cone, in degrees."},
    {"soft_angle", VALUE(soft_angle), .max = 360,
     .help = "The inner cone, beyond which a spot fades. 0 is a hard edge."},
    {"radius", VALUE(radius), .max = FAR,
     .help = "Softens shadows: the radius of a point or spot, or of a sun in degrees."},
    {"size", TUPLE(size), .flags = SURF_SPREAD, .min = 1e-6, .max = FAR, .init = 1,
     .help = "An area light's width and height. The width lies level; on a light that faces up or "
             "down, along X."},
    {0},
};

const surf_option surf_map_light_options[] = {
    {"type", VALUE(type), .choices = SURF_CHOICES("point", "spot", "sun", "sky", "area"),
     .help = "The kind of light."},
    {.type = SURF_OPT_SPLICE, .fields = placement_options},
    {"intensity", VALUE(intensity), .init = 300, .min = -1e6, .max = 1e6,
     .help = "As a light entity's `light`. Negative darkens."},
    {"style", VALUE(style), .max = 254, .help = "The light style that it belongs to."},
    {"delay", VALUE(delay), .max = 5, .help = "The falloff, as a light entity's `delay`."},
    {"wait", VALUE(wait), .init = 1, .min = 1e-6, .max = 1e6,
     .help = "How fast it fades with distance, as a light entity's `wait`."},
    {0},
};

const surf_option surf_model_light_options[] = {
    {"type", VALUE(type),
     .choices = SURF_CHOICES("point", "spot", "sun", "sky", "area", "environment"),
     .help = "The kind of light."},
    {.type = SURF_OPT_SPLICE, .fields = placement_options},
    {"intensity", VALUE(intensity), .init = 1, .max = FAR,
     .help = "A point's or spot's irradiance at 1 m, a sun's on a surface that faces it, or the "
             "radiance of a sky or area light. A factor on an environment."},
    {"rotation", VALUE(rotation), .min = -3600, .max = 3600,
     .help = "Turns an environment about +Y, in degrees. At 0 its middle looks along -Z, and at 90 "
             "along -X."},
    {0},
};

void surf_lamp_set_cone(surf_lamp *lamp, float outer, float inner) {
    if (!(inner > 0 && inner < outer)) inner = outer;
    lamp->has_cone = true;
    lamp->cos_outer = (float)surf_cos(surf_radians(SURF_MIN(outer, 360.0F)) / 2);
    lamp->cos_inner = (float)surf_cos(surf_radians(SURF_MIN(inner, 360.0F)) / 2);
}

surf_lamp surf_recipe_lamp(const surf_light *light, surf_vec3 up) {
    surf_lamp lamp = {.position = surf_vec3_from(light->position),
                      .direction = surf_unit(surf_vec3_from(light->direction))};
    if (surf_length(lamp.direction) == 0) lamp.direction = surf_scale(up, -1);
    if (light->type == SURF_LIGHT_SPOT) surf_lamp_set_cone(&lamp, light->angle, light->soft_angle);
    if (light->type == SURF_LIGHT_SUN || light->type == SURF_LIGHT_SKY) lamp.shape = SURF_LAMP_SUN;
    if (light->type == SURF_LIGHT_AREA) {
        surf_vec3 across = surf_unit(surf_cross(up, lamp.direction));
        if (surf_length(across) == 0) across = (surf_vec3){1, 0, 0};
        lamp.shape = SURF_LAMP_PANEL;
        lamp.sides[0] = surf_scale(across, light->size[0] / 2);
        lamp.sides[1] = surf_scale(surf_cross(lamp.direction, across), light->size[1] / 2);
    }
    return lamp;
}

surf_vec3 surf_light_color(const surf_light *light) {
    return (surf_vec3){surf_srgb_to_linear(light->color.r), surf_srgb_to_linear(light->color.g),
                       surf_srgb_to_linear(light->color.b)};
}

void surf_light_init(surf_light *light) {
    *light = (surf_light){0};
    surf_options_init(surf_model_light_options, light);
}

void surf_light_init_for_map(surf_light *light) {
    *light = (surf_light){0};
    surf_options_init(surf_map_light_options, light);
}
