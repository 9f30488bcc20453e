#include "ops/lightbake/traced/map_face.h"

#include <string.h>

#define STRIP 8 /* batches run down strips this wide, which keeps each one compact */

typedef struct sample_batch {
    surf_receivers points;
    uint32_t sample[SURF_BATCH]; /* each point's place in the grid */
    surf_vec3 low, high;
    bool has_dirt; /* it is traced only once some light needs it */
    float dirt[SURF_BATCH];
} sample_batch;

typedef struct batch_sums {
    float light[3][SURF_BATCH];
    surf_vec3 *toward; /* for each sample of the grid, or NULL */
} batch_sums;

/* ---- Batches and the lamps that reach them --------------------------------------------------- */

static void add_sample(surf_lit_face *lit, uint32_t x, uint32_t y) {
    const surf_map_grid *grid = lit->grid;
    uint32_t sample = y * grid->width + x;
    surf_vec3 point = grid->points[sample];
    if (lit->batch_count == 0 || lit->batches[lit->batch_count - 1].points.count == SURF_BATCH) {
        sample_batch *fresh = &lit->batches[lit->batch_count++];
        fresh->low = fresh->high = point;
        fresh->points.compact = true;
        fresh->points.two_sided = lit->face->finish.two_sided;
        fresh->points.curved = grid->normals;
    }
    sample_batch *batch = &lit->batches[lit->batch_count - 1];
    uint32_t i = surf_receivers_add(&batch->points, point,
                                    grid->normals ? grid->normals[sample] : lit->face->normal);
    batch->sample[i] = sample;
    batch->low = surf_min3(batch->low, point);
    batch->high = surf_max3(batch->high, point);
}

/* False only where the lamp is certain to give nothing to any point of the box. */
static bool may_reach(const surf_lamp *lamp, surf_vec3 low, surf_vec3 high) {
    if (lamp->shape != SURF_LAMP_POINT || lamp->falloff != SURF_FALLOFF_LINEAR) return true;
    surf_vec3 gap = surf_sub(surf_max3(low, surf_min3(lamp->position, high)), lamp->position);
    return surf_dot(gap, gap) * lamp->fade * lamp->fade < 1.01F;
}

static bool is_minimum(const surf_lamp *lamp) {
    return lamp->falloff == SURF_FALLOFF_MINIMUM && lamp->power > 0;
}

static void choose_lamps(surf_lit_face *lit) {
    const surf_map_finish *finish = &lit->face->finish;
    if (lit->batch_count == 0 || finish->ignores_light) return;
    surf_vec3 low = lit->batches[0].low, high = lit->batches[0].high, normal = lit->face->normal;
    for (size_t i = 1; i < lit->batch_count; i++) {
        low = surf_min3(low, lit->batches[i].low);
        high = surf_max3(high, lit->batches[i].high);
    }
    /* Samples differ in height by less than this, however they were nudged. */
    float floor = surf_dot(normal, surf_receiver_point(&lit->batches[0].points, 0)) - 2;
    for (size_t i = 0; i < lit->map->lamps.count; i++) {
        const surf_lamp *lamp = &lit->map->lamps.items[i];
        bool behind = lamp->shape == SURF_LAMP_POINT && surf_dot(normal, lamp->position) < floor;
        if ((behind && !finish->two_sided && !lit->grid->normals) || !may_reach(lamp, low, high) ||
            (finish->no_minimum && is_minimum(lamp)))
            continue;
        lit->lamps[lit->lamp_count++] = lamp;
        lit->has_style[lamp->style] = true;
    }
}

bool surf_lit_face_begin(surf_lit_face *lit, const surf_map *map, uint32_t face,
                         const surf_map_grid *grid, surf_arena *scratch) {
    *lit =
        (surf_lit_face){.map = map, .face = &map->faces[face], .grid = grid, .has_style = {true}};
    for (const surf_map_bounced *each = lit->face->bounced; each; each = each->next)
        lit->has_style[each->style] = true;
    surf_map_view_init(&lit->view, map, map->level->faces[face].model);
    lit->batches = SURF_NEW(scratch, sample_batch,
                            surf_ceil_div((size_t)grid->width * grid->height, SURF_BATCH));
    lit->lamps = SURF_NEW(scratch, const surf_lamp *, map->lamps.count);
    if (scratch->failed) return false;
    for (uint32_t left = 0; left < grid->width; left += STRIP)
        for (uint32_t row = 0; row < grid->height; row++) {
            /* Down one strip and up the next, so that a batch which spans two stays in one piece.
             */
            uint32_t y = left / STRIP % 2 ? grid->height - 1 - row : row;
            for (uint32_t x = left; x < SURF_MIN(left + STRIP, grid->width); x++)
                if (grid->usable[(size_t)y * grid->width + x]) add_sample(lit, x, y);
        }
    choose_lamps(lit);
    return true;
}

/* ---- Sums ------------------------------------------------------------------------------------ */

