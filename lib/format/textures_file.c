/* Finds where a WAD's or a map's textures lie in a copy of the file, and that writing to them can
 * harm nothing else. */
#include "base/text.h"
#include "format/bsp_parts.h"
#include "format/miptex.h"
#include "format/wad.h"
#include "geom/level/textures.h"

#include <stdlib.h>

enum { PALETTE_SIZE = 768 };

typedef struct span {
    size_t start, size;
    surf_stored_texture *owner; /* whose pixels or palette it holds; NULL for what never changes */
    size_t header;              /* the owner's */
} span;

typedef struct survey {
    surf_textures *textures;
    SURF_ARRAY(span) spans;
    bool failed;
    const uint8_t *palette; /* a WAD2's own */
} survey;

static void add_span(survey *s, span found) {
    if (found.size && !SURF_PUSH(s->spans, found)) s->failed = true;
}

static void add_fixed(survey *s, surf_bytes bytes) {
    if (bytes.size)
        add_span(s, (span){(size_t)(bytes.data - s->textures->file), .size = bytes.size});
}

/* `within` is the part of the file that it must not leave. */
static surf_status add_texture(survey *s, surf_bytes within, size_t start, surf_error *err) {
    surf_textures *t = s->textures;
    surf_level_texture read = {0};
    SURF_TRY(surf_miptex_read(within, start, t->is_half_life, &t->arena, &read, err));
    surf_stored_texture *texture = &t->all[t->all_count++];
    *texture = (surf_stored_texture){.width = read.width, .height = read.height};
    memcpy(texture->name, read.name, sizeof read.name);
    size_t header = (size_t)(within.data - t->file) + start, end = 0;
    add_span(s, (span){header, .size = SURF_MIPTEX_HEADER_SIZE});
    if (!read.mips[0]) return SURF_OK;
    for (size_t mip = 0; mip < SURF_MIP_COUNT; mip++) {
        size_t at = header + surf_le32(t->file + header + SURF_MIPTEX_OFFSETS + 4 * mip);
        size_t size = (size_t)(read.width >> mip) * (read.height >> mip);
        end = at + size;
        if (at == header || size == 0) continue;
        texture->mips[mip] = t->file + at;
        add_span(s, (span){at, size, texture, header});
    }
    if (!t->is_half_life) return SURF_OK;
    uint32_t count = surf_le16(t->file + end);
    texture->palette = t->file + end + 2;
    texture->palette_count = SURF_MIN(count, 256U);
    add_span(s, (span){end, .size = 2});
    add_span(s, (span){end + 2, 3 * (size_t)texture->palette_count, texture, header});
    return SURF_OK;
}

static int compare_spans(const void *left, const void *right) {
    const span *a = left, *b = right;
    if (a->start != b->start) return a->start < b->start ? -1 : 1;
    if (!a->owner || !b->owner) return !b->owner - !a->owner;
    return (a->owner > b->owner) - (a->owner < b->owner);
}

static surf_status check_overlaps(survey *s, surf_error *err) {
    if (s->failed) return surf_out_of_memory(err);
    qsort(s->spans.items, s->spans.count, sizeof(span), compare_spans);
    span furthest = {0};
    for (const span *next = s->spans.items; next < s->spans.items + s->spans.count; next++) {
        size_t end = furthest.start + furthest.size;
        const surf_stored_texture *owner = next->owner ? next->owner : furthest.owner;
        if (next->owner && furthest.owner && next->owner != furthest.owner &&
            next->header == furthest.header)
            next->owner->is_alias = true;
        else if (next->start < end && owner)
            return surf_fail(err, SURF_E_FORMAT, "texture %s overlaps something else, at byte %zu",
                             owner->name, next->start);
        else if (next->start + next->size > end)
            furthest = *next;
    }
    return SURF_OK;
}

static surf_status add_wad_lump(survey *s, surf_bytes file, surf_wad_lump lump, surf_error *err) {
    if (lump.is_texture) {
        SURF_TRY(add_texture(s, file, lump.start, err));
        /* Compilers go by the directory's name, but some tools put that in capitals. */
        char *name = s->textures->all[s->textures->all_count - 1].name;
        if (!surf_same_word(name, lump.name)) memcpy(name, lump.name, sizeof lump.name);
        return SURF_OK;
    }
    if (!surf_span_fits(lump.start, lump.size, 1, file.size))
        return surf_fail(err, SURF_E_FORMAT, "lump %s runs past byte %zu", lump.name, file.size);
    add_span(s, (span){lump.start, .size = lump.size});
    if (lump.is_palette && lump.size >= PALETTE_SIZE && !s->palette)
        s->palette = file.data + lump.start;
    return SURF_OK;
}

