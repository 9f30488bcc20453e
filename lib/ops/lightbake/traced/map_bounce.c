/* Bounced light on a map. Each face glows evenly with the mean light that it received, times its
 * texture's colour. That glow is gathered at probes, one to a cell of a lattice on each plane, and
 * a luxel blends the probes that it can see. Probes belong to the plane and not to a face, so
 * bounced light has no seams, and it cannot pass a wall. */
#include "base/hash.h"
#include "base/parallel.h"
#include "ops/lightbake/traced/map.h"

#include <string.h>

#define CELL 32.0F
#define BLEND_RADIUS (2 * CELL)
/* These three are ericw-tools', which mappers have tuned their maps to: a grey texture's albedo,
 * its gain over a physical bounce, and the distance within which a glow grows no stronger. */
#define GREY_ALBEDO (127.0F / 255)
#define BOUNCE_GAIN (SURF_PI_F / 2)
#define NEAR_LIMIT 128.0F
#define FEWEST_RAYS 64 /* from a face, in a bounce before the last */

typedef struct probe_key {
    uint32_t side, model;
    int32_t cell[2];
} probe_key;

typedef struct probe {
    probe_key key;
    uint32_t face;
    float off_centre;
    surf_vec3 point, light;
} probe;

typedef struct bounce_face {
    surf_map_grid luxels;
    surf_map_grid sparse; /* the same points, of which only about a quarter are usable */
    size_t sparse_count;
    surf_vec3 albedo, direct, bounced, glow;
} bounce_face;

typedef struct bounce {
    surf_map *map;
    bounce_face *faces;
    probe *probes;
    size_t probe_count;
    uint32_t *table; /* open addressing; a probe's number plus 1 */
    size_t table_mask;
    uint32_t pass;
} bounce;

/* ---- What faces give off --------------------------------------------------------------------- */

static surf_vec3 mean_color(const surf_level_texture *texture, const surf_palette *palette) {
    surf_vec3 grey = {GREY_ALBEDO, GREY_ALBEDO, GREY_ALBEDO};
    if (!palette || texture->missing) return grey;
    uint64_t sums[3] = {0, 0, 0}, count = 0;
    for (size_t i = 0; i < (size_t)texture->width * texture->height; i++) {
        uint8_t index = texture->mips[0][i];
        if (texture->kind == SURF_TEXTURE_MASKED && index == SURF_HOLE_INDEX) continue;
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += palette->rgba[index][channel];
        count += 255;
    }
    if (count == 0) return grey;
    return surf_scale((surf_vec3){(float)sums[0], (float)sums[1], (float)sums[2]},
                      1 / (float)count);
}

/* Quake's textures are dark, so unless the map says how much of their colour to use, they lend
 * their hue to a bounce of the usual strength. */
static surf_vec3 texture_albedo(const surf_map_rules *rules, surf_vec3 color) {
    if (rules->bounce_color_scale < 0) {
        float largest = SURF_MAX(color.x, SURF_MAX(color.y, color.z));
        return surf_scale(color, largest > 0 ? GREY_ALBEDO / largest : 0);
    }
    float share = SURF_MIN(rules->bounce_color_scale, 1.0F), grey = GREY_ALBEDO * (1 - share);
    return surf_along((surf_vec3){grey, grey, grey}, color, share);
}

static surf_status set_albedos(bounce *state, const surf_palette *palette, surf_error *err) {
    surf_map *map = state->map;
    const surf_level *level = map->level;
    surf_vec3 *albedos = SURF_NEW(&map->arena, surf_vec3, level->texture_count);
    if (!albedos) return surf_out_of_memory(err);
    for (size_t i = 0; i < level->texture_count; i++)
        albedos[i] = texture_albedo(&map->rules, mean_color(&level->textures[i], palette));
    float gain = BOUNCE_GAIN * SURF_MAX(map->rules.bounce_scale, 0.0F);
    for (size_t i = 0; i < level->face_count; i++)
        state->faces[i].albedo =
            surf_scale(albedos[level->texinfos[level->faces[i].texinfo].texture], gain);
    return SURF_OK;
}

