/* Stains that travel, after Chen et al., "Visual simulation of weathering by gamma-ton tracing"
 * (2005). Drops start all over the model with the dirt and corrosion of their places. Each runs
 * down the surface, from one object onto the next, lets go under an overhang, splashes on what is
 * below, and leaves its load along the way. Loads are kept in space, so UVs play no part. */
#include "base/hash.h"
#include "base/parallel.h"
#include "ops/wear/photo/site.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 64, BATCH = 4 * PHOTO_SPAN, CELLS_PER_DROP = 10, STEP_CELLS = 2 };

#define REACH_MM 330.0F  /* in which a drop leaves two thirds of its load */
#define OVERHANG (-0.5F) /* the rise below which a drop lets go */
#define LEVEL 0.97F
#define SPENT 0.04F

typedef struct photo_stain_node {
    uint32_t key; /* 0 if it is free */
    float loads[PHOTO_LOADS];
} node;

typedef struct footprint {
    surf_vec3 from, to, normal;
    float share; /* of the drop's load */
} footprint;

typedef struct drop {
    surf_model_point start;
    float loads[PHOTO_LOADS], reach;
    uint32_t hash, count;
    footprint prints[MOST_STEPS];
} drop;

typedef struct tracing {
    const photo_site *site;
    float step, hover; /* in the model's units */
    drop *drops;
} tracing;

/* A drop hovers a little above the surface. */
typedef struct runner {
    surf_vec3 at, normal, heading;
} runner;

static bool land(const tracing *t, runner *r, surf_vec3 from, surf_vec3 direction, float reach) {
    surf_hit hit = surf_bvh_nearest(t->site->bvh, (surf_ray){from, direction, reach}, NULL);
    if (hit.triangle == SURF_NO_HIT) return false;
    r->normal = surf_triangle_normal(t->site->model.positions + 3 * (size_t)hit.triangle);
    if (surf_dot(r->normal, direction) > 0) r->normal = surf_scale(r->normal, -1);
    r->at = surf_along(surf_along(from, direction, SURF_MAX(hit.distance - t->hover, 0.0F)),
                       r->normal, 0.5F * t->hover);
    return true;
}

/* Into whatever is in the way, or else along the face, or else round its edge. */
static bool run_on(const tracing *t, runner *r, surf_vec3 way) {
    if (land(t, r, r->at, way, t->step)) return true;
    surf_vec3 ahead = surf_along(r->at, way, t->step), inward = surf_scale(r->normal, -1);
    if (land(t, r, ahead, inward, t->step)) return true;
    if (land(t, r, surf_along(ahead, inward, 4 * t->hover), surf_scale(way, -1), t->step * 1.1F))
        return true;
    r->at = ahead;
    return false;
}

static surf_vec3 scatter(uint32_t hash) {
    return (surf_vec3){(float)(hash & 1023) / 511.5F - 1, (float)(hash >> 10 & 1023) / 511.5F - 1,
                       (float)(hash >> 20 & 1023) / 511.5F - 1};
}

/* Half of the drops under an overhang creep along it, if it juts from a wall that is near. */
static bool creep(const tracing *t, const drop *d, runner *r) {
    const surf_vec3 up = t->site->axes[1];
    for (uint32_t i = 1; i <= 4 && d->hash >> 31; i++) {
        surf_vec3 way = scatter(surf_mix(d->hash ^ i));
        runner moved = *r;
        if (!land(t, &moved, r->at, surf_unit(surf_along(way, up, -surf_dot(way, up))),
                  0.5F * d->reach))
            continue;
        if (fabsf(surf_dot(moved.normal, up)) > -OVERHANG) continue;
        /* Straight back to the wall, rather than along the ray that found it. */
        return land(t, r, r->at, surf_scale(moved.normal, -1), 0.5F * d->reach);
    }
    return false;
}

