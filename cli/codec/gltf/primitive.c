/* A primitive's attributes, and the triangles that they make. */
#include "codec/gltf/file.h"

enum { TRIANGLES = 4, STRIP, FAN };

const char *const gltf_uv_keys[SURF_MAX_UV_SETS] = {"TEXCOORD_0", "TEXCOORD_1", "TEXCOORD_2",
                                                    "TEXCOORD_3"};

static const gltf_accessor *attribute(gltf_item from, const char *key, uint32_t least,
                                      uint32_t most, const gltf_accessor *positions) {
    const gltf_accessor *accessor = gltf_accessor_at(from, key, least, most);
    if (!accessor || accessor->count == positions->count) return accessor;
    gltf_fail(from, "%s has %u elements and POSITION has %u", key, accessor->count,
              positions->count);
    return NULL;
}

gltf_primitive gltf_read_primitive(gltf_item item) {
    if (!json_is_object(item.json)) gltf_fail(item, "a primitive is not an object");
    gltf_item attributes = gltf_object(item, "attributes");
    gltf_primitive out = {.item = item, .mode = gltf_whole(item, "mode", TRIANGLES)};
    if (out.mode > FAN) gltf_fail(item, "`mode` %u is not one of glTF's", out.mode);
    if (out.mode >= TRIANGLES) out.positions = gltf_accessor_at(attributes, "POSITION", 3, 3);
    if (!out.positions) return out;
    if (!out.positions->data && gltf_extension(item, "KHR_draco_mesh_compression").json)
        gltf_refuse_compression(item, "KHR_draco_mesh_compression");
    out.normals = attribute(attributes, "NORMAL", 3, 3, out.positions);
    if (out.normals) out.tangents = attribute(attributes, "TANGENT", 4, 4, out.positions);
    out.colors = attribute(attributes, "COLOR_0", 3, 4, out.positions);
    for (int set = 0; set < SURF_MAX_UV_SETS; set++)
        out.uvs[set] = attribute(attributes, gltf_uv_keys[set], 2, 2, out.positions);
    out.indices = gltf_accessor_at(item, "indices", 1, 1);
    if (out.indices && !gltf_holds_indices(out.indices))
        gltf_fail(item, "`indices` are not unsigned whole numbers");
    gltf_item material = gltf_link(item, "material", "materials");
    out.material = material.json ? material.index : GLTF_NONE;
    uint32_t points = out.indices ? out.indices->count : out.positions->count;
    if (out.mode == TRIANGLES && points % 3)
        gltf_fail(item, "a list of triangles has %u corners, which 3 does not divide", points);
    if (item.file->status == SURF_OK && points >= 3)
        out.triangle_count = out.mode == TRIANGLES ? points / 3 : points - 2;
    return out;
}

static uint32_t vertex_at(const gltf_primitive *primitive, size_t corner) {
    uint32_t t = (uint32_t)(corner / 3), k = (uint32_t)(corner % 3);
    if (primitive->mode == STRIP && t % 2) k = (3 - k) % 3;
    uint32_t point = primitive->mode == STRIP ? t + k : 3 * t + k;
    if (primitive->mode == FAN) point = k == 2 ? 0 : t + 1 + k;
    uint32_t vertex = primitive->indices ? gltf_read_index(primitive->indices, point) : point;
    if (vertex < primitive->positions->count) return vertex;
    gltf_fail(primitive->item, "index %u names vertex %u of %u", point, vertex,
              primitive->positions->count);
    return 0;
}

/* The accessor's elements as the asset holds them for that use; NULL without an accessor. */
static void *decode(gltf_file *file, const gltf_accessor *accessor, gltf_use use) {
    if (!accessor) return NULL;
    float **kept = &file->accessors[accessor - file->accessors].decoded[use];
    if (*kept) return *kept;
    size_t width = use == GLTF_VECTORS ? accessor->width : 4;
    if (!accessor->data) gltf_charge(file, accessor->count / 16);
    float *values = *kept =
        gltf_allocate(file, &file->arena, accessor->count, width * sizeof(float));
    for (uint32_t i = 0; values && i < accessor->count; i++, values += width) {
        if (use == GLTF_COLORS) values[3] = 1;
        gltf_read_floats(accessor, i, values);
        for (int k = 0; use == GLTF_COLORS && k < 4; k++)
            if (isfinite(values[k])) values[k] = surf_saturate(values[k]);
        if (use == GLTF_TANGENTS && isfinite(values[3])) values[3] = values[3] < 0 ? -1.0F : 1.0F;
    }
    return *kept;
}

static bool is_finite(const void *array, size_t width, uint32_t vertex) {
    for (size_t k = 0; array && k < width; k++)
        if (!isfinite(((const float *)array)[vertex * width + k])) return false;
    return true;
}

