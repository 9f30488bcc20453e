/* Carries rows of texels from the maps, through the kernels, to the outputs. A row is written once
 * the next is painted, since a normal needs the heights on every side. */
#include "base/parallel.h"
#include "image/normal_map.h"
#include "ops/wear/photo/photo.h"

#include <string.h>

enum { BAND = 64, RING = 3, SCALARS = 3 /* occlusion, roughness and metalness */ };

/* Where each scalar has a map of its own. In `orm` they are in this order too. */
static const surf_pbr_map scalar_maps[SCALARS] = {SURF_PBR_AO, SURF_PBR_ROUGHNESS,
                                                  SURF_PBR_METALLIC};

typedef struct painted_span {
    photo_texels worn;
    float unworn[SCALARS][PHOTO_SPAN], amount[PHOTO_SPAN];
} painted_span;

/* These have a texel of margin at each end. */
typedef struct painted_row {
    painted_span *spans;
    float *height, *ground; /* that wear adds, and that of a height map with no normal map */
    surf_vec3 *places;      /* on a model */
} painted_row;

/* One thread's rows. */
typedef struct easel {
    surf_arena arena;
    photo_places *places;
    painted_row ring[RING];
} easel;

typedef struct painting {
    const surf_weathering *w;
    float amount;
    surf_image *const *outputs;
    bool needs_slopes, needs_ground;
    easel *easels; /* for each slot, filled on first use */
} painting;

/* Some texels of a row, on their way out. */
typedef struct piece {
    uint32_t x, y;
    size_t count;
    const painted_span *span;
    float slopes[2][PHOTO_SPAN], ground_slopes[2][PHOTO_SPAN]; /* to the right, and down */
    uint16_t rgba[PHOTO_SPAN][4];
    const surf_image *read; /* the map that `rgba` holds, while maps are being read */
} piece;

static bool ready_easel(easel *e, const surf_weathering *w) {
    if (e->places) return !e->arena.failed;
    e->places = SURF_NEW(&e->arena, photo_places, 1);
    for (size_t i = 0; i < RING; i++) {
        painted_row *row = &e->ring[i];
        row->spans = SURF_NEW(&e->arena, painted_span, surf_ceil_div(w->width, PHOTO_SPAN));
        row->height = SURF_NEW(&e->arena, float, w->width + 2);
        row->ground = SURF_NEW(&e->arena, float, w->width + 2);
        if (w->shape) row->places = SURF_NEW(&e->arena, surf_vec3, w->width + 2);
    }
    return !e->arena.failed;
}

static void read_channel(const surf_image *map, size_t channel, float fallback, piece *p,
                         float *out) {
    if (map && map != p->read) surf_image_read16(map, p->x, p->y, p->count, p->rgba[0]);
    if (map) p->read = map;
    for (size_t i = 0; map && i < p->count; i++)
        out[i] = (float)p->rgba[i][channel] * (1.0F / 65535);
    for (size_t i = 0; !map && i < p->count; i++) out[i] = fallback;
}

static void read_new(const surf_weathering *w, piece *p, painted_span *span) {
    const surf_image *const *maps = w->set.maps;
    float(*channels)[PHOTO_SPAN] = span->worn.channels;
    p->read = NULL;
    for (size_t c = 0; c < 3; c++) read_channel(maps[SURF_PBR_ALBEDO], c, 0.5F, p, channels[c]);
    const photo_figures *figures = &w->photo->scene.materials[0].is;
    const float usual[SCALARS] = {1, figures->roughness, figures->metallic};
    for (size_t k = 0; k < SCALARS; k++) {
        const surf_image *own = maps[scalar_maps[k]];
        read_channel(own ? own : maps[SURF_PBR_ORM], own ? 0 : k, usual[k], p, span->unworn[k]);
        memcpy(channels[IS_OCCLUSION + k], span->unworn[k], p->count * sizeof(float));
    }
}

static void paint_row(const painting *job, easel *e, uint32_t y, painted_row *row) {
    const surf_weathering *w = job->w;
    float(*at)[PHOTO_SPAN] = e->places->facts;
    piece p;
    for (p.x = 0, p.y = y; p.x < w->width; p.x += PHOTO_SPAN) {
        p.count = SURF_MIN(w->width - p.x, (uint32_t)PHOTO_SPAN);
        painted_span *span = &row->spans[p.x / PHOTO_SPAN];
        (w->shape ? surf_photo_model_places : surf_photo_picture_places)(w, p.x, y, p.count,
                                                                         e->places);
        for (size_t i = 0; i < p.count; i++) span->amount[i] = at[AT_AMOUNT][i] *= job->amount;
        read_new(w, &p, span);
        SURF_KERNEL(w->ctx, surf_photo_paint)(&w->photo->scene, e->places, p.count, &span->worn);
        memcpy(row->height + 1 + p.x, span->worn.channels[IS_HEIGHT], p.count * sizeof(float));
        if (job->needs_ground)
            read_channel(w->set.maps[SURF_PBR_HEIGHT], 0, 0, &p, row->ground + 1 + p.x);
        for (size_t i = 0; w->shape && i < p.count; i++)
            row->places[1 + p.x + i] = (surf_vec3){at[AT_X][i], at[AT_Y][i], at[AT_Z][i]};
    }
    for (int end = 0; end < 2; end++) {
        size_t to = end ? w->width + 1 : 0, from = end ? 1 : w->width;
        row->height[to] = row->height[from];
        row->ground[to] = row->ground[from];
        if (w->shape) row->places[to] = row->places[from];
    }
}

