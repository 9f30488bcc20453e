/* The last bounce on a map: gathered at probes, and blended from them to the luxels. */
#include "base/hash.h"
#include "base/parallel.h"
#include "ops/lightbake/traced/map_bounce.h"

#include <stdlib.h>
#include <string.h>

#define CELL 32.0F
#define BLEND_RADIUS (2 * CELL)
#define NEAR_LIMIT 128.0F /* as in ericw-tools, a glow grows no stronger within this distance */

typedef struct onlooker {
    const bounce *state;
    uint64_t *seen;
} onlooker;

static void see_glow(const void *user, const surf_hemisphere *rays, const surf_bundle *bundle,
                     const surf_hit *hits, surf_vec3 *seen) {
    const onlooker *who = user;
    (void)rays;
    for (uint32_t i = 0; i < bundle->count; i++) {
        seen[i] = (surf_vec3){0, 0, 0};
        if (hits[i].triangle == SURF_NO_HIT || hits[i].back) continue;
        const bounce_face *face =
            &who->state->faces[who->state->map->walls.face_of[hits[i].triangle]];
        float near = SURF_MIN(hits[i].distance / NEAR_LIMIT, 1.0F);
        seen[i] = surf_scale(face->glow, near * near);
        *who->seen |= face->glowing;
    }
}

surf_vec3 surf_map_gather_at(const bounce *state, probe *at, uint32_t rays) {
    surf_map_view view;
    surf_map_view_init(&view, state->map, state->map->level->faces[at->face].model);
    surf_vec3 normal = state->map->faces[at->face].normal;
    surf_vec2 shift =
        surf_sample_shift(state->pass, (uint32_t)at->key.cell[0], (uint32_t)at->key.cell[1]);
    surf_hemisphere hemisphere = {at->point, normal, normal, shift, rays, INFINITY};
    return surf_gather(&view.tracer, &hemisphere, see_glow, &(onlooker){state, &at->seen}).light;
}

/* The cell that holds a point of a face, and where in it the point lies, from -0.5 to 0.5. */
static probe_key find_cell(const surf_map *map, uint32_t number, surf_vec3 point, float within[2]) {
    const surf_level_face *face = &map->level->faces[number];
    surf_vec3 n = map->faces[number].normal;
    n = (surf_vec3){fabsf(n.x), fabsf(n.y), fabsf(n.z)};
    int facing = n.z >= n.x && n.z >= n.y ? 2 : n.y >= n.x;
    probe_key key = {.side = 2 * face->plane + face->back, .model = face->model};
    for (int i = 0; i < 2; i++) {
        float place = surf_axis(point, (facing + 1 + i) % 3) / CELL;
        /* Off the half, where the luxels of a face on the usual grid would lie. */
        key.cell[i] = surf_floor_to_int(place + 0.4F);
        within[i] = place - (float)key.cell[i];
    }
    return key;
}

static uint32_t *find_slot(const bounce *state, const probe_key *key) {
    size_t at = surf_hash3(key->model, key->side, (uint32_t)key->cell[0], (uint32_t)key->cell[1]);
    for (;; at++) {
        uint32_t *slot = &state->table[at & state->table_mask];
        if (!*slot || memcmp(&state->probes[*slot - 1].key, key, sizeof *key) == 0) return slot;
    }
}

/* A cell's probe is the luxel nearest to its middle. */
static void place_probes(bounce *state, uint32_t face) {
    const surf_map_grid *grid = &state->faces[face].luxels;
    for (size_t i = 0; i < (size_t)grid->width * grid->height; i++) {
        if (!grid->usable[i]) continue;
        float within[2];
        probe fresh = {.face = face, .point = grid->points[i]};
        fresh.key = find_cell(state->map, face, fresh.point, within);
        fresh.off_centre = within[0] * within[0] + within[1] * within[1];
        uint32_t *slot = find_slot(state, &fresh.key);
        if (!*slot)
            *slot = (uint32_t)++state->probe_count;
        else if (!(fresh.off_centre < state->probes[*slot - 1].off_centre))
            continue;
        state->probes[*slot - 1] = fresh;
    }
}

static void gather_probes(void *user, surf_chunk chunk) {
    bounce *state = user;
    for (size_t i = chunk.begin; i < chunk.end; i++) {
        probe *at = &state->probes[i];
        bool may_be_lit = state->layer == 0 || at->seen >> state->layer % 64 & 1;
        at->light = may_be_lit ? surf_map_gather_at(state, at, state->map->params->samples)
                               : (surf_vec3){0, 0, 0};
    }
}

static surf_vec3 blend_probes(const bounce *state, const surf_tracer *tracer, uint32_t face,
                              surf_vec3 point) {
    float within[2], weights[25], total = 0;
    probe_key middle = find_cell(state->map, face, point, within);
    const probe *near[25];
    surf_bundle rays;
    rays.origin = point;
    rays.count = 0;
    surf_vec3 sum = {0, 0, 0};
    bool may_be_lit = state->layer == 0;
    for (int i = 0; i < 25; i++) {
        probe_key key = middle;
        key.cell[0] += i % 5 - 2;
        key.cell[1] += i / 5 - 2;
        uint32_t found = *find_slot(state, &key);
        if (!found) continue;
        const probe *at = &state->probes[found - 1];
        surf_vec3 step = surf_sub(at->point, point);
        float fade = 1 - surf_dot(step, step) / (BLEND_RADIUS * BLEND_RADIUS);
        if (!(fade > 0)) continue;
        may_be_lit |= surf_brightness(at->light) != 0;
        if (fade == 1) { /* too near for a ray */
            sum = surf_add(sum, at->light);
            total += 1;
            continue;
        }
        near[rays.count] = at;
        weights[rays.count] = fade * fade;
        surf_bundle_add(&rays, surf_unit(step), surf_length(step));
    }
    if (!may_be_lit) return sum;
    uint64_t blocked = rays.count ? surf_bvh_blocked_bundle(tracer->bvh, &rays, tracer->filter) : 0;
    for (uint32_t i = 0; i < rays.count; i++) {
        if (blocked >> i & 1) continue;
        sum = surf_along(sum, near[i]->light, weights[i]);
        total += weights[i];
    }
    if (total > 0) return surf_scale(sum, 1 / total);
    return surf_map_gather_at(state, &(probe){.key = middle, .face = face, .point = point},
                              state->map->params->samples);
}

