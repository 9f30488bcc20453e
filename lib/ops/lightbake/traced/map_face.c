/* Lights one face of a map, a style at a time. */
#include "ops/lightbake/traced/map.h"

#include <stdlib.h>
#include <string.h>

#define STRIP 8 /* batches run down strips this wide, which keeps each one compact */

typedef struct sample_batch {
    surf_receivers points;
    uint32_t sample[SURF_BATCH]; /* each point's place in the grid */
    surf_vec3 low, high;
    bool has_dirt; /* it is traced only once some light needs it */
    float dirt[SURF_BATCH];
} sample_batch;

typedef float batch_sums[3][SURF_BATCH];

typedef struct lit_face {
    const surf_map *map;
    const surf_map_face *face;
    const surf_map_body *body;
    const surf_map_grid *grid;
    bool liquid; /* it is lit from both sides, and takes no dirt */
    surf_map_view view;
    sample_batch *batches;
    size_t batch_count;
    const surf_lamp **lamps; /* those that may reach the face, in the map's order */
    size_t lamp_count;
} lit_face;

/* ---- Batches and the lamps that reach them --------------------------------------------------- */

static void add_sample(lit_face *lit, uint32_t x, uint32_t y) {
    const surf_map_grid *grid = lit->grid;
    uint32_t sample = y * grid->width + x;
    surf_vec3 point = grid->points[sample];
    if (lit->batch_count == 0 || lit->batches[lit->batch_count - 1].points.count == SURF_BATCH) {
        sample_batch *fresh = &lit->batches[lit->batch_count++];
        fresh->low = fresh->high = point;
        fresh->points.compact = true;
        fresh->points.two_sided = lit->liquid;
    }
    sample_batch *batch = &lit->batches[lit->batch_count - 1];
    uint32_t i = surf_receivers_add(&batch->points, point, lit->face->normal);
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

static void choose_lamps(lit_face *lit) {
    if (lit->batch_count == 0) return;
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
        if ((!behind || lit->liquid) && may_reach(lamp, low, high))
            lit->lamps[lit->lamp_count++] = lamp;
    }
}

