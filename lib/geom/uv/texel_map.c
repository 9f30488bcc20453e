#include "geom/uv/texel_map.h"

#include "base/parallel.h"
#include "geom/uv/pieces.h"
#include "image/image.h"

#include <stdlib.h>
#include <string.h>

#define NO_PIECE UINT32_MAX
/* A moved sample ends this many texels short of the edge, so that it is not in a crease. */
#define INSET 0.05
enum { BAND_ROWS = 16, MUCH_OVERDRAW = 4 };

typedef struct band_result {
    SURF_ARRAY(uint32_t) blocks; /* the piece at each supersample of the band's split texels */
    uint64_t texels[SURF_TEXEL_OVERLAPPED + 1];
} band_result;

struct surf_texel_store {
    surf_arena arena;
    surf_uv_pieces pieces;
    uint32_t *piece_of; /* for each texel */
    /* For each texel, the number from 1 of its block in its band; 0 if its own piece holds all of
     * its supersamples. NULL without supersampling. */
    uint32_t *block_of;
    band_result *bands;
    size_t band_count;
};

typedef struct builder {
    surf_texel_map *map;
    bool centers_only;
    uint32_t *order; /* pieces by material, so that a texel need only recall the last one */
    surf_row_index index;
} builder;

/* One band's rows of the map, and its scratch. */
typedef struct band {
    const builder *builder;
    surf_span rows;
    size_t width, area;
    uint8_t *cover;
    uint32_t *piece_of, *last_material;
    float *distance;
    uint32_t *planes; /* `area` pieces for each supersample */
    /* Where UVs tile or pile up, most pieces can change nothing. Once a band has been drawn over
     * many times, it keeps a bit for each centre and supersample that this material still can. */
    size_t drawn, words;
    uint64_t *open; /* for each row: `words` for the centres, and as many for each supersample */
    size_t open_in_row[BAND_ROWS], open_in_band;
    uint32_t open_for; /* the material, from 1; 0 while no bits are kept */
} band;

static surf_sample supersample_place(uint32_t side, uint32_t i) {
    return (surf_sample){(int32_t)(((i % side * 2 + 1) * SURF_SUBPIXELS + side) / (2 * side)),
                         (int32_t)(((i / side * 2 + 1) * SURF_SUBPIXELS + side) / (2 * side))};
}

static void corners_of(const surf_texel_map *map, uint32_t piece, surf_point corners[3]) {
    surf_uv_piece_corners(&map->store->pieces.items[piece], map->width, map->height, corners);
}

/* The point of a triangle's outline that is nearest to `at`. Returns the squared distance. */
static double nearest_on_outline(const surf_point corners[3], surf_point at, surf_point *nearest) {
    double best = INFINITY;
    *nearest = corners[0];
    for (int i = 0, last = 2; i < 3; last = i++) {
        surf_point from = corners[last];
        double dx = corners[i].x - from.x, dy = corners[i].y - from.y;
        double along = ((at.x - from.x) * dx + (at.y - from.y) * dy) / (dx * dx + dy * dy);
        along = SURF_CLAMP(along, 0.0, 1.0);
        surf_point p = {from.x + dx * along, from.y + dy * along};
        double distance = (p.x - at.x) * (p.x - at.x) + (p.y - at.y) * (p.y - at.y);
        if (distance >= best) continue;
        best = distance;
        *nearest = p;
    }
    return best;
}

static void cover_centers(const band *b, uint32_t piece, uint32_t material, size_t row,
                          surf_span span) {
    for (size_t i = row + (size_t)span.begin; i < row + (size_t)span.end; i++) {
        uint8_t cover = b->cover[i] == SURF_TEXEL_EMPTY   ? SURF_TEXEL_INSIDE
                        : b->last_material[i] == material ? SURF_TEXEL_OVERLAPPED
                                                          : SURF_TEXEL_SHARED;
        b->cover[i] = SURF_MAX(b->cover[i], cover);
        b->last_material[i] = material;
        b->piece_of[i] = SURF_MIN(b->piece_of[i], piece);
    }
}

