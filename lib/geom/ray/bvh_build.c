/* Builds the tree from the top, by the surface area heuristic over bins (Wald, 2007). */
#include "geom/ray/bvh_tree.h"

#include "base/parallel.h"
#include "base/vec4.h"

#include <stdlib.h>
#include <string.h>

#define BINS 16

/* The fourth lanes are zero, but for an item's `low`, which holds its triangle. */
typedef struct box {
    surf_vec4 low, high;
} box;

typedef struct range {
    box bounds, centres; /* centres are doubled */
    uint32_t begin, count;
} range;

typedef struct span {
    uint32_t begin, count;
} span;

/* What hangs from one child of the root. It numbers its nodes and leaves from 0 until it is placed.
 */
typedef struct branch {
    box *items;
    SURF_ARRAY(bvh_node) nodes;
    SURF_ARRAY(span) leaves;
    uint32_t top, first_node, first_leaf;
    bool built;
} branch;

typedef struct builder {
    surf_bvh *bvh;
    const surf_vec3 *corners;
    box *items;
    range parts[BVH_WIDTH];
    branch branches[BVH_WIDTH];
} builder;

/* Items whose centre falls in a bin below `bin` go to the left. */
typedef struct cut {
    surf_vec4 start, scale;
    int axis, bin;
} cut;

static const box EMPTY = {{BVH_FAR, BVH_FAR, BVH_FAR, 0}, {-BVH_FAR, -BVH_FAR, -BVH_FAR, 0}};

static inline void grow(box *to, box by) {
    for (int k = 0; k < 4; k++) {
        to->low[k] = SURF_MIN(to->low[k], by.low[k]);
        to->high[k] = SURF_MAX(to->high[k], by.high[k]);
    }
}

static inline box bare(box item) {
    item.low = (surf_vec4)((surf_ivec4)item.low & (surf_ivec4){-1, -1, -1, 0});
    return item;
}

static inline float half_area(box b) {
    surf_vec4 side = b.high - b.low;
    return side[0] * (side[1] + side[2]) + side[1] * side[2];
}

static inline surf_ivec4 bins_of(const cut *where, box item) {
    return __builtin_convertvector((item.low + item.high - where->start) * where->scale,
                                   surf_ivec4);
}

static range measure(const box *items, uint32_t begin, uint32_t count) {
    range result = {EMPTY, EMPTY, begin, count};
    for (uint32_t i = begin; i < begin + count; i++) {
        box item = bare(items[i]);
        grow(&result.bounds, item);
        grow(&result.centres, (box){item.low + item.high, item.low + item.high});
    }
    return result;
}

/* A leaf costs the same however full it is. */
static inline float cost_of(box bounds, uint32_t count) {
    return half_area(bounds) * (float)surf_ceil_div(count, BVH_WIDTH);
}

static void weigh_axis(const box *bins, const uint32_t *counts, int axis, cut *best, float *least) {
    float right_cost[BINS];
    box side = EMPTY;
    uint32_t count = 0;
    for (int bin = BINS - 1; bin > 0; bin--) {
        grow(&side, bins[bin]);
        count += counts[bin];
        right_cost[bin] = count ? cost_of(side, count) : INFINITY;
    }
    side = EMPTY;
    count = 0;
    for (int bin = 1; bin < BINS; bin++) {
        grow(&side, bins[bin - 1]);
        count += counts[bin - 1];
        float cost = count ? cost_of(side, count) + right_cost[bin] : INFINITY;
        if (cost >= *least) continue;
        *least = cost;
        best->axis = axis;
        best->bin = bin;
    }
}

/* Its bin is 0 if the centres cannot be told apart. */
static cut best_cut(const box *items, const range *whole) {
    cut best = {.start = whole->centres.low};
    surf_vec4 spread = whole->centres.high - whole->centres.low;
    box bins[3][BINS];
    uint32_t counts[3][BINS] = {{0}};
    for (int axis = 0; axis < 3; axis++) {
        best.scale[axis] = spread[axis] > 1e-30F ? (BINS - 0.01F) / spread[axis] : 0;
        for (int bin = 0; bin < BINS; bin++) bins[axis][bin] = EMPTY;
    }
    for (uint32_t i = whole->begin; i < whole->begin + whole->count; i++) {
        box item = bare(items[i]);
        surf_ivec4 bin = bins_of(&best, item);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            grow(&bins[axis][bin[axis]], item);
            counts[axis][bin[axis]]++;
        }
    }
    float least = INFINITY;
    for (int axis = 0; axis < 3; axis++) weigh_axis(bins[axis], counts[axis], axis, &best, &least);
    return best;
}

