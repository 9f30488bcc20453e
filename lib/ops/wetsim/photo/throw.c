/* The shape of a splash. Liquid spreads as a sheet, which tears; its rim throws ligaments, which
 * break into beads whose sizes follow a gamma law (Villermaux, "Fragmentation", 2007); and drops
 * and mist fly beyond. A drop's stain is as long as its width over the sine of its angle. */
#include "ops/wetsim/photo/chance.h"
#include "ops/wetsim/photo/splash.h"

#define USUAL_SIZE (200 * PHOTO_MM) /* that counts are given for */
#define USUAL_COUNT 12.0F           /* of `spines` or `satellites`, likewise */
#define LOBES 7
#define FURTHEST 3.7F /* radii */
#define SMALLEST_SHAPE (0.9F * PHOTO_MM)
#define MOST_DROPS 30000.0F
#define MOST_SPECKS 400000.0F
#define LONGEST_SPINE 2.6F        /* against the mean */
#define SWEEP 6.0F                /* of a spine along the way of travel, at the most oblique */
#define LONE_DROP (16 * PHOTO_MM) /* the greatest radius that has no sheet */
#define USUAL_LIGAMENTS 46        /* in a splash of the usual size */
#define USUAL_DROPS 2000          /* likewise */
#define USUAL_SPECKS 45000        /* likewise, at a `mist` of 1 */
#define MOST_LIGAMENTS 400.0F     /* at the usual count of `spines` */
#define FOLD_AHEAD 0.62F          /* how far a glancing hit carries a ring forward, in its radii */
#define IN_LOBES 0.6F             /* the share of what is thrown that follows the lobes */
#define TAIL_SINE 0.57F           /* of 35 degrees, under which a drop has a tail */
#define SMALLEST_TAILED (1.1F * PHOTO_MM)  /* the width of a drop, likewise */
#define SMALLEST_SCALLOPED (4 * PHOTO_MM)  /* the width of a drop whose rim has spines */
#define SCALLOP_SPACING (0.55F * PHOTO_MM) /* of its width, for each of those */
#define WIDEST_DROP (11 * PHOTO_MM)        /* unless the splash is very large */
#define THINNEST_DROP (0.08F * PHOTO_MM)   /* the depth of a drop or a ligament of no width */
#define DEEPEST_DROP (0.21F * PHOTO_MM)    /* the median depth of the widest */
#define LONE_DROP_DEPTH (0.25F * PHOTO_MM) /* before it is scaled to the volume */
#define WHOLLY_TORN (50 * PHOTO_MM)        /* the radius from which a sheet is full of holes */
#define FINEST_SPECK (0.16F * PHOTO_MM)    /* across */
#define COARSEST_SPECK (1.1F * PHOTO_MM)   /* likewise */
#define FINEST_LACE (8 * PHOTO_MM)         /* the size of the holes in a sheet */
#define LIP_WIDTH (1.3F * PHOTO_MM)        /* of the thick rim of a sheet */

typedef struct throwing {
    photo_splash *splash;
    const splash_fan *fan;
    float size;   /* against the usual */
    float widest; /* drop */
    bool failed;
} throwing;

static surf_vec2 along(surf_vec2 from, surf_vec2 way, float distance) {
    return (surf_vec2){from.x + way.x * distance, from.y + way.y * distance};
}

static surf_vec2 turned(surf_vec2 way, float angle) {
    float c = (float)surf_cos(angle), s = (float)surf_sin(angle);
    return (surf_vec2){way.x * c - way.y * s, way.x * s + way.y * c};
}

static float length_of(surf_vec2 v) {
    return sqrtf(v.x * v.x + v.y * v.y);
}

static float widening(const splash_fan *fan, float ahead) {
    return 1 + 0.22F * fan->cosine * SURF_MAX(ahead, 0.0F) * fan->sine / fan->radius;
}

surf_vec2 surf_splash_fold(const splash_fan *fan, surf_vec2 at) {
    float ahead =
        (at.x * (1 - fan->cosine / 4) + FOLD_AHEAD * fan->cosine * length_of(at)) / fan->sine;
    return (surf_vec2){fan->hit + ahead, at.y * widening(fan, ahead)};
}

static surf_vec2 unfold(const splash_fan *fan, surf_vec2 at) {
    float a = 1 - fan->cosine / 4, b = FOLD_AHEAD * fan->cosine, squares = a * a - b * b;
    float x = (at.x - fan->hit) * fan->sine, y = at.y / widening(fan, at.x - fan->hit);
    return (surf_vec2){(a * x - b * sqrtf(x * x + squares * y * y)) / squares, y};
}

static surf_vec2 place(const throwing *t, float bearing, float reach) {
    return surf_splash_fold(t->fan, turned((surf_vec2){reach, 0}, bearing));
}

