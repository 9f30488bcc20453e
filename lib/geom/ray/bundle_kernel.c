/* Up to 64 rays from one origin, in one walk of the tree. A bit mask says which are in play at each
 * box. Boxes that many rays reach go through the sieve, and the rest are tested ray by ray. */
#include "geom/ray/bundle_lanes.h"
#include "geom/ray/bundle_sieve.h"

#include <float.h>

#define RAYS SURF_BUNDLE_RAYS
#define FEW_RAYS 10 /* up to which testing each is quicker than the sieve */

typedef struct bundle_walk {
    vec3v origin;
    f32v margin; /* by which boxes grow */
    float direction[3][RAYS], inverse[3][RAYS], largest[RAYS];
    float reach[RAYS];
    float length_squared[RAYS];
    float range[RAYS]; /* the square of the distance beyond which a box is no use to the ray */
    float least_range, most_range, most_largest;
    uint32_t count;
    bundle_sieve sieve;
} bundle_walk;

typedef struct pending {
    uint64_t rays;
    uint32_t child;
    float gap; /* the square of the distance to its box, or less */
} pending;

/* The rays that may cross each child of a node, in halves that suit a vector's lanes. */
typedef struct crossings {
    uint32_t low[BVH_WIDTH], high[BVH_WIDTH];
    float gaps[BVH_WIDTH];
} crossings;

/* Ray i's bit is at i + 32 for the low half, and at i for the high half. */
#define BITS(at) 1U << (at), 2U << (at), 4U << (at), 8U << (at)
static const uint32_t RAY_BITS[RAYS + 32] = {[32] = BITS(0), BITS(4),  BITS(8),  BITS(12),
                                             BITS(16),       BITS(20), BITS(24), BITS(28)};

RAY_INLINE f32v inverse_lanes(f32v part) {
    return 1 / f32v_select(f32v_abs(part) < 1e-20F, f32v_splat(1e-20F), part);
}

static void start_walk(bundle_walk *walk, const surf_bvh *bvh, const surf_bundle *bundle) {
    const float *parts[3] = {bundle->x, bundle->y, bundle->z};
    f32v least = f32v_splat(FLT_MAX), most = f32v_splat(0), largest = most;
    walk->count = bundle->count;
    walk->origin = vec3v_splat(bundle->origin);
    walk->margin = f32v_splat(tree_margin(bvh, bundle->origin));
    for (uint32_t i = 0; i < bundle->count; i += LANES) {
        f32v d[3], reach = load_used(bundle->reach, i, bundle->count);
        for (int axis = 0; axis < 3; axis++) {
            d[axis] = load_used(parts[axis], i, bundle->count);
            f32v_store(walk->direction[axis] + i, d[axis]);
            f32v_store(walk->inverse[axis] + i, inverse_lanes(d[axis]));
        }
        vec3v direction = {d[0], d[1], d[2]};
        f32v length_squared = vec3v_dot(direction, direction);
        f32v range = f32v_min(reach * reach * length_squared, f32v_splat(FLT_MAX));
        f32v_store(walk->reach + i, reach);
        f32v_store(walk->largest + i, vec3v_largest(direction));
        f32v_store(walk->length_squared + i, length_squared);
        f32v_store(walk->range + i, range);
        largest = f32v_max(largest, vec3v_largest(direction));
        least = f32v_min(least, range);
        most = f32v_max(most, range);
    }
    walk->least_range = least_lane(least);
    walk->most_range = greatest_lane(most);
    walk->most_largest = greatest_lane(largest);
    /* Rays of one reach differ in range only by rounding, which is not worth telling apart. */
    if (walk->least_range > 0.99F * walk->most_range) walk->least_range = walk->most_range;
    for (int k = 0; bundle->count > FEW_RAYS && k < 3; k++)
        sieve_sort(&walk->sieve.views[k], walk->direction[k], walk->direction[(k + 1) % 3],
                   bundle->count);
}

RAY_INLINE surf_vec3 ray_of(const float parts[3][RAYS], size_t ray) {
    return (surf_vec3){parts[0][ray], parts[1][ray], parts[2][ray]};
}

RAY_INLINE size_t first_ray(uint64_t rays) {
    return (size_t)__builtin_ctzll(rays);
}

