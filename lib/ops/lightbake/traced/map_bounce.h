/* What the passes of bounced light on a map share. map_bounce.c has the method. */
#ifndef SURF_OPS_LIGHTBAKE_TRACED_MAP_BOUNCE_H
#define SURF_OPS_LIGHTBAKE_TRACED_MAP_BOUNCE_H

#include "ops/lightbake/traced/map.h"

typedef struct probe_key {
    uint32_t side, model;
    int32_t cell[2];
} probe_key;

typedef struct probe {
    probe_key key;
    uint32_t face;
    float off_centre;
    surf_vec3 point, light;
    uint64_t seen; /* the glowing layers that its rays met, each as bit `layer % 64` */
} probe;

typedef struct bounce_face {
    surf_map_grid luxels;
    surf_map_grid sparse; /* the same points, of which only about a quarter are usable */
    size_t sparse_count;
    surf_vec3 albedo, bounced;
    surf_vec3 *glows; /* for each layer; at first, the mean of its direct light */
    surf_vec3 glow;   /* in the pass at hand */
    uint64_t glowing;
    surf_vec3 *light; /* of the layer at hand, for each luxel */
} bounce_face;

typedef struct bounce {
    surf_map *map;
    bounce_face *faces;
    probe *probes;
    size_t probe_count;
    uint32_t *table; /* open addressing; a probe's number plus 1 */
    size_t table_mask;
    uint32_t pass;
    /* A layer is a style that bounces. The first is style 0. */
    uint8_t styles[SURF_MAP_STYLE_COUNT];
    uint32_t layer_count, layer;
    surf_vec3 *at_corners; /* the layer's light at each corner of a smooth face */
} bounce;

/* The light at a probe, by rays whose pattern its cell picks. It adds to the probe's `seen`. */
surf_vec3 surf_map_gather_at(const bounce *state, probe *at, uint32_t rays);
/* Gathers each layer's glows at the probes, and sets each face's `bounced`. */
surf_status surf_map_bounce_last(bounce *state, surf_error *err);

#endif
