#include "geom/view/preview_surface.h"

#include "geom/asset/tangents.h"

#include <string.h>

#define SATIN 0.6F /* the roughness of a material that gives none */
#define CLAY 0.47F /* in place of a plain white, which would show no form */
/* Blended alpha below the first is a hole, and from the second on solid. */
#define LEAST_ALPHA 0.004F
#define SOLID_ALPHA 0.996F
#define FROST 0.8F /* the share of its light that the roughest glass scatters, as if matt */

typedef struct ready_map {
    const surf_mipmap *mipmap; /* NULL if there is no picture */
    surf_sampler sampler;
    uint32_t uv_set, channel;
    const float *transform; /* may be NULL */
} ready_map;

typedef struct surf_ready_material {
    const surf_material *given;
    /* What shows where there is no map. */
    surf_vec3 color, emissive;
    float roughness, metallic, cutoff;
    bool blends, transmits; /* only in a translucent scene */
    ready_map maps[SURF_TEXTURE_ROLES];
} ready_material;

/* Materials share pictures, and so mipmaps. */
typedef struct shared_mipmap {
    surf_mipmap mipmap;
    bool no_mips;
    struct shared_mipmap *next;
} shared_mipmap;

typedef struct preparation {
    surf_context *ctx;
    surf_arena *arena;
    surf_preview_surfaces *surfaces;
    shared_mipmap *mipmaps;
} preparation;

surf_material surf_preview_plain_material(void) {
    surf_material material = surf_default_material();
    material.metallic = 1;
    return material;
}

/* Blended materials are cut in shadows, and in a scene that is not translucent. */
static float cutoff_of(const surf_material *material) {
    if (material->alpha_mode == SURF_ALPHA_OPAQUE) return 0;
    return material->alpha_mode == SURF_ALPHA_MASK ? material->alpha_cutoff : 0.5F;
}

static void settle_factors(ready_material *ready) {
    const surf_material *m = ready->given;
    const surf_texture *glow = &m->textures[SURF_TEXTURE_EMISSIVE];
    ready->color = (surf_vec3){m->base_color.r, m->base_color.g, m->base_color.b};
    if (glow->image || !glow->name) ready->emissive = m->emissive;
    /* Fully rough metal is what glTF makes of factors that nobody set, or that await a picture. */
    bool unset = m->roughness >= 1 && m->metallic >= 1;
    ready->roughness = unset ? SATIN : m->roughness;
    ready->metallic = unset ? 0 : m->metallic;
    ready->cutoff = cutoff_of(m);
}

static const surf_mipmap *share_mipmap(preparation *p, const surf_texture *map, bool weigh) {
    for (const shared_mipmap *s = p->mipmaps; s; s = s->next)
        if (s->mipmap.image == map->image && s->mipmap.weigh_by_alpha == weigh &&
            s->no_mips == map->no_mips)
            return &s->mipmap;
    shared_mipmap *made = SURF_NEW(p->arena, shared_mipmap, 1);
    if (!made) return NULL;
    *made = (shared_mipmap){surf_mipmap_of(map->image, weigh), map->no_mips, p->mipmaps};
    if (!map->no_mips) surf_mipmap_complete(p->ctx, &made->mipmap, p->arena);
    p->mipmaps = made;
    return &made->mipmap;
}

static ready_map prepare_map(preparation *p, const surf_texture *map, bool weigh) {
    if (!map->image || map->uv_set >= SURF_MAX_UV_SETS || !p->surfaces->model->uvs[map->uv_set])
        return (ready_map){0};
    const surf_mipmap *mipmap = share_mipmap(p, map, weigh);
    if (!mipmap) return (ready_map){0};
    surf_sampler sampler = {mipmap->levels[0].width,
                            mipmap->levels[0].height,
                            mipmap->level_count,
                            {map->wrap[0], map->wrap[1]},
                            map->nearest};
    return (ready_map){mipmap, sampler, map->uv_set, map->channel,
                       map->transformed ? map->transform : NULL};
}

