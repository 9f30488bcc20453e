#include "ops/lightbake/surfaces/light_table.h"

#include "base/maths.h"
#include "image/snap.h"
#include "ops/lightbake/surfaces/shading.h"

void surf_light_table_generate(const surf_palette *palette, bool fullbrights, uint8_t *indices) {
    enum { PLAIN_LEVEL = SURF_TABLE_ROWS / 2 };
    bool glows[256];
    surf_mark_fullbrights(fullbrights, glows);
    surf_snapper snapper;
    surf_snapper_init(&snapper, palette, glows);
    memset(indices, 0, (size_t)SURF_TABLE_ROWS * 256);
    for (uint32_t entry = 0; entry < palette->count; entry++) {
        const uint8_t *color = palette->rgba[entry];
        for (uint32_t row = 0; row < SURF_TABLE_ROWS; row++) {
            uint32_t level = SURF_TABLE_ROWS - 1 - row;
            uint8_t lit[3];
            for (int c = 0; c < 3; c++)
                lit[c] =
                    (uint8_t)SURF_MIN((color[c] * level + PLAIN_LEVEL / 2) / PLAIN_LEVEL, 255U);
            bool stays = glows[entry] || color[3] == 0 || level == PLAIN_LEVEL;
            indices[row * 256 + entry] =
                stays ? (uint8_t)entry : surf_snap(&snapper, surf_lab_from_srgb8(lit));
        }
    }
}

surf_status surf_light_table_from_lump(surf_bytes lump, surf_light_table *out, surf_error *err) {
    /* One more byte may count the fullbrights. A size of 768 is a palette, given by mistake. */
    size_t rows = lump.size / 256;
    if (lump.size % 256 > 1 || rows < 1 || rows > SURF_MAX_TABLE_ROWS || lump.size == 768)
        return surf_fail(err, SURF_E_FORMAT,
                         "%zu bytes are not a light table; give a colormap.lmp (16384 bytes) or a "
                         "PNG, or leave out `table` to have one made",
                         lump.size);
    *out = (surf_light_table){lump.data, (uint32_t)rows};
    return SURF_OK;
}

/* The entry with a texel's colour, or -1. Palettes repeat colours, so the likely ones go first. */
static int entry_with_color(const surf_image *image, uint32_t x, uint32_t y,
                            const surf_palette *palette) {
    uint8_t color[4];
    surf_image_read8(image, x, y, 1, color);
    uint32_t own = image->format == SURF_INDEXED8 ? ((uint8_t *)surf_image_row(image, y))[x] : x;
    for (uint32_t i = 0; i < palette->count + 2; i++) {
        uint32_t entry = i == 0 ? own : i == 1 ? x : i - 2;
        if (entry < palette->count && memcmp(palette->rgba[entry], color, 3) == 0)
            return (int)entry;
    }
    return -1;
}

surf_status surf_light_table_from_image(const surf_image *image, const surf_palette *palette,
                                        surf_arena *arena, surf_light_table *out, surf_error *err) {
    if ((image->width != 256 && image->width != palette->count) ||
        image->height > SURF_MAX_TABLE_ROWS)
        return surf_fail(err, SURF_E_FORMAT,
                         "a light table has a column for each of the palette's %u entries and up "
                         "to %d rows, but this picture is %u by %u",
                         palette->count, SURF_MAX_TABLE_ROWS, image->width, image->height);
    uint8_t *indices = SURF_NEW(arena, uint8_t, (size_t)image->height * 256);
    if (!indices) return surf_out_of_memory(err);
    *out = (surf_light_table){indices, image->height};
    bool by_color = true;
    for (uint32_t i = 0; by_color && i < image->height * palette->count; i++) {
        uint32_t x = i % palette->count, y = i / palette->count;
        int entry = entry_with_color(image, x, y, palette);
        by_color = entry >= 0;
        indices[y * 256 + x] = (uint8_t)entry;
        if (!by_color && surf_format_size(image->format) != 1)
            return surf_fail(err, SURF_E_FORMAT,
                             "the colour at (%u, %u) is not in the palette; give the palette that "
                             "this light table was made for",
                             x, y);
    }
    for (uint32_t y = 0; !by_color && y < image->height; y++)
        memcpy(indices + y * 256, surf_image_row(image, y), palette->count);
    return SURF_OK;
}
