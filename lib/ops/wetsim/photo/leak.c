/* An old leak. Its many wettings leave streaks. Each season's wet patch wicks wider than those, and
 * dries to a wash and a broken tide line. The result is a tint, with no outline and no relief. */
#include "ops/wetsim/photo/shade.h"
#include "ops/wetsim/photo/trickle.h"

#include <stdlib.h>
#include <string.h>

#define SEASONS 7
#define WALKERS 3 /* in each cycle */
#define SPOUT_SPACING (12 * PHOTO_MM)
#define MOST_SPOUTS 256
#define USUAL_LENGTH (170 * PHOTO_MM)
#define USUAL_CYCLES 160.0F
#define SURROUNDS 34 /* steps from the streaks, within which the patches lie */
#define FAR_OUTSIDE (-1.5F)
#define USUAL_FLOW 450        /* `leak_ticks` times `leak_rate`, for streaks of the usual length */
#define SHORTEST_STREAK 10.0F /* in cells */
#define LONGEST_STREAK 450.0F /* likewise */
#define MOST_WALKERS 20000.0F /* in all cycles */
#define SCATTER_ALONG (3 * PHOTO_MM)  /* the deviation of a streak's start from its spout */
#define SCATTER_ACROSS (2 * PHOTO_MM) /* likewise */
#define RAGGED_SIZE (30 * PHOTO_MM)   /* of the lumps in a patch's edge */
#define BROKEN_SIZE (60 * PHOTO_MM)   /* of the gaps in a tide line */
#define COMB_WIDTH (2.2F * PHOTO_MM)  /* of the finest streaks */
#define COMB_LENGTH (90 * PHOTO_MM)   /* likewise */
#define PATCH_FRINGE (-0.14F)         /* the value of an edge at which its patch begins */
#define STREAK_DYE 0.58F              /* the shares of the dye, which come to 1 */
#define WASH_DYE 0.22F                /* likewise */
#define PATCH_DYE 0.1F                /* likewise */
#define TIDE_DYE 0.1F                 /* likewise */
#define DYE_BY_CYCLES 0.6             /* the power by which it grows with `leak_cycles` */

/* The field: the dye in streaks and in the soft wash; that of a patch and of a tide line, where
 * they are; and how far within each season's patch a point lies. */
enum { STREAKS, WASH, PATCH, TIDE, BROKEN, EDGES, VALUES = EDGES + SEASONS };

typedef struct footstep {
    film_cell *cell;
    surf_vec3 at;
    float load;
    uint32_t season;
} footstep;

typedef struct history {
    photo *photo;
    photo_body *leak;
    photo_region region;
    SURF_ARRAY(footstep) steps;
    float *of[VALUES], *load, *pores;
} history;

static float season_strength(const history *h, uint32_t season) {
    return photo_between(h->leak->seed, 500 + season, 0.45F, 1.3F);
}

/* Some spouts are livelier than others, and each has its good seasons. */
static uint32_t pick_spout(const history *h, uint32_t season, uint32_t spouts, float roll) {
    float odds[MOST_SPOUTS], total = 0;
    for (uint32_t k = 0; k < spouts; k++)
        odds[k] = total += photo_log_normal(photo_id(h->leak->seed, k), 0, 0.8F) *
                           photo_log_normal(photo_id(h->leak->seed, k), 10 + season, 0.7F);
    uint32_t spout = 0;
    while (spout + 1 < spouts && odds[spout] < roll * total) spout++;
    return spout;
}

static void walk(history *h, uint32_t season, uint32_t id, float length) {
    const photo_body *leak = h->leak;
    film_grid *grid = h->region.grid;
    uint32_t spouts = 4 + (uint32_t)SURF_MIN(2 * leak->radii.x / SPOUT_SPACING, MOST_SPOUTS - 4);
    uint32_t spout = photo_id(leak->seed, pick_spout(h, season, spouts, photo_roll(id, 0)));
    surf_vec2 from = {photo_between(spout, 1, -1, 1) * leak->radii.x +
                          SCATTER_ALONG * photo_normal(id, 1),
                      photo_between(spout, 2, -0.5F, 0.5F) * leak->radii.y +
                          SCATTER_ACROSS * photo_normal(id, 2)};
    film_cell *cell = surf_photo_cell_under(h->photo, &leak->frame, from);
    if (!cell) return;
    length *= season_strength(h, season) * photo_log_normal(spout, 0, 0.6F) *
              photo_log_normal(id, 3, 0.6F);
    photo_trickle t = {
        id,
        leak->seed + season / 3,
        leak->gravity,
        cell,
        surf_along(film_to_cells(cell->centre), leak->frame.x, photo_roll(id, 4) - 0.5F),
        SURF_CLAMP(length, SHORTEST_STREAK, LONGEST_STREAK),
        .wander = 0.17F * h->photo->film->params.values.wander};
    for (float load; (load = surf_trickle_step(grid, &t)) > 0;) {
        surf_region_add(&h->region, t.cell);
        if (!SURF_PUSH(h->steps, (footstep){t.cell, t.at, load, season}))
            grid->status = SURF_E_MEMORY;
    }
}

