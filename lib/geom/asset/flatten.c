/* An asset's instances as world-space triangles. */
#include "geom/asset/asset.h"

static surf_status check_primitive(const surf_asset *asset, size_t index, surf_error *err) {
    const surf_primitive *primitive = &asset->primitives.items[index];
    if (primitive->material >= SURF_MAX(asset->materials.count, (size_t)1))
        return surf_fail(err, SURF_E_ARGUMENT, "primitive %zu has material %u of %zu", index,
                         primitive->material, asset->materials.count);
    for (size_t i = 0; i < 3 * primitive->triangle_count; i++)
        if (primitive->indices[i] >= primitive->vertex_count)
            return surf_fail(err, SURF_E_ARGUMENT, "primitive %zu names vertex %u of %zu", index,
                             primitive->indices[i], primitive->vertex_count);
    return SURF_OK;
}

surf_status surf_asset_check(const surf_asset *asset, surf_error *err) {
    for (size_t i = 0; i < asset->primitives.count; i++) SURF_TRY(check_primitive(asset, i, err));
    for (size_t i = 0; i < asset->instances.count; i++) {
        const surf_instance *instance = &asset->instances.items[i];
        if (!surf_span_fits(instance->first_primitive, instance->primitive_count, 1,
                            asset->primitives.count))
            return surf_fail(err, SURF_E_ARGUMENT, "instance %zu runs past the %zu primitives", i,
                             asset->primitives.count);
    }
    for (size_t i = 0; i < asset->materials.count * SURF_TEXTURE_ROLES; i++) {
        const surf_texture *texture =
            &asset->materials.items[i / SURF_TEXTURE_ROLES].textures[i % SURF_TEXTURE_ROLES];
        if (texture->picture > asset->pictures.count || texture->uv_set >= SURF_MAX_UV_SETS)
            return surf_fail(err, SURF_E_ARGUMENT,
                             "material %zu names a picture or UV set that there is not",
                             i / SURF_TEXTURE_ROLES);
    }
    return SURF_OK;
}

typedef struct census {
    surf_model_shape shape;
    size_t parts;
    unsigned uv_sets; /* a bit for each that is in use */
} census;

static census take_census(const surf_asset *asset) {
    census c = {{.materials = asset->materials.count,
                 .objects = asset->instances.count,
                 .lights = asset->lights.count},
                0,
                0};
    for (size_t i = 0; i < asset->instances.count; i++) {
        const surf_instance *instance = &asset->instances.items[i];
        for (uint32_t k = 0; k < instance->primitive_count; k++, c.parts++) {
            const surf_primitive *primitive =
                &asset->primitives.items[instance->first_primitive + k];
            c.shape.triangles += primitive->triangle_count;
            c.shape.colors |= primitive->colors != NULL;
            c.shape.tangents |= primitive->tangents != NULL;
            for (uint32_t set = 0; set < SURF_MAX_UV_SETS; set++)
                c.uv_sets |= (unsigned)(primitive->uvs[set] != NULL) << set;
        }
    }
    while (c.uv_sets >> c.shape.uv_sets) c.shape.uv_sets++;
    return c;
}

static surf_tangent place_tangent(surf_tangent tangent, const surf_matrix *world, bool mirrored) {
    tangent.direction = surf_unit(surf_transform(world, tangent.direction, 0));
    if (mirrored) tangent.sign = -tangent.sign;
    if (surf_is_zero(tangent.direction)) tangent.sign = 0;
    return tangent;
}

