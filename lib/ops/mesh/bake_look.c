/* The maps that show materials: base colour, roughness and metal, and emission. The source's
 * pictures are read over the area that a sample stands for, so that fine ones leave no moire. */
#include "ops/mesh/baker.h"

#include "geom/asset/material.h"
#include "geom/uv/pieces.h"
#include "image/reproject.h"

static const surf_texture_role roles[] = {SURF_TEXTURE_BASE_COLOR, SURF_TEXTURE_ROUGHNESS,
                                          SURF_TEXTURE_METALLIC, SURF_TEXTURE_EMISSIVE};
static const unsigned maps_of[] = {SURF_MAP_BIT(ALBEDO), SURF_MAP_BIT(METALLIC_ROUGHNESS),
                                   SURF_MAP_BIT(METALLIC_ROUGHNESS), SURF_MAP_BIT(EMISSIVE)};
enum { BASE_COLOR, ROUGHNESS, METALLIC, EMISSIVE, READ_ROLES };

typedef struct surf_bake_looks {
    surf_reprojector *readers; /* for each material of the source, and each role */
    uint32_t *reader_of;       /* likewise: the first of those that are alike */
    size_t count;
} bake_looks;

unsigned surf_bake_roles(unsigned maps) {
    unsigned bits = 0;
    for (size_t i = 0; i < READ_ROLES; i++) bits |= maps & maps_of[i] ? 1U << roles[i] : 0;
    return bits;
}

float surf_bake_emissive_strength(const surf_bake_models *models) {
    const surf_model *source = models->high ? models->high : models->low;
    float most = 1;
    for (size_t i = 0; i < source->material_count; i++)
        for (int k = 0; k < 3; k++)
            most = SURF_MAX(most, surf_axis(source->materials[i].emissive, k));
    return most;
}

/* The surface and the UV square that some triangles cover. */
typedef struct areas {
    double surface, uv;
} areas;

static areas areas_of(const surf_model *model, size_t t, const surf_texture *texture) {
    const float *m = texture->transform;
    double scale = texture->transformed ? (double)m[0] * m[3] - (double)m[1] * m[2] : 1;
    return (areas){surf_triangle_area(model->positions + 3 * t),
                   fabs(surf_uv_area(model->uvs[texture->uv_set] + 3 * t) * scale)};
}

/* A square in a texture's UVs, as large on the surface as a sample is. */
static surf_footprint footprint_of(const surf_bake_plan *plan, areas low, areas source,
                                   const surf_image *image) {
    const surf_texel_params *texels = &plan->texels;
    double samples =
        low.uv * texels->width * texels->height * texels->supersample * texels->supersample;
    double share = low.surface * source.uv / (samples * source.surface);
    double side = sqrt(SURF_CLAMP(share, 0.0, 1.0) * (double)surf_image_area(image));
    return (surf_footprint){.across = {(float)(side / image->width), 0},
                            .down = {0, (float)(side / image->height)}};
}

static bool read_alike(const surf_reprojector *a, const surf_reprojector *b) {
    return a->texture.image == b->texture.image && a->srgb == b->srgb &&
           a->weigh_by_alpha == b->weigh_by_alpha && a->texture.nearest == b->texture.nearest &&
           a->texture.wrap[0] == b->texture.wrap[0] && a->texture.wrap[1] == b->texture.wrap[1];
}

/* Mips are made of those pictures that are, on the whole, nearly as fine as the samples. */
static surf_status prepare_mips(surf_baker *baker, bake_looks *looks, surf_error *err) {
    const surf_bake_plan *plan = baker->plan;
    const surf_model *source = baker->source;
    areas low = {0, 0}, *sums = SURF_NEW(&baker->arena, areas, looks->count);
    if (!sums) return surf_out_of_memory(err);
    for (size_t t = 0; t < plan->models.low->triangle_count; t++) {
        areas own = areas_of(plan->models.low, t, &(surf_texture){.uv_set = plan->texels.uv_set});
        if (plan->texels.chosen[t]) low = (areas){low.surface + own.surface, low.uv + own.uv};
    }
    for (size_t i = 0; i < READ_ROLES * source->triangle_count; i++) {
        size_t t = i / READ_ROLES,
               at = READ_ROLES * (size_t)source->material_of[t] + i % READ_ROLES;
        if (!looks->readers[at].texture.image) continue;
        areas own = areas_of(source, t, &looks->readers[at].texture),
              *sum = &sums[looks->reader_of[at]];
        *sum = (areas){sum->surface + own.surface, sum->uv + 4 * own.uv};
    }
    for (size_t i = 0; i < looks->count; i++) {
        if (!(sums[i].uv > 0)) continue;
        surf_reprojector *reader = &looks->readers[i];
        surf_footprint mean = footprint_of(plan, low, sums[i], reader->texture.image);
        if (surf_reprojector_shrinks(reader, &mean))
            SURF_TRY(surf_reprojector_prepare(baker->ctx, reader, NULL, err));
    }
    return SURF_OK;
}

