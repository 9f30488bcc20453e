#include "image/reproject.h"

#include "base/parallel.h"

/* Steps, in old texels to a new one. Below the first, a picture is read as a renderer shows it.
 * Towards the second, bilinear filtering would blur it twice over, once here and once when it is
 * drawn, so Catmull-Rom takes over. Above the third it is averaged. */
#define MAGNIFIED_STEP 0.25F
#define SHARPENED_STEP 0.6F
#define SHRUNK_STEP 1.15F
/* A texel is averaged from overlapping parts that are square in the old picture, two along its
 * shorter side. Along a longer one they lie under a tent of this width, since a box filter would
 * let fine stripes through as broad ones. */
#define PART_OVERLAP 1.5F
#define TENT_WIDTH 1.6F
enum { MAX_PARTS = 20 };
enum { ROWS_PER_CHUNK = 32 };

surf_reprojector surf_reprojector_of(const surf_texture *texture, bool encoded,
                                     bool weigh_by_alpha) {
    return (surf_reprojector){*texture, encoded ? surf_srgb() : NULL,
                              .weigh_by_alpha = weigh_by_alpha};
}

void surf_reprojector_free(surf_reprojector *reprojector) {
    surf_image_destroy(reprojector->linear);
    surf_arena_free(&reprojector->arena);
    reprojector->linear = NULL;
}

static inline surf_vec4 linear_texel(const surf_reprojector *r, int32_t x, int32_t y) {
    const surf_image *image = r->texture.image;
    if (image->format == SURF_RGBA8) {
        const uint8_t *rgba = (const uint8_t *)surf_image_row(image, (size_t)y) + 4 * (size_t)x;
        if (!r->srgb) return (surf_vec4){rgba[0], rgba[1], rgba[2], rgba[3]} / 255;
        const float *decode = r->srgb->decode8;
        return (surf_vec4){decode[rgba[0]], decode[rgba[1]], decode[rgba[2]], (float)rgba[3] / 255};
    }
    uint16_t rgba[4];
    surf_image_read16(image, (uint32_t)x, (uint32_t)y, 1, rgba);
    surf_vec4 value = (surf_vec4){rgba[0], rgba[1], rgba[2], rgba[3]} / 65535;
    for (int k = 0; r->srgb && k < 3; k++) value[k] = surf_srgb_decode(r->srgb, value[k]);
    return value;
}

static void decode_rows(void *user, surf_chunk chunk) {
    const surf_reprojector *r = user;
    uint16_t *out = surf_image_row(r->linear, chunk.begin);
    for (size_t y = chunk.begin; y < chunk.end; y++)
        for (int32_t x = 0; x < (int32_t)r->linear->width; x++) {
            surf_vec4 value = linear_texel(r, x, (int32_t)y);
            for (int k = 0; k < 4; k++) *out++ = surf_unit_to_u16(value[k]);
        }
}

surf_status surf_reprojector_prepare(surf_context *ctx, surf_reprojector *reprojector,
                                     const surf_padding *gutters, surf_error *err) {
    const surf_image *image = reprojector->texture.image;
    SURF_TRY(
        surf_image_create(image->width, image->height, SURF_RGBA16, &reprojector->linear, err));
    surf_parallel_for(ctx, image->height, ROWS_PER_CHUNK, decode_rows, reprojector);
    if (gutters) surf_pad_image(ctx, gutters, reprojector->linear);
    reprojector->mipmap = surf_mipmap_of(reprojector->linear, reprojector->weigh_by_alpha);
    surf_mipmap_complete(ctx, &reprojector->mipmap, &reprojector->arena);
    return reprojector->arena.failed ? surf_out_of_memory(err) : SURF_OK;
}

/* Across and down. */
static surf_vec2 steps_of(const surf_reprojector *r, const surf_footprint *f) {
    float width = (float)r->texture.image->width, height = (float)r->texture.image->height;
    surf_vec4 steps = {f->across.x * width, f->across.y * height, f->down.x * width,
                       f->down.y * height};
    steps *= steps;
    return (surf_vec2){sqrtf(steps[0] + steps[1]), sqrtf(steps[2] + steps[3])};
}

static float step_of(const surf_reprojector *r, const surf_footprint *f) {
    surf_vec2 steps = steps_of(r, f);
    return SURF_MAX(steps.x, steps.y);
}

bool surf_reprojector_shrinks(const surf_reprojector *reprojector,
                              const surf_footprint *footprint) {
    return step_of(reprojector, footprint) > SHRUNK_STEP;
}

/* Along one side of a texel. Lengths are shares of that side. */
typedef struct parts {
    int count;
    float size, places[MAX_PARTS], weights[MAX_PARTS];
} parts;

static void divide(float step, float spacing, parts *out) {
    float width = step > 2.3F * spacing ? TENT_WIDTH : 1, sum = 0;
    out->count = (int)SURF_CLAMP(width * step / spacing + 0.7F, 1.0F, (float)MAX_PARTS);
    out->size = PART_OVERLAP * width / (float)out->count;
    for (int i = 0; i < out->count; i++) {
        float place = ((float)i + 0.5F) / (float)out->count - 0.5F;
        out->places[i] = place * width;
        sum += out->weights[i] = 0.5F - fabsf(place);
    }
    for (int i = 0; i < out->count; i++) out->weights[i] /= sum;
}

