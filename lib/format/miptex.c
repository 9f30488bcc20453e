#include "format/miptex.h"

enum { NAME_SIZE = 16, PALETTE_SIZE = 768 };

void surf_miptex_name(const uint8_t *stored, char name[17]) {
    memset(name, 0, NAME_SIZE + 1);
    for (size_t i = 0; i < NAME_SIZE && stored[i]; i++) name[i] = (char)stored[i];
}

static surf_status read_palette(surf_cursor *cursor, surf_arena *arena, surf_level_texture *out,
                                surf_error *err) {
    size_t size = 3 * (size_t)surf_take_u16(cursor);
    size = SURF_MIN(size, (size_t)PALETTE_SIZE);
    out->palette = surf_take(cursor, size);
    if (cursor->overrun || size == 0)
        return surf_fail(err, SURF_E_FORMAT, "texture %s has no whole palette", out->name);
    if (size == PALETTE_SIZE) return SURF_OK;
    uint8_t *whole = SURF_NEW(arena, uint8_t, PALETTE_SIZE);
    if (!whole) return surf_out_of_memory(err);
    out->palette = memcpy(whole, out->palette, size);
    return SURF_OK;
}

surf_status surf_miptex_read(surf_bytes bytes, size_t start, bool own_palette, surf_arena *arena,
                             surf_level_texture *out, surf_error *err) {
    if (!surf_span_fits(start, SURF_MIPTEX_HEADER_SIZE, 1, bytes.size))
        return surf_fail(err, SURF_E_FORMAT, "a texture starts past the end, at byte %zu", start);
    surf_bytes rest = {bytes.data + start, bytes.size - start};
    surf_miptex_name(rest.data, out->name);
    uint32_t width = surf_le32(rest.data + 16), height = surf_le32(rest.data + 20);
    if (surf_le32(rest.data + SURF_MIPTEX_OFFSETS) == 0 || width == 0 || height == 0)
        return SURF_OK;
    if (width > SURF_MAX_SIDE || height > SURF_MAX_SIDE)
        return surf_fail(err, SURF_E_FORMAT, "texture %s is %u by %u, past the limit of %d",
                         out->name, width, height, SURF_MAX_SIDE);
    out->width = width;
    out->height = height;
    surf_cursor after = {.bytes = rest};
    for (uint32_t mip = 0; mip < SURF_MIP_COUNT; mip++) {
        size_t offset = surf_le32(rest.data + SURF_MIPTEX_OFFSETS + 4 * (size_t)mip);
        size_t size = (size_t)(width >> mip) * (height >> mip);
        if (!surf_span_fits(offset, size, 1, rest.size))
            return surf_fail(err, SURF_E_FORMAT, "mip %u of texture %s lies outside its lump", mip,
                             out->name);
        /* A side under 8 leaves nothing for the last mips, so they show a part of the first. */
        out->mips[mip] = size ? rest.data + offset : out->mips[0];
        after.at = offset + size;
    }
    return own_palette ? read_palette(&after, arena, out, err) : SURF_OK;
}