static void fill_corners(const surf_asset *asset, surf_model_part *part, surf_model *model) {
    const surf_instance *instance = &asset->instances.items[part->instance];
    const surf_primitive *from = &asset->primitives.items[part->primitive];
    surf_pose pose = instance->poses ? instance->poses[part->primitive - instance->first_primitive]
                                     : (surf_pose){0};
    /* Tangents that were remade do not fit a pose that was worked out before, and are left out. */
    bool stale = from->changed & SURF_HAS_TANGENTS && (pose.positions || pose.tangents);
    surf_matrix world = surf_instance_matrix(instance), for_normals;
    part->mirrored = surf_normal_matrix(&world, &for_normals);
    for (size_t i = 0, to = 3 * part->first_triangle; i < 3 * from->triangle_count; i++, to++) {
        uint32_t vertex = surf_part_vertex(asset, part, i);
        uint32_t source = from->source_vertices ? from->source_vertices[vertex] : vertex;
        model->positions[to] = surf_transform(
            &world, pose.positions ? pose.positions[source] : from->positions[vertex], 1);
        if (from->normals)
            model->normals[to] = surf_transform(
                &for_normals, pose.normals ? pose.normals[source] : from->normals[vertex], 0);
        if (from->tangents && !stale)
            model->tangents[to] =
                place_tangent(pose.tangents ? pose.tangents[source] : from->tangents[vertex],
                              &world, part->mirrored);
        if (from->colors) model->colors[to] = from->colors[vertex];
        for (int set = 0; set < SURF_MAX_UV_SETS; set++)
            if (from->uvs[set]) model->uvs[set][to] = from->uvs[set][vertex];
    }
}

static void fill_triangles(const surf_asset *asset, surf_model *model) {
    size_t triangle = 0;
    for (uint32_t i = 0; i < asset->instances.count; i++) {
        const surf_instance *instance = &asset->instances.items[i];
        model->objects[i] = instance->name;
        for (uint32_t k = 0; k < instance->primitive_count; k++) {
            surf_model_part *part = &model->parts[model->part_count++];
            *part = (surf_model_part){i, instance->first_primitive + k, triangle, false};
            fill_corners(asset, part, model);
            const surf_primitive *from = &asset->primitives.items[part->primitive];
            uint8_t lacks = 0;
            for (int set = 0; set < SURF_MAX_UV_SETS; set++)
                lacks |= (uint8_t)(!from->uvs[set] << set);
            for (size_t end = triangle + from->triangle_count; triangle < end; triangle++) {
                model->material_of[triangle] = from->material;
                model->object_of[triangle] = i;
                model->lacks_uvs[triangle] = lacks;
                model->new_uvs[triangle] = (uint8_t)(from->changed / SURF_HAS_UVS);
            }
        }
    }
}

void surf_model_link_pictures(surf_model *model, const surf_asset *asset) {
    for (size_t i = 0; i < model->material_count * SURF_TEXTURE_ROLES; i++) {
        surf_texture *texture =
            &model->materials[i / SURF_TEXTURE_ROLES].textures[i % SURF_TEXTURE_ROLES];
        if (texture->picture) texture->image = asset->pictures.items[texture->picture - 1].image;
    }
}

static surf_status fill_model(const surf_asset *asset, const census *c, surf_model *model,
                              surf_error *err) {
    model->parts = SURF_NEW(&model->arena, surf_model_part, c->parts);
    if (!model->parts) return surf_out_of_memory(err);
    for (int set = 0; set < SURF_MAX_UV_SETS; set++)
        if (!(c->uv_sets >> set & 1)) model->uvs[set] = NULL;
    for (size_t i = 0; i < asset->materials.count; i++)
        model->materials[i] = asset->materials.items[i];
    for (size_t i = 0; i < asset->lights.count; i++) model->lights[i] = asset->lights.items[i];
    memcpy(model->origin, asset->origin, sizeof model->origin);
    surf_model_link_pictures(model, asset);
    fill_triangles(asset, model);
    return surf_model_finish(model, err);
}

surf_status surf_model_from_asset(const surf_asset *asset, surf_model **out, surf_error *err) {
    *out = NULL;
    SURF_TRY(surf_asset_check(asset, err));
    census c = take_census(asset);
    if (!c.shape.triangles)
        return surf_fail(err, SURF_E_ARGUMENT, "the asset shows no triangles; add an instance");
    surf_model *model;
    SURF_TRY(surf_model_create(c.shape, &model, err));
    surf_status status = fill_model(asset, &c, model, err);
    if (status == SURF_OK)
        *out = model;
    else
        surf_model_destroy(model);
    return status;
}