static surf_status prepare_material(preparation *p, ready_material *ready, surf_error *err) {
    surf_preview_surfaces *surfaces = p->surfaces;
    const surf_material *m = ready->given;
    settle_factors(ready);
    if (m->hidden) return SURF_OK;
    for (int i = 0; i < SURF_TEXTURE_ROLES; i++)
        if (i != SURF_TEXTURE_HEIGHT && (i != SURF_TEXTURE_TRANSMISSION || ready->transmits))
            ready->maps[i] =
                prepare_map(p, &m->textures[i], i == SURF_TEXTURE_BASE_COLOR && ready->cutoff > 0);
    if (p->arena->failed) return surf_out_of_memory(err);
    if (m->unlit || ready->maps[SURF_TEXTURE_LIGHTMAP].mipmap) return SURF_OK;

    surfaces->any_lit = true;
    bool white = ready->color.x == 1 && ready->color.y == 1 && ready->color.z == 1;
    if (white && !ready->transmits && !ready->maps[SURF_TEXTURE_BASE_COLOR].mipmap &&
        !surfaces->model->colors)
        ready->color = (surf_vec3){CLAY, CLAY, CLAY};
    uint32_t set = ready->maps[SURF_TEXTURE_NORMAL].uv_set;
    if (!ready->maps[SURF_TEXTURE_NORMAL].mipmap || surfaces->tangents[set]) return SURF_OK;
    surfaces->tangents[set] = SURF_NEW(p->arena, surf_tangent, 3 * surfaces->model->triangle_count);
    if (!surfaces->tangents[set]) return surf_out_of_memory(err);
    return surf_model_tangents(surfaces->model, set, surfaces->tangents[set], err);
}

surf_status surf_preview_prepare(surf_context *ctx, const surf_preview_scene *scene,
                                 surf_arena *arena, surf_preview_surfaces *out, surf_error *err) {
    const surf_model *model = scene->model;
    size_t count = scene->material_count > 0 ? scene->material_count : model->material_count;
    *out = (surf_preview_surfaces){
        .model = model,
        .material_of = scene->triangle_materials ? scene->triangle_materials : model->material_of,
        .materials = SURF_NEW(arena, ready_material, count),
        .material_count = count,
        .srgb = surf_srgb()};
    if (!out->materials) return surf_out_of_memory(err);
    preparation p = {ctx, arena, out, NULL};
    for (size_t i = 0; i < count; i++) {
        ready_material *ready = &out->materials[i];
        ready->given = scene->material_count > 0 ? &scene->materials[i] : &model->materials[i];
        ready->blends = scene->translucent && ready->given->alpha_mode == SURF_ALPHA_BLEND;
        ready->transmits = scene->translucent && ready->given->transmission > 0;
        out->any_clear |= ready->blends || ready->transmits;
        SURF_TRY(prepare_material(&p, ready, err));
    }
    return SURF_OK;
}

static const ready_material *material_of(const surf_preview_surfaces *surfaces, uint32_t triangle) {
    return &surfaces->materials[SURF_MIN(surfaces->material_of[triangle],
                                         surfaces->material_count - 1)];
}

bool surf_preview_hides(const surf_preview_surfaces *surfaces, uint32_t triangle) {
    return material_of(surfaces, triangle)->given->hidden;
}

bool surf_preview_is_double_sided(const surf_preview_surfaces *surfaces, uint32_t triangle) {
    return material_of(surfaces, triangle)->given->double_sided;
}

static surf_vec2 uv_at(const ready_map *map, const surf_vec2 corners[3], surf_vec2 weights) {
    surf_vec2 uv = surf_blend2(corners, weights.x, weights.y);
    return map->transform ? surf_transform_uv(map->transform, uv) : uv;
}

/* A fragment, and the taps of the map that it read last. */
typedef struct reader {
    const surf_model *model;
    const surf_fragment *fragment;
    const ready_map *last;
    surf_taps *taps;
} reader;

static void find_taps(reader *r, const ready_map *map) {
    const surf_vec2 *corners = r->model->uvs[map->uv_set] + 3 * (size_t)r->fragment->triangle;
    surf_vec2 uv = uv_at(map, corners, r->fragment->at);
    surf_vec2 across = uv_at(map, corners, r->fragment->across);
    surf_vec2 down = uv_at(map, corners, r->fragment->down);
    surf_footprint footprint = {
        uv, {across.x - uv.x, across.y - uv.y}, {down.x - uv.x, down.y - uv.y}};
    surf_taps_find(&map->sampler, &footprint, r->taps);
    r->last = map;
}

