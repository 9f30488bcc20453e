#include "ops/lightbake/surfaces/draft.h"

#include "base/options.h"
#include "ops/lightbake/surfaces/styles.h"

#define MAX_GRID_AXIS 1e12

static const surf_option face_options[] = {
    {SURF_TAG(surf_face)},
    {"luxel_size", SURF_VALUE(surf_face, luxel_size), .init = 1 << SURF_LUXEL_SHIFT},
    {"hole", SURF_VALUE(surf_face, hole), .init = -1},
    {"ambient", SURF_VALUE(surf_face, ambient), .init = -1},
    {"sample_size", SURF_VALUE(surf_face, sample_size), .init = SURF_LIGHT_GREY},
    {0}};

static const surf_option lighting_options[] = {
    {SURF_TAG(surf_lighting)}, {"time", SURF_VALUE(surf_lighting, time), .init = -1}, {0}};

void surf_face_init(surf_face *face, size_t size) {
    SURF_PARAMS_INIT(face_options, surf_face, face, size);
}

void surf_lighting_init(surf_lighting *lighting, size_t size) {
    SURF_PARAMS_INIT(lighting_options, surf_lighting, lighting, size);
}

/* These run for every fetch, so they are written out and not left to the tables. */
static const char *find_fault(const surf_face *face, const surf_lighting *lighting) {
    if (face->struct_size != sizeof *face || lighting->struct_size != sizeof *lighting)
        return "the face or lighting has a struct_size that this library does not know; fill it "
               "with its _init, or use a newer library";
    if (!(lighting->time == -1 || (lighting->time >= 0 && lighting->time <= SURF_MAX_TIME)))
        return "time must be from 0 to 1e9 seconds, or -1";
    if (lighting->style_count && !lighting->styles) return "the lighting's styles are NULL";
    if (face->luxel_size - 1 >= 1U << SURF_MAX_LUXEL_SHIFT ||
        face->luxel_size & (face->luxel_size - 1))
        return "luxel_size must be a power of two up to 128";
    if (face->hole < -1 || face->hole > 255 || face->ambient < -1 || face->ambient > 255)
        return "hole and ambient must be from -1 to 255";
    if (face->sample_size != SURF_LIGHT_GREY && face->sample_size != SURF_LIGHT_RGB &&
        face->sample_size != SURF_LIGHT_RGB9E5)
        return "sample_size must be 1, 3 or 4";
    if (face->style_count > SURF_FACE_STYLES) return "a face has at most 16 styles";
    if (!face->grid[0] && !face->grid[1]) return NULL;
    if (face->grid[0] - 1 >= UINT16_MAX || face->grid[1] - 1 >= UINT16_MAX)
        return "a grid has 1 to 65535 samples each way";
    for (int i = 0; i < 6; i++)
        if (!(fabs(face->grid_axes[i / 3][i % 3]) <= MAX_GRID_AXIS))
            return "grid_axes must be finite, and below 1e12";
    return NULL;
}

/* -1 if the face's samples count. */
static int32_t flat_light(const surf_face *face, const surf_shading *shading) {
    const surf_shading_params *params = &shading->params;
    bool indexed = surf_shading_is_indexed(shading);
    if (params->fixed >= 0) return params->fixed;
    if (face->samples) return face->style_count ? -1 : 0;
    if (params->unlit >= 0) return params->unlit * (indexed ? SURF_PLAIN_SCALE : 1);
    if (face->ambient >= 0) return face->ambient * SURF_PLAIN_SCALE;
    return indexed ? UINT8_MAX * SURF_PLAIN_SCALE : SURF_PLAIN_LIGHT;
}

surf_status surf_draft_light(const surf_face *face, const surf_shading *shading,
                             const surf_lighting *lighting, surf_draft *out, surf_error *err) {
    static const surf_lighting still = {.struct_size = sizeof still, .time = -1};
    if (!lighting) lighting = &still;
    const char *fault = find_fault(face, lighting);
    if (fault) return surf_fail(err, SURF_E_ARGUMENT, "%s", fault);
    *out = (surf_draft){
        .grid = {1, 1}, .luxel_shift = SURF_LUXEL_SHIFT, .flat = flat_light(face, shading)};
    if (out->flat >= 0) return SURF_OK;
    out->flat = 0;
    out->samples = face->samples;
    out->sample_size = face->sample_size;
    out->style_count = face->style_count;
    out->luxel_shift = (uint32_t)__builtin_ctz(face->luxel_size);
    out->decoupled = face->grid[0] != 0;
    if (out->decoupled) memcpy(out->grid_axes, face->grid_axes, sizeof out->grid_axes);
    for (int axis = 0; axis < 2; axis++)
        out->grid[axis] =
            out->decoupled ? face->grid[axis] : (face->extents[axis] >> out->luxel_shift) + 1;
    for (uint32_t i = 0; i < face->style_count; i++)
        SURF_TRY(surf_style_factors(lighting, face->styles[i], !surf_shading_is_indexed(shading),
                                    out->factors[i], err));
    return SURF_OK;
}

surf_status surf_draft_make(const surf_face *face, uint32_t mip, const surf_shading *shading,
                            const surf_lighting *lighting, surf_draft *out, surf_error *err) {
    SURF_TRY(surf_draft_light(face, shading, lighting, out, err));
    bool indexed = surf_shading_is_indexed(shading);
    if (mip >= SURF_MIP_COUNT || !face->mips[mip])
        return surf_fail(err, SURF_E_ARGUMENT, "the face has no mip %u", mip);
    if (!face->palette && !shading->params.palette)
        return surf_fail(err, SURF_E_ARGUMENT, "neither the face nor the shading has a palette");
    SURF_TRY(surf_image_check_size(face->texture_size[0], face->texture_size[1], err));
    out->texture = face->mips[mip];
    out->palette = indexed ? NULL : face->palette;
    out->mip = mip;
    out->hole = face->hole;
    int32_t scroll = lighting && !indexed ? lighting->scroll / (1 << mip) : 0;
    for (int axis = 0; axis < 2; axis++) {
        out->size[axis] = surf_mip_side(face->extents[axis], mip);
        out->texture_size[axis] = surf_mip_side(face->texture_size[axis], mip);
        int32_t side = (int32_t)out->texture_size[axis];
        int32_t moved = axis == 0 ? scroll % side : 0;
        out->start[axis] = (uint32_t)surf_wrap((face->mins[axis] >> mip) % side + moved, side);
    }
    return surf_image_check_size(out->size[0], out->size[1], err);
}

void surf_draft_sum(const surf_draft *draft, uint32_t x, uint32_t y, int32_t rgb[3]) {
    if (draft->sample_size != SURF_LIGHT_RGB9E5) {
        surf_draft_sum_bytes(draft, x, y, 3, rgb);
        return;
    }
    size_t block = (size_t)draft->grid[0] * draft->grid[1], at = (size_t)y * draft->grid[0] + x;
    for (int c = 0; c < 3; c++) {
        int64_t sum = 0;
        for (size_t i = 0; i < draft->style_count; i++) {
            /* A field is worth 2^(exponent - 24), and 1.0 is a sample of 128. */
            uint32_t packed = surf_le32(draft->samples + 4 * (at + i * block));
            sum +=
                ((int64_t)(packed >> 9 * c & 511) * draft->factors[i][c]) << (packed >> 27) >> 17;
        }
        rgb[c] = (int32_t)SURF_MIN(sum, SURF_MAX_LIGHT);
    }
}
