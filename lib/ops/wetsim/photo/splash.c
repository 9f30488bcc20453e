/* Lands a splash: sorts its marks into buckets, scales their depths to its volume, and lists it in
 * the blocks that it reaches. It needs no cells. */
#include "ops/wetsim/photo/splash.h"

#include "ops/wetsim/photo/chance.h"

#include <stdlib.h>

#define BUCKET 1.5F         /* the least side */
#define MOST_BUCKETS 400.0F /* each way */
#define SPECK_MARGIN 0.7F   /* the widest spacing of samples */
#define NECK (0.7F * PHOTO_MM)
#define SURVEY 40     /* samples each way, by which the sheet is measured */
#define DEEPEST 30.0F /* against the marks' own depths */

typedef struct bounds {
    surf_vec2 low, high;
} bounds;

static bounds around(surf_vec2 a, surf_vec2 b, float reach) {
    return (bounds){{SURF_MIN(a.x, b.x) - reach, SURF_MIN(a.y, b.y) - reach},
                    {SURF_MAX(a.x, b.x) + reach, SURF_MAX(a.y, b.y) + reach}};
}

/* Cloth bleeds further. */
static float margin_of(const photo_splash *s) {
    return SPLASH_MARGIN * (1 + 2 * s->wicking);
}

static bounds mark_bounds(const photo_splash *s, size_t mark) {
    if (mark >= s->strokes.count) {
        const splash_speck *speck = &s->specks.items[mark - s->strokes.count];
        return around(speck->at, speck->at, speck->radius + SPECK_MARGIN);
    }
    const splash_stroke *k = &s->strokes.items[mark];
    return around(k->from, (surf_vec2){k->from.x + k->run.x, k->from.y + k->run.y},
                  k->radius + SURF_MAX(k->swell, 0.0F) + margin_of(s));
}

static bounds sheet_bounds(const photo_splash *s, float radii) {
    float reach = radii * s->fan.radius;
    float back = surf_splash_fold(&s->fan, (surf_vec2){-reach, 0}).x;
    float front = surf_splash_fold(&s->fan, (surf_vec2){reach, 0}).x;
    float side = reach * (1 + 0.3F * s->fan.cosine * radii);
    return (bounds){{back, -side}, {front, side}};
}

/* Counts a mark in each of its buckets, or files it there. */
static void file_mark(photo_splash *s, size_t mark) {
    bounds b = mark_bounds(s, mark);
    uint32_t left = (uint32_t)((b.low.x - s->low.x) * s->per_cell),
             right = (uint32_t)((b.high.x - s->low.x) * s->per_cell);
    uint32_t top = (uint32_t)((b.low.y - s->low.y) * s->per_cell),
             bottom = (uint32_t)((b.high.y - s->low.y) * s->per_cell);
    for (uint32_t y = top; y <= bottom; y++)
        for (uint32_t x = left; x <= right; x++) {
            uint32_t *start = &s->starts[y * s->columns + x];
            if (s->marks)
                s->marks[--*start] = (uint32_t)mark;
            else
                ++*start;
        }
}

static void sort_marks(film_grid *grid, photo_splash *s) {
    size_t count = s->strokes.count + s->specks.count;
    bounds all = sheet_bounds(s, SHEET_REACH);
    s->sheet_low = all.low;
    s->sheet_high = all.high;
    for (size_t i = 0; i < count; i++) {
        bounds b = mark_bounds(s, i);
        all = (bounds){around(all.low, b.low, 0).low, around(all.high, b.high, 0).high};
    }
    s->low = all.low;
    s->high = all.high;
    float width = all.high.x - all.low.x, height = all.high.y - all.low.y;
    s->per_cell = SURF_MIN(1 / BUCKET, MOST_BUCKETS / SURF_MAX(width, height));
    s->columns = (uint32_t)(width * s->per_cell) + 1;
    s->rows = (uint32_t)(height * s->per_cell) + 1;
    size_t buckets = (size_t)s->columns * s->rows;
    s->starts = surf_film_alloc(grid, buckets + 1, sizeof *s->starts);
    if (!s->starts) return;
    for (size_t i = 0; i < count; i++) file_mark(s, i);
    for (size_t i = 0; i < buckets; i++) s->starts[i + 1] += s->starts[i];
    s->marks = surf_film_alloc(grid, s->starts[buckets] + 1, sizeof *s->marks);
    for (size_t i = count; s->marks && i-- > 0;) file_mark(s, i);
}

