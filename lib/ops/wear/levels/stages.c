/* The stages, in order. Each reads the new picture and draws over those before it. */
#include "base/hash.h"
#include "base/parallel.h"
#include "image/filter.h"
#include "ops/wear/levels/work.h"

/* Grime grows in step with the amount. Rust comes later and then faster. */
#define STEADY 1.0F
#define HASTY 1.5F

typedef struct stage stage;
typedef void stage_row(const stage *s, uint32_t y);

struct stage {
    const level_work *work;
    stage_row *draw;
    uint8_t among;
    level_role role;
    const uint16_t *births;
    level_limit limits[4];
};

static void draw_rows(void *user, surf_chunk chunk) {
    const stage *s = user;
    for (size_t y = chunk.begin; y < chunk.end; y++)
        if (s->work->row_kinds[y] & s->among) s->draw(s, (uint32_t)y);
}

static void draw(stage *s) {
    const level_work *w = s->work;
    surf_parallel_for(w->ctx, w->height, surf_rows_per_chunk(w->width), draw_rows, s);
}

static surf_status rank_and_draw(level_work *w, const level_field *field, stage *s,
                                 surf_error *err) {
    if (s->limits[0].births[255] == 0 && s->limits[1].births[255] == 0) return SURF_OK;
    for (level_pattern *p = w->patterns; p < w->patterns + w->pattern_count; p++)
        SURF_TRY(surf_level_rank(w, p, field, p->births, err));
    s->work = w;
    s->among = field->among;
    s->births = surf_level_blend(w, w->patterns[0].births, w->patterns[1].births);
    draw(s);
    return SURF_OK;
}

static surf_octave octave(float across, float tallness, float weight) {
    return (surf_octave){across, across * tallness, weight};
}

/* ---- Grime and soot -------------------------------------------------------------------------- */

static surf_status rank_grime(level_work *w, surf_error *err) {
    const surf_level_figures *f = &w->params.figures;
    float detail = level_texels(w, f->grime_detail);
    level_field field = {
        "grime",
        .round = {octave(level_texels(w, f->grime_scale), 1, 0.75F), octave(detail, 1, 0.25F),
                  level_is_upright(w) ? octave(detail / 3, 14, 0.22F * f->grime_seams)
                                      : octave(detail / 2.5F, 1, 0.12F)},
        .shelter = 1.3F * f->grime_seams, .stipple = 0.15F};
    for (level_pattern *p = w->patterns; p < w->patterns + w->pattern_count; p++)
        SURF_TRY(surf_level_rank(w, p, &field, p->grime, err));
    return SURF_OK;
}

/* An even scatter in 0..65535, as of a halftone: chance alone would clump into pepper. */
static uint32_t scatter(uint32_t seed, uint32_t x, uint32_t y) {
    return (x * 49471 + y * 37345 + seed + (surf_hash2(seed, x, y) >> 19)) & 0xffff;
}

/* Soot thins from twice its mean density at the heart of a patch to nothing at its rim. */
static bool is_soot(const stage *s, size_t at, uint32_t scattered) {
    float reach = s->limits[1].births[level_allowance(s->work, at)];
    float density = 2 * s->work->params.figures.soot_density * (reach - (float)s->births[at]);
    return (float)scattered * reach < density * 65536;
}

static void draw_grime_row(const stage *s, uint32_t y) {
    const level_work *w = s->work;
    const uint16_t *births = s->births;
    uint32_t seed = w->patterns[w->pattern_count - 1].seed, width = w->width;
    uint32_t most = SURF_MAX(s->limits[0].births[255], s->limits[1].births[255]);
    for (size_t x = 0, at = (size_t)y * width; x < width; x++, at++) {
        if (births[at] >= most || !(w->kinds[at] & LEVEL_PAINT)) continue;
        if (w->roles[at] != LEVEL_DARK_BODY && level_is_born(w, at, births[at], &s->limits[0]))
            level_draw(w, at, w->roles[at] - 1U);
        if (births[at] < s->limits[1].births[255] && is_soot(s, at, scatter(seed, (uint32_t)x, y)))
            level_draw(w, at, LEVEL_SHADOW);
    }
}

static void grime_and_soot(level_work *w) {
    const surf_wear_common *common = &w->params.common;
    float share = w->params.figures.grime_share;
    if (share < 0) share = common->surface == SURF_WEAR_CEILING ? 0.5F : 0.35F;
    stage s = {w, draw_grime_row, LEVEL_PAINT,
               .births = surf_level_blend(w, w->patterns[0].grime, w->patterns[1].grime),
               .limits = {surf_level_limit(w, share, common->grime, STEADY),
                          surf_level_limit(w, share * w->params.figures.soot_share, common->soot,
                                           STEADY)}};
    draw(&s);
}

/* ---- Seam rust and stains -------------------------------------------------------------------- */

static void draw_dash_row(const stage *s, uint32_t y) {
    enum { UNDER, BESIDE, TWO_DEEP, DARK };
    const level_work *w = s->work;
    const uint8_t *kinds = w->kinds, among = s->among;
    for (size_t at = (size_t)y * w->width, end = at + w->width; at < end; at++) {
        if (!(kinds[at] & among)) continue;
        uint16_t birth = s->births[at];
        int reach = kinds[at] & LEVEL_UNDER_SEAM    ? UNDER
                    : kinds[at] & LEVEL_BESIDE_SEAM ? BESIDE
                                                    : TWO_DEEP;
        if (!level_is_born(w, at, birth, &s->limits[reach])) continue;
        bool dark = reach != TWO_DEEP && level_is_born(w, at, birth, &s->limits[DARK]);
        level_draw(w, at, dark ? LEVEL_DARK_RUST : LEVEL_RUST);
    }
}