static void trace(const tracing *t, drop *d) {
    const surf_vec3 up = t->site->axes[1], down = surf_scale(up, -1);
    runner r = {surf_along(d->start.position, d->start.face_normal, t->hover), d->start.face_normal,
                scatter(d->hash)};
    bool rained_on = !surf_bvh_blocked(
        t->site->bvh, (surf_ray){r.at, surf_unit(surf_along(up, r.heading, 0.5F)), INFINITY}, NULL);
    float left = rained_on ? 1 : 0.6F;
    bool holds = true, has_run = false;
    for (uint32_t n = 0; n < MOST_STEPS && left > SPENT; n++) {
        if (!holds || (surf_dot(r.normal, up) < OVERHANG && !creep(t, d, &r))) {
            surf_vec3 fall = surf_unit(surf_along(down, scatter(surf_mix(d->hash - n)), 0.02F));
            if (!land(t, &r, r.at, fall, INFINITY)) return;
            has_run = true;
        }
        float rise = surf_dot(r.normal, up);
        /* Rain is blown across a level top to its edge, but what has come down to a floor stays. */
        bool pools = rise > LEVEL && has_run;
        has_run |= rise <= LEVEL;
        r.heading = surf_along(surf_scale(r.heading, pools ? 0.3F : 0.9F),
                               scatter(surf_mix(d->hash + n + 1)), 0.25F);
        surf_vec3 way = rise > LEVEL ? r.heading : surf_along(down, r.heading, 0.05F);
        way = surf_unit(surf_along(way, r.normal, -surf_dot(way, r.normal)));
        if (surf_is_zero(way)) return;
        footprint print = {r.at, r.at, r.normal,
                           left * t->step / (t->step + d->reach * (pools ? 0.25F : 1))};
        holds = run_on(t, &r, way);
        print.to = r.at;
        left -= print.share;
        if (has_run) d->prints[d->count++] = print;
    }
}

static void trace_drops(void *user, surf_chunk chunk) {
    const tracing *t = user;
    for (size_t i = chunk.begin; i < chunk.end; i++) {
        drop *d = &t->drops[i];
        d->count = 0;
        if (d->loads[0] + d->loads[1] + d->loads[2] > 0.05F) trace(t, d);
    }
}

/* Gives a run of drops that start on one source their loads. */
static void load_drops(const tracing *t, drop *drops, size_t count, photo_places *places) {
    const photo_site *site = t->site;
    const photo_source *source = &site->sources[site->source_of[drops->start.triangle]];
    for (size_t i = 0; i < count; i++) memset(drops[i].loads, 0, sizeof drops[i].loads);
    if (source->amount <= 0) return;
    photo_scene scene = source->scene;
    surf_photo_focus(&scene, t->step / STEP_CELLS * source->mm);
    const photo_material *material = &scene.materials[scene.by_metalness];
    for (size_t i = 0; i < count; i++) {
        const surf_model_point *start = &drops[i].start;
        surf_photo_site_place(site, source->mm, start->position, start->normal, start->triangle,
                              places, i);
        places->facts[AT_EXPOSED][i] =
            surf_saturate(surf_curvature_at(site->curvature, start) * site->radius * 1.2F);
        places->facts[AT_AMOUNT][i] = source->amount;
    }
    surf_photo_grunge_places(&source->grunge, &scene, count, places);
    photo_springs springs;
    SURF_KERNEL(site->ctx, surf_photo_springs)(&scene, material, places, count, &springs);
    for (size_t i = 0; i < count; i++) {
        drop *d = &drops[i];
        float leak = springs.values[SPRING_LEAK][i], rise = places->facts[AT_RISE][i];
        d->reach = SURF_MIN(REACH_MM * scene.spread * scene.spread / source->mm, site->longest / 4);
        d->loads[0] = SURF_MAX(
            leak * (0.45F + 3 * SURF_MAX(rise, 0.0F) + 3 * places->facts[AT_EXPOSED][i]) - 0.15F,
            0.0F);
        if (material->is.runoff == RUNS_CLEAR) continue;
        float metal = scene.by_metalness && site->metal_of
                          ? (float)site->metal_of[d->start.triangle] / 255
                          : 1;
        /* Even sound metal weeps a little, from its fixings and its hidden side. */
        float weeps = (scene.by_metalness || material->is.metallic > 0 ? 0.7F : 0.15F) *
                      source->amount * source->amount * SURF_MIN(2 * source->amount, 1.0F) *
                      SURF_MIN(scene.strengths[FX_CHIPS], 1.0F) * SURF_MIN(leak, 2.0F);
        d->loads[material->is.runoff] =
            metal * (1.3F * springs.values[SPRING_CORROSION][i] + weeps);
    }
}

static node *find(const photo_stains *stains, const int32_t cell[3], uint32_t *key) {
    *key = surf_hash3(0, (uint32_t)cell[0], (uint32_t)cell[1], (uint32_t)cell[2]) | 1U << 31;
    uint32_t slot = *key & stains->mask;
    while (stains->nodes[slot].key && stains->nodes[slot].key != *key)
        slot = (slot + 1) & stains->mask;
    return &stains->nodes[slot];
}

