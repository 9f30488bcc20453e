/* A surface is drawn in strips narrow enough for the stack. Each row of samples is blended across
 * the strip once; a row of texels then only mixes the two such rows that it lies between. Positions
 * count half texels, so a luxel is 2 * L wide and light is (2 * L)^2 times too large. */
#include "base/lanes.h"
#include "ops/lightbake/draw.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "texels are stored with red lowest");

enum { STRIP = 256, BLOCK = 16, ROW_ROOM = STRIP + BLOCK };

/* Unsigned, since lanes past the strip's end hold leftovers that may overflow. */
typedef uint32_t light_row[3][ROW_ROOM];

typedef struct strip {
    const surf_drawing *drawing;
    uint32_t left, width;
    uint32_t column; /* of the texture, at `left` */
    uint32_t inset;  /* 1 to sample light at texel centres, 0 at corners */
    uint32_t channels;
} strip;

static void blend_across(const strip *part, uint32_t y, light_row out) {
    const surf_draft *draft = part->drawing->draft;
    uint32_t bits = draft->luxel_shift + 1, last = draft->grid[0] - 1, known = UINT32_MAX;
    int32_t near[3], far[3] = {0};
    for (uint32_t i = 0, count; i < part->width; i += count) {
        uint32_t place = (2 * (part->left + i) + part->inset) << draft->mip;
        uint32_t x = SURF_MIN(place >> bits, last), fraction = place - (x << bits);
        if (x == known)
            memcpy(near, far, sizeof near);
        else
            surf_draft_sum(draft, x, y, near);
        known = SURF_MIN(x + 1, last);
        surf_draft_sum(draft, known, y, far);
        count = part->width - i;
        if (x < last)
            count = SURF_MIN(count, (((1U << bits) - fraction - 1) >> (draft->mip + 1)) + 1);
        u32v places = ((u32v)i32v_index() << (draft->mip + 1)) + fraction;
        for (uint32_t c = 0; c < part->channels; c++) {
            uint32_t slope = (uint32_t)(far[c] - near[c]);
            u32v light = places * slope + ((uint32_t)near[c] << bits);
            for (uint32_t k = 0; k < count; k += LANES) {
                u32v_store(out[c] + i + k, light);
                light += slope * LANES << (draft->mip + 1);
            }
        }
    }
}

/* The light of a row of texels is top * weights[0] + bottom * weights[1]. */
typedef struct row_light {
    const uint32_t (*top)[ROW_ROOM], (*bottom)[ROW_ROOM];
    uint32_t weights[2];
} row_light;

static inline u32v light_at(row_light light, size_t channel, size_t i) {
    return u32v_load(light.top[channel] + i) * light.weights[0] +
           u32v_load(light.bottom[channel] + i) * light.weights[1];
}

static void shade_indexed(const strip *part, row_light light, const uint8_t *restrict indices,
                          uint8_t *restrict out) {
    const surf_draft *draft = part->drawing->draft;
    const surf_shading *shading = part->drawing->shading;
    const uint8_t *restrict table = shading->table;
    uint32_t bits = 2 * draft->luxel_shift + 2,
             full = (uint32_t)UINT8_MAX * SURF_PLAIN_SCALE << bits;
    uint32_t shift = 16 + bits - (uint32_t)__builtin_ctz(shading->params.table_rows);
    uint32_t rows[ROW_ROOM], width = part->width;
    for (size_t i = 0; i < width; i += LANES) {
        u32v darkness = full - u32v_min(light_at(light, 0, i), u32v_splat(full));
        u32v_store(rows + i, darkness >> shift << 8);
    }
    for (size_t i = 0, column = part->column; i < width; column = 0) {
        size_t end = SURF_MIN(width, i + draft->texture_size[0] - column);
        const uint8_t *from = indices + column;
        for (; i + 8 <= end; i += 8, from += 8) {
#pragma GCC unroll 8
            for (size_t k = 0; k < 8; k++) out[i + k] = table[rows[i + k] + from[k]];
        }
        for (; i < end; i++) out[i] = table[rows[i] + *from++];
    }
}

/* min(255, channel * light >> shift) in 32 bits, though the product needs up to 39. */
static inline u32v times_light(u32v channel, u32v light, uint32_t shift) {
    u32v product = channel * (light >> 8) + (channel * (light & 255) >> 8);
    return u32v_min(product >> (shift - 8), u32v_splat(255));
}

static void shade_rgba(const strip *part, row_light light, const uint8_t *restrict indices,
                       uint8_t *restrict out) {
    const surf_draft *draft = part->drawing->draft;
    const uint32_t *restrict palette = part->drawing->texels;
    uint32_t texels[ROW_ROOM], width = part->width, shift = 15 + 2 * draft->luxel_shift + 2;
    for (size_t i = 0, column = part->column; i < width; column = 0) {
        size_t end = SURF_MIN(width, i + draft->texture_size[0] - column);
#pragma GCC unroll 8
        for (const uint8_t *from = indices + column; i < end; i++) texels[i] = palette[*from++];
    }
    u32v_store(texels + width, u32v_splat(0));
    for (size_t i = 0; i < width; i += LANES) {
        u32v texel = u32v_load(texels + i), kind = texel >> 24;
        u32v lit = kind << 24 | times_light(texel & 255, light_at(light, 0, i), shift) |
                   times_light(texel >> 8 & 255, light_at(light, 1, i), shift) << 8 |
                   times_light(texel >> 16 & 255, light_at(light, 2, i), shift) << 16;
        lit = u32v_select(kind == SURF_TEXEL_GLOWS, texel | 0xff000000, lit);
        if (i + LANES <= width) {
            u32v_store(out + 4 * i, lit);
        } else {
            u32v_store(texels + i, lit);
            memcpy(out + 4 * i, texels + i, 4 * (width - i));
        }
    }
}

static void draw_strip(const strip *part) {
    const surf_draft *draft = part->drawing->draft;
    const surf_image *image = part->drawing->image;
    /* Row y of the samples is kept at y & 1. */
    light_row blended[2];
    uint32_t held[2] = {UINT32_MAX, UINT32_MAX};
    for (uint32_t c = 0; c < 2 * part->channels; c++)
        u32v_store(blended[c & 1][c / 2] + part->width, u32v_splat(0));
    uint32_t bits = draft->luxel_shift + 1, last = draft->grid[1] - 1, source = draft->start[1];
    for (uint32_t j = 0; j < draft->size[1]; j++) {
        uint32_t place = (2 * j + part->inset) << draft->mip, near = SURF_MIN(place >> bits, last);
        uint32_t far = SURF_MIN(near + 1, last), fraction = place & ((1U << bits) - 1);
        for (uint32_t y = near; y <= far; y++) {
            if (held[y & 1] != y) blend_across(part, y, blended[y & 1]);
            held[y & 1] = y;
        }
        row_light light = {(const uint32_t(*)[ROW_ROOM])blended[near & 1],
                           (const uint32_t(*)[ROW_ROOM])blended[far & 1],
                           {(1U << bits) - fraction, fraction}};
        const uint8_t *indices = draft->texture + (size_t)source * draft->texture_size[0];
        uint8_t *row = surf_image_row(image, j);
        if (part->drawing->texels)
            shade_rgba(part, light, indices, row + 4 * (size_t)part->left);
        else
            shade_indexed(part, light, indices, row + part->left);
        if (++source == draft->texture_size[1]) source = 0;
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
