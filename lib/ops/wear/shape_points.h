/* Where a model's texels lie. */
#ifndef SURF_OPS_WEAR_SHAPE_POINTS_H
#define SURF_OPS_WEAR_SHAPE_POINTS_H

#include "geom/uv/texel_map.h"
#include "image/padding.h"
#include "ops/wear/shape.h"

typedef struct wear_shape {
    surf_wear_model source;
    surf_texel_map *map;
    surf_padding padding;
    surf_vec3 middle, axes[3]; /* axes[1] is against gravity */
    float texel;               /* the mean side of a texel, in the model's units */
} wear_shape;

/* A texel in the padding has the point of the nearest covered one. False for any other that is
 * empty. */
static inline bool wear_shape_point(const wear_shape *shape, size_t at, surf_model_point *out) {
    uint32_t source = shape->padding.source[at], width = shape->map->width;
    surf_texel texel;
    if (source == SURF_PAD_NONE ||
        !surf_texel_at(shape->map, source % width, source / width, &texel))
        return false;
    *out = surf_model_point_at(shape->source.model, texel.triangle, texel.weights[1],
                               texel.weights[2]);
    return true;
}

static inline surf_vec3 wear_shape_turn(const wear_shape *shape, surf_vec3 v) {
    return (surf_vec3){surf_dot(v, shape->axes[0]), surf_dot(v, shape->axes[1]),
                       surf_dot(v, shape->axes[2])};
}

/* In texels from the middle, with y against gravity. */
static inline surf_vec3 wear_shape_place(const wear_shape *shape, surf_vec3 position) {
    return surf_scale(wear_shape_turn(shape, surf_sub(position, shape->middle)), 1 / shape->texel);
}

#endif
