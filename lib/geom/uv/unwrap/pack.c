/* Packing. Charts go down largest first, each in the turn and the place that leave it nearest the
 * top, so that small ones fill the holes among the large. The scale is searched for. Packing is
 * chaotic, so scales a little above one that failed are worth trying, while the effort allows. */
#include "base/hash.h"
#include "geom/uv/unwrap/mask.h"
#include "geom/uv/unwrap/order.h"
#include "geom/uv/unwrap/plane.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_FILL 0.84      /* the share of the page that masks are first thought to take */
#define CLOSE_ENOUGH 1.004   /* the ratio of a scale that fails to one that fits */
#define ROUGHLY_CLOSE 1.03   /* the same, once the effort is spent */
#define FIRST_STEP 1.025     /* between scales, squared at each trial until both bounds are known */
#define FINE_STEP 1.01       /* the same, after they have been */
#define HOPELESS_STEP 1e6    /* at which no scale will fit */
#define MAX_EFFORT 10000000U /* after which the search only closes in roughly */
#define UTMOST_EFFORT 80000000U /* after which any scale that fits will do */
/* Straight edges stay along rows and columns. A chart that fills less of its box than this, and
 * more of the page than this, may also lie at a slant, if there are too few to fill its hollows. */
#define BOXLIKE_FILL 0.8
#define SLANTED_SHARE 0.004
enum { FEW_CHARTS = 128, SLANTS = 4, QUARTER_TURNS = 4, MAX_TRIALS = 24, MAX_NEEDED_TRIALS = 7 };
/* Among very many charts, a small one starts where the last of its size found room. */
enum { MANY_CHARTS = 2000, SIZE_CLASSES = 48 };

typedef struct packing {
    const surf_uv_chart *charts;
    size_t count;
    surf_pack_params params;
    int32_t gap;
    const uint32_t *order;
    surf_page page;
    surf_chart_mask_work work;
    surf_chart_mask best, other;
    int32_t (*resume)[SIZE_CLASSES][SIZE_CLASSES]; /* for each turn */
    surf_uv_place *places;
    size_t placed;
} packing;

static int32_t size_class(int32_t texels) {
    int32_t octaves = 0;
    for (; texels >= 16; texels /= 2) octaves++;
    return SURF_MIN(8 * octaves + texels, SIZE_CLASSES - 1);
}

/* Looks for a better place than `*score` for the mask in `other`. */
static bool find_better(packing *p, int turn, double *score, int32_t *x, int32_t *y) {
    const surf_chart_mask *f = &p->other;
    surf_span rows = {0, surf_floor_to_int(*score - f->middle_row - 1e-6) + 1};
    int32_t *resume = NULL;
    if (p->resume && turn < QUARTER_TURNS &&
        SURF_MAX(size_class(f->width), size_class(f->height)) < SIZE_CLASSES - 1) {
        resume = &p->resume[turn][size_class(f->width)][size_class(f->height)];
        rows.begin = *resume;
    }
    bool found = surf_page_find(&p->page, f, rows, x, y);
    if (resume) *resume = found ? *y : SURF_MAX(*resume, SURF_MIN(rows.end, p->page.height));
    if (found) *score = *y + f->middle_row;
    return found;
}