/* False, leaving *out alone, where there is no picture or the triangle has no UVs for it. */
static inline bool read_map(reader *r, const ready_map *map, surf_vec4 *out) {
    if (!map->mipmap || !surf_model_has_uvs(r->model, r->fragment->triangle, map->uv_set))
        return false;
    if (!r->last || r->last->uv_set != map->uv_set || r->last->transform != map->transform ||
        memcmp(&r->last->sampler, &map->sampler, sizeof map->sampler) != 0)
        find_taps(r, map);
    *out = surf_taps_read(r->taps, map->mipmap);
    return true;
}

static bool is_hole(const void *user, uint32_t triangle, surf_vec2 weights) {
    const surf_preview_surfaces *surfaces = user;
    const ready_material *material = material_of(surfaces, triangle);
    surf_fragment point = {triangle, weights, weights, weights};
    surf_taps taps;
    reader r = {surfaces->model, &point, NULL, &taps};
    surf_vec4 albedo;
    return read_map(&r, &material->maps[SURF_TEXTURE_BASE_COLOR], &albedo) &&
           albedo[3] < material->cutoff;
}

surf_hole_test surf_preview_holes(const surf_preview_surfaces *surfaces, uint32_t triangle) {
    bool cut = material_of(surfaces, triangle)->cutoff > 0;
    return (surf_hole_test){cut ? is_hole : NULL, surfaces};
}

bool surf_preview_casts_shadow(const surf_preview_surfaces *surfaces, uint32_t triangle) {
    const ready_material *material = material_of(surfaces, triangle);
    return !(material->transmits && material->given->transmission > 0.5F) &&
           !(material->blends && material->given->base_color.a < 0.5F);
}

static float blended_alpha(const ready_material *material, reader *r) {
    const surf_fragment *f = r->fragment;
    surf_vec4 albedo = {1, 1, 1, 1};
    read_map(r, &material->maps[SURF_TEXTURE_BASE_COLOR], &albedo);
    return albedo[3] * material->given->base_color.a *
           surf_model_color_at(r->model, f->triangle, f->at.x, f->at.y).a;
}

static float alpha_at(const surf_preview_surfaces *surfaces, uint32_t triangle, surf_vec2 weights) {
    surf_fragment point = {triangle, weights, weights, weights};
    surf_taps taps;
    return blended_alpha(material_of(surfaces, triangle),
                         &(reader){surfaces->model, &point, NULL, &taps});
}

static bool is_not_solid(const void *user, uint32_t triangle, surf_vec2 weights) {
    return alpha_at(user, triangle, weights) < SOLID_ALPHA;
}

static bool is_empty(const void *user, uint32_t triangle, surf_vec2 weights) {
    return alpha_at(user, triangle, weights) < LEAST_ALPHA;
}

bool surf_preview_layer_holes(const surf_preview_surfaces *surfaces, uint32_t triangle,
                              surf_preview_layer layer, surf_hole_test *out) {
    const ready_material *material = material_of(surfaces, triangle);
    bool solid = layer == SURF_LAYER_SOLID;
    *out = surf_preview_holes(surfaces, triangle);
    if (material->blends) out->is_hole = solid ? is_not_solid : is_empty;
    return solid ? !material->transmits : material->transmits || material->blends;
}

/* As in KHR_materials_transmission, what passes is taken from the diffuse light, and metal passes
 * none. It is not bent. */
static void transmit(const ready_material *material, reader *r, surf_preview_surface *out) {
    const ready_map *map = &material->maps[SURF_TEXTURE_TRANSMISSION];
    surf_vec4 stored = {1, 1, 1, 1};
    read_map(r, map, &stored);
    float share = material->given->transmission * stored[map->channel & 3] * (1 - out->metallic) *
                  (1 - FROST * out->roughness * out->roughness);
    out->transmitted = surf_scale(out->albedo, share);
    out->albedo = surf_scale(out->albedo, 1 - share);
}

static surf_vec3 decoded(const surf_srgb_tables *srgb, surf_vec4 stored) {
    return (surf_vec3){surf_srgb_decode(srgb, stored[0]), surf_srgb_decode(srgb, stored[1]),
                       surf_srgb_decode(srgb, stored[2])};
}

