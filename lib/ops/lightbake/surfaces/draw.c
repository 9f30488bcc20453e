#include "ops/lightbake/surfaces/draw.h"

#include "image/snap.h"

#include <stdlib.h>

static bool fits_integers(const surf_draft *draft, const surf_shading_params *params) {
    if (draft->decoupled || params->store || params->shade ||
        draft->sample_size == SURF_LIGHT_RGB9E5 || params->table_rows & (params->table_rows - 1))
        return false;
    int64_t brightest = draft->flat;
    for (size_t i = 0; i < draft->style_count; i++) {
        const int32_t *factors = draft->factors[i];
        int32_t green_or_blue = SURF_MAX(factors[1], factors[2]);
        brightest += (int64_t)UINT8_MAX * SURF_MAX(factors[0], green_or_blue);
    }
    /* The indexed mode counts down from the light of a full sample, which must fit as well. */
    return SURF_MAX(brightest, UINT16_MAX) << (2 * draft->luxel_shift + 2) <= INT32_MAX;
}

static const uint32_t *pack_palette(const surf_draft *draft, const surf_shading *shading,
                                    uint32_t scratch[256]) {
    if (!draft->palette && draft->hole < 0) return shading->texels;
    if (draft->palette)
        for (size_t i = 0; i < 256; i++) scratch[i] = surf_texel_pack(draft->palette + 3 * i, 255);
    else
        memcpy(scratch, shading->texels, sizeof shading->texels);
    if (draft->hole >= 0) scratch[draft->hole] = 0;
    return scratch;
}

static const uint8_t *texture_row(const surf_draft *draft, uint32_t y) {
    size_t row = (draft->start[1] + y) % draft->texture_size[1];
    return draft->texture + row * draft->texture_size[0];
}

/* A generated table does not know which index is a face's hole, so it may light holes away, and
 * turn other texels into holes. A table that is given has the last word. */
static void restore_holes(const surf_drawing *drawing) {
    const surf_draft *draft = drawing->draft;
    const surf_shading *shading = drawing->shading;
    if (!shading->generated || draft->hole < 0) return;
    bool glows[256];
    surf_mark_fullbrights(shading->params.fullbrights, glows);
    if (glows[draft->hole]) return;
    surf_snapper snapper;
    surf_snapper_init(&snapper, &drawing->image->palette, glows);
    uint8_t hole = (uint8_t)draft->hole;
    uint8_t stand_in = surf_snap(&snapper, surf_lab_from_srgb8(shading->palette.rgba[hole]));
    for (uint32_t y = 0; y < draft->size[1]; y++) {
        const uint8_t *indices = texture_row(draft, y);
        uint8_t *out = surf_image_row(drawing->image, y);
        for (uint32_t x = 0; x < draft->size[0]; x++) {
            if (out[x] == hole) out[x] = stand_in;
            if (indices[(draft->start[0] + x) % draft->texture_size[0]] == hole) out[x] = hole;
        }
    }
}

surf_status surf_draft_draw(const surf_context *ctx, const surf_draft *draft,
                            const surf_shading *shading, surf_image **out, surf_error *err) {
    bool indexed = surf_shading_is_indexed(shading);
    SURF_TRY(surf_image_create(draft->size[0], draft->size[1], indexed ? SURF_INDEXED8 : SURF_RGBA8,
                               out, err));
    uint32_t texels[256];
    surf_drawing drawing = {draft, shading, NULL, *out};
    if (indexed)
        surf_shading_palette(shading, draft->hole, &drawing.image->palette);
    else
        drawing.texels = pack_palette(draft, shading, texels);
    surf_status status = SURF_OK;
    if (fits_integers(draft, &shading->params))
        SURF_KERNEL(ctx, surf_draw_in_integers)(&drawing);
    else
        status = surf_draw_in_doubles(&drawing, err);
    if (status != SURF_OK) {
        surf_image_destroy(*out);
        *out = NULL;
    } else if (indexed) {
        restore_holes(&drawing);
    }
    return status;
}

static void stored_light(const surf_draft *draft, const surf_shading *shading, uint32_t x,
                         uint32_t y, double rgb[3]) {
    int32_t sum[3];
    surf_draft_sum(draft, x, y, sum);
    for (int c = 0; c < 3; c++) rgb[c] = sum[surf_shading_is_indexed(shading) ? 0 : c];
    if (shading->params.store) shading->params.store(shading->params.user, rgb);
}

