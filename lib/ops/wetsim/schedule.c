#include "ops/wetsim/schedule.h"

#include "base/hash.h"
#include "ops/wetsim/stain.h"

#include <stdlib.h>
#include <string.h>

#define DRYING_LIMIT 2000000 /* ticks after the last stain */
#define MOST_LOOKS 16

const surf_option surf_spray_options[] = {
    {"count", SURF_VALUE(surf_spray, count), .min = 1, .max = SURF_MAX_DROPS,
     .flags = SURF_REQUIRED, .help = "How many drops."},
    {"radius", SURF_VALUE(surf_spray, radius), .init = 0.25, .max = 1000,
     .help = "With `uv`: the metres from it within which they land."},
    {"cone", SURF_VALUE(surf_spray, cone), .init = 15, .max = 89,
     .help = "With `ray`: the degrees by which they may stray from it."},
    {"smallest", SURF_VALUE(surf_spray, smallest), .init = 0.2, .min = 0.01, .max = 1,
     .help = "The smallest drop, as a share of the stain's size. Most drops are small."},
    {"ticks", SURF_VALUE(surf_spray, ticks), .max = 1e9,
     .help = "They land evenly over this many ticks."},
    {0},
};

static const surf_option event_options[] = {
    {SURF_TAG(surf_wet_event)},
    {"tick", SURF_VALUE(surf_wet_event, tick), .max = SURF_MAX_TICKS},
    {"at", SURF_TUPLE(surf_wet_event, at), .min = -1e6, .max = 1e6},
    {"uv", SURF_TUPLE(surf_wet_event, uv), .min = -1000, .max = 1000},
    {"from", SURF_TUPLE(surf_wet_event, from), .min = -1e9, .max = 1e9},
    {"direction", SURF_TUPLE(surf_wet_event, direction), .min = -1e9, .max = 1e9},
    {0},
};

void surf_wet_event_init(surf_wet_event *event, size_t size) {
    surf_wet_event full = {0};
    surf_options_init(surf_spray_options, &full.spray);
    surf_params_init(event_options, event, size, &full, sizeof full);
}

surf_status surf_schedule_create(surf_wet *canvas, surf_schedule **out, surf_error *err) {
    *out = NULL;
    if (!canvas) return surf_fail(err, SURF_E_ARGUMENT, "a schedule needs a canvas");
    *out = calloc(1, sizeof **out);
    if (!*out) return surf_out_of_memory(err);
    **out = (surf_schedule){canvas, .looks = MOST_LOOKS};
    return SURF_OK;
}

static void stray_from_ray(surf_wet_drop *drop, float cone, surf_vec2 offset) {
    surf_vec3 axis = surf_unit(surf_vec3_from(drop->direction));
    surf_vec3 other = fabsf(axis.y) < 0.9F ? (surf_vec3){0, 1, 0} : (surf_vec3){1, 0, 0};
    surf_vec3 right = surf_unit(surf_cross(axis, other)), up = surf_cross(right, axis);
    double angle = cone * (SURF_PI / 180);
    float reach = (float)(surf_sin(angle) / surf_cos(angle));
    axis = surf_along(surf_along(axis, right, offset.x * reach), up, offset.y * reach);
    for (int i = 0; i < 3; i++) drop->direction[i] = surf_axis(axis, i);
}

static void stray_from_uv(surf_wet_drop *drop, const surf_wet_ground *ground, float radius,
                          surf_vec2 offset) {
    float reach = radius / ground->meters_per_uv;
    drop->uv[0] += offset.x * reach;
    drop->uv[1] += offset.y * reach * (float)ground->width / (float)ground->height;
    float *direction = drop->stain.direction;
    if (direction[0] != 0 || direction[1] != 0) return;
    direction[0] = offset.x;
    direction[1] = offset.y;
}

