#include "format/wad.h"

#include "base/text.h"
#include "format/miptex.h"

#include <stdlib.h>

enum { HEADER_SIZE = 12, ENTRY_SIZE = 32, MAX_ENTRIES = 65536 };
enum { TYPE_WAD3_TEXTURE = 0x43, TYPE_WAD2_TEXTURE = 0x44 };

typedef struct named_entry {
    char name[17];
    const uint8_t *entry;
} named_entry;

static int compare_names(const char *a, const char *b) {
    while (*a && surf_lower(*a) == surf_lower(*b)) a++, b++;
    return (uint8_t)surf_lower(*a) - (uint8_t)surf_lower(*b);
}

static int compare_entries(const void *left, const void *right) {
    const named_entry *a = left, *b = right;
    int order = compare_names(a->name, b->name);
    return order ? order : (a->entry > b->entry) - (a->entry < b->entry);
}

static int compare_to_texture(const void *name, const void *texture) {
    return compare_names(name, ((const surf_level_texture *)texture)->name);
}

static surf_status read_entries(surf_bytes bytes, const uint8_t *table, surf_arena *arena,
                                surf_wad *wad, surf_error *err) {
    bool wad3 = bytes.data[3] == '3';
    named_entry *found = SURF_NEW(arena, named_entry, wad->entry_count);
    wad->textures = SURF_NEW(arena, surf_level_texture, wad->entry_count);
    if (!found || !wad->textures) return surf_out_of_memory(err);
    size_t count = 0;
    for (size_t i = 0; i < wad->entry_count; i++) {
        const uint8_t *entry = table + i * ENTRY_SIZE;
        uint8_t type = entry[12], compression = entry[13];
        if (compression != 0 || type != (wad3 ? TYPE_WAD3_TEXTURE : TYPE_WAD2_TEXTURE)) continue;
        surf_miptex_name(entry + 16, found[count].name);
        found[count++].entry = entry;
    }
    qsort(found, count, sizeof *found, compare_entries);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && compare_names(found[i].name, found[i - 1].name) == 0) continue;
        surf_level_texture texture = {0};
        SURF_TRY(surf_miptex_read(bytes, surf_le32(found[i].entry), wad3, arena, &texture, err));
        memcpy(texture.name, found[i].name, sizeof texture.name);
        if (texture.mips[0]) wad->textures[wad->texture_count++] = texture;
    }
    return SURF_OK;
}

surf_status surf_wad_read(surf_bytes bytes, surf_arena *arena, surf_wad *out, surf_error *err) {
    bool wad3 = surf_bytes_begin(bytes, "WAD3", 4);
    if (bytes.size < HEADER_SIZE || !(wad3 || surf_bytes_begin(bytes, "WAD2", 4)))
        return surf_fail(err, SURF_E_FORMAT,
                         "this is not a WAD2 or WAD3 file; give a Quake or Half-Life texture WAD");
    *out = (surf_wad){.format = wad3 ? "WAD3" : "WAD2", .entry_count = surf_le32(bytes.data + 4)};
    size_t table = surf_le32(bytes.data + 8);
    surf_status status;
    if (!surf_span_fits(table, out->entry_count, ENTRY_SIZE, bytes.size))
        status = surf_fail(err, SURF_E_FORMAT, "the directory runs past byte %zu", bytes.size);
    else if (out->entry_count > MAX_ENTRIES)
        return surf_fail(err, SURF_E_LIMIT, "%zu entries are past the limit of %d; split the WAD",
                         out->entry_count, MAX_ENTRIES);
    else
        status = read_entries(bytes, bytes.data + table, arena, out, err);
    if (status != SURF_E_FORMAT || !err) return status;
    surf_error found = *err;
    return surf_fail(err, SURF_E_FORMAT, "%s; the WAD is damaged, so copy it again", found.message);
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
