/* A surface is drawn in strips narrow enough for the stack, and a strip in bands of rows that lie
 * between the same two rows of samples. Each row of samples is blended across the strip once, so
 * down a band the light only takes even steps. Positions count half texels: a luxel is 2 * L wide,
 * and light is (2 * L)^2 times too large. */
#include "base/lanes.h"
#include "ops/lightbake/surfaces/draw.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "texels are stored with red lowest");

enum { STRIP = 256, BAND = 16, ROW_ROOM = STRIP + LANES };

/* Unsigned, since lanes past the strip's end hold leftovers that may overflow. */
typedef struct light_row {
    uint32_t channels[3][ROW_ROOM];
} light_row;

typedef struct strip {
    const surf_drawing *drawing;
    uint32_t left, width;
    uint32_t column; /* of the texture, at `left` */
    uint32_t inset;  /* 1 to sample light at texel centres, 0 at corners */
    uint32_t channels;
} strip;

typedef struct band {
    const light_row *above, *below;
    uint32_t top, height;
    uint32_t fraction; /* of the way from `above` to `below`, at `top` */
    const uint8_t *texture_rows[BAND];
} band;

/* How many texels from `fraction` on lie before the next sample. */
static uint32_t texels_to_next_sample(const surf_draft *draft, uint32_t fraction) {
    return (((2U << draft->luxel_shift) - fraction - 1) >> (draft->mip + 1)) + 1;
}

static void blend_across(const strip *part, uint32_t y, light_row *out) {
    const surf_draft *draft = part->drawing->draft;
    uint32_t bits = draft->luxel_shift + 1, last = draft->grid[0] - 1, known = UINT32_MAX;
    int32_t near[3], far[3] = {0};
    for (uint32_t i = 0, count; i < part->width; i += count) {
        uint32_t place = (2 * (part->left + i) + part->inset) << draft->mip;
        uint32_t x = SURF_MIN(place >> bits, last), fraction = place - (x << bits);
        if (x == known)
            memcpy(near, far, sizeof near);
        else
            surf_draft_sum_bytes(draft, x, y, part->channels, near);
        known = SURF_MIN(x + 1, last);
        surf_draft_sum_bytes(draft, known, y, part->channels, far);
        count = part->width - i;
        if (x < last) count = SURF_MIN(count, texels_to_next_sample(draft, fraction));
        u32v places = ((u32v)i32v_index() << (draft->mip + 1)) + fraction;
        for (uint32_t c = 0; c < part->channels; c++) {
            uint32_t slope = (uint32_t)(far[c] - near[c]);
            u32v light = places * slope + ((uint32_t)near[c] << bits);
            for (uint32_t k = 0; k < count; k += LANES) {
                u32v_store(out->channels[c] + i + k, light);
                light += slope * LANES << (draft->mip + 1);
            }
        }
    }
}

/* The light of LANES columns in a band's current row, and its step to the next. */
typedef struct light_run {
    u32v light, step;
} light_run;

static inline light_run start_run(const surf_draft *draft, const band *rows, size_t channel,
                                  size_t i) {
    u32v above = u32v_load(rows->above->channels[channel] + i);
    u32v rise = u32v_load(rows->below->channels[channel] + i) - above;
    return (light_run){(above << (draft->luxel_shift + 1)) + rise * rows->fraction,
                       rise << (draft->mip + 1)};
}

static inline u32v widen_bytes(const uint8_t *bytes) {
#ifdef SURF_AVX2
    return (u32v)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bytes));
#else
    return (u32v){bytes[0], bytes[1], bytes[2], bytes[3]};
#endif
}

/* LANES columns of a band's texture. Each row's indices start at rows[j] + column. */
typedef struct texture_run {
    const uint8_t *const *rows;
    size_t column;
} texture_run;