/* Layer 0 is the centres, and the others are the supersamples. */
static void draw_span(const band *b, uint32_t piece, uint32_t material, size_t y, size_t layer,
                      surf_span span) {
    if (layer == 0) {
        cover_centers(b, piece, material, y * b->width, span);
        return;
    }
    uint32_t *plane = b->planes + (layer - 1) * b->area + y * b->width;
    for (int32_t x = span.begin; x < span.end; x++) plane[x] = SURF_MIN(plane[x], piece);
}

static size_t layers_of(const surf_texel_map *map) {
    return map->supersample > 1 ? 1 + map->supersample * map->supersample : 1;
}

static uint64_t *open_bits(const band *b, size_t y, size_t layer) {
    return b->open + (y * layers_of(b->builder->map) + layer) * b->words;
}

static void open_all(band *b, uint32_t material) {
    size_t layers = layers_of(b->builder->map);
    memset(b->open, 0xff, BAND_ROWS * layers * b->words * sizeof *b->open);
    for (size_t y = 0; y < BAND_ROWS; y++) b->open_in_row[y] = layers * b->width;
    b->open_in_band = layers * b->area;
    b->open_for = material + 1;
}

/* The bits of a span within one word, which it meets. */
static uint64_t span_bits(surf_span span, int32_t word) {
    int32_t first = SURF_MAX(span.begin - 64 * word, 0), end = SURF_MIN(span.end - 64 * word, 64);
    return ~(uint64_t)0 >> (64 - (end - first)) << first;
}

/* A material's pieces come in rising order, so only its first can win a sample, and only its first
 * two can change a cover. */
static void draw_open(band *b, uint32_t piece, uint32_t material, size_t y, size_t layer,
                      surf_span span) {
    uint64_t *open = open_bits(b, y, layer);
    for (int32_t word = span.begin / 64; span.begin < span.end && 64 * word < span.end; word++)
        for (uint64_t bits = open[word] & span_bits(span, word); bits; bits &= bits - 1) {
            int32_t x = 64 * word + __builtin_ctzll(bits);
            draw_span(b, piece, material, y, layer, (surf_span){x, x + 1});
            if (layer == 0 && b->cover[y * b->width + (size_t)x] != SURF_TEXEL_OVERLAPPED) continue;
            open[word] &= ~((uint64_t)1 << x % 64);
            b->open_in_row[y]--;
            b->open_in_band--;
        }
}

static void draw_piece(band *b, uint32_t piece) {
    const surf_texel_map *map = b->builder->map;
    uint32_t material = map->store->pieces.items[piece].material;
    if (b->drawn > MUCH_OVERDRAW * b->area && b->open_for != material + 1) open_all(b, material);
    if (b->open_for && !b->open_in_band) return;
    surf_point corners[3];
    surf_shape shape;
    corners_of(map, piece, corners);
    if (!surf_shape_init(&shape, corners, 3, map->width, map->height)) return;
    surf_span rows = surf_span_meet(shape.rows, b->rows);
    uint32_t layers = (uint32_t)layers_of(map);
    for (int32_t y = rows.begin; y < rows.end; y++) {
        size_t row = (size_t)(y - b->rows.begin);
        for (uint32_t layer = 0; layer < layers && (!b->open_for || b->open_in_row[row]); layer++) {
            surf_span span = surf_shape_span(&shape, y,
                                             layer ? supersample_place(map->supersample, layer - 1)
                                                   : SURF_PIXEL_CENTER);
            if (layer == 0) b->drawn += (size_t)(span.end - span.begin);
            if (b->open_for)
                draw_open(b, piece, material, row, layer, span);
            else
                draw_span(b, piece, material, row, layer, span);
        }
    }
}

/* The texels whose inside meets low..high, or the one that holds it if it has no width. */
static surf_span touched_texels(double low, double high, surf_span limits) {
    int32_t first = surf_floor_to_int(low), past = -surf_floor_to_int(-high);
    return surf_span_meet((surf_span){first, SURF_MAX(past, first + 1)}, limits);
}

