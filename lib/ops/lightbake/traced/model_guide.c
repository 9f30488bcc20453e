/* Guided gathering. Pilot rays from a patch's texels fill a coarse map of where over the hemisphere
 * its light comes from: a window, or a sunlit floor. Each texel then spreads its own rays by that
 * map (Jensen, "Importance Driven Path Tracing using the Photon Map", 1995), and takes fewer where
 * the pilots found little noise. The pilots' light is thrown away, so nothing is biased. */
#include "ops/lightbake/traced/model.h"

#define CELLS 16 /* along each side of the square from which directions are made */
#define TEXELS_PER_PILOT 4
#define FEWEST_PILOTS 3
#define EVEN_SHARE 0.25F /* of the rays go everywhere alike, for what the pilots missed */
#define PILOT_SEED 0x20000U
#define MOST_ROUNDS 6U /* of pilots */
#define SURE_FINDS 6
#define UNSEEN_FINDS 3 /* what finds nothing would seldom have found more, on average */
#define POLE_NEARNESS (1.0F / 64)
/* A texel takes enough rays for this relative error over the root of `samples`. */
#define AIMED_ERROR 0.08F
#define LEAST_EFFORT 0.25F
#define MOST_EFFORT 2.0F /* in a whole tile */
#define GUIDING_GAIN 8
#define LEAST_PILOTED 24U /* a smaller patch has as many pilots as one of this many texels */
#define STRAY_DOUBT 0.7F  /* the least error of an estimate, in brightest rays */
#define UNEVEN 1.5F /* the mean density of guided rays, from which they are worth their cost */

/* Columns are turns about the normal, and rows rings about it. */
typedef struct guide {
    surf_vec3 tangent;
    float before_column[CELLS + 1], before_row[CELLS][CELLS + 1]; /* chances, from 0 to 1 */
    float mean, variance;                                         /* of a pilot's brightness */
    float unseen; /* how much light there may be that the pilots never found */
    bool is_uneven;
} guide;

typedef struct gatherer {
    const surf_bake *bake;
    const surf_gather_source *source;
} gatherer;

static void trace(const gatherer *g, const surf_hemisphere *rays, const surf_bundle *bundle,
                  surf_vec3 *seen) {
    surf_hit hits[SURF_BUNDLE_RAYS];
    surf_bvh_nearest_bundle(g->bake->bvh, bundle, g->bake->tracer.filter, hits);
    g->source->radiance(g->source->user, rays, bundle, hits, seen);
}

static void look(const gatherer *g, const guide *map, const surf_hemisphere *rays,
                 surf_bundle *bundle, surf_vec3 *seen) {
    surf_vec3 tangent =
        surf_unit(surf_along(map->tangent, rays->normal, -surf_dot(map->tangent, rays->normal)));
    if (surf_is_zero(tangent)) tangent = map->tangent;
    surf_hemisphere_aim(g->bake->ctx, rays, tangent, bundle);
    trace(g, rays, bundle, seen);
}

/* ---- Learning -------------------------------------------------------------------------------- */

typedef struct survey {
    double squares[CELLS][CELLS];
    float counts[CELLS][CELLS];
    float light, variance; /* summed over the pilots */
    float brightest;       /* of their rays */
} survey;

static void send_pilot(const gatherer *g, const surf_hemisphere *rays, const guide *map,
                       survey *found) {
    surf_bundle bundle;
    surf_vec3 seen[SURF_BUNDLE_RAYS], halves[2] = {{0, 0, 0}, {0, 0, 0}};
    uint8_t columns[SURF_BUNDLE_RAYS], rows[SURF_BUNDLE_RAYS];
    surf_hemisphere_points(g->bake->ctx, rays, 0, &bundle);
    uint32_t count = bundle.count;
    for (uint32_t i = 0; i < count; i++) {
        columns[i] = (uint8_t)(bundle.x[i] * CELLS);
        rows[i] = (uint8_t)(bundle.y[i] * CELLS);
    }
    look(g, map, rays, &bundle, seen);
    for (uint32_t i = 0; i < count; i++) {
        double brightness = surf_brightness(seen[i]);
        found->squares[columns[i]][rows[i]] += brightness * brightness;
        found->counts[columns[i]][rows[i]]++;
        found->brightest = SURF_MAX(found->brightest, (float)brightness);
        halves[i & 1] = surf_add(halves[i & 1], seen[i]);
    }
    surf_estimate estimate = surf_estimate_from_halves(halves, count);
    found->light += surf_brightness(estimate.light);
    found->variance += estimate.variance;
}

/* The root of the mean square, which is the density that leaves the least variance. Neighbours
 * count a little, since each texel sees a window from a slightly different place. */
