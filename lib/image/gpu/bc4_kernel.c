/* The encoder of one channel: BC4, each half of BC5, and BC3's alpha. With only two ends to find,
 * it tries a grid of pairs round the lowest and highest texel, and then the neighbours of the best.
 * GPUs keep more than 8 bits of a step, so it aims at the exact ones. */
#include "image/gpu/lanes.h"

enum { ALPHA = 3 };

/* How many points of the grid lie outside the extremes, and inside them. */
typedef struct reach {
    int8_t outside, inside;
} reach;

typedef struct preset {
    reach eight, six; /* with eight values; and with six, 0 and 255 */
    uint8_t polishes;
    uint8_t fineness; /* the grid has this many points to the texels' range, where that is wide */
} preset;

static const preset presets[3] = {
    {{1, 1}, {0, 0}, 0, 32},
    {{3, 3}, {1, 2}, 1, 32},
    {{8, 7}, {4, 6}, 2, 64},
};

typedef struct ramp {
    f32v low, high, error;
} ramp;

typedef struct channel {
    f32v values[16];
    f32v to_extreme[16]; /* the squared distance to 0 or to 255 */
    f32v low_limit, high_limit;
} channel;

KERNEL_INLINE void try_ends(const channel *c, bool six, f32v low, f32v high, ramp *best) {
    float steps = six ? 5 : 7;
    low = f32v_min(f32v_max(low, (f32v){0}), six ? f32v_splat(255) : c->low_limit);
    high = f32v_max(f32v_min(high, f32v_splat(255)), six ? low : f32v_max(c->high_limit, low + 1));
    f32v step = (high - low) * (1 / steps), scale = steps / f32v_max(high - low, f32v_splat(1));
    f32v sums[2] = {0};
    for (int i = 0; i < 16; i++) {
        f32v above = c->values[i] - low;
        f32v miss = f32v_round_within(above * scale, steps) * step - above;
        sums[i % 2] += six ? f32v_min(miss * miss, c->to_extreme[i]) : miss * miss;
    }
    f32v error = sums[0] + sums[1];
    i32v better = error < best->error;
    *best = (ramp){f32v_select(better, low, best->low), f32v_select(better, high, best->high),
                   f32v_min(error, best->error)};
}

KERNEL_INLINE ramp search(const channel *c, bool six, f32v low, f32v high, const preset *p) {
    reach r = six ? p->six : p->eight;
    f32v stride = f32v_max((high - low) / (float)p->fineness, f32v_splat(1));
    ramp best = {.error = f32v_splat(INFINITY)};
    for (int i = -r.outside; i <= r.inside; i++)
        for (int j = -r.outside; j <= r.inside; j++)
            try_ends(c, six, f32v_round(low + stride * (float)i),
                     f32v_round(high - stride * (float)j), &best);
    for (int round = 0; round < p->polishes; round++) {
        ramp from = best;
        for (int i = -1; i <= 1; i++)
            for (int j = -1; j <= 1; j++)
                if (i || j) try_ends(c, six, from.low + (float)i, from.high + (float)j, &best);
    }
    return best;
}

/* Each texel's index as it is stored, a nibble each. Eight values run down from the high end, and
 * six up from the low one; both go 0, 2, 3 ... 1. */
static void find_indices(const channel *c, ramp r, i32v six, i32v nibbles[2]) {
    f32v steps = f32v_select(six, f32v_splat(5), f32v_splat(7));
    f32v step = (r.high - r.low) / steps, scale = steps / f32v_max(r.high - r.low, f32v_splat(1));
    nibbles[0] = nibbles[1] = (i32v){0};
    for (int i = 0; i < 16; i++) {
        f32v above = c->values[i] - r.low;
        f32v place = f32v_min(f32v_round_within(above * scale, 7), steps);
        f32v miss = place * step - above;
        place = f32v_select(six, place, steps - place);
        i32v index =
            i32v_select(place == steps, i32v_splat(1), i32v_from_float(place) - (place > 0));
        index =
            i32v_select(six & (c->to_extreme[i] < miss * miss), 6 - (c->values[i] > 127), index);
        nibbles[i / 8] |= index << 4 * (i % 8);
    }
}

static void encode(channel *c, const preset *p, bool keeps_extremes, uint8_t *const *out,
                   size_t offset) {
    f32v low = f32v_splat(255), high = {0}, inner_low = low, inner_high = high;
    for (int i = 0; i < 16; i++) {
        low = f32v_min(c->values[i], low);
        high = f32v_max(c->values[i], high);
    }
    /* A texel within half a step of 0 or 255 needs none of the six values. */
    f32v margin = (high - low) * 0.06F;
    for (int i = 0; i < 16; i++) {
        f32v value = c->values[i], distance = f32v_min(value, 255 - value);
        c->to_extreme[i] = distance * distance;
        inner_low = f32v_select(distance > margin, f32v_min(value, inner_low), inner_low);
        inner_high = f32v_select(distance > margin, f32v_max(value, inner_high), inner_high);
    }
    i32v keeps = i32v_splat(-(int32_t)keeps_extremes);
    c->low_limit = f32v_select(keeps & (low == 0), low, f32v_splat(254));
    c->high_limit = f32v_select(keeps & (high == 255), high, (f32v){0});
    ramp eight = search(c, false, low, high, p);
    ramp best = search(c, true, inner_low, f32v_max(inner_low, inner_high), p);
    i32v six = best.error <= eight.error, nibbles[2];
    best.low = f32v_select(six, best.low, eight.low);
    best.high = f32v_select(six, best.high, eight.high);
    find_indices(c, best, six, nibbles);
    i32v ends =
        i32v_from_float(f32v_select(six, best.low + 256 * best.high, best.high + 256 * best.low));
    for (int lane = 0; lane < LANES; lane++)
        surf_store_le64(out[lane] + offset,
                        (uint32_t)ends[lane] | surf_close_nibbles(nibbles_of_lane(nibbles, lane), 3)
                                                   << 16);
}

void KERNEL(surf_bc4_encode)(const surf_block_batch *batch, surf_quality quality, uint32_t number,
                             size_t offset) {
    for (int first = 0; first < SURF_BATCH; first += LANES) {
        channel c;
        load_channel(batch->texels, first, 8 * number, 255, c.values);
        encode(&c, &presets[quality], number == ALPHA, batch->out + first, offset);
    }
}
