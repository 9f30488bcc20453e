/* Pools. A cell floods at a head: the ground's height, plus what is lost on the way from the
 * source, which is less along a groove. The heads are found once, and a pool of any volume is then
 * just a level among them. Its surface lies one puddle depth above the ground's top, with a
 * meniscus. */
#include "ops/wetsim/photo/region.h"
#include "ops/wetsim/photo/shade.h"

#include <string.h>

#define LOSS 0.026F /* of head, for each length of the way */
#define FLATTEST (0.35F * LOSS)
#define CAPILLARY (2.4F * PHOTO_MM) /* the width of a meniscus */
#define PUDDLE 2.6F                 /* depths of a bead */
#define CLOSING 6                   /* steps: a narrower hollow than twice this is a groove */
#define GRAIN (0.35F * PHOTO_MM)    /* a shallower hollow is none */
#define SPREADING 30.0F             /* ticks in which free liquid covers half of its ground */
#define RIM 12.0F                   /* of the region, where a bank keeps the pool in */
#define NECK (1.5F * PHOTO_MM)      /* that joins the body to what runs ahead */
#define LEAD 0.7F                  /* of its radius, by which a large pool runs ahead in a groove */
#define SMALL_POOL (10 * PHOTO_MM) /* the radius of one that leads by half of that share */
#define LONGEST_LEAD (70 * PHOTO_MM)
#define MOST_SPILLS 24
#define OUTLET_SPACING 9
/* Of a pool's volume, after which it is solved, and tried for a spill, again. */
#define GROWTH 1.5F
#define FOOTPRINT 0.8F               /* of the stain's ellipse, that its volume is meant to cover */
#define STAIN_CORE 0.65F             /* of the stain's radius, within which the way is a cone */
#define ROUGHNESS (0.24F * PHOTO_MM) /* of head, which makes the outline uneven */
#define BLUR (8 * PHOTO_MM)          /* of the heads, at the most */
#define DEEPEST 3.0F                 /* puddle depths */
#define FRESH 0.25F                  /* the ripeness up to which a pool takes in more */
#define OUTLET_SLOPE 0.35F           /* the sine of a slope down which a pool spills */
#define MOST_SPILT 0.8F              /* of a pool's volume */
#define LEAST_SPILL_TICKS 120        /* for which a spill feeds each run */
#define MOST_SPILL_TICKS 900.0F      /* more, for a large one */
#define RIM_FILM (0.05F * PHOTO_MM)  /* the depth that lies ahead of the meniscus */
#define TEXEL_RELIEF 0.55F           /* how far a texel's own height counts against its cell's */

/* The field: the head at which the pool's body arrives, and how much more a groove needs because
 * the way to it is shallower; the ground with its grooves closed, and as it is; and how fast the
 * grooves deepen, and the head rises. */
enum { SILL, BARRED, TOP, GROUND, STEEP, GENTLE, VALUES };

static float puddle_depth(const photo *p) {
    return PUDDLE * photo_cells(p->film->rules.bead_depth);
}

/* The volume that would cover the stain's own ground at the puddle depth. */
static float covering(const photo *p, const photo_body *pool) {
    return FOOTPRINT * SURF_PI_F * pool->radii.x * pool->radii.y * puddle_depth(p);
}

static float radius_for(const photo *p, float volume) {
    return sqrtf(volume / puddle_depth(p) / SURF_PI_F);
}

static float groove_of(float top, float ground) {
    return SURF_MAX(top - ground, 0.0F) * surf_smoothstep(0, 2 * GRAIN, top - ground);
}

static float lead_for(const photo *p, float volume) {
    float radius = radius_for(p, volume);
    return SURF_MIN(LEAD * radius * radius / (radius + SMALL_POOL), LONGEST_LEAD);
}

/* If a groove's whole depth counted, the first drop would flood every joint in sight. */
static float draw_for(const photo *p, const photo_body *pool, float volume) {
    return SURF_CLAMP(LOSS * lead_for(p, volume) / (pool->joints + GRAIN), 1e-3F, 1.0F);
}

