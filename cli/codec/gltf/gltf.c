/* Walks the scene, and makes an asset of what it shows. */
#include "codec/gltf/file.h"

#include <stdlib.h>

/* Nodes may repeat meshes, and accessors need no data, so a file's work is tied to its size. */
#define FREE_TRIANGLES (1U << 19)
#define TRIANGLES_PER_BYTE 16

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

/* Reads its primitives on first use. Returns the work of showing it once. */
static uint64_t read_mesh(gltf_item mesh, gltf_notes *notes) {
    gltf_file *file = mesh.file;
    gltf_span *span = &file->meshes[mesh.index];
    json_t *primitives = gltf_array(mesh, "primitives");
    uint64_t before = file->work;
    if (!span->read) span->first = (uint32_t)file->asset->primitives.count;
    for (uint32_t i = 0; i < json_array_size(primitives) && file->status == SURF_OK; i++) {
        gltf_item item = mesh;
        item.json = json_array_get(primitives, i);
        gltf_primitive primitive = gltf_read_primitive(item);
        gltf_charge(file,
                    4 + json_array_size(gltf_array(item, "targets")) + primitive.triangle_count);
        notes->other_primitives += !primitive.positions;
        if (span->read || !primitive.triangle_count) continue;
        gltf_add_primitive(&primitive, i);
        span->count++;
    }
    span->read = true;
    return file->work - before;
}

static void visit_mesh(const gltf_placed *placed, gltf_item mesh, gltf_notes *notes) {
    gltf_file *file = mesh.file;
    gltf_item node = placed->node;
    uint64_t work = read_mesh(mesh, notes);
    const gltf_span *span = &file->meshes[mesh.index];
    if (!span->count) return;
    surf_instance instance = {gltf_keep_name(node, gltf_text(mesh, "name", "")), span->first,
                              span->count, .source_node = node.index + 1};
    memcpy(instance.matrix, placed->world.m, sizeof instance.matrix);
    json_t *weights = gltf_array(node, "weights");
    if (!weights) weights = gltf_array(mesh, "weights");
    if (weights) pose_instance(mesh, weights, &instance);
    if (gltf_link(node, "skin", "skins").json) {
        notes->skinned = true;
        gltf_skin(node, mesh, &instance);
    }
    uint32_t copies = gltf_instance_count(node);
    surf_matrix world = surf_instance_matrix(&instance);
    for (uint32_t i = 0; i < SURF_MAX(copies, 1U) && file->status == SURF_OK; i++) {
        if (i) gltf_charge(file, work);
        if (copies) {
            gltf_trs trs = gltf_instance_trs(node, i);
            surf_matrix local = gltf_trs_matrix(node, &trs);
            memcpy(instance.matrix, surf_matrix_product(&world, &local).m, sizeof instance.matrix);
            instance.source_instance = i + 1;
        }
        if (file->status == SURF_OK && !SURF_PUSH(file->asset->instances, instance))
            file->status = surf_out_of_memory(file->err);
    }
}

/* Lights come after meshes, which settle the origin that they are measured from. */
static void visit_nodes(gltf_file *file, const double *origin, gltf_notes *notes) {
    size_t count;
    const uint32_t *order = gltf_place_nodes(file, &count);
    for (size_t i = 0; i < count && file->status == SURF_OK; i++) {
        const gltf_placed *placed = &file->nodes[order[i]];
        gltf_item mesh = gltf_link(placed->node, "mesh", "meshes");
        if (mesh.json && !placed->hidden) visit_mesh(placed, mesh, notes);
    }
    if (file->status != SURF_OK) return;
    double found[3];
    if (!origin) surf_asset_find_origin(file->asset, found);
    surf_asset_move_origin(file->asset, origin ? origin : found);
    for (size_t i = 0; i < count && file->status == SURF_OK; i++) {
        gltf_placed placed = file->nodes[order[i]];
        if (placed.hidden || !gltf_extension(placed.node, "KHR_lights_punctual").json) continue;
        for (int k = 0; k < 3; k++) placed.world.m[3][k] -= file->asset->origin[k];
        surf_model_light light = gltf_read_light(&placed);
        if (file->status == SURF_OK && !SURF_PUSH(file->asset->lights, light))
            file->status = surf_out_of_memory(file->err);
    }
}

typedef struct material_numbers {
    size_t count;      /* the file's, and so the place of the default one */
    bool *wanted;      /* by the file's number */
    uint32_t *numbers; /* the asset's, from 1 */
} material_numbers;

