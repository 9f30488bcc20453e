#include "geom/view/camera.h"

#define UNSET SURF_CAMERA_UNSET

static const surf_option camera_options[] = {
    {"position", SURF_TUPLE(surf_camera, position), .flags = SURF_POSITION, .min = -1e12,
     .max = 1e12, .init = UNSET,
     .init_text = "far enough to see the whole model; in a level, the player's start",
     .help = "Where the camera stands, in the model's space."},
    {"target", SURF_TUPLE(surf_camera, target), .flags = SURF_POSITION, .min = -1e12, .max = 1e12,
     .init = UNSET, .init_text = "the middle of the model", .help = "The point that it looks at."},
    {"yaw", SURF_VALUE(surf_camera, yaw), .min = -360, .max = 360, .init = UNSET,
     .init_text = "30; 0 for a flat material",
     .help = "Degrees by which it has circled to the right from the front, which faces +Z."},
    {"pitch", SURF_VALUE(surf_camera, pitch), .min = -90, .max = 90, .init = UNSET,
     .init_text = "18; 0 for a flat material", .help = "Degrees by which it looks down."},
    {"fov", SURF_VALUE(surf_camera, fov), .min = 1, .max = 160, .init = UNSET,
     .init_text = "28, or 74 from a given position",
     .help = "The field of view from top to bottom, in degrees."},
    {"zoom", SURF_VALUE(surf_camera, zoom), .min = 0.01, .max = 1000, .init = 1,
     .help = "Magnifies the middle of the picture."},
    {"up", SURF_VALUE(surf_camera, up), .choices = SURF_CHOICES("y", "z"),
     .help = "The model's upward axis. With `z` its front faces -Y."},
    {0},
};

const surf_option surf_view_options[] = {
    {SURF_TAG(surf_view)},
    {"preview_size", SURF_TUPLE(surf_view, size), .flags = SURF_SPREAD, .min = 1,
     .max = SURF_MAX_SIDE,
     .init_text = "[1024, 768], or less for a small bake; a flat material's own shape",
     .help = "The size of `preview` in pixels."},
    {"camera", SURF_GROUP(surf_view, camera, camera_options),
     .help = "Where `preview` is seen from."},
    {0},
};

void surf_view_init(surf_view *view, size_t size) {
    SURF_PARAMS_INIT(surf_view_options, surf_view, view, size);
}

surf_status surf_view_adopt(const surf_view *given, surf_view *view, surf_error *err) {
    SURF_TRY(surf_params_adopt(surf_view_options, given, view, sizeof *view, err));
    return surf_camera_check(&view->camera, err);
}

surf_view surf_view_default(void) {
    surf_view view = {0};
    surf_options_init(surf_view_options, &view);
    return view;
}

static bool is_turned(const surf_camera *camera) {
    return camera->yaw != UNSET || camera->pitch != UNSET;
}

surf_status surf_camera_check(const surf_camera *camera, surf_error *err) {
    if (camera->position[0] == UNSET || camera->target[0] == UNSET) return SURF_OK;
    if (is_turned(camera))
        return surf_fail(err, SURF_E_ARGUMENT,
                         "the camera's position and target already fix its direction; remove yaw "
                         "and pitch, or one of those two");
    const float *from = camera->position, *to = camera->target;
    if (from[0] == to[0] && from[1] == to[1] && from[2] == to[2])
        return surf_fail(err, SURF_E_ARGUMENT,
                         "the camera's position is the same as its target; move one of them");
    return SURF_OK;
}

void surf_camera_stand(surf_camera *camera, surf_vec3 eye, surf_vec3 forward) {
    bool aimed = camera->target[0] != UNSET;
    if (camera->position[0] == UNSET && !(aimed && is_turned(camera)))
        for (int axis = 0; axis < 3; axis++) camera->position[axis] = surf_axis(eye, axis);
    if (camera->fov == UNSET) camera->fov = SURF_FIRST_PERSON_FOV;
    if (aimed) return;
    if (camera->up == SURF_UP_Z) forward = (surf_vec3){forward.x, forward.z, -forward.y};
    double level = sqrtf(forward.x * forward.x + forward.z * forward.z);
    if (camera->yaw == UNSET)
        camera->yaw = (float)(surf_atan2(-forward.x, -forward.z) * (180 / SURF_PI));
    if (camera->pitch == UNSET)
        camera->pitch = (float)(surf_atan2(-forward.y, level) * (180 / SURF_PI));
}
