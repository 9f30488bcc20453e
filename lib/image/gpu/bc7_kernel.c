/* The BC7 encoder. Each preset fits some of the modes, on the partitions and rotations that a cheap
 * estimate ranks highest, and keeps the fit whose decoded error is least. */
#include "image/gpu/bc7.h"
#include "image/gpu/partition_rank.h"

/* An error in an alpha of 0 or 255 outweighs all others that a block can have. */
#define STRICTNESS 0x1p23F

typedef struct preset {
    uint8_t partitions[8]; /* how many of them each mode tries */
    uint8_t rotations[2];  /* and how many of those, modes 4 and 5 */
    line_effort whole, split, rotated;
} preset;

/* By quality: for opaque blocks, and for the rest. Mode 2 gained next to nothing on any picture. */
static const preset presets[3][2] = {
    {{.whole = {1, 1, true}}, {.whole = {1, 1, true}, .rotated = {1, 1, false}}},
    {{{[1] = 1, [3] = 1}, {1, 1}, {4, 1, true}, {2, 1, true}, {1, 1, true}},
     {{[7] = 1}, {1, 1}, {3, 1, true}, {1, 1, true}, {2, 1, true}}},
    {{{[0] = 3, [1] = 2, [3] = 4}, {1, 1}, {8, 1, true}, {4, 1, true}, {2, 1, true}},
     {{[7] = 3}, {2, 2}, {8, 1, true}, {3, 1, true}, {5, 1, true}}},
};

LINE_SEARCHER(search_one, LINE_BC7, 1, false, false)
LINE_SEARCHER(search_two, LINE_BC7, 2, false, false)
LINE_SEARCHER(search_rgb, LINE_BC7, 3, false, false)
LINE_SEARCHER(search_rgb_subset, LINE_BC7, 3, true, false)
LINE_SEARCHER(search_alpha, LINE_BC7, 1, false, true)
LINE_SEARCHER(search_two_and_alpha, LINE_BC7, 3, false, true)
LINE_SEARCHER(search_rgba, LINE_BC7, 4, false, true)
LINE_SEARCHER(search_rgba_subset, LINE_BC7, 4, true, true)

/* A surf_bc7_block in each lane. */
typedef struct choice {
    f32v error;
    i32v header; /* a byte each for mode, partition, rotation and selector */
    i32v ends[3][2], indices[2], alphas[2];
} choice;

typedef struct encoder {
    f32v channels[4][16], strictness[16];
    line_texels texels;
    bool opaque;
    const preset *preset;
    choice best;
} encoder;

static void keep_better(choice *best, const choice *tried) {
    i32v better = tried->error < best->error;
    best->error = f32v_min(tried->error, best->error);
    best->header = i32v_select(better, tried->header, best->header);
    for (int i = 0; i < 2; i++) {
        for (int s = 0; s < 3; s++)
            best->ends[s][i] = i32v_select(better, tried->ends[s][i], best->ends[s][i]);
        best->indices[i] = i32v_select(better, tried->indices[i], best->indices[i]);
        best->alphas[i] = i32v_select(better, tried->alphas[i], best->alphas[i]);
    }
}

static i32v texel_of(f32v red, f32v green, f32v blue, f32v alpha) {
    return i32v_from_float(red + green * 256 + blue * 65536) |
           (i32v)((u32v)i32v_from_float(alpha) << 24);
}

static void add_subset(const encoder *e, const line_fit *fit, int subset, choice *to) {
    to->error += fit->error;
    for (int i = 0; i < 2; i++) {
        const f32v *end = fit->ends[i];
        to->ends[subset][i] =
            texel_of(end[0], end[1], end[2], e->opaque ? f32v_splat(255) : end[3]);
        to->indices[i] |= fit->indices[i];
    }
}

static line_format format_of(int number) {
    const surf_bc7_mode *m = &surf_bc7_modes[number];
    uint8_t bits = (uint8_t)(m->color + m->p_each + m->p_shared);
    return (line_format){{bits, bits, bits, bits},
                         (uint8_t)((1 << m->index) - 1),
                         m->p_each     ? P_EACH
                         : m->p_shared ? P_SHARED
                                       : P_NONE};
}