/* On a model the run is measured, so a neighbour on another island, being far off, gives no slope.
 */
static void find_slopes(const painting *job, const painted_row *const rows[RING], piece *p) {
    float texel = job->w->photo->scene.texel;
    for (int axis = 0; axis < 2; axis++) {
        const painted_row *before = rows[axis ? 0 : 1], *after = rows[axis ? 2 : 1];
        for (size_t i = 0; i < p->count; i++) {
            size_t from = p->x + i + (axis ? 1 : 0), to = p->x + i + (axis ? 1 : 2);
            float run = 2 * texel;
            if (before->places) {
                run = surf_length(surf_sub(after->places[to], before->places[from]));
                run = SURF_MAX(run, 0.25F * texel);
            }
            p->slopes[axis][i] = (after->height[to] - before->height[from]) / run;
            if (job->needs_ground)
                p->ground_slopes[axis][i] =
                    (after->ground[to] - before->ground[from]) * PHOTO_HEIGHT_RANGE_MM / run;
        }
    }
}

/* Starts a piece as the input's, or else as opaque and of one value. */
static void begin(piece *p, const surf_image *input, uint16_t value) {
    if (input) surf_image_read16(input, p->x, p->y, p->count, p->rgba[0]);
    for (size_t i = 0; !input && i < p->count; i++)
        memcpy(p->rgba[i], (uint16_t[]){value, value, value, UINT16_MAX}, sizeof p->rgba[i]);
}

static void put_albedo(const painting *job, piece *p) {
    const float(*channels)[PHOTO_SPAN] = p->span->worn.channels;
    float rims = job->w->params.rims * 0.3F;
    begin(p, job->w->set.maps[SURF_PBR_ALBEDO], 0x8080);
    for (size_t i = 0; i < p->count; i++) {
        if (p->span->amount[i] <= 0) continue;
        /* Light from above and a little to the left. */
        float facing = rims > 0 ? p->slopes[1][i] + 0.4F * p->slopes[0][i] : 0;
        float light = 1 + rims * SURF_CLAMP(facing, -0.8F, 0.6F);
        for (size_t c = 0; c < 3; c++) p->rgba[i][c] = surf_unit_to_u16(channels[c][i] * light);
    }
}

static void put_normal(const painting *job, piece *p) {
    const surf_image *input = job->w->set.maps[SURF_PBR_NORMAL];
    begin(p, input, 0);
    for (size_t i = 0; i < p->count; i++) {
        bool worn = p->span->amount[i] > 0;
        float right = worn ? p->slopes[0][i] : 0, down = worn ? p->slopes[1][i] : 0;
        if (input && right == 0 && down == 0) continue;
        if (job->needs_ground) {
            right += p->ground_slopes[0][i];
            down += p->ground_slopes[1][i];
        }
        surf_vec3 normal =
            input ? surf_normal_decode(p->rgba[i], job->w->green) : (surf_vec3){0, 0, 1};
        surf_normal_encode(surf_normal_add_slope(normal, right, down), job->w->green, p->rgba[i]);
    }
}

/* A map that was given moves by as much as the kernel's value did, so that one that says otherwise
 * than `orm` goes on saying so. */
static void put_scalar(piece *p, size_t scalar, size_t channel, bool given) {
    const float *worn = p->span->worn.channels[IS_OCCLUSION + scalar],
                *unworn = p->span->unworn[scalar];
    for (size_t i = 0; i < p->count; i++) {
        float old = (float)p->rgba[i][channel] * (1.0F / 65535);
        p->rgba[i][channel] = surf_unit_to_u16(given ? old + (worn[i] - unworn[i]) : worn[i]);
    }
}

