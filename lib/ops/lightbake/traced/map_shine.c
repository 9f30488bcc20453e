/* One lamp's light on a batch of samples, followed ray by ray where that matters: through veils,
 * which are glass and switchable shadows, and for the direction that it comes from. Veils are few,
 * and have a tree of their own, so a map pays for them only along the rays that meet one. */
#include "geom/ray/beam.h"
#include "ops/lightbake/traced/map.h"

#include <string.h>

#define GREY_GLASS (127.0F / 255) /* where a texture's colours are not known */

/* The rays to a point lamp, or to one sun. */
typedef struct way {
    const surf_map_view *view;
    const surf_lamp *lamp;
    surf_vec3 to_sun;
} way;

static surf_ray ray_from(const way *w, surf_vec3 point) {
    if (w->lamp->shape == SURF_LAMP_SUN) return (surf_ray){point, w->to_sun, INFINITY};
    surf_vec3 step = surf_sub(w->lamp->position, point);
    return (surf_ray){point, surf_unit(step), surf_length(step)};
}

/* Those of `rays` that may meet a veil. */
static uint64_t near_veils(const way *w, const surf_receivers *batch, uint64_t rays) {
    const surf_map *map = w->view->map;
    const float *const points[3] = {batch->x, batch->y, batch->z};
    if (w->lamp->shape == SURF_LAMP_SUN) {
        surf_beam beam;
        SURF_KERNEL(map->ctx, surf_beam_aim)(&beam, points, batch->count, w->to_sun);
        return SURF_KERNEL(map->ctx, surf_beam_blocked)(&beam, map->veils.bvh, rays, NULL);
    }
    uint64_t doubtful = rays;
    uint64_t blocked = SURF_KERNEL(map->ctx, surf_shaft_blocked)(
        map->veils.bvh, w->lamp->position, points, batch->count, rays, NULL, &doubtful);
    return blocked | doubtful;
}

typedef struct veil_query {
    const surf_map_view *view;
    surf_vec3 direction;
} veil_query;

static uint32_t shadow_style_of(const surf_map *map, uint32_t triangle) {
    return map->bodies[map->level->faces[map->veils.face_of[triangle]].model].shadow_style;
}

static bool is_switched(const void *user, uint32_t triangle, float u, float v) {
    const surf_map_view *view = ((const veil_query *)user)->view;
    return shadow_style_of(view->map, triangle) &&
           surf_map_meets(view, &view->map->veils, triangle, u, v);
}

/* A pane has two faces, and only the one that looks toward the lamp tints. */
static bool is_tinting(const void *user, uint32_t triangle, float u, float v) {
    const veil_query *query = user;
    const surf_map *map = query->view->map;
    const surf_level_face *face = &map->level->faces[map->veils.face_of[triangle]];
    return !shadow_style_of(map, triangle) &&
           surf_dot(surf_level_face_normal(map->level, face), query->direction) > 0 &&
           surf_map_meets(query->view, &map->veils, triangle, u, v);
}

/* The share of each channel that a pane keeps back. */
static surf_vec3 absorbed_by(const surf_map *map, surf_hit hit) {
    uint32_t face = map->veils.face_of[hit.triangle];
    surf_vec3 color = {GREY_GLASS, GREY_GLASS, GREY_GLASS};
    if (map->palette && !surf_level_face_texture(map->level, &map->level->faces[face])->missing) {
        const uint8_t *rgb =
            map->palette->rgba[surf_map_texel_at(map, &map->veils, hit.triangle, hit.u, hit.v)];
        color = (surf_vec3){(float)rgb[0] / 255, (float)rgb[1] / 255, (float)rgb[2] / 255};
    }
    return surf_scale(surf_sub((surf_vec3){1, 1, 1}, color), map->faces[face].finish.alpha);
}

/* Returns the style that the light arrives in. Of several veils of a kind, the nearest counts. */
static uint32_t pass_veils(const way *w, surf_vec3 point, surf_vec3 *absorbed) {
    const surf_map *map = w->view->map;
    surf_ray ray = ray_from(w, point);
    if (w->lamp->shape == SURF_LAMP_SUN) ray.reach = surf_bvh_nearest(map->sky, ray, NULL).distance;
    veil_query query = {w->view, ray.direction};
    surf_hit hit = surf_bvh_nearest(map->veils.bvh, ray, &(surf_ray_filter){is_tinting, &query});
    if (hit.triangle != SURF_NO_HIT) *absorbed = absorbed_by(map, hit);
    if (w->lamp->style != 0) return w->lamp->style;
    hit = surf_bvh_nearest(map->veils.bvh, ray, &(surf_ray_filter){is_switched, &query});
    return hit.triangle == SURF_NO_HIT ? 0 : shadow_style_of(map, hit.triangle);
}

/* Adds what arrives in the wanted style along one way, and returns whether there is any. */
static bool add_way(const way *w, const surf_receivers *batch, const surf_map_wish *wish,
                    surf_map_shine *out) {
    surf_shine shine;
    if (!surf_lamp_shine(&w->view->tracer, w->lamp, batch, &shine)) return false;
    uint64_t lit = 0;
    for (uint32_t i = 0; i < batch->count; i++) lit |= (uint64_t)(shine.amount[i] != 0) << i;
    uint64_t veiled = w->view->map->veils.count ? near_veils(w, batch, lit) : 0;
    bool any = false;
    for (lit = w->lamp->style == wish->style ? lit : veiled; lit; lit &= lit - 1) {
        uint32_t i = (uint32_t)__builtin_ctzll(lit), style = w->lamp->style;
        surf_vec3 point = surf_receiver_point(batch, i), absorbed = {0, 0, 0};
        if (veiled >> i & 1) style = pass_veils(w, point, &absorbed);
        if (style != w->lamp->style) wish->switched[style] = true;
        if (style != wish->style) continue;
        any = true;
        out->amount[i] += shine.amount[i];
        if (veiled >> i & 1) {
            out->absorbed[i] = surf_along(out->absorbed[i], absorbed, shine.amount[i]);
            out->tinted = true;
        }
        if (wish->directions)
            out->toward[i] =
                surf_along(out->toward[i], ray_from(w, point).direction, shine.amount[i]);
    }
    return any;
}

bool surf_map_shine_lamp(const surf_map_view *view, const surf_lamp *lamp,
                         const surf_receivers *batch, const surf_map_wish *wish,
                         surf_map_shine *out) {
    memset(out, 0, sizeof *out);
    if (lamp->sun_count == 0)
        return add_way(&(way){view, lamp, surf_scale(lamp->direction, -1)}, batch, wish, out);
    /* Summed as the integrator sums a dome, so that following the rays changes no luxel. */
    surf_lamp sun = *lamp;
    sun.sun_count = 1;
    bool any = false;
    for (; sun.suns < lamp->suns + lamp->sun_count; sun.suns++)
        any |= add_way(&(way){view, &sun, *sun.suns}, batch, wish, out);
    float count = (float)lamp->sun_count;
    for (uint32_t i = 0; i < batch->count; i++) {
        out->amount[i] /= count;
        out->absorbed[i] = surf_scale(out->absorbed[i], 1 / count);
        out->toward[i] = surf_scale(out->toward[i], 1 / count);
    }
    return any;
}
