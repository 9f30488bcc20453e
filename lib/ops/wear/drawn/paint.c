/* Paints the outputs row by row. */
#include "base/parallel.h"
#include "ops/wear/drawn/maps_kernel.h"
#include "ops/wear/drawn/palette.h"

#include <string.h>

/* One thread's rows. */
typedef struct easel {
    surf_arena arena;
    wear_brush brush;
    float *color[3];
    uint8_t *rgba, *moved;
    wear_chooser *chooser;
} easel;

typedef struct painting {
    const surf_weathering *w;
    float amount;
    surf_image *const *outputs;
    easel *easels; /* for each slot, filled on first use */
} painting;

static float *new_row(easel *e, size_t count, float value) {
    float *row = SURF_NEW(&e->arena, float, count);
    for (size_t x = 0; row && x < count; x++) row[x] = value;
    return row;
}

static bool ready_easel(easel *e, const surf_weathering *w, float amount) {
    if (e->brush.w) return !e->arena.failed;
    const surf_wear_common *c = &w->params.common;
    const float strengths[EFFECTS] = {c->grime,  c->soot,        c->seam_rust,  c->stains,
                                      c->chips,  c->scrapes,     c->band,       c->blotches,
                                      c->cracks, w->params.moss, w->params.dust};
    wear_brush *b = &e->brush;
    *b = (wear_brush){.w = w, .amount = amount};
    for (int i = 0; i < EFFECTS; i++) b->gains[i] = sqrtf(strengths[i]);
    size_t count = surf_padded(w->width);
    for (int i = 0; i < 3; i++) {
        float *margined = new_row(e, count + 32, 0);
        b->relief[i] = margined ? margined + 16 : NULL;
        e->color[i] = new_row(e, count, 0);
    }
    wear_change *changes[] = {&b->roughness, &b->metallic, &b->height, &b->ao};
    for (size_t i = 0; i < SURF_COUNT(changes); i++) {
        changes[i]->times = new_row(e, count, 1);
        changes[i]->plus = new_row(e, count, 0);
    }
    b->mask = SURF_NEW(&e->arena, uint8_t, count);
    e->moved = SURF_NEW(&e->arena, uint8_t, count);
    e->rgba = SURF_NEW(&e->arena, uint8_t, 4 * count);
    if (w->palette) e->chooser = SURF_NEW(&e->arena, wear_chooser, 1);
    if (e->chooser) e->chooser->nearest = SURF_NEW(&e->arena, uint8_t, count);
    return !e->arena.failed;
}

/* Moves the three rows of relief on to row y. */
static void move_to(easel *e, size_t y, bool from_above) {
    wear_brush *b = &e->brush;
    size_t height = b->w->height;
    for (size_t row = from_above ? 2 : 0; row < 3; row++) {
        float *oldest = b->relief[0];
        b->relief[0] = b->relief[1];
        b->relief[1] = b->relief[2];
        b->relief[2] = oldest;
        SURF_KERNEL(b->w->ctx, surf_wear_relief)(b, (y + height + row - 1) % height, oldest);
    }
}

/* Starts an output's row as a copy of the input's. */
static wear_texels copy_row(const surf_image *from, surf_image *to, uint32_t y) {
    void *row = surf_image_row(to, y);
    if (from->format == to->format)
        memcpy(row, surf_image_row(from, y), to->row_size);
    else if (to->format == SURF_RGBA8)
        surf_image_read8(from, 0, y, to->width, row);
    else
        surf_image_read16(from, 0, y, to->width, row);
    return (wear_texels){row, to->format, to->width};
}

/* Paints row y with `albedo`, which may have no samples, as its colours. */
static void paint_row(easel *e, size_t y, wear_texels albedo) {
    const surf_context *ctx = e->brush.w->ctx;
    for (int c = 0; c < 3; c++) e->brush.color[c] = albedo.samples ? e->color[c] : NULL;
    if (albedo.samples) SURF_KERNEL(ctx, surf_wear_unpack)(albedo, e->color);
    SURF_KERNEL(ctx, surf_wear_paint_row)(&e->brush, y);
    if (albedo.samples) SURF_KERNEL(ctx, surf_wear_pack)(albedo, e->color, e->brush.mask);
}

static wear_texels borrow_albedo(easel *e, uint32_t y) {
    const surf_weathering *w = e->brush.w;
    surf_image_read8(w->set.maps[SURF_PBR_ALBEDO], 0, y, w->width, e->rgba);
    return (wear_texels){e->rgba, SURF_RGBA8, w->width};
}

