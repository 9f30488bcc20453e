/* What the steps of relighting a map share. Light is in Quake's units until it is resolved. */
#ifndef SURF_OPS_LIGHTBAKE_TRACED_MAP_H
#define SURF_OPS_LIGHTBAKE_TRACED_MAP_H

#include "ops/lightbake/traced/relight.h"

#define SURF_MAP_STYLES 4
#define SURF_DIRT_RAYS 48
#define SURF_MAX_MAP_LAMPS 65536

/* Worldspawn's keys, with the recipe's over them. */
typedef struct surf_map_rules {
    float range, gamma, distance_scale, angle_scale;
    bool add_minimum, dirty, dirty_minimum;
    surf_dirt dirt;
    surf_vec3 dirt_rays[SURF_DIRT_RAYS]; /* round +Z */
    uint32_t bounces;
    float bounce_scale;
    float bounce_color_scale; /* negative if it is not given */
} surf_map_rules;

/* The world, or a brush entity. */
typedef struct surf_map_body {
    bool shadows_all, shadows_self, shadows_world, clean;
    surf_vec3 minimum;
} surf_map_body;

/* A stretch of a face's edge across which its plane goes on as another face. */
typedef struct surf_map_join {
    uint32_t edge, face;
    float from, to; /* distances along the edge */
} surf_map_join;

typedef struct surf_map_edge {
    surf_vec3 start, along, inward; /* the last two are unit, or zero if it has no length */
    float length;
} surf_map_edge;

typedef struct surf_map_face {
    bool takes_light;
    surf_face_frame frame;
    surf_vec3 normal, low, high;
    surf_map_edge *edges; /* one for each corner */
    const surf_map_join *joins;
    size_t join_count;
    surf_vec3 *bounced; /* for each luxel, or NULL */
    /* The result: for each style, a block of RGB luxels. */
    uint32_t style_count;
    uint8_t styles[SURF_MAP_STYLES];
    uint8_t *luxels; /* from malloc */
    bool lost_styles;
} surf_map_face;

typedef struct surf_map {
    surf_context *ctx;
    surf_arena arena;
    surf_level *level;
    const surf_relight_params *params;
    surf_entity world;
    surf_map_rules rules;
    SURF_ARRAY(surf_lamp) lamps; /* by style; in each, those that add, then raise, then darken */
    surf_map_body *bodies;       /* for each model */
    surf_map_face *faces;
    /* What blocks light. */
    surf_bvh *bvh, *sky;
    surf_vec3 *corners;
    uint32_t *face_of;
    bool *is_sky;
    bool filtered;     /* some triangles have holes, or block only some light */
    uint32_t *casters; /* the brush entities that shadow everything */
    size_t caster_count;
} surf_map;

/* ---- map_lamps.c, map_styles.c, map_patches.c ------------------------------------------------ */

surf_status surf_map_read_rules(surf_map *map, surf_error *err);
/* Gives a style to each switched light that has none, in the level's entities. */
surf_status surf_map_assign_styles(surf_level *level, bool *changed, surf_error *err);
surf_status surf_map_read_lamps(surf_map *map, size_t *light_count, surf_error *err);

/* Calls `visit` with the middle of each piece, about 128 units across, of the faces with a texture.
 */
typedef surf_status surf_map_patch_visitor(void *user, surf_vec3 middle, surf_vec3 normal,
                                           surf_error *err);
surf_status surf_map_each_patch(const surf_level *level, const char *texture_name,
                                surf_map_patch_visitor *visit, void *user, surf_error *err);

/* ---- map_scene.c ----------------------------------------------------------------------------- */

surf_status surf_map_build_scene(surf_map *map, surf_error *err);

/* The scene as one model's faces see it. It points into itself, and so cannot be copied. */
typedef struct surf_map_view {
    surf_tracer tracer;
    surf_ray_filter filter;
    const surf_map *map;
    uint32_t model;
} surf_map_view;

void surf_map_view_init(surf_map_view *view, const surf_map *map, uint32_t model);

/* ---- map_solid.c ----------------------------------------------------------------------------- */

#define SURF_NEAR_NODES 96

/* What is solid to a model's faces: itself, the world, and the entities that cast shadows. Only the
 * nodes that matter within one box are kept, and mostly there are none. */
typedef struct surf_map_solid {
    const surf_map *map;
    uint32_t model;
    bool overflowed; /* too many nodes matter, so each point is looked up in the whole trees */
    int32_t root, count;
    struct {
        surf_plane plane;
        int32_t children[2];
    } nodes[SURF_NEAR_NODES];
} surf_map_solid;

void surf_map_solid_within(surf_map_solid *solid, const surf_map *map, uint32_t model,
                           surf_vec3 low, surf_vec3 high);
/* For a point of that box. */
bool surf_map_solid_at(const surf_map_solid *solid, surf_vec3 point);
bool surf_map_in_solid(const surf_map *map, uint32_t model, surf_vec3 point);

/* ---- map_outline.c, map_samples.c ------------------------------------------------------------ */

/* Finds the edges and joins of every face that takes light. */
surf_status surf_map_trace_outlines(surf_map *map, surf_error *err);
/* Moves a point of a face's plane onto that face or one that continues it. False if it is too far
 * from them. */
bool surf_map_settle(const surf_map *map, uint32_t face, surf_vec3 *point);

/* A face's samples, row by row: `fineness` to a luxel each way, and `margin` more all round. */
typedef struct surf_map_grid {
    uint32_t fineness, margin, width, height;
    surf_vec3 *points;
    bool *usable;
} surf_map_grid;

static inline size_t surf_map_luxels(const surf_level_face *face) {
    return (size_t)face->light.size[0] * face->light.size[1];
}

/* False when out of memory. */
bool surf_map_sample_face(const surf_map *map, uint32_t face, uint32_t fineness, uint32_t margin,
                          surf_arena *arena, surf_map_grid *out);
/* Gives each unusable sample the mean of its usable neighbours. `known` is scratch for each. */
void surf_map_fill(const surf_map_grid *grid, surf_vec3 *light, bool *known);

/* ---- map_face.c, map_resolve.c, map_bounce.c ------------------------------------------------- */

/* Lights a face, and sets its result. */
surf_status surf_map_light_face(const surf_map *map, uint32_t face, surf_arena *scratch,
                                surf_error *err);
/* The mean of the light that lamps add to style 0 at a grid's usable samples. */
surf_status surf_map_mean_light(const surf_map *map, uint32_t face, const surf_map_grid *grid,
                                surf_arena *scratch, surf_vec3 *out, surf_error *err);
/* Turns one style's sums into RGB luxels, and returns their mean brightness, or 0 if the style is
 * too dim to keep. It overwrites `light`. */
float surf_map_resolve(const surf_map_rules *rules, const surf_map_grid *grid, surf_vec3 *light,
                       bool *known, uint8_t *luxels);
/* Sets each face's `bounced`. */
surf_status surf_map_bounce(surf_map *map, const surf_palette *palette, surf_error *err);

/* Runs `work` on each face that takes light, in parallel, with an arena that lasts for the call. */
typedef surf_status surf_map_face_work(void *user, uint32_t face, surf_arena *scratch,
                                       surf_error *err);
surf_status surf_map_each_face(const surf_map *map, const char *stage, surf_map_face_work *work,
                               void *user, surf_error *err);

#endif
