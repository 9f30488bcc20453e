/* Joins flat charts along their seams, those first that would show the most. Laying one against the
 * other tells cheaply whether the seam can close and whether the union would pack; only then is the
 * union flattened. This rolls a tube out in one piece, and mends cuts that were not needed. */
#include "geom/uv/unwrap/order.h"
#include "geom/uv/unwrap/patch.h"

#include <stdlib.h>
#include <string.h>

/* The sides of a seam may miss each other by this share of the smaller chart's width. */
#define MAX_MISFIT 0.12
/* A union may add this much hollow to the hulls: a share of its area, and the gap that the seam
 * would have needed, as a share of the picture's side. */
#define HOLLOW_SHARE 0.1
#define GAP_SHARE 0.006
#define LEAST_FILL 0.6
/* A few large, ragged charts leave holes that nothing fills. One of more than this share of the
 * surface must nearly fill its hull, or take in only crumbs. */
#define LARGE_SHARE 0.06
#define LARGE_FILL 0.93
#define CRUMB_SHARE 0.02
/* The triangles that may be flattened again: this many, and this many for each of the mesh. */
enum { BASE_BUDGET = 400000, BUDGET_PER_TRIANGLE = 3, MAX_ROUNDS = 32 };
#define END UINT32_MAX

typedef struct chart {
    surf_hull hull; /* malloc'ed */
    double area, perimeter;
    uint32_t first, last, count; /* of its list of triangles */
    uint32_t merged_in;          /* the last round in which it changed */
} chart;

/* Edges in a row along one chart's outline, whose twins are all of one other chart. */
typedef struct seam {
    uint32_t first, count;
} seam;

typedef struct merging {
    surf_cut_mesh *mesh;
    chart *charts;
    size_t chart_count;
    uint32_t *next;            /* for each triangle, the next of its chart */
    uint8_t *tried;            /* for each edge */
    SURF_ARRAY(uint32_t) open; /* edges that have a twin and are not glued */
    size_t budget;
    uint32_t round;
} merging;

/* A rigid move of the second chart, onto the first. */
typedef struct fit {
    surf_point turn, from, to;
    double length;
} fit;

static surf_point moved(const fit *f, surf_point p) {
    return surf_add2(surf_rotate2(surf_sub2(p, f->from), f->turn), f->to);
}

static uint32_t chart_across(const surf_cut_mesh *mesh, uint32_t edge) {
    return mesh->twin_of[edge] == SURF_NO_TWIN ? END : mesh->chart_of[mesh->twin_of[edge] / 3];
}

static double edge_length(const surf_cut_mesh *mesh, uint32_t edge) {
    return surf_length2(surf_sub2(mesh->flat[surf_next_edge(edge)], mesh->flat[edge]));
}

/* An end of an edge, in its own chart and in its twin's. */
static void ends_of(const surf_cut_mesh *mesh, uint32_t edge, int end, surf_point *own,
                    surf_point *other) {
    *own = mesh->flat[end ? surf_next_edge(edge) : edge];
    *other = mesh->flat[end ? mesh->twin_of[edge] : surf_next_edge(mesh->twin_of[edge])];
}

static double misfit_squared(const surf_cut_mesh *mesh, const fit *f, uint32_t edge) {
    double sum = 0;
    for (int end = 0; end < 2; end++) {
        surf_point own, other;
        ends_of(mesh, edge, end, &own, &other);
        surf_point off = surf_sub2(moved(f, other), own);
        sum += surf_dot2(off, off) / 2;
    }
    return sum;
}

