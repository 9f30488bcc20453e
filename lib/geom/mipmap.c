#include "geom/mipmap.h"

#include "base/parallel.h"

#include <string.h>

enum { MAX_TAPS = 8, MAX_SIDE_TAPS = 3 };

typedef int32_t ivec4 __attribute__((vector_size(16)));

static inline surf_vec4 from_bytes(const uint8_t *rgba) {
    return __builtin_convertvector((ivec4){rgba[0], rgba[1], rgba[2], rgba[3]}, surf_vec4) *
           (1.0F / 255);
}

static inline surf_vec4 stored_texel(const surf_mipmap *mipmap, const surf_mip_level *level,
                                     size_t i) {
    const uint8_t *bytes = level->pixels;
    const uint16_t *words = level->pixels;
    float grey;
    switch (level->format) {
    case SURF_RGBA8: return from_bytes(bytes + 4 * i);
    case SURF_INDEXED8: return from_bytes(mipmap->image->palette.rgba[bytes[i]]);
    case SURF_GREY8: grey = (float)bytes[i] * (1.0F / 255); break;
    case SURF_GREY16: grey = (float)words[i] * (1.0F / 65535); break;
    default:
        words += 4 * i;
        return __builtin_convertvector((ivec4){words[0], words[1], words[2], words[3]}, surf_vec4) *
               (1.0F / 65535);
    }
    return (surf_vec4){grey, grey, grey, 1};
}

/* The smaller levels are stored already weighed. */
static inline surf_vec4 texel(const surf_mipmap *mipmap, int level, int32_t x, int32_t y) {
    const surf_mip_level *from = &mipmap->levels[level];
    surf_vec4 value = stored_texel(mipmap, from, (size_t)y * (size_t)from->width + (size_t)x);
    if (level > 0 || !mipmap->weigh_by_alpha) return value;
    return value * (surf_vec4){value[3], value[3], value[3], 1};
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
            surf_vec4 sum =
                texel(h->mipmap, level, left, top) + texel(h->mipmap, level, right, top);
            sum += texel(h->mipmap, level, left, bottom) + texel(h->mipmap, level, right, bottom);
            ivec4 mean = __builtin_convertvector(sum * (65535.0F / 4) + 0.5F, ivec4);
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

static inline int32_t wrapped(int32_t i, int32_t size, surf_texture_wrap wrap) {
    if ((uint32_t)i < (uint32_t)size) return i;
    if (wrap == SURF_TEXTURE_CLAMP) return i < 0 ? 0 : size - 1;
    if (wrap == SURF_TEXTURE_REPEAT) return surf_wrap(i, size);
    i = surf_wrap(i, 2 * size);
    return i < size ? i : 2 * size - 1 - i;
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
    return (pair){wrapped(first, size, wrap), wrapped(first + 1, size, wrap),
                  surf_saturate(((float)(place - first) - 0.5F) * sharpness + 0.5F)};
}

static surf_vec4 bilinear(const surf_sampler *sampler, int level, surf_vec2 uv,
                          surf_vec2 sharpness) {
    const surf_mipmap *mipmap = sampler->mipmap;
    pair x = pair_at(uv.x, mipmap->levels[level].width, sampler->wrap[0], sharpness.x);
    pair y = pair_at(uv.y, mipmap->levels[level].height, sampler->wrap[1], sharpness.y);
    surf_vec4 top = texel(mipmap, level, x.first, y.first);
    surf_vec4 bottom = texel(mipmap, level, x.first, y.second);
    top += (texel(mipmap, level, x.second, y.first) - top) * x.share;
    bottom += (texel(mipmap, level, x.second, y.second) - bottom) * x.share;
    return top + (bottom - top) * y.share;
}

static float length_in_texels(surf_vec2 step, const surf_mip_level *level) {
    float x = step.x * (float)level->width, y = step.y * (float)level->height;
    return SURF_CLAMP(sqrtf(x * x + y * y), 1e-6F, 1e6F);
}

static float sharpness_of(float across, float down, int32_t size) {
    float extent = sqrtf(across * across + down * down) * (float)size;
    return 1 / SURF_CLAMP(extent, 1e-4F, 1.0F);
}

/* How many taps span a length, given what one tap spans. A little stretch needs no second. */
static int taps_for(float length, float span, int most) {
    float taps = length / span + 0.75F;
    return (int)SURF_CLAMP(taps, 1.0F, (float)most);
}

surf_vec4 surf_sampler_read(const surf_sampler *sampler, const surf_footprint *footprint) {
    const surf_mipmap *mipmap = sampler->mipmap;
    surf_vec2 across = footprint->across, down = footprint->down, sharpness = {1, 1};
    float wide = length_in_texels(across, mipmap->levels);
    float tall = length_in_texels(down, mipmap->levels);
    if (sampler->nearest)
        sharpness = (surf_vec2){sharpness_of(across.x, down.x, mipmap->levels[0].width),
                                sharpness_of(across.y, down.y, mipmap->levels[0].height)};
    float span = SURF_MAX(SURF_MIN(wide, tall), SURF_MAX(wide, tall) / MAX_TAPS);
    int level = 0, most = MAX_TAPS;
    if (mipmap->level_count == 1 && SURF_MIN(wide, tall) > 1) most = MAX_SIDE_TAPS;
    if (mipmap->level_count == 1 || span < 1) span = 1;
    int columns = taps_for(wide, span, most), rows = taps_for(tall, span, most);
    for (; span >= 2 && level + 1 < mipmap->level_count; level++) span /= 2;
    /* Leaning to the finer level keeps detail that plain trilinear filtering blurs. */
    float coarser = level + 1 < mipmap->level_count ? surf_saturate((span - 1.4F) / 0.6F) : 0;

    surf_vec4 sum = {0};
    for (int j = 0; j < rows; j++)
        for (int i = 0; i < columns; i++) {
            float s = ((float)i + 0.5F) / (float)columns - 0.5F;
            float t = ((float)j + 0.5F) / (float)rows - 0.5F;
            surf_vec2 uv = {footprint->uv.x + across.x * s + down.x * t,
                            footprint->uv.y + across.y * s + down.y * t};
            surf_vec4 tap = bilinear(sampler, level, uv, sharpness);
            if (coarser > 0) tap += (bilinear(sampler, level + 1, uv, sharpness) - tap) * coarser;
            sum += tap;
        }
    float count = (float)(rows * columns);
    float weight = mipmap->weigh_by_alpha && sum[3] > 0 ? sum[3] : count;
    return sum / (surf_vec4){weight, weight, weight, count};
}
