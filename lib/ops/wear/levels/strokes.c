/* Stains, scrapes and cracks. Each pattern draws its own, where its weight lets their births show.
 */
#include "base/hash.h"
#include "ops/wear/levels/work.h"

typedef struct pen {
    const level_work *work;
    const level_pattern *pattern;
} pen;

static size_t index_of(const level_work *w, int32_t x, int32_t y) {
    return (size_t)surf_wrap(y, (int32_t)w->height) * w->width +
           (size_t)surf_wrap(x, (int32_t)w->width);
}

static float weight_at(pen p, size_t at) {
    const level_work *w = p.work;
    if (w->pattern_count == 1) return 1;
    float own = w->row_weights[at / w->width] * w->column_weights[at % w->width];
    return p.pattern->is_border ? 1 - own : own;
}

/* ---- Stains ---------------------------------------------------------------------------------- */

static uint32_t panel_height(const level_work *w, uint32_t x, uint32_t top) {
    uint32_t rows = 1;
    for (uint32_t y = top; rows < w->height; rows++) {
        if (w->kinds[(size_t)y * w->width + x] & LEVEL_SEAM_ACROSS) break;
        y = y + 1 == w->height ? 0 : y + 1;
    }
    return rows;
}

/* How far down its full length, 0 to 1, a stain has come once its source is this far past birth. */
static float stain_reach(float birth, float limit) {
    return birth < limit ? 0.25F + 0.75F * (1 - birth / limit) : -1;
}

static void draw_stain(pen p, uint32_t x, uint32_t top, const level_limit *limit) {
    const level_work *w = p.work;
    float birth = p.pattern->births[(size_t)top * w->width + x];
    float length = (float)panel_height(w, x, top) * w->params.figures.stain_length;
    for (uint32_t step = 0; (float)step + 1 <= length || step == 0; step++) {
        size_t at = (size_t)((top + step) % w->height) * w->width + x;
        if (!(w->kinds[at] & LEVEL_PAINT)) return;
        float reach = length * stain_reach(birth, (float)limit->births[level_allowance(w, at)] *
                                                      weight_at(p, at));
        bool is_gap = (step + x) % 2;
        if ((float)step >= (is_gap ? reach * 0.6F : reach)) continue;
        level_draw(w, at,
                   (float)step < reach * 0.6F - length * 0.3F ? LEVEL_DARK_RUST : LEVEL_RUST);
    }
}

void surf_level_stains(const level_work *w, const level_pattern *pattern) {
    level_limit limit =
        surf_level_limit(w, w->params.figures.stain_share, w->params.common.stains, 1);
    for (uint32_t y = 0; y < w->height; y++) {
        if (!(w->row_kinds[y] & LEVEL_UNDER_SEAM)) continue;
        const uint8_t *above = w->kinds + index_of(w, 0, (int32_t)y - 1);
        for (uint32_t x = 0; x < w->width; x++)
            if (above[x] & LEVEL_SEAM_ACROSS &&
                pattern->births[(size_t)y * w->width + x] < limit.births[255])
                draw_stain((pen){w, pattern}, x, y, &limit);
    }
}

/* ---- Counted strokes ------------------------------------------------------------------------- */

/* Stroke number i is born at i + 0.5, and `count` have been born at the full allowance. */
typedef struct stroke {
    pen pen;
    float birth, count;
    uint32_t seed, draws;
} stroke;

static stroke stroke_number(pen p, const char *stage, uint32_t number, float count) {
    uint32_t seed = surf_hash2(surf_seed(p.pattern->seed, stage), number, 0);
    return (stroke){p, (float)number + 0.5F, count, seed, 0};
}

static float chance(stroke *s) {
    return surf_hash_unit(surf_hash2(s->seed, s->draws++, 0));
}

static float texels_within(stroke *s, const float meters[2]) {
    return level_texels(s->pen.work, surf_lerp(meters[0], meters[1], chance(s)));
}

/* A square of paint, of the fine line's thickness. Shadow that has been drawn stays. */
static void dab(const stroke *s, int32_t x, int32_t y, level_role role) {
    const level_work *w = s->pen.work;
    int32_t side = (int32_t)w->line;
    for (int32_t i = 0; i < side * side; i++) {
        size_t at = index_of(w, x + i % side, y + i / side);
        float born = s->count * (float)level_allowance(w, at) / 255 * weight_at(s->pen, at);
        if (w->kinds[at] & LEVEL_PAINT && s->birth < born &&
            w->worn[at] != (LEVEL_SHADOW | LEVEL_WORN))
            level_draw(w, at, role);
    }
}

/* ---- Scrapes --------------------------------------------------------------------------------- */

