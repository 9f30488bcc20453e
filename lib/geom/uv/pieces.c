#include "geom/uv/pieces.h"

#include "geom/asset/model.h"

/* Exporters round a UV of 1 to 1.000001; that does not enter the next square. */
#define SLOP 0x1p-16
enum { UDIM_COLUMNS = 10 };

bool surf_uv_home(const surf_texel_params *params, int32_t square[2]) {
    int32_t tile = params->udim ? (int32_t)params->udim - SURF_FIRST_UDIM : 0;
    square[0] = tile % UDIM_COLUMNS;
    square[1] = -(tile / UDIM_COLUMNS);
    return params->udim || params->outside != SURF_UV_WRAP;
}

surf_span surf_uv_piece_rows(const surf_uv_piece *piece, uint32_t height, double margin) {
    surf_point corners[3], low, high;
    surf_uv_piece_corners(piece, 1, height, corners);
    surf_points_bound(corners, 3, &low, &high);
    return surf_span_over(low.y - margin, high.y + margin, height);
}

/* A triangle, and the block of squares that it lies in. */
typedef struct footprint {
    surf_uv_piece piece;
    surf_point corners[3];
    surf_point extent; /* its width and height, in squares */
    surf_span columns, rows;
} footprint;

static surf_span squares_over(double low, double high) {
    int32_t first = surf_floor_to_int(low + SLOP), last = surf_floor_to_int(high - SLOP);
    if (last < first) first = last = surf_floor_to_int((low + high) / 2);
    return (surf_span){first, last + 1};
}

static bool find_footprint(const surf_model *model, const surf_texel_params *params, size_t t,
                           footprint *out) {
    if (params->chosen && !params->chosen[t]) return false;
    if (!surf_model_has_uvs(model, t, params->uv_set)) return false;
    const surf_vec2 *uv = model->uvs[params->uv_set] + 3 * t;
    double area = fabs(surf_uv_area(uv));
    if (!(area > 0 && area < INFINITY)) return false;
    out->piece = (surf_uv_piece){
        .uvs = {uv[0], uv[1], uv[2]}, .triangle = (uint32_t)t, .material = model->material_of[t]};
    surf_uv_piece_corners(&out->piece, 1, 1, out->corners);
    surf_point low, high;
    surf_points_bound(out->corners, 3, &low, &high);
    out->extent = (surf_point){high.x - low.x, high.y - low.y};
    out->columns = squares_over(low.x, high.x);
    out->rows = squares_over(low.y, high.y);
    return true;
}

static surf_span squares_in_row(const footprint *f, int32_t row) {
    double left, right;
    if (!surf_triangle_reach(f->corners, row, row + 1.0, &left, &right)) return (surf_span){0, 0};
    return squares_over(left, right);
}

static bool holds(surf_span span, int32_t at) {
    return span.begin <= at && at < span.end;
}

static double length_of(surf_span span) {
    return (double)span.end - span.begin;
}

static bool add_wrapped(footprint *f, surf_uv_pieces *pieces) {
    for (int32_t row = f->rows.begin; row < f->rows.end; row++) {
        surf_span columns = squares_in_row(f, row);
        for (int32_t column = columns.begin; column < columns.end; column++) {
            f->piece.square[0] = column;
            f->piece.square[1] = row;
            if ((column != 0 || row != 0) && !SURF_PUSH(*pieces, f->piece)) return false;
        }
    }
    return true;
}

/* The work that drawing all pieces will take. */
typedef struct load {
    double wrapped, layers, length;
} load;

static void add_load(load *sum, const footprint *f, const surf_texel_params *params, bool wraps) {
    double most = wraps ? INFINITY : 1;
    sum->layers += SURF_MIN(fabs(surf_uv_area(f->piece.uvs)), most);
    sum->length +=
        SURF_MIN(f->extent.x, most) * params->width + SURF_MIN(f->extent.y, most) * params->height;
}

