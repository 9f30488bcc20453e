#include "codec/palette.h"

#include "base/text.h"
#include "codec/picture/picture.h"

static uint32_t gcd(uint32_t a, uint32_t b) {
    return b ? gcd(b, a % b) : a;
}

/* The largest cell such that the colour changes only at cells' edges. */
static void find_cell(const surf_image *image, uint32_t *width, uint32_t *height) {
    size_t size = surf_format_size(image->format);
    *width = image->width;
    *height = image->height;
    for (uint32_t y = 0; y < image->height; y++) {
        const uint8_t *row = surf_image_row(image, y);
        if (y && memcmp(row, row - image->row_size, image->row_size) == 0) continue;
        *height = gcd(*height, y);
        for (uint32_t x = 1; x<image->width && * width> 1; x++)
            if (memcmp(row + x * size, row + (x - 1) * size, size) != 0) *width = gcd(*width, x);
    }
}

static bool has_color(const surf_palette *palette, const uint8_t rgba[4]) {
    for (uint32_t i = palette->count; i--;)
        if (memcmp(palette->rgba[i], rgba, 4) == 0) return true;
    return false;
}

static surf_status read_cells(surf_context *ctx, const surf_image *image, const char *name,
                              surf_palette *out, surf_error *err) {
    uint32_t width, height;
    find_cell(image, &width, &height);
    bool is_grid = (uint64_t)(image->width / width) * (image->height / height) <= 256;
    for (uint32_t y = 0; y < image->height; y += height) {
        for (uint32_t x = 0; x < image->width; x += width) {
            uint8_t rgba[4];
            surf_image_read8(image, x, y, 1, rgba);
            if (!is_grid && has_color(out, rgba)) continue;
            if (out->count == 256)
                return surf_fail(err, SURF_E_LIMIT,
                                 "the picture has more than 256 colours; a palette is a strip or "
                                 "grid of flat swatches");
            memcpy(out->rgba[out->count++], rgba, 4);
        }
    }
    if (!is_grid)
        surf_warn(ctx,
                  "%s is not an even strip or grid of at most 256 swatches, so its %u colours are "
                  "taken in order of first appearance; use a strip, .gpl or .hex if indices matter",
                  name, out->count);
    return SURF_OK;
}

static surf_status read_picture(surf_context *ctx, surf_bytes file, const char *name,
                                surf_palette *out, surf_error *err) {
    surf_image *image;
    SURF_TRY(picture_decode(file, NULL, &image, err));
    surf_status status = read_cells(ctx, image, name, out, err);
    surf_image_destroy(image);
    return status;
}

static surf_status read_lump(surf_bytes file, surf_palette *out, surf_error *err) {
    if (file.size != 768)
        return surf_fail(err, SURF_E_FORMAT,
                         "a .lmp palette has 768 bytes, and this has %zu; name the game's "
                         "palette.lmp",
                         file.size);
    for (; out->count < 256; out->count++) {
        memcpy(out->rgba[out->count], file.data + 3 * (size_t)out->count, 3);
        out->rgba[out->count][3] = 255;
    }
    return SURF_OK;
}

