/* The pieces of wetsim_check, wetsim_load and wetsim_bake, for one another. */
#ifndef CLI_CMD_WETSIM_STEPS_H
#define CLI_CMD_WETSIM_STEPS_H

#include "cmd/wetsim/shared.h"

enum { WETSIM_FILM, WETSIM_CLASSIC }; /* the values of `method` */

/* ---- stains.c */
surf_status wetsim_check_stains(job *job, const wetsim_params *params, surf_error *err);
surf_status wetsim_schedule(job *job, const wetsim_params *params, const surf_wet *canvas,
                            surf_schedule *schedule, surf_error *err);
/* Warns of the stains that left no mark. */
surf_status wetsim_report_misses(job *job, const wetsim_params *params, const surf_wet *canvas,
                                 const surf_schedule *schedule, surf_error *err);

/* ---- ground.c */
/* A picture of the canvas's size, which lasts as long as the job. */
surf_status wetsim_picture(job *job, const surf_wet_ground *ground, surf_format format,
                           surf_image **out, surf_error *err);
/* Which way green points in the normal maps that the job reads and writes. */
surf_status wetsim_green(job *job, const wetsim_params *params, surf_green *out, surf_error *err);
void wetsim_flip_green(surf_image *normal);

/* ---- frames.c */
surf_status wetsim_check_frames(job *job, wetsim_params *params, surf_error *err);
surf_status wetsim_expect_frames(job *job, const wetsim_params *params, surf_error *err);
/* Runs the schedule to each frame in turn and emits it, then runs on to the end. */
surf_status wetsim_play(job *job, const wetsim_params *params, surf_wet *canvas,
                        surf_schedule *schedule, surf_error *err);

#endif
