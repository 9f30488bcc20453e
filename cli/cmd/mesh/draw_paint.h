/* The `paint` of a draw. */
#ifndef CLI_CMD_MESH_DRAW_PAINT_H
#define CLI_CMD_MESH_DRAW_PAINT_H

#include "job/job.h"

typedef struct gradient_keys {
    float start[2], end[2]; /* a radial one's centre is `start` */
    float radius;
    const float *stops;
    size_t stop_count;
    const surf_color *colors;
    size_t color_count;
} gradient_keys;

typedef struct paint_keys {
    surf_color color;
    const job_input *image;
    surf_paint_filter filter;
    surf_paint_wrap wrap;
    gradient_keys linear, radial;
} paint_keys;

extern const surf_option paint_options[];

surf_status paint_check(job *job, const paint_keys *keys, surf_error *err);

/* The image paints made so far, so that draws from one sheet share one copy. Starts as NULL. */
typedef struct shelved_paint *paint_shelf;
/* The paint lasts until the job ends. */
surf_status paint_make(job *job, const paint_keys *keys, paint_shelf *shelf, const surf_paint **out,
                       surf_error *err);

#endif