/* Every other luxel each way, or all of them where that would leave too few. */
static void thin_out(bounce_face *face) {
    const surf_map_grid *grid = &face->luxels;
    for (uint32_t step = 2; step > 0 && face->sparse_count < 4; step--) {
        face->sparse_count = 0;
        for (uint32_t y = step - 1; y < grid->height; y += step)
            for (uint32_t x = step - 1; x < grid->width; x += step) {
                size_t i = (size_t)y * grid->width + x;
                face->sparse.usable[i] = grid->usable[i];
                face->sparse_count += grid->usable[i];
            }
    }
}

static surf_status measure_face(void *user, uint32_t number, surf_arena *scratch, surf_error *err) {
    bounce *state = user;
    bounce_face *face = &state->faces[number];
    surf_map_grid grid;
    if (!surf_map_sample_face(state->map, number, 1, 0, scratch, &grid))
        return surf_out_of_memory(err);
    size_t count = (size_t)grid.width * grid.height;
    memcpy(face->luxels.points, grid.points, count * sizeof *grid.points);
    memcpy(face->luxels.usable, grid.usable, count * sizeof *grid.usable);
    thin_out(face);
    return surf_map_mean_light(state->map, number, &face->sparse, scratch, &face->direct, err);
}

static void see_glow(const void *user, const surf_hemisphere *rays, const surf_bundle *bundle,
                     const surf_hit *hits, surf_vec3 *seen) {
    const bounce *state = user;
    (void)rays;
    for (uint32_t i = 0; i < bundle->count; i++) {
        seen[i] = (surf_vec3){0, 0, 0};
        if (hits[i].triangle == SURF_NO_HIT || hits[i].back) continue;
        float near = SURF_MIN(hits[i].distance / NEAR_LIMIT, 1.0F);
        seen[i] = surf_scale(state->faces[state->map->face_of[hits[i].triangle]].glow, near * near);
    }
}

static surf_vec3 gather_at(const bounce *state, uint32_t face, surf_vec3 point, uint32_t rays,
                           const int32_t pattern[2]) {
    surf_map_view view;
    surf_map_view_init(&view, state->map, state->map->level->faces[face].model);
    surf_vec3 normal = state->map->faces[face].normal;
    surf_vec2 shift = surf_sample_shift(state->pass, (uint32_t)pattern[0], (uint32_t)pattern[1]);
    surf_hemisphere hemisphere = {point, normal, normal, shift, rays, INFINITY};
    return surf_gather(&view.tracer, &hemisphere, see_glow, state).light;
}

/* A bounce before the last needs only each face's mean. */
static surf_status gather_mean(void *user, uint32_t number, surf_arena *scratch, surf_error *err) {
    bounce *state = user;
    bounce_face *face = &state->faces[number];
    (void)scratch, (void)err;
    if (face->sparse_count == 0) return SURF_OK;
    uint32_t rays = (uint32_t)surf_ceil_div(FEWEST_RAYS, face->sparse_count);
    rays = SURF_MAX(rays, state->map->params->samples / 8);
    surf_vec3 sum = {0, 0, 0};
    for (int32_t i = 0; i < (int32_t)(face->sparse.width * face->sparse.height); i++) {
        const int32_t pattern[2] = {i, (int32_t)number};
        if (face->sparse.usable[i])
            sum = surf_add(sum, gather_at(state, number, face->sparse.points[i], rays, pattern));
    }
    face->bounced = surf_scale(sum, 1 / (float)face->sparse_count);
    return SURF_OK;
}

