/* Some of an asset's primitives as one model, and the way back: new corners for a primitive. */
#include "geom/asset/reunwrap_parts.h"
#include "geom/asset/topology.h"
#include "image/sampler.h"

#include <stdlib.h>

static bool is_taken(const surf_primitive *primitive, const bool *materials) {
    bool taken = !materials;
    for (size_t i = 0; !taken && i <= primitive->variant_count; i++)
        taken = materials[surf_primitive_choice(primitive, i)];
    return taken && primitive->triangle_count;
}

static void fill_part(const surf_asset *asset, uint32_t number, surf_gathered *g) {
    const surf_gathered_part *part = &g->parts[number];
    const surf_primitive *from = &asset->primitives.items[part->primitive];
    const surf_instance *instance = part->instance;
    surf_matrix world = instance ? surf_instance_matrix(instance) : SURF_IDENTITY;
    const surf_vec3 *posed = NULL;
    if (instance && instance->poses)
        posed = instance->poses[part->primitive - instance->first_primitive].positions;
    surf_model *model = g->model;
    for (size_t i = 0, to = 3 * part->first_triangle; i < 3 * from->triangle_count; i++, to++) {
        uint32_t vertex = from->indices[i];
        uint32_t source = from->source_vertices ? from->source_vertices[vertex] : vertex;
        model->positions[to] = from->positions[vertex];
        g->shown[to] = surf_transform(&world, posed ? posed[source] : from->positions[vertex], 0);
        if (from->normals) model->normals[to] = from->normals[vertex];
        if (from->normals && from->tangents) model->tangents[to] = from->tangents[vertex];
        if (from->colors) model->colors[to] = from->colors[vertex];
        g->part_of[to / 3] = number;
        model->object_of[to / 3] = instance ? instance->first_primitive : part->primitive;
    }
}

/* A mesh that its instance shrinks to nothing, as an animation's start may, keeps its own size. */
static void unshrink(surf_gathered *g, const surf_gathered_part *part, size_t count) {
    surf_vec3 *shown = g->shown + 3 * part->first_triangle;
    for (size_t t = 0; t < count; t++)
        if (!surf_is_zero(surf_triangle_normal(shown + 3 * t))) return;
    memcpy(shown, g->model->positions + 3 * part->first_triangle, 3 * count * sizeof *shown);
}

static surf_status gather_with(const surf_asset *asset, const bool *materials, bool only_shown,
                               surf_gathered_part *all, surf_gathered *out, surf_error *err) {
    for (size_t i = asset->instances.count; i-- > 0;) {
        const surf_instance *instance = &asset->instances.items[i];
        for (uint32_t k = 0; k < instance->primitive_count; k++)
            all[instance->first_primitive + k].instance = instance;
    }
    surf_model_shape shape = {.objects = asset->primitives.count};
    size_t count = 0;
    for (uint32_t i = 0; i < asset->primitives.count; i++) {
        const surf_primitive *primitive = &asset->primitives.items[i];
        if (!is_taken(primitive, materials) || (only_shown && !all[i].instance)) continue;
        all[count++] = (surf_gathered_part){i, shape.triangles, all[i].instance};
        shape.triangles += primitive->triangle_count;
        shape.colors |= primitive->colors != NULL;
        shape.tangents |= primitive->tangents != NULL;
    }
    if (!count) return SURF_OK;
    SURF_TRY(surf_model_create(shape, &out->model, err));
    surf_arena *arena = &out->model->arena;
    out->parts = surf_arena_copy(arena, all, count * sizeof *all);
    out->shown = SURF_NEW(arena, surf_vec3, 3 * shape.triangles);
    out->part_of = SURF_NEW(arena, uint32_t, shape.triangles);
    if (arena->failed) return surf_out_of_memory(err);
    out->part_count = count;
    for (uint32_t i = 0; i < count; i++) {
        fill_part(asset, i, out);
        unshrink(out, &all[i], asset->primitives.items[all[i].primitive].triangle_count);
    }
    memset(out->model->lacks_uvs, 0, shape.triangles);
    return surf_model_finish(out->model, err);
}

surf_status surf_gather_primitives(const surf_asset *asset, const bool *materials, bool only_shown,
                                   surf_gathered *out, surf_error *err) {
    *out = (surf_gathered){0};
    SURF_TRY(surf_asset_check(asset, err));
    surf_gathered_part *all = calloc(asset->primitives.count + 1, sizeof *all);
    if (!all) return surf_out_of_memory(err);
    surf_status status = gather_with(asset, materials, only_shown, all, out, err);
    free(all);
    for (size_t i = 0; status == SURF_OK && out->model && i < 3 * out->model->triangle_count; i++)
        if (!(surf_length(out->shown[i]) < INFINITY))
            status =
                surf_fail(err, SURF_E_FORMAT, "a node's transform is too large or not a number");
    if (status != SURF_OK) surf_gathered_free(out);
    return status;
}

