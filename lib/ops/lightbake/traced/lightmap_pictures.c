/* The pictures that are made from a model's lightmap. */
#include "geom/asset/material.h"
#include "geom/uv/gutters.h"
#include "image/srgb.h"
#include "ops/lightbake/surfaces/picture.h"
#include "ops/lightbake/traced/model.h"

#include <string.h>

/* A fitted range lies this many sixteenths of an octave above all but one lit texel in so many. */
#define RANGE_HEADROOM 8
#define CLIPPED_ONE_IN 500
/* Glare, as on the ceiling behind a lamp, shows as white however it is clipped, and holding it
 * would band the rest. It is this many times as bright as all but one lit texel in so many. */
#define GLARE_RATIO 2
#define GLARING_ONE_IN 100
#define DIMMEST_GLARE 8.0F
#define DIMMEST_LIGHT 1e-20F
#define PHYSICAL_LIGHT 100 /* more than this suggests lamps in candelas or lux */
#define DISPLAY_GAMMA 2.2
#define OWN_BRIGHTNESS 128 /* the light that leaves a texture as it is, in a light table */

surf_vec3 surf_lightmap_sample(const surf_lightmap *lightmap, surf_vec2 uv) {
    surf_bilinear taps = surf_bilinear_at(uv, lightmap->width, lightmap->height);
    surf_vec3 sum = {0, 0, 0};
    for (int i = 0; i < 4; i++)
        sum = surf_along(sum, lightmap->light[taps.texel[i]], taps.weight[i]);
    return sum;
}

static void put_srgb(uint8_t rgba[4], surf_vec3 linear, float alpha) {
    const surf_srgb_tables *srgb = surf_srgb();
    for (int channel = 0; channel < 3; channel++)
        rgba[channel] = surf_unit_to_u8(surf_srgb_encode(srgb, surf_axis(linear, channel)));
    rgba[3] = surf_unit_to_u8(alpha);
}

/* ---- The light alone ------------------------------------------------------------------------- */

typedef struct light_picture {
    const surf_vec3 *light; /* at its first texel */
    size_t stride;
    float scale;
    surf_image *image;
} light_picture;

static void store_texel(surf_format format, void *row, size_t x, surf_vec3 light) {
    if (format == SURF_RGBA8) {
        put_srgb((uint8_t *)row + 4 * x, light, 1);
    } else if (format == SURF_RGBA32F) {
        memcpy((float *)row + 4 * x, (const float[]){light.x, light.y, light.z, 1},
               sizeof(float[4]));
    } else {
        uint16_t *rgba = (uint16_t *)row + 4 * x;
        for (int channel = 0; channel < 3; channel++)
            rgba[channel] = surf_unit_to_u16(surf_axis(light, channel));
        rgba[3] = UINT16_MAX;
    }
}

static void store_rows(void *user, surf_chunk chunk) {
    const light_picture *picture = user;
    for (size_t y = chunk.begin; y < chunk.end; y++)
        for (size_t x = 0; x < picture->image->width; x++)
            store_texel(picture->image->format, surf_image_row(picture->image, y), x,
                        surf_scale(picture->light[y * picture->stride + x], picture->scale));
}

surf_status surf_lightmap_picture(surf_context *ctx, const surf_lightmap *lightmap, uint32_t page,
                                  float range, surf_format format, surf_image **out,
                                  surf_error *err) {
    surf_pages pages = lightmap->pages;
    if (page == SURF_EVERY_PAGE) {
        pages = (surf_pages){1, 1, {lightmap->width, lightmap->height}};
        page = 0;
    }
    SURF_TRY(surf_image_create(pages.size[0], pages.size[1], format, out, err));
    size_t first = (size_t)surf_page_start(&pages, page, 1) * lightmap->width +
                   surf_page_start(&pages, page, 0);
    light_picture picture = {lightmap->light + first, lightmap->width, 1 / range, *out};
    surf_parallel_for(ctx, pages.size[1], 32, store_rows, &picture);
    return SURF_OK;
}

static float largest_part(surf_vec3 light) {
    return SURF_MAX(light.x, SURF_MAX(light.y, light.z));
}

/* The bits of a positive float rise as it does, so their top ones number sixteenths of octaves. */
enum { DROPPED_BITS = 19, LEVELS = 1 << (31 - DROPPED_BITS) };