RAY_INLINE uint64_t rays_in_range(const bundle_walk *walk, float gap) {
    if (gap <= walk->least_range) return UINT64_MAX;
    uint64_t rays = 0;
    for (uint32_t i = 0; i < walk->count; i += LANES)
        rays |= (uint64_t)i32v_bits(f32v_load(walk->range + i) >= gap) << i;
    return rays;
}

/* Each of these two returns a bit for each child that some ray may cross. */
RAY_INLINE uint32_t cross_by_sieve(const bundle_walk *walk, const bvh_node *node, uint64_t rays,
                                   crossings *out) {
    sieve_ranges ranges;
    uint32_t near = 0, live = 0;
    sieve_node(&walk->sieve, node, walk->origin, walk->margin, &ranges, out->gaps);
    for (int i = 0; i < BVH_WIDTH; i += LANES)
        near |= i32v_bits(f32v_load(out->gaps + i) <= walk->most_range) << i;
    __asm__("" : "+m"(ranges)); /* loads are cheaper than taking vectors apart */
    for (int i = BVH_WIDTH - 1; i >= 0; i--) {
        uint64_t crossing = rays & sieve_rays(&walk->sieve, &ranges, i);
        out->low[i] = (uint32_t)crossing;
        out->high[i] = (uint32_t)(crossing >> 32);
        live = 2 * live + (crossing != 0);
        __asm__("" : "+m"(*out));
    }
    return live & near;
}

RAY_INLINE uint32_t cross_by_slabs(const bundle_walk *walk, const bvh_node *node, uint64_t rays,
                                   bool with_gaps, crossings *out) {
    uint32_t dead = 0;
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        vec3v low = vec3v_sub(vec3v_load(node->planes[0], first), walk->origin);
        vec3v high = vec3v_sub(vec3v_load(node->planes[1], first), walk->origin);
        low = vec3v_shift(low, -walk->margin);
        high = vec3v_shift(high, walk->margin);
        u32v halves[2] = {{0}, {0}};
        for (uint64_t rest = rays; rest; rest &= rest - 1) {
            size_t ray = first_ray(rest);
            f32v enter, leave;
            cross_slabs(low, high, vec3v_splat(ray_of(walk->inverse, ray)), &enter, &leave);
            u32v crosses = (u32v)(f32v_max(enter, f32v_splat(0)) <=
                                  f32v_min(leave, f32v_splat(walk->reach[ray])));
            halves[0] |= crosses & RAY_BITS[ray + 32];
            halves[1] |= crosses & RAY_BITS[ray];
        }
        u32v_store(out->low + first, halves[0]);
        u32v_store(out->high + first, halves[1]);
        vec3v nearest = vec3v_max(low, vec3v_min(high, vec3v_splat((surf_vec3){0, 0, 0})));
        f32v_store(out->gaps + first, with_gaps ? vec3v_dot(nearest, nearest) : f32v_splat(0));
        dead |= i32v_bits((halves[0] | halves[1]) == 0) << first;
    }
    return node->used_bits & ~dead;
}

/* Pushes the children that some of `rays` may cross, and returns the new top. */
RAY_INLINE pending *push_children(const bundle_walk *walk, const bvh_node *node, uint64_t rays,
                                  bool nearest_last, pending *top) {
    crossings found;
    uint32_t live = __builtin_popcountll(rays) > FEW_RAYS
                        ? cross_by_sieve(walk, node, rays, &found)
                        : cross_by_slabs(walk, node, rays, nearest_last, &found);
    for (const pending *base = top; live; live &= live - 1) {
        int i = __builtin_ctz(live);
        pending *place = top++;
        for (; nearest_last && place > base && place[-1].gap < found.gaps[i]; place--)
            *place = place[-1];
        *place =
            (pending){found.low[i] | (uint64_t)found.high[i] << 32, node->child[i], found.gaps[i]};
    }
    return top;
}

RAY_INLINE i32v within_at(const bundle_walk *walk, const triangle_view *view, size_t ray) {
    return within_edges(view, vec3v_splat(ray_of(walk->direction, ray)), walk->largest[ray]);
}

/* Those of `rays` that run within the edges of some triangle. Most leaves end here. It stands apart
 * from the rest of the test, which would crowd its planes out of the registers. */
