#include "image/sampler.h"

#include "base/bytes.h"
#include "base/parallel.h"

#include <string.h>

enum { MAX_PROBES = 8, MAX_SIDE_PROBES = 3, SHARE_STEPS = 256 };

#define INLINE static inline __attribute__((always_inline))

INLINE surf_vec4 from_bytes(const uint8_t *rgba) {
    uint32_t all = surf_le32(rgba);
    surf_ivec4 parts = (surf_ivec4){0, 0, 0, 0} + (int32_t)(all & 0xffffff);
    parts &= (surf_ivec4){0xff, 0xff00, 0xff0000, 0};
    parts[3] = rgba[3];
    return __builtin_convertvector(parts, surf_vec4) *
           (surf_vec4){1.0F / 0xff, 1.0F / 0xff00, 1.0F / 0xff0000, 1.0F / 0xff};
}

INLINE surf_vec4 stored_texel(const surf_mipmap *mipmap, const void *pixels, surf_format format,
                              size_t i) {
    typedef uint16_t wvec4 __attribute__((vector_size(8)));
    const uint8_t *bytes = pixels;
    if (format == SURF_RGBA8) return from_bytes(bytes + 4 * i);
    if (format == SURF_INDEXED8) return from_bytes(mipmap->image->palette.rgba[bytes[i]]);
    if (format == SURF_RGBA16) {
        wvec4 words;
        memcpy(&words, bytes + 8 * i, sizeof words);
        return __builtin_convertvector(__builtin_convertvector(words, surf_ivec4), surf_vec4) *
               (1.0F / 65535);
    }
    if (format == SURF_RGBA32F) {
        const float *rgba = (const float *)pixels + 4 * i;
        return (surf_vec4){surf_saturate(rgba[0]), surf_saturate(rgba[1]), surf_saturate(rgba[2]),
                           surf_saturate(rgba[3])};
    }
    float grey = format == SURF_GREY8 ? (float)bytes[i] * (1.0F / 255)
                                      : (float)((const uint16_t *)pixels)[i] * (1.0F / 65535);
    return (surf_vec4){grey, grey, grey, 1};
}

INLINE surf_vec4 sum_as(const surf_mipmap *mipmap, int level, surf_format format,
                        const struct surf_tap *taps, int count) {
    /* The smaller levels are stored already weighed. */
    bool weigh = level == 0 && mipmap->weigh_by_alpha;
    surf_vec4 sum = {0};
    for (int i = 0; i < count; i++) {
        surf_vec4 value = stored_texel(mipmap, mipmap->levels[level].pixels, format, taps[i].texel);
        if (weigh) value *= (surf_vec4){value[3], value[3], value[3], 1};
        sum += value * taps[i].weight;
    }
    return sum;
}

INLINE surf_vec4 sum_taps(const surf_mipmap *mipmap, int level, const struct surf_tap *taps,
                          int count) {
    switch (mipmap->levels[level].format) {
    case SURF_INDEXED8: return sum_as(mipmap, level, SURF_INDEXED8, taps, count);
    case SURF_GREY8: return sum_as(mipmap, level, SURF_GREY8, taps, count);
    case SURF_GREY16: return sum_as(mipmap, level, SURF_GREY16, taps, count);
    case SURF_RGBA8: return sum_as(mipmap, level, SURF_RGBA8, taps, count);
    case SURF_RGBA32F: return sum_as(mipmap, level, SURF_RGBA32F, taps, count);
    default: return sum_as(mipmap, level, SURF_RGBA16, taps, count);
    }
}

surf_mipmap surf_mipmap_of(const surf_image *image, bool weigh_by_alpha) {
    surf_mip_level whole = {image->pixels, (int32_t)image->width, (int32_t)image->height,
                            image->format};
    return (surf_mipmap){image, weigh_by_alpha, 1, {whole}};
}

typedef struct halving {
    const surf_mipmap *mipmap;
    surf_mip_level to;
    uint16_t *pixels;
} halving;

static void halve_rows(void *user, surf_chunk chunk) {
    const halving *h = user;
    int level = h->mipmap->level_count - 1;
    surf_mip_level from = h->mipmap->levels[level];
    size_t channels = h->to.format == SURF_GREY16 ? 1 : 4;
    uint16_t *out = h->pixels + chunk.begin * (size_t)h->to.width * channels;
    for (int32_t y = (int32_t)chunk.begin; y < (int32_t)chunk.end; y++) {
        int32_t top = y * from.height / h->to.height, bottom = SURF_MIN(top + 1, from.height - 1);
        for (int32_t x = 0; x < h->to.width; x++, out += channels) {
            int32_t left = from.width % 2 ? x * from.width / h->to.width : 2 * x;
            int32_t right = SURF_MIN(left + 1, from.width - 1);
            uint32_t upper = (uint32_t)(top * from.width), lower = (uint32_t)(bottom * from.width);
            const struct surf_tap four[] = {{upper + (uint32_t)left, 0.25F},
                                            {upper + (uint32_t)right, 0.25F},
                                            {lower + (uint32_t)left, 0.25F},
                                            {lower + (uint32_t)right, 0.25F}};
            surf_ivec4 mean = __builtin_convertvector(
                sum_taps(h->mipmap, level, four, 4) * 65535 + 0.5F, surf_ivec4);
            for (size_t c = 0; c < channels; c++) out[c] = (uint16_t)mean[c];
        }
    }
}

