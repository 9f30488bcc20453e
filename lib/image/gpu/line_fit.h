/* The core of the BC1, BC6H and BC7 encoders, for their kernel files: two ends and an index for
 * each texel, so that the points between the ends lie as near to the texels as they can.
 *
 * The line starts along the covariance's main axis. Then indices and ends are found in turn, the
 * one by projection and the other by least squares, as in Lloyd's algorithm. The two ends are
 * rounded together, each making up for the other's step, and for each choice of p-bits. */
#ifndef SURF_IMAGE_GPU_LINE_FIT_H
#define SURF_IMAGE_GPU_LINE_FIT_H

#include "image/gpu/lanes.h"

typedef enum line_family { LINE_BC1, LINE_BC6H, LINE_BC7 } line_family;

/* A constant at each use, so that each gets code of its own. */
typedef struct line_shape {
    line_family family;
    int channels;
    bool masked; /* only some texels are members */
    bool strict; /* the last channel's errors have weights */
} line_shape;

typedef struct line_texels {
    const f32v *channels[4]; /* sixteen of each */
    const f32v *members;     /* 1 or 0 */
    const f32v *strictness;
} line_texels;

/* BC7's p-bit is the lowest bit of all of an end's channels. */
typedef enum line_p_bits { P_NONE, P_SHARED, P_EACH, P_ONES } line_p_bits;

typedef struct line_format {
    uint8_t bits[4]; /* of an end, with its p-bit */
    uint8_t steps;   /* the highest index */
    uint8_t p_bits;  /* a line_p_bits */
} line_format;

typedef struct line_effort {
    uint8_t starts; /* of line_starts: up to 8 for BC1 and for sixteen indices, else 5 */
    uint8_t rounds; /* from each */
    bool both;      /* try the indices on both sides of a texel, since rounding may favour either */
} line_effort;

typedef struct line_fit {
    f32v ends[2][4]; /* as the decoder widens them */
    i32v indices[2]; /* a nibble each; 0 for a texel that is no member */
    f32v error;      /* the sum of squares */
} line_fit;

/* Where the ends start, from the outermost texels: inward in steps of the index, and outward in
 * steps of an end. Lloyd's algorithm stops at the first minimum that it meets, so more starts gain
 * more than more rounds do. */
typedef struct line_inset {
    float low, high, slack;
} line_inset;

/* Each was found by a random search on photographs, as the one that adds most to those before it.
 */
static inline const line_inset *line_starts(line_family family, int steps) {
    static const line_inset bc1[] = {{0.2F, 0.25F, 0.15F},   {0.5F, -1, 0.25F},
                                     {-0.65F, 0.4F, 0},      {0.55F, 0.2F, 0.5F},
                                     {-0.3F, 0.1F, -0.6F},   {1.15F, -0.75F, -0.05F},
                                     {-0.5F, -0.35F, 0.25F}, {-1.5F, 1.1F, 0.05F}};
    static const line_inset sixteen[] = {{0.3F, 0.3F, 0.1F},      {-0.75F, 0.25F, 0.25F},
                                         {-0.05F, -2.2F, -0.05F}, {0.2F, -0.95F, -0.25F},
                                         {-1.85F, -0.7F, 0.5F},   {-0.25F, 0.3F, -0.15F},
                                         {-0.55F, -0.8F, 0},      {-2.1F, 0.3F, 0.05F}};
    static const line_inset fewer[] = {{0.2F, 0.2F, 0.2F},
                                       {0.45F, -1, 0.2F},
                                       {-1.1F, 0.3F, 0.25F},
                                       {-1.1F, -0.95F, 0.4F},
                                       {-0.3F, 0, -0.35F}};
    return family == LINE_BC1 ? bc1 : steps == 15 ? sixteen : fewer;
}

/* The texels about their mean. */
typedef struct line_cloud {
    f32v count, mean[4], offsets[4][16];
} line_cloud;

/* Over the members, with w for a texel's weight from 0 to 1. */
typedef struct line_sums {
    f32v w, ww, w_offset[4];
} line_sums;

