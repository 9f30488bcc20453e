#include "ops/wear/photo/site.h"

#include "base/hash.h"
#include "geom/asset/topology.h"
#include "geom/ray/sampling.h"

#include <stdlib.h>

#define LEAST_METERS 0.1F
#define MOST_METERS 500.0F
#define RADII_IN_A_SIDE 70
#define PROP_MM 1400.0F /* on anything longer, patches and streaks are larger too */

static inline surf_vec3 turned(const photo_site *site, surf_vec3 v) {
    return (surf_vec3){surf_dot(v, site->axes[0]), surf_dot(v, site->axes[1]),
                       surf_dot(v, site->axes[2])};
}

/* A surface's area, its first and second moments, and the second moments of its normals. */
typedef struct moments {
    double area, first[3], second[3][3], facing[3][3];
    surf_vec3 axis;
} moments;

/* The middles of a triangle's edges integrate any quadratic exactly. */
static void add_moments(const photo_site *site, const surf_vec3 corners[3], moments *m) {
    double share = surf_triangle_area(corners) / 3.0;
    surf_vec3 n = turned(site, surf_triangle_normal(corners));
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            m->facing[i][j] += 3 * share * surf_axis(n, i) * surf_axis(n, j);
    for (size_t k = 0; k < 3; k++) {
        surf_vec3 middle = surf_scale(surf_add(corners[k], corners[surf_next_corner(k)]), 0.5F);
        surf_vec3 p = surf_scale(turned(site, surf_sub(middle, site->middle)), 1 / site->longest);
        m->area += share;
        for (int i = 0; i < 3; i++) {
            m->first[i] += share * surf_axis(p, i);
            for (int j = 0; j < 3; j++)
                m->second[i][j] += share * surf_axis(p, i) * surf_axis(p, j);
        }
    }
}

/* The way in which a part is longest and which its faces least look along, so that the grain of a
 * square panel follows its grooves. It is found by power iteration from the best of the model's
 * axes, where a cube or a plain square therefore stays. */
static surf_vec3 principal_axis(const moments *m) {
    double spread[3][3], axis[3] = {0}, whole = 1e-30;
    for (int i = 0; i < 3; i++) whole += m->area * m->second[i][i] - m->first[i] * m->first[i];
    int widest = 0;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            spread[i][j] = (m->area * m->second[i][j] - m->first[i] * m->first[j]) / whole +
                           (i == j) - m->facing[i][j] / (m->area + 1e-30);
        if (spread[i][i] > spread[widest][widest] + 0.02) widest = i;
    }
    axis[widest] = 1;
    for (int round = 0; round < 24; round++) {
        double next[3];
        for (int i = 0; i < 3; i++)
            next[i] = spread[i][0] * axis[0] + spread[i][1] * axis[1] + spread[i][2] * axis[2];
        double length = sqrt(next[0] * next[0] + next[1] * next[1] + next[2] * next[2]);
        for (int i = 0; i < 3 && length > 0; i++) axis[i] = next[i] / length;
    }
    return (surf_vec3){(float)axis[0], (float)axis[1], (float)axis[2]};
}

/* Wood runs the long way of the connected part that it is in, but never straight through a face. */
static surf_status find_grain(photo_site *site, surf_error *err) {
    const surf_model *model = &site->model;
    SURF_TRY(surf_model_parts(model, NULL, site->part_of, err));
    size_t count = 1;
    for (size_t t = 0; t < model->triangle_count; t++)
        count = SURF_MAX(count, (size_t)site->part_of[t] + 1);
    moments *parts = calloc(count, sizeof *parts);
    if (!parts) return surf_out_of_memory(err);
    for (size_t t = 0; t < model->triangle_count; t++)
        add_moments(site, model->positions + 3 * t, &parts[site->part_of[t]]);
    for (size_t i = 0; i < count; i++) parts[i].axis = principal_axis(&parts[i]);
    for (size_t t = 0; t < model->triangle_count; t++) {
        surf_vec3 axis = parts[site->part_of[t]].axis, other;
        site->grain_of[t] = axis;
        if (fabsf(surf_dot(axis, turned(site, surf_triangle_normal(model->positions + 3 * t)))) >
            0.9F)
            surf_basis(axis, &site->grain_of[t], &other);
    }
    free(parts);
    return SURF_OK;
}

static void find_ground(photo_site *site) {
    float low = 0, high = 0;
    for (size_t i = 0; i < 3 * site->model.triangle_count; i++) {
        float level = surf_dot(surf_sub(site->model.positions[i], site->middle), site->axes[1]);
        low = i ? SURF_MIN(low, level) : level;
        high = i ? SURF_MAX(high, level) : level;
    }
    site->ground = low;
    site->foot = SURF_MAX(0.22F * (high - low), 0.01F * site->longest);
}

