/* Makes charts of the patches. One that does not lie flat, or would waste the picture, is cut in
 * two across its length, again and again. A lone triangle always serves. */
#include "base/parallel.h"
#include "geom/uv/unwrap/order.h"
#include "geom/uv/unwrap/patch.h"

#include <stdlib.h>
#include <string.h>

/* A chart such as a frame is divided if it fills less of its hull than this, and the rest of the
 * hull is more than this share of the whole surface. */
#define LEAST_FILL 0.5
#define MAX_HOLLOW_SHARE 0.02
enum { FEWEST_TO_SHORTEN = 3, PATCHES_PER_CHUNK = 4, MOST_LOPSIDED = 32 };

typedef struct run {
    uint32_t *triangles;
    size_t count;
} run;
typedef SURF_ARRAY(run) runs;

/* Reorders the triangles so that each connected part is a run, and adds those. */
static bool add_parts(surf_cut_mesh *mesh, run whole, surf_arena *scratch, runs *to) {
    uint32_t *sorted = SURF_NEW(scratch, uint32_t, whole.count);
    if (!sorted) return false;
    for (size_t i = 0; i < whole.count; i++) mesh->slot[whole.triangles[i]] = 0;
    size_t end = 0;
    for (size_t i = 0; i < whole.count; i++) {
        if (mesh->slot[whole.triangles[i]]) continue;
        size_t first = end;
        mesh->slot[sorted[end++] = whole.triangles[i]] = 1;
        for (size_t at = first; at < end; at++)
            for (uint32_t edge = 3 * sorted[at]; edge < 3 * sorted[at] + 3; edge++)
                if (mesh->glued[edge] && !mesh->slot[mesh->twin_of[edge] / 3])
                    mesh->slot[sorted[end++] = mesh->twin_of[edge] / 3] = 1;
        if (!SURF_PUSH(*to, (run){whole.triangles + first, end - first})) return false;
    }
    memcpy(whole.triangles, sorted, whole.count * sizeof *sorted);
    return true;
}

static surf_vec3 middle_of(const surf_cut_mesh *mesh, uint32_t t) {
    return surf_blend3(mesh->model->positions + 3 * (size_t)mesh->source[t], 1.0F / 3, 1.0F / 3);
}

static surf_vec3 farthest_from(const surf_cut_mesh *mesh, run part, surf_vec3 from) {
    surf_vec3 best = {0, 0, 0};
    for (size_t i = 0; i < part.count; i++) {
        surf_vec3 off = surf_sub(middle_of(mesh, part.triangles[i]), from);
        if (surf_dot(off, off) > surf_dot(best, best)) best = off;
    }
    return surf_add(from, best);
}

/* Puts a triangle on the side with which it shares the dearer edges. */
static void straighten(surf_cut_mesh *mesh, uint32_t t) {
    float shared[2] = {0, 0};
    for (uint32_t edge = 3 * t; edge < 3 * t + 3; edge++)
        if (mesh->glued[edge]) shared[mesh->slot[mesh->twin_of[edge] / 3]] += mesh->seam_cost[edge];
    if (shared[0] != shared[1]) mesh->slot[t] = shared[1] > shared[0];
}

static void cut_in_two(surf_cut_mesh *mesh, run part) {
    surf_vec3 a = farthest_from(mesh, part, middle_of(mesh, part.triangles[0]));
    surf_vec3 along = surf_sub(farthest_from(mesh, part, a), a);
    for (size_t i = 0; i < part.count; i++)
        mesh->slot[part.triangles[i]] =
            2 * surf_dot(surf_sub(middle_of(mesh, part.triangles[i]), a), along) >
            surf_dot(along, along);
    size_t beyond = 0;
    for (size_t i = 0; i < 2 * part.count; i++) straighten(mesh, part.triangles[i % part.count]);
    for (size_t i = 0; i < part.count; i++) beyond += mesh->slot[part.triangles[i]];
    /* Nearly all on one side would take too many cuts. The order is that of a flood from one end.
     */
    if (SURF_MIN(beyond, part.count - beyond) <= part.count / MOST_LOPSIDED)
        for (size_t i = 0; i < part.count; i++) mesh->slot[part.triangles[i]] = 2 * i >= part.count;
    for (size_t i = 0; i < 3 * part.count; i++) {
        uint32_t edge = 3 * part.triangles[i / 3] + (uint32_t)(i % 3);
        if (mesh->glued[edge] && mesh->slot[edge / 3] != mesh->slot[mesh->twin_of[edge] / 3])
            surf_glue(mesh, edge, false);
    }
}

static bool packs_well(const surf_cut_mesh *mesh, const surf_patch *patch) {
    if (patch->count < FEWEST_TO_SHORTEN) return true;
    if (!surf_chart_is_short(mesh, &patch->hull, patch->area)) return false;
    return patch->area >= LEAST_FILL * patch->hull.area ||
           patch->hull.area - patch->area <= MAX_HOLLOW_SHARE * mesh->total_area;
}

/* False when out of memory. */
static bool settle(surf_cut_mesh *mesh, run part, surf_arena *scratch, runs *waiting) {
    surf_patch patch = {.triangles = part.triangles, .count = part.count};
    if (surf_patch_flatten(mesh, scratch, &patch) && packs_well(mesh, &patch)) {
        surf_patch_keep(mesh, &patch);
        return true;
    }
    if (scratch->failed) return false;
    cut_in_two(mesh, part);
    return add_parts(mesh, part, scratch, waiting);
}

typedef struct division {
    surf_cut_mesh *mesh;
    runs patches;
} division;

static surf_status settle_patches(void *user, surf_chunk chunk, surf_error *err) {
    const division *d = user;
    runs waiting = {0};
    bool sound = true;
    for (size_t i = chunk.begin; sound && i < chunk.end; i++)
        sound = SURF_PUSH(waiting, d->patches.items[i]);
    while (sound && waiting.count) {
        surf_arena scratch = {0};
        sound = settle(d->mesh, waiting.items[--waiting.count], &scratch, &waiting);
        surf_arena_free(&scratch);
    }
    free(waiting.items);
    return sound ? SURF_OK : surf_out_of_memory(err);
}

surf_status surf_flatten_patches(surf_context *ctx, surf_cut_mesh *mesh, surf_error *err) {
    surf_arena arena = {0};
    division d = {.mesh = mesh};
    run all = {SURF_NEW(&arena, uint32_t, mesh->count), mesh->count};
    if (all.triangles) surf_sets_init(all.triangles, all.count);
    surf_status status = all.triangles && add_parts(mesh, all, &arena, &d.patches)
                             ? surf_parallel_try(ctx, "unwrapping", d.patches.count,
                                                 PATCHES_PER_CHUNK, settle_patches, &d, err)
                             : surf_out_of_memory(err);
    free(d.patches.items);
    surf_arena_free(&arena);
    return status;
}
