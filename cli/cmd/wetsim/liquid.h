/* The keys of the film method, which its two modes share. */
#ifndef CLI_CMD_WETSIM_LIQUID_H
#define CLI_CMD_WETSIM_LIQUID_H

#include "cmd/wetsim/shared.h"

enum { WETSIM_DRAWN, WETSIM_PHOTO }; /* the values of `look` */

typedef struct wetsim_liquid {
    wetsim_params shared;
    uint32_t look;
    surf_film_params film;
    const float *gravity, *weave;
    size_t gravity_count, weave_count;
} wetsim_liquid;

/* ticks, look, gravity, weave, stains and the liquid's own. */
extern const surf_option wetsim_liquid_options[];

surf_status wetsim_check_liquid(job *job, const wetsim_liquid *keys, surf_error *err);
/* Without pictures. */
surf_film_params wetsim_film_params(const wetsim_liquid *keys);

#endif
