/* The keys `camera` and `preview_size`, which every operation with a preview shares. */
#ifndef SURF_GEOM_VIEW_CAMERA_H
#define SURF_GEOM_VIEW_CAMERA_H

#include "base/options.h"
#include "base/vec.h"

#define SURF_ORBIT_FOV 28.0F
#define SURF_FIRST_PERSON_FOV 73.74F /* 90 degrees across a 4:3 picture */

/* Splice it into a mode's table: {SURF_SPLICE(params, view, surf_view_options)}. */
extern const surf_option surf_view_options[];

/* What those keys default to. */
surf_view surf_view_default(void);
/* Checks a caller's view, which may be NULL, and lays it over the defaults. */
surf_status surf_view_adopt(const surf_view *given, surf_view *view, surf_error *err);
/* Refuses keys that contradict each other. For a mode's `check`. */
surf_status surf_camera_check(const surf_camera *camera, surf_error *err);
/* Makes it a first-person camera, as at a level's start, in whatever the user has left open. */
void surf_camera_stand(surf_camera *camera, surf_vec3 eye, surf_vec3 forward);

#endif