/* A corner takes the light of the usable luxel that is nearest to it. */
static void note_corners(const bounce *state, uint32_t number) {
    const surf_level *level = state->map->level;
    const surf_level_face *face = &level->faces[number];
    const surf_map_grid *grid = &state->faces[number].luxels;
    for (uint32_t k = 0; k < face->corner_count; k++) {
        surf_vec3 corner =
            surf_add(level->vertices[face->corners[k]], level->models[face->model].origin);
        size_t nearest = 0;
        float least = INFINITY;
        for (size_t i = 0; i < (size_t)grid->width * grid->height; i++) {
            surf_vec3 step = surf_sub(grid->points[i], corner);
            if (!grid->usable[i] || !(surf_dot(step, step) < least)) continue;
            least = surf_dot(step, step);
            nearest = i;
        }
        state->at_corners[state->map->faces[number].first_corner + k] =
            state->faces[number].light[nearest];
    }
}

static surf_status blend_face(void *user, uint32_t number, surf_arena *scratch, surf_error *err) {
    const bounce *state = user;
    const surf_map_grid *grid = &state->faces[number].luxels;
    surf_vec3 *light = state->faces[number].light;
    size_t count = (size_t)grid->width * grid->height;
    bool *known = SURF_NEW(scratch, bool, count);
    if (!known) return surf_out_of_memory(err);
    surf_map_view view;
    surf_map_view_init(&view, state->map, state->map->level->faces[number].model);
    for (size_t i = 0; i < count; i++)
        if (grid->usable[i]) light[i] = blend_probes(state, &view.tracer, number, grid->points[i]);
    surf_map_fill(grid, light, known);
    if (state->map->faces[number].finish.smooth) note_corners(state, number);
    return SURF_OK;
}

/* Probes look along a face's flat normal, so the facets of a pillar would show in bounced light.
 * Each is therefore bent to meet, at its corners, the mean of those that it is smooth with. */
static bool smooth_face(const bounce *state, uint32_t number, surf_arena *scratch) {
    const surf_map *map = state->map;
    const surf_level_face *face = &map->level->faces[number];
    const surf_map_grid *grid = &state->faces[number].luxels;
    size_t count = (size_t)grid->width * grid->height;
    surf_vec3 *steps = SURF_NEW(scratch, surf_vec3, face->corner_count);
    bool *known = SURF_NEW(scratch, bool, count);
    if (scratch->failed) return false;
    for (uint32_t k = 0; k < face->corner_count; k++)
        steps[k] = surf_sub(surf_map_corner_mean(map, number, k, state->at_corners),
                            state->at_corners[map->faces[number].first_corner + k]);
    surf_vec3 *light = state->faces[number].light;
    for (size_t i = 0; i < count; i++) {
        if (!grid->usable[i]) continue;
        surf_vec3 point = surf_sub(grid->points[i], map->level->models[face->model].origin);
        light[i] = surf_add(light[i], surf_map_blend_corners(map, number, point, steps));
        light[i] = surf_max3(light[i], (surf_vec3){0, 0, 0});
    }
    surf_map_fill(grid, light, known);
    return true;
}

static surf_status keep_face(void *user, uint32_t number, surf_arena *scratch, surf_error *err) {
    const bounce *state = user;
    surf_map_face *face = &state->map->faces[number];
    if (face->finish.smooth && !smooth_face(state, number, scratch)) return surf_out_of_memory(err);
    const surf_vec3 *light = state->faces[number].light;
    size_t count = surf_map_luxels(&state->map->level->faces[number]), dark = 0;
    while (dark < count && surf_brightness(light[dark]) == 0) dark++;
    if (dark == count) return SURF_OK;
    surf_map_bounced *kept = malloc(sizeof *kept + count * sizeof *light);
    if (!kept) return surf_out_of_memory(err);
    kept->next = face->bounced;
    kept->style = state->styles[state->layer];
    memcpy(kept->light, light, count * sizeof *light);
    face->bounced = kept;
    return SURF_OK;
}

static surf_status bounce_layer(bounce *state, surf_error *err) {
    surf_map *map = state->map;
    for (size_t i = 0; i < map->level->face_count; i++)
        state->faces[i].glow = state->faces[i].glows[state->layer];
    surf_parallel_stage(map->ctx, "last bounce", state->probe_count, 64, gather_probes, state);
    SURF_TRY(surf_map_each_face(map, "blending bounce", blend_face, state, err));
    return surf_map_each_face(map, NULL, keep_face, state, err);
}

surf_status surf_map_bounce_last(bounce *state, surf_error *err) {
    for (uint32_t i = 0; i < state->map->level->face_count; i++) place_probes(state, i);
    for (state->layer = 0; state->layer < state->layer_count; state->layer++)
        SURF_TRY(bounce_layer(state, err));
    return SURF_OK;
}