static float cell_weight(const survey *found, int column, int row) {
    static const float nearness[3] = {0.125F, 1, 0.125F};
    double squares = 0, count = 0;
    for (int i = 0; i < 9; i++) {
        int x = (column + i / 3 - 1) & (CELLS - 1), y = row + i % 3 - 1;
        if (y < 0 || y >= CELLS) continue;
        float weight = nearness[i / 3] * nearness[i % 3];
        squares += found->squares[x][y] * weight;
        count += found->counts[x][y] * weight;
    }
    /* The innermost cells are slivers that all meet at the normal, and so are all neighbours. */
    for (int x = 0; x < CELLS && row == 0; x++) {
        squares += found->squares[x][0] * POLE_NEARNESS;
        count += found->counts[x][0] * POLE_NEARNESS;
    }
    return count > 0 ? (float)sqrt(squares / count) : -1;
}

static void make_chances(const survey *found, guide *map) {
    float weights[CELLS][CELLS], total = 0;
    for (int i = 0; i < CELLS * CELLS; i++) {
        float weight = cell_weight(found, i / CELLS, i % CELLS);
        total += weights[i / CELLS][i % CELLS] = weight < 0 ? map->mean : weight;
    }
    bool lit = total > 1e-30F && total < INFINITY;
    float crowding = 0;
    for (int i = 0; i < CELLS * CELLS && lit; i++) {
        float share = weights[i / CELLS][i % CELLS] / total;
        crowding += share * share * (CELLS * CELLS);
    }
    map->is_uneven = crowding > UNEVEN;
    map->before_column[0] = 0;
    for (int x = 0; x < CELLS; x++) {
        float *before = map->before_row[x], sum = before[0] = 0;
        for (int y = 0; y < CELLS; y++)
            before[y + 1] = sum +=
                EVEN_SHARE / (CELLS * CELLS) + (lit ? weights[x][y] / total * (1 - EVEN_SHARE) : 0);
        for (int y = 1; y <= CELLS; y++) before[y] /= sum;
        map->before_column[x + 1] = map->before_column[x] + sum;
    }
    for (int x = 1; x <= CELLS; x++) map->before_column[x] /= map->before_column[CELLS];
}

static void send_pilots(const gatherer *g, const surf_patch *patch, uint32_t seed, uint32_t pilots,
                        const guide *map, survey *found) {
    surf_vec2 start = surf_bake_hemisphere(g->bake, patch->texels[0], seed, 1).shift;
    for (uint32_t k = 0; k < pilots; k++) {
        surf_hemisphere rays =
            surf_bake_hemisphere(g->bake, surf_patch_pilot(patch, k, pilots), 0, SURF_BUNDLE_RAYS);
        /* Each pilot's lattice fills the gaps that the others' leave. */
        rays.shift = surf_sample_square(k, pilots, start);
        send_pilot(g, &rays, map, found);
    }
}

/* Pilots go on until the patch's light, with its direct light, is worth several of the brightest
 * ray that there may be. Before that they may well have missed a small window. */
static void learn(const gatherer *g, const surf_patch *patch, uint32_t seed, uint32_t pilots,
                  guide *map) {
    survey found = {.brightest = g->source->brightest};
    surf_vec3 bitangent;
    surf_basis(patch->normal, &map->tangent, &bitangent);
    size_t middle = surf_patch_pilot(patch, 0, 1);
    float direct = surf_brightness(g->source->direct[middle].light), sent = 0;
    uint32_t rounds = g->bake->sites[middle].flags & SURF_SITE_BURIED ? 1 : MOST_ROUNDS;
    for (uint32_t round = 1; round <= rounds; round++) {
        send_pilots(g, patch, round * PILOT_SEED + seed, pilots, map, &found);
        sent += (float)pilots;
        if ((found.light + direct * sent) * SURF_BUNDLE_RAYS >= SURE_FINDS * found.brightest) break;
    }
    map->mean = found.light / sent;
    map->variance = found.variance / sent;
    map->unseen = found.light > 0 ? 0 : UNSEEN_FINDS * found.brightest / (sent * SURF_BUNDLE_RAYS);
    make_chances(&found, map);
}

/* ---- Gathering ------------------------------------------------------------------------------- */

/* Moves a number from 0 to 1 so that each cell gets its chance. Returns the cell. */
static inline int warp(const float before[CELLS + 1], float *place, float *density) {
    int cell = 0;
    for (int step = CELLS / 2; step; step /= 2) cell += before[cell + step] <= *place ? step : 0;
    float chance = before[cell + 1] - before[cell];
    *place = ((float)cell + surf_saturate((*place - before[cell]) / chance)) / CELLS;
    *density *= chance * CELLS;
    return cell;
}