static float sum_of(const photo_region *r, const float *values) {
    double sum = 1e-12;
    for (uint32_t i = 0; i < r->count; i++) sum += values[i] * photo_cell_area(r->cells.items[i]);
    return (float)sum;
}

static void scale(const photo_region *r, float *values, float factor) {
    for (uint32_t i = 0; i < r->count; i++) values[i] *= factor;
}

/* Moisture wicks sideways and sinks, so that none glows above the source. */
static void moisten(history *h, uint32_t season) {
    photo_region *r = &h->region;
    float spread = 2.5F + 8 * photo_roll(h->leak->seed, 520 + season) * season_strength(h, season);
    surf_region_blur(r, h->load, spread);
    double sum = 1e-12, squares = 1e-24;
    for (uint32_t i = 0; i < r->count; i++) {
        surf_vec3 way = photo_offset(r->grid, h->leak->frame.origin, r->at[i]);
        surf_vec3 down = surf_unit(film_to_cells(h->leak->gravity));
        float top =
            fabsf(surf_dot(h->leak->frame.x, down)) * h->leak->radii.x + h->leak->radii.y / 2;
        if (!r->grid->wrap || surf_length(way) < 3 * SURROUNDS)
            h->load[i] *= surf_smoothstep(-3, 2.5F * spread, surf_dot(way, down) + top);
        sum += h->load[i];
        squares += (double)h->load[i] * h->load[i];
    }
    scale(r, h->load, (float)(sum / squares));
}

static void add_season(history *h, uint32_t season) {
    photo_region *r = &h->region;
    memset(h->load, 0, r->count * sizeof *h->load);
    for (size_t i = 0; i < h->steps.count; i++) {
        const footstep *step = &h->steps.items[i];
        if (step->season == season)
            surf_trickle_leave(r, step->cell->site, step->at, step->load, h->load);
    }
    for (uint32_t i = 0; i < r->count; i++) h->of[STREAKS][i] += h->load[i];
    moisten(h, season);
    float wetness = photo_between(h->leak->seed, 540 + season, 1.2F, 2.4F);
    for (uint32_t i = 0; i < r->count; i++) {
        float moist = h->load[i], *edge = &h->of[EDGES + season][i];
        *edge = FAR_OUTSIDE;
        h->of[WASH][i] += moist;
        if (moist < 0.008F) continue;
        float ragged = surf_photo_lumps(r->grid, photo_id(h->leak->seed, 560 + season), r->at[i],
                                        RAGGED_SIZE, 4, 0.6F);
        *edge = SURF_MAX((float)surf_log(moist) + wetness + 0.3F * ragged + 0.35F * h->pores[i],
                         FAR_OUTSIDE);
    }
}

static float within_patch(float edge) {
    return surf_smoothstep(PATCH_FRINGE, 0.08F, edge);
}

static float on_tide_line(float edge) {
    return within_patch(edge) * photo_exp(-SURF_MAX(edge, 0.0F) / 0.2F);
}

static void share_out(history *h, float dye) {
    photo_region *r = &h->region;
    memcpy(h->load, h->of[STREAKS], r->count * sizeof *h->load);
    surf_region_smooth(r, h->load, 9);
    for (uint32_t i = 0; i < r->count; i++) {
        float streak = h->of[STREAKS][i] + 0.75F * h->load[i];
        h->of[STREAKS][i] = streak > 0 ? streak / sqrtf(sqrtf(streak + 0.002F)) : 0;
        h->of[BROKEN][i] =
            surf_photo_lumps(r->grid, h->leak->seed + 7, r->at[i], BROKEN_SIZE, 2, 0.5F);
        for (int season = 0; season < SEASONS; season++) {
            h->of[PATCH][i] += within_patch(h->of[EDGES + season][i]);
            h->of[TIDE][i] += on_tide_line(h->of[EDGES + season][i]);
        }
    }
    scale(r, h->of[STREAKS], STREAK_DYE * dye / sum_of(r, h->of[STREAKS]));
    scale(r, h->of[WASH], WASH_DYE * dye / sum_of(r, h->of[WASH]));
    float patch = PATCH_DYE * dye / (sum_of(r, h->of[PATCH]) + 50),
          tide = TIDE_DYE * dye / (sum_of(r, h->of[TIDE]) + 50);
    for (uint32_t i = 0; i < r->count; i++) {
        h->load[i] = -(h->of[STREAKS][i] + h->of[WASH][i] + patch * h->of[PATCH][i]);
        if (h->load[i] < -0.002F) h->leak->area += photo_cell_area(r->cells.items[i]);
        h->of[PATCH][i] = patch;
        h->of[TIDE][i] = tide;
    }
}

