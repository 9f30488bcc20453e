/* The stages, in order. Each reads the new picture and draws over those before it. */
#include "base/parallel.h"
#include "image/filter.h"
#include "ops/wear/levels/rows.h"

/* Grime grows in step with the amount. Chips and blotches come later and then faster. */
#define STEADY 1.0F
#define HASTY 1.5F

/* One tone of a stage. */
typedef struct coat {
    uint8_t among; /* the kinds of texel that it covers; 0 ends the list */
    level_role role;
    float share;
    uint32_t drop; /* not 0: it covers what lies up to this many rows under its births */
} coat;

enum { MAX_COATS = 4 };

typedef struct stage {
    float strength, haste;
    coat coats[MAX_COATS];
} stage;

typedef struct drawing {
    const level_work *work;
    const uint16_t *births;
    const coat *coats;
    uint8_t ranked; /* the kinds of texel that have births */
    level_limit limits[MAX_COATS];
} drawing;

/* Without an allowance every row has the limits of the chunk's first. */
static void find_limits(const level_work *w, const level_limit *limit, surf_chunk chunk, size_t y,
                        uint16_t *limits) {
    if (!w->allowance && y > chunk.begin) return;
    for (size_t x = 0; x < w->width; x++)
        limits[x] = limit->births[level_allowance(w, y * w->width + x)];
}

static void coat_row(const drawing *d, const coat *c, uint32_t y, const uint16_t *limits) {
    const level_work *w = d->work;
    for (uint32_t drop = c->drop > 0; drop <= c->drop; drop++) {
        size_t from = (size_t)surf_wrap((int32_t)(y - drop), (int32_t)w->height);
        if (!(w->row_kinds[y] & c->among && w->row_kinds[from] & d->ranked)) continue;
        const uint16_t *births = d->births + from * w->width;
        SURF_KERNEL(w->ctx, surf_level_coat)(w, y, births, limits, c->among, c->role);
    }
}

static void coat_rows(void *user, surf_chunk chunk) {
    const drawing *d = user;
    uint16_t limits[SURF_MAX_SIDE];
    for (size_t i = 0; i < MAX_COATS && d->coats[i].among; i++)
        for (size_t y = chunk.begin; y < chunk.end; y++) {
            find_limits(d->work, &d->limits[i], chunk, y, limits);
            coat_row(d, &d->coats[i], (uint32_t)y, limits);
        }
}

static surf_status run_stage(level_work *w, const level_field *field, const stage *s,
                             surf_error *err) {
    if (s->strength == 0) return SURF_OK;
    drawing d = {w, .coats = s->coats, .ranked = field->among};
    for (size_t i = 0; i < MAX_COATS; i++)
        d.limits[i] = surf_level_limit(w, s->coats[i].share, s->strength, s->haste);
    if (w->pattern_count == 1)
        SURF_TRY(surf_level_order(w, w->patterns, field, d.limits, MAX_COATS, err));
    for (size_t i = 0; w->pattern_count == 2 && i < 2; i++)
        SURF_TRY(surf_level_rank(w, &w->patterns[i], field, w->patterns[i].births, err));
    d.births = surf_level_blend(w, w->patterns[0].births, w->patterns[1].births);
    surf_parallel_for(w->ctx, w->height, surf_rows_per_chunk(w->width), coat_rows, &d);
    return SURF_OK;
}

static surf_octave octave(float across, float tallness, float weight) {
    return (surf_octave){across, across * tallness, weight};
}

/* ---- Grime and soot. Every later field leans on grime's, so that decay gathers in places. ---- */

static surf_status rank_grime(level_work *w, surf_error *err) {
    const surf_level_figures *f = &w->params.figures;
    float detail = level_texels(w, f->grime_detail);
    surf_octave runs = octave(detail / 3, 14, level_is_upright(w) ? 0.22F * f->grime_seams : 0);
    level_field field = {"grime",
                         .round = {octave(level_texels(w, f->grime_scale), 1, 0.75F),
                                   octave(detail, 1, 0.25F), runs},
                         .shelter = 1.3F * f->grime_seams, .stipple = 0.15F};
    for (level_pattern *p = w->patterns; p < w->patterns + w->pattern_count; p++)
        SURF_TRY(surf_level_rank(w, p, &field, p->grime, err));
    return SURF_OK;
}

static void grime_rows(void *user, surf_chunk chunk) {
    const drawing *d = user;
    const level_work *w = d->work;
    uint16_t limits[2][SURF_MAX_SIDE];
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++) {
        const uint16_t *births = d->births + (size_t)y * w->width;
        for (int i = 0; i < 2; i++) find_limits(w, &d->limits[i], chunk, y, limits[i]);
        SURF_KERNEL(w->ctx, surf_level_darken)(w, y, births, limits[0]);
        SURF_KERNEL(w->ctx, surf_level_soot)(w, y, births, limits[1]);
    }
}

static void grime_and_soot(level_work *w) {
    const surf_wear_common *common = &w->params.common;
    float share = w->params.figures.grime_share;
    if (share < 0) share = common->surface == SURF_WEAR_CEILING ? 0.5F : 0.35F;
    drawing d = {w, surf_level_blend(w, w->patterns[0].grime, w->patterns[1].grime),
                 .limits = {surf_level_limit(w, share, common->grime, STEADY),
                            surf_level_limit(w, share * w->params.figures.soot_share, common->soot,
                                             STEADY)}};
    surf_parallel_for(w->ctx, w->height, surf_rows_per_chunk(w->width), grime_rows, &d);
}