static int hex_digit(char c) {
    c = surf_lower(c);
    return c >= '0' && c <= '9' ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

bool palette_parse_hex(const char *text, size_t length, uint8_t rgba[4]) {
    if (length != 6 && length != 8) return false;
    rgba[3] = 255;
    for (size_t i = 0; i < length; i += 2) {
        int high = hex_digit(text[i]), low = hex_digit(text[i + 1]);
        if (high < 0 || low < 0) return false;
        rgba[i / 2] = (uint8_t)(high * 16 + low);
    }
    return true;
}

static bool is_blank(uint8_t c) {
    return c == ' ' || c == '\t' || c == 0x1a; /* the last ends a DOS file */
}

static surf_bytes trim(surf_bytes line) {
    for (; line.size && is_blank(*line.data); line.size--) line.data++;
    while (line.size && is_blank(line.data[line.size - 1])) line.size--;
    return line;
}

typedef enum line_kind { LINE_COLOR, LINE_REMARK, LINE_BAD } line_kind;

static line_kind read_hex_line(surf_bytes line, uint8_t rgba[4]) {
    const char *text = (const char *)line.data;
    size_t start = *text == '#' ? 1 : line.size > 2 && surf_starts_with(text, "0x") ? 2 : 0;
    size_t end = start;
    while (end < line.size && hex_digit(text[end]) >= 0) end++;
    surf_bytes rest = trim((surf_bytes){line.data + end, line.size - end});
    bool alone = !rest.size || *rest.data == ';' || *rest.data == '#' || *rest.data == '/';
    if (alone && palette_parse_hex(text + start, end - start, rgba)) return LINE_COLOR;
    bool remark = *text == ';' || surf_bytes_begin(line, "//", 2) ||
                  (*text == '#' && (line.size == 1 || is_blank(line.data[1])));
    return remark ? LINE_REMARK : LINE_BAD;
}

/* Three numbers, or four where the header says RGBA, and then the colour's name. */
static line_kind read_gimp_line(surf_bytes line, int *channels, uint8_t rgba[4]) {
    if (surf_bytes_begin(line, "Channels: RGBA", 14)) *channels = 4;
    static const char *const remarks[] = {"#", "GIMP Palette", "Name:", "Columns:", "Channels:"};
    for (size_t i = 0; i < SURF_COUNT(remarks); i++)
        if (surf_bytes_begin(line, remarks[i], strlen(remarks[i]))) return LINE_REMARK;
    rgba[3] = 255;
    for (int c = 0; c < *channels; c++) {
        size_t digits = 0;
        unsigned value = 0;
        for (; digits < line.size && digits < 4 && line.data[digits] - (unsigned)'0' < 10; digits++)
            value = value * 10 + line.data[digits] - '0';
        if (!digits || value > 255 || (digits < line.size && !is_blank(line.data[digits])))
            return LINE_BAD;
        rgba[c] = (uint8_t)value;
        line = trim((surf_bytes){line.data + digits, line.size - digits});
    }
    return LINE_COLOR;
}

static surf_status read_lines(surf_bytes text, bool gimp, surf_palette *out, surf_error *err) {
    int channels = 3;
    surf_bytes line;
    for (uint32_t number = 1; surf_text_line(&text, &line); number++) {
        uint8_t rgba[4];
        line = trim(line);
        if (!line.size) continue;
        line_kind kind = gimp ? read_gimp_line(line, &channels, rgba) : read_hex_line(line, rgba);
        if (kind == LINE_BAD)
            return surf_fail_at(err, SURF_E_FORMAT, number, 1, "this is not a colour; write %s",
                                gimp ? "three numbers from 0 to 255" : "one rrggbb on each line");
        if (kind == LINE_REMARK) continue;
        if (out->count == 256)
            return surf_fail_at(err, SURF_E_LIMIT, number, 1,
                                "a palette has at most 256 colours; remove the rest");
        memcpy(out->rgba[out->count++], rgba, 4);
    }
    if (out->count) return SURF_OK;
    return surf_fail(err, SURF_E_FORMAT, "the palette has no colours; export it again");
}

static surf_status read_text(surf_bytes file, const char *name, surf_arena *arena,
                             surf_palette *out, surf_error *err) {
    surf_bytes text;
    SURF_TRY(surf_text_decode(file, arena, &text, err));
    bool gimp = surf_bytes_begin(text, "GIMP Palette", 12) || surf_ends_with(name, ".gpl");
    if (gimp || surf_ends_with(name, ".hex")) return read_lines(text, gimp, out, err);
    return surf_fail(err, SURF_E_FORMAT, "this is not a palette; give a .png, .lmp, .gpl or .hex");
}

surf_status palette_decode(surf_context *ctx, surf_bytes file, const char *name, surf_palette *out,
                           surf_error *err) {
    *out = (surf_palette){0};
    /* A palette's raw colours may look like a TGA's header. */
    bool is_lump = file.size == 768 && surf_ends_with(name, ".lmp");
    const picture_codec *codec = picture_codec_of(file);
    if (codec == picture_default_codec || (codec && !is_lump) || picture_codec_for(name))
        return read_picture(ctx, file, name, out, err);
    if (surf_ends_with(name, ".lmp")) return read_lump(file, out, err);
    surf_arena arena = {0};
    surf_status status = read_text(file, name, &arena, out, err);
    surf_arena_free(&arena);
    return status;
}