/* The lowest level that no more than `above` texels exceed. There must be more texels than that. */
static uint32_t level_below(const uint32_t counts[LEVELS], size_t above) {
    uint32_t level = LEVELS - 1;
    for (size_t seen = counts[level]; seen <= above; seen += counts[level]) level--;
    return level;
}

static float light_of_level(uint32_t level) {
    uint32_t bits = level << DROPPED_BITS;
    float light;
    memcpy(&light, &bits, sizeof light);
    return light;
}

float surf_lightmap_fit_range(const surf_lightmap *lightmap) {
    uint32_t counts[LEVELS] = {0}, bits;
    size_t lit = 0;
    for (size_t i = 0; i < (size_t)lightmap->width * lightmap->height; i++) {
        float light = largest_part(lightmap->light[i]);
        if (!(light > DIMMEST_LIGHT)) continue;
        memcpy(&bits, &light, sizeof bits);
        counts[((bits - 1) >> DROPPED_BITS) + 1]++;
        lit++;
    }
    if (lit == 0) return 1;
    float brightest = light_of_level(level_below(counts, 0));
    float range = light_of_level(level_below(counts, lit / CLIPPED_ONE_IN) + RANGE_HEADROOM);
    float glare = GLARE_RATIO * light_of_level(level_below(counts, lit / GLARING_ONE_IN));
    return SURF_MIN(SURF_MIN(range, brightest), SURF_MAX(glare, DIMMEST_GLARE));
}

void surf_lightmap_warn_of_clipping(surf_context *ctx, const surf_lightmap *lightmap, float range) {
    size_t clipped = 0;
    float brightest = 0;
    for (size_t i = 0; i < (size_t)lightmap->width * lightmap->height; i++) {
        float largest = largest_part(lightmap->light[i]);
        clipped += largest > range * 1.001F;
        brightest = SURF_MAX(brightest, largest);
    }
    bool physical =
        lightmap->model->light_count && lightmap->model_lights == 1 && brightest > PHYSICAL_LIGHT;
    if (clipped)
        surf_warn(ctx,
                  "%zu texels are brighter than `range`, and are clipped; a range of %.0f would "
                  "hold them all%s",
                  clipped, (double)ceilf(brightest),
                  physical ? ", and `model_lights: auto` dims lights in physical units" : "");
}

/* ---- Lit albedo ------------------------------------------------------------------------------ */

typedef struct albedo_picture {
    const surf_lightmap *lightmap;
    surf_texel_map *texels;
    surf_padding padding;
    float exposure;
    surf_image *color;
    surf_image *light; /* if there is one, `color` is left unlit for a light table */
} albedo_picture;

typedef struct surface_color {
    surf_vec3 albedo, emission;
    float alpha;
} surface_color;

static surface_color mean_color(const surf_model *model, const surf_texel *samples, size_t count) {
    surface_color mean = {0};
    float share = 1 / (float)count;
    for (size_t i = 0; i < count; i++) {
        uint32_t triangle = samples[i].triangle;
        float u = samples[i].weights[1], v = samples[i].weights[2];
        surf_color base = surf_model_base_color_at(model, triangle, u, v);
        bool opaque =
            model->materials[model->material_of[triangle]].alpha_mode == SURF_ALPHA_OPAQUE;
        mean.albedo = surf_along(mean.albedo, (surf_vec3){base.r, base.g, base.b}, share);
        mean.emission =
            surf_along(mean.emission, surf_model_emissive_at(model, triangle, u, v), share);
        mean.alpha += (opaque ? 1 : base.a) * share;
    }
    return mean;
}

