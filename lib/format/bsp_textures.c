/* A map's textures: what their names mean, their animations, and a stand-in for missing ones. */
#include "base/text.h"
#include "format/bsp_parts.h"
#include "format/miptex.h"

#include <stdlib.h>

enum { MAX_TEXTURES = 65536, PLACEHOLDER_SIDE = 32, MAX_FRAMES = 10 };

/* Grey squares, on which the light can still be judged. */
static surf_status make_placeholder(surf_arena *arena, surf_level_texture *out, surf_error *err) {
    static const uint8_t greys[768] = {88, 88, 96, 120, 120, 128};
    *out = (surf_level_texture){
        .width = PLACEHOLDER_SIDE, .height = PLACEHOLDER_SIDE, .palette = greys, .missing = true};
    for (uint32_t mip = 0; mip < SURF_MIP_COUNT; mip++) {
        size_t side = PLACEHOLDER_SIDE >> mip;
        uint8_t *pixels = SURF_NEW(arena, uint8_t, side * side);
        if (!pixels) return surf_out_of_memory(err);
        for (size_t i = 0; i < side * side; i++)
            pixels[i] = (i % side < side / 2) != (i / side < side / 2);
        out->mips[mip] = pixels;
    }
    return SURF_OK;
}

/* A frame's name in lower case, with its cycle (0 or 'a') first and its place in it last. */
typedef struct frame_key {
    char cycle[16];
    int place;
    uint32_t texture;
} frame_key;

static bool frame_key_of(const char *name, frame_key *key) {
    char mark = surf_lower(name[1]);
    bool alternate = mark >= 'a' && mark < 'a' + MAX_FRAMES;
    if (name[0] != '+' || !(alternate || (mark >= '0' && mark <= '9'))) return false;
    key->cycle[0] = alternate ? 'a' : '0';
    key->place = mark - key->cycle[0];
    for (size_t i = 2; name[i]; i++) key->cycle[i - 1] = surf_lower(name[i]);
    return true;
}

static int compare_frames(const void *left, const void *right) {
    const frame_key *a = left, *b = right;
    int order = memcmp(a->cycle, b->cycle, sizeof a->cycle);
    if (order == 0) order = a->place - b->place;
    return order ? order : (a->texture > b->texture) - (a->texture < b->texture);
}

static surf_status link_frames(surf_level *level, surf_error *err) {
    frame_key *keys = SURF_NEW(&level->arena, frame_key, level->texture_count);
    uint32_t *frames = SURF_NEW(&level->arena, uint32_t, level->texture_count);
    if (!keys || !frames) return surf_out_of_memory(err);
    size_t count = 0;
    for (uint32_t i = 0; i < level->texture_count; i++)
        if (frame_key_of(level->textures[i].name, &keys[count])) keys[count++].texture = i;
    qsort(keys, count, sizeof *keys, compare_frames);
    for (size_t first = 0, end = 0; first < count; first = end) {
        uint32_t length = 0;
        for (; end < count && strcmp(keys[end].cycle, keys[first].cycle) == 0; end++)
            if (end == first || keys[end].place != keys[end - 1].place)
                frames[first + length++] = keys[end].texture;
        for (size_t i = first; i < end; i++) {
            level->textures[keys[i].texture].frames = frames + first;
            level->textures[keys[i].texture].frame_count = length;
        }
    }
    return SURF_OK;
}

surf_status surf_bsp_read_textures(const surf_bsp_file *file, surf_level *level, surf_error *err) {
    surf_bytes lump = file->lumps[SURF_LUMP_TEXTURES];
    size_t count = lump.size >= 4 ? surf_le32(lump.data) : 0;
    if (lump.size && !surf_span_fits(4, count, 4, lump.size))
        return surf_bsp_damaged(err, "the table of %zu textures runs past its lump", count);
    if (count > MAX_TEXTURES)
        return surf_fail(err, SURF_E_LIMIT, "%zu textures are past the limit of %d; use fewer",
                         count, MAX_TEXTURES);
    level->texture_count = count;
    level->textures = SURF_NEW(&level->arena, surf_level_texture, count + 1);
    if (!level->textures) return surf_out_of_memory(err);
    const surf_level_texture *placeholder = &level->textures[count];
    SURF_TRY(make_placeholder(&level->arena, &level->textures[count], err));
    for (size_t i = 0; i < count; i++) {
        surf_level_texture read = {0}, *texture = &level->textures[i];
        uint32_t start = surf_le32(lump.data + 4 + 4 * i);
        if (start <= INT32_MAX)
            SURF_TRY(surf_miptex_read(lump, start, file->format == SURF_BSP30, &level->arena, &read,
                                      err));
        *texture = read.mips[0] ? read : *placeholder;
        memcpy(texture->name, read.name, sizeof read.name);
        texture->kind = surf_texture_kind_of(texture->name);
    }
    return link_frames(level, err);
}