/* A copy of columns that straddle the texture's edge. */
typedef struct wrapped_run {
    uint8_t indices[BAND][LANES];
    const uint8_t *rows[BAND];
} wrapped_run;

static __attribute__((noinline)) void wrap_columns(const band *rows, uint32_t column,
                                                   uint32_t width, wrapped_run *out) {
    for (size_t k = 0; k < LANES; k++) {
        for (size_t j = 0; j < rows->height; j++)
            out->indices[j][k] = rows->texture_rows[j][column];
        if (++column == width) column = 0;
    }
    for (size_t j = 0; j < rows->height; j++) out->rows[j] = out->indices[j];
}

static inline texture_run start_texture(const strip *part, const band *rows, uint32_t i,
                                        wrapped_run *scratch) {
    uint32_t width = part->drawing->draft->texture_size[0], column = (part->column + i) % width;
    if (column + LANES <= width) return (texture_run){rows->texture_rows, column};
    wrap_columns(rows, column, width, scratch);
    return (texture_run){scratch->rows, 0};
}

/* Loads and stores set the pace, so they go in pairs. A vector gather is slower. */
static void look_up(const uint8_t *table, const uint32_t *places, size_t count, uint8_t *out) {
    size_t i = 0;
    for (; i + 16 <= count; i += 16) {
#pragma GCC unroll 8
        for (size_t k = i; k < i + 16; k += 2) {
            uint64_t pair;
            memcpy(&pair, places + k, sizeof pair);
            uint16_t found = (uint16_t)(table[(uint32_t)pair] | table[pair >> 32] << 8);
            memcpy(out + k, &found, sizeof found);
        }
    }
    for (; i < count; i++) out[i] = table[places[i]];
}

static void shade_indexed(const strip *part, const band *rows) {
    const surf_draft *draft = part->drawing->draft;
    const surf_shading *shading = part->drawing->shading;
    uint32_t bits = 2 * draft->luxel_shift + 2;
    wrapped_run scratch;
    uint32_t shift = 16 + bits - (uint32_t)__builtin_ctz(shading->params.table_rows);
    u32v full = u32v_splat((uint32_t)UINT8_MAX * SURF_PLAIN_SCALE << bits);
    uint32_t places[BAND * STRIP + LANES];
    size_t width = part->width, height = rows->height;
    /* From the right, since the last lanes spill over into the start of the next row. */
    for (size_t end = surf_ceil_div(width, LANES) * LANES; end; end -= LANES) {
        uint32_t i = (uint32_t)end - LANES;
        texture_run texture = start_texture(part, rows, i, &scratch);
        light_run run = start_run(draft, rows, 0, i);
        for (size_t j = 0; j < height; j++, run.light += run.step) {
            u32v row = (full - u32v_min(run.light, full)) >> shift;
            u32v_store(places + j * width + i,
                       row << 8 | widen_bytes(texture.rows[j] + texture.column));
        }
    }
    const surf_image *image = part->drawing->image;
    size_t joined = width == image->width ? height : 1;
    for (size_t j = 0; j < height; j += joined)
        look_up(shading->table, places + j * width, joined * width,
                (uint8_t *)surf_image_row(image, rows->top + j) + part->left);
}

static inline u32v fetch_colors(const uint32_t *palette, u32v indices) {
#ifdef SURF_AVX2
    return (u32v)_mm256_i32gather_epi32((const int *)palette, (__m256i)indices, 4);
#else
    return (u32v){palette[indices[0]], palette[indices[1]], palette[indices[2]],
                  palette[indices[3]]};
#endif
}

/* min(255, channel * light >> shift) in 32 bits, though the product needs up to 39. */
static inline u32v take_light(u32v channel, light_run *run, uint32_t shift) {
    u32v product = channel * (run->light >> 8) + (channel * (run->light & 255) >> 8);
    run->light += run->step;
    return u32v_min(product >> (shift - 8), u32v_splat(255));
}