void surf_gathered_free(surf_gathered *gathered) {
    surf_model_destroy(gathered->model);
    *gathered = (surf_gathered){0};
}

void surf_gathered_uvs(const surf_asset *asset, const surf_gathered_part *part,
                       const surf_texture *texture, surf_vec2 *uvs) {
    const surf_primitive *primitive = &asset->primitives.items[part->primitive];
    const surf_vec2 *own = primitive->uvs[texture->uv_set];
    for (size_t i = 0; i < 3 * primitive->triangle_count; i++) {
        surf_vec2 uv = own ? own[primitive->indices[i]] : (surf_vec2){0, 0};
        if (texture->transformed) uv = surf_transform_uv(texture->transform, uv);
        uvs[3 * part->first_triangle + i] =
            (surf_vec2){SURF_CLAMP(uv.x, -SURF_MAX_COORDINATE, SURF_MAX_COORDINATE),
                        SURF_CLAMP(uv.y, -SURF_MAX_COORDINATE, SURF_MAX_COORDINATE)};
    }
}

surf_model surf_gathered_view(const surf_gathered *gathered, surf_vec2 *uvs) {
    surf_model view = *gathered->model;
    view.arena = (surf_arena){0};
    view.uvs[0] = uvs;
    return view;
}

#define PICKED(items, which)                                                                       \
    surf_gather_items(arena, items, sizeof *(items), which, out.vertex_count)

/* `old_of` and `corner_of` give each new vertex's old one, and its first corner. */
static surf_primitive rebuilt(surf_arena *arena, const surf_primitive *from, surf_new_corners given,
                              uint32_t *old_of, const uint32_t *corner_of, size_t count) {
    surf_primitive out = *from;
    out.vertex_count = count;
    out.positions = PICKED(from->positions, old_of);
    out.normals = PICKED(from->normals, old_of);
    out.colors = PICKED(from->colors, old_of);
    out.tangents =
        given.tangents ? PICKED(given.tangents, corner_of) : PICKED(from->tangents, old_of);
    if (given.tangents) out.changed |= SURF_HAS_TANGENTS;
    out.source_vertices = from->source_vertices
                              ? PICKED(from->source_vertices, old_of)
                              : surf_arena_copy(arena, old_of, count * sizeof *old_of);
    for (uint32_t set = 0; set < SURF_MAX_UV_SETS; set++) {
        /* A file's UV sets are numbered without gaps. */
        bool made = given.uvs && (set == given.uv_set || (set < given.uv_set && !from->uvs[set]));
        out.uvs[set] = made ? PICKED(given.uvs, corner_of) : PICKED(from->uvs[set], old_of);
        if (made) out.changed |= (uint32_t)SURF_HAS_UVS << set;
    }
    return out;
}

static surf_status split_with(surf_asset *asset, surf_primitive *primitive, surf_new_corners given,
                              surf_arena *scratch, surf_error *err) {
    typedef struct row {
        uint32_t vertex;
        surf_vec2 uv;
        surf_tangent tangent;
    } row;
    size_t corners = 3 * primitive->triangle_count, count;
    row *rows = SURF_NEW(scratch, row, corners);
    uint32_t *indices = SURF_NEW(&asset->arena, uint32_t, corners);
    if (!rows || !indices) return surf_out_of_memory(err);
    for (size_t i = 0; i < corners; i++) {
        rows[i].vertex = primitive->indices[i];
        if (given.uvs) rows[i].uv = given.uvs[i];
        if (given.tangents) rows[i].tangent = given.tangents[i];
    }
    SURF_TRY(surf_number_rows(rows, sizeof *rows, corners, indices, &count, err));
    uint32_t *old_of = SURF_NEW(scratch, uint32_t, count);
    uint32_t *corner_of = SURF_NEW(scratch, uint32_t, count);
    if (scratch->failed) return surf_out_of_memory(err);
    for (size_t i = corners; i-- > 0;) {
        old_of[indices[i]] = primitive->indices[i];
        corner_of[indices[i]] = (uint32_t)i;
    }
    surf_primitive out = rebuilt(&asset->arena, primitive, given, old_of, corner_of, count);
    if (asset->arena.failed) return surf_out_of_memory(err);
    out.indices = indices;
    *primitive = out;
    return SURF_OK;
}

surf_status surf_primitive_split(surf_asset *asset, surf_primitive *primitive,
                                 surf_new_corners corners, surf_error *err) {
    surf_arena scratch = {0};
    surf_status status = split_with(asset, primitive, corners, &scratch, err);
    surf_arena_free(&scratch);
    return status;
}
