/* Which texture sets get new UVs. To tell whether one has texels of its own, points are spread
 * evenly over their surface, and each looks at its place in a coarse texel map. */
#include "geom/asset/reunwrap_parts.h"
#include "geom/asset/sets.h"
#include "geom/uv/pieces.h"

#define MAX_POOR_SHARE 0.25
/* Next to none is less than this share of the texels that filling the picture would give. */
#define LEAST_DENSITY 0.01
/* UVs that cover the picture this many times over need no map to tell that they share it. */
#define SURELY_TILING 4
enum { PROBE_SIDE = 512, PROBES = 16384 };

/* Of the R2 sequence (Roberts 2018), folded into a triangle. */
static surf_vec2 probe_uv(const surf_vec2 uvs[3], uint32_t number) {
    float u = (float)(number * 0xc13fa9a9U >> 8) / (1 << 24);
    float v = (float)(number * 0x91e10da5U >> 8) / (1 << 24);
    return u + v > 1 ? surf_blend2(uvs, 1 - u, 1 - v) : surf_blend2(uvs, u, v);
}

static bool is_shared(const surf_texel_map *map, surf_vec2 uv) {
    int32_t x = surf_wrap(surf_floor_to_int((double)uv.x * PROBE_SIDE), PROBE_SIDE);
    int32_t y = surf_wrap(surf_floor_to_int((double)uv.y * PROBE_SIDE), PROBE_SIDE);
    return map->cover[y * PROBE_SIDE + x] > SURF_TEXEL_INSIDE;
}

static double poor_share(const surf_gathered *g, const surf_vec2 *uvs, const surf_texel_map *map,
                         double surface) {
    uint32_t probes = 0, poor = 0;
    double passed = 0;
    for (size_t t = 0; t < g->model->triangle_count; t++) {
        double share = surf_triangle_area(g->shown + 3 * t) / surface;
        bool sparse = fabs(surf_uv_area(uvs + 3 * t)) < LEAST_DENSITY * share;
        for (passed += share; probes + 0.5 < passed * PROBES;) {
            probes++;
            poor += sparse || is_shared(map, probe_uv(uvs + 3 * t, probes));
        }
    }
    return (double)poor / PROBES;
}

static surf_texture placement_of(const surf_asset *asset, uint32_t material,
                                 const surf_texture *given) {
    return given ? *given : surf_material_placement(&asset->materials.items[material]);
}

static bool lacks_uvs(const surf_asset *asset, const bool *materials, const surf_texture *given) {
    for (size_t i = 0; i < asset->primitives.count; i++) {
        const surf_primitive *primitive = &asset->primitives.items[i];
        for (size_t k = 0; primitive->triangle_count && k <= primitive->variant_count; k++) {
            uint32_t number = surf_primitive_choice(primitive, k);
            if (materials[number] && !primitive->uvs[placement_of(asset, number, given).uv_set])
                return true;
        }
    }
    return false;
}

static surf_status judge(surf_context *ctx, const surf_asset *asset, const bool *materials,
                         const surf_texture *given, surf_gathered *g, bool *out, surf_error *err) {
    surf_vec2 *uvs = SURF_NEW(&g->model->arena, surf_vec2, 3 * g->model->triangle_count);
    if (!uvs) return surf_out_of_memory(err);
    for (size_t i = 0; i < g->part_count; i++) {
        const surf_primitive *primitive = &asset->primitives.items[g->parts[i].primitive];
        size_t choice = 0;
        while (!materials[surf_primitive_choice(primitive, choice)]) choice++;
        surf_texture placement =
            placement_of(asset, surf_primitive_choice(primitive, choice), given);
        surf_gathered_uvs(asset, &g->parts[i], &placement, uvs);
    }
    double surface = 0, covered = 0;
    for (size_t t = 0; t < g->model->triangle_count; t++) {
        surface += surf_triangle_area(g->shown + 3 * t);
        covered += fabs(surf_uv_area(uvs + 3 * t));
    }
    *out = covered > SURELY_TILING;
    if (*out || !(surface > 0 && surface < INFINITY)) return SURF_OK;
    surf_model view = surf_gathered_view(g, uvs);
    surf_texel_params params = {PROBE_SIDE, PROBE_SIDE, .centers_only = true};
    surf_texel_map *map;
    surf_status status = surf_texel_map_create(ctx, &view, &params, &map, err);
    *out = status != SURF_OK || poor_share(g, uvs, map, surface) > MAX_POOR_SHARE;
    surf_texel_map_destroy(map);
    /* Slivers that wrap too often to be drawn have no texels of their own either. */
    return status == SURF_E_LIMIT ? SURF_OK : status;
}