/* Drops crowd towards the middle, and those that fly furthest are the smallest. */
static surf_wet_drop spray_drop(const surf_wet *canvas, surf_wet_drop drop, const surf_spray *spray,
                                uint32_t index) {
    uint32_t seed = surf_seed(drop.stain.seed, "spray");
    double angle = 2 * SURF_PI * surf_hash_unit(surf_hash2(seed, index, 0));
    float out = surf_hash_unit(surf_hash2(seed, index, 1));
    float bulk = surf_hash_unit(surf_hash2(seed, index, 2));
    float distance = (out + sqrtf(out)) / 2;
    float scale = surf_lerp(spray->smallest, 1, bulk * bulk * bulk * (1 - 0.7F * out));
    surf_vec2 offset = {distance * (float)surf_cos(angle), distance * (float)surf_sin(angle)};
    if (drop.by_ray)
        stray_from_ray(&drop, spray->cone, offset);
    else
        stray_from_uv(&drop, &canvas->ground, spray->radius, offset);
    drop.stain.seed = surf_hash2(seed, index, 3);
    drop.stain.major = SURF_MAX(drop.stain.major * scale, 2e-6F);
    if (drop.stain.minor > 0) drop.stain.minor = SURF_MAX(drop.stain.minor * scale, 2e-9F);
    drop.impact.diameter *= scale;
    drop.tick += (uint32_t)((uint64_t)spray->ticks * index / spray->count);
    return drop;
}

static double texels_under(const surf_wet *canvas, const surf_wet_drop *drop) {
    if (drop->mask) return (double)surf_image_area(drop->mask);
    surf_stain stain = drop->stain;
    if (drop->impact.diameter > 0)
        surf_wet_shape_impact(canvas, &drop->impact, surf_impact_sine(&drop->impact), &stain);
    double side = surf_saturate(stain.major / canvas->ground.meters_per_uv);
    side *= canvas->ground.width;
    return side * side;
}

static surf_status push(surf_schedule *schedule, const surf_wet *canvas, surf_wet_drop drop,
                        surf_error *err) {
    if (schedule->drops.count == SURF_MAX_DROPS)
        return surf_fail(err, SURF_E_LIMIT, "more than the limit of %d drops; spray fewer",
                         SURF_MAX_DROPS);
    schedule->texels += texels_under(canvas, &drop);
    if (schedule->texels > 0x1p33)
        return surf_fail(err, SURF_E_LIMIT,
                         "the drops cover more than the limit of 2^33 texels between them; spray "
                         "fewer or smaller ones, or lower `size`");
    drop.order = (uint32_t)schedule->drops.count;
    return SURF_PUSH(schedule->drops, drop) ? SURF_OK : surf_out_of_memory(err);
}

static surf_status drop_of(const surf_schedule *schedule, const surf_wet_event *event,
                           surf_wet_drop *drop, surf_error *err) {
    *drop = (surf_wet_drop){event->tick,
                            (uint32_t)schedule->entries.count,
                            event->mask,
                            {event->at[0], event->at[1]},
                            .by_ray = event->by_ray && !event->mask};
    if (drop->by_ray && !schedule->canvas->ground.model)
        return surf_fail(err, SURF_E_ARGUMENT, "a ray needs a model; give the ground one");
    memcpy(drop->uv, event->uv, sizeof drop->uv);
    memcpy(drop->from, event->from, sizeof drop->from);
    memcpy(drop->direction, event->direction, sizeof drop->direction);
    SURF_TRY(surf_stain_adopt(event->stain, &drop->stain, err));
    if (!event->stain || event->stain->minor == 0) drop->stain.minor = 0;
    if (event->spray.count) SURF_TRY(surf_options_check(surf_spray_options, &event->spray, err));
    if (!event->impact) return SURF_OK;
    return surf_params_adopt(surf_impact_options, event->impact, &drop->impact, sizeof drop->impact,
                             err);
}

surf_status surf_schedule_add(surf_schedule *schedule, const surf_wet_event *event,
                              surf_error *err) {
    const surf_wet *canvas = schedule->canvas;
    if (schedule->started)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "the schedule has begun to run; add its events first");
    surf_wet_event full = {0};
    surf_wet_drop drop;
    SURF_TRY(surf_params_adopt(event_options, event, &full, sizeof full, err));
    SURF_TRY(drop_of(schedule, &full, &drop, err));
    uint32_t sprayed = full.mask ? 0 : full.spray.count;
    if (!SURF_PUSH(schedule->entries,
                   (surf_wet_entry){drop.tick, drop.by_ray, .sprayed = sprayed > 0}))
        return surf_out_of_memory(err);
    if (!sprayed) return push(schedule, canvas, drop, err);
    for (uint32_t i = 0; i < sprayed; i++) {
        surf_wet_drop one = spray_drop(canvas, drop, &full.spray, i);
        bool outside = one.uv[0] < 0 || one.uv[0] > 1 || one.uv[1] < 0 || one.uv[1] > 1;
        one.missed = !one.by_ray && outside && canvas->method->clamps_uvs;
        SURF_TRY(push(schedule, canvas, one, err));
    }
    return SURF_OK;
}