KERNEL_INLINE void line_centre(line_shape shape, const line_texels *texels, line_cloud *cloud) {
    cloud->count = f32v_splat(shape.masked ? 0 : 16);
    for (int i = 0; shape.masked && i < 16; i++) cloud->count += texels->members[i];
    cloud->count = f32v_max(cloud->count, f32v_splat(1));
    EACH_CHANNEL (c, shape) {
        const f32v *values = texels->channels[c];
        f32v sum = {0};
        for (int i = 0; i < 16; i++)
            sum += shape.masked ? values[i] * texels->members[i] : values[i];
        f32v mean = cloud->mean[c] = sum / cloud->count;
        for (int i = 0; i < 16; i++)
            cloud->offsets[c][i] =
                shape.masked ? (values[i] - mean) * texels->members[i] : values[i] - mean;
    }
}

/* By the power method, from the channel that varies most. It is not of unit length. */
KERNEL_INLINE void line_axis(line_shape shape, const line_cloud *cloud, f32v axis[4]) {
    f32v covariance[4][4] = {0}, trace = f32v_splat(0x1p-10F), widest = f32v_splat(-1);
    for (int i = 0; i < 16; i++)
        EACH_CHANNEL (a, shape)
            EACH_CHANNEL (b, shape)
                if (b >= a) covariance[a][b] += cloud->offsets[a][i] * cloud->offsets[b][i];
    EACH_CHANNEL (a, shape) trace += covariance[a][a];
    f32v scale = 1 / trace;
    EACH_CHANNEL (a, shape)
        EACH_CHANNEL (b, shape)
            if (b >= a) covariance[b][a] = covariance[a][b] *= scale;
    EACH_CHANNEL (a, shape) axis[a] = covariance[0][a];
    EACH_CHANNEL (a, shape) {
        i32v wider = covariance[a][a] > widest;
        widest = f32v_max(covariance[a][a], widest);
        EACH_CHANNEL (b, shape) axis[b] = f32v_select(wider, covariance[a][b], axis[b]);
    }
    for (int round = 0; round < 3; round++) {
        f32v next[4] = {0};
        EACH_CHANNEL (a, shape)
            EACH_CHANNEL (b, shape) next[a] += covariance[a][b] * axis[b];
        EACH_CHANNEL (a, shape) axis[a] = next[a];
    }
}

/* Each texel's place along the axis, from 0 to 1. Where all are alike it is a little under a half,
 * since a point between two ends is finer than an end. Returns the line's extent in its widest
 * channel. */
KERNEL_INLINE f32v line_places(line_shape shape, const line_cloud *cloud, f32v places[16]) {
    f32v axis[4] = {f32v_splat(1)}, low = {0}, high = {0};
    if (shape.channels > 1) line_axis(shape, cloud, axis);
    for (int i = 0; i < 16; i++) {
        places[i] = cloud->offsets[0][i] * axis[0];
        EACH_CHANNEL (c, shape)
            if (c) places[i] += cloud->offsets[c][i] * axis[c];
        low = f32v_min(places[i], low);
        high = f32v_max(places[i], high);
    }
    i32v flat = high - low < 0x1p-12F;
    f32v scale = 1 / f32v_select(flat, f32v_splat(1), high - low);
    low = f32v_select(flat, f32v_splat(-0.4F), low);
    for (int i = 0; i < 16; i++) places[i] = (places[i] - low) * scale;
    f32v widest = {0}, length = f32v_splat(0x1p-40F);
    EACH_CHANNEL (c, shape) {
        widest = f32v_max(f32v_abs(axis[c]), widest);
        length += axis[c] * axis[c];
    }
    return f32v_select(flat, (f32v){0}, (high - low) * widest / length);
}

KERNEL_INLINE f32v line_weight(line_shape shape, f32v index, float per_step) {
    const float in_64ths = ROUNDER / 64;
    return shape.family == LINE_BC1 ? index * per_step : (index * per_step + in_64ths) - in_64ths;
}

