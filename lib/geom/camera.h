/* The keys `camera` and `preview_size`, which every operation with a preview shares. */
#ifndef SURF_GEOM_CAMERA_H
#define SURF_GEOM_CAMERA_H

#include "base/options.h"
#include "base/vec.h"

#define SURF_CAMERA_UNSET 0x1p100F /* the value of a field that is left to be worked out */
#define SURF_ORBIT_FOV 28.0F
#define SURF_FIRST_PERSON_FOV 73.74F /* 90 degrees across a 4:3 picture */

typedef enum surf_up_axis { SURF_UP_Y, SURF_UP_Z } surf_up_axis;

/* Without a position it circles the model, at the distance where all of it is in view. */
typedef struct surf_camera {
    float position[3], target[3];
    float yaw, pitch; /* degrees; yaw 0 looks along -Z (+Y if Z is up), pitch 90 straight down */
    float fov;        /* degrees, from top to bottom */
    float zoom;
    surf_up_axis up;
} surf_camera;

typedef struct surf_view {
    uint32_t size[2]; /* 0 for the default */
    surf_camera camera;
} surf_view;

/* Splice it into a mode's table: {SURF_SPLICE(params, view, surf_view_options)}. */
extern const surf_option surf_view_options[];

/* What those keys default to. */
surf_view surf_view_default(void);
/* Refuses keys that contradict each other. For a mode's `check`. */
surf_status surf_camera_check(const surf_camera *camera, surf_error *err);
/* Makes it a first-person camera, as at a level's start, in whatever the user has left open. */
void surf_camera_stand(surf_camera *camera, surf_vec3 eye, surf_vec3 forward);

#endif
