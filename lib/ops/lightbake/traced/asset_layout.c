/* Lays an asset's instances out on lightmap pages. They are cut into charts where they stand in the
 * world, so that every instance has texels of its own, all of one size. */
#include "geom/uv/texel_map.h"
#include "geom/uv/unwrap.h"
#include "ops/lightbake/traced/asset.h"

#include <stdlib.h>

#define LONGEST_CHART 0.9 /* of a page's shorter side */
/* The share of a page that is first asked of the packer, and what a failed try leaves of that. */
#define HOPED_FILL 0.88
#define RETREAT 0.88
#define MOST_TRIES 6

/* ---- The asset's own UVs --------------------------------------------------------------------- */

static surf_status own_uvs_fit(surf_context *ctx, const surf_model *model, const uint32_t size[2],
                               bool *fit, surf_error *err) {
    size_t example;
    *fit = model->uvs[SURF_LIGHTMAP_UV_SET] != NULL;
    for (size_t i = 0; i < 3 * model->triangle_count && *fit; i++) {
        surf_vec2 uv = model->uvs[SURF_LIGHTMAP_UV_SET][i];
        *fit = surf_model_has_uvs(model, i / 3, SURF_LIGHTMAP_UV_SET) && uv.x >= 0 && uv.x <= 1 &&
               uv.y >= 0 && uv.y <= 1;
    }
    *fit = *fit && !surf_lightmap_collapsed(model, SURF_LIGHTMAP_UV_SET, size, &example);
    if (!*fit) return SURF_OK;
    surf_texel_params params = {size[0], size[1], .uv_set = SURF_LIGHTMAP_UV_SET};
    surf_texel_map *map;
    SURF_TRY(surf_texel_map_create(ctx, model, &params, &map, err));
    *fit = map->overlapping_texels + map->shared_texels == 0;
    surf_texel_map_destroy(map);
    return SURF_OK;
}

/* ---- Pages ----------------------------------------------------------------------------------- */

/* A run of one object's charts that are to share a page. */
typedef struct bunch {
    uint32_t first, count; /* in the order by object */
    double cost;           /* the texels that it may be expected to take */
    bool chosen;
} bunch;

typedef struct paging {
    surf_run *run;
    surf_pack_params pack;
    surf_uv_charts charts;
    uint32_t *order; /* charts by object */
    bunch *bunches;  /* those that have no page yet */
    size_t bunch_count;
    surf_uv_chart *batch;
    surf_uv_place *batch_places;
    surf_uv_place *places; /* for each chart */
    uint32_t *page_of;     /* likewise */
    uint32_t page_count;
} paging;

static double page_area(const paging *p) {
    return (double)p->pack.width * p->pack.height;
}

static double chart_cost(const paging *p, uint32_t place) {
    const surf_uv_chart *chart = &p->charts.items[p->order[place]];
    double scale = p->pack.texels_per_unit * chart->scale, rim = p->pack.gap + 0.5;
    return chart->area * scale * scale + (chart->size.x + chart->size.y) * scale * rim + rim * rim;
}

/* A triangle cannot be cut, so one that is larger than a page gets fewer texels. */
static void shrink_outsize_charts(paging *p) {
    double room = SURF_MAX((double)SURF_MIN(p->pack.width, p->pack.height) - p->pack.gap - 2, 0.5);
    size_t shrunk = 0;
    for (size_t i = 0; i < p->charts.count; i++) {
        surf_uv_chart *chart = &p->charts.items[i];
        double side = SURF_MAX(chart->size.x, chart->size.y) * p->pack.texels_per_unit;
        if (side <= room) continue;
        chart->scale = room / side;
        shrunk++;
    }
    if (shrunk)
        surf_warn(p->run->ctx,
                  "%zu of the charts are larger than a page, and get fewer texels for each metre; "
                  "raise `size`, or divide the largest triangles",
                  shrunk);
}

