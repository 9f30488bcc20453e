/* Carries rows of texels from the maps, through the kernels, to the outputs. A row is written once
 * the next is painted, since a normal needs the heights on every side. */
#include "ops/wear/photo/rows.h"

#include "base/parallel.h"

#include <string.h>

enum { BAND = 64 };

/* One thread's rows. */
typedef struct scratch {
    surf_arena arena;
    photo_places *places;
    painted_row ring[PHOTO_RING];
} scratch;

typedef struct banding {
    photo_painting job;
    float amount;
    bool wants_masks;
    scratch *slots; /* filled on first use */
} banding;

static bool ready_scratch(scratch *s, const surf_weathering *w) {
    if (s->places) return !s->arena.failed;
    size_t spans = surf_ceil_div(w->width, PHOTO_SPAN), room = spans * PHOTO_SPAN + 2;
    s->places = SURF_NEW(&s->arena, photo_places, 1);
    for (size_t i = 0; i < PHOTO_RING; i++) {
        painted_row *row = &s->ring[i];
        row->spans = SURF_NEW(&s->arena, painted_span, spans);
        row->height = SURF_NEW(&s->arena, float, room);
        row->ground = SURF_NEW(&s->arena, float, room);
        for (int k = 0; w->shape && k < 3; k++) row->places[k] = SURF_NEW(&s->arena, float, room);
    }
    return !s->arena.failed;
}

static photo_piece piece_at(const surf_weathering *w, uint32_t x, uint32_t y) {
    return (photo_piece){x, y, SURF_MIN(w->width - x, (uint32_t)PHOTO_SPAN)};
}

static void wrap_margins(float *plane, size_t width) {
    plane[0] = plane[width];
    plane[width + 1] = plane[1];
}

static void paint_row(const banding *b, photo_places *places, uint32_t y, painted_row *row) {
    const surf_weathering *w = b->job.w;
    float(*facts)[PHOTO_SPAN] = places->facts;
    for (uint32_t x = 0; x < w->width; x += PHOTO_SPAN) {
        photo_piece at = piece_at(w, x, y);
        size_t size = at.count * sizeof(float);
        painted_span *span = &row->spans[x / PHOTO_SPAN];
        (w->shape ? surf_photo_model_places : surf_photo_picture_places)(w, x, y, at.count, places);
        for (size_t i = 0; i < PHOTO_SPAN; i++) facts[AT_AMOUNT][i] *= b->amount;
        memcpy(span->amount, facts[AT_AMOUNT], size);
        span->worn.wants_covers = b->wants_masks;
        SURF_KERNEL(w->ctx, surf_photo_read)(&b->job, at, row);
        SURF_KERNEL(w->ctx, surf_photo_paint)(&w->photo->scene, places, at.count, &span->worn);
        memcpy(row->height + 1 + x, span->worn.channels[IS_HEIGHT], size);
        for (int k = 0; w->shape && k < 3; k++)
            memcpy(row->places[k] + 1 + x, facts[AT_X + k], size);
    }
    wrap_margins(row->height, w->width);
    wrap_margins(row->ground, w->width);
    for (int k = 0; w->shape && k < 3; k++) wrap_margins(row->places[k], w->width);
}

static surf_status paint_band(void *user, surf_chunk chunk, surf_error *err) {
    const banding *b = user;
    const surf_weathering *w = b->job.w;
    size_t apron = b->job.needs_slopes;
    scratch *s = &b->slots[chunk.slot];
    if (!ready_scratch(s, w)) return surf_out_of_memory(err);
    for (size_t n = 0; n < chunk.end - chunk.begin + 2 * apron; n++) {
        size_t y = (chunk.begin + n + w->height - apron) % w->height;
        paint_row(b, s->places, (uint32_t)y, &s->ring[n % PHOTO_RING]);
        if (n < 2 * apron) continue;
        const painted_row *const rows[PHOTO_RING] = {&s->ring[(n + 1) % PHOTO_RING],
                                                     &s->ring[(n - apron) % PHOTO_RING],
                                                     &s->ring[n % PHOTO_RING]};
        y = chunk.begin + n - 2 * apron;
        for (uint32_t x = 0; x < w->width; x += PHOTO_SPAN)
            SURF_KERNEL(w->ctx, surf_photo_write)(&b->job, piece_at(w, x, (uint32_t)y), rows);
    }
    return SURF_OK;
}

surf_status surf_photo_paint_maps(const surf_weathering *w, float amount,
                                  surf_image *const outputs[WEAR_OUTPUTS], surf_error *err) {
    surf_arena arena = {0};
    const surf_image *const *maps = w->set.maps;
    bool normals = outputs[SURF_PBR_NORMAL];
    banding b = {
        .job = {w, outputs,
                .needs_slopes = normals || (outputs[SURF_PBR_ALBEDO] && w->params.rims > 0),
                .needs_ground = normals && !maps[SURF_PBR_NORMAL] && maps[SURF_PBR_HEIGHT]},
        .amount = amount,
        .slots = SURF_NEW(&arena, scratch, w->ctx->threads)};
    if (!b.slots) return surf_out_of_memory(err);
    for (int i = SURF_WEAR_MASK; i < WEAR_OUTPUTS; i++) b.wants_masks |= outputs[i] != NULL;
    surf_status status = surf_parallel_try(w->ctx, "paint", w->height, BAND, paint_band, &b, err);
    for (uint32_t slot = 0; slot < w->ctx->threads; slot++) surf_arena_free(&b.slots[slot].arena);
    surf_arena_free(&arena);
    return status;
}
