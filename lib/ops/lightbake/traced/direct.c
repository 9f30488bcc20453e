/* Direct light. A lamp's unshadowed amount is worked out exactly, and only the share of it that is
 * in view is sampled, so there is noise in penumbras and nowhere else. */
#include "ops/lightbake/traced/integrator.h"

#include "geom/ray/beam.h"

#include <string.h>

static uint32_t lowest_bit(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits);
}

bool surf_tracer_parts(const surf_tracer *tracer, surf_vec3 from, surf_vec3 to) {
    surf_vec3 step = surf_sub(to, from);
    float length = surf_length(step);
    if (!(length > 0)) return false;
    surf_ray ray = {from, surf_scale(step, 1 / length), length};
    return surf_bvh_blocked(tracer->bvh, ray, tracer->filter);
}

static surf_vec3 tint_along(const surf_tracer *tracer, surf_ray ray) {
    surf_bundle one;
    surf_vec3 tint;
    one.origin = ray.origin;
    one.count = 0;
    surf_bundle_add(&one, ray.direction, ray.reach);
    tracer->transmit(tracer->transmit_user, &one, 1, &tint);
    return tint;
}

/* ---- Hard shadows from a point, traced to the whole batch at once ---------------------------- */

/* Those of the chosen rays that are blocked. It moves them to the front of the bundle. */
static uint64_t trace_some(const surf_tracer *tracer, surf_bundle *rays, uint64_t chosen) {
    uint8_t number[SURF_BUNDLE_RAYS];
    for (rays->count = 0; chosen; chosen &= chosen - 1) {
        uint32_t i = lowest_bit(chosen);
        number[rays->count] = (uint8_t)i;
        surf_bundle_add(rays, surf_bundle_direction(rays, i), rays->reach[i]);
    }
    uint64_t blocked = 0, found = surf_bvh_blocked_bundle(tracer->bvh, rays, tracer->filter);
    for (; found; found &= found - 1) blocked |= (uint64_t)1 << number[lowest_bit(found)];
    return blocked;
}

static bool shine_point(const surf_tracer *tracer, const surf_lamp *lamp,
                        const surf_receivers *batch, surf_shine *out) {
    surf_bundle rays;
    float *amount = out->amount;
    uint64_t reached = SURF_KERNEL(tracer->ctx, surf_lamp_reach)(lamp, batch, amount, &rays);
    if (!reached) return false;
    if (tracer->transmit) tracer->transmit(tracer->transmit_user, &rays, reached, out->tint);
    const float *const points[3] = {batch->x, batch->y, batch->z};
    uint64_t doubtful = reached, blocked = 0;
    if (batch->compact)
        blocked = SURF_KERNEL(tracer->ctx, surf_shaft_blocked)(
            tracer->bvh, lamp->position, points, batch->count, reached, tracer->filter, &doubtful);
    blocked |= trace_some(tracer, &rays, doubtful);
    if (blocked == reached) return false;
    for (; blocked; blocked &= blocked - 1) amount[lowest_bit(blocked)] = 0;
    return true;
}

/* ---- Weighted rays from one point of the batch, for every other kind of lamp ----------------- */

typedef struct shadow_rays {
    const surf_tracer *tracer;
    surf_bundle bundle;
    float weight[SURF_BUNDLE_RAYS];
    uint8_t half[SURF_BUNDLE_RAYS];
    float total[2], open[2]; /* the weights of the even and the odd rays */
    surf_vec3 tinted;        /* the open ones' weights times what glass passes */
} shadow_rays;

static void begin_rays(shadow_rays *rays, const surf_tracer *tracer, surf_vec3 origin) {
    rays->tracer = tracer;
    rays->bundle.origin = origin;
    rays->bundle.count = 0;
    rays->total[0] = rays->total[1] = rays->open[0] = rays->open[1] = 0;
    rays->tinted = (surf_vec3){0, 0, 0};
}

static void trace_rays(shadow_rays *rays) {
    const surf_tracer *tracer = rays->tracer;
    if (rays->bundle.count == 0) return;
    uint64_t blocked = surf_bvh_blocked_bundle(tracer->bvh, &rays->bundle, tracer->filter);
    surf_vec3 shares[SURF_BUNDLE_RAYS];
    if (tracer->transmit) tracer->transmit(tracer->transmit_user, &rays->bundle, ~blocked, shares);
    for (uint32_t i = 0; i < rays->bundle.count; i++) {
        float weight = rays->weight[i];
        rays->total[rays->half[i]] += weight;
        if (blocked >> i & 1) continue;
        if (tracer->transmit) {
            rays->tinted = surf_along(rays->tinted, shares[i], weight);
            weight *= surf_brightness(shares[i]);
        }
        rays->open[rays->half[i]] += weight;
    }
    rays->bundle.count = 0;
}

