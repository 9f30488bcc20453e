/* For the BC6H and BC7 kernels: which partitions are worth fitting.
 *
 * A subset's error is about its variance off its main axis, plus a share of that along it, which
 * the indices' steps leave. Both follow from its sums of products: with covariance C, the variance
 * along the axis is nearly the root of the sum of C's squares. Sums are tabled for each set of
 * texels within a row, so a subset's take three additions, and the first subset's are the rest. */
#ifndef SURF_IMAGE_GPU_PARTITION_RANK_H
#define SURF_IMAGE_GPU_PARTITION_RANK_H

#include "image/gpu/line_fit.h"

enum { MOST_MOMENTS = 4 + 10, MOST_RANKED = 16 };

/* Each channel about the block's mean, and then each product of two. */
typedef struct moment_table {
    f32v rows[4][16][MOST_MOMENTS], total[MOST_MOMENTS];
} moment_table;

/* The lowest scores so far, each with its number in the low bits, which also settles ties. */
typedef struct ranking {
    int count;
    int among;         /* only so many of the partitions may be used */
    float along_share; /* of the variance along the axis, how much becomes error */
    i32v keys[MOST_RANKED];
} ranking;

KERNEL_INLINE ranking ranking_of(int count, int among, int steps) {
    ranking r = {count, among, .along_share = 0.6F / (float)(steps * steps)};
    for (int i = 0; i < count; i++) r.keys[i] = i32v_splat(INT32_MAX);
    return r;
}

KERNEL_INLINE void ranking_offer(ranking *r, f32v score, int number) {
    i32v key = ((i32v)f32v_max(score, (f32v){0}) & -SURF_PARTITIONS) | number;
    for (int i = 0; i < r->count; i++) {
        i32v kept = i32v_min(key, r->keys[i]);
        key = i32v_max(key, r->keys[i]);
        r->keys[i] = kept;
    }
}

KERNEL_INLINE i32v ranking_at(const ranking *r, int place) {
    return r->keys[place] & (SURF_PARTITIONS - 1);
}

KERNEL_INLINE int moment_count(line_shape shape) {
    return shape.channels * (shape.channels + 3) / 2;
}

KERNEL_INLINE void tabulate_moments(line_shape shape, const line_texels *texels,
                                    moment_table *table) {
    line_cloud cloud;
    line_centre(shape, texels, &cloud);
    int count = moment_count(shape);
    for (int row = 0; row < 4; row++) {
        f32v(*sums)[MOST_MOMENTS] = table->rows[row];
        for (int m = 0; m < count; m++) sums[0][m] = (f32v){0};
        for (int x = 0; x < 4; x++) {
            f32v own[MOST_MOMENTS];
            int m = 0;
            EACH_CHANNEL (a, shape) own[m++] = cloud.offsets[a][4 * row + x];
            EACH_CHANNEL (a, shape)
                EACH_CHANNEL (b, shape)
                    if (b >= a) own[m++] = own[a] * own[b];
            for (int set = 0; set < 1 << x; set++)
                for (m = 0; m < count; m++) sums[set | 1 << x][m] = sums[set][m] + own[m];
        }
        for (int m = 0; m < count; m++)
            table->total[m] = row ? table->total[m] + sums[15][m] : sums[15][m];
    }
}

/* Adds a subset's whole variance, and that along its axis. */
KERNEL_INLINE void add_variances(line_shape shape, const f32v *sums, uint32_t members, f32v *whole,
                                 f32v *along) {
    static const uint8_t ones[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    float share = 1 / (float)(ones[members & 15] + ones[members >> 4 & 15] +
                              ones[members >> 8 & 15] + ones[members >> 12]);
    f32v straight = {0}, crossed = {0};
    int m = shape.channels;
    EACH_CHANNEL (a, shape) {
        f32v mean = sums[a] * share;
        EACH_CHANNEL (b, shape) {
            if (b < a) continue;
            f32v entry = sums[m++] - mean * sums[b];
            if (a == b) *whole += entry;
            *(a == b ? &straight : &crossed) += entry * entry;
        }
    }
    *along += f32v_sqrt(straight + crossed + crossed);
}

KERNEL_INLINE void rank_partitions(line_shape shape, const moment_table *table, int subsets,
                                   ranking *rankings, int ranking_count) {
    int count = moment_count(shape), among = 0;
    for (const ranking *r = rankings; r < rankings + ranking_count; r++)
        if (r->count && r->among > among) among = r->among;
    for (int number = 0; number < among; number++) {
        const uint16_t *members = surf_partitions[subsets - 2][number].members;
        f32v rest[MOST_MOMENTS], sums[MOST_MOMENTS], whole = {0}, along = {0};
        for (int m = 0; m < count; m++) rest[m] = table->total[m];
        for (int subset = 1; subset < subsets; subset++) {
            uint32_t set = members[subset];
            for (int m = 0; m < count; m++) {
                sums[m] = (table->rows[0][set & 15][m] + table->rows[1][set >> 4 & 15][m]) +
                          (table->rows[2][set >> 8 & 15][m] + table->rows[3][set >> 12][m]);
                rest[m] -= sums[m];
            }
            add_variances(shape, sums, set, &whole, &along);
        }
        add_variances(shape, rest, members[0], &whole, &along);
        for (ranking *r = rankings; r < rankings + ranking_count; r++)
            if (number < r->among) ranking_offer(r, whole - along * (1 - r->along_share), number);
    }
}

/* Each lane has a partition of its own. */
KERNEL_INLINE void load_members(int subsets, i32v partitions, int subset, f32v members[16]) {
    i32v bits = {0};
    for (int lane = 0; lane < LANES; lane++)
        bits[lane] = surf_partitions[subsets - 2][partitions[lane]].members[subset];
    for (int i = 0; i < 16; i++) members[i] = f32v_from_int(bits >> i & 1);
}

#endif