static void stroke(throwing *t, surf_vec2 from, surf_vec2 to, float from_radius, float to_radius,
                   float depth) {
    surf_vec2 run = {to.x - from.x, to.y - from.y};
    splash_stroke made = {from,
                          run,
                          1 / (run.x * run.x + run.y * run.y + 1e-9F),
                          from_radius,
                          to_radius - from_radius,
                          depth};
    if (!SURF_PUSH(t->splash->strokes, made)) t->failed = true;
}

static void speck(throwing *t, surf_vec2 at, float width) {
    if (!SURF_PUSH(t->splash->specks, (splash_speck){at, width / 2})) t->failed = true;
}

/* A width between two, whose density falls as its power 2.3. */
static float width_between(uint32_t id, float low, float high) {
    float ratio = low / high,
          share = 1 - photo_roll(id, 0) * (1 - ratio * sqrtf(sqrtf(ratio)) * 0.9F);
    return SURF_MIN(low / (sqrtf(share) * sqrtf(sqrtf(share))), high);
}

/* Most of what is thrown follows a few bearings. */
static float bearing_of(const throwing *t, uint32_t id) {
    if (photo_roll(id, 1) > IN_LOBES) return 2 * SURF_PI_F * photo_roll(id, 2);
    uint32_t lobe = surf_hash_below(photo_id(id, 2), LOBES);
    float spread = photo_between(t->splash->seed, 200 + lobe, 0.08F, 0.3F);
    return 2 * SURF_PI_F * photo_roll(t->splash->seed, 100 + lobe) + spread * photo_normal(id, 3);
}

typedef struct drop {
    uint32_t id;
    surf_vec2 at, way;
    float width, sine, depth;
} drop;

static float half_run(const drop *d) {
    return d->width / 2 * (1 / d->sine - 1);
}

/* A spine on a drop's rim. The more oblique the hit, the more it is swept the way of travel. */
static void scallop(throwing *t, const drop *d, uint32_t id, float angle, float reach) {
    surf_vec2 out = turned(d->way, angle);
    float ahead = out.x * d->way.x + out.y * d->way.y, w = d->width, oblique = 1 - d->sine;
    float root = SURF_MIN(w * 0.13F, 1.5F * PHOTO_MM);
    float rim = w * surf_lerp(0.47F, 0.3F, surf_saturate(2 * oblique * ahead));
    surf_vec2 from =
        along(along(d->at, d->way, half_run(d) * surf_saturate(ahead * 2) * 0.8F), out, rim - root);
    surf_vec2 swept = along(out, d->way, SWEEP * oblique);
    float length = root + w * reach * SURF_MIN(photo_gamma(id, 0, 1), LONGEST_SPINE) *
                              (1 + ahead * oblique * 3);
    stroke(t, from, along(from, swept, length / (length_of(swept) + 1e-3F)), root, root * 0.33F,
           0.8F * d->depth);
}

/* Under 35 degrees a drop has a tail, and often a dot beyond. */
static void shape_drop(throwing *t, const drop *d) {
    float w = d->width, half = half_run(d);
    surf_vec2 widest = along(d->at, d->way, -half * 0.2F), front = along(d->at, d->way, half);
    if (half > 0.1F) stroke(t, along(d->at, d->way, -half), widest, w * 0.42F, w / 2, d->depth);
    stroke(t, widest, front, w / 2,
           w * surf_lerp(0.28F, 0.5F, surf_smoothstep(0.5F, 0.9F, d->sine)), d->depth * 1.1F);
    if (d->sine >= TAIL_SINE || w < SMALLEST_TAILED) return;
    surf_vec2 end = along(front, d->way, w / d->sine * photo_between(d->id, 14, 0.3F, 0.9F));
    stroke(t, front, end, w * 0.24F, w * 0.05F, d->depth);
    if (photo_roll(d->id, 15) < 0.6F)
        stroke(t, along(end, d->way, w * 0.7F), along(end, d->way, w * 1.2F), w * 0.16F, w * 0.13F,
               d->depth);
}

static void throw_drop(throwing *t, uint32_t id, surf_vec2 at, float width) {
    if (width < SMALLEST_SHAPE) {
        speck(t, at, width * 1.15F);
        return;
    }
    const splash_fan *fan = t->fan;
    surf_vec2 flight = {(at.x - fan->hit) / (1.5F * fan->radius) + 0.8F * fan->cosine / fan->sine,
                        at.y / (1.5F * fan->radius)};
    float speed = length_of(flight) + 1e-6F, slant = speed * photo_between(id, 10, 0.5F, 1.3F);
    drop d = {id,
              at,
              turned((surf_vec2){flight.x / speed, flight.y / speed}, 0.07F * photo_normal(id, 11)),
              width,
              SURF_MAX(1 / sqrtf(1 + slant * slant), 0.16F),
              SURF_MIN(THINNEST_DROP + 0.028F * width, DEEPEST_DROP) *
                  photo_log_normal(id, 12, 0.4F)};
    shape_drop(t, &d);
    uint32_t scallops =
        width > SMALLEST_SCALLOPED && d.sine > 0.5F ? (uint32_t)(width / SCALLOP_SPACING) : 0;
    for (uint32_t i = 0; i < scallops; i++)
        scallop(t, &d, photo_id(id, 50 + i), 1.5F * photo_normal(id, 100 + i), 0.04F);
}

