/* What the two methods of `surftool wetsim` share. A mode's params hold a wetsim_params, and its
 * table splices wetsim_options and adds `ticks` and `stains` rows of its own. Its `check` calls
 * wetsim_check. Its `run` calls wetsim_load, returns if job_only_lists, makes a canvas on the
 * ground and hands it to wetsim_bake. */
#ifndef CLI_CMD_WETSIM_SHARED_H
#define CLI_CMD_WETSIM_SHARED_H

#include "cmd/material_input.h"
#include "geom/view/camera.h"
#include "job/job.h"
#include "ops/wetsim/schedule.h"

typedef struct wetsim_ray {
    float from[3], direction[3];
} wetsim_ray;

/* An item of `stains`. */
typedef struct wetsim_stain {
    uint32_t tick;
    const job_input *mask;
    int32_t at[2];
    float uv[2];
    wetsim_ray ray;
    surf_stain shape; /* film's table splices surf_stain_feed_options here too */
    surf_impact impact;
    surf_spray spray;
} wetsim_stain;

extern const surf_option wetsim_stain_options[];

typedef struct wetsim_placement {
    float position[3], rotation[3], scale[3];
} wetsim_placement;

extern const surf_option wetsim_placement_options[];
/* Three rows of four, as surf_wet_place takes them. */
void wetsim_placement_matrix(const job *job, const wetsim_placement *placement, float matrix[12]);

#define WETSIM_MAX_FRAMES 4096

typedef struct wetsim_params {
    /* Each mode has rows of its own for these. */
    uint32_t ticks;
    const wetsim_stain *stains;
    size_t stain_count;

    uint32_t method;
    uint32_t size[2]; /* 0 if not given */
    uint32_t seed;
    surf_wet_ground ground;
    const job_input *model;
    wetsim_placement placement;
    const uint32_t *frames;
    size_t frames_listed;
    uint32_t frame_count, columns;
    bool flipbook;
    material_input input;
    uint32_t green;
    surf_view view;
} wetsim_params;

/* method, size, seed, input, green, base_color, base_roughness, base_metallic, meters_per_uv,
 * model, placement, frames, frame_count, flipbook, columns, camera and preview_size. */
extern const surf_option wetsim_options[];
/* albedo, metallic_roughness, orm, amount, decal, normal, height and preview. */
extern const job_port wetsim_film_ports[];
/* The same without normal and height. */
extern const job_port wetsim_classic_ports[];

extern const job_mode wetsim_classic_mode, wetsim_asset_mode, wetsim_film_mode;

surf_status wetsim_check(job *job, wetsim_params *params, surf_error *err);
/* Declares the outputs and, unless the job only lists them, reads the input maps and the model into
 * a ground that lasts as long as the job. `default_side` serves without `size` or `input`.
 * `green` is that of the normal maps that the job reads and writes. */
surf_status wetsim_load(job *job, const wetsim_params *params, uint32_t default_side,
                        surf_wet_ground *ground, surf_green *green, surf_error *err);
/* Takes over the canvas, which lasts as long as the job. Plays the stains, and emits every frame of
 * every wanted output, the #state line and the facts. */
surf_status wetsim_bake(job *job, const wetsim_params *params, surf_wet *canvas, surf_green green,
                        surf_error *err);

#endif