static uint32_t partition(box *items, uint32_t count, const cut *where) {
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++) {
        box item = items[i];
        items[i] = items[left];
        items[left] = item;
        left += bins_of(where, bare(item))[where->axis] < where->bin;
    }
    return left;
}

static void split(box *items, range whole, bool weigh, range *left, range *right) {
    cut where = weigh ? best_cut(items, &whole) : (cut){.bin = 0};
    uint32_t count =
        where.bin ? partition(items + whole.begin, whole.count, &where) : whole.count / 2;
    *left = measure(items, whole.begin, count);
    *right = measure(items, whole.begin + count, whole.count - count);
}

/* Splits the largest part until there are enough. */
static int split_wide(box *items, range whole, bool weigh, range parts[BVH_WIDTH]) {
    parts[0] = whole;
    int count = whole.count > 0;
    for (; count < BVH_WIDTH; count++) {
        int largest = -1;
        for (int i = 0; i < count; i++)
            if (parts[i].count > BVH_WIDTH &&
                (largest < 0 || half_area(parts[i].bounds) > half_area(parts[largest].bounds)))
                largest = i;
        if (largest < 0) break;
        split(items, parts[largest], weigh, &parts[largest], &parts[count]);
    }
    return count;
}

/* Unused children name leaf 0, which is empty, so that even a ray of NaNs ends. */
static bvh_node node_over(const range *parts, int count) {
    bvh_node node = {.used_bits = (1U << count) - 1};
    for (int i = 0; i < BVH_WIDTH; i++) {
        box bounds = i < count ? parts[i].bounds : EMPTY;
        for (int axis = 0; axis < 3; axis++) {
            node.planes[0][axis][i] = bounds.low[axis];
            node.planes[1][axis][i] = bounds.high[axis];
        }
        node.child[i] = BVH_LEAF;
    }
    return node;
}

static bool add_child(branch *own, range whole, int depth, uint32_t *child) {
    if (whole.count <= BVH_WIDTH) {
        *child = BVH_LEAF | (uint32_t)own->leaves.count;
        return SURF_PUSH(own->leaves, (span){whole.begin, whole.count});
    }
    range parts[BVH_WIDTH];
    int count = split_wide(own->items, whole, depth < BVH_WEIGHED_DEPTH, parts);
    bvh_node node = node_over(parts, count);
    *child = (uint32_t)own->nodes.count;
    if (!SURF_PUSH(own->nodes, node)) return false;
    for (int i = 0; i < count; i++)
        if (!add_child(own, parts[i], depth + 1, &node.child[i])) return false;
    own->nodes.items[*child] = node;
    return true;
}

static void grow_branch(void *user, surf_chunk chunk) {
    builder *build = user;
    branch own = {.items = build->items};
    own.built = add_child(&own, build->parts[chunk.index], 1, &own.top);
    build->branches[chunk.index] = own;
}

static box item_of(const surf_vec3 corners[3], uint32_t triangle) {
    surf_vec3 low = surf_min3(corners[0], surf_min3(corners[1], corners[2]));
    surf_vec3 high = surf_max3(corners[0], surf_max3(corners[1], corners[2]));
    surf_ivec4 tagged = (surf_ivec4)(surf_vec4){low.x, low.y, low.z, 0};
    tagged[3] = (int32_t)triangle;
    return (box){(surf_vec4)tagged, {high.x, high.y, high.z, 0}};
}

