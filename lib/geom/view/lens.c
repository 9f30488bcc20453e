#include "geom/view/lens.h"

#define UNSET SURF_CAMERA_UNSET
#define DEGREE (SURF_PI / 180)
#define NEAR_SHARE 1e-5   /* of the model's size */
#define LIGHT_DISTANCE 16 /* in model sizes */

static double size_of(const surf_model *model) {
    double size = surf_model_size(model);
    return size > 1e-20 ? size : 1;
}

static surf_dvec3 middle_of(const surf_model *model) {
    surf_box box = model->bounds;
    return (surf_dvec3){((double)box.min.x + box.max.x) / 2, ((double)box.min.y + box.max.y) / 2,
                        ((double)box.min.z + box.max.z) / 2};
}

static surf_dvec3 point_from(const float xyz[3]) {
    return (surf_dvec3){xyz[0], xyz[1], xyz[2]};
}

static void move(surf_lens *lens, surf_vec3 direction, double distance) {
    lens->eye =
        (surf_dvec3){lens->eye.x + direction.x * distance, lens->eye.y + direction.y * distance,
                     lens->eye.z + direction.z * distance};
}

static surf_vec3 upright(surf_up_axis up, double x, double y, double z) {
    return up == SURF_UP_Z ? (surf_vec3){(float)x, (float)-z, (float)y}
                           : (surf_vec3){(float)x, (float)y, (float)z};
}

static void turn(surf_lens *lens, surf_up_axis up, double yaw, double pitch) {
    double sy = surf_sin(yaw), cy = surf_cos(yaw), sp = surf_sin(pitch), cp = surf_cos(pitch);
    lens->right = upright(up, cy, 0, -sy);
    lens->up = upright(up, -sy * sp, cp, -cy * sp);
    lens->forward = upright(up, -sy * cp, -sp, -cy * cp);
}

static void turn_toward(surf_lens *lens, surf_up_axis up, surf_dvec3 way) {
    if (up == SURF_UP_Z) way = (surf_dvec3){way.x, way.z, -way.y};
    double level = sqrt(way.x * way.x + way.z * way.z);
    turn(lens, up, level > 0 ? surf_atan2(-way.x, -way.z) : 0, surf_atan2(-way.y, level));
}

/* Backs away until every corner is within the slopes, and if it `may_slide` centres them too. */
static void back_away(surf_lens *lens, const surf_model *model, double slope_x, double slope_y,
                      bool may_slide) {
    double reach[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY}, nearest = 0;
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        surf_dvec3 p = surf_lens_local(lens, model->positions[i]);
        double past[4] = {p.x - slope_x * p.z, -p.x - slope_x * p.z, p.y - slope_y * p.z,
                          -p.y - slope_y * p.z};
        for (int side = 0; side < 4; side++) reach[side] = SURF_MAX(reach[side], past[side]);
        nearest = SURF_MIN(nearest, p.z);
    }
    if (model->triangle_count == 0) return;
    double across = SURF_MAX(reach[0], reach[1]), down = SURF_MAX(reach[2], reach[3]);
    if (may_slide) {
        move(lens, lens->right, (reach[0] - reach[1]) / 2);
        move(lens, lens->up, (reach[2] - reach[3]) / 2);
        across = (reach[0] + reach[1]) / 2;
        down = (reach[2] + reach[3]) / 2;
    }
    double distance = SURF_MAX(across / slope_x, down / slope_y);
    move(lens, lens->forward, -SURF_MAX(distance, 100 * lens->near - nearest));
}