static int compare_bunches(const void *left, const void *right) {
    const bunch *a = left, *b = right;
    if (a->cost != b->cost) return a->cost > b->cost ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

/* One bunch for each object, or several for one that is too large for a page. Largest first. */
static bool make_bunches(paging *p, size_t object_count) {
    uint32_t *starts = SURF_NEW(&p->run->arena, uint32_t, object_count + 1);
    if (!starts) return false;
    const surf_uv_chart *charts = p->charts.items;
    for (size_t i = 0; i < p->charts.count; i++) starts[charts[i].object + 1]++;
    for (size_t i = 0; i < object_count; i++) starts[i + 1] += starts[i];
    for (uint32_t i = 0; i < p->charts.count; i++) p->order[starts[charts[i].object]++] = i;
    bunch *last = NULL;
    for (uint32_t i = 0; i < p->charts.count; i++) {
        double cost = chart_cost(p, i);
        if (!last || charts[p->order[i]].object != charts[p->order[i - 1]].object ||
            last->cost + cost > page_area(p))
            *(last = &p->bunches[p->bunch_count++]) = (bunch){.first = i};
        last->count++;
        last->cost += cost;
    }
    qsort(p->bunches, p->bunch_count, sizeof *p->bunches, compare_bunches);
    return true;
}

/* Packs the first bunch, and those others that keep within `budget`, which it lowers to what they
 * cost. *done says that all found room, or that no other choice is left. */
static surf_status try_page(paging *p, double *budget, bool *done, surf_error *err) {
    size_t count = 0;
    double cost = 0;
    for (size_t i = 0; i < p->bunch_count; i++) {
        bunch *b = &p->bunches[i];
        b->chosen = i == 0 || cost + b->cost <= *budget;
        if (!b->chosen) continue;
        cost += b->cost;
        for (uint32_t k = 0; k < b->count; k++)
            p->batch[count++] = p->charts.items[p->order[b->first + k]];
    }
    surf_pack_facts facts;
    SURF_TRY(surf_uv_pack(p->batch, count, &p->pack, p->batch_places, &facts, err));
    *budget = cost;
    *done = facts.placed == count || count == p->bunches->count;
    return SURF_OK;
}

/* Gives the page the bunches that found room. Of the first it takes any part that did. */
static size_t settle_page(paging *p) {
    const surf_uv_place *places = p->batch_places;
    size_t left = 0, taken = 0;
    for (size_t i = 0; i < p->bunch_count; i++) {
        bunch b = p->bunches[i], rest = {.first = b.first};
        bool takes = b.chosen;
        for (uint32_t k = 0; k < b.count && takes && i > 0; k++) takes = places[k].placed;
        for (uint32_t k = 0; k < b.count; k++) {
            uint32_t chart = p->order[b.first + k];
            if (takes && places[k].placed) {
                p->places[chart] = places[k];
                p->page_of[chart] = p->page_count;
                taken++;
                continue;
            }
            p->order[b.first + rest.count] = chart;
            rest.cost += chart_cost(p, b.first + rest.count++);
        }
        if (b.chosen) places += b.count;
        if (rest.count) p->bunches[left++] = rest;
    }
    p->bunch_count = left;
    qsort(p->bunches, left, sizeof *p->bunches, compare_bunches);
    return taken;
}

static uint32_t most_along(uint32_t side) {
    return (SURF_MAX_SIDE + SURF_PAGE_GUTTER) / (side + SURF_PAGE_GUTTER);
}

static surf_status fill_pages(paging *p, surf_error *err) {
    uint32_t most = most_along(p->pack.width) * most_along(p->pack.height);
    double total = 0;
    for (size_t i = 0; i < p->bunch_count; i++) total += p->bunches[i].cost;
    for (; p->bunch_count; p->page_count++) {
        if (p->page_count == most || total > most * page_area(p))
            return surf_fail(err, SURF_E_LIMIT,
                             "the model needs more than the limit of %u pages of this size; lower "
                             "`texels_per_meter`",
                             most);
        double budget = HOPED_FILL * page_area(p) / RETREAT;
        bool done = false;
        for (int tries = 0; tries < MOST_TRIES && !done; tries++) {
            budget *= RETREAT;
            SURF_TRY(try_page(p, &budget, &done, err));
        }
        if (settle_page(p) == 0)
            return surf_fail(err, SURF_E_ARGUMENT,
                             "a page of %u by %u texels has no room for a chart and its gap; raise "
                             "`size`",
                             p->pack.width, p->pack.height);
    }
    return SURF_OK;
}

static surf_status place_charts(paging *p, const surf_model *model, surf_error *err) {
    surf_arena *arena = &p->charts.arena;
    size_t count = p->charts.count;
    p->places = SURF_NEW(arena, surf_uv_place, count);
    p->page_of = SURF_NEW(arena, uint32_t, count);
    if (arena->failed) return surf_out_of_memory(err);
    if (p->pack.texels_per_unit == 0) {
        surf_pack_facts facts;
        SURF_TRY(surf_uv_pack(p->charts.items, count, &p->pack, p->places, &facts, err));
        p->pack.texels_per_unit = facts.texels_per_unit;
        p->page_count = 1;
        return SURF_OK;
    }
    p->order = SURF_NEW(arena, uint32_t, count);
    p->bunches = SURF_NEW(arena, bunch, count);
    p->batch = SURF_NEW(arena, surf_uv_chart, count);
    p->batch_places = SURF_NEW(arena, surf_uv_place, count);
    if (arena->failed) return surf_out_of_memory(err);
    shrink_outsize_charts(p);
    return make_bunches(p, model->object_count) ? fill_pages(p, err) : surf_out_of_memory(err);
}

/* As few empty places as may be, in a lightmap whose sides are within the limit. */
static uint32_t columns_for(const surf_pages *pages) {
    uint32_t best = (uint32_t)surf_ceil_div(pages->count, most_along(pages->size[1]));
    for (uint32_t columns = best; columns <= most_along(pages->size[0]); columns++)
        if (pages->count % columns == 0) return columns;
    return best;
}

static surf_status unwrap(paging *p, const surf_model *model, uint32_t *page_of,
                          surf_light_layout *out, surf_error *err) {
    surf_cut_params cut = {0};
    if (p->pack.texels_per_unit > 0)
        cut.longest =
            LONGEST_CHART * SURF_MIN(p->pack.width, p->pack.height) / p->pack.texels_per_unit;
    SURF_TRY(surf_uv_cut(p->run->ctx, model, &cut, &p->charts, err));
    SURF_TRY(place_charts(p, model, err));
    surf_vec2 *uvs = SURF_NEW(&p->run->arena, surf_vec2, 3 * model->triangle_count);
    if (!uvs) return surf_out_of_memory(err);
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        uint32_t chart = p->charts.chart_of[i / 3];
        uvs[i] = surf_uv_placed(&p->places[chart], p->charts.flat[i]);
        page_of[i / 3] = p->page_of[chart];
    }
    out->uvs = uvs;
    out->pages.count = p->page_count;
    out->pages.columns = columns_for(&out->pages);
    surf_fact_int(p->run, "charts", (int64_t)p->charts.count);
    surf_fact_real(p->run, "texels_per_unit", (float)p->pack.texels_per_unit);
    return SURF_OK;
}

