/* What the new picture holds: its seams, its band, and how near each texel is to them. */
#include "image/filter.h"
#include "ops/wear/levels/rows.h"

#include <string.h>

static uint8_t *row_of(const level_work *w, uint8_t *plane, int32_t y) {
    return plane + (size_t)surf_wrap(y, (int32_t)w->height) * w->width;
}

static uint32_t wrapped(uint32_t x, uint32_t width) {
    return x < width ? x : x - width;
}

static void find_seams_across(const uint8_t *roles, uint32_t width, uint32_t length,
                              uint8_t *kinds) {
    const uint8_t *end = roles + width;
    for (const uint8_t *at = roles; (at = memchr(at, LEVEL_SHADOW, (size_t)(end - at)));) {
        uint32_t first = (uint32_t)(at - roles), run = 1;
        while (run < width && roles[wrapped(first + run, width)] == LEVEL_SHADOW) run++;
        for (uint32_t i = 0; i < run && (run >= length || run == width); i++)
            kinds[wrapped(first + i, width)] |= LEVEL_SEAM_ACROSS;
        at += SURF_MIN(run, width - first);
    }
}

/* Both sweeps go on past the edge by a seam's length, for the runs that wrap. */
static void find_seams(level_work *w, uint16_t *runs) {
    __typeof__(surf_level_count_down_plain) *count_down =
        SURF_KERNEL(w->ctx, surf_level_count_down);
    __typeof__(surf_level_climb_plain) *climb = SURF_KERNEL(w->ctx, surf_level_climb);
    uint32_t length = (uint32_t)SURF_MAX(2, level_texels(w, w->params.figures.seam_length) + 0.5F);
    int32_t height = (int32_t)w->height, reach = SURF_MIN((int32_t)length, height);
    for (int32_t y = 0; y < height; y++)
        find_seams_across(row_of(w, w->roles, y), w->width, length, row_of(w, w->kinds, y));
    for (int32_t y = 0; y < height + reach; y++)
        count_down(row_of(w, w->roles, y), w->width, (uint16_t)reach, runs, row_of(w, w->kinds, y));
    for (int32_t y = height + reach; y-- > 0;)
        climb(row_of(w, w->roles, y), row_of(w, w->kinds, y + 1), w->width, row_of(w, w->kinds, y));
}

static uint8_t kinds_in_row(const level_work *w, uint32_t y) {
    return SURF_KERNEL(w->ctx, surf_level_all_kinds)(w->kinds + (size_t)y * w->width, w->width);
}

static void mark_paint(const level_work *w, const uint8_t *others, uint8_t sought, uint8_t mark,
                       size_t count, uint8_t *kinds) {
    SURF_KERNEL(w->ctx, surf_level_mark_paint)(others, sought, mark, count, kinds);
}

static void find_seam_sides(level_work *w, uint8_t *copy) {
    for (int32_t y = 0; y < (int32_t)w->height; y++) {
        uint8_t *kinds = row_of(w, w->kinds, y);
        memcpy(copy, kinds, w->width);
        bool has_seam = kinds_in_row(w, (uint32_t)y) & LEVEL_SEAM_ACROSS;
        for (int32_t step = 1; step <= (int32_t)w->line; step++) {
            uint32_t shift = (uint32_t)step % w->width, rest = w->width - shift;
            mark_paint(w, copy, LEVEL_SEAM_UPRIGHT, LEVEL_BESIDE_SEAM, rest, kinds + shift);
            mark_paint(w, copy + rest, LEVEL_SEAM_UPRIGHT, LEVEL_BESIDE_SEAM, shift, kinds);
            if (!has_seam) continue;
            mark_paint(w, copy, LEVEL_SEAM_ACROSS, LEVEL_UNDER_SEAM, w->width,
                       row_of(w, w->kinds, y + step));
            mark_paint(w, copy, LEVEL_SEAM_ACROSS, LEVEL_WELL_UNDER_SEAM, w->width,
                       row_of(w, w->kinds, y + step + (int32_t)w->line));
        }
    }
}

/* A stretch of band in one column has ended just above row `foot`. Nothing here wraps. */
static void measure_band(level_work *w, uint32_t x, uint32_t foot, uint32_t rows) {
    for (uint32_t i = 0; i < rows; i++)
        w->lowness[(size_t)(foot - rows + i) * w->width + x] = (uint8_t)((i + 1) * 255 / rows);
    uint32_t depth = (uint32_t)(level_texels(w, w->params.figures.plate_depth) + 0.5F);
    for (uint32_t i = 0; i < depth && foot + i < w->height; i++) {
        size_t at = (size_t)(foot + i) * w->width + x;
        if (w->kinds[at] & LEVEL_BAND) return;
        if (!(w->kinds[at] & LEVEL_PAINT)) continue;
        w->kinds[at] |= LEVEL_UNDER_BAND;
        w->lowness[at] = (uint8_t)((depth - i) * 255 / depth);
    }
}

static void find_bands(level_work *w, uint16_t *runs) {
    memset(runs, 0, w->width * sizeof *runs);
    for (uint32_t y = 0; y <= w->height; y++) {
        bool here = y < w->height && (w->row_kinds[y] = kinds_in_row(w, y)) & LEVEL_BAND;
        if (!here && !(y > 0 && w->row_kinds[y - 1] & LEVEL_BAND)) continue;
        for (uint32_t x = 0; x < w->width; x++) {
            bool inside = here && w->kinds[(size_t)y * w->width + x] & LEVEL_BAND;
            if (!inside && runs[x] > 0) measure_band(w, x, y, runs[x]);
            runs[x] = inside ? (uint16_t)(runs[x] + 1) : 0;
        }
        if (y < w->height) w->row_kinds[y] = kinds_in_row(w, y);
    }
}

/* Growing the shadows first gives a rivet nearly the pull of a seam. */
static void find_nearness(level_work *w, surf_filter filter) {
    uint32_t reach = (uint32_t)(2 * w->unit + 0.5F);
    surf_filter_square(&filter, SURF_DILATE, w->line, w->nearness, &w->nearness);
    surf_filter_square(&filter, SURF_BLUR, SURF_MAX(reach * 3 / 2, 1), w->nearness, &w->nearness);
    w->worn = filter.spare;
    /* Shelter has served before any births are written, and fresh memory is slow to come by. */
    w->shelter = (uint8_t *)w->patterns[0].births;
    filter.spare = w->shelter + (size_t)w->width * w->height;
    surf_filter_square(&filter, SURF_BLUR, SURF_MAX(reach * 7 / 2, 1), w->nearness, &w->shelter);
}

surf_status surf_level_study(level_work *w, surf_error *err) {
    size_t area = (size_t)w->width * w->height;
    uint8_t **planes[] = {&w->kinds, &w->nearness, &w->lowness};
    for (size_t i = 0; i < SURF_COUNT(planes); i++) *planes[i] = SURF_NEW(&w->arena, uint8_t, area);
    surf_filter filter = {w->ctx, w->width, w->height, SURF_NEW(&w->arena, uint8_t, area)};
    w->patterns[0].births = SURF_NEW(&w->arena, uint16_t, area);
    w->row_kinds = SURF_NEW(&w->arena, uint8_t, w->height);
    uint16_t *runs = SURF_NEW(&w->arena, uint16_t, w->width);
    if (w->arena.failed) return surf_out_of_memory(err);
    SURF_KERNEL(w->ctx, surf_level_classify)(w->roles, area, w->kinds, w->nearness);
    find_seams(w, runs);
    find_seam_sides(w, filter.spare);
    find_bands(w, runs);
    find_nearness(w, filter);
    return SURF_OK;
}