/* Three cells deep, so that a face has the same load wherever it lies in the lattice. */
static void deposit(const photo_site *site, photo_stains *stains, const drop *d,
                    const footprint *print) {
    for (int i = 0; i < 3 * STEP_CELLS; i++) {
        int depth = i / STEP_CELLS - 1;
        surf_vec3 p = surf_along(print->from, surf_sub(print->to, print->from),
                                 (float)(i % STEP_CELLS) / STEP_CELLS);
        p = surf_along(surf_scale(surf_sub(p, site->middle), 1 / stains->cell), print->normal,
                       (float)depth);
        const int32_t cell[3] = {surf_floor_to_int(p.x + 0.5F), surf_floor_to_int(p.y + 0.5F),
                                 surf_floor_to_int(p.z + 0.5F)};
        uint32_t key;
        node *n = find(stains, cell, &key);
        if (!n->key && stains->count > stains->mask / 4 * 3) continue;
        stains->count += !n->key;
        n->key = key;
        for (int k = 0; k < PHOTO_LOADS; k++)
            n->loads[k] += d->loads[k] * print->share * ((float)CELLS_PER_DROP / STEP_CELLS);
    }
}

static void rain(const photo_site *site, photo_stains *stains, size_t total, drop *drops,
                 photo_places *places) {
    tracing t = {site, stains->cell * STEP_CELLS, stains->cell * 0.1F, drops};
    for (size_t first = 0; first < total; first += BATCH) {
        size_t count = SURF_MIN(total - first, (size_t)BATCH);
        for (size_t i = 0; i < count; i++) {
            drops[i].start = surf_photo_site_point(site, site->seed, first + i, total);
            drops[i].hash = surf_hash2(site->seed, (uint32_t)(first + i), 1);
        }
        for (size_t from = 0, to = 0; from < count; from = to) {
            uint32_t source = site->source_of[drops[from].start.triangle];
            while (to < count && to - from < PHOTO_SPAN &&
                   site->source_of[drops[to].start.triangle] == source)
                to++;
            load_drops(&t, drops + from, to - from, places);
        }
        surf_parallel_for(site->ctx, count, 32, trace_drops, &t);
        for (size_t i = 0; i < count; i++)
            for (size_t n = 0; n < drops[i].count; n++)
                deposit(site, stains, &drops[i], &drops[i].prints[n]);
    }
}

surf_status surf_photo_stains(photo_site *site, uint32_t side, const photo_stains **out,
                              surf_error *err) {
    /* Cells along the side of a square of the model's area, and slots for them. */
    static const uint32_t cells[PHOTO_FINENESSES] = {80, 200, 320},
                          slots[PHOTO_FINENESSES] = {1 << 16, 1 << 18, 1 << 20};
    size_t fineness = side <= 256 ? 0 : side <= 1024 ? 1 : 2;
    photo_stains *stains = &site->stains[fineness];
    *out = stains;
    if (stains->nodes) return SURF_OK;
    float cell = (float)sqrt(site->areas[site->model.triangle_count - 1]) / (float)cells[fineness];
    *stains = (photo_stains){calloc(slots[fineness], sizeof(node)), slots[fineness] - 1, 0,
                             SURF_MAX(cell, site->longest / 8192)};
    drop *drops = malloc(BATCH * sizeof *drops);
    photo_places *places = calloc(1, sizeof *places);
    bool fits = stains->nodes && drops && places;
    if (fits)
        rain(site, stains, (size_t)cells[fineness] * cells[fineness] / CELLS_PER_DROP, drops,
             places);
    free(drops);
    free(places);
    if (!fits) surf_photo_forget_stains(site);
    return fits ? SURF_OK : surf_out_of_memory(err);
}

void surf_photo_forget_stains(photo_site *site) {
    for (size_t i = 0; i < PHOTO_FINENESSES; i++) {
        free(site->stains[i].nodes);
        site->stains[i].nodes = NULL;
    }
}

void surf_photo_stains_at(const photo_site *site, const photo_stains *stains, surf_vec3 position,
                          float loads[PHOTO_LOADS]) {
    surf_vec3 p = surf_scale(surf_sub(position, site->middle), 1 / stains->cell);
    const int32_t low[3] = {surf_floor_to_int(p.x), surf_floor_to_int(p.y), surf_floor_to_int(p.z)};
    const float rest[3] = {p.x - (float)low[0], p.y - (float)low[1], p.z - (float)low[2]};
    memset(loads, 0, PHOTO_LOADS * sizeof *loads);
    for (int corner = 0; corner < 8; corner++) {
        int32_t cell[3];
        float weight = 1;
        for (int k = 0; k < 3; k++) {
            cell[k] = low[k] + (corner >> k & 1);
            weight *= corner >> k & 1 ? rest[k] : 1 - rest[k];
        }
        uint32_t key;
        const node *n = find(stains, cell, &key);
        for (int k = 0; k < PHOTO_LOADS; k++) loads[k] += n->loads[k] * weight;
    }
}