static void try_whole(encoder *e, surf_block_alpha alpha) {
    line_format format = format_of(6);
    if (alpha == SURF_BLOCK_OPAQUE) format.p_bits = P_ONES;
    line_fit fit;
    (e->opaque ? search_rgb : search_rgba)(&e->texels, format, e->preset->whole, &fit);
    e->best = (choice){.header = i32v_splat(6)};
    add_subset(e, &fit, 0, &e->best);
}

static void try_partition(encoder *e, int mode, i32v partitions) {
    int subsets = surf_bc7_modes[mode].subsets;
    choice tried = {.header = mode | partitions << 8};
    f32v members[16];
    line_texels texels = e->texels;
    texels.members = members;
    for (int subset = 0; subset < subsets; subset++) {
        if (!i32v_bits(tried.error < e->best.error)) return;
        line_fit fit;
        load_members(subsets, partitions, subset, members);
        (e->opaque ? search_rgb_subset : search_rgba_subset)(&texels, format_of(mode),
                                                             e->preset->split, &fit);
        add_subset(e, &fit, subset, &tried);
    }
    keep_better(&e->best, &tried);
}

static void try_partitions(encoder *e, const moment_table *table, int subsets, const int *modes,
                           int count) {
    ranking rankings[2];
    for (int i = 0; i < count; i++)
        rankings[i] =
            ranking_of(e->preset->partitions[modes[i]], 1 << surf_bc7_modes[modes[i]].partition,
                       format_of(modes[i]).steps);
    if (!e->opaque)
        rank_partitions((line_shape){.channels = 4}, table, 2, rankings, 1);
    else if (subsets == 2)
        rank_partitions((line_shape){.channels = 3}, table, 2, rankings, 2);
    else
        rank_partitions((line_shape){.channels = 3}, table, 3, rankings, 1);
    for (int i = 0; i < count; i++)
        for (int place = 0; place < rankings[i].count; place++)
            try_partition(e, modes[i], ranking_at(&rankings[i], place));
}

/* Modes 4 and 5 fit one channel apart from the rest. `apart` is that channel in each lane, unless
 * it is alpha, and the other two colours are taken in their order. */
static void try_apart(encoder *e, const i32v *apart, int mode, int selector) {
    const surf_bc7_mode *m = &surf_bc7_modes[mode];
    line_format together = format_of(mode), alone = {{m->alpha}, together.steps, P_NONE};
    (selector ? &together : &alone)->steps = (uint8_t)((1 << m->second_index) - 1);
    line_texels rest = e->texels, one = {{e->channels[3]}, .strictness = e->strictness};
    f32v moved[3][16];
    i32v red = apart ? *apart == 0 : (i32v){0}, blue = apart ? *apart == 2 : (i32v){0};
    for (int i = 0; apart && i < 16; i++) {
        f32v r = e->channels[0][i], g = e->channels[1][i], b = e->channels[2][i];
        moved[0][i] = f32v_select(red, g, r);
        moved[1][i] = f32v_select(blue, g, b);
        moved[2][i] = f32v_select(red, r, f32v_select(blue, b, g));
    }
    if (apart) {
        rest = (line_texels){{moved[0], moved[1], e->channels[3]}, .strictness = e->strictness};
        one.channels[0] = moved[2];
    }
    line_fit most, last;
    line_searcher *search = !apart ? search_rgb : e->opaque ? search_two : search_two_and_alpha;
    search(&rest, together, e->preset->rotated, &most);
    if (!i32v_bits(most.error < e->best.error)) return;
    (apart ? search_one : search_alpha)(&one, alone, e->preset->rotated, &last);
    choice tried = {most.error + last.error,
                    .header = (mode | selector << 24) | (apart ? (*apart + 1) << 16 : (i32v){0})};
    for (int i = 0; i < 2; i++) {
        f32v a = most.ends[i][0], b = most.ends[i][1], c = most.ends[i][2], own = last.ends[i][0];
        tried.ends[0][i] =
            !apart
                ? texel_of(a, b, c, own)
                : texel_of(f32v_select(red, own, a), f32v_select(red, a, f32v_select(blue, b, own)),
                           f32v_select(blue, own, b), e->opaque ? f32v_splat(255) : c);
        tried.indices[i] = most.indices[i];
        tried.alphas[i] = last.indices[i];
    }
    keep_better(&e->best, &tried);
}

