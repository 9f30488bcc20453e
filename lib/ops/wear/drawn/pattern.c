/* Makes the births of one seed, and joins a variant's to the border that all share. */
#include "base/hash.h"
#include "base/parallel.h"
#include "ops/wear/drawn/score_kernel.h"
#include "ops/wear/shape.h"

#include <string.h>

/* An octave's cell is span / parts texels wide, and never below `least`. */
typedef struct octave_plan {
    float parts, least, weight;
} octave_plan;

typedef struct field_plan {
    const char *name;
    surf_fractal_kind kind;
    octave_plan octaves[SURF_MAX_OCTAVES];
} field_plan;

static const field_plan plans[FIELD_NOISES] = {
    {"neglect", SURF_FRACTAL_ROUND, {{3, 8, 1.4F}, {7, 4, 1.2F}}},
    {"damp", SURF_FRACTAL_ROUND, {{4, 8, 1.5F}, {9, 4, 1.1F}}},
    {"bite", SURF_FRACTAL_ROUND, {{17, 3, 1.3F}, {37, 1.9F, 1.1F}, {83, 1.3F, 0.8F}}},
    {"flake", SURF_FRACTAL_FLAKES, {{30, 2.6F, 1.2F}, {75, 1.5F, 0.7F}}},
    {"mottle", SURF_FRACTAL_ROUND, {{21, 3, 1.2F}, {49, 1.9F, 1.1F}, {111, 1.3F, 0.9F}}},
    {"grain", SURF_FRACTAL_VALUE, {{170, 2.3F, 1.4F}, {350, 1.5F, 1.3F}, {730, 1, 1.1F}}},
    {"strand",
     SURF_FRACTAL_VALUE,
     {{17, 4, 0.9F}, {53, 1.7F, 1.2F}, {140, 1.2F, 1.1F}, {370, 1, 0.9F}}},
};

static surf_fractal fractal_of(const surf_weathering *w, wear_field field, uint32_t seed) {
    const field_plan *plan = &plans[field];
    surf_fractal fractal = {.seed = surf_seed(seed, plan->name), .kind = plan->kind};
    /* A surface cuts a lattice at any angle, and plain values would show it. */
    if (w->shape && plan->kind == SURF_FRACTAL_VALUE) fractal.kind = SURF_FRACTAL_ROUND;
    bool grained = w->material.follows_grain && field >= FIELD_BITE && !w->shape;
    for (int i = 0; i < SURF_MAX_OCTAVES && plan->octaves[i].weight != 0; i++) {
        float size = SURF_MAX(w->span / plan->octaves[i].parts, plan->octaves[i].least);
        surf_octave *octave = &fractal.octaves[i];
        *octave = (surf_octave){size, size, plan->octaves[i].weight};
        if (field == FIELD_STRAND && wear_has_gravity(w)) {
            octave->down = w->span * 0.2F + size * 3;
        } else if (grained) {
            octave->across *= w->upright_grain ? 0.55F : 4;
            octave->down *= w->upright_grain ? 4 : 0.55F;
        }
    }
    return fractal;
}

typedef struct scorer {
    surf_arena arena;
    surf_fractal_rows *noises[FIELD_NOISES];
    float *fields[FIELDS], *xyz[3];
} scorer;

typedef struct scoring {
    const surf_weathering *w;
    wear_pattern *pattern;
    surf_fractal fractals[FIELD_NOISES];
    float cell_values[256];
    scorer *scorers; /* for each slot, filled on first use */
} scoring;

static bool ready_scorer(const scoring *s, scorer *own) {
    const surf_weathering *w = s->w;
    if (own->fields[0] || own->arena.failed) return !own->arena.failed;
    for (int i = 0; i < FIELDS; i++)
        own->fields[i] = SURF_NEW(&own->arena, float, surf_padded(w->width));
    for (int i = 0; i < 3 && w->shape; i++)
        own->xyz[i] = SURF_NEW(&own->arena, float, surf_padded(w->width));
    for (int i = 0; i < FIELD_NOISES && !w->shape; i++)
        own->noises[i] =
            surf_fractal_rows_create(w->ctx, &own->arena, &s->fractals[i], w->width, w->height);
    return !own->arena.failed;
}