static surf_status survey(photo_site *site, const float gravity[3], surf_error *err) {
    const surf_model *model = &site->model;
    size_t count = model->triangle_count;
    site->axes[1] = surf_unit(surf_scale(surf_vec3_from(gravity), -1));
    /* With the usual gravity, a grunge map lies along the model's own axes. */
    surf_vec3 right = fabsf(site->axes[1].x) < 0.9F ? (surf_vec3){1, 0, 0} : (surf_vec3){0, 1, 0};
    site->axes[2] = surf_unit(surf_cross(right, site->axes[1]));
    site->axes[0] = surf_cross(site->axes[1], site->axes[2]);
    surf_vec3 sides = surf_sub(model->bounds.max, model->bounds.min);
    site->middle = surf_along(model->bounds.min, sides, 0.5F);
    site->longest = SURF_MAX(SURF_MAX(sides.x, sides.y), SURF_MAX(sides.z, 1e-12F));
    site->radius = site->longest / RADII_IN_A_SIDE;
    site->areas = SURF_NEW(&site->arena, double, count);
    site->part_of = SURF_NEW(&site->arena, uint32_t, count);
    site->source_of = SURF_NEW(&site->arena, uint32_t, count);
    site->grain_of = SURF_NEW(&site->arena, surf_vec3, count);
    site->sources = SURF_NEW(&site->arena, photo_source, site->source_count);
    if (site->arena.failed) return surf_out_of_memory(err);
    for (size_t t = 0; t < count; t++)
        site->areas[t] =
            (t ? site->areas[t - 1] : 0) + surf_triangle_area(model->positions + 3 * t);
    find_ground(site);
    SURF_TRY(find_grain(site, err));
    SURF_TRY(surf_bvh_create(site->ctx, model->positions, count, &site->bvh, err));
    return surf_curvature_create(site->ctx, model, site->radius, &site->curvature, err);
}

surf_status surf_photo_site_create(surf_context *ctx, const surf_model *model,
                                   const float gravity[3], size_t source_count, photo_site **out,
                                   surf_error *err) {
    *out = NULL;
    photo_site *site = calloc(1, sizeof *site);
    if (!site) return surf_out_of_memory(err);
    *site = (photo_site){.ctx = ctx, .model = *model, .source_count = source_count};
    surf_status status = survey(site, gravity, err);
    if (status == SURF_OK)
        *out = site;
    else
        surf_photo_site_destroy(site);
    return status;
}

void surf_photo_site_destroy(photo_site *site) {
    if (!site) return;
    surf_photo_forget_stains(site);
    surf_curvature_destroy(site->curvature);
    surf_bvh_destroy(site->bvh);
    surf_arena_free(&site->arena);
    free(site);
}

float surf_photo_site_scale(const photo_site *site, const surf_wear_params *params, bool warns) {
    float meters = params->meters > 0 ? params->meters : site->longest;
    if (params->meters <= 0 && (meters < LEAST_METERS || meters > MOST_METERS)) {
        if (warns)
            surf_warn(site->ctx,
                      "the model is %.3g units long, which is unlikely in metres, so it is worn as "
                      "if it were 1 m; give its length as `meters`",
                      (double)meters);
        meters = 1;
    }
    return meters * 1000 / params->scale / site->longest;
}

surf_model_point surf_photo_site_point(const photo_site *site, uint32_t seed, size_t index,
                                       size_t count) {
    uint32_t hash = surf_hash2(seed, (uint32_t)index, 0);
    size_t low = 0, high = site->model.triangle_count - 1;
    double area = ((double)index + surf_hash_unit(hash)) / (double)count * site->areas[high];
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (site->areas[middle] > area)
            high = middle;
        else
            low = middle + 1;
    }
    float u = surf_hash_unit(surf_mix(hash + 1)), v = surf_hash_unit(surf_mix(hash + 2));
    bool folds = u + v > 1;
    return surf_model_point_at(&site->model, (uint32_t)low, folds ? 1 - u : u, folds ? 1 - v : v);
}

void surf_photo_site_place(const photo_site *site, float mm, surf_vec3 position, surf_vec3 normal,
                           uint32_t triangle, photo_places *places, size_t i) {
    float(*at)[PHOTO_SPAN] = places->facts;
    surf_vec3 p = surf_scale(turned(site, surf_sub(position, site->middle)), mm),
              n = turned(site, normal);
    at[AT_X][i] = p.x;
    at[AT_Y][i] = p.y;
    at[AT_Z][i] = p.z;
    at[AT_NORMAL][i] = n.x;
    at[AT_NORMAL + 1][i] = at[AT_RISE][i] = n.y;
    at[AT_NORMAL + 2][i] = n.z;
    at[AT_GRAIN][i] = site->grain_of[triangle].x;
    at[AT_GRAIN + 1][i] = site->grain_of[triangle].y;
    at[AT_GRAIN + 2][i] = site->grain_of[triangle].z;
    at[AT_UNIT][i] = (float)(1 + site->part_of[triangle] % 65536);
    at[AT_OWN][i] = 1;
    at[AT_FOOT][i] = surf_saturate(1 - (p.y - site->ground * mm) / (site->foot * mm));
}

surf_status surf_photo_site_stage(const photo_site *site, float mm, float texel_mm, uint32_t seed,
                                  photo_scene *scene, surf_error *err) {
    scene->extent[0] = scene->extent[1] = site->longest * mm;
    scene->edge_mm = 0.5F * site->radius * mm;
    float props = sqrtf(SURF_MAX(scene->extent[0] * scene->scale / PROP_MM, 1.0F));
    scene->spread = props * sqrtf(props);
    surf_photo_focus(scene, texel_mm);
    photo_places *places = calloc(PHOTO_SITE_SPANS, sizeof *places);
    if (!places) return surf_out_of_memory(err);
    size_t count = (size_t)PHOTO_SITE_SPANS * PHOTO_SPAN;
    for (size_t i = 0; i < count; i++) {
        surf_model_point point = surf_photo_site_point(site, 0, i, count);
        surf_photo_site_place(site, mm, point.position, point.normal, point.triangle,
                              &places[i / PHOTO_SPAN], i % PHOTO_SPAN);
    }
    scene->own = scene->shared =
        surf_photo_pattern(site->ctx, scene, seed, places, PHOTO_SITE_SPANS);
    free(places);
    return SURF_OK;
}
