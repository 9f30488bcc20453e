/* Pools. A cell floods at a head: the ground's height, plus what is lost on the way from the
 * source, which is less along a groove. The heads are found once, and a pool of any volume is then
 * just a level among them. Its surface lies one puddle depth above the ground's top, with a
 * meniscus. */
#include "ops/wetsim/photo/region.h"
#include "ops/wetsim/photo/shade.h"

#define LOSS 0.026F                 /* of head, for each length of the way */
#define CAPILLARY (2.4F * PHOTO_MM) /* the width of a meniscus */
#define PUDDLE 2.6F                 /* depths of a bead */
#define CLOSING 6                   /* steps: a narrower hollow than twice this is a groove */
#define GRAIN (0.35F * PHOTO_MM)    /* a shallower hollow is none */
#define SPREADING 30.0F             /* ticks in which free liquid covers half of its ground */
#define RIM 12.0F                   /* of the region, where a bank keeps the pool in */
#define MOST_SPILLS 8

/* The field: the head at which the pool's body arrives; the ground with its grooves closed, and as
 * it is; and how fast the head rises with grooves, and without. */
enum { SILL, TOP, GROUND, STEEP, GENTLE, VALUES };

static float puddle_depth(const photo *p) {
    return PUDDLE * photo_cells(p->film->rules.bead_depth);
}

/* The volume that would cover the stain's own ground at the puddle depth. */
static float covering(const photo *p, const photo_body *pool) {
    return 0.8F * SURF_PI_F * pool->radii.x * pool->radii.y * puddle_depth(p);
}

static float radius_for(const photo *p, float volume) {
    return sqrtf(volume / puddle_depth(p) / SURF_PI_F);
}

static float groove_of(float top, float ground) {
    return SURF_MAX(top - ground, 0.0F) * surf_smoothstep(0, 2 * GRAIN, top - ground);
}

typedef struct section {
    float inset, rise, flood, meniscus;
} section;

/* Ahead of the body a groove fills no higher than its brim, and less toward its tip. */
static section cut(const float *values, float head, float ground, float puddle) {
    float over = head - values[SILL], groove = groove_of(values[TOP], ground);
    section s = {.inset = SURF_MAX((over + groove) / values[STEEP], over / values[GENTLE])};
    float body = surf_smoothstep(-0.12F, 0.02F, over);
    s.meniscus = 1 - photo_exp(-SURF_MAX(s.inset, 0.0F) / CAPILLARY);
    s.rise = body * puddle * s.meniscus;
    s.flood = SURF_MAX(groove + SURF_MIN(over, 0.0F) * (1 - body), 0.0F) * s.meniscus;
    return s;
}

typedef struct contents {
    float volume, area, body; /* the last is the area without what runs ahead */
} contents;

static contents contents_at(const photo *p, const photo_body *pool, float head) {
    double volume = 0, covered = 0, body = 0;
    for (size_t i = 0; i < pool->field.count; i++) {
        const float *values = photo_field_values(&pool->field, i);
        if (head - values[SILL] + values[TOP] - values[GROUND] < -values[STEEP]) continue;
        section s = cut(values, head, values[GROUND], puddle_depth(p));
        float share = photo_cell_area(pool->field.cells[i]) * surf_saturate(s.inset + 0.5F);
        volume += share * (s.rise + s.flood);
        covered += share;
        body += values[SILL] < head ? share : 0;
    }
    return (contents){(float)volume, (float)covered, (float)body};
}

typedef struct solver {
    const photo *photo;
    photo_body *pool;
    photo_region region;
    float radius, reach; /* of the pool on even ground, and of the region */
    float *of[VALUES], *slowness, *head;
} solver;

static float lumps(const solver *s, uint32_t which, uint32_t cell, float millimetres, int octaves) {
    return surf_photo_lumps(s->region.grid, photo_id(s->pool->seed, which), s->region.at[cell],
                            millimetres * PHOTO_MM, octaves, 0.45F);
}

/* A thin stain has too little head to run far along a groove. */
static void find_grooves(solver *s, float fullness) {
    photo_region *r = &s->region;
    for (uint32_t i = 0; i < r->count; i++)
        s->of[TOP][i] = s->of[GROUND][i] = photo_cells(r->cells.items[i]->ground);
    if (r->grid->height_map) {
        surf_region_dilate(r, s->of[TOP], CLOSING, 1);
        surf_region_dilate(r, s->of[TOP], CLOSING, -1);
        surf_region_smooth(r, s->of[TOP], 6);
    }
    for (uint32_t i = 0; i < r->count; i++) {
        float groove = groove_of(s->of[TOP][i], s->of[GROUND][i]), lead = 1;
        if (groove > 0)
            lead += 0.3F * fullness * groove / puddle_depth(s->photo) *
                    photo_exp(0.6F * lumps(s, 0, i, 70, 1));
        s->slowness[i] = photo_exp(0.3F * lumps(s, 1, i, 80, 2)) / lead;
        s->head[i] = SURF_MAX(groove - fullness * groove, 0.0F);
    }
}