static void touch_texel(const band *b, uint32_t piece, size_t i, float distance) {
    bool nearer = b->cover[i] == SURF_TEXEL_EMPTY || distance < b->distance[i] ||
                  (distance == b->distance[i] && piece < b->piece_of[i]);
    if (!nearer) return;
    b->cover[i] = SURF_TEXEL_TOUCHED;
    b->distance[i] = distance;
    b->piece_of[i] = piece;
}

/* From here on, the open centres are those in no triangle. */
static void open_uncovered(band *b) {
    b->open_in_band = 0;
    for (size_t y = 0; y < b->area / b->width; y++) {
        uint64_t *open = memset(open_bits(b, y, 0), 0, b->words * sizeof *open);
        b->open_in_row[y] = 0;
        for (size_t x = 0; x < b->width; x++) {
            if (b->cover[y * b->width + x]) continue;
            open[x / 64] |= (uint64_t)1 << x % 64;
            b->open_in_row[y]++;
        }
        b->open_in_band += b->open_in_row[y];
    }
}

static void touch_piece(const band *b, uint32_t piece) {
    surf_point exact[3], snapped[3], low, high, nearest;
    corners_of(b->builder->map, piece, exact);
    for (int k = 0; k < 3; k++) snapped[k] = surf_point_snap(exact[k]);
    surf_points_bound(snapped, 3, &low, &high);
    surf_span rows = touched_texels(low.y, high.y, b->rows);
    for (int32_t y = rows.begin; y < rows.end; y++) {
        double left, right;
        size_t row = (size_t)(y - b->rows.begin);
        if (!b->open_in_row[row] || !surf_triangle_reach(snapped, y, y + 1.0, &left, &right))
            continue;
        surf_span span = touched_texels(left, right, (surf_span){0, (int32_t)b->width});
        const uint64_t *open = open_bits(b, row, 0);
        for (int32_t word = span.begin / 64; span.begin < span.end && 64 * word < span.end; word++)
            for (uint64_t bits = open[word] & span_bits(span, word); bits; bits &= bits - 1) {
                int32_t x = 64 * word + __builtin_ctzll(bits);
                surf_point center = {x + 0.5, y + 0.5};
                touch_texel(b, piece, row * b->width + (size_t)x,
                            (float)nearest_on_outline(exact, center, &nearest));
            }
    }
}

static bool keep_split_texels(const band *b, band_result *result, uint32_t *block_of) {
    size_t samples = b->builder->map->supersample * b->builder->map->supersample;
    for (size_t i = 0; i < b->area; i++) {
        size_t same = 0;
        if (b->cover[i] == SURF_TEXEL_EMPTY) continue;
        while (same < samples && b->planes[same * b->area + i] == b->piece_of[i]) same++;
        if (same == samples) continue;
        for (size_t s = 0; s < samples; s++)
            if (!SURF_PUSH(result->blocks, b->planes[s * b->area + i])) return false;
        block_of[i] = (uint32_t)(result->blocks.count / samples);
    }
    return true;
}

static surf_status build_band(void *user, surf_chunk chunk, surf_error *err) {
    const builder *bd = user;
    struct surf_texel_store *store = bd->map->store;
    size_t width = bd->map->width, first = chunk.begin * width;
    size_t planes = store->block_of ? bd->map->supersample * bd->map->supersample : 0;
    band b = {.builder = bd,
              .rows = {(int32_t)chunk.begin, (int32_t)chunk.end},
              .width = width,
              .area = (chunk.end - chunk.begin) * width,
              .cover = bd->map->cover + first,
              .piece_of = store->piece_of + first};
    b.words = surf_ceil_div(width, 64);
    size_t words = BAND_ROWS * (1 + planes) * b.words;
    b.open = calloc(2 * words + b.area * (2 + planes), sizeof(uint32_t));
    if (!b.open) return surf_out_of_memory(err);
    b.last_material = (void *)(b.open + words);
    b.distance = (void *)(b.last_material + b.area);
    b.planes = b.last_material + 2 * b.area;
    memset(b.planes, 0xff, b.area * planes * sizeof *b.planes);
    memset(b.piece_of, 0xff, b.area * sizeof *b.piece_of);

    SURF_EACH_IN_BAND(i, &bd->index, b.rows) draw_piece(&b, bd->order[i]);
    if (!bd->centers_only) open_uncovered(&b);
    if (!bd->centers_only && b.open_in_band)
        SURF_EACH_IN_BAND(i, &bd->index, b.rows) touch_piece(&b, bd->order[i]);
    band_result *result = &store->bands[chunk.index];
    for (size_t i = 0; i < b.area; i++) result->texels[b.cover[i]]++;
    bool kept = planes == 0 || keep_split_texels(&b, result, store->block_of + first);
    free(b.open);
    return kept ? SURF_OK : surf_out_of_memory(err);
}