static surf_status check_load(const surf_texel_params *params, load sum, surf_error *err) {
    double side = SURF_MAX(params->supersample, 1U);
    if (sum.wrapped > SURF_MAX_WRAPPED_PIECES)
        return surf_fail(err, SURF_E_LIMIT,
                         "the UVs wrap round the texture more than the limit of %u times; use a "
                         "UV set that is laid out within 0..1",
                         SURF_MAX_WRAPPED_PIECES);
    if (sum.layers * params->width * params->height * side * side > SURF_MAX_PIECE_SAMPLES)
        return surf_fail(err, SURF_E_LIMIT,
                         "the UVs cover the texture %.0f times over, which at this size is past "
                         "the limit of %.0f samples; use a UV set that does not overlap, or a "
                         "smaller size",
                         sum.layers, SURF_MAX_PIECE_SAMPLES);
    if (sum.length * side * side > SURF_MAX_PIECE_LENGTH)
        return surf_fail(
            err, SURF_E_LIMIT,
            "the UV triangles are %.0f samples long in all, which is past the limit of "
            "%.0f; use a UV set that is laid out within 0..1, or a smaller size",
            sum.length * side * side, SURF_MAX_PIECE_LENGTH);
    return SURF_OK;
}

surf_status surf_uv_pieces_cut(const surf_model *model, const surf_texel_params *params,
                               surf_uv_pieces *pieces, uint32_t *outside, surf_error *err) {
    SURF_TRY(surf_model_need_uvs(model, params->uv_set, err));
    int32_t square[2];
    bool wraps = !surf_uv_home(params, square);
    int32_t column = square[0], row = square[1];
    load sum = {0};
    footprint f;
    *outside = 0;
    for (size_t t = 0; t < model->triangle_count; t++) {
        if (!find_footprint(model, params, t, &f)) continue;
        bool home = holds(f.columns, column) && holds(f.rows, row);
        double others = length_of(f.columns) * length_of(f.rows) - home;
        *outside += others > 0;
        sum.wrapped += wraps ? others : 0;
        if (wraps || home) add_load(&sum, &f, params, wraps);
        f.piece.square[0] = column;
        f.piece.square[1] = row;
        if (home && !SURF_PUSH(*pieces, f.piece)) return surf_out_of_memory(err);
    }
    SURF_TRY(check_load(params, sum, err));
    for (size_t t = 0; sum.wrapped > 0 && t < model->triangle_count; t++)
        if (find_footprint(model, params, t, &f) && !add_wrapped(&f, pieces))
            return surf_out_of_memory(err);
    return SURF_OK;
}

surf_status surf_udim_tiles(const surf_model *model, const surf_texel_params *params,
                            uint32_t tiles[SURF_MAX_UDIMS], size_t *count, surf_error *err) {
    SURF_TRY(surf_model_need_uvs(model, params->uv_set, err));
    bool used[SURF_MAX_UDIMS] = {0};
    for (size_t t = 0; t < model->triangle_count; t++) {
        footprint f;
        if (!find_footprint(model, params, t, &f)) continue;
        if (f.columns.begin < 0 || f.columns.end > UDIM_COLUMNS || f.rows.end > 1 ||
            f.rows.begin <= -SURF_MAX_UDIMS / UDIM_COLUMNS)
            return surf_fail(err, SURF_E_ARGUMENT,
                             "triangle %zu has UVs in no UDIM tile; tiles span u 0 to %d and v 0 "
                             "to %d, with v up. Move the UVs, or leave <UDIM> out to wrap them",
                             t, UDIM_COLUMNS, SURF_MAX_UDIMS / UDIM_COLUMNS);
        for (int32_t row = f.rows.begin; row < f.rows.end; row++) {
            surf_span columns = surf_span_meet(squares_in_row(&f, row), f.columns);
            for (int32_t x = columns.begin; x < columns.end; x++)
                used[x - row * UDIM_COLUMNS] = true;
        }
    }
    *count = 0;
    for (uint32_t i = 0; i < SURF_MAX_UDIMS; i++)
        if (used[i]) tiles[(*count)++] = SURF_FIRST_UDIM + i;
    return SURF_OK;
}