/* ---- Rust ------------------------------------------------------------------------------------ */

static surf_status seam_rust(level_work *w, surf_error *err) {
    const surf_level_figures *f = &w->params.figures;
    float size = level_texels(w, f->dash_scale);
    level_field field = {"seams", LEVEL_UNDER_SEAM | LEVEL_WELL_UNDER_SEAM | LEVEL_BESIDE_SEAM,
                         .round = {octave(size, 1, 1)}, .grime = 0.9F};
    stage s = {w->params.common.seam_rust,
               STEADY,
               {{LEVEL_UNDER_SEAM, LEVEL_RUST, f->dash_share, 0},
                {LEVEL_BESIDE_SEAM, LEVEL_RUST, f->side_dash_share, 0},
                {LEVEL_WELL_UNDER_SEAM, LEVEL_RUST, f->dash_share * 0.4F, 0},
                {LEVEL_UNDER_SEAM, LEVEL_DARK_RUST, f->dash_share * 0.3F, 0}}};
    return run_stage(w, &field, &s, err);
}

/* The field begins as that of the dashes, so that stains hang from them. */
static surf_status stains(level_work *w, surf_error *err) {
    if (!level_is_upright(w) || w->params.common.stains == 0) return SURF_OK;
    float size = level_texels(w, w->params.figures.dash_scale);
    level_field field = {"seams", LEVEL_UNDER_SEAM,
                         .round = {octave(size, 1, 0.7F), octave(1.5F * w->unit, 4, 1)},
                         .grime = 0.5F};
    for (level_pattern *p = w->patterns; p < w->patterns + w->pattern_count; p++) {
        SURF_TRY(surf_level_rank(w, p, &field, p->births, err));
        surf_level_stains(w, p);
    }
    return SURF_OK;
}

static surf_status chips(level_work *w, surf_error *err) {
    float size = level_texels(w, w->params.figures.chip_scale),
          share = w->params.figures.chip_share;
    level_field field = {"chips",
                         LEVEL_PAINT,
                         .round = {octave(size * 3.5F, 1, 0.42F)},
                         .flakes = {octave(size, 1, 0.4F)},
                         .grime = 0.45F,
                         .nearness = 0.8F};
    stage s = {
        w->params.common.chips,
        HASTY,
        {{LEVEL_PAINT, LEVEL_DARK_RUST, share, w->line}, {LEVEL_PAINT, LEVEL_RUST, share, 0}}};
    return run_stage(w, &field, &s, err);
}

static surf_status band(level_work *w, surf_error *err) {
    const surf_level_figures *f = &w->params.figures;
    float strength = w->params.common.band, size = level_texels(w, f->band_scale);
    level_field paint = {"band", LEVEL_BAND, .round = {octave(size * 2, 1, 0.3F)},
                         .flakes = {octave(size, 0.7F, 0.3F), octave(size / 3, 1, 0.17F)},
                         .lowness = 1.1F};
    stage s = {strength,
               STEADY,
               {{LEVEL_BAND, LEVEL_DARK_BODY, f->band_share, 0},
                {LEVEL_BAND, LEVEL_RUST, f->band_rust_share, 0},
                {LEVEL_BAND, LEVEL_DARK_RUST, f->band_rust_share * 0.27F, 0}}};
    SURF_TRY(run_stage(w, &paint, &s, err));
    level_field plate = {"band", LEVEL_UNDER_BAND,
                         .round = {octave(size * 2, 1, 0.5F), octave(size / 4.5F, 7, 0.45F)},
                         .lowness = 1.1F, .stipple = 0.25F};
    s = (stage){strength,
                STEADY,
                {{LEVEL_UNDER_BAND, LEVEL_RUST, f->plate_share, 0},
                 {LEVEL_UNDER_BAND, LEVEL_DARK_RUST, f->plate_share * 0.4F, 0}}};
    return run_stage(w, &plate, &s, err);
}

static surf_status blotches(level_work *w, surf_error *err) {
    float size = level_texels(w, w->params.figures.blotch_scale),
          share = w->params.figures.blotch_share;
    level_field field = {"blotches",
                         LEVEL_PAINT,
                         .round = {octave(size, 1, 0.6F), octave(size / 4.5F, 1, 0.25F)},
                         .grime = 0.45F,
                         .nearness = 0.25F,
                         .stipple = 0.16F};
    stage s = {w->params.common.blotches,
               HASTY,
               {{LEVEL_PAINT, LEVEL_RUST, share, 0}, {LEVEL_PAINT, LEVEL_DARK_RUST, share / 4, 0}}};
    return run_stage(w, &field, &s, err);
}

surf_status surf_level_wear(level_work *w, surf_error *err) {
    uint32_t surface = w->params.common.surface;
    SURF_TRY(rank_grime(w, err));
    grime_and_soot(w);
    SURF_TRY(seam_rust(w, err));
    SURF_TRY(stains(w, err));
    SURF_TRY(chips(w, err));
    for (size_t i = 0; surface == SURF_WEAR_WALL && i < w->pattern_count; i++)
        surf_level_scrapes(w, &w->patterns[i]);
    if (surface != SURF_WEAR_CEILING) SURF_TRY(band(w, err));
    if (surface != SURF_WEAR_FLOOR) return SURF_OK;
    SURF_TRY(blotches(w, err));
    for (size_t i = 0; i < w->pattern_count; i++) surf_level_cracks(w, &w->patterns[i]);
    return SURF_OK;
}