static void fill_cells(const scoring *s, uint32_t y, float *out) {
    const wear_cells *cells = &s->w->cells;
    const uint8_t *names = cells->names + (size_t)(y / cells->block) * cells->columns;
    for (uint32_t x = 0; x < s->w->width; names++)
        for (uint32_t end = SURF_MIN(x + cells->block, s->w->width); x < end; x++)
            out[x] = s->cell_values[*names];
}

static surf_status score_rows(void *user, surf_chunk chunk, surf_error *err) {
    const scoring *s = user;
    const surf_weathering *w = s->w;
    scorer *own = &s->scorers[chunk.slot];
    if (!ready_scorer(s, own)) return surf_out_of_memory(err);
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++) {
        if (w->shape)
            surf_wear_shape_row(w, y, own->xyz);
        else if (y == chunk.begin || y % w->cells.block == 0)
            fill_cells(s, y, own->fields[FIELD_CELL]);
        const float *xyz[3] = {own->xyz[0], own->xyz[1], own->xyz[2]};
        for (int i = 0; i < FIELD_NOISES; i++) {
            if (w->shape)
                surf_fractal_points(w->ctx, &s->fractals[i], xyz, w->width, own->fields[i]);
            else
                surf_fractal_row(own->noises[i], y, own->fields[i]);
        }
        SURF_KERNEL(w->ctx, surf_wear_score)(w, own->fields, y, s->pattern);
    }
    return SURF_OK;
}

static surf_status score(const surf_weathering *w, uint32_t seed, wear_pattern *pattern,
                         surf_error *err) {
    surf_arena arena = {0};
    scoring s = {.w = w, .pattern = pattern, .scorers = SURF_NEW(&arena, scorer, w->ctx->threads)};
    if (!s.scorers) return surf_out_of_memory(err);
    for (wear_field i = 0; i < FIELD_NOISES; i++) s.fractals[i] = fractal_of(w, i, seed);
    for (uint32_t i = 0; i < 256; i++) {
        /* Most cells are near the middle, and a few are far worse or better. */
        float luck = surf_hash_unit(surf_hash2(surf_seed(seed, "cell"), i, 0)) * 2 - 1;
        s.cell_values[i] = luck * (0.9F + 1.1F * luck * luck);
    }
    /* What is on the shared border repeats, so it has no large patches to give it away. */
    for (int i = 0; i < 2 && pattern == &w->border; i++)
        s.fractals[FIELD_NEGLECT].octaves[i].weight *= 0.35F;
    surf_status status =
        surf_parallel_try(w->ctx, "wear", w->height, wear_band(w), score_rows, &s, err);
    for (uint32_t slot = 0; slot < w->ctx->threads; slot++) surf_arena_free(&s.scorers[slot].arena);
    surf_arena_free(&arena);
    return status;
}

/* Turns scores into births, so that `share` of the texels are born by amount 1: in step with the
 * amount, or with its square. */
static void rank(const surf_weathering *w, uint8_t *plane, float share, bool squared) {
    if (!plane) return;
    uint32_t counts[256];
    float ranks[256];
    uint8_t births[256];
    surf_wear_histogram(w, plane, counts);
    surf_wear_ranks(counts, 256, ranks);
    for (int i = 0; i < 256; i++) {
        float birth = squared ? sqrtf(ranks[i] / share) : ranks[i] / share;
        births[i] = (uint8_t)SURF_MIN(birth * WEAR_BIRTH_STEPS + 0.5F, (float)WEAR_NEVER);
    }
    surf_wear_remap(w, plane, births);
}

typedef struct staining {
    const surf_weathering *w;
    const wear_pattern *pattern;
} staining;

