/* How rain looks: damp ground, puddles, sheets that run down, and beads where the ground sheds it.
 */
#include "ops/wetsim/photo/rain.h"
#include "ops/wetsim/photo/shade.h"

#define FILLET (0.1F * PHOTO_MM) /* on wet ground a puddle has that, and no rim */
#define SPOT_AREA 9.0F           /* that a drop darkens */
/* Nusselt's film, (3 viscosity flux / g)^(1/3), half a metre down in rain of 3000 drops. */
#define USUAL_SHEET (0.12F * PHOTO_MM)
#define HALF_LEVEL 0.08F  /* the depth, in cells, that hides half of the ground's relief */
#define BEAD_HEIGHT 0.22F /* of its radius */
#define SILT 0.24F        /* the share of light that a deep puddle takes */
#define GLOSS_VEIL 0.45F  /* how far glossy ground takes on the liquid's roughness */
#define TEXEL_RELIEF 0.7F /* how far a texel's own height counts against its cell's */

/* The drops that have landed last are scattered one to a cube, each within its own. */
typedef struct bead {
    float inset, radius;
} bead;

static bead bead_in_cubes(const photo_point *point, uint32_t seed, float size, float chance,
                          float shrunk) {
    const film_grid *grid = point->grid;
    surf_vec3 scale = {1 / size, 1 / size, 1 / size}, at = point->at;
    int32_t periods[2] = {(int32_t)((float)grid->span[0] / size),
                          (int32_t)((float)grid->span[1] / size)};
    if (grid->wrap)
        scale = (surf_vec3){(float)periods[0] / (float)grid->span[0],
                            (float)periods[1] / (float)grid->span[1], 1};
    at = surf_mul(at, scale);
    int32_t y = surf_floor_to_int(at.y), z = surf_floor_to_int(at.z);
    if (grid->wrap) y = surf_wrap(y, periods[1]);
    at.x += photo_roll(seed, (uint32_t)y); /* so that no columns show */
    int32_t x =
        grid->wrap ? surf_wrap(surf_floor_to_int(at.x), periods[0]) : surf_floor_to_int(at.x);
    uint32_t id = surf_hash3(seed, (uint32_t)x, (uint32_t)y, (uint32_t)z);
    if (photo_roll(id, 0) >= chance) return (bead){FILM_FAR, 1};
    float roll = photo_roll(id, 1), radius = 0.1F + 0.26F * roll * roll * roll,
          edge = radius + 0.05F;
    surf_vec3 way = {at.x - floorf(at.x) - photo_between(id, 2, edge, 1 - edge),
                     at.y - floorf(at.y) - photo_between(id, 3, edge, 1 - edge),
                     grid->model ? at.z - floorf(at.z) - photo_between(id, 4, edge, 1 - edge) : 0};
    radius = radius * size - shrunk;
    return radius > 0.05F ? (bead){radius - surf_length(way) * size, radius} : (bead){FILM_FAR, 1};
}

/* `drops` have landed on each cell. */
static bead nearest_bead(const photo_point *point, float drops, float swell, float shrunk) {
    static const float sizes[] = {7.3F, 4.6F, 3.1F};
    bead best = {FILM_FAR, 1};
    for (uint32_t k = 0; k < SURF_COUNT(sizes); k++) {
        float chance = SURF_MIN(drops * sizes[k] * sizes[k] / 3,
                                point->grid->model ? 1 : 0.75F - 0.15F * (float)k);
        bead one = bead_in_cubes(point, photo_id(point->photo->film->params.seed, 60 + k),
                                 sizes[k] * swell, chance, shrunk);
        if (one.inset > best.inset) best = one;
    }
    return best;
}

typedef struct weather {
    const photo_rain *rain;
    float of[PHOTO_MOST_VALUES];
    float grain;
    float drops;  /* that have come to each cell */
    float runoff; /* the share of them that the pores have not taken */
    float damp, gloss;
} weather;

