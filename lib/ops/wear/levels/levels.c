/* From a picture's indices to roles and back, around the stages. */
#include "ops/wear/levels/levels.h"

#include "base/hash.h"
#include "image/snap.h"
#include "ops/wear/common.h"
#include "ops/wear/levels/rows.h"

#include <string.h>

#define NO_ROLE 255
#define NOT_LEVELS "this is not a level picture: "

static bool is_drawn(level_role role) {
    return role != LEVEL_DARK_STRIPE && role != LEVEL_BRIGHT_STRIPE;
}

static surf_status adopt_picture(level_work *w, const surf_image *picture, surf_error *err) {
    const surf_levels_params *params = &w->params;
    if (params->palette) {
        bool barred[256];
        for (uint32_t i = 0; i < 256; i++) barred[i] = surf_level_is_reserved(params, i);
        if (params->palette->count == 0 || params->palette->count > 256)
            return surf_fail(err, SURF_E_ARGUMENT, "a palette has 1 to 256 entries");
        SURF_TRY(surf_image_snap(picture, params->palette, barred, &w->snapped, err));
        picture = w->snapped;
    }
    if (picture->format != SURF_INDEXED8)
        return surf_fail(err, SURF_E_ARGUMENT,
                         NOT_LEVELS "it has no palette indices; save it as an indexed PNG, give "
                                    "its `palette`, or choose another `material`");
    w->picture = picture;
    w->width = picture->width;
    w->height = picture->height;
    for (level_role role = 0; role < LEVEL_ROLES; role++) {
        uint8_t index = surf_level_index(params, role);
        bool can_be_added = role >= LEVEL_RUST && !params->palette;
        bool usable =
            index < picture->palette.count ? picture->palette.rgba[index][3] == 255 : can_be_added;
        if (is_drawn(role) && !usable)
            return surf_fail(err, SURF_E_ARGUMENT,
                             NOT_LEVELS "its palette has no opaque entry %u to play `%s`; name "
                                        "another under `roles`",
                             index, surf_level_role_name(role));
    }
    return SURF_OK;
}

static surf_status read_roles(level_work *w, surf_error *err) {
    const surf_palette *palette = &w->picture->palette;
    uint8_t role_of[256];
    memset(role_of, NO_ROLE, sizeof role_of);
    for (level_role role = 0; role < LEVEL_ROLES; role++)
        role_of[surf_level_index(&w->params, role)] = (uint8_t)role;
    for (uint32_t i = 0; i < palette->count; i++)
        if (palette->rgba[i][3] == 0 || surf_level_is_reserved(&w->params, i))
            role_of[i] = LEVEL_ROLES;
    size_t area = surf_image_area(w->picture);
    const uint8_t *indices = w->picture->pixels;
    SURF_TRY(surf_image_create(w->width, w->height, SURF_INDEXED8, &w->result, err));
    w->result->palette = *palette;
    w->result->has_grab = w->picture->has_grab;
    memcpy(w->result->grab, w->picture->grab, sizeof w->result->grab);
    uint8_t *roles = w->roles = w->result->pixels;
#pragma GCC unroll 8
    for (size_t at = 0; at < area; at++) roles[at] = role_of[indices[at]];
    const uint8_t *stray = memchr(roles, NO_ROLE, area);
    if (stray)
        return surf_fail(err, SURF_E_ARGUMENT,
                         NOT_LEVELS "index %u, at (%zu, %zu), plays no role; name it under `roles` "
                                    "or `reserved`, or choose another `material`",
                         indices[stray - roles], (size_t)(stray - roles) % w->width,
                         (size_t)(stray - roles) / w->width);
    for (level_role role = LEVEL_DARK_BODY; role <= LEVEL_BRIGHT_STRIPE; role++)
        if (memchr(roles, (int)role, area)) return SURF_OK;
    return surf_fail(err, SURF_E_ARGUMENT, NOT_LEVELS "it has no paint to wear; check `roles`");
}

static surf_status begin(level_work *w, const surf_image *picture, const surf_levels_params *params,
                         surf_error *err) {
    if (!w->ctx || !picture)
        return surf_fail(err, SURF_E_ARGUMENT, "wear needs a context and a picture");
    SURF_TRY(surf_params_adopt(surf_levels_options, params, &w->params, sizeof w->params, err));
    SURF_TRY(surf_levels_check(&w->params, err));
    w->unit = w->params.figures.texels_per_meter / 64;
    w->line = (uint32_t)SURF_MAX(1, w->unit + 0.25F);
    SURF_TRY(adopt_picture(w, picture, err));
    SURF_TRY(read_roles(w, err));
    return surf_level_study(w, err);
}

static void end(level_work *w) {
    surf_image_destroy(w->snapped);
    surf_image_destroy(w->result);
    surf_arena_free(&w->arena);
}

