/* A mask is the inside of the outline, and a square of the gap's size swept along it. Each
 * adds steps to a winding number along the rows, and the texels where that is not 0 are claimed. */
#include "geom/uv/unwrap/mask.h"

#include "geom/uv/unwrap/plane.h"

#include <stdlib.h>
#include <string.h>

/* In texels: more than UVs move when they are rounded to floats, or snapped by a rasteriser. */
#define MARGIN 0.008

typedef struct surf_row_step {
    int32_t x, change, next;
} row_step;

typedef struct tracing {
    surf_chart_mask_work *work;
    surf_chart_mask *out;
    double before, after; /* how far the mask reaches on each side */
} tracing;

static int32_t ceiling(double x) {
    return -surf_floor_to_int(-x);
}

static void add_step(const tracing *t, int32_t row, int32_t x, int32_t change) {
    surf_chart_mask_work *w = t->work;
    w->steps.items[w->steps.count] =
        (row_step){SURF_CLAMP(x, 0, t->out->width), change, w->heads.items[row]};
    w->heads.items[row] = (int32_t)w->steps.count++;
}

static bool trace_edge(const tracing *t, surf_point from, surf_point to) {
    bool falls = from.y < to.y;
    surf_point top = falls ? from : to, bottom = falls ? to : from;
    int32_t first = SURF_MAX(ceiling(top.y - t->before), 0);
    int32_t last = SURF_MIN(surf_floor_to_int(bottom.y + t->after), t->out->height - 1);
    surf_chart_mask_work *w = t->work;
    size_t needed = w->steps.count + 3 * (size_t)(last - first + 1);
    if (needed > w->steps.capacity &&
        !surf_reserve(&w->steps.items, &w->steps.capacity, needed, sizeof *w->steps.items))
        return false;
    double slope = bottom.y > top.y ? (bottom.x - top.x) / (bottom.y - top.y) : 0;
    for (int32_t row = first; row <= last; row++) {
        double upper = row - t->after, lower = row + t->before;
        double a = upper > top.y ? top.x + slope * (SURF_MIN(upper, bottom.y) - top.y) : top.x;
        double b = lower < bottom.y ? top.x + slope * (SURF_MAX(lower, top.y) - top.y) : bottom.x;
        add_step(t, row, ceiling(SURF_MIN(a, b) - t->before), 1);
        add_step(t, row, surf_floor_to_int(SURF_MAX(a, b) + t->after) + 1, -1);
        if (top.y <= row && row < bottom.y)
            add_step(t, row, ceiling(top.x + slope * (row - top.y)), falls ? 1 : -1);
    }
    return true;
}

static bool add_run(surf_chart_mask *out, surf_texel_run run) {
    if (!SURF_PUSH(out->runs, run)) return false;
    if (run.length > out->runs.items[out->widest].length) out->widest = out->runs.count - 1;
    out->texels += (size_t)run.length;
    out->middle_row += (double)run.row * run.length;
    return true;
}

/* Leaves `winding` and `stepped` all zeros again. */
static bool sum_row(surf_chart_mask_work *w, int32_t row, surf_chart_mask *out) {
    for (int32_t i = w->heads.items[row]; i >= 0; i = w->steps.items[i].next) {
        row_step step = w->steps.items[i];
        w->winding.items[step.x] += step.change;
        w->stepped.items[step.x / 64] |= (uint64_t)1 << step.x % 64;
    }
    int32_t sum = 0, begin = 0;
    bool sound = true;
    for (int32_t word = 0; word <= out->width / 64; word++)
        for (uint64_t *bits = &w->stepped.items[word]; *bits; *bits &= *bits - 1) {
            int32_t x = word * 64 + __builtin_ctzll(*bits), was = sum;
            sum += w->winding.items[x];
            w->winding.items[x] = 0;
            if (!was) begin = x;
            if (was && !sum) sound &= add_run(out, (surf_texel_run){row, begin, x - begin});
        }
    return sound;
}

static surf_point placed(const surf_uv_place *place, surf_point p) {
    return (surf_point){surf_dot2(place->to_u, p) + place->origin.x,
                        surf_dot2(place->to_v, p) + place->origin.y};
}

/* Centres a length on as few texels as it needs, and at least one. Returns the mask's. */
static int32_t center(double low, double high, int32_t gap, double *origin) {
    int32_t texels = SURF_MAX(surf_floor_to_int(high - low + 4 * MARGIN), 1),
            before = (gap + 1) / 2;
    *origin = before + (texels - 1) / 2.0 - (low + high) / 2;
    return SURF_MIN(texels, INT32_MAX / 2) + gap;
}

static void frame(const surf_uv_chart *chart, surf_point turn, int32_t gap, surf_chart_mask *out) {
    /* Rows run down, so a chart that is to show its picture the right way round is turned over. */
    out->place = (surf_uv_place){{turn.x, -turn.y}, {-turn.y, -turn.x}, {0, 0}, true};
    surf_point low = placed(&out->place, chart->outline[0].from), high = low;
    for (size_t i = 1; i < chart->edge_count; i++) {
        surf_point p = placed(&out->place, chart->outline[i].from);
        low = (surf_point){SURF_MIN(low.x, p.x), SURF_MIN(low.y, p.y)};
        high = (surf_point){SURF_MAX(high.x, p.x), SURF_MAX(high.y, p.y)};
    }
    out->width = center(low.x, high.x, gap, &out->place.origin.x);
    out->height = center(low.y, high.y, gap, &out->place.origin.y);
}

#define ROOM_FOR(array, needed)                                                                    \
    surf_reserve(&(array).items, &(array).capacity, needed, sizeof *(array).items)

bool surf_chart_mask_make(const surf_uv_chart *chart, surf_point turn, int32_t gap,
                          int32_t max_width, int32_t max_height, surf_chart_mask_work *work,
                          surf_chart_mask *out) {
    out->runs.count = out->widest = out->texels = work->steps.count = 0;
    out->middle_row = 0;
    frame(chart, turn, gap, out);
    if (out->width > max_width || out->height > max_height) return true;
    size_t columns = (size_t)out->width + 1, rows = (size_t)out->height, words = columns / 64 + 1;
    if (!ROOM_FOR(work->heads, rows) || !ROOM_FOR(work->winding, columns) ||
        !ROOM_FOR(work->stepped, words))
        return false;
    memset(work->heads.items, 0xff, rows * sizeof *work->heads.items);
    memset(work->winding.items, 0, columns * sizeof *work->winding.items);
    memset(work->stepped.items, 0, words * sizeof *work->stepped.items);
    int32_t after = gap / 2;
    tracing t = {work, out, gap - after + MARGIN, after + MARGIN};
    for (size_t i = 0; i < chart->edge_count; i++)
        if (!trace_edge(&t, placed(&out->place, chart->outline[i].from),
                        placed(&out->place, chart->outline[i].to)))
            return false;
    for (int32_t row = 0; row < out->height; row++)
        if (!sum_row(work, row, out)) return false;
    out->middle_row /= (double)out->texels;
    return true;
}

void surf_chart_mask_work_free(surf_chart_mask_work *work) {
    free(work->steps.items);
    free(work->heads.items);
    free(work->winding.items);
    free(work->stepped.items);
}
