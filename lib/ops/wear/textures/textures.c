/* Wear on the textures of a WAD or a map: each is an indexed picture to the drawn look. */
#include "ops/wear/textures/textures.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "base/text.h"
#include "ops/wear/common.h"
#include "ops/wear/drawn/materials.h"
#include "ops/wear/textures/repack.h"

#include <stdio.h>

#define DEFAULT_ROOM 48 /* palette entries, as for any indexed picture */
#define WARNING_SIZE 200

/* A lone texture, or the frames of an animation, which share a pattern. */
typedef struct animation {
    surf_stored_texture *frames[WEAR_MAX_FRAMES];
    size_t count;
    char warning[WARNING_SIZE]; /* its first */
} animation;

typedef struct wearing {
    const surf_context *ctx;
    surf_textures *textures;
    surf_wear_params params;
    float amount;
    uint32_t variant;
    animation *animations;
    size_t animation_count;
} wearing;

/* What one animation holds while it is worn. */
typedef struct frame_buffers {
    const wearing *all;
    animation *own;
    surf_context ctx;
    surf_arena arena;
    wear_repacking *repack; /* NULL where palettes stay as they are */
    surf_image *before[WEAR_MAX_FRAMES], *after[WEAR_MAX_FRAMES], *seams;
} frame_buffers;

static void keep_warning(void *user, const char *message) {
    char *kept = ((animation *)user)->warning;
    if (!*kept) snprintf(kept, WARNING_SIZE, "%s", message);
}

/* Half-Life lays -0NAME to -9NAME at random, so they too need one pattern, to meet at the edges. */
static uint32_t seed_for(uint32_t seed, const char *name) {
    char lower[sizeof((surf_stored_texture *)0)->name] = "";
    if (surf_animation_name(name) || (name[0] == '-' && name[1] >= '0' && name[1] <= '9'))
        name += 2;
    for (size_t i = 0; name[i]; i++) lower[i] = surf_lower(name[i]);
    return surf_seed(seed, lower);
}

static bool same_size(const surf_image *a, const surf_image *b) {
    return a->width == b->width && a->height == b->height;
}

/* Wear follows what a picture shows, so it would flicker from frame to frame. A texel that an
 * earlier frame has too takes what that one got. */
static void hold_still(frame_buffers *b, size_t frame) {
    const uint8_t *old = b->before[frame]->pixels;
    uint8_t *worn = b->after[frame]->pixels;
    for (size_t earlier = frame; earlier--;) {
        if (!same_size(b->before[earlier], b->before[frame]) ||
            memcmp(&b->after[earlier]->palette, &b->after[frame]->palette, sizeof(surf_palette)) !=
                0)
            continue;
        const uint8_t *was = b->before[earlier]->pixels, *got = b->after[earlier]->pixels;
        for (size_t i = 0; i < surf_image_area(b->after[frame]); i++)
            if (old[i] == was[i]) worn[i] = got[i];
    }
}

/* The first frame finds the seams and the new colours for all. */
static surf_status wear_frame(frame_buffers *b, size_t frame, surf_error *err) {
    const wearing *all = b->all;
    const surf_stored_texture *texture = b->own->frames[frame];
    SURF_TRY(b->repack ? surf_wear_repack_picture(b->repack, frame, &b->before[frame], err)
                       : surf_texture_picture(all->textures, texture, &b->before[frame], err));
    surf_wear_params params = all->params;
    params.common.seed = seed_for(params.common.seed, texture->name);
    if (b->seams && same_size(b->seams, b->before[frame])) params.seams = b->seams;
    if (b->repack && frame > 0) params.new_colors = 0;
    uint32_t reserved[WEAR_MAX_RESERVED + 1][2];
    if (params.reserved_count)
        memcpy(reserved, params.reserved, params.reserved_count * sizeof *reserved);
    params.reserved = (const uint32_t(*)[2])reserved;
    /* Quake's fullbrights, or the entries that a short palette lacks. */
    uint32_t first_barred = texture->palette ? texture->palette_count : SURF_FIRST_FULLBRIGHT;
    reserved[params.reserved_count][0] = first_barred;
    reserved[params.reserved_count][1] = 255;
    params.reserved_count += first_barred < 256;

    surf_weathering *weathering;
    SURF_TRY(surf_weathering_create(&b->ctx, &(surf_pbr_set){{b->before[frame]}}, &params,
                                    &weathering, err));
    static const uint32_t wanted[] = {SURF_PBR_ALBEDO, SURF_WEAR_SEAMS};
    surf_image *made[2] = {0};
    surf_status status = surf_weathering_render(weathering, all->amount, all->variant, wanted,
                                                frame == 0 && b->own->count > 1 ? 2 : 1, made, err);
    surf_weathering_destroy(weathering);
    SURF_TRY(status);
    b->after[frame] = made[0];
    if (frame == 0) b->seams = made[1];
    if (b->repack) b->repack->palette = made[0]->palette;
    hold_still(b, frame);
    return SURF_OK;
}