static __attribute__((noinline)) uint64_t screen_rays(const bundle_walk *walk, const bvh_leaf *leaf,
                                                      int first, uint64_t rays) {
    triangle_view view = view_triangles(leaf, first, walk->origin);
    uint64_t passed = 0;
    for (; rays; rays &= rays - 1) {
        size_t ray = first_ray(rays);
        vec3v direction = vec3v_splat(ray_of(walk->direction, ray));
        uint32_t lanes = i32v_bits(within_edges(&view, direction, walk->most_largest));
        passed |= (uint64_t)((lanes + 0xff) >> 8) << ray;
    }
    return passed;
}

RAY_INLINE ray_heading heading_at(const bundle_walk *walk, size_t ray) {
    return (ray_heading){ray_of(walk->direction, ray), ray_of(walk->inverse, ray), 0};
}

RAY_INLINE uint64_t block_rays(const bundle_walk *walk, const bvh_leaf *leaf, uint64_t rays,
                               const surf_ray_filter *filter) {
    uint64_t blocked = 0;
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        uint64_t passed = screen_rays(walk, leaf, first, rays & ~blocked);
        if (!passed) continue;
        triangle_view view = view_triangles(leaf, first, walk->origin);
        for (; passed; passed &= passed - 1) {
            size_t ray = first_ray(passed);
            ray_heading heading = heading_at(walk, ray);
            i32v within = within_at(walk, &view, ray);
            blocked |= (uint64_t)stops_ray(&view, &heading, walk->reach[ray], within, filter)
                       << ray;
        }
    }
    return blocked;
}

RAY_INLINE uint64_t all_rays(const surf_bundle *bundle) {
    return UINT64_MAX >> (RAYS - bundle->count);
}

uint64_t KERNEL(surf_trace_blocked_bundle)(const surf_bvh *bvh, const surf_bundle *bundle,
                                           const surf_ray_filter *filter) {
    bundle_walk walk;
    start_walk(&walk, bvh, bundle);
    uint64_t open = all_rays(bundle);
    pending stack[BVH_STACK], *top = stack;
    for (*top++ = (pending){open, 0, 0}; top > stack && open;) {
        top--;
        uint32_t at = top->child;
        uint64_t rays = top->rays & open & rays_in_range(&walk, top->gap);
        if (!rays) continue;
        if (at & BVH_LEAF)
            open &= ~block_rays(&walk, &bvh->leaves[at & ~BVH_LEAF], rays, filter);
        else
            top = push_children(&walk, &bvh->nodes[at], rays, false, top);
    }
    return all_rays(bundle) & ~open;
}

RAY_INLINE void shorten_rays(bundle_walk *walk, const bvh_leaf *leaf, uint64_t rays,
                             const surf_ray_filter *filter, surf_hit *hits) {
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        uint64_t passed = screen_rays(walk, leaf, first, rays);
        if (!passed) continue;
        triangle_view view = view_triangles(leaf, first, walk->origin);
        for (; passed; passed &= passed - 1) {
            size_t ray = first_ray(passed);
            ray_heading heading = heading_at(walk, ray);
            keep_nearest(&view, &heading, within_at(walk, &view, ray), filter, &hits[ray]);
            float reach = walk->reach[ray] = hits[ray].distance;
            walk->range[ray] = reach * reach * walk->length_squared[ray];
            walk->least_range = SURF_MIN(walk->least_range, walk->range[ray]);
        }
    }
}

void KERNEL(surf_trace_nearest_bundle)(const surf_bvh *bvh, const surf_bundle *bundle,
                                       const surf_ray_filter *filter, surf_hit *hits) {
    bundle_walk walk;
    start_walk(&walk, bvh, bundle);
    for (uint32_t i = 0; i < bundle->count; i++)
        hits[i] = (surf_hit){.triangle = SURF_NO_HIT, .distance = bundle->reach[i]};
    pending stack[BVH_STACK], *top = stack;
    for (*top++ = (pending){all_rays(bundle), 0, 0}; top > stack;) {
        top--;
        uint32_t at = top->child;
        uint64_t rays = top->rays & rays_in_range(&walk, top->gap);
        if (!rays) continue;
        if (at & BVH_LEAF)
            shorten_rays(&walk, &bvh->leaves[at & ~BVH_LEAF], rays, filter, hits);
        else
            top = push_children(&walk, &bvh->nodes[at], rays, true, top);
    }
}