surf_status surf_looks_prepare(surf_baker *baker, surf_error *err) {
    const surf_model *source = baker->source;
    size_t count = READ_ROLES * source->material_count;
    bake_looks *looks = SURF_NEW(&baker->arena, bake_looks, 1);
    surf_reprojector *readers = SURF_NEW(&baker->arena, surf_reprojector, count);
    uint32_t *reader_of = SURF_NEW(&baker->arena, uint32_t, count);
    if (baker->arena.failed) return surf_out_of_memory(err);
    *looks = (bake_looks){readers, reader_of, count};
    baker->looks = looks;
    baker->emissive_strength = surf_bake_emissive_strength(&baker->plan->models);
    for (size_t i = 0; i < count; i++) {
        const surf_material *material = &source->materials[i / READ_ROLES];
        size_t role = i % READ_ROLES;
        const surf_texture *texture = &material->textures[roles[role]];
        if (!texture->image || !source->uvs[texture->uv_set] || !(baker->maps & maps_of[role]))
            continue;
        readers[i] =
            surf_reprojector_of(texture, role == BASE_COLOR || role == EMISSIVE,
                                role == BASE_COLOR && material->alpha_mode != SURF_ALPHA_OPAQUE);
        while (!read_alike(&readers[reader_of[i]], &readers[i])) reader_of[i]++;
    }
    return prepare_mips(baker, looks, err);
}

void surf_looks_free(surf_baker *baker) {
    for (size_t i = 0; baker->looks && i < baker->looks->count; i++)
        surf_reprojector_free(&baker->looks->readers[i]);
}

static surf_vec4 read_role(const surf_baker *baker, const surf_texel *sample, const bake_spot *spot,
                           size_t role) {
    const surf_model *model = spot->model;
    const surf_model_point *at = &spot->point;
    if (model != baker->source) {
        surf_color c = surf_model_texture_at(model, roles[role], at->triangle, at->u, at->v);
        return (surf_vec4){c.r, c.g, c.b, c.a};
    }
    size_t number = READ_ROLES * (size_t)model->material_of[at->triangle] + role;
    const surf_texture *texture = &baker->looks->readers[number].texture;
    if (!texture->image) return (surf_vec4){1, 1, 1, 1};
    const surf_bake_plan *plan = baker->plan;
    surf_footprint footprint =
        footprint_of(plan,
                     areas_of(plan->models.low, sample->triangle,
                              &(surf_texture){.uv_set = plan->texels.uv_set}),
                     areas_of(model, at->triangle, texture), texture->image);
    footprint.uv =
        surf_blend2(model->uvs[texture->uv_set] + 3 * (size_t)at->triangle, at->u, at->v);
    if (texture->transformed) footprint.uv = surf_transform_uv(texture->transform, footprint.uv);
    return surf_reproject(&baker->looks->readers[baker->looks->reader_of[number]], &footprint);
}

/* The colour of a hole counts for next to nothing, yet is kept where all is hole. */
#define LEAST_ALPHA 1e-4F

void surf_look_add(const surf_baker *baker, const surf_texel *sample, const bake_spot *spot,
                   bake_look *sums) {
    const surf_model_point *at = &spot->point;
    const surf_material *material = &spot->model->materials[spot->model->material_of[at->triangle]];
    if (baker->maps & SURF_MAP_BIT(ALBEDO)) {
        surf_color a = material->base_color,
                   b = surf_model_color_at(spot->model, at->triangle, at->u, at->v);
        surf_vec4 color = read_role(baker, sample, spot, BASE_COLOR) *
                          (surf_vec4){a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a};
        float alpha = material->alpha_mode == SURF_ALPHA_OPAQUE ? 1
                      : material->alpha_mode == SURF_ALPHA_MASK
                          ? (float)(color[3] >= material->alpha_cutoff)
                          : surf_saturate(color[3]);
        sums->color =
            surf_along(sums->color, (surf_vec3){color[0], color[1], color[2]}, alpha + LEAST_ALPHA);
        sums->alpha += alpha;
    }
    if (baker->maps & SURF_MAP_BIT(METALLIC_ROUGHNESS)) {
        const surf_texture *textures = material->textures;
        sums->roughness +=
            material->roughness *
            read_role(baker, sample, spot, ROUGHNESS)[textures[SURF_TEXTURE_ROUGHNESS].channel & 3];
        sums->metallic +=
            material->metallic *
            read_role(baker, sample, spot, METALLIC)[textures[SURF_TEXTURE_METALLIC].channel & 3];
    }
    if (baker->maps & SURF_MAP_BIT(EMISSIVE)) {
        surf_vec4 glow = read_role(baker, sample, spot, EMISSIVE);
        sums->emissive = surf_add(
            sums->emissive, surf_mul(material->emissive, (surf_vec3){glow[0], glow[1], glow[2]}));
    }
}

static surf_vec3 encoded(surf_vec3 sum, float weight) {
    const surf_srgb_tables *srgb = surf_srgb();
    return (surf_vec3){surf_srgb_encode(srgb, sum.x / weight),
                       surf_srgb_encode(srgb, sum.y / weight),
                       surf_srgb_encode(srgb, sum.z / weight)};
}

void surf_look_encode(const surf_baker *baker, const bake_look *sums, float count,
                      bake_values *out) {
    out->maps[SURF_MAP_ALBEDO] = encoded(sums->color, sums->alpha + count * LEAST_ALPHA);
    out->alpha = sums->alpha / count;
    out->maps[SURF_MAP_METALLIC_ROUGHNESS] =
        (surf_vec3){1, sums->roughness / count, sums->metallic / count};
    out->maps[SURF_MAP_EMISSIVE] = encoded(sums->emissive, count * baker->emissive_strength);
}
