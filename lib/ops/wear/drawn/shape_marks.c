/* Stains, scrapes and cracks on a model. All are found from a texel's place in space, so they run
 * on over UV seams. */
#include "base/hash.h"
#include "base/parallel.h"
#include "ops/wear/drawn/score_kernel.h"
#include "ops/wear/shape_points.h"

#include <string.h>

enum { MAX_VOXELS_ACROSS = 300, MAX_CLIMB = 48, DISC_LATTICES = 4, FORKS = 3 };

#define DISC_RADIUS 0.37F /* in cells; with its centre's jitter, a disc stays inside its own */

static const wear_layer stains[2] = {WEAR_RUN, WEAR_DRIP};

typedef struct marking {
    const surf_weathering *w;
    wear_pattern *pattern;
    uint32_t scrape_seed, crack_seed;
    /* For each voxel around the model, the earliest birth of a source of each stain. */
    uint8_t (*sources)[2];
    float voxel; /* its side, in texels */
    int32_t sides[3];
} marking;

/* NULL outside the grid, whose middle is the model's. */
static uint8_t *sources_at(const marking *m, surf_vec3 place) {
    size_t index = 0;
    for (int k = 0; k < 3; k++) {
        int32_t at = surf_floor_to_int(surf_axis(place, k) / m->voxel) + m->sides[k] / 2;
        if (at < 0 || at >= m->sides[k]) return NULL;
        index = index * (size_t)m->sides[k] + (size_t)at;
    }
    return m->sources[index];
}

static bool gather_sources(marking *m, surf_arena *arena) {
    const surf_weathering *w = m->w;
    const surf_model *model = w->shape->source.model;
    surf_vec3 far = {0};
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        surf_vec3 place = wear_shape_place(w->shape, model->positions[i]);
        far = surf_max3(far, surf_max3(place, surf_scale(place, -1)));
    }
    m->voxel = SURF_MAX(SURF_MAX(w->span / 110, 1.3F), 2 * surf_length(far) / MAX_VOXELS_ACROSS);
    size_t count = 1;
    for (int k = 0; k < 3; k++) {
        m->sides[k] = 2 * (surf_floor_to_int(surf_axis(far, k) / m->voxel) + 2);
        count *= (size_t)m->sides[k];
    }
    m->sources = surf_arena_alloc(arena, count, sizeof *m->sources);
    if (!m->sources) return false;
    memset(m->sources, WEAR_NEVER, count * sizeof *m->sources);
    for (size_t at = 0; at < (size_t)w->width * w->height; at++) {
        surf_model_point point;
        if (!w->shape->map->cover[at] || !wear_shape_point(w->shape, at, &point)) continue;
        uint8_t *sources = sources_at(m, wear_shape_place(w->shape, point.position));
        for (int k = 0; sources && k < 2; k++)
            sources[k] = SURF_MIN(sources[k], m->pattern->planes[stains[k]][at]);
    }
    return true;
}

static float texture_at(const marking *m, wear_layer layer, size_t at) {
    return (float)(m->pattern->planes[layer][at] - 128) / WEAR_TEXTURE_STEPS;
}

/* Looks up the slope for sources. On level ground water goes nowhere. */
static void climb(const marking *m, size_t at, surf_vec3 place, surf_vec3 normal) {
    surf_vec3 uphill = surf_along((surf_vec3){0, 1, 0}, normal, -normal.y);
    float steepness = surf_length(uphill),
          strand = (float)m->pattern->planes[WEAR_STRAND][at] / 255;
    if (steepness < 0.15F) {
        for (int k = 0; k < 2; k++) m->pattern->planes[stains[k]][at] = WEAR_NEVER;
        return;
    }
    surf_vec3 step = surf_scale(uphill, m->voxel / steepness);
    float fade = WEAR_FADE(strand) * m->voxel / (m->w->span * steepness);
    /* Noise moves the path a little, so that voxels do not show. */
    place = surf_along(place, surf_cross(step, normal), (strand - 0.5F) * 1.5F);
    float births[2] = {m->pattern->planes[stains[0]][at], m->pattern->planes[stains[1]][at]};
    float first = 1 + SURF_MAX(texture_at(m, WEAR_GRAIN, at) * 0.25F, -0.9F);
    for (int i = 0; i < MAX_CLIMB; i++) {
        float steps = first + (float)i, faded = steps * fade;
        const uint8_t *sources = sources_at(m, surf_along(place, step, steps));
        if (!sources || faded >= SURF_MAX(births[0], births[1])) break;
        for (int k = 0; k < 2; k++) births[k] = SURF_MIN(births[k], (float)sources[k] + faded);
    }
    for (int k = 0; k < 2; k++) m->pattern->planes[stains[k]][at] = (uint8_t)births[k];
}

typedef struct discs {
    uint32_t seed;
    float cell, half_width; /* in texels */
    float count;            /* that a square of one span shows at amount 1 */
    float jag;              /* as a material's crack_jag; 0 for a straight stroke without forks */
} discs;

/* A texel's place beside one stroke, in cells, of which a stroke reaches DISC_RADIUS either way. */
typedef struct stroke {
    uint32_t key;
    float along, aside;
} stroke;

/* How far a stroke has strayed from its line: straight pieces of three lengths, added up. */
static float stray(const discs *d, uint32_t key, float along, float *slope) {
    float aside = 0, piece = 0.17F;
    for (uint32_t octave = 0; octave < 3 && piece * d->cell > 2; octave++) {
        int32_t knot = surf_floor_to_int(along / piece);
        float from = surf_hash_unit(surf_hash2(key, octave, (uint32_t)knot)) - 0.5F;
        float to = surf_hash_unit(surf_hash2(key, octave, (uint32_t)knot + 1)) - 0.5F;
        aside += surf_lerp(from, to, along / piece - (float)knot) * piece * d->jag;
        *slope += (to - from) * d->jag;
        piece *= 0.37F;
    }
    return aside;
}