static void put_map(const painting *job, surf_pbr_map map, piece *p) {
    const surf_image *input = job->w->set.maps[map];
    size_t channels = surf_image_is_grey(job->outputs[map]) ? 1 : 3;
    begin(p, input, 0x8000);
    for (size_t k = 0; k < SCALARS; k++) {
        if (map == SURF_PBR_ORM) put_scalar(p, k, k, input);
        for (size_t c = 0; map == scalar_maps[k] && c < channels; c++) put_scalar(p, k, c, input);
    }
    const float *height = p->span->worn.channels[IS_HEIGHT];
    for (size_t c = 0; map == SURF_PBR_HEIGHT && c < channels; c++)
        for (size_t i = 0; i < p->count; i++)
            p->rgba[i][c] = surf_unit_to_u16((float)p->rgba[i][c] * (1.0F / 65535) +
                                             height[i] * (1 / PHOTO_HEIGHT_RANGE_MM));
}

static void put_masks(const painting *job, const piece *p) {
    const surf_weathering *w = job->w;
    const float(*covered)[PHOTO_SPAN] = p->span->worn.channels + IS_COVERED;
    for (int output = SURF_WEAR_MASK; output < WEAR_OUTPUTS; output++) {
        if (!job->outputs[output]) continue;
        uint8_t *to = (uint8_t *)surf_image_row(job->outputs[output], p->y) + p->x;
        if (output == SURF_WEAR_SEAMS)
            memcpy(to, wear_row(w, w->features[WEAR_SEAM], p->y) + p->x, p->count);
        for (size_t i = 0; output > SURF_WEAR_SEAMS && i < p->count; i++)
            to[i] = surf_unit_to_u8(covered[output - SURF_WEAR_GRIME_MASK][i]);
        for (size_t i = 0; output == SURF_WEAR_MASK && i < p->count; i++) {
            /* The skin ages wherever anything may. */
            float most = p->span->amount[i] > 0 ? 1.0F / 255 : 0;
            for (int effect = 0; effect < PHOTO_EFFECTS; effect++)
                most = SURF_MAX(most, covered[effect][i]);
            to[i] = surf_unit_to_u8(most);
        }
    }
}

static void write_row(const painting *job, const painted_row *const rows[RING], uint32_t y) {
    piece p;
    for (p.x = 0, p.y = y; p.x < job->w->width; p.x += PHOTO_SPAN) {
        p.count = SURF_MIN(job->w->width - p.x, (uint32_t)PHOTO_SPAN);
        p.span = &rows[1]->spans[p.x / PHOTO_SPAN];
        if (job->needs_slopes) find_slopes(job, rows, &p);
        for (surf_pbr_map map = 0; map < SURF_PBR_MAPS; map++) {
            if (!job->outputs[map]) continue;
            if (map == SURF_PBR_ALBEDO)
                put_albedo(job, &p);
            else if (map == SURF_PBR_NORMAL)
                put_normal(job, &p);
            else
                put_map(job, map, &p);
            surf_image_write16(job->outputs[map], p.x, y, p.count, p.rgba[0]);
        }
        put_masks(job, &p);
    }
}

static surf_status paint_band(void *user, surf_chunk chunk, surf_error *err) {
    const painting *job = user;
    size_t height = job->w->height, apron = job->needs_slopes;
    easel *e = &job->easels[chunk.slot];
    if (!ready_easel(e, job->w)) return surf_out_of_memory(err);
    for (size_t n = 0; n < chunk.end - chunk.begin + 2 * apron; n++) {
        size_t y = (chunk.begin + n + height - apron) % height;
        paint_row(job, e, (uint32_t)y, &e->ring[n % RING]);
        if (n < 2 * apron) continue;
        const painted_row *const rows[RING] = {&e->ring[(n + 1) % RING],
                                               &e->ring[(n - apron) % RING], &e->ring[n % RING]};
        write_row(job, rows, (uint32_t)(chunk.begin + n - 2 * apron));
    }
    return SURF_OK;
}

surf_status surf_photo_paint_maps(const surf_weathering *w, float amount,
                                  surf_image *const outputs[WEAR_OUTPUTS], surf_error *err) {
    surf_arena arena = {0};
    const surf_image *const *maps = w->set.maps;
    painting job = {w,
                    amount,
                    outputs,
                    .needs_slopes = outputs[SURF_PBR_NORMAL] ||
                                    (outputs[SURF_PBR_ALBEDO] && w->params.rims > 0),
                    .needs_ground =
                        outputs[SURF_PBR_NORMAL] && !maps[SURF_PBR_NORMAL] && maps[SURF_PBR_HEIGHT],
                    .easels = SURF_NEW(&arena, easel, w->ctx->threads)};
    if (!job.easels) return surf_out_of_memory(err);
    surf_status status = surf_parallel_try(w->ctx, "paint", w->height, BAND, paint_band, &job, err);
    for (uint32_t slot = 0; slot < w->ctx->threads; slot++)
        surf_arena_free(&job.easels[slot].arena);
    surf_arena_free(&arena);
    return status;
}
