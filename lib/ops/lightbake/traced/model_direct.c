/* Direct light on a model's texels: from lamps, an environment's highlights and emitters. */
#include "base/hash.h"
#include "ops/lightbake/traced/model.h"

#define TILE 8
#define FEWEST_SOFT_RAYS 4

typedef struct direct_pass {
    const surf_bake *bake;
    uint32_t soft_rays; /* from each of a texel's points */
    surf_estimate *direct;
    struct surf_lamp_odds *odds; /* when guided: room for every lamp, for each thread */
} direct_pass;

typedef struct texel_batch {
    const surf_lamp_choice *choice; /* NULL for every lamp */
    surf_receivers points;
    size_t texel[SURF_BATCH];
    float share[SURF_BATCH]; /* of its texel */
} texel_batch;

static void add_estimate(surf_estimate *sum, surf_estimate more) {
    sum->light = surf_add(sum->light, more.light);
    sum->variance += more.variance;
}

/* Rays for what gives this share of the light. Noise goes by the root of their number. */
static uint32_t rays_for_share(uint32_t most, float share) {
    uint32_t rays = 2 * (uint32_t)ceilf((float)most * surf_saturate(2 * share) / 2);
    return SURF_MIN(SURF_MAX(rays, 2U), most);
}

/* ---- Lamps, on a batch of points ------------------------------------------------------------- */

static void add_tinted(float (*sums)[SURF_BATCH], const surf_shine *shine, const texel_batch *batch,
                       surf_vec3 color) {
    for (uint32_t i = 0; i < batch->points.count; i++)
        for (int c = 0; c < 3 && shine->amount[i] != 0; c++)
            sums[c][i] += shine->amount[i] * batch->share[i] * surf_axis(color, c) *
                          surf_axis(shine->tint[i], c);
}