static void fill_leaf(bvh_leaf *leaf, const box *items, uint32_t count, const surf_vec3 *corners) {
    memset(leaf->triangle, 0xff, sizeof leaf->triangle);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t triangle = (uint32_t)((surf_ivec4)items[i].low)[3];
        const surf_vec3 *own = corners + 3 * (size_t)triangle;
        surf_vec3 normal = surf_triangle_normal(own);
        surf_vec4 side = items[i].high - bare(items[i]).low;
        leaf->triangle[i] = triangle;
        leaf->double_area[i] = 2 * surf_triangle_area(own);
        leaf->size[i] = bvh_largest((surf_vec3){side[0], side[1], side[2]});
        for (int axis = 0; axis < 3; axis++) {
            leaf->normal[axis][i] = surf_axis(normal, axis);
            for (int k = 0; k < 3; k++) leaf->corners[k][axis][i] = surf_axis(own[k], axis);
        }
    }
}

static uint32_t placed(const branch *own, uint32_t child) {
    return child + (child & BVH_LEAF ? own->first_leaf : own->first_node);
}

static void place_branch(void *user, surf_chunk chunk) {
    const builder *build = user;
    const branch *own = &build->branches[chunk.index];
    surf_bvh *bvh = build->bvh;
    bvh->nodes[0].child[chunk.index] = placed(own, own->top);
    for (size_t n = 0; n < own->nodes.count; n++) {
        bvh_node node = own->nodes.items[n];
        for (int i = 0; node.used_bits >> i & 1; i++) node.child[i] = placed(own, node.child[i]);
        bvh->nodes[own->first_node + n] = node;
    }
    for (size_t n = 0; n < own->leaves.count; n++) {
        span held = own->leaves.items[n];
        fill_leaf(&bvh->leaves[own->first_leaf + n], build->items + held.begin, held.count,
                  build->corners);
    }
}

static bool build_tree(surf_context *ctx, builder *build, uint32_t count) {
    surf_bvh *bvh = build->bvh;
    for (uint32_t t = 0; t < count; t++)
        build->items[t] = item_of(build->corners + 3 * (size_t)t, t);
    range whole = measure(build->items, 0, count);
    surf_vec4 low = whole.bounds.low, high = whole.bounds.high;
    if (count) bvh->bounds = (surf_box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
    int branches = split_wide(build->items, whole, true, build->parts);
    surf_parallel_for(ctx, (size_t)branches, 1, grow_branch, build);
    uint32_t nodes = 1, leaves = 1;
    for (branch *own = build->branches; own < build->branches + branches; own++) {
        if (!own->built) return false;
        own->first_node = nodes;
        own->first_leaf = leaves;
        nodes += (uint32_t)own->nodes.count;
        leaves += (uint32_t)own->leaves.count;
    }
    bvh->nodes = SURF_NEW(&bvh->arena, bvh_node, nodes);
    bvh->leaves = SURF_NEW(&bvh->arena, bvh_leaf, leaves);
    if (bvh->arena.failed) return false;
    bvh->nodes[0] = node_over(build->parts, branches);
    fill_leaf(&bvh->leaves[0], build->items, 0, build->corners);
    surf_parallel_for(ctx, (size_t)branches, 1, place_branch, build);
    return true;
}

surf_status surf_bvh_create(surf_context *ctx, const surf_vec3 *corners, size_t triangle_count,
                            surf_bvh **out, surf_error *err) {
    *out = NULL;
    if (triangle_count > SURF_MAX_TRIANGLES)
        return surf_fail(err, SURF_E_LIMIT, "%zu triangles are past the limit of %u for tracing",
                         triangle_count, SURF_MAX_TRIANGLES);
    surf_arena scratch = {0};
    surf_bvh *bvh = calloc(1, sizeof *bvh);
    builder build = {
        .bvh = bvh, .corners = corners, .items = SURF_NEW(&scratch, box, triangle_count)};
    bool built = bvh && build.items && build_tree(ctx, &build, (uint32_t)triangle_count);
    surf_arena_free(&scratch);
    for (int i = 0; i < BVH_WIDTH; i++) {
        free(build.branches[i].nodes.items);
        free(build.branches[i].leaves.items);
    }
    if (!built) {
        surf_bvh_destroy(bvh);
        return surf_out_of_memory(err);
    }
    bvh->wide = ctx->wide;
    *out = bvh;
    return SURF_OK;
}

void surf_bvh_destroy(surf_bvh *bvh) {
    if (!bvh) return;
    surf_arena_free(&bvh->arena);
    free(bvh);
}
