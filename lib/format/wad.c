#include "format/wad.h"

#include "base/text.h"
#include "format/miptex.h"

#include <stdlib.h>

enum { ENTRY_SIZE = 32, MAX_ENTRIES = 65536 };
enum { TYPE_WAD2_PALETTE = 0x40, TYPE_WAD3_TEXTURE = 0x43, TYPE_WAD2_TEXTURE = 0x44 };

surf_status surf_wad_advise(surf_status status, surf_error *err) {
    if (status != SURF_E_FORMAT || !err) return status;
    surf_error found = *err;
    return surf_fail(err, SURF_E_FORMAT, "%s; the WAD is damaged, so copy it again", found.message);
}

surf_status surf_wad_open(surf_bytes bytes, surf_wad_directory *out, surf_error *err) {
    bool wad3 = surf_bytes_begin(bytes, "WAD3", 4);
    if (bytes.size < SURF_WAD_HEADER_SIZE || !(wad3 || surf_bytes_begin(bytes, "WAD2", 4)))
        return surf_fail(err, SURF_E_FORMAT,
                         "this is not a WAD2 or WAD3 file; give a Quake or Half-Life texture WAD");
    size_t count = surf_le32(bytes.data + 4), table = surf_le32(bytes.data + 8);
    if (!surf_span_fits(table, count, ENTRY_SIZE, bytes.size)) {
        surf_wad_advise(
            surf_fail(err, SURF_E_FORMAT, "the directory runs past byte %zu", bytes.size), err);
        return SURF_E_FORMAT;
    }
    if (count > MAX_ENTRIES)
        return surf_fail(err, SURF_E_LIMIT, "%zu entries are past the limit of %d; split the WAD",
                         count, MAX_ENTRIES);
    *out = (surf_wad_directory){wad3, {bytes.data + table, count * ENTRY_SIZE}, count};
    return SURF_OK;
}

surf_wad_lump surf_wad_lump_at(const surf_wad_directory *directory, size_t index) {
    const uint8_t *entry = directory->table.data + index * ENTRY_SIZE;
    surf_wad_lump lump = {.start = surf_le32(entry), .size = surf_le32(entry + 4)};
    surf_miptex_name(entry + 16, lump.name);
    uint8_t type = entry[12], compression = entry[13];
    if (compression != 0) return lump;
    lump.is_palette = !directory->is_wad3 && type == TYPE_WAD2_PALETTE;
    /* Quake's gfx.wad gives its font this type, though it is bare pixels. */
    lump.is_texture = directory->is_wad3
                          ? type == TYPE_WAD3_TEXTURE
                          : type == TYPE_WAD2_TEXTURE && !(surf_same_word(lump.name, "conchars") &&
                                                           lump.size == (size_t)128 * 128);
    return lump;
}

typedef struct numbered_lump {
    surf_wad_lump lump;
    size_t index;
} numbered_lump;

static int compare_lumps(const void *left, const void *right) {
    const numbered_lump *a = left, *b = right;
    int order = surf_compare_texture_names(a->lump.name, b->lump.name);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static int compare_to_texture(const void *name, const void *texture) {
    return surf_compare_texture_names(name, ((const surf_level_texture *)texture)->name);
}

surf_status surf_wad_read(surf_bytes bytes, surf_arena *arena, surf_wad *out, surf_error *err) {
    surf_wad_directory directory;
    SURF_TRY(surf_wad_open(bytes, &directory, err));
    *out =
        (surf_wad){.format = directory.is_wad3 ? "WAD3" : "WAD2", .entry_count = directory.count};
    numbered_lump *found = SURF_NEW(arena, numbered_lump, directory.count);
    out->textures = SURF_NEW(arena, surf_level_texture, directory.count);
    if (!found || !out->textures) return surf_out_of_memory(err);
    size_t count = 0;
    for (size_t i = 0; i < directory.count; i++) {
        found[count] = (numbered_lump){surf_wad_lump_at(&directory, i), i};
        count += found[count].lump.is_texture;
    }
    qsort(found, count, sizeof *found, compare_lumps);
    for (size_t i = 0; i < count; i++) {
        const surf_wad_lump *lump = &found[i].lump;
        if (i > 0 && surf_same_word(lump->name, found[i - 1].lump.name)) continue;
        surf_level_texture texture = {0};
        SURF_TRY(surf_wad_advise(
            surf_miptex_read(bytes, lump->start, directory.is_wad3, arena, &texture, err), err));
        memcpy(texture.name, lump->name, sizeof texture.name);
        if (texture.mips[0]) out->textures[out->texture_count++] = texture;
    }
    return SURF_OK;
}

void surf_wad_supply(const surf_wad *wad, surf_level *level) {
    for (size_t i = 0; i < level->texture_count; i++) {
        surf_level_texture *texture = &level->textures[i];
        if (!texture->missing || !texture->name[0]) continue;
        const surf_level_texture *found = bsearch(texture->name, wad->textures, wad->texture_count,
                                                  sizeof *wad->textures, compare_to_texture);
        if (!found) continue;
        texture->width = found->width;
        texture->height = found->height;
        memcpy(texture->mips, found->mips, sizeof texture->mips);
        texture->palette = found->palette;
        texture->missing = false;
    }
}