/* The least-squares fit of the seam's two sides. */
static fit fit_seam(const surf_cut_mesh *mesh, const uint32_t *edges, size_t count) {
    fit f = {{0, 0}, {0, 0}, {0, 0}, 0};
    surf_point own, other;
    for (size_t i = 0; i < count; i++) f.length += edge_length(mesh, edges[i]);
    for (size_t i = 0; i < 2 * count; i++) {
        double weight = edge_length(mesh, edges[i / 2]) / (2 * f.length);
        ends_of(mesh, edges[i / 2], (int)(i % 2), &own, &other);
        f.to = surf_add2(f.to, surf_scale2(own, weight));
        f.from = surf_add2(f.from, surf_scale2(other, weight));
    }
    for (size_t i = 0; i < 2 * count; i++) {
        ends_of(mesh, edges[i / 2], (int)(i % 2), &own, &other);
        surf_point turn = surf_unrotate2(surf_sub2(own, f.to), surf_sub2(other, f.from));
        f.turn = surf_add2(f.turn, surf_scale2(turn, edge_length(mesh, edges[i / 2])));
    }
    f.turn = surf_unit2(f.turn);
    return f;
}

static bool packs_well(const merging *m, const chart *a, const chart *b, const surf_hull *hull,
                       double seam_length) {
    double area = a->area + b->area, gap = GAP_SHARE * sqrt(m->mesh->total_area) * seam_length;
    double added = hull->area - a->hull.area - b->hull.area;
    if (added > HOLLOW_SHARE * area + gap) return false;
    if (added > gap && area < LEAST_FILL * hull->area) return false;
    if (area > LARGE_SHARE * m->mesh->total_area && area < LARGE_FILL * hull->area &&
        SURF_MIN(a->area, b->area) > CRUMB_SHARE * area)
        return false;
    return surf_chart_is_short(m->mesh, hull, area);
}

static bool promises(const merging *m, const chart *a, const chart *b, const fit *f,
                     surf_arena *scratch) {
    size_t count = a->hull.count + b->hull.count;
    surf_point *points = SURF_NEW(scratch, surf_point, count);
    if (!points) return false;
    memcpy(points, a->hull.points, a->hull.count * sizeof *points);
    for (size_t i = 0; i < b->hull.count; i++)
        points[a->hull.count + i] = moved(f, b->hull.points[i]);
    surf_hull hull = surf_hull_of(scratch, points, count);
    return !scratch->failed && packs_well(m, a, b, &hull, f->length);
}

static bool keep_hull(chart *c, surf_hull hull) {
    surf_point *points = realloc(c->hull.points, hull.count * sizeof *points);
    if (!points) return false;
    c->hull = (surf_hull){memcpy(points, hull.points, hull.count * sizeof *points), hull.count,
                          hull.area};
    return true;
}

/* Glues the seam, and any other edge between the two that the fit happens to close, as on the far
 * side of a hole. Lists them all in `edges`, and returns how many. */
static size_t glue(merging *m, const surf_patch *patch, const chart *a, const fit *f,
                   uint32_t *edges, size_t count, double slack) {
    surf_cut_mesh *mesh = m->mesh;
    uint32_t other = chart_across(mesh, edges[0]);
    for (size_t i = 0; i < count; i++) surf_glue(mesh, edges[i], true);
    for (size_t i = 0; i < 3 * (size_t)a->count; i++) {
        uint32_t edge = 3 * patch->triangles[i / 3] + (uint32_t)(i % 3);
        if (mesh->glued[edge] || chart_across(mesh, edge) != other) continue;
        if (misfit_squared(mesh, f, edge) <= slack) surf_glue(mesh, edges[count++] = edge, true);
    }
    return count;
}

static bool join(merging *m, uint32_t into, uint32_t from, const surf_patch *patch, double length) {
    chart *a = &m->charts[into], *b = &m->charts[from];
    surf_patch_keep(m->mesh, patch);
    for (size_t i = 0; i < patch->count; i++) m->mesh->chart_of[patch->triangles[i]] = into;
    m->next[a->last] = b->first;
    a->last = b->last;
    a->count += b->count;
    a->area += b->area;
    a->perimeter = SURF_MAX(a->perimeter + b->perimeter - 2 * length, sqrt(a->area));
    a->merged_in = b->merged_in = m->round;
    return keep_hull(a, patch->hull);
}

