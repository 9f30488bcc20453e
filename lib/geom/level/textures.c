#include "geom/level/textures.h"

#include "base/text.h"

#include <stdlib.h>

void surf_textures_destroy(surf_textures *textures) {
    if (!textures) return;
    surf_arena_free(&textures->arena);
    free(textures);
}

const void *surf_textures_file(const surf_textures *textures, size_t *size) {
    *size = textures->file_size;
    return textures->file;
}

/* ---- Animations and the choice --------------------------------------------------------------- */

const char *surf_animation_name(const char *name) {
    if (name[0] != '+') return NULL;
    char mark = surf_lower(name[1]);
    return (mark >= '0' && mark <= '9') || (mark >= 'a' && mark <= 'j') ? name + 2 : NULL;
}

static int compare_frames(const void *left, const void *right) {
    const surf_stored_texture *a = *(surf_stored_texture *const *)left;
    const surf_stored_texture *b = *(surf_stored_texture *const *)right;
    const char *first = surf_animation_name(a->name), *second = surf_animation_name(b->name);
    int order = (first != NULL) - (second != NULL);
    if (first && second) order = surf_compare_texture_names(first, second);
    if (!order) order = surf_compare_texture_names(a->name, b->name);
    return order ? order : (a > b) - (a < b);
}

size_t surf_animation_end(const surf_textures *textures, size_t first) {
    const char *name = surf_animation_name(textures->by_animation[first]->name);
    size_t end = first + 1;
    /* Frames come after all that stand still. */
    while (name && end < textures->all_count &&
           surf_same_word(name, surf_animation_name(textures->by_animation[end]->name)))
        end++;
    return end;
}

static void list_chosen(surf_textures *textures) {
    textures->chosen_count = 0;
    for (size_t i = 0; i < textures->all_count; i++)
        if (textures->all[i].chosen && textures->all[i].mips[0])
            textures->chosen[textures->chosen_count++] = &textures->all[i];
}

surf_status surf_textures_index(surf_textures *textures, surf_error *err) {
    size_t count = textures->all_count;
    textures->by_animation = SURF_NEW(&textures->arena, surf_stored_texture *, count);
    textures->chosen = SURF_NEW(&textures->arena, surf_stored_texture *, count);
    if (textures->arena.failed) return surf_out_of_memory(err);
    for (size_t i = 0; i < count; i++) {
        textures->all[i].kind = surf_texture_kind_of(textures->all[i].name);
        textures->all[i].chosen = true;
        textures->by_animation[i] = &textures->all[i];
    }
    qsort(textures->by_animation, count, sizeof(surf_stored_texture *), compare_frames);
    list_chosen(textures);
    return SURF_OK;
}

static surf_status check_pattern(const surf_textures *textures, const char *pattern,
                                 surf_error *err) {
    for (size_t i = 0; pattern && i < textures->all_count; i++)
        if (surf_pattern_fits(pattern, textures->all[i].name)) return SURF_OK;
    return surf_fail(err, SURF_E_ARGUMENT,
                     "no texture's name fits `%s`; `surftool info` lists the names",
                     pattern ? pattern : "");
}

surf_status surf_textures_choose(surf_textures *textures, const char *const *patterns, size_t count,
                                 surf_error *err) {
    for (size_t k = 0; k < count; k++) SURF_TRY(check_pattern(textures, patterns[k], err));
    for (size_t first = 0, end; first < textures->all_count; first = end) {
        end = surf_animation_end(textures, first);
        bool fits = false;
        for (size_t i = first; i < end; i++)
            for (size_t k = 0; k < count && !fits; k++)
                fits = surf_pattern_fits(patterns[k], textures->by_animation[i]->name);
        for (size_t i = first; i < end; i++) textures->by_animation[i]->chosen = fits;
    }
    list_chosen(textures);
    return SURF_OK;
}

size_t surf_textures_count(const surf_textures *textures) {
    return textures->chosen_count;
}

const char *surf_textures_name(const surf_textures *textures, size_t index) {
    return index < textures->chosen_count ? textures->chosen[index]->name : NULL;
}

/* ---- Pictures -------------------------------------------------------------------------------- */

void surf_texture_palette(const surf_textures *textures, const surf_stored_texture *texture,
                          surf_palette *out) {
    *out = textures->palette;
    out->count = 256;
    for (size_t i = 0; i < 256; i++) {
        if (i < texture->palette_count) memcpy(out->rgba[i], texture->palette + 3 * i, 3);
        out->rgba[i][3] = 255;
    }
    if (texture->kind == SURF_TEXTURE_MASKED) out->rgba[SURF_HOLE_INDEX][3] = 0;
}

surf_status surf_texture_picture(const surf_textures *textures, const surf_stored_texture *texture,
                                 surf_image **out, surf_error *err) {
    SURF_TRY(surf_image_create(texture->width, texture->height, SURF_INDEXED8, out, err));
    memcpy((*out)->pixels, texture->mips[0], surf_texture_area(texture));
    surf_texture_palette(textures, texture, &(*out)->palette);
    return SURF_OK;
}

surf_status surf_textures_picture(const surf_textures *textures, size_t index, surf_image **out,
                                  surf_error *err) {
    *out = NULL;
    if (index >= textures->chosen_count)
        return surf_fail(err, SURF_E_ARGUMENT, "there is no texture %zu, since %zu are chosen",
                         index, textures->chosen_count);
    return surf_texture_picture(textures, textures->chosen[index], out, err);
}

/* By the ends of its grey ramp and of its fullbrights, which mods that retouch it keep. */
bool surf_is_quake_palette(const surf_palette *palette) {
    static const uint8_t landmarks[][4] = {
        {1, 15, 15, 15}, {15, 235, 235, 235}, {224, 43, 0, 0}, {254, 255, 255, 255}};
    for (size_t i = 0; i < SURF_COUNT(landmarks); i++)
        if (palette->count != 256 ||
            memcmp(palette->rgba[landmarks[i][0]], landmarks[i] + 1, 3) != 0)
            return false;
    return true;
}

size_t surf_new_fullbrights(const surf_image *before, const surf_image *after) {
    size_t count = 0;
    for (uint32_t y = 0; y < after->height; y++) {
        const uint8_t *row = surf_image_row(after, y);
        for (uint32_t x = 0; x < after->width; x++) {
            if (row[x] < SURF_FIRST_FULLBRIGHT || after->palette.rgba[row[x]][3] == 0) continue;
            uint8_t old[4];
            surf_image_read8(before, x, y, 1, old);
            size_t index = SURF_FIRST_FULLBRIGHT;
            while (index < 256 && memcmp(after->palette.rgba[index], old, 3) != 0) index++;
            count += index == 256;
        }
    }
    return count;
}