/* Keys that name indices need them to stay what they are. */
static bool may_repack(const surf_wear_params *params, const animation *a) {
    for (size_t i = 0; i < a->count; i++)
        if (a->frames[i]->palette_count != 256) return false;
    return params->new_colors != 0 && !params->reserved_count && !params->darker_count;
}

static surf_status wear_frames(frame_buffers *b, surf_error *err) {
    const surf_wear_params *params = &b->all->params;
    const animation *own = b->own;
    if (may_repack(params, own)) {
        uint32_t room = params->new_colors > 0 ? (uint32_t)params->new_colors : DEFAULT_ROOM;
        b->repack = SURF_NEW(&b->arena, wear_repacking, 1);
        if (!b->repack ||
            !surf_wear_repack_begin(b->repack, own->frames, own->count, room, &b->arena))
            return surf_out_of_memory(err);
    }
    for (size_t i = 0; i < own->count; i++) SURF_TRY(wear_frame(b, i, err));
    if (b->repack) surf_wear_repack_end(b->repack, b->after);
    for (size_t i = 0; !b->repack && i < own->count; i++)
        memcpy(own->frames[i]->mips[0], b->after[i]->pixels, surf_texture_area(own->frames[i]));
    return SURF_OK;
}

static surf_status wear_animation(void *user, surf_chunk chunk, surf_error *err) {
    const wearing *all = user;
    frame_buffers b = {all, &all->animations[chunk.index], .ctx = *all->ctx};
    b.ctx.on_warning = keep_warning;
    b.ctx.on_progress = NULL;
    b.ctx.user = b.own;
    surf_status status = wear_frames(&b, err);
    if (status == SURF_E_ARGUMENT) surf_error_prefix(err, "texture %s", b.own->frames[0]->name);
    for (size_t i = 0; i < b.own->count; i++) {
        surf_image_destroy(b.before[i]);
        surf_image_destroy(b.after[i]);
    }
    surf_image_destroy(b.seams);
    surf_arena_free(&b.arena);
    return status;
}

/* Only names that a file repeats make an animation too long, and the rest then form another. */
static void find_animations(wearing *w) {
    const surf_textures *textures = w->textures;
    for (size_t first = 0, end; first < textures->all_count; first = end) {
        end = surf_animation_end(textures, first);
        animation *open = NULL;
        for (size_t i = first; i < end; i++) {
            if (!surf_texture_may_change(textures->by_animation[i])) continue;
            if (!open || open->count == WEAR_MAX_FRAMES)
                open = &w->animations[w->animation_count++];
            open->frames[open->count++] = textures->by_animation[i];
        }
    }
}

static void warn_once(surf_context *ctx, const wearing *w) {
    const animation *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < w->animation_count; i++) {
        if (!*w->animations[i].warning) continue;
        if (!first) first = &w->animations[i];
        count += w->animations[i].count;
    }
    if (first)
        surf_warn(ctx, "on %zu %s, such as %s: %s", count, count == 1 ? "texture" : "textures",
                  first->frames[0]->name, first->warning);
}

surf_status surf_wear_textures_check(const surf_wear_params *params, surf_error *err) {
    if (params->look == SURF_WEAR_PHOTO || params->material > SURF_WEAR_BRICK)
        return surf_fail(err, SURF_E_ARGUMENT, "textures with a palette wear in the drawn look, %s",
                         params->look == SURF_WEAR_PHOTO
                             ? "so leave out `look`"
                             : "which this `material` lacks; choose one from `generic` to `brick`");
    if (params->palette || params->seams || params->common.protect || params->common.amount_mask)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "a file's textures have their own palettes and sizes; give no palette or "
                         "mask here");
    if (params->reserved_count > WEAR_MAX_RESERVED)
        return surf_fail(err, SURF_E_LIMIT, "`reserved` has at most %d ranges", WEAR_MAX_RESERVED);
    return SURF_OK;
}

surf_status surf_wear_textures(surf_context *ctx, surf_textures *textures,
                               const surf_wear_params *params, float amount, uint32_t variant,
                               surf_error *err) {
    wearing w = {ctx, textures, .amount = amount, .variant = variant};
    surf_run run;
    SURF_TRY(surf_run_begin(&run, ctx, NULL, err));
    SURF_TRY(surf_params_adopt(surf_wear_options, params, &w.params, sizeof w.params, err));
    SURF_TRY(surf_wear_textures_check(&w.params, err));
    SURF_TRY(surf_wear_check_take(&w.params.common, amount, variant, err));
    if (w.params.new_colors > 0 && !textures->is_half_life)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "Quake's palette never grows; leave out `new_colors`");
    w.animations = SURF_NEW(&run.arena, animation, textures->chosen_count);
    if (!w.animations) return surf_run_end(&run, surf_out_of_memory(err));
    if (amount > 0) find_animations(&w);
    surf_status status =
        surf_parallel_try(ctx, "textures", w.animation_count, 1, wear_animation, &w, err);
    if (status == SURF_OK) warn_once(ctx, &w);
    if (status == SURF_OK) status = surf_textures_remake_mips(ctx, textures, err);
    return surf_run_end(&run, status);
}
