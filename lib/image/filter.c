#include "image/filter.h"

#include "base/maths.h"
#include "base/parallel.h"

#include <string.h>

typedef struct pass {
    const surf_filter *filter;
    surf_filter_op op;
    surf_step reach;
    const uint8_t *from;
} pass;

static void pass_rows(void *user, surf_chunk chunk) {
    const pass *p = user;
    int32_t width = (int32_t)p->filter->width, height = (int32_t)p->filter->height;
    for (int32_t y = (int32_t)chunk.begin; y < (int32_t)chunk.end; y++) {
        const uint8_t *before = p->from + (size_t)surf_wrap(y - p->reach.y, height) * (size_t)width;
        const uint8_t *after = p->from + (size_t)surf_wrap(y + p->reach.y, height) * (size_t)width;
        size_t row = (size_t)y * (size_t)width;
        /* In up to three runs, each ending where a lookup wraps. */
        for (int32_t x = 0, run; x < width; x += run) {
            int32_t back = surf_wrap(x - p->reach.x, width), on = surf_wrap(x + p->reach.x, width);
            run = width - SURF_MAX(x, SURF_MAX(back, on));
            SURF_KERNEL(p->filter->ctx, surf_filter_three)
            (p->op, before + back, p->from + row + x, after + on, (size_t)run,
             p->filter->spare + row + x);
        }
    }
}

void surf_filter_along(surf_filter *filter, surf_filter_op op, surf_step step, uint32_t radius,
                       const uint8_t *from, uint8_t **to) {
    if (radius == 0 && from != *to) memcpy(*to, from, (size_t)filter->width * filter->height);
    /* Each pass takes three taps, as far apart as leaves no gap in what is covered already. */
    for (uint32_t covered = 0, gap; covered < radius; covered += gap) {
        gap = SURF_MIN(radius - covered, op == SURF_BLUR ? covered + 1 : 2 * covered + 1);
        pass p = {filter, op, {step.x * (int32_t)gap, step.y * (int32_t)gap}, from};
        surf_parallel_for(filter->ctx, filter->height, surf_rows_per_chunk(filter->width),
                          pass_rows, &p);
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