/* False when out of memory. */
static bool place_chart(packing *p, uint32_t index, double scale) {
    static const surf_point turns[QUARTER_TURNS] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const surf_uv_chart *chart = &p->charts[index];
    double score = INFINITY;
    int32_t x = 0, y = 0;
    scale *= chart->scale;
    bool ragged = p->count <= FEW_CHARTS &&
                  chart->area < BOXLIKE_FILL * chart->size.x * chart->size.y &&
                  chart->area * scale * scale > SLANTED_SHARE * p->page.width * p->page.height;
    for (int turn = 0; turn < QUARTER_TURNS * (ragged ? SLANTS : 1); turn++) {
        int slant = turn / QUARTER_TURNS;
        double angle = slant * SURF_PI / (2 * SLANTS);
        surf_point by = turns[turn % QUARTER_TURNS];
        if (angle > 0) by = surf_rotate2(by, (surf_point){surf_cos(angle), surf_sin(angle)});
        if (!surf_chart_mask_make(chart, surf_scale2(by, scale), p->gap, p->page.width,
                                  p->page.height, &p->work, &p->other))
            return false;
        p->page.effort += p->work.steps.count / 4;
        if (!find_better(p, turn, &score, &x, &y)) continue;
        surf_chart_mask held = p->best;
        p->best = p->other;
        p->other = held;
    }
    if (score == INFINITY) {
        p->places[index] = (surf_uv_place){0};
        return true;
    }
    surf_uv_place at = p->best.place;
    double width = p->params.width, height = p->params.height;
    p->places[index] = (surf_uv_place){
        surf_scale2(at.to_u, 1 / width), surf_scale2(at.to_v, 1 / height),
        (surf_point){(at.origin.x + x + 0.5) / width, (at.origin.y + y + 0.5) / height}, true};
    p->placed++;
    return surf_page_claim(&p->page, &p->best, x, y);
}

static surf_status pack_at(packing *p, double scale, bool all_or_none, surf_error *err) {
    if (!surf_page_clear(&p->page)) return surf_out_of_memory(err);
    if (p->resume) memset(p->resume, 0, QUARTER_TURNS * sizeof *p->resume);
    p->placed = 0;
    for (size_t i = 0; i < p->count && !(all_or_none && p->placed < i); i++)
        if (!place_chart(p, p->order[i], scale)) return surf_out_of_memory(err);
    return SURF_OK;
}

/* The scale at which the masks would take a share of the page, and each would fit alone. */
static double scale_to_fill(const packing *p, double share) {
    double area = 0, rim = 0, most = INFINITY;
    double longer = SURF_MAX(p->page.width, p->page.height) - p->gap + 0.9;
    double shorter = SURF_MIN(p->page.width, p->page.height) - p->gap + 0.9;
    for (size_t i = 0; i < p->count; i++) {
        const surf_uv_chart *chart = &p->charts[i];
        surf_point size = surf_scale2(chart->size, chart->scale);
        area += chart->area * chart->scale * chart->scale;
        rim += (size.x + size.y) * p->gap;
        if (size.x > 0) most = SURF_MIN(most, longer / size.x);
        if (size.y > 0) most = SURF_MIN(most, shorter / size.y);
    }
    if (!(area > 0)) return 1;
    double room = share * p->page.width * p->page.height;
    room = SURF_MAX(room - (double)p->count * p->gap * p->gap, room / 64);
    return SURF_MIN(most, 2 * room / (rim + sqrt(rim * rim + 4 * area * room)));
}

/* After a failure among very many charts, the share that found room tells the next scale. */
static double scale_for_all(const packing *p, double scale) {
    double placed = 0, all = 0;
    for (size_t i = 0; i < p->count; i++) {
        const surf_uv_chart *chart = &p->charts[p->order[i]];
        double own = scale * chart->scale;
        all += chart->area * own * own + ((chart->size.x + chart->size.y) * own + p->gap) * p->gap;
        if (i < p->placed) placed = all;
    }
    return scale * SURF_MAX(placed / all, 0.25);
}

static surf_status refuse(const packing *p, surf_error *err) {
    return surf_fail(err, SURF_E_LIMIT,
                     "%zu charts do not fit %u x %u texels with %d between "
                     "them; use a larger `size`",
                     p->count, p->params.width, p->params.height, p->gap);
}

