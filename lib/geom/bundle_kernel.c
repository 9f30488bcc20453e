/* Up to 64 rays from one origin, in one walk of the tree. A bit mask says which are still in play.
 */
#include "geom/bundle_sieve.h"

#include <float.h>

#define RAYS SURF_BUNDLE_RAYS

typedef struct bundle_walk {
    vec3v origin;
    float direction[3][RAYS], inverse[3][RAYS], largest[RAYS];
    float length_squared[RAYS];
    float range[RAYS]; /* the square of the distance beyond which a box is no use to the ray */
    float least_range, most_range;
    bundle_sieve sieve;
} bundle_walk;

typedef struct pending {
    uint64_t rays;
    uint32_t child;
    float gap; /* the square of the distance to its box */
} pending;

RAY_INLINE f32v inverse_lanes(f32v part) {
    return 1 / f32v_select(f32v_abs(part) < 1e-20F, f32v_splat(1e-20F), part);
}

/* Places past the bundle's count repeat its first ray. */
RAY_INLINE f32v load_rays(const float *values, uint32_t first, uint32_t count) {
    i32v used = i32v_index() < (int32_t)count - (int32_t)first;
    return f32v_select(used, f32v_load(values + first), f32v_splat(values[0]));
}

static void start_walk(bundle_walk *walk, const surf_bundle *bundle) {
    const float *parts[3] = {bundle->x, bundle->y, bundle->z};
    f32v least = f32v_splat(FLT_MAX), most = f32v_splat(0);
    walk->origin = vec3v_splat(bundle->origin);
    for (uint32_t i = 0; i < RAYS; i += LANES) {
        f32v d[3], reach = load_rays(bundle->reach, i, bundle->count);
        for (int axis = 0; axis < 3; axis++) {
            d[axis] = load_rays(parts[axis], i, bundle->count);
            f32v_store(walk->direction[axis] + i, d[axis]);
            f32v_store(walk->inverse[axis] + i, inverse_lanes(d[axis]));
        }
        vec3v direction = {d[0], d[1], d[2]};
        f32v length_squared = vec3v_dot(direction, direction);
        f32v range = f32v_min(reach * reach * length_squared, f32v_splat(FLT_MAX));
        f32v_store(walk->largest + i, vec3v_largest(direction));
        f32v_store(walk->length_squared + i, length_squared);
        f32v_store(walk->range + i, range);
        least = f32v_min(least, range);
        most = f32v_max(most, range);
    }
    walk->least_range = least[0];
    walk->most_range = most[0];
    for (int lane = 1; lane < LANES; lane++) {
        walk->least_range = SURF_MIN(walk->least_range, least[lane]);
        walk->most_range = SURF_MAX(walk->most_range, most[lane]);
    }
    for (int k = 0; k < 3; k++)
        sieve_sort(&walk->sieve.views[k], walk->direction[k], walk->direction[(k + 1) % 3],
                   bundle->count);
}

RAY_INLINE surf_vec3 ray_of(const float parts[3][RAYS], int ray) {
    return (surf_vec3){parts[0][ray], parts[1][ray], parts[2][ray]};
}

RAY_INLINE uint64_t rays_in_range(const bundle_walk *walk, float gap) {
    if (gap <= walk->least_range) return UINT64_MAX;
    uint64_t rays = 0;
    for (int i = 0; i < RAYS; i += LANES)
        rays |= (uint64_t)i32v_bits(f32v_load(walk->range + i) >= gap) << i;
    return rays;
}

/* Pushes the children that some of `rays` may cross, and returns the new top. */
RAY_INLINE pending *push_children(const bundle_walk *walk, const bvh_node *node, uint64_t rays,
                                  pending *top) {
    sieve_ranges ranges;
    float gaps[BVH_WIDTH];
    sieve_node(&walk->sieve, node, walk->origin, &ranges, gaps);
    __asm__("" : "+m"(ranges), "+m"(gaps)); /* loads are cheaper than taking vectors apart */
    for (int i = 0; i < BVH_WIDTH; i++) {
        uint64_t crossing = rays & sieve_rays(&walk->sieve, &ranges, i);
        *top = (pending){crossing, node->child[i], gaps[i]};
        top += (crossing != 0) & (gaps[i] <= walk->most_range);
    }
    return top;
}

