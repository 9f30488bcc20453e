/* Hides UV seams. Along each, the two charts must give the same light when filtered; the texels are
 * moved to the nearest values that do, by Kaczmarz's method of projecting onto one such condition
 * after another. */
#include "geom/uv/charts.h"
#include "ops/lightbake/traced/model.h"

#include <stdlib.h>

#define STITCHES_PER_TEXEL 2
#define MAX_STITCHES_PER_TEXEL 2 /* of the whole lightmap, however the UVs lie */
#define ROUNDS 12
#define SMOOTH 0.995F /* the cosine between normals that are taken to be the same */

typedef struct stitch {
    surf_bilinear sides[2];
} stitch;

typedef struct stitch_list {
    SURF_ARRAY(stitch) made;
    size_t tried;
} stitch_list;

/* The point `along` an edge, from the corner that names it to the next. */
static surf_texel edge_point(uint32_t edge, float along) {
    surf_texel point = {.triangle = edge / 3};
    point.weights[edge % 3] = 1 - along;
    point.weights[(edge + 1) % 3] = along;
    return point;
}

static bool is_seam(const surf_bake *bake, uint32_t edge, uint32_t twin) {
    const surf_model *model = bake->model;
    const surf_vec2 *uvs = model->uvs[bake->uv_set];
    uint32_t end = surf_edge_end(edge), twin_end = surf_edge_end(twin);
    bool same_uvs = uvs[edge].x == uvs[twin_end].x && uvs[edge].y == uvs[twin_end].y &&
                    uvs[end].x == uvs[twin].x && uvs[end].y == uvs[twin].y;
    return !same_uvs && surf_model_has_uvs(model, edge / 3, bake->uv_set) &&
           surf_model_has_uvs(model, twin / 3, bake->uv_set);
}

/* Fills one side's taps, and gives the site of the nearest. NULL if they cannot all be changed. */
static const surf_site *find_side(const surf_bake *bake, surf_texel point, surf_bilinear *taps) {
    const surf_vec2 *uvs = &bake->model->uvs[bake->uv_set][3 * (size_t)point.triangle];
    *taps = surf_bilinear_at(surf_blend2(uvs, point.weights[1], point.weights[2]), bake->width,
                             bake->height);
    int nearest = 0;
    for (int i = 0; i < 4; i++) {
        if (bake->padding.source[taps->texel[i]] == SURF_PAD_NONE) {
            if (taps->weight[i] > 0.01F) return NULL;
            taps->weight[i] = 0;
        }
        if (taps->weight[i] > taps->weight[nearest]) nearest = i;
    }
    return &bake->sites[bake->padding.source[taps->texel[nearest]]];
}

static float edge_texels(const surf_bake *bake, uint32_t edge) {
    const surf_vec2 *uvs = bake->model->uvs[bake->uv_set];
    surf_vec2 a = uvs[edge], b = uvs[surf_edge_end(edge)];
    return SURF_MAX(fabsf(b.x - a.x) * (float)bake->width, fabsf(b.y - a.y) * (float)bake->height);
}

static bool add_seam(const surf_bake *bake, uint32_t edge, uint32_t twin, stitch_list *stitches) {
    float length = SURF_MAX(edge_texels(bake, edge), edge_texels(bake, twin));
    if (length > (float)(bake->width + bake->height)) return true;
    uint32_t count = (uint32_t)(length * STITCHES_PER_TEXEL) + 1;
    stitches->tried += count;
    for (uint32_t i = 0; i < count; i++) {
        float along = ((float)i + 0.5F) / (float)count;
        stitch fresh;
        const surf_site *near = find_side(bake, edge_point(edge, along), &fresh.sides[0]);
        const surf_site *far = find_side(bake, edge_point(twin, 1 - along), &fresh.sides[1]);
        /* A wall may stand on the seam. */
        if (!near || !far || !surf_bake_sites_meet(bake, near, far)) continue;
        if (!SURF_PUSH(stitches->made, fresh)) return false;
    }
    return true;
}

static void pull_together(const stitch *at, surf_vec3 *light) {
    surf_vec3 gap = {0, 0, 0};
    float stiffness = 0;
    for (int i = 0; i < 8; i++) {
        float weight = at->sides[i / 4].weight[i % 4];
        gap = surf_along(gap, light[at->sides[i / 4].texel[i % 4]], i < 4 ? weight : -weight);
        stiffness += weight * weight;
    }
    /* Half way, since the conditions cannot all hold and full steps would make them ring. */
    gap = surf_scale(gap, 0.5F / stiffness);
    for (int i = 0; i < 8; i++) {
        float weight = at->sides[i / 4].weight[i % 4];
        surf_vec3 *texel = &light[at->sides[i / 4].texel[i % 4]];
        *texel = surf_max3((surf_vec3){0, 0, 0}, surf_along(*texel, gap, i < 4 ? -weight : weight));
    }
}

surf_status surf_bake_stitch(surf_bake *bake, surf_vec3 *light, surf_error *err) {
    uint32_t *twins = SURF_NEW(&bake->arena, uint32_t, 3 * bake->model->triangle_count);
    if (!twins) return surf_out_of_memory(err);
    SURF_TRY(surf_smooth_twins(bake->model, SMOOTH, twins, err));
    stitch_list stitches = {0};
    size_t most = MAX_STITCHES_PER_TEXEL * surf_bake_area(bake);
    bool fine = true;
    for (uint32_t edge = 0; edge < 3 * bake->model->triangle_count && fine; edge++)
        if (twins[edge] < edge && stitches.tried < most && is_seam(bake, edge, twins[edge]))
            fine = add_seam(bake, edge, twins[edge], &stitches);
    for (int round = 0; round < ROUNDS && fine; round++)
        for (size_t i = 0; i < stitches.made.count; i++)
            pull_together(&stitches.made.items[i], light);
    free(stitches.made.items);
    return fine ? SURF_OK : surf_out_of_memory(err);
}