KERNEL_INLINE void line_add(line_shape shape, const line_texels *texels, const line_cloud *cloud,
                            int i, f32v weight, line_sums *sums) {
    if (shape.masked) weight *= texels->members[i];
    sums->w += weight;
    sums->ww += weight * weight;
    EACH_CHANNEL (c, shape) sums->w_offset[c] += weight * cloud->offsets[c][i];
}

/* `end_step` is the distance between the values that an end can have, as a share of the line. */
KERNEL_INLINE line_sums line_start(line_shape shape, const line_texels *texels,
                                   const line_cloud *cloud, const f32v places[16], float steps,
                                   f32v end_step, const line_inset *inset) {
    float per_step = 1 / steps;
    f32v low = inset->low * per_step - inset->slack * end_step;
    f32v high = inset->high * per_step - inset->slack * end_step;
    f32v scale = steps / f32v_max(1 - low - high, f32v_splat(0.25F)), offset = low * scale;
    line_sums sums = {0};
    for (int i = 0; i < 16; i++) {
        f32v index = f32v_round_within(places[i] * scale - offset, steps);
        line_add(shape, texels, cloud, i, line_weight(shape, index, per_step), &sums);
    }
    return sums;
}

/* The values that one channel of an end can have, with one p-bit. */
typedef struct line_grid {
    float scale, bias, top, step, base;
} line_grid;

KERNEL_INLINE line_grid line_grid_of(line_shape shape, int bits, bool has_p, float p) {
    float codes = (float)(1 << bits), stride = has_p ? 2 : 1;
    if (shape.family == LINE_BC6H) {
        float step = 65536 / codes, base = bits < 16 ? step / 2 : 0;
        return (line_grid){1 / step, -base / step, codes - 1, step, base};
    }
    /* Repeating a code's top bits below it is multiplying by this, and rounding down. */
    float widen = 256 / codes + (bits < 8 ? 256 / (codes * codes) : 0);
    return (line_grid){(codes - 1) / 255 / stride, -p / stride, codes / stride - 1, widen * stride,
                       p * widen - 63.0F / 128};
}

KERNEL_INLINE f32v line_snap(line_shape shape, const line_grid *grid, f32v value) {
    f32v code = f32v_round_within(value * grid->scale + grid->bias, grid->top);
    f32v widened = code * grid->step + grid->base;
    if (shape.family != LINE_BC6H) return f32v_round(widened);
    widened = f32v_select(code == grid->top, f32v_splat(65535), widened);
    return f32v_select(code == 0, (f32v){0}, widened);
}

/* With the indices fixed, moving the ends by a and b from the best ones adds this much error:
 * aa a a + 2 ab a b + bb b b. */
typedef struct line_bowl {
    f32v aa, ab, bb, b_per_a, a_per_b, best[2][4];
} line_bowl;

KERNEL_INLINE line_bowl line_solve(line_shape shape, const line_cloud *cloud,
                                   const line_sums *sums) {
    f32v mean_w = sums->w / cloud->count, spread = sums->ww - sums->w * mean_w;
    f32v scale =
        f32v_select(spread > 0x1p-10F, 1 / f32v_max(spread, f32v_splat(0x1p-10F)), (f32v){0});
    line_bowl bowl;
    bowl.ab = sums->w - sums->ww;
    bowl.aa = cloud->count - sums->w - bowl.ab + 0x1p-6F;
    bowl.bb = sums->ww + 0x1p-6F;
    bowl.b_per_a = bowl.ab / bowl.bb;
    bowl.a_per_b = bowl.ab / bowl.aa;
    EACH_CHANNEL (c, shape) {
        f32v slope = sums->w_offset[c] * scale;
        bowl.best[0][c] = cloud->mean[c] - slope * mean_w;
        bowl.best[1][c] = bowl.best[0][c] + slope;
    }
    return bowl;
}

KERNEL_INLINE f32v line_climb(const line_bowl *bowl, f32v a, f32v b) {
    f32v across = bowl->ab * b;
    return (bowl->aa * a + across + across) * a + bowl->bb * b * b;
}