/* The way's cost starts as a cone over the middle of the stain, which so keeps its shape. */
static void march(solver *s) {
    photo_region *r = &s->region;
    const photo_body *pool = s->pool;
    for (uint32_t i = 0; i < r->count; i++) {
        surf_vec3 way = photo_offset(r->grid, pool->frame.origin, r->at[i]);
        float x = surf_dot(way, pool->frame.x) * pool->radii.y / pool->radii.x,
              y = surf_dot(way, pool->frame.y);
        float out = surf_length((surf_vec3){x, y, surf_dot(way, pool->frame.normal)});
        s->of[SILL][i] = i == 0 || out < 0.65F * pool->radii.y ? out : PHOTO_UNREACHED;
    }
    surf_region_march(r, &(photo_front){s->slowness, .limit = 3 * s->reach}, s->of[SILL]);
}

/* A slope draws a pool out, and a steep one or a ceiling ends it. */
static float bank(const solver *s, uint32_t i, float cost) {
    const photo_region *r = &s->region;
    const film_cell *cell = r->cells.items[i];
    surf_vec3 way = photo_offset(r->grid, s->pool->frame.origin, r->at[i]);
    float rise = -surf_dot(way, film_to_cells(s->pool->gravity));
    float beyond = SURF_MAX(surf_length(way) - (s->reach - RIM), 0.0F);
    float steep = rise < 0 ? surf_smoothstep(0.3F, 0.9F, photo_slope(s->pool->gravity, cell)) : 0;
    float soft = 0.55F * LOSS * cost + 1e-6F;
    /* What it is poured on is wetted, whatever its height. */
    bool under = film_dot(s->pool->gravity, cell->normal) > FILM_ONE * FILM_ONE / 4;
    if (under) steep = 1;
    float clear = under ? 1 : surf_smoothstep(0.75F, 1.15F, cost / s->pool->radii.y);
    return clear * ((rise > 0 ? rise : rise * soft / (soft - rise)) + steep * LOSS * s->reach) +
           0.02F * beyond * beyond;
}

static void find_heads(solver *s) {
    photo_region *r = &s->region;
    float *sill = s->of[SILL], *cost = s->slowness, *edge = s->of[STEEP];
    float roughness = 0.24F * PHOTO_MM * SURF_MIN(s->radius / 40, 1.0F);
    for (uint32_t i = 0; i < r->count; i++) {
        cost[i] = sill[i];
        sill[i] = s->of[TOP][i] + LOSS * cost[i] +
                  roughness * lumps(s, 2, i, SURF_MIN(40.0F, 2 * s->radius), 2);
    }
    surf_region_blur(r, sill, SURF_MIN(8 * PHOTO_MM, s->radius / 4));
    for (uint32_t i = 0; i < r->count; i++) {
        sill[i] += bank(s, i, cost[i]) + s->head[i];
        s->head[i] = edge[i] = sill[i] - groove_of(s->of[TOP][i], s->of[GROUND][i]);
    }
    /* A hollow ahead stays dry until liquid can get to it. */
    surf_region_flood(r, 0, s->head);
    for (uint32_t i = 0; i < r->count; i++) edge[i] = s->head[i] - edge[i];
    surf_region_smooth(r, edge, 2);
    for (uint32_t i = 0; i < r->count; i++) sill[i] += edge[i];
    for (uint32_t i = 0; i < r->count; i++) {
        s->of[GENTLE][i] = SURF_CLAMP(surf_region_steepness(r, sill, i), 0.45F * LOSS, 2 * LOSS);
        s->of[STEEP][i] = SURF_MAX(surf_region_steepness(r, s->head, i), 0.45F * LOSS);
    }
    surf_region_smooth(r, s->of[STEEP], 2);
}

/* The head at which the cells that are flooded would hold a volume, roughly and with room to spare.
 */
