/* New UVs from end to end: where to cut, how large a picture, and the primitives' new vertices. */
#include "geom/asset/reunwrap_parts.h"
#include "geom/asset/sets.h"
#include "geom/asset/tangents.h"
#include "geom/asset/topology.h"
#include "geom/uv/pieces.h"
#include "geom/uv/unwrap.h"
#include "image/sampler.h"

enum { LEAST_SIDE = SURF_DEFAULT_SET_SIDE, GREATEST_SIDE = 4096 };
/* A size is enough if it has this many texels for each old one, gaps and waste included. */
#define TEXELS_PER_OLD_TEXEL 1.0
/* The gap is this share of the side, which keeps charts apart in the mips down to that size; but
 * its corners may take no more than this share of the picture. */
enum { SIDE_PER_GAP = 256, LEAST_GAP = 2, PICTURE_PER_GAP_CORNERS = 100 };
/* In linear light. A step in colour that is larger gets a seam, which keeps it crisp. */
#define LEAST_COLOR_STEP 0.04F
/* A dense mesh with steps on more than this share of its edges is noisy, and gets no such seams. */
enum { DENSE_CORNERS = 30000, EDGES_PER_STEP = 8 };

bool surf_is_carried(const surf_reunwrap_params *params, const surf_material *material,
                     size_t index) {
    const surf_texture *texture = surf_material_texture(material, index);
    if (!texture->picture && !texture->image) return false;
    if (texture->uv_set == params->uv_set) return true;
    if (index < SURF_TEXTURE_ROLES) return params->for_painting && index <= SURF_TEXTURE_NORMAL;
    return params->for_painting && /* since the tangents change */
           material->extra_textures[index - SURF_TEXTURE_ROLES].content >= SURF_CONTENT_NORMAL;
}

/* A primitive's variants share its UVs, so taking one material takes them all. */
static bool *close_over_variants(const surf_asset *asset, const bool *given, surf_arena *arena) {
    size_t count = SURF_MAX(asset->materials.count, (size_t)1);
    bool *taken = SURF_NEW(arena, bool, count);
    uint32_t *groups = SURF_NEW(arena, uint32_t, count);
    if (arena->failed) return NULL;
    surf_sets_init(groups, count);
    for (size_t i = 0; i < asset->primitives.count; i++)
        for (size_t k = 0; k < asset->primitives.items[i].variant_count; k++)
            surf_sets_join(groups, asset->primitives.items[i].material,
                           asset->primitives.items[i].variant_materials[k]);
    for (uint32_t m = 0; m < count; m++) taken[surf_sets_find(groups, m)] |= !given || given[m];
    for (uint32_t m = 0; m < count; m++) taken[m] = taken[surf_sets_find(groups, m)];
    return taken;
}

static surf_primitive *primitive_of(const surf_carrying *c, size_t part) {
    return &c->asset->primitives.items[c->gathered.parts[part].primitive];
}

static surf_status load_pictures(const surf_carrying *c, bool *any, surf_error *err) {
    for (size_t m = 0; m < c->asset->materials.count; m++) {
        surf_material *material = &c->asset->materials.items[m];
        surf_texture *texture;
        for (size_t i = 0; c->params.materials[m] && (texture = surf_material_texture(material, i));
             i++) {
            if (!surf_is_carried(&c->params, material, i)) continue;
            SURF_TRY(surf_asset_load(c->asset, texture, err));
            *any |= texture->image != NULL;
            if (texture->image) continue;
            surf_warn(c->ctx,
                      "the material \"%.100s\" loses a picture that could not be read, and "
                      "so cannot follow the new UVs",
                      material->name);
            *texture = (surf_texture){0};
            material->changed = true;
        }
    }
    return SURF_OK;
}

/* ---- Seams that the look asks for ------------------------------------------------------------ */

static const surf_material *material_at(const surf_carrying *c, size_t triangle) {
    return &c->asset->materials.items[primitive_of(c, c->gathered.part_of[triangle])->material];
}