void surf_mipmap_complete(surf_context *ctx, surf_mipmap *mipmap, surf_arena *arena) {
    surf_mip_level last = mipmap->levels[mipmap->level_count - 1];
    bool grey = last.format == SURF_GREY8 || last.format == SURF_GREY16;
    while (last.width > 1 || last.height > 1) {
        last = (surf_mip_level){NULL, (last.width + 1) / 2, (last.height + 1) / 2,
                                grey ? SURF_GREY16 : SURF_RGBA16};
        uint16_t *pixels = surf_arena_alloc(arena, (size_t)last.width * (size_t)last.height,
                                            surf_format_size(last.format));
        if (!pixels) return;
        last.pixels = pixels;
        halving h = {mipmap, last, pixels};
        surf_parallel_for(ctx, (size_t)last.height, 32, halve_rows, &h);
        mipmap->levels[mipmap->level_count++] = last;
    }
}

/* Two neighbouring texels along one axis, and the share of the second. */
typedef struct pair {
    int32_t first, second;
    float share;
} pair;

/* A `sharpness` above 1 narrows the blend to that part of a texel: squares with smooth edges. */
static inline pair pair_at(float unit, int32_t size, surf_texture_wrap wrap, float sharpness) {
    double place = (double)unit * size - 0.5;
    place = SURF_CLAMP(place, -1e9, 1e9);
    int32_t first = surf_floor_to_int(place);
    float share = surf_saturate(((float)(place - first) - 0.5F) * sharpness + 0.5F);
    /* In steps, so that a pixel that is all but on a texel reads only that one. */
    share = (float)(int)(share * SHARE_STEPS + 0.5F) / SHARE_STEPS;
    return (pair){surf_wrap_texel(first, size, wrap), surf_wrap_texel(first + 1, size, wrap),
                  share};
}

/* One bilinear probe, in the finer level (0) or the coarser (1). */
INLINE void add_probe(const surf_sampler *sampler, int which, surf_vec2 uv, surf_vec2 sharpness,
                      float weight, surf_taps *out) {
    int level = out->level + which;
    int32_t width = ((sampler->width - 1) >> level) + 1,
            height = ((sampler->height - 1) >> level) + 1;
    pair x = pair_at(uv.x, width, sampler->wrap[0], sharpness.x);
    pair y = pair_at(uv.y, height, sampler->wrap[1], sharpness.y);
    float lower = weight * y.share, upper = weight - lower;
    const struct surf_tap four[] = {{(uint32_t)(y.first * width + x.first), upper * (1 - x.share)},
                                    {(uint32_t)(y.first * width + x.second), upper * x.share},
                                    {(uint32_t)(y.second * width + x.first), lower * (1 - x.share)},
                                    {(uint32_t)(y.second * width + x.second), lower * x.share}};
    int count = out->counts[which];
    for (int i = 0; i < 4; i++) {
        out->taps[which][count] = four[i];
        count += four[i].weight > 0;
    }
    out->counts[which] = count;
}

static float length_in_texels(surf_vec2 step, const surf_sampler *sampler) {
    float x = step.x * (float)sampler->width, y = step.y * (float)sampler->height;
    return SURF_CLAMP(sqrtf(x * x + y * y), 1e-6F, 1e6F);
}

static float sharpness_of(float across, float down, int32_t size) {
    float extent = sqrtf(across * across + down * down) * (float)size;
    return 1 / SURF_CLAMP(extent, 1e-4F, 1.0F);
}

/* How many probes span a length, given what one spans. A little stretch needs no second. */
static int probes_for(float length, float span, int most) {
    float probes = length / span + 0.75F;
    return (int)SURF_CLAMP(probes, 1.0F, (float)most);
}

void surf_taps_find(const surf_sampler *sampler, const surf_footprint *footprint, surf_taps *out) {
    surf_vec2 across = footprint->across, down = footprint->down, sharpness = {1, 1};
    float wide = length_in_texels(across, sampler), tall = length_in_texels(down, sampler);
    if (sampler->nearest)
        sharpness = (surf_vec2){sharpness_of(across.x, down.x, sampler->width),
                                sharpness_of(across.y, down.y, sampler->height)};
    float span = SURF_MAX(SURF_MIN(wide, tall), SURF_MAX(wide, tall) / MAX_PROBES);
    int most = sampler->level_count == 1 && SURF_MIN(wide, tall) > 1 ? MAX_SIDE_PROBES : MAX_PROBES;
    if (sampler->level_count == 1 || span < 1) span = 1;
    int columns = probes_for(wide, span, most), rows = probes_for(tall, span, most);
    out->level = out->counts[0] = out->counts[1] = 0;
    for (; span >= 2 && out->level + 1 < sampler->level_count; out->level++) span /= 2;
    /* Leaning to the finer level keeps detail that plain trilinear filtering blurs. */
    float coarser = out->level + 1 < sampler->level_count ? surf_saturate((span - 1.4F) / 0.6F) : 0;

    float column_step = 1 / (float)columns, row_step = 1 / (float)rows,
          each = column_step * row_step;
    for (int j = 0; j < rows; j++)
        for (int i = 0; i < columns; i++) {
            float s = ((float)i + 0.5F) * column_step - 0.5F,
                  t = ((float)j + 0.5F) * row_step - 0.5F;
            surf_vec2 uv = {footprint->uv.x + across.x * s + down.x * t,
                            footprint->uv.y + across.y * s + down.y * t};
            add_probe(sampler, 0, uv, sharpness, each * (1 - coarser), out);
            if (coarser > 0) add_probe(sampler, 1, uv, sharpness, each * coarser, out);
        }
}

surf_vec4 surf_taps_read(const surf_taps *taps, const surf_mipmap *mipmap) {
    surf_vec4 sum = {0};
    for (int which = 0; which < 2; which++)
        if (taps->counts[which] > 0)
            sum += sum_taps(mipmap, taps->level + which, taps->taps[which], taps->counts[which]);
    if (!mipmap->weigh_by_alpha || sum[3] <= 0) return sum;
    return sum / (surf_vec4){sum[3], sum[3], sum[3], 1};
}