static surf_vec2 point_of(const surf_footprint *f, float s, float t) {
    return (surf_vec2){f->uv.x + f->across.x * s + f->down.x * t,
                       f->uv.y + f->across.y * s + f->down.y * t};
}

/* So that the colour of a hole counts for next to nothing, yet is kept where all is hole. */
#define LEAST_ALPHA 1e-4F

static inline surf_vec4 weighed(const surf_reprojector *r, surf_vec4 value) {
    float alpha = value[3] + LEAST_ALPHA;
    return r->weigh_by_alpha ? value * (surf_vec4){alpha, alpha, alpha, 1} : value;
}

static surf_vec4 straight(const surf_reprojector *r, surf_vec4 value) {
    float alpha = value[3] + LEAST_ALPHA;
    return r->weigh_by_alpha ? value / (surf_vec4){alpha, alpha, alpha, 1} : value;
}

static surf_vec4 read_shrunk(const surf_reprojector *r, const surf_footprint *f) {
    const surf_mipmap *mipmap = &r->mipmap;
    surf_sampler sampler = {mipmap->levels[0].width,
                            mipmap->levels[0].height,
                            mipmap->level_count,
                            {r->texture.wrap[0], r->texture.wrap[1]},
                            0};
    surf_vec2 steps = steps_of(r, f);
    float spacing = SURF_MAX(SURF_MIN(steps.x, steps.y), SHRUNK_STEP) / 2;
    parts columns, rows;
    divide(steps.x, spacing, &columns);
    divide(steps.y, spacing, &rows);
    surf_footprint part = {.across = {f->across.x * columns.size, f->across.y * columns.size},
                           .down = {f->down.x * rows.size, f->down.y * rows.size}};
    surf_vec4 sum = {0};
    for (int j = 0; j < rows.count; j++)
        for (int i = 0; i < columns.count; i++) {
            surf_taps taps;
            part.uv = point_of(f, columns.places[i], rows.places[j]);
            surf_taps_find(&sampler, &part, &taps);
            sum +=
                weighed(r, surf_taps_read(&taps, mipmap)) * (columns.weights[i] * rows.weights[j]);
        }
    return sum;
}

static surf_vec4 read_squares(const surf_reprojector *r, const surf_footprint *f) {
    int32_t width = (int32_t)r->texture.image->width, height = (int32_t)r->texture.image->height;
    surf_vec4 sum = {0};
    for (int quarter = 0; quarter < 4; quarter++) {
        surf_vec2 uv = point_of(f, quarter % 2 ? 0.25F : -0.25F, quarter / 2 ? 0.25F : -0.25F);
        int32_t x = surf_floor_to_int((double)uv.x * width);
        int32_t y = surf_floor_to_int((double)uv.y * height);
        sum += weighed(r, linear_texel(r, surf_wrap_texel(x, width, r->texture.wrap[0]),
                                       surf_wrap_texel(y, height, r->texture.wrap[1])));
    }
    return sum / 4;
}

/* The four texels along an axis, with weights between bilinear ones and Catmull-Rom's. */
static surf_vec4 cubic_taps(float unit, uint32_t size, uint32_t wrap, float sharp, int32_t at[4]) {
    double place = (double)unit * size - 0.5;
    int32_t first = surf_floor_to_int(place);
    for (int32_t i = 0; i < 4; i++) at[i] = surf_wrap_texel(first + i - 1, (int32_t)size, wrap);
    float t = surf_saturate((float)(place - first)), s = 1 - t;
    return (surf_vec4){0, s, t, 0} +
           (surf_vec4){-s, 2 - 3 * t, 3 * t - 1, -t} * (sharp * s * t / 2);
}

static inline surf_vec4 pick(surf_ivec4 first, surf_vec4 a, surf_vec4 b) {
    return (surf_vec4)(((surf_ivec4)a & first) | ((surf_ivec4)b & ~first));
}

/* Held to the range of the nearest four, so that an edge does not ring. */
static surf_vec4 read_smooth(const surf_reprojector *r, surf_vec2 uv, float sharp) {
    const surf_texture *texture = &r->texture;
    int32_t xs[4], ys[4];
    surf_vec4 across = cubic_taps(uv.x, texture->image->width, texture->wrap[0], sharp, xs);
    surf_vec4 down = cubic_taps(uv.y, texture->image->height, texture->wrap[1], sharp, ys);
    surf_vec4 sum = {0}, low = {2, 2, 2, 2}, high = {0};
    int from = sharp > 0 ? 0 : 1;
    for (int j = from; j < 4 - from; j++)
        for (int i = from; i < 4 - from; i++) {
            surf_vec4 value = weighed(r, linear_texel(r, xs[i], ys[j]));
            sum += value * (across[i] * down[j]);
            if (i % 3 == 0 || j % 3 == 0) continue;
            low = pick(value < low, value, low);
            high = pick(value > high, value, high);
        }
    return pick(sum < low, low, pick(sum > high, high, sum));
}

surf_vec4 surf_reproject(const surf_reprojector *reprojector, const surf_footprint *footprint) {
    float step = step_of(reprojector, footprint);
    if (step > SHRUNK_STEP && reprojector->linear)
        return straight(reprojector, read_shrunk(reprojector, footprint));
    if (reprojector->texture.nearest)
        return straight(reprojector, read_squares(reprojector, footprint));
    float sharp = surf_saturate((step - MAGNIFIED_STEP) / (SHARPENED_STEP - MAGNIFIED_STEP));
    return straight(reprojector, read_smooth(reprojector, footprint->uv, sharp));
}
