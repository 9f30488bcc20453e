/* A model's shape is surveyed more coarsely than it is painted: on a small grid of each triangle's
 * own, whose outer points lie on its edges. So neither UV seams nor the islands next door show. */
#include "base/parallel.h"
#include "geom/ray/sampling.h"
#include "ops/wear/photo/site.h"
#include "ops/wear/shape_points.h"

enum { PROBED = AT_VERDIGRIS + 1 - AT_EXPOSED, USUAL_RAYS = 12, MOST_STEPS = 2048 };

#define MOST_PROBES 2e5
#define MOST_LOAD 8.0F

/* The facts from AT_EXPOSED on; loads by their square roots. */
typedef struct probe {
    uint8_t values[PROBED];
} probe;

/* Rows run from the longest edge, which faces corner `apex`, up to that corner. */
typedef struct patch {
    size_t first;
    uint16_t across, up; /* steps; 0 for a triangle that no texel shows */
    uint8_t apex;
} patch;

typedef struct photo_patches {
    patch *of; /* for each triangle */
    probe *probes;
    float mm;
    uint32_t ray_count;
    surf_vec3 *rays; /* about z */
    const photo_stains *stains;
} photo_patches;

static size_t lay_patch(const surf_vec3 corners[3], float spacing, size_t first, patch *out) {
    float longest = 0;
    for (uint8_t k = 0; k < 3; k++) {
        float length = surf_length(surf_sub(corners[(k + 1) % 3], corners[(k + 2) % 3]));
        if (length > longest) out->apex = k;
        longest = SURF_MAX(longest, length);
    }
    float height = longest > 0 ? 2 * surf_triangle_area(corners) / longest : 0;
    out->first = first;
    out->across = (uint16_t)SURF_CLAMP(longest / spacing + 0.7F, 1.0F, (float)MOST_STEPS);
    out->up = (uint16_t)SURF_CLAMP(height / spacing + 0.7F, 1.0F, (float)MOST_STEPS);
    return first + (size_t)(out->across + 1) * out->up + 1; /* the last row is one point */
}

static surf_status lay_patches(surf_weathering *w, photo_patches *patches, surf_error *err) {
    const photo_site *site = w->photo->site;
    const surf_model *model = &site->model;
    patches->of = SURF_NEW(&w->arena, patch, model->triangle_count);
    if (!patches->of) return surf_out_of_memory(err);
    double area = 0;
    for (uint32_t y = 0; y < w->height; y++) {
        for (uint32_t x = 0; x < w->width; x++) {
            uint32_t t = surf_texel_triangle(w->shape->map, x, y);
            if (t == UINT32_MAX || patches->of[t].up) continue;
            patches->of[t].up = 1;
            area += surf_triangle_area(model->positions + 3 * (size_t)t);
        }
    }
    float spacing = SURF_MAX(site->radius / 2.5F, 2 * w->shape->texel);
    spacing = SURF_MAX(spacing, (float)sqrt(2 * area / MOST_PROBES));
    size_t count = 0;
    for (size_t t = 0; t < model->triangle_count; t++)
        if (patches->of[t].up)
            count = lay_patch(model->positions + 3 * t, spacing, count, &patches->of[t]);
    patches->probes = SURF_NEW(&w->arena, probe, count);
    return patches->probes ? SURF_OK : surf_out_of_memory(err);
}

/* A hair inside the triangle, so that its rays start clear of the faces that meet it. */
static surf_model_point probe_point(const surf_model *model, uint32_t triangle, const patch *p,
                                    size_t index) {
    size_t row = index / (p->across + 1U), column = index % (p->across + 1U);
    float up = ((float)row + 0.02F) / ((float)p->up + 0.04F);
    float across = ((float)column + 0.02F) / ((float)p->across + 0.04F), weights[3];
    weights[p->apex] = up;
    weights[(p->apex + 1) % 3] = (1 - up) * (1 - across);
    weights[(p->apex + 2) % 3] = (1 - up) * across;
    return surf_model_point_at(model, triangle, weights[1], weights[2]);
}

/* One set of rays finds both wide shelter and the tight corners where two objects meet. */
static void probe_shape(const photo_site *site, const photo_patches *patches,
                        const surf_model_point *point, probe *out) {
    float reach = site->longest * 0.15F, hidden = 0, cornered = 0;
    surf_vec3 right, ahead;
    surf_basis(point->normal, &right, &ahead);
    surf_bundle bundle = {
        .origin = surf_along(point->position, point->face_normal, site->radius * 0.02F)};
    surf_hit hits[SURF_BUNDLE_RAYS];
    for (uint32_t i = 0; i < patches->ray_count; i++) {
        surf_vec3 ray = patches->rays[i];
        ray = surf_along(surf_along(surf_scale(point->normal, ray.z), right, ray.x), ahead, ray.y);
        if (surf_dot(ray, point->face_normal) > 0) surf_bundle_add(&bundle, ray, reach);
        if (bundle.count < SURF_BUNDLE_RAYS && i + 1 < patches->ray_count) continue;
        surf_bvh_nearest_bundle(site->bvh, &bundle, NULL, hits);
        for (uint32_t k = 0; k < bundle.count; k++) {
            hidden += 1 - hits[k].distance / reach;
            cornered += SURF_MAX(1 - hits[k].distance / (2 * site->radius), 0.0F);
        }
        bundle.count = 0;
    }
    hidden /= (float)patches->ray_count;
    cornered /= (float)patches->ray_count;
    float bend = surf_curvature_at(site->curvature, point) * site->radius;
    out->values[0] = surf_unit_to_u8(1.15F * bend * (1 - hidden));
    out->values[AT_CREASE - AT_EXPOSED] = surf_unit_to_u8(SURF_MAX(-0.8F * bend, 1.7F * cornered));
    out->values[AT_HOLLOW - AT_EXPOSED] = surf_unit_to_u8(1.25F * hidden);
}