surf_status surf_light_lay_out(surf_run *run, const surf_model *model,
                               const surf_lightmap_params *params, surf_light_layout *out,
                               surf_error *err) {
    uint32_t *page_of = SURF_NEW(&run->arena, uint32_t, model->triangle_count);
    if (!page_of) return surf_out_of_memory(err);
    *out = (surf_light_layout){{1, 1, {params->size[0], params->size[1]}}, NULL, page_of};
    bool named = params->uv_set != SURF_UV_AUTO && params->uv_set != SURF_UV_GENERATE;
    if (named || params->unwrap == SURF_UNWRAP_NEVER) {
        uint32_t set = named ? (uint32_t)params->uv_set : SURF_LIGHTMAP_UV_SET;
        if (set != SURF_LIGHTMAP_UV_SET) out->uvs = model->uvs[set];
        return surf_model_need_uvs(model, set, err);
    }
    bool fit = false;
    if (params->uv_set == SURF_UV_AUTO && params->unwrap == SURF_UNWRAP_AUTO &&
        params->texels_per_meter == 0)
        SURF_TRY(own_uvs_fit(run->ctx, model, params->size, &fit, err));
    if (fit) return SURF_OK;
    paging p = {run, .pack = {params->size[0], params->size[1], params->chart_gap,
                              params->texels_per_meter}};
    surf_status status = unwrap(&p, model, page_of, out, err);
    surf_arena_free(&p.charts.arena);
    return status;
}