/* Just inside the middle of an edge. `c->uvs` holds the base colour's old UVs. */
static surf_vec3 color_by_edge(const surf_carrying *c, size_t edge) {
    float weights[3] = {0.495F, 0.495F, 0.495F};
    weights[(edge + 2) % 3] = 0.01F;
    uint32_t t = (uint32_t)(edge / 3);
    const surf_material *material = material_at(c, t);
    surf_color tint = {1, 1, 1, 1}, color = tint;
    if (c->params.for_painting)
        tint = surf_model_color_at(c->gathered.model, t, weights[1], weights[2]);
    if (surf_is_carried(&c->params, material, SURF_TEXTURE_BASE_COLOR)) {
        surf_texture texture = material->textures[SURF_TEXTURE_BASE_COLOR];
        texture.transformed = false;
        color = surf_texture_sample(&texture, true,
                                    surf_blend2(c->uvs + 3 * (size_t)t, weights[1], weights[2]));
    }
    return (surf_vec3){color.r * tint.r, color.g * tint.g, color.b * tint.b};
}

static bool same_paint(const surf_carrying *c, size_t a, size_t b) {
    const surf_color *colors = c->gathered.model->colors;
    return c->uvs[a].x == c->uvs[b].x && c->uvs[a].y == c->uvs[b].y &&
           (!colors || (colors[a].r == colors[b].r && colors[a].g == colors[b].g &&
                        colors[a].b == colors[b].b));
}

enum { COLOR_STEP = 1, MATERIAL_BORDER = 2 };

static uint8_t seam_between(const surf_carrying *c, size_t edge, size_t twin) {
    if (material_at(c, edge / 3) != material_at(c, twin / 3)) return MATERIAL_BORDER;
    if (same_paint(c, edge, surf_next_corner(twin)) && same_paint(c, surf_next_corner(edge), twin))
        return 0;
    surf_vec3 step = surf_sub(color_by_edge(c, edge), color_by_edge(c, twin));
    return surf_length(step) > LEAST_COLOR_STEP ? COLOR_STEP : 0;
}

static surf_status find_seams(const surf_carrying *c, surf_arena *scratch, uint8_t *seams,
                              surf_error *err) {
    const surf_gathered *g = &c->gathered;
    size_t corners = 3 * g->model->triangle_count, steps = 0;
    uint32_t *vertex_of = SURF_NEW(scratch, uint32_t, corners);
    uint32_t *twin_of = SURF_NEW(scratch, uint32_t, corners);
    if (scratch->failed) return surf_out_of_memory(err);
    SURF_TRY(surf_weld(g->shown, corners, vertex_of, NULL, err));
    SURF_TRY(surf_edge_twins(vertex_of, corners, twin_of, err));
    for (size_t i = 0; i < g->part_count; i++) {
        const surf_material *material = material_at(c, g->parts[i].first_triangle);
        surf_gathered_uvs(c->asset, &g->parts[i], &material->textures[SURF_TEXTURE_BASE_COLOR],
                          c->uvs);
    }
    for (size_t edge = 0; edge < corners; edge++) {
        size_t twin = twin_of[edge];
        if (twin == SURF_NO_TWIN || twin < edge) continue;
        if (g->model->object_of[edge / 3] != g->model->object_of[twin / 3]) continue;
        seams[edge] = seam_between(c, edge, twin);
        steps += seams[edge] == COLOR_STEP;
    }
    if (corners > DENSE_CORNERS && 2 * steps * EDGES_PER_STEP > corners)
        for (size_t edge = 0; edge < corners; edge++) seams[edge] &= MATERIAL_BORDER;
    return SURF_OK;
}

/* ---- The layout ------------------------------------------------------------------------------ */

