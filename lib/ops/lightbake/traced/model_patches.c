/* Groups texels into patches, which share what they learn of where their light comes from. */
#include "ops/lightbake/traced/model.h"

#define TILE_TEXELS (SURF_PATCH_SIDE * SURF_PATCH_SIDE)
#define REACH (1.5F * SURF_PATCH_SIDE) /* texels, from a patch's first site */
#define ALIKE 0.8F                     /* the cosine between normals */

typedef struct patch_walk {
    const surf_bake *bake;
    surf_patch_visitor *visit;
    void *user;
} patch_walk;

static bool belongs_with(const surf_bake *bake, const surf_site *first, const surf_site *site) {
    float reach = REACH * bake->facets[first->triangle].texel_size;
    surf_vec3 step = surf_sub(site->origin, first->origin);
    return surf_dot(step, step) <= reach * reach && surf_dot(site->normal, first->normal) > ALIKE &&
           !((site->flags ^ first->flags) & SURF_SITE_BURIED);
}

static void measure(const surf_bake *bake, surf_patch *patch) {
    const surf_site *first = &bake->sites[patch->texels[0]];
    surf_vec3 low = first->origin, high = low, normals = {0, 0, 0};
    for (uint32_t i = 0; i < patch->count; i++) {
        const surf_site *site = &bake->sites[patch->texels[i]];
        low = surf_min3(low, site->origin);
        high = surf_max3(high, site->origin);
        normals = surf_add(normals, site->normal);
    }
    patch->middle = surf_scale(surf_add(low, high), 0.5F);
    patch->normal = surf_unit(normals);
    /* Supersamples lie up to a texel beyond the sites. */
    patch->radius = surf_length(surf_sub(high, low)) / 2 + bake->facets[first->triangle].texel_size;
    patch->spread = 0;
    for (uint32_t i = 0; i < patch->count; i++) {
        float apart = surf_length(surf_sub(bake->sites[patch->texels[i]].normal, patch->normal));
        patch->spread = SURF_MAX(patch->spread, apart);
    }
}

static void visit_tile(const patch_walk *walk, size_t *texels, uint32_t count, uint32_t slot) {
    const surf_bake *bake = walk->bake;
    while (count) {
        const surf_site *first = &bake->sites[texels[0]];
        surf_patch patch = {1, .texels = {texels[0]}};
        uint32_t left = 0;
        for (uint32_t i = 1; i < count; i++)
            if (belongs_with(bake, first, &bake->sites[texels[i]]))
                patch.texels[patch.count++] = texels[i];
            else
                texels[left++] = texels[i];
        count = left;
        measure(bake, &patch);
        walk->visit(walk->user, &patch, slot);
    }
}

static void visit_tiles(void *user, surf_chunk chunk) {
    const patch_walk *walk = user;
    const surf_bake *bake = walk->bake;
    size_t across = surf_ceil_div(bake->width, SURF_PATCH_SIDE);
    for (size_t tile = chunk.begin; tile < chunk.end; tile++) {
        size_t texels[TILE_TEXELS];
        uint32_t count = 0;
        /* In Morton order, so that any run of a patch's texels lies close together. */
        for (size_t i = 0; i < (size_t)TILE_TEXELS; i++) {
            size_t x = tile % across * SURF_PATCH_SIDE + ((i & 1) | (i >> 1 & 2) | (i >> 2 & 4));
            size_t y =
                tile / across * SURF_PATCH_SIDE + ((i >> 1 & 1) | (i >> 2 & 2) | (i >> 3 & 4));
            if (x < bake->width && y < bake->rows && bake->sites[y * bake->width + x].flags)
                texels[count++] = y * bake->width + x;
        }
        visit_tile(walk, texels, count, chunk.slot);
    }
}

void surf_bake_each_patch(const surf_bake *bake, const char *stage, surf_patch_visitor *visit,
                          void *user) {
    size_t tiles =
        surf_ceil_div(bake->width, SURF_PATCH_SIDE) * surf_ceil_div(bake->rows, SURF_PATCH_SIDE);
    surf_parallel_stage(bake->ctx, stage, tiles, 8, visit_tiles, &(patch_walk){bake, visit, user});
}

size_t surf_patch_pilot(const surf_patch *patch, uint32_t number, uint32_t count) {
    return patch->texels[(2 * number + 1) * patch->count / (2 * count)];
}