/* Steps up or down until a scale that fits and one that does not are known, and closes in. */
static surf_status search(packing *p, surf_uv_place *best, double *fits, surf_error *err) {
    double most = scale_to_fill(p, 2), fails = INFINITY, step = FIRST_STEP;
    double scale = scale_to_fill(p, FIRST_FILL);
    for (uint32_t trial = 1;; trial++) {
        SURF_TRY(pack_at(p, scale, true, err));
        if (p->placed == p->count) {
            memcpy(best, p->places, p->count * sizeof *best);
            *fits = scale;
            if (scale >= fails) fails = INFINITY;
        } else {
            fails = SURF_MIN(fails, scale);
        }
        bool close = fails <= *fits * CLOSE_ENOUGH, spent = p->page.effort > MAX_EFFORT;
        if (*fits >= most || (*fits > 0 && trial >= MAX_TRIALS)) return SURF_OK;
        if (*fits > 0 && spent && (fails <= *fits * ROUGHLY_CLOSE || trial >= MAX_NEEDED_TRIALS))
            return SURF_OK;
        if (*fits > 0 && p->page.effort > UTMOST_EFFORT) return SURF_OK;
        if (*fits == 0 && step > HOPELESS_STEP) return refuse(p, err);
        if (close) {
            scale = *fits * (1.002 + 0.015 * (surf_mix(trial) >> 8) / (1 << 24));
        } else if (*fits > 0 && fails < INFINITY) {
            scale = (*fits + fails) / 2;
            step = FINE_STEP;
        } else {
            scale = *fits > 0 ? *fits * step : fails / step;
            if (*fits == 0 && p->resume) scale = SURF_MIN(scale, scale_for_all(p, fails));
            step *= step;
        }
        scale = SURF_MIN(scale, most);
    }
}

static surf_status pack_in(packing *p, surf_arena *arena, surf_uv_place *places,
                           surf_pack_facts *facts, surf_error *err) {
    float *keys = SURF_NEW(arena, float, p->count);
    if (p->count > MANY_CHARTS)
        p->resume = surf_arena_alloc(arena, QUARTER_TURNS, sizeof *p->resume);
    if (arena->failed) return surf_out_of_memory(err);
    double scale = scale_to_fill(p, FIRST_FILL);
    for (size_t i = 0; i < p->count; i++) {
        surf_point size = surf_scale2(p->charts[i].size, p->charts[i].scale * scale);
        keys[i] = (float)(1 / ((size.x + p->gap) * (size.y + p->gap + size.x / 8)));
    }
    p->order = surf_order_by(arena, keys, p->count);
    p->places = p->params.texels_per_unit > 0 ? places : SURF_NEW(arena, surf_uv_place, p->count);
    if (arena->failed) return surf_out_of_memory(err);
    if (p->params.texels_per_unit > 0) {
        SURF_TRY(pack_at(p, p->params.texels_per_unit, false, err));
        *facts = (surf_pack_facts){p->placed, p->params.texels_per_unit};
        return SURF_OK;
    }
    if ((double)p->count * p->gap * p->gap > (double)p->page.width * p->page.height)
        return refuse(p, err);
    *facts = (surf_pack_facts){p->count, 0};
    return search(p, places, &facts->texels_per_unit, err);
}

surf_status surf_uv_pack(const surf_uv_chart *charts, size_t count, const surf_pack_params *params,
                         surf_uv_place *places, surf_pack_facts *facts, surf_error *err) {
    packing p = {.charts = charts, .count = count, .params = *params};
    p.gap = (int32_t)SURF_MAX(params->gap, 1U);
    /* A gap of 1 lies all on one side, and a chart may reach a texel beyond the other. */
    p.page.width = (int32_t)params->width - (p.gap == 1);
    p.page.height = (int32_t)params->height - (p.gap == 1);
    if (SURF_MIN(p.page.width, p.page.height) <= p.gap) return refuse(&p, err);
    surf_arena arena = {0};
    surf_status status = pack_in(&p, &arena, places, facts, err);
    surf_page_free(&p.page);
    surf_chart_mask_work_free(&p.work);
    free(p.best.runs.items);
    free(p.other.runs.items);
    surf_arena_free(&arena);
    return status;
}