static void meet_stroke(const splash_stroke *k, surf_vec2 at, float margin, splash_point *out,
                        float *second) {
    float x = at.x - k->from.x, y = at.y - k->from.y;
    float t = surf_saturate((x * k->run.x + y * k->run.y) * k->per_run),
          radius = k->radius + k->swell * t;
    x -= k->run.x * t;
    y -= k->run.y * t;
    float squared = x * x + y * y;
    if (squared > (radius + margin) * (radius + margin)) return;
    float inset = radius - sqrtf(squared);
    *second = SURF_MAX(*second, SURF_MIN(inset, out->inset));
    out->inset = SURF_MAX(out->inset, inset);
    out->breadth = SURF_MAX(out->breadth, radius + 3 * SURF_MIN(inset, 0.0F));
    out->depth = SURF_MAX(out->depth, k->depth * (0.01F + surf_smoothstep(-1, 0, inset)));
}

/* A speck that is finer than the samples is spread over one, and keeps its area. */
static float meet_speck(const splash_speck *speck, surf_vec2 at, float spacing) {
    float x = at.x - speck->at.x, y = at.y - speck->at.y, squared = x * x + y * y;
    float radius = SURF_MAX(speck->radius, spacing / 2), reach = radius + spacing / 2;
    if (squared >= reach * reach) return 0;
    return surf_saturate((reach - sqrtf(squared)) / spacing) * speck->radius * speck->radius /
           (radius * radius + spacing * spacing / 12);
}

static bool is_within(surf_vec2 at, surf_vec2 low, surf_vec2 high) {
    return at.x >= low.x && at.y >= low.y && at.x < high.x && at.y < high.y;
}

bool surf_splash_read(const photo_splash *s, surf_vec2 at, float spacing, splash_point *out) {
    if (!is_within(at, s->low, s->high)) return false;
    const uint32_t *start = &s->starts[(uint32_t)((at.y - s->low.y) * s->per_cell) * s->columns +
                                       (uint32_t)((at.x - s->low.x) * s->per_cell)];
    splash_point sheet = {.inset = FILM_FAR};
    if (is_within(at, s->sheet_low, s->sheet_high)) sheet = surf_splash_sheet(s, at);
    if (start[0] == start[1] && sheet.inset == FILM_FAR) return false;
    float second = FILM_FAR, within = surf_smoothstep(0, 2, sheet.inset);
    *out = (splash_point){.inset = FILM_FAR};
    const uint32_t *mark = &s->marks[start[0]], *end = &s->marks[start[1]];
    for (; mark < end && *mark < s->strokes.count; mark++)
        meet_stroke(&s->strokes.items[*mark], at, margin_of(s), out, &second);
    if (SURF_MAX(out->inset, sheet.inset) < SPECK_MARGIN)
        for (; mark < end; mark++)
            out->mist += meet_speck(&s->specks.items[*mark - s->strokes.count], at, spacing);
    /* The parts of one drop overlap all along, so they draw together less than it and the sheet. */
    out->inset = photo_join(photo_join(out->inset, second, NECK / 2), sheet.inset, NECK);
    out->depth = SURF_MAX(out->depth * (1 - 0.8F * within),
                          sheet.depth * surf_smoothstep(-1, 0, sheet.inset));
    out->breadth = SURF_MAX(out->breadth, sheet.breadth + 3 * SURF_MIN(sheet.inset, 0.0F));
    out->mist = surf_saturate(out->mist);
    return out->mist > 0 || out->inset > -margin_of(s);
}

/* Samples the middle, where marks overlap, and adds up the lone ones beyond. Returns the volume. */
static float measure(const photo_splash *s, float *area) {
    bounds b = sheet_bounds(s, s->torn > 0 ? 1 : SHEET_REACH);
    if (s->torn == 0) b.low.x = -b.high.x;
    int count = s->torn > 0 ? SURVEY : SURVEY / 3;
    surf_vec2 step = {(b.high.x - b.low.x) / (float)count, (b.high.y - b.low.y) / (float)count};
    float volume = 1e-12F;
    *area = 0;
    for (int y = 0; y < count; y++)
        for (int x = 0; x < count; x++) {
            surf_vec2 at = {b.low.x + ((float)x + 0.5F) * step.x,
                            b.low.y + ((float)y + 0.5F) * step.y};
            splash_point point;
            if (!surf_splash_read(s, at, SPECK_MARGIN, &point)) continue;
            *area += (point.inset > 0 ? 1 : point.mist) * step.x * step.y;
            volume += (point.inset > 0 ? point.depth : point.mist * SPECK_DEPTH) * step.x * step.y;
        }
    for (size_t i = 0; i < s->strokes.count + s->specks.count; i++) {
        const splash_stroke *k = i < s->strokes.count ? &s->strokes.items[i] : NULL;
        const splash_speck *speck = k ? NULL : &s->specks.items[i - s->strokes.count];
        surf_vec2 at = k ? k->from : speck->at;
        if (at.x > b.low.x && at.x < b.high.x && at.y > b.low.y && at.y < b.high.y) continue;
        float radius = k ? k->radius + k->swell / 2 : speck->radius;
        /* A stroke shares one end with the next. */
        float covered = k ? radius * (SURF_PI_F / 2 * radius + 2 / sqrtf(k->per_run))
                          : SURF_PI_F * radius * radius;
        *area += covered;
        volume += covered * (k ? k->depth : SPECK_DEPTH);
    }
    return volume;
}

