/* Patches that face roughly one way, by region merging (Koepfler, Lopez and Morel 1994) on the
 * normals (Cohen-Steiner, Alliez and Desbrun 2004): the two neighbours go first whose union adds
 * the least spread of normals for each length of seam that it saves. So borders end up short, and
 * along creases. Each round takes a share of the pairs, which keeps the whole linear. */
#include "geom/uv/unwrap/mesh.h"

#include "geom/uv/unwrap/order.h"

/* The mean of a patch's unit normals is at least this long, as on a cap of 40 degrees. */
#define LEAST_MEAN_NORMAL 0.88
#define LEAST_PAIR_COSINE 0.55
/* Stands for a little spread between parallel faces, so that flat ground grows in compact parts. */
#define FLAT_SPREAD 0.003
enum { ROUND_DIVISOR = 4, STRAIGHTENING_PASSES = 6 };

typedef struct cluster {
    double area, normal[3]; /* the sum of normals by area; the whole surface has area 1 */
    uint32_t triangles;
} cluster;

typedef struct clustering {
    surf_cut_mesh *mesh;
    cluster *clusters;
    uint32_t *sets;
    uint32_t (*pairs)[2];
    float *seams; /* for each pair, the cost of the seam between them */
    size_t pair_count;
} clustering;

static double dot3(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Infinite for a pair that is to stay apart. */
static float merge_cost(const cluster *a, const cluster *b, float seam) {
    double aa = dot3(a->normal, a->normal), bb = dot3(b->normal, b->normal);
    double ab = dot3(a->normal, b->normal), area = a->area + b->area;
    if (a->triangles + b->triangles > SURF_MAX_CHART_TRIANGLES) return INFINITY;
    if (aa == 0 || bb == 0) return 0; /* slivers go with anything */
    if (ab < LEAST_PAIR_COSINE * sqrt(aa * bb)) return INFINITY;
    if (aa + 2 * ab + bb < LEAST_MEAN_NORMAL * LEAST_MEAN_NORMAL * area * area) return INFINITY;
    double apart =
        aa / (a->area * a->area) + bb / (b->area * b->area) - 2 * ab / (a->area * b->area);
    double cost = (fabs(apart) + FLAT_SPREAD) * a->area * b->area / (area * (seam + 1e-30));
    return (float)SURF_MIN(cost, 1e30);
}

static void merge(clustering *c, uint32_t a, uint32_t b) {
    cluster *to = &c->clusters[SURF_MIN(a, b)], *from = &c->clusters[SURF_MAX(a, b)];
    to->area += from->area;
    to->triangles += from->triangles;
    for (int k = 0; k < 3; k++) to->normal[k] += from->normal[k];
    surf_sets_join(c->sets, a, b);
}

/* Leaves one pair for each two clusters that touch and may still merge. */
static surf_status gather_pairs(clustering *c, const float *costs, surf_arena *scratch,
                                surf_error *err) {
    size_t kept = 0;
    for (size_t i = 0; i < c->pair_count; i++) {
        uint32_t a = surf_sets_find(c->sets, c->pairs[i][0]);
        uint32_t b = surf_sets_find(c->sets, c->pairs[i][1]);
        if (a == b || costs[i] == INFINITY) continue;
        c->pairs[kept][0] = SURF_MIN(a, b);
        c->pairs[kept][1] = SURF_MAX(a, b);
        c->seams[kept++] = c->seams[i];
    }
    uint32_t *number_of = SURF_NEW(scratch, uint32_t, kept);
    if (!number_of) return surf_out_of_memory(err);
    SURF_TRY(surf_number_rows(c->pairs, sizeof *c->pairs, kept, number_of, NULL, err));
    c->pair_count = 0;
    for (size_t i = 0; i < kept; i++) {
        if (number_of[i] < c->pair_count) {
            c->seams[number_of[i]] += c->seams[i];
            continue;
        }
        for (int k = 0; k < 2; k++) c->pairs[c->pair_count][k] = c->pairs[i][k];
        c->seams[c->pair_count++] = c->seams[i];
    }
    return SURF_OK;
}

static surf_status merge_round(clustering *c, surf_arena *scratch, surf_error *err) {
    float *costs = SURF_NEW(scratch, float, c->pair_count);
    if (!costs) return surf_out_of_memory(err);
    size_t allowed = 0;
    for (size_t i = 0; i < c->pair_count; i++) {
        costs[i] =
            merge_cost(&c->clusters[c->pairs[i][0]], &c->clusters[c->pairs[i][1]], c->seams[i]);
        allowed += costs[i] < INFINITY;
    }
    const uint32_t *order = surf_order_by(scratch, costs, c->pair_count);
    if (!order) return surf_out_of_memory(err);
    size_t taken = surf_ceil_div(allowed, ROUND_DIVISOR);
    for (size_t n = 0; n < taken; n++) {
        uint32_t i = order[n], a = surf_sets_find(c->sets, c->pairs[i][0]);
        uint32_t b = surf_sets_find(c->sets, c->pairs[i][1]);
        if (a == b) continue;
        if (merge_cost(&c->clusters[a], &c->clusters[b], c->seams[i]) <= costs[order[taken - 1]])
            merge(c, a, b);
    }
    return gather_pairs(c, costs, scratch, err);
}

static uint32_t cluster_across(const clustering *c, size_t edge) {
    uint32_t twin = c->mesh->twin_of[edge];
    return twin == SURF_NO_TWIN ? SURF_NO_CHART : c->sets[twin / 3];
}

/* Hands a triangle to a neighbour if that shortens the seam, which takes the teeth off borders. */
static bool straighten(clustering *c, size_t t) {
    uint32_t across[3], best = c->sets[t];
    float most = 0;
    for (size_t k = 0; k < 3; k++) {
        across[k] = cluster_across(c, 3 * t + k);
        if (across[k] == best) most += c->mesh->seam_cost[3 * t + k];
    }
    surf_vec3 own = c->mesh->normals[t];
    for (size_t k = 0; k < 3; k++) {
        if (across[k] == SURF_NO_CHART || across[k] == c->sets[t]) continue;
        float saved = 0;
        for (size_t j = 0; j < 3; j++)
            if (across[j] == across[k]) saved += c->mesh->seam_cost[3 * t + j];
        const double *mean = c->clusters[across[k]].normal;
        double facing = dot3(mean, (double[]){own.x, own.y, own.z});
        if (saved <= most || facing < LEAST_PAIR_COSINE * sqrt(dot3(mean, mean))) continue;
        most = saved;
        best = across[k];
    }
    bool moved = best != c->sets[t];
    c->sets[t] = best;
    return moved;
}

static void start(clustering *c) {
    const surf_cut_mesh *mesh = c->mesh;
    surf_sets_init(c->sets, mesh->count);
    for (size_t t = 0; t < mesh->count; t++) {
        double area = surf_shape_area(&mesh->shapes[t]) / mesh->total_area;
        surf_vec3 n = mesh->normals[t];
        c->clusters[t] = (cluster){area, {n.x * area, n.y * area, n.z * area}, 1};
    }
    for (uint32_t edge = 0; edge < 3 * mesh->count; edge++) {
        uint32_t twin = mesh->twin_of[edge];
        if (twin == SURF_NO_TWIN || twin < edge) continue;
        c->pairs[c->pair_count][0] = edge / 3;
        c->pairs[c->pair_count][1] = twin / 3;
        c->seams[c->pair_count++] = mesh->seam_cost[edge];
    }
}

static surf_status cluster_in(surf_cut_mesh *mesh, surf_arena *arena, surf_error *err) {
    clustering c = {.mesh = mesh, .sets = mesh->chart_of};
    c.clusters = SURF_NEW(arena, cluster, mesh->count);
    c.pairs = surf_arena_alloc(arena, 3 * mesh->count / 2, sizeof *c.pairs);
    c.seams = SURF_NEW(arena, float, 3 * mesh->count / 2);
    if (arena->failed) return surf_out_of_memory(err);
    start(&c);
    while (c.pair_count) {
        surf_arena scratch = {0};
        surf_status status = merge_round(&c, &scratch, err);
        surf_arena_free(&scratch);
        SURF_TRY(status);
    }
    for (uint32_t t = 0; t < mesh->count; t++) c.sets[t] = surf_sets_find(c.sets, t);
    bool moved = true;
    for (int pass = 0; pass < STRAIGHTENING_PASSES && moved; pass++) {
        moved = false;
        for (size_t t = 0; t < mesh->count; t++) moved |= straighten(&c, t);
    }
    for (size_t edge = 0; edge < 3 * mesh->count; edge++)
        mesh->glued[edge] = cluster_across(&c, edge) == c.sets[edge / 3];
    return SURF_OK;
}

surf_status surf_cluster_patches(surf_cut_mesh *mesh, surf_error *err) {
    surf_arena arena = {0};
    surf_status status = cluster_in(mesh, &arena, err);
    surf_arena_free(&arena);
    return status;
}
