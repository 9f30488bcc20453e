/* A stored texture's smaller mips. Holes, fullbrights and ordinary texels are never blended, or a
 * fence would grow a pink fringe and a wall would glow from afar: a texel takes the commonest kind
 * in its block of the largest mip, and the entry of that kind nearest to their mean in linear
 * light.
 */
#include "base/parallel.h"
#include "base/vec4.h"
#include "geom/level/textures.h"
#include "image/snap.h"
#include "image/srgb.h"

/* A tie goes to the first. */
enum { ORDINARY, FULLBRIGHT, HOLE, KINDS };

typedef struct mip_palette {
    uint8_t kinds[256];
    surf_vec4 linear[HOLE][256]; /* by kind; 0 for an entry of another */
    surf_snapper snappers[HOLE];
    surf_snap_queue queues[HOLE];
} mip_palette;

typedef struct remaking {
    const surf_context *ctx;
    const surf_textures *textures;
} remaking;

static void prepare_palette(const remaking *all, const surf_stored_texture *texture,
                            mip_palette *out) {
    const surf_textures *textures = all->textures;
    surf_palette palette;
    surf_texture_palette(textures, texture, &palette);
    const float *decode = surf_srgb()->decode8;
    for (size_t i = 0; i < 256; i++) {
        bool glows = !textures->is_half_life && i >= SURF_FIRST_FULLBRIGHT;
        out->kinds[i] = palette.rgba[i][3] == 0 ? HOLE : glows ? FULLBRIGHT : ORDINARY;
        const uint8_t *rgb = palette.rgba[i];
        surf_vec4 linear = {decode[rgb[0]], decode[rgb[1]], decode[rgb[2]]};
        for (int kind = ORDINARY; kind < HOLE; kind++)
            out->linear[kind][i] = out->kinds[i] == kind ? linear : (surf_vec4){0};
    }
    for (int kind = ORDINARY; kind < HOLE; kind++) {
        bool barred[256];
        for (size_t i = 0; i < 256; i++)
            barred[i] = out->kinds[i] != kind || (texture->palette && i >= texture->palette_count);
        surf_snapper_init(&out->snappers[kind], &palette, barred);
        out->queues[kind] = (surf_snap_queue){all->ctx, &out->snappers[kind], .evenly = true};
    }
}

static void shrink_block(mip_palette *palette, const uint8_t *corner, size_t stride, size_t side,
                         uint8_t *out) {
    uint32_t counts[KINDS] = {0};
    bool is_flat = true;
    for (size_t y = 0; y < side; y++)
        for (size_t x = 0; x < side; x++) {
            uint8_t index = corner[y * stride + x];
            counts[FULLBRIGHT] += palette->kinds[index] == FULLBRIGHT;
            counts[HOLE] += palette->kinds[index] == HOLE;
            is_flat &= index == *corner;
        }
    counts[ORDINARY] = (uint32_t)(side * side) - counts[FULLBRIGHT] - counts[HOLE];
    int kind = counts[FULLBRIGHT] > counts[ORDINARY] ? FULLBRIGHT : ORDINARY;
    *out = is_flat ? *corner : SURF_HOLE_INDEX;
    if (is_flat || counts[HOLE] > counts[kind]) return;
    surf_vec4 sum = {0};
    for (size_t y = 0; y < side; y++)
        for (size_t x = 0; x < side; x++) sum += palette->linear[kind][corner[y * stride + x]];
    sum /= (float)counts[kind];
    surf_snap_later(&palette->queues[kind], (float[]){sum[0], sum[1], sum[2]}, out);
}

static void shrink(mip_palette *palette, const surf_stored_texture *texture, size_t mip) {
    uint8_t *out = texture->mips[mip];
    for (size_t y = 0; out && y < texture->height >> mip; y++)
        for (size_t x = 0; x < texture->width >> mip; x++)
            shrink_block(palette, texture->mips[0] + ((y * texture->width + x) << mip),
                         texture->width, (size_t)1 << mip, out++);
}

static void remake_some(void *user, surf_chunk chunk) {
    const remaking *all = user;
    mip_palette palette;
    const surf_stored_texture *prepared = NULL;
    for (size_t i = chunk.begin; i < chunk.end; i++) {
        const surf_stored_texture *texture = &all->textures->all[i];
        if (!surf_texture_may_change(texture)) continue;
        if (!prepared || texture->palette || texture->kind != prepared->kind)
            prepare_palette(all, prepared = texture, &palette);
        for (size_t mip = 1; mip < SURF_MIP_COUNT; mip++) shrink(&palette, texture, mip);
        for (int kind = ORDINARY; kind < HOLE; kind++) surf_snap_flush(&palette.queues[kind]);
    }
}

surf_status surf_textures_remake_mips(surf_context *ctx, surf_textures *textures, surf_error *err) {
    if (!ctx) return surf_fail(err, SURF_E_ARGUMENT, "there is no context; create one first");
    surf_parallel_stage(ctx, "mips", textures->all_count, 8, remake_some,
                        &(remaking){ctx, textures});
    return SURF_OK;
}
