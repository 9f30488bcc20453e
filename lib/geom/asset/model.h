/* The triangle model that every operation shares.
 *
 * Nothing is indexed: corner k of triangle t is item 3 * t + k of each corner array. Positions are
 * in world space, the front of a triangle is its counter-clockwise side, and UV (0, 0) is the
 * top-left corner of a picture.
 *
 * To make one in code: surf_model_create, fill the arrays, then surf_model_finish. */
#ifndef SURF_GEOM_ASSET_MODEL_H
#define SURF_GEOM_ASSET_MODEL_H

#include "base/run.h"
#include "base/vec.h"

#define SURF_MAX_TRIANGLES (1U << 24)
#define SURF_TEXTURE_ROLES (SURF_TEXTURE_TRANSMISSION + 1)
#define SURF_MAX_COORDINATE 1e9F /* of a position or a UV */

typedef struct surf_box {
    surf_vec3 min, max;
} surf_box;

struct surf_model {
    surf_arena arena; /* holds the arrays, and anything else that should last as long */
    size_t triangle_count;

    /* For each corner. */
    surf_vec3 *positions;
    surf_vec3 *normals;               /* unit */
    surf_vec2 *uvs[SURF_MAX_UV_SETS]; /* NULL for a set that no triangle has */
    surf_color *colors;               /* linear; may be NULL */
    surf_tangent *tangents;           /* the file's own; may be NULL. See geom/asset/tangents.h. */

    /* For each triangle. */
    uint32_t *material_of, *object_of;
    uint8_t *lacks_uvs; /* bit s is set if the triangle has no UVs in set s; they are then 0 */
    uint8_t *new_uvs; /* likewise if set s was laid out here, and not read; see geom/uv/gutters.h */

    surf_material *materials; /* at least one */
    size_t material_count;
    const char **objects; /* their names, never NULL; at least one */
    size_t object_count;
    surf_model_light *lights;
    size_t light_count;

    surf_box bounds;
    double origin[3]; /* the place in the file's own space that positions are measured from */

    /* For an export. */
    const surf_vec3 *pivots; /* for each object, where its node stands; may be NULL */
    /* If not 0, each occlusion texture is a lightmap whose white stands for this much light. */
    float lightmap_scale;

    /* Of a model that was made from an asset, and otherwise NULL. */
    struct surf_model_part *parts;
    size_t part_count;
    surf_asset *owned_asset; /* destroyed with the model, which borrows from it; may be NULL */
};

/* The triangles of one primitive of one instance, in the primitive's order. */
typedef struct surf_model_part {
    uint32_t instance, primitive;
    size_t first_triangle;
    bool mirrored; /* corners 1 and 2 are swapped, so that the front stays outside */
} surf_model_part;

typedef struct surf_model_shape {
    size_t triangles, materials, objects, lights; /* no materials or objects means one */
    uint32_t uv_sets;                             /* sets 0 to uv_sets - 1 are made */
    bool colors, tangents;
} surf_model_shape;

/* Arrays start at zero, colours at white, materials at surf_default_material, names at "". */
surf_status surf_model_create(surf_model_shape shape, surf_model **out, surf_error *err);
/* A copy that may be changed, with at least `uv_sets` sets; new ones are zeros. It borrows the
 * original's names and pictures. */
surf_status surf_model_copy(const surf_model *model, uint32_t uv_sets, surf_model **out,
                            surf_error *err);
/* Refuses numbers that are not finite or too large, makes normals unit (a zero one becomes its
 * triangle's), and finds the bounds. */
surf_status surf_model_finish(surf_model *model, surf_error *err);

/* Destroys the model when the run ends, or at once if this fails. */
surf_status surf_keep_model(surf_run *run, surf_model *model, surf_error *err);

/* White, opaque, rough and not metallic. */
surf_material surf_default_material(void);

/* Refuses, with advice, a model in which no triangle has this UV set. */
surf_status surf_model_need_uvs(const surf_model *model, uint32_t uv_set, surf_error *err);

static inline bool surf_model_has_uvs(const surf_model *model, size_t triangle, uint32_t uv_set) {
    return model->uvs[uv_set] && !(model->lacks_uvs[triangle] >> uv_set & 1);
}

/* The diagonal of the bounds, which defaults scale with. */
float surf_model_size(const surf_model *model);
/* The unit normal of a triangle's front, or zero if it has no area. */
surf_vec3 surf_triangle_normal(const surf_vec3 corners[3]);
float surf_triangle_area(const surf_vec3 corners[3]);
/* In radians, between two edges that leave a corner. */
float surf_corner_angle(surf_vec3 to_next, surf_vec3 to_previous);

static inline bool surf_same3(surf_vec3 a, surf_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool surf_is_zero(surf_vec3 v) {
    return surf_same3(v, (surf_vec3){0, 0, 0});
}

/* The corner that follows, and the one that comes before, in the same triangle. */
static inline size_t surf_next_corner(size_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline size_t surf_previous_corner(size_t corner) {
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

/* Numbers the distinct positions in order of first use: vertex_of[i] is that of positions[i]. */
surf_status surf_weld(const surf_vec3 *positions, size_t count, uint32_t *vertex_of,
                      size_t *vertex_count, surf_error *err);

/* ---- Points. Throughout, u and v are the weights of a triangle's corners 1 and 2. ------------ */

static inline surf_vec3 surf_blend3(const surf_vec3 corners[3], float u, float v) {
    surf_vec3 step = surf_scale(surf_sub(corners[1], corners[0]), u);
    return surf_add(corners[0], surf_along(step, surf_sub(corners[2], corners[0]), v));
}

static inline surf_vec2 surf_blend2(const surf_vec2 corners[3], float u, float v) {
    surf_vec2 a = corners[0], b = corners[1], c = corners[2];
    return (surf_vec2){a.x + ((b.x - a.x) * u + (c.x - a.x) * v),
                       a.y + ((b.y - a.y) * u + (c.y - a.y) * v)};
}

typedef struct surf_model_point {
    surf_vec3 position;
    surf_vec3 normal;      /* interpolated; unit */
    surf_vec3 face_normal; /* unit, and on the same side as `normal` */
    uint32_t triangle;
    float u, v;
} surf_model_point;

surf_model_point surf_model_point_at(const surf_model *model, uint32_t triangle, float u, float v);
/* White if the model has no vertex colours. */
surf_color surf_model_color_at(const surf_model *model, uint32_t triangle, float u, float v);

#endif