/* Rounds each end in turn and lets the other make up for it. Returns the error that this adds. */
KERNEL_INLINE f32v line_round_channel(line_shape shape, const line_bowl *bowl, int c,
                                      const line_grid *first, const line_grid *second, f32v *a,
                                      f32v *b) {
    f32v best_a = bowl->best[0][c], best_b = bowl->best[1][c];
    f32v a1 = line_snap(shape, first, best_a), b2 = line_snap(shape, second, best_b);
    f32v b1 = line_snap(shape, second, best_b - (a1 - best_a) * bowl->b_per_a);
    f32v a2 = line_snap(shape, first, best_a - (b2 - best_b) * bowl->a_per_b);
    f32v one = line_climb(bowl, a1 - best_a, b1 - best_b);
    f32v two = line_climb(bowl, a2 - best_a, b2 - best_b);
    *a = f32v_select(two < one, a2, a1);
    *b = f32v_select(two < one, b2, b1);
    return f32v_min(two, one);
}

KERNEL_INLINE void line_round(line_shape shape, const line_bowl *bowl, line_p_bits p_bits,
                              line_grid grids[4][2], f32v ends[2][4]) {
    /* Bit n is set if the ends may have the p-bits n % 2 and n / 2. */
    static const uint8_t allowed[] = {[P_NONE] = 1, [P_SHARED] = 9, [P_EACH] = 15, [P_ONES] = 8};
    f32v least = f32v_splat(INFINITY);
    for (int n = 0; n < (shape.family == LINE_BC7 ? 4 : 1); n++) {
        if (!(allowed[p_bits] >> n & 1)) continue;
        f32v a[4], b[4], added = {0};
        EACH_CHANNEL (c, shape)
            added += line_round_channel(shape, bowl, c, &grids[c][n % 2], &grids[c][n / 2], &a[c],
                                        &b[c]);
        i32v better = added < least;
        least = f32v_min(added, least);
        EACH_CHANNEL (c, shape) {
            ends[0][c] = f32v_select(better, a[c], ends[0][c]);
            ends[1][c] = f32v_select(better, b[c], ends[1][c]);
        }
    }
}

/* BC7 rounds a half up, and a point of the line is in 64ths, so `start` is 1/128 above the end. */
KERNEL_INLINE f32v line_miss(line_shape shape, const line_texels *texels, int i,
                             const f32v start[4], const f32v span[4], f32v weight) {
    f32v sum = {0};
    EACH_CHANNEL (c, shape) {
        f32v point = start[c] + span[c] * weight;
        f32v miss = (shape.family == LINE_BC7 ? f32v_round(point) : point) - texels->channels[c][i];
        miss *= shape.strict && c == shape.channels - 1 ? miss * texels->strictness[i] : miss;
        sum = c ? sum + miss : miss;
    }
    return sum;
}

/* Finds the indices and the error of the fit's ends. */
KERNEL_INLINE line_sums line_assign(line_shape shape, const line_texels *texels,
                                    const line_cloud *cloud, float steps, bool both,
                                    line_fit *fit) {
    f32v start[4], span[4], along[4], length = f32v_splat(0x1p-10F), error = {0};
    EACH_CHANNEL (c, shape) {
        start[c] = fit->ends[0][c] + (shape.family == LINE_BC7 ? 1.0F / 128 : 0);
        span[c] = fit->ends[1][c] - fit->ends[0][c];
        length += span[c] * span[c];
    }
    f32v scale = steps / length, origin = f32v_splat(both ? -0.5F : 0);
    EACH_CHANNEL (c, shape) {
        along[c] = span[c] * scale;
        origin += (cloud->mean[c] - fit->ends[0][c]) * along[c];
    }
    line_sums sums = {0};
    float per_step = 1 / steps;
    for (int half = 0; half < 2; half++) {
        u32v nibbles = {0};
        for (int i = 8 * half + 7; i >= 8 * half; i--) {
            f32v place = origin;
            EACH_CHANNEL (c, shape) place += cloud->offsets[c][i] * along[c];
            f32v index = f32v_round_within(place, both ? steps - 1 : steps);
            f32v weight = line_weight(shape, index, per_step);
            f32v miss = line_miss(shape, texels, i, start, span, weight);
            if (both) {
                f32v next_weight = line_weight(shape, index + 1, per_step);
                f32v next = line_miss(shape, texels, i, start, span, next_weight);
                index = f32v_select(next < miss, index + 1, index);
                weight = f32v_select(next < miss, next_weight, weight);
                miss = f32v_min(next, miss);
            }
            error += shape.masked ? miss * texels->members[i] : miss;
            nibbles = nibbles << 4 |
                      (u32v)i32v_from_float(shape.masked ? index * texels->members[i] : index);
            line_add(shape, texels, cloud, i, weight, &sums);
        }
        fit->indices[half] = (i32v)nibbles;
    }
    fit->error = error;
    return sums;
}