static void paint_albedo(easel *e, surf_image *out, uint32_t y) {
    const surf_weathering *w = e->brush.w;
    wear_texels row = {0};
    if (out) row = copy_row(w->set.maps[SURF_PBR_ALBEDO], out, y);
    bool indexed = out && out->format == SURF_INDEXED8;
    paint_row(e, y, indexed ? borrow_albedo(e, y) : row);
    if (indexed) surf_wear_palette_choose(w, e->chooser, e->rgba, e->brush.mask, row.samples);
}

static void paint_map(easel *e, surf_pbr_map map, surf_image *out, uint32_t y) {
    const wear_brush *b = &e->brush;
    const surf_context *ctx = b->w->ctx;
    wear_texels row = copy_row(b->w->set.maps[map], out, y);
    if (map == SURF_PBR_NORMAL) {
        SURF_KERNEL(ctx, surf_wear_unpack)(row, e->color);
        SURF_KERNEL(ctx, surf_wear_tilt)(b, e->color, e->moved);
        SURF_KERNEL(ctx, surf_wear_pack)(row, e->color, e->moved);
        return;
    }
    const wear_change alone[] = {b->roughness, b->metallic, b->height, b->ao};
    const wear_change packed[] = {b->ao, b->roughness, b->metallic};
    size_t channels = row.format == SURF_GREY8 || row.format == SURF_GREY16 ? 1 : 3;
    for (size_t c = 0; c < channels; c++) {
        wear_change change = map == SURF_PBR_ORM ? packed[c] : alone[map - SURF_PBR_ROUGHNESS];
        SURF_KERNEL(ctx, surf_wear_change)(row, c, change, b->mask);
    }
}

static surf_status paint_rows(void *user, surf_chunk chunk, surf_error *err) {
    const painting *p = user;
    const surf_weathering *w = p->w;
    surf_image *const *out = p->outputs;
    easel *e = &p->easels[chunk.slot];
    if (!ready_easel(e, w, p->amount)) return surf_out_of_memory(err);
    for (int map = SURF_PBR_ROUGHNESS; map < SURF_PBR_MAPS; map++)
        e->brush.changes_maps |= out[map] != NULL;
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++) {
        for (int i = 0; i < EFFECTS; i++) {
            const surf_image *mask = out[SURF_WEAR_GRIME_MASK + i];
            e->brush.effects[i] = mask ? surf_image_row(mask, y) : NULL;
        }
        move_to(e, y, y > chunk.begin);
        paint_albedo(e, out[SURF_PBR_ALBEDO], y);
        for (surf_pbr_map map = SURF_PBR_NORMAL; map < SURF_PBR_MAPS; map++)
            if (out[map]) paint_map(e, map, out[map], y);
        if (out[SURF_WEAR_MASK])
            memcpy(surf_image_row(out[SURF_WEAR_MASK], y), e->brush.mask, w->width);
        if (out[SURF_WEAR_SEAMS])
            memcpy(surf_image_row(out[SURF_WEAR_SEAMS], y), wear_row(w, w->features[WEAR_SEAM], y),
                   w->width);
    }
    return SURF_OK;
}

surf_status surf_wear_paint(const surf_weathering *w, float amount,
                            surf_image *const outputs[WEAR_OUTPUTS], surf_error *err) {
    surf_arena arena = {0};
    painting p = {w, amount, outputs, SURF_NEW(&arena, easel, w->ctx->threads)};
    if (!p.easels) return surf_out_of_memory(err);
    surf_status status =
        surf_parallel_try(w->ctx, "paint", w->height, wear_band(w), paint_rows, &p, err);
    for (uint32_t slot = 0; slot < w->ctx->threads; slot++) surf_arena_free(&p.easels[slot].arena);
    surf_arena_free(&arena);
    return status;
}

surf_status surf_wear_paint_samples(const surf_weathering *w, float amount, uint8_t (*colors)[4],
                                    size_t capacity, size_t *count, surf_error *err) {
    easel e = {0};
    bool ready = ready_easel(&e, w, amount);
    size_t rows = SURF_MIN(w->height, 37U), stride = surf_ceil_div(w->width, capacity / rows);
    *count = 0;
    for (size_t i = 0; ready && i < rows; i++) {
        uint32_t y = (uint32_t)(i * w->height / rows);
        move_to(&e, y, false);
        paint_row(&e, y, borrow_albedo(&e, y));
        for (size_t x = i % stride; x < w->width; x += stride)
            if (e.brush.mask[x]) memcpy(colors[(*count)++], e.rgba + 4 * x, 4);
    }
    surf_arena_free(&e.arena);
    return ready ? SURF_OK : surf_out_of_memory(err);
}