/* Dirt changes slowly, so at 4 or 8 samples a side one of each 2 x 2 block stands in for the
 * others. Those of four blocks form a pinwheel, which has one in every row and column. */
static void choose_stand_ins(const surf_map_grid *grid, const sample_batch *batch,
                             uint32_t *stand_in) {
    uint32_t blocks[SURF_BATCH], leaders[SURF_BATCH], leader_count = 0;
    uint32_t shift = (4 - grid->margin % 4) % 4;
    for (uint32_t i = 0; i < batch->points.count; i++) {
        uint32_t x = batch->sample[i] % grid->width + shift,
                 y = batch->sample[i] / grid->width + shift;
        blocks[i] = y / 2 << 16 | x / 2;
        stand_in[i] = i;
        if (grid->fineness % 4 == 0 && x % 2 != y / 2 % 2 && y % 2 == x / 2 % 2)
            leaders[leader_count++] = i;
    }
    for (uint32_t k = 0; k < leader_count; k++)
        for (uint32_t i = 0; i < batch->points.count; i++)
            if (blocks[i] == blocks[leaders[k]]) stand_in[i] = leaders[k];
}

static void aim_dirt_rays(const surf_map_rules *rules, surf_vec3 normal, bool blended,
                          surf_bundle *bundle) {
    surf_vec3 across = surf_unit((surf_vec3){normal.y, -normal.x, 0});
    if (surf_length(across) == 0) across = (surf_vec3){1, 0, 0};
    surf_vec3 up = surf_cross(across, normal);
    if (blended) up = surf_unit(up); /* such a normal is short */
    bundle->count = 0;
    for (int i = 0; i < SURF_DIRT_RAYS; i++) {
        surf_vec3 ray = rules->dirt_rays[i];
        surf_vec3 level = surf_along(surf_scale(across, ray.x), up, ray.y);
        surf_bundle_add(bundle, surf_along(level, normal, ray.z), rules->dirt.depth);
    }
}

/* The factors for light that is dirty, or NULL for light that is not. */
static const float *batch_dirt(const surf_lit_face *lit, sample_batch *batch, bool dirty) {
    if (!dirty || lit->face->finish.clean) return NULL;
    if (batch->has_dirt) return batch->dirt;
    const surf_map_rules *rules = &lit->map->rules;
    surf_bundle bundle = {0};
    aim_dirt_rays(rules, lit->face->normal, false, &bundle);
    uint32_t stand_in[SURF_BATCH];
    choose_stand_ins(lit->grid, batch, stand_in);
    for (uint32_t i = 0; i < batch->points.count; i++) {
        if (stand_in[i] != i) continue;
        float sums[2] = {0, 0};
        if (batch->points.curved)
            aim_dirt_rays(rules, surf_receiver_normal(&batch->points, i), true, &bundle);
        bundle.origin = surf_receiver_point(&batch->points, i);
        surf_dirt_probe(&lit->view.tracer, &bundle, sums);
        batch->dirt[i] = surf_dirt_factor(&rules->dirt, (sums[0] + sums[1]) / SURF_DIRT_RAYS);
    }
    for (uint32_t i = 0; i < batch->points.count; i++) batch->dirt[i] = batch->dirt[stand_in[i]];
    batch->has_dirt = true;
    return batch->dirt;
}

static void put_light(batch_sums *sums, uint32_t i, surf_vec3 light, bool add) {
    for (int channel = 0; channel < 3; channel++) {
        float value = surf_axis(light, channel), *sum = &sums->light[channel][i];
        *sum = add ? *sum + value : SURF_MAX(*sum, value);
    }
}

static surf_vec3 light_at(const batch_sums *sums, uint32_t i) {
    return (surf_vec3){sums->light[0][i], sums->light[1][i], sums->light[2][i]};
}

static void apply_followed_lamp(surf_lit_face *lit, sample_batch *batch, const surf_lamp *lamp,
                                uint32_t style, batch_sums *sums) {
    surf_map_wish wish = {style, sums->toward, lit->switched};
    surf_map_shine shine;
    if (!surf_map_shine_lamp(&lit->view, lamp, &batch->points, &wish, &shine)) return;
    const float *dirt = batch_dirt(lit, batch, lamp->dirty);
    uint32_t count = batch->points.count;
    SURF_KERNEL(lit->map->ctx, surf_lamp_add)(sums->light, shine.amount, dirt, lamp->color, count);
    for (uint32_t i = 0; shine.tinted && i < count; i++)
        put_light(sums, i,
                  surf_scale(surf_mul(shine.absorbed[i], lamp->color), dirt ? -dirt[i] : -1), true);
    for (uint32_t i = 0; sums->toward && i < count; i++)
        sums->toward[batch->sample[i]] = surf_add(sums->toward[batch->sample[i]], shine.toward[i]);
}