/* The UVs are those of `placement`, or if that is NULL of each material's own maps. */
static surf_status needs_unwrap(surf_context *ctx, const surf_asset *asset, const bool *materials,
                                const surf_texture *placement, bool *out, surf_error *err) {
    *out = lacks_uvs(asset, materials, placement);
    if (*out) return SURF_OK;
    surf_gathered g;
    SURF_TRY(surf_gather_primitives(asset, materials, true, &g, err));
    surf_status status =
        g.part_count ? judge(ctx, asset, materials, placement, &g, out, err) : SURF_OK;
    surf_gathered_free(&g);
    return status;
}

/* Whether a material has pictures to paint on, and all of them are swatches. */
static surf_status has_only_swatches(surf_asset *asset, surf_material *material, bool *out,
                                     surf_error *err) {
    *out = false;
    for (int role = SURF_TEXTURE_BASE_COLOR; role <= SURF_TEXTURE_OCCLUSION; role++) {
        surf_texture *texture = &material->textures[role];
        SURF_TRY(surf_asset_load(asset, texture, err));
        if (!texture->image) continue;
        *out = surf_is_swatch(texture->image);
        if (!*out) break;
    }
    return SURF_OK;
}

static surf_status set_needs_unwrap(surf_context *ctx, surf_asset *asset,
                                    const surf_texture_set *set, const surf_reunwrap_params *params,
                                    bool *out, surf_error *err) {
    const surf_texture plain = {.uv_set = params->uv_set};
    SURF_TRY(needs_unwrap(ctx, asset, params->materials, params->for_painting ? NULL : &plain, out,
                          err));
    if (*out || !params->for_painting) return SURF_OK;
    for (size_t i = 0; i < set->material_count && !*out; i++)
        if (params->materials[set->materials[i]])
            SURF_TRY(
                has_only_swatches(asset, &asset->materials.items[set->materials[i]], out, err));
    return surf_asset_stow(ctx, asset, err);
}

surf_status surf_reunwrap_sets(surf_run *run, surf_asset *asset, const surf_set_list *sets,
                               uint32_t mode, const surf_reunwrap_params *params, surf_error *err) {
    surf_fact_list(run, "unwrapped[]");
    bool *taken = SURF_NEW(&run->arena, bool, asset->materials.count), holds_pictures = false;
    if (!taken) return surf_out_of_memory(err);
    surf_reunwrap_params own = *params;
    own.materials = taken;
    for (size_t i = 0; i < sets->count && mode != SURF_UNWRAP_NEVER; i++) {
        const surf_texture_set *set = &sets->items[i];
        bool always = mode == SURF_UNWRAP_ALWAYS, needed = false;
        memset(taken, 0, asset->materials.count * sizeof *taken);
        for (const uint32_t *m = set->materials; m < set->materials + set->material_count; m++)
            needed |= taken[*m] = always || !params->materials || params->materials[*m];
        if (needed && !always) SURF_TRY(set_needs_unwrap(run->ctx, asset, set, &own, &needed, err));
        if (!needed) continue;
        if (holds_pictures) SURF_TRY(surf_asset_stow(run->ctx, asset, err));
        surf_unwrap_facts facts;
        surf_status status = surf_reunwrap(run->ctx, asset, &own, &facts, err);
        if (status != SURF_OK) surf_error_prefix(err, "unwrapping \"%.100s\"", set->name);
        SURF_TRY(status);
        if (facts.charts) surf_fact_text(run, "unwrapped[]", set->name);
        holds_pictures = true;
    }
    return SURF_OK;
}
