/* Walks the scene, and makes an asset of what it shows. */
#include "codec/gltf/file.h"

#include <stdlib.h>

/* Nodes may repeat meshes, and accessors need no data, so a file's work is tied to its size. */
#define FREE_TRIANGLES (1U << 19)
#define TRIANGLES_PER_BYTE 16

/* The primitives of one of the file's meshes that have triangles. */
typedef struct mesh_span {
    bool read;
    uint32_t first, count;
} mesh_span;

typedef struct scene_walk {
    gltf_file *file;
    gltf_notes *notes;
    mesh_span *meshes;
} scene_walk;

void gltf_charge(gltf_file *file, uint64_t work) {
    file->work += work;
    if (file->status == SURF_OK &&
        file->work > FREE_TRIANGLES + TRIANGLES_PER_BYTE * file->bytes_read)
        file->status =
            surf_fail(file->err, SURF_E_LIMIT,
                      "the scene is past the limit of %u triangles, and %d more for each "
                      "byte of its files; export it with fewer instances",
                      FREE_TRIANGLES, TRIANGLES_PER_BYTE);
}

static surf_instance *add_instance(gltf_file *file, const gltf_placed *placed, gltf_item mesh,
                                   const mesh_span *span) {
    surf_instance *instance = NULL;
    if (file->status == SURF_OK)
        file->status =
            surf_asset_add_instance(file->asset, span->first, span->count, &instance, file->err);
    if (!instance) return NULL;
    instance->name = gltf_keep_name(placed->node, gltf_text(mesh, "name", ""));
    instance->source_node = placed->node.index + 1;
    memcpy(instance->matrix, placed->world.m, sizeof instance->matrix);
    return instance;
}

static void pose_instance(gltf_item mesh, json_t *weights, surf_instance *instance) {
    gltf_file *file = mesh.file;
    json_t *primitives = gltf_array(mesh, "primitives");
    instance->poses =
        gltf_allocate(file, &file->arena, instance->primitive_count, sizeof(surf_pose));
    for (uint32_t i = 0; i < instance->primitive_count && file->status == SURF_OK; i++) {
        const surf_primitive *read = &file->asset->primitives.items[instance->first_primitive + i];
        mesh.json = json_array_get(primitives, read->source_primitive - 1);
        gltf_primitive primitive = gltf_read_primitive(mesh);
        instance->poses[i] = gltf_morph(&primitive, read, weights);
    }
}

static void visit_mesh(scene_walk *walk, const gltf_placed *placed, gltf_item mesh) {
    gltf_file *file = walk->file;
    mesh_span *span = &walk->meshes[mesh.index];
    json_t *primitives = gltf_array(mesh, "primitives");
    if (!span->read) span->first = (uint32_t)file->asset->primitives.count;
    for (uint32_t i = 0; i < json_array_size(primitives) && file->status == SURF_OK; i++) {
        gltf_item item = mesh;
        item.json = json_array_get(primitives, i);
        gltf_primitive primitive = gltf_read_primitive(item);
        gltf_charge(file,
                    4 + json_array_size(gltf_array(item, "targets")) + primitive.triangle_count);
        walk->notes->other_primitives += !primitive.positions;
        if (span->read || !primitive.triangle_count) continue;
        gltf_add_primitive(&primitive, i);
        span->count++;
    }
    span->read = true;
    surf_instance *instance = span->count ? add_instance(file, placed, mesh, span) : NULL;
    if (!instance) return;
    walk->notes->skinned |= gltf_link(placed->node, "skin", "skins").json != NULL;
    json_t *weights = gltf_array(placed->node, "weights");
    if (!weights) weights = gltf_array(mesh, "weights");
    if (weights) pose_instance(mesh, weights, instance);
}

static void visit_node(scene_walk *walk, const gltf_placed *placed) {
    gltf_file *file = walk->file;
    if (gltf_extension(placed->node, "KHR_lights_punctual").json) {
        surf_model_light light = gltf_read_light(placed);
        if (file->status == SURF_OK && !SURF_PUSH(file->asset->lights, light))
            file->status = surf_out_of_memory(file->err);
    }
    gltf_item mesh = gltf_link(placed->node, "mesh", "meshes");
    if (mesh.json) visit_mesh(walk, placed, mesh);
}

/* The asset gets those that are in use, in the file's order, and last the default one. */
static surf_status read_materials(gltf_file *file) {
    surf_asset *asset = file->asset;
    size_t count = gltf_count(file, "materials");
    uint32_t *numbers = gltf_allocate(file, &file->arena, count + 1, sizeof *numbers);
    file->picture_of =
        gltf_allocate(file, &file->arena, gltf_count(file, "images"), sizeof(uint32_t));
    SURF_TRY(file->status);
    surf_primitive *primitives = asset->primitives.items;
    for (size_t i = 0; i < asset->primitives.count; i++)
        numbers[SURF_MIN(primitives[i].material, count)] = 1;
    for (uint32_t i = 0; i <= count && file->status == SURF_OK; i++) {
        if (!numbers[i]) continue;
        surf_material *material;
        numbers[i] = (uint32_t)asset->materials.count;
        SURF_TRY(surf_asset_add_material(asset, &material, file->err));
        if (i < count) gltf_read_material(gltf_at(file, "materials", i), material);
    }
    for (size_t i = 0; i < asset->primitives.count; i++)
        primitives[i].material = numbers[SURF_MIN(primitives[i].material, count)];
    return file->status;
}

static surf_status read_scene(gltf_file *file, gltf_notes *notes) {
    size_t count;
    const gltf_placed *placed = gltf_place_nodes(file, &count);
    scene_walk walk = {
        file, notes,
        gltf_allocate(file, &file->arena, gltf_count(file, "meshes"), sizeof(mesh_span))};
    for (size_t i = 0; i < count && file->status == SURF_OK; i++) visit_node(&walk, &placed[i]);
    if (!file->asset->instances.count)
        gltf_fail(gltf_root(file), "its scene has no triangles; export one with a mesh in it");
    SURF_TRY(file->status);
    return read_materials(file);
}

static void destroy_file(void *file) {
    gltf_close(file);
    free(file);
}

surf_status gltf_read_asset(surf_bytes bytes, surf_side_reader side, bool pictures,
                            surf_asset **out, gltf_notes *notes, surf_error *err) {
    *notes = (gltf_notes){0};
    SURF_TRY(surf_asset_create(out, err));
    gltf_file *file = (*out)->source = malloc(sizeof *file);
    (*out)->destroy_source = destroy_file;
    if (file)
        *file = (gltf_file){.side = side, .asset = *out, .wants_pictures = pictures, .err = err};
    surf_status status = file ? gltf_open(bytes, file) : surf_out_of_memory(err);
    if (status == SURF_OK) status = read_scene(file, notes);
    if (status == SURF_OK) return SURF_OK;
    surf_asset_destroy(*out);
    *out = NULL;
    return status;
}

surf_status gltf_read(surf_bytes file, surf_side_reader side, bool pictures, surf_model **out,
                      gltf_notes *notes, surf_error *err) {
    *out = NULL;
    surf_asset *asset;
    SURF_TRY(gltf_read_asset(file, side, pictures, &asset, notes, err));
    surf_status status = surf_model_from_asset(asset, out, err);
    if (status == SURF_OK)
        (*out)->owned_asset = asset;
    else
        surf_asset_destroy(asset);
    return status;
}