static surf_status survey_wad(survey *s, surf_bytes file, surf_error *err) {
    surf_textures *t = s->textures;
    surf_wad_directory directory;
    SURF_TRY(surf_wad_open(file, &directory, err));
    t->is_half_life = directory.is_wad3;
    t->all = SURF_NEW(&t->arena, surf_stored_texture, directory.count);
    if (!t->all) return surf_out_of_memory(err);
    add_span(s, (span){.size = SURF_WAD_HEADER_SIZE});
    add_fixed(s, directory.table);
    for (size_t i = 0; i < directory.count; i++)
        SURF_TRY(surf_wad_advise(add_wad_lump(s, file, surf_wad_lump_at(&directory, i), err), err));
    return surf_wad_advise(check_overlaps(s, err), err);
}

static surf_status survey_map(survey *s, surf_bytes file, surf_error *err) {
    surf_textures *t = s->textures;
    surf_bsp_file map;
    surf_level *level; /* read only so that a damaged map is not passed on as a new one */
    SURF_TRY(surf_bsp_open(file, &map, err));
    SURF_TRY(surf_bsp_read(&map, true, &level, err));
    surf_level_destroy(level);
    t->is_map = true;
    t->is_half_life = map.format == SURF_BSP30;
    surf_bytes lump = map.lumps[SURF_LUMP_TEXTURES];
    size_t count = lump.size ? surf_le32(lump.data) : 0;
    t->all = SURF_NEW(&t->arena, surf_stored_texture, count);
    if (!t->all) return surf_out_of_memory(err);
    add_span(s, (span){.size = SURF_BSP_HEADER_SIZE});
    add_fixed(s, (surf_bytes){lump.data, lump.size ? 4 + 4 * count : 0});
    for (size_t i = 0; i < SURF_LUMP_COUNT; i++)
        if (i != SURF_LUMP_TEXTURES) add_fixed(s, map.lumps[i]);
    for (size_t i = 0; i < map.bspx_count; i++) add_fixed(s, surf_bspx_at(&map, i).bytes);
    for (size_t i = 0; i < count; i++) {
        uint32_t start = surf_le32(lump.data + 4 + 4 * i);
        if (start <= INT32_MAX) SURF_TRY(surf_bsp_advise(add_texture(s, lump, start, err), err));
    }
    return surf_bsp_advise(check_overlaps(s, err), err);
}

static surf_status take_palette(const survey *s, const surf_palette *given, surf_error *err) {
    surf_textures *t = s->textures;
    if (t->is_half_life) return SURF_OK;
    if (given && given->count != 256)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "the `palette` has %u colours, and Quake's textures need the game's 256",
                         given->count);
    if (given) t->palette = *given;
    for (size_t i = 0; !given && s->palette && i < 256; i++)
        memcpy(t->palette.rgba[i], s->palette + 3 * i, 3);
    if (given || s->palette || t->chosen_count == 0) return SURF_OK;
    return surf_fail(
        err, SURF_E_ARGUMENT,
        "this Quake %s does not hold the colours of its textures; give a `palette`, as "
        "in --palette gfx/palette.lmp or --palette id1/pak0.pak/gfx/palette.lmp",
        t->is_map ? "map" : "WAD");
}

static surf_status read_textures(survey *s, surf_bytes given, const surf_palette *palette,
                                 surf_error *err) {
    surf_textures *t = s->textures;
    t->file = surf_arena_copy(&t->arena, given.data, given.size);
    t->file_size = given.size;
    if (!t->file) return surf_out_of_memory(err);
    surf_bytes file = {t->file, t->file_size};
    /* Doom's are IWAD and PWAD, and are refused as WADs. */
    bool is_wad =
        surf_bytes_begin(file, "WAD", 3) || (file.size >= 4 && !memcmp(file.data + 1, "WAD", 3));
    SURF_TRY(is_wad ? survey_wad(s, file, err) : survey_map(s, file, err));
    SURF_TRY(surf_textures_index(t, err));
    return take_palette(s, palette, err);
}

surf_status surf_textures_read(const void *bytes, size_t size, const surf_palette *palette,
                               surf_textures **out, surf_error *err) {
    *out = NULL;
    survey s = {.textures = calloc(1, sizeof *s.textures)};
    if (!s.textures) return surf_out_of_memory(err);
    surf_status status = read_textures(&s, (surf_bytes){bytes, size}, palette, err);
    free(s.spans.items);
    if (status == SURF_OK)
        *out = s.textures;
    else
        surf_textures_destroy(s.textures);
    return status;
}