surf_lens surf_lens_frame(const surf_camera *camera, surf_framing framing, const surf_model *model,
                          uint32_t width, uint32_t height) {
    bool placed = camera->position[0] != UNSET, aimed = camera->target[0] != UNSET;
    bool turned = camera->yaw != UNSET || camera->pitch != UNSET;
    double fov = camera->fov != UNSET ? camera->fov
                 : placed             ? SURF_FIRST_PERSON_FOV
                                      : SURF_ORBIT_FOV;
    double slope = surf_sin(fov * DEGREE / 2) / surf_cos(fov * DEGREE / 2);
    surf_dvec3 target = aimed ? point_from(camera->target) : middle_of(model);
    surf_lens lens = {.width = width,
                      .height = height,
                      .eye = placed ? point_from(camera->position) : target,
                      .focal = height * 0.5 / slope * camera->zoom,
                      .near = size_of(model) * NEAR_SHARE};
    if (placed) framing.yaw = framing.pitch = 0;
    if (placed && !turned)
        turn_toward(
            &lens, camera->up,
            (surf_dvec3){target.x - lens.eye.x, target.y - lens.eye.y, target.z - lens.eye.z});
    else
        turn(&lens, camera->up, (camera->yaw != UNSET ? camera->yaw : framing.yaw) * DEGREE,
             (camera->pitch != UNSET ? camera->pitch : framing.pitch) * DEGREE);
    slope *= framing.fill;
    if (!placed) back_away(&lens, model, slope * width / height, slope, !aimed);
    return lens;
}

surf_lens surf_lens_distant(const surf_model *model, surf_vec3 toward_light, uint32_t side) {
    double size = size_of(model);
    surf_lens lens = {.width = side,
                      .height = side,
                      .eye = middle_of(model),
                      .focal = side * LIGHT_DISTANCE * 0.98,
                      .near = size};
    turn_toward(&lens, SURF_UP_Y, (surf_dvec3){-toward_light.x, -toward_light.y, -toward_light.z});
    move(&lens, lens.forward, -size * LIGHT_DISTANCE);
    return lens;
}

/* Homogeneous rasterisation, after Olano and Greer (1997): a corner's weight is the volume that
 * the pixel's ray spans with the other two. */
surf_seen_triangle surf_lens_see(const surf_lens *lens, const surf_vec3 corners[3]) {
    surf_seen_triangle seen;
    for (int k = 0; k < 3; k++) seen.corners[k] = surf_lens_local(lens, corners[k]);
    double step = 1 / lens->focal;
    for (int k = 0; k < 3; k++) {
        surf_dvec3 a = seen.corners[(k + 2) % 3], b = seen.corners[(k + 1) % 3];
        surf_dvec3 n = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
        double dx = -n.x * step, dy = n.y * step;
        seen.weights[k] =
            (surf_gradient){dx, dy, -n.z - (dx * lens->width + dy * lens->height) / 2};
        surf_dvec3 own = seen.corners[k];
        seen.volume = -(n.x * own.x + n.y * own.y + n.z * own.z);
    }
    return seen;
}

int surf_lens_clip(const surf_lens *lens, const surf_dvec3 corners[3], surf_point outline[4]) {
    int count = 0;
    for (int i = 0, last = 2; i < 3; last = i++) {
        bool ahead = corners[i].z >= lens->near;
        if (ahead != (corners[last].z >= lens->near)) {
            /* From the end that is ahead, so that neighbours find the same point. */
            surf_dvec3 in = corners[ahead ? i : last], out = corners[ahead ? last : i];
            double t = (in.z - lens->near) / (in.z - out.z);
            surf_dvec3 cut = {in.x + (out.x - in.x) * t, in.y + (out.y - in.y) * t, lens->near};
            outline[count++] = surf_lens_project(lens, cut);
        }
        if (ahead) outline[count++] = surf_lens_project(lens, corners[i]);
    }
    return count;
}

surf_vec2 surf_seen_weights(const surf_seen_triangle *seen, surf_point pixel) {
    double u = surf_gradient_at(seen->weights[1], pixel),
           v = surf_gradient_at(seen->weights[2], pixel);
    double scale = 1 / (surf_gradient_at(seen->weights[0], pixel) + u + v);
    return (surf_vec2){(float)SURF_CLAMP(u * scale, -1e4, 1e4),
                       (float)SURF_CLAMP(v * scale, -1e4, 1e4)};
}