static void feed_texels(void *user, surf_chunk chunk) {
    const staining *s = user;
    SURF_KERNEL(s->w->ctx, surf_wear_feed_stains)(s->pattern, chunk.begin, chunk.end);
}

static void flow_strip(void *user, surf_chunk chunk) {
    const staining *s = user;
    SURF_KERNEL(s->w->ctx, surf_wear_flow)(s->w, s->pattern, chunk.begin, chunk.end - chunk.begin);
}

static surf_status make_pattern(surf_weathering *w, uint32_t variant, wear_pattern *pattern,
                                surf_error *err) {
    size_t area = (size_t)w->width * w->height;
    for (int i = 0; i < WEAR_LAYERS; i++) {
        bool unused =
            (i == WEAR_MOSS && w->params.moss == 0) || (i == WEAR_DUST && w->params.dust == 0);
        if (!pattern->planes[i] && !unused) pattern->planes[i] = wear_new_plane(w, &w->arena);
    }
    if (w->arena.failed) return surf_out_of_memory(err);
    uint32_t seed = surf_wear_seed(&w->params.common, variant);
    SURF_TRY(score(w, seed, pattern, err));
    rank(w, pattern->planes[WEAR_GRIME], 0.74F, false);
    rank(w, pattern->planes[WEAR_CHIP], w->material.chip_share, true);
    rank(w, pattern->planes[WEAR_BLOTCH], w->material.blotch_share, false);
    rank(w, pattern->planes[WEAR_MOSS], 0.3F, true);
    memset(pattern->planes[WEAR_SCRAPE], WEAR_NEVER, area);
    memset(pattern->planes[WEAR_CRACK], WEAR_NEVER, area);
    staining s = {w, pattern};
    surf_parallel_for(w->ctx, area, 1 << 17, feed_texels, &s);
    if (w->shape) return surf_wear_mark_shape(w, seed, pattern, err);
    if (wear_has_gravity(w)) surf_parallel_for(w->ctx, w->width, WEAR_STRIP, flow_strip, &s);
    if (variant != SURF_WEAR_BORDER) surf_wear_draw_strokes(w, seed, pattern);
    return SURF_OK;
}

/* Marks with outlines thin out towards the border, and washes fade. */
static uint8_t blend(wear_layer layer, float own, float shared, float weight) {
    bool outlined =
        layer == WEAR_CHIP || layer == WEAR_MOSS || layer == WEAR_SCRAPE || layer == WEAR_CRACK;
    float birth = outlined ? sqrtf(surf_wear_blend(own * own, shared * shared, weight))
                           : surf_lerp(shared, own, weight);
    return (uint8_t)SURF_MIN(birth + 0.5F, (float)WEAR_NEVER);
}

static void join_rows(void *user, surf_chunk chunk) {
    const surf_weathering *w = user;
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++) {
        float down = surf_wear_border_weight(y, w->height);
        for (uint32_t x = 0; x < w->width; x++) {
            float weight = down * surf_wear_border_weight(x, w->width);
            size_t at = (size_t)y * w->width + x;
            for (wear_layer layer = 0; layer < WEAR_LAYERS && weight < 1; layer++) {
                uint8_t *own = w->pattern.planes[layer];
                if (own) own[at] = blend(layer, own[at], w->border.planes[layer][at], weight);
            }
        }
    }
}

surf_status surf_wear_choose_variant(surf_weathering *w, uint32_t variant, surf_error *err) {
    if (w->variant == variant) return SURF_OK;
    bool joins = w->params.common.variants > 1 && !w->shape;
    if (joins && w->variant == SURF_WEAR_BORDER)
        SURF_TRY(make_pattern(w, SURF_WEAR_BORDER, &w->border, err));
    w->variant = SURF_WEAR_BORDER;
    SURF_TRY(make_pattern(w, variant, &w->pattern, err));
    if (joins) surf_parallel_for(w->ctx, w->height, wear_band(w), join_rows, w);
    w->variant = variant;
    return SURF_OK;
}
