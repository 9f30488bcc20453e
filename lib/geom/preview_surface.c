#include "geom/preview_surface.h"

#include "geom/tangents.h"

#include <string.h>

enum { ALBEDO, EMISSIVE, NORMAL, ROUGHNESS, METALLIC, AO, LIGHTMAP, MAP_COUNT };

#define CLAY 0.47F /* in place of a plain white, which would show no form */

typedef struct ready_map {
    const surf_mipmap *mipmap; /* NULL if there is no picture */
    surf_sampler sampler;
    uint32_t uv_set, channel;
    const float *transform; /* may be NULL */
} ready_map;

typedef struct surf_ready_material {
    surf_preview_material given;
    ready_map maps[MAP_COUNT];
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

surf_preview_material surf_preview_material_default(void) {
    return (surf_preview_material){.color = {1, 1, 1},
                                   .roughness = 0.6F,
                                   .roughness_scale = 1,
                                   .metallic_scale = 1,
                                   .normal_scale = 1,
                                   .ao_strength = 1,
                                   .lightmap_scale = 1};
}

static surf_preview_map map_from(const surf_model_material *material, surf_texture_role role,
                                 uint32_t channel) {
    const surf_texture *texture = &material->textures[role];
    return (surf_preview_map){.image = texture->image,
                              .uv_set = texture->uv_set,
                              .channel = channel,
                              .nearest = texture->nearest,
                              .placement = texture};
}

static bool is_missing(const surf_texture *texture) {
    return texture->name && !texture->image;
}

surf_preview_material surf_preview_material_from(const surf_model_material *material) {
    surf_preview_material out = surf_preview_material_default();
    out.albedo_map = map_from(material, SURF_TEXTURE_BASE_COLOR, 0);
    out.emissive_map = map_from(material, SURF_TEXTURE_EMISSIVE, 0);
    out.normal_map = map_from(material, SURF_TEXTURE_NORMAL, 0);
    out.roughness_map = map_from(material, SURF_TEXTURE_METALLIC_ROUGHNESS, 1);
    out.metallic_map = map_from(material, SURF_TEXTURE_METALLIC_ROUGHNESS, 2);
    out.ao_map = map_from(material, SURF_TEXTURE_OCCLUSION, 0);
    out.color = (surf_vec3){material->base_color.r, material->base_color.g, material->base_color.b};
    if (!is_missing(&material->textures[SURF_TEXTURE_EMISSIVE])) out.emissive = material->emissive;
    out.roughness_scale = material->roughness;
    out.metallic_scale = material->metallic;
    /* Fully rough metal is what glTF makes of factors that nobody set, or that await a picture. */
    if (material->roughness < 1 || material->metallic < 1) {
        out.roughness = material->roughness;
        out.metallic = material->metallic;
    }
    out.normal_scale = material->normal_scale;
    out.ao_strength = material->occlusion_strength;
    if (material->alpha_mode == SURF_ALPHA_MASK) out.alpha_cutoff = material->alpha_cutoff;
    if (material->alpha_mode == SURF_ALPHA_BLEND) out.alpha_cutoff = 0.5F;
    out.unlit = material->unlit;
    return out;
}

static const surf_mipmap *share_mipmap(preparation *p, const surf_preview_map *map, bool weigh) {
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

static ready_map prepare_map(preparation *p, const surf_preview_map *map, bool weigh) {
    if (!map->image || map->uv_set >= SURF_MAX_UV_SETS || !p->surfaces->model->uvs[map->uv_set])
        return (ready_map){0};
    surf_texture_wrap wrap = map->clamp ? SURF_TEXTURE_CLAMP : SURF_TEXTURE_REPEAT;
    const surf_mipmap *mipmap = share_mipmap(p, map, weigh);
    if (!mipmap) return (ready_map){0};
    surf_sampler sampler = {mipmap->levels[0].width,
                            mipmap->levels[0].height,
                            mipmap->level_count,
                            {wrap, wrap},
                            map->nearest};
    ready_map ready = {mipmap, sampler, map->uv_set, map->channel, NULL};
    if (!map->placement) return ready;
    for (int axis = 0; axis < 2; axis++) ready.sampler.wrap[axis] = map->placement->wrap[axis];
    if (map->placement->transformed) ready.transform = map->placement->transform;
    return ready;
}

static surf_status prepare_material(preparation *p, ready_material *ready, surf_error *err) {
    surf_preview_surfaces *surfaces = p->surfaces;
    surf_preview_material *m = &ready->given;
    const surf_preview_map *maps[MAP_COUNT] = {&m->albedo_map,    &m->emissive_map, &m->normal_map,
                                               &m->roughness_map, &m->metallic_map, &m->ao_map,
                                               &m->lightmap};
    if (m->hidden) return SURF_OK;
    for (int i = 0; i < MAP_COUNT; i++)
        ready->maps[i] = prepare_map(p, maps[i], i == ALBEDO && m->alpha_cutoff > 0);
    if (p->arena->failed) return surf_out_of_memory(err);
    if (m->unlit || ready->maps[LIGHTMAP].mipmap) return SURF_OK;

    surfaces->any_lit = true;
    bool white = m->color.x == 1 && m->color.y == 1 && m->color.z == 1;
    if (white && !ready->maps[ALBEDO].mipmap && !surfaces->model->colors)
        m->color = (surf_vec3){CLAY, CLAY, CLAY};
    uint32_t set = ready->maps[NORMAL].uv_set;
    if (!ready->maps[NORMAL].mipmap || surfaces->tangents[set]) return SURF_OK;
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
        out->materials[i].given = scene->material_count > 0
                                      ? scene->materials[i]
                                      : surf_preview_material_from(&model->materials[i]);
        SURF_TRY(prepare_material(&p, &out->materials[i], err));
    }
    return SURF_OK;
}

static const ready_material *material_of(const surf_preview_surfaces *surfaces, uint32_t triangle) {
    return &surfaces->materials[SURF_MIN(surfaces->material_of[triangle],
                                         surfaces->material_count - 1)];
}

bool surf_preview_hides(const surf_preview_surfaces *surfaces, uint32_t triangle) {
    return material_of(surfaces, triangle)->given.hidden;
}

static surf_vec2 uv_at(const ready_map *map, const surf_vec2 corners[3], surf_vec2 weights) {
    surf_vec2 uv = surf_blend2(corners, weights.x, weights.y);
    const float *m = map->transform;
    if (!m) return uv;
    return (surf_vec2){m[0] * uv.x + m[2] * uv.y + m[4], m[1] * uv.x + m[3] * uv.y + m[5]};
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
    return read_map(&r, &material->maps[ALBEDO], &albedo) &&
           albedo[3] < material->given.alpha_cutoff;
}

surf_hole_test surf_preview_holes(const surf_preview_surfaces *surfaces, uint32_t triangle) {
    bool cut = material_of(surfaces, triangle)->given.alpha_cutoff > 0;
    return (surf_hole_test){cut ? is_hole : NULL, surfaces};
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
    if (!read_map(r, &material->maps[NORMAL], &stored))
        return surf_unit(surf_blend3(model->normals + 3 * (size_t)f->triangle, f->at.x, f->at.y));
    surf_tangent_frame frame = surf_tangent_frame_at(
        model, surfaces->tangents[material->maps[NORMAL].uv_set], f->triangle, f->at.x, f->at.y);
    float scale = material->given.normal_scale;
    stored = stored * 2 - 1;
    surf_vec3 local = {stored[0] * scale, stored[1] * (material->given.directx ? -scale : scale),
                       stored[2]};
    return surf_tangent_to_world(&frame, local);
}

static void read_finish(const surf_preview_surfaces *surfaces, const ready_material *material,
                        reader *r, surf_preview_surface *out) {
    const surf_preview_material *given = &material->given;
    const ready_map *maps = material->maps;
    float roughness = given->roughness, metallic = given->metallic, openness = 1;
    surf_vec4 stored;
    if (read_map(r, &maps[ROUGHNESS], &stored))
        roughness = stored[maps[ROUGHNESS].channel & 3] * given->roughness_scale;
    if (read_map(r, &maps[METALLIC], &stored))
        metallic = stored[maps[METALLIC].channel & 3] * given->metallic_scale;
    out->has_ao = read_map(r, &maps[AO], &stored);
    if (out->has_ao) openness = surf_lerp(1, stored[maps[AO].channel & 3], given->ao_strength);
    out->roughness = surf_saturate(roughness);
    out->metallic = surf_saturate(metallic);
    out->openness = surf_saturate(openness);
    out->normal = normal_at(surfaces, material, r);
}

surf_preview_surface surf_preview_surface_at(const surf_preview_surfaces *surfaces,
                                             const surf_fragment *fragment) {
    const surf_model *model = surfaces->model;
    const ready_material *material = material_of(surfaces, fragment->triangle);
    const surf_preview_material *given = &material->given;
    surf_preview_surface out = {.albedo = given->color, .emitted = given->emissive};
    surf_taps taps;
    reader *r = &(reader){model, fragment, NULL, &taps};
    surf_vec4 albedo = {1, 1, 1, 1}, stored, light = {1, 1, 1, 1};
    bool mapped = read_map(r, &material->maps[LIGHTMAP], &light);
    bool encoded = mapped && given->lightmap_kind == SURF_LIGHTMAP_ENCODED;
    read_map(r, &material->maps[ALBEDO], &albedo);
    if (encoded) albedo *= light * given->lightmap_scale;
    out.albedo = surf_mul(out.albedo, decoded(surfaces->srgb, albedo));
    if (model->colors) {
        surf_color tint =
            surf_model_color_at(model, fragment->triangle, fragment->at.x, fragment->at.y);
        out.albedo = surf_mul(out.albedo, (surf_vec3){tint.r, tint.g, tint.b});
    }
    if (read_map(r, &material->maps[EMISSIVE], &stored))
        out.emitted = surf_mul(out.emitted, decoded(surfaces->srgb, stored));

    if (mapped && !encoded) {
        surf_vec3 linear = {light[0], light[1], light[2]};
        out.lighting = SURF_LIT_BY_MAP;
        out.emitted = surf_along(out.emitted, surf_mul(out.albedo, linear), given->lightmap_scale);
    } else if (encoded || given->unlit) {
        out.lighting = SURF_UNLIT;
        out.emitted = surf_add(out.emitted, out.albedo);
    } else {
        read_finish(surfaces, material, r, &out);
    }
    return out;
}