static void shade_rgba(const strip *part, const band *rows) {
    const surf_draft *draft = part->drawing->draft;
    const surf_image *image = part->drawing->image;
    const uint32_t *palette = part->drawing->texels;
    uint32_t shift = 15 + 2 * draft->luxel_shift + 2;
    wrapped_run scratch;
    size_t height = rows->height, row_size = image->row_size;
    for (uint32_t i = 0; i < part->width; i += LANES) {
        texture_run texture = start_texture(part, rows, i, &scratch);
        size_t count = SURF_MIN(part->width - i, (uint32_t)LANES);
        light_run red = start_run(draft, rows, 0, i), green = start_run(draft, rows, 1, i);
        light_run blue = start_run(draft, rows, 2, i);
        uint8_t *out = (uint8_t *)surf_image_row(image, rows->top) + 4 * (size_t)(part->left + i);
        for (size_t j = 0; j < height; j++, out += row_size) {
            u32v texel = fetch_colors(palette, widen_bytes(texture.rows[j] + texture.column));
            u32v lit = (texel & 0xff000000) | take_light(texel & 255, &red, shift);
            lit |= take_light(texel >> 8 & 255, &green, shift) << 8;
            lit |= take_light(texel >> 16 & 255, &blue, shift) << 16;
            lit = u32v_select(texel >> 24 == SURF_TEXEL_GLOWS, texel | 0xff000000, lit);
            if (count == LANES) {
                u32v_store(out, lit);
                continue;
            }
            uint32_t last[LANES];
            u32v_store(last, lit);
            for (size_t k = 0; k < count; k++) memcpy(out + 4 * k, last + k, 4);
        }
    }
}

static void draw_strip(const strip *part) {
    const surf_draft *draft = part->drawing->draft;
    /* Row y of the samples is kept at y & 1. */
    light_row blended[2];
    uint32_t held[2] = {UINT32_MAX, UINT32_MAX};
    for (uint32_t c = 0; c < 2 * part->channels; c++)
        u32v_store(blended[c & 1].channels[c / 2] + part->width, u32v_splat(0));
    uint32_t bits = draft->luxel_shift + 1, last = draft->grid[1] - 1, source = draft->start[1];
    band rows;
    for (rows.top = 0; rows.top < draft->size[1]; rows.top += rows.height) {
        uint32_t place = (2 * rows.top + part->inset) << draft->mip;
        uint32_t near = SURF_MIN(place >> bits, last), far = SURF_MIN(near + 1, last);
        for (uint32_t y = near; y <= far; y++) {
            if (held[y & 1] != y) blend_across(part, y, &blended[y & 1]);
            held[y & 1] = y;
        }
        rows.above = &blended[near & 1];
        rows.below = &blended[far & 1];
        rows.fraction = place & ((1U << bits) - 1);
        rows.height = SURF_MIN(draft->size[1] - rows.top, (uint32_t)BAND);
        if (near < last)
            rows.height = SURF_MIN(rows.height, texels_to_next_sample(draft, rows.fraction));
        for (uint32_t j = 0; j < rows.height; j++) {
            rows.texture_rows[j] = draft->texture + (size_t)source * draft->texture_size[0];
            if (++source == draft->texture_size[1]) source = 0;
        }
        (part->drawing->texels ? shade_rgba : shade_indexed)(part, &rows);
    }
}

void KERNEL(surf_draw_in_integers)(const surf_drawing *drawing) {
    const surf_draft *draft = drawing->draft;
    bool rgba = drawing->texels != NULL;
    for (uint32_t left = 0; left < draft->size[0]; left += STRIP)
        draw_strip(&(strip){.drawing = drawing,
                            .left = left,
                            .width = SURF_MIN(draft->size[0] - left, (uint32_t)STRIP),
                            .column = (draft->start[0] + left) % draft->texture_size[0],
                            .inset = rgba,
                            .channels = rgba ? 3 : 1});
}
