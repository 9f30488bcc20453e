/* The classic method, behind the canvas's calls. */
#include "base/hash.h"
#include "ops/wetsim/classic/mask.h"
#include "ops/wetsim/classic/shade.h"

#include <stdlib.h>

typedef struct classic_canvas {
    surf_wet canvas;
    surf_field field;
    surf_drying_curve curve;
} classic_canvas;

/* Reading brings idle tiles up to date, which no caller can observe; hence the cast. */
static surf_field *field_of(const surf_wet *canvas) {
    return &((classic_canvas *)canvas)->field;
}

static const surf_field *whole_field(const surf_wet *canvas) {
    surf_wet_rect all = {0, 0, canvas->ground.width, canvas->ground.height};
    surf_field_refresh(field_of(canvas), all);
    return field_of(canvas);
}

static surf_status stamp(surf_wet *canvas, const surf_image *mask, int32_t left, int32_t top,
                         surf_error *err) {
    (void)err;
    if (surf_field_stamp(field_of(canvas), mask, left, top)) surf_wet_touch(canvas);
    return SURF_OK;
}

static int32_t texel_of(float coordinate, uint32_t side) {
    return SURF_MIN((int32_t)side - 1, (int32_t)(surf_saturate(coordinate) * (float)side));
}

static surf_status paint(surf_wet *canvas, const surf_wet_spot *spot, const surf_stain *stain,
                         surf_error *err) {
    const surf_wet_ground *ground = &canvas->ground;
    float texels = roundf(stain->major / ground->meters_per_uv * (float)ground->width);
    uint32_t side = (uint32_t)SURF_CLAMP(texels, 1.0F, (float)ground->width);
    surf_image *mask = NULL;
    SURF_TRY(surf_image_create(side, side, SURF_GREY8, &mask, err));
    surf_classic_mask(canvas->ctx, stain, mask);
    surf_status status = stamp(canvas, mask, texel_of(spot->u, ground->width) - (int32_t)side / 2,
                               texel_of(spot->v, ground->height) - (int32_t)side / 2, err);
    surf_image_destroy(mask);
    return status;
}

static uint64_t look(const surf_wet *canvas) {
    return surf_classic_look(whole_field(canvas), &((const classic_canvas *)canvas)->curve);
}

/* Runs single ticks up to the first that shows, and returns how many it ran. */
static uint32_t tick_until_changed(surf_wet *canvas, uint32_t count) {
    uint64_t flushed = look(canvas);
    uint32_t done = 0;
    for (; done < count && !surf_field_is_dry(field_of(canvas)); done++) {
        surf_field_run(field_of(canvas), 1);
        if (look(canvas) == flushed) continue;
        canvas->changed_since = canvas->tick + done;
        return done + 1;
    }
    return done;
}

static surf_status tick(surf_wet *canvas, uint32_t count, surf_error *err) {
    (void)err;
    if (canvas->changed_since == SURF_WET_UNCHANGED) count -= tick_until_changed(canvas, count);
    surf_field_run(field_of(canvas), count);
    return SURF_OK;
}

static bool is_dry(const surf_wet *canvas) {
    return surf_field_is_dry(field_of(canvas));
}

static surf_status read_state(surf_wet *canvas, surf_wet_rect rect, uint8_t *amounts,
                              uint16_t *ages, surf_error *err) {
    (void)err;
    surf_field_refresh(field_of(canvas), rect);
    for (size_t y = 0; y < rect.height; y++) {
        surf_planes row = surf_field_row(field_of(canvas), rect.top + y);
        for (size_t x = 0; x < rect.width; x++) {
            if (amounts) amounts[y * rect.width + x] = (uint8_t)row.amount[rect.left + x];
            if (ages) ages[y * rect.width + x] = row.age[rect.left + x];
        }
    }
    return SURF_OK;
}

static uint64_t digest(const surf_wet *canvas) {
    const uint64_t three_zeros = SURF_FNV_PRIME * SURF_FNV_PRIME * SURF_FNV_PRIME;
    const surf_field *field = whole_field(canvas);
    uint64_t hash = SURF_FNV_START;
    for (size_t y = 0; y < canvas->ground.height; y++) {
        surf_planes row = surf_field_row(field, y);
        for (int x = 0; x < field->width; x++) {
            uint8_t bytes[3] = {(uint8_t)row.amount[x], (uint8_t)row.age[x],
                                (uint8_t)(row.age[x] >> 8)};
            hash = bytes[0] == 0 ? hash * three_zeros : surf_fnv(hash, bytes, 3);
        }
    }
    return hash;
}

static double area(const surf_wet *canvas) {
    const surf_field *field = whole_field(canvas);
    uint64_t total = 0;
    for (size_t y = 0; y < canvas->ground.height; y++) {
        const uint16_t *amounts = surf_field_row(field, y).amount;
        for (int x = 0; x < field->width; x++) total += amounts[x];
    }
    double meters = canvas->ground.meters_per_uv;
    return (double)total / 255 / ((double)field->width * field->height) * meters * meters;
}

static surf_status draw(surf_wet *canvas, surf_image *const layers[SURF_WET_LAYERS],
                        surf_error *err) {
    (void)err;
    surf_classic_shade(whole_field(canvas), &((classic_canvas *)canvas)->curve, &canvas->ground,
                       layers);
    return SURF_OK;
}

static void destroy(surf_wet *canvas) {
    surf_arena_free(&field_of(canvas)->arena);
    free(canvas);
}

static const surf_wet_method classic_method = {
    .name = "classic",
    .layer_count = SURF_WET_NORMAL,
    .clamps_uvs = true,
    .paint = paint,
    .stamp = stamp,
    .tick = tick,
    .is_dry = is_dry,
    .read = read_state,
    .digest = digest,
    .area = area,
    .draw = draw,
    .destroy = destroy,
};

static surf_status set_up(classic_canvas *made, surf_context *ctx, const surf_wet_ground *ground,
                          const surf_classic_params *params, surf_error *err) {
    surf_classic_params full = {0};
    SURF_TRY(surf_wet_begin(&made->canvas, &classic_method, ctx, ground, err));
    SURF_TRY(surf_params_adopt(surf_classic_options, params, &full, sizeof full, err));
    if (!surf_classic_conserves(&full))
        surf_warn(ctx, "from a spread_rate of 2/3 up, liquid is no longer conserved and may never "
                       "dry; use 0.66 or less");
    SURF_TRY(surf_classic_curve(full.liquid, &made->curve, err));
    surf_classic_rules rules = surf_classic_derive(&full);
    ground = &made->canvas.ground;
    return surf_field_init(&made->field, ctx, &rules, ground->width, ground->height, err);
}

surf_status surf_wet_create_classic(surf_context *ctx, const surf_wet_ground *ground,
                                    const surf_classic_params *params, surf_wet **out,
                                    surf_error *err) {
    *out = NULL;
    classic_canvas *made = calloc(1, sizeof *made);
    if (!made) return surf_out_of_memory(err);
    surf_status status = set_up(made, ctx, ground, params, err);
    if (status == SURF_OK)
        *out = &made->canvas;
    else
        destroy(&made->canvas);
    return status;
}