static bool order_pieces(builder *bd, surf_arena *arena) {
    const surf_uv_pieces *pieces = &bd->map->store->pieces;
    size_t last = 0;
    for (size_t i = 0; i < pieces->count; i++) last = SURF_MAX(last, pieces->items[i].material);
    uint32_t *starts = SURF_NEW(arena, uint32_t, last + 2);
    bd->order = SURF_NEW(arena, uint32_t, pieces->count);
    bd->index = surf_row_index_make(arena, pieces->count);
    if (arena->failed) return false;
    for (size_t i = 0; i < pieces->count; i++) starts[(size_t)pieces->items[i].material + 1]++;
    for (size_t m = 0; m < last; m++) starts[m + 1] += starts[m];
    for (uint32_t i = 0; i < pieces->count; i++) {
        uint32_t place = starts[pieces->items[i].material]++;
        bd->order[place] = i;
        bd->index.rows[place] = surf_uv_piece_rows(&pieces->items[i], bd->map->height, 1);
    }
    surf_row_index_finish(&bd->index);
    return true;
}

static surf_status fill_map(surf_context *ctx, surf_texel_map *map, bool centers_only,
                            surf_error *err) {
    struct surf_texel_store *store = map->store;
    size_t area = (size_t)map->width * map->height;
    size_t band_count = surf_ceil_div(map->height, BAND_ROWS);
    map->cover = SURF_NEW(&store->arena, uint8_t, area);
    store->piece_of = SURF_NEW(&store->arena, uint32_t, area);
    if (map->supersample > 1) store->block_of = SURF_NEW(&store->arena, uint32_t, area);
    store->bands = SURF_NEW(&store->arena, band_result, band_count);
    if (store->arena.failed) return surf_out_of_memory(err);
    store->band_count = band_count;

    surf_arena scratch = {0};
    builder bd = {.map = map, .centers_only = centers_only};
    if (!order_pieces(&bd, &scratch)) {
        surf_arena_free(&scratch);
        return surf_out_of_memory(err);
    }
    surf_status status = surf_parallel_try(ctx, NULL, map->height, BAND_ROWS, build_band, &bd, err);
    surf_arena_free(&scratch);
    for (size_t i = 0; i < band_count; i++) {
        const uint64_t *texels = store->bands[i].texels;
        map->touched_texels += texels[SURF_TEXEL_TOUCHED];
        map->shared_texels += texels[SURF_TEXEL_SHARED];
        map->overlapping_texels += texels[SURF_TEXEL_OVERLAPPED];
        map->inside_texels += texels[SURF_TEXEL_INSIDE];
    }
    map->inside_texels += map->shared_texels + map->overlapping_texels;
    return status;
}

surf_status surf_texel_map_create(surf_context *ctx, const struct surf_model *model,
                                  const surf_texel_params *params, surf_texel_map **out,
                                  surf_error *err) {
    *out = NULL;
    SURF_TRY(surf_image_check_size(params->width, params->height, err));
    if (params->supersample > SURF_MAX_SUPERSAMPLE)
        return surf_fail(err, SURF_E_LIMIT, "supersample is %u; the limit is %d",
                         params->supersample, SURF_MAX_SUPERSAMPLE);
    struct {
        surf_texel_map map;
        struct surf_texel_store store;
    } *both = calloc(1, sizeof *both);
    if (!both) return surf_out_of_memory(err);
    surf_texel_map *map = &both->map;
    *map = (surf_texel_map){.width = params->width,
                            .height = params->height,
                            .supersample = SURF_MAX(params->supersample, 1U),
                            .store = &both->store};
    surf_status status =
        surf_uv_pieces_cut(model, params, &map->store->pieces, &map->outside_triangles, err);
    if (status == SURF_OK) status = fill_map(ctx, map, params->centers_only, err);
    if (status == SURF_OK)
        *out = map;
    else
        surf_texel_map_destroy(map);
    return status;
}

