/* Finds the point of the high model that belongs to a point of the low one. */
#include "ops/mesh/baker.h"

#include "base/table.h"
#include "base/text.h"
#include "geom/asset/topology.h"

#include <string.h>

static surf_status average_normals(surf_baker *baker, surf_error *err) {
    const surf_model *low = baker->plan->models.low;
    size_t corners = 3 * low->triangle_count, count;
    uint32_t *vertex_of = SURF_NEW(&baker->arena, uint32_t, corners);
    baker->aims = SURF_NEW(&baker->arena, surf_vec3, corners);
    if (baker->arena.failed) return surf_out_of_memory(err);
    SURF_TRY(surf_weld(low->positions, corners, vertex_of, &count, err));
    return surf_smooth_normals(low, vertex_of, count, baker->aims, err);
}

/* A name in lower case, up to its last `_low` or `_high`. */
static char *name_stem(surf_arena *arena, const char *name) {
    size_t size = strlen(name), cut = size;
    char *stem = surf_arena_copy(arena, name, size);
    if (!stem) return NULL;
    for (size_t i = 0; i < size; i++) {
        if (surf_starts_with(name + i, "_low") || surf_starts_with(name + i, "_high")) cut = i;
        stem[i] = surf_lower(stem[i]);
    }
    stem[cut] = 0;
    return stem;
}

/* The table holds, for each stem, the place of the number that it was given. */
static uint32_t *number_names(surf_arena *arena, surf_table *table, const surf_model *model) {
    uint32_t *numbers = SURF_NEW(arena, uint32_t, model->object_count);
    for (size_t i = 0; numbers && i < model->object_count; i++) {
        const char *stem = name_stem(arena, model->objects[i]);
        void **slot = stem ? surf_table_slot(table, stem) : NULL;
        if (!slot) return NULL;
        numbers[i] = *slot ? *(uint32_t *)*slot : (uint32_t)table->count;
        *slot = &numbers[i];
    }
    return numbers;
}

static surf_status match_names(surf_baker *baker, surf_error *err) {
    const surf_bake_plan *plan = baker->plan;
    const surf_model *low = plan->models.low;
    surf_table table = {0};
    baker->high_name = number_names(&baker->arena, &table, plan->models.high);
    size_t high_names = table.count;
    baker->low_name = number_names(&baker->arena, &table, low);
    surf_table_free(&table);
    if (!baker->high_name || !baker->low_name) return surf_out_of_memory(err);
    for (size_t t = 0; t < low->triangle_count; t++)
        if (plan->texels.chosen[t] && baker->low_name[low->object_of[t]] > high_names)
            return surf_fail(err, SURF_E_ARGUMENT,
                             "no object of `high` matches \"%.100s\"; name them as in lid_low and "
                             "lid_high, or leave out `match_names`",
                             low->objects[low->object_of[t]]);
    return SURF_OK;
}

surf_status surf_projection_prepare(surf_baker *baker, surf_error *err) {
    const surf_bake_params *params = &baker->plan->params;
    if (params->projection == SURF_AIM_AVERAGED) SURF_TRY(average_normals(baker, err));
    return params->match_names ? match_names(baker, err) : SURF_OK;
}

typedef struct high_search {
    const surf_baker *baker;
    uint32_t name;
    surf_vec3 direction;
    bool fronts_only;
} high_search;

static bool is_sought(const void *user, uint32_t triangle, float u, float v) {
    const high_search *search = user;
    const surf_model *high = search->baker->source;
    const uint32_t *names = search->baker->high_name;
    if (names && names[high->object_of[triangle]] != search->name) return false;
    return !search->fronts_only ||
           surf_dot(surf_model_point_at(high, triangle, u, v).face_normal, search->direction) < 0;
}

static high_search search_from(const surf_baker *baker, uint32_t low_triangle, surf_ray ray) {
    uint32_t object = baker->plan->models.low->object_of[low_triangle];
    return (high_search){baker, baker->low_name ? baker->low_name[object] : 0, ray.direction,
                         false};
}

surf_hit surf_first_high(const surf_baker *baker, uint32_t low_triangle, surf_ray ray) {
    high_search search = search_from(baker, low_triangle, ray);
    surf_ray_filter filter = {is_sought, &search};
    return surf_bvh_nearest(baker->bvh, ray, baker->low_name ? &filter : NULL);
}

/* A ray that starts inside another part first meets that part's back. It looks past it, and settles
 * for a back only where there is no front. */
static surf_hit find_high(const surf_baker *baker, uint32_t low_triangle, surf_ray ray) {
    surf_hit first = surf_first_high(baker, low_triangle, ray);
    if (!first.back) return first;
    high_search search = search_from(baker, low_triangle, ray);
    surf_ray_filter filter = {is_sought, &search};
    search.fronts_only = true;
    surf_hit front = surf_bvh_nearest(baker->bvh, ray, &filter);
    return front.triangle == SURF_NO_HIT ? first : front;
}

bake_spot surf_project(const surf_baker *baker, const surf_texel *sample) {
    const surf_bake_plan *plan = baker->plan;
    const surf_model *low = plan->models.low, *high = plan->models.high;
    float u = sample->weights[1], v = sample->weights[2], front = plan->params.front;
    bake_spot spot = {low, surf_model_point_at(low, sample->triangle, u, v), 0};
    if (!high) return spot;
    if (baker->bands) {
        surf_vec3 aim = surf_adaptive_aim(baker, &spot.point);
        surf_adaptive_search(baker, sample->triangle, surf_is_zero(aim) ? spot.point.normal : aim,
                             &spot);
        return spot;
    }
    size_t first = 3 * (size_t)sample->triangle;
    surf_vec3 at = spot.point.position, out = {0, 0, 0};
    if (baker->aims) out = surf_unit(surf_blend3(baker->aims + first, u, v));
    if (plan->models.cage) {
        surf_vec3 to_cage = surf_sub(surf_blend3(plan->models.cage->positions + first, u, v), at);
        front = surf_length(to_cage);
        out = surf_unit(to_cage);
    }
    if (surf_is_zero(out)) out = spot.point.normal;
    /* Both ends reach a hair farther, so that a surface that lies exactly there is found. */
    float hair = surf_ray_step(low->positions + first);
    front += hair;
    surf_ray ray = {surf_along(at, out, front), surf_scale(out, -1),
                    front + plan->params.rear + hair};
    surf_hit hit = find_high(baker, sample->triangle, ray);
    if (hit.triangle == SURF_NO_HIT) return spot;
    float height = front - hit.distance;
    return (bake_spot){high, surf_model_point_at(high, hit.triangle, hit.u, hit.v),
                       fabsf(height) < hair ? 0 : height};
}
