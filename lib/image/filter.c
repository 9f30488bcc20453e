#include "image/filter.h"

#include "base/maths.h"
#include "base/parallel.h"

#include <string.h>

typedef struct pass {
    const surf_filter *filter;
    surf_filter_op op;
    surf_step step;
    uint32_t radius;
    const uint8_t *from;
} pass;

/* Each pass takes three taps, as far apart as leaves no gap in what is covered already. */
static uint32_t next_gap(surf_filter_op op, uint32_t covered, uint32_t radius) {
    return SURF_MIN(radius - covered, op == SURF_BLUR ? covered + 1 : 2 * covered + 1);
}

/* In up to three runs, each ending where a lookup wraps. */
static void combine_rows(const pass *p, const uint8_t *const rows[3], int32_t shift, uint8_t *out) {
    int32_t width = (int32_t)p->filter->width;
    int32_t back = surf_wrap(-shift, width), on = surf_wrap(shift, width);
    for (int32_t x = 0, run; x < width; x += run) {
        run = width - SURF_MAX(x, SURF_MAX(back, on));
        SURF_KERNEL(p->filter->ctx, surf_filter_three)
        (p->op, rows[0] + back, rows[1] + x, rows[2] + on, (size_t)run, out + x);
        back = back + run < width ? back + run : 0;
        on = on + run < width ? on + run : 0;
    }
}

/* One pass, whose taps are `step` apart. */
static void pass_rows(void *user, surf_chunk chunk) {
    const pass *p = user;
    size_t width = p->filter->width;
    int32_t height = (int32_t)p->filter->height;
    for (size_t y = chunk.begin; y < chunk.end; y++) {
        const uint8_t *rows[3] = {
            p->from + (size_t)surf_wrap((int32_t)y - p->step.y, height) * width,
            p->from + y * width,
            p->from + (size_t)surf_wrap((int32_t)y + p->step.y, height) * width};
        combine_rows(p, rows, p->step.x, p->filter->spare + y * width);
    }
}

/* Across the picture, a row goes through every pass while it is in the cache. */
static void level_rows(void *user, surf_chunk chunk) {
    const pass *p = user;
    uint8_t between[2][SURF_MAX_SIDE];
    for (size_t y = chunk.begin; y < chunk.end; y++) {
        const uint8_t *row = p->from + y * p->filter->width;
        for (uint32_t covered = 0, gap; covered < p->radius; covered += gap) {
            gap = next_gap(p->op, covered, p->radius);
            uint8_t *out = covered + gap == p->radius ? p->filter->spare + y * p->filter->width
                                                      : between[row == between[0]];
            combine_rows(p, (const uint8_t *[]){row, row, row}, p->step.x * (int32_t)gap, out);
            row = out;
        }
    }
}

void surf_filter_along(surf_filter *filter, surf_filter_op op, surf_step step, uint32_t radius,
                       const uint8_t *from, uint8_t **to) {
    if (radius == 0 && from != *to) memcpy(*to, from, (size_t)filter->width * filter->height);
    for (uint32_t covered = 0, gap; covered < radius; covered += gap) {
        gap = step.y ? next_gap(op, covered, radius) : radius;
        int32_t apart = step.y ? (int32_t)gap : 1;
        pass p = {filter, op, {step.x * apart, step.y * apart}, radius, from};
        surf_parallel_for(filter->ctx, filter->height, surf_rows_per_chunk(filter->width),
                          step.y ? pass_rows : level_rows, &p);
        uint8_t *written = filter->spare;
        filter->spare = *to;
        from = *to = written;
    }
}

void surf_filter_square(surf_filter *filter, surf_filter_op op, uint32_t radius,
                        const uint8_t *from, uint8_t **to) {
    surf_filter_along(filter, op, (surf_step){1, 0}, radius, from, to);
    surf_filter_along(filter, op, (surf_step){0, 1}, radius, *to, to);
}