static void add_ray(shadow_rays *rays, uint32_t number, surf_vec3 direction, float reach,
                    float weight) {
    if (!(weight > 0)) return;
    rays->weight[rays->bundle.count] = weight;
    rays->half[rays->bundle.count] = number & 1;
    surf_bundle_add(&rays->bundle, direction, reach);
    if (rays->bundle.count == SURF_BUNDLE_RAYS) trace_rays(rays);
}

/* Scales point i's unshadowed amount by the share of the rays' weight that is open. */
static void apply_shadow(shadow_rays *rays, uint32_t i, surf_shine *out) {
    trace_rays(rays);
    float total = rays->total[0] + rays->total[1];
    float share = total > 0 ? (rays->open[0] + rays->open[1]) / total : 0;
    float even = rays->total[0] > 0 ? rays->open[0] / rays->total[0] : share;
    out->error[i] = out->amount[i] * (even - share);
    out->amount[i] *= share;
    if (!rays->tracer->transmit) return;
    float open = SURF_MAX(rays->open[0] + rays->open[1], 1e-30F);
    out->tint[i] = surf_scale(rays->tinted, 1 / open);
}

/* ---- Suns ------------------------------------------------------------------------------------ */

/* Through sky faces, with a beam from the whole batch to each sun. */
static void shine_through_sky(const surf_tracer *tracer, const surf_lamp *lamp,
                              const surf_receivers *batch, float *sums) {
    const surf_context *ctx = tracer->ctx;
    const float *const origins[3] = {batch->x, batch->y, batch->z};
    uint32_t count = SURF_MAX(lamp->sun_count, 1U);
    for (uint32_t k = 0; k < count; k++) {
        surf_vec3 to_sun = lamp->sun_count ? lamp->suns[k] : surf_scale(lamp->direction, -1);
        float amount[SURF_BATCH];
        uint64_t open = SURF_KERNEL(ctx, surf_sun_reach)(lamp, to_sun, batch, amount);
        if (!open) continue;
        surf_beam beam;
        SURF_KERNEL(ctx, surf_beam_aim)(&beam, origins, batch->count, to_sun);
        open = SURF_KERNEL(ctx, surf_beam_shorten)(&beam, tracer->sky, open);
        open &= ~SURF_KERNEL(ctx, surf_beam_blocked)(&beam, tracer->bvh, open, tracer->filter);
        SURF_KERNEL(ctx, surf_sun_add)(sums, amount, open);
    }
    for (uint32_t i = 0; i < batch->count; i++) sums[i] /= (float)count;
}

static void shine_from_afar(const surf_tracer *tracer, const surf_lamp *lamp,
                            const surf_receivers *batch, surf_shine *out) {
    surf_vec3 to_sun = surf_scale(lamp->direction, -1);
    float cos_radius = (float)surf_cos(lamp->radius);
    uint64_t left = SURF_KERNEL(tracer->ctx, surf_sun_reach)(lamp, to_sun, batch, out->amount);
    for (; left; left &= left - 1) {
        uint32_t i = lowest_bit(left);
        surf_ray ray = {surf_receiver_point(batch, i), to_sun, INFINITY};
        if (lamp->radius == 0) {
            if (surf_bvh_blocked(tracer->bvh, ray, tracer->filter))
                out->amount[i] = 0;
            else if (tracer->transmit)
                out->tint[i] = tint_along(tracer, ray);
            continue;
        }
        shadow_rays rays;
        begin_rays(&rays, tracer, ray.origin);
        for (uint32_t k = 0; k < tracer->soft_rays; k++) {
            surf_vec2 square = surf_sample_square(k, tracer->soft_rays, batch->shift[i]);
            surf_vec3 direction = surf_sample_cone(square, to_sun, cos_radius);
            add_ray(&rays, k, direction, INFINITY,
                    surf_dot(surf_receiver_normal(batch, i), direction));
        }
        apply_shadow(&rays, i, out);
    }
}

/* ---- Balls and panels ------------------------------------------------------------------------ */

