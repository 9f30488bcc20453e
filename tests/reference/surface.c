#include "reference/surface.h"

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t modulo(int64_t x, int64_t n) {
    return (x % n + n) % n;
}

static int64_t summed(const reference_surface *surface, int64_t x, int64_t y, int channel) {
    const surf_face *face = surface->face;
    int64_t across = face->extents[0] / face->luxel_size + 1, sum = 0;
    int64_t down = face->extents[1] / face->luxel_size + 1;
    x = least(x, across - 1);
    y = least(y, down - 1);
    for (int64_t style = 0; style < face->style_count; style++) {
        const uint8_t *sample =
            face->samples + ((style * down + y) * across + x) * face->sample_size;
        sum += sample[face->sample_size == 3 ? channel : 0] * surface->factors[style][channel];
    }
    return sum;
}

static int64_t blended(const reference_surface *surface, int64_t i, int64_t j, int channel) {
    int64_t unit = 2 * (int64_t)surface->face->luxel_size;
    int64_t centred = surface->shading->mode == SURF_SURFACE_RGBA;
    int64_t px = (2 * i + centred) << surface->mip, py = (2 * j + centred) << surface->mip;
    int64_t x = px / unit, y = py / unit, fx = px % unit, fy = py % unit;
    return (unit - fy) * ((unit - fx) * summed(surface, x, y, channel) +
                          fx * summed(surface, x + 1, y, channel)) +
           fy * ((unit - fx) * summed(surface, x, y + 1, channel) +
                 fx * summed(surface, x + 1, y + 1, channel));
}

void reference_surface_texel(const reference_surface *surface, int64_t i, int64_t j, uint8_t *out) {
    const surf_face *face = surface->face;
    const surf_shading_params *shading = surface->shading;
    uint32_t mip = surface->mip;
    bool indexed = shading->mode == SURF_SURFACE_INDEXED;
    int64_t width = face->texture_size[0] >> mip, height = face->texture_size[1] >> mip;
    int64_t shift = indexed ? 0 : surface->scroll / (1 << mip);
    int64_t index = face->mips[mip][modulo((face->mins[1] >> mip) + j, height) * width +
                                    modulo((face->mins[0] >> mip) + shift + i, width)];
    int64_t area = 4 * (int64_t)face->luxel_size * face->luxel_size;
    if (indexed) {
        int64_t row =
            (65280 * area - blended(surface, i, j, 0)) * shading->table_rows / (65536 * area);
        *out = shading->table[256 * (row < 0 ? 0 : row) + index];
        return;
    }
    bool glows = shading->fullbrights && !face->palette && index >= 224;
    const uint8_t *color =
        face->palette ? face->palette + 3 * index : shading->palette->rgba[index];
    for (int c = 0; c < 3; c++) {
        int64_t lit = least(255, color[c] * blended(surface, i, j, c) / (32768 * area));
        out[c] = index == face->hole ? 0 : glows ? color[c] : (uint8_t)lit;
    }
    out[3] = index == face->hole ? 0 : 255;
}