static void mention(photo *p, const photo_body *body, size_t index) {
    photo_block *block = &p->blocks[index];
    if (block->last && block->last->body == body) return;
    photo_mention *made = surf_film_alloc(&p->film->grid, 1, sizeof *made);
    if (!made) return;
    made->body = body;
    *(block->last ? &block->last->next : &block->first) = made;
    block->last = made;
}

/* The blocks along one axis that a span meets, as bits. */
static uint64_t blocks_between(const photo *p, int axis, float low, float high) {
    const film_grid *grid = &p->film->grid;
    int32_t span = grid->span[axis], first = surf_floor_to_int(low), last = surf_floor_to_int(high);
    bool wraps = grid->wrap && axis < 2;
    if (!wraps) first = SURF_MAX(first, 0), last = SURF_MIN(last, span - 1);
    uint64_t bits = 0;
    for (int32_t i = first; i <= last && i < first + span; i++)
        bits |= (uint64_t)1 << (surf_wrap(i, span) >> p->block_shift);
    return bits;
}

static void list_in_blocks(photo *p, const photo_body *body) {
    film_grid *grid = &p->film->grid;
    const photo_splash *s = body->splash;
    if (!p->blocks) {
        p->block_shift = film_block_shift(grid);
        p->blocks =
            surf_film_alloc(grid, photo_block_index(0, 0, (grid->span[2] >> p->block_shift) + 1),
                            sizeof *p->blocks);
    }
    float x = SURF_MAX(-s->low.x, s->high.x), y = SURF_MAX(-s->low.y, s->high.y);
    float reach = SURF_MIN(sqrtf(x * x + y * y), SURF_MAX(x, y) * 1.1F) + 1;
    uint64_t bits[3];
    for (int axis = 0; axis < 3; axis++) {
        float middle = surf_axis(body->frame.origin, axis);
        bits[axis] = blocks_between(p, axis, middle - reach, middle + reach);
    }
    for (int32_t k = 0; k < FILM_BLOCKS && p->blocks; k++)
        for (int32_t j = 0; j < FILM_BLOCKS && bits[2] >> k & 1; j++)
            for (int32_t i = 0; i < FILM_BLOCKS && bits[1] >> j & 1; i++)
                if (bits[0] >> i & 1) mention(p, body, photo_block_index(i, j, k));
}

photo_body *surf_photo_splash(photo *p, const film_splat *splat, int64_t volume, float wicking) {
    film_grid *grid = &p->film->grid;
    photo_splash *s = surf_film_alloc(grid, 1, sizeof *s);
    photo_body *body = s ? surf_photo_add(p, PHOTO_SPLASH, splat, NULL) : NULL;
    if (!body) return NULL;
    body->splash = s;
    body->volume = volume;
    body->soaks = surf_lerp(body->soaks, 1, wicking);
    s->wicking = wicking;
    if (!surf_splash_throw(s, &splat->stain, grid->cell_size)) grid->status = SURF_E_MEMORY;
    grid->bytes +=
        s->strokes.capacity * sizeof(splash_stroke) + s->specks.capacity * sizeof(splash_speck);
    film_spend(grid, 2000 + 10 * (s->strokes.count + s->specks.count));
    sort_marks(grid, s);
    if (grid->status != SURF_OK) return NULL;
    body->depth = photo_cells(volume) / measure(s, &body->area);
    body->depth = SURF_MIN(body->depth, DEEPEST);
    surf_photo_time(p, body, body->born, photo_cells(volume) / (body->area + 1e-9F));
    list_in_blocks(p, body);
    return body;
}

void surf_splash_free(photo_splash *s) {
    if (!s) return;
    free(s->strokes.items);
    free(s->specks.items);
}
