/* The sums of light on one face of a map, a style at a time. */
#ifndef SURF_OPS_LIGHTBAKE_TRACED_MAP_FACE_H
#define SURF_OPS_LIGHTBAKE_TRACED_MAP_FACE_H

#include "ops/lightbake/traced/map.h"

/* It points into itself, and so cannot be copied. */
typedef struct surf_lit_face {
    const surf_map *map;
    const surf_map_face *face;
    const surf_map_grid *grid;
    surf_map_view view;
    struct sample_batch *batches;
    size_t batch_count;
    const surf_lamp **lamps; /* those that may reach the face, in the map's order */
    size_t lamp_count;
    /* The styles that may have light. Summing style 0 adds those that shadows switch it to. */
    bool has_style[SURF_MAP_STYLE_COUNT], switched[SURF_MAP_STYLE_COUNT];
} surf_lit_face;

/* False when out of memory. */
bool surf_lit_face_begin(surf_lit_face *lit, const surf_map *map, uint32_t face,
                         const surf_map_grid *grid, surf_arena *scratch);

static inline bool surf_lit_face_has(const surf_lit_face *lit, uint32_t style) {
    return lit->has_style[style] || lit->switched[style];
}

/* Sets each sample's light; and each usable one's sum of the ways to its lamps, unless `toward` is
 * NULL. */
void surf_lit_face_sum(surf_lit_face *lit, uint32_t style, surf_vec3 *light, surf_vec3 *toward);
/* The mean of the light that lamps add at the usable samples. */
surf_vec3 surf_lit_face_mean(surf_lit_face *lit, uint32_t style);

#endif
