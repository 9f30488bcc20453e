/* The canvas is drawn in bands that fit the cache. Each is widened to premultiplied pixels, takes
 * all of its shapes in order, and is narrowed once, so rounding does not build up. */
#include "base/options.h"
#include "base/parallel.h"
#include "ops/draw/setup.h"

#include <string.h>

enum { BAND_BYTES = 768 << 10, MOST_BAND_ROWS = 64 };

static const surf_option draw_options[] = {
    {SURF_TAG(surf_draw_params)},
    {"antialias", SURF_VALUE(surf_draw_params, antialias), .max = 1},
    {0},
};

typedef struct drawing {
    surf_context *ctx;
    surf_image *target;
    const surf_draw_params *params;
    size_t *starts;       /* the number of each item's first shape, and then the count of all */
    surf_row_index index; /* of all items' shapes */
    surf_draw_band band;  /* the layout; a slot's planes are `slot_size` pixels after the last's */
    size_t slot_size;
} drawing;

void surf_draw_params_init(surf_draw_params *params, size_t size) {
    SURF_PARAMS_INIT(draw_options, surf_draw_params, params, size);
}

static surf_status check_items(const surf_draw_params *params, surf_error *err) {
    if (!params->items && params->item_count > 0)
        return surf_fail(err, SURF_E_ARGUMENT, "items is NULL, but its count is not 0");
    for (size_t i = 0; i < params->item_count; i++) {
        const surf_draw_item *item = &params->items[i];
        if (item->sprite_count > 0 && (item->mesh || !item->sprites))
            return surf_fail(err, SURF_E_ARGUMENT, "items[%zu] must hold a mesh or sprites", i);
        for (size_t k = 0; k < item->sprite_count; k++) {
            surf_status status = surf_sprite_check(&item->sprites[k], item->paint, err);
            if (status == SURF_OK) continue;
            surf_error_prefix(err, "items[%zu].sprites[%zu]", i, k);
            return status;
        }
    }
    return SURF_OK;
}

static bool index_shapes(drawing *d, surf_arena *arena) {
    const surf_draw_item *items = d->params->items;
    size_t count = d->params->item_count;
    d->starts = SURF_NEW(arena, size_t, count + 1);
    if (!d->starts) return false;
    for (size_t i = 0; i < count; i++)
        d->starts[i + 1] = d->starts[i] + surf_item_shape_count(&items[i]);
    d->index = surf_row_index_make(arena, d->starts[count]);
    if (arena->failed) return false;
    for (size_t i = 0; i < count; i++)
        for (size_t shape = d->starts[i]; shape < d->starts[i + 1]; shape++) {
            surf_point corners[4];
            int corner_count = surf_item_corners(&items[i], shape - d->starts[i], corners);
            d->index.rows[shape] =
                surf_points_rows(corners, corner_count, d->target->width, d->target->height);
        }
    surf_row_index_finish(&d->index);
    return true;
}

static void draw_band(void *user, surf_chunk chunk) {
    const drawing *d = user;
    surf_draw_band band = d->band;
    band.rows = (surf_span){(int32_t)chunk.begin, (int32_t)chunk.end};
    if (surf_row_index_next(&d->index, 0, band.rows) == d->index.count) return;
    band.planes += chunk.slot * d->slot_size;
    band.scratch = band.planes + band.sample_count * band.area;
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++)
        SURF_KERNEL(d->ctx, surf_pixels_load)
    (d->target, y, band.planes + (y - chunk.begin) * band.stride);
    for (size_t s = 1; s < band.sample_count; s++)
        memcpy(band.planes + s * band.area, band.planes, band.area * sizeof *band.planes);

    size_t item = 0;
    SURF_EACH_IN_BAND(shape, &d->index, band.rows) {
        surf_fill fill;
        while (shape >= d->starts[item + 1]) item++;
        if (surf_item_fill(&d->params->items[item], shape - d->starts[item], d->target, &fill))
            SURF_KERNEL(d->ctx, surf_fill_shape)(&fill, &band);
    }

    if (band.sample_count > 1) SURF_KERNEL(d->ctx, surf_pixels_resolve)(band.planes, band.area);
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++)
        SURF_KERNEL(d->ctx, surf_pixels_store)
    (d->target, y, band.planes + (y - chunk.begin) * band.stride);
}

surf_status surf_draw(surf_context *ctx, surf_image *target, const surf_draw_params *params,
                      surf_error *err) {
    surf_draw_params p = {0};
    SURF_TRY(surf_params_adopt(draw_options, params, &p, sizeof p, err));
    if (!target || (target->format != SURF_RGBA8 && target->format != SURF_RGBA16))
        return surf_fail(err, SURF_E_ARGUMENT, "drawing needs an RGBA8 or RGBA16 picture");
    SURF_TRY(check_items(&p, err));

    drawing d = {.ctx = ctx, .target = target, .params = &p};
    d.band.sample_count = p.antialias ? SURF_ANTIALIAS_SAMPLES : 1;
    d.band.stride = (surf_ceil_div(target->width, SURF_PIXEL_SLACK) + 1) * SURF_PIXEL_SLACK;
    size_t rows = BAND_BYTES / (d.band.stride * d.band.sample_count * sizeof(surf_pixel));
    rows = SURF_CLAMP(rows, 2, MOST_BAND_ROWS);
    d.band.area = rows * d.band.stride;
    d.slot_size = d.band.sample_count * d.band.area + d.band.stride;
    surf_arena arena = {0};
    d.band.planes = SURF_NEW(&arena, surf_pixel, d.slot_size * ctx->threads);
    bool ready = index_shapes(&d, &arena);
    if (ready) surf_parallel_for(ctx, target->height, rows, draw_band, &d);
    surf_arena_free(&arena);
    if (!ready) return surf_out_of_memory(err);
    return SURF_OK;
}