/* The shape until there are stains, and from then on those. */
static void probe_triangles(void *user, surf_chunk chunk) {
    const wear_photo *photo = user;
    const photo_patches *patches = photo->patches;
    for (size_t t = chunk.begin; t < chunk.end; t++) {
        const patch *p = &patches->of[t];
        for (size_t i = 0; p->up && i <= (size_t)(p->across + 1) * p->up; i++) {
            surf_model_point point = probe_point(&photo->site->model, (uint32_t)t, p, i);
            probe *out = &patches->probes[p->first + i];
            if (!patches->stains) {
                probe_shape(photo->site, patches, &point, out);
                continue;
            }
            float loads[PHOTO_LOADS];
            surf_photo_stains_at(photo->site, patches->stains, point.position, loads);
            for (int k = 0; k < PHOTO_LOADS; k++)
                out->values[AT_DIRT - AT_EXPOSED + k] =
                    surf_unit_to_u8(sqrtf(loads[k] / MOST_LOAD));
        }
    }
}

static void probe_all(surf_weathering *w, const char *stage) {
    size_t count = w->photo->site->model.triangle_count;
    surf_parallel_stage(w->ctx, stage, count, 1 + count / 512, probe_triangles, w->photo);
}

/* A spiral that is even by cosine. */
static surf_status aim_rays(surf_weathering *w, photo_patches *patches, surf_error *err) {
    uint32_t count = patches->ray_count =
        w->shape->source.samples ? w->shape->source.samples : USUAL_RAYS;
    patches->rays = SURF_NEW(&w->arena, surf_vec3, count);
    if (!patches->rays) return surf_out_of_memory(err);
    for (uint32_t i = 0; i < count; i++) {
        double share = (i + 0.5) / count, angle = i * 2.399963229728653;
        patches->rays[i] =
            (surf_vec3){(float)(sqrt(share) * surf_cos(angle)),
                        (float)(sqrt(share) * surf_sin(angle)), (float)sqrt(1 - share)};
    }
    return SURF_OK;
}

surf_status surf_photo_survey_model(surf_weathering *w, surf_error *err) {
    wear_photo *photo = w->photo;
    const surf_wear_model *source = &w->shape->source;
    if (!w->company) {
        SURF_TRY(surf_photo_site_create(w->ctx, source->model, source->gravity, 2, &photo->own_site,
                                        err));
        for (size_t t = 0; source->chosen && t < source->model->triangle_count; t++)
            photo->own_site->source_of[t] = !source->chosen[t];
    }
    photo->site = w->company ? w->company->site : photo->own_site;
    photo_patches *patches = photo->patches = SURF_NEW(&w->arena, photo_patches, 1);
    if (!patches) return surf_out_of_memory(err);
    patches->mm = surf_photo_site_scale(photo->site, &w->params, !w->company);
    /* The span by which joints are looked for in the maps. */
    w->span = SURF_CLAMP(0.42F * photo->site->longest / w->shape->texel, 24.0F, 1024.0F);
    SURF_TRY(surf_wear_allow_and_survey(w, NULL, err));
    SURF_TRY(aim_rays(w, patches, err));
    SURF_TRY(lay_patches(w, patches, err));
    probe_all(w, "shape");
    return SURF_OK;
}

/* A lone set is the only source of what travels, and its own texels say which triangles are metal.
 */
static surf_status ready_own_site(surf_weathering *w, float amount, surf_error *err) {
    const wear_photo *photo = w->photo;
    photo_site *site = photo->own_site;
    site->sources[0] = (photo_source){photo->scene, photo->grunge, amount, photo->patches->mm};
    site->seed = photo->scene.own.seed;
    surf_photo_forget_stains(site);
    if (!photo->scene.by_metalness || site->metal_of) return SURF_OK;
    site->metal_of = SURF_NEW(&site->arena, uint8_t, site->model.triangle_count);
    if (!site->metal_of) return surf_out_of_memory(err);
    for (uint32_t y = 0; y < w->height; y++) {
        for (uint32_t x = 0; x < w->width; x++) {
            uint32_t t = surf_texel_triangle(w->shape->map, x, y);
            if (t != UINT32_MAX) site->metal_of[t] = surf_photo_metalness(w, x, y);
        }
    }
    return SURF_OK;
}

