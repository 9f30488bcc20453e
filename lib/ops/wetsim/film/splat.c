/* The shape of a splash: a lobed body, spines that are thrown out of its rim, and the drops that
 * break from those. Lengths are in cells, and the splash travels along x. */
#include "ops/wetsim/film/splat.h"

#include "base/hash.h"
#include "base/noise.h"

#define THINNEST 0.06F /* of radii */
#define SPECKS_PER_SATELLITE 7

typedef struct splash {
    film *film;
    film_splat *splat;
    film_body *body;
    float size;    /* the radius of a round body of the same area */
    float oblique; /* 0 for a head-on hit, toward 1 for a glancing one */
    uint32_t seed, rolls;
} splash;

/* Statements call it once each, so that the order of rolls is the same for every compiler. */
static float roll(splash *s) {
    return surf_hash_unit(surf_hash2(s->seed, s->rolls++, 0));
}

static float between(splash *s, float low, float high) {
    return surf_lerp(low, high, roll(s));
}

/* Mostly near `low`. */
static float seldom(splash *s, float low, float high) {
    float chance = roll(s);
    return surf_lerp(low, high, chance * chance * chance);
}

/* In -1..1. */
static float wave(uint32_t seed, float x, float y) {
    return (float)surf_noise2(seed, (int64_t)(x * SURF_NOISE_CELL), (int64_t)(y * SURF_NOISE_CELL),
                              0, 0) /
               32767.5F -
           1;
}

static float rim_reach(const splash *s, surf_vec2 way) {
    static const float waves[] = {1.3F, 3, 7, 15, 33},
                       heights[] = {0.13F, 0.1F, 0.075F, 0.04F, 0.016F};
    /* The end that lands first is round and smooth; the far end tapers and is torn. */
    float torn = 1 + s->oblique * way.x * 0.9F, reach = 1;
    reach -= s->oblique * way.x * fabsf(way.y) * (way.x > 0 ? 0.75F : 0.3F * fabsf(way.y));
    for (uint32_t i = 0; i < SURF_COUNT(waves); i++) {
        /* Surface tension smooths away lobes of a few millimetres. */
        float kept = surf_smoothstep(0.3F, 3.5F, s->size / waves[i]);
        float lobe = wave(s->seed + i, way.x * waves[i], way.y * waves[i]);
        reach += heights[i] * torn * kept * (lobe + 0.5F * lobe * lobe);
    }
    return reach;
}

static surf_vec3 rim_point(const film_body *body, uint32_t spoke) {
    surf_vec2 way = surf_film_spoke_direction(spoke, body->count);
    float reach = body->spokes[spoke % body->count].reach;
    return (surf_vec3){body->centre.x + way.x * reach * body->radii.x,
                       body->centre.y + way.y * reach * body->radii.y, 0};
}

/* Scales the lobed rim so that its length and width are those asked for. */
static void fit_body(film_body *body, surf_vec2 half) {
    surf_vec3 low = {0}, high = {0};
    body->radii = (surf_vec2){1, 1};
    for (uint32_t i = 0; i < body->count; i++) {
        low = surf_min3(low, rim_point(body, i));
        high = surf_max3(high, rim_point(body, i));
    }
    for (uint32_t i = 0; i < body->count; i++) {
        surf_vec2 way = surf_film_spoke_direction(i, body->count);
        surf_vec3 along = surf_sub(rim_point(body, i + 1), rim_point(body, i + body->count - 1));
        body->spokes[i].slant = fabsf(way.x * along.y - way.y * along.x) / surf_length(along);
    }
    body->radii = (surf_vec2){2 * half.x / (high.x - low.x), 2 * half.y / (high.y - low.y)};
    body->centre =
        (surf_vec2){-(high.x + low.x) / 2 * body->radii.x, -(high.y + low.y) / 2 * body->radii.y};
    body->spokes[body->count] = body->spokes[0];
    body->spokes[body->count + 1] = body->spokes[1];
}

static void add_part(splash *s, film_shape shape, float depth) {
    shape.fineness = 1 - SURF_CLAMP(s->size / 14, 0.1F, 1.0F);
    if (!SURF_PUSH(s->splat->parts, (film_part){shape, depth}))
        s->film->grid.status = SURF_E_MEMORY;
}