/* False when out of memory. */
static bool try_seam(merging *m, seam s, surf_arena *scratch) {
    surf_cut_mesh *mesh = m->mesh;
    uint32_t into = mesh->chart_of[s.first / 3], from = chart_across(mesh, s.first);
    const chart *a = &m->charts[into], *b = &m->charts[from];
    size_t count = (size_t)a->count + b->count;
    if (a->merged_in == m->round || b->merged_in == m->round) return true;
    if (count > SURF_MAX_CHART_TRIANGLES || count > m->budget) return true;
    uint32_t *edges = SURF_NEW(scratch, uint32_t, 3 * (size_t)SURF_MIN(a->count, b->count));
    if (!edges) return false;
    for (uint32_t i = 0, edge = s.first; i < s.count; i++, edge = surf_next_on_outline(mesh, edge))
        m->tried[edges[i] = edge] = m->tried[mesh->twin_of[edge]] = 1;
    fit f = fit_seam(mesh, edges, s.count);
    double misfit = 0, slack = MAX_MISFIT * MAX_MISFIT * SURF_MIN(a->area, b->area);
    for (size_t i = 0; i < s.count; i++)
        misfit += misfit_squared(mesh, &f, edges[i]) * edge_length(mesh, edges[i]);
    if (misfit > slack * f.length || !promises(m, a, b, &f, scratch)) return !scratch->failed;

    uint32_t *triangles = SURF_NEW(scratch, uint32_t, count);
    if (!triangles) return false;
    surf_patch patch = {.triangles = triangles};
    for (uint32_t t = a->first; t != END; t = m->next[t]) triangles[patch.count++] = t;
    for (uint32_t t = b->first; t != END; t = m->next[t]) triangles[patch.count++] = t;
    size_t glued = glue(m, &patch, a, &f, edges, s.count, slack);
    m->budget -= count;
    if (surf_patch_flatten(mesh, scratch, &patch) && packs_well(m, a, b, &patch.hull, f.length))
        return join(m, into, from, &patch, f.length);
    for (size_t i = 0; i < glued; i++) surf_glue(mesh, edges[i], false);
    return !scratch->failed;
}

enum { FOLLOWS = 1, WALKED = 2 };

/* Walks a seam from its first edge. Its key is the lower the more of the smaller chart's outline it
 * is, and infinite if all of it has been tried. */
static float walk_seam(const merging *m, seam *s, uint8_t *marks) {
    const surf_cut_mesh *mesh = m->mesh;
    uint32_t other = chart_across(mesh, s->first);
    double cost = 0;
    bool fresh = false;
    for (uint32_t edge = s->first; chart_across(mesh, edge) == other && !(marks[edge] & WALKED);
         edge = surf_next_on_outline(mesh, edge), s->count++) {
        marks[edge] |= WALKED;
        cost += mesh->seam_cost[edge];
        fresh |= !m->tried[edge];
    }
    double outline =
        SURF_MIN(m->charts[mesh->chart_of[s->first / 3]].perimeter, m->charts[other].perimeter) /
        sqrt(mesh->total_area);
    return fresh ? (float)(outline / (cost + 1e-30)) : INFINITY;
}

/* Each seam is found from the side of its lower chart. One that is a closed loop has no first edge,
 * and is left for the second pass. */
static size_t find_seams(merging *m, uint8_t *marks, seam *seams, float *keys) {
    const surf_cut_mesh *mesh = m->mesh;
    size_t kept = 0, count = 0;
    for (size_t i = 0; i < m->open.count; i++) {
        uint32_t edge = m->open.items[i];
        marks[edge] = 0;
        if (chart_across(mesh, edge) != mesh->chart_of[edge / 3]) m->open.items[kept++] = edge;
    }
    m->open.count = kept;
    for (size_t i = 0; i < kept; i++) {
        uint32_t edge = m->open.items[i], next = surf_next_on_outline(mesh, edge);
        if (chart_across(mesh, next) == chart_across(mesh, edge)) marks[next] = FOLLOWS;
    }
    for (size_t i = 0; i < 2 * kept; i++) {
        uint32_t edge = m->open.items[i % kept];
        if (marks[edge] != (i < kept ? 0 : FOLLOWS)) continue;
        if (chart_across(mesh, edge) < mesh->chart_of[edge / 3]) continue;
        seams[count] = (seam){edge, 0};
        keys[count] = walk_seam(m, &seams[count], marks);
        count += keys[count] < INFINITY;
    }
    return count;
}

