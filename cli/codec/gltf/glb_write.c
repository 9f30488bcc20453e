/* A model's nodes and geometry as glTF, and the binary container. */
#include "codec/gltf/glb_document.h"
#include "geom/asset/topology.h"

#include <stdlib.h>

enum { GL_UNSIGNED_SHORT = 5123, GL_UNSIGNED_INT = 5125, GL_FLOAT = 5126 };
enum { GL_ARRAY_BUFFER = 34962, GL_ELEMENT_ARRAY_BUFFER = 34963 };

typedef struct sorted_triangle {
    uint32_t object, material, triangle;
} sorted_triangle;

typedef struct geometry {
    glb_document *doc;
    size_t row_floats;      /* of a vertex: position, normal, UVs, colour and tangent */
    bool tangents;          /* whether the primitive in hand has them */
    float *rows;            /* of one primitive's corners */
    uint32_t *vertex_of;    /* likewise */
    uint32_t *material_ids; /* one more than a material's number in the file, once it has one */
} geometry;

static int compare_triangles(const void *left, const void *right) {
    const sorted_triangle *a = left, *b = right;
    if (a->object != b->object) return a->object < b->object ? -1 : 1;
    if (a->material != b->material) return a->material < b->material ? -1 : 1;
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

static surf_vec3 pivot_of(const glb_document *doc, uint32_t object) {
    return doc->model->pivots ? doc->model->pivots[object] : (surf_vec3){0, 0, 0};
}

static size_t count_floats(const glb_document *doc, bool tangents) {
    return 6 + 2 * (size_t)doc->uv_sets + (doc->model->colors ? 4 : 0) + (tangents ? 4 : 0);
}

static void fill_row(const geometry *shape, size_t corner, surf_vec3 pivot, float *row) {
    const glb_document *doc = shape->doc;
    const surf_model *model = doc->model;
    surf_vec3 position = surf_sub(model->positions[corner], pivot), normal = model->normals[corner];
    if (surf_dot(normal, normal) < 0.5F) normal = (surf_vec3){0, 1, 0};
    for (int axis = 0; axis < 3; axis++) *row++ = surf_axis(position, axis);
    for (int axis = 0; axis < 3; axis++) *row++ = surf_axis(normal, axis);
    for (uint32_t set = 0; set < doc->uv_sets; set++) {
        surf_vec2 uv = model->uvs[set] ? model->uvs[set][corner] : (surf_vec2){0, 0};
        *row++ = uv.x;
        *row++ = uv.y;
    }
    if (model->colors) {
        surf_color color = model->colors[corner];
        const float parts[4] = {color.r, color.g, color.b, color.a};
        for (int c = 0; c < 4; c++) *row++ = surf_saturate(parts[c]);
    }
    if (!shape->tangents) return;
    for (int axis = 0; axis < 3; axis++)
        *row++ = surf_axis(model->tangents[corner].direction, axis);
    *row = model->tangents[corner].sign < 0 ? -1 : 1;
}

/* For what has been added to the binary since `start`. Indices have a stride of 0. */
static uint32_t add_view(glb_document *doc, size_t start, size_t stride) {
    uint32_t number;
    surf_buffer *out = glb_add(doc, GLB_VIEWS, &number);
    surf_put_format(out, "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu,\"target\":%d", start,
                    doc->binary.size - start, stride ? GL_ARRAY_BUFFER : GL_ELEMENT_ARRAY_BUFFER);
    if (stride) surf_put_format(out, ",\"byteStride\":%zu", stride);
    surf_put_u8(out, '}');
    surf_put(&doc->binary, "\0\0", -doc->binary.size & 3);
    return number;
}

/* `bounds` is the least and then the greatest position, or NULL. */
static uint32_t add_accessor(glb_document *doc, uint32_t view, size_t offset, int component,
                             const char *type, size_t count, const float *bounds) {
    uint32_t number;
    surf_buffer *out = glb_add(doc, GLB_ACCESSORS, &number);
    surf_put_format(
        out,
        "{\"bufferView\":%u,\"byteOffset\":%zu,\"componentType\":%d,\"type\":\"%s\",\"count\":%zu",
        view, offset, component, type, count);
    if (bounds) {
        glb_put_floats(out, "min", bounds, 3);
        glb_put_floats(out, "max", bounds + 3, 3);
    }
    surf_put_u8(out, '}');
    return number;
}

static void put_attributes(const geometry *shape, size_t corner_count, size_t vertex_count,
                           surf_buffer *out) {
    glb_document *doc = shape->doc;
    size_t start = doc->binary.size, offset = 24;
    float bounds[6] = {INFINITY, INFINITY, INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (size_t corner = 0, next = 0; corner < corner_count; corner++) {
        if (shape->vertex_of[corner] != next) continue;
        next++;
        const float *row = shape->rows + corner * shape->row_floats;
        for (size_t i = 0; i < shape->row_floats; i++) surf_put_float(&doc->binary, row[i]);
        for (int axis = 0; axis < 3; axis++) {
            bounds[axis] = SURF_MIN(bounds[axis], row[axis]);
            bounds[3 + axis] = SURF_MAX(bounds[3 + axis], row[axis]);
        }
    }
    uint32_t view = add_view(doc, start, 4 * shape->row_floats);
    surf_put_format(out, "\"POSITION\":%u",
                    add_accessor(doc, view, 0, GL_FLOAT, "VEC3", vertex_count, bounds));
    surf_put_format(out, ",\"NORMAL\":%u",
                    add_accessor(doc, view, 12, GL_FLOAT, "VEC3", vertex_count, NULL));
    for (uint32_t set = 0; set < doc->uv_sets; set++, offset += 8)
        surf_put_format(out, ",\"TEXCOORD_%u\":%u", set,
                        add_accessor(doc, view, offset, GL_FLOAT, "VEC2", vertex_count, NULL));
    if (doc->model->colors)
        surf_put_format(out, ",\"COLOR_0\":%u",
                        add_accessor(doc, view, offset, GL_FLOAT, "VEC4", vertex_count, NULL));
    if (shape->tangents)
        surf_put_format(out, ",\"TANGENT\":%u",
                        add_accessor(doc, view, 4 * count_floats(doc, false), GL_FLOAT, "VEC4",
                                     vertex_count, NULL));
}

static uint32_t add_indices(const geometry *shape, size_t corner_count, size_t vertex_count) {
    glb_document *doc = shape->doc;
    size_t start = doc->binary.size;
    bool wide = vertex_count >= UINT16_MAX;
    for (size_t corner = 0; corner < corner_count; corner++)
        if (wide)
            surf_put_u32(&doc->binary, shape->vertex_of[corner]);
        else
            surf_put_u16(&doc->binary, (uint16_t)shape->vertex_of[corner]);
    return add_accessor(doc, add_view(doc, start, 0), 0, wide ? GL_UNSIGNED_INT : GL_UNSIGNED_SHORT,
                        "SCALAR", corner_count, NULL);
}

static surf_status put_primitive(geometry *shape, const sorted_triangle *triangles, size_t count,
                                 surf_buffer *out, surf_error *err) {
    glb_document *doc = shape->doc;
    surf_vec3 pivot = pivot_of(doc, triangles->object);
    shape->tangents = doc->model->tangents != NULL;
    for (size_t i = 0; i < 3 * count && shape->tangents; i++)
        shape->tangents =
            doc->model->tangents[3 * (size_t)triangles[i / 3].triangle + i % 3].sign != 0;
    shape->row_floats = count_floats(doc, shape->tangents);
    for (size_t i = 0; i < 3 * count; i++)
        fill_row(shape, 3 * (size_t)triangles[i / 3].triangle + i % 3, pivot,
                 shape->rows + i * shape->row_floats);
    size_t vertex_count;
    SURF_TRY(surf_number_rows(shape->rows, 4 * shape->row_floats, 3 * count, shape->vertex_of,
                              &vertex_count, err));
    uint32_t *material = &shape->material_ids[triangles->material];
    if (!*material)
        *material = 1 + glb_add_material(doc, &doc->model->materials[triangles->material]);
    surf_put_text(out, "{\"attributes\":{");
    put_attributes(shape, 3 * count, vertex_count, out);
    surf_put_format(out, "},\"indices\":%u,\"material\":%u}",
                    add_indices(shape, 3 * count, vertex_count), *material - 1);
    return SURF_OK;
}

/* Adds an object's node, and starts its mesh. */
static void open_object(glb_document *doc, uint32_t object) {
    uint32_t number;
    surf_buffer *mesh = glb_add(doc, GLB_MESHES, &number), *node = glb_add(doc, GLB_NODES, NULL);
    surf_put_u8(mesh, '{');
    glb_put_name(mesh, doc->model->objects[object]);
    surf_put_text(mesh, ",\"primitives\":[");
    surf_put_format(node, "{\"mesh\":%u,", number);
    glb_put_name(node, doc->model->objects[object]);
    surf_vec3 pivot = pivot_of(doc, object);
    const double *origin = doc->model->origin;
    if (origin[0] != 0 || origin[1] != 0 || origin[2] != 0)
        surf_put_format(node, ",\"translation\":[%.17g,%.17g,%.17g]", origin[0] + pivot.x,
                        origin[1] + pivot.y, origin[2] + pivot.z);
    else if (surf_dot(pivot, pivot) > 0)
        glb_put_floats(node, "translation", (const float[]){pivot.x, pivot.y, pivot.z}, 3);
    surf_put_u8(node, '}');
}

static surf_status add_objects(glb_document *doc, surf_error *err) {
    const surf_model *model = doc->model;
    size_t count = model->triangle_count;
    geometry shape = {.doc = doc, .row_floats = count_floats(doc, model->tangents != NULL)};
    shape.rows = SURF_NEW(&doc->arena, float, 3 * count * shape.row_floats);
    shape.vertex_of = SURF_NEW(&doc->arena, uint32_t, 3 * count);
    shape.material_ids = SURF_NEW(&doc->arena, uint32_t, model->material_count);
    sorted_triangle *sorted = SURF_NEW(&doc->arena, sorted_triangle, count);
    if (doc->arena.failed) return surf_out_of_memory(err);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = (sorted_triangle){model->object_of[i], model->material_of[i], i};
    qsort(sorted, count, sizeof *sorted, compare_triangles);
    surf_buffer *mesh = &doc->lists[GLB_MESHES];
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t object = sorted[first].object, material = sorted[first].material;
        while (end < count && sorted[end].object == object && sorted[end].material == material)
            end++;
        if (first == 0 || sorted[first - 1].object != object) open_object(doc, object);
        SURF_TRY(put_primitive(&shape, sorted + first, end - first, mesh, err));
        surf_put_text(mesh, end < count && sorted[end].object == object ? "," : "]}");
    }
    return SURF_OK;
}

static void put_json(const glb_document *doc, surf_buffer *out) {
    static const char *const names[GLB_LIST_COUNT] = {"extensionsUsed", "nodes",     "meshes",
                                                      "materials",      "textures",  "samplers",
                                                      "images",         "accessors", "bufferViews"};
    surf_put_text(out, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"surftool\"},"
                       "\"scene\":0,\"scenes\":[{\"nodes\":[");
    for (uint32_t i = 0; i < doc->counts[GLB_NODES]; i++) surf_put_format(out, i ? ",%u" : "%u", i);
    surf_put_text(out, "]}]");
    for (int list = 0; list < GLB_LIST_COUNT; list++) {
        out->failed |= doc->lists[list].failed;
        if (doc->lists[list].size == 0) continue;
        surf_put_format(out, ",\"%s\":[", names[list]);
        surf_put(out, doc->lists[list].data, doc->lists[list].size);
        surf_put_u8(out, ']');
    }
    surf_put_format(out, ",\"buffers\":[{\"byteLength\":%zu}]}", doc->binary.size);
}

static surf_status put_container(const glb_document *doc, surf_buffer *json, surf_buffer *out,
                                 surf_error *err) {
    put_json(doc, json);
    if (doc->arena.failed || doc->binary.failed) return surf_out_of_memory(err);
    SURF_TRY(glb_put_head(json, doc->binary.size, out, err));
    surf_put(out, doc->binary.data, doc->binary.size);
    return out->failed ? surf_out_of_memory(err) : SURF_OK;
}

surf_status glb_write(const surf_model *model, surf_buffer *out, surf_error *err) {
    glb_document doc = {.model = model};
    for (uint32_t set = 0; set < SURF_MAX_UV_SETS; set++)
        if (model->uvs[set]) doc.uv_sets = set + 1;
    surf_buffer json = {0};
    surf_status status = add_objects(&doc, err);
    if (status == SURF_OK) status = put_container(&doc, &json, out, err);
    surf_buffer_free(&json);
    surf_buffer_free(&doc.binary);
    for (int list = 0; list < GLB_LIST_COUNT; list++) surf_buffer_free(&doc.lists[list]);
    surf_table_free(&doc.numbers);
    surf_arena_free(&doc.arena);
    return status;
}