static float side_delay(const discs *d, float aside, float slope) {
    return wear_stroke_delay(fabsf(aside) * d->cell / (d->half_width * sqrtf(1 + slope * slope)));
}

/* How much later than its middle a stroke, or the nearest of its forks, is born here. */
static float stroke_delay(const discs *d, stroke s) {
    float slope = 0, aside = s.aside - stray(d, s.key, s.along, &slope);
    float delay = side_delay(d, aside, slope);
    for (uint32_t fork = 1; fork <= FORKS && d->jag > 0; fork++) {
        uint32_t key = surf_mix(s.key + fork);
        float root = (surf_hash_unit(key) - 0.5F) * DISC_RADIUS, run = s.along - root;
        if (run * root <= 0) continue; /* forks lead away from the middle */
        float lean = (0.3F + d->jag * 0.6F) * (key & 1 ? 1.0F : -1.0F), own = lean, unused = 0;
        float start = stray(d, s.key, root, &unused) - stray(d, key, root, &unused);
        float off = s.aside - start - run * lean - stray(d, key, s.along, &own);
        float forked = 0.1F + fabsf(run) * 1.5F + side_delay(d, off, own);
        delay = SURF_MIN(delay, forked);
    }
    return delay;
}

/* A stroke is where the surface cuts a disc. Each cell of a few lattices holds one. */
static float disc_birth(const surf_weathering *w, const discs *d, surf_vec3 place,
                        surf_vec3 normal) {
    float earliest = INFINITY, cells = w->span / d->cell;
    float all = 0.6F * DISC_LATTICES * cells * cells;
    for (uint32_t lattice = 0; lattice < DISC_LATTICES; lattice++) {
        float within[3], facing[3];
        uint32_t key = d->seed + lattice;
        for (int k = 0; k < 3; k++) {
            float at = surf_axis(place, k) / d->cell +
                       surf_hash_unit(surf_hash2(d->seed, lattice, (uint32_t)k));
            int32_t cell = surf_floor_to_int(at);
            within[k] = at - (float)cell - 0.5F;
            key = surf_mix(key * 0x9e3779b1U + (uint32_t)cell);
        }
        uint32_t more = surf_mix(key);
        for (int k = 0; k < 3; k++) {
            facing[k] = (float)(more >> (8 * k) & 255) - 127.5F;
            within[k] += ((float)(key >> (8 * k) & 255) - 127.5F) / 1000;
        }
        surf_vec3 offset = surf_vec3_from(within), axis = surf_unit(surf_vec3_from(facing));
        surf_vec3 heading = surf_cross(axis, normal);
        float out = surf_dot(offset, offset) / (DISC_RADIUS * DISC_RADIUS),
              cut = surf_length(heading);
        if (out >= 1 || cut < 0.4F) continue;
        stroke s = {more, surf_dot(offset, heading) / cut, surf_dot(offset, axis) / cut};
        float birth = 0.04F + 0.75F * surf_hash_unit(key) * all / d->count +
                      out * (0.2F + 0.7F * out * out) + stroke_delay(d, s);
        earliest = SURF_MIN(earliest, birth);
    }
    return earliest;
}

static uint8_t birth_steps(float birth) {
    return (uint8_t)SURF_MIN((float)WEAR_NEVER, birth * WEAR_BIRTH_STEPS);
}

static void mark_rows(void *user, surf_chunk chunk) {
    const marking *m = user;
    const surf_weathering *w = m->w;
    discs scrapes = {m->scrape_seed, w->span * 0.17F, SURF_MAX(w->span / 1100, 0.8F),
                     w->material.scrapes * 3, 0};
    discs cracks = {m->crack_seed, w->span * 0.6F, SURF_MAX(w->span / 760, 0.9F),
                    w->material.cracks * 0.6F, w->material.crack_jag};
    for (size_t at = chunk.begin * w->width; at < chunk.end * w->width; at++) {
        surf_model_point point;
        if (!wear_shape_point(w->shape, at, &point)) continue;
        surf_vec3 place = wear_shape_place(w->shape, point.position);
        surf_vec3 normal = wear_shape_turn(w->shape, point.normal);
        climb(m, at, place, normal);
        /* Cracks open first where the surface is most neglected. */
        float cared_for = (float)m->pattern->planes[WEAR_GRIME][at] * (0.25F / WEAR_BIRTH_STEPS);
        m->pattern->planes[WEAR_SCRAPE][at] = birth_steps(disc_birth(w, &scrapes, place, normal));
        m->pattern->planes[WEAR_CRACK][at] =
            birth_steps(disc_birth(w, &cracks, place, normal) + cared_for);
    }
}

surf_status surf_wear_mark_shape(const surf_weathering *w, uint32_t seed, wear_pattern *pattern,
                                 surf_error *err) {
    surf_arena arena = {0};
    marking m = {w, pattern, surf_seed(seed, "scrapes"), .crack_seed = surf_seed(seed, "cracks")};
    bool gathered = gather_sources(&m, &arena);
    if (gathered) surf_parallel_stage(w->ctx, "stains", w->height, 8, mark_rows, &m);
    surf_arena_free(&arena);
    return gathered ? SURF_OK : surf_out_of_memory(err);
}
