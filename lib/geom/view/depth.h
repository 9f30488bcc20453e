/* The depth test: which triangle is nearest at each sample of some rows. */
#ifndef SURF_GEOM_VIEW_DEPTH_H
#define SURF_GEOM_VIEW_DEPTH_H

#include "geom/view/lens.h"

#define SURF_NO_TRIANGLE UINT32_MAX

/* Each array is a plane for each sample, and a plane is the rows, of the lens's width. */
typedef struct surf_depth_buffer {
    const surf_lens *lens;
    surf_span rows;
    const surf_sample *samples;
    size_t sample_count; /* a lone sample is the centre */
    float *nearness;     /* 1 / z; starts at 0 */
    uint32_t *triangles; /* may be NULL */
} surf_depth_buffer;

/* Says whether a triangle has a hole at the point with these weights. */
typedef struct surf_hole_test {
    bool (*is_hole)(const void *user, uint32_t triangle, surf_vec2 weights); /* may be NULL */
    const void *user;
} surf_hole_test;

/* Of two at the same depth, the one drawn first stays. */
void surf_depth_draw(const surf_depth_buffer *buffer, const surf_model *model, uint32_t triangle,
                     surf_hole_test holes);

#endif