/* In a round, a chart takes part in one union at most. */
static bool merge_round(merging *m, uint8_t *marks, surf_arena *arena) {
    seam *seams = SURF_NEW(arena, seam, m->open.count);
    float *keys = SURF_NEW(arena, float, m->open.count);
    if (arena->failed) return false;
    size_t count = find_seams(m, marks, seams, keys);
    const uint32_t *order = surf_order_by(arena, keys, count);
    bool sound = order != NULL;
    for (size_t i = 0; sound && i < count; i++) {
        surf_arena scratch = {0};
        sound = try_seam(m, seams[order[i]], &scratch);
        surf_arena_free(&scratch);
    }
    return sound;
}

static bool describe_chart(merging *m, chart *c, surf_arena *scratch) {
    const surf_cut_mesh *mesh = m->mesh;
    surf_point *points = SURF_NEW(scratch, surf_point, 3 * (size_t)c->count);
    size_t count = 0;
    if (!points) return false;
    for (uint32_t t = c->first; t != END; t = m->next[t]) {
        c->area += surf_shape_area(&mesh->shapes[t]);
        for (uint32_t edge = 3 * t; edge < 3 * t + 3; edge++) {
            if (mesh->glued[edge]) continue;
            points[count++] = mesh->flat[edge];
            c->perimeter += edge_length(mesh, edge);
            if (mesh->twin_of[edge] != SURF_NO_TWIN && !SURF_PUSH(m->open, edge)) return false;
        }
    }
    surf_hull hull = surf_hull_of(scratch, points, count);
    return !scratch->failed && keep_hull(c, hull);
}

static surf_status merge_in(merging *m, surf_arena *arena, surf_error *err) {
    surf_cut_mesh *mesh = m->mesh;
    size_t count;
    SURF_TRY(
        surf_number_rows(mesh->chart_of, sizeof(uint32_t), mesh->count, mesh->slot, &count, err));
    m->charts = SURF_NEW(arena, chart, count);
    m->next = SURF_NEW(arena, uint32_t, mesh->count);
    m->tried = SURF_NEW(arena, uint8_t, 3 * mesh->count);
    uint8_t *marks = SURF_NEW(arena, uint8_t, 3 * mesh->count);
    if (arena->failed) return surf_out_of_memory(err);
    m->chart_count = count;
    for (uint32_t t = 0; t < mesh->count; t++) {
        chart *c = &m->charts[mesh->chart_of[t] = mesh->slot[t]];
        *(c->count++ ? &m->next[c->last] : &c->first) = t;
        m->next[c->last = t] = END;
    }
    bool sound = true;
    surf_arena scratch = {0};
    for (size_t i = 0; sound && i < count; i++) {
        sound = describe_chart(m, &m->charts[i], &scratch);
        surf_arena_free(&scratch);
    }
    for (size_t before = 0; sound && before != m->budget && m->round < MAX_ROUNDS;) {
        before = m->budget;
        m->round++;
        sound = merge_round(m, marks, &scratch);
        surf_arena_free(&scratch);
    }
    return sound ? SURF_OK : surf_out_of_memory(err);
}

surf_status surf_merge_charts(surf_cut_mesh *mesh, surf_error *err) {
    surf_arena arena = {0};
    merging m = {.mesh = mesh, .budget = BASE_BUDGET + BUDGET_PER_TRIANGLE * mesh->count};
    surf_status status = merge_in(&m, &arena, err);
    for (size_t i = 0; i < m.chart_count; i++) free(m.charts[i].hull.points);
    free(m.open.items);
    surf_arena_free(&arena);
    return status;
}
