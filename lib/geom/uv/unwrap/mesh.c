/* Which triangles are neighbours, and what a seam between them would cost. */
#include "geom/uv/unwrap/mesh.h"

#include "geom/uv/unwrap/order.h"

#include <string.h>

/* A sliver is thickened to this share of its length, so that it has a side to keep. */
#define LEAST_HEIGHT 1e-4
/* There is always a seam where faces, or their shading, meet at a cosine below these. */
#define FOLD_COSINE (-0.35F)
#define HARD_COSINE 0.5F
/* How much a seam shows, against one on open, smooth ground. */
#define SHOWS_ON_HARD_EDGE 0.4F
#define SHOWS_IN_VALLEY 0.5F
#define SHOWS_UNDERNEATH 0.7F
#define SHOWS_AT_LEAST 0.1F
#define SMOOTH_COSINE 0.999F
/* Where many triangles share an edge, each looks at this many for its twin. */
enum { TWIN_CHOICES = 8 };

static bool is_collapsed(const surf_vec3 *p) {
    return surf_same3(p[0], p[1]) || surf_same3(p[1], p[2]) || surf_same3(p[2], p[0]);
}

static size_t source_corner(const surf_cut_mesh *mesh, size_t corner) {
    return 3 * (size_t)mesh->source[corner / 3] + corner % 3;
}

/* In doubles, so that neither a tiny model nor a huge one is out of range. */
static void lay_flat(const surf_vec3 *p, surf_flat_triangle *shape, surf_vec3 *normal) {
    double a[3], b[3];
    for (int c = 0; c < 3; c++) {
        a[c] = (double)surf_axis(p[1], c) - surf_axis(p[0], c);
        b[c] = (double)surf_axis(p[2], c) - surf_axis(p[0], c);
    }
    double n[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    double twice = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    double base = sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]);
    surf_point apex = {(a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) / base, twice / base};
    double sides[3] = {base, surf_length2((surf_point){apex.x - base, apex.y}), surf_length2(apex)};
    int top = sides[1] > sides[0] ? (sides[2] > sides[1] ? 2 : 1) : (sides[2] > sides[0] ? 2 : 0);
    double length = sides[top];
    *shape = (surf_flat_triangle){base, apex};
    if (twice >= LEAST_HEIGHT * length * length) {
        *normal = (surf_vec3){(float)(n[0] / twice), (float)(n[1] / twice), (float)(n[2] / twice)};
        return;
    }
    surf_point q[3];
    q[top] = (surf_point){0, 0};
    q[(top + 1) % 3] = (surf_point){length, 0};
    q[(top + 2) % 3] = (surf_point){sides[(top + 2) % 3], LEAST_HEIGHT * length};
    surf_point along = surf_sub2(q[1], q[0]);
    *shape = (surf_flat_triangle){surf_length2(along),
                                  surf_unrotate2(surf_sub2(q[2], q[0]), surf_unit2(along))};
}

static surf_status weld(surf_cut_mesh *mesh, surf_arena *scratch, surf_error *err) {
    typedef struct row {
        surf_vec3 position;
        uint32_t object;
    } row;
    size_t corners = 3 * (mesh->count + mesh->collapsed);
    row *rows = SURF_NEW(scratch, row, corners);
    if (!rows) return surf_out_of_memory(err);
    for (size_t i = 0; i < corners; i++)
        rows[i] = (row){mesh->model->positions[source_corner(mesh, i)],
                        mesh->model->object_of[mesh->source[i / 3]]};
    return surf_number_rows(rows, sizeof *rows, corners, mesh->vertex_of, &mesh->vertex_count, err);
}

static float face_cosine(const surf_cut_mesh *mesh, uint32_t edge, uint32_t other) {
    surf_vec3 a = mesh->normals[edge / 3], b = mesh->normals[other / 3];
    return surf_is_zero(a) || surf_is_zero(b) ? 1 : surf_dot(a, b);
}

/* Of the edges that join two vertices, each takes the one whose triangle best carries its own on.
 * So the front of a double-sided sheet joins the front, and a fin leaves its wall whole. */
static void pair_up(surf_cut_mesh *mesh, const uint32_t *edges, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t edge = edges[i], best = SURF_NO_TWIN;
        float best_cosine = FOLD_COSINE;
        for (size_t k = i + 1; k < count && k <= i + TWIN_CHOICES; k++) {
            uint32_t other = edges[k];
            if (mesh->twin_of[other] != SURF_NO_TWIN) continue;
            if (mesh->vertex_of[other] == mesh->vertex_of[edge]) continue;
            float cosine = face_cosine(mesh, edge, other);
            if (cosine <= best_cosine) continue;
            best = other;
            best_cosine = cosine;
        }
        if (best == SURF_NO_TWIN || mesh->twin_of[edge] != SURF_NO_TWIN) continue;
        mesh->twin_of[edge] = best;
        mesh->twin_of[best] = edge;
    }
}

