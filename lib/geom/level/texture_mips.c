/* A stored texture's smaller mips. Holes, fullbrights and ordinary texels are never blended, or a
 * fence would grow a pink fringe and a wall would glow from afar: a texel takes the commonest kind
 * in its block of the largest mip, and the entry of that kind nearest to their mean in linear
 * light.
 */
#include "base/hash.h"
#include "base/parallel.h"
#include "geom/level/textures.h"
#include "image/snap.h"
#include "image/srgb.h"

/* A tie goes to the first. */
enum { ORDINARY, FULLBRIGHT, HOLE, KINDS };

typedef struct mip_palette {
    uint8_t kinds[256];
    float linear[256][3];
    surf_snapper snappers[HOLE];
    /* Recent blocks of four, and their answers. Zeros say truly that four of index 0 give that. */
    uint32_t quads[4096];
    uint8_t answers[4096];
} mip_palette;

/* A snapper counts differences of hue twice, which halving them undoes. */
static surf_lab evenly(surf_lab color) {
    return (surf_lab){color.l, color.a / 2, color.b / 2};
}

static void prepare_palette(const surf_textures *textures, const surf_stored_texture *texture,
                            mip_palette *out) {
    surf_palette palette;
    surf_texture_palette(textures, texture, &palette);
    memset(out->quads, 0, sizeof out->quads);
    memset(out->answers, 0, sizeof out->answers);
    const float *decode = surf_srgb()->decode8;
    for (size_t i = 0; i < 256; i++) {
        bool glows = !textures->is_half_life && i >= SURF_FIRST_FULLBRIGHT;
        out->kinds[i] = palette.rgba[i][3] == 0 ? HOLE : glows ? FULLBRIGHT : ORDINARY;
        for (size_t c = 0; c < 3; c++) out->linear[i][c] = decode[palette.rgba[i][c]];
    }
    for (int kind = ORDINARY; kind < HOLE; kind++) {
        bool barred[256];
        for (size_t i = 0; i < 256; i++)
            barred[i] = out->kinds[i] != kind || (texture->palette && i >= texture->palette_count);
        surf_snapper *snapper = &out->snappers[kind];
        surf_snapper_init(snapper, &palette, barred);
        for (size_t i = 0; i < snapper->count; i++) {
            snapper->a[i] /= 2;
            snapper->b[i] /= 2;
        }
    }
}

static uint8_t shrink_block(const mip_palette *palette, const uint8_t *corner, size_t stride,
                            size_t side) {
    float sums[KINDS][3] = {{0}};
    uint32_t counts[KINDS] = {0};
    bool is_flat = true;
    for (size_t y = 0; y < side; y++)
        for (size_t x = 0; x < side; x++) {
            uint8_t index = corner[y * stride + x], kind = palette->kinds[index];
            counts[kind]++;
            for (size_t c = 0; c < 3; c++) sums[kind][c] += palette->linear[index][c];
            is_flat &= index == *corner;
        }
    if (is_flat) return *corner;
    int kind = counts[FULLBRIGHT] > counts[ORDINARY] ? FULLBRIGHT : ORDINARY;
    if (counts[HOLE] > counts[kind]) return SURF_HOLE_INDEX;
    float count = (float)counts[kind], *sum = sums[kind];
    return surf_snap(&palette->snappers[kind],
                     evenly(surf_lab_from_linear(sum[0] / count, sum[1] / count, sum[2] / count)));
}

/* Three in four of the texels are of mip 1, and a texture's blocks of four repeat, in some order.
 */
static uint8_t shrink_quad(mip_palette *palette, const uint8_t *corner, size_t stride) {
    uint32_t a = SURF_MIN(corner[0], corner[1]), b = SURF_MAX(corner[0], corner[1]);
    uint32_t c = SURF_MIN(corner[stride], corner[stride + 1]);
    uint32_t d = SURF_MAX(corner[stride], corner[stride + 1]);
    uint32_t low = SURF_MAX(a, c), high = SURF_MIN(b, d);
    uint32_t quad = SURF_MIN(a, c) | SURF_MIN(low, high) << 8 | SURF_MAX(low, high) << 16 |
                    SURF_MAX(b, d) << 24;
    size_t slot = surf_mix(quad) % SURF_COUNT(palette->quads);
    if (palette->quads[slot] != quad) {
        const uint8_t sorted[4] = {(uint8_t)quad, (uint8_t)(quad >> 8), (uint8_t)(quad >> 16),
                                   (uint8_t)(quad >> 24)};
        palette->quads[slot] = quad;
        palette->answers[slot] = shrink_block(palette, sorted, 2, 2);
    }
    return palette->answers[slot];
}

static void remake_some(void *user, surf_chunk chunk) {
    const surf_textures *textures = user;
    mip_palette palette;
    const surf_stored_texture *prepared = NULL;
    for (size_t i = chunk.begin; i < chunk.end; i++) {
        const surf_stored_texture *texture = &textures->all[i];
        if (!surf_texture_may_change(texture)) continue;
        if (!prepared || texture->palette || texture->kind != prepared->kind)
            prepare_palette(textures, prepared = texture, &palette);
        for (size_t mip = 1; mip < SURF_MIP_COUNT; mip++) {
            uint8_t *out = texture->mips[mip];
            for (size_t y = 0; out && y < texture->height >> mip; y++)
                for (size_t x = 0; x < texture->width >> mip; x++) {
                    const uint8_t *corner = texture->mips[0] + ((y * texture->width + x) << mip);
                    *out++ = mip == 1
                                 ? shrink_quad(&palette, corner, texture->width)
                                 : shrink_block(&palette, corner, texture->width, (size_t)1 << mip);
                }
        }
    }
}

surf_status surf_textures_remake_mips(surf_context *ctx, surf_textures *textures, surf_error *err) {
    if (!ctx) return surf_fail(err, SURF_E_ARGUMENT, "there is no context; create one first");
    surf_parallel_stage(ctx, "mips", textures->all_count, 8, remake_some, textures);
    return SURF_OK;
}