/* A channel is worth setting apart if the other two lie along a line. */
static void try_rotations(encoder *e, const moment_table *table) {
    const f32v *products = table->total + (e->opaque ? 3 : 4);
    int row = e->opaque ? 3 : 4;
    const f32v squares[3] = {products[0], products[row], products[2 * row - 1]};
    const f32v others[3] = {products[row + 1], products[2], products[1]};
    ranking r = ranking_of(3, 3, 3);
    for (int c = 0; c < 3; c++) {
        f32v a = squares[(c + 1) % 3], b = squares[(c + 2) % 3];
        f32v gap = f32v_sqrt((a - b) * (a - b) + 4 * others[c] * others[c]);
        ranking_offer(&r, a + b - gap, c);
    }
    for (int place = 0; place < 3; place++) {
        i32v apart = ranking_at(&r, place);
        if (place < e->preset->rotations[1]) try_apart(e, &apart, 5, 0);
        for (int selector = 0; place < e->preset->rotations[0] && selector < 2; selector++)
            try_apart(e, &apart, 4, selector);
    }
}

static void search(encoder *e, surf_quality quality, surf_block_alpha alpha) {
    try_whole(e, alpha);
    if (!e->opaque) try_apart(e, NULL, 5, 0);
    if (!e->opaque) try_apart(e, NULL, 4, 0);
    if (quality == SURF_QUALITY_FAST || !i32v_bits(e->best.error > 0)) return;
    moment_table table;
    if (e->opaque) {
        tabulate_moments((line_shape){.channels = 3}, &e->texels, &table);
        try_partitions(e, &table, 2, (int[]){1, 3}, 2);
        try_partitions(e, &table, 3, (int[]){0}, 1);
    } else {
        try_apart(e, NULL, 4, 1);
        tabulate_moments((line_shape){.channels = 4}, &e->texels, &table);
        try_partitions(e, &table, 2, (int[]){7}, 1);
    }
    try_rotations(e, &table);
}

static void pack_lane(const choice *best, int lane, uint8_t *out) {
    uint32_t header = (uint32_t)best->header[lane];
    surf_bc7_block block = {header & 255,
                            header >> 8 & 255,
                            header >> 16 & 255,
                            header >> 24,
                            .indices = nibbles_of_lane(best->indices, lane),
                            .alphas = nibbles_of_lane(best->alphas, lane)};
    for (int i = 0; i < 6; i++) block.ends[i / 2][i % 2] = (uint32_t)best->ends[i / 2][i % 2][lane];
    surf_bc7_pack(&block, out);
}

void KERNEL(surf_bc7_encode)(const surf_block_batch *batch, surf_quality quality,
                             surf_block_alpha alpha) {
    encoder e;
    e.opaque = alpha != SURF_BLOCK_TRANSLUCENT;
    e.preset = &presets[quality][!e.opaque];
    e.texels = (line_texels){{e.channels[0], e.channels[1], e.channels[2], e.channels[3]},
                             .strictness = e.strictness};
    for (int first = 0; first < SURF_BATCH; first += LANES) {
        for (uint32_t c = 0; c < (e.opaque ? 3U : 4U); c++)
            load_channel(batch->texels, first, 8 * c, 255, e.channels[c]);
        for (int i = 0; !e.opaque && i < 16; i++)
            e.strictness[i] = f32v_select((e.channels[3][i] == 0) | (e.channels[3][i] == 255),
                                          f32v_splat(STRICTNESS), f32v_splat(1));
        search(&e, quality, alpha);
        for (int lane = 0; lane < LANES; lane++) pack_lane(&e.best, lane, batch->out[first + lane]);
    }
}
