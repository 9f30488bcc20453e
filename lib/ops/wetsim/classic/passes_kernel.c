/* One tick of a run of tiles: drip into scratch that has a rim of one texel, then spread and
 * advance out of it in a single sweep. */
#include "ops/wetsim/classic/passes.h"

#include "base/maths.h"
#include "ops/wetsim/classic/lanes16.h"

#define INLINE static inline __attribute__((always_inline))

enum {
    RUN_WIDTH = SURF_RUN_TILES * SURF_TILE_WIDTH,
    PITCH = RUN_WIDTH + 16,
    SCRATCH = PITCH * (SURF_TILE_HEIGHT + 2),
    ORIGIN = PITCH + 1 /* of the run's first texel */
};

typedef struct dripped {
    _Alignas(64) uint16_t amount[SCRATCH];
    uint16_t age[SCRATCH];
    uint16_t wet[SCRATCH]; /* all ones or 0 */
} dripped;

/* For each column, not 0 where liquid stirs: near the top, in any row, and near the bottom. */
typedef struct stirring {
    _Alignas(64) uint16_t rows[3][RUN_WIDTH];
} stirring;

typedef struct dials {
    u16v hold, span, soak_whole, soak_high, soak_low;
    i16v flux_q15;
    float flux_rate;
} dials;

INLINE dials splat_rules(const surf_classic_rules *rules) {
    return (dials){u16v_splat(rules->hold),
                   u16v_splat(rules->span),
                   u16v_splat(rules->soak_whole),
                   u16v_splat((uint16_t)(rules->soak_q32 >> 16)),
                   u16v_splat((uint16_t)rules->soak_q32),
                   i16v_splat(rules->flux_q15),
                   rules->flux_rate};
}

/* ---- Drip ------------------------------------------------------------------------------------ */

INLINE void drip(const dials *d, const surf_tile_run *run, ptrdiff_t uphill, dripped *out) {
    int width = run->tiles * SURF_TILE_WIDTH + 2;
    for (int y = 0; y < SURF_TILE_HEIGHT + 2; y++) {
        const uint16_t *amounts = run->from.amount + (y - 1) * run->stride - 1;
        const uint16_t *ages = run->from.age + (y - 1) * run->stride - 1;
        for (int x = 0; x < width; x += LANES16) {
            u16v amount = u16v_load(amounts + x), age = u16v_load(ages + x);
            u16v above_age = u16v_load(ages + x + uphill);
            u16v leaves = u16v_excess(amount, d->hold) & (u16v)(age != d->span);
            u16v arrives = u16v_excess(u16v_load(amounts + x + uphill), d->hold) &
                           (u16v)(above_age != d->span);
            u16v unfed = (u16v)(arrives == 0);
            /* All ones loses to any age: an empty texel that is fed takes the parcel's. */
            age = u16v_min(age | ((u16v)(amount == 0) & ~unfed), above_age | unfed);
            amount = u16v_min(amount - leaves + arrives, u16v_splat(255));
            u16v_store(out->amount + y * PITCH + x, amount);
            u16v_store(out->age + y * PITCH + x, age);
            u16v_store(out->wet + y * PITCH + x, (u16v)(age != d->span));
        }
    }
}

static void make_dry(dripped *scratch, uint16_t span, int left, int top, int right, int bottom) {
    for (int y = top; y < bottom; y++)
        for (int at = ORIGIN + y * PITCH + left; at < ORIGIN + y * PITCH + right; at++) {
            scratch->amount[at] = scratch->wet[at] = 0;
            scratch->age[at] = span;
        }
}

/* What dripped over the border is gone. */
static void clip_to_canvas(dripped *scratch, uint16_t span, const surf_tile_run *run) {
    int right = run->tiles * SURF_TILE_WIDTH + 1, bottom = SURF_TILE_HEIGHT + 1;
    int width = run->canvas_width - run->left, height = run->canvas_height - run->top;
    if (run->left == 0) make_dry(scratch, span, -1, -1, 0, bottom);
    if (run->top == 0) make_dry(scratch, span, -1, -1, right, 0);
    if (width < right) make_dry(scratch, span, width, -1, right, bottom);
    if (height < bottom) make_dry(scratch, span, -1, height, right, bottom);
}

/* ---- Spread and advance ---------------------------------------------------------------------- */

INLINE i32v rounded_product(i32v whole, float rate) {
    f32v product = f32v_from_int(whole) * rate;
    /* Twice the product is exact, where adding a half would round. */
    return i32v_from_float(product + product) - i32v_from_float(product);
}

