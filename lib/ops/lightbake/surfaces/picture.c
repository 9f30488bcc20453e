#include "ops/lightbake/surfaces/picture.h"

#include "image/snap.h"
#include "ops/lightbake/surfaces/draw.h"

typedef struct mip_source {
    const surf_image *texture; /* indexed */
    int32_t hole;
    surf_snapper plain, glowing;
} mip_source;

/* The entry nearest to the mean of a square of texels. Holes and fullbrights go by majority. */
static uint8_t shrink_square(const mip_source *source, uint32_t left, uint32_t top, uint32_t side,
                             const bool glows[256]) {
    const surf_image *texture = source->texture;
    uint32_t sum[3] = {0}, solid = 0, glowing = 0, holes = 0, alike = 0;
    uint8_t first = ((const uint8_t *)surf_image_row(texture, top))[left];
    for (uint32_t y = top; y < SURF_MIN(top + side, texture->height); y++)
        for (uint32_t x = left; x < SURF_MIN(left + side, texture->width); x++) {
            uint8_t index = ((const uint8_t *)surf_image_row(texture, y))[x];
            alike += index == first;
            holes += index == source->hole;
            if (index == source->hole) continue;
            for (int c = 0; c < 3; c++) sum[c] += texture->palette.rgba[index][c];
            glowing += glows[index];
            solid++;
        }
    if (solid == 0 || holes > solid) return (uint8_t)source->hole;
    if (alike == solid + holes) return first;
    uint8_t mean[3];
    for (int c = 0; c < 3; c++) mean[c] = (uint8_t)((sum[c] + solid / 2) / solid);
    return surf_snap(2 * glowing > solid ? &source->glowing : &source->plain,
                     surf_lab_from_srgb8(mean));
}

static surf_status set_mips(surf_face *face, surf_image *texture, uint32_t mip_count,
                            const bool glows[256], surf_arena *arena, surf_error *err) {
    mip_source source = {.texture = texture, .hole = -1};
    /* A face has one hole index, and a palette may have several transparent entries. */
    uint8_t *indices = texture->pixels;
    for (size_t i = 0; i < surf_image_area(texture); i++) {
        if (texture->palette.rgba[indices[i]][3] != 0) continue;
        if (source.hole < 0) source.hole = indices[i];
        indices[i] = (uint8_t)source.hole;
    }
    bool dark[256];
    for (int i = 0; i < 256; i++) dark[i] = !glows[i];
    surf_snapper_init(&source.plain, &texture->palette, glows);
    surf_snapper_init(&source.glowing, &texture->palette, dark);
    face->hole = source.hole;
    face->texture_size[0] = texture->width;
    face->texture_size[1] = texture->height;
    for (uint32_t mip = 0; mip < mip_count; mip++) {
        uint32_t width = surf_mip_side(texture->width, mip);
        uint32_t height = surf_mip_side(texture->height, mip);
        uint8_t *out = SURF_NEW(arena, uint8_t, (size_t)width * height);
        if (!out) return surf_out_of_memory(err);
        face->mips[mip] = out;
        for (uint32_t y = 0; y < height; y++)
            for (uint32_t x = 0; x < width; x++)
                *out++ = shrink_square(&source, x << mip, y << mip, 1U << mip, glows);
    }
    return SURF_OK;
}

surf_status surf_face_set_texture(surf_face *face, const surf_image *texture, uint32_t mip_count,
                                  const surf_shading *shading, surf_arena *arena, surf_error *err) {
    bool glows[256];
    surf_mark_fullbrights(shading->params.fullbrights, glows);
    surf_image *snapped;
    SURF_TRY(surf_image_snap(texture, &shading->palette, glows, &snapped, err));
    surf_status status = set_mips(face, snapped, mip_count, glows, arena, err);
    surf_image_destroy(snapped);
    return status;
}

surf_status surf_face_set_light(surf_face *face, const surf_image *const *lights, surf_arena *arena,
                                surf_error *err) {
    uint32_t width = lights[0]->width, height = lights[0]->height;
    uint8_t *out = SURF_NEW(arena, uint8_t, surf_image_area(lights[0]) * 3 * face->style_count);
    uint8_t *row = SURF_NEW(arena, uint8_t, (size_t)width * 4);
    if (!out || !row) return surf_out_of_memory(err);
    face->samples = out;
    face->sample_size = SURF_LIGHT_RGB;
    for (uint32_t style = 0; style < face->style_count; style++)
        for (uint32_t y = 0; y < height; y++) {
            surf_image_read8(lights[style], 0, y, width, row);
            for (size_t x = 0; x < width; x++, out += 3) memcpy(out, row + 4 * x, 3);
        }
    return SURF_OK;
}

static surf_status shade_in_arena(surf_context *ctx, const surf_shading *shading,
                                  const surf_image *texture, const surf_image *light,
                                  surf_arena *arena, surf_image **out, surf_error *err) {
    surf_face face;
    surf_face_init(&face, sizeof face);
    face.style_count = 1;
    face.grid[0] = face.extents[0] = light->width;
    face.grid[1] = face.extents[1] = light->height;
    for (int axis = 0; axis < 2; axis++) {
        face.grid_axes[axis][axis] = 1;
        face.grid_axes[axis][2] = surf_shading_is_indexed(shading) ? 0 : -0.5;
    }
    SURF_TRY(surf_face_set_texture(&face, texture, 1, shading, arena, err));
    SURF_TRY(surf_face_set_light(&face, &light, arena, err));
    surf_draft draft;
    SURF_TRY(surf_draft_make(&face, 0, shading, NULL, &draft, err));
    return surf_draft_draw(ctx, &draft, shading, out, err);
}

surf_status surf_shade_picture(surf_context *ctx, const surf_shading *shading,
                               const surf_image *texture, const surf_image *light, surf_image **out,
                               surf_error *err) {
    *out = NULL;
    surf_arena arena = {0};
    surf_status status = shade_in_arena(ctx, shading, texture, light, &arena, out, err);
    surf_arena_free(&arena);
    return status;
}
