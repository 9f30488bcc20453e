/* Meshes and nodes. The primitives that were read patch their own meshes, and any other run that an
 * instance shows is a new mesh. */
#include "codec/gltf/write/draft.h"

#define INSTANCING "EXT_mesh_gpu_instancing"

static void keep_old_material(draft *d, tree *owner) {
    uint32_t source = tree_index(tree_get(owner, "material"));
    if (source >= d->known[DRAFT_MATERIALS] || !d->repainted[source]) return;
    uint32_t *number = draft_recall(d, "old material %u", source);
    if (!*number)
        *number = 1 + tree_add(d->lists[DRAFT_MATERIALS],
                               tree_copy(draft_source(d, "materials", source)));
    tree_set_whole(owner, "material", *number - 1);
}

/* Points and lines have no texels in a material's new pictures, so they show it as it was. */
static tree *copy_lines(draft *d, const tree *primitive) {
    tree *copy = tree_copy(primitive);
    tree *mappings =
        tree_get(tree_get(tree_get(copy, "extensions"), "KHR_materials_variants"), "mappings");
    keep_old_material(d, copy);
    for (uint32_t i = 0; i < tree_count(mappings); i++) keep_old_material(d, mappings->items[i]);
    return copy;
}

/* A run of primitives in place of a source mesh's triangles. Its points and lines, which no asset
 * holds, keep their places among them if `whole` is set. */
static tree *list_primitives(draft *d, uint32_t mesh, uint32_t first, uint32_t count, bool whole) {
    const tree *others = whole ? tree_get(draft_source(d, "meshes", mesh), "primitives") : NULL;
    tree *list = tree_new(d->arena, TREE_LIST);
    uint32_t place = 0;
    for (uint32_t i = 0; i <= count && draft_ok(d); i++) {
        const surf_primitive *next = i < count ? &d->asset->primitives.items[first + i] : NULL;
        for (; place < tree_count(others) && (!next || place < next->source_primitive); place++) {
            surf_primitive name = {.source_mesh = mesh + 1, .source_primitive = place + 1};
            if (!gltf_as_read(d->file, &name)) tree_add(list, copy_lines(d, others->items[place]));
        }
        if (next && next->triangle_count) tree_add(list, draft_primitive(d, next));
    }
    return list;
}

/* TREE_NONE if it has nothing to show. */
static uint32_t mesh_of(draft *d, const surf_instance *instance, bool whole) {
    uint32_t first = instance->first_primitive, count = instance->primitive_count;
    if (!count) return TREE_NONE;
    uint32_t source = d->asset->primitives.items[first].source_mesh - 1;
    const gltf_span *span = source < d->known[DRAFT_MESHES] ? &d->file->meshes[source] : NULL;
    if (span && span->first == first && span->count == count) return source;
    uint32_t *number = draft_recall(d, "mesh %u %u %d", first, count, whole);
    if (*number) return *number - 1;
    tree *mesh =
        span ? tree_copy(draft_source(d, "meshes", source)) : tree_new(d->arena, TREE_OBJECT);
    if (!span && *instance->name) tree_set_text(mesh, "name", instance->name);
    if (!tree_count(tree_set(mesh, "primitives", list_primitives(d, source, first, count, whole))))
        return TREE_NONE;
    *number = 1 + tree_add(d->lists[DRAFT_MESHES], mesh);
    return *number - 1;
}

static void set_doubles(draft *d, tree *node, const char *key, const double *values, size_t count) {
    tree *list = tree_open(node, key, TREE_LIST);
    for (size_t i = 0; i < count; i++) tree_add(list, tree_real(d->arena, values[i], false));
}

static void set_placement(draft *d, tree *node, const surf_instance *instance) {
    double full[16] = {[15] = 1};
    bool turned = false;
    for (int i = 0; i < 12; i++) {
        double value = full[i / 3 * 4 + i % 3] = instance->matrix[i / 3][i % 3];
        turned |= i < 9 && value != (i % 4 == 0);
    }
    for (int k = 0; k < 3; k++) full[12 + k] += d->asset->origin[k];
    if (turned)
        set_doubles(d, node, "matrix", full, 16);
    else if (full[12] != 0 || full[13] != 0 || full[14] != 0)
        set_doubles(d, node, "translation", full + 12, 3);
}

static void add_root(draft *d, const surf_instance *instance) {
    uint32_t mesh = mesh_of(d, instance, true);
    if (mesh == TREE_NONE) return;
    tree *node = tree_new(d->arena, TREE_OBJECT);
    if (*instance->name) tree_set_text(node, "name", instance->name);
    tree_set_whole(node, "mesh", mesh);
    set_placement(d, node, instance);
    uint32_t number = tree_add(tree_open(d->root, "nodes", TREE_LIST), node);
    uint32_t shown = tree_index(tree_get(d->root, "scene"));
    tree *scene = tree_at(tree_get(d->root, "scenes"), shown == TREE_NONE ? 0 : shown);
    tree_add(tree_open(scene, "nodes", TREE_LIST), tree_whole(d->arena, number));
}

