/* What the steps of relighting a map share. Light is in Quake's units until it is resolved. */
#ifndef SURF_OPS_LIGHTBAKE_TRACED_MAP_H
#define SURF_OPS_LIGHTBAKE_TRACED_MAP_H

#include "ops/lightbake/traced/relight.h"

#define SURF_MAP_STYLES 4 /* on one face */
#define SURF_MAP_STYLE_COUNT 255
#define SURF_DIRT_RAYS 48
#define SURF_MAX_MAP_LAMPS 65536

/* Worldspawn's keys, with the recipe's over them. */
typedef struct surf_map_rules {
    float range, gamma, distance_scale, angle_scale;
    bool add_minimum, dirty, dirty_minimum, bounce_styles;
    surf_dirt dirt;
    surf_vec3 dirt_rays[SURF_DIRT_RAYS]; /* round +Z */
    uint32_t bounces;
    float bounce_scale;
    float bounce_color_scale; /* negative if it is not given */
} surf_map_rules;

/* The world, or a brush entity. */
typedef struct surf_map_body {
    bool shadows_all, shadows_self, shadows_world, clean, ignores_light, has_minimum_color;
    uint32_t shadow_style; /* of a switchable shadow, or 0 */
    float alpha, phong_angle;
    float minimum; /* NaN if it has none */
    surf_vec3 minimum_color;
} surf_map_body;

/* What all the keys that bear on a face come to. */
typedef struct surf_map_finish {
    surf_vec3 minimum;
    bool no_minimum; /* nor does it take light of `delay` 4 */
    bool ignores_light, two_sided, clean, no_bounce, casts_shadow;
    float alpha; /* below 1 it is glass */
    bool smooth;
    float group, cos_convex, cos_concave; /* of a smooth one: its angles' cosines */
} surf_map_finish;

/* Of a smooth face. Those at one vertex form a list, numbered from 1 so that 0 ends it. */
typedef struct surf_map_corner {
    uint32_t face, next;
    float weight;
} surf_map_corner;

/* One style's bounced light, for each luxel of a face. From malloc. */
typedef struct surf_map_bounced {
    struct surf_map_bounced *next;
    uint32_t style;
    surf_vec3 light[];
} surf_map_bounced;

typedef struct surf_map_triangles {
    surf_bvh *bvh;
    surf_vec3 *corners;
    uint32_t *face_of;
    size_t count;
} surf_map_triangles;

/* A stretch of a face's edge across which its plane goes on as another face. */
typedef struct surf_map_join {
    uint32_t edge, face;
    float from, to; /* distances along the edge */
} surf_map_join;

typedef struct surf_map_edge {
    surf_vec3 start, along, inward; /* the last two are unit, or zero if it has no length */
    float length;
    uint32_t smooth_face; /* the one across it that its own is smooth with, or UINT32_MAX */
} surf_map_edge;

typedef struct surf_map_face {
    bool takes_light;
    surf_map_finish finish;
    surf_face_frame frame;
    surf_vec3 normal, low, high;
    surf_vec3 centroid; /* these two only of a smooth face */
    uint32_t first_corner;
    surf_map_edge *edges; /* one for each corner */
    const surf_map_join *joins;
    size_t join_count;
    surf_map_bounced *bounced;
    /* The result: for each style a block of RGB luxels, and then with `lux` as many of directions.
     */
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
    const surf_palette *palette; /* may be NULL */
    surf_entity world;
    surf_map_rules rules;
    SURF_ARRAY(surf_lamp) lamps; /* by style; in each, those that add, then raise, then darken */
    surf_map_body *bodies;       /* for each model */
    surf_map_face *faces;
    surf_map_corner *corners;
    surf_vec3 *corner_normals;
    size_t corner_count;
    uint32_t *corner_at_vertex; /* where each vertex's list begins */
    /* Walls block light. Veils are glass, which tints it, and shadows that switch its style. */
    surf_map_triangles walls, veils;
    surf_bvh *sky;
    bool *is_sky;
    bool filtered;     /* some triangles have holes, or block only some light */
    uint32_t *casters; /* the brush entities that shadow everything */
    size_t caster_count;
} surf_map;

/* ---- map_lamps.c, map_styles.c, map_finish.c, map_patches.c ---------------------------------- */

surf_status surf_map_read_rules(surf_map *map, surf_error *err);
/* Sets the bodies, the casters and each face's finish. */
surf_status surf_map_read_finishes(surf_map *map, surf_error *err);
/* Gives each switched light and shadow its style, in the level's entities. */
surf_status surf_map_assign_styles(surf_map *map, bool *changed, surf_error *err);
surf_status surf_map_read_lamps(surf_map *map, size_t *light_count, surf_error *err);

/* Calls `visit` with the middle of each piece, about 128 units across, of the faces with a texture.
 */
typedef surf_status surf_map_patch_visitor(void *user, surf_vec3 middle, surf_vec3 normal,
                                           surf_error *err);
surf_status surf_map_each_patch(const surf_level *level, const char *texture_name,
                                surf_map_patch_visitor *visit, void *user, surf_error *err);