static void stain(history *h, float dye) {
    photo_region *r = &h->region;
    for (int k = 0; k < VALUES; k++) h->of[k] = surf_region_floats(r, 1);
    h->load = surf_region_floats(r, 1);
    h->pores = surf_region_floats(r, 1);
    if (!h->pores) return;
    /* Patches reach further in joints, and where the ground is more porous than at the source. */
    for (uint32_t i = 0; i < r->count; i++) h->pores[i] = photo_cells(r->cells.items[i]->ground);
    if (r->grid->height_map) surf_region_blur(r, h->pores, 5);
    for (uint32_t i = 0; i < r->count; i++) {
        const film_cell *cell = r->cells.items[i];
        h->pores[i] = SURF_CLAMP((h->pores[i] - photo_cells(cell->ground)) / 0.6F, -0.3F, 1.0F) +
                      (float)(cell->porosity - h->leak->source->porosity) / FILM_ONE;
    }
    for (uint32_t season = 0; season < SEASONS; season++) add_season(h, season);
    share_out(h, dye);
    surf_field_make(&h->leak->field, r, (const float *const *)h->of, VALUES, h->load, -5e-5F);
}

void surf_photo_old_leak(photo *p, const film_splat *splat, film_cell *source) {
    history h = {p, surf_photo_add(p, PHOTO_LEAK, splat, source),
                 .region = {.grid = &p->film->grid}};
    if (!h.leak) return;
    p->dilute = true;
    uint32_t cycles = p->film->params.leak_cycles - 1;
    float vigour = sqrtf(SURF_CLAMP(
        (float)splat->stain.leak_ticks * splat->stain.leak_rate / USUAL_FLOW, 0.05F, 16.0F));
    float breadth = 2 * h.leak->radii.x + 30;
    uint32_t walkers = (uint32_t)SURF_MIN(
        (float)(WALKERS * SURF_MAX(cycles, 2U)) * SURF_MAX(breadth / 130, 0.6F), MOST_WALKERS);
    for (uint32_t i = 0; i < walkers; i++)
        walk(&h, i % SEASONS, surf_hash2(h.leak->seed, i, 4), USUAL_LENGTH * sqrtf(vigour));
    surf_region_grow(&h.region, p->film->grid.model ? SURROUNDS * 5 / 4 : SURROUNDS);
    float dye = 8 * breadth * vigour * sqrtf(splat->stain.volume) *
                (float)surf_pow((float)cycles / USUAL_CYCLES, DYE_BY_CYCLES);
    h.leak->volume = photo_units(dye);
    if (surf_region_close(&h.region)) stain(&h, dye);
    surf_region_free(&h.region);
    free(h.steps.items);
}

bool surf_photo_shade_leak(photo_point *point, const photo_body *leak, const float *values,
                           film_coat *out) {
    const film_place *place = surf_photo_place(point);
    float grain = 1.4F * place->clot + 1.2F * place->grit + 0.8F * place->blotch,
          dye = values[STREAKS] + values[WASH];
    for (int season = 0; season < SEASONS; season++) {
        float edge = values[EDGES + season] + 0.05F * grain;
        if (edge < PATCH_FRINGE) continue;
        float whole = surf_smoothstep(-1.2F, 1, season % 2 ? values[BROKEN] : -values[BROKEN]);
        dye +=
            values[PATCH] * within_patch(edge) + 1.7F * values[TIDE] * on_tide_line(edge) * whole;
    }
    float combed =
        surf_photo_streaks(point->grid, leak->seed + 9, point->at,
                           surf_unit(film_to_cells(leak->gravity)), COMB_WIDTH, COMB_LENGTH);
    dye *=
        (0.65F + 0.45F * point->sample->porosity + SURF_CLAMP(place->hollow * 1.5F, -0.25F, 0.7F)) *
        photo_exp(0.17F * grain + 0.18F * combed);
    *out = surf_photo_soaked(point, 0, dye, 1);
    /* A thick deposit is a dark, grainy crust, where a wash would level off at one colour. */
    float thick = dye / (dye + 0.35F);
    out->light.own = surf_scale(out->light.own,
                                (1.15F - 1.05F * thick) * photo_exp(0.2F * grain + 0.1F * combed));
    out->cover = surf_smoothstep(0, 0.01F, dye);
    out->amount = dye;
    out->age = out->cover * (float)point->photo->film->rules.dry_ticks;
    return dye > 1e-5F;
}