static surf_status seam_rust(level_work *w, surf_error *err) {
    const surf_level_figures *f = &w->params.figures;
    float strength = w->params.common.seam_rust, size = level_texels(w, f->dash_scale);
    level_field field = {"seams", LEVEL_UNDER_SEAM | LEVEL_WELL_UNDER_SEAM | LEVEL_BESIDE_SEAM,
                         .round = {octave(size, 1, 1), octave(size / 4, 1, 0.3F)}, .grime = 0.7F};
    stage s = {.draw = draw_dash_row,
               .limits = {surf_level_limit(w, f->dash_share, strength, STEADY),
                          surf_level_limit(w, f->side_dash_share, strength, STEADY),
                          surf_level_limit(w, f->dash_share * 0.4F, strength, STEADY),
                          surf_level_limit(w, f->dash_share * 0.3F, strength, STEADY)}};
    return rank_and_draw(w, &field, &s, err);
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

/* ---- Chips ----------------------------------------------------------------------------------- */

static bool is_chip(const stage *s, size_t at) {
    return level_is_born(s->work, at, s->births[at], &s->limits[0]) &&
           s->work->kinds[at] & LEVEL_PAINT;
}

static void draw_chip_row(const stage *s, uint32_t y) {
    const level_work *w = s->work;
    size_t row = (size_t)y * w->width, width = w->width;
    uint16_t most = s->limits[0].births[255];
    for (uint32_t step = w->line + 1; step-- > 0;) {
        size_t from = (size_t)surf_wrap((int32_t)(y - step), (int32_t)w->height) * width;
        if (!(w->row_kinds[from / width] & LEVEL_PAINT)) continue;
        const uint16_t *births = s->births + from;
        for (size_t x = 0; x < width; x++)
            if (births[x] < most && is_chip(s, from + x) && w->kinds[row + x] & LEVEL_PAINT &&
                level_allowance(w, row + x) > 0)
                level_draw(w, row + x, step == 0 ? LEVEL_RUST : LEVEL_DARK_RUST);
    }
}

static surf_status chips(level_work *w, surf_error *err) {
    float size = level_texels(w, w->params.figures.chip_scale);
    level_field field = {"chips",
                         LEVEL_PAINT,
                         .round = {octave(size * 3.5F, 1, 0.35F)},
                         .flakes = {octave(size, 1, 0.45F)},
                         .grime = 0.35F,
                         .nearness = 0.8F};
    stage s = {.draw = draw_chip_row,
               .limits = {surf_level_limit(w, w->params.figures.chip_share, w->params.common.chips,
                                           HASTY)}};
    return rank_and_draw(w, &field, &s, err);
}

/* ---- The band, the plate under it, and blotches ---------------------------------------------- */

/* Three nested tones: the stage's own role, then rust, then dark rust at the heart. */
static void draw_tones_row(const stage *s, uint32_t y) {
    const level_work *w = s->work;
    const uint16_t *births = s->births, most = s->limits[0].births[255];
    for (size_t at = (size_t)y * w->width, end = at + w->width; at < end; at++) {
        if (births[at] >= most || !(w->kinds[at] & s->among)) continue;
        if (!level_is_born(w, at, births[at], &s->limits[0])) continue;
        level_draw(w, at,
                   level_is_born(w, at, births[at], &s->limits[2])   ? LEVEL_DARK_RUST
                   : level_is_born(w, at, births[at], &s->limits[1]) ? LEVEL_RUST
                                                                     : s->role);
    }
}

static stage tones(const level_work *w, level_role outer, const float shares[3], float strength,
                   float haste) {
    stage s = {.draw = draw_tones_row, .role = outer};
    for (int i = 0; i < 3; i++) s.limits[i] = surf_level_limit(w, shares[i], strength, haste);
    return s;
}

static surf_status band(level_work *w, surf_error *err) {
    const surf_level_figures *f = &w->params.figures;
    float strength = w->params.common.band, size = level_texels(w, f->band_scale);
    level_field paint = {"band", LEVEL_BAND, .round = {octave(size * 2, 1, 0.25F)},
                         .flakes = {octave(size, 0.7F, 0.3F), octave(size / 3, 1, 0.22F)},
                         .lowness = 1.05F};
    stage s = tones(w, LEVEL_DARK_BODY,
                    (float[]){f->band_share, f->band_rust_share, f->band_rust_share * 0.27F},
                    strength, STEADY);
    SURF_TRY(rank_and_draw(w, &paint, &s, err));
    level_field plate = {"band", LEVEL_UNDER_BAND,
                         .round = {octave(size * 2, 1, 0.35F), octave(size / 4.5F, 7, 0.45F)},
                         .lowness = 1.1F, .stipple = 0.25F};
    s = tones(w, LEVEL_RUST, (float[]){f->plate_share, 0, f->plate_share * 0.4F}, strength, STEADY);
    return rank_and_draw(w, &plate, &s, err);
}

static surf_status blotches(level_work *w, surf_error *err) {
    float size = level_texels(w, w->params.figures.blotch_scale),
          share = w->params.figures.blotch_share;
    level_field field = {"blotches",
                         LEVEL_PAINT,
                         .round = {octave(size, 1, 0.6F), octave(size / 4, 1, 0.22F)},
                         .flakes = {octave(size / 10, 1, 0.13F)},
                         .grime = 0.3F,
                         .nearness = 0.25F,
                         .stipple = 0.16F};
    stage s =
        tones(w, LEVEL_RUST, (float[]){share, 0, share / 4}, w->params.common.blotches, HASTY);
    return rank_and_draw(w, &field, &s, err);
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
