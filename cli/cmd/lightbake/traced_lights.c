#include "cmd/lightbake/traced.h"

enum {
    POINT = 1 << SURF_LIGHT_POINT,
    SPOT = 1 << SURF_LIGHT_SPOT,
    SUN = 1 << SURF_LIGHT_SUN,
    AREA = 1 << SURF_LIGHT_AREA,
    ENVIRONMENT = 1 << SURF_LIGHT_ENVIRONMENT,
    PLACED = POINT | SPOT | AREA
};

#define KEY(member, types)                                                                         \
    { #member, offsetof(surf_light, member), sizeof SURF_MEMBER(surf_light, member), types }

static const struct {
    const char *name;
    size_t offset, size;
    unsigned types;
} typed_keys[] = {
    KEY(position, PLACED),
    KEY(direction, SPOT | SUN | AREA),
    KEY(angle, SPOT),
    KEY(soft_angle, SPOT),
    KEY(radius, POINT | SPOT | SUN),
    KEY(size, AREA),
    KEY(delay, PLACED),
    KEY(wait, PLACED),
    KEY(rotation, ENVIRONMENT),
};

static surf_status check_light(job *job, const surf_light *light, surf_error *err) {
    const char *type =
        surf_options_find(surf_model_light_options, "type", NULL)->choices[light->type];
    for (size_t i = 0; i < SURF_COUNT(typed_keys); i++) {
        const char *field = (const char *)light + typed_keys[i].offset;
        if (typed_keys[i].types >> light->type & 1 || !job_given(job, field, typed_keys[i].size))
            continue;
        surf_status status = surf_fail(
            err, SURF_E_ARGUMENT, "a light of type %s has no `%s`; remove it, or change `type`",
            type, typed_keys[i].name);
        return job_status_at(job, field, typed_keys[i].size, status, err);
    }
    if (PLACED >> light->type & 1 && !JOB_GIVEN(job, light->position))
        return JOB_REFUSE(job, *light, err, "a light of type %s needs a `position`", type);
    if (JOB_GIVEN(job, light->direction) &&
        surf_length(surf_unit(surf_vec3_from(light->direction))) == 0)
        return JOB_REFUSE(job, light->direction, err,
                          "`direction` has no length; give the way that the light travels");
    if (light->soft_angle > light->angle)
        return JOB_REFUSE(job, light->soft_angle, err,
                          "`soft_angle` is the inner cone; make it no wider than `angle`");
    if (light->type == SURF_LIGHT_SUN && light->radius > 90)
        return JOB_REFUSE(job, light->radius, err, "a sun's `radius` is in degrees, up to 90");
    return SURF_OK;
}

surf_status traced_check_lights(job *job, const surf_light *lights, size_t count, surf_error *err) {
    for (size_t i = 0; i < count; i++) SURF_TRY(check_light(job, &lights[i], err));
    return SURF_OK;
}