/* ---- Probes ---------------------------------------------------------------------------------- */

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
        at->light =
            gather_at(state, at->face, at->point, state->map->params->samples, at->key.cell);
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
        if (fade == 1) { /* too near for a ray */
            sum = surf_add(sum, at->light);
            total += 1;
            continue;
        }
        near[rays.count] = at;
        weights[rays.count] = fade * fade;
        surf_bundle_add(&rays, surf_unit(step), surf_length(step));
    }
    uint64_t blocked = rays.count ? surf_bvh_blocked_bundle(tracer->bvh, &rays, tracer->filter) : 0;
    for (uint32_t i = 0; i < rays.count; i++) {
        if (blocked >> i & 1) continue;
        sum = surf_along(sum, near[i]->light, weights[i]);
        total += weights[i];
    }
    if (total > 0) return surf_scale(sum, 1 / total);
    return gather_at(state, face, point, state->map->params->samples, middle.cell);
}

static surf_status blend_face(void *user, uint32_t number, surf_arena *scratch, surf_error *err) {
    const bounce *state = user;
    const surf_map_grid *grid = &state->faces[number].luxels;
    surf_vec3 *light = state->map->faces[number].bounced;
    size_t count = (size_t)grid->width * grid->height;
    bool *known = SURF_NEW(scratch, bool, count);
    if (!known) return surf_out_of_memory(err);
    surf_map_view view;
    surf_map_view_init(&view, state->map, state->map->level->faces[number].model);
    for (size_t i = 0; i < count; i++)
        if (grid->usable[i]) light[i] = blend_probes(state, &view.tracer, number, grid->points[i]);
    surf_map_fill(grid, light, known);
    return SURF_OK;
}

/* ---- The passes ------------------------------------------------------------------------------ */

static surf_status allocate(bounce *state, surf_error *err) {
    surf_map *map = state->map;
    surf_arena *arena = &map->arena;
    state->faces = SURF_NEW(arena, bounce_face, map->level->face_count);
    size_t total = 0;
    for (size_t i = 0; i < map->level->face_count && !arena->failed; i++) {
        if (!map->faces[i].takes_light) continue;
        const uint32_t *size = map->level->faces[i].light.size;
        size_t count = surf_map_luxels(&map->level->faces[i]);
        surf_map_grid grid = {.fineness = 1, .width = size[0], .height = size[1]};
        grid.points = SURF_NEW(arena, surf_vec3, count);
        state->faces[i].luxels = state->faces[i].sparse = grid;
        state->faces[i].luxels.usable = SURF_NEW(arena, bool, count);
        state->faces[i].sparse.usable = SURF_NEW(arena, bool, count);
        map->faces[i].bounced = SURF_NEW(arena, surf_vec3, count);
        total += count;
    }
    size_t slots = 1;
    while (slots <= total + total / 4) slots *= 2;
    state->table_mask = slots - 1;
    state->table = SURF_NEW(arena, uint32_t, slots);
    state->probes = SURF_NEW(arena, probe, total);
    return arena->failed ? surf_out_of_memory(err) : SURF_OK;
}

surf_status surf_map_bounce(surf_map *map, const surf_palette *palette, surf_error *err) {
    bounce state = {.map = map};
    SURF_TRY(allocate(&state, err));
    SURF_TRY(set_albedos(&state, palette, err));
    SURF_TRY(surf_map_each_face(map, "light to bounce", measure_face, &state, err));
    for (state.pass = 1;; state.pass++) {
        for (size_t i = 0; i < map->level->face_count; i++) {
            bounce_face *face = &state.faces[i];
            face->glow = surf_mul(face->albedo, surf_add(face->direct, face->bounced));
        }
        if (state.pass == map->rules.bounces) break;
        SURF_TRY(surf_map_each_face(map, "bounce", gather_mean, &state, err));
    }
    for (uint32_t i = 0; i < map->level->face_count; i++) place_probes(&state, i);
    surf_parallel_stage(map->ctx, "last bounce", state.probe_count, 64, gather_probes, &state);
    return surf_map_each_face(map, "blending bounce", blend_face, &state, err);
}
