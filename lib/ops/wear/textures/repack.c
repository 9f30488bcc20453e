/* Colours are dropped one at a time, each time the one whose texels move least, in sum of squares,
 * by taking its nearest neighbour's place: the pairwise nearest neighbour method (Equitz, 1989),
 * but with the neighbour left where it is, so that most texels keep their exact colour. */
#include "ops/wear/textures/repack.h"

#include "image/oklab.h"

typedef struct wear_color {
    uint8_t rgb[3];
    bool dropped;
    uint8_t entry;    /* its own in the palette, or that of the nearest that is kept */
    uint8_t restored; /* its own again at the end, or the same as `entry` */
    uint16_t nearest;
    surf_lab lab;
    float texels, distance2; /* the second is to `nearest` */
} wear_color;

static bool is_hole(const wear_repacking *repack, size_t index) {
    return repack->masked && index == SURF_HOLE_INDEX;
}

static void add_colors(wear_repacking *repack, size_t frame) {
    const surf_stored_texture *texture = repack->frames[frame];
    uint32_t counts[256] = {0};
    for (size_t i = 0; i < surf_texture_area(texture); i++) counts[texture->mips[0][i]]++;
    for (size_t index = 0; index < 256; index++) {
        if (!counts[index] || is_hole(repack, index)) continue;
        const uint8_t *rgb = texture->palette + 3 * index;
        size_t at = 0;
        while (at < repack->color_count && memcmp(repack->colors[at].rgb, rgb, 3) != 0) at++;
        if (at == repack->color_count) {
            memcpy(repack->colors[repack->color_count++].rgb, rgb, 3);
            repack->colors[at].lab = surf_lab_from_srgb8(rgb);
        }
        repack->colors[at].texels += (float)counts[index];
        repack->color_of[frame][index] = (uint16_t)at;
    }
}

static void find_nearest(const wear_repacking *repack, wear_color *color) {
    color->distance2 = INFINITY;
    for (size_t i = 0; i < repack->color_count; i++) {
        const wear_color *other = &repack->colors[i];
        float distance2 = surf_lab_distance2(color->lab, other->lab);
        if (!(distance2 < color->distance2) || other == color || other->dropped) continue;
        color->distance2 = distance2;
        color->nearest = (uint16_t)i;
    }
}

static void drop_cheapest(wear_repacking *repack) {
    wear_color *colors = repack->colors;
    size_t cheapest = 0;
    float least = INFINITY;
    for (size_t i = 0; i < repack->color_count; i++) {
        if (colors[i].dropped || !(colors[i].texels * colors[i].distance2 < least)) continue;
        least = colors[i].texels * colors[i].distance2;
        cheapest = i;
    }
    colors[cheapest].dropped = true;
    colors[colors[cheapest].nearest].texels += colors[cheapest].texels;
    repack->dropped[repack->dropped_count++] = (uint16_t)cheapest;
    for (size_t i = 0; i < repack->color_count; i++)
        if (colors[i].nearest == cheapest) find_nearest(repack, &colors[i]);
}

static uint8_t add_entry(surf_palette *palette, const uint8_t rgb[3]) {
    memcpy(palette->rgba[palette->count], rgb, 3);
    palette->rgba[palette->count][3] = 255;
    return (uint8_t)palette->count++;
}

bool surf_wear_repack_begin(wear_repacking *repack, surf_stored_texture *const *frames,
                            size_t frame_count, uint32_t room, surf_arena *arena) {
    bool masked = frames[0]->kind == SURF_TEXTURE_MASKED;
    *repack = (wear_repacking){frames, frame_count, masked, .palette.count = masked};
    repack->colors = SURF_NEW(arena, wear_color, 256 * frame_count);
    repack->dropped = SURF_NEW(arena, uint16_t, 256 * frame_count);
    if (arena->failed) return false;
    for (size_t frame = 0; frame < frame_count; frame++) add_colors(repack, frame);
    size_t most = (size_t)SURF_MAX(256 - (int)room - masked, 1);
    wear_color *colors = repack->colors, *end = colors + repack->color_count;
    for (wear_color *color = colors; color < end && repack->color_count > most; color++)
        find_nearest(repack, color);
    while (repack->color_count - repack->dropped_count > most) drop_cheapest(repack);
    for (wear_color *color = colors; color < end; color++)
        if (!color->dropped) color->entry = add_entry(&repack->palette, color->rgb);
    for (wear_color *color = colors; color < end; color++)
        color->restored = color->entry =
            color->dropped ? colors[color->nearest].entry : color->entry;
    return true;
}

surf_status surf_wear_repack_picture(const wear_repacking *repack, size_t frame, surf_image **out,
                                     surf_error *err) {
    const surf_stored_texture *texture = repack->frames[frame];
    SURF_TRY(surf_image_create(texture->width, texture->height, SURF_INDEXED8, out, err));
    (*out)->palette = repack->palette;
    uint8_t *pixels = (*out)->pixels;
    for (size_t i = 0; i < surf_texture_area(texture); i++) {
        uint8_t old = texture->mips[0][i];
        pixels[i] = is_hole(repack, old) ? 0 : repack->colors[repack->color_of[frame][old]].entry;
    }
    return SURF_OK;
}

void surf_wear_repack_end(wear_repacking *repack, surf_image *const *worn) {
    surf_palette *palette = &repack->palette;
    for (size_t i = repack->dropped_count; i-- && palette->count < 256;) {
        wear_color *color = &repack->colors[repack->dropped[i]];
        color->restored = add_entry(palette, color->rgb);
    }
    /* A masked texture's entries move down by one, so that the hole comes round to the last. */
    size_t shift = repack->masked;
    for (size_t frame = 0; frame < repack->frame_count; frame++) {
        surf_stored_texture *texture = repack->frames[frame];
        const uint8_t *pixels = worn[frame]->pixels;
        for (size_t i = 0; i < surf_texture_area(texture); i++) {
            uint8_t *texel = &texture->mips[0][i];
            if (is_hole(repack, *texel)) continue;
            const wear_color *old = &repack->colors[repack->color_of[frame][*texel]];
            *texel = (uint8_t)((pixels[i] == old->entry ? old->restored : pixels[i]) - shift);
        }
        for (size_t i = shift; i < 256; i++)
            memcpy(texture->palette + 3 * (i - shift),
                   palette->rgba[i < palette->count ? i : shift], 3);
    }
}