static float meniscus_at(float inset) {
    return 1 - photo_exp(-SURF_MAX(inset, 0.0F) / CAPILLARY);
}

/* Whether a point of the field is surely more than `margin` outside the pool. */
static bool is_beyond(const photo_body *pool, const float *values, float head, float margin) {
    return head - values[SILL] + pool->draw * (values[TOP] - values[GROUND] + 2 * GRAIN) <
           -margin * (pool->draw * values[STEEP] + values[GENTLE]);
}

typedef struct section {
    float inset, rise, flood, meniscus;
} section;

/* The body's surface knows nothing of the grooves, so it is smooth. Ahead of it a groove fills no
 * higher than its brim, and less toward its tip. */
static section cut(const photo_body *pool, const float *values, float head, float ground,
                   float puddle) {
    float over = head - values[SILL], groove = groove_of(values[TOP], ground);
    float body = over / values[GENTLE], dome = meniscus_at(body), ahead = over - values[BARRED];
    float finger = (ahead + pool->draw * groove) / (pool->draw * values[STEEP] + values[GENTLE]) -
                   surf_smoothstep(GRAIN, 0, groove);
    section s = {.inset = photo_join(body, finger, NECK), .rise = puddle * dome};
    s.meniscus = meniscus_at(s.inset);
    s.flood = SURF_MAX(groove + SURF_MIN(ahead, 0.0F) * (1 - dome) / pool->draw, 0.0F) * s.meniscus;
    return s;
}

typedef struct contents {
    float volume, area, body; /* the last is the area without what runs ahead */
} contents;

