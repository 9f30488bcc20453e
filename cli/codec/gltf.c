/* Walks the scene twice: to count what the model needs, and then to fill it. */
#include "codec/gltf_file.h"

/* Nodes may repeat meshes, and accessors need no data, so a file's work is tied to its size. */
#define FREE_TRIANGLES (1U << 19)
#define TRIANGLES_PER_BYTE 16

typedef struct scene_walk {
    gltf_file *file;
    gltf_notes *notes;
    surf_model *model; /* NULL while counting */
    surf_model_shape done;
    uint64_t work;
    unsigned uv_sets;      /* a bit for each that is in use */
    uint32_t *material_of; /* for each of the file's, then the default: the model's, from 1 */
    size_t material_count;
} scene_walk;

static uint32_t *material_slot(scene_walk *walk, const gltf_primitive *primitive) {
    return &walk->material_of[SURF_MIN(primitive->material, walk->material_count)];
}

static void charge(scene_walk *walk, uint64_t work) {
    gltf_file *file = walk->file;
    walk->work += work;
    if (file->status == SURF_OK &&
        walk->work > FREE_TRIANGLES + TRIANGLES_PER_BYTE * file->bytes_read)
        file->status =
            surf_fail(file->err, SURF_E_LIMIT,
                      "the scene is past the limit of %u triangles, and %d more for each "
                      "byte of its files; export it with fewer instances",
                      FREE_TRIANGLES, TRIANGLES_PER_BYTE);
}

static void count_primitive(scene_walk *walk, const gltf_primitive *primitive, json_t *weights) {
    size_t targets = json_array_size(gltf_array(primitive->item, "targets"));
    uint64_t passes = 1;
    for (size_t i = 0; i < SURF_MIN(targets, json_array_size(weights)); i++)
        passes += json_number_value(json_array_get(weights, i)) != 0;
    charge(walk, 4 + targets + passes * primitive->triangle_count);
    walk->notes->other_primitives += !primitive->positions;
    if (!primitive->triangle_count) return;
    *material_slot(walk, primitive) = 1;
    walk->done.colors |= primitive->colors != NULL;
    walk->done.tangents |= primitive->tangents != NULL;
    for (uint32_t set = 0; set < SURF_MAX_UV_SETS; set++) {
        if (!primitive->uvs[set]) continue;
        walk->uv_sets |= 1U << set;
        walk->done.uv_sets = SURF_MAX(walk->done.uv_sets, set + 1);
    }
}

static void fill_primitive(scene_walk *walk, const gltf_primitive *primitive,
                           const gltf_placed *placed, json_t *weights) {
    size_t first = walk->done.triangles;
    gltf_add_primitive(primitive, &placed->world, weights, walk->model, first);
    for (size_t t = first; t < first + primitive->triangle_count; t++) {
        walk->model->material_of[t] = *material_slot(walk, primitive) - 1;
        walk->model->object_of[t] = (uint32_t)walk->done.objects;
    }
}

static void visit_node(scene_walk *walk, const gltf_placed *placed) {
    if (gltf_extension(placed->node, "KHR_lights_punctual").json) {
        if (walk->model) walk->model->lights[walk->done.lights] = gltf_read_light(placed);
        walk->done.lights++;
    }
    gltf_item mesh = gltf_link(placed->node, "mesh", "meshes"), item = mesh;
    json_t *primitives = gltf_array(mesh, "primitives");
    json_t *weights = gltf_array(placed->node, "weights");
    if (!weights) weights = gltf_array(mesh, "weights");
    size_t before = walk->done.triangles;
    for (size_t i = 0; i < json_array_size(primitives) && walk->file->status == SURF_OK; i++) {
        item.json = json_array_get(primitives, i);
        gltf_primitive primitive = gltf_read_primitive(item);
        if (walk->model)
            fill_primitive(walk, &primitive, placed, weights);
        else
            count_primitive(walk, &primitive, weights);
        walk->done.triangles += primitive.triangle_count;
    }
    if (walk->done.triangles == before) return;
    walk->notes->skinned |= gltf_link(placed->node, "skin", "skins").json != NULL;
    if (walk->model)
        walk->model->objects[walk->done.objects] =
            gltf_keep_name(placed->node, gltf_text(mesh, "name", ""), walk->model);
    walk->done.objects++;
}

static void read_materials(scene_walk *walk, bool pictures) {
    gltf_file *file = walk->file;
    surf_model *model = walk->model;
    surf_bytes *images =
        gltf_allocate(file, &file->arena, gltf_count(file, "images"), sizeof *images);
    surf_bytes *embedded = gltf_allocate(
        file, &model->arena, model->material_count * SURF_TEXTURE_ROLES, sizeof *embedded);
    walk->notes->embedded = embedded;
    for (size_t i = 0; i < walk->material_count && file->status == SURF_OK; i++) {
        if (!walk->material_of[i]) continue;
        size_t index = walk->material_of[i] - 1;
        gltf_read_material(gltf_at(file, "materials", i), model, index, pictures ? images : NULL,
                           embedded + index * SURF_TEXTURE_ROLES);
    }
}

static surf_status read_scene(scene_walk *walk, bool pictures) {
    gltf_file *file = walk->file;
    size_t count;
    const gltf_placed *placed = gltf_place_nodes(file, &count);
    walk->material_count = gltf_count(file, "materials");
    walk->material_of =
        gltf_allocate(file, &file->arena, walk->material_count + 1, sizeof(uint32_t));
    for (size_t i = 0; i < count && file->status == SURF_OK; i++) visit_node(walk, &placed[i]);
    if (!walk->done.triangles)
        gltf_fail(gltf_root(file), "its scene has no triangles; export one with a mesh in it");
    SURF_TRY(file->status);
    for (size_t i = 0; i <= walk->material_count; i++)
        if (walk->material_of[i]) walk->material_of[i] = (uint32_t)++walk->done.materials;
    SURF_TRY(surf_model_create(walk->done, &walk->model, file->err));
    for (int set = 0; set < SURF_MAX_UV_SETS; set++)
        if (!(walk->uv_sets >> set & 1)) walk->model->uvs[set] = NULL;
    read_materials(walk, pictures);
    walk->done = (surf_model_shape){0};
    for (size_t i = 0; i < count && file->status == SURF_OK; i++) visit_node(walk, &placed[i]);
    SURF_TRY(file->status);
    return surf_model_finish(walk->model, file->err);
}

surf_status gltf_read(surf_bytes file, surf_side_reader side, bool pictures, surf_model **out,
                      gltf_notes *notes, surf_error *err) {
    gltf_file parsed = {.side = side, .err = err};
    scene_walk walk = {.file = &parsed, .notes = notes};
    *notes = (gltf_notes){0};
    surf_status status = gltf_open(file, &parsed);
    if (status == SURF_OK) status = read_scene(&walk, pictures);
    gltf_close(&parsed);
    if (status != SURF_OK) surf_model_destroy(walk.model);
    *out = status == SURF_OK ? walk.model : NULL;
    return status;
}