/* A lip hangs a line's thickness below its chip, so the shared border is that much wider. */
static float *border_weights(level_work *w, uint32_t side) {
    float *weights = SURF_NEW(&w->arena, float, side);
    for (uint32_t at = 0; weights && at < side; at++) {
        uint32_t inside = SURF_MIN(at, side - 1 - at);
        weights[at] = inside < w->line ? 0 : surf_wear_border_weight(inside + 1 - w->line, side);
    }
    return weights;
}

static surf_status make_patterns(level_work *w, uint32_t variant, surf_error *err) {
    size_t area = surf_image_area(w->picture);
    w->pattern_count = w->params.common.variants > 1 ? 2 : 1;
    for (size_t i = 0; i < w->pattern_count; i++) {
        level_pattern *pattern = &w->patterns[i];
        pattern->is_border = i == 1;
        pattern->seed = surf_wear_seed(&w->params.common, i == 1 ? SURF_WEAR_BORDER : variant);
        pattern->grime = SURF_NEW(&w->arena, uint16_t, area);
        if (!pattern->births) pattern->births = SURF_NEW(&w->arena, uint16_t, area);
        pattern->grain = SURF_NEW(&w->arena, uint8_t, w->width + LEVEL_GRAIN_SHIFTS);
        for (uint32_t x = 0; pattern->grain && x < w->width + LEVEL_GRAIN_SHIFTS; x++)
            pattern->grain[x] = (uint8_t)surf_hash2(pattern->seed, x, UINT32_MAX);
    }
    if (w->pattern_count == 2) {
        w->column_weights = border_weights(w, w->width);
        w->row_weights = border_weights(w, w->height);
        w->blended = SURF_NEW(&w->arena, uint16_t, area);
    }
    return w->arena.failed ? surf_out_of_memory(err) : SURF_OK;
}

static void add_missing_rust(const level_work *w, surf_palette *palette) {
    static const uint8_t colors[2][4] = {{146, 84, 46, 255}, {88, 50, 34, 255}};
    uint32_t given = palette->count;
    for (level_role role = LEVEL_RUST; role <= LEVEL_DARK_RUST; role++) {
        uint8_t index = surf_level_index(&w->params, role);
        while (palette->count <= index)
            memcpy(palette->rgba[palette->count++], (uint8_t[]){0, 0, 0, 255}, 4);
        if (index >= given) memcpy(palette->rgba[index], colors[role - LEVEL_RUST], 4);
    }
}

static surf_status wear(level_work *w, uint32_t variant, surf_error *err) {
    SURF_TRY(surf_wear_check_take(&w->params.common, w->amount, variant, err));
    SURF_TRY(surf_wear_allowance(w->ctx, &w->params.common, w->width, w->height, &w->arena,
                                 &w->allowance, err));
    SURF_TRY(make_patterns(w, variant, err));

    SURF_TRY(surf_level_wear(w, err));
    add_missing_rust(w, &w->result->palette);
    uint8_t index_of[LEVEL_ROLES];
    for (level_role role = 0; role < LEVEL_ROLES; role++)
        index_of[role] = surf_level_index(&w->params, role);
    SURF_KERNEL(w->ctx, surf_level_finish)
    (index_of, surf_image_area(w->result), w->worn, w->picture->pixels, w->result->pixels);
    return SURF_OK;
}

/* A picture that is 255 where the plane has any of these bits. */
static surf_status make_mask(const level_work *w, const uint8_t *plane, uint8_t bits,
                             surf_image **out, surf_error *err) {
    SURF_TRY(surf_image_create(w->width, w->height, SURF_GREY8, out, err));
    uint8_t *mask = (*out)->pixels;
    for (size_t at = 0, area = surf_image_area(*out); at < area; at++)
        mask[at] = plane[at] & bits ? 255 : 0;
    return SURF_OK;
}

surf_status surf_wear_levels(surf_context *ctx, const surf_image *picture,
                             const surf_levels_params *params, float amount, uint32_t variant,
                             surf_image **out, surf_image **mask, surf_error *err) {
    level_work w = {.ctx = ctx, .amount = amount};
    *out = NULL;
    if (mask) *mask = NULL;
    surf_status status = begin(&w, picture, params, err);
    if (status == SURF_OK) status = wear(&w, variant, err);
    if (status == SURF_OK && mask) status = make_mask(&w, w.worn, LEVEL_WORN, mask, err);
    if (status == SURF_OK) {
        *out = w.result;
        w.result = NULL;
    }
    end(&w);
    return status;
}

surf_status surf_levels_seams(surf_context *ctx, const surf_image *picture,
                              const surf_levels_params *params, surf_image **out, surf_error *err) {
    level_work w = {.ctx = ctx};
    *out = NULL;
    surf_status status = begin(&w, picture, params, err);
    if (status == SURF_OK) status = make_mask(&w, w.kinds, LEVEL_SEAM, out, err);
    end(&w);
    return status;
}