static float highest_head(const solver *s, float volume) {
    float low = s->head[0], high = low + 4 * LOSS * s->reach + 50;
    for (int pass = 0; pass < 16; pass++) {
        float head = (low + high) / 2, area = 0;
        for (uint32_t i = 0; i < s->region.count; i++)
            if (s->of[SILL][i] + 3 * LOSS < head) area += photo_cell_area(s->region.cells.items[i]);
        *(area * puddle_depth(s->photo) < volume ? &low : &high) = head;
    }
    return high;
}

static void solve(photo *p, photo_body *pool, float capacity, float fullness) {
    film_grid *grid = &p->film->grid;
    solver s = {p, pool, {.grid = grid}, .radius = radius_for(p, capacity)};
    float lead =
        grid->height_map
            ? SURF_MIN(SURF_MIN(1.2F * photo_cells(grid->relief) / LOSS, 2 * s.radius), 90.0F)
            : 0;
    float slope = SURF_MIN(photo_slope(pool->gravity, pool->source) / LOSS, 1.0F);
    s.reach = (1.55F + slope) * s.radius + 0.65F * (pool->radii.x - pool->radii.y) + lead + RIM + 3;
    surf_region_add_disc(&s.region, pool->source, s.reach);
    if (surf_region_close(&s.region)) {
        for (int k = 0; k < VALUES; k++) s.of[k] = surf_region_floats(&s.region, 1);
        s.slowness = surf_region_floats(&s.region, 1);
        s.head = surf_region_floats(&s.region, 1);
    }
    if (s.head) {
        find_grooves(&s, fullness);
        march(&s);
        find_heads(&s);
        float highest = highest_head(&s, capacity) + LOSS * p->film->halo;
        surf_field_make(&pool->field, &s.region, (const float *const *)s.of, VALUES, s.head,
                        highest);
    }
    pool->capacity = capacity;
    surf_region_free(&s.region);
}

/* Finds the head at which the pool's shape holds `shaped`, and fills that shape with `volume`. */
static void fill(const photo *p, photo_body *pool, float shaped, float volume) {
    float low = PHOTO_UNREACHED, high = -PHOTO_UNREACHED;
    for (size_t i = 0; i < pool->field.count; i++) {
        const float *values = photo_field_values(&pool->field, i);
        low = SURF_MIN(low, values[SILL] - groove_of(values[TOP], values[GROUND]));
        high = SURF_MAX(high, values[SILL]);
    }
    if (!pool->field.count) return;
    float footprint = 0.7F * covering(p, pool) / puddle_depth(p);
    contents held = {0};
    for (int pass = 0; pass < 18; pass++) {
        pool->extent = (low + high) / 2;
        held = contents_at(p, pool, pool->extent);
        *(held.volume < shaped || held.body < footprint ? &low : &high) = pool->extent;
    }
    pool->area = held.area;
    pool->depth = SURF_MIN(volume / (held.volume + 1e-6F), 3.0F);
}

static float promised(const photo_body *pool) {
    return photo_cells(pool->volume + pool->rate * pool->leak_ticks);
}

/* The capacity rises in steps, so that a pool that drips feed is seldom solved again. */
static void make_room(photo *p, photo_body *pool) {
    float wanted = SURF_MAX(promised(pool), covering(p, pool)), capacity = 4;
    while (capacity < wanted) capacity *= 1.5F;
    if (capacity != pool->capacity)
        solve(p, pool, capacity, sqrtf(SURF_MIN(1.5F * promised(pool) / capacity, 1.0F)));
}

void surf_photo_settle_pool(photo *p, photo_body *pool) {
    make_room(p, pool);
    float volume = photo_cells(surf_photo_volume(p, pool));
    float age =
        (float)SURF_MIN(p->film->clock - pool->born, pool->fed - pool->born + pool->life / 3);
    age *= p->film->params.values.fluidity;
    float spread = age / (age + SPREADING), covers = covering(p, pool);
    fill(p, pool, SURF_MAX(covers * (0.8F + 0.2F * spread), volume * (0.45F + 0.55F * spread)),
         volume);
}

photo_body *surf_photo_pour(photo *p, const film_splat *splat, film_cell *source, int64_t volume,
                            int64_t rate) {
    film *f = p->film;
    photo_body *pool = NULL;
    film_spend(&f->grid, p->bodies.count / 4);
    for (size_t i = 0; i < p->bodies.count && !pool && !rate; i++) {
        photo_body *other = p->bodies.items[i];
        if (other->kind != PHOTO_POOL || surf_photo_ripeness(p, other) > 0.25F) continue;
        float radius = radius_for(p, photo_cells(surf_photo_volume(p, other)));
        float apart = surf_length(photo_offset(&f->grid, other->frame.origin, splat->frame.origin));
        if (apart + splat->stain.major / f->grid.cell_size / 2 < 0.8F * radius + 5) pool = other;
    }
    if (!pool) {
        pool = surf_photo_add(p, PHOTO_POOL, splat, source);
        if (!pool) return NULL;
        pool->rate = rate;
        pool->leak_ticks = rate ? splat->stain.leak_ticks : 0;
    }
    pool->volume += volume;
    pool->capacity = 0;
    float fullness = SURF_MIN(promised(pool) / covering(p, pool), 1.0F);
    surf_photo_time(p, pool, f->clock + (rate ? pool->leak_ticks : 0), puddle_depth(p) * fullness);
    return pool;
}

