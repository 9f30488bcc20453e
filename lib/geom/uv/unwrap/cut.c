/* Cutting from end to end, and the charts as the packer takes them. */
#include "geom/uv/unwrap/mesh.h"
#include "geom/uv/unwrap/order.h"
#include "geom/uv/unwrap/outline.h"

#include <string.h>

/* Turns a chart into its least box, and lists its outline. False when out of memory. */
static bool finish_chart(const surf_cut_mesh *mesh, const uint32_t *triangles, size_t count,
                         surf_arena *scratch, surf_uv_charts *out) {
    surf_point *points = SURF_NEW(scratch, surf_point, 3 * count);
    if (!points) return false;
    surf_uv_chart chart = {.scale = 1, .object = mesh->model->object_of[mesh->source[*triangles]]};
    for (size_t i = 0; i < 3 * count; i++) {
        size_t edge = 3 * (size_t)triangles[i / 3] + i % 3;
        if (!mesh->glued[edge]) points[chart.edge_count++] = mesh->flat[edge];
    }
    surf_hull hull = surf_hull_of(scratch, points, chart.edge_count);
    surf_outline_edge *outline = SURF_NEW(&out->arena, surf_outline_edge, chart.edge_count);
    if (scratch->failed || !outline) return false;
    surf_least_box box = surf_least_box_of(&hull);
    chart.outline = outline;
    chart.size = box.size;
    for (size_t i = 0; i < count; i++) {
        size_t t = triangles[i];
        surf_point *flat = out->flat + 3 * (size_t)mesh->source[t];
        for (size_t k = 0; k < 3; k++)
            flat[k] = surf_sub2(surf_unrotate2(mesh->flat[3 * t + k], box.axis), box.low);
        for (size_t k = 0; k < 3; k++)
            if (!mesh->glued[3 * t + k])
                *outline++ = (surf_outline_edge){flat[k], flat[(k + 1) % 3]};
        chart.area += surf_shape_area(&mesh->shapes[t]);
        out->chart_of[mesh->source[t]] = (uint32_t)out->count;
    }
    out->items[out->count++] = chart;
    return true;
}

/* A triangle with two corners in one place shows nothing. It becomes a point at a corner that it
 * shares with another, or else of any chart of its object, or else a chart of its own. */
static bool place_collapsed(const surf_cut_mesh *mesh, surf_arena *arena, surf_uv_charts *out) {
    static const surf_outline_edge dot = {{0, 0}, {0, 0}};
    const surf_model *model = mesh->model;
    uint32_t *at_vertex = SURF_NEW(arena, uint32_t, mesh->vertex_count); /* a corner, from 1 */
    uint32_t *in_object = SURF_NEW(arena, uint32_t, model->object_count);
    if (arena->failed) return false;
    for (uint32_t i = 0; i < 3 * mesh->count; i++)
        at_vertex[mesh->vertex_of[i]] = in_object[model->object_of[mesh->source[i / 3]]] =
            3 * mesh->source[i / 3] + i % 3 + 1;
    for (size_t t = mesh->count; t < mesh->count + mesh->collapsed; t++) {
        uint32_t own = mesh->source[t], object = model->object_of[own];
        if (!in_object[object]) {
            in_object[object] = 3 * own + 1;
            out->chart_of[own] = (uint32_t)out->count;
            out->items[out->count++] = (surf_uv_chart){&dot, 1, {0, 0}, 0, 1, object};
        }
        uint32_t host = in_object[object];
        for (size_t i = 3 * t; i < 3 * t + 3; i++)
            if (at_vertex[mesh->vertex_of[i]]) host = at_vertex[mesh->vertex_of[i]];
        out->chart_of[own] = out->chart_of[(host - 1) / 3];
        for (size_t k = 0; k < 3; k++) out->flat[3 * (size_t)own + k] = out->flat[host - 1];
    }
    return true;
}

static surf_status finish(surf_cut_mesh *mesh, surf_arena *arena, surf_uv_charts *out,
                          surf_error *err) {
    const surf_model *model = mesh->model;
    size_t count;
    SURF_TRY(
        surf_number_rows(mesh->chart_of, sizeof(uint32_t), mesh->count, mesh->slot, &count, err));
    surf_groups charts = surf_group_by(arena, mesh->slot, mesh->count, count);
    out->items = SURF_NEW(&out->arena, surf_uv_chart,
                          count + SURF_MIN(mesh->collapsed, model->object_count));
    out->chart_of = SURF_NEW(&out->arena, uint32_t, model->triangle_count);
    out->flat = SURF_NEW(&out->arena, surf_point, 3 * model->triangle_count);
    if (arena->failed || out->arena.failed) return surf_out_of_memory(err);
    memset(out->chart_of, 0xff, model->triangle_count * sizeof *out->chart_of);
    for (size_t i = 0; i < count; i++) {
        surf_arena scratch = {0};
        bool sound = finish_chart(mesh, charts.members + charts.first[i],
                                  charts.first[i + 1] - charts.first[i], &scratch, out);
        surf_arena_free(&scratch);
        if (!sound) return surf_out_of_memory(err);
    }
    return !mesh->collapsed || place_collapsed(mesh, arena, out) ? SURF_OK
                                                                 : surf_out_of_memory(err);
}

surf_status surf_uv_cut(surf_context *ctx, const surf_model *model, const surf_cut_params *params,
                        surf_uv_charts *out, surf_error *err) {
    *out = (surf_uv_charts){0};
    surf_arena arena = {0};
    surf_cut_mesh mesh;
    surf_status status = surf_cut_mesh_make(model, params, &arena, &mesh, err);
    if (status == SURF_OK) status = surf_cluster_patches(&mesh, err);
    if (status == SURF_OK) status = surf_flatten_patches(ctx, &mesh, err);
    if (status == SURF_OK) status = surf_merge_charts(&mesh, err);
    if (status == SURF_OK) status = finish(&mesh, &arena, out, err);
    surf_arena_free(&arena);
    if (status != SURF_OK) surf_arena_free(&out->arena);
    return status;
}