/* Nearest last, so that it is taken first. */
RAY_INLINE void sort_pending(pending *from, const pending *to) {
    for (pending *next = from + 1; next < to; next++) {
        pending item = *next, *place = next;
        for (; place > from && place[-1].gap < item.gap; place--) *place = place[-1];
        *place = item;
    }
}

/* Those of `rays` that run within the edges of some triangle, found without a branch. */
RAY_INLINE uint64_t screen_rays(const bundle_walk *walk, const triangle_view *view, uint64_t rays,
                                i32v within[RAYS]) {
    uint64_t passed = 0;
    for (; rays; rays &= rays - 1) {
        int ray = __builtin_ctzll(rays);
        vec3v direction = vec3v_splat(ray_of(walk->direction, ray));
        within[ray] = within_edges(view, direction, walk->largest[ray]);
        passed |= (uint64_t)(i32v_bits(within[ray]) != 0) << ray;
    }
    return passed;
}

RAY_INLINE ray_heading heading_at(const bundle_walk *walk, int ray) {
    return (ray_heading){ray_of(walk->direction, ray), ray_of(walk->inverse, ray), 0};
}

RAY_INLINE uint64_t block_rays(const bundle_walk *walk, const bvh_leaf *leaf, uint64_t rays,
                               const float *reach, const surf_ray_filter *filter) {
    uint64_t blocked = 0;
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        triangle_view view = view_triangles(leaf, first, walk->origin);
        i32v within[RAYS];
        uint64_t passed = screen_rays(walk, &view, rays & ~blocked, within);
        for (; passed; passed &= passed - 1) {
            int ray = __builtin_ctzll(passed);
            ray_heading heading = heading_at(walk, ray);
            blocked |= (uint64_t)stops_ray(&view, &heading, reach[ray], within[ray], filter) << ray;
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
    start_walk(&walk, bundle);
    uint64_t open = all_rays(bundle);
    pending stack[BVH_STACK], *top = stack;
    for (*top++ = (pending){open, 0, 0}; top > stack && open;) {
        top--;
        uint32_t at = top->child;
        uint64_t rays = top->rays & open & rays_in_range(&walk, top->gap);
        if (!rays) continue;
        if (at & BVH_LEAF)
            open &= ~block_rays(&walk, &bvh->leaves[at & ~BVH_LEAF], rays, bundle->reach, filter);
        else
            top = push_children(&walk, &bvh->nodes[at], rays, top);
    }
    return all_rays(bundle) & ~open;
}

RAY_INLINE void shorten_rays(bundle_walk *walk, const bvh_leaf *leaf, uint64_t rays,
                             const surf_ray_filter *filter, surf_hit *hits) {
    for (int first = 0; first < BVH_WIDTH; first += LANES) {
        triangle_view view = view_triangles(leaf, first, walk->origin);
        i32v within[RAYS];
        uint64_t passed = screen_rays(walk, &view, rays, within);
        for (; passed; passed &= passed - 1) {
            int ray = __builtin_ctzll(passed);
            ray_heading heading = heading_at(walk, ray);
            keep_nearest(&view, &heading, within[ray], filter, &hits[ray]);
            walk->range[ray] = hits[ray].distance * hits[ray].distance * walk->length_squared[ray];
        }
    }
}

void KERNEL(surf_trace_nearest_bundle)(const surf_bvh *bvh, const surf_bundle *bundle,
                                       const surf_ray_filter *filter, surf_hit *hits) {
    bundle_walk walk;
    start_walk(&walk, bundle);
    walk.least_range = 0;
    for (uint32_t i = 0; i < bundle->count; i++)
        hits[i] = (surf_hit){.triangle = SURF_NO_HIT, .distance = bundle->reach[i]};
    pending stack[BVH_STACK], *top = stack;
    for (*top++ = (pending){all_rays(bundle), 0, 0}; top > stack;) {
        top--;
        uint32_t at = top->child;
        uint64_t rays = top->rays & rays_in_range(&walk, top->gap);
        if (!rays) continue;
        if (at & BVH_LEAF) {
            shorten_rays(&walk, &bvh->leaves[at & ~BVH_LEAF], rays, filter, hits);
        } else {
            pending *base = top;
            top = push_children(&walk, &bvh->nodes[at], rays, top);
            sort_pending(base, top);
        }
    }
}