/* The drops that fly furthest, so many radii, are the smallest. */
static float thinning(float out) {
    float beyond = SURF_MAX(out - 1, 0.0F);
    return 1 / (1 + beyond * (0.3F + 0.3F * beyond));
}

/* Whole near the sheet, and then beads. */
static void throw_ligament(throwing *t, uint32_t id) {
    float radius = t->fan->radius, bearing = bearing_of(t, id), bend = 0.14F * photo_normal(id, 4);
    float start = radius * photo_between(id, 5, 0.35F, 0.7F);
    float end = radius * SURF_MIN(0.85F + 0.33F * photo_gamma(id, 6, 2), FURTHEST);
    float whole = surf_lerp(start, end, photo_between(id, 7, 0.05F, 0.42F));
    float width = width_between(id, t->widest * 0.16F, t->widest * 0.7F), before = width * 1.5F;
    float stride = SURF_MAX(radius / 25, 2 * PHOTO_MM), out = start;
    surf_vec2 last = place(t, bearing + bend * (out / radius - 0.5F), out);
    for (uint32_t k = 0; out < end; k++) {
        uint32_t part = photo_id(id, 20 + k);
        bool joined = out < whole;
        float now = joined ? width * (1.1F - 0.8F * (out - start) / (whole - start)) * 0.86F *
                                 photo_log_normal(part, 0, 0.38F)
                           : width * 0.22F * photo_gamma(part, 0, 4);
        out += joined ? stride : now * photo_between(part, 1, 1.5F, 6) + stride / 2;
        float sway = photo_normal(part, 2) * (joined ? 0.004F : 0.012F);
        surf_vec2 at = place(t, bearing + bend * (out / radius - 0.5F) + sway, out);
        if (joined)
            stroke(t, last, at, before / 2, now / 2, THINNEST_DROP + 0.04F * now);
        else
            throw_drop(t, part, at, now * thinning(out / radius));
        last = at;
        before = now;
    }
}

/* One drop's stain is whole, with a crown of spines. */
static void throw_lone_drop(throwing *t, const surf_stain *stain) {
    uint32_t seed = photo_id(t->splash->seed, 1);
    drop d = {seed, {0, 0}, {1, 0}, 1.8F * t->fan->radius, t->fan->sine, LONE_DROP_DEPTH};
    shape_drop(t, &d);
    for (uint32_t i = 0; i < stain->spines; i++) {
        uint32_t id = photo_id(seed, 50 + i);
        float turn = ((float)i + 0.5F + 0.25F * photo_normal(id, 1)) / (float)stain->spines - 0.5F;
        scallop(t, &d, id, 2 * SURF_PI_F * turn * surf_lerp(0.15F, 1, d.sine * d.sine), 0.07F);
    }
    for (uint32_t i = 0; i < stain->satellites * 2; i++) {
        uint32_t id = photo_id(seed, 200 + i);
        float reach = t->fan->radius * SURF_MIN(1.15F + 0.5F * photo_gamma(id, 4, 2), 5.0F);
        throw_drop(t, id, place(t, bearing_of(t, id), reach),
                   d.width * width_between(id, 0.03F, 0.16F));
    }
}

static void throw_spray(throwing *t, const surf_stain *stain) {
    float radius = t->fan->radius;
    float spines = 0.35F + 0.65F * (float)stain->spines / USUAL_COUNT;
    float satellites = 0.35F + 0.65F * (float)stain->satellites / USUAL_COUNT;
    uint32_t ligaments =
        (uint32_t)(SURF_MIN(USUAL_LIGAMENTS * t->size + 4, MOST_LIGAMENTS) * spines);
    for (uint32_t i = 0; i < ligaments; i++) throw_ligament(t, surf_hash2(t->splash->seed, i, 1));
    uint32_t drops =
        (uint32_t)SURF_MIN(USUAL_DROPS * t->size * sqrtf(t->size) * satellites, MOST_DROPS);
    for (uint32_t i = 0; i < drops; i++) {
        uint32_t id = surf_hash2(t->splash->seed, i, 2);
        float out = 0.35F + 0.3F * photo_gamma(id, 4, 2);
        float width = width_between(id, SURF_MIN(0.7F * PHOTO_MM, t->widest / 4), t->widest * 1.2F);
        if (out < FURTHEST)
            throw_drop(t, id, place(t, bearing_of(t, id), out * radius), width * thinning(out));
    }
}

