/* The pieces of wetsim_check, wetsim_load and wetsim_bake, for one another. */
#ifndef CLI_CMD_WETSIM_STEPS_H
#define CLI_CMD_WETSIM_STEPS_H

#include "cmd/wetsim/shared.h"

enum { WETSIM_FILM, WETSIM_CLASSIC }; /* the values of `method` */

/* ---- stains.c */
surf_status wetsim_check_stains(job *job, const wetsim_params *params, surf_error *err);
/* An event for each of `stains`, which lasts as long as the job. */
surf_status wetsim_events(job *job, const wetsim_params *params, const surf_wet_event **out,
                          surf_error *err);

/* ---- frames.c */
surf_status wetsim_check_frames(job *job, wetsim_params *params, surf_error *err);
surf_status wetsim_expect_frames(job *job, const wetsim_params *params, surf_error *err);
/* Runs the schedule to each frame in turn and emits it, then runs on to the end. */
surf_status wetsim_play(job *job, const wetsim_params *params, surf_wet *canvas, surf_green green,
                        surf_schedule *schedule, surf_error *err);

#endif