void surf_texel_map_destroy(surf_texel_map *map) {
    if (!map) return;
    for (size_t i = 0; i < map->store->band_count; i++) free(map->store->bands[i].blocks.items);
    free(map->store->pieces.items);
    surf_arena_free(&map->store->arena);
    free(map);
}

/* Snapping can leave a covered point just outside, so weights are held to the triangle. */
static surf_texel weigh(uint32_t triangle, const surf_point c[3], surf_point at) {
    double whole = surf_turn(c[0], c[1], c[2]), scale = whole != 0 ? 1 / whole : 0;
    double u = surf_turn(c[0], at, c[2]) * scale, v = surf_turn(c[0], c[1], at) * scale;
    double rest = 1 - u - v;
    if (u < 0 || v < 0 || rest < 0) {
        u = SURF_MAX(u, 0.0), v = SURF_MAX(v, 0.0), rest = SURF_MAX(rest, 0.0);
        double sum = u + v + rest;
        u /= sum, v /= sum, rest /= sum;
    }
    return (surf_texel){triangle, {(float)rest, (float)u, (float)v}};
}

static surf_point moved_inside(const surf_point c[3], surf_point at) {
    surf_point edge;
    nearest_on_outline(c, at, &edge);
    double dx = (c[0].x + c[1].x + c[2].x) / 3 - edge.x;
    double dy = (c[0].y + c[1].y + c[2].y) / 3 - edge.y;
    double share = INSET / SURF_MAX(sqrt(dx * dx + dy * dy), 2 * INSET);
    return (surf_point){edge.x + dx * share, edge.y + dy * share};
}

uint32_t surf_texel_triangle(const surf_texel_map *map, uint32_t x, uint32_t y) {
    uint32_t piece = map->store->piece_of[(size_t)y * map->width + x];
    return piece == NO_PIECE ? UINT32_MAX : map->store->pieces.items[piece].triangle;
}

bool surf_texel_at(const surf_texel_map *map, uint32_t x, uint32_t y, surf_texel *out) {
    size_t i = (size_t)y * map->width + x;
    uint32_t piece = map->store->piece_of[i];
    if (piece == NO_PIECE) return false;
    surf_point corners[3], at = {x + 0.5, y + 0.5};
    corners_of(map, piece, corners);
    if (map->cover[i] == SURF_TEXEL_TOUCHED) at = moved_inside(corners, at);
    *out = weigh(map->store->pieces.items[piece].triangle, corners, at);
    return true;
}

size_t surf_texel_samples(const surf_texel_map *map, uint32_t x, uint32_t y,
                          surf_texel out[SURF_MAX_TEXEL_SAMPLES]) {
    const struct surf_texel_store *store = map->store;
    size_t i = (size_t)y * map->width + x, count = 0;
    uint32_t samples = store->block_of ? map->supersample * map->supersample : 0;
    const uint32_t *block = NULL;
    if (samples > 0 && store->block_of[i] > 0)
        block = store->bands[y / BAND_ROWS].blocks.items + (store->block_of[i] - 1) * samples;
    for (uint32_t s = 0; s < samples; s++) {
        uint32_t piece = block ? block[s] : store->piece_of[i];
        if (piece == NO_PIECE) continue;
        surf_point corners[3];
        corners_of(map, piece, corners);
        surf_point at =
            surf_sample_at((int32_t)x, (int32_t)y, supersample_place(map->supersample, s));
        out[count++] = weigh(store->pieces.items[piece].triangle, corners, at);
    }
    return count > 0 ? count : surf_texel_at(map, x, y, out);
}