static void find_damp(photo_point *point, weather *w) {
    const photo_rain *rain = w->rain;
    float porosity = point->sample->porosity,
          slope = surf_smoothstep(0.1F, 0.5F, w->of[RAIN_SLOPE]);
    float pores = point->photo->pores * porosity + RAIN_FILM;
    w->runoff = surf_saturate((rain->fallen - 0.15F * pores) / (pores + 1e-6F));
    float streak = sqrtf(w->of[RAIN_FLUX]) * slope;
    w->drops = rain->fallen / RAIN_DROP * w->of[RAIN_OPEN];
    /* The first drops make spots, which run together. */
    float wetted = 1 - photo_exp(-SPOT_AREA * 2 *
                                 (w->drops * (1 + 0.2F * w->grain) + 0.08F * streak * w->runoff));
    if (wetted < 0.9F && wetted > 0) {
        float spot = surf_smoothstep(
            -0.4F, 0.4F, nearest_bead(point, w->drops, 1.7F, 0).inset + 0.15F * w->grain);
        wetted = surf_lerp(SURF_MAX(spot * surf_saturate(wetted * 30), wetted * wetted), wetted,
                           surf_smoothstep(0.6F, 0.9F, wetted));
    }
    wetted = SURF_MAX(wetted, surf_smoothstep(0.1F, 0.7F, w->of[RAIN_NEAR]));
    float supply =
        w->of[RAIN_NEAR] * 0.8F + 0.42F * streak + (0.09F - 0.04F * slope) * w->of[RAIN_PATCHY] +
        0.04F * w->grain + 0.1F * porosity +
        SURF_CLAMP(surf_photo_place(point)->hollow * 0.4F, -0.05F, 0.25F) - 0.35F * slope;
    float left =
              supply + 0.55F -
              surf_lerp(2.1F, 1.2F, slope) * sqrtf(rain->ripeness) * (1 + 0.25F * rain->ripeness),
          end = surf_smoothstep(1, PHOTO_DRY_BY, rain->ripeness);
    w->damp =
        wetted * end *
        (0.78F * surf_smoothstep(-0.3F, 0.1F, left) + 0.22F * surf_smoothstep(0, 0.7F, left)) *
        surf_lerp(1,
                  surf_lerp(0.5F + 0.28F * w->runoff, 1,
                            surf_smoothstep(0.3F, 1.3F, streak + 0.06F * w->grain)),
                  slope);
    w->gloss = wetted * end * surf_smoothstep(0.05F, 1, left) * surf_lerp(0.3F, 1, w->runoff);
}

/* Free liquid over part of the sample. */
static void add_liquid(const photo_point *point, film_coat *coat, float cover, float depth) {
    const film *f = point->photo->film;
    film_coat over = {film_mix_light(FILM_BARE.light, surf_film_light(f->optics, 0, depth), cover),
                      cover,
                      .veil = cover,
                      .roughness = cover * f->params.values.wet_roughness,
                      .level = cover * depth / (depth + HALF_LEVEL),
                      .amount = cover * depth};
    over.damp = cover * f->params.values.darkening *
                (0.3F + 0.7F * surf_smoothstep(0, 0.5F, point->sample->porosity));
    *coat = surf_film_stack(coat, &over);
}

static void add_sheets(const photo_point *point, const weather *w, film_coat *coat) {
    const film *f = point->photo->film;
    float supply = w->runoff * SURF_MIN(sqrtf(f->params.rain / RAIN_HEAVY), 1.6F) /
                   (1 + 9 * w->rain->ripeness);
    float flux = w->of[RAIN_FLUX] * supply * (1 + 0.12F * w->grain);
    float cover = surf_smoothstep(0.9F, 1.7F, flux) *
                  surf_smoothstep(0.1F, 0.4F, w->of[RAIN_SLOPE]) * w->damp;
    if (cover <= 0) return;
    float depth = USUAL_SHEET * sqrtf(sqrtf(flux * sqrtf(flux)));
    add_liquid(point, coat, cover, depth);
    coat->height += cover * depth * (1 + surf_smoothstep(1, 3, flux));
}

