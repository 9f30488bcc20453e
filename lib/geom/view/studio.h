/* The previews' lighting: four soft boxes in a softly lit room, with Cook-Torrance
 * highlights. Directions are the viewer's: x right, y up and z toward the camera. */
#ifndef SURF_GEOM_VIEW_STUDIO_H
#define SURF_GEOM_VIEW_STUDIO_H

#include "base/vec.h"

/* A panel that lies as a floor, a unit from its near edge to its far one. */
typedef struct surf_studio_floor {
    surf_vec3 right, ahead, up;
    surf_vec3 eye; /* along those, from its middle */
    bool outdoors; /* it mirrors a sky and roofs, and no windows */
} surf_studio_floor;

typedef struct surf_studio_point {
    surf_vec3 normal, to_eye; /* unit */
    surf_vec3 albedo;         /* linear */
    float roughness, metallic;
    float openness; /* the share of the room that is in sight */
    float key;      /* the share of the key light that is */
    bool windows;   /* the room has some, which give a level pool something to reflect */
    const surf_studio_floor *floor; /* if given, they stand where it mirrors them */
} surf_studio_point;

/* The unit direction toward the key light. */
surf_vec3 surf_studio_key(void);
/* Linear light. A matt surface that faces the camera shows about its own albedo. */
surf_vec3 surf_studio_shade(const surf_studio_point *point);
/* Brings light into 0..1: unchanged up to a knee, then rolling off toward white. */
surf_vec3 surf_studio_expose(surf_vec3 light);

#endif