/* Aims and traces one bundle of a texel's rays, and divides what each sees by its density. */
static uint32_t look_by_map(const gatherer *g, const guide *map, const surf_hemisphere *rays,
                            uint32_t first, surf_vec3 *seen) {
    surf_bundle bundle;
    float density[SURF_BUNDLE_RAYS];
    surf_hemisphere_points(g->bake->ctx, rays, first, &bundle);
    uint32_t count = bundle.count;
    for (uint32_t i = 0; i < count; i++) {
        density[i] = 1;
        int column = warp(map->before_column, &bundle.x[i], &density[i]);
        warp(map->before_row[column], &bundle.y[i], &density[i]);
    }
    look(g, map, rays, &bundle, seen);
    for (uint32_t i = 0; i < count; i++) seen[i] = surf_scale(seen[i], 1 / density[i]);
    return count;
}

static uint32_t look_evenly(const gatherer *g, const surf_hemisphere *rays, uint32_t first,
                            surf_vec3 *seen) {
    surf_bundle bundle;
    surf_hemisphere_bundle(g->bake->ctx, rays, first, &bundle);
    trace(g, rays, &bundle, seen);
    return bundle.count;
}

/* With no `map`, rays go everywhere alike. Two rays that stray into a window may fall one in each
 * half, and the halves then agree on a speck that the denoiser would keep. So an estimate is never
 * taken to be surer than its brightest ray allows. */
static surf_estimate gather(const gatherer *g, const guide *map, const surf_hemisphere *rays) {
    surf_vec3 halves[2] = {{0, 0, 0}, {0, 0, 0}};
    float brightest = 0;
    for (uint32_t first = 0; first < rays->count; first += SURF_BUNDLE_RAYS) {
        surf_vec3 seen[SURF_BUNDLE_RAYS];
        uint32_t count =
            map ? look_by_map(g, map, rays, first, seen) : look_evenly(g, rays, first, seen);
        for (uint32_t i = 0; i < count; i++) {
            halves[i & 1] = surf_add(halves[i & 1], seen[i]);
            brightest = SURF_MAX(brightest, surf_brightness(seen[i]));
        }
    }
    surf_estimate estimate = surf_estimate_from_halves(halves, rays->count);
    float doubt = STRAY_DOUBT * (brightest - surf_brightness(estimate.light)) / (float)rays->count;
    estimate.variance = SURF_MAX(estimate.variance, doubt * doubt);
    return estimate;
}

/* How many times `samples` a texel needs. Noise matters in proportion to all the light that it has,
 * its direct light included, and more in a small patch, which the denoiser can do little for. */
static float effort_needed(const guide *map, const surf_patch *patch, float direct) {
    float allowed = AIMED_ERROR * (map->mean + direct);
    float most = MOST_EFFORT * sqrtf(SURF_PATCH_SIDE / sqrtf((float)patch->count));
    /* Pilots that saw nothing may have missed a small window. */
    if (!(map->mean > 0 && allowed * allowed > 0)) return 1;
    float effort = map->variance * SURF_BUNDLE_RAYS / (allowed * allowed);
    /* Guiding takes care of the first part of any excess. */
    if (effort > 1) effort = SURF_MAX(effort / GUIDING_GAIN, 1.0F);
    return SURF_CLAMP(effort, LEAST_EFFORT, most);
}

void surf_bake_gather_guided(const surf_bake *bake, const surf_patch *patch, uint32_t seed,
                             const surf_gather_source *source, surf_estimate *gathered) {
    gatherer g = {bake, source};
    uint32_t samples = bake->params->samples;
    uint32_t pilots =
        SURF_MAX(patch->count, LEAST_PILOTED) * samples / (TEXELS_PER_PILOT * SURF_BUNDLE_RAYS);
    pilots = SURF_MIN(pilots, (uint32_t)SURF_COUNT(patch->texels));
    guide map;
    map.unseen = 0;
    if (pilots >= FEWEST_PILOTS) learn(&g, patch, seed, pilots, &map);
    for (uint32_t i = 0; i < patch->count; i++) {
        size_t texel = patch->texels[i];
        surf_hemisphere rays = surf_bake_hemisphere(bake, texel, seed, samples);
        float effort = 0;
        if (pilots >= FEWEST_PILOTS) {
            effort = effort_needed(&map, patch, surf_brightness(source->direct[texel].light));
            rays.count = 8 * (uint32_t)ceilf(effort * (float)samples / 8);
        }
        gathered[texel] = gather(&g, effort >= 1 && map.is_uneven ? &map : NULL, &rays);
        gathered[texel].variance += map.unseen * map.unseen;
    }
}
