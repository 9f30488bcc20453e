/* A model's triangles as an asset: corners that are alike become one vertex. */
#include "geom/asset/asset.h"
#include "geom/asset/topology.h"

#include <stdlib.h>

typedef struct sorted_triangle {
    uint32_t object, material, lacks_uvs, triangle;
} sorted_triangle;

/* Has no padding, so that rows can be compared as bytes. */
typedef struct corner_row {
    surf_vec3 position, normal;
    surf_tangent tangent;
    surf_color color;
    surf_vec2 uvs[SURF_MAX_UV_SETS];
} corner_row;

static int compare_triangles(const void *left, const void *right) {
    const sorted_triangle *a = left, *b = right;
    if (a->object != b->object) return a->object < b->object ? -1 : 1;
    if (a->material != b->material) return a->material < b->material ? -1 : 1;
    if (a->lacks_uvs != b->lacks_uvs) return a->lacks_uvs < b->lacks_uvs ? -1 : 1;
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

static corner_row row_of(const surf_model *model, size_t corner) {
    corner_row row = {.position = model->positions[corner], .normal = model->normals[corner]};
    if (model->tangents) row.tangent = model->tangents[corner];
    if (model->colors) row.color = model->colors[corner];
    for (int set = 0; set < SURF_MAX_UV_SETS; set++)
        if (model->uvs[set]) row.uvs[set] = model->uvs[set][corner];
    return row;
}

static void put_vertex(surf_primitive *primitive, uint32_t vertex, const corner_row *row) {
    primitive->positions[vertex] = row->position;
    primitive->normals[vertex] = row->normal;
    if (primitive->tangents) primitive->tangents[vertex] = row->tangent;
    if (primitive->colors) primitive->colors[vertex] = row->color;
    for (int set = 0; set < SURF_MAX_UV_SETS; set++)
        if (primitive->uvs[set]) primitive->uvs[set][vertex] = row->uvs[set];
}

static surf_status add_primitive(const surf_model *model, const sorted_triangle *triangles,
                                 size_t count, surf_arena *scratch, surf_asset *asset,
                                 surf_error *err) {
    corner_row *rows = SURF_NEW(scratch, corner_row, 3 * count);
    uint32_t *vertex_of = SURF_NEW(scratch, uint32_t, 3 * count);
    if (scratch->failed) return surf_out_of_memory(err);
    uint32_t attributes =
        SURF_HAS_NORMALS | SURF_HAS_TANGENTS | (model->colors ? SURF_HAS_COLORS : 0);
    for (size_t i = 0; i < 3 * count; i++) {
        rows[i] = row_of(model, 3 * (size_t)triangles[i / 3].triangle + i % 3);
        if (rows[i].tangent.sign == 0) attributes &= ~(uint32_t)SURF_HAS_TANGENTS;
    }
    for (uint32_t set = 0; set < SURF_MAX_UV_SETS; set++)
        if (surf_model_has_uvs(model, triangles->triangle, set))
            attributes |= (uint32_t)SURF_HAS_UVS << set;
    size_t vertex_count;
    surf_primitive *primitive;
    SURF_TRY(surf_number_rows(rows, sizeof *rows, 3 * count, vertex_of, &vertex_count, err));
    SURF_TRY(surf_asset_add_primitive(asset, vertex_count, count, attributes, &primitive, err));
    primitive->material = triangles->material;
    for (size_t i = 0; i < 3 * count; i++)
        put_vertex(primitive, primitive->indices[i] = vertex_of[i], &rows[i]);
    return SURF_OK;
}

static surf_status add_meshes(const surf_model *model, const sorted_triangle *sorted,
                              surf_asset *asset, surf_error *err) {
    surf_instance *instance = NULL;
    for (size_t first = 0, end = 0; first < model->triangle_count; first = end) {
        while (end < model->triangle_count &&
               memcmp(&sorted[end], &sorted[first], offsetof(sorted_triangle, triangle)) == 0)
            end++;
        if (!instance || sorted[first - 1].object != sorted[first].object) {
            SURF_TRY(surf_asset_add_instance(asset, (uint32_t)asset->primitives.count, 0, &instance,
                                             err));
            instance->name = model->objects[sorted[first].object];
        }
        surf_arena scratch = {0};
        surf_status status =
            add_primitive(model, sorted + first, end - first, &scratch, asset, err);
        surf_arena_free(&scratch);
        SURF_TRY(status);
        instance->primitive_count++;
    }
    return SURF_OK;
}

static surf_status fill_asset(const surf_model *model, sorted_triangle *sorted, surf_asset *asset,
                              surf_error *err) {
    memcpy(asset->origin, model->origin, sizeof asset->origin);
    for (size_t i = 0; i < model->material_count; i++) {
        surf_material material = model->materials[i];
        material.source = 0;
        for (int role = 0; role < SURF_TEXTURE_ROLES; role++) material.textures[role].picture = 0;
        if (!SURF_PUSH(asset->materials, material)) return surf_out_of_memory(err);
    }
    for (size_t i = 0; i < model->light_count; i++)
        if (!SURF_PUSH(asset->lights, model->lights[i])) return surf_out_of_memory(err);
    for (uint32_t t = 0; t < model->triangle_count; t++)
        sorted[t] =
            (sorted_triangle){model->object_of[t], model->material_of[t], model->lacks_uvs[t], t};
    qsort(sorted, model->triangle_count, sizeof *sorted, compare_triangles);
    return add_meshes(model, sorted, asset, err);
}

surf_status surf_asset_from_model(const surf_model *model, surf_asset **out, surf_error *err) {
    SURF_TRY(surf_asset_create(out, err));
    sorted_triangle *sorted = calloc(model->triangle_count + 1, sizeof *sorted);
    surf_status status = sorted ? fill_asset(model, sorted, *out, err) : surf_out_of_memory(err);
    free(sorted);
    if (status == SURF_OK) return SURF_OK;
    surf_asset_destroy(*out);
    *out = NULL;
    return status;
}