surf_status surf_photo_ready_model(surf_weathering *w, float amount, uint32_t variant,
                                   surf_error *err) {
    wear_photo *photo = w->photo;
    float mm = photo->patches->mm;
    SURF_TRY(surf_photo_site_stage(photo->site, mm, w->shape->texel * mm,
                                   surf_wear_seed(&w->params.common, variant), &photo->scene, err));
    if (photo->own_site) SURF_TRY(ready_own_site(w, amount, err));
    if (photo->scene.strengths[FX_STAINS] == 0) return SURF_OK;
    SURF_TRY(surf_photo_stains(photo->site, SURF_MAX(w->width, w->height), &photo->patches->stains,
                               err));
    probe_all(w, "stains");
    return SURF_OK;
}

static void read_patch(const photo_patches *patches, const surf_texel *texel, photo_places *out,
                       size_t i) {
    const patch *p = &patches->of[texel->triangle];
    float left = texel->weights[(p->apex + 1) % 3], right = texel->weights[(p->apex + 2) % 3];
    float x = right / (left + right + 1e-12F) * (float)p->across,
          y = texel->weights[p->apex] * (float)p->up;
    int32_t column = SURF_CLAMP((int32_t)x, 0, p->across - 1),
            row = SURF_CLAMP((int32_t)y, 0, p->up - 1);
    x -= (float)column;
    y -= (float)row;
    const probe *low = patches->probes + p->first + (size_t)row * (p->across + 1U) + (size_t)column;
    bool at_apex = row + 1 == p->up;
    const probe *high = low + p->across + 1 - (at_apex ? column : 0), *beyond = high + !at_apex;
    const float weights[4] = {(1 - x) * (1 - y), x * (1 - y), (1 - x) * y, x * y};
    for (int k = 0; k < PROBED; k++) {
        float value =
            (weights[0] * (float)low[0].values[k] + weights[1] * (float)low[1].values[k] +
             weights[2] * (float)high->values[k] + weights[3] * (float)beyond->values[k]) *
            (1.0F / 255);
        out->facts[AT_EXPOSED + k][i] =
            AT_EXPOSED + k < AT_DIRT ? value : value * value * MOST_LOAD;
    }
}

/* What the maps show is added to the shape, but counts for less. */
static void add_maps(const surf_weathering *w, size_t texel, photo_places *out, size_t i) {
    float(*at)[PHOTO_SPAN] = out->facts;
    float tight = (float)w->features[WEAR_TIGHT][texel] * (0.45F / 255);
    float edge = (float)w->features[WEAR_EDGE][texel] * (0.22F / 255);
    float hollow = (float)w->features[WEAR_HOLLOW][texel] * (0.4F / 255);
    at[AT_JOINT][i] = (float)w->features[WEAR_SEAM][texel] * (0.7F / 255);
    at[AT_CREASE][i] = SURF_MAX(at[AT_CREASE][i], tight);
    at[AT_EXPOSED][i] = SURF_MAX(at[AT_EXPOSED][i], edge);
    at[AT_HOLLOW][i] = SURF_MAX(at[AT_HOLLOW][i], hollow);
    at[AT_AMOUNT][i] = photo_allowance(w, texel);
    at[AT_LAMP][i] = w->lamps ? (float)w->lamps[texel] / 255 : 0;
}

void surf_photo_model_places(const surf_weathering *w, uint32_t x, uint32_t y, size_t count,
                             photo_places *out) {
    const wear_photo *photo = w->photo;
    const wear_shape *shape = w->shape;
    const surf_model *model = &photo->site->model;
    size_t first = (size_t)y * w->width + x;
    for (size_t i = 0; i < count; i++) {
        uint32_t from = shape->padding.source[first + i];
        bool own = from == first + i;
        surf_texel texel;
        if (from == SURF_PAD_NONE ||
            !surf_texel_at(shape->map, own ? x + (uint32_t)i : from % w->width,
                           own ? y : from / w->width, &texel)) {
            for (int fact = 0; fact < AT_GRUNGE; fact++) out->facts[fact][i] = fact == AT_OWN;
            continue;
        }
        size_t corner = 3 * (size_t)texel.triangle;
        surf_vec3 p = surf_blend3(model->positions + corner, texel.weights[1], texel.weights[2]);
        surf_vec3 n =
            surf_unit(surf_blend3(model->normals + corner, texel.weights[1], texel.weights[2]));
        surf_photo_site_place(photo->site, photo->patches->mm, p, n, texel.triangle, out, i);
        read_patch(photo->patches, &texel, out, i);
        add_maps(w, from, out, i);
        if (w->allowance && !w->allowance[first + i]) out->facts[AT_AMOUNT][i] = 0;
        if (!shape->source.is_worn) continue;
        n = surf_model_point_at(model, texel.triangle, texel.weights[1], texel.weights[2])
                .face_normal;
        if (!shape->source.is_worn(shape->source.user, (float[]){p.x, p.y, p.z},
                                   (float[]){n.x, n.y, n.z}))
            out->facts[AT_AMOUNT][i] = 0;
    }
    surf_photo_grunge_places(&photo->grunge, &photo->scene, count, out);
}