static surf_vec3 normal_at(const surf_preview_surfaces *surfaces, const ready_material *material,
                           reader *r) {
    const surf_fragment *f = r->fragment;
    const surf_model *model = surfaces->model;
    surf_vec4 stored;
    if (!read_map(r, &material->maps[SURF_TEXTURE_NORMAL], &stored))
        return surf_unit(surf_blend3(model->normals + 3 * (size_t)f->triangle, f->at.x, f->at.y));
    surf_tangent_frame frame =
        surf_tangent_frame_at(model, surfaces->tangents[material->maps[SURF_TEXTURE_NORMAL].uv_set],
                              f->triangle, f->at.x, f->at.y);
    float scale = material->given->normal_scale;
    stored = stored * 2 - 1;
    surf_vec3 local = {stored[0] * scale,
                       stored[1] * (material->given->green == SURF_GREEN_DIRECTX ? -scale : scale),
                       stored[2]};
    return surf_tangent_to_world(&frame, local);
}

static void read_finish(const surf_preview_surfaces *surfaces, const ready_material *material,
                        reader *r, surf_preview_surface *out) {
    const surf_material *given = material->given;
    const ready_map *maps = material->maps;
    float roughness = material->roughness, metallic = material->metallic, openness = 1;
    surf_vec4 stored;
    if (read_map(r, &maps[SURF_TEXTURE_ROUGHNESS], &stored))
        roughness = stored[maps[SURF_TEXTURE_ROUGHNESS].channel & 3] * given->roughness;
    if (read_map(r, &maps[SURF_TEXTURE_METALLIC], &stored))
        metallic = stored[maps[SURF_TEXTURE_METALLIC].channel & 3] * given->metallic;
    out->has_ao = read_map(r, &maps[SURF_TEXTURE_OCCLUSION], &stored);
    if (out->has_ao)
        openness = surf_lerp(1, stored[maps[SURF_TEXTURE_OCCLUSION].channel & 3],
                             given->occlusion_strength);
    out->roughness = surf_saturate(roughness);
    out->metallic = surf_saturate(metallic);
    out->openness = surf_saturate(openness);
    out->normal = normal_at(surfaces, material, r);
}

surf_preview_surface surf_preview_surface_at(const surf_preview_surfaces *surfaces,
                                             const surf_fragment *fragment) {
    const surf_model *model = surfaces->model;
    const ready_material *material = material_of(surfaces, fragment->triangle);
    const surf_material *given = material->given;
    surf_preview_surface out = {.albedo = material->color, .emitted = material->emissive};
    surf_taps taps;
    reader *r = &(reader){model, fragment, NULL, &taps};
    surf_vec4 albedo = {1, 1, 1, 1}, stored, light = {1, 1, 1, 1};
    bool mapped = read_map(r, &material->maps[SURF_TEXTURE_LIGHTMAP], &light);
    bool encoded = mapped && given->lightmap_kind == SURF_LIGHTMAP_ENCODED;
    read_map(r, &material->maps[SURF_TEXTURE_BASE_COLOR], &albedo);
    if (encoded) albedo *= light * given->lightmap_scale;
    out.albedo = surf_mul(out.albedo, decoded(surfaces->srgb, albedo));
    if (model->colors) {
        surf_color tint =
            surf_model_color_at(model, fragment->triangle, fragment->at.x, fragment->at.y);
        out.albedo = surf_mul(out.albedo, (surf_vec3){tint.r, tint.g, tint.b});
    }
    if (read_map(r, &material->maps[SURF_TEXTURE_EMISSIVE], &stored))
        out.emitted = surf_mul(out.emitted, decoded(surfaces->srgb, stored));

    if (mapped && !encoded) {
        bool curved = given->lightmap_kind == SURF_LIGHTMAP_SRGB &&
                      !surf_image_is_deep(given->textures[SURF_TEXTURE_LIGHTMAP].image);
        surf_vec3 linear =
            curved ? decoded(surfaces->srgb, light) : (surf_vec3){light[0], light[1], light[2]};
        out.lighting = SURF_LIT_BY_MAP;
        out.emitted = surf_along(out.emitted, surf_mul(out.albedo, linear), given->lightmap_scale);
    } else if (encoded || given->unlit) {
        out.lighting = SURF_UNLIT;
        out.emitted = surf_add(out.emitted, out.albedo);
    } else {
        read_finish(surfaces, material, r, &out);
        if (material->transmits) transmit(material, r, &out);
    }
    out.alpha = material->blends ? blended_alpha(material, r) : 1;
    return out;
}