static bool add_body(splash *s, surf_vec2 half) {
    uint32_t count = (uint32_t)SURF_CLAMP(s->size * 24, 48.0F, 2048.0F);
    film_spoke *spokes = surf_film_alloc(&s->film->grid, count + 2, sizeof *spokes);
    s->body = surf_film_alloc(&s->film->grid, 1, sizeof *s->body);
    if (!s->body) return false;
    *s->body = (film_body){.count = count, .spokes = spokes};
    for (uint32_t i = 0; i < count; i++)
        spokes[i].reach = rim_reach(s, surf_film_spoke_direction(i, count));
    fit_body(s->body, half);
    add_part(s, (film_shape){.body = s->body, .group = s->seed}, 1);
    return true;
}

/* A line on which liquid leaves the rim. */
typedef struct jet {
    surf_vec3 from, way;
    float force; /* 1 for a head-on hit; more ahead of an oblique one, and less behind it */
    uint32_t group;
} jet;

/* `turn` goes once around the rim, from straight behind. */
static jet throw_from(splash *s, float turn) {
    float side = 2 * turn - 1;
    side *= surf_lerp(1, 0.15F + 0.3F * side * side, surf_saturate(s->oblique * 1.6F));
    uint32_t spoke = (uint32_t)((side / 2 + 1) * (float)s->body->count);
    surf_vec2 out = surf_film_spoke_direction(spoke, s->body->count);
    float swerve = between(s, -0.16F, 0.16F);
    surf_vec3 way = {out.x - out.y * swerve + s->oblique * 2.5F, out.y + out.x * swerve, 0};
    /* Some sides of a splash are thrown further than others. */
    float gust = 1 + 0.6F * wave(s->seed + 9, out.x * 1.6F, out.y * 1.6F);
    return (jet){rim_point(s->body, spoke), surf_unit(way), gust * (1 + s->oblique * out.x * 1.3F),
                 s->seed + s->rolls};
}

static void add_stroke(splash *s, const jet *line, float start, float end, float start_radius,
                       float end_radius, float depth) {
    film_shape shape = {.from = surf_along(line->from, line->way, start),
                        .to = surf_along(line->from, line->way, end),
                        .from_radius = SURF_MAX(start_radius, THINNEST * 0.6F),
                        .to_radius = SURF_MAX(end_radius, THINNEST * 0.6F),
                        .group = line->group};
    add_part(s, shape, depth);
}

/* The scale of what is thrown, which grows more slowly than the body. */
static float drop_size(const splash *s) {
    return SURF_MIN(sqrtf(s->size) * 0.2F, s->size * 0.06F);
}

/* A stubby finger, as every rim has. */
static void add_finger(splash *s) {
    jet line = throw_from(s, roll(s));
    float radius = drop_size(s) * between(s, 0.35F, 1.1F);
    float length = radius * seldom(s, 0, 3.5F) * line.force;
    add_stroke(s, &line, -3 * radius, length - radius * 0.4F, radius * 1.3F, radius * 0.8F, 1.1F);
}

/* A drop that lands moving is a teardrop, with its tail ahead. */
static void add_drop(splash *s, jet line, float distance, float radius) {
    radius = SURF_MAX(radius, THINNEST);
    float stretch = radius * (seldom(s, 0.1F, 3) + s->oblique * 4);
    float depth = between(s, 0.75F, 1.15F) + radius * 0.35F;
    line.group += s->rolls;
    add_stroke(s, &line, distance, distance + stretch, radius, radius * 0.55F, depth);
    if (stretch < radius * 1.6F || radius < 0.4F) return;
    add_stroke(s, &line, distance + stretch, distance + stretch * 2.2F, radius * 0.4F, 0, depth);
}

