/* Packs charts at the largest scale at which their boxes fit one page. */
#include "geom/uv/charts.h"

#include "image/atlas.h"

#define SEARCH_STEPS 12
/* The share of the page that charts may take before they have any size. */
#define MOST_OVERHEAD 0.6

typedef struct chart_page {
    surf_chart_params params;
    size_t count;
    surf_vec2 *sizes; /* in the model's units */
    surf_atlas_cell *cells;
    uint32_t least_side; /* of a chart, in texels */
} chart_page;

static uint32_t cell_side(const chart_page *page, float size, double scale) {
    double spanned = SURF_MIN(size * scale + 0.5, 2.0 * SURF_MAX_SIDE);
    return SURF_MAX((uint32_t)spanned + 1, page->least_side) + page->params.gap;
}

/* A cell has its gap on two sides, and there it may hang over the page's edge. */
static surf_status try_scale(const chart_page *page, double scale, bool *fits, surf_error *err) {
    uint32_t width = page->params.width + page->params.gap;
    uint32_t height = page->params.height + page->params.gap;
    uint64_t area = 0;
    *fits = false;
    for (size_t i = 0; i < page->count; i++) {
        surf_atlas_cell cell = {.width = cell_side(page, page->sizes[i].x, scale),
                                .height = cell_side(page, page->sizes[i].y, scale)};
        area += (uint64_t)cell.width * cell.height;
        if (cell.width > width || cell.height > height || area > (uint64_t)width * height)
            return SURF_OK;
        page->cells[i] = cell;
    }
    surf_arena arena = {0};
    surf_atlas atlas;
    surf_status status =
        surf_atlas_pack(page->cells, page->count, width, height, false, &arena, &atlas, err);
    *fits = status == SURF_OK && atlas.page_count <= 1;
    surf_arena_free(&arena);
    return status;
}

/* Gives up the gap, and then the second texel each way, until the charts have room. */
static surf_status make_room(chart_page *page, surf_error *err) {
    double texels = (double)page->params.width * page->params.height;
    for (page->least_side = 2;;) {
        double side = page->least_side + page->params.gap;
        bool fits = false, roomy = side * side * (double)page->count <= MOST_OVERHEAD * texels;
        if (roomy || page->params.gap == 0) SURF_TRY(try_scale(page, 0, &fits, err));
        if (fits) return SURF_OK;
        if (page->params.gap > 0)
            page->params.gap--;
        else if (--page->least_side == 0)
            break;
    }
    return surf_fail(err, SURF_E_ARGUMENT,
                     "the model's %zu charts do not fit %u by %u texels; make `size` at least %.0f",
                     page->count, page->params.width, page->params.height,
                     ceil(4 * sqrt((double)page->count)));
}

static surf_status pack(chart_page *page, double *scale, surf_error *err) {
    SURF_TRY(make_room(page, err));
    double area = 0, longest = 0;
    for (size_t i = 0; i < page->count; i++) {
        area += (double)page->sizes[i].x * page->sizes[i].y;
        longest = SURF_MAX(longest, page->sizes[i].x);
    }
    double too_large = longest > 0 ? page->params.width / longest : 0;
    if (area > 0)
        too_large =
            SURF_MIN(too_large, sqrt((double)page->params.width * page->params.height / area));
    bool fits;
    *scale = 0;
    for (int step = 0; step < SEARCH_STEPS; step++) {
        double middle = (*scale + too_large) / 2;
        SURF_TRY(try_scale(page, middle, &fits, err));
        *(fits ? scale : &too_large) = middle;
    }
    return try_scale(page, *scale, &fits, err);
}

/* Stretches a chart's side over its cell. One of a single texel takes that texel's middle half. */
static float place(float flat, float size, uint32_t start, uint32_t texels, uint32_t page_side) {
    double share = size > 0 ? (double)flat / size : 0;
    double at = texels > 1 ? 0.5 + share * (texels - 1) : 0.25 + share / 2;
    return (float)((start + at) / page_side);
}

static surf_status unwrap(const surf_model *model, chart_page *page, surf_arena *arena,
                          surf_vec2 *uvs, surf_chart_facts *facts, surf_error *err) {
    uint32_t *chart_of = SURF_NEW(arena, uint32_t, model->triangle_count);
    if (!chart_of) return surf_out_of_memory(err);
    SURF_TRY(surf_charts_cut(model, chart_of, &page->count, uvs, err));
    page->sizes = SURF_NEW(arena, surf_vec2, page->count);
    page->cells = SURF_NEW(arena, surf_atlas_cell, page->count);
    if (arena->failed) return surf_out_of_memory(err);
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        surf_vec2 *size = &page->sizes[chart_of[i / 3]];
        *size = (surf_vec2){SURF_MAX(size->x, uvs[i].x), SURF_MAX(size->y, uvs[i].y)};
    }
    double scale;
    SURF_TRY(pack(page, &scale, err));
    const surf_chart_params *params = &page->params;
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        const surf_atlas_cell *cell = &page->cells[chart_of[i / 3]];
        surf_vec2 size = page->sizes[chart_of[i / 3]];
        uvs[i].x = place(uvs[i].x, size.x, cell->x, cell->width - params->gap, params->width);
        uvs[i].y = place(uvs[i].y, size.y, cell->y, cell->height - params->gap, params->height);
    }
    *facts = (surf_chart_facts){page->count, params->gap, (float)SURF_MIN(scale, 1e30)};
    return SURF_OK;
}

surf_status surf_charts_unwrap(const surf_model *model, surf_chart_params params, surf_vec2 *uvs,
                               surf_chart_facts *facts, surf_error *err) {
    surf_arena arena = {0};
    chart_page page = {.params = params};
    surf_status status = unwrap(model, &page, &arena, uvs, facts, err);
    surf_arena_free(&arena);
    return status;
}