/* Only those in use, since exporters leave anything in the others. */
static void check_vertex(gltf_item item, const surf_primitive *read, uint32_t vertex) {
    bool finite = is_finite(read->positions, 3, vertex) && is_finite(read->normals, 3, vertex) &&
                  is_finite(read->tangents, 4, vertex) && is_finite(read->colors, 4, vertex);
    for (int set = 0; set < SURF_MAX_UV_SETS; set++) finite &= is_finite(read->uvs[set], 2, vertex);
    if (!finite) gltf_fail(item, "vertex %u holds a number that is not finite", vertex);
}

static void read_variants(gltf_item item, surf_primitive *read) {
    json_t *mappings = gltf_array(gltf_extension(item, "KHR_materials_variants"), "mappings");
    if (!json_array_size(mappings)) return;
    read->variant_materials =
        gltf_allocate(item.file, &item.file->arena, json_array_size(mappings), sizeof(uint32_t));
    for (size_t i = 0; read->variant_materials && i < json_array_size(mappings); i++) {
        item.json = json_array_get(mappings, i);
        gltf_needed_whole(item, "material");
        read->variant_materials[read->variant_count++] =
            gltf_link(item, "material", "materials").index;
    }
}

void gltf_add_primitive(const gltf_primitive *primitive, uint32_t place_in_mesh) {
    gltf_file *file = primitive->item.file;
    size_t corners = 3 * (size_t)primitive->triangle_count;
    surf_primitive read = {.vertex_count = primitive->positions->count,
                           .triangle_count = primitive->triangle_count,
                           .material = primitive->material,
                           .source_mesh = primitive->item.index + 1,
                           .source_primitive = place_in_mesh + 1};
    read.indices = gltf_allocate(file, &file->arena, corners, sizeof *read.indices);
    read.positions = decode(file, primitive->positions, GLTF_VECTORS);
    read.normals = decode(file, primitive->normals, GLTF_VECTORS);
    read.tangents = decode(file, primitive->tangents, GLTF_TANGENTS);
    read.colors = decode(file, primitive->colors, GLTF_COLORS);
    for (int set = 0; set < SURF_MAX_UV_SETS; set++)
        read.uvs[set] = decode(file, primitive->uvs[set], GLTF_VECTORS);
    for (size_t i = 0; i < corners && file->status == SURF_OK; i++) {
        read.indices[i] = vertex_at(primitive, i);
        if (file->status == SURF_OK) check_vertex(primitive->item, &read, read.indices[i]);
    }
    if (file->detail == GLTF_WHOLE) read_variants(primitive->item, &read);
    if (file->status == SURF_OK && !SURF_PUSH(file->asset->primitives, read))
        file->status = surf_out_of_memory(file->err);
}

const surf_primitive *gltf_as_read(const gltf_file *file, const surf_primitive *primitive) {
    if (primitive->source_mesh - 1 >= json_array_size(json_object_get(file->root, "meshes")))
        return NULL;
    const gltf_span *span = &file->meshes[primitive->source_mesh - 1];
    for (uint32_t low = span->first, high = low + span->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        uint32_t place = file->primitives[middle].source_primitive;
        if (place == primitive->source_primitive) return &file->primitives[middle];
        if (place < primitive->source_primitive)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

/* Moves the first three floats of each element, in a copy of `base` that is made on first use. */
static void *add_deltas(gltf_item target, const char *key, const gltf_accessor *positions,
                        float weight, const void *base, void *posed, size_t element_size) {
    gltf_file *file = target.file;
    const gltf_accessor *deltas = attribute(target, key, 3, 3, positions);
    if (!deltas || !base) return posed;
    if (!posed && (posed = gltf_allocate(file, &file->arena, deltas->count, element_size)))
        memcpy(posed, base, deltas->count * element_size);
    for (uint32_t i = 0; posed && i < deltas->count; i++) {
        float delta[3], *value = (float *)posed + i * element_size / sizeof(float);
        gltf_read_floats(deltas, i, delta);
        for (int k = 0; k < 3; k++) value[k] += delta[k] * weight;
    }
    return posed;
}

surf_pose gltf_morph(const gltf_primitive *primitive, const surf_primitive *read, json_t *weights) {
    gltf_item target = primitive->item;
    json_t *targets = gltf_array(target, "targets");
    const gltf_accessor *base = primitive->positions;
    surf_pose pose = {0};
    for (size_t i = 0; i < SURF_MIN(json_array_size(targets), json_array_size(weights)); i++) {
        double number = json_number_value(json_array_get(weights, i));
        if (fabs(number) > 1e30) gltf_fail(target, "a morph weight is too large");
        if (number != 0)
            gltf_charge(target.file, SURF_MAX(read->triangle_count, read->vertex_count / 3));
        if (number == 0 || target.file->status != SURF_OK) continue;
        float weight = (float)number;
        target.json = json_array_get(targets, i);
        pose.positions = add_deltas(target, "POSITION", base, weight, read->positions,
                                    pose.positions, sizeof(surf_vec3));
        pose.normals = add_deltas(target, "NORMAL", base, weight, read->normals, pose.normals,
                                  sizeof(surf_vec3));
        pose.tangents = add_deltas(target, "TANGENT", base, weight, read->tangents, pose.tangents,
                                   sizeof(surf_tangent));
    }
    return pose;
}