static void light_batch(const direct_pass *pass, texel_batch *batch) {
    const surf_bake *bake = pass->bake;
    const surf_lamp_choice *choice = batch->choice;
    surf_tracer tracer = bake->tracer;
    uint32_t count = batch->points.count;
    float sums[3][SURF_BATCH] = {{0}}, variance[SURF_BATCH] = {0};
    for (size_t k = 0; k < (choice ? choice->key_count : bake->lamp_count) && count; k++) {
        const surf_lamp *lamp = &bake->lamps[choice ? choice->keys[k] : k];
        tracer.soft_rays = rays_for_share(pass->soft_rays, choice ? choice->key_shares[k] : 1);
        surf_shine shine;
        if (!surf_lamp_shine(&tracer, lamp, &batch->points, &shine)) continue;
        if (tracer.transmit)
            add_tinted(sums, &shine, batch, lamp->color);
        else
            SURF_KERNEL(bake->ctx, surf_lamp_add)
        (sums, shine.amount, batch->share, lamp->color, count);
        for (uint32_t i = 0; surf_lamp_is_soft(lamp) && i < count; i++) {
            float error = shine.error[i] * batch->share[i] * surf_brightness(lamp->color);
            variance[i] += error * error;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        add_estimate(&pass->direct[batch->texel[i]],
                     (surf_estimate){{sums[0][i], sums[1][i], sums[2][i]}, variance[i]});
    batch->points.count = 0;
}

/* ---- A texel's points ------------------------------------------------------------------------ */

/* Flat triangles with smooth normals shadow each other in steps where light grazes them. So shadow
 * rays end on the curved surface that the normals describe (Hanika, "Hacking the Shadow
 * Terminator", 2021), unless something lies in between. */
static surf_vec3 curved_origin(const surf_bake *bake, const surf_site *site, surf_texel texel) {
    size_t first = 3 * (size_t)texel.triangle;
    const surf_vec3 *corners = &bake->model->positions[first];
    surf_vec3 flat = surf_blend3(corners, texel.weights[1], texel.weights[2]), bulge = {0, 0, 0};
    for (size_t k = 0; k < 3; k++) {
        surf_vec3 normal = bake->model->normals[first + k];
        float below = surf_dot(surf_sub(corners[k], flat), normal);
        if (below > 0) bulge = surf_along(bulge, normal, below * texel.weights[k]);
    }
    surf_vec3 curved = surf_add(site->origin, bulge);
    bool worthwhile = surf_length(bulge) > bake->facets[texel.triangle].texel_size * 0.01F;
    return worthwhile && !surf_tracer_parts(&bake->tracer, site->origin, curved) ? curved
                                                                                 : site->origin;
}

/* The texel's supersamples, but for those that a surface parts from its site. */
static size_t texel_points(const surf_bake *bake, uint32_t x, uint32_t y, surf_site *points) {
    const surf_site *site = &bake->sites[(size_t)y * bake->width + x];
    surf_texel samples[SURF_MAX_TEXEL_SAMPLES];
    bool back = site->flags & SURF_SITE_BACK;
    size_t count = 0;
    size_t offered = site->flags & SURF_SITE_MOVED
                         ? 0
                         : surf_texel_samples(bake->texels, x, y % bake->height, samples);
    for (size_t i = 0; i < offered; i++) {
        surf_site point = surf_bake_site_at(bake, samples[i], back);
        if (offered > 1 && !surf_bake_sites_meet(bake, site, &point)) continue;
        if (!back) point.origin = curved_origin(bake, &point, samples[i]);
        points[count++] = point;
    }
    if (count == 0) points[count++] = *site;
    return count;
}

/* The points take turns along the list of highlights, so that together they cover it evenly. */
static surf_estimate aim_at_highlights(const direct_pass *pass, const surf_site *points,
                                       uint32_t count, float shift) {
    const surf_environment *sky = pass->bake->environment;
    uint32_t each = rays_for_share(pass->soft_rays, sky->highlight_share), all = each * count;
    surf_aimed_rays rays;
    surf_aimed_begin(&rays, pass->bake, points->origin);
    for (uint32_t k = 0; k < count; k++) {
        rays.bundle.origin = points[k].origin;
        for (uint32_t i = 0; i < each; i++) {
            double place = (i * count + k + (double)shift) / all * SURF_HIGHLIGHTS;
            const surf_highlight *spot =
                &sky->highlights[SURF_MIN((uint32_t)place, SURF_HIGHLIGHTS - 1U)];
            float facing = surf_dot(spot->direction, points[k].normal);
            if (facing > 0)
                surf_aimed_add(&rays, i + k, spot->direction, INFINITY,
                               surf_scale(spot->light, facing));
        }
        surf_aimed_flush(&rays);
    }
    return surf_estimate_from_halves(rays.halves, all);
}

static void light_texel(const direct_pass *pass, size_t texel, texel_batch *batch) {
    const surf_bake *bake = pass->bake;
    uint32_t x = (uint32_t)(texel % bake->width), y = (uint32_t)(texel / bake->width);
    if (!bake->sites[texel].flags) return;
    if (bake->emitters.count) {
        surf_hemisphere rays = surf_bake_hemisphere(bake, texel, 1, bake->params->samples);
        pass->direct[texel] = surf_bake_aim_at_emitters(bake, &rays);
    }
    if (batch->choice && batch->choice->rest_count)
        add_estimate(&pass->direct[texel], surf_bake_sample_lamps(bake, batch->choice, texel));
    bool highlights = bake->environment && bake->environment->highlight_share > 0;
    if (bake->lamp_count == 0 && !highlights) return;
    surf_site points[SURF_MAX_TEXEL_SAMPLES];
    uint32_t count = (uint32_t)texel_points(bake, x, y, points), seed = bake->params->seed;
    if (highlights)
        add_estimate(&pass->direct[texel],
                     aim_at_highlights(pass, points, count,
                                       surf_sample_shift(surf_hash2(seed, 0, 2), x, y).y));
    for (uint32_t k = 0; k < count && bake->lamp_count; k++) {
        uint32_t i = surf_receivers_add(&batch->points, points[k].origin, points[k].normal);
        batch->points.shift[i] = surf_sample_shift(surf_hash2(seed, k, 1), x, y);
        batch->texel[i] = texel;
        batch->share[i] = 1 / (float)count;
        if (batch->points.count == SURF_BATCH) light_batch(pass, batch);
    }
}

/* ---- Every texel ----------------------------------------------------------------------------- */

static void light_rows(void *user, surf_chunk chunk) {
    const direct_pass *pass = user;
    uint32_t width = pass->bake->width;
    texel_batch batch = {0};
    for (uint32_t left = 0; left < width; left += TILE)
        for (size_t y = chunk.begin; y < chunk.end; y++)
            for (uint32_t x = left; x < SURF_MIN(left + TILE, width); x++)
                light_texel(pass, y * width + x, &batch);
    light_batch(pass, &batch);
}

static void light_patch(void *user, const surf_patch *patch, uint32_t slot) {
    const direct_pass *pass = user;
    surf_lamp_choice choice = {.rest = pass->odds + slot * pass->bake->lamp_count};
    surf_bake_choose_lamps(pass->bake, patch, &choice);
    texel_batch batch = {&choice, .points.compact = true};
    for (uint32_t i = 0; i < patch->count; i++) light_texel(pass, patch->texels[i], &batch);
    light_batch(pass, &batch);
}

surf_status surf_bake_direct(surf_bake *bake, surf_estimate *direct, surf_error *err) {
    uint32_t samples = bake->params->samples, fineness = bake->params->supersample;
    direct_pass pass = {
        bake, SURF_MAX(samples / (fineness * fineness), SURF_MIN(samples, FEWEST_SOFT_RAYS)),
        direct, NULL};
    if (!bake->guided) {
        surf_parallel_stage(bake->ctx, "direct light", bake->rows, TILE, light_rows, &pass);
        return SURF_OK;
    }
    pass.odds =
        SURF_NEW(&bake->arena, struct surf_lamp_odds, bake->ctx->threads * bake->lamp_count);
    if (!pass.odds) return surf_out_of_memory(err);
    surf_bake_each_patch(bake, "direct light", light_patch, &pass);
    return SURF_OK;
}