static int by_tick(const void *first, const void *second) {
    const surf_wet_drop *a = first, *b = second;
    if (a->tick != b->tick) return a->tick < b->tick ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static bool mask_is_off_canvas(const surf_wet_drop *drop, const surf_wet_ground *ground) {
    return drop->at[0] >= (int32_t)ground->width || drop->at[1] >= (int32_t)ground->height ||
           drop->at[0] <= -(int32_t)drop->mask->width ||
           drop->at[1] <= -(int32_t)drop->mask->height;
}

static surf_status land(surf_schedule *schedule, surf_wet_drop *drop, surf_error *err) {
    surf_wet *canvas = schedule->canvas;
    if (drop->mask) {
        drop->missed = mask_is_off_canvas(drop, &canvas->ground);
        return surf_wet_paint_mask(canvas, drop->mask, drop->at[0], drop->at[1], err);
    }
    surf_wet_spot spot = {.u = drop->uv[0], .v = drop->uv[1]};
    if (drop->by_ray)
        drop->missed = !surf_wet_aim(canvas, drop->from, drop->direction, &spot);
    else if (canvas->method->holds_uv)
        drop->missed = !canvas->method->holds_uv(canvas, spot.u, spot.v, drop->stain.major);
    if (drop->missed) return SURF_OK;
    surf_stain stain = drop->stain;
    if (drop->impact.diameter > 0) {
        double sine = surf_impact_sine(&drop->impact);
        if (drop->by_ray && drop->impact.angle == 0)
            sine = surf_saturate(-surf_dot(spot.travel, spot.normal));
        surf_wet_shape_impact(canvas, &drop->impact, sine, &stain);
    }
    return surf_schedule_paint(schedule, &schedule->entries.items[drop->entry], &spot, &stain, err);
}

static surf_status play_before(surf_schedule *schedule, uint32_t tick, surf_error *err) {
    surf_wet *canvas = schedule->canvas;
    canvas->on_schedule = true;
    if (!schedule->started && schedule->drops.count > 1)
        qsort(schedule->drops.items, schedule->drops.count, sizeof(surf_wet_drop), by_tick);
    schedule->started = true;
    for (; schedule->played < schedule->drops.count; schedule->played++) {
        surf_wet_drop *drop = &schedule->drops.items[schedule->played];
        if (drop->tick >= tick) break;
        if (drop->tick > canvas->tick)
            SURF_TRY(surf_wet_tick(canvas, (uint32_t)(drop->tick - canvas->tick), err));
        SURF_TRY(land(schedule, drop, err));
        schedule->entries.items[drop->entry].landed |= !drop->missed;
    }
    return SURF_OK;
}

/* Sixty ticks at a time. */
static surf_status run_dry(surf_wet *canvas, surf_error *err) {
    uint64_t end = canvas->last_tick = canvas->tick + DRYING_LIMIT;
    do {
        SURF_TRY(surf_wet_tick(canvas, (uint32_t)SURF_MIN(60, end - canvas->tick), err));
    } while (canvas->tick < end && !surf_wet_is_dry(canvas));
    if (!surf_wet_is_dry(canvas))
        surf_warn(canvas->ctx,
                  "still wet at the limit of %d ticks after the last stain; set `ticks`",
                  DRYING_LIMIT);
    return SURF_OK;
}

surf_status surf_schedule_run(surf_schedule *schedule, uint32_t tick, surf_error *err) {
    surf_wet *canvas = schedule->canvas;
    canvas->last_tick = tick;
    SURF_TRY(play_before(schedule, tick, err));
    if (tick == SURF_UNTIL_DRY) return run_dry(canvas, err);
    return tick > canvas->tick ? surf_wet_tick(canvas, (uint32_t)(tick - canvas->tick), err)
                               : SURF_OK;
}

void surf_schedule_destroy(surf_schedule *schedule) {
    if (!schedule) return;
    free(schedule->drops.items);
    free(schedule->entries.items);
    free(schedule);
}