INLINE i16v flux(const dials *d, i16v difference, bool in_floats) {
    if (!in_floats) return i16v_mul_q15(difference, d->flux_q15);
    i32v even = rounded_product((i32v)((u32v)difference << 16) >> 16, d->flux_rate);
    i32v odd = rounded_product((i32v)difference >> 16, d->flux_rate);
    return (i16v)(((u32v)even & 0xffff) | (u32v)odd << 16);
}

/* The top 16 bits of the fraction that has soaked in by this age, beyond whole units. */
INLINE u16v soak_fraction(const dials *d, u16v age) {
    return age * d->soak_high + u16v_mul_high(age, d->soak_low);
}

/* One vector of texels. Returns lanes that are not 0 where liquid flowed or is about to drip. */
INLINE u16v spread_and_advance(const dials *d, const dripped *in, int at, uint16_t *amount_out,
                               uint16_t *age_out, bool in_floats) {
    static const int sides[4] = {-1, 1, -PITCH, PITCH};
    i16v own = i16v_load(in->amount + at), gain = {0}, flows = {0};
    u16v wet = u16v_load(in->wet + at), age = u16v_load(in->age + at), youngest = age;
#pragma GCC unroll 4
    for (int side = 0; side < 4; side++) {
        int other = at + sides[side];
        i16v difference = (i16v_load(in->amount + other) - own) & i16v_load(in->wet + other);
        i16v inflow = flux(d, difference, in_floats);
        gain += inflow;
        flows |= inflow;
        youngest = u16v_min(youngest, u16v_load(in->age + other) | (u16v)(inflow < 1));
    }
    i16v level = i16v_min(i16v_max(own + (gain & (i16v)wet), (i16v){0}), i16v_splat(255));
    /* A unit soaks in whenever the fraction wraps around. */
    u16v older = youngest + 1;
    u16v soaked = d->soak_whole - (u16v)(soak_fraction(d, older) < soak_fraction(d, youngest));
    u16v amount = u16v_excess((u16v)level, soaked & wet);
    u16v_store(amount_out, amount);
    u16v_store(age_out, u16v_select((i16v)wet, older & (u16v)(amount != 0), age));
    return ((u16v)flows | u16v_excess((u16v)own, d->hold)) & wet;
}

INLINE void sweep(const dials *d, const surf_tile_run *run, const dripped *in, stirring *stirs,
                  bool in_floats) {
    int width = run->tiles * SURF_TILE_WIDTH;
    for (int y = 0; y < SURF_TILE_HEIGHT; y++) {
        uint16_t *amounts = run->to.amount + y * run->stride, *ages = run->to.age + y * run->stride;
        uint16_t *marks =
            stirs->rows[(y >= SURF_TILE_REACH) + (y >= SURF_TILE_HEIGHT - SURF_TILE_REACH)];
        for (int x = 0; x < width; x += LANES16) {
            int at = ORIGIN + y * PITCH + x;
            u16v stirred = spread_and_advance(d, in, at, amounts + x, ages + x, in_floats);
            u16v_store(marks + x, u16v_load(marks + x) | stirred);
        }
    }
}

/* ---- What the next ticks hold ---------------------------------------------------------------- */

static uint32_t stirred_tiles(const stirring *stirs, int left) {
    uint32_t bands[3];
    for (int band = 0; band < 3; band++) {
        const uint16_t *marks = stirs->rows[band] + left;
        u16v any = {0};
        for (int x = 0; x < SURF_TILE_WIDTH; x += LANES16) any |= u16v_load(marks + x);
        bands[band] = (marks[0] | marks[1] ? 1U : 0) | (u16v_any(any) ? 2U : 0) |
                      (marks[SURF_TILE_WIDTH - 2] | marks[SURF_TILE_WIDTH - 1] ? 4U : 0);
    }
    return bands[0] | (bands[0] | bands[1] | bands[2]) << 3 | bands[2] << 6;
}

/* Two texels that only age stay within one unit of their difference, since the ground drinks from
 * both at one rate. So only an edge at the brink can begin to flow, only if its lower end is nearer
 * to losing a unit than its higher, and not before it loses one. */
static uint32_t brink_ticks(const surf_classic_rules *rules, const dripped *in, int a, int b) {
    int low = in->amount[a] < in->amount[b] ? a : b, high = a + b - low;
    uint32_t low_phase = (uint32_t)in->age[low] * rules->soak_rest % rules->span;
    uint32_t high_phase = (uint32_t)in->age[high] * rules->soak_rest % rules->span;
    if (in->amount[low] == 0 || low_phase <= high_phase) return SURF_CALM_FOREVER;
    return (uint32_t)surf_ceil_div(rules->span - low_phase, rules->soak_rest);
}