/* ---- map_scene.c, map_shine.c ---------------------------------------------------------------- */

surf_status surf_map_build_scene(surf_map *map, surf_error *err);

/* The scene as one model's faces see it. It points into itself, and so cannot be copied. */
typedef struct surf_map_view {
    surf_tracer tracer;
    surf_ray_filter filter;
    const surf_map *map;
    uint32_t model;
} surf_map_view;

void surf_map_view_init(surf_map_view *view, const surf_map *map, uint32_t model);
/* Whether a triangle is there for a view's rays, at the place that u and v give. */
bool surf_map_meets(const surf_map_view *view, const surf_map_triangles *set, uint32_t triangle,
                    float u, float v);
uint8_t surf_map_texel_at(const surf_map *map, const surf_map_triangles *set, uint32_t triangle,
                          float u, float v);

typedef struct surf_map_wish {
    uint32_t style; /* the lamp's own, or one that a shadow may switch its light to */
    bool directions;
    bool *switched; /* by style: set for each that some light is switched to */
} surf_map_wish;

typedef struct surf_map_shine {
    float amount[SURF_BATCH];
    bool tinted;
    surf_vec3 absorbed[SURF_BATCH]; /* what glass takes of that amount, in each channel */
    surf_vec3 toward[SURF_BATCH];   /* the way to the lamp, times the amount */
} surf_map_shine;

/* surf_lamp_shine with veils and directions. False if no light arrives in the wished style. */
bool surf_map_shine_lamp(const surf_map_view *view, const surf_lamp *lamp,
                         const surf_receivers *batch, const surf_map_wish *wish,
                         surf_map_shine *out);

/* ---- map_phong.c: all but the first are for smooth faces ------------------------------------- */

/* Sets the corners and their normals. */
surf_status surf_map_smooth_normals(surf_map *map, surf_error *err);
/* The mean at one corner over the faces that share it smoothly, of a value for each of the map's
 * corners. */
surf_vec3 surf_map_corner_mean(const surf_map *map, uint32_t face, uint32_t corner,
                               const surf_vec3 *values);
/* At a point of the face or near it, blends a value for each of the face's own corners. */
surf_vec3 surf_map_blend_corners(const surf_map *map, uint32_t number, surf_vec3 point,
                                 const surf_vec3 *values);
/* The face that has the same edge and that this one is smooth with, or UINT32_MAX. */
uint32_t surf_map_smooth_across(const surf_map *map, uint32_t face, uint32_t edge);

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
/* Moves a point of a face's plane onto that face or one that continues it, which if it `bends` may
 * be one that it is smooth with. Returns that face, or UINT32_MAX if it is too far from them. */
uint32_t surf_map_settle(const surf_map *map, uint32_t first, bool bends, surf_vec3 *point);

#define SURF_MAP_LIFT 1.0F /* units from a face to its samples */

/* A face's samples, row by row: `fineness` to a luxel each way, and `margin` more all round. */
typedef struct surf_map_grid {
    uint32_t fineness, margin, width, height;
    surf_vec3 *points;
    surf_vec3 *normals; /* NULL where all are the face's own */
    bool *usable;
} surf_map_grid;

static inline size_t surf_map_luxels(const surf_level_face *face) {
    return (size_t)face->light.size[0] * face->light.size[1];
}

/* Fills a grid whose fineness and margin are set. With `smoothly`, samples follow the faces that
 * this one is smooth with, and have normals. False when out of memory. */
bool surf_map_sample_face(const surf_map *map, uint32_t face, bool smoothly, surf_arena *arena,
                          surf_map_grid *out);
/* Gives each unusable sample the mean of its usable neighbours. `known` is scratch for each. */
void surf_map_fill(const surf_map_grid *grid, surf_vec3 *light, bool *known);

/* ---- map_layers.c, map_resolve.c, map_bounce.c ----------------------------------------------- */

/* Lights a face, and sets its result. */
surf_status surf_map_light_face(const surf_map *map, uint32_t face, surf_arena *scratch,
                                surf_error *err);
/* Turns one style's sums into RGB luxels, and returns their mean brightness, or 0 if the style is
 * too dim to keep. It overwrites `light`. */
float surf_map_resolve(const surf_map_rules *rules, const surf_map_grid *grid, surf_vec3 *light,
                       bool *known, uint8_t *luxels);
/* Turns sums of the ways to lamps into a .lux's bytes, in the face's tangent space. */
void surf_map_resolve_directions(const surf_map *map, uint32_t face, const surf_map_grid *grid,
                                 const surf_vec3 *toward, uint8_t *luxels);
/* Sets each face's `bounced`. */
surf_status surf_map_bounce(surf_map *map, surf_error *err);

/* Runs `work` on each face that takes light, in parallel, with an arena that lasts for the call. */
typedef surf_status surf_map_face_work(void *user, uint32_t face, surf_arena *scratch,
                                       surf_error *err);
surf_status surf_map_each_face(const surf_map *map, const char *stage, surf_map_face_work *work,
                               void *user, surf_error *err);

#endif