/* The cell by which liquid would leave a flooded one, or NULL. */
static film_cell *outlet(const photo_body *pool, film_cell *cell) {
    for (int side = 0; side < FILM_SIDES; side++) {
        film_cell *next = cell->next[side];
        if (cell->gate[side] && !next) return cell;
        if (next && photo_slope(pool->gravity, next) > 0.35F &&
            film_dot(film_sub(next->centre, cell->centre), pool->gravity) > 0)
            return next;
    }
    return NULL;
}

void surf_photo_spill(photo *p, photo_body *pool) {
    if (!pool || !p->film->grid.model || pool->born != p->film->clock) return;
    make_room(p, pool);
    fill(p, pool, SURF_MAX(promised(pool), covering(p, pool)), promised(pool));
    film_cell *outlets[MOST_SPILLS];
    uint32_t count = 0, brink = 0;
    for (size_t i = 0; i < pool->field.count; i++) {
        if (photo_field_values(&pool->field, i)[SILL] > pool->extent) continue;
        film_cell *cell = outlet(pool, pool->field.cells[i]);
        if (!cell) continue;
        brink++;
        bool apart = count < MOST_SPILLS && (!count || film_cell_hash(cell, pool->seed) % 8 == 0);
        for (uint32_t k = 0; k < count && apart; k++)
            apart = film_length(film_sub(outlets[k]->centre, cell->centre)) > 9 * FILM_ONE;
        if (apart) outlets[count++] = cell;
    }
    /* The more of its rim lies on the brink, the more is lost. */
    float share =
        SURF_MIN((float)brink / (3.5F * sqrtf(pool->area) + 1), 0.8F) * SURF_MIN(pool->depth, 1.0F);
    float lost = promised(pool) * share;
    pool->volume -= photo_units(photo_cells(pool->volume) * share);
    pool->rate -= photo_units(photo_cells(pool->rate) * share);
    pool->capacity = 0;
    for (uint32_t k = 0; k < count; k++)
        surf_photo_start_run(p, outlets[k], photo_units(lost / (float)count),
                             pool->leak_ticks + 120 +
                                 (uint32_t)SURF_MIN(2 * lost / (float)count, 900.0F));
}

bool surf_photo_shade_pool(photo_point *point, const photo_body *pool, const float *values,
                           photo_standing *out) {
    float puddle = puddle_depth(point->photo), ground = values[GROUND];
    if (pool->extent - values[SILL] + values[TOP] - ground <
        -(2 + point->photo->film->halo) * values[STEEP] - 0.3F)
        return false;
    if (point->grid->height_map) ground = surf_lerp(ground, surf_photo_ground(point), 0.55F);
    section s = cut(values, pool->extent, ground, puddle);
    /* A film lies ahead of the meniscus, so that the rim has colour. */
    float depth = (s.rise + s.flood) * pool->depth + 0.05F * PHOTO_MM;
    out->layer =
        surf_photo_layer(point->photo, pool, s.inset, depth, puddle * SURF_MIN(pool->depth, 1.0F));
    /* The surface sinks alike over joints and tiles. */
    film_layer even =
        surf_photo_layer(point->photo, pool, SURF_MIN(s.inset, 4 * CAPILLARY), puddle, puddle);
    float wet = SURF_MIN(even.wet / puddle + 0.3F, 1.0F) *
                surf_smoothstep(0, 0.3F * puddle * SURF_MIN(pool->depth, 1.0F),
                                out->layer.wet + (1 - s.meniscus) * even.wet);
    out->rise = s.rise * pool->depth * wet;
    out->flood = s.flood * SURF_MIN(pool->depth, 1.0F) * wet;
    out->still = surf_smoothstep(0, 0.9F, s.meniscus) *
                 surf_smoothstep(0, 0.5F * PHOTO_MM, out->layer.wet) *
                 surf_saturate(0.3F + pool->depth);
    return true;
}