static contents contents_at(const photo *p, const photo_body *pool, float head) {
    double volume = 0, covered = 0, body = 0;
    for (size_t i = 0; i < pool->field.count; i++) {
        const float *values = photo_field_values(&pool->field, i);
        if (is_beyond(pool, values, head, 1)) continue;
        section s = cut(pool, values, head, values[GROUND], puddle_depth(p));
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
    float *of[VALUES], *slowness, *groove, *head;
} solver;

static float lumps(const solver *s, uint32_t which, uint32_t cell, float millimetres, int octaves) {
    return surf_photo_lumps(s->region.grid, photo_id(s->pool->seed, which), s->region.at[cell],
                            millimetres * PHOTO_MM, octaves, 0.45F);
}

static void find_grooves(solver *s) {
    photo_region *r = &s->region;
    for (uint32_t i = 0; i < r->count; i++)
        s->of[TOP][i] = s->of[GROUND][i] = photo_cells(r->cells.items[i]->ground);
    if (r->grid->height_map) {
        surf_region_dilate(r, s->of[TOP], CLOSING, 1);
        surf_region_dilate(r, s->of[TOP], CLOSING, -1);
        surf_region_smooth(r, s->of[TOP], 6);
    }
    double squares = 1e-12, cubes = 0;
    for (uint32_t i = 0; i < r->count; i++) {
        float groove = s->groove[i] = groove_of(s->of[TOP][i], s->of[GROUND][i]), ease = 1;
        if (groove > 0)
            ease += 0.3F * SURF_MIN(groove / puddle_depth(s->photo), 2.0F) *
                    photo_exp(0.35F * lumps(s, 0, i, 70, 1));
        s->slowness[i] = photo_exp(0.24F * lumps(s, 1, i, 55, 2)) / ease;
        squares += groove * groove;
        cubes += groove * groove * groove;
    }
    s->pool->joints = (float)(cubes / squares);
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
        s->of[SILL][i] = i == 0 || out < STAIN_CORE * pool->radii.y ? out : PHOTO_UNREACHED;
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
    return (rise > 0 ? clear * rise : rise * soft / (soft - rise)) +
           clear * steep * (1 + 3 * steep * steep) * LOSS * s->reach + 0.02F * beyond * beyond;
}

/* Leaves in `raised` how much more than its own head each cell needs, since a hollow stays dry
 * until liquid can get to it. */
static void find_barriers(solver *s, float rise, float *raised) {
    photo_region *r = &s->region;
    memcpy(raised, s->head, r->count * sizeof *raised);
    surf_region_flood(r, 0, rise, s->head);
    for (uint32_t i = 0; i < r->count; i++) raised[i] = s->head[i] - raised[i];
    surf_region_smooth(r, raised, 2);
}

static void find_heads(solver *s) {
    photo_region *r = &s->region;
    float *sill = s->of[SILL], *cost = s->slowness, *barred = s->of[BARRED];
    float roughness = ROUGHNESS * SURF_MIN(s->radius / 40, 1.0F);
    for (uint32_t i = 0; i < r->count; i++) {
        cost[i] = sill[i];
        sill[i] = s->of[TOP][i] + LOSS * cost[i] +
                  roughness * lumps(s, 2, i, SURF_MIN(40.0F, 2 * s->radius), 2);
    }
    surf_region_blur(r, sill, SURF_MIN(BLUR, s->radius / 4));
    for (uint32_t i = 0; i < r->count; i++) s->head[i] = sill[i] += bank(s, i, cost[i]);
    /* A hollow fills from its inlet; all at once, it would have no outline. */
    find_barriers(s, FLATTEST, barred);
    surf_region_smooth(r, barred, 10);
    float draw = draw_for(s->photo, s->pool, s->pool->capacity);
    for (uint32_t i = 0; i < r->count; i++) {
        sill[i] += barred[i];
        s->head[i] = sill[i] - draw * s->groove[i];
    }
    find_barriers(s, 0, barred);
    for (uint32_t i = 0; i < r->count; i++) {
        s->of[GENTLE][i] = SURF_CLAMP(surf_region_steepness(r, sill, i), FLATTEST, 2 * LOSS);
        s->of[STEEP][i] = surf_region_steepness(r, s->groove, i);
    }
    surf_region_smooth(r, s->of[GENTLE], 6);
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

static void solve(photo *p, photo_body *pool, float capacity) {
    film_grid *grid = &p->film->grid;
    solver s = {p, pool, {.grid = grid}, .radius = radius_for(p, capacity)};
    pool->capacity = capacity;
    float lead = grid->height_map ? 2 * lead_for(p, capacity) : 0;
    float slope = SURF_MIN(photo_slope(pool->gravity, pool->source) / LOSS, 1.0F);
    s.reach = (1.55F + slope) * s.radius + 0.65F * (pool->radii.x - pool->radii.y) + lead + RIM + 3;
    surf_region_add_disc(&s.region, pool->source, s.reach);
    if (surf_region_close(&s.region)) {
        for (int k = 0; k < VALUES; k++) s.of[k] = surf_region_floats(&s.region, 1);
        s.slowness = surf_region_floats(&s.region, 1);
        s.groove = surf_region_floats(&s.region, 1);
        s.head = surf_region_floats(&s.region, 1);
    }
    if (s.head) {
        find_grooves(&s);
        march(&s);
        find_heads(&s);
        float highest = highest_head(&s, capacity) + LOSS * p->film->halo;
        surf_field_make(&pool->field, &s.region, (const float *const *)s.of, VALUES, s.head,
                        highest);
    }
    surf_region_free(&s.region);
}

/* Finds the head at which the pool's shape holds `shaped`, and fills that shape with `volume`. */
static void fill(const photo *p, photo_body *pool, float shaped, float volume) {
    pool->draw = draw_for(p, pool, SURF_MIN(shaped, volume));
    float low = PHOTO_UNREACHED, high = -PHOTO_UNREACHED;
    for (size_t i = 0; i < pool->field.count; i++) {
        const float *values = photo_field_values(&pool->field, i);
        low = SURF_MIN(low, values[SILL] - groove_of(values[TOP], values[GROUND]));
        high = SURF_MAX(high, values[SILL]);
    }
    if (!pool->field.count) return;
    /* One that has spilt still reaches its brink, and is the shallower. */
    if (pool->brink > 0) low = SURF_MIN(SURF_MAX(low, pool->least_head), high);
    float footprint = 0.7F * covering(p, pool) / puddle_depth(p);
    contents held = {0};
    for (int pass = 0; pass < 18; pass++) {
        pool->extent = (low + high) / 2;
        held = contents_at(p, pool, pool->extent);
        *(held.volume < shaped || held.body < footprint ? &low : &high) = pool->extent;
    }
    pool->area = held.area;
    pool->depth = SURF_MIN(volume / (held.volume + 1e-6F), DEEPEST);
}

static float promised(const photo_body *pool) {
    return photo_cells(pool->volume + pool->rate * pool->leak_ticks);
}

/* The capacity rises in steps, so that a pool that drips feed is seldom solved again. */
static void make_room(photo *p, photo_body *pool) {
    float wanted = SURF_MAX(SURF_MAX(promised(pool), pool->brim), covering(p, pool)), capacity = 4;
    while (capacity < wanted) capacity *= GROWTH;
    if (capacity != pool->capacity) solve(p, pool, capacity);
}

void surf_photo_settle_pool(photo *p, photo_body *pool) {
    make_room(p, pool);
    float volume = photo_cells(surf_photo_volume(p, pool));
    float age =
        (float)SURF_MIN(p->film->clock - pool->born, pool->fed - pool->born + pool->life / 3);
    age *= p->film->params.values.fluidity;
    float spread = age / (age + SPREADING), covers = covering(p, pool);
    float shaped = SURF_MAX(covers * (0.8F + 0.2F * spread), volume * (0.45F + 0.55F * spread));
    fill(p, pool, shaped, volume);
}

/* A pool that is still fresh and whose middle is within so many radii and cells, but not on a floor
 * above or below. NULL if there is none. */
static photo_body *pool_near(photo *p, surf_vec3 at, float radii, float cells) {
    film_spend(&p->film->grid, p->bodies.count / 4);
    for (size_t i = 0; i < p->bodies.count; i++) {
        photo_body *pool = p->bodies.items[i];
        if (pool->kind != PHOTO_POOL || surf_photo_ripeness(p, pool) > FRESH) continue;
        surf_vec3 way = photo_offset(&p->film->grid, pool->frame.origin, at);
        float radius = radius_for(p, photo_cells(surf_photo_volume(p, pool))),
              apart = surf_length(way);
        if (apart < SURF_MAX(radii * radius, pool->brink) + cells &&
            fabsf(surf_dot(way, pool->frame.normal)) < 2 + 0.25F * apart)
            return pool;
    }
    return NULL;
}

static void add_volume(photo *p, photo_body *pool, int64_t volume, uint32_t ticks) {
    pool->volume += volume;
    float fullness = SURF_MIN(promised(pool) / covering(p, pool), 1.0F);
    surf_photo_time(p, pool, p->film->clock + ticks, puddle_depth(p) * fullness);
}

photo_body *surf_photo_pour(photo *p, const film_splat *splat, film_cell *source, int64_t volume,
                            int64_t rate) {
    float half = splat->stain.major / p->film->grid.cell_size / 2;
    photo_body *pool = rate ? NULL : pool_near(p, splat->frame.origin, 0.8F, 5 - half);
    if (!pool) {
        pool = surf_photo_add(p, PHOTO_POOL, splat, source);
        if (!pool) return NULL;
        pool->rate = rate;
        pool->leak_ticks = rate ? splat->stain.leak_ticks : 0;
    }
    add_volume(p, pool, volume, rate ? pool->leak_ticks : 0);
    return pool;
}

bool surf_photo_feed_pool(photo *p, const film_cell *cell, int64_t volume) {
    photo_body *pool = pool_near(p, film_to_cells(cell->centre), 1.2F, 7);
    if (pool) add_volume(p, pool, volume, 0);
    return pool;
}

/* The cell by which liquid would leave a flooded one, or NULL. */
static film_cell *outlet(const photo_body *pool, film_cell *cell) {
    for (int side = 0; side < FILM_SIDES; side++) {
        film_cell *next = cell->next[side];
        if (cell->gate[side] && !next) return cell;
        if (next && photo_slope(pool->gravity, next) > OUTLET_SLOPE &&
            film_dot(film_sub(next->centre, cell->centre), pool->gravity) > 0)
            return next;
    }
    return NULL;
}

/* The part of a pool's rim that lies on a brink. */
typedef struct overflow {
    uint32_t length, count;
    float lowest; /* head */
    film_cell *outlets[MOST_SPILLS];
} overflow;

static overflow find_overflow(const photo_body *pool) {
    overflow o = {.lowest = pool->extent};
    for (size_t i = 0; i < pool->field.count; i++) {
        float sill = photo_field_values(&pool->field, i)[SILL];
        film_cell *cell = sill <= pool->extent ? outlet(pool, pool->field.cells[i]) : NULL;
        if (!cell) continue;
        o.length++;
        o.lowest = SURF_MIN(o.lowest, sill);
        bool apart =
            o.count < MOST_SPILLS && (!o.count || film_cell_hash(cell, pool->seed) % 6 == 0);
        for (uint32_t k = 0; k < o.count && apart; k++)
            apart = film_length(film_sub(o.outlets[k]->centre, cell->centre)) >
                    OUTLET_SPACING * FILM_ONE;
        if (apart) o.outlets[o.count++] = cell;
    }
    return o;
}

static void fill_with(const photo *p, photo_body *pool, float volume) {
    fill(p, pool, SURF_MAX(volume, covering(p, pool)), volume);
    pool->settled = 0;
}

void surf_photo_spill(photo *p, photo_body *pool) {
    if (!pool || !p->film->grid.model) return;
    if (pool->brim > 0 && (pool->rate || promised(pool) < GROWTH * pool->brim)) return;
    float volume = pool->brim = promised(pool);
    make_room(p, pool);
    fill_with(p, pool, volume);
    overflow o = find_overflow(pool);
    if (!o.count) return;
    /* The more of its rim lies on the brink, the more is lost. */
    float share = SURF_MIN((float)o.length / (3.5F * sqrtf(pool->area) + 1), MOST_SPILT) *
                  SURF_MIN(pool->depth, 1.0F);
    pool->least_head = SURF_MIN(o.lowest + OUTLET_SPACING * LOSS, pool->extent);
    pool->brink = SURF_MAX(pool->brink, 1.0F);
    fill_with(p, pool, volume * (1 - share));
    o = find_overflow(pool);
    if (!o.count) return;
    pool->volume -= photo_units(photo_cells(pool->volume) * share);
    pool->rate -= photo_units(photo_cells(pool->rate) * share);
    float each = volume * share / (float)o.count;
    for (uint32_t k = 0; k < o.count; k++) {
        surf_vec3 way = surf_sub(film_to_cells(o.outlets[k]->centre), pool->frame.origin);
        pool->brink = SURF_MAX(pool->brink, surf_length(way));
        surf_photo_start_run(p, o.outlets[k], photo_units(each),
                             pool->leak_ticks + LEAST_SPILL_TICKS +
                                 (uint32_t)SURF_MIN(2 * each, MOST_SPILL_TICKS));
    }
}

bool surf_photo_shade_pool(photo_point *point, const photo_body *pool, const float *values,
                           photo_standing *out) {
    float puddle = puddle_depth(point->photo), ground = values[GROUND];
    if (is_beyond(pool, values, pool->extent, 3 + point->photo->film->halo)) return false;
    if (point->grid->height_map) ground = surf_lerp(ground, surf_photo_ground(point), TEXEL_RELIEF);
    section s = cut(pool, values, pool->extent, ground, puddle);
    /* A film lies ahead of the meniscus, so that the rim has colour. */
    float depth = (s.rise + s.flood) * pool->depth + RIM_FILM;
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
