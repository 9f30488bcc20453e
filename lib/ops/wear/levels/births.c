/* From fields to births, by rank, so that a share is met exactly whatever the seed. */
#include "base/hash.h"
#include "base/parallel.h"
#include "image/filter.h"
#include "ops/wear/common.h"
#include "ops/wear/levels/rows.h"

#include <string.h>

typedef struct scorer {
    surf_fractal_rows *noises[2];
    float *rows[2];
    uint32_t *histogram;
} scorer;

typedef struct ranking {
    const level_work *work;
    const level_pattern *pattern;
    const level_field *field;
    uint16_t *births;
    scorer *scorers; /* one for each share of the rows */
    uint16_t bin_births[LEVEL_BINS];
} ranking;

static bool row_is_ranked(const ranking *r, size_t y) {
    return !r->field->among || r->work->row_kinds[y] & r->field->among;
}

static void score_rows(void *user, surf_chunk chunk) {
    const ranking *r = user;
    const level_work *w = r->work;
    const scorer *s = &r->scorers[chunk.index];
    uint32_t *histogram = s->histogram, width = w->width;
    /* A large picture's shares are as well known from a sample. */
    uint32_t step = (size_t)width * w->height > 1 << 19 ? 7 : 1;
    float *flakes = r->field->flakes[0].weight != 0 ? s->rows[1] : NULL;
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++) {
        if (!row_is_ranked(r, y)) continue;
        uint16_t *bins = r->births + (size_t)y * width;
        surf_fractal_row(s->noises[0], y, s->rows[0]);
        if (flakes) surf_fractal_row(s->noises[1], y, flakes);
        SURF_KERNEL(w->ctx, surf_level_score)(w, r->pattern, r->field, y, s->rows[0], flakes, bins);
        for (uint32_t x = y % step; x < width; x += step) histogram[bins[x]]++;
    }
}

static void rank_rows(void *user, surf_chunk chunk) {
    const ranking *r = user;
    size_t width = r->work->width;
    for (size_t y = chunk.begin; y < chunk.end; y++) {
        if (!row_is_ranked(r, y)) continue;
        uint16_t *births = r->births + y * width;

#pragma GCC unroll 8
        for (size_t x = 0; x < width; x++) births[x] = r->bin_births[births[x]];
    }
}

static scorer make_scorer(const ranking *r, surf_arena *arena) {
    const level_work *w = r->work;
    scorer s = {.histogram = SURF_NEW(arena, uint32_t, LEVEL_BINS)};
    for (uint32_t i = 0; i < 2; i++) {
        surf_fractal fractal = {.seed = surf_seed(r->pattern->seed, r->field->name) + i,
                                .kind = i ? SURF_FRACTAL_FLAKES : SURF_FRACTAL_ROUND};
        memcpy(fractal.octaves, i ? r->field->flakes : r->field->round, sizeof fractal.octaves);
        s.noises[i] = surf_fractal_rows_create(w->ctx, arena, &fractal, w->width, w->height);
        s.rows[i] = SURF_NEW(arena, float, surf_padded(w->width));
    }
    return s;
}

static void find_bin_births(ranking *r, size_t shares, float *ranks) {
    uint32_t *histogram = r->scorers->histogram;
    for (size_t i = 1; i < shares; i++)
        for (size_t bin = 0; bin < LEVEL_BINS; bin++)
            histogram[bin] += r->scorers[i].histogram[bin];
    surf_wear_ranks(histogram, LEVEL_UNRANKED, ranks);
    for (size_t bin = 0; bin < LEVEL_UNRANKED; bin++)
        r->bin_births[bin] = (uint16_t)((1 - ranks[bin]) * (LEVEL_LAST_BIRTH - 1));
    r->bin_births[LEVEL_UNRANKED] = LEVEL_LAST_BIRTH;
}

/* Leaves each texel's bin in place of its birth. */
static surf_status score(ranking *r, surf_error *err) {
    const level_work *w = r->work;
    /* Counts add up the same in any order, so here the threads may set the chunks. */
    size_t rows_each =
        SURF_MAX(surf_ceil_div(w->height, w->ctx->threads), surf_rows_per_chunk(w->width));
    size_t shares = surf_ceil_div(w->height, rows_each);
    surf_arena arena = {0};
    r->scorers = SURF_NEW(&arena, scorer, shares);
    for (size_t i = 0; i < shares && !arena.failed; i++) r->scorers[i] = make_scorer(r, &arena);
    float *ranks = SURF_NEW(&arena, float, LEVEL_BINS);
    bool failed = arena.failed;
    if (!failed) {
        surf_parallel_for(w->ctx, w->height, rows_each, score_rows, r);
        find_bin_births(r, shares, ranks);
    }
    surf_arena_free(&arena);
    return failed ? surf_out_of_memory(err) : SURF_OK;
}

surf_status surf_level_rank(level_work *w, const level_pattern *pattern, const level_field *field,
                            uint16_t *births, surf_error *err) {
    ranking r = {w, pattern, field, .births = births};
    SURF_TRY(score(&r, err));
    surf_parallel_for(w->ctx, w->height, surf_rows_per_chunk(w->width), rank_rows, &r);
    return SURF_OK;
}

static uint16_t bins_born_before(const ranking *r, uint16_t birth) {
    unsigned count = 0;
    for (unsigned step = LEVEL_BINS / 2; step > 0; step /= 2)
        if (r->bin_births[count + step - 1] < birth) count += step;
    return (uint16_t)count;
}

surf_status surf_level_order(level_work *w, const level_pattern *pattern, const level_field *field,
                             level_limit *limits, size_t count, surf_error *err) {
    ranking r = {w, pattern, field, .births = pattern->births};
    SURF_TRY(score(&r, err));
    for (level_limit *limit = limits; limit < limits + count; limit++)
        for (int i = 0; i < 256; i++) limit->births[i] = bins_born_before(&r, limit->births[i]);
    return SURF_OK;
}

const uint16_t *surf_level_blend(level_work *w, const uint16_t *own, const uint16_t *border) {
    if (w->pattern_count == 1) return own;
    for (size_t y = 0, at = 0; y < w->height; y++)
        for (size_t x = 0; x < w->width; x++, at++) {
            float birth =
                surf_wear_blend(own[at], border[at], w->row_weights[y] * w->column_weights[x]);
            w->blended[at] = (uint16_t)SURF_MIN(birth, (float)LEVEL_LAST_BIRTH);
        }
    return w->blended;
}

/* Each further dose wears its share of what is left, so nothing is ever wholly used up. */
level_limit surf_level_limit(const level_work *w, float share, float strength, float haste) {
    level_limit limit = {{0}};
    for (int allowance = w->allowance ? 1 : 255; allowance <= 255; allowance++) {
        double doses = strength * surf_pow(2.0 * w->amount * allowance / 255, haste);
        limit.births[allowance] = (uint16_t)((1 - surf_pow(1 - share, doses)) * LEVEL_LAST_BIRTH);
    }
    return limit;
}
