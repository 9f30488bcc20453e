/* Many lamps. A patch weighs each by the light that it could give, and tries a few shadow rays to
 * learn which are hidden. The strongest are traced in full, for crisp shadows; the rest share a
 * fixed number of rays in proportion to their weights, so that more lamps cost little more time
 * (after Shirley, Wang and Zimmerman, "Monte Carlo Techniques for Direct Lighting Calculations",
 * 1996). */
#include "base/hash.h"
#include "ops/lightbake/traced/model.h"

#define MOST_PILOTS 4
#define TEXELS_PER_PILOT 12
#define UNSEEN_WEIGHT (1.0F / 16) /* of a lamp that pilot rays tried and never reached */
#define NORMAL_SLACK 0.05F        /* by which a supersample's normal may differ from its site's */
#define FEWEST_RAYS 8U
#define LAMP_SEED 0x10000U /* apart from those of the bounces */

typedef struct surf_lamp_odds lamp_odds;

static float panel_area(const surf_lamp *lamp) {
    return 4 * surf_length(lamp->sides[0]) * surf_length(lamp->sides[1]);
}

/* About the most that a lamp gives a point of the patch, and 0 only if it gives none any. */
static float weigh(const surf_lamp *lamp, const surf_patch *patch) {
    float power = lamp->power * surf_brightness(lamp->color), tilt = patch->spread + NORMAL_SLACK;
    if (lamp->shape == SURF_LAMP_SUN)
        return power * surf_saturate(tilt - surf_dot(patch->normal, lamp->direction));
    surf_vec3 step = surf_sub(lamp->position, patch->middle);
    float radius = patch->radius, squared = surf_dot(step, step), distance = sqrtf(squared);
    if (lamp->shape == SURF_LAMP_PANEL) {
        radius += surf_length(surf_add(lamp->sides[0], lamp->sides[1]));
        power *= panel_area(lamp);
    }
    if ((distance - radius) * lamp->fade >= 1) return 0;
    if (distance <= radius) return power / SURF_MAX(radius * radius, 1e-30F);
    float inverse = 1 / distance, width = radius * inverse;
    float ahead = 2 * width - surf_dot(step, lamp->direction) * inverse;
    if (lamp->has_cone && ahead < lamp->cos_outer) return 0;
    if (lamp->shape == SURF_LAMP_PANEL) power *= surf_saturate(ahead);
    return power * surf_saturate(surf_dot(step, patch->normal) * inverse + width + tilt) / squared;
}

/* A ray to the point of a lamp that `square` picks. Returns the light along it, unshadowed. */
static float aim_at(const surf_lamp *lamp, const surf_site *site, surf_vec2 square, surf_ray *ray) {
    if (lamp->shape == SURF_LAMP_SUN) {
        surf_vec3 to_sun = surf_scale(lamp->direction, -1);
        ray->direction = surf_sample_cone(square, to_sun, 1 - lamp->radius * lamp->radius / 2);
        ray->reach = INFINITY;
        return lamp->power * surf_saturate(surf_dot(to_sun, site->normal));
    }
    surf_vec3 step = surf_sub(lamp->position, site->origin);
    if (lamp->shape == SURF_LAMP_PANEL)
        step = surf_along(surf_along(step, lamp->sides[0], 2 * square.x - 1), lamp->sides[1],
                          2 * square.y - 1);
    float distance = SURF_MAX(surf_length(step), 1e-18F), near = SURF_MAX(distance, lamp->nearest);
    surf_vec3 direction = surf_scale(step, 1 / distance);
    float faded = near * lamp->fade * (near * lamp->fade);
    float ahead = -surf_dot(direction, lamp->direction);
    float amount = lamp->power * surf_saturate(1 - faded * faded) / (near * near) *
                   surf_saturate(surf_dot(direction, site->normal));
    if (lamp->has_cone) {
        float within = lamp->cos_inner > lamp->cos_outer
                           ? (ahead - lamp->cos_outer) / (lamp->cos_inner - lamp->cos_outer)
                           : (float)(ahead >= lamp->cos_outer);
        amount *= surf_saturate(within) * surf_saturate(within);
    }
    if (lamp->shape == SURF_LAMP_PANEL) amount *= panel_area(lamp) * surf_saturate(ahead);
    if (lamp->shape == SURF_LAMP_POINT && lamp->radius > 0 && amount > 0) {
        surf_vec3 across, up;
        surf_vec2 disc = surf_sample_disc(square);
        surf_basis(direction, &across, &up);
        step =
            surf_along(surf_along(step, across, disc.x * lamp->radius), up, disc.y * lamp->radius);
        distance = surf_length(step);
        direction = surf_unit(step);
    }
    ray->direction = direction;
    ray->reach = distance * 0.999F;
    return amount;
}

static float add_up(surf_lamp_choice *choice) {
    float total = 0;
    for (uint32_t i = 0; i < choice->rest_count; i++)
        choice->rest[i].so_far = total += choice->rest[i].weight;
    return total;
}

/* The lamp at this share of the way through the weights. Leaves in *share how far through that. */
static lamp_odds *pick(const surf_lamp_choice *choice, float *share) {
    lamp_odds *found = choice->rest;
    float place = *share * found[choice->rest_count - 1].so_far;
    for (uint32_t count = choice->rest_count; count > 1; count -= count / 2)
        found += found[count / 2 - 1].so_far <= place ? count / 2 : 0;
    *share = surf_saturate(1 - (found->so_far - place) / found->weight);
    return found;
}

