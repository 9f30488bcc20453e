/* Bounced light on a map. Each face glows evenly with the mean light that it received, times its
 * texture's colour. That glow is gathered at probes, one to a cell of a lattice on each plane, and
 * a luxel blends the probes that it can see. Probes belong to the plane and not to a face, so
 * bounced light has no seams, and it cannot pass a wall.
 *
 * With `_bouncestyled` each style bounces in turn. Most light a room or two, so style 0's rays note
 * which others they saw, and a probe that saw none of a style is not traced again for it. */
#include "ops/lightbake/traced/map_bounce.h"
#include "ops/lightbake/traced/map_face.h"

#include <string.h>

/* These two are ericw-tools', which mappers have tuned their maps to: a grey texture's albedo, and
 * its gain over a physical bounce. */
#define GREY_ALBEDO (127.0F / 255)
#define BOUNCE_GAIN (SURF_PI_F / 2)
#define FEWEST_RAYS 64 /* from a face, in a bounce before the last */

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

static surf_status set_albedos(bounce *state, surf_error *err) {
    surf_map *map = state->map;
    const surf_level *level = map->level;
    surf_vec3 *albedos = SURF_NEW(&map->arena, surf_vec3, level->texture_count);
    if (!albedos) return surf_out_of_memory(err);
    for (size_t i = 0; i < level->texture_count; i++)
        albedos[i] = texture_albedo(&map->rules, mean_color(&level->textures[i], map->palette));
    float gain = BOUNCE_GAIN * SURF_MAX(map->rules.bounce_scale, 0.0F);
    for (size_t i = 0; i < level->face_count; i++)
        state->faces[i].albedo =
            surf_scale(albedos[level->texinfos[level->faces[i].texinfo].texture],
                       map->faces[i].finish.no_bounce ? 0 : gain);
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
    surf_map_grid grid = {.fineness = 1};
    if (!surf_map_sample_face(state->map, number, false, scratch, &grid))
        return surf_out_of_memory(err);
    size_t count = (size_t)grid.width * grid.height;
    memcpy(face->luxels.points, grid.points, count * sizeof *grid.points);
    memcpy(face->luxels.usable, grid.usable, count * sizeof *grid.usable);
    thin_out(face);
    surf_lit_face lit;
    if (!surf_lit_face_begin(&lit, state->map, number, &face->sparse, scratch))
        return surf_out_of_memory(err);
    for (uint32_t layer = 0; layer < state->layer_count; layer++)
        if (surf_lit_face_has(&lit, state->styles[layer]))
            face->glows[layer] = surf_lit_face_mean(&lit, state->styles[layer]);
    return SURF_OK;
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
        probe at = {
            .key.cell = {i, (int32_t)number}, .face = number, .point = face->sparse.points[i]};
        if (face->sparse.usable[i]) sum = surf_add(sum, surf_map_gather_at(state, &at, rays));
    }
    face->bounced = surf_scale(sum, 1 / (float)face->sparse_count);
    return SURF_OK;
}

/* ---- The passes ------------------------------------------------------------------------------ */

static void choose_layers(bounce *state) {
    const surf_map *map = state->map;
    bool used[SURF_MAP_STYLE_COUNT] = {true};
    for (size_t i = 0; i < map->lamps.count; i++) used[map->lamps.items[i].style] = true;
    for (size_t i = 0; i < map->level->model_count; i++) used[map->bodies[i].shadow_style] = true;
    for (uint32_t style = 0; style < (map->rules.bounce_styles ? SURF_MAP_STYLE_COUNT : 1); style++)
        if (used[style]) state->styles[state->layer_count++] = (uint8_t)style;
}

static surf_status allocate(bounce *state, surf_error *err) {
    surf_map *map = state->map;
    surf_arena *arena = &map->arena;
    state->faces = SURF_NEW(arena, bounce_face, map->level->face_count);
    size_t total = 0;
    for (size_t i = 0; i < map->level->face_count && !arena->failed; i++) {
        state->faces[i].glows = SURF_NEW(arena, surf_vec3, state->layer_count);
        if (!map->faces[i].takes_light) continue;
        const uint32_t *size = map->level->faces[i].light.size;
        size_t count = surf_map_luxels(&map->level->faces[i]);
        surf_map_grid grid = {.fineness = 1, .width = size[0], .height = size[1]};
        grid.points = SURF_NEW(arena, surf_vec3, count);
        state->faces[i].luxels = state->faces[i].sparse = grid;
        state->faces[i].luxels.usable = SURF_NEW(arena, bool, count);
        state->faces[i].sparse.usable = SURF_NEW(arena, bool, count);
        state->faces[i].light = SURF_NEW(arena, surf_vec3, count);
        total += count;
    }
    size_t slots = 1;
    while (slots <= total + total / 4) slots *= 2;
    state->table_mask = slots - 1;
    state->table = SURF_NEW(arena, uint32_t, slots);
    state->probes = SURF_NEW(arena, probe, total);
    state->at_corners = SURF_NEW(arena, surf_vec3, map->corner_count);
    return arena->failed ? surf_out_of_memory(err) : SURF_OK;
}

/* Turns the direct light of the layer at hand into its glow before the last bounce. */
static surf_status find_glows(bounce *state, surf_error *err) {
    bounce_face *faces = state->faces, *end = faces + state->map->level->face_count;
    for (bounce_face *face = faces; face < end; face++) face->bounced = (surf_vec3){0, 0, 0};
    for (state->pass = 1;; state->pass++) {
        for (bounce_face *face = faces; face < end; face++)
            face->glow = surf_mul(face->albedo, surf_add(face->glows[state->layer], face->bounced));
        if (state->pass == state->map->rules.bounces) break;
        SURF_TRY(surf_map_each_face(state->map, "bounce", gather_mean, state, err));
    }
    for (bounce_face *face = faces; face < end; face++) {
        face->glows[state->layer] = face->glow;
        face->glowing |= (uint64_t)(surf_brightness(face->glow) != 0) << state->layer % 64;
    }
    return SURF_OK;
}

surf_status surf_map_bounce(surf_map *map, surf_error *err) {
    bounce state = {.map = map};
    choose_layers(&state);
    SURF_TRY(allocate(&state, err));
    SURF_TRY(set_albedos(&state, err));
    SURF_TRY(surf_map_each_face(map, "light to bounce", measure_face, &state, err));
    for (state.layer = 0; state.layer < state.layer_count; state.layer++)
        SURF_TRY(find_glows(&state, err));
    return surf_map_bounce_last(&state, err);
}