/* How many texels of its finest picture a part shows, counting repeats. */
static double old_texels(const surf_carrying *c, size_t part) {
    const surf_primitive *primitive = primitive_of(c, part);
    const surf_vec2 *uvs = c->uvs + 3 * c->gathered.parts[part].first_triangle;
    double most = 0;
    for (size_t k = 0; c->asset->materials.count && k <= primitive->variant_count; k++) {
        const surf_material *material =
            &c->asset->materials.items[surf_primitive_choice(primitive, k)];
        const surf_texture *texture;
        for (size_t i = 0; (texture = surf_material_texture(material, i)); i++) {
            if (!surf_is_carried(&c->params, material, i)) continue;
            surf_gathered_uvs(c->asset, &c->gathered.parts[part], texture, c->uvs);
            double area = 0;
            for (size_t t = 0; t < primitive->triangle_count; t++)
                area += fabs(surf_uv_area(uvs + 3 * t));
            most = SURF_MAX(most, area * (double)surf_image_area(texture->image));
        }
    }
    return most;
}

static void choose_size(surf_carrying *c, size_t charts) {
    enum { TEXELS_PER_CHART = 64 };
    double old = 0;
    for (size_t i = 0; i < c->gathered.part_count; i++) old += old_texels(c, i);
    double needed = SURF_MAX(old * TEXELS_PER_OLD_TEXEL, (double)charts * TEXELS_PER_CHART);
    uint32_t side = LEAST_SIDE;
    while (side < GREATEST_SIDE && (double)side * side < needed) side *= 2;
    c->params.width = c->params.height = side;
    c->needs_base_color = c->params.for_painting && side > LEAST_SIDE;
}

static uint32_t gap_for(const surf_reunwrap_params *params, size_t charts) {
    uint64_t area = (uint64_t)params->width * params->height;
    uint32_t gap = SURF_MAX(SURF_MIN(params->width, params->height) / SIDE_PER_GAP, LEAST_GAP);
    while (gap > LEAST_GAP && (uint64_t)charts * gap * gap * PICTURE_PER_GAP_CORNERS > area) gap--;
    return gap;
}

static surf_status lay_out(surf_carrying *c, bool has_look, surf_unwrap_facts *facts,
                           surf_error *err) {
    surf_model shown = surf_gathered_view(&c->gathered, NULL);
    shown.positions = c->gathered.shown;
    surf_arena scratch = {0};
    uint8_t *seams = SURF_NEW(&c->gathered.model->arena, uint8_t, 3 * shown.triangle_count);
    if (!seams) return surf_out_of_memory(err);
    surf_status status = has_look ? find_seams(c, &scratch, seams, err) : SURF_OK;
    surf_arena_free(&scratch);
    SURF_TRY(status);
    surf_uv_charts charts;
    SURF_TRY(surf_uv_cut(c->ctx, &shown, &(surf_cut_params){.seams = seams}, &charts, err));
    if (!c->params.width) choose_size(c, charts.count);
    surf_pack_params pack = {c->params.width, c->params.height,
                             c->params.gap ? c->params.gap : gap_for(&c->params, charts.count), 0};
    status = surf_uv_lay_out(&shown, &charts, &pack, c->uvs, facts, err);
    surf_arena_free(&charts.arena);
    return status;
}

/* ---- The primitives -------------------------------------------------------------------------- */

/* A file's tangents are those of its normal map's UVs, or else of set 0. */
static bool turns_tangents(const surf_carrying *c, const surf_primitive *primitive) {
    const surf_material *material = surf_asset_material(c->asset, primitive->material);
    const surf_texture *normal = material ? &material->textures[SURF_TEXTURE_NORMAL] : NULL;
    if (c->params.tangents) return true;
    if (normal && (normal->picture || normal->image))
        return surf_is_carried(&c->params, material, SURF_TEXTURE_NORMAL);
    return primitive->tangents && c->params.uv_set == 0;
}

static surf_status make_tangents(const surf_gathered *g, surf_vec2 *uvs, surf_tangent **out,
                                 surf_error *err) {
    surf_model view = surf_gathered_view(g, uvs);
    view.tangents = NULL;
    *out = SURF_NEW(&g->model->arena, surf_tangent, 3 * view.triangle_count);
    return *out ? surf_model_tangents(&view, 0, *out, err) : surf_out_of_memory(err);
}

