#include "format/hdr.h"

#include "base/maths.h"
#include "base/text.h"
#include "image/linear.h"

#include <stdlib.h>

#define DAMAGED(err, ...) surf_fail(err, SURF_E_FORMAT, __VA_ARGS__)
#define SAVE_AGAIN "; save or copy the picture again"

enum {
    EXPONENT_BIAS = 136, /* a value is its mantissa times 2 to the power of exponent - 136 */
    LEAST_EXPONENT = 10, /* below it that power is no normal float, and the texel is black */
    NARROWEST_CODED = 8, /* narrower rows are never run-length coded */
    RUN_MARK = 128,      /* a count above this repeats one byte */
    SHORTEST_RUN = 4     /* that is worth coding */
};

typedef struct header {
    uint64_t width, height;
    bool bottom_up, right_to_left;
    size_t size;
} header;

bool surf_hdr_sniff(surf_bytes file) {
    return surf_bytes_begin(file, "#?RADIANCE", 10) || surf_bytes_begin(file, "#?RGBE", 6);
}

static bool take_line(surf_cursor *cursor, surf_bytes *line) {
    size_t left = cursor->bytes.size - cursor->at;
    const uint8_t *start = cursor->bytes.data + cursor->at;
    const uint8_t *end = left ? memchr(start, '\n', left) : NULL;
    if (!end) return false;
    cursor->at += (size_t)(end - start) + 1;
    *line = (surf_bytes){start, (size_t)(end - start) - (end > start && end[-1] == '\r')};
    return true;
}

/* Such as "-Y 512". */
static bool take_axis(surf_bytes line, size_t *at, char axis, bool *minus, uint64_t *side) {
    while (*at < line.size && line.data[*at] == ' ') ++*at;
    if (line.size - *at < 3 || line.data[*at + 1] != (uint8_t)axis) return false;
    *minus = line.data[*at] == '-';
    if (!*minus && line.data[*at] != '+') return false;
    for (*at += 2; *at < line.size && line.data[*at] == ' ';) ++*at;
    size_t first = *at;
    for (*side = 0; *at < line.size && line.data[*at] >= '0' && line.data[*at] <= '9'; ++*at)
        *side = SURF_MIN(*side * 10 + (line.data[*at] - (uint8_t)'0' + 0ULL), UINT32_MAX);
    return *at > first;
}

static surf_status read_header(surf_bytes file, header *out, surf_error *err) {
    if (!surf_hdr_sniff(file)) return DAMAGED(err, "this is not a Radiance HDR file" SAVE_AGAIN);
    surf_cursor cursor = {.bytes = file};
    surf_bytes line;
    while (take_line(&cursor, &line) && line.size)
        if (surf_bytes_begin(line, "FORMAT=32-bit_rle_xyze", 22))
            return DAMAGED(err, "the HDR holds XYZ colours; save it as RGB");
    if (!take_line(&cursor, &line)) return DAMAGED(err, "the HDR's header is cut short" SAVE_AGAIN);
    size_t at = 0;
    bool top_down;
    if (!take_axis(line, &at, 'Y', &top_down, &out->height) ||
        !take_axis(line, &at, 'X', &out->right_to_left, &out->width))
        return DAMAGED(err, "the HDR's size is not given as `-Y HEIGHT +X WIDTH`" SAVE_AGAIN);
    out->bottom_up = !top_down;
    out->size = cursor.at;
    return SURF_OK;
}

uint64_t surf_hdr_texels(surf_bytes file) {
    header h;
    return read_header(file, &h, NULL) == SURF_OK ? h.width * h.height : 0;
}

/* Each of the four bytes has a coded row of its own. */
static bool read_coded_row(surf_cursor *cursor, size_t width, uint8_t (*row)[4]) {
    for (int c = 0; c < 4; c++) {
        for (size_t x = 0; x < width;) {
            size_t code = surf_take_u8(cursor), count = code > RUN_MARK ? code - RUN_MARK : code;
            const uint8_t *from = surf_take(cursor, code > RUN_MARK ? 1 : count);
            if (!from || !count || count > width - x) return false;
            for (size_t i = 0; i < count; i++) row[x++][c] = from[code > RUN_MARK ? 0 : i];
        }
    }
    return true;
}

/* In the oldest files a mantissa of 1, 1, 1 repeats the texel before it. */
static bool read_flat_row(surf_cursor *cursor, size_t width, uint8_t (*row)[4]) {
    for (size_t x = 0, shift = 0; x < width;) {
        const uint8_t *from = surf_take(cursor, 4);
        if (!from) return false;
        bool repeats = from[0] == 1 && from[1] == 1 && from[2] == 1 && x;
        size_t count = repeats ? (size_t)from[3] << shift : 1;
        if (count > width - x || (repeats && shift > 8)) return false;
        for (; count--; x++) memcpy(row[x], repeats ? row[x - 1] : from, 4);
        shift = repeats ? shift + 8 : 0;
    }
    return true;
}