static void shine_ball(const surf_tracer *tracer, const surf_lamp *lamp,
                       const surf_receivers *batch, surf_shine *out) {
    surf_bundle centres;
    uint64_t left = SURF_KERNEL(tracer->ctx, surf_lamp_reach)(lamp, batch, out->amount, &centres);
    for (; left; left &= left - 1) {
        uint32_t i = lowest_bit(left);
        surf_vec3 point = surf_receiver_point(batch, i), normal = surf_receiver_normal(batch, i);
        surf_vec3 across, up;
        surf_basis(surf_bundle_direction(&centres, i), &across, &up);
        shadow_rays rays;
        begin_rays(&rays, tracer, point);
        for (uint32_t k = 0; k < tracer->soft_rays; k++) {
            surf_vec2 disc =
                surf_sample_disc(surf_sample_square(k, tracer->soft_rays, batch->shift[i]));
            surf_vec3 target = surf_along(lamp->position, across, disc.x * lamp->radius);
            surf_vec3 step = surf_sub(surf_along(target, up, disc.y * lamp->radius), point);
            surf_vec3 direction = surf_unit(step);
            add_ray(&rays, k, direction, surf_length(step), surf_dot(normal, direction));
        }
        apply_shadow(&rays, i, out);
    }
}

static surf_vec3 panel_point(const surf_lamp *lamp, float across, float up) {
    return surf_along(surf_along(lamp->position, lamp->sides[0], across), lamp->sides[1], up);
}

/* Irradiance from a panel of radiance 1, by Lambert's formula for the part above the horizon. */
static float panel_irradiance(const surf_lamp *lamp, surf_vec3 point, surf_vec3 normal) {
    static const float corners[5][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    if (!(surf_dot(surf_sub(point, lamp->position), lamp->direction) > 0)) return 0;
    surf_vec3 outline[8];
    int count = 0;
    for (int k = 0; k < 4; k++) {
        surf_vec3 a = surf_sub(panel_point(lamp, corners[k][0], corners[k][1]), point);
        surf_vec3 b = surf_sub(panel_point(lamp, corners[k + 1][0], corners[k + 1][1]), point);
        float height_a = surf_dot(a, normal), height_b = surf_dot(b, normal);
        if (height_a > 0) outline[count++] = a;
        if ((height_a > 0) != (height_b > 0))
            outline[count++] = surf_along(a, surf_sub(b, a), height_a / (height_a - height_b));
    }
    double sum = 0;
    for (int k = 0; k < count; k++) {
        surf_vec3 a = outline[k], b = outline[(k + 1) % count];
        surf_vec3 pole = surf_cross(a, surf_sub(b, a));
        sum += surf_atan2(surf_length(pole), surf_dot(a, b)) * surf_dot(surf_unit(pole), normal);
    }
    return (float)(fabs(sum) / 2);
}

static void shine_panel(const surf_tracer *tracer, const surf_lamp *lamp,
                        const surf_receivers *batch, surf_shine *out) {
    for (uint32_t i = 0; i < batch->count; i++) {
        surf_vec3 point = surf_receiver_point(batch, i), normal = surf_receiver_normal(batch, i);
        out->amount[i] = lamp->power * panel_irradiance(lamp, point, normal);
        if (out->amount[i] == 0) continue;
        shadow_rays rays;
        begin_rays(&rays, tracer, point);
        for (uint32_t k = 0; k < tracer->soft_rays; k++) {
            surf_vec2 square = surf_sample_square(k, tracer->soft_rays, batch->shift[i]);
            surf_vec3 step = surf_sub(panel_point(lamp, 2 * square.x - 1, 2 * square.y - 1), point);
            surf_vec3 direction = surf_unit(step);
            float weight = -surf_dot(direction, lamp->direction) * surf_dot(direction, normal) /
                           surf_dot(step, step);
            /* Short, so that a panel may lie flat on a ceiling. */
            add_ray(&rays, k, direction, surf_length(step) * 0.999F, weight);
        }
        apply_shadow(&rays, i, out);
    }
}

bool surf_lamp_shine(const surf_tracer *tracer, const surf_lamp *lamp, const surf_receivers *batch,
                     surf_shine *out) {
    bool soft = surf_lamp_is_soft(lamp);
    if (lamp->shape == SURF_LAMP_POINT && !soft) return shine_point(tracer, lamp, batch, out);
    memset(out, 0, offsetof(surf_shine, tint));
    if (lamp->shape == SURF_LAMP_POINT) {
        shine_ball(tracer, lamp, batch, out);
    } else if (lamp->shape == SURF_LAMP_PANEL) {
        shine_panel(tracer, lamp, batch, out);
    } else if (tracer->sky) {
        shine_through_sky(tracer, lamp, batch, out->amount);
    } else {
        shine_from_afar(tracer, lamp, batch, out);
    }
    for (uint32_t i = 0; i < batch->count; i++)
        if (out->amount[i] != 0) return true;
    return false;
}