static surf_status renew_primitives(const surf_carrying *c, const bool *turned, surf_error *err) {
    for (size_t i = 0; i < c->gathered.part_count; i++) {
        surf_primitive *primitive = primitive_of(c, i);
        size_t first = 3 * c->gathered.parts[i].first_triangle;
        if (c->params.for_painting && primitive->colors) {
            primitive->colors = NULL;
            primitive->changed |= SURF_HAS_COLORS;
        }
        surf_new_corners corners = {c->params.uv_set, c->uvs + first, NULL};
        if (turned[i] && primitive->normals) corners.tangents = c->tangents + first;
        SURF_TRY(surf_primitive_split(c->asset, primitive, corners, err));
    }
    return SURF_OK;
}

static surf_status reunwrap_gathered(surf_carrying *c, surf_unwrap_facts *facts, surf_error *err) {
    surf_gathered *g = &c->gathered;
    c->uvs = SURF_NEW(&g->model->arena, surf_vec2, 3 * g->model->triangle_count);
    bool *turned = SURF_NEW(&g->model->arena, bool, g->part_count), any_turned = false;
    if (g->model->arena.failed) return surf_out_of_memory(err);
    bool has_pictures = false;
    SURF_TRY(load_pictures(c, &has_pictures, err));
    bool has_look = has_pictures || (c->params.for_painting && g->model->colors) ||
                    (g->part_count > 1 && c->asset->materials.count > 1);
    SURF_TRY(lay_out(c, has_look, facts, err));
    for (size_t i = 0; i < g->part_count; i++)
        any_turned |= turned[i] = turns_tangents(c, primitive_of(c, i));
    if (any_turned || has_pictures) SURF_TRY(make_tangents(g, c->uvs, &c->tangents, err));
    if (has_pictures || c->params.for_painting) SURF_TRY(surf_carry_pictures(c, err));
    return renew_primitives(c, turned, err);
}

surf_status surf_reunwrap(surf_context *ctx, surf_asset *asset, const surf_reunwrap_params *params,
                          surf_unwrap_facts *facts, surf_error *err) {
    SURF_TRY(surf_asset_check(asset, err));
    surf_arena arena = {0};
    surf_carrying c = {.ctx = ctx, .asset = asset, .params = *params};
    if (facts) *facts = (surf_unwrap_facts){.stretch = 1};
    c.params.materials = close_over_variants(asset, params->materials, &arena);
    surf_status status = c.params.materials ? surf_gather_primitives(asset, c.params.materials,
                                                                     false, &c.gathered, err)
                                            : surf_out_of_memory(err);
    if (status == SURF_OK && c.gathered.part_count) status = reunwrap_gathered(&c, facts, err);
    surf_gathered_free(&c.gathered);
    surf_arena_free(&arena);
    return status;
}

static surf_status remake_tangents(surf_asset *asset, const surf_gathered *g, uint32_t uv_set,
                                   surf_error *err) {
    surf_vec2 *uvs = SURF_NEW(&g->model->arena, surf_vec2, 3 * g->model->triangle_count);
    if (!uvs) return surf_out_of_memory(err);
    for (size_t i = 0; i < g->part_count; i++)
        surf_gathered_uvs(asset, &g->parts[i], &(surf_texture){.uv_set = uv_set}, uvs);
    surf_tangent *tangents;
    SURF_TRY(make_tangents(g, uvs, &tangents, err));
    for (const surf_gathered_part *part = g->parts; part < g->parts + g->part_count; part++) {
        surf_primitive *primitive = &asset->primitives.items[part->primitive];
        surf_new_corners corners = {.tangents = tangents + 3 * part->first_triangle};
        if (primitive->tangents) SURF_TRY(surf_primitive_split(asset, primitive, corners, err));
    }
    return SURF_OK;
}

surf_status surf_remake_tangents(surf_asset *asset, const bool *materials, uint32_t uv_set,
                                 surf_error *err) {
    surf_gathered g;
    SURF_TRY(surf_gather_primitives(asset, materials, false, &g, err));
    surf_status status = g.part_count ? remake_tangents(asset, &g, uv_set, err) : SURF_OK;
    surf_gathered_free(&g);
    return status;
}