/* It flares from the rim, draws out thin, and often ends in a bulb and a trail of drops. */
static void add_spine(splash *s, float turn, float most) {
    jet line = throw_from(s, turn);
    float chance = roll(s);
    float length = s->size * most * (0.14F + 0.86F * chance * chance) * line.force;
    float root =
        drop_size(s) * between(s, 0.8F, 1.7F) * (0.55F + 1.1F * most * chance + most * 0.5F);
    float neck = root * between(s, 0.22F, 0.36F), bend = between(s, -0.05F, 0.05F);
    add_stroke(s, &line, -2.5F * root, length * 0.12F, root * 1.9F, root * 0.72F, 1);
    add_stroke(s, &line, 0, length * 0.45F, root * 0.85F, neck * 1.35F, 0.9F);
    line.from = surf_along(line.from, line.way, length * 0.45F);
    line.way =
        surf_unit((surf_vec3){line.way.x - line.way.y * bend, line.way.y + line.way.x * bend, 0});
    length *= 0.55F;
    add_stroke(s, &line, 0, length, neck * 1.35F, neck * 0.6F, 0.9F);
    if (roll(s) < 0.4F) return;
    float bulb = neck * between(s, 1.2F, 2.3F);
    add_stroke(s, &line, length - bulb * 3, length, neck * 0.6F, bulb, 1.3F + bulb * 0.4F);
    if (!s->splat->stain.satellites) return;
    while (roll(s) < 0.5F) {
        length += bulb * between(s, 4, 9);
        bulb *= between(s, 0.5F, 0.95F);
        add_drop(s, line, length, bulb);
    }
}

/* A glancing drop runs on in a tail, and casts off a last droplet. */
static void add_tail(splash *s) {
    jet line = {rim_point(s->body, 0), {1, 0, 0}, 1, s->seed + s->rolls};
    float length = s->body->radii.x * s->oblique * between(s, 0.6F, 1.3F),
          root = s->body->radii.y * 0.2F;
    add_stroke(s, &line, -3 * root, length * 0.3F, root * 1.6F, root * 0.45F, 1.1F);
    add_stroke(s, &line, length * 0.3F, length, root * 0.45F, root * 0.15F, 1);
    add_drop(s, line, length + root, root * 0.5F);
}

static void add_satellite(splash *s) {
    jet line = throw_from(s, roll(s));
    float distance = s->size * between(s, 0.12F, 0.85F) * line.force;
    float radius = drop_size(s) * (0.45F + seldom(s, 0, 1.8F));
    add_drop(s, line, distance + 2 * radius, radius);
    for (int i = 0; i < (int)SURF_MIN(s->size / 3, SPECKS_PER_SATELLITE); i++) {
        line = throw_from(s, roll(s));
        float chance = roll(s);
        distance = s->size * (0.05F + 1.05F * chance * chance) * line.force + 0.8F;
        add_drop(s, line, distance, drop_size(s) * seldom(s, 0.14F, 0.6F));
    }
}

void surf_film_shape_splat(film *f, film_splat *splat) {
    const surf_stain *stain = &splat->stain;
    surf_vec2 half = {SURF_MAX(stain->major / f->grid.cell_size / 2, THINNEST),
                      SURF_MAX(stain->minor / f->grid.cell_size / 2, THINNEST)};
    splash s = {f, splat, .size = sqrtf(half.x * half.y),
                .oblique = surf_saturate(1 - half.y / half.x),
                .seed = surf_seed(stain->seed, "splash")};
    splat->core = SURF_MAX(half.x, half.y) * 1.42F;
    if (!add_body(&s, half)) return;
    for (int i = 3; i < (int)SURF_MIN(s.size * 0.7F, 200.0F); i++) add_finger(&s);
    for (uint32_t i = 0; i < stain->spines; i++) {
        add_spine(&s, ((float)i + roll(&s)) / (float)stain->spines, 0.85F);
        if (s.size > 10) add_spine(&s, roll(&s), 0.25F);
    }
    if (stain->spines && s.oblique > 0.3F) add_tail(&s);
    for (uint32_t i = 0; i < stain->satellites; i++) add_satellite(&s);
}

float surf_film_body_depth(const film_splat *splat, surf_vec3 local, float inset) {
    uint32_t seed = surf_seed(splat->stain.seed, "depth");
    float radius = splat->core / 1.42F, out = surf_length(local) + 1e-3F;
    float rays = wave(seed, local.x / out * 7, local.y / out * 7) +
                 wave(seed + 1, local.x / out * 17, local.y / out * 17) * 0.6F;
    float blotch =
        wave(seed + 2, local.x / 16, local.y / 16) + wave(seed + 3, local.x / 6, local.y / 6) / 2;
    /* The blow drives liquid out to the rim, and a small drop stands taller than a sheet. */
    float rim = 1 - surf_smoothstep(0, radius * 0.3F, inset);
    return 0.9F + 0.2F * rim + 0.24F * blotch + 0.3F * rays * surf_saturate(out / radius) +
           1.5F / (radius + 6);
}