/* A child that shows one of its parent's instances. */
static tree *make_child(draft *d, const tree *parent, const surf_instance *instance,
                        uint32_t place) {
    tree *child = tree_new(d->arena, TREE_OBJECT);
    if (*instance->name)
        tree_set_text(child, "name", surf_arena_printf(d->arena, "%s.%u", instance->name, place));
    tree_set(child, "skin", tree_copy(tree_get(parent, "skin")));
    tree_set(child, "weights", tree_copy(tree_get(parent, "weights")));
    if (!instance->source_instance) return child;
    gltf_item node = gltf_at(d->file, "nodes", instance->source_node - 1);
    gltf_trs trs = gltf_instance_trs(node, instance->source_instance - 1);
    double norm = 0;
    for (int k = 0; k < 4; k++) norm += trs.rotation[k] * trs.rotation[k];
    float parts[10];
    for (int k = 0; k < 10; k++)
        parts[k] = (float)(k < 3   ? trs.translation[k]
                           : k < 6 ? trs.scale[k - 3]
                                   : trs.rotation[k - 6] / sqrt(norm));
    tree_set_floats(child, "translation", parts, 3);
    tree_set_floats(child, "rotation", parts + 6, 4);
    tree_set_floats(child, "scale", parts + 3, 3);
    return child;
}

/* An animation of a node's morph weights now drives those of its new children. */
static void hand_down_weights(draft *d, uint32_t parent, uint32_t first, uint32_t end) {
    tree *animations = tree_get(d->root, "animations");
    for (uint32_t a = 0; a < tree_count(animations); a++) {
        tree *channels = tree_get(animations->items[a], "channels");
        for (uint32_t c = 0; c < tree_count(channels); c++) {
            tree *target = tree_get(channels->items[c], "target");
            const char *path = tree_string(tree_get(target, "path"));
            if (!path || strcmp(path, "weights") != 0 ||
                tree_index(tree_get(target, "node")) != parent)
                continue;
            for (uint32_t child = first; child < end; child++) {
                tree *channel = child == first ? channels->items[c] : tree_copy(channels->items[c]);
                tree_set_whole(tree_get(channel, "target"), "node", child);
                if (child > first) tree_add(channels, channel);
            }
        }
    }
}

/* `next` chains a node's instances, by their numbers from 1. */
static void split_node(draft *d, uint32_t number, uint32_t first, const uint32_t *next) {
    tree *nodes = tree_get(d->root, "nodes"), *node = tree_at(nodes, number);
    uint32_t first_child = tree_count(nodes), place = 0;
    for (uint32_t i = first; i && draft_ok(d); i = next[i - 1], place++) {
        const surf_instance *instance = &d->asset->instances.items[i - 1];
        bool whole = *draft_recall(d, "piece %u %u", number, instance->source_instance) == 0;
        *draft_recall(d, "piece %u %u", number, instance->source_instance) = 1;
        uint32_t mesh = mesh_of(d, instance, whole);
        if (mesh == TREE_NONE) continue;
        tree *child = make_child(d, node, instance, place);
        tree_set_whole(child, "mesh", mesh);
        tree_add(tree_open(node, "children", TREE_LIST),
                 tree_whole(d->arena, tree_add(nodes, child)));
    }
    tree_remove(node, "mesh");
    tree_remove(node, "skin");
    tree_remove(node, "weights");
    draft_unextend(node, INSTANCING);
    hand_down_weights(d, number, first_child, tree_count(nodes));
}

static void patch_node(draft *d, uint32_t number, uint32_t first, const uint32_t *next) {
    const surf_instance *instances = d->asset->instances.items, *own = &instances[first - 1];
    uint32_t count = 0;
    bool alike = true;
    for (uint32_t i = first; i; i = next[i - 1], count++)
        alike &= instances[i - 1].first_primitive == own->first_primitive &&
                 instances[i - 1].primitive_count == own->primitive_count;
    uint32_t copies = gltf_instance_count(gltf_at(d->file, "nodes", number));
    uint32_t mesh = alike && count == SURF_MAX(copies, 1U) ? mesh_of(d, own, true) : TREE_NONE;
    if (mesh == TREE_NONE)
        split_node(d, number, first, next);
    else
        tree_set_whole(tree_at(tree_get(d->root, "nodes"), number), "mesh", mesh);
}

void draft_scene(draft *d) {
    for (uint32_t i = 0; i < d->known[DRAFT_MESHES] && draft_ok(d); i++) {
        const gltf_span *span = &d->file->meshes[i];
        tree *list = list_primitives(d, i, span->first, span->count, true);
        if (tree_count(list)) tree_set(d->lists[DRAFT_MESHES]->items[i], "primitives", list);
    }
    const surf_instance *instances = d->asset->instances.items;
    uint32_t count = (uint32_t)d->asset->instances.count;
    uint32_t nodes = tree_count(tree_get(d->root, "nodes"));
    uint32_t *first = SURF_NEW(d->arena, uint32_t, nodes);
    uint32_t *next = SURF_NEW(d->arena, uint32_t, count);
    for (uint32_t i = count; i && draft_ok(d); i--) {
        uint32_t node = instances[i - 1].source_node - 1;
        if (node >= nodes) continue;
        next[i - 1] = first[node];
        first[node] = i;
    }
    for (uint32_t node = 0; node < nodes && draft_ok(d); node++)
        if (first[node]) patch_node(d, node, first[node], next);
    for (uint32_t i = 0; i < count && draft_ok(d); i++)
        if (instances[i].source_node - 1 >= nodes) add_root(d, &instances[i]);
}
