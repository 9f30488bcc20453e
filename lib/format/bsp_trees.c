/* A map's nodes, leaves and models. */
#include "format/bsp_parts.h"

enum { MODEL_SIZE = 64 };
static const size_t node_sizes[] = {24, 24, 44, 32}, leaf_sizes[] = {28, 28, 44, 32};

static bool child_exists(const surf_level *level, int32_t child) {
    return child >= 0 ? (size_t)child < level->node_count
                      : (size_t)(-1 - child) < level->leaf_count;
}

/* 16-bit children are read as unsigned, as maps of over 32,767 nodes need. */
static int32_t read_child(const surf_level *level, const uint8_t *record, size_t side) {
    if (surf_bsp_is_wide(level->format)) return (int32_t)surf_le32(record + 4 + 4 * side);
    uint16_t child = surf_le16(record + 4 + 2 * side);
    return child < level->node_count ? child : child - 65536;
}

static surf_status read_nodes(const surf_bsp_file *file, surf_level *level, surf_error *err) {
    size_t node_size = node_sizes[file->format], leaf_size = leaf_sizes[file->format];
    SURF_TRY(surf_bsp_count(file, SURF_LUMP_NODES, node_size, &level->node_count, err));
    SURF_TRY(surf_bsp_count(file, SURF_LUMP_LEAVES, leaf_size, &level->leaf_count, err));
    level->nodes = SURF_NEW(&level->arena, surf_level_node, level->node_count);
    level->leaf_contents = SURF_NEW(&level->arena, int32_t, level->leaf_count + 1);
    if (level->arena.failed) return surf_out_of_memory(err);
    for (size_t i = 0; i < level->leaf_count; i++)
        level->leaf_contents[i] =
            (int32_t)surf_le32(file->lumps[SURF_LUMP_LEAVES].data + i * leaf_size);
    for (size_t i = 0; i < level->node_count; i++) {
        const uint8_t *record = file->lumps[SURF_LUMP_NODES].data + i * node_size;
        surf_level_node node = {surf_le32(record),
                                {read_child(level, record, 0), read_child(level, record, 1)}};
        if (node.plane >= level->plane_count || !child_exists(level, node.children[0]) ||
            !child_exists(level, node.children[1]))
            return surf_bsp_damaged(err, "node %zu names a plane or child that is not there", i);
        level->nodes[i] = node;
    }
    return SURF_OK;
}

/* False if a node is met twice or lies too deep. */
static bool claim_tree(const surf_level *level, int32_t node, uint32_t depth, bool *claimed) {
    if (node < 0) return true;
    if (claimed[node] || depth == SURF_MAX_TREE_DEPTH) return false;
    claimed[node] = true;
    return claim_tree(level, level->nodes[node].children[0], depth + 1, claimed) &&
           claim_tree(level, level->nodes[node].children[1], depth + 1, claimed);
}

static surf_status check_trees(surf_level *level, surf_error *err) {
    bool *claimed = SURF_NEW(&level->arena, bool, level->node_count);
    if (!claimed) return surf_out_of_memory(err);
    for (size_t i = 0; i < level->model_count; i++) {
        surf_level_model *model = &level->models[i];
        /* Faces can be drawn without a tree, so a map that has none is open space. */
        if (level->node_count == 0) {
            level->leaf_contents[level->leaf_count] = SURF_CONTENTS_EMPTY;
            model->root = -1 - (int32_t)level->leaf_count;
            continue;
        }
        if (!child_exists(level, model->root))
            return surf_bsp_damaged(err, "model %zu names a node that is not there", i);
        /* Models may share a tree, which has then been checked. */
        if (model->root >= 0 && claimed[model->root]) continue;
        if (!claim_tree(level, model->root, 0, claimed))
            return surf_bsp_damaged(err, "the tree of model %zu loops or is over %d nodes deep", i,
                                    SURF_MAX_TREE_DEPTH);
    }
    level->leaf_count += level->node_count == 0;
    return SURF_OK;
}

static surf_status read_models(const surf_bsp_file *file, surf_level *level, surf_error *err) {
    SURF_TRY(surf_bsp_count(file, SURF_LUMP_MODELS, MODEL_SIZE, &level->model_count, err));
    if (level->model_count == 0) return surf_bsp_damaged(err, "there is no model for the world");
    level->models = SURF_NEW(&level->arena, surf_level_model, level->model_count);
    if (!level->models) return surf_out_of_memory(err);
    uint64_t faces_used = 0;
    for (size_t i = 0; i < level->model_count; i++) {
        const uint8_t *record = file->lumps[SURF_LUMP_MODELS].data + i * MODEL_SIZE;
        float box[6];
        if (!surf_bsp_floats(record, box, 6))
            return surf_bsp_damaged(err, "the bounds of model %zu are not finite", i);
        surf_level_model model = {.low = surf_vec3_from(box),
                                  .high = surf_vec3_from(box + 3),
                                  .root = (int32_t)surf_le32(record + 36),
                                  .first_face = surf_le32(record + 56),
                                  .face_count = surf_le32(record + 60)};
        faces_used += model.face_count;
        if (!surf_span_fits(model.first_face, model.face_count, 1, level->face_count) ||
            faces_used > 4 * (uint64_t)level->face_count)
            return surf_bsp_damaged(err, "model %zu names more faces than there are", i);
        for (size_t k = 0; k < model.face_count; k++) {
            surf_level_face *face = &level->faces[model.first_face + k];
            face->model = SURF_MIN(face->model, (uint32_t)i);
        }
        level->models[i] = model;
    }
    return SURF_OK;
}

static void attach_entities(surf_level *level) {
    level->models[0].entity = &level->entities.items[0];
    for (size_t i = 1; i < level->entities.count; i++) {
        const surf_entity *entity = &level->entities.items[i];
        surf_level_model *model = surf_level_entity_model(level, entity);
        if (!model || model->entity) continue;
        model->entity = entity;
        model->origin = surf_entity_origin(entity);
    }
}

surf_status surf_bsp_read_trees(const surf_bsp_file *file, surf_level *level, surf_error *err) {
    SURF_TRY(read_nodes(file, level, err));
    SURF_TRY(read_models(file, level, err));
    attach_entities(level);
    return check_trees(level, err);
}