bool surf_splash_throw(photo_splash *s, const surf_stain *stain, float cell_size) {
    float minor = stain->minor / cell_size,
          sine = SURF_CLAMP(stain->minor / stain->major, 0.08F, 1.0F);
    float cosine = sqrtf(1 - sine * sine), major = minor / sine;
    s->seed = surf_seed(stain->seed, "splash");
    s->fan = (splash_fan){-0.36F * major * cosine, SURF_MAX(minor / 2, 1e-3F), sine, cosine};
    throwing t = {s, &s->fan, sqrtf(major * minor) / USUAL_SIZE,
                  SURF_MIN(WIDEST_DROP, s->fan.radius * 0.14F), false};
    t.widest = SURF_MAX(t.widest, s->fan.radius * 0.035F);
    if (s->fan.radius <= LONE_DROP) {
        throw_lone_drop(&t, stain);
    } else {
        s->torn = 0.05F + 0.95F * surf_smoothstep(LONE_DROP, WHOLLY_TORN, s->fan.radius);
        throw_spray(&t, stain);
    }
    uint32_t specks = (uint32_t)SURF_MIN(USUAL_SPECKS * stain->mist * t.size * t.size, MOST_SPECKS);
    for (uint32_t i = 0; i < specks; i++) {
        uint32_t id = surf_hash2(s->seed, i, 3);
        float out = 0.3F + 0.3F * photo_gamma(id, 4, 2),
              bearing = bearing_of(&t, id) + 0.12F * photo_normal(id, 5);
        if (out < FURTHEST)
            speck(&t, place(&t, bearing, out * s->fan.radius),
                  width_between(id, FINEST_SPECK, COARSEST_SPECK));
    }
    return !t.failed;
}

/* In the fan's own polar coordinates: ribs, thin skins between them, and holes that widen outward.
 */
splash_point surf_splash_sheet(const photo_splash *s, surf_vec2 at) {
    float radius = s->fan.radius;
    surf_vec2 u = unfold(&s->fan, at);
    float out = length_of(u) + 1e-4F, q = out / radius;
    if (s->torn == 0 || q > SHEET_REACH) return (splash_point){.inset = FILM_FAR};
    float x = u.x / out * (1 + 0.16F * q), y = u.y / out * (1 + 0.16F * q);
    float lobes = surf_photo_plane_noise(s->seed + 1, x * 1.6F, y * 1.6F, 2, 0.55F) *
                  surf_smoothstep(0, 0.4F, q);
    /* It is cut off short of this, so the rest of the noise is not needed there. */
    if (q - 0.11F * lobes > surf_lerp(1.1F, 1, s->torn) - 0.1F + 7 / radius)
        return (splash_point){.inset = FILM_FAR};
    float ribs = surf_photo_plane_noise(s->seed + 2, x * 6, y * 6, 3, 0.55F) *
                 surf_smoothstep(0.05F, 0.6F, q);
    float blot =
        surf_photo_plane_noise(s->seed + 3, u.x / (0.3F * radius), u.y / (0.3F * radius), 4, 0.6F);
    float rim = surf_lerp(0.85F, 0.66F, s->torn) - q +
                (0.11F * lobes + 0.085F * ribs + 0.07F * blot) * surf_lerp(0.45F, 1, s->torn);
    rim = SURF_MIN(rim, surf_lerp(1.1F, 1, s->torn) - 0.1F - q + 0.11F * lobes) * radius * 0.45F;
    if (rim < -SPLASH_MARGIN) return (splash_point){.inset = rim};
    float mesh = SURF_MAX(FINEST_LACE, radius * 0.05F), stretch = mesh * (0.55F + 0.7F * q);
    float lace = surf_photo_plane_noise(s->seed + 4, u.x / stretch, u.y / stretch, 2, 0.4F);
    float whole = 2.15F + 3 * (1 - s->torn) - 3.1F * q + 0.6F * blot + 0.45F * ribs + lace;
    float inset = -photo_join(-rim, -whole * mesh * 0.36F, 0.5F);
    float skin = photo_exp((0.66F * blot + 0.42F * ribs + 0.2F * lace) * (0.4F + 0.6F * s->torn) +
                           1.9F * (0.42F - SURF_MIN(q, 1.0F)));
    float lip = photo_exp(-SURF_MAX(inset, 0.0F) / LIP_WIDTH);
    return (splash_point){inset, 3, (0.105F * skin + 0.11F * lip) * PHOTO_MM, 0};
}
