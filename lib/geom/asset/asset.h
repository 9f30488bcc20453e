/* The inside of an asset. The public calls are in surftool.h.
 *
 * Primitives may share vertex arrays, so a change replaces an array and never writes into one. */
#ifndef SURF_GEOM_ASSET_ASSET_H
#define SURF_GEOM_ASSET_ASSET_H

#include "geom/asset/matrix.h"
#include "geom/asset/model.h"

#include <string.h>

struct surf_asset {
    surf_arena arena;
    SURF_ARRAY(surf_primitive) primitives;
    SURF_ARRAY(surf_instance) instances;
    SURF_ARRAY(surf_material) materials;
    SURF_ARRAY(surf_picture) pictures;
    SURF_ARRAY(surf_model_light) lights;
    SURF_ARRAY(struct surf_mix) mixes;
    double origin[3];         /* which the instances and lights are measured from */
    surf_picture_codec codec; /* all zeros for none */
    /* What the codec that read it keeps, to write it back; NULL if it was made in code. */
    void *source;
    void (*destroy_source)(void *source);
};

static inline surf_matrix surf_instance_matrix(const surf_instance *instance) {
    surf_matrix matrix;
    memcpy(matrix.m, instance->matrix, sizeof matrix.m);
    return matrix;
}

/* The vertex of a part's primitive that one of its corners is, counted from the part's first. */
static inline uint32_t surf_part_vertex(const surf_asset *asset, const surf_model_part *part,
                                        size_t corner) {
    size_t k = corner % 3;
    return asset->primitives.items[part->primitive]
        .indices[corner - k + (part->mirrored ? (3 - k) % 3 : k)];
}

/* A primitive's own material is choice 0, and its variants follow. */
static inline uint32_t surf_primitive_choice(const surf_primitive *primitive, size_t choice) {
    return choice ? primitive->variant_materials[choice - 1] : primitive->material;
}

static inline bool surf_can_show(const surf_primitive *primitive, uint32_t material) {
    for (size_t i = 0; i <= primitive->variant_count; i++)
        if (surf_primitive_choice(primitive, i) == material) return true;
    return false;
}

/* The items of an attribute at these places, in the arena; NULL for one that there is not. */
void *surf_gather_items(surf_arena *arena, const void *items, size_t item_size,
                        const uint32_t *places, size_t count);

/* Refuses numbers that name nothing. */
surf_status surf_asset_check(const surf_asset *asset, surf_error *err);

/* Points each texture of a model that was made from the asset at its picture, where that is
 * decoded. */
void surf_model_link_pictures(surf_model *model, const surf_asset *asset);

#endif