static surf_status find_twins(surf_cut_mesh *mesh, surf_arena *scratch, surf_error *err) {
    size_t corners = 3 * mesh->count, distinct;
    uint32_t *ends = SURF_NEW(scratch, uint32_t, 2 * corners);
    if (!ends) return surf_out_of_memory(err);
    for (size_t i = 0; i < corners; i++) {
        uint32_t from = mesh->vertex_of[i], to = mesh->vertex_of[surf_next_corner(i)];
        ends[2 * i] = SURF_MIN(from, to);
        ends[2 * i + 1] = SURF_MAX(from, to);
    }
    SURF_TRY(surf_number_rows(ends, 2 * sizeof *ends, corners, mesh->twin_of, &distinct, err));
    surf_groups same = surf_group_by(scratch, mesh->twin_of, corners, distinct);
    if (scratch->failed) return surf_out_of_memory(err);
    memset(mesh->twin_of, 0xff, corners * sizeof *mesh->twin_of);
    for (size_t i = 0; i < distinct; i++)
        pair_up(mesh, same.members + same.first[i], same.first[i + 1] - same.first[i]);
    return SURF_OK;
}

/* How much a seam along an edge would show; 0 where there must be one. */
static float seam_shows(const surf_cut_mesh *mesh, uint32_t edge, uint32_t twin) {
    const surf_vec3 *shading = mesh->model->normals, *at = mesh->model->positions;
    size_t own = source_corner(mesh, edge), other = source_corner(mesh, twin);
    float start = surf_dot(shading[own], shading[surf_next_corner(other)]);
    float end = surf_dot(shading[surf_next_corner(own)], shading[other]);
    float smooth = SURF_MAX(start, end), cosine = face_cosine(mesh, edge, twin);
    if (smooth < HARD_COSINE && cosine < SMOOTH_COSINE) return 0;
    float shows = SURF_MAX(cosine * fabsf(cosine), SHOWS_AT_LEAST);
    if (smooth < SMOOTH_COSINE) shows *= SHOWS_ON_HARD_EDGE;
    surf_vec3 normal = mesh->normals[edge / 3];
    if (surf_dot(normal, surf_sub(at[surf_previous_corner(other)], at[own])) > 0)
        shows *= surf_lerp(1, SHOWS_IN_VALLEY, surf_saturate(8 * (1 - cosine)));
    float down = -(normal.y + mesh->normals[twin / 3].y) / 2;
    return shows * surf_lerp(1, SHOWS_UNDERNEATH, surf_saturate(down));
}

static void price_seams(surf_cut_mesh *mesh, const uint8_t *seams) {
    double side = sqrt(mesh->total_area);
    for (uint32_t edge = 0; edge < 3 * mesh->count; edge++) {
        uint32_t twin = mesh->twin_of[edge];
        if (twin == SURF_NO_TWIN || twin < edge) continue;
        bool asked =
            seams && (seams[source_corner(mesh, edge)] || seams[source_corner(mesh, twin)]);
        float shows = asked ? 0 : seam_shows(mesh, edge, twin);
        const surf_flat_triangle *shape = &mesh->shapes[edge / 3];
        surf_point side_of[3] = {
            {shape->base, 0}, {shape->apex.x - shape->base, shape->apex.y}, shape->apex};
        mesh->seam_cost[edge] = mesh->seam_cost[twin] =
            (float)(surf_length2(side_of[edge % 3]) / side) * shows;
        if (shows == 0) mesh->twin_of[edge] = mesh->twin_of[twin] = SURF_NO_TWIN;
    }
}

static surf_status make_arrays(surf_cut_mesh *mesh, surf_arena *arena, surf_error *err) {
    size_t count = mesh->count, all = count + mesh->collapsed;
    mesh->source = SURF_NEW(arena, uint32_t, all);
    mesh->shapes = SURF_NEW(arena, surf_flat_triangle, count);
    mesh->normals = SURF_NEW(arena, surf_vec3, count);
    mesh->chart_of = SURF_NEW(arena, uint32_t, count);
    mesh->slot = SURF_NEW(arena, uint32_t, count);
    mesh->vertex_of = SURF_NEW(arena, uint32_t, 3 * all);
    mesh->twin_of = SURF_NEW(arena, uint32_t, 3 * count);
    mesh->seam_cost = SURF_NEW(arena, float, 3 * count);
    mesh->glued = SURF_NEW(arena, uint8_t, 3 * count);
    mesh->flat = SURF_NEW(arena, surf_point, 3 * count);
    return arena->failed ? surf_out_of_memory(err) : SURF_OK;
}

surf_status surf_cut_mesh_make(const surf_model *model, const surf_cut_params *params,
                               surf_arena *arena, surf_cut_mesh *mesh, surf_error *err) {
    *mesh = (surf_cut_mesh){.model = model};
    for (size_t t = 0; t < model->triangle_count; t++)
        if (!params->chosen || params->chosen[t])
            ++*(is_collapsed(model->positions + 3 * t) ? &mesh->collapsed : &mesh->count);
    SURF_TRY(make_arrays(mesh, arena, err));
    size_t whole = 0, collapsed = mesh->count;
    for (uint32_t t = 0; t < model->triangle_count; t++)
        if (!params->chosen || params->chosen[t])
            mesh->source[is_collapsed(model->positions + 3 * (size_t)t) ? collapsed++ : whole++] =
                t;
    for (size_t t = 0; t < mesh->count; t++) {
        lay_flat(model->positions + 3 * (size_t)mesh->source[t], &mesh->shapes[t],
                 &mesh->normals[t]);
        mesh->total_area += surf_shape_area(&mesh->shapes[t]);
    }
    mesh->longest = params->longest;
    surf_arena scratch = {0};
    surf_status status = weld(mesh, &scratch, err);
    surf_arena_free(&scratch);
    if (status == SURF_OK) status = find_twins(mesh, &scratch, err);
    surf_arena_free(&scratch);
    if (status == SURF_OK) price_seams(mesh, params->seams);
    return status;
}