static void apply_lamp(const surf_lit_face *lit, sample_batch *batch, const surf_lamp *lamp,
                       batch_sums *sums) {
    surf_shine shine;
    if (!surf_lamp_shine(&lit->view.tracer, lamp, &batch->points, &shine)) return;
    const float *dirt = batch_dirt(lit, batch, lamp->dirty);
    if (!is_minimum(lamp)) {
        SURF_KERNEL(lit->map->ctx, surf_lamp_add)
        (sums->light, shine.amount, dirt, lamp->color, batch->points.count);
        return;
    }
    for (uint32_t i = 0; i < batch->points.count; i++)
        put_light(sums, i, surf_scale(lamp->color, shine.amount[i] * (dirt ? dirt[i] : 1)),
                  lit->map->rules.add_minimum);
}

/* Applies the lamps that add light to a style, or else those that raise or darken it. A minimum is
 * no beam of light, so no veil changes it. */
static void apply_lamps(surf_lit_face *lit, sample_batch *batch, uint32_t style, bool adding,
                        batch_sums *sums) {
    bool follows_rays = lit->map->veils.count || sums->toward;
    for (size_t i = 0; i < lit->lamp_count && lit->lamps[i]->style <= style; i++) {
        const surf_lamp *lamp = lit->lamps[i];
        bool may_switch = lamp->style == 0 && lit->switched[style] && !is_minimum(lamp);
        if ((lamp->style != style && !may_switch) ||
            adding == (lamp->power < 0 || is_minimum(lamp)) ||
            !may_reach(lamp, batch->low, batch->high))
            continue;
        if (follows_rays && !is_minimum(lamp))
            apply_followed_lamp(lit, batch, lamp, style, sums);
        else
            apply_lamp(lit, batch, lamp, sums);
    }
}

static uint32_t luxel_at(const surf_map_grid *grid, uint32_t at, uint32_t side) {
    return (SURF_CLAMP(at, grid->margin, side - grid->margin - 1) - grid->margin) / grid->fineness;
}

static void apply_bounce(const surf_lit_face *lit, sample_batch *batch, const surf_vec3 *bounced,
                         batch_sums *sums) {
    const surf_map_grid *grid = lit->grid;
    const float *dirt = batch_dirt(lit, batch, lit->map->rules.dirty);
    size_t across = (grid->width - 2 * grid->margin) / grid->fineness;
    for (uint32_t i = 0; i < batch->points.count; i++) {
        uint32_t x = luxel_at(grid, batch->sample[i] % grid->width, grid->width);
        uint32_t y = luxel_at(grid, batch->sample[i] / grid->width, grid->height);
        put_light(sums, i, surf_scale(bounced[y * across + x], dirt ? dirt[i] : 1), true);
    }
}

static void apply_minimum(const surf_lit_face *lit, sample_batch *batch, batch_sums *sums) {
    const surf_map_rules *rules = &lit->map->rules;
    const float *dirt = batch_dirt(lit, batch, rules->dirty_minimum);
    for (uint32_t i = 0; i < batch->points.count; i++)
        put_light(sums, i, surf_scale(lit->face->finish.minimum, dirt ? dirt[i] : 1),
                  rules->add_minimum);
}

void surf_lit_face_sum(surf_lit_face *lit, uint32_t style, surf_vec3 *light, surf_vec3 *toward) {
    size_t count = (size_t)lit->grid->width * lit->grid->height;
    /* This is what a face shows if none of its samples is usable. */
    surf_vec3 least = style == 0 ? lit->face->finish.minimum : (surf_vec3){0, 0, 0};
    for (size_t i = 0; i < count; i++) light[i] = least;
    if (toward) memset(toward, 0, count * sizeof *toward);
    const surf_map_bounced *bounced = lit->face->finish.ignores_light ? NULL : lit->face->bounced;
    while (bounced && bounced->style != style) bounced = bounced->next;
    for (size_t b = 0; b < lit->batch_count; b++) {
        sample_batch *batch = &lit->batches[b];
        batch_sums sums = {.toward = toward};
        apply_lamps(lit, batch, style, true, &sums);
        if (bounced) apply_bounce(lit, batch, bounced->light, &sums);
        if (surf_brightness(least) > 0) apply_minimum(lit, batch, &sums);
        apply_lamps(lit, batch, style, false, &sums);
        for (uint32_t i = 0; i < batch->points.count; i++)
            light[batch->sample[i]] = light_at(&sums, i);
    }
}

surf_vec3 surf_lit_face_mean(surf_lit_face *lit, uint32_t style) {
    surf_vec3 total = {0, 0, 0};
    size_t count = 0;
    for (size_t b = 0; b < lit->batch_count; b++) {
        batch_sums sums = {0};
        apply_lamps(lit, &lit->batches[b], style, true, &sums);
        for (uint32_t i = 0; i < lit->batches[b].points.count; i++, count++)
            total = surf_add(total, light_at(&sums, i));
    }
    return surf_scale(total, count ? 1 / (float)count : 0);
}