KERNEL_INLINE void line_keep_better(line_shape shape, line_fit *best, const line_fit *fit) {
    i32v better = fit->error < best->error;
    best->error = f32v_min(fit->error, best->error);
    for (int i = 0; i < 2; i++) {
        best->indices[i] = i32v_select(better, fit->indices[i], best->indices[i]);
        EACH_CHANNEL (c, shape)
            best->ends[i][c] = f32v_select(better, fit->ends[i][c], best->ends[i][c]);
    }
}

/* Least squares would move an end off 0 or 255, so a strict channel first tries its extremes. */
KERNEL_INLINE void line_try_extremes(line_shape shape, const line_texels *texels,
                                     const line_cloud *cloud, const line_grid *grid, float steps,
                                     line_fit *fit) {
    f32v low = texels->channels[0][0], high = low;
    for (int i = 1; i < 16; i++) {
        low = f32v_min(texels->channels[0][i], low);
        high = f32v_max(texels->channels[0][i], high);
    }
    fit->ends[0][0] = line_snap(shape, grid, low);
    fit->ends[1][0] = line_snap(shape, grid, high);
    line_assign(shape, texels, cloud, steps, false, fit);
}

KERNEL_INLINE void line_search(line_shape shape, const line_texels *texels, line_format format,
                               line_effort effort, line_fit *out) {
    line_cloud cloud;
    line_grid grids[4][2];
    f32v places[16];
    float steps = format.steps;
    line_centre(shape, texels, &cloud);
    f32v extent = line_places(shape, &cloud, places);
    EACH_CHANNEL (c, shape)
        for (int p = 0; p < 2; p++)
            grids[c][p] = line_grid_of(shape, format.bits[c], format.p_bits != P_NONE, (float)p);
    f32v end_step = grids[0][0].step / f32v_max(extent, f32v_splat(grids[0][0].step));
    line_fit best = {.error = f32v_splat(INFINITY)}, fit = best;
    if (shape.strict && shape.channels == 1)
        line_try_extremes(shape, texels, &cloud, &grids[0][0], steps, &best);
    for (int start = 0; start < effort.starts; start++) {
        line_sums sums = line_start(shape, texels, &cloud, places, steps, end_step,
                                    line_starts(shape.family, format.steps) + start);
        for (int round = 0; round < effort.rounds; round++) {
            line_bowl bowl = line_solve(shape, &cloud, &sums);
            line_round(shape, &bowl, format.p_bits, grids, fit.ends);
            sums = shape.family == LINE_BC7 && effort.both
                       ? line_assign(shape, texels, &cloud, steps, true, &fit)
                       : line_assign(shape, texels, &cloud, steps, false, &fit);
            line_keep_better(shape, &best, &fit);
        }
    }
    *out = best;
}

/* Defines a search for one shape. */
typedef void line_searcher(const line_texels *texels, line_format format, line_effort effort,
                           line_fit *out);
#define LINE_SEARCHER(name, ...)                                                                   \
    static void name(const line_texels *texels, line_format format, line_effort effort,            \
                     line_fit *out) {                                                              \
        line_search((line_shape){__VA_ARGS__}, texels, format, effort, out);                       \
    }

#endif
