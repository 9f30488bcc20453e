/* What a layer of liquid does to light: it tints what comes back from the ground, by Beer and
 * Lambert's law, and hides it behind its own colour. All is in linear light. */
#ifndef SURF_OPS_WETSIM_FILM_OPTICS_H
#define SURF_OPS_WETSIM_FILM_OPTICS_H

#include "base/vec.h"
#include "surftool.h"

#define FILM_CURES 16
#define FILM_THICKNESSES 96

/* Ground of colour c shows as c * through + own. */
typedef struct film_light {
    surf_vec3 through, own;
    float hidden; /* the share of the ground that does not show at all */
} film_light;

typedef struct film_optics {
    film_light table[FILM_CURES + 1][FILM_THICKNESSES + 1];
    surf_vec3 halo;
} film_optics;

surf_vec3 surf_film_linear(surf_color color);
void surf_film_optics_init(film_optics *optics, const surf_liquid *liquid);
/* `cure` runs from 0, fresh, to 1, dry. The thickness is in cells. */
film_light surf_film_light(const film_optics *optics, float cure, float thickness);

static inline surf_vec3 film_mix(surf_vec3 a, surf_vec3 b, float t) {
    return surf_along(a, surf_sub(b, a), t);
}

static inline film_light film_mix_light(film_light a, film_light b, float t) {
    return (film_light){film_mix(a.through, b.through, t), film_mix(a.own, b.own, t),
                        surf_lerp(a.hidden, b.hidden, t)};
}

#endif