static void shade_texel(const albedo_picture *picture, uint32_t x, uint32_t y) {
    surf_texel samples[SURF_MAX_TEXEL_SAMPLES];
    size_t count = surf_texel_samples(picture->texels, x, y, samples);
    size_t at = (size_t)y * picture->color->width + x;
    uint8_t *rgba = (uint8_t *)picture->color->pixels + 4 * at;
    rgba[3] = UINT8_MAX;
    if (count == 0) return;
    const surf_lightmap *lightmap = picture->lightmap;
    surface_color color = mean_color(lightmap->model, samples, count);
    surf_vec2 uv = {((float)x + 0.5F) / (float)picture->color->width,
                    ((float)y + 0.5F) / (float)picture->color->height};
    surf_vec3 light = surf_scale(surf_lightmap_sample(lightmap, uv), picture->exposure);
    surf_vec3 emission =
        surf_scale(color.emission, lightmap->emissive_strength * picture->exposure);
    surf_vec3 reflected = surf_mul(color.albedo, light);
    /* A light table cannot add light, so a texel that mostly glows goes in already lit. */
    bool by_table = picture->light && !(surf_brightness(emission) > surf_brightness(reflected));
    put_srgb(rgba, by_table ? color.albedo : surf_add(reflected, emission), color.alpha);
    if (!picture->light) return;
    double luminance = by_table ? surf_dot(light, (surf_vec3){0.2126F, 0.7152F, 0.0722F}) : 1;
    double encoded = OWN_BRIGHTNESS * surf_pow(luminance, 1 / DISPLAY_GAMMA) + 0.5;
    ((uint8_t *)picture->light->pixels)[at] = (uint8_t)SURF_CLAMP(encoded, 0, 255);
}

static void shade_rows(void *user, surf_chunk chunk) {
    const albedo_picture *picture = user;
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++)
        for (uint32_t x = 0; x < picture->color->width; x++) shade_texel(picture, x, y);
}

static bool has_picture_of_size(const surf_model *model, uint32_t uv_set, const uint32_t size[2]) {
    for (size_t i = 0; i < model->material_count; i++) {
        const surf_texture *base = &model->materials[i].textures[SURF_TEXTURE_BASE_COLOR];
        if (!base->image || base->uv_set != uv_set || base->transformed ||
            base->image->width != size[0] || base->image->height != size[1])
            return false;
    }
    return true;
}

static surf_status paint_albedo(surf_context *ctx, albedo_picture *picture, const uint32_t size[2],
                                bool by_table, surf_error *err) {
    const surf_lightmap *lightmap = picture->lightmap;
    /* A picture that lies texel for texel would only be blurred by supersampling. */
    bool exact = has_picture_of_size(lightmap->model, lightmap->uv_set, size);
    surf_texel_params params = {.width = size[0],
                                .height = size[1],
                                .supersample = exact ? 1 : 2,
                                .uv_set = lightmap->uv_set};
    SURF_TRY(surf_texel_map_create(ctx, lightmap->model, &params, &picture->texels, err));
    size_t scale =
        SURF_MAX(surf_ceil_div(size[0], lightmap->width), surf_ceil_div(size[1], lightmap->height));
    SURF_TRY(surf_padding_plan(ctx, picture->texels->cover, size[0], size[1],
                               lightmap->padding * (uint32_t)scale, &picture->padding, err));
    if (lightmap->tight)
        SURF_TRY(surf_gutters_claim(lightmap->model, lightmap->uv_set, &picture->padding, err));
    SURF_TRY(surf_image_create(size[0], size[1], SURF_RGBA8, &picture->color, err));
    if (by_table) SURF_TRY(surf_image_create(size[0], size[1], SURF_GREY8, &picture->light, err));
    surf_parallel_for(ctx, size[1], 8, shade_rows, picture);
    surf_pad_image(ctx, &picture->padding, picture->color);
    if (by_table) surf_pad_image(ctx, &picture->padding, picture->light);
    return SURF_OK;
}

surf_status surf_lightmap_lit_albedo(surf_context *ctx, const surf_lightmap *lightmap,
                                     const uint32_t size[2], float exposure,
                                     const surf_shading *shading, surf_image **out,
                                     surf_error *err) {
    *out = NULL;
    albedo_picture picture = {.lightmap = lightmap, .exposure = exposure};
    surf_status status = paint_albedo(ctx, &picture, size, shading != NULL, err);
    if (status == SURF_OK && shading) {
        status = surf_shade_picture(ctx, shading, picture.color, picture.light, out, err);
    } else if (status == SURF_OK) {
        *out = picture.color;
        picture.color = NULL;
    }
    surf_image_destroy(picture.color);
    surf_image_destroy(picture.light);
    surf_padding_free(&picture.padding);
    surf_texel_map_destroy(picture.texels);
    return status;
}