static bool read_row(surf_cursor *cursor, size_t width, uint8_t (*row)[4]) {
    surf_cursor after = *cursor;
    const uint8_t *mark = surf_take(&after, 4);
    if (width < NARROWEST_CODED || !mark || mark[0] != 2 || mark[1] != 2 || mark[2] >= 128)
        return read_flat_row(cursor, width, row);
    *cursor = after;
    return (size_t)(mark[2] << 8 | mark[3]) == width && read_coded_row(cursor, width, row);
}

static float power_of_two(int exponent) {
    return surf_float_of_bits((uint32_t)(exponent + 127) << 23);
}

static void place_row(const header *h, uint8_t (*row)[4], float (*to)[4]) {
    for (size_t i = 0; i < h->width; i++) {
        float *rgba = to[h->right_to_left ? h->width - 1 - i : i];
        float step = row[i][3] < LEAST_EXPONENT ? 0 : power_of_two(row[i][3] - EXPONENT_BIAS);
        for (int c = 0; c < 3; c++) rgba[c] = (float)row[i][c] * step;
        rgba[3] = 1;
    }
}

/* With a NULL image this only checks, so that a damaged file is refused before the allocation. */
static surf_status read_rows(surf_bytes file, const header *h, uint8_t (*row)[4], surf_image *image,
                             surf_error *err) {
    surf_cursor cursor = {.bytes = file, .at = h->size};
    for (size_t y = 0; y < h->height; y++) {
        if (!read_row(&cursor, (size_t)h->width, row))
            return DAMAGED(err, "the HDR is %s in row %zu" SAVE_AGAIN,
                           cursor.overrun ? "cut short" : "damaged", y);
        if (image)
            place_row(h, row, surf_image_row(image, h->bottom_up ? image->height - 1 - y : y));
    }
    return SURF_OK;
}

surf_status surf_hdr_read(surf_bytes file, surf_image **out, surf_error *err) {
    *out = NULL;
    header h;
    SURF_TRY(read_header(file, &h, err));
    SURF_TRY(surf_image_check_size(h.width, h.height, err));
    uint8_t(*row)[4] = calloc((size_t)h.width, sizeof *row);
    if (!row) return surf_out_of_memory(err);
    surf_status status = read_rows(file, &h, row, NULL, err);
    if (status == SURF_OK)
        status = surf_image_create((uint32_t)h.width, (uint32_t)h.height, SURF_RGBA32F, out, err);
    if (status == SURF_OK) status = read_rows(file, &h, row, *out, err);
    free(row);
    return status;
}

static void share_exponent(const float rgb[3], uint8_t rgbe[4]) {
    float largest = SURF_MAX(SURF_MAX(rgb[0], rgb[1]), rgb[2]);
    memset(rgbe, 0, 4);
    if (largest < 0x1p-100F) return;
    /* The largest mantissa lies from 128 to 255 once it is rounded. */
    int exponent = (int)((surf_float_bits(largest) + (1U << 15)) >> 23) + 2;
    float scale = power_of_two(EXPONENT_BIAS - exponent);
    for (int c = 0; c < 3; c++) rgbe[c] = (uint8_t)SURF_CLAMP(rgb[c] * scale + 0.5F, 0.0F, 255.0F);
    rgbe[3] = (uint8_t)exponent;
}

static size_t run_at(uint8_t (*row)[4], int c, size_t x, size_t width) {
    size_t run = 1;
    while (x + run < width && run < RUN_MARK - 1 && row[x + run][c] == row[x][c]) run++;
    return run;
}

static void put_coded_row(uint8_t (*row)[4], size_t width, surf_buffer *out) {
    surf_put(out, (uint8_t[]){2, 2, (uint8_t)(width >> 8), (uint8_t)width}, 4);
    for (int c = 0; c < 4; c++) {
        for (size_t x = 0; x < width;) {
            uint8_t packet[1 + RUN_MARK] = {0, row[x][c]};
            size_t count = run_at(row, c, x, width);
            bool repeats = count >= SHORTEST_RUN;
            if (!repeats)
                for (count = 0; x + count < width && count < RUN_MARK &&
                                run_at(row, c, x + count, width) < SHORTEST_RUN;
                     count++)
                    packet[1 + count] = row[x + count][c];
            packet[0] = (uint8_t)(repeats ? RUN_MARK + count : count);
            surf_put(out, packet, repeats ? 2 : 1 + count);
            x += count;
        }
    }
}

surf_status surf_hdr_write(const surf_image *image, surf_role role, surf_buffer *out,
                           surf_error *err) {
    size_t width = image->width;
    float(*linear)[4] = malloc(width * sizeof *linear);
    uint8_t(*row)[4] = calloc(width, sizeof *row);
    if (!linear || !row) out->failed = true;
    surf_put_format(out, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %u +X %u\n", image->height,
                    image->width);
    for (uint32_t y = 0; linear && row && y < image->height; y++) {
        surf_image_read_linear(image, role, y, (float *)linear);
        for (size_t x = 0; x < width; x++) share_exponent(linear[x], row[x]);
        if (width < NARROWEST_CODED)
            surf_put(out, row, width * sizeof *row);
        else
            put_coded_row(row, width, out);
    }
    free(linear);
    free(row);
    return out->failed ? surf_out_of_memory(err) : SURF_OK;
}