static void light_to_factors(const surf_shading_params *params, double rgb[3]) {
    if (params->shade)
        params->shade(params->user, rgb);
    else
        for (int c = 0; c < 3; c++) rgb[c] /= SURF_PLAIN_LIGHT;
}

/* NaN, which only a hook can make, gives 0. */
static uint8_t to_byte(double value) {
    return (uint8_t)SURF_CLAMP(value, 0.0, 255.0);
}

static void blend_light(const surf_draft *draft, const double *stored, double s, double t,
                        double rgb[3]) {
    double place[2] = {s, t}, weight[2];
    size_t near[2], far[2];
    for (int axis = 0; axis < 2; axis++) {
        const double *along = draft->grid_axes[axis];
        double at = draft->decoupled ? along[0] * s + along[1] * t + along[2]
                                     : place[axis] * (1.0 / (1 << draft->luxel_shift));
        uint32_t last = draft->grid[axis] - 1;
        at = SURF_CLAMP(at, 0.0, (double)last);
        uint32_t whole = (uint32_t)at;
        near[axis] = whole;
        far[axis] = SURF_MIN(whole + 1, last);
        weight[axis] = at - whole;
    }
    const double *top = stored + 3 * near[1] * draft->grid[0];
    const double *bottom = stored + 3 * far[1] * draft->grid[0];
    for (size_t c = 0; c < 3; c++) {
        size_t left = 3 * near[0] + c, right = 3 * far[0] + c;
        double upper = top[left] + (top[right] - top[left]) * weight[0];
        double lower = bottom[left] + (bottom[right] - bottom[left]) * weight[0];
        rgb[c] = upper + (lower - upper) * weight[1];
    }
}

static void shade_texel(const surf_drawing *drawing, uint8_t index, double light[3], uint8_t *out) {
    const surf_shading_params *params = &drawing->shading->params;
    if (!drawing->texels) {
        double row = (UINT8_MAX * SURF_PLAIN_SCALE - light[0]) * params->table_rows / 65536;
        *out = params->table[256 * (size_t)SURF_CLAMP(row, 0.0, params->table_rows - 1.0) + index];
        return;
    }
    uint32_t texel = drawing->texels[index];
    if (texel == 0) return;
    light_to_factors(params, light);
    for (int c = 0; c < 3; c++) {
        uint8_t channel = (uint8_t)(texel >> 8 * c);
        out[c] = texel >> 24 == SURF_TEXEL_GLOWS ? channel : to_byte(channel * light[c]);
    }
    out[3] = 255;
}

surf_status surf_draw_in_doubles(const surf_drawing *drawing, surf_error *err) {
    const surf_draft *draft = drawing->draft;
    double *stored = calloc((size_t)draft->grid[0] * draft->grid[1], 3 * sizeof *stored);
    if (!stored) return surf_out_of_memory(err);
    for (uint32_t y = 0; y < draft->grid[1]; y++)
        for (uint32_t x = 0; x < draft->grid[0]; x++)
            stored_light(draft, drawing->shading, x, y,
                         stored + 3 * ((size_t)y * draft->grid[0] + x));
    double inset = drawing->texels ? 0.5 : 0, pitch = 1 << draft->mip;
    size_t size = surf_format_size(drawing->image->format), width = draft->texture_size[0];
    for (uint32_t y = 0; y < draft->size[1]; y++) {
        const uint8_t *indices = texture_row(draft, y);
        uint8_t *out = surf_image_row(drawing->image, y);
        for (uint32_t x = 0, column = draft->start[0]; x < draft->size[0]; x++, out += size) {
            double light[3];
            blend_light(draft, stored, (x + inset) * pitch, (y + inset) * pitch, light);
            shade_texel(drawing, indices[column], light, out);
            if (++column == width) column = 0;
        }
    }
    free(stored);
    return SURF_OK;
}

surf_status surf_draft_draw_light(const surf_draft *draft, const surf_shading *shading,
                                  surf_image **out, surf_error *err) {
    SURF_TRY(surf_image_create(draft->grid[0], draft->grid[1], SURF_RGBA8, out, err));
    uint8_t *texel = (*out)->pixels;
    for (uint32_t y = 0; y < draft->grid[1]; y++)
        for (uint32_t x = 0; x < draft->grid[0]; x++, texel += 4) {
            double light[3];
            stored_light(draft, shading, x, y, light);
            light_to_factors(&shading->params, light);
            for (int c = 0; c < 3; c++) texel[c] = to_byte(light[c] * SURF_PLAIN_SAMPLE);
            texel[3] = 255;
        }
    return SURF_OK;
}
