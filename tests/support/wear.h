/* What the tests of wear on textures share. */
#ifndef TESTS_SUPPORT_WEAR_H
#define TESTS_SUPPORT_WEAR_H

#include "ops/wear/shape.h"
#include "support/support.h"

typedef struct worn {
    surf_image *out[WEAR_OUTPUTS]; /* the set's maps, and every mask */
} worn;

static inline surf_wear_params wear_params(surf_wear_material material) {
    surf_wear_params params;
    surf_wear_params_init(&params, sizeof params);
    params.material = material;
    return params;
}

static inline surf_image *fixture(const char *name) {
    return test_read_png(test_source(surf_arena_printf(test_arena(), "fixtures/%s.png", name)));
}

static inline surf_image *flat_picture(uint32_t width, uint32_t height, surf_format format,
                                       float grey) {
    surf_image *image = test_image(width, height, format);
    surf_image_fill(image, (surf_color){grey, grey, grey, 1});
    return image;
}

/* Zero is the default of all but the set and the amount. */
typedef struct wear_case {
    surf_pbr_set set;
    float amount;
    const surf_wear_params *params;
    uint32_t variant;
    surf_context *ctx;
    const surf_wear_model *model;
} wear_case;

static inline worn wear_all(wear_case c) {
    uint32_t wanted[WEAR_OUTPUTS];
    size_t count = 0;
    for (uint32_t i = 0; i < WEAR_OUTPUTS; i++)
        if (i >= SURF_PBR_MAPS || c.set.maps[i]) wanted[count++] = i;
    surf_weathering *w;
    surf_image *images[WEAR_OUTPUTS];
    MUST(surf_weathering_create_on(c.ctx ? c.ctx : test_context(1, true), &c.set, c.params, c.model,
                                   &w, &err));
    MUST(surf_weathering_render(w, c.amount, c.variant, wanted, count, images, &err));
    surf_weathering_destroy(w);
    worn result = {0};
    for (size_t i = 0; i < count; i++) result.out[wanted[i]] = test_keep(images[i]);
    return result;
}

static inline worn wear_picture(const surf_image *picture, const surf_wear_params *params,
                                float amount) {
    return wear_all((wear_case){{{picture}}, amount, .params = params});
}

/* Of a picture with a byte for each texel. */
static inline uint8_t byte_at(const surf_image *image, size_t at) {
    return ((const uint8_t *)image->pixels)[at];
}

static inline uint16_t sample_at(const surf_image *image, size_t at, int channel) {
    uint16_t rgba[4];
    surf_image_read16(image, (uint32_t)(at % image->width), (uint32_t)(at / image->width), 1, rgba);
    return rgba[channel];
}

static inline bool same_texel(const surf_image *a, const surf_image *b, size_t at) {
    for (int c = 0; c < 4; c++)
        if (sample_at(a, at, c) != sample_at(b, at, c)) return false;
    return true;
}

/* The mean of a mask, 0 to 1. */
static inline double cover_of(const surf_image *mask) {
    double sum = 0;
    for (size_t at = 0; at < surf_image_area(mask); at++) sum += byte_at(mask, at);
    return sum / 255 / (double)surf_image_area(mask);
}

/* Expects that a condition holds at each texel `at` of a picture, and names the first that fails.
 */
#define EACH_TEXEL(image, ...)                                                                     \
    do {                                                                                           \
        size_t at = 0;                                                                             \
        while (at < surf_image_area(image) && (__VA_ARGS__)) at++;                                 \
        cr_expect_eq(at, surf_image_area(image), "at texel %zu: %s", at, #__VA_ARGS__);            \
    } while (0)

#endif
