/* The texels that a chart claims, and a page on which claims are laid side by side. Both are kept
 * as runs along rows, so that they cost their outlines and not their areas. */
#ifndef SURF_GEOM_UV_UNWRAP_MASK_H
#define SURF_GEOM_UV_UNWRAP_MASK_H

#include "geom/uv/unwrap.h"

typedef struct surf_texel_run {
    int32_t row, begin, length;
} surf_texel_run;

/* Every texel whose centre is within half the gap of the chart, along each axis. Charts whose
 * masks share no texel have the whole gap between them. Starts as {0}, and may be reused. */
typedef struct surf_chart_mask {
    SURF_ARRAY(surf_texel_run) runs; /* row by row */
    int32_t width, height;
    size_t widest; /* the longest run */
    size_t texels;
    double middle_row; /* of its texels */
    /* From the chart into texels, with the centre of the first at (0, 0). */
    surf_uv_place place;
} surf_chart_mask;

/* Scratch for making masks. Starts as {0}. */
typedef struct surf_chart_mask_work {
    SURF_ARRAY(struct surf_row_step) steps;
    SURF_ARRAY(int32_t) heads, winding;
    SURF_ARRAY(uint64_t) stepped;
} surf_chart_mask_work;

/* `turn` is a rotation times the texels for each unit. A mask that would be wider or taller
 * than the limits gets no runs. False when out of memory. */
bool surf_chart_mask_make(const surf_uv_chart *chart, surf_point turn, int32_t gap,
                          int32_t max_width, int32_t max_height, surf_chart_mask_work *work,
                          surf_chart_mask *out);
void surf_chart_mask_work_free(surf_chart_mask_work *work);

typedef struct surf_page {
    int32_t width, height;
    struct surf_free_row *rows;
    int32_t *longest; /* free run of each row */
    uint64_t effort;  /* runs looked at so far, by which searches are limited in place of time */
} surf_page;

/* Empties a page, which starts as {0} but for its size. False when out of memory. */
bool surf_page_clear(surf_page *page);
void surf_page_free(surf_page *page);
/* The first place for the mask, top row first, with its own top among `rows`. */
bool surf_page_find(surf_page *page, const surf_chart_mask *mask, surf_span rows, int32_t *x,
                    int32_t *y);
/* False when out of memory. */
bool surf_page_claim(surf_page *page, const surf_chart_mask *mask, int32_t x, int32_t y);

#endif
