/* A stored texture's smaller mips. Holes, fullbrights and ordinary texels are never blended, or a
 * fence would grow a pink fringe and a wall would glow from afar: a texel takes the commonest kind
 * in its block of the largest mip, and the entry of that kind nearest to their mean in linear
 * light.
 */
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
} mip_palette;

/* A snapper counts differences of hue twice, which halving them undoes. */
static surf_lab evenly(surf_lab color) {
    return (surf_lab){color.l, color.a / 2, color.b / 2};
}

static void prepare_palette(const surf_textures *textures, const surf_stored_texture *texture,
                            mip_palette *out) {
    surf_palette palette;
    surf_texture_palette(textures, texture, &palette);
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
                for (size_t x = 0; x < texture->width >> mip; x++)
                    *out++ =
                        shrink_block(&palette, texture->mips[0] + ((y * texture->width + x) << mip),
                                     texture->width, (size_t)1 << mip);
        }
    }
}

surf_status surf_textures_remake_mips(surf_context *ctx, surf_textures *textures, surf_error *err) {
    if (!ctx) return surf_fail(err, SURF_E_ARGUMENT, "there is no context; create one first");
    surf_parallel_stage(ctx, "mips", textures->all_count, 8, remake_some, textures);
    return SURF_OK;
}
