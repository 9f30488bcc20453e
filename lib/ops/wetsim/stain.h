/* Stains, and the physics that turns a falling drop into one. */
#ifndef SURF_OPS_WETSIM_STAIN_H
#define SURF_OPS_WETSIM_STAIN_H

#include "base/options.h"

#define SURF_MAX_SPINES 64

/* The keys major, minor, spines, satellites, direction and seed. */
extern const surf_option surf_stain_options[];
/* The keys volume, leak_rate, leak_ticks and mist, which are fields of surf_stain too. */
extern const surf_option surf_stain_feed_options[];
/* An angle of 0 stands for the ray's own, or else 90. */
extern const surf_option surf_impact_options[];

/* Lays a caller's stain over the defaults, checks it and fills in its minor. */
surf_status surf_stain_adopt(const surf_stain *stain, surf_stain *full, surf_error *err);

/* The sine of its angle, which is 90 where none is given. */
double surf_impact_sine(const surf_impact *impact);
/* Sets the stain's sizes and counts. `sine` is that of the angle to the surface. */
void surf_impact_shape(const surf_impact *impact, double sine, surf_stain *stain);

/* The hash, in 0..1, that classic stains are shaped by. */
float surf_stain_hash(uint32_t x);

#endif
