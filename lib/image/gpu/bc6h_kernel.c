/* The BC6H encoder. The format blends the bits of half floats, which are nearly a logarithm, so it
 * fits and measures there. A mode with finer ends has less room for their differences: the ends are
 * first found unrounded, and then fitted in the finest modes that have room for them. */
#include "image/gpu/bc6h.h"
#include "image/gpu/partition_rank.h"

typedef struct preset {
    uint8_t partitions, precisions;
    line_effort effort;
} preset;

static const preset presets[3] = {
    {0, 1, {1, 1, false}}, {1, 1, {1, 2, false}}, {4, 2, {4, 2, false}}};

/* From the finest; the last of each always has room. */
static const uint8_t precisions[2][7] = {{16, 12, 11, 10}, {11, 10, 9, 8, 7, 6}};

LINE_SEARCHER(search_whole, LINE_BC6H, 3, false, false)
LINE_SEARCHER(search_subset, LINE_BC6H, 3, true, false)

typedef struct choice {
    f32v error;
    i32v mode, partition;
    line_fit subsets[2];
} choice;

typedef struct encoder {
    f32v channels[3][16], members[2][16];
    const preset *preset;
    choice best;
} encoder;

static void fit(const encoder *e, int subsets, uint8_t bits, line_effort effort, choice *to) {
    line_format format = {{bits, bits, bits}, subsets == 1 ? 15 : 7, P_NONE};
    to->error = (f32v){0};
    for (int s = 0; s < subsets; s++) {
        line_texels texels = {{e->channels[0], e->channels[1], e->channels[2]},
                              .members = e->members[s]};
        (subsets == 1 ? search_whole : search_subset)(&texels, format, effort, &to->subsets[s]);
        to->error += to->subsets[s].error;
    }
}

/* The mode of this precision that has room for the ends, or -1. The first end is the one nearer to
 * texel 0, which is the first subset's anchor. */
static i32v mode_with_room(const choice *c, int subsets, int bits) {
    i32v turns = (c->subsets[0].indices[0] & (subsets == 1 ? 8 : 4)) != 0, widest[3] = {0};
    for (int k = 0; k < 3; k++) {
        const line_fit *first = &c->subsets[0];
        i32v base = i32v_from_float(f32v_select(turns, first->ends[1][k], first->ends[0][k]));
        for (int end = 0; end < 2 * subsets; end++) {
            i32v value = i32v_from_float(c->subsets[end / 2].ends[end % 2][k]);
            i32v difference = (value >> (16 - bits)) - (base >> (16 - bits));
            widest[k] = i32v_max(widest[k], difference ^ difference >> 31);
        }
    }
    i32v found = i32v_splat(-1);
    for (int number = 0; number < SURF_BC6H_MODES; number++) {
        const surf_bc6h_mode *m = &surf_bc6h_modes[number];
        if (m->subsets != subsets || m->bits != bits) continue;
        i32v room = i32v_splat(-1);
        for (int k = 0; m->differences && k < 3; k++)
            room &= widest[k] < i32v_splat(1 << (m->other_bits[k] - 1));
        found = i32v_select(room, i32v_splat(number), found);
    }
    return found;
}

static void keep_where(i32v better, choice *best, choice *tried) {
    best->error = f32v_select(better, tried->error, best->error);
    best->mode = i32v_select(better, tried->mode, best->mode);
    best->partition = i32v_select(better, tried->partition, best->partition);
    for (int s = 0; s < 2; s++) {
        best->subsets[s].error = (f32v){0};
        tried->subsets[s].error = f32v_from_int(better);
        line_keep_better((line_shape){.channels = 3}, &best->subsets[s], &tried->subsets[s]);
    }
}

static void try_precisions(encoder *e, int subsets, i32v partitions) {
    for (int s = 0; subsets > 1 && s < subsets; s++) load_members(2, partitions, s, e->members[s]);
    choice unrounded = {.partition = partitions}, tried = unrounded;
    fit(e, subsets, 16, (line_effort){1, 1, false}, &unrounded);
    i32v left = i32v_splat(e->preset->precisions);
    for (const uint8_t *bits = precisions[subsets - 1]; *bits; bits++) {
        i32v tries = (left > 0) & (mode_with_room(&unrounded, subsets, *bits) >= 0);
        if (!i32v_bits(tries)) continue;
        fit(e, subsets, *bits, e->preset->effort, &tried);
        tried.mode = mode_with_room(&tried, subsets, *bits);
        tries &= tried.mode >= 0;
        left += tries;
        keep_where(tries & (tried.error < e->best.error), &e->best, &tried);
    }
}

static void pack_lane(const choice *best, int lane, uint8_t *out) {
    surf_bc6h_block block = {(uint32_t)best->mode[lane],
                             .partition = (uint32_t)best->partition[lane]};
    for (int s = 0; s < 2; s++) {
        block.indices |= nibbles_of_lane(best->subsets[s].indices, lane);
        for (int i = 0; i < 6; i++)
            block.ends[s][i / 3][i % 3] = (uint32_t)best->subsets[s].ends[i / 3][i % 3][lane];
    }
    surf_bc6h_pack(&block, out);
}

void KERNEL(surf_bc6h_encode)(const surf_block_batch *batch, surf_quality quality) {
    encoder e;
    e.preset = &presets[quality];
    for (int first = 0; first < SURF_BATCH; first += LANES) {
        for (uint32_t c = 0; c < 3; c++) {
            load_channel(c < 2 ? batch->texels : batch->blues, first, c % 2 * 16, 0xffff,
                         e.channels[c]);
            /* The decoder ends by scaling by 31 / 64 and rounding down. */
            for (int i = 0; i < 16; i++)
                e.channels[c][i] = (e.channels[c][i] + 0.5F) * (64.0F / 31);
        }
        e.best = (choice){.error = f32v_splat(INFINITY)};
        try_precisions(&e, 1, (i32v){0});
        ranking ranked = ranking_of(e.preset->partitions, SURF_BC6H_PARTITIONS, 7);
        if (ranked.count) {
            moment_table table;
            line_texels texels = {.channels = {e.channels[0], e.channels[1], e.channels[2]}};
            tabulate_moments((line_shape){.channels = 3}, &texels, &table);
            rank_partitions((line_shape){.channels = 3}, &table, 2, &ranked, 1);
        }
        for (int place = 0; place < ranked.count; place++)
            try_precisions(&e, 2, ranking_at(&ranked, place));
        for (int lane = 0; lane < LANES; lane++) pack_lane(&e.best, lane, batch->out[first + lane]);
    }
}