static void add_beads(const photo_point *point, const weather *w, float room, film_coat *coat) {
    room *= surf_smoothstep(0.45F, 0.1F, point->sample->porosity) * (1 - coat->level);
    if (room <= 0.05F) return;
    float spacing = point->sample->spacing;
    bead b = nearest_bead(point, w->drops * photo_exp(0.3F * w->of[RAIN_PATCHY]), 1,
                          3 * w->rain->ripeness + 1.5F * (1 - room));
    b.inset += 0.05F * w->grain * b.radius;
    float cover = surf_saturate(b.inset / spacing + 0.5F) * surf_saturate(2 * b.radius / spacing);
    if (cover <= 0) return;
    float in = surf_saturate(b.inset / b.radius), height = BEAD_HEIGHT * b.radius * in * (2 - in);
    add_liquid(point, coat, cover, height + RAIN_FILM);
    coat->height += height;
}

static void add_puddle(photo_point *point, const weather *w, float over, film_coat *coat) {
    float cover = surf_smoothstep(-0.5F * FILLET, 2.5F * FILLET, over);
    if (cover <= 0) return;
    float depth = (over + sqrtf(over * over + 2 * FILLET * FILLET)) / 2;
    add_liquid(point, coat, cover, depth);
    /* A puddle has a little silt in it. */
    float silt = 1 - SILT * cover * depth / (depth + HALF_LEVEL) * w->damp;
    coat->light.through = surf_scale(coat->light.through, silt);
    coat->still = surf_smoothstep(0, 4 * FILLET, over);
    coat->height *= 1 - cover;
    coat->flood = depth * cover;
}

bool surf_photo_shade_rain(photo_point *point, photo_reader *reader, film_coat *out) {
    weather w = {.rain = point->photo->rain};
    const surf_liquid *liquid = &point->photo->film->params.values;
    surf_vec3 at = surf_mul(point->at, w.rain->scale);
    bool astray;
    const film_cell *cell = surf_film_find_cell(&reader->rain_finder, at, &astray);
    if (!cell || !cell->entries || w.rain->fallen == 0) return false;
    surf_field_aim(&reader->rain_lens, &reader->rain_finder, cell, at);
    surf_field_read(&reader->rain_lens, &w.rain->field, w.of);
    if (w.of[RAIN_OPEN] + w.of[RAIN_FLUX] + w.of[RAIN_NEAR] < 0.002F) return false;
    const film_place *place = surf_photo_place(point);
    w.grain = 1.3F * (place->blotch + place->clot) + place->grit;
    find_damp(point, &w);
    /* What is not water leaves its colour, most of all in streaks and where puddles stood. */
    float wetted = 1 - photo_exp(-SPOT_AREA * w.drops),
          residue = wetted * (0.4F + 0.6F * w.of[RAIN_FLUX]) * RAIN_FILM;
    *out = surf_photo_soaked(point, w.damp, residue, w.rain->ripeness);
    out->veil = SURF_MAX(out->veil, 0.2F * w.damp + GLOSS_VEIL * w.gloss);
    out->roughness *= 1 - w.gloss;
    out->roughness += GLOSS_VEIL * w.gloss * liquid->wet_roughness;
    out->cover = SURF_MAX(w.damp, 0.5F * wetted);
    out->amount =
        out->cover * SURF_MIN(w.drops * RAIN_DROP,
                              RAIN_FILM + point->photo->pores * point->sample->porosity * 0.5F);
    float ground = w.of[RAIN_GROUND];
    if (point->grid->height_map) ground = surf_lerp(ground, surf_photo_ground(point), TEXEL_RELIEF);
    float over =
        SURF_MIN(w.of[RAIN_TABLE] - ground, 64 * w.of[RAIN_NEAR] * w.of[RAIN_NEAR] - FILLET);
    add_sheets(point, &w, out);
    add_beads(point, &w, surf_smoothstep(FILLET, -0.8F * FILLET, over), out);
    add_puddle(point, &w, over, out);
    out->age = out->cover * w.rain->ripeness * (float)point->photo->film->rules.dry_ticks;
    return true;
}