/* Adds those that are wanted and not yet there: in the file's order, and last the default one. */
static surf_status add_materials(gltf_file *file, const material_numbers *m) {
    for (size_t i = 0; i <= m->count && file->status == SURF_OK; i++) {
        if (!m->wanted[i] || m->numbers[i]) continue;
        surf_material *material;
        SURF_TRY(surf_asset_add_material(file->asset, &material, file->err));
        m->numbers[i] = (uint32_t)file->asset->materials.count;
        if (i < m->count) gltf_read_material(gltf_at(file, "materials", i), material);
    }
    return file->status;
}

/* Those of the first `shown` primitives come first. */
static surf_status read_materials(gltf_file *file, size_t shown) {
    surf_asset *asset = file->asset;
    material_numbers m = {.count = gltf_count(file, "materials")};
    m.wanted = gltf_allocate(file, &file->arena, m.count + 1, sizeof *m.wanted);
    m.numbers = gltf_allocate(file, &file->arena, m.count + 1, sizeof *m.numbers);
    file->picture_of =
        gltf_allocate(file, &file->arena, gltf_count(file, "images"), sizeof(uint32_t));
    SURF_TRY(file->status);
    surf_primitive *primitives = asset->primitives.items;
    for (size_t i = 0; i < asset->primitives.count; i++) {
        m.wanted[SURF_MIN(primitives[i].material, m.count)] = true;
        if (i + 1 == shown) SURF_TRY(add_materials(file, &m));
    }
    for (size_t i = 0; i < asset->primitives.count; i++)
        for (size_t v = 0; v < primitives[i].variant_count; v++)
            m.wanted[primitives[i].variant_materials[v]] = true;
    SURF_TRY(add_materials(file, &m));
    for (size_t i = 0; i < asset->primitives.count; i++) {
        primitives[i].material = m.numbers[SURF_MIN(primitives[i].material, m.count)] - 1;
        for (size_t v = 0; v < primitives[i].variant_count; v++)
            primitives[i].variant_materials[v] = m.numbers[primitives[i].variant_materials[v]] - 1;
    }
    file->material_count = (uint32_t)asset->materials.count;
    return SURF_OK;
}

static surf_status read_scene(gltf_file *file, const double *origin, gltf_notes *notes) {
    surf_asset *asset = file->asset;
    size_t meshes = gltf_count(file, "meshes");
    gltf_check_extensions(file, notes);
    file->meshes = gltf_allocate(file, &file->arena, meshes, sizeof *file->meshes);
    visit_nodes(file, origin, notes);
    if (!asset->instances.count)
        gltf_fail(gltf_root(file), "its scene has no triangles; export one with a mesh in it");
    size_t shown = asset->primitives.count;
    for (size_t i = 0; file->detail == GLTF_WHOLE && i < meshes && file->status == SURF_OK; i++)
        if (!file->meshes[i].read) read_mesh(gltf_at(file, "meshes", i), &(gltf_notes){0});
    SURF_TRY(file->status);
    SURF_TRY(read_materials(file, shown));
    notes->high_uv_sets = file->high_uv_sets;
    if (file->detail != GLTF_WHOLE) return SURF_OK;
    for (size_t i = 0; i < gltf_count(file, "images"); i++)
        gltf_share_picture(gltf_at(file, "images", i));
    SURF_TRY(file->status);
    file->primitives = surf_arena_copy(&file->arena, asset->primitives.items,
                                       asset->primitives.count * sizeof *file->primitives);
    return file->primitives ? SURF_OK : surf_out_of_memory(file->err);
}

static void destroy_file(void *file) {
    gltf_close(file);
    free(file);
}

surf_status gltf_read_asset(surf_bytes bytes, surf_side_reader side, gltf_detail detail,
                            const double *origin, surf_asset **out, gltf_notes *notes,
                            surf_error *err) {
    *notes = (gltf_notes){0};
    SURF_TRY(surf_asset_create(out, err));
    gltf_file *file = (*out)->source = malloc(sizeof *file);
    (*out)->destroy_source = destroy_file;
    if (file) *file = (gltf_file){.side = side, .asset = *out, .detail = detail, .err = err};
    surf_status status = file ? gltf_open(bytes, file) : surf_out_of_memory(err);
    if (status == SURF_OK) status = read_scene(file, origin, notes);
    if (status == SURF_OK) return SURF_OK;
    surf_asset_destroy(*out);
    *out = NULL;
    return status;
}

surf_status gltf_read(surf_bytes file, surf_side_reader side, bool pictures, surf_model **out,
                      gltf_notes *notes, surf_error *err) {
    *out = NULL;
    surf_asset *asset;
    SURF_TRY(gltf_read_asset(file, side, pictures ? GLTF_PICTURES : GLTF_SHAPE, NULL, &asset, notes,
                             err));
    surf_status status = surf_model_from_asset(asset, out, err);
    if (status == SURF_OK)
        (*out)->owned_asset = asset;
    else
        surf_asset_destroy(asset);
    return status;
}