static bool begin_face(lit_face *lit, const surf_map *map, uint32_t number,
                       const surf_map_grid *grid, surf_arena *scratch) {
    const surf_level_face *face = &map->level->faces[number];
    uint32_t model = face->model;
    *lit = (lit_face){
        .map = map, .face = &map->faces[number], .body = &map->bodies[model], .grid = grid};
    lit->liquid = surf_level_face_texture(map->level, face)->kind == SURF_TEXTURE_LIQUID;
    surf_map_view_init(&lit->view, map, model);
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

/* The factors for light that is dirty, or NULL for light that is not. */
static const float *batch_dirt(const lit_face *lit, sample_batch *batch, bool dirty) {
    if (!dirty || lit->body->clean || lit->liquid) return NULL;
    if (batch->has_dirt) return batch->dirt;
    const surf_map_rules *rules = &lit->map->rules;
    surf_vec3 normal = lit->face->normal, across = surf_unit((surf_vec3){normal.y, -normal.x, 0});
    if (surf_length(across) == 0) across = (surf_vec3){1, 0, 0};
    surf_vec3 up = surf_cross(across, normal);
    surf_bundle bundle = {0};
    for (int i = 0; i < SURF_DIRT_RAYS; i++) {
        surf_vec3 ray = rules->dirt_rays[i];
        surf_vec3 level = surf_along(surf_scale(across, ray.x), up, ray.y);
        surf_bundle_add(&bundle, surf_along(level, normal, ray.z), rules->dirt.depth);
    }
    uint32_t stand_in[SURF_BATCH];
    choose_stand_ins(lit->grid, batch, stand_in);
    for (uint32_t i = 0; i < batch->points.count; i++) {
        if (stand_in[i] != i) continue;
        float sums[2] = {0, 0};
        bundle.origin = surf_receiver_point(&batch->points, i);
        surf_dirt_probe(&lit->view.tracer, &bundle, sums);
        batch->dirt[i] = surf_dirt_factor(&rules->dirt, (sums[0] + sums[1]) / SURF_DIRT_RAYS);
    }
    for (uint32_t i = 0; i < batch->points.count; i++) batch->dirt[i] = batch->dirt[stand_in[i]];
    batch->has_dirt = true;
    return batch->dirt;
}

static void put_light(batch_sums sums, uint32_t i, surf_vec3 light, bool add) {
    for (int channel = 0; channel < 3; channel++) {
        float value = surf_axis(light, channel), *sum = &sums[channel][i];
        *sum = add ? *sum + value : SURF_MAX(*sum, value);
    }
}

static bool is_minimum(const surf_lamp *lamp) {
    return lamp->falloff == SURF_FALLOFF_MINIMUM && lamp->power > 0;
}

static void apply_lamp(const lit_face *lit, sample_batch *batch, const surf_lamp *lamp,
                       batch_sums sums) {
    surf_shine shine;
    if (!may_reach(lamp, batch->low, batch->high) ||
        !surf_lamp_shine(&lit->view.tracer, lamp, &batch->points, &shine))
        return;
    const float *dirt = batch_dirt(lit, batch, lamp->dirty);
    if (!is_minimum(lamp)) {
        SURF_KERNEL(lit->map->ctx, surf_lamp_add)
        (sums, shine.amount, dirt, lamp->color, batch->points.count);
        return;
    }
    for (uint32_t i = 0; i < batch->points.count; i++)
        put_light(sums, i, surf_scale(lamp->color, shine.amount[i] * (dirt ? dirt[i] : 1)),
                  lit->map->rules.add_minimum);
}

/* Applies the lamps of a style from `first` on, or with `adding` only those that add light. Returns
 * the first that it leaves. */
static size_t apply_lamps(const lit_face *lit, sample_batch *batch, uint32_t style, size_t first,
                          bool adding, batch_sums sums) {
    for (; first < lit->lamp_count && lit->lamps[first]->style == style; first++) {
        const surf_lamp *lamp = lit->lamps[first];
        if (adding && (lamp->power < 0 || is_minimum(lamp))) break;
        apply_lamp(lit, batch, lamp, sums);
    }
    return first;
}

static uint32_t luxel_at(const surf_map_grid *grid, uint32_t at, uint32_t side) {
    return (SURF_CLAMP(at, grid->margin, side - grid->margin - 1) - grid->margin) / grid->fineness;
}

static void apply_bounce(const lit_face *lit, sample_batch *batch, batch_sums sums) {
    const surf_map_grid *grid = lit->grid;
    const float *dirt = batch_dirt(lit, batch, lit->map->rules.dirty);
    size_t across = (grid->width - 2 * grid->margin) / grid->fineness;
    for (uint32_t i = 0; i < batch->points.count; i++) {
        uint32_t x = luxel_at(grid, batch->sample[i] % grid->width, grid->width);
        uint32_t y = luxel_at(grid, batch->sample[i] / grid->width, grid->height);
        put_light(sums, i, surf_scale(lit->face->bounced[y * across + x], dirt ? dirt[i] : 1),
                  true);
    }
}

static void apply_minimum(const lit_face *lit, sample_batch *batch, batch_sums sums) {
    const surf_map_rules *rules = &lit->map->rules;
    const float *dirt = batch_dirt(lit, batch, rules->dirty_minimum);
    for (uint32_t i = 0; i < batch->points.count; i++)
        put_light(sums, i, surf_scale(lit->body->minimum, dirt ? dirt[i] : 1), rules->add_minimum);
}

/* Sums the style whose lamps begin at `first`, and returns where the next style's begin. */
static size_t sum_style(const lit_face *lit, uint32_t style, size_t first, surf_vec3 *light) {
    /* This is what a face shows if none of its samples is usable. */
    surf_vec3 least = style == 0 ? lit->body->minimum : (surf_vec3){0, 0, 0};
    for (size_t i = 0; i < (size_t)lit->grid->width * lit->grid->height; i++) light[i] = least;
    size_t end = first;
    for (size_t b = 0; b < lit->batch_count; b++) {
        sample_batch *batch = &lit->batches[b];
        batch_sums sums = {{0}};
        end = apply_lamps(lit, batch, style, first, true, sums);
        if (style == 0 && lit->face->bounced) apply_bounce(lit, batch, sums);
        if (style == 0 && surf_brightness(lit->body->minimum) > 0) apply_minimum(lit, batch, sums);
        end = apply_lamps(lit, batch, style, end, false, sums);
        for (uint32_t i = 0; i < batch->points.count; i++)
            light[batch->sample[i]] = (surf_vec3){sums[0][i], sums[1][i], sums[2][i]};
    }
    return end;
}

surf_status surf_map_mean_light(const surf_map *map, uint32_t face, const surf_map_grid *grid,
                                surf_arena *scratch, surf_vec3 *out, surf_error *err) {
    lit_face lit;
    if (!begin_face(&lit, map, face, grid, scratch)) return surf_out_of_memory(err);
    surf_vec3 total = {0, 0, 0};
    size_t count = 0;
    for (size_t b = 0; b < lit.batch_count; b++) {
        batch_sums sums = {{0}};
        apply_lamps(&lit, &lit.batches[b], 0, 0, true, sums);
        for (uint32_t i = 0; i < lit.batches[b].points.count; i++, count++)
            total = surf_add(total, (surf_vec3){sums[0][i], sums[1][i], sums[2][i]});
    }
    *out = surf_scale(total, count ? 1 / (float)count : 0);
    return SURF_OK;
}

/* ---- The four brightest styles --------------------------------------------------------------- */

typedef struct style_block {
    uint32_t style;
    float brightness;
    uint8_t *luxels;
} style_block;

/* Brightest first, and of equals the lower style. The block after the last is spare. */
typedef struct style_ranking {
    style_block blocks[SURF_MAP_STYLES + 1];
    uint32_t count;
    bool overflowed;
} style_ranking;

static void rank_spare_block(style_ranking *ranking) {
    style_block *blocks = ranking->blocks;
    for (uint32_t i = ranking->count; i > 0 && blocks[i].brightness > blocks[i - 1].brightness;
         i--) {
        style_block dimmer = blocks[i - 1];
        blocks[i - 1] = blocks[i];
        blocks[i] = dimmer;
    }
    if (ranking->count == SURF_MAP_STYLES)
        ranking->overflowed = true;
    else
        ranking->count++;
}

static surf_status keep_styles(const style_ranking *ranking, size_t block_size, surf_map_face *face,
                               surf_error *err) {
    if (ranking->count == 0) return SURF_OK;
    face->luxels = malloc(ranking->count * block_size);
    if (!face->luxels) return surf_out_of_memory(err);
    for (uint32_t i = 0; i < ranking->count; i++) {
        face->styles[i] = (uint8_t)ranking->blocks[i].style;
        memcpy(face->luxels + i * block_size, ranking->blocks[i].luxels, block_size);
    }
    face->style_count = ranking->count;
    face->lost_styles = ranking->overflowed;
    return SURF_OK;
}

surf_status surf_map_light_face(const surf_map *map, uint32_t face, surf_arena *scratch,
                                surf_error *err) {
    surf_map_grid grid;
    lit_face lit;
    if (!surf_map_sample_face(map, face, map->params->supersample, map->params->soft, scratch,
                              &grid) ||
        !begin_face(&lit, map, face, &grid, scratch))
        return surf_out_of_memory(err);
    size_t block_size = 3 * surf_map_luxels(&map->level->faces[face]);
    surf_vec3 *light = SURF_NEW(scratch, surf_vec3, (size_t)grid.width * grid.height);
    bool *known = SURF_NEW(scratch, bool, (size_t)grid.width *grid.height);
    style_ranking ranking = {0};
    for (size_t i = 0; i < SURF_COUNT(ranking.blocks); i++)
        ranking.blocks[i].luxels = SURF_NEW(scratch, uint8_t, block_size);
    if (scratch->failed) return surf_out_of_memory(err);
    for (size_t next = 0, style = 0;; style = lit.lamps[next]->style) {
        style_block *spare = &ranking.blocks[ranking.count];
        spare->style = (uint32_t)style;
        next = sum_style(&lit, spare->style, next, light);
        spare->brightness = surf_map_resolve(&map->rules, &grid, light, known, spare->luxels);
        if (spare->brightness > 0) rank_spare_block(&ranking);
        if (next == lit.lamp_count) break;
    }
    return keep_styles(&ranking, block_size, &map->faces[face], err);
}