/* It bites hard and then skips, as whatever made it lifts off. */
static void draw_scrape(stroke *s, int32_t x, int32_t y, int32_t way) {
    const level_work *w = s->pen.work;
    int32_t line = (int32_t)w->line;
    int32_t dabs =
        (int32_t)(texels_within(s, w->params.figures.scrape_lengths) / (float)line + 0.5F);
    int32_t solid = (int32_t)((float)dabs * (0.65F + 0.2F * chance(s)));
    for (int32_t i = 0; i < dabs; i++)
        if (i < solid || (dabs - i) % 2 == 1) dab(s, x + way * i * line, y, LEVEL_LIT_EDGE);
}

/* They come in pairs that go one way, as from one cart. */
void surf_level_scrapes(const level_work *w, const level_pattern *pattern) {
    const surf_level_figures *f = &w->params.figures;
    float count = f->scrape_count * (float)w->width / level_texels(w, 3) * 2 * w->amount *
                  w->params.common.scrapes;
    float low = level_texels(w, f->scrape_heights[0]), high = level_texels(w, f->scrape_heights[1]);
    for (uint32_t i = 0; (float)i < count; i++) {
        stroke cart = stroke_number((pen){w, pattern}, "carts", i / 2, count);
        stroke s = stroke_number((pen){w, pattern}, "scrapes", i, count);
        float along = chance(&cart) * (float)w->width + (float)(i % 2) * 6 * w->unit;
        along += chance(&s) * 8 * w->unit;
        float spacing = (2 + 2 * chance(&cart)) * w->unit;
        spacing = SURF_MIN(spacing, high - low);
        float height = surf_lerp(low, high - spacing, chance(&cart)) + spacing * (float)(i % 2);
        int32_t y = (int32_t)w->height - 1 - (int32_t)height;
        if (y >= 0) draw_scrape(&s, (int32_t)along, y, chance(&cart) < 0.5F ? 1 : -1);
    }
}

/* ---- Cracks ---------------------------------------------------------------------------------- */

typedef struct walk {
    float x, y, heading, length;
    bool is_trunk;
} walk;

/* In short straight pieces that swing either side of one heading. The trunk's far wall catches the
 * light, and it throws off a twig or two. */
static void draw_crack(stroke *s, walk at) {
    const level_work *w = s->pen.work;
    float line = (float)w->line, dx = 0, dy = 0, swing = chance(s) < 0.5F ? 1 : -1;
    int32_t steps = (int32_t)(at.length / line), side = (int32_t)w->line;
    for (int32_t step = 0, turn = 0; step < steps; step++) {
        if (step == turn) {
            turn += 2 + (int32_t)(chance(s) * 5);
            swing = -swing;
            double angle = at.heading + swing * chance(s) * 1.1F, c = surf_cos(angle),
                   n = surf_sin(angle);
            dx = (float)(c / SURF_MAX(fabs(c), fabs(n))) * line;
            dy = (float)(n / SURF_MAX(fabs(c), fabs(n))) * line;
            if (at.is_trunk && step > 6 && chance(s) < 0.2F)
                draw_crack(s, (walk){at.x, at.y, at.heading - swing, at.length * 0.25F, false});
        }
        at.x += dx;
        at.y += dy;
        int32_t x = surf_floor_to_int(at.x), y = surf_floor_to_int(at.y);
        if (step > 4 && w->kinds[index_of(w, x, y)] & LEVEL_SEAM) return;
        if (step > steps * 4 / 5 && step % 2) continue;
        dab(s, x, y, LEVEL_SHADOW);
        bool upright = fabsf(dy) > fabsf(dx);
        if (at.is_trunk && step < steps * 2 / 3)
            dab(s, x + (upright ? side : 0), y + (upright ? 0 : side), LEVEL_LIT_EDGE);
    }
}

/* From a point taken by chance, goes straight to the next seam, and sets off back from it. */
static walk find_start(stroke *s) {
    static const int32_t ways[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const level_work *w = s->pen.work;
    int32_t x = (int32_t)(chance(s) * (float)w->width), y = (int32_t)(chance(s) * (float)w->height);
    int way = (int)(chance(s) * 4);
    for (int32_t left = (int32_t)level_texels(w, 3); left > 0; left--) {
        if (w->kinds[index_of(w, x, y)] & LEVEL_SEAM) break;
        x -= ways[way][0];
        y -= ways[way][1];
    }
    float heading = (float)way * SURF_PI_F / 2 + (chance(s) - 0.5F) * 1.2F;
    return (walk){(float)x + 0.5F, (float)y + 0.5F, heading,
                  texels_within(s, w->params.figures.crack_lengths), true};
}

void surf_level_cracks(const level_work *w, const level_pattern *pattern) {
    float side = level_texels(w, 3), squares = (float)w->width / side * ((float)w->height / side);
    float count = w->params.figures.crack_count * squares * 2 * w->amount * w->params.common.cracks;
    for (uint32_t i = 0; (double)i < count; i++) {
        stroke s = stroke_number((pen){w, pattern}, "cracks", i, count);
        walk start = find_start(&s);
        draw_crack(&s, start);
    }
}