INLINE u16v at_the_brink(const dripped *in, int at, int other, u16v brink) {
    u16v a = u16v_load(in->amount + at), b = u16v_load(in->amount + other);
    u16v out_of_step = (u16v)(u16v_load(in->age + at) != u16v_load(in->age + other));
    return (u16v)((u16v_excess(a, b) | u16v_excess(b, a)) == brink) & out_of_step &
           u16v_load(in->wet + at) & u16v_load(in->wet + other);
}

/* Over the edges between `rows` rows of a tile from `first` and the texels `step` further on. */
static uint32_t calm_edges(const surf_classic_rules *rules, const dripped *in, int first, int rows,
                           int step) {
    uint32_t calm = SURF_CALM_FOREVER;
    u16v brink = u16v_splat(rules->calm_difference);
    for (int row = first; row < first + rows * PITCH; row += PITCH)
        for (int at = row; at < row + SURF_TILE_WIDTH; at += LANES16) {
            u16v tense = at_the_brink(in, at, at + step, brink);
            if (!u16v_any(tense)) continue;
            for (int lane = 0; lane < LANES16; lane++) {
                if (!tense[lane]) continue;
                uint32_t ticks = brink_ticks(rules, in, at + lane, at + lane + step);
                calm = SURF_MIN(calm, ticks);
            }
        }
    return calm;
}

static uint32_t calm_ticks(const surf_classic_rules *rules, const dripped *in, int left) {
    if (rules->soak_rest == 0) return SURF_CALM_FOREVER;
    uint32_t down = calm_edges(rules, in, ORIGIN + left - PITCH, SURF_TILE_HEIGHT + 1, PITCH);
    uint32_t right = calm_edges(rules, in, ORIGIN + left, SURF_TILE_HEIGHT, 1);
    uint32_t calm = SURF_MIN(down, right);
    for (int y = 0; y < SURF_TILE_HEIGHT; y++) {
        int at = ORIGIN + y * PITCH + left, difference = in->amount[at] - in->amount[at - 1];
        if (SURF_MAX(difference, -difference) != rules->calm_difference) continue;
        uint32_t ticks = in->wet[at] & in->wet[at - 1] ? brink_ticks(rules, in, at, at - 1) : calm;
        calm = SURF_MIN(calm, ticks);
    }
    return calm;
}

void KERNEL(surf_classic_step)(const surf_classic_rules *rules, const surf_tile_run *run,
                               surf_tile_outlook *outlooks) {
    const dials d = splat_rules(rules);
    const surf_tile_run own = *run; /* which no store can then be thought to change */
    dripped scratch;
    stirring stirs = {0};
    drip(&d, &own, -(rules->step_y * own.stride + rules->step_x), &scratch);
    clip_to_canvas(&scratch, rules->span, run);
    if (rules->flux_q15 >= 0)
        sweep(&d, &own, &scratch, &stirs, false);
    else
        sweep(&d, &own, &scratch, &stirs, true);
    for (int tile = 0; tile < own.tiles; tile++) {
        int left = tile * SURF_TILE_WIDTH;
        uint32_t stirred = stirred_tiles(&stirs, left);
        outlooks[tile] =
            (surf_tile_outlook){stirred, stirred ? 1 : calm_ticks(rules, &scratch, left)};
    }
}

/* ---- Ageing alone ---------------------------------------------------------------------------- */

INLINE u16v soaked_by(const dials *d, u16v age) {
    u16v carry = (u16v)(soak_fraction(d, age) < age * d->soak_high);
    return age * d->soak_whole + u16v_mul_high(age, d->soak_high) - carry;
}

bool KERNEL(surf_classic_age)(const surf_classic_rules *rules, surf_planes from, surf_planes to,
                              ptrdiff_t stride, uint16_t ticks) {
    const dials d = splat_rules(rules);
    u16v liquid = {0};
    for (ptrdiff_t row = 0; row < SURF_TILE_HEIGHT * stride; row += stride)
        for (ptrdiff_t at = row; at < row + SURF_TILE_WIDTH; at += LANES16) {
            u16v age = u16v_load(from.age + at);
            u16v older = age + u16v_min(d.span - age, u16v_splat(ticks));
            u16v soaked = soaked_by(&d, older) - soaked_by(&d, age);
            u16v amount = u16v_excess(u16v_load(from.amount + at), soaked);
            /* Texels beyond the canvas are empty, yet stay dry. */
            older &= (u16v)(amount != 0) | (u16v)(age == d.span);
            u16v_store(to.amount + at, amount);
            u16v_store(to.age + at, older);
            liquid |= amount & (u16v)(older != d.span);
        }
    return u16v_any(liquid);
}