/* Lowers the weights of lamps that seem hidden. A lamp that no ray tries fares as most do. */
static void try_shadows(const surf_bake *bake, const surf_patch *patch, surf_lamp_choice *choice) {
    uint32_t pilots = SURF_MIN(patch->count / TEXELS_PER_PILOT, (uint32_t)MOST_PILOTS), count = 0;
    lamp_odds *tried[MOST_PILOTS * SURF_BUNDLE_RAYS];
    uint64_t blocked[MOST_PILOTS];
    uint32_t ends[MOST_PILOTS], open = 0;
    for (uint32_t k = 0; k < pilots; k++) {
        const surf_site *site = &bake->sites[surf_patch_pilot(patch, k, pilots)];
        surf_bundle rays = {.origin = site->origin};
        for (uint32_t i = 0; i < SURF_BUNDLE_RAYS; i++) {
            float share = ((float)(i * pilots + k) + 0.5F) / (float)(pilots * SURF_BUNDLE_RAYS);
            lamp_odds *odds = pick(choice, &share);
            surf_ray ray;
            if (rays.count && tried[count - 1] == odds) continue;
            if (!(aim_at(&bake->lamps[odds->lamp], site, (surf_vec2){share, 0.5F}, &ray) > 0))
                continue;
            surf_bundle_add(&rays, ray.direction, ray.reach);
            tried[count++] = odds;
        }
        blocked[k] = surf_bvh_blocked_bundle(bake->bvh, &rays, bake->tracer.filter);
        open += rays.count - (uint32_t)__builtin_popcountll(blocked[k]);
        ends[k] = count;
    }
    if (count == 0) return;
    /* The running sums are no longer needed, and hold each lamp's factor instead. */
    float usual = SURF_MAX((float)open / (float)count, UNSEEN_WEIGHT);
    for (uint32_t i = 0; i < choice->rest_count; i++) choice->rest[i].so_far = usual;
    for (uint32_t i = 0; i < count; i++) tried[i]->so_far = UNSEEN_WEIGHT;
    for (uint32_t k = 0, i = 0; k < pilots; k++)
        for (uint32_t first = i; i < ends[k]; i++)
            if (!(blocked[k] >> (i - first) & 1)) tried[i]->so_far = 1;
    for (uint32_t i = 0; i < choice->rest_count; i++)
        choice->rest[i].weight *= choice->rest[i].so_far;
}

/* Moves the heaviest lamps, and of equals the first, from the rest to the keys. */
static void take_keys(surf_lamp_choice *choice) {
    lamp_odds *best[SURF_KEY_LAMPS + 1];
    uint32_t count = 0, left = 0;
    for (uint32_t i = 0; i < choice->rest_count; i++) {
        uint32_t at = count;
        for (; at > 0 && best[at - 1]->weight < choice->rest[i].weight; at--)
            best[at] = best[at - 1];
        best[at] = &choice->rest[i];
        count += count < SURF_KEY_LAMPS;
    }
    choice->key_count = count;
    for (uint32_t k = 0; k < count; k++) {
        choice->keys[k] = best[k]->lamp;
        choice->key_shares[k] = best[k]->weight;
        best[k]->weight = 0;
    }
    for (uint32_t i = 0; i < choice->rest_count; i++)
        if (choice->rest[i].weight > 0) choice->rest[left++] = choice->rest[i];
    choice->rest_count = left;
}

void surf_bake_choose_lamps(const surf_bake *bake, const surf_patch *patch, surf_lamp_choice *out) {
    out->rest_count = 0;
    for (uint32_t k = 0; k < bake->lamp_count; k++) {
        float weight = weigh(&bake->lamps[k], patch);
        if (weight > 0) out->rest[out->rest_count++] = (lamp_odds){k, SURF_MIN(weight, 1e30F), 0};
    }
    if (out->rest_count > SURF_KEY_LAMPS) {
        add_up(out);
        try_shadows(bake, patch, out);
    }
    take_keys(out);
    float rest = add_up(out), total = rest;
    for (uint32_t k = 0; k < out->key_count; k++) total += out->key_shares[k];
    for (uint32_t k = 0; k < out->key_count; k++) out->key_shares[k] /= total;
    out->rest_share = rest > 0 ? rest / total : 0;
}

surf_estimate surf_bake_sample_lamps(const surf_bake *bake, const surf_lamp_choice *choice,
                                     size_t texel) {
    uint32_t most = bake->params->samples;
    uint32_t count = 2 * (uint32_t)ceilf((float)most * choice->rest_share / 2);
    count = SURF_MIN(SURF_MAX(count, FEWEST_RAYS), most);
    surf_vec2 shift = surf_bake_hemisphere(bake, texel, LAMP_SEED, count).shift;
    const surf_site *site = &bake->sites[texel];
    float total = choice->rest[choice->rest_count - 1].so_far;
    surf_aimed_rays rays;
    surf_aimed_begin(&rays, bake, site->origin);
    for (uint32_t i = 0; i < count; i++) {
        surf_vec2 square = surf_sample_square(i, count, shift);
        const lamp_odds *odds = pick(choice, &square.x);
        const surf_lamp *lamp = &bake->lamps[odds->lamp];
        surf_ray ray;
        float amount = aim_at(lamp, site, square, &ray);
        surf_aimed_add(&rays, i, ray.direction, ray.reach,
                       surf_scale(lamp->color, amount / odds->weight * total));
    }
    surf_aimed_flush(&rays);
    return surf_estimate_from_halves(rays.halves, count);
}
